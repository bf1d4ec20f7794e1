//! The ends of a query.

use glam::DVec3;

use crate::error::MeshError;
use crate::filter::Filter;
use crate::graph::{Absence, Location, PolygonIndex, TileGraph};

/// Where a query starts or ends. Vectors, arrays and locations all convert to it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum End {
    /// A position, which snaps to the mesh as in [`locate`](crate::Snapshot::locate).
    Position(DVec3),
    /// A point that is already located.
    Location(Location),
}

impl From<DVec3> for End {
    fn from(position: DVec3) -> Self {
        Self::Position(position)
    }
}

impl From<[f64; 3]> for End {
    fn from(position: [f64; 3]) -> Self {
        Self::Position(position.into())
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

    /// Finds its place on the mesh, and lists the polygons that hold it there.
    pub(crate) fn find(
        self,
        mesh: &TileGraph,
        filter: &Filter,
        homes: &mut Vec<PolygonIndex>,
    ) -> Result<Result<Location, Absence>, MeshError> {
        let found = match self {
            Self::Location(location) => Ok(location),
            Self::Position(position) => mesh.snap(position, filter)?,
        };
        let Ok(location) = found else { return Ok(found) };
        let own = mesh.resolve(location.polygon())?;
        if location.is_inside && filter.allows(own.polygon.area) {
            homes.clear();
            homes.push(own.place);
        } else {
            mesh.containing_polygons(&own, location.point, filter, homes);
        }
        if homes.is_empty() {
            // The filter excludes its polygon.
            return Self::Position(location.position()).find(mesh, filter, homes);
        }
        Ok(found)
    }
}
