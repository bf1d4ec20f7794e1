//! Why a mesh refuses an edit or a query, and the mismatch of settings that several errors share.

use navtile_core::{RangeError, Settings, ShapeError, TileCoord};

/// Why a mesh refused an edit or a query. The mesh is as it was before.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum MeshError {
    /// A coordinate is NaN, infinite or too far out.
    #[error(transparent)]
    Range(#[from] RangeError),
    /// An obstacle's shape cannot be used.
    #[error(transparent)]
    Shape(#[from] ShapeError),
    /// A distance or a cost makes no sense.
    #[error("the {name} is {value:?}, but it must be {rule}")]
    Measure {
        /// The measure.
        name: &'static str,
        /// What it was.
        value: f64,
        /// What it may be.
        rule: &'static str,
    },
    /// A tile does not fit the mesh.
    #[error("tile {coord} was baked with other settings: its {mismatch}")]
    OtherSettings {
        /// The tile.
        coord: TileCoord,
        /// How its settings differ from the mesh's.
        mismatch: SettingsMismatch,
    },
    /// A tile lies beyond [`TileCoord::LIMIT`].
    #[error("tile {0} is out of range: more than 2^30 tiles from the origin")]
    OutOfRange(TileCoord),
    /// The obstacle has been removed, or belongs to another mesh.
    #[error("the obstacle's handle is stale: it is not in this mesh")]
    StaleObstacle,
    /// The off-mesh link has been removed, or belongs to another mesh.
    #[error("the off-mesh link's handle is stale: it is not in this mesh")]
    StaleOffMeshLink,
    /// The door has been removed, or belongs to another mesh.
    #[error("the door's handle is stale: it is not in this mesh")]
    StaleDoor,
    /// A key is not less than [`DoorState::KEYS`](crate::DoorState::KEYS).
    #[error("key {0} is out of range: keys go from 0 to {last}", last = crate::DoorState::KEYS - 1)]
    KeyOutOfRange(u16),
    /// A door was given a shape that paints.
    #[error("a door's shape cannot paint: a door keeps the area of the floor under it")]
    PaintingDoor,
    /// Tiles, a source or a save are for another number of sizes of agent.
    #[error("it is for {found} size(s) of agent, where there must be {expected}")]
    SizeCount {
        /// The sizes in what was refused.
        found: usize,
        /// The sizes of what it had to fit.
        expected: usize,
    },
    /// A world was baked for another size of agent than the mesh that it is to fill.
    #[error("the world of size {size} was baked with other settings: its {mismatch}")]
    OtherSize {
        /// Which size it is, from 0.
        size: usize,
        /// How the world's settings differ from the mesh's.
        mismatch: SettingsMismatch,
    },
    /// A size of agent was named that does not exist.
    #[error("there is no size {size}: sizes count from 0, and the last is {}", count - 1)]
    NoSize {
        /// The size that was named.
        size: usize,
        /// How many there are.
        count: usize,
    },
    /// The agent or body has been removed, is of the other kind, or belongs to another crowd.
    #[error("the agent's handle is stale: it is not in this crowd")]
    StaleAgent,
    /// A search was resumed that had not been begun, or was over.
    #[error("there is no search to resume")]
    NoSearch,
    /// The polygon's tile has been unloaded or rebuilt since the handle was given out.
    #[error("the polygon's handle is stale: tile {0} has been rebuilt or unloaded")]
    StalePolygon(TileCoord),
    /// The mesh breaks one of its own invariants, which is a fault in navtile.
    #[error("the mesh is invalid at tile {coord}: {fault}")]
    Invalid {
        /// The tile.
        coord: TileCoord,
        /// What is wrong.
        fault: String,
    },
}

/// Accepts the settings of sizes that can share a file, a set of meshes and a streamer.
pub(crate) fn check_sizes<'a>(sizes: impl Iterator<Item = &'a Settings>) -> Result<(), MeshError> {
    let tile_sizes = Vec::from_iter(sizes.map(Settings::tile_size));
    let refuse = |name, value, rule| Err(MeshError::Measure { name, value, rule });
    if !(1..=usize::from(u8::MAX)).contains(&tile_sizes.len()) {
        return refuse("number of sizes", tile_sizes.len() as f64, "from 1 to 255");
    }
    match tile_sizes.iter().find(|&&other| other != tile_sizes[0]) {
        Some(&other) => refuse("tile size", other, "the same for all sizes of agent"),
        None => Ok(()),
    }
}

impl MeshError {
    /// Accepts something that is for as many sizes of agent as it must be.
    pub(crate) fn size_count(found: usize, expected: usize) -> Result<(), Self> {
        if found == expected { Ok(()) } else { Err(Self::SizeCount { found, expected }) }
    }

    /// Accepts a cost that is not negative, and is small enough that sums of costs cannot overflow.
    pub(crate) fn cost(name: &'static str, value: f64) -> Result<f64, Self> {
        let refusal = Self::Measure { name, value, rule: "from 0 to 1e12" };
        (0.0..=1e12).contains(&value).then_some(value).ok_or(refusal)
    }

    /// Accepts a length or a cost that is neither negative nor NaN.
    #[inline]
    pub(crate) fn at_least_zero(name: &'static str, value: f64) -> Result<f64, Self> {
        (value >= 0.0).then_some(value).ok_or(Self::Measure { name, value, rule: "at least 0" })
    }
}

/// The first setting in which a tile, saved edits or a mesh differs from what it must fit.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[error("{name} is {found}, the {owner}'s {expected}")]
pub struct SettingsMismatch {
    /// The setting, such as "radius".
    pub name: &'static str,
    /// Its value in what was refused.
    pub found: f64,
    /// Its value in the mesh or the world that had to be fitted.
    pub expected: f64,
    owner: &'static str,
}

impl SettingsMismatch {
    /// Checks `given` against the `wanted` settings of `owner`, which is "mesh" or "world".
    pub(crate) fn check(
        given: &Settings,
        owner: &'static str,
        wanted: &Settings,
    ) -> Result<(), Self> {
        let mismatch = |(name, found, expected)| Err(Self { name, found, expected, owner });
        given.difference(wanted).map_or(Ok(()), mismatch)
    }
}
