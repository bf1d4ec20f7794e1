//! Ways of equal length, which grids are full of.
//!
//! One line may be found several times, with and without a stop at each corner that it grazes. The
//! version with the longest last leg is kept, so its corridor does not depend on the order of the
//! search. Different lines are only noted.

use navtile_core::Fine;
use navtile_core::geometry::{cross, dot};

use super::{Kind, Root, Search};

/// The share of a length that summing its legs in another order could change.
const ROUNDING: f64 = 1e-12;

/// Whether `b` lies on the way from `a` to `c`.
fn is_between(a: Fine, b: Fine, c: Fine) -> bool {
    cross(b - a, c - b) == 0 && dot(b - a, c - b) >= 0
}

impl Search {
    /// Whether `root` is to replace the `best` one at its point.
    #[inline]
    pub(super) fn outdoes(&mut self, root: &Root, best: u32) -> bool {
        let best_cost = self.roots[best as usize].cost;
        let is_shorter = root.cost < best_cost * (1.0 - ROUNDING);
        if is_shorter {
            self.roots[best as usize].is_outdone = true;
        } else if root.cost <= best_cost * (1.0 + ROUNDING) {
            self.settle_tie(root, best);
        }
        is_shorter
    }

    #[cold]
    fn settle_tie(&mut self, root: &Root, best: u32) {
        let rival = self.roots[best as usize];
        if root.kind == Kind::Landing || root.point != rival.point {
            return;
        }
        if self.last_turn(root) != self.last_turn(&rival) {
            return self.ties.push(root.point);
        }
        let order = |root: &Root| {
            let leg = root.point - self.roots[root.parent as usize].point;
            let step = self.steps[root.step as usize];
            (dot(leg, leg), step.place, self.steps.get(step.parent as usize).map(|it| it.place))
        };
        let is_goal = self.arrival == Some(best);
        let [new, old] = [root, &rival].map(|root| self.steps[root.step as usize]);
        if order(root) > order(&rival) && (is_goal || new.place == old.place) {
            self.roots[best as usize].parent = root.parent;
            self.steps[rival.step as usize] = new;
        }
    }

    /// The root at which the way to `root` last changed direction, or its start.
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

    /// Whether another line may be as short as the one that was found.
    pub(super) fn has_an_equal(&self) -> bool {
        let points = self.roots_backward(self.arrival).map(|root| root.point);
        let mut legs = points.clone().zip(points.skip(1));
        legs.any(|(to, from)| self.ties.iter().any(|&tie| is_between(from, tie, to)))
    }
}
