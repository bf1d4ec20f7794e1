//! Where an agent or a query may go.

use bevy_ecs::prelude::*;
use bevy_reflect::prelude::*;
use navtile::{Area, Filter, MeshError};

/// The areas that an agent avoids, what the others cost, and its keys. Put it on a
/// [`NavAgent`](crate::NavAgent), or give it to [`NavView::filtered`](crate::NavView::filtered).
#[derive(Component, Reflect, Clone, Debug, Default, PartialEq)]
#[reflect(Component, Default, Clone, Debug, PartialEq)]
pub struct NavFilter {
    /// The areas that it never enters.
    pub excluded: Vec<u8>,
    /// Areas, each with its cost for a unit of length. Any other costs 1.
    pub costs: Vec<(u8, f32)>,
    /// The keys that it holds to [locked](crate::NavAccess::Locked) doors and links.
    pub keys: Vec<u8>,
}

impl NavFilter {
    /// Keeps out of an area.
    pub fn excluding(mut self, area: u8) -> Self {
        self.excluded.push(area);
        self
    }

    /// Gives an area a cost.
    pub fn costing(mut self, area: u8, cost: f32) -> Self {
        self.costs.push((area, cost));
        self
    }

    /// Holds a key.
    pub fn with_key(mut self, key: u8) -> Self {
        self.keys.push(key);
        self
    }
}

impl TryFrom<&NavFilter> for Filter {
    type Error = MeshError;

    fn try_from(given: &NavFilter) -> Result<Self, MeshError> {
        let mut filter = Self::new();
        for &(area, cost) in &given.costs {
            filter = filter.costing(Area(area), cost.into())?;
        }
        for &key in &given.keys {
            filter = filter.with_key(key.into())?;
        }
        Ok(given.excluded.iter().fold(filter, |filter, &area| filter.excluding(Area(area))))
    }
}
