//! Rasterises triangles into the heightfield. A triangle fills every voxel that it passes through.

use navtile_core::geometry::normal;
use navtile_core::{Area, DVec2, DVec3, max_each, min_each};

use super::config::VoxelConfig;
use super::heightfield::{Columns, Heightfield, Span, Walkable};
use super::triangle::{Extent, VoxelTriangle, bounds, covered, greater, lesser, round, set_back};

/// A triangle steeper than this many height steps to a voxel is taken as upright.
const UPRIGHT: f64 = 1e6;

/// The voxels of one row that a triangle passes through, as far as they are in the window.
#[derive(Clone, Copy)]
struct Row {
    /// The position of the first voxel, measured from the triangle's origin.
    x: i64,
    z: i64,
    columns: Columns,
    /// The triangle's lowest and highest point in the whole row.
    heights: [f64; 2],
}

#[derive(Debug, Default)]
pub(super) struct Raster {
    pub solid: Heightfield,
    /// The window's first voxel.
    origin: [i64; 2],
}

impl Raster {
    pub fn begin(&mut self, config: &VoxelConfig, origin: [i64; 2]) {
        self.solid.begin(config.width(), config.headroom);
        self.origin = origin;
    }

    /// Adds a triangle. `corners` gives them in voxel units, if they are needed. `area` is `None`
    /// unless the triangle is walkable.
    #[inline(always)]
    pub fn add(
        &mut self,
        extent: &Extent,
        area: Option<Area>,
        corners: impl FnOnce() -> [DVec3; 3],
    ) {
        let ([x, z], width) = (extent.voxels_from(self.origin), self.solid.width as i32);
        if (x[1] < 0) | (z[1] < 0) | (x[0] >= width) | (z[0] >= width) {
            return;
        }
        let Extent { low, top, .. } = *extent;
        if (x[0] == x[1]) & (z[0] == z[1]) & (area.is_none() | (low == top)) {
            let walkable = area.map_or(extent.unwalkable(), |area| Walkable::new(top, area, 0));
            return self.solid.add((z[0] * width + x[0]) as usize, Span::new(low, top, walkable));
        }
        // Most of a detailed model's small triangles add nothing to what their neighbours left.
        let is_small = (x[1] - x[0] <= 1) & (z[1] - z[0] <= 1);
        if area.is_none() & is_small & (x[0].min(z[0]) >= 0) & (x[1].max(z[1]) < width) {
            let covers =
                |x, z| self.solid.covers((z * width + x) as usize, low, top, extent.unwalkable());
            if covers(x[0], z[0]) & covers(x[1], z[0]) & covers(x[0], z[1]) & covers(x[1], z[1]) {
                return;
            }
        }
        self.add_by_rows(corners(), extent, area);
    }

    #[inline(never)]
    fn add_by_rows(&mut self, mut corners: [DVec3; 3], extent: &Extent, area: Option<Area>) {
        let ([x, z], Extent { low, top, .. }) = (extent.voxels_from(self.origin), *extent);
        let mut front = normal(corners);
        set_back(&mut corners, front);
        // The triangle is scanned along x or along z. Rows should cross a wall, so that each gets
        // its own lowest and highest point. For a floor, fewer rows are quicker.
        let is_turned = if area.is_some() || low == top {
            z[1] - z[0] > 2 * (x[1] - x[0])
        } else {
            front.z.abs() > front.x.abs()
        };
        if is_turned {
            let turn = |DVec3 { x, y, z }| DVec3::new(z, y, x);
            (corners, front) =
                ([turn(corners[0]), turn(corners[1]), turn(corners[2])], turn(front));
        }
        let triangle = VoxelTriangle::new(corners);
        if low == top {
            let walkable = area.map_or(extent.unwalkable(), |area| Walkable::new(top, area, 0));
            let span = Span::new(low, top, walkable);
            self.scan(&triangle, is_turned, |solid, row| solid.add_to_each(row.columns, || span));
        } else if front.x.abs() + front.z.abs() >= UPRIGHT * front.y.abs() {
            self.scan(&triangle, is_turned, |solid, row| {
                let [low, top] = row.heights;
                let span = Span::new(round(low) as i32, round(top) as i32, extent.unwalkable());
                solid.add_to_each(row.columns, || span);
            });
        } else {
            let slope = [-front.x / front.y, -front.z / front.y];
            self.add_sloping(&triangle, is_turned, slope, area, extent.unwalkable());
        }
    }

    /// Takes heights from the triangle's plane. A floor's top is its height in the middle of the
    /// voxel, so that ramps are not raised.
    #[inline(always)]
    fn add_sloping(
        &mut self,
        triangle: &VoxelTriangle,
        is_turned: bool,
        [dx, dz]: [f64; 2],
        area: Option<Area>,
        unwalkable: Walkable,
    ) {
        let (a, spread) = (triangle.corners[0], 0.5 * (dx.abs() + dz.abs()));
        let at_origin = a.y + dx * (0.5 - a.x) + dz * (0.5 - a.z);
        let rise = round(lesser(greater(dx.abs(), dz.abs()) + spread + 1.5, 6e4)) as u16;
        self.scan(triangle, is_turned, |solid, row| {
            let [least, most] = row.heights;
            let first = at_origin + dz * row.z as f64;
            let mut next_x = row.x as f64;
            let mut next_middle = || {
                let middle = first + dx * next_x;
                next_x += 1.0;
                middle
            };
            if let Some(area) = area {
                solid.add_to_each(row.columns, || {
                    let middle = next_middle();
                    let top = lesser(middle, most);
                    let low = round(lesser(greater(middle - spread, least), top)) as i32;
                    let top = round(top) as i32;
                    Span::new(low, top, Walkable::new(top, area, rise))
                });
            } else {
                solid.add_to_each(row.columns, || {
                    let middle = next_middle();
                    let [low, top] = within([middle - spread, middle + spread], least, most);
                    Span::new(round(low) as i32, round(top) as i32, unwalkable)
                });
            }
        });
    }

    /// Visits each row of the triangle within the window. If `is_turned`, the triangle has x and z
    /// swapped.
    #[inline(always)]
    fn scan(
        &mut self,
        triangle: &VoxelTriangle,
        is_turned: bool,
        mut each: impl FnMut(&mut Heightfield, Row),
    ) {
        let (width, turn) = (self.solid.width as i64, usize::from(is_turned));
        let (left, near) =
            (self.origin[turn] - triangle.origin[0], self.origin[1 - turn] - triangle.origin[1]);
        let (stride, row_stride) = if is_turned { (width, 1) } else { (1, width) };
        let [first, last] = covered(triangle.corners[0].z, triangle.corners[2].z);
        let [least, most] = bounds(triangle.corners);
        let mut from = triangle.clamp(first.max(near) as f64);
        let mut before = triangle.section(from);
        for z in first.max(near)..last.min(near + width - 1) + 1 {
            let to = lesser((z + 1) as f64, triangle.corners[2].z);
            let after = triangle.section(to);
            let [mut low, mut high] = triangle.slice([from, to], [before, after]);
            if first == last {
                // The triangle may have no extent in z, and then its sections miss a corner.
                (low, high) = (least.truncate(), most.truncate());
            }
            (from, before) = (to, after);
            let [start, end] = covered(low.x, high.x);
            let (x, end) = (start.max(left), end.min(left + width - 1));
            if x <= end {
                // Rounding must not take a triangle past its own corners.
                let heights = within([low.y, high.y], least.y, most.y);
                let column = |x: i64| ((z - near) * row_stride + (x - left) * stride) as usize;
                let columns =
                    Columns { first: column(x), last: column(end), stride: stride as usize };
                each(&mut self.solid, Row { x, z, columns, heights });
            }
        }
    }
}

/// Clamps two heights at once.
#[inline(always)]
fn within(heights: [f64; 2], least: f64, most: f64) -> [f64; 2] {
    min_each(max_each(heights.into(), DVec2::splat(least)), DVec2::splat(most)).to_array()
}
