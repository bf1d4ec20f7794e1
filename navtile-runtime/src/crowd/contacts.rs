//! Parts the discs that would overlap after a sub-step, by Jacobi passes on their positions (Weiss
//! et al., 2017). A pass reads only the one before, so neither order nor threads show in the result.

use glam::DVec2;

use super::member::Member;
use super::steer::limited;

/// An agent's share of an overlap is at least this many times its depth over the reach, up to a half.
const DEPTH_RATE: f64 = 4.0;

#[derive(Clone, Copy)]
pub struct Contact {
    pub slot: u32,
    /// The part of an overlap that this agent removes.
    pub share: f32,
    /// The distance to keep between their centres.
    pub reach: f64,
}

/// Where a disc would like to be after a sub-step.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Target {
    pub position: DVec2,
    /// Most have none, and a pass then need not read the member.
    pub has_contacts: bool,
}

impl Member {
    /// Its position after one more pass over the `targets` of all discs.
    #[inline]
    pub fn resolve_contacts(&self, targets: &[Target]) -> DVec2 {
        let target = targets[self.id.slot as usize].position;
        let (mut push, mut weight) = (DVec2::ZERO, 0.0);
        for &Contact { slot, share, reach } in &self.contacts {
            let away = target - targets[slot as usize].position;
            if away.length_squared() < reach * reach {
                let distance = away.length();
                let normal =
                    if distance > 0.0 { away / distance } else { parting(self.id.slot, slot) };
                let depth = reach - distance;
                // One that has the right of way must still stop for one that has nowhere to go.
                let share = f64::from(share).max((DEPTH_RATE * depth / reach).min(0.5));
                push += normal * (depth * share);
                weight += share;
            }
        }
        if weight == 0.0 {
            return target;
        }
        let (start, pushed) = (self.plan(), target + push / f64::max(weight, 1.0));
        self.walls.constrain(start, start + limited(pushed - start, self.max_move))
    }
}

/// The direction in which a disc leaves another that is at the same point. The other takes the
/// opposite one.
#[cold]
fn parting(own: u32, other: u32) -> DVec2 {
    let pair = u64::from(own.min(other)) << 32 | u64::from(own.max(other));
    let bits = xxhash_rust::xxh3::xxh3_64(&pair.to_le_bytes());
    let direction = DVec2::new(f64::from(bits as i32) + 0.5, f64::from((bits >> 32) as i32));
    direction.normalize() * if own < other { 1.0 } else { -1.0 }
}
