//! Tells which of an overlay's rings, before rounding, lie over a convex polygon.

use super::{Cache, InputEdge, Role};
use crate::geometry::{cross, ring_edges};
use crate::{Fine, Vertex};

/// How much of a polygon the rings of one role hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Cover {
    /// One of their edges runs through it.
    Part,
    Whole,
}

impl Cache {
    /// The roles of the latest input that hold some of a convex, counter-clockwise ring.
    pub fn covers(&self, ring: &[Vertex]) -> impl Iterator<Item = (Role, Cover)> {
        // The mean of the corners is inside. Everything is scaled by their count to keep it exact.
        let sum = ring.iter().fold(Fine::default(), |sum, &corner| sum + corner.into());
        let scaled = |at: Fine| Fine::new(at.x * ring.len() as i64, at.z * ring.len() as i64);
        self.roles.iter().zip(0..).filter_map(move |(&role, channel)| {
            let mut winding = 0;
            for edge in self.segments.iter().filter(|edge| edge.channel == channel) {
                if runs_through(edge, ring) {
                    return Some((role, Cover::Part));
                }
                let [from, to] = edge.ends().map(scaled);
                if from.x <= sum.x && sum.x < to.x && cross(to - from, sum - from) > 0 {
                    winding += edge.delta;
                }
            }
            (winding > 0).then_some((role, Cover::Whole))
        })
    }
}

/// Whether the edge meets the inside of a convex, counter-clockwise ring.
fn runs_through(edge: &InputEdge, ring: &[Vertex]) -> bool {
    let [from, to] = edge.ends();
    let mut sides = ring.iter().map(|&corner| cross(to - from, Fine::from(corner) - from));
    sides.clone().any(|side| side < 0)
        && sides.any(|side| side > 0)
        && ring_edges(ring).all(|(a, b)| {
            let (a, b) = (Fine::from(a), Fine::from(b));
            cross(b - a, from - a) > 0 || cross(b - a, to - a) > 0
        })
}
