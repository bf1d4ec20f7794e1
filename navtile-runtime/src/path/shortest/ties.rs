//! Decides between paths of equal length, which grids are full of.
//!
//! One line may be found several times, with and without a stop at each corner that it grazes. The
//! version with the longest last leg is kept, so its corridor does not depend on the order of the
//! search. Where different lines tie, the point is recorded, so that a search that used landmarks
//! can tell that it must run again without them.

use navtile_core::Fine;
use navtile_core::geometry::{cross, dot};

use super::tree::{Root, RootKind, SearchTree};

/// The share of a length that summing its legs in another order could change.
const ROUNDING: f64 = 1e-12;

/// Whether `b` lies on the way from `a` to `c`.
fn is_between(a: Fine, b: Fine, c: Fine) -> bool {
    cross(b - a, c - b) == 0 && dot(b - a, c - b) >= 0
}

impl SearchTree {
    /// Whether `root` is cheaper than the `best` one so far, which it then marks as dominated. A tie
    /// between different lines is added to `ties`.
    #[inline]
    pub(super) fn dominates(&mut self, root: &Root, best: u32, ties: &mut Vec<Fine>) -> bool {
        let best_cost = self.roots[best as usize].cost;
        let is_shorter = root.cost < best_cost * (1.0 - ROUNDING);
        if is_shorter {
            self.roots[best as usize].is_dominated = true;
        } else if root.cost <= best_cost * (1.0 + ROUNDING) {
            self.settle_tie(root, best, ties);
        }
        is_shorter
    }

    #[cold]
    fn settle_tie(&mut self, root: &Root, best: u32, ties: &mut Vec<Fine>) {
        let rival = self.roots[best as usize];
        if root.kind == RootKind::Landing || root.point != rival.point {
            return;
        }
        if self.last_turn(root) != self.last_turn(&rival) {
            return ties.push(root.point);
        }
        let order = |root: &Root| {
            let leg = root.point - self.roots[root.parent as usize].point;
            let step = self.steps[root.step as usize];
            (dot(leg, leg), step.index, self.steps.get(step.parent as usize).map(|it| it.index))
        };
        let is_goal = root.kind == RootKind::End;
        let [new, old] = [root, &rival].map(|root| self.steps[root.step as usize]);
        if order(root) > order(&rival) && (is_goal || new.index == old.index) {
            self.roots[best as usize].parent = root.parent;
            self.steps[rival.step as usize] = new;
        }
    }

    /// The root at which the path to `root` last changed direction, or its start.
    fn last_turn(&self, root: &Root) -> u32 {
        let mut index = root.parent;
        loop {
            let at = &self.roots[index as usize];
            match self.roots.get(at.parent as usize) {
                Some(before) if is_between(before.point, at.point, root.point) => index = at.parent,
                _ => return index,
            }
        }
    }

    /// Whether another line may be as short as the path to the root `last`.
    pub(super) fn has_an_equal(&self, last: u32, ties: &[Fine]) -> bool {
        let points = self.roots_backward(last).map(|root| root.point);
        let mut legs = points.clone().zip(points.skip(1));
        legs.any(|(to, from)| ties.iter().any(|&tie| is_between(from, tie, to)))
    }
}
