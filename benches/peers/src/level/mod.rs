//! The levels that both sides bake, and the agent that they bake them for.

mod cells;
mod data;
mod marks;
mod surface;

use anyhow::{Context, Result, bail};
use navtile::{
    Agent, BakeOptions, Baker, DVec2, Mesh, OffMeshLink, ReadOptions, Settings, Tile, Triangles,
    Volume, WorldWriter,
};
use navtile_testing::crowd::Arena;

use crate::plan::edges;
pub use cells::{Cell, Cells, Triangle, centre, runs, split_quad, square_round};
use data::data_path;
pub use data::read_data;
pub use marks::{CHEAP_LINK_COST, Link, Patch};
pub use surface::Surface;

/// The agent of Recast's demo, in metres.
pub const AGENT: Agent = Agent { radius: 0.6, height: 2.0, climb: 0.9, slope: 45.0 };
/// The width of a voxel on both sides, in metres.
pub const VOXEL: f64 = 0.3;
/// The width of a tile on both sides, in voxels.
pub const TILE_VOXELS: i32 = 64;
/// The same in metres.
pub const TILE_SIZE: f64 = TILE_VOXELS as f64 * VOXEL;

/// What both sides bake.
#[derive(Default)]
pub struct Level {
    pub name: &'static str,
    pub triangles: Vec<Triangle>,
    /// In ascending order of area, since the highest area wins where they overlap.
    pub patches: Vec<Patch>,
    pub links: Vec<Link>,
}

impl Level {
    /// A level of the data directory.
    pub fn read(name: &'static str) -> Result<Self> {
        let scale = match name {
            "Aurora" => return Ok(Self::of_grid(&Cells::read(name)?)),
            "pandora" => 0.05,
            _ => 1.0,
        };
        let path = data_path(&format!("levels/{name}.obj"))?;
        let level = navtile::Level::read_with(&path, &ReadOptions { scale, ..Default::default() })
            .with_context(|| format!("cannot read {}", path.display()))?;
        let navtile::Level::Triangles(level) = level else { bail!("{name} is not 3D") };
        let narrow = |at| level.corners(at).map(|corner| corner.as_vec3().to_array());
        Ok(Self { name, triangles: (0..level.len()).map(narrow).collect(), ..Self::default() })
    }

    /// A grid with walls round its floor, at a metre a cell.
    pub fn of_grid(cells: &Cells) -> Self {
        Self { name: cells.name, triangles: cells.extrude(), ..Self::default() }
    }

    /// An arena's floor, and the sides of its walls.
    pub fn of_arena(arena: &Arena) -> Self {
        /// Sides lie this far inside their walls, so that they take no voxel of the floor.
        const INSET: f64 = 0.001;
        const HEIGHT: f32 = 3.0;
        let ring = |[low, high]: [DVec2; 2]| {
            [low, DVec2::new(low.x, high.y), high, DVec2::new(high.x, low.y)]
        };
        let at = |point: DVec2, y| [point.x as f32, y, point.y as f32];
        let mut triangles = split_quad(ring(arena.floor).map(|corner| at(corner, 0.0))).to_vec();
        for &[low, high] in &arena.walls {
            let ends = [low.max(arena.floor[0]) + INSET, high.min(arena.floor[1]) - INSET];
            for [a, b] in edges(&ring(ends)) {
                triangles.extend(split_quad([
                    at(a, 0.0),
                    at(b, 0.0),
                    at(b, HEIGHT),
                    at(a, HEIGHT),
                ]));
            }
        }
        Self { name: "arena", triangles, ..Self::default() }
    }

    /// Bakes navtile's tiles for [`AGENT`], on rayon's current pool.
    pub fn bake(&self) -> Result<Baked> {
        self.bake_with(&BakeOptions {
            radius: Some(AGENT.radius),
            height: Some(AGENT.height),
            climb: Some(AGENT.climb),
            slope: Some(AGENT.slope),
            tile_size: Some(TILE_SIZE),
            voxel: Some(VOXEL),
            ..BakeOptions::default()
        })
    }

    /// The same with other options.
    pub fn bake_with(&self, options: &BakeOptions) -> Result<Baked> {
        let vertices = self.triangles.as_flattened().iter().map(|corner| corner.map(f64::from));
        let indices = (0..self.triangles.len() as u32).map(|at| [0, 1, 2].map(|k| 3 * at + k));
        let volume = |patch: &Patch| {
            Volume::new(patch.ring.clone(), [f64::NEG_INFINITY, f64::INFINITY], patch.area)
        };
        let volumes = self.patches.iter().map(volume).collect::<Result<Vec<_>, _>>()?;
        let baked = Baked::new(Triangles::new(vertices, indices)?.with_volumes(volumes), options)?;
        let links = self.links.iter().filter(|link| link.is_baked).map(Link::for_navtile);
        Ok(Baked { links: links.collect(), ..baked })
    }
}

/// A level as navtile bakes it.
pub struct Baked {
    settings: Settings,
    pub tiles: Vec<Tile>,
    /// Only the world file holds these.
    links: Vec<OffMeshLink>,
}

impl Baked {
    /// Bakes any kind of level.
    pub fn new(level: impl Into<navtile::Level>, options: &BakeOptions) -> Result<Self> {
        let baker = Baker::new(level, options)?;
        Ok(Self { settings: *baker.settings(), tiles: baker.bake()?, links: Vec::new() })
    }

    /// A new mesh of all the tiles, which has never been edited and has no upkeep pending.
    pub fn mesh(&self) -> Result<Mesh> {
        Self { settings: self.settings, tiles: self.tiles.clone(), links: Vec::new() }.into_mesh()
    }

    /// The same, without copying the tiles.
    pub fn into_mesh(self) -> Result<Mesh> {
        let mesh = Mesh::from_tiles(&self.settings, self.tiles)?;
        std::hint::black_box(mesh.island_count());
        Ok(mesh)
    }

    /// The bytes of the world file.
    pub fn world_file(&self) -> Result<Vec<u8>> {
        let mut writer = WorldWriter::new(Vec::new(), &self.settings)?;
        self.tiles.iter().try_for_each(|tile| writer.add(tile))?;
        self.links.iter().try_for_each(|link| writer.add_off_mesh_link(link))?;
        Ok(writer.finish()?)
    }

    /// The number of polygons.
    pub fn polygon_count(&self) -> usize {
        self.tiles.iter().map(|tile| tile.polygons().len()).sum()
    }
}
