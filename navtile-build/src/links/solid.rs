//! Holds the level's triangles round one tile, and tests the body's sweep along a ray against them.

use std::ops::RangeInclusive;

use navtile_core::geometry::{clip_half_plane, closest_on_segment, ring_edges};
use navtile_core::{DVec2, DVec3, Tile, TileCoord};

use super::reach::Reach;
use super::takeoffs::Ray;
use crate::source::Source;

/// The triangles are sorted into a grid with this many cells along each side.
const CELLS: usize = 24;

/// The room that the body takes while its axis moves along a stretch of a ray.
pub struct Sweep {
    pub along: RangeInclusive<f64>,
    pub radius: f64,
    pub heights: RangeInclusive<f64>,
}

#[derive(Default)]
pub struct Solid {
    triangles: Vec<[DVec3; 3]>,
    cells: Vec<Vec<u32>>,
    /// The lowest corner of the grid, and the width of a cell.
    low: DVec2,
    cell: f64,
    /// For each triangle, the number of the last ray that has looked at it.
    seen_by: Vec<u32>,
    rays: u32,
    /// The triangles near the latest ray, in [its coordinates](Ray::local).
    selected: Vec<[DVec3; 3]>,
}

fn bounds(corners: [DVec3; 3]) -> [DVec3; 2] {
    [DVec3::min, DVec3::max].map(|pick| pick(pick(corners[0], corners[1]), corners[2]))
}

impl Solid {
    /// Takes the triangles that a link from `tile` can come near. They lie in the tiles `around`.
    pub fn gather(
        &mut self,
        source: &dyn Source,
        tile: &Tile,
        around: impl Iterator<Item = TileCoord>,
        reach: &Reach,
    ) {
        let (settings, border) = (tile.settings(), reach.length + reach.margin);
        let low = settings.to_world(settings.origin(tile.coord())) - border;
        let high = low + settings.tile_size() + 2.0 * border;
        self.triangles.clear();
        for coord in around {
            source.for_each_triangle_near(coord, &mut |corners| {
                let [least, most] = bounds(corners);
                if least.x <= high.x && least.z <= high.y && most.x >= low.x && most.z >= low.y {
                    self.triangles.push(corners);
                }
            });
        }
        // A triangle comes once for each tile that it is near.
        self.triangles
            .sort_unstable_by_key(|corners| corners.map(|it| it.to_array().map(f64::to_bits)));
        self.triangles.dedup();
        self.low = low;
        self.cell = (high.x - low.x) / CELLS as f64;
        self.cells.resize_with(CELLS * CELLS, Vec::new);
        self.cells.iter_mut().for_each(Vec::clear);
        for number in 0..self.triangles.len() {
            for cell in
                self.cells_between(bounds(self.triangles[number]).map(|it| DVec2::new(it.x, it.z)))
            {
                self.cells[cell].push(number as u32);
            }
        }
        self.seen_by.clear();
        self.seen_by.resize(self.triangles.len(), 0);
        self.rays = 0;
    }

    fn cells_between(&self, corners: [DVec2; 2]) -> impl Iterator<Item = usize> + use<> {
        let [low, high] = corners.map(|it| {
            ((it - self.low) / self.cell).to_array().map(|it| (it as usize).min(CELLS - 1))
        });
        (low[1]..=high[1]).flat_map(move |z| (low[0]..=high[0]).map(move |x| z * CELLS + x))
    }

    /// Picks the triangles that a link along a ray can come near.
    pub fn select(&mut self, ray: &Ray, reach: &Reach) {
        let (start, end) = (ray.start(), ray.start() + ray.direction * reach.length);
        let width = reach.radius.max(reach.body);
        let slack = reach.same_floor() + 2.0 * reach.margin * reach.gradient;
        let low = DVec3::new(-width, ray.origin.y - reach.drop - 2.0 * slack, -width);
        let high = DVec3::new(
            reach.length + width,
            ray.origin.y + reach.height + reach.jump + slack,
            width,
        );
        self.rays += 1;
        self.selected.clear();
        for cell in self.cells_between([start.min(end) - width, start.max(end) + width]) {
            for &number in &self.cells[cell] {
                if std::mem::replace(&mut self.seen_by[number as usize], self.rays) != self.rays {
                    let corners = self.triangles[number as usize].map(|it| ray.local(it));
                    let [least, most] = bounds(corners);
                    self.selected.extend(
                        (least.cmple(high).all() && most.cmpge(low).all()).then_some(corners),
                    );
                }
            }
        }
    }

    pub fn selected(&self) -> &[[DVec3; 3]] {
        &self.selected
    }

    /// Whether no triangle comes into a sweep along the latest ray.
    pub fn is_clear(&self, Sweep { along, radius, heights }: &Sweep) -> bool {
        let ends = [along.start(), along.end()].map(|&it| DVec2::new(it, 0.0));
        let (mut above, mut ring) = (Vec::new(), Vec::new());
        self.selected.iter().all(|corners| {
            let [least, most] = bounds(*corners);
            if most.y <= *heights.start() || least.y >= *heights.end() {
                return true;
            }
            let crossing =
                |from: DVec3, to, start: f64, end: f64| from.lerp(to, start / (start - end));
            above.clear();
            ring.clear();
            clip_half_plane(corners, |it| it.y - heights.start(), crossing, |it| above.push(it));
            clip_half_plane(
                &above,
                |it| heights.end() - it.y,
                crossing,
                |it| ring.push(DVec2::new(it.x, it.z)),
            );
            !is_within(&ring, ends, *radius)
        })
    }
}

/// Whether a convex ring comes within `radius` of a segment on the first axis.
fn is_within(ring: &[DVec2], ends @ [near, far]: [DVec2; 2], radius: f64) -> bool {
    let is_close = |segment: [DVec2; 2], point: DVec2| {
        let offset = if segment[0] == segment[1] {
            segment[0] - point
        } else {
            closest_on_segment(segment, point).1
        };
        offset.length() < radius
    };
    let (mut first, mut last) = (f64::INFINITY, f64::NEG_INFINITY);
    for (from, to) in ring_edges(ring) {
        if is_close(ends, from) || is_close([from, to], near) || is_close([from, to], far) {
            return true;
        }
        if (from.y < 0.0) != (to.y < 0.0) {
            let crossing = from.lerp(to, from.y / (from.y - to.y)).x;
            first = first.min(crossing);
            last = last.max(crossing);
        }
    }
    first <= far.x && last >= near.x
}
