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
