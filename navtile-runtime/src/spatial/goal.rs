//! Where a path or a follower is to go: a point, or any floor within a range.

use glam::DVec3;
use navtile_core::Position;

use super::End;
use crate::graph::ObstacleId;

/// Where a path is to end. Vectors, arrays, locations and [`End`]s all convert to it.
///
/// A *range* is reached from its nearest side. It holds the floor of one storey, whether or not a
/// wall stands between that and its middle. Distances are in plan, in world units, and are measured
/// to the agent's centre.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Goal {
    /// One point of the floor.
    At(End),
    /// Any floor that is near a position, on its storey.
    Within {
        /// The position. It need not be on the mesh, and may be inside an obstacle.
        centre: DVec3,
        /// How near.
        radius: f64,
    },
    /// Any floor that is near an obstacle, on the storeys that it blocks.
    Beside {
        /// The obstacle, wherever it is at the time.
        obstacle: ObstacleId,
        /// How near to its true shape. Floor that is as near as the agent can stand always counts,
        /// so 0 asks for just that.
        distance: f64,
    },
}

impl Goal {
    /// Any floor within `radius` of `centre`.
    pub fn within(centre: impl Into<Position>, radius: f64) -> Self {
        Self::Within { centre: centre.into().0, radius }
    }

    /// Any floor within `distance` of an obstacle's shape.
    pub fn beside(obstacle: ObstacleId, distance: f64) -> Self {
        Self::Beside { obstacle, distance }
    }
}

impl<E: Into<End>> From<E> for Goal {
    fn from(end: E) -> Self {
        Self::At(end.into())
    }
}
