//! Shortest paths, from two positions to a list of corners. The throughput counts paths.

use criterion::{BenchmarkId, Criterion, Throughput};
use navtile::{Mesh, Query};

use crate::levels::{self, Square};

const SQUARE: Square = Square { tiles: 12, tile_cells: 20, radius: 0.4 };
const PAIRS: usize = 32;

pub fn bench(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("paths");
    group.throughput(Throughput::Elements(PAIRS as u64));
    let mut query = Query::new();
    for (name, mesh) in [
        ("open", SQUARE.mesh(levels::open)),
        ("forest", SQUARE.mesh(levels::forest)),
        ("rooms", SQUARE.mesh(levels::rooms)),
    ] {
        for (range, reach) in [("short", 20.0), ("long", f64::from(SQUARE.cells()))] {
            let pairs = reachable_pairs(&mesh, reach);
            group.bench_function(BenchmarkId::new(name, range), |bencher| {
                let mut length = |&[from, to]: &[[f64; 3]; 2]| {
                    query.path(&mesh, from, to).unwrap().path().unwrap().length()
                };
                bencher.iter(|| pairs.iter().map(&mut length).sum::<f64>());
            });
        }
    }
}

/// Random pairs on one island, whose ends are within `reach` of each other along each axis.
fn reachable_pairs(mesh: &Mesh, reach: f64) -> Vec<[[f64; 3]; 2]> {
    let mut random = fastrand::Rng::with_seed(1);
    let island =
        |at: [f64; 3]| mesh.locate(at).unwrap().map(|at| mesh.island(at.polygon()).unwrap());
    std::iter::repeat_with(|| {
        let from = [(); 2].map(|()| random.f64() * f64::from(SQUARE.cells()));
        let to = from.map(|from| from + (2.0 * random.f64() - 1.0) * reach);
        [from, to].map(|[x, z]| [x, 0.0, z])
    })
    .filter(|&[from, to]| island(from).is_some() && island(from) == island(to))
    .take(PAIRS)
    .collect()
}
