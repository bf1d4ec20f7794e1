//! An obstacle's true shape, before inflation and rounding.

use navtile::{DVec2, Obstacle};

use super::sides;

pub fn segment_distance(point: DVec2, a: DVec2, b: DVec2) -> f64 {
    let along = if a == b { 0.0 } else { (point - a).dot(b - a) / a.distance_squared(b) };
    point.distance(a.lerp(b, along.clamp(0.0, 1.0)))
}

/// In world units.
#[derive(Clone, Debug)]
pub enum Shape {
    Polygon(Vec<DVec2>),
    Box { centre: DVec2, half: DVec2, radians: f64 },
    Circle { centre: DVec2, radius: f64 },
    Wall { from: DVec2, to: DVec2, thickness: f64 },
}

impl Shape {
    pub fn obstacle(&self) -> Obstacle {
        self.obstacle_at(DVec2::ZERO)
    }

    pub fn obstacle_at(&self, shift: DVec2) -> Obstacle {
        match *self {
            Self::Polygon(ref ring) => Obstacle::polygon(ring.iter().map(|&point| point + shift)),
            Self::Box { centre, half, radians } => {
                Obstacle::rotated_box(centre + shift, half, radians)
            }
            Self::Circle { centre, radius } => Obstacle::circle(centre + shift, radius),
            Self::Wall { from, to, thickness } => {
                Obstacle::wall(from + shift, to + shift, thickness)
            }
        }
    }

    /// A ring, and how far the shape reaches beyond it.
    fn core(&self) -> (Vec<DVec2>, f64) {
        let rectangle = |centre: DVec2, u, v| {
            vec![centre - u - v, centre + u - v, centre + u + v, centre - u + v]
        };
        match *self {
            Self::Polygon(ref ring) => (ring.clone(), 0.0),
            Self::Circle { centre, radius } => (vec![centre], radius),
            Self::Box { centre, half, radians } => {
                let axis = DVec2::new(libm::cos(radians), libm::sin(radians));
                (rectangle(centre, axis * half.x, axis.perp() * half.y), 0.0)
            }
            Self::Wall { from, to, thickness } => {
                let across = (to - from).normalize().perp() * thickness / 2.0;
                (rectangle(from.midpoint(to), (to - from) / 2.0, across), 0.0)
            }
        }
    }

    /// The least distance from segment `ab` to the shape; negative if the segment enters it.
    pub fn clearance(&self, a: DVec2, b: DVec2) -> f64 {
        let (ring, reach) = self.core();
        // Between two crossings of the sides' lines the segment is wholly inside or outside.
        let crossing = |(c, d): (DVec2, DVec2)| (c - a).perp_dot(d - c) / (b - a).perp_dot(d - c);
        let mut cuts: Vec<f64> =
            sides(&ring).map(crossing).filter(|t| (0.0..1.0).contains(t)).collect();
        cuts.extend([0.0, 1.0]);
        cuts.sort_by(f64::total_cmp);
        let probes = cuts.windows(2).map(|pair| pair[0].midpoint(pair[1])).chain([0.0, 1.0]);
        let from_probes = probes.map(|t| signed_distance(&ring, a.lerp(b, t)));
        let from_corners = ring.iter().map(|&corner| segment_distance(corner, a, b));
        from_probes.chain(from_corners).fold(f64::INFINITY, f64::min) - reach
    }
}

/// Negative inside the ring.
fn signed_distance(ring: &[DVec2], point: DVec2) -> f64 {
    let crosses = |&(a, b): &(DVec2, DVec2)| {
        (a.y > point.y) != (b.y > point.y) && ((b - a).perp_dot(point - a) > 0.0) == (b.y > a.y)
    };
    let distance = sides(ring).map(|(a, b)| segment_distance(point, a, b)).fold(f64::MAX, f64::min);
    if sides(ring).filter(crosses).count() % 2 == 1 { -distance } else { distance }
}
