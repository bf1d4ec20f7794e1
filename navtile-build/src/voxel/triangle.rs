//! A triangle in voxel units, and the slices of it that lie in each row of voxels.

use std::ops::Range;

use navtile_core::geometry::normal;
use navtile_core::{DVec2, DVec3, max_each, min_each};

use super::config::VoxelConfig;
use super::heightfield::Walkable;

/// Vertices are rounded to this many parts of a voxel, so that a wall that was drawn on a voxel's
/// border lies exactly on it.
pub(super) const PARTS: f64 = 1024.0;

/// The nearest integer to a value within ±2⁵¹. Adding this much leaves no bits for a fraction,
/// which is several times quicker than a cast or `f64::round` on baseline x86-64.
#[inline(always)]
pub(super) fn round(value: f64) -> i64 {
    const SHIFT: f64 = (3_u64 << 51) as f64;
    (value + SHIFT).to_bits().wrapping_sub(SHIFT.to_bits()) as i64
}

/// The voxel that holds a coordinate within ±2³⁹. One that is all but on a border is on it.
#[inline(always)]
pub(super) fn floor(value: f64) -> i64 {
    round(value * 4096.0) >> 12
}

/// The first and last voxel whose inside meets `low..=high`. A range of no length on a border gets
/// the voxel that starts there.
#[inline(always)]
pub(super) fn covered(low: f64, high: f64) -> [i64; 2] {
    let first = floor(low);
    [first, first.max((round(high * 4096.0) - 1) >> 12)]
}

/// A position in voxels along x and z, and in height steps along y.
#[inline]
pub(super) fn place(config: &VoxelConfig, position: DVec3) -> DVec3 {
    let parts = |value: f64| (value * (PARTS / config.voxel)).clamp(-1e15, 1e15);
    let snap = |value: f64| round(parts(value)) as f64 / PARTS;
    DVec3::new(snap(position.x), position.y / config.height_step, snap(position.z))
}

/// As [`place`], for a triangle's corners.
#[inline]
pub(super) fn place_all(config: &VoxelConfig, [a, b, c]: [DVec3; 3]) -> [DVec3; 3] {
    [place(config, a), place(config, b), place(config, c)]
}

/// Whether a face with this normal, in world units, can be floor.
#[inline]
pub(super) fn is_walkable(config: &VoxelConfig, normal: DVec3) -> bool {
    let DVec3 { x, y, z } = normal;
    y > 0.0 && x * x + z * z <= config.steepest * y * y
}

/// The lowest and highest corner of the box round a triangle.
#[inline(always)]
pub(super) fn bounds([a, b, c]: [DVec3; 3]) -> [DVec3; 2] {
    let (xy, z) = ([a, b, c].map(DVec3::truncate), [a, b, c].map(|it| DVec2::new(it.z, -it.z)));
    let (low, high) =
        (min_each(min_each(xy[0], xy[1]), xy[2]), max_each(max_each(xy[0], xy[1]), xy[2]));
    let z = min_each(min_each(z[0], z[1]), z[2]);
    [low.extend(z.x), high.extend(-z.y)]
}

/// Moves a wall that lies on the border between two voxels into the one behind it.
#[inline(always)]
pub(super) fn set_back(corners: &mut [DVec3; 3], front: DVec3) {
    let [a, b, c] = *corners;
    let shift = |is_flush: bool| f64::from(u8::from(is_flush)) * (0.5 / PARTS);
    let x = shift((front.x > 0.0) & (a.x == b.x) & (a.x == c.x));
    let z = shift((front.z > 0.0) & (a.z == b.z) & (a.z == c.z));
    let shift = DVec3::new(x, 0.0, z);
    *corners = [a - shift, b - shift, c - shift];
}

/// The box of voxels and height steps that a triangle passes through. It settles most small
/// triangles without a look at their corners.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Extent {
    /// The first and last voxel along x and along z, in their low 32 bits.
    voxels: [[i32; 2]; 2],
    pub low: i32,
    pub top: i32,
    faces_up: bool,
}

impl Extent {
    /// `corners` are in the units of [`place`].
    #[inline(always)]
    pub fn of(mut corners: [DVec3; 3]) -> Self {
        let front = normal(corners);
        set_back(&mut corners, front);
        let [low, high] = bounds(corners);
        let (x, z) = (covered(low.x, high.x), covered(low.z, high.z));
        let voxels = [[x[0] as i32, x[1] as i32], [z[0] as i32, z[1] as i32]];
        Self {
            voxels,
            low: round(low.y) as i32,
            top: round(high.y) as i32,
            faces_up: front.y > 0.0,
        }
    }

    /// What the triangle leaves in its spans if it is not walkable.
    #[inline(always)]
    pub fn unwalkable(&self) -> Walkable {
        if self.faces_up { Walkable::STEEP } else { Walkable::NONE }
    }

    /// The first and last voxel along x and along z, counted from the voxel `origin`. That must be
    /// in a tile near the triangle, so that the differences fit in 32 bits.
    #[inline(always)]
    pub fn voxels_from(&self, origin: [i64; 2]) -> [[i32; 2]; 2] {
        let along = |axis: usize| {
            let ([first, last], origin) = (self.voxels[axis], origin[axis] as i32);
            [first.wrapping_sub(origin), last.wrapping_sub(origin)]
        };
        [along(0), along(1)]
    }
}

/// A triangle in the units of [`place`], ready to be sliced along z.
#[derive(Clone, Copy, Debug)]
pub(super) struct VoxelTriangle {
    /// The corners are measured from this voxel. It is the same for every tile, so neighbouring
    /// tiles round alike.
    pub origin: [i64; 2],
    /// The corners are sorted by z.
    pub corners: [DVec3; 3],
    /// The change in x and y for each unit of z along the long side, the lower and the upper.
    slopes: [DVec2; 3],
}

impl VoxelTriangle {
    #[inline(always)]
    pub fn new(corners: [DVec3; 3]) -> Self {
        let [a, b, c] = corners;
        let [ab, ac, bc] = [usize::from(a.z > b.z), usize::from(a.z > c.z), usize::from(b.z > c.z)];
        let mut sorted = corners;
        (sorted[ab + ac], sorted[1 - ab + bc], sorted[2 - ac - bc]) = (a, b, c);
        let origin = [floor(sorted[0].x), floor(sorted[0].z)];
        let offset = DVec3::new(origin[0] as f64, 0.0, origin[1] as f64);
        let [a, b, c] = [sorted[0] - offset, sorted[1] - offset, sorted[2] - offset];
        // A side along x is only ever followed for no distance, so any finite slope will do.
        let slope = |run: DVec3| run.truncate() / (run.z + f64::from(u8::from(run.z == 0.0)));
        Self { origin, corners: [a, b, c], slopes: [slope(c - a), slope(b - a), slope(c - b)] }
    }

    /// The least and the greatest x and y on the line at `z`, which must meet the triangle.
    #[inline(always)]
    pub fn section(&self, z: f64) -> [DVec2; 2] {
        let [a, b, _] = self.corners;
        let long = a.truncate() + self.slopes[0] * (z - a.z);
        let short = b.truncate() + self.slopes[1 + usize::from(z >= b.z)] * (z - b.z);
        [min_each(long, short), max_each(long, short)]
    }

    /// As [`Self::section`], for all from `near` to `far`, whose own sections are `ends`.
    #[inline(always)]
    pub fn slice(&self, [near, far]: [f64; 2], ends: [[DVec2; 2]; 2]) -> [DVec2; 2] {
        let b = self.corners[1];
        let bend = [ends[0][0], b.truncate()][usize::from((near <= b.z) & (b.z <= far))];
        [
            min_each(min_each(ends[0][0], ends[1][0]), bend),
            max_each(max_each(ends[0][1], ends[1][1]), bend),
        ]
    }

    /// Clamps `z` to the triangle's extent.
    #[inline(always)]
    pub fn clamp(&self, z: f64) -> f64 {
        lesser(greater(z, self.corners[0].z), self.corners[2].z)
    }
}

/// Visits the voxels whose middles a triangle covers, within a square from the origin that is
/// `width` wide. `visit` gets each row, its columns, and the triangle's height by column.
///
/// Of two triangles that share an edge, exactly one covers a middle on it.
pub(super) fn for_each_row_of_middles(
    corners: [DVec3; 3],
    width: usize,
    mut visit: impl FnMut(usize, Range<usize>, &dyn Fn(usize) -> f64),
) {
    let first_from = |at: f64| (-floor(0.5 - at)).clamp(0, width as i64) as usize;
    let [low, high] = bounds(corners);
    let rows = first_from(low.z)..first_from(high.z);
    if rows.is_empty() || first_from(low.x) == first_from(high.x) {
        return;
    }
    let (front, mut sorted) = (normal(corners), corners);
    sorted.sort_unstable_by(|a, b| a.z.total_cmp(&b.z));
    let [a, b, c] = sorted;
    for row in rows {
        let z = row as f64 + 0.5;
        let cross = |from: DVec3, to: DVec3| {
            first_from(from.x + (to.x - from.x) * ((z - from.z) / (to.z - from.z)))
        };
        let (long, short) = (cross(a, c), if z < b.z { cross(a, b) } else { cross(b, c) });
        if long != short {
            let height =
                |x: usize| a.y - (front.x * (x as f64 + 0.5 - a.x) + front.z * (z - a.z)) / front.y;
            visit(row, long.min(short)..long.max(short), &height);
        }
    }
}

/// As `f64::min` without its care for NaN, which costs more than the comparison.
#[inline(always)]
pub(super) fn lesser(a: f64, b: f64) -> f64 {
    if a < b { a } else { b }
}

/// See [`lesser`].
#[inline(always)]
pub(super) fn greater(a: f64, b: f64) -> f64 {
    if a > b { a } else { b }
}
