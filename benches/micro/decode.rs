//! Turning a tile's bytes back into a tile. The throughput counts polygons.

use std::hint::black_box;

use criterion::{BenchmarkId, Criterion, Throughput};
use navtile::{Tile, TileCoord};

use crate::levels::{self, Square};

pub fn bench(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("decode/forest_tile_cells");
    for tile_cells in [20, 60, 240] {
        let mesh = Square { tiles: 1, tile_cells, radius: 0.0 }.mesh(levels::forest);
        let tile = mesh.tile(TileCoord::new(0, 0)).unwrap();
        let bytes = tile.to_bytes();
        assert_eq!(&Tile::from_bytes(&bytes).unwrap(), tile);
        group.throughput(Throughput::Elements(tile.polygons().len() as u64));
        group.bench_function(BenchmarkId::from_parameter(tile_cells), |bencher| {
            bencher.iter(|| Tile::from_bytes(black_box(&bytes)).unwrap());
        });
    }
}
