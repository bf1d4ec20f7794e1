//! Clips a footprint to the band of floor heights at which the agent would hit the obstacle.
//!
//! Each triangle of a layer's heights is cut at the band's two limits, which leaves a convex patch.
//! The patches are grown so that they still overlap after rounding, and the footprint is clipped to
//! each.

use glam::{DVec3, Vec3Swizzles};

use crate::geometry::{clip_half_plane, cross, dot, ring_edges};
use crate::tile::Tile;
use crate::{Fine, Footprint, Heights, Inflater, Vertex};

/// How much of a footprint blocks one layer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Reach {
    Nowhere,
    Partly,
    Wholly,
}

type Triangle = [(Vertex, i64); 3];

impl Footprint {
    /// Whether it is at the height of any layer of a tile that it [touches](Self::touches).
    #[inline]
    pub fn meets_in_height(&self, tile: &Tile) -> bool {
        tile.layers().iter().any(|layer| self.reach(tile, layer.heights()) != Reach::Nowhere)
    }

    /// How much of the footprint blocks a layer, judged by the heights under its bounding box. It
    /// must touch the tile.
    #[inline]
    pub(super) fn reach(&self, tile: &Tile, heights: &Heights) -> Reach {
        match self.reach_over(heights.range().map(|y| i64::from(y) * Fine::PER_STEP)) {
            Reach::Partly => self.reach_over(self.heights_under(tile, heights)),
            sure => sure,
        }
    }

    #[inline]
    fn reach_over(&self, [low, high]: [i64; 2]) -> Reach {
        if high <= self.blocked_heights[0] || self.blocked_heights[1] <= low {
            Reach::Nowhere
        } else if self.blocked_heights[0] < low && high < self.blocked_heights[1] {
            Reach::Wholly
        } else {
            Reach::Partly
        }
    }

    /// The lowest and the highest fine height under the box.
    fn heights_under(&self, tile: &Tile, heights: &Heights) -> [i64; 2] {
        let (bounds, mut range) = (self.bounds_in(tile), [f64::MAX, f64::MIN]);
        heights.triangles_near(tile.settings().span(), bounds, |triangle| {
            for corner in HeightPatch::new(triangle, bounds).corners() {
                range = [range[0].min(corner.y), range[1].max(corner.y)];
            }
        });
        [range[0].floor() as i64, range[1].ceil() as i64]
    }

    /// The part of the box that is in the tile, from the tile's origin.
    fn bounds_in(&self, tile: &Tile) -> [Fine; 2] {
        let (origin, span) = (tile.settings().origin(tile.coord()), tile.settings().fine_span());
        self.bounds().map(|at| (at - origin).upper(Fine::default()).lower(Fine::new(span, span)))
    }
}

/// A convex part of a height triangle, in sub-steps and fine heights.
struct HeightPatch {
    corners: [DVec3; Self::ROOM],
    count: usize,
}

impl HeightPatch {
    /// Each of six cuts adds a corner at most. The rest is for corners that rounding repeats.
    const ROOM: usize = 16;

    fn new(triangle: Triangle, [low, high]: [Fine; 2]) -> Self {
        let mut patch = Self { corners: [DVec3::ZERO; Self::ROOM], count: 3 };
        for (corner, (vertex, y)) in patch.corners.iter_mut().zip(triangle) {
            *corner =
                DVec3::new(vertex.x.into(), y as f64, vertex.z.into()) * Fine::PER_STEP as f64;
        }
        patch.keep_between(0, [low.x, high.x]);
        patch.keep_between(2, [low.z, high.z]);
        patch
    }

    fn corners(&self) -> &[DVec3] {
        &self.corners[..self.count]
    }

    /// Clips the patch to a range along one axis. Nothing is left unless some of it is strictly
    /// inside the range.
    fn keep_between(&mut self, axis: usize, [low, high]: [i64; 2]) {
        for (limit, sign) in [(low as f64, 1.0), (high as f64, -1.0)] {
            let depth = |corner: DVec3| sign * (corner[axis] - limit);
            if self.corners().iter().all(|&corner| depth(corner) > 0.0) {
                continue;
            }
            let (before, count) = (self.corners, std::mem::take(&mut self.count));
            if before[..count].iter().all(|&corner| depth(corner) <= 0.0) {
                return;
            }
            let crossing = |from: DVec3, to: DVec3, start: f64, end: f64| {
                let mut at = from + (to - from) * (start / (start - end));
                at[axis] = limit;
                at
            };
            clip_half_plane(&before[..count], depth, crossing, |corner| {
                self.corners[self.count] = corner;
                self.count += 1;
            });
        }
    }
}

/// Cuts footprints down to where they block. Reuse it to keep its memory.
#[derive(Debug, Default)]
pub(super) struct BandClipper {
    triangles: Vec<Triangle>,
    patch: Vec<Fine>,
    grown: Vec<Fine>,
    /// The footprint's edges, and what is left of them in one patch.
    whole: Vec<[Fine; 2]>,
    edges: Vec<[Fine; 2]>,
    /// Where edges leave (1) and enter (-1) a half-plane, by their place along its line.
    crossings: Vec<(i128, Fine, i32)>,
}

impl BandClipper {
    /// Gives the edges of closed rings that cover the blocked part of a layer, from its tile's
    /// origin.
    pub fn cut(
        &mut self,
        footprint: &Footprint,
        tile: &Tile,
        heights: &Heights,
        mut each: impl FnMut(Fine, Fine),
    ) {
        let bounds = footprint.bounds_in(tile);
        self.whole.clear();
        footprint.edges_in(tile.settings(), tile.coord(), |from, to| self.whole.push([from, to]));
        self.triangles.clear();
        heights.triangles_near(tile.settings().span(), bounds, |found| self.triangles.push(found));
        self.triangles.sort_unstable();
        self.triangles.dedup();
        while let Some(triangle) = self.triangles.pop() {
            let mut patch = HeightPatch::new(triangle, bounds);
            patch.keep_between(1, footprint.blocked_heights);
            self.patch.clear();
            let plan = patch.corners().iter().map(|corner| corner.xz());
            self.patch.extend(plan.map(|at| Fine::round(at.x, at.y)));
            let runs = ring_edges(&self.patch).map(|(from, to)| to - from);
            Inflater::covering(0.0).enclose(&self.patch, runs, &mut self.grown);
            if self.grown.is_empty() {
                continue;
            }
            self.edges.clone_from(&self.whole);
            for side in 0..self.grown.len() {
                let (from, to) = (self.grown[side], self.grown[(side + 1) % self.grown.len()]);
                // Rounding can give a very short side any direction. Skipping it blocks only a
                // sliver more.
                let run = to - from;
                if run.x.abs().max(run.z.abs()) >= Fine::PER_STEP / 4 {
                    self.keep_left_of(from, to);
                }
            }
            self.edges.iter().for_each(|&[from, to]| each(from, to));
        }
    }

    /// Clips the edges to the left of a line, and closes them along it.
    fn keep_left_of(&mut self, a: Fine, b: Fine) {
        self.crossings.clear();
        self.edges.retain_mut(|edge| {
            let [start, end] = edge.map(|point| cross(b - a, point - a));
            if (start > 0) != (end > 0) {
                let (way, share) =
                    ((edge[1] - edge[0]).as_dvec2(), start as f64 / (start - end) as f64);
                let at = edge[0] + Fine::round(way.x * share, way.y * share);
                edge[usize::from(start > 0)] = at;
                self.crossings.push((dot(b - a, at - a), at, if start > 0 { 1 } else { -1 }));
            }
            start > 0 || end > 0
        });
        self.crossings.sort_unstable();
        let mut winding = 0;
        for pair in self.crossings.windows(2) {
            winding += pair[0].2;
            let edge = if winding > 0 { [pair[0].1, pair[1].1] } else { [pair[1].1, pair[0].1] };
            self.edges.extend(std::iter::repeat_n(edge, winding.unsigned_abs() as usize));
        }
    }
}
