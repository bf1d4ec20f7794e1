//! The corridor of one walk, and the cheapest path that can be found in or near it.

use glam::DVec2;
use navtile_core::Fine;

use super::Finish;
use super::flip::Flipper;
use super::funnel::pull_straight;
use super::margin::Margins;
use super::refraction::best_share;
use crate::graph::{FilteredGraph, PolygonIndex};

/// A round that changes the cost by less than this share is the last.
const WORTHWHILE: f64 = 5e-4;
const MAX_ROUNDS: usize = 6;

/// An opening that the walk passes, or one of its ends as an opening of no width.
#[derive(Clone, Copy)]
pub struct Gate {
    /// Its right and its left end, as the walk sees them.
    pub ends: [Fine; 2],
    /// The polygon beyond it, and what a sub-step costs there.
    pub beyond: PolygonIndex,
    pub rate: f64,
    /// Where the path crosses it. This counts only if the cost changes here.
    pub crossing: Fine,
    /// For each end, whether the corridor is known to pass it on the better side.
    pub is_settled: [bool; 2],
}

impl Gate {
    pub fn new(ends: [Fine; 2], beyond: PolygonIndex, rate: f64) -> Self {
        Self { ends, beyond, rate, crossing: ends[0], is_settled: [false; 2] }
    }

    /// Moves the crossing to the point at this offset from the right end.
    pub fn cross_near(&mut self, offset: DVec2) {
        let run = (self.ends[1] - self.ends[0]).as_dvec2();
        self.cross_at(offset.dot(run) / run.length_squared());
    }

    /// Moves the crossing to where a line meets the gate, or nearest to its start if it never does.
    pub fn cross_on_line(&mut self, [from, to]: [Fine; 2]) {
        let [run, offset, heading] =
            [self.ends[1] - self.ends[0], from - self.ends[0], to - from].map(Fine::as_dvec2);
        match run.perp_dot(heading) {
            0.0 => self.cross_near(offset),
            slant => self.cross_at((offset.perp_dot(heading) / slant).clamp(0.0, 1.0)),
        }
    }

    /// Moves the crossing to a share of the way from the right end to the left. The ends are whole
    /// steps apart, so each 256th of the way is a point that lies exactly on the gate.
    fn cross_at(&mut self, share: f64) {
        const NOTCHES: i64 = Fine::PER_STEP;
        let notch = ((share * NOTCHES as f64 + 0.5) as i64).clamp(0, NOTCHES);
        let run = self.ends[1] - self.ends[0];
        self.crossing = self.ends[0] + Fine::new(run.x / NOTCHES * notch, run.z / NOTCHES * notch);
    }
}

/// A point of the path: an end, a crossing between two costs, or a vertex that it turns round.
#[derive(Clone, Copy)]
pub struct Bend {
    pub point: Fine,
    /// A polygon that contains it: as a rule, the one that the path arrives in.
    pub index: PolygonIndex,
    /// What a sub-step of the leg from here costs.
    pub rate: f64,
    /// The position of the gate that it lies on.
    pub gate: usize,
}

impl Bend {
    /// The cost of a leg from here that keeps to its ground.
    #[inline]
    pub fn cost_to(&self, point: Fine) -> f64 {
        self.rate * self.point.distance(point)
    }

    #[inline]
    pub fn on(gates: &[Gate], gate: usize, point: Fine) -> Self {
        let mut arrival = gate;
        if 0 < gate && gate + 1 < gates.len() {
            arrival -= 1;
            while arrival > 0 && gates[arrival].ends.contains(&point) {
                arrival -= 1;
            }
        }
        Self { point, index: gates[arrival].beyond, rate: gates[gate].rate, gate }
    }
}

/// What came of finishing a walk.
pub struct Finished {
    /// In sub-steps.
    pub cost: f64,
    /// Whether dear ground had no part in its shape.
    pub is_plain: bool,
}

#[derive(Clone, Default)]
pub struct Corridor {
    /// The start, the openings in order, and the end.
    pub gates: Vec<Gate>,
    /// The cheapest path so far.
    pub best: Vec<Bend>,
    /// Whether a path has crossed ground of two costs, or turned round a corner of a second.
    touches_other_costs: bool,
    bends: Vec<Bend>,
    flipper: Flipper,
}

impl Corridor {
    /// Makes the best path through the gates. `least` is the rate of the cheapest ground.
    pub fn finish(
        &mut self,
        graph: FilteredGraph,
        margins: &mut Margins,
        least: f64,
        finish: Finish,
    ) -> Finished {
        if finish == Finish::Rough {
            return Finished { cost: self.turn_on_every_gate(), is_plain: true };
        }
        let cost = self.refine(graph);
        let is_plain = !self.touches_other_costs && self.best.iter().all(|it| it.rate == least);
        let premium = if is_plain { 0.0 } else { margins.keep_off_borders(graph, &mut self.best) };
        Finished { cost: cost + premium, is_plain }
    }

    /// The cost of the best path in sub-steps, if each leg keeps to its ground.
    pub fn cost(&self) -> f64 {
        cost_of(&self.best)
    }

    /// Finds a path, and gives its cost in sub-steps.
    ///
    /// Moving a crossing may bring a corner into the way, so a round can make the path dearer
    /// before the next makes it cheaper.
    fn refine(&mut self, graph: FilteredGraph) -> f64 {
        // A flip may lead the corridor off dear ground, and leave the path on its border.
        self.touches_other_costs = self.gates.iter().any(|gate| gate.rate != self.gates[0].rate);
        let (mut least, mut previous) = (f64::INFINITY, f64::INFINITY);
        for rounds_left in (0..MAX_ROUNDS).rev() {
            pull_straight(&self.gates, &mut self.bends);
            let cost = cost_of(&self.bends);
            if cost < least {
                least = cost;
                self.best.clone_from(&self.bends);
            }
            if rounds_left == 0 || (previous - cost).abs() <= WORTHWHILE * cost {
                break;
            }
            previous = cost;
            let has_moved = self.refract();
            let flips = self.flipper.flip_all(graph, &mut self.gates, &self.bends);
            self.touches_other_costs |= flips.met_other_costs;
            if !has_moved && !flips.has_flipped {
                break;
            }
        }
        least
    }

    /// Takes the path through the gates' crossings as they are, and gives its cost in sub-steps.
    fn turn_on_every_gate(&mut self) -> f64 {
        let Self { gates, best, .. } = self;
        best.clear();
        best.extend((0..gates.len()).map(|gate| Bend::on(gates, gate, gates[gate].crossing)));
        cost_of(best)
    }

    /// Moves each crossing to its best place between its neighbours, forwards and then backwards.
    /// Tells whether any has moved.
    fn refract(&mut self) -> bool {
        let (inner, mut has_moved) = (1..self.bends.len() - 1, false);
        for position in inner.clone().chain(inner.rev().skip(1)) {
            let (before, after) = (self.bends[position - 1], self.bends[position + 1].point);
            let bend = &mut self.bends[position];
            if before.rate != bend.rate {
                let gate = &mut self.gates[bend.gate];
                let [right, left, from, to] = [gate.ends[0], gate.ends[1], before.point, after]
                    .map(|point| (point - bend.point).as_dvec2());
                gate.cross_at(best_share([right, left], [from, to], [before.rate, bend.rate]));
                has_moved |= bend.point != gate.crossing;
                bend.point = gate.crossing;
            }
        }
        has_moved
    }
}

fn cost_of(bends: &[Bend]) -> f64 {
    bends.windows(2).map(|leg| leg[0].cost_to(leg[1].point)).sum()
}
