//! Where a way between two points should touch a line.

use std::hint::select_unpredictable;

use glam::{DVec2, Vec4};

use super::lanes::{Points, Segments};

/// More steps than these gain next to nothing.
const NEWTON_STEPS: usize = 3;

/// One leg of the way. Its point is in the frame of the line, scaled by the line's length.
#[derive(Clone, Copy)]
struct Leg {
    along: f64,
    /// The point's distance from the line. It is never quite zero, so that it can be divided by.
    depth: f64,
    rate: f64,
}

/// The cheaper leg and the dearer. If both points lie on one side, the way is reflected.
#[inline(always)]
fn legs([from, to]: [DVec2; 2], points: [DVec2; 2], rates: [f64; 2]) -> [Leg; 2] {
    let [first, second] = [0, 1].map(|leg| Leg {
        along: (to - from).dot(points[leg] - from),
        depth: (to - from).perp_dot(points[leg] - from).abs() + 1e-3,
        rate: rates[leg],
    });
    select_unpredictable(first.rate < second.rate, [first, second], [second, first])
}

/// The first step of [`best_share`] in closed form, for four segments. It is exact if the rates are
/// equal. Each result is kept between `bounds`, in runs from the segment's start.
#[inline(always)]
pub fn rough_crossings(
    Segments { start, run }: Segments,
    [from, to]: [Points; 2],
    [before, after]: [Vec4; 2],
    [low, high]: [f32; 2],
) -> Points {
    let (from, to) = (from - start, to - start);
    let (alongs, depths) = ([run.dot(from), run.dot(to)], [run.cross(from), run.cross(to)]);
    let sorted = |[first, second]: [Vec4; 2]| {
        let is_rising = before.cmplt(after);
        (Vec4::select(is_rising, first, second), Vec4::select(is_rising, second, first))
    };
    let ((cheap_along, dear_along), (cheap_depth, dear_depth)) = (sorted(alongs), sorted(depths));
    // The small terms keep a point on the line, or ground that costs nothing, from dividing by zero.
    let ratio = (before.min(after) + 1e-9) / (before.max(after) + 1e-9);
    let (span, dear_depth) = (cheap_along - dear_along, ratio * (dear_depth.abs() + 1e-3));
    let depth = cheap_depth.abs() + 1e-3 + dear_depth;
    let divisor = (depth * depth + (1.0 - ratio * ratio) * span * span).sqrt();
    let runs = (dear_along * divisor + dear_depth * span) / (divisor * run.dot(run).max(Vec4::ONE));
    start + run * runs.max(Vec4::splat(low)).min(Vec4::splat(high))
}

/// The place for the cheapest way, where each point's leg has its own rate. The rates must differ.
/// It is a share of the way from the line's first point to its second, and may lie beyond either.
///
/// By Snell's law, the sines of the legs' angles to the normal are inversely as their rates. How
/// far the legs reach along the line is then a concave function of the cheap leg's tangent, so
/// Newton's method converges on it from zero.
#[inline]
pub fn best_share(line: [DVec2; 2], points: [DVec2; 2], rates: [f64; 2]) -> f64 {
    let [cheap, dear] = legs(line, points, rates);
    let ratio = cheap.rate / dear.rate;
    let (span, bending) = ((cheap.along - dear.along).abs(), 1.0 - ratio * ratio);
    let (mut tangent, mut dear_reach) = (span / (cheap.depth + ratio * dear.depth), 0.0);
    for _ in 0..NEWTON_STEPS {
        let damping = 1.0 / (1.0 + bending * tangent * tangent);
        let slope = ratio * dear.depth * damping.sqrt();
        dear_reach = slope * tangent;
        tangent += (span - dear_reach - cheap.depth * tangent) / (cheap.depth + slope * damping);
    }
    (dear.along + dear_reach.copysign(cheap.along - dear.along)) / line[0].distance_squared(line[1])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_sampled_place_is_much_cheaper() {
        let mut rng = fastrand::Rng::with_seed(1);
        for round in 0..2000 {
            let line = [DVec2::ZERO, DVec2::new(1000.0, 0.0)];
            let mut points = [(); 2].map(|()| DVec2::new(rng.f64(), rng.f64() - 0.5) * 1000.0);
            points[0].y *= f64::from(round % 3);
            let rates = [f64::from(round % 5), 0.5 + f64::from(round % 7)];
            let cost = |share: f64| {
                let at = line[1] * share;
                rates[0] * at.distance(points[0]) + rates[1] * at.distance(points[1])
            };
            let least = (0..=1000).map(|i| cost(f64::from(i) / 1000.0)).fold(f64::MAX, f64::min);
            let found = cost(best_share(line, points, rates));
            assert!(found < least * 1.001 + 0.01, "{points:?} at {rates:?}: {found} for {least}");
        }
    }
}
