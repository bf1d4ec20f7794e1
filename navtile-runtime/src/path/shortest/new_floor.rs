//! Bounds the cost of a path over floor that the index does not know. The corner graph can settle
//! only the paths that are shorter than that.

use super::hops::{Hops, Place};

/// Pairs of stretches grow with the square of a border, so a longer one counts as a whole.
const MAX_STRETCHES: usize = 96;

/// No path between two `ends` that crosses the group of unmeasured tiles which is hop `group` costs
/// less than this, or it gives zero. `hop_costs` bound the way to each hop, and from each to the goal.
///
/// As a hop, a group costs nothing to cross. This charges the straight line from where the path first
/// enters it to where it last leaves.
pub fn least_across(
    hops: &Hops,
    group: usize,
    ends: [&Place; 2],
    hop_costs: [&[f64]; 2],
    unit: f64,
) -> f64 {
    let border = hops.border(group);
    // A link may end inside the group, or cut the way between its borders short.
    if border.len() > MAX_STRETCHES || hops.all.iter().any(|hop| hop.from.radius == 0.0) {
        return 0.0;
    }
    let whole = &hops.all[group].from;
    let [before, after] = [0, 1].map(|side| {
        let others = hops.all.iter().zip(hop_costs[side]).enumerate().filter(|it| it.0 != group);
        let by_hops = others.fold(f64::INFINITY, |least, (_, (hop, cost))| {
            least.min(cost + hop.cost + whole.gap([&hop.to, &hop.from][side], unit))
        });
        let mut costs = [f64::INFINITY; MAX_STRETCHES];
        for (cost, (_, stretch)) in costs.iter_mut().zip(border) {
            *cost = by_hops.min(ends[side].gap(stretch, unit));
        }
        costs
    });
    let mut least = f64::INFINITY;
    for (before, (_, entry)) in before.iter().zip(border) {
        for (after, (_, exit)) in after.iter().zip(border) {
            if before + after < least {
                least = least.min(before + entry.gap(exit, 0.0) + after);
            }
        }
    }
    least
}
