//! Finds the polygons that a path runs through, at once or when they are first asked for.
//!
//! They come from casting a ray along each leg, so they depend on the path's points alone.

use std::fmt;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use navtile_core::Fine;

use super::trace::Waypoint;
use crate::graph::{CornerGraph, FilteredGraph, PolygonId, PolygonIndex, PolygonView};
use crate::spatial::segment_meets_hull;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct PathPolygons {
    pub corridor: Vec<PolygonId>,
    /// For each point, the polygon of the corridor on which the path reaches it. A position alone
    /// does not tell, since two floors may be at one height there.
    pub of_points: Vec<PolygonId>,
}

/// A path's polygons, which may not have been traced yet. Most callers want only the points.
#[derive(Default)]
pub struct LazyPolygons {
    traced: OnceLock<PathPolygons>,
    /// The tiles to trace on. A path does not borrow its mesh, so it must keep them alive.
    floor: Option<Arc<CornerGraph>>,
    /// The points to trace through.
    corners: Vec<Waypoint>,
    scratch: Mutex<Scratch>,
}

impl LazyPolygons {
    #[inline]
    pub fn get(&self) -> &PathPolygons {
        self.traced.get_or_init(|| {
            let scratch = &mut *self.scratch.lock().unwrap_or_else(PoisonError::into_inner);
            let mut polygons = std::mem::take(&mut scratch.spare);
            let Some(graph) = self.floor.as_ref().map(|it| it.baked.unfiltered()) else {
                return polygons;
            };
            if scratch.trace(graph, &self.corners, &mut polygons).is_none() {
                debug_assert!(
                    graph.landmarks().is_some_and(|it| it.is_stored()),
                    "only a forged index gives a leg that is blocked"
                );
                polygons.of_points.clear();
                polygons.of_points.extend(self.corners.iter().map(|it| graph.id(it.index)));
                polygons.corridor.clone_from(&polygons.of_points);
            }
            polygons
        })
    }

    /// Leaves the polygons through `corners` to be traced on the tiles of `floor`.
    pub fn defer(&mut self, floor: &Arc<CornerGraph>, corners: &[Waypoint]) {
        if let Some(polygons) = self.traced.take() {
            self.scratch.get_mut().unwrap_or_else(PoisonError::into_inner).spare = polygons;
        }
        // Threads that share a graph would contend for its count of owners.
        if !self.floor.as_ref().is_some_and(|it| Arc::ptr_eq(it, floor)) {
            self.floor = Some(Arc::clone(floor));
        }
        self.corners.clear();
        self.corners.extend_from_slice(corners);
    }

    /// Traces the polygons through `corners` now, unless a leg is blocked.
    pub fn trace(&mut self, graph: FilteredGraph, corners: &[Waypoint]) -> Option<&PathPolygons> {
        let (polygons, scratch) = self.overwrite();
        scratch.trace(graph, corners, polygons)?;
        Some(polygons)
    }

    pub fn set(&mut self, corridor: &[PolygonId], of_points: impl Iterator<Item = PolygonId>) {
        let (polygons, _) = self.overwrite();
        corridor.clone_into(&mut polygons.corridor);
        polygons.of_points.clear();
        polygons.of_points.extend(of_points);
    }

    /// Drops any tracing that was left for later, and gives the lists to fill in its place.
    fn overwrite(&mut self) -> (&mut PathPolygons, &mut Scratch) {
        self.floor = None;
        let scratch = self.scratch.get_mut().unwrap_or_else(PoisonError::into_inner);
        self.traced.get_or_init(|| std::mem::take(&mut scratch.spare));
        (self.traced.get_mut().expect("it has just been set"), scratch)
    }
}

/// A copy is traced, so that a path which is kept does not keep a world alive.
impl Clone for LazyPolygons {
    fn clone(&self) -> Self {
        Self { traced: self.get().clone().into(), ..Self::default() }
    }
}

impl PartialEq for LazyPolygons {
    fn eq(&self, other: &Self) -> bool {
        self.get() == other.get()
    }
}

impl fmt::Debug for LazyPolygons {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.get().fmt(f)
    }
}

#[derive(Default)]
struct Scratch {
    /// The memory of the lists, while they are not traced.
    spare: PathPolygons,
    containing: Vec<PolygonIndex>,
    /// The polygons along one leg, each with the position of the one that it was entered from.
    reached: Vec<(PolygonIndex, usize)>,
}

impl Scratch {
    /// Sets `polygons` to those of the path through `corners`. Gives nothing if a leg is blocked.
    fn trace(
        &mut self,
        graph: FilteredGraph,
        corners: &[Waypoint],
        polygons: &mut PathPolygons,
    ) -> Option<()> {
        let PathPolygons { corridor, of_points } = polygons;
        corridor.clear();
        of_points.clear();
        let mut polygon = graph.polygon(corners[0].index);
        for (number, from) in corners.iter().enumerate() {
            let to = corners.get(number + 1).copied().filter(|_| from.link.is_none());
            let is_fresh = number == 0 || corners[number - 1].link.is_some();
            if is_fresh {
                // A path may leave a point where it starts or lands on any side, even at a pinch.
                let own = graph.polygon(from.index);
                graph.containing_polygons(&own, from.point, &mut self.containing);
                let onward = to.map_or(from.point, |to| to.point);
                polygon = graph.ray_start(&self.containing, [from.point, onward]);
                corridor.push(polygon.id());
            }
            of_points.push(polygon.id());
            let Some(to) = to else { continue };
            let sides = if is_fresh { self.containing.len() } else { 0 };
            let mut last = Self::cast_leg(graph, polygon, from.point, to, corridor)
                .or_else(|| self.flood_leg(graph, polygon, from.point, to, corridor));
            // The two sides of a pinch may both lead this way, on different storeys.
            for side in 0..sides {
                if last.is_none() {
                    polygon = graph.polygon(self.containing[side]);
                    corridor.pop();
                    corridor.push(polygon.id());
                    of_points[number] = polygon.id();
                    last = self.flood_leg(graph, polygon, from.point, to, corridor);
                }
            }
            polygon = last?;
        }
        corridor.dedup();
        Some(())
    }

    /// Adds the polygons of the leg from `from` on `polygon` to `to`, and gives the last of them.
    #[inline]
    fn cast_leg<'a>(
        graph: FilteredGraph<'a>,
        polygon: PolygonView<'a>,
        from: Fine,
        to: Waypoint,
        corridor: &mut Vec<PolygonId>,
    ) -> Option<PolygonView<'a>> {
        let count = corridor.len();
        let (last, wall) = graph.cast(polygon, [from, to.point], corridor);
        if wall.is_none() && graph.are_in_one_fan(&last, to.index, to.point) {
            return Some(last);
        }
        corridor.truncate(count);
        None
    }

    /// Does the work of [`Self::cast_leg`] where the floor winds round a point of the leg more than
    /// once. A ray cannot tell which way to go on there, so this tries them all.
    #[cold]
    fn flood_leg<'a>(
        &mut self,
        graph: FilteredGraph<'a>,
        first: PolygonView<'a>,
        from: Fine,
        to: Waypoint,
        corridor: &mut Vec<PolygonId>,
    ) -> Option<PolygonView<'a>> {
        let (reached, count) = (&mut self.reached, corridor.len());
        reached.clear();
        reached.push((first.index, 0));
        let mut next = 0;
        while reached.get(next)?.0 != to.index {
            let polygon = graph.polygon(reached[next].0);
            for opening in polygon.neighbours().filter(|it| graph.allows_index(it.beyond)) {
                let is_on_leg = segment_meets_hull(
                    &[from, to.point],
                    opening.ends.map(|end| polygon.point(end)),
                );
                if is_on_leg && reached.iter().all(|it| it.0 != opening.beyond) {
                    reached.push((opening.beyond, next));
                }
            }
            next += 1;
        }
        while next > 0 {
            corridor.push(graph.id(reached[next].0));
            next = reached[next].1;
        }
        corridor[count..].reverse();
        Some(graph.polygon(to.index))
    }
}
