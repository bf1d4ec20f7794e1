//! What a loaded tile keeps of its carving: the baked tile, and the obstacles that were cut from it.

use std::ops::Deref;
use std::sync::{Arc, OnceLock};

use navtile_core::{Footprint, Obstacle, Settings, ShapeError, Tile};

use super::DistanceRange;

/// A footprint, and the obstacle that it was made from.
#[derive(Debug)]
pub struct Placed {
    pub footprint: Footprint,
    pub given: Obstacle,
}

impl Placed {
    pub fn new(settings: &Settings, obstacle: &Obstacle) -> Result<Self, ShapeError> {
        Ok(Self { footprint: Footprint::new(settings, obstacle)?, given: obstacle.clone() })
    }
}

impl Deref for Placed {
    type Target = Footprint;

    #[inline]
    fn deref(&self) -> &Footprint {
        &self.footprint
    }
}

/// A tile with obstacles cut out of it.
pub struct Carved {
    pub tile: Arc<Tile>,
    pub obstacles: Vec<Arc<Placed>>,
}

/// The inputs of a carved tile.
pub(super) struct CarvedFrom {
    pub base: Arc<Tile>,
    pub obstacles: Vec<Arc<Placed>>,
    /// See [`LoadedTile::fan_ranges`](super::LoadedTile::fan_ranges).
    pub ranges: OnceLock<Box<[DistanceRange]>>,
}

/// Gives the tile that queries see, and what it was carved from if it was.
pub(super) fn split(
    base: Arc<Tile>,
    carved: Option<Carved>,
) -> (Arc<Tile>, Option<Arc<CarvedFrom>>) {
    match carved {
        Some(Carved { tile, obstacles }) => {
            (tile, Some(Arc::new(CarvedFrom { base, obstacles, ranges: OnceLock::new() })))
        }
        None => (base, None),
    }
}
