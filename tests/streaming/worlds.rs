//! Worlds to stream, and an agent that crosses them.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use navtile::*;
use navtile_testing::bake::{bake_world, tiles_of};

pub const TILE: f64 = 10.0;

pub fn open(bytes: Vec<u8>) -> Arc<World> {
    Arc::new(World::from_bytes(bytes).unwrap())
}

pub fn grid(cells: usize, is_floor: impl FnMut(usize, usize) -> bool) -> Arc<World> {
    open(bake_world(Grid::new(cells, cells, is_floor).unwrap(), &tiles_of(TILE)))
}

/// Twenty by twenty tiles with pillars.
pub fn forest_bytes() -> Vec<u8> {
    bake_world(Grid::new(200, 200, |x, z| x % 5 != 2 || z % 5 != 2).unwrap(), &tiles_of(TILE))
}

pub fn options(threads: usize) -> StreamOptions {
    StreamOptions { threads, ..Default::default() }
}

/// An interest at the middle of a tile, with its radius in tiles.
pub fn at(x: i32, z: i32, radius: f64) -> [Interest; 1] {
    let [x, z] = [x, z].map(|index| (f64::from(index) + 0.5) * TILE);
    [Interest::new([x, 0.0, z], radius * TILE)]
}

pub fn loaded(mesh: &Mesh) -> BTreeSet<TileCoord> {
    mesh.tiles().map(Tile::coord).collect()
}

pub fn square(x: i32, z: i32, half: i32) -> BTreeSet<TileCoord> {
    let row = |z| (x - half..=x + half).map(move |x| TileCoord::new(x, z));
    (z - half..=z + half).flat_map(row).collect()
}

pub type Loaded = Result<Option<Arc<Tile>>, SourceError>;

/// A source that counts its calls.
pub struct Counted<F>(F, AtomicUsize);

impl<F: Fn(TileCoord) -> Loaded> Counted<F> {
    pub fn new(load: F) -> Arc<Self> {
        Arc::new(Self(load, AtomicUsize::new(0)))
    }

    pub fn calls(&self) -> usize {
        self.1.load(Ordering::SeqCst)
    }
}

impl<F: Fn(TileCoord) -> Loaded + Send + Sync> TileSource for Counted<F> {
    fn load(&self, coord: TileCoord) -> Loaded {
        self.1.fetch_add(1, Ordering::SeqCst);
        self.0(coord)
    }
}

/// An agent with only the five by five tiles round it loaded.
pub struct Walker {
    pub mesh: Mesh,
    pub planner: Planner,
    pub prefetch: usize,
    streamer: Streamer,
}

impl Walker {
    pub fn new(world: &Arc<World>) -> Self {
        let options = StreamOptions { hysteresis: 0, ..options(0) };
        let streamer = Streamer::new(Arc::clone(world), &options).unwrap();
        let planner = Planner::new(Arc::clone(world));
        Self { mesh: Mesh::for_world(world), planner, prefetch: 0, streamer }
    }

    pub fn walk(&mut self, from: [f64; 3], to: [f64; 3]) -> Option<f64> {
        self.walk_with(from, to, |_, _| {})
    }

    /// The length walked, or nothing if the goal is unreachable. `each` runs before every stride.
    pub fn walk_with(
        &mut self,
        from: [f64; 3],
        to: [f64; 3],
        mut each: impl FnMut(&mut Mesh, DVec3),
    ) -> Option<f64> {
        let (mut route, mut here, mut walked) = (Route::new(to), DVec3::from(from), 0.0);
        let size = self.mesh.settings().tile_size();
        for _ in 0..5000 {
            each(&mut self.mesh, here);
            self.streamer.prefetch(route.tiles().take(self.prefetch));
            self.streamer.settle(&mut self.mesh, &[Interest::new(here, 1.5 * size)]).unwrap();
            assert!(self.mesh.tiles().count() <= 25 + self.prefetch);
            let path = match self.planner.follow(&self.mesh, &mut route, here).unwrap() {
                Outcome::Complete(path) if path.length() <= size / 4.0 => {
                    assert!(path.points().last().unwrap().distance(to.into()) < 0.1);
                    return Some(walked + path.length());
                }
                Outcome::Unreachable => return None,
                outcome => outcome.path().unwrap_or_else(|| panic!("{outcome:?} at {here}")),
            };
            let (mut left, mut points) = (size / 4.0, path.points().to_vec());
            if path.crossings().is_empty() {
                self.mesh.drape(path, &mut points).unwrap();
            }
            for (i, &next) in points.iter().enumerate().skip(1) {
                let leg = (next - here).with_y(0.0).length();
                // Stopping just short of a corner would round the agent into the wall.
                if leg > left + 0.1 && !path.crossings().iter().any(|it| it.point + 1 == i) {
                    (here, walked) = (here.lerp(next, left / leg), walked + left);
                    break;
                }
                (here, walked, left) = (next, walked + leg, left - leg);
                if left <= 0.1 {
                    break;
                }
            }
        }
        panic!("from {from:?} to {to:?}, the agent is stuck at {here}");
    }
}
