//! The orbiting view and the plan view.

use eframe::egui::{PointerButton, Pos2, Rect, Response, pos2};
use navtile::{DVec2, DVec3};

/// The distance to the screen, in halves of its height.
const FOCAL: f64 = 2.6;
/// The least depth that is drawn, as a share of the distance to the target.
const NEAR: f64 = 0.02;

/// A box along the axes.
#[derive(Clone, Copy, Default)]
pub struct Bounds {
    pub low: DVec3,
    pub high: DVec3,
}

impl Bounds {
    pub fn around(points: impl IntoIterator<Item = DVec3>) -> Option<Self> {
        let boxes = points.into_iter().map(|at| Self { low: at, high: at });
        boxes.reduce(|a, b| Self { low: a.low.min(b.low), high: a.high.max(b.high) })
    }

    pub fn centre(self) -> DVec3 {
        self.low.midpoint(self.high)
    }

    pub fn radius(self) -> f64 {
        self.low.distance(self.high) / 2.0
    }
}

#[derive(Clone, Copy)]
pub struct Ray {
    pub origin: DVec3,
    pub direction: DVec3,
}

impl Ray {
    pub fn at(self, distance: f64) -> DVec3 {
        self.origin + self.direction * distance
    }

    /// Where it meets the level plane at `y`.
    pub fn at_height(self, y: f64) -> Option<DVec3> {
        let distance = (y - self.origin.y) / self.direction.y;
        (distance.is_finite() && distance > 0.0).then(|| self.at(distance).with_y(y))
    }

    /// How far away it enters a box.
    pub fn enters(self, bounds: Bounds) -> Option<f64> {
        let [a, b] = [bounds.low - 1e-6, bounds.high + 1e-6]
            .map(|corner| (corner - self.origin) / self.direction);
        let near = a.min(b).max_element().max(0.0);
        (near <= a.max(b).min_element()).then_some(near)
    }

    /// How far away it meets a triangle.
    pub fn meets(self, corners: [DVec3; 3]) -> Option<f64> {
        let [a, b, c] = corners.map(|corner| corner - self.origin);
        let normal = (b - a).cross(c - a);
        let facing = normal.dot(self.direction);
        let is_inside = [(a, b), (b, c), (c, a)]
            .iter()
            .all(|&(from, to)| from.cross(to - from).dot(self.direction) / facing >= -1e-9);
        Some(normal.dot(a) / facing).filter(|&distance| is_inside && distance > 0.0)
    }
}

pub struct Camera {
    pub is_plan: bool,
    /// The part of the window that it draws in.
    pub screen: Rect,
    pub target: DVec3,
    pub distance: f64,
    /// The radius of the level.
    reach: f64,
    yaw: f64,
    pitch: f64,
}

impl Default for Camera {
    fn default() -> Self {
        let (screen, target) = (Rect::ZERO, DVec3::ZERO);
        Self { is_plan: false, screen, target, distance: 1.0, reach: 1.0, yaw: 0.12, pitch: 0.85 }
    }
}

impl Camera {
    pub fn reset(&mut self) {
        *self = Self { screen: self.screen, ..Self::default() };
    }

    pub fn frame(&mut self, bounds: Bounds) {
        self.reach = bounds.radius().max(1e-3);
        self.target = bounds.centre();
        let ([right, up, forward], half) = (self.axes(), bounds.high - bounds.centre());
        let aspect = f64::from(self.screen.aspect_ratio());
        let distances = (0..8).map(|bits| {
            let at =
                half * DVec3::from([1, 2, 4].map(|bit| if bits & bit == 0 { 1.0 } else { -1.0 }));
            let aside = (at.dot(right).abs() / aspect).max(at.dot(up).abs());
            if self.is_plan { aside * FOCAL * 1.1 } else { aside * FOCAL - at.dot(forward) }
        });
        self.distance = distances.fold(self.reach / 10.0, f64::max);
    }

    /// Orbits, pans and zooms as the mouse says. It zooms towards the floor that `pick` finds.
    pub fn steer(&mut self, response: &Response, pick: impl Fn(Ray) -> Option<DVec3>) {
        let (shift, scroll) =
            response.ctx.input(|input| (input.modifiers.shift, input.smooth_scroll_delta.y));
        let drag = DVec2::new(response.drag_delta().x.into(), response.drag_delta().y.into());
        let is_right = response.dragged_by(PointerButton::Secondary);
        if is_right && !shift && !self.is_plan {
            self.yaw -= drag.x * 0.006;
            self.pitch = (self.pitch + drag.y * 0.006).clamp(0.05, 1.55);
        } else if is_right || response.dragged_by(PointerButton::Middle) {
            // The ground is foreshortened, and should still keep up with the mouse.
            let [right, _, forward] = self.axes();
            let shift = right * drag.x + right.cross(DVec3::Y) * drag.y / (-forward.y).max(0.3);
            self.target -= shift * self.distance / self.focal_points();
        }
        if let Some(pointer) = response.hover_pos().filter(|_| scroll != 0.0) {
            let ray = self.ray(pointer);
            if let Some(floor) = pick(ray) {
                self.focus(floor);
            }
            let pivot = ray.at_height(self.target.y).unwrap_or(self.target);
            let wanted = self.distance * libm::exp(f64::from(scroll) * -0.004);
            let distance = wanted.clamp(self.reach * 1e-5, self.reach * 20.0);
            self.target = pivot.lerp(self.target, distance / self.distance);
            self.distance = distance;
        }
    }

    /// Moves the target along the line of sight to a point's height, which leaves the view as it is.
    fn focus(&mut self, point: DVec3) {
        let forward = self.axes()[2];
        let further = (point.y - self.target.y) / forward.y;
        if self.is_plan {
            self.target.y = point.y;
        } else if self.distance + further > 0.0 {
            self.target += forward * further;
            self.distance += further;
        }
    }

    fn focal_points(&self) -> f64 {
        FOCAL * f64::from(self.screen.height()) / 2.0
    }

    /// Right, up and forward.
    fn axes(&self) -> [DVec3; 3] {
        if self.is_plan {
            return [DVec3::X, DVec3::NEG_Z, DVec3::NEG_Y];
        }
        let ((sin, cos), (rise, run)) = (libm::sincos(self.yaw), libm::sincos(self.pitch));
        let (right, forward) =
            (DVec3::new(cos, 0.0, -sin), -DVec3::new(sin * run, rise, cos * run));
        [right, right.cross(forward), forward]
    }

    /// Where the eye is, from the target. A plan is seen from very far above.
    pub fn eye(&self) -> DVec3 {
        -self.axes()[2] * if self.is_plan { self.reach * 1e4 } else { self.distance }
    }

    /// Right, up, and the depth that divides them.
    fn view(&self, point: DVec3) -> DVec3 {
        let [x, y, z] = self.axes().map(|axis| axis.dot(point - self.target));
        DVec3::new(x, y, self.distance + if self.is_plan { 0.0 } else { z })
    }

    /// Where a point in front of the eye is on the screen.
    pub fn project(&self, point: DVec3) -> Option<Pos2> {
        let view = self.view(point);
        let (at, centre) = (view * self.focal_points() / view.z, self.screen.center());
        (view.z > 0.0).then(|| pos2(centre.x + at.x as f32, centre.y - at.y as f32))
    }

    /// How long on the screen a length at `point` looks, if it faces the eye.
    pub fn apparent_length(&self, point: DVec3, length: f64) -> f32 {
        (length * self.focal_points() / self.view(point).z) as f32
    }

    /// Where the part of a line that is in front of the eye is on the screen.
    pub fn project_line(&self, [a, b]: [DVec3; 2]) -> Option<[Pos2; 2]> {
        let clip = |end: DVec3, other: DVec3| {
            let [here, there] = [end, other].map(|at| self.view(at).z - self.distance * NEAR);
            if here >= 0.0 {
                return Some(end);
            }
            (there > 0.0).then(|| end.lerp(other, here / (here - there)))
        };
        Some([self.project(clip(a, b)?)?, self.project(clip(b, a)?)?])
    }

    pub fn may_see(&self, bounds: Bounds) -> bool {
        let (view, radius) = (self.view(bounds.centre()), bounds.radius());
        let half = (view.z + radius) / FOCAL;
        view.y.abs() - radius < half
            && view.x.abs() - radius < half * f64::from(self.screen.aspect_ratio())
    }

    pub fn ray(&self, pointer: Pos2) -> Ray {
        let ([right, up, forward], at) = (self.axes(), pointer - self.screen.center());
        let aside = (right * f64::from(at.x) - up * f64::from(at.y)) / self.focal_points();
        if self.is_plan {
            let origin = self.target + aside * self.distance - forward * self.reach * 4.0;
            return Ray { origin, direction: forward };
        }
        Ray { origin: self.target + self.eye(), direction: (forward + aside).normalize() }
    }

    /// The rows of the matrix from a point, relative to the target, to OpenGL's clip space.
    pub fn rows(&self) -> [[f32; 4]; 4] {
        let [right, up, forward] = self.axes();
        let (near, far) = (self.distance * NEAR, self.distance + self.reach * 4.0);
        let depth = forward.extend(self.distance);
        let [z, w] = if self.is_plan {
            [forward.extend(0.0) * self.distance / far, DVec3::ZERO.extend(self.distance)]
        } else {
            [(depth * (far + near) - DVec3::ZERO.extend(2.0 * far * near)) / (far - near), depth]
        };
        let x = right * FOCAL / f64::from(self.screen.aspect_ratio());
        [x.extend(0.0), (up * FOCAL).extend(0.0), z, w].map(|row| row.as_vec4().to_array())
    }
}
