//! A* over the corner graph, from both ends at once.
//!
//! A path takes live edges first and dead ones last. So the search from the start follows only live
//! edges, the search from the goal follows only dead ones, backwards, and the path is the cheapest
//! meeting of the two. Each end finds its first corners with cones, as far as the estimate allows.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use navtile_core::Fine;

use super::clearance::{Clearance, EdgeEnd, real_polygons};
use super::overlay::{Overlay, baked_polygons};
use super::scan::{FromEnd, is_between};
use crate::graph::{CornerGraph, FilteredGraph, LEFT, Offset, PolygonIndex, RIGHT, is_taut};
use crate::path::NONE;
use crate::path::goals::Problem;
use crate::path::shortest::engine::ConeSearch;
use crate::path::shortest::estimate::Estimator;
use crate::path::shortest::hops::Place;
use crate::path::shortest::tree::ROUNDING;
use crate::path::trace::Waypoint;

const FORWARD: usize = 0;
const BACKWARD: usize = 1;

/// The overlay may take this many steps for each search, which is a part of what cones would take.
/// So it never makes searches much slower, and a mesh that changes faster than that does without.
const CREDIT_PER_SEARCH: usize = 1_500;
/// Unused steps are saved, up to this many. A new query starts with them.
const MAX_CREDIT: usize = 250_000;
/// With fewer than this, a search on a changed mesh would probably run out, so it is not begun.
const MIN_CREDIT: usize = 30_000;

/// After the overlay has failed, up to this many searches do not try it.
const MAX_PAUSE: u32 = 64;

pub enum Progress {
    Searching,
    /// It has found the one shortest path, at this cost.
    Found(f64),
    /// The cone search must give the answer.
    Unsettled,
}

/// A way to a corner from one of the ends.
#[derive(Clone, Copy)]
struct Arrival {
    cost: f64,
    corner: u32,
    /// The arrival before it, unless it comes straight from the end.
    parent: u32,
    direction: u8,
    is_by_link: bool,
}

#[derive(Clone, Copy, Default)]
struct Label {
    /// The run that wrote it.
    run: u32,
    /// The best arrival that has left the queue.
    settled: u32,
    /// The least cost of an arrival that is known to be clear.
    cost: f64,
}

#[derive(Default)]
pub struct CornerSearch {
    overlay: Overlay,
    clearance: Clearance,
    scans: [ConeSearch<FromEnd>; 2],
    /// The start and the goal, and the real polygons that hold each.
    ends: [Offset; 2],
    end_polygons: [Vec<PolygonIndex>; 2],
    /// The scans have found every corner whose estimate is below this.
    scanned: f64,
    stride: f64,
    arrivals: Vec<Arrival>,
    labels: Vec<[Label; 2]>,
    run: u32,
    /// How often this run has settled a corner again, which only a falling estimate makes it do.
    reopened: usize,
    /// Each entry has the bits of an `f32` estimate above the complement of an arrival's index.
    open: BinaryHeap<Reverse<u64>>,
    best: f64,
    limit: f64,
    /// The pairs of arrivals that meet at the best cost. The straight line has neither.
    meetings: Vec<[u32; 2]>,
    /// The points that different ways reach at the same cost.
    ties: Vec<Offset>,
    corners: Vec<(u32, bool)>,
    line: Vec<Offset>,
    polygons: Vec<PolygonIndex>,
    /// The overlay may work until its steps reach this.
    credit: usize,
    pause: u32,
    paused: u32,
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
        self.credit = (self.credit + CREDIT_PER_SEARCH).min(self.overlay.steps + MAX_CREDIT);
        if self.run == 0 && self.overlay.steps == 0 {
            self.credit = MAX_CREDIT;
        }
        if self.credit < self.overlay.steps + MIN_CREDIT {
            return false;
        }
        if self.paused > 0 {
            self.paused -= 1;
            return false;
        }
        self.overlay.catch_up(graph, real);
        // New floor may make a path shorter than any in the graph.
        let beyond_foreign = if self.overlay.foreign.is_empty() {
            f64::INFINITY
        } else {
            estimator.least_with_new_floor
        };
        self.limit = limit.min(beyond_foreign * (1.0 - 1e-9));
        if self.limit <= estimator.least() {
            return false;
        }
        let before = self.overlay.steps;
        let has_links = self.overlay.catch_up_links(graph, real, self.credit);
        self.steps += self.overlay.steps - before;
        if !has_links {
            return self.fail();
        }
        self.ends =
            [problem.start, problem.goals.all[0].point].map(|end| Offset::of(end - graph.origin));
        self.end_polygons[FORWARD].clone_from(&problem.starts);
        self.end_polygons[BACKWARD].clear();
        self.end_polygons[BACKWARD].extend(problem.goals.polygons.iter().map(|it| it.0));
        for direction in [FORWARD, BACKWARD] {
            self.scans[direction].objective.targets.clone_from(&estimator.targets[direction]);
        }
        self.begin_run(graph, real);
        true
    }

    /// Gives up for want of an overlay. Unless it only lacked credit, that will happen again.
    fn fail(&mut self) -> bool {
        if self.overlay.steps < self.credit {
            self.pause = (2 * self.pause + 1).min(MAX_PAUSE);
            self.paused = self.pause;
        }
        false
    }

    fn begin_run(&mut self, graph: &CornerGraph, real: FilteredGraph) {
        self.run = self.run.checked_add(1).unwrap_or_else(|| {
            self.labels.clear();
            1
        });
        let count = graph.corners.len() + self.overlay.added.len();
        self.labels.resize(count.max(self.labels.len()), [Label::default(); 2]);
        self.arrivals.clear();
        self.open.clear();
        self.reopened = 0;
        self.meetings.clear();
        self.ties.clear();
        self.clearance.wanted.clear();
        self.best = self.limit;
        self.scanned = self.scans[FORWARD].objective.targets.least();
        self.stride = self.scanned / 256.0 + 4.0 * Fine::PER_STEP as f64;
        let points = self.ends.map(|end| graph.origin + end.fine());
        if !self.overlay.is_blank() {
            self.try_straight(graph, real, points);
        }
        for direction in [FORWARD, BACKWARD] {
            let first = real.polygon(self.end_polygons[direction][0]);
            if self.overlay.is_blank()
                && self.end_polygons[direction]
                    .iter()
                    .all(|it| real.loaded(it.coord).obstacles().is_empty())
            {
                self.polygons.clone_from(&self.end_polygons[direction]);
            } else {
                baked_polygons(
                    graph,
                    first.index.coord,
                    first.stored.layer,
                    points[direction],
                    &mut self.polygons,
                );
            }
            if let Some(wedges) = graph.wedges.as_ref().filter(|_| self.overlay.added.is_empty()) {
                for position in 0..self.polygons.len() {
                    for wedge in wedges.get(graph.grid.polygon(self.polygons[position])) {
                        let corner = &graph.corners[wedge.corner as usize];
                        let way = corner.point.to(self.ends[direction]);
                        if is_between(wedge.rays, way) & corner.is_tangent(way) {
                            self.offer(
                                graph,
                                direction,
                                NONE,
                                wedge.corner,
                                way.fine().as_dvec2().length(),
                                false,
                            );
                        }
                    }
                }
                self.scanned = f64::INFINITY;
                continue;
            }
            let scan = &mut self.scans[direction];
            let is_one_tile = |polygons: &Vec<PolygonIndex>| {
                polygons.iter().all(|it| it.coord == polygons[0].coord)
            };
            let skips_dead_ends =
                self.overlay.added.is_empty() && self.end_polygons.iter().all(is_one_tile);
            scan.objective.end_tiles =
                skips_dead_ends.then(|| [0, 1].map(|end| self.end_polygons[end][0].coord));
            scan.objective.seen.clear();
            scan.begin(graph.baked.unfiltered(), points[direction], &self.polygons, self.scanned);
        }
    }

    /// The straight line is an edge like any other: it may be the answer, or show what is in the way.
    fn try_straight(&mut self, graph: &CornerGraph, real: FilteredGraph, points: [Fine; 2]) {
        let [starts, goals] = &self.end_polygons;
        let is_clear =
            Clearance::cast(&mut self.clearance.wanted, graph, &self.overlay, real, starts, points);
        if is_clear == Some(true)
            && goals.contains(&real.cast(real.ray_start(starts, points), points, &mut ()).0.index)
        {
            self.meet([NONE; 2], points[0].distance(points[1]));
        }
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
                if !self.settle(graph, real, !entry as u32) {
                    return Progress::Unsettled;
                }
            } else if self.clearance.wanted.is_empty() {
                self.pause /= 2;
                return self.read_back(graph, real, waypoints);
            } else if self.activate_wanted(graph, real) {
                self.begin_run(graph, real);
            } else {
                self.fail();
                return Progress::Unsettled;
            }
        }
        Progress::Searching
    }

    fn activate_wanted(&mut self, graph: &CornerGraph, real: FilteredGraph) -> bool {
        let (before, overlay) = (self.overlay.steps, &mut self.overlay);
        let is_done = self.clearance.wanted.iter().all(|&coord| {
            let is_active =
                graph.grid.cell(coord).is_some_and(|cell| overlay.cells[cell].is_active);
            is_active || (overlay.steps < self.credit && overlay.activate(graph, real, coord))
        });
        self.steps += self.overlay.steps - before;
        is_done
    }

    /// Lets both scans go on a little, towards the estimate `until`, and queues what they see.
    fn scan_further(&mut self, graph: &CornerGraph, until: f64) {
        self.scanned += self.stride;
        self.stride *= if until > self.scanned { 1.25 } else { 1.05 };
        for direction in [FORWARD, BACKWARD] {
            let scan = &mut self.scans[direction];
            scan.objective.bound = self.scanned;
            scan.advance(graph.baked.unfiltered(), usize::MAX);
            let mut seen = std::mem::take(&mut scan.objective.seen);
            self.steps += seen.len();
            for (index, rays) in seen.drain(..) {
                let number = graph.grid.polygon(index);
                graph
                    .on_polygon
                    .get(number)
                    .iter()
                    .for_each(|&corner| self.offer_seen(graph, direction, corner, rays));
                let mut position = 0;
                while let Some(&corner) =
                    self.overlay.on_polygon.get(&(number as u32)).and_then(|it| it.get(position))
                {
                    if self.overlay.points[corner as usize - graph.corners.len()].is_some() {
                        self.offer_seen(graph, direction, corner, rays);
                    }
                    position += 1;
                }
            }
            self.scans[direction].objective.seen = seen;
        }
        if self.scans.iter().all(|scan| scan.queue.is_empty()) {
            self.scanned = f64::INFINITY;
        }
    }

    #[inline(always)]
    fn offer_seen(
        &mut self,
        graph: &CornerGraph,
        direction: usize,
        corner: u32,
        rays: [Offset; 2],
    ) {
        let seen = self.overlay.corner(graph, corner);
        let way = self.ends[direction].to(seen.point);
        if is_between(rays, way) & seen.is_tangent(way) {
            let (cost, label) =
                (way.fine().as_dvec2().length(), self.labels[corner as usize][direction]);
            // Several polygons show the same corner.
            if label.run != self.run || label.cost != cost {
                self.offer(graph, direction, NONE, corner, cost, false);
            }
        }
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
        let label = &mut self.labels[corner as usize][direction];
        if label.run != self.run {
            *label = Label { run: self.run, settled: NONE, cost: f64::INFINITY };
        } else if cost > label.cost * (1.0 + ROUNDING) {
            return;
        }
        // Where anything has changed, an edge is not known to be clear until it leaves the queue.
        if self.overlay.clock == 0 {
            label.cost = label.cost.min(cost);
        }
        let (point, range) = match graph.corners.get(corner as usize) {
            Some(baked) => (baked.point, graph.range(corner)),
            None => {
                let added = &self.overlay.added[corner as usize - graph.corners.len()];
                (added.corner.point, added.range)
            }
        };
        let place = Place { centre: graph.origin + point.fine(), radius: 0.0, range };
        let estimate = self.scans[direction].objective.targets.of_place(&place, cost);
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

    /// The leg by which an arrival comes to its corner.
    #[inline(always)]
    fn leg(&self, graph: &CornerGraph, arrival: &Arrival) -> Offset {
        let before = self.arrivals.get(arrival.parent as usize);
        let from = before.map_or(self.ends[usize::from(arrival.direction)], |it| {
            self.overlay.corner(graph, it.corner).point
        });
        from.to(self.overlay.corner(graph, arrival.corner).point)
    }

    /// Takes an arrival that has left the queue. Returns false if the graph cannot be trusted.
    #[inline]
    fn settle(&mut self, graph: &CornerGraph, real: FilteredGraph, index: u32) -> bool {
        let arrival @ Arrival { cost, corner, .. } = self.arrivals[index as usize];
        let direction = usize::from(arrival.direction);
        let label = self.labels[corner as usize][direction];
        if cost > label.cost * (1.0 + ROUNDING) {
            return true;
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
                return true;
            }
        }
        let is_link_end = at.is_link_end();
        if self.overlay.clock > 0 && !arrival.is_by_link {
            let from = match self.arrivals.get(arrival.parent as usize) {
                Some(before) => EdgeEnd::Corner(before.corner),
                None => EdgeEnd::Given(self.ends[direction], &self.end_polygons[direction]),
            };
            if !self.clearance.is_clear(graph, &mut self.overlay, real, from, corner) {
                return true;
            }
            if self.clearance.is_pinched(graph, &mut self.overlay, real, corner) {
                return false;
            }
        }
        if rival.is_some() {
            self.ties.push(at.point);
            return true;
        }
        self.reopened += usize::from(label.settled != NONE);
        if self.reopened > self.labels.len() {
            return false;
        }
        self.labels[corner as usize][direction] = Label { run: self.run, settled: index, cost };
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
            return true;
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
        true
    }

    fn meet(&mut self, pair: [u32; 2], cost: f64) {
        if cost < self.best * (1.0 - ROUNDING) {
            self.meetings.clear();
            self.best = cost;
        }
        self.meetings.extend((cost <= self.best * (1.0 + ROUNDING)).then_some(pair));
    }

    /// An arrival and those before it.
    fn chain(&self, last: u32) -> impl Iterator<Item = &Arrival> {
        std::iter::successors(self.arrivals.get(last as usize), |it| {
            self.arrivals.get(it.parent as usize)
        })
    }

    /// Sets `waypoints` to the path, goal first, unless there is none or another is as short.
    fn read_back(
        &mut self,
        graph: &CornerGraph,
        real: FilteredGraph,
        waypoints: &mut Vec<Waypoint>,
    ) -> Progress {
        let Some(&[forward, backward]) = self.meetings.first() else { return Progress::Unsettled };
        // The corners from the goal to the start, each with whether the path leaves it by a link.
        let mut corners = std::mem::take(&mut self.corners);
        corners.clear();
        corners.extend(self.chain(backward).skip(1).map(|it| (it.corner, false)));
        corners.reverse();
        let mut leaves_by_link = false;
        corners.extend(
            self.chain(forward)
                .map(|it| (it.corner, std::mem::replace(&mut leaves_by_link, it.is_by_link))),
        );
        self.line.clear();
        self.line.push(self.ends[BACKWARD]);
        self.line.extend(corners.iter().map(|it| self.overlay.corner(graph, it.0).point));
        self.line.push(self.ends[FORWARD]);
        self.corners = corners;

        let is_on_path = |point: Offset| {
            self.line.windows(2).any(|leg| {
                let (behind, ahead) = (point.to(leg[0]), point.to(leg[1]));
                behind.cross(ahead) == 0 && behind.dot(ahead) <= 0
            })
        };
        let links = |pair: &[u32; 2]| self.chain(pair[FORWARD]).filter(|it| it.is_by_link).count();
        let is_same_path = |pair: &[u32; 2]| {
            let mut corners = pair.iter().flat_map(|&last| self.chain(last));
            links(pair) == links(&[forward, backward])
                && corners.all(|it| is_on_path(self.overlay.corner(graph, it.corner).point))
        };
        if self.ties.iter().any(|&tie| is_on_path(tie))
            || !self.meetings[1..].iter().all(is_same_path)
        {
            return Progress::Unsettled;
        }

        for (position, &offset) in self.line.iter().enumerate() {
            let corner = self.corners.get(position.wrapping_sub(1)).copied();
            let is_as_baked = |index: &&PolygonIndex| {
                real.tiles.get(index.coord).is_some_and(|it| it.obstacles().is_empty())
            };
            let baked = corner
                .and_then(|it| graph.polygons.get(it.0 as usize))
                .filter(|_| self.overlay.clock == 0)
                .filter(is_as_baked);
            let polygons = match (corner, baked) {
                (_, Some(baked)) => std::slice::from_ref(baked),
                (Some((corner, _)), None) => {
                    real_polygons(graph, &self.overlay, real, corner, &mut self.polygons);
                    &self.polygons
                }
                (None, _) => &self.end_polygons[usize::from(position == 0)],
            };
            // At a pinch, the polygon must be on the side that the path comes from.
            let before = self.line[position..].iter().find(|&&it| it != offset).unwrap_or(&offset);
            let [point, before] = [offset, *before].map(|it| graph.origin + it.fine());
            let index = match polygons {
                [] => {
                    waypoints.clear();
                    return Progress::Unsettled;
                }
                [only] => *only,
                _ => real.ray_start(polygons, [point, before]).index,
            };
            let link = corner
                .filter(|it| it.1)
                .and_then(|it| self.overlay.added[it.0 as usize - graph.corners.len()].link);
            waypoints.push(Waypoint { point, index, link: link.map(|it| it.id) });
        }
        Progress::Found(self.best)
    }
}
