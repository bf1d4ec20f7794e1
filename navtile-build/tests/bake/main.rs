//! Bakes against oracles that work in floats, straight from the level.

mod areas;
mod baked;
mod grids;
mod outlines;
#[cfg(all(feature = "geojson", feature = "moving-ai"))]
mod readers;
mod rebake;
mod scale;
mod thin;
#[cfg(all(feature = "ldtk", feature = "tiled"))]
mod tile_maps;
