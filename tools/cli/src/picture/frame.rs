//! Which part of the plan a picture shows, and at what scale. X runs right and z down.

use navtile::{DVec2, DVec3};

use super::drawing::Pixel;

/// The border round the subject, as a share of the picture's longer side.
const MARGIN: f64 = 0.025;

/// A position seen from above.
pub fn plan(position: DVec3) -> DVec2 {
    DVec2::new(position.x, position.z)
}

/// A rectangle of the plan, in world units.
#[derive(Clone, Copy)]
pub struct Bounds {
    pub low: DVec2,
    pub high: DVec2,
}

impl Bounds {
    pub fn around(points: impl IntoIterator<Item = DVec2>) -> Option<Self> {
        points.into_iter().map(|point| Self { low: point, high: point }).reduce(Self::union)
    }

    pub fn union(self, other: Self) -> Self {
        Self { low: self.low.min(other.low), high: self.high.max(other.high) }
    }

    pub fn intersection(self, other: Self) -> Option<Self> {
        let (low, high) = (self.low.max(other.low), self.high.min(other.high));
        low.cmplt(high).all().then_some(Self { low, high })
    }

    pub fn grown(self, by: f64) -> Self {
        Self { low: self.low - by, high: self.high + by }
    }

    pub fn longer_side(self) -> f64 {
        (self.high - self.low).max_element()
    }
}

pub struct Frame {
    /// All that the picture shows, margin included.
    pub view: Bounds,
    /// Pixels to a world unit.
    pub scale: f64,
    /// Width and height, in pixels.
    pub size: [u32; 2],
}

impl Frame {
    /// Centres `subject`, which has some extent, in a picture whose longer side is `pixels`.
    pub fn new(subject: Bounds, pixels: u32) -> Self {
        let view = subject.grown(subject.longer_side() * MARGIN / (1.0 - 2.0 * MARGIN));
        let scale = f64::from(pixels) / view.longer_side();
        let size = ((view.high - view.low) * scale).round().as_uvec2().to_array();
        Self { view, scale, size }
    }

    /// Narrows to `f32` last, so that a far world is drawn as sharply as a near one.
    pub fn pixel(&self, point: DVec2) -> Pixel {
        ((point - self.view.low) * self.scale).as_vec2().to_array()
    }
}
