//! Measures a route as it passes through one gate after another.
//!
//! Lengths from midpoint to midpoint would make a diagonal 8% too dear. So each node keeps the
//! apex of the funnel algorithm and the two points that narrow its view, and lengths are measured
//! from that apex. Where the cost of the ground changes, the route bends by Snell's law.

use glam::DVec2;

/// How often the point where a route enters other ground is improved.
const REFRACTION_STEPS: usize = 2;

/// The last straight leg of a route that has passed a gate.
#[derive(Clone, Copy)]
pub struct Funnel {
    /// The right and the left end of the gate.
    gate: [DVec2; 2],
    apex: DVec2,
    /// The cost of the route as far as the apex, with all detours up to the gate.
    cost: f64,
    /// What a unit of length costs from the apex to the gate.
    rate: f64,
    /// The points that limit the view from the apex on the right and on the left.
    limits: [DVec2; 2],
}

impl Funnel {
    /// A route that stands at `point`, and has cost this much.
    pub fn at(point: DVec2, cost: f64) -> Self {
        Self { gate: [point; 2], apex: point, cost, rate: 0.0, limits: [point; 2] }
    }

    /// The middle of its gate.
    #[inline]
    pub fn middle(&self) -> DVec2 {
        self.gate[0].midpoint(self.gate[1])
    }

    /// The cost of the route to the middle of its gate.
    #[inline]
    pub fn cost(&self) -> f64 {
        self.cost + self.rate * self.apex.distance(self.middle())
    }

    /// Leads on to another gate, over ground of this `rate`.
    #[inline]
    pub fn through(&self, gate: [DVec2; 2], rate: f64, detour: f64) -> Self {
        let target = gate[0].midpoint(gate[1]);
        let mut next = if rate == self.rate { *self } else { self.refracted(target, rate) };
        next.turn_towards(target);
        let Self { apex, limits: [right, left], .. } = next;
        let is_inside_right = (right - apex).perp_dot(gate[0] - apex) >= 0.0;
        let is_inside_left = (left - apex).perp_dot(gate[1] - apex) <= 0.0;
        let limits = [
            if is_inside_right { gate[0] } else { right },
            if is_inside_left { gate[1] } else { left },
        ];
        Self { gate, limits, cost: next.cost + rate * detour, ..next }
    }

    /// Moves the apex on until it sees `target`: to an earlier limit, and then to an end of the gate.
    #[inline]
    fn turn_towards(&mut self, target: DVec2) {
        for _ in 0..2 {
            let [right, left] = self.limits.map(|it| (it - self.apex).perp_dot(target - self.apex));
            if right >= 0.0 && left <= 0.0 {
                return;
            }
            let pivot = self.limits[usize::from(right >= 0.0)];
            self.cost += self.rate * self.apex.distance(pivot);
            self.apex = pivot;
            self.limits = self.gate;
        }
    }

    /// Puts the apex on the gate, where the way to `target` over ground of another `rate` is
    /// cheapest. Weiszfeld's iteration finds that point.
    fn refracted(&self, target: DVec2, rate: f64) -> Self {
        let (run, mut point) = (self.gate[1] - self.gate[0], self.middle());
        if run != DVec2::ZERO {
            for _ in 0..REFRACTION_STEPS {
                let near = self.rate / (self.apex.distance(point) + 1.0);
                let far = rate / (target.distance(point) + 1.0);
                let pull = (near * self.apex + far * target) / (near + far) - self.gate[0];
                point = self.gate[0] + run * (pull.dot(run) / run.length_squared()).clamp(0.0, 1.0);
            }
        }
        let mut turned = *self;
        turned.turn_towards(point);
        Self { rate, ..Self::at(point, turned.cost + turned.rate * turned.apex.distance(point)) }
    }
}
