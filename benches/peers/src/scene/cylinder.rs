//! The obstacle that both sides carve.

use navtile::Obstacle;

use crate::plan::{distance, plan};

/// An upright cylinder that stands on the floor at `place`. Its measures are in metres.
#[derive(Clone, Copy)]
pub struct Cylinder {
    pub place: [f64; 3],
    pub radius: f64,
}

impl Cylinder {
    pub const RADIUS: f64 = 1.0;
    pub const HEIGHT: f64 = 2.0;
    /// It starts a little below the ground, as in Recast's demo.
    const SUNK: f64 = 0.5;
    /// Beyond this distance from its side, both meshes are sure to keep their floor.
    const REACH: f64 = 1.5;

    /// One of the usual radius.
    pub fn at(place: [f64; 3]) -> Self {
        Self { place, radius: Self::RADIUS }
    }

    /// The middle of its base.
    pub fn base(self) -> [f64; 3] {
        let [x, y, z] = self.place;
        [x, y - Self::SUNK, z]
    }

    /// Whether it may take the floor at a position from either mesh.
    pub fn threatens(self, position: [f64; 3]) -> bool {
        distance(self.place, position) < self.radius + Self::REACH
    }

    pub fn for_navtile(self) -> Obstacle {
        let low = self.base()[1];
        Obstacle::circle(plan(self.place), self.radius).between(low, low + Self::HEIGHT)
    }
}
