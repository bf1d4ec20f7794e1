//! Carries a root's sight across one polygon.

use glam::DVec2;
use navtile_core::predicates::cross;
use navtile_core::{Exit, Fine, Vertex};

use super::Search;
use super::frontier::{Node, Ticket};
use crate::linked::{Face, Hand, Linked, Opening, Place};

/// What a root sees of a polygon through a stretch of one of its edges.
#[derive(Clone, Copy)]
pub struct Cone {
    /// The directions of the right and the left ray.
    rays: [Fine; 2],
    place: Place,
    entry: u16,
    /// The right and the left end of the stretch, in the polygon's tile.
    ends: [Vertex; 2],
    root: u32,
    /// The step into the polygon before.
    step: u32,
}

/// A root looking across a polygon.
#[derive(Clone, Copy)]
pub struct View<'a, 'b> {
    pub mesh: &'a Linked,
    pub face: &'b Face<'a>,
    pub root: u32,
    pub step: u32,
    /// From the root to the origin of the polygon's tile.
    pub shift: Fine,
}

impl View<'_, '_> {
    /// From the root to a point of the tile.
    #[inline]
    pub fn to(&self, vertex: Vertex) -> Fine {
        self.shift + vertex.into()
    }
}

impl Search {
    #[inline]
    pub(super) fn expand_cone(&mut self, mesh: &Linked, cone: Cone) {
        let root = self.roots[cone.root as usize];
        if self.is_outdone(&root) {
            return;
        }
        let face = &mesh.face(cone.place);
        let step = self.step(face, cone.step);
        let view = View { mesh, face, root: cone.root, step, shift: face.origin - root.point };
        let [right, left] = cone.rays;
        if self.goal.homes.contains(&cone.place) {
            let goal = self.goal.point - root.point;
            if cross(right, goal) >= 0 && cross(left, goal) <= 0 {
                return self.arrive(cone.root, step);
            }
        }

        // The far edges run from right to left: first those beside the cone, then those in it.
        let entry = usize::from(cone.entry);
        let vertex = |k: usize| view.to(face.edges[k].from);
        let mut k = face.after(entry);
        let mut from = vertex(k);
        if cross(right, view.to(cone.ends[0])) == 0 {
            self.graze(&view, entry, cone.ends[0], right, Hand::Right);
        }
        if cross(left, view.to(cone.ends[1])) == 0 {
            self.graze(&view, entry, cone.ends[1], left, Hand::Left);
        }
        let mut to = vertex(face.after(k));
        while cross(right, to) <= 0 {
            k = face.after(k);
            (from, to) = (to, vertex(face.after(k)));
        }
        let mut rays = [right, left];
        loop {
            let is_last = cross(left, to) >= 0;
            if face.edges[k].exit != Exit::Wall {
                rays[1] = if is_last { left } else { to };
                self.look_through(&view, k, [from, to], rays);
            }
            if is_last {
                return;
            }
            k = face.after(k);
            (rays[0], from, to) = (to, to, vertex(face.after(k)));
        }
    }

    /// Queues what is seen between `rays` through edge `k`, whose ends are `ends` from the root.
    #[inline(always)]
    pub(super) fn look_through(&mut self, view: &View, k: usize, ends: [Fine; 2], rays: [Fine; 2]) {
        view.mesh.openings(view.face, k, |opening| {
            let Opening { beyond, entry, .. } = opening;
            if beyond.polygon.pocket && !self.end_tiles.contains(&beyond.place.coord) {
                return;
            }
            let stretch = opening.ends.map(|end| view.to(end));
            let [mut right, mut left] = rays;
            if stretch != ends {
                if cross(right, stretch[1]) <= 0 || cross(left, stretch[0]) >= 0 {
                    return;
                }
                right = if cross(right, stretch[0]) > 0 { stretch[0] } else { right };
                left = if cross(left, stretch[1]) < 0 { stretch[1] } else { left };
            }
            let root = &self.roots[view.root as usize];
            let goal = self.goal.point - root.point;
            let estimate = root.cost + through(stretch, [right, left], goal);
            let moved = view.face.origin - beyond.origin;
            let ends = opening.ends.map(|end| {
                let there = Fine::from(end) + moved;
                Vertex::new((there.x / Fine::PER_STEP) as u8, (there.z / Fine::PER_STEP) as u8)
            });
            self.frontier.push(Ticket::new(estimate, Node::Cone(self.cones.len() as u32)));
            let (rays, place, entry) = ([right, left], beyond.place, entry as u16);
            self.cones.push(Cone { rays, place, entry, ends, root: view.root, step: view.step });
        });
    }
}

/// The shortest way from the origin to `goal` that touches the part of `stretch` between `rays`.
#[inline]
fn through(stretch: [Fine; 2], rays: [Fine; 2], goal: Fine) -> f64 {
    let (start, run) = (stretch[0].as_dvec2(), (stretch[1] - stretch[0]).as_dvec2());
    let [right, left] = rays.map(Fine::as_dvec2);
    let mut goal = goal.as_dvec2();
    // A goal on the near side is as far as its mirror image.
    let near = run.perp_dot(goal - start);
    if near > 0.0 {
        goal -= run.perp() * (2.0 * near / run.length_squared());
    }
    let bend = |ray: DVec2| {
        let at = ray * (start.perp_dot(run) / ray.perp_dot(run));
        at.length() + at.distance(goal)
    };
    if right.perp_dot(goal) < 0.0 {
        bend(right)
    } else if left.perp_dot(goal) > 0.0 {
        bend(left)
    } else {
        goal.length()
    }
}
