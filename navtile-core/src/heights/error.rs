//! Why samples make no heights.

use crate::Point;
use crate::cdt::CdtError;

/// Why [`Heights::triangulated`](crate::Heights::triangulated) refused its input.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum HeightsError {
    /// A sample lies beyond the span.
    #[error("the height sample at {0} is outside the tile")]
    Outside(Point),
    /// Two samples at one place disagree.
    #[error("there are two different heights at {0}")]
    TwoHeights(Point),
    /// A corner of the tile or the end of a crease has no sample.
    #[error("there is no height sample at {0}, which is a corner of the tile or ends a crease")]
    NoSample(Point),
    /// The samples do not fit in 16 bits above the lowest.
    #[error("the heights of a layer differ by {0} height steps, but the limit is 65,535")]
    TooTall(u32),
    /// There are more creases than any triangulation of the samples has edges.
    #[error("there are {0} creases, but the limit is three for each height sample")]
    TooManyCreases(usize),
    /// Creases cross, or one has no length.
    #[error("the heights cannot be triangulated: {0}")]
    Triangulation(#[from] CdtError),
}
