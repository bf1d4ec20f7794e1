//! Where ways begin and end: at the start, at the goals, and at both ends of off-mesh links.

use navtile_core::Fine;

use super::aim::{Rays, sees};
use super::cone::View;
use super::corner::CornerKey;
use super::flood::Glimpse;
use super::{Kind, NONE, Root, Search};
use crate::graph::TileGraph;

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
        if view.face().slot.has_a_fork() {
            self.spot_forks(view, rays);
        }
        let mut has_arrived = false;
        for home in self.aim.on(place) {
            let (point, number) = self.aim.goals[self.aim.homes[home].1 as usize];
            if sees(rays, point - from) {
                self.arrive(&stop(point), number);
                has_arrived = true;
            }
        }
        for (index, attachment) in mesh.off_mesh.moored_on(place) {
            let exit =
                attachment.exit(mesh, &self.filter).filter(|_| sees(rays, attachment.point - from));
            let Some((beyond, point, toll)) = exit else { continue };
            let (key, takeoff) = (CornerKey::landing(place.coord, index), stop(attachment.point));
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

    /// Tries the straight line, which is far quicker than a search and often the answer.
    pub(super) fn walk_straight(&mut self, mesh: &TileGraph) -> bool {
        let (&[(goal, number)], []) = (&self.aim.goals[..], mesh.off_mesh.shortcuts()) else {
            return false;
        };
        let first = mesh.leading(&self.starts, [self.start, goal]);
        self.crossed.clear();
        let (last, wall) =
            mesh.cast(first, [self.start, goal], None, &self.filter, &mut self.crossed);
        if wall.is_some() || !self.aim.homes.iter().any(|&(home, _)| home == last.place) {
            return false;
        }
        self.aim.set(mesh, &self.starts);
        self.frontier.begin(0.0, true);
        self.roots.push(Root::plain(self.start, 0.0, NONE, 0));
        let mut step = self.step(first.place, NONE);
        for index in 0..self.crossed.len() {
            step = self.step(self.crossed[index].place, step);
        }
        self.arrive(&Root::plain(goal, self.start.distance(goal), 0, step), number);
        true
    }

    fn arrive(&mut self, root: &Root, goal: usize) {
        if self.arrival.is_none_or(|best| self.outdoes(root, best)) {
            (self.arrival, self.goal) = (Some(self.add_root(*root)), goal);
        }
    }

    /// Looks all round from the far end of a link.
    pub(super) fn set_out(&mut self, mesh: &TileGraph, root: u32) {
        let step = self.roots[root as usize].step;
        self.shine(mesh, &mesh.face(self.steps[step as usize].place), root, step, None);
    }
}
