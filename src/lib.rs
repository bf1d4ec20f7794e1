//! A tiled, streaming navigation mesh with shortest paths.
//!
//! This is the one dependency that a game adds. It re-exports three crates, flat:
//!
//! - `navtile-build` bakes a [`Grid`] or [`Outlines`] into [`Tile`]s, with a [`Baker`].
//! - `navtile-runtime` stores tiles in a [`World`] file, links the loaded ones, carves
//!   [`Obstacle`]s and answers queries.
//! - `navtile-core` holds the geometry, including a dynamic triangulation, [`cdt`], that is usable
//!   alone.
//!
//! Y is up and the plan is XZ. Positions are `f64`, in the level's own units.

pub use navtile_build::*;
pub use navtile_core::*;
pub use navtile_runtime::*;

// The manual's examples run as tests.
#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;

#[cfg(doctest)]
#[doc = include_str!("../docs/baking.md")]
struct Baking;

#[cfg(doctest)]
#[doc = include_str!("../docs/obstacles.md")]
struct Obstacles;

#[cfg(doctest)]
#[doc = include_str!("../docs/following.md")]
struct Following;

#[cfg(doctest)]
#[doc = include_str!("../docs/level-files.md")]
struct LevelFiles;

#[cfg(doctest)]
#[doc = include_str!("../docs/baking-3d.md")]
struct Baking3d;

#[cfg(doctest)]
#[doc = include_str!("../docs/streaming.md")]
struct Streaming;

#[cfg(doctest)]
#[doc = include_str!("../docs/saving.md")]
struct Saving;

#[cfg(doctest)]
#[doc = include_str!("../docs/threads.md")]
struct Threads;

#[cfg(doctest)]
#[doc = include_str!("../docs/queries.md")]
struct Queries;
