//! A* over the corner graph, from both ends at once.
//!
//! A path takes live edges first and dead ones last. So the search from the start follows only live
//! edges, the search from the goal follows only dead ones, backwards, and the path is the cheapest
//! meeting of the two. Each end finds its first corners with cones, as far as the estimate allows.

mod ends;

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::overlay::Overlay;
use super::read_back::PathPoint;
use super::scan::FromEnd;
use crate::graph::{CornerGraph, FilteredGraph, LEFT, Offset, PolygonIndex, RIGHT, is_taut};
use crate::path::NONE;
use crate::path::goals::Problem;
use crate::path::shortest::engine::ConeSearch;
use crate::path::shortest::estimate::Estimator;
use crate::path::shortest::hops::Place;
use crate::path::shortest::tree::ROUNDING;
use crate::path::trace::Waypoint;

pub(super) const FORWARD: usize = 0;
pub(super) const BACKWARD: usize = 1;

/// The graph is not always quicker with many links in it, so the overlay earns its work. It starts
/// with the first number of steps, and gains what each cone search takes beyond the second.
const FIRST_CREDIT: usize = 40_000;
const QUICK_CONE_STEPS: usize = 1_500;

/// The graph pays if it settles three searches in ten. Each failure adds the first number to a
/// tally, and each success takes off the second. Above the third, only one search in eight tries it.
const DOUBT_PER_FAILURE: u32 = 3;
const DOUBT_PER_SUCCESS: u32 = 7;
const MAX_DOUBT: u32 = 40;

pub enum Progress {
    Searching,
    /// It has found the one shortest path, at this cost.
    Found(f64),
    /// The cone search must give the answer.
    Unsettled,
}

/// A way to a corner from one of the ends.
#[derive(Clone, Copy)]
pub(super) struct Arrival {
    cost: f64,
    pub corner: u32,
    /// The arrival before it, unless it comes straight from the end.
    pub parent: u32,
    direction: u8,
    pub is_by_link: bool,
}

#[derive(Clone, Copy, Default)]
struct Label {
    /// The run that wrote it.
    run: u32,
    /// The best arrival that has left the queue.
    settled: u32,
    /// The least cost of an arrival that is known to be clear.
    cost: f64,
    /// The estimate of the cost from here to the other end. With hops, it depends on the arrival.
    rest: f64,
}

#[derive(Default)]
pub struct CornerSearch {
    pub(super) overlay: Overlay,
    scans: [ConeSearch<FromEnd>; 2],
    /// The start and the goal, and the real polygons that hold each.
    pub(super) ends: [Offset; 2],
    pub(super) end_polygons: [Vec<PolygonIndex>; 2],
    /// The scans have found every corner whose estimate is below this.
    scanned: f64,
    /// Whether the ends were offered every corner without a scan, so that each needs a ray.
    is_unscanned: bool,
    baked_ends: [Vec<PolygonIndex>; 2],
    stride: f64,
    pub(super) arrivals: Vec<Arrival>,
    labels: Vec<[Label; 2]>,
    run: u32,
    /// How often this run has settled a corner again, which only a falling estimate makes it do.
    reopened: usize,
    /// Each entry has the bits of an `f32` estimate above the complement of an arrival's index.
    open: BinaryHeap<Reverse<u64>>,
    best: f64,
    /// The pairs of arrivals that meet at the best cost. The straight line has neither.
    pub(super) meetings: Vec<[u32; 2]>,
    /// The points that different ways reach at the same cost.
    pub(super) ties: Vec<Offset>,
    pub(super) path: Vec<PathPoint>,
    pub(super) polygons: Vec<PolygonIndex>,
    /// The steps that the overlay has earned.
    credit: usize,
    searches: u64,
    doubt: u32,
    /// The polygons and corners that it has entered.
    pub steps: usize,
}

impl CornerSearch {
    /// Begins the search for the only goal of a problem. Returns false if it cannot take it on.
    pub fn begin(
        &mut self,
        graph: &CornerGraph,
        real: FilteredGraph,
        problem: &Problem,
        estimator: &Estimator,
        limit: f64,
    ) -> bool {
        self.searches += 1;
        // New floor may make a path shorter than any in the graph.
        let beyond_new_floor =
            if real.unmeasured.len() == 0 { f64::INFINITY } else { estimator.least_with_new_floor };
        self.best = limit.min(beyond_new_floor * (1.0 - 1e-9));
        // The graph does not know the polygons of new floor, so no end may lie on one.
        let mut ends = problem.starts.iter().chain(problem.goals.polygons.iter().map(|it| &it.0));
        if self.best <= estimator.least()
            || (real.unmeasured.len() > 0 && ends.any(|it| real.loaded(it.coord).is_unmeasured()))
            || (self.doubt > MAX_DOUBT && !self.searches.is_multiple_of(8))
        {
            return false;
        }
        let before = self.overlay.steps;
        let has_links = self.overlay.catch_up(graph, &real, FIRST_CREDIT + self.credit);
        self.steps += self.overlay.steps - before;
        if !has_links {
            return false;
        }
        self.ends =
            [problem.start, problem.goals.all[0].point].map(|end| Offset::of(end - graph.origin));
        self.end_polygons[FORWARD].clone_from(&problem.starts);
        self.end_polygons[BACKWARD].clear();
        self.end_polygons[BACKWARD].extend(problem.goals.polygons.iter().map(|it| it.0));
        for direction in [FORWARD, BACKWARD] {
            self.scans[direction].objective.targets.clone_from(&estimator.targets[direction]);
        }
        self.begin_ends(graph, real)
    }

    /// Notes what a search cost that the graph did not settle.
    pub fn count_cone_steps(&mut self, steps: usize) {
        self.credit = (self.credit + steps.saturating_sub(QUICK_CONE_STEPS) + 16)
            .min(self.overlay.steps + 16 * FIRST_CREDIT);
    }

    fn count_outcome(&mut self, is_settled: bool) {
        self.doubt = match is_settled {
            true => self.doubt.saturating_sub(DOUBT_PER_SUCCESS),
            false => (self.doubt + DOUBT_PER_FAILURE).min(MAX_DOUBT + DOUBT_PER_SUCCESS),
        };
    }

    /// Goes on until about `steps` have been taken in all.
    pub fn advance(
        &mut self,
        graph: &CornerGraph,
        real: FilteredGraph,
        steps: usize,
        waypoints: &mut Vec<Waypoint>,
    ) -> Progress {
        while self.steps < steps {
            let bound = self.best * (1.0 + 1e-9);
            let next = self
                .open
                .peek()
                .map_or(f64::INFINITY, |top| f32::from_bits((top.0 >> 32) as u32).into());
            if next.min(bound) > self.scanned {
                self.scan_further(graph, next.min(bound));
            } else if next <= bound
                && let Some(Reverse(entry)) = self.open.pop()
            {
                self.steps += 1;
                self.settle(graph, real, !entry as u32);
                if self.reopened > self.labels.len() {
                    return Progress::Unsettled;
                }
            } else {
                let is_settled = self.read_back(graph, real, waypoints).is_some();
                self.count_outcome(is_settled);
                if is_settled {
                    return Progress::Found(self.best);
                }
                waypoints.clear();
                return Progress::Unsettled;
            }
        }
        Progress::Searching
    }

    /// Queues an arrival, unless a cheaper one is known.
    #[inline(always)]
    fn offer(
        &mut self,
        graph: &CornerGraph,
        direction: usize,
        parent: u32,
        corner: u32,
        cost: f64,
        is_by_link: bool,
    ) {
        let mut label = self.labels[corner as usize][direction];
        if label.run != self.run {
            label = Label { run: self.run, settled: NONE, cost: f64::INFINITY, rest: f64::NAN };
        } else if cost > label.cost * (1.0 + ROUNDING) {
            return;
        }
        let targets = &self.scans[direction].objective.targets;
        if label.rest.is_nan() || !targets.is_single() {
            label.rest = targets.of_place(&self.place(graph, corner), cost) - cost;
        }
        // With no scan, a first edge is not known to be clear until it leaves the queue.
        if !self.is_unscanned || parent != NONE {
            label.cost = label.cost.min(cost);
        }
        self.labels[corner as usize][direction] = label;
        let estimate = cost + label.rest;
        if estimate <= self.best * (1.0 + 1e-9) {
            let rank = (estimate as f32).to_bits().saturating_sub(1);
            self.open
                .push(Reverse(u64::from(rank) << 32 | u64::from(!(self.arrivals.len() as u32))));
            self.arrivals.push(Arrival {
                cost,
                corner,
                parent,
                direction: direction as u8,
                is_by_link,
            });
        }
    }

    #[inline(always)]
    fn place(&self, graph: &CornerGraph, corner: u32) -> Place {
        let (point, range) = match graph.corners.get(corner as usize) {
            Some(baked) => (baked.point, graph.range(corner)),
            None => {
                let added = &self.overlay.added[corner as usize - graph.corners.len()];
                (added.corner.point, added.range)
            }
        };
        Place { centre: graph.origin + point.fine(), radius: 0.0, range }
    }

    /// The leg by which an arrival comes to its corner.
    #[inline(always)]
    fn leg(&self, graph: &CornerGraph, arrival: &Arrival) -> Offset {
        let before = self.arrivals.get(arrival.parent as usize);
        let from = before.map_or(self.ends[usize::from(arrival.direction)], |it| {
            self.overlay.corner(graph, it.corner).point
        });
        from.to(self.overlay.corner(graph, arrival.corner).point)
    }

    /// Takes an arrival that has left the queue.
    #[inline]
    fn settle(&mut self, graph: &CornerGraph, real: FilteredGraph, index: u32) {
        let arrival @ Arrival { cost, corner, .. } = self.arrivals[index as usize];
        let direction = usize::from(arrival.direction);
        let label = self.labels[corner as usize][direction];
        if cost > label.cost * (1.0 + ROUNDING) {
            return;
        }
        let (at, leg) = (self.overlay.corner(graph, corner), self.leg(graph, &arrival));
        let rival = self
            .arrivals
            .get(label.settled as usize)
            .filter(|it| cost >= it.cost * (1.0 - ROUNDING))
            .copied();
        if let Some(rival) = rival.filter(|it| !it.is_by_link && !arrival.is_by_link) {
            let other = self.leg(graph, &rival);
            if leg.cross(other) == 0 && (leg.dot(other) > 0 || arrival.parent == rival.parent) {
                return;
            }
        }
        if self.is_unscanned
            && arrival.parent == NONE
            && !self.is_in_sight(graph, direction, corner)
        {
            return;
        }
        let is_link_end = at.is_link_end();
        if rival.is_some() {
            self.ties.push(at.point);
            return;
        }
        self.reopened += usize::from(label.settled != NONE);
        self.labels[corner as usize][direction] = Label { settled: index, cost, ..label };
        let other = self.labels[corner as usize][1 - direction];
        if let Some(other_way) =
            self.arrivals.get(other.settled as usize).filter(|_| other.run == self.run)
        {
            let pair =
                if direction == FORWARD { [index, other.settled] } else { [other.settled, index] };
            self.meet(pair, cost + other_way.cost);
        }

        let is_baked = (corner as usize) < graph.corners.len();
        if is_link_end && !arrival.is_by_link {
            let link = self.overlay.added[corner as usize - graph.corners.len()].link;
            if let Some(link) =
                link.filter(|it| direction == FORWARD && real.filter.allows(it.area))
            {
                self.offer(graph, FORWARD, index, link.to, cost + link.cost, true);
            }
            return;
        }
        let leg = if is_link_end { Offset(0, 0) } else { leg };
        let hands = at.hands(leg);
        for hand in [LEFT, RIGHT].into_iter().filter(|&hand| hands[hand]) {
            let (side, step) = (2 * corner as usize + hand, |to: Offset| {
                cost + at.point.to(to).fine().as_dvec2().length()
            });
            if direction == BACKWARD {
                for (_, to) in
                    is_baked.then(|| graph.outward_edges(corner, hand, leg)).into_iter().flatten()
                {
                    self.offer(
                        graph,
                        BACKWARD,
                        index,
                        to,
                        step(graph.corners[to as usize].point),
                        false,
                    );
                }
                continue;
            }
            for &to in if is_baked { graph.live_edges.get(side) } else { &[] }.iter().rev() {
                let point = graph.corners[to as usize].point;
                if !is_taut(hand, leg, at.point.to(point)) {
                    break;
                }
                self.offer(graph, FORWARD, index, to, step(point), false);
            }
            let Some(mut edges) = self.overlay.edges.get_mut(side).map(std::mem::take) else {
                continue;
            };
            edges.retain(|&to| {
                let point = graph.corners.get(to as usize).map(|it| it.point);
                let point =
                    point.or_else(|| self.overlay.points[to as usize - graph.corners.len()]);
                if let Some(point) = point.filter(|&it| is_taut(hand, leg, at.point.to(it))) {
                    self.offer(graph, FORWARD, index, to, step(point), false);
                }
                point.is_some()
            });
            self.overlay.edges[side] = edges;
        }
    }

    fn meet(&mut self, pair: [u32; 2], cost: f64) {
        if cost < self.best * (1.0 - ROUNDING) {
            self.meetings.clear();
            self.best = cost;
        }
        self.meetings.extend((cost <= self.best * (1.0 + ROUNDING)).then_some(pair));
    }
}
