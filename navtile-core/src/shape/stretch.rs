//! Cuts a polyline into stretches, each of which is inflated as one convex ring.

use super::Inflater;
use crate::Fine;

impl Inflater {
    /// Visits each stretch of a polyline with three direction vectors: those of the edge before it,
    /// of the stretch itself and of the edge after it. They are zero beyond the ends of an open
    /// line.
    ///
    /// A stretch is one edge, or all the consecutive edges that stay in one square of the lattice.
    /// If such tiny edges were inflated one by one, their rings would cross a quadratic number of
    /// times. The stretches do not depend on the line's direction, or on where a closed one starts.
    pub fn stretches(points: &[Fine], is_closed: bool, mut each: impl FnMut(&[Fine], [Fine; 3])) {
        let mut line = points.to_vec();
        line.dedup();
        if is_closed && line.len() > 1 && line.first() == line.last() {
            line.pop();
        }
        let count = line.len();
        if is_closed && count > 1 {
            let around = |at: usize| [at + count - 1, at, at + 1].map(|at| line[at % count]);
            let start = (0..count).min_by_key(|&at| (carries_on(around(at)), line[at]));
            line.rotate_left(start.unwrap_or(0));
            line.push(line[0]);
        }
        let Some(last) = line.len().checked_sub(1) else { return };
        let run = |from: usize, to: usize| line[to] - line[from];
        let wrapped =
            |from, to| if is_closed && last > 0 { run(from, to) } else { Fine::default() };
        let ends = (1..last).filter(|&at| !carries_on([line[at - 1], line[at], line[at + 1]]));
        let mut start = 0;
        for end in ends.chain([last]) {
            let before = match start {
                0 => wrapped(last.saturating_sub(1), last),
                _ => run(start - 1, start),
            };
            let after = if end == last { wrapped(0, 1) } else { run(end, end + 1) };
            each(&line[start..=end], [before, run(start, end), after]);
            start = end;
        }
    }
}

/// Whether two consecutive edges belong to one stretch. An edge along a line of the lattice gets no
/// rounding margin, so it is grouped only with others along that line.
fn carries_on([a, b, c]: [Fine; 3]) -> bool {
    let square = |at: Fine| [at.x, at.z].map(|at| at.div_euclid(Fine::PER_STEP));
    let stays = |from: i64, to: i64| from == to && from % Fine::PER_STEP == 0;
    let lines = |from: Fine, to: Fine| [stays(from.x, to.x), stays(from.z, to.z)];
    square(a) == square(b) && square(b) == square(c) && lines(a, b) == lines(b, c)
}
