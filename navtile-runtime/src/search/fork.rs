//! Places where the floor forks: one stretch of an edge leads to several layers within the climb.
//!
//! A way may double back there from one branch to another, so both ends of the stretch are roots
//! that look all round. Sight that parts at one fork meets again at the next, and is not followed
//! twice. A point that the floor winds round more than once, as in a spiral with no post, is such a
//! root too.

use navtile_core::geometry::{cross, dot};
use navtile_core::{Exit, Fine, TileCoord, Vertex};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::aim::{Rays, sees};
use super::cone::View;
use super::corner::CornerKey;
use super::{Kind, Root, Search};
use crate::filter::Filter;
use crate::graph::{Opening, PolygonIndex, PolygonView, TileGraph};

/// What one search has learnt about forks.
#[derive(Default)]
pub struct Forks {
    /// Each root's looks through a stretch of an edge into a polygon.
    pub looks: FxHashSet<(u32, Rays, [Vertex; 2], PolygonIndex)>,
    /// The answers of [`Self::find`].
    known: FxHashMap<(PolygonIndex, Fine), Option<CornerKey>>,
    fan: Vec<PolygonIndex>,
}

impl Forks {
    #[inline]
    pub fn clear(&mut self) {
        self.looks.clear();
        self.known.clear();
    }

    /// Names the polygons round `point`, if any of them overlap there in plan.
    fn find(
        &mut self,
        mesh: &TileGraph,
        face: &PolygonView,
        point: Fine,
        filter: &Filter,
    ) -> Option<CornerKey> {
        if !may_overlap(mesh, point) {
            return None;
        }
        if let Some(&key) = self.known.get(&(face.place, point)) {
            return key;
        }
        mesh.fan(face, point, filter, &mut self.fan);
        let sectors = self.fan.iter().map(|&place| sector(&mesh.face_near(face, place), point));
        let sectors = SmallVec::<[_; 8]>::from_iter(sectors);
        let covers = |other| sectors.iter().filter(|&&own| starts_in(own, other)).count();
        let least = self.fan.iter().min().filter(|_| sectors.iter().any(|&it| covers(it) > 1));
        let key = least.map(|&least| CornerKey::fork(&mesh.face(least), point));
        self.known.extend(self.fan.iter().map(|&place| ((place, point), key)));
        key
    }
}

/// Whether any tile that holds `point` has several layers.
#[inline]
fn may_overlap(mesh: &TileGraph, point: Fine) -> bool {
    let tiles = TileCoord::between(mesh.tiles_meeting(point, point));
    tiles.filter_map(|coord| mesh.tiles.get(coord)).any(|slot| slot.tile.layers().len() > 1)
}

/// The directions between which `face` lies, counter-clockwise round a `point` of its border.
fn sector(face: &PolygonView, point: Fine) -> [Fine; 2] {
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
        let from = self.roots[parent as usize].point;
        let edges = (0..face.edges.len()).filter(|&k| face.edges[k].exit() != Exit::Polygon);
        let ends = edges.flat_map(|k| face.openings(k)).flat_map(|opening| opening.ends);
        let mut ends = SmallVec::<[_; 16]>::from_iter(ends);
        ends.sort_unstable();
        ends.dedup();
        // A way that sets out from within a fork may take any branch.
        let own = rays.is_none().then_some(from);
        for point in ends.into_iter().map(|end| face.point(end)).chain(own) {
            if sees(rays, point - from) {
                self.spot_fork(mesh, point, parent, view.step);
            }
        }
    }

    /// Queues a root at `point`, which the root `parent` sees on the polygon of `step`, if the
    /// polygons round it overlap.
    #[cold]
    pub(super) fn spot_fork(&mut self, mesh: &TileGraph, point: Fine, parent: u32, step: u32) {
        let Root { point: from, cost, kind, .. } = self.roots[parent as usize];
        let face = mesh.face(self.steps[step as usize].place);
        if (point != from || matches!(kind, Kind::End | Kind::Landing))
            && let Some(key) = self.forks.find(mesh, &face, point, &self.filter)
        {
            let root = Root::plain(point, cost + from.distance(point), parent, step);
            self.queue_corner(mesh, key, &Root { kind: Kind::Fork, ..root });
        }
    }

    /// Whether `place` is one of the last few up to `step`. If a turn round a point comes back to
    /// such a polygon, the floor there does not wind on, and [`Self::spot_fork`] can be spared.
    #[inline]
    pub(super) fn came_through(&self, step: u32, place: PolygonIndex) -> bool {
        let step_at = |index: u32| self.steps.get(index as usize);
        let trail = std::iter::successors(step_at(step), |later| step_at(later.parent));
        trail.take(4).any(|step| step.place == place)
    }

    /// Looks all round from a root at a fork, on every branch.
    #[cold]
    pub(super) fn fan_out(&mut self, mesh: &TileGraph, root: u32) {
        let (point, step) = (self.roots[root as usize].point, self.roots[root as usize].step);
        let (mut steps, mut done) = (SmallVec::<[_; 32]>::from_slice(&[step]), 0);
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
