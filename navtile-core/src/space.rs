//! The coordinate types. Y is up and the plan is XZ.
//!
//! "Left" and "counter-clockwise" treat the plan as a sheet with x to the right and z upward.

use std::cmp::Ordering;
use std::fmt;
use std::ops::{Add, Sub};

use bytemuck::{Pod, Zeroable};

/// Names a tile. Tile `(x, z)` starts at `(x, z)` times the tile size.
///
/// Coordinates order by row: `z` first, then `x`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[repr(C)] // The C API mirrors this layout.
pub struct TileCoord {
    /// The column.
    pub x: i32,
    /// The row.
    pub z: i32,
}

impl TileCoord {
    /// The greatest magnitude of either coordinate.
    pub const LIMIT: i32 = 1 << 30;

    /// The tile in column `x` and row `z`.
    pub const fn new(x: i32, z: i32) -> Self {
        Self { x, z }
    }

    /// Whether both coordinates are within [`Self::LIMIT`].
    pub fn in_range(self) -> bool {
        self.x.unsigned_abs().max(self.z.unsigned_abs()) <= Self::LIMIT as u32
    }

    /// The coordinates of the box between two corners, both included, in ascending order.
    #[doc(hidden)]
    pub fn between([low, high]: [Self; 2]) -> impl Iterator<Item = Self> {
        (low.z..=high.z).flat_map(move |z| (low.x..=high.x).map(move |x| Self::new(x, z)))
    }

    /// The tile beyond `side`.
    #[inline]
    pub fn neighbour(self, side: Side) -> Self {
        let (dx, dz) = [(-1, 0), (1, 0), (0, -1), (0, 1)][side as usize];
        Self::new(self.x.wrapping_add(dx), self.z.wrapping_add(dz))
    }
}

impl Ord for TileCoord {
    fn cmp(&self, other: &Self) -> Ordering {
        (self.z, self.x).cmp(&(other.z, other.x))
    }
}

impl PartialOrd for TileCoord {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl From<[i32; 2]> for TileCoord {
    fn from([x, z]: [i32; 2]) -> Self {
        Self { x, z }
    }
}

impl fmt::Display for TileCoord {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "({}, {})", self.x, self.z)
    }
}

/// The direction that a tile's border, or a portal on it, faces.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Side {
    /// Towards lower x.
    NegX,
    /// Towards higher x.
    PosX,
    /// Towards lower z.
    NegZ,
    /// Towards higher z.
    PosZ,
}

impl Side {
    /// Every side, in the order of `side as usize`.
    pub const ALL: [Self; 4] = [Self::NegX, Self::PosX, Self::NegZ, Self::PosZ];

    /// The side that faces this one.
    #[inline]
    pub fn opposite(self) -> Self {
        Self::ALL[self as usize ^ 1]
    }

    /// Whether an edge that faces this way runs along z.
    #[inline]
    #[doc(hidden)]
    pub fn runs_along_z(self) -> bool {
        matches!(self, Self::NegX | Self::PosX)
    }
}

/// A polygon's corner, in steps from its tile's origin. Orders by `x`, then `z`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Pod, Zeroable)]
#[repr(C)]
pub struct Vertex {
    /// Steps along x, from 0 to the span.
    pub x: u8,
    /// Steps along z, from 0 to the span.
    pub z: u8,
}

impl Vertex {
    /// The vertex at `(x, z)` steps.
    #[inline]
    pub const fn new(x: u8, z: u8) -> Self {
        Self { x, z }
    }
}

/// A lattice point, in steps. Orders by `x`, then `z`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Point {
    /// Steps along x.
    pub x: i32,
    /// Steps along z.
    pub z: i32,
}

impl Point {
    /// The point at `(x, z)` steps.
    #[inline]
    pub const fn new(x: i32, z: i32) -> Self {
        Self { x, z }
    }
}

impl From<Vertex> for Point {
    #[inline]
    fn from(vertex: Vertex) -> Self {
        Self::new(vertex.x.into(), vertex.z.into())
    }
}

impl fmt::Display for Point {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "({}, {})", self.x, self.z)
    }
}

/// A point or an offset in sub-steps, [`Fine::PER_STEP`] to a step. Orders by `x`, then `z`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(C)] // The C API mirrors this layout.
pub struct Fine {
    /// Sub-steps along x.
    pub x: i64,
    /// Sub-steps along z.
    pub z: i64,
}

impl Fine {
    /// Sub-steps in a step.
    pub const PER_STEP: i64 = 256;

    /// The point at `(x, z)` sub-steps.
    #[inline]
    pub const fn new(x: i64, z: i64) -> Self {
        Self { x, z }
    }

    /// The sub-step nearest to `(x, z)`, which are in sub-steps too.
    #[inline]
    #[doc(hidden)]
    pub fn round(x: f64, z: f64) -> Self {
        Self::new(round(x), round(z))
    }

    /// The lesser of each coordinate.
    #[inline]
    #[doc(hidden)]
    pub fn lower(self, other: Self) -> Self {
        Self::new(self.x.min(other.x), self.z.min(other.z))
    }

    /// The greater of each coordinate.
    #[inline]
    #[doc(hidden)]
    pub fn upper(self, other: Self) -> Self {
        Self::new(self.x.max(other.x), self.z.max(other.z))
    }

    /// The same sub-steps as floats, `z` in the vector's `y`.
    #[inline]
    pub fn as_dvec2(self) -> glam::DVec2 {
        glam::DVec2::new(self.x as f64, self.z as f64)
    }

    /// The distance to `other`, in sub-steps.
    #[inline]
    pub fn distance(self, other: Self) -> f64 {
        (self - other).as_dvec2().length()
    }
}

/// `floor(value + 1/2)`, which treats both sides of zero alike.
#[inline]
pub(crate) fn round(value: f64) -> i64 {
    floor(value + 0.5)
}

/// `f64::floor` is a library call on baseline x86-64, and this is on every query's path.
#[inline]
pub(crate) fn floor(value: f64) -> i64 {
    let truncated = value as i64;
    truncated.saturating_sub(i64::from(truncated as f64 > value))
}

impl From<Point> for Fine {
    #[inline]
    fn from(point: Point) -> Self {
        Self::new(i64::from(point.x) * Self::PER_STEP, i64::from(point.z) * Self::PER_STEP)
    }
}

impl From<Vertex> for Fine {
    #[inline]
    fn from(vertex: Vertex) -> Self {
        Point::from(vertex).into()
    }
}

impl Add for Fine {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.z + other.z)
    }
}

impl Sub for Fine {
    type Output = Self;

    #[inline]
    fn sub(self, other: Self) -> Self {
        Self::new(self.x - other.x, self.z - other.z)
    }
}

/// A kind of ground, such as road or mud. Where two overlap, the higher id wins.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Area(pub u8);

impl Area {
    /// The area of floor that was given no other.
    pub const GROUND: Self = Self(0);
    /// The area of the generated links that drop down a ledge.
    pub const DROP: Self = Self(254);
    /// The area of the generated links that jump over a gap.
    pub const JUMP: Self = Self(255);
}
