//! Where ways begin and end: at the start, at the goals, and at both ends of off-mesh links.

use navtile_core::Fine;
use navtile_core::predicates::cross;

use super::aim::Rays;
use super::cone::View;
use super::corner::CornerKey;
use super::flood::Glimpse;
use super::{Kind, Root, Search};
use crate::linked::Linked;

/// Whether a root with these `rays` sees the point at `offset`. With none it sees all its polygon.
#[inline]
pub fn sees(rays: Option<Rays>, offset: Fine) -> bool {
    rays.is_none_or(|[right, left]| (cross(right, offset) >= 0) & (cross(left, offset) <= 0))
}

impl Search {
    /// Notes the goals and links that a root sees on a polygon, and tells whether it need look no
    /// further.
    pub(super) fn spot_ends(&mut self, view: View, rays: Option<Rays>) -> bool {
        let (mesh, parent, place) = (view.sight.mesh, view.sight.root, view.face().place);
        let Root { point: from, cost, .. } = self.roots[parent as usize];
        let stop = |point: Fine| Root::plain(point, cost + from.distance(point), parent, view.step);
        if self.floods {
            self.glimpses.push(Glimpse { step: view.step, root: parent, rays });
        }
        let mut has_arrived = false;
        for home in self.aim.on(place) {
            let (point, number) = self.aim.goals[self.aim.homes[home].1 as usize];
            if sees(rays, point - from) {
                self.arrive(&stop(point), number);
                has_arrived = true;
            }
        }
        for (index, mooring) in mesh.off_mesh.moored_on(place) {
            let exit =
                mooring.exit(mesh, &self.filter).filter(|_| sees(rays, mooring.point - from));
            let Some((beyond, point, toll)) = exit else { continue };
            let (key, takeoff) = (CornerKey::landing(place.coord, index), stop(mooring.point));
            let cost = takeoff.cost + toll;
            if self.corners.get(&key).is_none_or(|&best| cost < self.roots[best as usize].cost) {
                let takeoff =
                    self.add_root(Root { mark: index as u32, kind: Kind::Takeoff, ..takeoff });
                let step = self.step(beyond, self.roots[takeoff as usize].step);
                let landing =
                    Root { kind: Kind::Landing, ..Root::plain(point, cost, takeoff, step) };
                self.queue_corner(mesh, key, &landing);
            }
        }
        has_arrived && self.aim.goals.len() == 1 && mesh.off_mesh.shortcuts().is_empty()
    }

    fn arrive(&mut self, root: &Root, goal: usize) {
        if self.arrival.is_none_or(|best| self.outdoes(root, best)) {
            (self.arrival, self.goal) = (Some(self.add_root(*root)), goal);
        }
    }

    /// Looks all round from the far end of a link.
    pub(super) fn set_out(&mut self, mesh: &Linked, root: u32) {
        let step = self.roots[root as usize].step;
        self.shine(mesh, &mesh.face(self.steps[step as usize].place), root, step, None);
    }
}
