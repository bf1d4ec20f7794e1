//! Detour's polygons in lattice space, and the geometry of one.

use navtile_core::geometry::{clip_half_plane, normal, ring_edges};
use navtile_core::{DVec2, DVec3};

use super::lattice::Lattice;
use super::tile::{DetourPolygon, bounds_of};

/// A triangle that is fewer steps wide than this says nothing about heights.
const THINNEST: f64 = 1.0 / 32.0;

/// A triangle of a detail mesh, counter-clockwise and with some area in plan.
#[derive(Clone, Copy)]
pub(super) struct Face {
    pub corners: [DVec3; 3],
    /// Whether it was bent to meet the floor across a portal.
    pub is_ramp: bool,
}

impl Face {
    /// The triangles of a convex ring of either winding.
    pub fn fan(ring: &[DVec3], is_ramp: bool) -> impl Iterator<Item = Self> {
        (2..ring.len()).filter_map(move |k| {
            let [a, b, c] = [ring[0], ring[k - 1], ring[k]];
            let turn = depth([a, b], c);
            let longest = [b - a, c - b, a - c].map(|it| plan(it).length());
            let corners = if turn > 0.0 { [a, b, c] } else { [a, c, b] };
            let is_wide = turn.abs() > THINNEST * longest.into_iter().fold(THINNEST, f64::max);
            is_wide.then_some(Self { corners, is_ramp })
        })
    }

    /// The height of its plane over a point.
    pub fn height(&self, at: DVec3) -> f64 {
        let (origin, normal) = (self.corners[0], normal(self.corners));
        origin.y - plan(at - origin).dot(plan(normal)) / normal.y
    }

    /// Its point that is nearest in plan.
    fn nearest(&self, at: DVec3) -> DVec3 {
        if ring_edges(&self.corners).all(|(a, b)| depth([a, b], at) >= 0.0) {
            return at.with_y(self.height(at));
        }
        let on_edges = ring_edges(&self.corners).map(|(a, b)| {
            a.lerp(
                b,
                (plan(at - a).dot(plan(b - a)) / plan(b - a).length_squared()).clamp(0.0, 1.0),
            )
        });
        nearest_of(on_edges, at).unwrap_or(at)
    }
}

/// One of Detour's polygons.
pub(super) struct Floor {
    /// The index of its tile.
    pub tile: usize,
    /// Its vertices on the lattice, in Detour's order.
    pub ring: Vec<DVec3>,
    /// There are none if it has no area.
    pub faces: Vec<Face>,
    /// The box round its vertices and its faces.
    pub bounds: [DVec3; 2],
}

impl Floor {
    /// `ring` holds the lattice points of the polygon's vertices.
    pub fn new(tile: usize, polygon: &DetourPolygon, ring: Vec<DVec3>, lattice: &Lattice) -> Self {
        let place = |at: DVec3| match polygon.corners.iter().position(|corner| corner.at == at) {
            Some(index) => ring[index],
            None => lattice.place(at),
        };
        let mut faces = Vec::new();
        for triangle in &polygon.detail {
            faces.extend(Face::fan(&triangle.map(place), false));
        }
        if faces.is_empty() {
            faces.extend(Face::fan(&ring, false));
        }
        let bounds = bounds_of(faces.iter().flat_map(|it| it.corners).chain(ring.iter().copied()));
        Self { tile, ring, faces, bounds }
    }

    pub fn ends(&self, edge: usize) -> [DVec3; 2] {
        [self.ring[edge], self.ring[(edge + 1) % self.ring.len()]]
    }

    /// The point of its surface that is nearest in plan.
    pub fn nearest(&self, at: DVec3) -> DVec3 {
        nearest_of(self.faces.iter().map(|face| face.nearest(at)), at).unwrap_or(self.ring[0])
    }
}

fn nearest_of(points: impl Iterator<Item = DVec3>, at: DVec3) -> Option<DVec3> {
    let distance = |point: &DVec3| plan(*point - at).length_squared();
    points.min_by(|a, b| distance(a).total_cmp(&distance(b)))
}

pub(super) fn plan(at: DVec3) -> DVec2 {
    DVec2::new(at.x, at.z)
}

/// How far a point is to the left of an edge, times the edge's length.
pub(super) fn depth([from, to]: [DVec3; 2], at: DVec3) -> f64 {
    plan(to - from).perp_dot(plan(at - from))
}

/// The part of a convex ring where `depth`, a linear function, is not negative.
pub(super) fn clip(ring: &[DVec3], depth: impl Fn(DVec3) -> f64) -> Vec<DVec3> {
    let mut kept = Vec::new();
    let crossing = |a: DVec3, b: DVec3, start: f64, end: f64| a.lerp(b, start / (start - end));
    clip_half_plane(ring, depth, crossing, |corner| kept.push(corner));
    kept
}
