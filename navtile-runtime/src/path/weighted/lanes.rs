//! Four points at once, so that the search can weigh four openings of a polygon with no branch.
//!
//! Only operations that IEEE 754 defines exactly are used, so every platform gets the same bits.

use std::ops::{Add, Mul, Sub};

use glam::{Vec2, Vec4};

pub const LANES: usize = 4;

/// One lane's value. Indexing a `Vec4` would compile to a jump.
#[inline(always)]
pub fn pick(values: Vec4, lane: usize) -> f32 {
    values.to_array()[lane]
}

#[derive(Clone, Copy)]
pub struct Points {
    pub x: Vec4,
    pub z: Vec4,
}

impl Points {
    #[inline(always)]
    pub fn splat(point: Vec2) -> Self {
        Self { x: Vec4::splat(point.x), z: Vec4::splat(point.y) }
    }

    #[inline(always)]
    pub fn lane(&self, lane: usize) -> Vec2 {
        Vec2::new(pick(self.x, lane), pick(self.z, lane))
    }

    #[inline(always)]
    pub fn dot(self, other: Self) -> Vec4 {
        self.x * other.x + self.z * other.z
    }

    #[inline(always)]
    pub fn cross(self, other: Self) -> Vec4 {
        self.x * other.z - self.z * other.x
    }

    #[inline(always)]
    pub fn distance(self, other: Self) -> Vec4 {
        (self - other).dot(self - other).sqrt()
    }
}

impl Add for Points {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self { x: self.x + other.x, z: self.z + other.z }
    }
}

impl Sub for Points {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self { x: self.x - other.x, z: self.z - other.z }
    }
}

impl Mul<Vec4> for Points {
    type Output = Self;

    #[inline(always)]
    fn mul(self, factor: Vec4) -> Self {
        Self { x: self.x * factor, z: self.z * factor }
    }
}

/// Four segments. A run is in steps, so a segment ends at its start plus 256 runs.
#[derive(Clone, Copy)]
pub struct Segments {
    pub start: Points,
    pub run: Points,
}
