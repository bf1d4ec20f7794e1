//! Bakes levels into tiles.
//!
//! Depend on it directly only in a tool that makes tiles, and neither queries them nor writes world
//! files. `navtile` re-exports all of it.
//!
//! Describe a level as a [`Grid`], [`Outlines`] or [`Triangles`], or read one with [`Level::read`],
//! and hand it to a [`Baker`].
//!
//! ```
//! use navtile_build::{BakeOptions, Baker, Grid};
//!
//! let yard = Grid::new(60, 30, |x, z| (x, z) != (10, 10))?;
//! let tiles = Baker::new(yard, &BakeOptions::default())?.bake()?;
//! assert_eq!(tiles.iter().map(|tile| tile.area()).sum::<f64>(), 1799.0);
//! # Ok::<(), navtile_build::BakeError>(())
//! ```

#![warn(missing_debug_implementations)]

mod baker;
#[cfg(feature = "detour")]
mod detour;
mod error;
mod flat;
mod grid;
mod level;
mod limits;
mod links;
mod options;
mod outlines;
mod read;
mod room_check;
mod scratch;
mod sizes;
mod slope_areas;
mod source;
mod voxel;
mod walkable;
mod workers;

pub use baker::Baker;
#[cfg(feature = "detour")]
pub use detour::{DetourArea, DetourImport, ImportError};
pub use error::BakeError;
pub use level::{Grid, Heightmap, Level, Outlines, Triangles, Volume};
pub use options::BakeOptions;
#[cfg(feature = "geojson")]
pub use read::geojson::read_geojson;
#[cfg(feature = "gltf")]
pub use read::gltf::read_gltf;
#[cfg(feature = "moving-ai")]
pub use read::moving_ai::read_grid;
#[cfg(feature = "obj")]
pub use read::obj::read_obj;
#[cfg(feature = "png")]
pub use read::png::read_png;
#[cfg(feature = "ldtk")]
pub use read::tile_map::ldtk::read_ldtk;
#[cfg(feature = "tiled")]
pub use read::tile_map::tiled::read_tiled;
pub use read::{LevelFile, ReadError, ReadOptions, UpAxis};
pub use sizes::SizesBaker;
pub use slope_areas::SlopeAreas;
pub use source::PieceId;
