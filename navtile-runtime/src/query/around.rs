//! What surrounds a point: the floor that it leads to within a circle, and the walls of that floor.

use glam::DVec3;
use navtile_core::Fine;

use super::Query;
use crate::error::MeshError;
use crate::graph::{PolygonId, TileGraph};
use crate::snapshot::Snapshot;
use crate::spatial::{Circle, End, Location, Order};

/// A straight stretch of wall. The floor lies on the side of `(from.z - to.z, 0, to.x - from.x)`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)] // The C API mirrors this layout.
pub struct Wall {
    /// Where it starts, at the height of the floor.
    pub from: DVec3,
    /// Where it ends.
    pub to: DVec3,
}

/// The point of a wall that is nearest to a position.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct NearestWall {
    /// The point, at the height of the floor.
    pub position: DVec3,
    /// How far it is in plan, in world units.
    pub distance: f64,
    /// Of unit length and level, from the wall towards the position.
    pub normal: DVec3,
}

impl Query {
    /// The polygons that a circle round `centre` reaches without leaving the floor, nearest first.
    /// There are none if `centre` is off the mesh. The radius is in world units.
    pub fn polygons_around(
        &mut self,
        mesh: &Snapshot,
        centre: impl Into<End>,
        radius: f64,
    ) -> Result<&[PolygonId], MeshError> {
        self.polygons.clear();
        if let Some((_, circle)) = self.locate_circle(&mesh.graph, centre.into(), radius)? {
            let Self { filter, flood, containing, polygons, .. } = self;
            let graph = mesh.graph.filtered(filter);
            graph.fill_circle(flood, containing, circle, Order::NearestFirst, |polygon| {
                polygons.push(polygon.id());
            });
        }
        Ok(&self.polygons)
    }

    /// The walls of those polygons that the circle touches, whole. The border of excluded floor, or
    /// of a tile that is not loaded, is a wall too.
    pub fn walls(
        &mut self,
        mesh: &Snapshot,
        centre: impl Into<End>,
        radius: f64,
    ) -> Result<&[Wall], MeshError> {
        self.walls.clear();
        if let Some((_, circle)) = self.locate_circle(&mesh.graph, centre.into(), radius)? {
            let (graph, limit) = (mesh.graph.filtered(&self.filter), circle.radius * circle.radius);
            graph.fill_circle(&mut self.flood, &self.containing, circle, Order::Any, |polygon| {
                graph.walls_of(polygon, |ends| {
                    if polygon.offset_to(ends, circle.centre).length_squared() <= limit {
                        let [from, to] =
                            ends.map(|end| graph.position(polygon, polygon.point(end)));
                        self.walls.push(Wall { from, to });
                    }
                });
            });
        }
        Ok(&self.walls)
    }

    /// The nearest of those walls, if there is one.
    pub fn nearest_wall(
        &mut self,
        mesh: &Snapshot,
        centre: impl Into<End>,
        radius: f64,
    ) -> Result<Option<NearestWall>, MeshError> {
        let Some((at, circle)) = self.locate_circle(&mesh.graph, centre.into(), radius)? else {
            return Ok(None);
        };
        let graph = mesh.graph.filtered(&self.filter);
        let nearest = graph.nearest_wall(&mut self.flood, &self.containing, circle);
        Ok(nearest.map(|(polygon, ends @ [from, to])| {
            let offset = polygon.offset_to(ends, at.point);
            let inward = (Fine::from(to) - from.into()).as_dvec2().perp();
            // Within a sub-step of the wall, the offset's direction is mostly rounding.
            let away = if offset.length_squared() < 1.0 { inward } else { -offset }.normalize();
            NearestWall {
                position: graph.position(&polygon, at.point + Fine::round(offset.x, offset.y)),
                distance: graph.settings.length_to_world(offset.length()),
                normal: DVec3::new(away.x, 0.0, away.y),
            }
        }))
    }

    /// Locates a circle's centre, and gives the circle in sub-steps.
    #[inline(always)]
    pub(super) fn locate_circle(
        &mut self,
        graph: &TileGraph,
        centre: End,
        radius: f64,
    ) -> Result<Option<(Location, Circle)>, MeshError> {
        let radius = graph.settings.length_to_fine(MeshError::at_least_zero("radius", radius)?);
        let centre = self.locate_start(graph, centre)?;
        Ok(centre.map(|at| (at, Circle { centre: at.point, radius })))
    }
}
