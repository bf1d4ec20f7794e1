//! The polygons in a box or a convex shape, and those within a cost of travel.

use glam::DVec3;
use navtile_core::Fine;
use navtile_core::geometry::{cross, dot};

use super::{End, Query};
use crate::error::MeshError;
use crate::graph::{PolygonId, PolygonView};
use crate::snapshot::Snapshot;

const MAX_CORNERS: usize = 32;

/// A polygon that can be reached.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Reached {
    /// The polygon.
    pub polygon: PolygonId,
    /// The cost of the way to its nearest point, in world units.
    pub cost: f64,
}

impl Query {
    /// The polygons that touch the box between two opposite corners, connected or not.
    ///
    /// The test is exact in plan. On uneven ground it may add a polygon that only comes near the
    /// box in height.
    pub fn polygons_in_box(
        &mut self,
        mesh: &Snapshot,
        a: impl Into<DVec3>,
        b: impl Into<DVec3>,
    ) -> Result<&[PolygonId], MeshError> {
        let (mesh, a, b) = (&mesh.graph, a.into(), b.into());
        let (start, end) = (mesh.plan(a)?, mesh.plan(b)?);
        let plan = [start.lower(end), start.upper(end)];
        let heights = [a.y.min(b.y), a.y.max(b.y)].map(|y| mesh.settings.height_to_fine(y));
        let filter = &self.request.search.filter;
        self.polygons.clear();
        mesh.tiles.for_each_in(mesh.tiles_meeting(plan[0], plan[1]), |_, slot| {
            let inside = mesh
                .faces(slot)
                .filter(|face| filter.allows(face.polygon.area) && touches(face, plan, heights));
            self.polygons.extend(inside.map(|face| face.id()));
        });
        Ok(&self.polygons)
    }

    /// The polygons that the convex hull of `corners` reaches in plan without leaving the floor,
    /// starting at `from`, which should lie within it. There are none if `from` is off the mesh.
    ///
    /// It takes from 1 to 32 corners, in any order.
    pub fn polygons_within(
        &mut self,
        mesh: &Snapshot,
        from: impl Into<End>,
        corners: &[impl Into<DVec3> + Copy],
    ) -> Result<&[PolygonId], MeshError> {
        let (mesh, mut hull) = (&mesh.graph, [Fine::default(); MAX_CORNERS]);
        let (name, value) = ("number of corners", corners.len() as f64);
        let hull = hull.get_mut(..corners.len()).filter(|hull| !hull.is_empty());
        let hull = hull.ok_or(MeshError::Measure { name, value, rule: "from 1 to 32" })?;
        for (point, &corner) in hull.iter_mut().zip(corners) {
            *point = mesh.plan(corner.into())?;
        }
        self.polygons.clear();
        if self.stand(mesh, from.into())?.is_none() {
            return Ok(&self.polygons);
        }
        let (filter, seen) = (&self.request.search.filter, &mut self.ripple.seen);
        seen.clear();
        while let Some(place) = self.homes.pop() {
            let face = mesh.face(place);
            if filter.allows(face.polygon.area) && seen.insert(place) {
                self.polygons.push(face.id());
                let openings = (0..face.edges.len()).flat_map(|k| face.openings(k));
                let open = openings.filter(|it| meets(hull, it.ends.map(|end| face.point(end))));
                self.homes.extend(open.map(|opening| opening.beyond));
            }
        }
        Ok(&self.polygons)
    }

    /// Every polygon that a way from `from` reaches at no more than `cost` world units, cheapest
    /// first, off-mesh links included. The costs are exact unless areas differ in cost; then they
    /// are a little high.
    pub fn reachable(
        &mut self,
        mesh: &Snapshot,
        from: impl Into<End>,
        cost: f64,
    ) -> Result<&[Reached], MeshError> {
        let mesh = &mesh.graph;
        let limit = mesh.settings.length_to_fine(MeshError::at_least_zero("cost", cost)?);
        self.reached.clear();
        let Some(start) = self.stand(mesh, from.into())? else { return Ok(&self.reached) };
        self.held = None;
        self.request.flood(mesh, start.point, &self.homes, limit, |place, cost| {
            if cost <= limit {
                self.reached.push(Reached {
                    polygon: mesh.id(place),
                    cost: mesh.settings.length_to_world(cost),
                });
            }
        });
        let by_cost = |a: &Reached, b: &Reached| a.cost.total_cmp(&b.cost);
        let by_place = |a: &Reached, b: &Reached| a.polygon.place.cmp(&b.polygon.place);
        self.reached.sort_unstable_by(|a, b| by_place(a, b).then(by_cost(a, b)));
        self.reached.dedup_by_key(|reached| reached.polygon);
        self.reached.sort_unstable_by(|a, b| by_cost(a, b).then(by_place(a, b)));
        Ok(&self.reached)
    }
}

/// Whether a segment meets the convex hull of `points`.
fn meets(points: &[Fine], [a, b]: [Fine; 2]) -> bool {
    // The hull cuts the segment's line between the extreme crossings of its chords.
    let (mut starts_before_b, mut ends_after_a) = (false, false);
    let side = |&point: &Fine| cross(b - a, point - a);
    for &left in points.iter().filter(|point| side(point) >= 0) {
        for &right in points.iter().filter(|point| side(point) <= 0) {
            let beyond = |end: Fine| match cross(b - a, left - right) {
                0 => dot(b - a, left - end),
                _ => cross(right - end, left - end),
            };
            starts_before_b |= beyond(b) <= 0;
            ends_after_a |= beyond(a) >= 0;
        }
    }
    starts_before_b && ends_after_a
}

fn touches(face: &PolygonView, plan: [Fine; 2], [bottom, top]: [i64; 2]) -> bool {
    let [least, most] = face.polygon.bounds.map(Fine::from);
    let (low, high) = ((plan[0] - face.origin).upper(least), (plan[1] - face.origin).lower(most));
    let corners = [low, Fine::new(high.x, low.z), high, Fine::new(low.x, high.z)];
    let is_behind = |k: usize| {
        corners.iter().any(|&at| cross(face.run(k), at - face.edges[k].from.into()) >= 0)
    };
    if low.x > high.x || low.z > high.z || !(0..face.edges.len()).all(is_behind) {
        return false;
    }
    let heights = face.tile().heights(face.polygon);
    let mut range = [i64::MAX, i64::MIN];
    let mut add = |y: i64| range = [range[0].min(y), range[1].max(y)];
    corners.into_iter().for_each(|corner| add(heights.at(corner)));
    if !heights.is_plane() {
        heights.triangles_near(face.tile().settings().span(), [low, high], |triangle| {
            for (vertex, _) in triangle {
                add(heights.at(Fine::from(vertex).upper(low).lower(high)));
            }
        });
        for side in 0..4 {
            let (from, to) = (corners[side], corners[(side + 1) % 4]);
            heights.bends(from, to, |share| {
                let way = (to - from).as_dvec2() * share;
                add(heights.at(from + Fine::round(way.x, way.y)));
            });
        }
    }
    range[0] <= top && bottom <= range[1]
}
