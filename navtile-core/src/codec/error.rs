//! Why bytes are refused.

use super::VERSION_2;
use crate::{HeightsError, SettingsError, TileError};

/// Why some bytes are not a tile, or not a part of a world file.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum DecodeError {
    /// They do not start as a tile does.
    #[error("this is not a navtile tile: it does not start with \"NAV-TILE\"")]
    NotATile,
    /// They are in a later version of the format.
    #[error(
        "the header gives format version {0}, which is newer than this navtile reads ({VERSION_2})"
    )]
    NewerVersion(u16),
    /// They end too soon.
    #[error("the data is truncated")]
    Truncated,
    /// They have changed since they were written.
    #[error("the checksum does not match")]
    Checksum,
    /// The named field holds a value that the format does not allow.
    #[error("the {0} is invalid")]
    Invalid(&'static str),
    /// The settings make no sense.
    #[error(transparent)]
    Settings(#[from] SettingsError),
    /// A layer's heights make no sense.
    #[error(transparent)]
    Heights(#[from] HeightsError),
    /// The polygons make no sense.
    #[error(transparent)]
    Tile(#[from] TileError),
}
