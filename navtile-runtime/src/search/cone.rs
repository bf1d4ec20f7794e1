//! Carries a root's sight from polygon to polygon.
//!
//! Nearly every cone that is queued is also expanded, so estimating each would be a waste. Within
//! a tile cones are followed at once, depth first, and they meet the frontier only now and then.

use std::hint::select_unpredictable;

use navtile_core::predicates::cross;
use navtile_core::{Corner, Exit, Fine, Vertex};

use super::Search;
use crate::linked::{Face, Hand, Linked, Place};

/// How many polygons a cone may cross before its estimate is looked at again.
const FREE_STEPS: u8 = 6;

/// What a root sees of a polygon through one of its edges.
#[derive(Clone, Copy)]
pub struct Beam {
    /// The directions of the right and the left ray.
    rays: [Fine; 2],
    polygon: u32,
    /// The step into the polygon.
    step: u32,
    entry: u16,
    /// Whether each ray passes through the end of the entry.
    grazes: [bool; 2],
    free_steps: u8,
}

/// A beam that waits in the frontier.
#[derive(Clone, Copy)]
pub struct Cone {
    rays: [Fine; 2],
    /// The right and the left end of the stretch of the entry that it passes, in its own tile.
    ends: [Vertex; 2],
    entry: u16,
    step: u32,
    root: u32,
}

/// A root looking across a polygon.
#[derive(Clone, Copy)]
pub struct View<'a> {
    pub mesh: &'a Linked,
    pub face: Face<'a>,
    pub root: u32,
    pub step: u32,
    /// From the root to the origin of the polygon's tile.
    pub shift: Fine,
    /// Whether the tile holds an end of the search, so that its dead ends matter.
    pub holds_an_end: bool,
}

impl View<'_> {
    /// From the root to a point of the tile.
    #[inline]
    pub fn to(&self, vertex: Vertex) -> Fine {
        self.shift + vertex.into()
    }
}

impl Search {
    #[inline]
    pub(super) fn view<'a>(
        &self,
        mesh: &'a Linked,
        face: Face<'a>,
        root: u32,
        step: u32,
    ) -> View<'a> {
        let shift = face.origin - self.roots[root as usize].point;
        let holds_an_end = self.end_tiles.iter().any(|&coord| coord == face.place.coord);
        View { mesh, face, root, step, shift, holds_an_end }
    }

    #[inline]
    pub(super) fn expand_cone(&mut self, mesh: &Linked, cone: Cone) {
        let Cone { rays, ends, entry, step, root } = cone;
        if self.is_outdone(&self.roots[root as usize]) {
            return;
        }
        let mut view = self.view(mesh, mesh.face(self.steps[step as usize].place), root, step);
        let mut grazes = [0, 1].map(|hand| cross(rays[hand], view.to(ends[hand])) == 0);
        let [start, end] = view.face.ends(entry.into());
        if ends != [end, start] {
            for (i, vertex, hand) in [(0, end, Hand::Right), (1, start, Hand::Left)] {
                if grazes[i] && ends[i] != vertex {
                    self.meet(&view, entry.into(), ends[i], hand);
                    grazes[i] = false;
                }
            }
        }
        let polygon = view.face.place.index;
        self.beams.push(Beam { rays, polygon, step, entry, grazes, free_steps: FREE_STEPS });
        self.follow_beams(&mut view);
    }

    /// Follows the waiting beams, which are all in the view's tile and from its root.
    pub(super) fn follow_beams(&mut self, view: &mut View) {
        while let Some(beam) = self.beams.pop() {
            (view.face, view.step) = (view.face.sibling(beam.polygon), beam.step);
            let [right, left] = beam.rays;
            if view.holds_an_end && self.goal.homes.contains(&view.face.place) {
                let goal = self.goal.point - self.roots[view.root as usize].point;
                if cross(right, goal) >= 0 && cross(left, goal) <= 0 {
                    self.arrive(view.root, view.step);
                    continue;
                }
            }
            self.cross_polygon(view, beam);
        }
    }

    /// The far edges run from right to left: those beside the beam, those in it, and the rest.
    #[inline(always)]
    fn cross_polygon(&mut self, view: &View, beam: Beam) {
        let (face, entry, [right, left]) = (&view.face, usize::from(beam.entry), beam.rays);
        let vertex = |k: usize| view.to(face.edges[k].from);
        let first = face.after(entry);
        let (mut k, mut next) = (first, face.after(first));
        let (mut to, mut grazes_right) = (vertex(next), beam.grazes[0]);
        let mut side = cross(right, to);
        if side <= 0 {
            while side <= 0 {
                (k, next, grazes_right) = (next, face.after(next), side == 0);
                to = vertex(next);
                side = cross(right, to);
            }
            if beam.grazes[0] & (grazes_right | (face.edges[first].corner != Corner::Never)) {
                self.graze(view, entry, right, Hand::Right);
            }
        }
        let mut ray = right;
        loop {
            side = cross(left, to);
            if side >= 0 {
                break;
            }
            self.look_through(view, k, [ray, to], [grazes_right, true], beam.free_steps);
            (k, next, ray, grazes_right) = (next, face.after(next), to, true);
            to = vertex(next);
        }
        self.look_through(view, k, [ray, left], [grazes_right, side == 0], beam.free_steps);
        let may_turn = (side == 0) | (face.edges[entry].corner != Corner::Never);
        if beam.grazes[1] & (next != entry) & may_turn {
            self.graze(view, entry, left, Hand::Left);
        }
    }

    /// Passes on what is seen between `rays` through edge `k`.
    #[inline(always)]
    pub(super) fn look_through(
        &mut self,
        view: &View,
        k: usize,
        rays: [Fine; 2],
        grazes: [bool; 2],
        free_steps: u8,
    ) {
        let edge = &view.face.edges[k];
        if edge.exit == Exit::Polygon {
            let (polygon, entry) = (edge.across, edge.twin);
            if view.face.tile().polygons()[polygon as usize].pocket && !view.holds_an_end {
                return;
            }
            if let Some(free_steps) = free_steps.checked_sub(1) {
                let step = self.step(Place { index: polygon, ..view.face.place }, view.step);
                return self.beams.push(Beam { rays, polygon, step, entry, grazes, free_steps });
            }
        }
        if edge.exit != Exit::Wall {
            self.queue_cones(view, k, rays);
        }
    }

    /// As [`Self::look_through`], for a root that stands on the polygon.
    #[inline]
    pub(super) fn look_out(&mut self, view: &View, k: usize, rays: [Fine; 2], grazes: [bool; 2]) {
        self.look_through(view, k, rays, grazes, FREE_STEPS);
    }

    #[inline(never)]
    fn queue_cones(&mut self, view: &View, k: usize, rays: [Fine; 2]) {
        let (face, root) = (&view.face, &self.roots[view.root as usize]);
        let (goal, cost, whole) = (self.goal.point - root.point, root.cost, face.ends(k));
        for opening in face.openings(k) {
            let stretch = opening.ends.map(|end| view.to(end));
            let [mut right, mut left] = rays;
            if opening.ends != whole {
                if cross(right, stretch[1]) <= 0 || cross(left, stretch[0]) >= 0 {
                    continue;
                }
                right = if cross(right, stretch[0]) > 0 { stretch[0] } else { right };
                left = if cross(left, stretch[1]) < 0 { stretch[1] } else { left };
            }
            let (rays, entry) = ([right, left], opening.entry as u16);
            let ends = opening.ends_beyond(face.place.coord, view.mesh.settings.span());
            let step = self.step(opening.beyond, view.step);
            let cone = Cone { rays, ends, entry, step, root: view.root };
            self.frontier.push_cone(cost + through(stretch, rays, goal), cone);
        }
    }
}

/// The shortest way from the origin to `goal` that touches the part of `stretch` between `rays`.
#[inline]
fn through(stretch: [Fine; 2], rays: [Fine; 2], goal: Fine) -> f64 {
    let (start, run) = (stretch[0].as_dvec2(), (stretch[1] - stretch[0]).as_dvec2());
    let [right, left] = rays.map(Fine::as_dvec2);
    // A goal on the near side is as far as its mirror image.
    let near = run.perp_dot(goal.as_dvec2() - start).max(0.0);
    let goal = goal.as_dvec2() - run.perp() * (2.0 * near / run.length_squared());
    let ray = select_unpredictable(left.perp_dot(goal) > 0.0, left, goal);
    let ray = select_unpredictable(right.perp_dot(goal) < 0.0, right, ray);
    let bend = ray * (start.perp_dot(run) / ray.perp_dot(run));
    bend.length() + bend.distance(goal)
}
