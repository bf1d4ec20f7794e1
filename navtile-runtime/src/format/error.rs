//! Why a world cannot be read or written.

use std::io;

use navtile_core::{DecodeError, TileCoord};

use super::Shard;
use crate::error::{MeshError, SettingsMismatch};

/// Why a world cannot be read or written. The messages leave the file's path to the caller.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum WorldError {
    /// The system refused to open, read or write the file.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// The path names a directory, a pipe or a device.
    #[error("this is not a regular file")]
    NotAFile,
    /// The file is something else.
    #[error("this is not a navtile world: its header does not start with \"NAVWORLD\"")]
    NotAWorld,
    /// Paints overlap on a carved tile, and a world file holds one area for each polygon.
    #[error(
        "paints overlap on tile {0}, which a world cannot hold: write the baked tile, and save the paints as edits"
    )]
    OverlappingPaints(TileCoord),
    /// The file holds only some of a world's tiles.
    #[error("this is only {0} of a sharded bake: join the parts with `navtile merge`")]
    OnlyAPart(Shard),
    /// The file is a whole world, where a part was expected.
    #[error("this is a whole world, not a part of a sharded bake")]
    NotAPart,
    /// The file has a world for each of this many sizes of agent, where one world was expected.
    #[error("this file holds {0} sizes of agent: open it with `WorldSet`, and choose one")]
    SeveralSizes(usize),
    /// The sizes of agent do not fit each other, or the file.
    #[error(transparent)]
    Sizes(MeshError),
    /// The world of one among several sizes is at fault.
    #[error("in size {size}: {cause}")]
    InSize {
        /// Which size it is, from 0.
        size: usize,
        /// What is wrong with it.
        cause: Box<WorldError>,
    },
    /// An off-mesh link is one that no mesh would take.
    #[error("the off-mesh link is refused: {0}")]
    OffMeshLink(MeshError),
    /// The file is in a later version of the format.
    #[error("{}", DecodeError::NewerVersion(*.0))]
    NewerVersion(u16),
    /// The file has a section, named here, that it cannot be used without.
    #[error("the world needs a newer navtile, one that reads its section {0}")]
    UnknownSection(String),
    /// The file does not end as a world does.
    #[error("the world is truncated or its end is damaged: there is no footer at byte {0}")]
    Truncated(u64),
    /// A part of the file other than a tile is damaged.
    #[error("the world's {place} is damaged: {cause}")]
    Damaged {
        /// The header, the section table or a section.
        place: String,
        /// What is wrong with it.
        cause: DecodeError,
    },
    /// One tile is damaged. The others can still be read.
    #[error("tile {coord} is damaged: {cause}")]
    DamagedTile {
        /// The tile.
        coord: TileCoord,
        /// What is wrong with it.
        cause: DecodeError,
    },
    /// The system failed to read one tile.
    #[error("tile {coord} cannot be read: {cause}")]
    UnreadableTile {
        /// The tile.
        coord: TileCoord,
        /// The system's error.
        cause: io::Error,
    },
    /// A tile does not belong in the world being written.
    #[error("tile {coord} was baked with other settings: its {mismatch}")]
    OtherSettings {
        /// The tile.
        coord: TileCoord,
        /// How its settings differ from the world's.
        mismatch: SettingsMismatch,
    },
    /// A tile was added twice, or after one that it should precede.
    #[error("tile {coord} is out of order after tile {previous}: add each once, by z and then x")]
    OutOfOrder {
        /// The tile.
        coord: TileCoord,
        /// The tile added before it.
        previous: TileCoord,
    },
    /// A tile lies beyond [`TileCoord::LIMIT`].
    #[error("tile {0} is out of range: more than 2^30 tiles from the origin")]
    OutOfRange(TileCoord),
    /// Pruning was asked for in a way that makes no sense.
    #[error("the world cannot be pruned: {0}")]
    CannotPrune(&'static str),
    /// A point that pruning is to keep is off the mesh.
    #[error("there is no floor to keep at {}, {}, {}", .0[0], .0[1], .0[2])]
    NoFloorToKeep([f64; 3]),
    /// Pruning would leave no floor.
    #[error("pruning leaves no floor: the largest island has an area of {largest:.2}")]
    AllPruned {
        /// In square world units.
        largest: f64,
    },
    /// The writer was used again after its output failed.
    #[error("the world cannot be completed, because an earlier write failed")]
    Incomplete,
}

impl WorldError {
    /// Names the size at fault, unless it is the only one or the fault is the whole file's.
    pub(crate) fn in_size(self, size: usize, count: usize) -> Self {
        if count == 1 || matches!(self, Self::OnlyAPart(_) | Self::NotAPart) {
            return self;
        }
        Self::InSize { size, cause: Box::new(self) }
    }

    /// Wraps a decoding error. A newer version is not damage, so it gets its own variant.
    pub(crate) fn damaged(place: impl ToString, cause: DecodeError) -> Self {
        match cause {
            DecodeError::NewerVersion(version) => Self::NewerVersion(version),
            cause => Self::Damaged { place: place.to_string(), cause },
        }
    }
}
