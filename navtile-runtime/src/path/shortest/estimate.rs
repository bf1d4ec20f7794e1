//! The lower bound that orders a search for goals: the A* heuristic.
//!
//! A path goes straight on to a *target*, which is a goal or the start of a hop, and pays at least a
//! known rest from there. The estimate is the least over the targets. They are sorted so that all but
//! the first few can be ruled out or bounded together, and so no number of goals or links is a cliff.

use navtile_core::Fine;

use super::chains::{Chains, MAX_CHAINED_HOPS, shorten_roughly};
use super::cone::View;
use super::hops::{Hops, Place};
use super::tree::Root;
use crate::graph::{DistanceRange, PolygonView, TileGraph};
use crate::path::goals::{Problem, Rays, SearchGoal, through};

/// A search that ends within this many steps is not worth setting the landmarks up for.
const EARLY_STEPS: usize = 32;

/// For a cone, the targets after this many are bounded together. That bound is the same over a wide
/// area, and corners that it put in the wrong order would be expanded again, so they try more.
const MAX_TRIED_FOR_CONE: usize = 12;
const MAX_TRIED_FOR_CORNER: usize = 256;

/// Among more hops than this, those that can save less than this share of the path are not tried.
/// The greatest of their savings is taken off every estimate instead.
const MANY_HOPS: usize = 64;
const SMALL_GAIN: f64 = 0.01;

/// How many polygons are scanned round the goals, in all, for their ranges.
const GOAL_SCAN_STEPS: usize = 6;

#[derive(Clone, Copy)]
struct Target {
    place: Place,
    /// The least that a path pays from here on.
    rest: f64,
    /// The least that a whole path by way of this target costs.
    total: f64,
    /// The most by which this or any later target can undercut the first goal.
    gain: f64,
}

/// The estimate towards one end of a path.
#[derive(Default)]
pub struct Targets {
    /// The first is the most promising end. The others are sorted by their totals.
    list: Vec<Target>,
    /// The unit of the landmarks' distances, or zero while they are not used.
    unit: f64,
    /// The most by which the hops that were left out of the list can undercut the first.
    small_gain: f64,
}

impl Clone for Targets {
    fn clone(&self) -> Self {
        Self { list: self.list.clone(), ..*self }
    }

    fn clone_from(&mut self, other: &Self) {
        self.list.clone_from(&other.list);
        self.unit = other.unit;
        self.small_gain = other.small_gain;
    }
}

impl Targets {
    /// Takes the ends that a path may be after, and the hops, as targets with no gain yet.
    fn set(
        &mut self,
        unit: f64,
        ends: impl Iterator<Item = Target>,
        hops: impl Iterator<Item = Target>,
    ) {
        self.unit = unit;
        self.small_gain = 0.0;
        self.list.clear();
        self.list.extend(ends);
        let nearest =
            (0..self.list.len()).min_by(|&a, &b| self.list[a].total.total_cmp(&self.list[b].total));
        self.list.swap(0, nearest.unwrap_or(0));
        let end_count = self.list.len();
        self.list.extend(hops);
        let has_many = unit > 0.0 && self.list.len() - end_count > MANY_HOPS;
        let Some((first, others @ [_, ..])) = self.list.split_first_mut() else { return };
        for target in others {
            let Place { centre, radius, range } = target.place;
            let by_landmarks = f64::from(range.widest_gap(&first.place.range)) * unit;
            target.gain =
                (centre.distance(first.place.centre) + radius).max(by_landmarks) - target.rest;
        }
        let (small, mut position) = (if has_many { SMALL_GAIN * first.total } else { 0.0 }, 0);
        self.list.retain(|it| {
            position += 1;
            let is_kept = position == 1 || it.gain > if position > end_count { small } else { 0.0 };
            self.small_gain = self.small_gain.max(if is_kept { 0.0 } else { it.gain });
            is_kept
        });
        self.list[1..].sort_unstable_by(|a, b| a.total.total_cmp(&b.total));
        for position in (1..self.list.len() - 1).rev() {
            self.list[position].gain = self.list[position].gain.max(self.list[position + 1].gain);
        }
    }

    /// No path costs less than this.
    pub fn least(&self) -> f64 {
        self.list.iter().take(2).fold(f64::INFINITY, |least, it| least.min(it.total))
    }

    /// No path that comes to a place at this cost costs less than this in all.
    #[inline(always)]
    pub fn of_place(&self, here: &Place, cost: f64) -> f64 {
        self.least_over(
            MAX_TRIED_FOR_CORNER,
            #[inline(always)]
            |place| cost + here.gap(place, self.unit),
        )
    }

    /// The least over the targets of `reach`, which is the cost of a path up to a place, and the rest.
    #[inline(always)]
    fn least_over(&self, most_tried: usize, reach: impl Fn(&Place) -> f64) -> f64 {
        let direct = reach(&self.list[0].place);
        let mut least = direct - self.small_gain;
        for (tried, target) in self.list[1..].iter().enumerate() {
            let others = target.total.max(direct - target.gain);
            if others >= least || tried == most_tried {
                return least.min(others);
            }
            least = least.min(target.total.max(reach(&target.place) + target.rest));
        }
        least
    }

    /// No path through `root` costs less than this.
    #[inline]
    pub fn of_root(
        &self,
        graph: &TileGraph,
        hops: &Hops,
        polygon: &PolygonView,
        fan: Option<u16>,
        root: &Root,
    ) -> f64 {
        let mut here = Place::point(root.point);
        if let Some(landmarks) = graph.landmarks().filter(|_| self.unit > 0.0) {
            let ranges = polygon.loaded.fan_ranges(landmarks);
            here.range = ranges.get(fan).unwrap_or_else(|| {
                hops.range_of_group(polygon.index.coord)
                    .unwrap_or_else(|| ranges.at(landmarks, polygon, root.point))
            });
        }
        self.of_place(&here, root.cost)
    }

    /// No path from `root` through the part of edge `k` between `rays` costs less than this.
    #[inline]
    pub fn of_cone(
        &self,
        hops: Option<&Hops>,
        view: View,
        k: usize,
        root: &Root,
        rays: Rays,
    ) -> f64 {
        let edge = view.edge(k);
        let straight =
            |place: &Place| through(edge, rays, place.centre - root.point) - place.radius;
        let Some(landmarks) = view.tile.graph.landmarks().filter(|_| self.unit > 0.0) else {
            return self.least_over(MAX_TRIED_FOR_CONE, |place| root.cost + straight(place));
        };
        let (polygon, ranges) = (view.polygon(), view.tile.loaded.fan_ranges(landmarks));
        let range = |k: usize| {
            ranges
                .get(polygon.edges[k].corner().fan())
                .or_else(|| hops?.range_of_group(polygon.index.coord))
                .unwrap_or(DistanceRange::UNKNOWN)
        };
        let ends = [range(k), range(polygon.next_edge(k))];

        // Each end of the edge bounds the distance that is left from a point along it, less the way
        // to that end. The whole path is shortest where the two bounds meet.
        let (start, run) = (edge[0].as_dvec2(), (edge[1] - edge[0]).as_dvec2());
        let length = run.length();
        let crossing = |ray: Fine| start.perp_dot(ray.as_dvec2()) / ray.as_dvec2().perp_dot(run);
        let (right, left) = (crossing(rays[0]), crossing(rays[1]));
        self.least_over(
            MAX_TRIED_FOR_CONE,
            #[inline(always)]
            |place| {
                let first = f64::from(ends[0].gap(&place.range)) * self.unit;
                let second = f64::from(ends[1].gap(&place.range)) * self.unit;
                let along = (0.5 + 0.5 * (first - second) / length).max(right).min(left);
                let rest = (first - along * length).max(second - (1.0 - along) * length);
                let bend = start + run * along;
                // The straight line can only be the greater bound if it is so by way of this point.
                let can_be_greater = bend.distance_squared((place.centre - root.point).as_dvec2())
                    > rest * rest.abs();
                root.cost
                    + (bend.length() + rest).max(if can_be_greater { straight(place) } else { 0.0 })
            },
        )
    }
}

/// The point of a polygon that is nearest to a range's middle, and how far from that point the
/// polygon's part of the range can be.
fn part_in_circle(polygon: &PolygonView, goal: SearchGoal) -> (Fine, f64) {
    let point = polygon.closest(goal.point);
    let to_corners = polygon.edges.iter().map(|edge| polygon.point(edge.from).distance(point));
    // The polygon is convex, so it lies beyond the chord through that point. Rounding may have moved
    // the point by up to half a step.
    let rounding = Fine::PER_STEP as f64;
    let depth = (point.distance(goal.point) - rounding).max(0.0);
    let half_chord = ((goal.radius - depth) * (goal.radius + depth)).max(0.0).sqrt();
    (point, to_corners.fold(0.0, f64::max).min(half_chord + rounding))
}

#[derive(Clone, Default)]
pub struct Estimator {
    /// The estimates towards the goals, and back towards the start.
    pub targets: [Targets; 2],
    /// The least that a path with a hop costs.
    pub least_with_hop: f64,
    /// The least that a path over floor that was not measured costs.
    pub least_with_new_floor: f64,
    unit: f64,
    pub hops: Hops,
    goals: Vec<Place>,
    /// For each hop, the least cost of a path from the start to it, and from it to a goal.
    hop_costs: [Vec<f64>; 2],
    chains: Chains,
}

impl Estimator {
    /// Sets up the straight-line estimate, in time that is linear in the goals and the shortcuts.
    pub fn begin(&mut self, graph: &TileGraph, problem: &Problem) {
        self.hops.list_shortcuts(graph);
        self.unit = 0.0;
        self.goals.clear();
        let place = |goal: &SearchGoal| Place { radius: goal.radius, ..Place::point(goal.point) };
        self.goals.extend(problem.goals.all.iter().map(place));
        self.list_targets(&Place::point(problem.start), false);
    }

    /// After about this many steps, a search has cost as much as [`Self::sharpen`] would. Gives
    /// nothing if that would not help.
    pub fn steps_before_sharpening(&self, graph: &TileGraph) -> Option<usize> {
        let hops = self.hops.shortcuts.len().min(MAX_CHAINED_HOPS);
        (graph.landmarks().is_some() || graph.corners.is_some() || hops > 1)
            .then_some(EARLY_STEPS + hops * hops / 256)
    }

    /// Brings in the landmarks, and follows chains of hops.
    pub fn sharpen(&mut self, graph: &TileGraph, problem: &Problem) {
        if graph.landmarks().is_none() && self.hops.shortcuts.len() <= 1 {
            return;
        }
        let mut start = Place::point(problem.start);
        if let Some(landmarks) = graph.landmarks() {
            self.unit = landmarks.unit;
            self.hops.list_all(graph, landmarks);
            start.range = self.hops.range(graph, landmarks, &problem.starts, problem.start, 0);
            // With a corner graph, cones get only the short paths, which the scan would not pay for.
            let steps =
                if graph.corners.is_some() { 0 } else { GOAL_SCAN_STEPS / self.goals.len() };
            self.goals.iter_mut().for_each(|goal| goal.range = DistanceRange::EMPTY);
            for &(index, goal) in &problem.goals.polygons {
                let position = problem.goals.all.partition_point(|it| it.number < goal.number);
                let on_polygon = match goal.is_range() {
                    true => {
                        let (point, spread) = part_in_circle(&graph.polygon(index), goal);
                        let range = self.hops.range(graph, landmarks, &[index], point, 0);
                        range.widened(landmarks.units(spread))
                    }
                    false => self.hops.range(graph, landmarks, &[index], goal.point, steps),
                };
                self.goals[position].range = self.goals[position].range.union(&on_polygon);
            }
        }
        self.list_targets(&start, true);
    }

    fn list_targets(&mut self, start: &Place, follows_chains: bool) {
        let Self { targets, goals, hop_costs: [to_hop, from_hop], unit, .. } = self;
        let (hops, unit) = (if *unit > 0.0 { &self.hops.all } else { &self.hops.shortcuts }, *unit);
        let to_goal = |place: &Place| {
            goals.iter().fold(f64::INFINITY, |least, it| least.min(place.gap(it, unit)))
        };
        to_hop.clear();
        to_hop.extend(hops.iter().map(|hop| start.gap(&hop.from, unit)));
        from_hop.clear();
        from_hop.extend(hops.iter().map(|hop| to_goal(&hop.to)));
        if follows_chains && (2..=MAX_CHAINED_HOPS).contains(&hops.len()) {
            self.chains.shorten(hops, unit, [to_hop, from_hop]);
        } else {
            shorten_roughly(hops, to_hop);
            shorten_roughly(hops, from_hop);
        }

        let chains = || hops.iter().zip(to_hop.iter().zip(&*from_hop));
        let totals = chains().map(|(hop, (before, after))| (hop, before + hop.cost + after));
        self.least_with_hop = totals.clone().fold(f64::INFINITY, |least, it| least.min(it.1));
        let new_floor = totals.filter(|it| it.0.from.radius > 0.0).map(|it| it.1);
        self.least_with_new_floor = new_floor.reduce(f64::min).unwrap_or(0.0);
        let end = |place: Place, other: &Place| Target {
            place,
            rest: 0.0,
            total: other.gap(&place, unit).min(self.least_with_hop),
            gain: 0.0,
        };
        let via =
            |place, rest: f64, other: f64| Target { place, rest, total: rest + other, gain: 0.0 };
        let onward =
            chains().map(|(hop, (before, after))| via(hop.from, hop.cost + after, *before));
        targets[0].set(unit, goals.iter().map(|&goal| end(goal, start)), onward);
        if let [goal] = &goals[..]
            && (follows_chains || hops.len() <= 1)
        {
            let back =
                chains().map(|(hop, (before, after))| via(hop.to, hop.cost + before, *after));
            targets[1].set(unit, [end(*start, goal)].into_iter(), back);
        }
    }

    /// No path costs less than this.
    pub fn least(&self) -> f64 {
        self.targets[0].least()
    }
}
