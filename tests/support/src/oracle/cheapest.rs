//! The cheapest path over ground of unequal costs, by brute force: a search over points spaced along
//! every edge that two polygons share, whose best path is then refined. Its cost is that of a real
//! path, so it is never below the true least.
//!
//! `rates` holds what a unit of length costs on each polygon.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use navtile::{DVec2, Fine};

use super::Floor;

/// Each pass of the refinement looks this share as far as the one before.
const NARROWING: f64 = 0.85;
const REFINEMENTS: usize = 50;

/// A stretch of edge that two convex polygons share.
#[derive(Clone, Copy)]
pub struct SharedEdge {
    pub ends: [DVec2; 2],
    pub polygons: [usize; 2],
}

/// A start or a goal, and the polygons that contain it.
pub struct PathEnd {
    pub point: DVec2,
    pub polygons: Vec<usize>,
}

/// A point that a path may pass, the edge that it may move along, and how far the next sample is.
#[derive(Clone, Copy)]
struct Sample {
    point: DVec2,
    edge: SharedEdge,
    spacing: f64,
}

/// A point of a path, and the rate on the way to it.
struct Waypoint {
    sample: Sample,
    rate: f64,
}

/// How the search came to a sample.
#[derive(Clone, Copy)]
struct Visit {
    cost: f64,
    parent: Option<usize>,
    /// The polygon between the parent and the sample.
    across: usize,
    is_closed: bool,
}

pub struct Cheapest {
    rates: Vec<f64>,
    samples: Vec<Sample>,
    /// The samples on each polygon's outline.
    outlines: Vec<Vec<usize>>,
}

impl Cheapest {
    /// Cuts each edge into as many pieces as `pieces` gives for its length.
    pub fn new(
        rates: Vec<f64>,
        edges: impl IntoIterator<Item = SharedEdge>,
        pieces: impl Fn(f64) -> u32,
    ) -> Self {
        let mut this = Self { outlines: vec![Vec::new(); rates.len()], rates, samples: Vec::new() };
        for edge @ SharedEdge { ends: [from, to], .. } in edges {
            let (length, count) = (from.distance(to), pieces(from.distance(to)));
            for piece in 0..=count {
                let point = from.lerp(to, f64::from(piece) / f64::from(count));
                this.add(
                    Sample { point, edge, spacing: length / f64::from(count) },
                    &edge.polygons,
                );
            }
        }
        this
    }

    /// The costs in sub-steps from the first of `ends` to each of the others, with every shared edge
    /// of a floor cut into `pieces`.
    pub fn on_floor(floor: &Floor, rates: &[f64], pieces: u32, ends: &[Fine]) -> Vec<f64> {
        let ends = Vec::from_iter(ends.iter().map(|&end| PathEnd {
            point: end.as_dvec2(),
            polygons: (0..rates.len()).filter(|&it| floor.polygons[it].contains(end)).collect(),
        }));
        Self::new(rates.to_vec(), floor.shared_edges(), |_| pieces).costs(&ends[0], &ends[1..])
    }

    fn add(&mut self, sample: Sample, polygons: &[usize]) {
        polygons.iter().for_each(|&polygon| self.outlines[polygon].push(self.samples.len()));
        self.samples.push(sample);
    }

    /// The least cost to each goal, which is infinite where there is no path.
    pub fn costs(&mut self, start: &PathEnd, goals: &[PathEnd]) -> Vec<f64> {
        let first = self.samples.len();
        let ends = || std::iter::once(start).chain(goals);
        for PathEnd { point, polygons } in ends() {
            let edge = SharedEdge { ends: [*point; 2], polygons: [polygons[0]; 2] };
            self.add(Sample { point: *point, edge, spacing: 0.0 }, polygons);
        }
        let visits = self.search(first, start, goals);
        let costs = (first + 1..self.samples.len()).map(|goal| match visits[goal].is_closed {
            true => self.refined_cost(&visits, goal),
            false => f64::INFINITY,
        });
        let costs = costs.collect();
        self.samples.truncate(first);
        ends().flat_map(|end| &end.polygons).for_each(|&it| _ = self.outlines[it].pop());
        costs
    }

    /// A* from the sample `first` to all that follow it, with an estimate that is never too high.
    fn search(&self, first: usize, start: &PathEnd, goals: &[PathEnd]) -> Vec<Visit> {
        let least = self.rates.iter().copied().fold(f64::INFINITY, f64::min);
        let estimate = |point: DVec2| match goals {
            [goal] => least * goal.point.distance(point),
            _ => 0.0,
        };
        let unseen = Visit { cost: f64::INFINITY, parent: None, across: 0, is_closed: false };
        let (mut visits, mut goals_left) = (vec![unseen; self.samples.len()], goals.len());
        visits[first].cost = 0.0;
        // The bits of floats that are not negative sort as the floats do.
        let mut open = BinaryHeap::from([Reverse((0, first))]);
        while let Some(Reverse((_, node))) = open.pop().filter(|_| goals_left > 0) {
            let (here, visit) = (&self.samples[node], visits[node]);
            visits[node].is_closed = true;
            if visit.is_closed || node > first {
                goals_left -= usize::from(!visit.is_closed);
                continue;
            }
            let polygons = if node == first { &start.polygons[..] } else { &here.edge.polygons };
            // The parent has already offered a straight way across the polygon between the two.
            for &across in polygons.iter().filter(|&&it| node == first || it != visit.across) {
                for &next in &self.outlines[across] {
                    if visits[next].is_closed {
                        continue;
                    }
                    let point = self.samples[next].point;
                    let cost = visit.cost + here.point.distance(point) * self.rates[across];
                    if cost < visits[next].cost {
                        visits[next] = Visit { cost, parent: Some(node), across, is_closed: false };
                        open.push(Reverse(((cost + estimate(point)).to_bits(), next)));
                    }
                }
            }
        }
        visits
    }

    fn refined_cost(&self, visits: &[Visit], goal: usize) -> f64 {
        let back = std::iter::successors(Some(goal), |&node| visits[node].parent);
        let mut path = Vec::from_iter(back.map(|node| Waypoint {
            sample: self.samples[node],
            rate: self.rates[visits[node].across],
        }));
        path.reverse();
        let reaches = std::iter::successors(Some(2.0), |reach| Some(reach * NARROWING));
        let costs = reaches.take(REFINEMENTS).map(|reach| refine(&mut path, reach));
        costs.fold(f64::INFINITY, f64::min)
    }
}

/// Moves all the points at once to the best of a few places along their edges, within `reach` times
/// the spacing there, and gives the path's cost.
fn refine(path: &mut [Waypoint], reach: f64) -> f64 {
    const SHIFTS: [f64; 5] = [0.0, -0.5, 0.5, -1.0, 1.0];
    let places = Vec::from_iter(path.iter().map(|waypoint| {
        let Sample { point, edge: SharedEdge { ends: [a, b], .. }, spacing } = waypoint.sample;
        SHIFTS.map(|by| a.move_towards(b, (a.distance(point) + by * reach * spacing).max(0.0)))
    }));
    let (mut spent, mut choices) = ([0.0; SHIFTS.len()], Vec::new());
    for (leg, waypoint) in places.windows(2).zip(&path[1..]) {
        let best = leg[1].map(|to| {
            let ways =
                (0..SHIFTS.len()).map(|k| (spent[k] + leg[0][k].distance(to) * waypoint.rate, k));
            ways.min_by(|a, b| a.0.total_cmp(&b.0)).expect("there are shifts")
        });
        spent = best.map(|(cost, _)| cost);
        choices.push(best.map(|(_, choice)| choice));
    }
    let mut choice = 0;
    for (at, before) in choices.iter().enumerate().rev() {
        choice = before[choice];
        path[at].sample.point = places[at][choice];
    }
    spent[0]
}

/// What a straight walk costs. Along a border, `side` picks one of the two rates.
pub fn leg_cost(floor: &Floor, rates: &[f64], [a, b]: [Fine; 2], side: fn(f64, f64) -> f64) -> f64 {
    let parts = floor.polygons.iter().zip(rates).filter_map(|(polygon, &rate)| {
        Some((polygon.clip(a, b)?.map(|(over, under)| over as f64 / under as f64), rate))
    });
    let parts = Vec::from_iter(parts);
    let mut cuts = Vec::from_iter(parts.iter().flat_map(|part| part.0));
    cuts.sort_by(f64::total_cmp);
    cuts.dedup();
    let stretch = |cut: &[f64]| {
        let over = parts.iter().filter(|part| part.0[0] <= cut[0] && cut[1] <= part.0[1]);
        (cut[1] - cut[0]) * over.map(|part| part.1).reduce(side).unwrap()
    };
    cuts.windows(2).map(stretch).sum::<f64>() * a.distance(b)
}
