//! What a loaded tile keeps of its carving: the baked tile, and the obstacles that were cut from it.

use std::ops::Deref;
use std::sync::{Arc, OnceLock};

use navtile_core::{Footprint, Obstacle, Settings, ShapeError, Tile, TrueShape};

use super::{DistanceRange, DoorId, Switched};
use crate::door_state::DoorState;
use crate::error::MeshError;

/// A footprint, and the obstacle that it was made from.
#[derive(Debug)]
pub struct Placed {
    pub footprint: Footprint,
    pub given: Obstacle,
    /// The door that it is the shape of, if any.
    pub door: Option<DoorId>,
    /// Only a goal beside the obstacle needs this.
    pub true_shape: OnceLock<TrueShape>,
}

impl Placed {
    pub fn new(settings: &Settings, obstacle: &Obstacle) -> Result<Self, ShapeError> {
        Ok(Self {
            footprint: Footprint::new(settings, obstacle)?,
            given: obstacle.clone(),
            door: None,
            true_shape: OnceLock::new(),
        })
    }

    pub fn true_shape(&self, settings: &Settings) -> &TrueShape {
        let checked = || TrueShape::new(settings, &self.given).expect("the shape has been checked");
        self.true_shape.get_or_init(checked)
    }
}

/// A door's footprint and state.
pub type Door = Switched<Arc<Placed>>;

impl Door {
    /// Checks a door that is to have the handle `id`, and inflates its shape.
    pub fn new(
        settings: &Settings,
        id: DoorId,
        shape: &Obstacle,
        state: DoorState,
    ) -> Result<Self, MeshError> {
        let state = state.checked()?;
        if shape.painted_area().is_some() {
            return Err(MeshError::PaintingDoor);
        }
        let footprint = Footprint::new(settings, shape)?.with_door(true);
        let placed =
            Placed { footprint, given: shape.clone(), door: Some(id), true_shape: OnceLock::new() };
        Ok(Self { item: Arc::new(placed), state })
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
#[derive(Clone)]
pub struct Carved {
    pub tile: Arc<Tile>,
    pub obstacles: Vec<Arc<Placed>>,
}

/// The inputs of a carved tile.
pub(super) struct CarvedFrom {
    pub base: Arc<Tile>,
    pub obstacles: Vec<Arc<Placed>>,
    /// The doors among the obstacles, by their numbers in the carved tile.
    pub doors: Box<[DoorId]>,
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
            let mut doors = Vec::from_iter(obstacles.iter().filter(|it| it.is_door()));
            doors.sort_unstable_by_key(|it| &it.footprint);
            let doors = doors.into_iter().filter_map(|it| it.door).collect();
            (tile, Some(Arc::new(CarvedFrom { base, obstacles, doors, ranges: OnceLock::new() })))
        }
        None => (base, None),
    }
}
