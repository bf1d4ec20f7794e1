//! The straight-line estimate of the way that is left, as a length on the cheapest ground.
//!
//! It is the least, over some *targets*, of the distance to the target plus what remains from
//! there. The targets are the goals and the starts of cheap links. Each tile gets a list of those
//! that can be the best somewhere in it, so that many targets cost little more than one.

use std::ops::Range;

use glam::{DVec2, Vec4};
use navtile_core::Fine;

use super::lanes::Points;
use crate::filter::Filter;
use crate::graph::FilteredGraph;
use crate::path::goals::Problem;

/// A link is a target only if it saves this share of the estimate at its start.
const MIN_SAVING: f64 = 0.01;

/// How many pairs of links are tried as one after the other. With more, the links that are furthest
/// from the goals are not chained, and the estimate may be too high there.
const MAX_CHAINED_PAIRS: usize = 1 << 17;

/// Up to this many targets are not worth a list for each tile.
const FEW_TARGETS: usize = 2;

/// Its point is in sub-steps from the search's start.
#[derive(Clone, Copy)]
struct Target {
    point: DVec2,
    /// It is negative for a range, which is reached before its middle.
    rest: f64,
}

impl Target {
    #[inline]
    fn estimate_from(&self, point: DVec2) -> f64 {
        (self.point.distance(point) + self.rest).max(0.0)
    }
}

/// One direction of a link that costs less than a walk of its span.
#[derive(Clone, Copy)]
struct Shortcut {
    ends: [Fine; 2],
    /// The length of cheapest ground that costs as much.
    length: f64,
}

/// A shortcut that is not yet a target.
#[derive(Clone, Copy)]
struct Candidate {
    start: Target,
    landing: DVec2,
    length: f64,
    /// It becomes a target if what remains from its start is less than this.
    worthwhile: f64,
}

#[derive(Clone, Default)]
pub struct Estimate {
    /// All the targets, and after them the lists of the tiles.
    targets: Vec<Target>,
    count: usize,
    shortcuts: Vec<Shortcut>,
    /// The links' revision, the least cost and the filter that the shortcuts were listed for.
    listed_for: (u64, f64, Filter),
    candidates: Vec<Candidate>,
}

impl Estimate {
    /// `least` is the cost of the cheapest ground.
    pub fn begin(&mut self, graph: FilteredGraph, problem: &Problem, least: f64) {
        self.targets.clear();
        self.targets.extend(problem.goals.all.iter().map(|goal| Target {
            point: (goal.point - problem.start).as_dvec2(),
            rest: -goal.radius,
        }));
        if !graph.off_mesh.is_empty() {
            self.list_shortcuts(graph, least);
            self.add_shortcuts(problem.start);
        }
        self.count = self.targets.len();
    }

    fn list_shortcuts(&mut self, graph: FilteredGraph, least: f64) {
        let (revision, old_least, filter) = &self.listed_for;
        if (*revision, *old_least, filter) == (graph.off_mesh.revision, least, graph.filter) {
            return;
        }
        self.listed_for = (graph.off_mesh.revision, least, graph.filter.clone());
        self.shortcuts.clear();
        graph.off_mesh.attachments.for_each(|_, attachments| {
            for attachment in attachments.iter().filter(|it| it.leads_out && it.is_primary) {
                let (Ok((_, landing)), area) = (attachment.other, attachment.link.link.area) else {
                    continue;
                };
                let (ends, cost) =
                    ([attachment.point, landing], attachment.cost * graph.filter.cost(area));
                if graph.filter.allows(area) && cost < least * ends[0].distance(ends[1]) {
                    self.shortcuts.push(Shortcut { ends, length: cost / least });
                }
            }
        });
        self.shortcuts.sort_unstable_by_key(|it| (it.ends, it.length.to_bits()));
    }

    /// Runs Dijkstra's algorithm backwards from the goals, over straight lines and shortcuts.
    fn add_shortcuts(&mut self, origin: Fine) {
        let Self { targets, shortcuts, candidates, .. } = self;
        candidates.clear();
        candidates.extend(shortcuts.iter().map(|&Shortcut { ends, length }| {
            let [point, landing] = ends.map(|end| (end - origin).as_dvec2());
            let start = Target { point, rest: length + best(targets, landing).1 };
            let worthwhile = (1.0 - MIN_SAVING) * best(targets, point).1;
            Candidate { start, landing, length, worthwhile }
        }));
        let is_worthwhile = |it: &Candidate| it.start.rest < it.worthwhile;
        for _ in 0..MAX_CHAINED_PAIRS / candidates.len().max(1) {
            let worthwhile = candidates.iter().enumerate().filter(|(_, it)| is_worthwhile(it));
            let nearest = worthwhile.min_by(|a, b| a.1.start.rest.total_cmp(&b.1.start.rest));
            let Some((position, _)) = nearest else { return };
            let target = candidates.swap_remove(position).start;
            targets.push(target);
            for other in candidates.iter_mut() {
                let rest = other.length + target.estimate_from(other.landing);
                other.start.rest = other.start.rest.min(rest);
                let without = (1.0 - MIN_SAVING) * target.estimate_from(other.start.point);
                other.worthwhile = other.worthwhile.min(without);
            }
        }
        targets.extend(candidates.iter().filter(|it| is_worthwhile(it)).map(|it| it.start));
    }

    /// Lists the targets that may be the best somewhere in a square.
    pub fn list_for(&mut self, low: DVec2, size: f64) -> Range<usize> {
        if self.count <= FEW_TARGETS {
            return 0..self.count;
        }
        let (centre, first) = (low + size / 2.0, self.targets.len());
        let (winner, _) = best(&self.targets[..self.count], centre);
        let bound = winner.estimate_from(centre) + size * std::f64::consts::SQRT_2;
        for position in 0..self.count {
            let target = self.targets[position];
            if target.estimate_from(centre) <= bound {
                self.targets.push(target);
            }
        }
        first..self.targets.len()
    }

    /// The estimate from the search's start.
    pub fn at_start(&self) -> f64 {
        best(&self.targets[..self.count], DVec2::ZERO).1
    }

    /// The point of the best of a list of targets, for a way from `point`.
    #[inline]
    pub fn aim(&self, list: Range<usize>, point: DVec2) -> DVec2 {
        match &self.targets[list] {
            [only] => only.point,
            targets => best(targets, point).0.point,
        }
    }

    /// The estimates from four points, each by way of the best of a list of targets.
    #[inline(always)]
    pub fn at(&self, list: Range<usize>, points: Points) -> Vec4 {
        let by_way_of = |target: &Target| {
            points.distance(Points::splat(target.point.as_vec2())) + target.rest as f32
        };
        let least = match &self.targets[list] {
            [only] => by_way_of(only),
            targets => targets.iter().map(by_way_of).fold(Vec4::MAX, Vec4::min),
        };
        least.max(Vec4::ZERO)
    }
}

#[inline(never)]
fn best(targets: &[Target], point: DVec2) -> (Target, f64) {
    let mut best = (targets[0], targets[0].estimate_from(point));
    for &target in &targets[1..] {
        let estimate = target.estimate_from(point);
        if estimate < best.1 {
            best = (target, estimate);
        }
    }
    best
}
