//! Lists the legs of all the taut paths that a finished search has found within a bound.

use std::cmp::Reverse;

use super::search::{Arrival, BACKWARD, CornerSearch, FORWARD};
use crate::graph::{CornerGraph, Offset};
use crate::path::NONE;
use crate::path::shortest::guide::{Guide, Leg, LegKind};

/// With more legs than this, the landmarks are the better guide.
const MAX_LEGS: usize = 512;

/// The first leg of a guide is the one that stays at the goal.
const AT_GOAL: u32 = 0;

impl CornerSearch {
    /// Fills `guide` with the paths that cost at most `bound`, unless they have too many legs.
    ///
    /// A leg is the last straight line or link of an arrival. From the meetings this follows both
    /// searches back towards their own ends. The *other part* of a path is what lies between an
    /// arrival and the end that it did not come from. Legs are taken in the order of that part's
    /// cost, as in Dijkstra's algorithm, so that each gets the cheapest.
    pub(super) fn list_legs(
        &mut self,
        graph: &CornerGraph,
        bound: f64,
        guide: &mut Guide,
    ) -> Option<()> {
        let [start, goal] = self.ends.map(|end| graph.origin + end.fine());
        guide.bound = bound;
        guide.legs.clear();
        guide.pairs.clear();
        guide.legs.push(Leg { from: goal, to: goal, kind: LegKind::Goal, rest: 0.0 });
        self.listed.clear();
        self.listed.push((NONE, 0.0));
        self.open.clear();
        for position in 0..self.meetings.len() {
            let (pair, cost) = self.meetings[position];
            if cost > bound {
                continue;
            }
            if pair[FORWARD] == NONE {
                guide.pairs.push([NONE, AT_GOAL]);
                guide.legs.push(Leg { from: start, to: goal, kind: LegKind::Fresh, rest: cost });
                self.listed.push((NONE, 0.0));
                continue;
            }
            let costs = pair.map(|it| self.arrivals[it as usize].cost);
            let legs =
                [FORWARD, BACKWARD].map(|it| self.list(graph, pair[it], costs[1 - it], guide));
            guide.pairs.push(legs);
        }
        while let Some(Reverse(entry)) = self.open.pop() {
            (guide.legs.len() <= MAX_LEGS).then_some(())?;
            let number = entry as u32;
            let (index, other) = self.listed[number as usize];
            // The leg has been queued again since, at a lower cost.
            if (other as f32).to_bits() != (entry >> 32) as u32 {
                continue;
            }
            let arrival = self.arrivals[index as usize];
            let direction = usize::from(arrival.direction);
            let Some(&parent) = self.arrivals.get(arrival.parent as usize) else {
                guide.pairs.push(if direction == FORWARD {
                    [NONE, number]
                } else {
                    [number, AT_GOAL]
                });
                continue;
            };
            let (at, other) =
                (self.overlay.corner(graph, parent.corner), other + arrival.cost - parent.cost);
            let mut next = self.labels[parent.corner as usize][direction].settled;
            while let Some(&earlier) = self.arrivals.get(next as usize) {
                if earlier.cost + other <= bound
                    && earlier.leads_on(&at, arrival.leg, arrival.link != NONE)
                    && !self.skips_a_corner(graph, &earlier)
                {
                    let leg = self.list(graph, next, other, guide);
                    guide.pairs.push(if direction == FORWARD {
                        [leg, number]
                    } else {
                        [number, leg]
                    });
                }
                next = earlier.next;
            }
        }
        Some(())
    }

    /// Whether an arrival grazes a corner that another comes from. The graph has both edges, and the
    /// one that stops at the corner stands for both.
    fn skips_a_corner(&self, graph: &CornerGraph, arrival: &Arrival) -> bool {
        let mut others = self.settled(arrival.corner, arrival.direction.into());
        others.any(|other| {
            let from = self.arrivals.get(other.parent as usize);
            other.leg.cross(arrival.leg) == 0
                && (1..arrival.leg.dot(arrival.leg)).contains(&other.leg.dot(arrival.leg))
                && (other.link, arrival.link) == (NONE, NONE)
                && other.cost <= arrival.cost * (1.0 + 1e-12)
                && from.is_some_and(|it| !self.overlay.corner(graph, it.corner).is_link_end())
        })
    }

    /// Lists and queues the leg of an arrival, for a path whose other part costs `other`, and gives
    /// its number. A leg that is listed already keeps the cheaper of the two paths.
    fn list(&mut self, graph: &CornerGraph, index: u32, other: f64, guide: &mut Guide) -> u32 {
        let arrival = self.arrivals[index as usize];
        let parent = self.arrivals.get(arrival.parent as usize);
        let at = self.overlay.corner(graph, arrival.corner);
        let (near, far) =
            (graph.origin + at.point.fine(), graph.origin + arrival.leg.to(at.point).fine());
        let kind = |corner: Option<u32>, way: Offset| match corner
            .map(|it| self.overlay.corner(graph, it))
        {
            _ if arrival.link != NONE => LegKind::Link,
            Some(corner) if !corner.is_link_end() => LegKind::Turn(corner.hands(way)),
            _ => LegKind::Fresh,
        };
        let leg = if usize::from(arrival.direction) == FORWARD {
            let rest = other + arrival.cost - parent.map_or(0.0, |it| it.cost);
            Leg { from: far, to: near, kind: kind(parent.map(|it| it.corner), arrival.leg), rest }
        } else {
            Leg {
                from: near,
                to: far,
                kind: kind(Some(arrival.corner), arrival.leg.reversed()),
                rest: arrival.cost,
            }
        };
        let mut number = arrival.listed as usize;
        if self.listed.get(number).is_none_or(|it| it.0 != index) {
            number = guide.legs.len();
            self.arrivals[index as usize].listed = number as u32;
            self.listed.push((index, f64::INFINITY));
            guide.legs.push(leg);
        }
        if other < self.listed[number].1 * (1.0 - 1e-12) {
            self.listed[number].1 = other;
            guide.legs[number] = leg;
            self.open.push(Reverse(u64::from((other as f32).to_bits()) << 32 | number as u64));
        }
        number as u32
    }
}
