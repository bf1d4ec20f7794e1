//! The levels that both sides bake, and the agent that they bake them for.

mod cells;

use std::path::PathBuf;

use anyhow::{Context, Result};
use navtile::{Agent, BakeOptions, Baker, Grid, Mesh, Settings, Tile};

pub use cells::{Cell, Cells, centre};

/// The agent of Recast's demo, in metres.
pub const AGENT: Agent = Agent { radius: 0.6, height: 2.0, climb: 0.9, slope: 45.0 };

/// The width of navtile's tiles: the whole number of cells nearest to Detour's 19.2 m.
pub const TILE_CELLS: i32 = 19;

/// Three corners, which run counter-clockwise when seen from above if it is floor.
pub type Triangle = [[f32; 3]; 3];

/// One place, in the forms that the two sides bake from. Each kind of level is a constructor.
pub struct Level {
    pub name: &'static str,
    /// What Recast bakes.
    pub triangles: Vec<Triangle>,
    /// What navtile bakes.
    source: navtile::Level,
    /// navtile's tile and voxel sizes, as near to Recast's as this kind of level allows.
    sizes: BakeOptions,
}

impl Level {
    /// The level of a grid, at a metre a cell.
    pub fn of_grid(cells: &Cells) -> Result<Self> {
        let is_floor = |x, z| cells.is_floor([x as i32, z as i32]);
        Ok(Self {
            name: cells.name,
            triangles: cells.extrude(),
            source: Grid::new(cells.width as usize, cells.depth as usize, is_floor)?.into(),
            sizes: BakeOptions { tile_size: Some(TILE_CELLS.into()), ..BakeOptions::default() },
        })
    }

    /// Bakes navtile's tiles for [`AGENT`], but with the given radius.
    pub fn bake(&self, radius: f64) -> Result<Baked> {
        let options = BakeOptions {
            radius: Some(radius),
            height: Some(AGENT.height),
            climb: Some(AGENT.climb),
            slope: Some(AGENT.slope),
            ..self.sizes
        };
        let baker = Baker::new(self.source.clone(), &options)?;
        Ok(Baked { settings: *baker.settings(), tiles: baker.bake()? })
    }
}

/// A level as navtile bakes it.
pub struct Baked {
    settings: Settings,
    tiles: Vec<Tile>,
}

impl Baked {
    /// A new mesh of all the tiles, which has never been edited and has no upkeep pending.
    pub fn mesh(&self) -> Result<Mesh> {
        let mesh = Mesh::from_tiles(&self.settings, self.tiles.iter().cloned())?;
        std::hint::black_box(mesh.island_count());
        Ok(mesh)
    }
}

/// The text of a file in the data directory.
pub fn read_data(file: &str) -> Result<String> {
    let directory = std::env::var_os("NAVTILE_DATA")
        .context("NAVTILE_DATA is not set; it names the directory that holds grid/Aurora.map")?;
    let path = PathBuf::from(directory).join(file);
    std::fs::read_to_string(&path).with_context(|| format!("cannot read {}", path.display()))
}
