//! The funnel algorithm, with exact tests: the counterpart of Detour's `findStraightPath`.

use navtile_core::Fine;
use navtile_core::geometry::{cross, dot};

use super::corridor::{Bend, Gate};

/// Sets `bends` to the shortest path through the gates that keeps to their crossings wherever the
/// cost changes.
pub fn pull_straight(gates: &[Gate], bends: &mut Vec<Bend>) {
    bends.clear();
    let mut apex = Bend::on(gates, 0, gates[0].crossing);
    bends.push(apex);
    while apex.gate + 1 < gates.len() {
        apex = next_bend(gates, &apex);
        bends.push(apex);
    }
}

/// One side of the funnel: the offset from the apex to the end of a gate.
#[derive(Clone, Copy)]
struct Ray {
    offset: Fine,
    gate: usize,
}

#[inline]
fn next_bend(gates: &[Gate], apex: &Bend) -> Bend {
    let turn_at = |ray: Ray| Bend::on(gates, ray.gate, apex.point + ray.offset);
    let mut funnel: Option<[Ray; 2]> = None;
    let mut position = apex.gate;
    loop {
        position += 1;
        let gate = &gates[position];
        let is_fixed = gate.rate != apex.rate || position + 1 == gates.len();
        let ends = if is_fixed { [gate.crossing; 2] } else { gate.ends };
        let [new_right, new_left] =
            ends.map(|end| Ray { offset: end - apex.point, gate: position });
        if let Some([right, left]) = &mut funnel {
            if cross(right.offset, new_right.offset) >= 0 {
                if cross(left.offset, new_right.offset) > 0 {
                    return turn_at(*left);
                }
                *right = new_right;
            }
            if cross(left.offset, new_left.offset) <= 0 {
                if cross(right.offset, new_left.offset) < 0 {
                    return turn_at(*right);
                }
                *left = new_left;
            }
        } else if cross(new_right.offset, new_left.offset) != 0
            || dot(new_right.offset, new_left.offset) > 0
        {
            // A gate that the apex lies on has been passed already, and bounds nothing.
            funnel = Some([new_right, new_left]);
        }
        if is_fixed {
            return turn_at(new_right);
        }
    }
}
