//! Obstacles: as users give them, and as inflated rings on the world's lattice.

mod footprint;
mod inflater;
mod stretch;
mod union;
mod winding;

pub use footprint::{Footprint, TrueShape};
use glam::{DVec2, DVec3, Vec3Swizzles};
pub use inflater::Inflater;
pub use winding::{Winding, check_ring};

use crate::{Area, Position, RangeError};

/// A shape that cannot be used.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum ShapeError {
    /// A coordinate is NaN, infinite or too far out.
    #[error(transparent)]
    Range(#[from] RangeError),
    /// A size or an angle makes no sense.
    #[error("the {name} is {value:?}, but it must be {rule}")]
    Measure {
        /// The measure.
        name: &'static str,
        /// What it was.
        value: f64,
        /// What it may be.
        rule: &'static str,
    },
    /// The polygon has under three distinct points, or all lie on one line.
    #[error("the polygon has no area: it needs three points that are not on one line")]
    NoArea,
    /// The polygon crosses itself.
    #[error("the polygon crosses itself near ({}, {})", .0.x, .0.y)]
    SelfCrossing(DVec2),
    /// The polygon has more than [`Obstacle::MAX_POINTS`] points.
    #[error("the polygon has {0} points, and the limit is {max}", max = Obstacle::MAX_POINTS)]
    TooManyPoints(usize),
    /// The shape is more than [`Obstacle::MAX_TILES_ACROSS`] tiles across.
    #[error("the shape is too large: over {} tiles across", Obstacle::MAX_TILES_ACROSS)]
    TooLarge,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Plan {
    Polygon(Vec<DVec2>),
    Box { centre: DVec2, half_extents: DVec2, angle: f64 },
    Circle { centre: DVec2, radius: f64 },
    Wall { from: DVec2, to: DVec2, thickness: f64 },
}

/// The measures that [`Obstacle::upright_box`] takes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct UprightBox {
    /// The middle of its base.
    pub position: DVec3,
    /// Its whole width, height and depth.
    pub size: DVec3,
    /// How far its own x axis is turned from the world's x towards its z.
    pub radians: f64,
}

/// A shape that agents walk round. Lengths are in world units.
///
/// In a 3D level, use [`Self::cylinder`] and [`Self::upright_box`], which block only the floor that
/// they stand in the way of. The other shapes lie in plan, at `(x, z)`, and block every storey
/// unless [`Self::between`] limits them.
///
/// Give the true shape: the mesh adds the agent's radius. It is checked when it is used.
#[derive(Clone, Debug, PartialEq)]
pub struct Obstacle {
    pub(crate) plan: Plan,
    pub(crate) heights: [f64; 2],
    pub(crate) paint: Option<Area>,
    pub(crate) user: u64,
}

impl Obstacle {
    /// The most points in a polygon.
    pub const MAX_POINTS: usize = 10_000;

    /// The greatest width or depth, in tiles.
    pub const MAX_TILES_ACROSS: i64 = 8_000;

    /// An upright cylinder, such as a barrel. `position` is the middle of its base.
    pub fn cylinder(position: impl Into<Position>, radius: f64, height: f64) -> Self {
        let Position(base) = position.into();
        Self::circle(base.xz(), radius).between(base.y, base.y + height)
    }

    /// An upright box, such as a crate. `position` is the middle of its base, and `size` is its
    /// whole width, height and depth. Its own x axis is turned by `radians` from the world's x
    /// towards its z.
    pub fn upright_box(
        position: impl Into<Position>,
        size: impl Into<Position>,
        radians: f64,
    ) -> Self {
        let (Position(base), Position(size)) = (position.into(), size.into());
        Self::rotated_box(base.xz(), size.xz() / 2.0, radians).between(base.y, base.y + size.y)
    }

    /// Any polygon that does not cross itself, in either winding.
    pub fn polygon(points: impl IntoIterator<Item = impl Into<DVec2>>) -> Self {
        Self::new(Plan::Polygon(points.into_iter().map(Into::into).collect()))
    }

    /// A box whose own x axis is turned by `radians` from the world's x towards its z.
    pub fn rotated_box(
        centre: impl Into<DVec2>,
        half_extents: impl Into<DVec2>,
        radians: f64,
    ) -> Self {
        let (centre, half_extents) = (centre.into(), half_extents.into());
        Self::new(Plan::Box { centre, half_extents, angle: radians })
    }

    /// A circle.
    pub fn circle(centre: impl Into<DVec2>, radius: f64) -> Self {
        Self::new(Plan::Circle { centre: centre.into(), radius })
    }

    /// A straight wall with square ends, half of its `thickness` on each side of the line.
    pub fn wall(from: impl Into<DVec2>, to: impl Into<DVec2>, thickness: f64) -> Self {
        Self::new(Plan::Wall { from: from.into(), to: to.into(), thickness })
    }

    /// Limits the obstacle to the heights from `low` to `high`, so that it blocks only the floor
    /// where the agent would hit it. Without this it blocks every storey.
    ///
    /// Baked heights are not exact, so floor that is within a twelfth of the agent's height, or
    /// its climb if that is less, of `low` is blocked as the floor that the obstacle stands on.
    /// Other floor that is as near to `high` is left, as the floor that it reaches up to.
    pub fn between(self, low: f64, high: f64) -> Self {
        Self { heights: [low, high], ..self }
    }

    /// Makes it a volume that gives the floor an area, such as mud or a door, and blocks nothing.
    ///
    /// It is not inflated by the agent's radius. It replaces the baked area. Where volumes overlap,
    /// a filter that excludes any of them excludes the floor, and the highest area gives its cost.
    pub fn painting(self, area: Area) -> Self {
        Self { paint: Some(area), ..self }
    }

    /// Gives it any number of the caller's, by which to know it after it is saved and restored.
    pub fn with_user(self, user: u64) -> Self {
        Self { user, ..self }
    }

    /// The number from [`Self::with_user`], or 0.
    pub fn user(&self) -> u64 {
        self.user
    }

    /// The area from [`Self::painting`], if it paints and does not block.
    pub fn painted_area(&self) -> Option<Area> {
        self.paint
    }

    /// Its measures, if it is a box of finite height.
    pub fn as_upright_box(&self) -> Option<UprightBox> {
        let Plan::Box { centre, half_extents, angle } = self.plan else { return None };
        let [low, high] = self.heights;
        (high - low).is_finite().then(|| UprightBox {
            position: DVec3::new(centre.x, low, centre.y),
            size: DVec3::new(2.0 * half_extents.x, high - low, 2.0 * half_extents.y),
            radians: angle,
        })
    }

    fn new(plan: Plan) -> Self {
        Self { plan, heights: [f64::NEG_INFINITY, f64::INFINITY], paint: None, user: 0 }
    }
}
