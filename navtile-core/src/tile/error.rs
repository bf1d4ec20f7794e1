//! Why a tile is refused.

use super::Tile;
use crate::TileCoord;

/// A tile that makes no sense.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum TileError {
    /// The builder was not begun.
    #[error("the tile was not begun")]
    NotBegun,
    /// Its coordinate is beyond [`TileCoord::LIMIT`].
    #[error("tile {0} is out of range: more than 2^30 tiles from the origin")]
    OutOfRange(TileCoord),
    /// It has more than [`Tile::MAX_LAYERS`] layers.
    #[error("the tile has more than {} layers", Tile::MAX_LAYERS)]
    TooManyLayers,
    /// The outline of this layer leaves the tile or crosses itself.
    #[error("the outline of layer {0} leaves the tile or crosses itself")]
    #[doc(hidden)]
    Outline(usize),
    /// One polygon is at fault.
    #[error("polygon {index} {fault}")]
    Polygon {
        /// Its place among the tile's polygons.
        index: usize,
        /// What is wrong with it.
        fault: &'static str,
    },
}
