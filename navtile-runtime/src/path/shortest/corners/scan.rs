//! Finds the corners that a point sees on the baked floor, with cones that turn no corner.

use std::sync::Arc;

use navtile_core::TileCoord;
use rustc_hash::FxHashSet;

use crate::graph::{CornerGraph, Offset, PolygonIndex, WallCorner};
use crate::path::goals::Rays;
use crate::path::shortest::cone::View;
use crate::path::shortest::engine::{ConeSearch, Objective, Watched};
use crate::path::shortest::estimate::Targets;
use crate::path::shortest::tree::{Root, SearchTree};

/// The objective of listing all that one corner sees in the directions that are tangent to it.
#[derive(Clone, Default)]
pub struct FromCorner {
    pub corner: WallCorner,
    /// Whether it is enough to look towards greater x. The other end finds the rest of the edges.
    pub is_half: bool,
    /// Each polygon that it sees, with the rays between which it does.
    pub seen: Vec<(PolygonIndex, [Offset; 2])>,
}

impl Objective for FromCorner {
    const TURNS_CORNERS: bool = false;

    #[inline]
    fn estimate_cone(&self, _: View, _: usize, _: &Root, rays: Rays) -> f64 {
        // The directions that are not tangent form two sectors: the walls' own, and its opposite.
        let [right, left] = rays.map(Offset::of);
        let wall = Offset(self.corner.walls[0][0].into(), self.corner.walls[0][1].into());
        let is_one_sector = (right.cross(wall) > 0) == (left.cross(wall) > 0);
        let is_useless =
            (is_one_sector && !self.corner.is_tangent(right) && !self.corner.is_tangent(left))
                || (self.is_half && rays.iter().all(|ray| ray.x < 0));
        if is_useless { f64::INFINITY } else { 0.0 }
    }

    #[inline]
    fn visit(search: &mut ConeSearch<Self>, view: View, rays: Option<Rays>) -> bool {
        search.objective.seen.push((view.index(), rays.unwrap_or_default().map(Offset::of)));
        false
    }
}

impl ConeSearch<FromCorner> {
    /// Scans from a corner that lies on `polygons`, and tells whether that took at most `steps`.
    pub fn scan(
        &mut self,
        graph: &CornerGraph,
        corner: WallCorner,
        polygons: &[PolygonIndex],
        steps: usize,
    ) -> bool {
        self.objective.corner = corner;
        self.objective.seen.clear();
        self.begin(graph.baked.unfiltered(), graph.origin + corner.point.fine(), polygons, 0.0);
        self.advance(graph.baked.unfiltered(), steps)
    }
}

/// Whether an offset lies between two rays. Rays of no length hold everything.
#[inline(always)]
pub fn is_between([right, left]: [Offset; 2], offset: Offset) -> bool {
    (right.cross(offset) >= 0) & (left.cross(offset) <= 0)
}

/// The objective of listing what an end of a path sees, the most promising first.
#[derive(Clone, Default)]
pub struct FromEnd {
    /// The way to the other end.
    pub targets: Targets,
    /// Cones that are estimated above this wait.
    pub bound: f64,
    /// The tiles whose dead ends matter: those of the path's ends, and those where a link ends in
    /// one. Without the first, all do.
    pub end_tiles: Option<[TileCoord; 2]>,
    pub link_tiles: Arc<FxHashSet<TileCoord>>,
    /// The polygons that it has seen since they were last taken, as in [`FromCorner::seen`].
    pub seen: Vec<(PolygonIndex, [Offset; 2])>,
}

impl Objective for FromEnd {
    const TURNS_CORNERS: bool = false;

    #[inline]
    fn estimate_cone(&self, view: View, k: usize, root: &Root, rays: Rays) -> f64 {
        self.targets.of_cone(None, view, k, root, rays)
    }

    #[inline]
    fn bound(&self, _: &SearchTree) -> f64 {
        self.bound
    }

    #[inline]
    fn watched(&self, coord: TileCoord) -> Watched {
        Watched {
            enters_dead_ends: self.end_tiles.is_none_or(|[a, b]| a == coord || b == coord)
                || self.link_tiles.contains(&coord),
            ..Watched::ALL
        }
    }

    #[inline]
    fn visit(search: &mut ConeSearch<Self>, view: View, rays: Option<Rays>) -> bool {
        search.objective.seen.push((view.index(), rays.unwrap_or_default().map(Offset::of)));
        false
    }
}
