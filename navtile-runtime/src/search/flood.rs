//! The search with no goal, which spreads evenly and records what each root sees.

use navtile_core::geometry::cross;
use navtile_core::{Corner, Fine};

use super::Search;
use super::aim::{Rays, nearest_through, sees};
use super::frontier::Node;
use crate::graph::{PolygonIndex, PolygonView, TileGraph};

/// A root's look at a polygon.
#[derive(Clone, Copy)]
pub struct Glimpse {
    pub step: u32,
    pub root: u32,
    /// What it sees, unless it stands on the polygon and sees all of it.
    pub rays: Option<Rays>,
}

impl Search {
    pub fn begin_flood(&mut self, mesh: &TileGraph, point: Fine, homes: &[PolygonIndex]) {
        self.clear();
        self.aim.clear();
        self.starts.clear();
        self.starts.extend(homes);
        (self.start, self.floods, self.limit) = (point, true, f64::INFINITY);
        self.light_start(mesh);
    }

    /// Floods as far as `limit`, and visits each look at a polygon with the cost of the way to the
    /// nearest point that it shows.
    pub fn flood(&mut self, mesh: &TileGraph, limit: f64, mut each: impl FnMut(PolygonIndex, f64)) {
        self.limit = limit;
        self.advance(mesh, usize::MAX);
        for &Glimpse { step, root, rays } in &self.glimpses {
            let (face, root) =
                (mesh.face(self.steps[step as usize].place), &self.roots[root as usize]);
            let near_edges = rays.into_iter().flat_map(|[right, left]| {
                (0..face.edges.len()).filter_map(move |k| {
                    let [to, from] = face.ends(k).map(|end| face.point(end) - root.point);
                    let right = if cross(right, from) > 0 { from } else { right };
                    let left = if cross(left, to) < 0 { to } else { left };
                    (cross(from, to) > 0
                        && cross(right, left) > 0
                        && sees(rays, right)
                        && sees(rays, left))
                    .then(|| nearest_through([from, to], [right, left]))
                })
            });
            each(face.place, root.cost + near_edges.reduce(f64::min).unwrap_or(0.0));
        }
    }

    /// Floods what the start itself sees, until about `steps` have been taken.
    pub(super) fn look_round(&mut self, mesh: &TileGraph, steps: usize) {
        while self.steps.len() < steps {
            match self.frontier.pop(f64::INFINITY) {
                Some(Node::Cone(cone)) => self.expand_cone(mesh, cone),
                Some(Node::Corner(_)) => {}
                None => return,
            }
        }
    }

    /// Visits each wall corner that the flood has seen, by its polygon and its fan, with the length
    /// of a way to it. The least for each corner is its distance from the start.
    pub(super) fn corners_seen(
        &self,
        mesh: &TileGraph,
        mut each: impl FnMut(&PolygonView, u16, f64),
    ) {
        let Some(mut face) = self.starts.first().map(|&home| mesh.face(home)) else { return };
        for &Glimpse { step, root, rays } in &self.glimpses {
            face = mesh.face_near(&face, self.steps[step as usize].place);
            let root = &self.roots[root as usize];
            for edge in face.edges {
                let Corner::Wall(fan) = edge.corner() else { continue };
                let to = face.point(edge.from) - root.point;
                if sees(rays, to) {
                    each(&face, fan, root.cost + to.as_dvec2().length());
                }
            }
        }
    }
}
