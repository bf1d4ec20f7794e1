//! Adding an obstacle inside one tile and removing it: two rebuilds, each until queryable.

use std::hint::black_box;

use criterion::{BatchSize, BenchmarkId, Criterion};
use navtile::{Mesh, Obstacle, TileCoord};

use crate::levels::{self, Square};

const SQUARE: Square = Square { tiles: 3, tile_cells: 20, radius: 0.4 };
const MIDDLE: TileCoord = TileCoord::new(1, 1);

pub fn bench(criterion: &mut Criterion) {
    let mut random = fastrand::Rng::with_seed(1);
    let mut inside_middle = || {
        let place = [(); 2].map(|()| 22.0 + 16.0 * random.f64());
        Obstacle::circle(place, 0.5)
    };
    let obstacles: Vec<_> = (0..64).map(|_| inside_middle()).collect();
    let mut obstacles = obstacles.iter().cycle();

    let mut group = criterion.benchmark_group("rebuild");
    for crowd in [0, 10, 30, 100] {
        let mut mesh = SQUARE.mesh(levels::open);
        for _ in 0..crowd {
            mesh.add_obstacle(&inside_middle()).unwrap();
        }
        group.bench_function(BenchmarkId::new("among_obstacles", crowd), |bencher| {
            bencher.iter(|| add_and_remove(&mut mesh, obstacles.next().unwrap()));
        });
    }

    let mut forest = SQUARE.mesh(levels::forest);
    let tiles: Vec<_> = forest.tiles().cloned().collect();
    group.bench_function("forest", |bencher| {
        bencher.iter(|| add_and_remove(&mut forest, obstacles.next().unwrap()));
    });
    group.bench_function("forest_never_edited", |bencher| {
        let fresh = || {
            let mesh = Mesh::from_tiles(forest.settings(), tiles.iter().cloned()).unwrap();
            black_box(mesh.island_count());
            mesh
        };
        let edit = |mesh: &mut Mesh| add_and_remove(mesh, obstacles.next().unwrap());
        bencher.iter_batched_ref(fresh, edit, BatchSize::PerIteration);
    });
}

fn add_and_remove(mesh: &mut Mesh, obstacle: &Obstacle) {
    let island = |mesh: &Mesh| mesh.island(mesh.polygon_ids(MIDDLE).next().unwrap()).unwrap();
    let id = mesh.add_obstacle(obstacle).unwrap();
    black_box(island(mesh));
    mesh.remove_obstacle(id).unwrap();
    black_box(island(mesh));
}
