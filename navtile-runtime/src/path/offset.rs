//! Offsets a path from its corners, for clearance, and so that each seed walks a line of its own.

use glam::DVec2;
use navtile_core::Fine;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::result::{Crossing, Path, PathOptions};
use crate::graph::{FilteredGraph, PolygonId};
use crate::spatial::Location;

/// The shares of a shift that are tried in turn, until both new legs are clear.
const TRIES: [f64; 3] = [1.0, 0.5, 0.25];

/// A leg gets a bend of its own if it is this many times as long as the variation.
const LONG_LEG: f64 = 8.0;

/// A shift may raise the cost of a unit of its legs this many times, which keeps it out of mud.
const MAX_COST_RATIO: f64 = 1.05;

#[derive(Clone, Copy)]
struct OffsetPoint {
    at: Location,
    /// The link that leaves from it.
    crossing: Option<Crossing>,
}

/// The scratch memory of offsetting.
#[derive(Clone, Default)]
pub struct Offsetter {
    points: Vec<OffsetPoint>,
    crossed: Vec<PolygonId>,
    corridor: Vec<PolygonId>,
}

/// The work on one path. Lengths and costs are in sub-steps.
struct Offsetting<'a> {
    graph: FilteredGraph<'a>,
    crossed: &'a mut Vec<PolygonId>,
    clearance: f64,
    variation: f64,
    seed: u64,
    /// What the limit leaves to spend.
    budget: f64,
    /// What the shifts have cost, once there is one.
    spent: Option<f64>,
}

impl Offsetter {
    pub fn offset(&mut self, graph: FilteredGraph, options: &PathOptions, path: &mut Path) {
        if options.clearance == 0.0 && options.variation == 0.0 {
            return;
        }
        let Self { points, crossed, .. } = self;
        points.clear();
        points.extend(path.locations(&graph).map(|(at, _)| OffsetPoint { at, crossing: None }));
        path.crossings.iter().for_each(|&it| points[it.point].crossing = Some(it));
        let budget = options.limit.map_or(f64::INFINITY, |limit| limit - path.cost);
        let [clearance, variation, budget] = [options.clearance, options.variation, budget]
            .map(|length| graph.settings.length_to_fine(length));
        let (seed, spent) = (options.seed, None);
        let mut work = Offsetting { graph, crossed, clearance, variation, seed, budget, spent };

        let mut before = points[0].at.point;
        for index in 1..points.len() - 1 {
            let [from, corner, to] = [index - 1, index, index + 1].map(|index| points[index]);
            if from.crossing.is_none() && corner.crossing.is_none() {
                let legs = [from.at, corner.at, to.at];
                points[index].at = work.widen(before, legs).unwrap_or(corner.at);
            }
            before = corner.at.point;
        }
        for index in (1..points.len()).rev() {
            if points[index - 1].crossing.is_none()
                && let Some(at) = work.bend(points[index - 1].at, points[index].at)
            {
                points.insert(index, OffsetPoint { at, crossing: None });
            }
        }
        if let Some(spent) = work.spent
            && self.find_corridor(graph).is_some()
        {
            self.write(graph, spent, path);
        }
    }

    fn find_corridor(&mut self, graph: FilteredGraph) -> Option<()> {
        self.corridor.clear();
        let mut at = self.points[0].at;
        self.corridor.push(at.polygon());
        for index in 1..self.points.len() {
            if self.points[index - 1].crossing.is_some() {
                at = self.points[index].at;
                self.corridor.push(at.polygon());
            } else {
                at = graph.sight([&at, &self.points[index].at], &mut self.crossed)?;
                self.points[index].at = at;
                self.corridor.extend(&self.crossed);
            }
        }
        self.corridor.dedup();
        Some(())
    }

    fn write(&self, graph: FilteredGraph, spent: f64, path: &mut Path) {
        path.polygons.set(&self.corridor, self.points.iter().map(|it| it.at.polygon()));
        path.points.clear();
        path.points.extend(self.points.iter().map(|it| it.at.position()));
        path.crossings.clear();
        let crossing =
            |(point, it): (usize, &OffsetPoint)| Some(Crossing { point, ..it.crossing? });
        path.crossings.extend(self.points.iter().enumerate().filter_map(crossing));
        let legs = self.points.windows(2).map(|leg| leg[0].at.point.distance(leg[1].at.point));
        path.length = graph.settings.length_to_world(legs.sum());
        path.cost += graph.settings.length_to_world(spent);
        path.is_cheapest = false;
    }
}

impl Offsetting<'_> {
    /// Moves a corner outwards. `before` is where the one before it was at first.
    fn widen(&mut self, before: Fine, legs: [Location; 3]) -> Option<Location> {
        let [_, corner, to] = legs.map(|at| at.point);
        let [arriving, leaving] =
            [corner - before, to - corner].map(|leg| leg.as_dvec2().normalize_or_zero());
        let outward = (arriving - leaving).try_normalize()?;
        // The legs of a sharp turn pass nearer to the wall than its tip does.
        let clearance = self.clearance / ((arriving + leaving).length() / 2.0).max(0.5);
        let room = self.room(&legs[1], outward, 2.0 * clearance + self.variation);
        let clearance = clearance.min(room / 2.0);
        self.shift(legs, outward * (clearance + self.random(corner) * (room - 2.0 * clearance)))
    }

    /// Finds a point to one side of the middle of a long leg.
    fn bend(&mut self, from: Location, to: Location) -> Option<Location> {
        let leg = (to.point - from.point).as_dvec2();
        if self.variation == 0.0 || leg.length() < LONG_LEG * self.variation {
            return None;
        }
        let middle = self.walk(&from, leg / 2.0);
        let share = 2.0 * self.random(middle.point) - 1.0;
        let aside = leg.perp().normalize() * share.signum();
        let room = self.room(&middle, aside, self.clearance + self.variation) - self.clearance;
        self.shift([from, middle, to], aside * share.abs() * room.max(0.0))
    }

    /// A number from 0 to 1 that only the seed and the point decide.
    fn random(&self, at: Fine) -> f64 {
        let hash = xxh3_64_with_seed([at.x, at.z].map(i64::to_le_bytes).as_flattened(), self.seed);
        (hash >> 11) as f64 / (1_u64 << 53) as f64
    }

    /// How far the floor goes on in a direction, up to `most`.
    fn room(&mut self, from: &Location, direction: DVec2, most: f64) -> f64 {
        // No passage is wider than this, and a longer ray could overflow the exact tests.
        let most = most.min(1024.0 * self.graph.settings.fine_span() as f64);
        self.walk(from, direction * most).point.distance(from.point).min(most)
    }

    /// Where a straight move ends.
    fn walk(&mut self, from: &Location, by: DVec2) -> Location {
        let (graph, to) = (self.graph, from.point + Fine::round(by.x, by.y));
        self.crossed.clear();
        let start = graph.polygon(from.polygon().index);
        let (polygon, wall) = graph.cast(start, [from.point, to], self.crossed);
        graph.location(&polygon, wall.map_or(to, |it| polygon.point_on_edge(it.edge, it.along)))
    }

    /// Moves the middle of three points as much of `by` as leaves both legs clear, and charges the
    /// difference in cost to the budget.
    fn shift(&mut self, [from, middle, to]: [Location; 3], by: DVec2) -> Option<Location> {
        let [old_length, old_cost] = self.measure([from, middle, to])?;
        TRIES.into_iter().find_map(|share| {
            let moved =
                Some(self.walk(&middle, by * share)).filter(|it| it.point != middle.point)?;
            let [length, cost] = self.measure([from, moved, to])?;
            let spent = self.spent.unwrap_or(0.0) + cost - old_cost;
            let is_affordable =
                spent <= self.budget && cost * old_length <= MAX_COST_RATIO * old_cost * length;
            is_affordable.then_some(moved).inspect(|_| self.spent = Some(spent))
        })
    }

    /// The length and the cost of two legs, if both are clear.
    fn measure(&mut self, points: [Location; 3]) -> Option<[f64; 2]> {
        points.windows(2).try_fold([0.0; 2], |[length, cost], leg| {
            self.graph.sight([&leg[0], &leg[1]], self.crossed)?;
            let line = [leg[0].point, leg[1].point];
            let leg_cost = self.graph.segment_cost(line, self.crossed.iter().copied());
            Some([length + line[0].distance(line[1]), cost + leg_cost])
        })
    }
}
