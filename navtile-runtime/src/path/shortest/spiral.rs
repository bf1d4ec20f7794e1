//! Handles a point that the floor winds round more than once, such as the middle of a spiral with
//! no post, or the corner where floor goes in under the side of a ramp. A path may turn any way
//! there, so the point is a root that looks all round.

use navtile_core::geometry::{cross, dot};
use navtile_core::{Fine, TileCoord};
use smallvec::SmallVec;

use super::cone::{TileView, View};
use super::corner::CornerKey;
use super::engine::{ConeSearch, Objective};
use super::tree::RootKind;
use crate::graph::{FilteredGraph, PolygonView};

/// Whether polygons round a `point` of `polygon` can be in different layers of one tile.
#[inline]
fn may_overlap(graph: FilteredGraph, polygon: &PolygonView, point: Fine) -> bool {
    let (local, span) = (point - polygon.origin, graph.settings.fine_span());
    if [local.x, local.z].iter().all(|&at| 0 < at && at < span) {
        return !polygon.tile().cuts().is_empty();
    }
    let tiles = TileCoord::between(graph.tiles_meeting(point, point));
    tiles.filter_map(|coord| graph.tiles.get(coord)).any(|loaded| loaded.tile.layers().len() > 1)
}

/// The directions between which a polygon lies, counter-clockwise round a `point` of its border.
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
    /// Whether the polygons round a `point` of `polygon` overlap. If so, they are left in `self.fan`.
    #[inline]
    pub(super) fn is_spiral(
        &mut self,
        graph: FilteredGraph,
        polygon: &PolygonView,
        point: Fine,
    ) -> bool {
        if !may_overlap(graph, polygon, point) {
            return false;
        }
        graph.fan(polygon, point, &mut self.fan);
        let sectors =
            self.fan.iter().map(|&index| sector(&graph.polygon_near(polygon, index), point));
        let sectors = SmallVec::<[_; 8]>::from_iter(sectors);
        let covers = |other| sectors.iter().filter(|&&own| starts_in(own, other)).count();
        sectors.iter().any(|&it| covers(it) > 1)
    }

    /// Queues a root at a `point` where no wall is in sight, if the floor winds round it.
    #[cold]
    pub(super) fn queue_spiral(&mut self, view: View, point: Fine) {
        let TileView { graph, root: parent, .. } = *view.tile;
        if self.is_spiral(graph, &view.polygon(), point)
            && let Some(&least) = self.fan.iter().min()
        {
            let root = self.tree.extend(parent, RootKind::Spiral, point, view.polygon().index);
            self.queue_corner(
                &graph,
                CornerKey::spiral(&graph.polygon(least), point),
                &view.polygon(),
                None,
                &root,
            );
        }
    }

    /// Casts cones from a root through every polygon round it, which [`Self::is_spiral`] has listed.
    #[cold]
    pub(super) fn expand_spiral(&mut self, graph: FilteredGraph, root: u32) {
        for index in SmallVec::<[_; 32]>::from_slice(&self.fan) {
            self.expand_from_root(graph, &graph.polygon(index), root, None);
        }
    }
}
