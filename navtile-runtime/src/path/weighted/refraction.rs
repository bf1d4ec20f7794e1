//! Where a way between two points should touch a line. Results are shares of the way from the
//! line's first point to its second, and may lie beyond either.

use glam::DVec2;

/// Three steps of Newton's method leave far less error than a gate's notches do.
const NEWTON_STEPS: usize = 3;

/// A point in the frame of a line, in lengths of the line.
struct Foot {
    along: f64,
    /// Its distance from the line. It is never quite zero, so that it can be divided by.
    depth: f64,
}

#[inline(always)]
fn feet([from, to]: [DVec2; 2], points: [DVec2; 2]) -> [Foot; 2] {
    let run = to - from;
    let scale = 1.0 / run.length_squared();
    points.map(|point| Foot {
        along: run.dot(point - from) * scale,
        depth: (run.perp_dot(point - from).abs() + 1e-3) * scale,
    })
}

/// The place for the shortest way. If both points lie on one side, the way is reflected.
#[inline(always)]
pub fn shortest_share([from, to]: [DVec2; 2], points: [DVec2; 2]) -> f64 {
    let run = to - from;
    let along = points.map(|point| run.dot(point - from));
    let depth = points.map(|point| run.perp_dot(point - from).abs() + 1e-3);
    (along[0] * depth[1] + along[1] * depth[0]) / ((depth[0] + depth[1]) * run.length_squared())
}

/// The place for the cheapest way, where each point's leg has its own rate. The rates must differ.
///
/// By Snell's law, the sines of the legs' angles to the normal are inversely as their rates. How
/// far the legs reach along the line is then a concave function of the cheap leg's tangent, so
/// Newton's method converges on it from zero.
#[inline]
pub fn best_share(line: [DVec2; 2], points: [DVec2; 2], rates: [f64; 2]) -> f64 {
    let [first, second] = feet(line, points);
    let (cheap, dear, ratio) = match rates[0] < rates[1] {
        true => (first, second, rates[0] / rates[1]),
        false => (second, first, rates[1] / rates[0]),
    };
    let (span, bending) = ((cheap.along - dear.along).abs(), 1.0 - ratio * ratio);
    let (mut tangent, mut dear_reach) = (span / (cheap.depth + ratio * dear.depth), 0.0);
    for _ in 0..NEWTON_STEPS {
        let damping = 1.0 / (1.0 + bending * tangent * tangent);
        let slope = ratio * dear.depth * damping.sqrt();
        dear_reach = slope * tangent;
        tangent += (span - dear_reach - cheap.depth * tangent) / (cheap.depth + slope * damping);
    }
    dear.along + dear_reach.copysign(cheap.along - dear.along)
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
