//! Why a Detour navmesh is refused.

use crate::BakeError;

/// Why a Detour navmesh cannot be imported.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ImportError {
    /// One file is at fault.
    #[error("cannot read {file}: {cause}")]
    InFile {
        /// Its path, or its place among the files that were given as bytes.
        file: String,
        /// What is wrong with it.
        cause: Box<Self>,
    },
    /// The file cannot be opened or read.
    #[error(transparent)]
    Io(#[from] std::io::Error),
    /// The file is of no kind that can be imported.
    #[error("it is not a Detour navmesh set, a .mmap or a .mmtile")]
    NotDetour,
    /// The file is a `dtTileCache` set.
    #[error(
        "it is a tile cache, which holds voxel layers and no polygons: build its tiles in Detour, \
         and save the navmesh"
    )]
    TileCache,
    /// The file has a version whose layout is not known.
    #[error("{kind} version {version} ({version:#x}) is not known")]
    Version {
        /// What it is the version of.
        kind: &'static str,
        /// The number in the file.
        version: u32,
    },
    /// The files are not one set, or one `.mmap` with its tiles.
    #[error("{0}")]
    Files(&'static str),
    /// The data contradicts itself or ends early.
    #[error("{0}")]
    Damaged(String),
    /// One of Detour's tiles is at fault.
    #[error("tile {tile}: {cause}")]
    InTile {
        /// Its coordinates and layer, or its place in the file if those cannot be read.
        tile: String,
        /// What is wrong with it.
        cause: Box<Self>,
    },
    /// The navmesh is past a limit.
    #[error("there are more than {limit} {what}")]
    TooMany {
        /// What is counted.
        what: &'static str,
        /// How many there may be.
        limit: u64,
    },
    /// So many polygons or connections lie in one place that comparing them would take very long.
    #[error("too many polygons or off-mesh connections are piled up in one place")]
    Piled,
    /// No world can hold the navmesh.
    #[error(transparent)]
    Bake(#[from] BakeError),
}

impl ImportError {
    pub(super) fn damaged(fault: impl Into<String>) -> Self {
        Self::Damaged(fault.into())
    }

    pub(super) fn in_file(self, file: impl ToString) -> Self {
        Self::InFile { file: file.to_string(), cause: Box::new(self) }
    }

    pub(super) fn in_tile(self, tile: impl ToString) -> Self {
        Self::InTile { tile: tile.to_string(), cause: Box::new(self) }
    }
}

/// Refuses damaged data unless a rule `holds`.
pub(super) fn require(holds: bool, fault: &str) -> Result<(), ImportError> {
    if holds { Ok(()) } else { Err(ImportError::damaged(fault)) }
}
