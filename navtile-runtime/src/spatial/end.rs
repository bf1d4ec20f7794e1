//! The ends of a query, which are given as positions or as points that are already located.

use glam::DVec3;
use navtile_core::Position;

use super::Location;
use crate::error::MeshError;
use crate::graph::{FilteredGraph, PolygonIndex, SnapFailure};

/// Where a query starts or ends. Vectors, arrays and locations all convert to it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum End {
    /// A position, which snaps to the mesh as in [`locate`](crate::Snapshot::locate).
    Position(DVec3),
    /// A point that is already located.
    Location(Location),
}

impl<P: Into<Position>> From<P> for End {
    fn from(position: P) -> Self {
        Self::Position(position.into().0)
    }
}

impl From<Location> for End {
    fn from(location: Location) -> Self {
        Self::Location(location)
    }
}

impl End {
    pub(crate) fn position(self) -> DVec3 {
        match self {
            Self::Position(position) => position,
            Self::Location(location) => location.position(),
        }
    }

    /// Finds its location on the mesh, and lists the polygons that contain it there.
    #[inline(always)]
    pub(crate) fn find(
        self,
        graph: FilteredGraph,
        containing: &mut Vec<PolygonIndex>,
    ) -> Result<Result<Location, SnapFailure>, MeshError> {
        // Most queries start inside a polygon that is already known.
        if let Self::Location(location @ Location { is_inside: true, .. }) = self
            && graph.allows(&graph.resolve(location.polygon())?)
        {
            containing.clear();
            containing.push(location.polygon().index);
            return Ok(Ok(location));
        }
        self.search(graph, containing)
    }

    /// Does the work of [`Self::find`] for any other end.
    fn search(
        self,
        graph: FilteredGraph,
        containing: &mut Vec<PolygonIndex>,
    ) -> Result<Result<Location, SnapFailure>, MeshError> {
        let found = match self {
            Self::Location(location) => Ok(location),
            Self::Position(position) => graph.snap(position)?,
        };
        let Ok(location) = found else { return Ok(found) };
        // A position snaps only to allowed floor, so its polygon need not be looked up.
        if location.is_inside && matches!(self, Self::Position(_)) {
            containing.clear();
            containing.push(location.polygon().index);
            return Ok(found);
        }
        graph.containing_polygons(&graph.resolve(location.polygon())?, location.point, containing);
        if containing.is_empty() {
            // The filter excludes its polygon.
            return Self::Position(location.position()).search(graph, containing);
        }
        Ok(found)
    }
}
