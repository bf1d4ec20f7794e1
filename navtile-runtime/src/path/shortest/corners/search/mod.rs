//! A* over the corner graph, from both ends at once.
//!
//! A path takes live edges first and dead ones last. So the search from the start follows only live
//! edges, the search from the goal follows only dead ones, backwards, and the path is the cheapest
//! meeting of the two. Each end finds its first corners with cones, as far as the estimate allows.
//!
//! Where the mesh is not as it was baked, the search also keeps the paths that are longer than the
//! shortest by no more than a *slack*.

mod arrivals;
mod ends;

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::RangeInclusive;

use navtile_core::Fine;

use super::overlay::Overlay;
use super::read_back::{PathPoint, has_all_floor};
use super::scan::FromEnd;
use crate::graph::{CornerGraph, FilteredGraph, Offset, PolygonIndex};
use crate::path::goals::Problem;
use crate::path::shortest::engine::ConeSearch;
use crate::path::shortest::estimate::Estimator;
use crate::path::shortest::guide::Guide;
use crate::path::trace::Waypoint;
pub(super) use arrivals::Arrival;
use arrivals::Label;

pub(super) const FORWARD: usize = 0;
pub(super) const BACKWARD: usize = 1;

/// Adding the ends of links pays only over many searches, so the overlay earns its work. It starts
/// with this many steps, and gains those of each cone search that had to do without it.
const FIRST_CREDIT: usize = 4_000;

/// The slack is this many steps and a share of the path's length. The share is about twice what
/// obstacles have lately added, within these bounds.
const SLACK_STEPS: f64 = 12.0;
const SLACK_SHARES: RangeInclusive<f64> = 0.002..=0.04;

/// Among dense posts there are very many nearly shortest paths. So a tally starts at this, gains one
/// for each corner's first arrival, loses two for each later one, and halves the slack when it runs out.
const SPARE_RIVALS: i32 = 96;

/// The graph pays if it settles or guides three searches in ten. Each failure adds the first number
/// to a tally, and each success takes off the second. Above the third, one search in eight tries it.
const DOUBT_PER_FAILURE: u32 = 3;
const DOUBT_PER_SUCCESS: u32 = 7;
const MAX_DOUBT: u32 = 40;

/// Paths whose costs differ by less than this share may be equal.
pub(super) const TIE: f64 = 1e-9;

#[derive(Clone)]
pub enum Progress {
    Searching,
    /// It has found the one shortest path, at this cost.
    Found(f64),
    /// It has filled in the guide, with which the cone search must give the answer.
    Guided,
    /// The cone search must give the answer by itself.
    Unsettled,
}

#[derive(Clone, Default)]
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
    /// Whether the overlay has all the links, and the ends have been joined to the graph.
    has_begun: bool,
    /// The baked polygons that hold the start and the goal.
    baked_ends: [Vec<PolygonIndex>; 2],
    /// By how much `scanned` rises the next time that the scans go on.
    stride: f64,
    pub(super) arrivals: Vec<Arrival>,
    /// For each corner, its labels from the start and from the goal.
    pub(super) labels: Vec<[Label; 2]>,
    /// The number of this search, which tells its labels from those of earlier ones.
    run: u16,
    /// How often this run has settled a corner again, which only a falling estimate makes it do.
    reopened: usize,
    /// Each entry has the bits of an `f32` estimate above the complement of an arrival's index.
    pub(super) open: BinaryHeap<Reverse<u64>>,
    /// The least cost of a path so far, and the most that any may cost.
    pub(super) best: f64,
    limit: f64,
    /// In sub-steps. It may shrink during a search, which only drops paths that were kept so far.
    slack: f64,
    /// The share of a path's length that the next search's slack will be.
    slack_share: f64,
    /// How many more arrivals the slack may keep before it is halved.
    spare_rivals: i32,
    /// The pairs of arrivals that make a taut path, with its cost. The straight line has neither.
    pub(super) meetings: Vec<([u32; 2], f64)>,
    /// For each leg of the guide, its arrival and the least that the other part of its path costs.
    pub(super) listed: Vec<(u32, f64)>,
    pub(super) path: Vec<PathPoint>,
    pub(super) polygons: Vec<PolygonIndex>,
    /// The steps that the overlay has earned.
    credit: usize,
    searches: u64,
    /// The tally of failures that [`MAX_DOUBT`] is compared with.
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
        self.limit = limit.min(beyond_new_floor * (1.0 - 4.0 * TIE));
        self.best = f64::INFINITY;
        // New floor needs no slack, since no path within the limit crosses it.
        self.slack = match has_all_floor(graph, real) {
            true => 0.0,
            false => {
                SLACK_STEPS * Fine::PER_STEP as f64
                    + self.slack_share.max(*SLACK_SHARES.start()) * estimator.least()
            }
        };
        // The graph does not know the polygons of new floor, so no end may lie on one.
        let mut ends = problem.starts.iter().chain(problem.goals.polygons.iter().map(|it| &it.0));
        if self.limit <= estimator.least()
            || (real.unmeasured.len() > 0 && ends.any(|it| real.loaded(it.coord).is_unmeasured()))
            || (self.doubt > MAX_DOUBT && !self.searches.is_multiple_of(8))
        {
            return false;
        }
        if self.overlay.catch_up(graph, &real) > FIRST_CREDIT + self.credit {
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
        self.has_begun = false;
        self.spare_rivals = SPARE_RIVALS;
        true
    }

    /// No real path costs less than this, once the search is over.
    pub fn least(&self) -> f64 {
        self.best
    }

    /// Notes what a search cost that the graph did not settle.
    pub fn count_cone_steps(&mut self, steps: usize) {
        if self.overlay.is_missing_links() {
            self.credit += steps;
        }
    }

    /// Notes what the real path cost, after the graph had guided the search for it.
    pub fn count_detour(&mut self, cost: f64) {
        let wanted = 2.0 * (cost - self.best) / self.best;
        self.slack_share = (0.97 * self.slack_share).max(wanted).min(*SLACK_SHARES.end());
    }

    /// Notes whether the graph's work led to the answer.
    pub fn count_outcome(&mut self, is_settled: bool) {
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
        guide: &mut Guide,
    ) -> Progress {
        while self.steps < steps && !self.has_begun {
            let Some(spent) = self.overlay.add_missing(graph, &real) else {
                self.has_begun = true;
                if self.overlay.is_missing_links() || !self.begin_ends(graph, real) {
                    return Progress::Unsettled;
                }
                break;
            };
            self.steps += spent;
            self.credit = self.credit.saturating_sub(spent);
        }
        while self.steps < steps {
            let bound = self.bound();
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
            } else if self.best > self.limit {
                self.count_outcome(false);
                return Progress::Unsettled;
            } else if self.read_back(graph, real, waypoints, guide).is_some() {
                self.count_outcome(true);
                return Progress::Found(self.best);
            } else {
                waypoints.clear();
                return self.fill_guide(graph, guide);
            }
        }
        Progress::Searching
    }

    /// Lists the legs, with less slack if they are too many.
    fn fill_guide(&mut self, graph: &CornerGraph, guide: &mut Guide) -> Progress {
        while self.list_legs(graph, self.bound(), guide).is_none() {
            if self.slack < Fine::PER_STEP as f64 {
                self.count_outcome(false);
                return Progress::Unsettled;
            }
            self.slack /= 4.0;
        }
        Progress::Guided
    }

    /// The search is after all paths that cost at most this.
    #[inline(always)]
    fn bound(&self) -> f64 {
        (self.best + self.slack).min(self.limit) * (1.0 + 2.0 * TIE)
    }
}
