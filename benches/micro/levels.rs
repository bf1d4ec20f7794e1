//! Generated square levels, at one world unit a cell.

use navtile::{BakeOptions, Grid, Mesh};
use navtile_testing::bake::bake_mesh;

/// A square of `tiles` by `tiles` tiles, each `tile_cells` wide, for an agent of `radius`.
pub struct Square {
    pub tiles: u32,
    pub tile_cells: u32,
    pub radius: f64,
}

impl Square {
    /// The width, in cells.
    pub fn cells(&self) -> u32 {
        self.tiles * self.tile_cells
    }

    /// Bakes and loads the cells for which `is_floor` holds.
    pub fn mesh(&self, is_floor: impl Fn(u32, u32) -> bool) -> Mesh {
        let cells = self.cells() as _;
        let grid = Grid::new(cells, cells, |x, z| is_floor(x as u32, z as u32)).unwrap();
        let options = BakeOptions {
            radius: Some(self.radius),
            tile_size: Some(self.tile_cells.into()),
            ..BakeOptions::default()
        };
        bake_mesh(grid, &options)
    }
}

/// A number below `bound` that depends only on the cell.
fn pick(x: u32, z: u32, bound: u32) -> u32 {
    fastrand::Rng::with_seed(u64::from(x) << 32 | u64::from(z)).u32(..bound)
}

/// Nothing in the way.
pub fn open(_x: u32, _z: u32) -> bool {
    true
}

/// Open ground with a tree on one cell in fifty.
pub fn forest(x: u32, z: u32) -> bool {
    pick(x, z, 50) != 0
}

/// Rooms with a door, two cells wide, somewhere in each wall.
pub fn rooms(x: u32, z: u32) -> bool {
    const ROOM: u32 = 13;
    let door = 1 + pick(x / ROOM, z / ROOM, ROOM - 2);
    match (x % ROOM, z % ROOM) {
        (0, along) | (along, 0) => (door..door + 2).contains(&along),
        _ => true,
    }
}
