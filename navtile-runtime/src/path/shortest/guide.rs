//! An almost perfect estimate for the cone search, from the baked floor's shortest paths.
//!
//! Obstacles and filters only take floor away. So a real path that costs at most some bound can be
//! pulled taut on the baked floor, and then costs no more. The corner graph lists the *legs* of all
//! the taut paths within that bound, which are few. What is left of the real path is at least the
//! straight line to the corner that its taut path turns round next, and that path's rest from there.
//!
//! A corner stops being the next when the real path crosses its *gate*: the line of the leg that
//! leaves the corner, drawn backwards from it. Each root keeps the legs whose gates it has yet to cross.

use glam::DVec2;
use navtile_core::Fine;
use navtile_core::geometry::cross;
use smallvec::SmallVec;

use super::tree::{Root, RootKind, SearchTree};
use crate::graph::{LEFT, RIGHT};
use crate::path::NONE;
use crate::path::goals::{Rays, aim};

/// One straight line follows at most this many legs past their gates. Beyond that it is estimated by
/// its own cost, or its root keeps every leg, and both are always safe.
const MAX_FOLLOWED: usize = 96;

/// A cone that comes within this many sub-steps of a gate may cross it. It allows for rounding.
const GATE_MARGIN: f64 = 0.01;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum LegKind {
    /// It leaves the start, or the far end of a link.
    Fresh,
    /// It leaves a corner, which has its wall on these hands.
    Turn([bool; 2]),
    Link,
    /// It stays at the goal.
    Goal,
}

/// One straight line or link of a taut path, in the direction from the start to the goal.
#[derive(Clone, Copy)]
pub struct Leg {
    pub from: Fine,
    pub to: Fine,
    pub kind: LegKind,
    /// The least cost from `from` to the goal by way of this leg.
    pub rest: f64,
}

#[derive(Clone, Default)]
pub struct Guide {
    pub legs: Vec<Leg>,
    /// Each pair is a leg and one that may follow it. A leg from the start follows [`NONE`].
    pub pairs: Vec<[u32; 2]>,
    /// The legs include those of every taut path that costs at most this, in sub-steps.
    pub bound: f64,
    /// Where the pairs of each leg start, and then those of the start.
    first_pairs: Vec<u32>,
    /// For each root that has been expanded, its run of `awaited`.
    runs: Vec<[u32; 2]>,
    /// The legs whose gates the roots have yet to cross.
    awaited: Vec<u32>,
}

type Legs = SmallVec<[u32; MAX_FOLLOWED]>;

impl Guide {
    /// Gets ready for a search, once the legs and the pairs are all there.
    pub fn begin(&mut self) {
        self.pairs.sort_unstable();
        self.pairs.dedup();
        self.first_pairs.clear();
        for (position, pair) in self.pairs.iter().enumerate() {
            let leg = (pair[0] as usize).min(self.legs.len());
            self.first_pairs.resize(self.first_pairs.len().max(leg + 1), position as u32);
        }
        self.first_pairs.resize(self.legs.len() + 2, self.pairs.len() as u32);
        self.runs.clear();
        self.awaited.clear();
    }

    /// The legs that may follow `leg`, or leave the start if that is [`NONE`].
    #[inline(always)]
    fn after(&self, leg: u32) -> impl Iterator<Item = u32> {
        let leg = (leg as usize).min(self.legs.len());
        let pairs = &self.pairs[self.first_pairs[leg] as usize..self.first_pairs[leg + 1] as usize];
        pairs.iter().map(|pair| pair[1])
    }

    #[inline(always)]
    fn awaited_by(&self, root: u32) -> &[u32] {
        let [first, end] = self.runs[root as usize];
        &self.awaited[first as usize..end as usize]
    }

    /// Visits the legs that are awaited after a straight line, given those before it. Returns false
    /// if there are too many to tell.
    #[inline(always)]
    fn follow(
        &self,
        before: &[u32],
        crosses_gate: impl Fn(&Leg, [bool; 2]) -> bool,
        mut each: impl FnMut(u32, &Leg),
    ) -> bool {
        let mut later = Legs::new();
        for position in 0.. {
            let next = before.get(position).or_else(|| later.get(position - before.len()));
            let Some(&number) = next else { break };
            let leg = &self.legs[number as usize];
            let is_passed = match leg.kind {
                LegKind::Fresh => true,
                LegKind::Turn(hands) => crosses_gate(leg, hands),
                LegKind::Link | LegKind::Goal => false,
            };
            if !is_passed {
                each(number, leg);
                continue;
            }
            for next in self.after(number) {
                if !later.contains(&next) {
                    later.push(next);
                }
            }
            if later.len() > MAX_FOLLOWED {
                return false;
            }
        }
        true
    }

    /// Visits the legs that a root awaits, each with the least cost of a path that way.
    #[inline(always)]
    fn awaited_at(&self, tree: &SearchTree, root: &Root, mut each: impl FnMut(u32, f64)) {
        let mut estimate = |number: u32, leg: &Leg| {
            each(number, root.cost + root.point.distance(leg.from) + leg.rest)
        };
        let is_whole = match root.kind {
            RootKind::Start => {
                self.follow(&Legs::from_iter(self.after(NONE)), |_, _| false, &mut estimate)
            }
            RootKind::Landing => {
                let is_taken = |leg: &Leg| leg.kind == LegKind::Link && leg.to == root.point;
                let taken = (0..).zip(&self.legs).filter(|it| is_taken(it.1));
                let onward = Legs::from_iter(taken.flat_map(|(number, _)| self.after(number)));
                self.follow(&onward, |_, _| false, &mut estimate)
            }
            _ => {
                let from = tree.root(root.parent).point;
                // The line from the parent crosses a gate if it goes from the wall's side of the
                // leg's line to the open side, and passes the corner with the wall on that hand.
                let crosses = |leg: &Leg, hands: [bool; 2]| {
                    let way = leg.to - leg.from;
                    let [near, far] = [from, root.point].map(|end| cross(way, end - leg.from));
                    let corner = cross(root.point - from, leg.from - from);
                    (hands[LEFT] & (near >= 0) & (far <= 0) & (corner >= 0))
                        | (hands[RIGHT] & (near <= 0) & (far >= 0) & (corner <= 0))
                };
                self.follow(self.awaited_by(root.parent), crosses, &mut estimate)
            }
        };
        if !is_whole {
            (0..).zip(&self.legs).for_each(|(number, leg)| estimate(number, leg));
        }
    }

    /// Notes which legs a root awaits, before its cones are cast.
    pub fn enter(&mut self, tree: &SearchTree, root: u32) {
        let mut awaited = Legs::new();
        self.awaited_at(tree, tree.root(root), |leg, estimate| {
            if estimate <= self.bound && !awaited.contains(&leg) {
                awaited.push(leg);
            }
        });
        self.runs.resize(self.runs.len().max(root as usize + 1), [0; 2]);
        let first = self.awaited.len() as u32;
        self.awaited.extend_from_slice(&awaited);
        self.runs[root as usize] = [first, self.awaited.len() as u32];
    }

    /// No path within the bound that passes through `root` costs less than this.
    #[inline]
    pub fn of_root(&self, tree: &SearchTree, root: &Root) -> f64 {
        let mut least = f64::INFINITY;
        self.awaited_at(tree, root, |_, estimate| least = least.min(estimate));
        least
    }

    /// The same for the paths from a root through the part of `edge` between `rays`. It is infinite
    /// if none of them is within the bound.
    #[inline]
    pub fn of_cone(&self, number: u32, root: &Root, edge: [Fine; 2], rays: Rays) -> f64 {
        let (start, run) = (edge[0].as_dvec2(), (edge[1] - edge[0]).as_dvec2());
        let ends @ [right, left] =
            rays.map(Fine::as_dvec2).map(|ray| ray * (start.perp_dot(run) / ray.perp_dot(run)));
        // This is the test of `awaited_at`, for any line from the root to the part of the edge.
        let may_cross = |leg: &Leg, hands: [bool; 2]| {
            let (corner, way) =
                ((leg.from - root.point).as_dvec2(), (leg.to - leg.from).as_dvec2());
            let near = corner.perp_dot(way);
            let [a, b] = [right, left].map(|end| way.perp_dot(end) + near);
            let margins = [way, corner].map(|it| GATE_MARGIN * it.abs().element_sum());
            let is_left = (near >= -margins[0])
                & (a.min(b) <= margins[0])
                & (right.perp_dot(corner).max(left.perp_dot(corner)) >= -margins[1]);
            let is_right = (near <= margins[0])
                & (a.max(b) >= -margins[0])
                & (right.perp_dot(corner).min(left.perp_dot(corner)) <= margins[1]);
            (hands[LEFT] & is_left) | (hands[RIGHT] & is_right)
        };
        let mut least = f64::INFINITY;
        let is_whole = self.follow(self.awaited_by(number), may_cross, |_, leg| {
            least = least.min(by_way_of(ends, run, (leg.from - root.point).as_dvec2()) + leg.rest);
        });
        let estimate = root.cost + if is_whole { least } else { 0.0 };
        if estimate <= self.bound { estimate } else { f64::INFINITY }
    }
}

/// The length of the shortest path from the origin to `goal` that touches the stretch between
/// `ends`, which lies along `run`.
#[inline(always)]
fn by_way_of(ends: [DVec2; 2], run: DVec2, goal: DVec2) -> f64 {
    let (bend, goal) = aim(ends, ends[0], run, goal);
    bend.length() + bend.distance(goal)
}
