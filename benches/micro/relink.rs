//! Removing and adding a decoded tile, with the island upkeep that the next query would pay.

use std::hint::black_box;

use criterion::{Bencher, BenchmarkId, Criterion};
use navtile::{Mesh, Side, TileCoord};

use crate::levels::{self, Square};

/// The cost should grow with the portals and no faster.
pub fn by_portal_count(criterion: &mut Criterion) {
    const TILE_CELLS: u32 = 128;
    let mut group = criterion.benchmark_group("relink/portals_per_side");
    for portals in [1, 4, 16, 32] {
        // Evenly spaced streets, each of which crosses a border through one portal.
        let street = |cell: u32| cell % (TILE_CELLS / portals) == 1;
        let square = Square { tiles: 3, tile_cells: TILE_CELLS, radius: 0.0 };
        let mut mesh = square.mesh(|x, z| street(x) || street(z));
        let middle = TileCoord::new(1, 1);
        assert_eq!(mesh.links(middle, Side::PosX).count(), portals as usize);
        group.bench_function(BenchmarkId::from_parameter(portals), |bencher| {
            relink(bencher, &mut mesh, middle);
        });
    }
}

/// The cost should not grow with the mesh.
pub fn by_tiles_loaded(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("relink/tiles_loaded");
    for tiles in [3, 10, 32, 100] {
        let mut mesh = None;
        group.bench_function(BenchmarkId::from_parameter(tiles * tiles), |bencher| {
            // Baked on first use, so that a run of other benchmarks does not wait for it.
            let square = Square { tiles, tile_cells: 16, radius: 0.0 };
            let mesh = mesh.get_or_insert_with(|| square.mesh(levels::forest));
            relink(bencher, mesh, TileCoord::new(1, 1));
        });
    }
}

fn relink(bencher: &mut Bencher<'_>, mesh: &mut Mesh, coord: TileCoord) {
    black_box(mesh.island_count());
    bencher.iter(|| {
        let tile = mesh.remove_tile(coord).unwrap();
        mesh.insert_tile(tile).unwrap();
        mesh.island(mesh.polygon_ids(coord).next().unwrap()).unwrap()
    });
}
