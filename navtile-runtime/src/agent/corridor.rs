//! What is left of a follower's path: corners and polygons that can be changed at both ends. It is
//! the counterpart of `dtPathCorridor`.

use std::collections::VecDeque;

use navtile_core::Fine;

use crate::graph::{FilteredGraph, OffMeshId, PolygonId, TileGraph};
use crate::path::Path;
use crate::spatial::{Containment, Location};

/// A corner of the path, or its end.
#[derive(Clone, Copy, Debug)]
pub struct Stop {
    pub at: Location,
    /// The off-mesh link that leads from here to the next stop, with its user's number.
    pub link: Option<(OffMeshId, u64)>,
    /// Whether it is a corner that was near a moving obstacle at the latest change.
    pub is_by_mover: bool,
    /// How many polygons the leg that ends here has.
    polygons: usize,
}

/// A list of straight legs, of which the first starts at the agent and each ends at a stop.
#[derive(Clone, Debug, Default)]
pub struct Corridor {
    pub stops: VecDeque<Stop>,
    /// The polygons of each leg in turn, from its start's to its end's.
    pub polygons: VecDeque<PolygonId>,
}

impl Corridor {
    pub fn clear(&mut self) {
        self.stops.clear();
        self.polygons.clear();
    }

    /// Adds a path that starts where the corridor ends.
    pub fn append(&mut self, graph: &TileGraph, path: &Path) {
        let (mut crossings, mut start) = (path.crossings.iter().peekable(), 0);
        for (number, (at, end)) in path.locations(graph).enumerate() {
            let link = crossings.next_if(|it| it.point == number).map(|it| (it.link, it.user));
            if number > 0 || link.is_some() || path.points.len() == 1 {
                self.push_back(at, link, &path.corridor()[start..=end]);
                start = end;
            }
        }
    }

    /// Puts a path in place of the first leg.
    pub fn prepend(&mut self, graph: &TileGraph, path: &Path) {
        let link = self.pop_front().and_then(|stop| stop.link);
        let kept = (self.stops.len(), self.polygons.len());
        self.append(graph, path);
        self.stops.back_mut().expect("a path has an end").link = link;
        self.stops.rotate_left(kept.0);
        self.polygons.rotate_left(kept.1);
    }

    /// Gives the first leg other polygons.
    pub fn reroute(&mut self, polygons: &[PolygonId]) {
        if let Some(stop) = self.pop_front() {
            polygons.iter().rev().for_each(|&id| self.polygons.push_front(id));
            self.stops.push_front(Stop { polygons: polygons.len(), ..stop });
        }
    }

    pub fn push_back(&mut self, at: Location, link: Option<(OffMeshId, u64)>, leg: &[PolygonId]) {
        self.stops.push_back(Stop { at, link, is_by_mover: false, polygons: leg.len() });
        self.polygons.extend(leg);
    }

    pub fn pop_front(&mut self) -> Option<Stop> {
        self.stops.pop_front().inspect(|stop| drop(self.polygons.drain(..stop.polygons)))
    }

    pub fn pop_back(&mut self) {
        if let Some(stop) = self.stops.pop_back() {
            self.polygons.truncate(self.polygons.len() - stop.polygons);
        }
    }

    /// Drops the last stop, unless it is the far end of a link. Tells whether it did.
    pub fn pop_loose_end(&mut self) -> bool {
        let is_loose =
            !self.stops.is_empty() && self.before_last(1).is_none_or(|it| it.link.is_none());
        if is_loose {
            self.pop_back();
        }
        is_loose
    }

    /// The stop that is `count` before the last.
    pub fn before_last(&self, count: usize) -> Option<Stop> {
        self.stops.iter().rev().nth(count).copied()
    }

    /// Its length for an agent at `from`, in sub-steps.
    pub fn length(&self, mut from: Fine) -> f64 {
        let legs = self.stops.iter().map(|stop| stop.at.point);
        legs.map(|to| std::mem::replace(&mut from, to).distance(to)).sum()
    }

    /// Its cost for an agent at `from`, in sub-steps. It must be intact.
    pub fn cost(&self, graph: FilteredGraph, mut from: Location) -> f64 {
        let (mut polygons, mut link, mut sum) = (self.polygons.iter().copied(), None, 0.0);
        for stop in &self.stops {
            let leg = polygons.by_ref().take(stop.polygons);
            sum += match link {
                None if graph.filter.has_costs() => {
                    graph.segment_cost([from.point, stop.at.point], leg)
                }
                None => from.point.distance(stop.at.point),
                Some((link, _)) => {
                    leg.for_each(drop);
                    graph.link_exit(&from, link, &stop.at).map_or(f64::INFINITY, |(_, cost)| cost)
                }
            };
            (from, link) = (stop.at, stop.link);
        }
        sum
    }

    /// Moves an agent that stands on a border to the polygon by which the first leg leaves. Where
    /// the floor winds round a corner more than once, a heading alone does not tell which that is.
    pub fn departure(&self, graph: &TileGraph, at: Location) -> Location {
        let count = self.stops.front().filter(|_| !at.is_inside).map_or(0, |stop| stop.polygons);
        let leg = self.polygons.iter().take(count).map_while(|&id| graph.resolve(id).ok());
        let under = leg.take_while(|polygon| polygon.containment(at.point) != Containment::Outside);
        under.last().map_or(at, |polygon| graph.location(&polygon, at.point))
    }

    /// Puts an agent that is within `rounding` sub-steps of a polygon of the first leg on that
    /// polygon. Where the floor winds round a point of the leg more than once, a move that misses the
    /// leg by a hair ends on another turn of the floor.
    pub fn rejoin(&self, graph: &TileGraph, at: &Location, rounding: f64) -> Option<Location> {
        let leg = self.polygons.iter().take(self.stops.front()?.polygons);
        let polygons = leg.rev().filter_map(|&id| graph.resolve(id).ok());
        polygons
            .map(|polygon| graph.location(&polygon, polygon.closest(at.point)))
            .find(|near| near.point.distance(at.point) <= rounding)
    }

    /// Whether its polygons and links are all still in the mesh, unchanged.
    pub fn is_intact(&self, graph: &TileGraph) -> bool {
        // A stop on a tile's border may name a polygon that neither of its legs has.
        let ids = self.polygons.iter().copied().chain(self.stops.iter().map(|it| it.at.polygon()));
        let legs = self.stops.iter().zip(self.stops.iter().skip(1));
        let links = legs
            .filter_map(|(from, to)| Some((from.link?.0, [from.at.position(), to.at.position()])));
        graph.is_intact(ids, links)
    }
}
