//! What surrounds a point: the floor that it leads to within a circle, and the walls of that floor.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::{DVec2, DVec3};
use navtile_core::{Fine, Vertex};
use rustc_hash::FxHashSet;

use super::{End, Query};
use crate::error::MeshError;
use crate::filter::Filter;
use crate::graph::{Location, PolygonId, PolygonIndex, PolygonView, TileGraph};
use crate::snapshot::Snapshot;

/// A straight stretch of wall. The floor lies on the side of `(from.z - to.z, 0, to.x - from.x)`.
#[derive(Clone, Copy, Debug, PartialEq)]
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

/// Spreads over the polygons that a circle reaches without leaving the floor, nearest first.
#[derive(Default)]
pub(super) struct Ripple {
    /// By the bits of their distance, which order as it does.
    waiting: BinaryHeap<Reverse<(u64, PolygonIndex)>>,
    pub seen: FxHashSet<PolygonIndex>,
}

/// A polygon as seen from the centre of a circle.
pub(super) struct Near<'a> {
    pub face: PolygonView<'a>,
    /// From the polygon's tile.
    pub centre: DVec2,
}

impl Near<'_> {
    /// From the centre to the nearest point between two vertices.
    fn offset(&self, ends: [Vertex; 2]) -> DVec2 {
        let [from, to] = ends.map(|end| Fine::from(end).as_dvec2() - self.centre);
        from.lerp(to, (from.dot(from - to) / from.distance_squared(to)).clamp(0.0, 1.0))
    }

    /// Visits the stretches of its edges that the filter lets nobody through.
    fn walls(&self, mesh: &TileGraph, filter: &Filter, mut each: impl FnMut([Vertex; 2])) {
        let face = &self.face;
        for k in 0..face.edges.len() {
            // The openings come from the lesser end on.
            let [from, to] = face.ends(k);
            let mut wall = |low, high| each(if from < to { [low, high] } else { [high, low] });
            let mut reached = from.min(to);
            for opening in face.openings(k) {
                if filter.allows_all()
                    || filter.allows(mesh.face_near(face, opening.beyond).polygon.area)
                {
                    let [a, b] = opening.ends;
                    if reached < a.min(b) {
                        wall(reached, a.min(b));
                    }
                    reached = reached.max(a.max(b));
                }
            }
            if reached < from.max(to) {
                wall(reached, from.max(to));
            }
        }
    }
}

impl Ripple {
    /// `visit` may shrink the radius, which is in sub-steps.
    pub fn spread<'a>(
        &mut self,
        mesh: &'a TileGraph,
        filter: &Filter,
        (centre, homes): (Fine, &[PolygonIndex]),
        mut radius: f64,
        mut visit: impl FnMut(&Near<'a>, &mut f64),
    ) {
        self.seen.clear();
        self.waiting.clear();
        self.waiting.extend(homes.iter().map(|&home| Reverse((0, home))));
        while let Some(Reverse((distance, place))) =
            self.waiting.pop().filter(|it| f64::from_bits(it.0.0) <= radius)
        {
            let face = mesh.face(place);
            if !filter.allows(face.polygon.area) || !self.seen.insert(place) {
                continue;
            }
            let near = Near { face, centre: (centre - face.origin).as_dvec2() };
            visit(&near, &mut radius);
            for opening in (0..face.edges.len()).flat_map(|k| face.openings(k)) {
                let next = near.offset(opening.ends).length();
                if next <= radius && !self.seen.contains(&opening.beyond) {
                    self.waiting.push(Reverse((next.to_bits().max(distance), opening.beyond)));
                }
            }
        }
    }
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
        let mesh = &mesh.graph;
        self.polygons.clear();
        if let Some((at, radius)) = self.circle(mesh, centre.into(), radius)? {
            let filter = &self.request.search.filter;
            self.ripple.spread(mesh, filter, (at.point, &self.homes), radius, |near, _| {
                self.polygons.push(near.face.id())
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
        let mesh = &mesh.graph;
        self.walls.clear();
        if let Some((at, radius)) = self.circle(mesh, centre.into(), radius)? {
            let filter = &self.request.search.filter;
            self.ripple.spread(mesh, filter, (at.point, &self.homes), radius, |near, _| {
                near.walls(mesh, filter, |ends| {
                    if near.offset(ends).length() <= radius {
                        let [from, to] =
                            ends.map(|end| mesh.position(&near.face, near.face.point(end)));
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
        let mesh = &mesh.graph;
        let Some((at, radius)) = self.circle(mesh, centre.into(), radius)? else { return Ok(None) };
        let (filter, mut nearest) = (&self.request.search.filter, None);
        self.ripple.spread(mesh, filter, (at.point, &self.homes), radius, |near, radius| {
            near.walls(mesh, filter, |ends| {
                let offset = near.offset(ends);
                if offset.length() <= *radius {
                    (*radius, nearest) = (offset.length(), Some((near.face, ends, offset)));
                }
            });
        });
        Ok(nearest.map(|(face, [from, to], offset)| {
            let inward = (Fine::from(to) - from.into()).as_dvec2().perp();
            // Within a sub-step of the wall, the offset's direction is mostly rounding.
            let away = if offset.length_squared() < 1.0 { inward } else { -offset }.normalize();
            NearestWall {
                position: mesh.position(&face, at.point + Fine::round(offset.x, offset.y)),
                distance: mesh.settings.length_to_world(offset.length()),
                normal: DVec3::new(away.x, 0.0, away.y),
            }
        }))
    }

    /// Finds a circle's centre, and gives its radius in sub-steps.
    pub(super) fn circle(
        &mut self,
        mesh: &TileGraph,
        centre: End,
        radius: f64,
    ) -> Result<Option<(Location, f64)>, MeshError> {
        let radius = mesh.settings.length_to_fine(MeshError::at_least_zero("radius", radius)?);
        Ok(self.stand(mesh, centre)?.map(|at| (at, radius)))
    }
}
