//! Pixels, and the stretches between them. A pixel is the half-open square that rounds to one
//! lattice point.

use super::Ground;
use crate::{Fine, Point};

pub(super) const HALF: i64 = Fine::PER_STEP / 2;

/// A pixel of the window, packed so that it sorts as its point does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Pixel(u32);

impl Pixel {
    #[inline]
    pub fn new(point: Point) -> Self {
        Self((point.x as u32) << 16 | point.z as u32)
    }

    #[inline]
    pub fn point(self) -> Point {
        Point::new((self.0 >> 16) as i32, (self.0 & 0xffff) as i32)
    }
}

/// The pixel of one end of a segment.
#[inline]
pub(super) fn pixel([x, z]: [i32; 2]) -> Point {
    const SHIFT: u32 = Fine::PER_STEP.ilog2();
    Point::new((x + HALF as i32) >> SHIFT, (z + HALF as i32) >> SHIFT)
}

/// A stretch of a segment between two hot pixels, `from < to`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Fragment {
    pub from: Pixel,
    pub to: Pixel,
    pub channel: u32,
    /// What crossing it from right to left adds to the channel's winding number.
    pub delta: i32,
}

/// A stretch between two hot pixels that has different labels on its two sides. Coincident
/// fragments make one.
#[derive(Clone, Copy, Debug)]
pub(super) struct BoundaryPart {
    pub from: Pixel,
    pub to: Pixel,
    pub left: Option<Ground>,
    pub right: Option<Ground>,
}
