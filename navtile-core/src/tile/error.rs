//! Why a tile is refused.

use super::Tile;
use crate::{Point, TileCoord};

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
    /// More than [`Tile::MAX_PILED_LAYERS`] layers end at this point, at nearly one height.
    #[error(
        "more than {max} layers end at {0} within the agent's climb of each other",
        max = Tile::MAX_PILED_LAYERS
    )]
    PiledLayers(Point),
    /// So many of its layers come near each other that comparing them would take seconds.
    #[error("too many of the tile's layers come within the agent's climb of each other")]
    EntangledLayers,
    /// The heights of this layer were made for a tile of another span.
    #[error("the heights of layer {0} are for another span")]
    OtherSpan(usize),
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

impl TileError {
    pub(crate) fn overlap(index: usize) -> Self {
        Self::Polygon { index, fault: "overlaps another in its layer" }
    }
}
