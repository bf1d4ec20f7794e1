//! The errors of the triangulation's edits and of its validation.

use thiserror::Error;

use super::Cdt;
use crate::Point;

/// Why an edit was refused.
#[derive(Clone, Copy, Debug, Error, PartialEq, Eq)]
#[non_exhaustive]
pub enum CdtError {
    /// A corner of the rectangle is beyond [`Cdt::LIMIT`].
    #[error("corner {point} is out of range: coordinates must be within ±{}", Cdt::LIMIT)]
    OutOfRange {
        /// The corner.
        point: Point,
    },
    /// The rectangle has no area.
    #[error("the rectangle from {min} to {max} is empty")]
    EmptyRectangle {
        /// The corner given as the least.
        min: Point,
        /// The corner given as the greatest.
        max: Point,
    },
    /// A point is outside the rectangle.
    #[error("point {point} is outside the rectangle from {min} to {max}")]
    Outside {
        /// The point.
        point: Point,
        /// The rectangle's least corner.
        min: Point,
        /// The rectangle's greatest corner.
        max: Point,
    },
    /// A constraint's two ends are the same.
    #[error("a constraint starts and ends at {point}")]
    ZeroLength {
        /// Both ends.
        point: Point,
    },
    /// A constraint would cross another where there is no point.
    #[error("constraint {}-{} crosses the constrained edge {}-{}", new[0], new[1], crossed[0], crossed[1])]
    Crossing {
        /// The ends of the refused constraint.
        new: [Point; 2],
        /// The ends of an edge in its way, the lesser first.
        crossed: [Point; 2],
    },
    /// The point has been removed as often as it was inserted.
    #[error("point {point} is not inserted")]
    NotInserted {
        /// The point.
        point: Point,
    },
    /// The constraint has been released as often as it was enforced.
    #[error("constraint {}-{} is not enforced", ends[0], ends[1])]
    NotEnforced {
        /// Its ends.
        ends: [Point; 2],
    },
}

/// A broken invariant found by [`Cdt::validate`]. It means a bug in this library.
#[derive(Clone, Copy, Debug, Error, PartialEq, Eq)]
#[error("the triangulation is broken at {near}: {what}")]
pub struct Flaw {
    pub(super) near: Point,
    pub(super) what: &'static str,
}
