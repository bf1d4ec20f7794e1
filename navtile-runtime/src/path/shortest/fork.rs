//! Handles places where the floor forks: one stretch of an edge leads to several layers within the climb.
//!
//! A path may double back there from one branch to another, so both ends of the stretch are roots
//! that look all round. Sight that parts at one fork meets again at the next, and is not followed
//! twice. A point that the floor winds round more than once, as in a spiral with no post, is such a
//! root too.

use navtile_core::geometry::{cross, dot};
use navtile_core::{Exit, Fine, TileCoord, Vertex};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::cone::View;
use super::corner::CornerKey;
use super::engine::{ConeSearch, Objective};
use super::tree::{Root, RootKind};
use crate::graph::{FilteredGraph, PolygonIndex, PolygonView};
use crate::path::goals::{Rays, sees};

/// What one search has learnt about forks.
#[derive(Default)]
pub struct Forks {
    /// The cones that have passed a fork, by root, rays, opening and the polygon beyond.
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
        graph: FilteredGraph,
        polygon: &PolygonView,
        point: Fine,
    ) -> Option<CornerKey> {
        if !may_overlap(graph, point) {
            return None;
        }
        if let Some(&key) = self.known.get(&(polygon.index, point)) {
            return key;
        }
        graph.fan(polygon, point, &mut self.fan, |_, _| {});
        let sectors =
            self.fan.iter().map(|&index| sector(&graph.polygon_near(polygon, index), point));
        let sectors = SmallVec::<[_; 8]>::from_iter(sectors);
        let covers = |other| sectors.iter().filter(|&&own| starts_in(own, other)).count();
        let least = self.fan.iter().min().filter(|_| sectors.iter().any(|&it| covers(it) > 1));
        let key = least.map(|&least| CornerKey::fork(&graph.polygon(least), point));
        self.known.extend(self.fan.iter().map(|&index| ((index, point), key)));
        key
    }
}

/// Whether any tile that holds `point` has several layers.
#[inline]
fn may_overlap(graph: FilteredGraph, point: Fine) -> bool {
    let tiles = TileCoord::between(graph.tiles_meeting(point, point));
    tiles.filter_map(|coord| graph.tiles.get(coord)).any(|loaded| loaded.tile.layers().len() > 1)
}

/// The directions between which `face` lies, counter-clockwise round a `point` of its border.
fn sector(polygon: &PolygonView, point: Fine) -> [Fine; 2] {
    [1, 0].map(|far| {
        let edges = (0..polygon.edges.len())
            .map(|k| polygon.edge_ends(k).map(|end| polygon.point(end) - point));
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

impl<O: Objective> ConeSearch<O> {
    /// Queues a root at each end of a fork that is seen on a polygon.
    #[cold]
    pub(super) fn queue_forks(&mut self, view: View, rays: Option<Rays>) {
        let (graph, polygon, parent) = (view.tile.graph, view.polygon(), view.tile.root);
        let from = self.tree.root(parent).point;
        let edges = (0..polygon.edges.len()).filter(|&k| polygon.edges[k].exit() != Exit::Polygon);
        let ends = edges.flat_map(|k| polygon.openings(k)).flat_map(|opening| opening.ends);
        let mut ends = SmallVec::<[_; 16]>::from_iter(ends);
        ends.sort_unstable();
        ends.dedup();
        // A path that sets out from within a fork may take any branch.
        let own = rays.is_none().then_some(from);
        for point in ends.into_iter().map(|end| polygon.point(end)).chain(own) {
            if sees(rays, point - from) {
                self.queue_fork(graph, point, parent, view.step);
            }
        }
    }

    /// Queues a root at `point`, which the root `parent` sees on the polygon of `step`, if the
    /// polygons round it overlap.
    #[cold]
    pub(super) fn queue_fork(&mut self, graph: FilteredGraph, point: Fine, parent: u32, step: u32) {
        let Root { point: from, kind, .. } = *self.tree.root(parent);
        let polygon = graph.polygon(self.tree.polygon_of(step));
        if (point != from || matches!(kind, RootKind::End | RootKind::Landing))
            && let Some(key) = self.forks.find(graph, &polygon, point)
        {
            self.queue_corner(&graph, key, &self.tree.extend(parent, RootKind::Fork, point, step));
        }
    }

    /// Casts cones all round from a root at a fork, on every branch.
    #[cold]
    pub(super) fn expand_fork(&mut self, graph: FilteredGraph, root: u32) {
        let Root { point, step, .. } = *self.tree.root(root);
        let mut steps = SmallVec::<[_; 32]>::from_slice(&[step]);
        graph.fan(
            &graph.polygon(self.tree.polygon_of(step)),
            point,
            &mut self.forks.fan,
            |index, from| {
                steps.push(self.tree.add_step(index, steps[from]));
            },
        );
        for step in steps {
            self.expand_from_root(
                graph,
                &graph.polygon(self.tree.polygon_of(step)),
                root,
                step,
                None,
            );
        }
    }
}
