//! Simple solids, and the ground that they cover under any transform.

use std::f64::consts::PI;

use bevy_ecs::prelude::*;
use bevy_math::{Affine3A, Vec2, Vec3};
use bevy_reflect::prelude::*;
use bevy_shape::prelude::{Capsule3d, Circle, Cuboid, Cylinder, Polygon, Rectangle, Sphere};
use navtile::{DVec2, DVec3, Obstacle};

use crate::settings::NavPlane;

/// A circle that is tilted or squashed becomes a polygon with twice this many sides.
const CIRCLE_DIRECTIONS: u32 = 8;
/// A length below this share of a shape's size is taken for the rounding of its transform.
const NEGLIGIBLE: f64 = 1e-4;

/// A solid that is centred on its entity, as Bevy's primitives are, and turns and scales with it.
/// *Upright* is along Y in 3D, and along Z in 2D, where heights play no part.
///
/// As a component of [level geometry](crate::NavGeometry), it is baked in place of the entity's mesh.
#[derive(Component, Reflect, Clone, Debug, PartialEq)]
#[reflect(Component, Default, Clone, Debug, PartialEq)]
#[require(bevy_transform::components::Transform)]
pub enum NavShape {
    /// A box.
    Cuboid {
        /// Its whole width along each axis.
        size: Vec3,
    },
    /// An upright cylinder.
    Cylinder {
        /// Its radius.
        radius: f32,
        /// Its whole height.
        height: f32,
    },
    /// An upright prism. Once it is tilted, the box round it stands in for it. In 3D it cannot be
    /// level geometry.
    Prism {
        /// A polygon that does not cross itself, in x and z, or in 2D in x and y.
        points: Vec<Vec2>,
        /// Its whole height.
        height: f32,
    },
}

impl Default for NavShape {
    fn default() -> Self {
        Cuboid::default().into()
    }
}

impl From<Cuboid> for NavShape {
    fn from(cuboid: Cuboid) -> Self {
        Self::Cuboid { size: cuboid.size() }
    }
}

impl From<Rectangle> for NavShape {
    fn from(rectangle: Rectangle) -> Self {
        Self::Cuboid { size: rectangle.size().extend(0.0) }
    }
}

impl From<Cylinder> for NavShape {
    fn from(Cylinder { radius, half_height }: Cylinder) -> Self {
        Self::Cylinder { radius, height: 2.0 * half_height }
    }
}

impl From<Capsule3d> for NavShape {
    fn from(Capsule3d { radius, half_length }: Capsule3d) -> Self {
        Self::Cylinder { radius, height: 2.0 * (half_length + radius) }
    }
}

impl From<Sphere> for NavShape {
    fn from(Sphere { radius }: Sphere) -> Self {
        Self::Cylinder { radius, height: 2.0 * radius }
    }
}

impl From<Circle> for NavShape {
    fn from(Circle { radius }: Circle) -> Self {
        Self::Cylinder { radius, height: 0.0 }
    }
}

impl From<Polygon> for NavShape {
    fn from(polygon: Polygon) -> Self {
        Self::Prism { points: polygon.vertices, height: 0.0 }
    }
}

/// A shape's own axes and origin, in the space of the mesh.
struct Frame {
    origin: DVec3,
    across: [DVec3; 2],
    up: DVec3,
}

/// The polygon that a shape covers in plan, and its lowest and highest point.
pub(crate) struct Footprint {
    pub ring: Vec<DVec2>,
    heights: [f64; 2],
}

impl NavShape {
    pub(crate) fn obstacle(&self, affine: &Affine3A, plane: NavPlane) -> Obstacle {
        let frame = Frame::new(affine, plane);
        let Footprint { ring, heights: [low, high] } = self.footprint(affine, plane);
        let obstacle = match *self {
            Self::Cylinder { radius, .. } if frame.is_upright() && frame.keeps_circles() => {
                Obstacle::circle(plan(frame.origin), f64::from(radius) * frame.across[0].length())
            }
            _ => Obstacle::polygon(ring),
        };
        if plane == NavPlane::Xz { obstacle.between(low, high) } else { obstacle }
    }

    pub(crate) fn footprint(&self, affine: &Affine3A, plane: NavPlane) -> Footprint {
        let frame = Frame::new(affine, plane);
        let [u, v] = frame.across;
        let half_up = |height: f32| frame.up * (f64::from(height) / 2.0);
        match self {
            Self::Cuboid { size } => {
                let half_edge = |axis: usize| affine.matrix3.col(axis) * (size[axis] / 2.0);
                Footprint::of_sum(
                    frame.origin,
                    (0..3).map(|it| plane.to_mesh(half_edge(it).into())),
                )
            }
            Self::Cylinder { radius, height } => {
                let angle = PI / f64::from(CIRCLE_DIRECTIONS);
                let half_turn = DVec2::from_angle(angle / 2.0);
                let half_side = f64::from(*radius) * half_turn.y / half_turn.x;
                let sides = (0..CIRCLE_DIRECTIONS).map(|k| {
                    let along = DVec2::from_angle(f64::from(k) * angle) * half_side;
                    u * along.x + v * along.y
                });
                Footprint::of_sum(frame.origin, sides.chain([half_up(*height)]))
            }
            Self::Prism { points, height } => {
                let place = |at: Vec2| frame.origin + u * f64::from(at.x) + v * f64::from(at.y);
                let low = points.iter().copied().reduce(Vec2::min).unwrap_or_default();
                let high = points.iter().copied().reduce(Vec2::max).unwrap_or_default();
                let half = ((high - low) / 2.0).as_dvec2();
                let half_edges = [u * half.x, v * half.y, half_up(*height)];
                let mut footprint = Footprint::of_sum(place(low.midpoint(high)), half_edges);
                if frame.is_upright() {
                    footprint.ring = points.iter().map(|&point| plan(place(point))).collect();
                }
                footprint
            }
        }
    }
}

impl Frame {
    fn new(affine: &Affine3A, plane: NavPlane) -> Self {
        let [x, y, z, origin] =
            affine.to_cols_array_2d().map(|column| plane.to_mesh(column.into()));
        match plane {
            NavPlane::Xz => Self { origin, across: [x, z], up: y },
            NavPlane::Xy => Self { origin, across: [x, y], up: DVec3::Y },
        }
    }

    fn is_upright(&self) -> bool {
        plan(self.up).length() <= NEGLIGIBLE * self.up.length()
            && self.across.iter().all(|axis| axis.y.abs() <= NEGLIGIBLE * axis.length())
    }

    fn keeps_circles(&self) -> bool {
        let [u, v] = self.across;
        let tolerance = NEGLIGIBLE * u.length_squared();
        (u.length_squared() - v.length_squared()).abs().max(u.dot(v).abs()) <= tolerance
    }
}

impl Footprint {
    /// Of the solid that reaches from `centre` by any share from -1 to 1 of each of `half_edges`.
    /// Boxes and even prisms are such sums, and so are their shadows, whose sides are those edges
    /// in the order of their angles.
    fn of_sum(centre: DVec3, half_edges: impl IntoIterator<Item = DVec3>) -> Self {
        let half_edges = Vec::from_iter(half_edges);
        let reach: f64 = half_edges.iter().map(|edge| edge.y.abs()).sum();
        let mut sides = Vec::from_iter(half_edges.into_iter().map(plan));
        let longest = sides.iter().map(|side| side.length()).fold(0.0, f64::max);
        // A side that is NaN stays, so that the mesh refuses the shape.
        sides.retain(|side| side.is_nan() || side.length() > NEGLIGIBLE * longest);
        for side in &mut sides {
            *side *= if side.x == 0.0 { side.y.signum() } else { side.x.signum() };
        }
        sides.sort_by(|a, b| (a.y / a.x.abs()).total_cmp(&(b.y / b.x.abs())));

        let mut corner = plan(centre) - sides.iter().sum::<DVec2>();
        let round = sides.iter().copied().chain(sides.iter().map(|&side| -side));
        let ring = round.map(|side| {
            corner += 2.0 * side;
            corner
        });
        Self { ring: ring.collect(), heights: [centre.y - reach, centre.y + reach] }
    }
}

pub(crate) fn plan(vector: DVec3) -> DVec2 {
    DVec2::new(vector.x, vector.z)
}
