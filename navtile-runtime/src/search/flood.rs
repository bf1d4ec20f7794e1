//! The search with no goal, which spreads evenly and records what each root sees.

use navtile_core::{Corner, Fine};

use super::Search;
use super::aim::Rays;
use super::ends::sees;
use super::frontier::Node;
use crate::linked::{Face, Linked, Place};

/// A root's look at a polygon.
#[derive(Clone, Copy)]
pub struct Glimpse {
    pub step: u32,
    pub root: u32,
    /// What it sees, unless it stands on the polygon and sees all of it.
    pub rays: Option<Rays>,
}

impl Search {
    pub(super) fn begin_flood(&mut self, mesh: &Linked, point: Fine, home: Place) {
        self.clear();
        self.aim.clear();
        self.starts.clear();
        self.starts.push(home);
        (self.start, self.floods, self.limit) = (point, true, f64::INFINITY);
        self.light_start(mesh);
    }

    /// Floods what the start itself sees, until about `steps` have been taken.
    pub(super) fn look_round(&mut self, mesh: &Linked, steps: usize) {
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
    pub(super) fn corners_seen(&self, mesh: &Linked, mut each: impl FnMut(&Face, u16, f64)) {
        let Some(mut face) = self.starts.first().map(|&home| mesh.face(home)) else { return };
        for &Glimpse { step, root, rays } in &self.glimpses {
            face = mesh.face_near(&face, self.steps[step as usize].place);
            let root = &self.roots[root as usize];
            for edge in face.edges.iter().filter(|edge| edge.corner == Corner::Wall) {
                let to = face.point(edge.from) - root.point;
                if sees(rays, to) {
                    each(&face, edge.fan, root.cost + to.as_dvec2().length());
                }
            }
        }
    }
}
