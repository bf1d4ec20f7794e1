//! Removes the floor on walls that are laid in courses. Each course is a step that the agent could
//! take, but together they are far steeper than any stairs.
//!
//! This runs after erosion and erodes nothing, so the floor at the foot and at the top stays.

use super::compact::{CompactHeightfield, CompactSpan, ERODED};
use super::config::StairLimit;

/// Erodes each corner at a step through which some line of floor is steeper than stairs can be.
pub(super) fn remove_cliffs(compact: &mut CompactHeightfield, limit: &StairLimit) {
    let spans = &compact.spans[..];
    let at = |index: u32| &spans[index as usize];
    for &corner in &compact.steps {
        if compact.eroded[corner as usize] != 0 {
            continue;
        }
        let line = Line { spans, start: corner, limit };
        let diagonal = std::f64::consts::SQRT_2;
        if line.is_cliff(1.0, |span| span.west, |span| span.east)
            || line.is_cliff(1.0, |span| span.south, |span| span.north)
            || line.is_cliff(diagonal, |span| at(span.west).south, |span| at(span.east).north)
            || line.is_cliff(diagonal, |span| at(span.west).north, |span| at(span.east).south)
        {
            compact.eroded[corner as usize] = ERODED;
        }
    }
}

/// A straight line of joined spans, in both directions from `start`.
struct Line<'a> {
    spans: &'a [CompactSpan],
    start: u32,
    limit: &'a StairLimit,
}

impl Line<'_> {
    /// Whether a point behind the start and one ahead of it differ in height by more than one step
    /// and the steepest stairs account for. The points are `spacing` voxels apart.
    fn is_cliff(
        &self,
        spacing: f64,
        back: impl Fn(&CompactSpan) -> u32,
        ahead: impl Fn(&CompactSpan) -> u32,
    ) -> bool {
        let (back, ahead) = (self.excess(spacing, back), self.excess(spacing, ahead));
        (back.below + ahead.above).max(back.above + ahead.below) > self.limit.step
    }

    fn excess(&self, spacing: f64, next: impl Fn(&CompactSpan) -> u32) -> Excess {
        let first = &self.spans[self.start as usize];
        let (mut span, mut distance, mut excess) = (first, 0.0, Excess::default());
        while distance < self.limit.reach && next(span) != 0 {
            span = &self.spans[next(span) as usize];
            distance += spacing;
            let (rise, allowed) = (f64::from(span.y - first.y), distance * self.limit.rise);
            excess.above = excess.above.max(rise - allowed);
            excess.below = excess.below.max(-rise - allowed);
        }
        excess
    }
}

/// How far half of a line gets above and below the steepest stairs from its start, in height steps.
#[derive(Default)]
struct Excess {
    above: f64,
    below: f64,
}
