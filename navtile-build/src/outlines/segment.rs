//! A directed edge in sub-steps.

use std::ops::RangeInclusive;

use navtile_core::{Fine, Overlay};

/// An edge with the inside of its shape on the left.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Segment {
    pub from: Fine,
    pub to: Fine,
}

impl Segment {
    /// An edge this long that comes near a window ends within the overlay's reach of it.
    const MAX_EXTENT: i64 = Overlay::REACH / 4;

    pub fn new(from: Fine, to: Fine) -> Self {
        Self { from, to }
    }

    pub fn direction(self) -> Fine {
        self.to - self.from
    }

    pub fn low(self) -> Fine {
        self.from.lower(self.to)
    }

    pub fn high(self) -> Fine {
        self.from.upper(self.to)
    }

    /// The longer side of its bounding box.
    pub fn extent(self) -> i64 {
        self.direction().x.abs().max(self.direction().z.abs())
    }

    pub fn reversed(self) -> Self {
        Self::new(self.to, self.from)
    }

    pub fn relative_to(self, origin: Fine) -> Self {
        Self::new(self.from - origin, self.to - origin)
    }

    /// Cuts it into pieces that the overlay can take, at the same points whichever way it runs.
    pub fn pieces(self) -> impl Iterator<Item = Self> {
        let count = self.extent() / Self::MAX_EXTENT + 1;
        let at = move |index: i64| {
            let mix = |from: i64, to: i64| {
                let way = i128::from(to - from) * i128::from(index);
                from + way.div_euclid(count.into()) as i64
            };
            Fine::new(mix(self.from.x, self.to.x), mix(self.from.z, self.to.z))
        };
        (0..count).map(move |index| Self::new(at(index), at(index + 1)))
    }

    /// Bounds on z for the part of a piece that lies between `left` and `right`.
    pub fn z_range(self, left: i64, right: i64) -> RangeInclusive<i64> {
        let (a, b) = (self.from.min(self.to), self.from.max(self.to));
        if a.x == b.x {
            return a.z..=b.z;
        }
        let z_at = |x: i64| a.z + ((x.clamp(a.x, b.x) - a.x) * (b.z - a.z)).div_euclid(b.x - a.x);
        let (first, last) = (z_at(left), z_at(right));
        first.min(last)..=first.max(last) + 1
    }
}
