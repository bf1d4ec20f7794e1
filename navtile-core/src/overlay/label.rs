//! Labels both sides of each fragment with its area, from winding numbers, in one sweep towards
//! higher x.
//!
//! The sweep visits points by x and then by z, as if its line were slightly tilted. A fragment
//! along z therefore counts as the steepest, and its left side counts as above it.

use rustc_hash::FxHashMap;

use super::cache::{Cache, DirtyBox};
use super::pixel::{BoundaryPart, Fragment, Pixel};
use super::snap::Snapper;
use super::{Boundary, Ground, GroundTable, Outline, Role};
use crate::geometry::orient;

/// The boundaries that end at one hot pixel.
#[derive(Clone, Copy, Debug, Default)]
struct Arrivals {
    count: u32,
    latest: u32,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Sweep {
    /// The fragments that the sweep line may still cross, in no order.
    active: Vec<Fragment>,
    /// One winding number per role, just inside the bottom border.
    bottom: Vec<i32>,
    /// The same, at the place that is being labelled.
    windings: Vec<i32>,
    fresh: Vec<BoundaryPart>,
    arrivals: FxHashMap<Pixel, Arrivals>,
}

impl Sweep {
    /// Labels the fragments that `snapper` has just made in `dirty`. Gives the label of the
    /// window's lowest corner.
    pub fn label(
        &mut self,
        snapper: &Snapper,
        dirty: DirtyBox,
        cache: &mut Cache,
    ) -> Option<Ground> {
        self.active.clear();
        self.fresh.clear();
        self.bottom.clear();
        self.bottom.resize(cache.roles.len(), 0);

        let mut rises = snapper.rises.iter().peekable();
        let mut advance = |bottom: &mut [i32], x: i32| {
            while let Some(rise) = rises.next_if(|rise| rise.x <= x) {
                bottom[rise.channel as usize] += rise.delta;
            }
        };
        advance(&mut self.bottom, 0);
        let corner = cache.grounds.label(&cache.roles, &self.bottom);
        let mut passed = 0;
        for fresh in snapper.fragments.chunk_by(|a, b| a.from == b.from) {
            let from = fresh[0].from;
            while cache.fragments[passed].from < from {
                if cache.fragments[passed].to > from {
                    self.active.push(cache.fragments[passed]);
                }
                passed += 1;
            }
            let rest = &mut cache.fragments[passed..];
            let count = rest.iter().take_while(|fragment| fragment.from == from).count();
            advance(&mut self.bottom, from.point().x);
            self.wind_up_to(from);
            self.label_fan(&mut rest[..count], dirty, &cache.roles, &mut cache.grounds);
        }
        dirty.splice(&mut cache.pieces, &self.fresh, |piece| [piece.from, piece.to]);
        corner
    }

    /// Finds the winding numbers below the fragments that leave `pixel`.
    #[inline]
    fn wind_up_to(&mut self, pixel: Pixel) {
        self.windings.clone_from(&self.bottom);
        let mut kept = 0;
        for index in 0..self.active.len() {
            let fragment @ Fragment { from, to, channel, delta } = self.active[index];
            let is_below = (to > pixel) & (orient(from.point(), to.point(), pixel.point()) > 0);
            self.windings[channel as usize] += delta * i32::from(is_below);
            self.active[kept] = fragment;
            kept += usize::from(to > pixel);
        }
        self.active.truncate(kept);
    }

    /// Crosses the fragments that leave one pixel, lowest first.
    #[inline]
    fn label_fan(
        &mut self,
        fan: &mut [Fragment],
        dirty: DirtyBox,
        roles: &[Role],
        grounds: &mut GroundTable,
    ) {
        let from = fan[0].from;
        fan.sort_unstable_by(|a, b| 0.cmp(&orient(from.point(), a.to.point(), b.to.point())));
        let mut right = grounds.label(roles, &self.windings);
        for copies in fan.chunk_by(|a, b| a.to == b.to) {
            for fragment in copies {
                self.windings[fragment.channel as usize] += fragment.delta;
            }
            let (to, left) = (copies[0].to, grounds.label(roles, &self.windings));
            if (left != right) & dirty.meets(from.point(), to.point()) {
                self.fresh.push(BoundaryPart { from, to, left, right });
            }
            right = left;
        }
    }

    /// Turns the parts into boundaries. A part that only continues a boundary in a straight line is
    /// merged into it.
    pub fn join<L>(
        &mut self,
        pieces: &[BoundaryPart],
        corner: Option<Ground>,
        label: impl Fn(Ground) -> L,
        outline: &mut Outline<L>,
    ) {
        let boundaries = &mut outline.boundaries;
        boundaries.clear();
        self.arrivals.clear();
        for fan in pieces.chunk_by(|a, b| a.from == b.from) {
            let arrivals = self.arrivals.get(&fan[0].from).copied().unwrap_or_default();
            let passes = (arrivals.count == 1) & (fan.len() == 1);
            for &BoundaryPart { from, to: end, left, right } in fan {
                let (from, to) = (from.point(), end.point());
                let mut index = arrivals.latest as usize;
                if passes && orient(boundaries[index].from, from, to) == 0 {
                    boundaries[index].to = to;
                } else {
                    index = boundaries.len();
                    boundaries.push(Boundary {
                        from,
                        to,
                        left: left.map(&label),
                        right: right.map(&label),
                    });
                }
                let far = self.arrivals.entry(end).or_default();
                *far = Arrivals { count: far.count + 1, latest: index as u32 };
            }
        }
        for fan in boundaries.chunk_by_mut(|a, b| a.from == b.from) {
            fan.sort_unstable_by_key(|boundary| boundary.to);
        }
        outline.fill = corner.filter(|_| boundaries.is_empty()).map(label);
    }
}
