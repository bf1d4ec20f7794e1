//! Places where the floor forks: one stretch of an edge leads to several layers within the climb.
//!
//! A way may double back there from one branch to another, so both ends of the stretch are roots
//! that look all round. Sight that parts at one fork meets again at the next, and is not followed
//! twice. A tile with no fork pays for none of this.

use navtile_core::predicates::{cross, dot};
use navtile_core::{Exit, Fine, Vertex};
use smallvec::SmallVec;

use super::aim::{Rays, sees};
use super::cone::View;
use super::corner::CornerKey;
use super::{Kind, Root, Search};
use crate::linked::{Face, Linked, Opening, Place};

/// A root's look through a stretch of an edge into a polygon.
pub type Look = (u32, Rays, [Vertex; 2], Place);

/// The directions between which `face` lies, counter-clockwise round a `point` of its border.
fn sector(face: &Face, point: Fine) -> [Fine; 2] {
    [1, 0].map(|far| {
        let edges = (0..face.edges.len()).map(|k| face.ends(k).map(|end| face.point(end) - point));
        let mut touching = edges.filter(|&[a, b]| cross(a, b) == 0 && dot(a, b) <= 0);
        touching.find(|ends| ends[far] != Fine::default()).unwrap_or_default()[far]
    })
}

/// Whether the second sector starts in the first.
fn starts_in([start, end]: [Fine; 2], [other, _]: [Fine; 2]) -> bool {
    match cross(start, other) {
        0 => dot(start, other) > 0,
        side => side > 0 && cross(other, end) > 0,
    }
}

impl Search {
    /// Queues a root at each end of a fork that is seen on a polygon.
    #[cold]
    pub(super) fn spot_forks(&mut self, view: View, rays: Option<Rays>) {
        let (mesh, face, parent) = (view.sight.mesh, view.face(), view.sight.root);
        let Root { point: from, cost, .. } = self.roots[parent as usize];
        let edges = (0..face.edges.len()).filter(|&k| face.edges[k].exit() != Exit::Polygon);
        let ends = edges.flat_map(|k| face.openings(k)).flat_map(|opening| opening.ends);
        for point in ends.map(|end| face.point(end)) {
            if point != from
                && sees(rays, point - from)
                && let Some(key) = self.find_fork(mesh, &face, point)
            {
                let root = Root::plain(point, cost + from.distance(point), parent, view.step);
                self.queue_corner(mesh, key, &Root { kind: Kind::Fork, ..root });
            }
        }
    }

    /// Names the polygons round `point`, if any of them overlap there in plan.
    fn find_fork(&mut self, mesh: &Linked, face: &Face, point: Fine) -> Option<CornerKey> {
        mesh.fan(face, point, &self.filter, &mut self.fan);
        let sectors = self.fan.iter().map(|&place| sector(&mesh.face_near(face, place), point));
        let sectors = SmallVec::<[_; 8]>::from_iter(sectors);
        let covers = |other| sectors.iter().filter(|&&own| starts_in(own, other)).count();
        let is_fork = sectors.iter().any(|&it| covers(it) > 1);
        let least = self.fan.iter().min().filter(|_| is_fork)?;
        Some(CornerKey::fork(&mesh.face(*least), point))
    }

    /// Looks all round from a root at a fork, on every branch.
    #[cold]
    pub(super) fn fan_out(&mut self, mesh: &Linked, root: u32) {
        let (point, step) = (self.roots[root as usize].point, self.roots[root as usize].step);
        let (mut steps, mut done) = (vec![step], 0);
        while let Some(&step) = steps.get(done) {
            let face = mesh.face(self.steps[step as usize].place);
            self.shine(mesh, &face, root, step, None);
            let openings = (0..face.edges.len()).flat_map(|k| face.openings(k));
            for Opening { beyond, .. } in openings.filter(|it| it.touches(&face, point)) {
                if steps.iter().all(|&it| self.steps[it as usize].place != beyond)
                    && self.filter.allows(mesh.face(beyond).polygon.area)
                {
                    steps.push(self.step(beyond, step));
                }
            }
            done += 1;
        }
    }
}
