//! The forms in which callers may give a position.

use glam::{DVec3, Vec3};

/// A position in world units, with Y up.
///
/// Calls take `impl Into<Position>`, so they accept `[f32; 3]`, `[f64; 3]` and glam's vectors alike.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Position(pub DVec3);

impl From<DVec3> for Position {
    #[inline]
    fn from(position: DVec3) -> Self {
        Self(position)
    }
}

impl From<Vec3> for Position {
    #[inline]
    fn from(position: Vec3) -> Self {
        Self(position.into())
    }
}

impl From<[f64; 3]> for Position {
    #[inline]
    fn from(position: [f64; 3]) -> Self {
        Self(position.into())
    }
}

impl From<[f32; 3]> for Position {
    #[inline]
    fn from(position: [f32; 3]) -> Self {
        position.map(f64::from).into()
    }
}

impl From<(f64, f64, f64)> for Position {
    #[inline]
    fn from(position: (f64, f64, f64)) -> Self {
        Self(position.into())
    }
}
