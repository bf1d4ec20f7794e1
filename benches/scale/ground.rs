//! Generated square worlds that repeat one pattern of ten by ten tiles.

use std::cell::OnceCell;
use std::path::{Path, PathBuf};

use navtile::{BakeOptions, Baker, Grid, TileBuilder, TileCoord, World, WorldWriter};
use tempfile::TempDir;

/// The width of a tile, in metres.
pub const TILE: f64 = 15.0;

/// The world of 1,000,000 tiles, written when a case first needs it.
#[derive(Default)]
pub struct Large(OnceCell<(TempDir, PathBuf)>);

impl Large {
    pub fn path(&self) -> &Path {
        let write = || {
            let (world, micros) = crate::time(|| generate(1000));
            println!("  writing 1,000,000 tiles and their summaries takes {:.1} s", micros / 1e6);
            world
        };
        &self.0.get_or_init(write).1
    }
}

/// A world file of `side` by `side` tiles. Each has three pillars, and a clear lane round its edge.
pub fn generate(side: i32) -> (TempDir, PathBuf) {
    let is_pillar = |x: usize, z: usize| {
        let mut rng = fastrand::Rng::with_seed((z / 15 * 10 + x / 15) as u64);
        let pillars = [2, 6, 10].map(|left| (left + rng.usize(..2), rng.usize(2..11)));
        let covers = |low: usize, at: usize| (low..low + 2).contains(&(at % 15));
        pillars.iter().any(|&(left, top)| covers(left, x) && covers(top, z))
    };
    let grid = Grid::new(150, 150, |x, z| !is_pillar(x, z)).unwrap();
    let options = BakeOptions { tile_size: Some(TILE), ..Default::default() };
    let baker = Baker::new(grid, &options).unwrap();
    let pattern = baker.bake().unwrap();

    let folder = TempDir::new().unwrap();
    let path = folder.path().join("world.nav");
    let mut writer = WorldWriter::create(&path, baker.settings()).unwrap();
    let (mut builder, mut ring) = (TileBuilder::default(), Vec::new());
    for (x, z) in (0..side).flat_map(|z| (0..side).map(move |x| (x, z))) {
        let model = &pattern[(z % 10 * 10 + x % 10) as usize];
        builder.begin(baker.settings(), TileCoord::new(x, z));
        builder.add_layer(model.layers()[0].heights().clone());
        for polygon in model.polygons() {
            ring.clear();
            ring.extend(model.vertices(polygon));
            builder.add_polygon(polygon.area, &ring);
        }
        writer.add(&builder.finish().unwrap()).unwrap();
    }
    writer.finish().unwrap();
    assert_eq!(World::open(&path).unwrap().tile_count(), (side * side) as usize);
    (folder, path)
}

/// The position at `x` and `z` metres from a tile's origin.
pub fn at(tile: TileCoord, x: f64, z: f64) -> [f64; 3] {
    [f64::from(tile.x) * TILE + x, 0.0, f64::from(tile.z) * TILE + z]
}
