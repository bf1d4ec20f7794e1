//! A tiled, streaming navigation mesh. It puts right answers first, then speed, then a small API.
//!
//! This is the one crate that a game or a tool depends on.
//!
//! ```
//! use navtile::{BakeOptions, Baker, Grid, Mesh, Obstacle, Query};
//!
//! let baker = Baker::new(Grid::new(90, 60, |_x, _z| true)?, &BakeOptions::default())?;
//! let mut mesh = Mesh::from_tiles(baker.settings(), baker.bake()?)?;
//! mesh.add_obstacle(&Obstacle::circle([45.0, 30.0], 5.0))?;
//!
//! let mut query = Query::new();
//! let path = query.path(&mesh, [5.0, 0.0, 30.0], [85.0, 0.0, 30.0])?.path().ok_or("no way")?;
//! assert!(path.points().len() > 2);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! | To | Use |
//! |---|---|
//! | bake a [`Grid`], [`Outlines`], [`Triangles`] or a [`Heightmap`] into [`Tile`]s | [`Baker`] |
//! | convert a navmesh that Recast has baked | [`DetourImport`] |
//! | store tiles, and read them by coordinate | [`WorldWriter`], [`World`] |
//! | link tiles, and add [`Obstacle`]s, doors and [`OffMeshLink`]s | [`Mesh`] |
//! | find paths, cast rays and slide along walls | [`Query`], [`Filter`] |
//! | lead an agent along a path | [`Follower`] |
//! | walk many agents that avoid each other | [`Crowd`] |
//! | find many agents' paths to the same goals in one search | [`DistanceField`] |
//! | serve several sizes of agent | [`SizesBaker`], [`WorldSet`], [`MeshSet`] |
//! | load the tiles round players, and route beyond them | [`Streamer`], [`Planner`] |
//! | query from other threads | [`Snapshot`] |
//! | draw a mesh | [`debug`] |
//! | make a tile from polygons of your own | [`TileBuilder`] |
//! | triangulate, with no mesh | [`cdt`] |
//!
//! Y is up and the plan is XZ. Positions are `f64`, in the level's own units: glam vectors or plain
//! arrays going in, and glam vectors with a `to_array` coming out.
//!
//! # Features
//!
//! All but `tiled`, `ldtk`, `draco` and `meshopt` are on by default. A game that only loads tiles
//! needs none.
//!
//! | Feature | Adds |
//! |---|---|
//! | `bake` | the baker |
//! | `obj`, `gltf`, `png`, `geojson`, `moving-ai`, `tiled`, `ldtk` | a reader of level files each, and the baker |
//! | `detour` | the import of Detour's navmeshes, and the baker |
//! | `draco`, `meshopt` | a decoder of compressed glTF each |
//! | `parallel` | baking, large crowds and [`Snapshot::paths`] on rayon's threads |

#[cfg(feature = "geojson")]
pub use navtile_build::read_geojson;
#[cfg(feature = "gltf")]
pub use navtile_build::read_gltf;
#[cfg(feature = "moving-ai")]
pub use navtile_build::read_grid;
#[cfg(feature = "ldtk")]
pub use navtile_build::read_ldtk;
#[cfg(feature = "obj")]
pub use navtile_build::read_obj;
#[cfg(feature = "png")]
pub use navtile_build::read_png;
#[cfg(feature = "tiled")]
pub use navtile_build::read_tiled;
#[cfg(feature = "bake")]
pub use navtile_build::{
    BakeError, BakeOptions, Baker, Grid, Heightmap, Level, LevelFile, Outlines, PieceId, ReadError,
    ReadOptions, SizesBaker, SlopeAreas, Triangles, UpAxis, Volume,
};
#[cfg(feature = "detour")]
pub use navtile_build::{DetourArea, DetourImport, ImportError};
pub use navtile_core::{
    Agent, Area, DVec2, DVec3, DecodeError, Edge, Exit, Fine, Heights, HeightsError, Layer,
    Obstacle, Point, Polygon, Portal, Position, RangeError, Settings, SettingsError, ShapeError,
    Side, Tile, TileBuilder, TileCoord, TileError, UprightBox, Vertex, cdt,
};
#[cfg(not(target_arch = "wasm32"))]
pub use navtile_runtime::abandon_writes;
#[cfg(not(target_arch = "wasm32"))]
#[doc(hidden)]
pub use navtile_runtime::replace_file;
pub use navtile_runtime::{
    AgentId, AgentOptions, AgentState, BodyOptions, Crowd, CrowdAgent, CrowdEvent, CrowdOptions,
    Movement, Sizes,
};
pub use navtile_runtime::{
    Batch, Crossing, DistanceField, DoorId, DoorState, EditsError, End, Filter, Follower, Goal,
    Guidance, Hit, Interest, IslandId, Link, LoadError, Location, Mesh, MeshError, MeshSet,
    NearestWall, ObstacleId, OffMeshId, OffMeshLink, OffMeshState, Outcome, Path, PathOptions,
    Planned, Planner, PolygonId, Pruning, Query, Ray, Reached, Rebuild, Route, RouteError, Sample,
    SetRebuild, SettingsMismatch, Shard, Slide, SnapRange, Snapshot, SourceError, Stats,
    StreamOptions, StreamReport, Streamer, TileSource, Wall, World, WorldError, WorldSet,
    WorldSetWriter, WorldWriter, debug,
};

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
#[doc = include_str!("../docs/doors.md")]
struct Doors;

#[cfg(doctest)]
#[doc = include_str!("../docs/fields.md")]
struct Fields;

#[cfg(doctest)]
#[doc = include_str!("../docs/following.md")]
struct Following;

#[cfg(doctest)]
#[doc = include_str!("../docs/level-files.md")]
struct LevelFiles;

#[cfg(doctest)]
#[doc = include_str!("../docs/importing.md")]
struct Importing;

#[cfg(doctest)]
#[doc = include_str!("../docs/baking-3d.md")]
struct Baking3d;

#[cfg(doctest)]
#[doc = include_str!("../docs/streaming.md")]
struct Streaming;

#[cfg(doctest)]
#[doc = include_str!("../docs/routes.md")]
struct Routes;

#[cfg(doctest)]
#[doc = include_str!("../docs/crowds.md")]
struct Crowds;

#[cfg(doctest)]
#[doc = include_str!("../docs/saving.md")]
struct Saving;

#[cfg(doctest)]
#[doc = include_str!("../docs/sizes.md")]
struct SeveralSizes;

#[cfg(doctest)]
#[doc = include_str!("../docs/threads.md")]
struct Threads;

#[cfg(doctest)]
#[doc = include_str!("../docs/queries.md")]
struct Queries;
