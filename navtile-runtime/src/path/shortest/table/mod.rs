//! Shortest paths on a small mesh with no search, from its [`CornerTable`].
//!
//! A path is the straight line, or else the best pair of a corner that the start sees and one that
//! the goal sees. That is the shortest path of the baked floor. Obstacles, filters and unloading only
//! take floor away, so it is the answer if it is still clear. Ties are left to the searches.

mod build;

use std::hint::select_unpredictable;

use navtile_core::Fine;

use super::corners::is_between;
use crate::graph::{Containment, CornerGraph, CornerTable, FilteredGraph, Offset, PolygonIndex};
use crate::path::goals::Problem;
use crate::path::trace::Waypoint;
pub use build::build_table;

/// Lengths are summed as `f32`, so two that are within this share of each other may be equal.
const TIE_SHARE: f32 = 2e-6;

/// A corner that an end sees.
#[derive(Clone, Copy, Default)]
struct Seen {
    corner: u32,
    distance: f32,
}

#[derive(Clone, Default)]
pub struct TableSearch {
    /// The corners that the start and the goal see.
    seen: [Vec<Seen>; 2],
    /// The points of the path that was found, goal first.
    pub waypoints: Vec<Waypoint>,
    /// Each point of the path after its start counts as a step.
    pub steps: usize,
}

impl TableSearch {
    /// Finds the one shortest path of the baked floor. The caller must check that it is clear, unless
    /// the mesh is [unedited](FilteredGraph::unedited_corner_graph).
    #[inline]
    pub fn find(&mut self, real: FilteredGraph, problem: &Problem) -> Option<()> {
        let graph = real.graph.corners.as_deref()?;
        let table = graph.table.as_ref()?;
        let (&[first], &[(last, goal)]) = (&problem.starts[..], &problem.goals.polygons[..]) else {
            return None;
        };
        // Links and new floor may make a path that is shorter than any in the table.
        (real.off_mesh.is_empty() && real.unmeasured.len() == 0 && !goal.is_range())
            .then_some(())?;
        let [start, goal] = [(problem.start, first), (goal.point, last)]
            .map(|(point, index)| Waypoint { point, index, link: None });
        let is_edited = real.unedited_corner_graph().is_none();
        let is_as_baked = |at: &Waypoint| {
            let loaded = real.tiles.get(at.index.coord);
            loaded.is_some_and(|it| it.obstacles().is_empty() && !it.tile.is_empty())
        };
        // An end on an edge may also stand on baked floor that this query does not see.
        let is_plain_end = |end: &Waypoint| {
            is_as_baked(end)
                && real.polygon(end.index).containment(end.point) == Containment::Inside
        };
        (!is_edited || is_plain_end(&start) && is_plain_end(&goal)).then_some(())?;

        self.waypoints.clear();
        self.waypoints.push(goal);
        let baked = graph.baked.unfiltered();
        let (reached, wall) = baked.cast(baked.polygon(first), [start.point, goal.point], &mut ());
        if wall.is_some() || reached.index != last {
            for (seen, end) in self.seen.iter_mut().zip([start, goal]) {
                list_seen(graph, table, end.index, end.point, seen);
            }
            let pair = self.best_pair(table, graph.corners.len())?;
            self.add_corners(graph, table, pair)?;
        }
        self.waypoints.push(start);
        self.steps += self.waypoints.len() - 1;
        // A carved tile has other polygons than those that the corners name.
        (!is_edited || self.waypoints.iter().all(is_as_baked)).then_some(())
    }

    /// The first and the last corner of the shortest path, unless another pair is as good.
    fn best_pair(&self, table: &CornerTable, count: usize) -> Option<[u32; 2]> {
        let (mut best, mut second, mut pair) = (f32::INFINITY, f32::INFINITY, [0; 2]);
        for first in &self.seen[0] {
            let row = &table.lengths[first.corner as usize * count..][..count];
            for last in &self.seen[1] {
                let length = first.distance + row[last.corner as usize] + last.distance;
                let is_better = length < best;
                let loser = select_unpredictable(is_better, best, length);
                second = select_unpredictable(loser < second, loser, second);
                best = select_unpredictable(is_better, length, best);
                pair = select_unpredictable(is_better, [first.corner, last.corner], pair);
            }
        }
        (best * (1.0 + TIE_SHARE) < second).then_some(pair)
    }

    /// Adds the corners of the path between two, from the last, unless another path is as short.
    fn add_corners(
        &mut self,
        graph: &CornerGraph,
        table: &CornerTable,
        pair: [u32; 2],
    ) -> Option<()> {
        let [first, mut corner] = pair.map(|it| it as usize);
        let row = &table.previous[first * graph.corners.len()..];
        loop {
            let point = graph.origin + graph.corners[corner].point.fine();
            self.waypoints.push(Waypoint { point, index: graph.polygons[corner], link: None });
            if corner == first {
                return Some(());
            }
            corner = Some(row[corner]).filter(|&it| it != CornerTable::TIED)?.into();
        }
    }
}

/// Sets `seen` to the corners that a path from a `point` of a polygon can first turn at.
#[inline]
fn list_seen(
    graph: &CornerGraph,
    table: &CornerTable,
    polygon: PolygonIndex,
    point: Fine,
    seen: &mut Vec<Seen>,
) {
    let sights = table.sights.get(graph.grid.polygon(polygon));
    let point = Offset::of(point - graph.origin);
    seen.resize(sights.len(), Seen::default());
    // Which sights hold the point cannot be predicted, so each is written, and kept only if it does.
    let mut count = 0;
    for sight in sights {
        let way = sight.point.to(point);
        seen[count] = Seen { corner: sight.corner, distance: (way.dot(way) as f32).sqrt() };
        count += usize::from(is_between(sight.rays, way));
    }
    seen.truncate(count);
    // A point on the ray between two sights of one corner is in both.
    seen.dedup_by_key(|it| it.corner);
}
