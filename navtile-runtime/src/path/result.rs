//! The public types of a path query: its options, its outcome and the path itself.

use glam::DVec3;

use super::corridor::LazyPolygons;
use crate::error::MeshError;
use crate::graph::{OffMeshId, PolygonId};
use crate::spatial::Goal;

/// What to ask of a path beyond its ends. The default is the shortest, whatever it costs.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct PathOptions {
    /// The most that the path may cost, in world units. The search goes no further.
    pub limit: Option<f64>,
    /// By about what share a path over unequal costs may be dearer, for a quicker search. 0.1 is
    /// 10%. At uniform cost it has no effect, and the path is the shortest.
    pub slack: f64,
    /// Whether to lead to the closest reachable point when no goal can be reached.
    pub closest: bool,
    /// How far to keep from the walls that the path turns round, beyond the agent's radius, in
    /// world units. In a narrower passage it takes the middle.
    pub clearance: f64,
    /// How far, at most, corners and the middles of long legs move aside at random, in world units,
    /// so that a group does not walk in single file.
    pub variation: f64,
    /// Decides the variation. Give each agent its own.
    pub seed: u64,
}

impl PathOptions {
    pub(crate) fn check(&self) -> Result<(), MeshError> {
        MeshError::at_least_zero("limit", self.limit.unwrap_or(0.0))?;
        MeshError::cost("slack", self.slack)?;
        MeshError::cost("clearance", self.clearance)?;
        MeshError::cost("variation", self.variation).map(drop)
    }
}

/// Where a path takes an off-mesh link.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[repr(C)] // The C API mirrors this layout.
pub struct Crossing {
    /// The link leads from this one of the path's points to the next.
    pub point: usize,
    /// The link.
    pub link: OffMeshId,
    /// The link's [`user`](crate::OffMeshLink::user).
    pub user: u64,
}

/// A path across the mesh.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Path {
    pub(crate) points: Vec<DVec3>,
    pub(super) polygons: LazyPolygons,
    pub(crate) crossings: Vec<Crossing>,
    pub(crate) length: f64,
    pub(crate) cost: f64,
    pub(crate) goal: usize,
    pub(crate) is_cheapest: bool,
    /// The goal that it leads to, or closest to, if that is a range.
    pub(crate) range: Option<Goal>,
    /// For a partial path, the goal that it could not reach, and why.
    pub(crate) missed: Option<(DVec3, Outcome<'static>)>,
}

impl Path {
    /// The start, each corner where the path turns, and the goal, at the height of the floor. A path
    /// that starts within its goal's range has just one point.
    pub fn points(&self) -> &[DVec3] {
        &self.points
    }

    /// The polygons that it runs through, from the start's to the goal's.
    ///
    /// The first call may have to trace them, which takes a ray along each leg. They are those of the
    /// mesh as it was when the path was found.
    pub fn corridor(&self) -> &[PolygonId] {
        &self.polygons.get().corridor
    }

    /// The off-mesh links that it takes, in order.
    pub fn crossings(&self) -> &[Crossing] {
        &self.crossings
    }

    /// Its length in plan, in world units, with the span of each off-mesh link.
    pub fn length(&self) -> f64 {
        self.length
    }

    /// Its cost in world units: its length, unless areas or links have costs of their own.
    pub fn cost(&self) -> f64 {
        self.cost
    }

    /// Which of the goals it leads to, or closest to, counting from zero.
    pub fn goal(&self) -> usize {
        self.goal
    }

    /// Whether no path is cheaper, for certain.
    pub fn is_cheapest(&self) -> bool {
        self.is_cheapest
    }
}

/// The answer to a path query.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Outcome<'a> {
    /// The shortest path over the loaded tiles.
    Complete(&'a Path),
    /// No goal can be reached, and this leads as close as can be. See [`PathOptions::closest`].
    Partial(&'a Path),
    /// There is no path within [`PathOptions::limit`].
    OverLimit,
    /// There is no path, and loading more tiles would not make one.
    Unreachable,
    /// An end or a range lies in a tile that is not loaded, or there is no path yet and the islands of both
    /// ends touch such a tile.
    NeedsTiles,
    /// There is no floor at an end or within a goal's range, and neither end lies in a tile that is not loaded.
    OffMesh,
}

impl<'a> Outcome<'a> {
    /// The path, if there is one.
    pub fn path(self) -> Option<&'a Path> {
        match self {
            Self::Complete(path) | Self::Partial(path) => Some(path),
            _ => None,
        }
    }
}
