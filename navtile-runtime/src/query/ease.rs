//! Eases a path off its corners: for clearance, and so that each seed walks a line of its own.

use glam::DVec2;
use navtile_core::Fine;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::path::{Crossing, Path, PathOptions};
use crate::filter::Filter;
use crate::graph::{Location, PolygonId, TileGraph};

/// The shares of a shift that are tried in turn, until both new legs are clear.
const TRIES: [f64; 3] = [1.0, 0.5, 0.25];

/// A leg gets a bend of its own if it is this many times as long as the variation.
const LONG_LEG: f64 = 8.0;

/// A shift may raise the cost of a unit of its legs this many times: it does not wade into mud.
const DEARER: f64 = 1.05;

#[derive(Clone, Copy)]
struct Stop {
    at: Location,
    /// The link that leaves from it.
    crossing: Option<Crossing>,
}

/// The memory of the work.
#[derive(Default)]
pub struct Easer {
    stops: Vec<Stop>,
    crossed: Vec<PolygonId>,
    corridor: Vec<PolygonId>,
}

/// The work on one path. Lengths and costs are in sub-steps.
struct Easing<'a> {
    mesh: &'a TileGraph,
    filter: &'a Filter,
    crossed: &'a mut Vec<PolygonId>,
    clearance: f64,
    variation: f64,
    seed: u64,
    /// What the limit leaves to spend.
    budget: f64,
    /// What the shifts have cost, once there is one.
    spent: Option<f64>,
}

impl Easer {
    pub fn ease(
        &mut self,
        mesh: &TileGraph,
        filter: &Filter,
        options: &PathOptions,
        path: &mut Path,
    ) {
        if options.clearance == 0.0 && options.variation == 0.0 {
            return;
        }
        let Self { stops, crossed, .. } = self;
        stops.clear();
        stops.extend(path.stops(mesh).map(|(at, _)| Stop { at, crossing: None }));
        path.crossings.iter().for_each(|&it| stops[it.point].crossing = Some(it));
        let budget = options.limit.map_or(f64::INFINITY, |limit| limit - path.cost);
        let [clearance, variation, budget] = [options.clearance, options.variation, budget]
            .map(|length| mesh.settings.length_to_fine(length));
        let (seed, spent) = (options.seed, None);
        let mut work = Easing { mesh, filter, crossed, clearance, variation, seed, budget, spent };

        let mut before = stops[0].at.point;
        for index in 1..stops.len() - 1 {
            let [from, corner, to] = [index - 1, index, index + 1].map(|index| stops[index]);
            if from.crossing.is_none() && corner.crossing.is_none() {
                let legs = [from.at, corner.at, to.at];
                stops[index].at = work.widen(before, legs).unwrap_or(corner.at);
            }
            before = corner.at.point;
        }
        for index in (1..stops.len()).rev() {
            if stops[index - 1].crossing.is_none()
                && let Some(at) = work.bend(stops[index - 1].at, stops[index].at)
            {
                stops.insert(index, Stop { at, crossing: None });
            }
        }
        if let Some(spent) = work.spent
            && self.find_corridor(mesh, filter).is_some()
        {
            self.write(mesh, spent, path);
        }
    }

    fn find_corridor(&mut self, mesh: &TileGraph, filter: &Filter) -> Option<()> {
        self.corridor.clear();
        let mut at = self.stops[0].at;
        self.corridor.push(at.polygon());
        for leg in self.stops.windows(2) {
            if leg[0].crossing.is_some() {
                at = leg[1].at;
                self.corridor.push(at.polygon());
            } else {
                at = mesh.sight([&at, &leg[1].at], filter, &mut self.crossed)?;
                self.corridor.extend(&self.crossed);
            }
        }
        self.corridor.dedup();
        Some(())
    }

    fn write(&self, mesh: &TileGraph, spent: f64, path: &mut Path) {
        path.corridor.clone_from(&self.corridor);
        path.points.clear();
        path.points.extend(self.stops.iter().map(|stop| stop.at.position()));
        path.crossings.clear();
        let crossing = |(point, stop): (usize, &Stop)| Some(Crossing { point, ..stop.crossing? });
        path.crossings.extend(self.stops.iter().enumerate().filter_map(crossing));
        let legs = self.stops.windows(2).map(|leg| leg[0].at.point.distance(leg[1].at.point));
        path.length = mesh.settings.length_to_world(legs.sum());
        path.cost += mesh.settings.length_to_world(spent);
        path.is_cheapest = false;
    }
}

impl Easing<'_> {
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
        self.shift(legs, outward * (clearance + self.draw(corner) * (room - 2.0 * clearance)))
    }

    /// Finds a point to one side of the middle of a long leg.
    fn bend(&mut self, from: Location, to: Location) -> Option<Location> {
        let leg = (to.point - from.point).as_dvec2();
        if self.variation == 0.0 || leg.length() < LONG_LEG * self.variation {
            return None;
        }
        let middle = self.walk(&from, leg / 2.0);
        let share = 2.0 * self.draw(middle.point) - 1.0;
        let aside = leg.perp().normalize() * share.signum();
        let room = self.room(&middle, aside, self.clearance + self.variation) - self.clearance;
        self.shift([from, middle, to], aside * share.abs() * room.max(0.0))
    }

    /// A number from 0 to 1 that only the seed and the place decide.
    fn draw(&self, at: Fine) -> f64 {
        let hash = xxh3_64_with_seed([at.x, at.z].map(i64::to_le_bytes).as_flattened(), self.seed);
        (hash >> 11) as f64 / (1_u64 << 53) as f64
    }

    /// How far the floor goes on in a direction, up to `most`.
    fn room(&mut self, from: &Location, direction: DVec2, most: f64) -> f64 {
        // No passage is wider, and the exact arithmetic has its range.
        let most = most.min(1024.0 * self.mesh.settings.fine_span() as f64);
        self.walk(from, direction * most).point.distance(from.point).min(most)
    }

    /// Where a straight move ends.
    fn walk(&mut self, from: &Location, by: DVec2) -> Location {
        let (mesh, to) = (self.mesh, from.point + Fine::round(by.x, by.y));
        self.crossed.clear();
        let start = mesh.face(from.polygon().place);
        let (face, wall) = mesh.cast(start, [from.point, to], None, self.filter, self.crossed);
        mesh.location(&face, wall.map_or(to, |it| face.point_on_edge(it.edge, it.along)))
    }

    /// Moves the middle of three points as much of `by` as leaves both legs clear, and pays.
    fn shift(&mut self, [from, middle, to]: [Location; 3], by: DVec2) -> Option<Location> {
        let [old_length, old_cost] = self.measure([from, middle, to])?;
        TRIES.into_iter().find_map(|share| {
            let moved =
                Some(self.walk(&middle, by * share)).filter(|it| it.point != middle.point)?;
            let [length, cost] = self.measure([from, moved, to])?;
            let spent = self.spent.unwrap_or(0.0) + cost - old_cost;
            (spent <= self.budget && cost * old_length <= DEARER * old_cost * length).then(|| {
                self.spent = Some(spent);
                moved
            })
        })
    }

    /// The length and the cost of two legs, if both are clear.
    fn measure(&mut self, stops: [Location; 3]) -> Option<[f64; 2]> {
        stops.windows(2).try_fold([0.0; 2], |[length, cost], leg| {
            self.mesh.sight([&leg[0], &leg[1]], self.filter, self.crossed)?;
            let line = [leg[0].point, leg[1].point];
            let toll = self.mesh.toll(line, self.crossed, self.filter);
            Some([length + line[0].distance(line[1]), cost + toll])
        })
    }
}
