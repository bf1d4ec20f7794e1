//! A triangle on the lattice, and its slices between rows.

use navtile_core::{Area, DVec3};

use super::lattice::Lattice;

/// Vertices are rounded to this many parts of a voxel, so that a wall that was drawn on a voxel's
/// border lies exactly on it.
const PARTS: f64 = 1024.0;

/// `f64::floor` is a library call on baseline x86-64.
#[inline]
pub(super) fn floor(value: f64) -> i64 {
    let truncated = value as i64;
    truncated - i64::from(truncated as f64 > value)
}

/// The voxels whose insides meet `low..=high`, or the one that starts there.
#[inline]
pub(super) fn covered(low: f64, high: f64) -> [i64; 2] {
    let first = floor(low);
    [first, first.max(-floor(-high) - 1)]
}

/// A position in voxels along x and z, and in height steps along y.
#[inline]
pub(super) fn place(lattice: &Lattice, position: DVec3) -> DVec3 {
    let parts = |value: f64| (value * (PARTS / lattice.voxel) + 0.5).clamp(-1e18, 1e18);
    let snap = |value: f64| floor(parts(value)) as f64 / PARTS;
    DVec3::new(snap(position.x), position.y / lattice.height_step, snap(position.z))
}

/// The normal of a triangle's front, as long as twice its area.
#[inline]
pub(super) fn normal([a, b, c]: [DVec3; 3]) -> DVec3 {
    (b - a).cross(c - a)
}

/// Whether a face with this normal, in world units, can be floor.
#[inline]
pub(super) fn is_walkable(lattice: &Lattice, normal: DVec3) -> bool {
    let DVec3 { x, y, z } = normal;
    y > 0.0 && x * x + z * z <= lattice.steepest * y * y
}

/// A triangle in the units of [`place`].
#[derive(Clone, Copy, Debug)]
pub(super) struct Facet {
    /// The voxel that the corners count from. It is the same for every tile, so that neighbours
    /// round alike.
    pub origin: [i64; 2],
    /// Ascending in z.
    pub corners: [DVec3; 3],
    /// Its area, if it can be floor.
    pub floor: Option<Area>,
}

/// The part of a facet between two values of z: a convex ring, whose points may repeat.
pub(super) type Slice = [DVec3; 5];

impl Facet {
    /// `front` is the normal in world units.
    #[inline]
    pub fn new(mut corners: [DVec3; 3], front: DVec3, floor_area: Option<Area>) -> Self {
        // A wall on the border between two voxels belongs to the one behind it.
        for axis in [0, 2] {
            let at = corners[0][axis];
            if front[axis] > 0.0 && corners[1][axis] == at && corners[2][axis] == at {
                corners.iter_mut().for_each(|corner| corner[axis] -= 0.5 / PARTS);
            }
        }
        for [i, j] in [[0, 1], [1, 2], [0, 1]] {
            if corners[i].z > corners[j].z {
                corners.swap(i, j);
            }
        }
        let origin = [floor(corners[0].x), floor(corners[0].z)];
        let offset = DVec3::new(origin[0] as f64, 0.0, origin[1] as f64);
        Self { origin, corners: corners.map(|corner| corner - offset), floor: floor_area }
    }

    /// The first and last row, from the origin.
    #[inline]
    pub fn rows(&self) -> [i64; 2] {
        covered(self.corners[0].z, self.corners[2].z)
    }

    /// Cuts slices out of the facet.
    #[inline]
    pub fn slicer(&self) -> Slicer {
        let [a, b, c] = self.corners;
        let slope = |run: DVec3| if run.z > 0.0 { run * (1.0 / run.z) } else { DVec3::ZERO };
        Slicer { corners: self.corners, slopes: [slope(c - a), slope(b - a), slope(c - b)] }
    }
}

pub(super) struct Slicer {
    corners: [DVec3; 3],
    /// The change for each unit of z along the long side, the lower and the upper.
    slopes: [DVec3; 3],
}

impl Slicer {
    /// The part from `near` to `far` in z, which must meet the facet.
    #[inline(always)]
    pub fn slice(&self, near: f64, far: f64) -> Slice {
        let ([a, b, c], [long, lower, upper]) = (self.corners, self.slopes);
        let short = |z: f64| b + if z < b.z { lower } else { upper } * (z - b.z);
        let start = if near <= a.z { [a; 2] } else { [a + long * (near - a.z), short(near)] };
        let end = if far >= c.z { [c; 2] } else { [a + long * (far - a.z), short(far)] };
        let bend = if near <= b.z && b.z <= far { b } else { start[1] };
        [start[0], start[1], bend, end[1], end[0]]
    }
}

/// The least and greatest of some values, none of which is NaN.
#[inline(always)]
pub(super) fn extent<const N: usize>(values: [f64; N]) -> [f64; 2] {
    values[1..].iter().fold([values[0]; 2], |[low, high], &value| {
        [if value < low { value } else { low }, if value > high { value } else { high }]
    })
}
