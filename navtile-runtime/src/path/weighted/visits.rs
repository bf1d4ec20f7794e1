//! What one search knows of the tiles and polygons that it has touched, in dense arrays.
//!
//! A tile gets a range of the array of polygons when the search first enters it. Stamps tell which
//! entries belong to this search, so nothing is cleared, and the cost follows what is touched.

use std::ops::Range;

use glam::DVec2;
use navtile_core::{Area, Fine, Side, TileCoord};
use rustc_hash::FxHashMap;

use super::estimate::Estimate;
use crate::graph::{FilteredGraph, LoadedTile};
use crate::path::NONE;
use crate::path::goals::Problem;

/// A polygon that is less than this share of a tile across has one node, not one for each edge.
const SMALL_POLYGON: f64 = 0.3;

#[derive(Clone)]
pub struct TileVisit {
    pub coord: TileCoord,
    /// In sub-steps from the search's start.
    pub origin: DVec2,
    /// Its list in the [`Estimate`].
    pub targets: Range<usize>,
    pub has_goals: bool,
    pub has_links: bool,
    /// Whether a path may begin or end in it, so that its dead ends matter.
    pub has_ends: bool,
    /// The slot of its first link attachment.
    pub first_link: u32,
    first_polygon: u32,
    /// The visits of the tiles beyond its sides, once they have been looked up.
    neighbours: [u32; 4],
}

#[derive(Clone, Copy, Default)]
pub struct PolygonVisit {
    stamp: u32,
    first_slot: u32,
    pub area: Area,
    pub is_allowed: bool,
    pub is_dead_end: bool,
    is_large: bool,
}

impl PolygonVisit {
    /// The slot for the node that enters the polygon by one of its edges.
    #[inline]
    pub fn slot(&self, entry: usize) -> usize {
        self.first_slot as usize + entry * usize::from(self.is_large)
    }
}

#[derive(Default)]
pub struct Visits {
    pub tiles: Vec<TileVisit>,
    /// Each holds the number of a node, or [`NONE`].
    pub slots: Vec<u32>,
    pub estimate: Estimate,
    by_coord: FxHashMap<TileCoord, u32>,
    polygons: Vec<PolygonVisit>,
    /// How many of `polygons` have been given to tiles.
    used: usize,
    stamp: u32,
    /// [`SMALL_POLYGON`] in steps.
    small: u8,
}

impl Visits {
    pub fn begin(&mut self, graph: FilteredGraph, problem: &Problem, least: f64) {
        // Clearing the map would cost the size of the largest search so far.
        self.tiles.drain(..).for_each(|tile| _ = self.by_coord.remove(&tile.coord));
        self.slots.clear();
        self.used = 0;
        self.stamp = self.stamp.checked_add(1).unwrap_or_else(|| {
            self.polygons.clear();
            1
        });
        self.small = (SMALL_POLYGON * f64::from(graph.settings.span())) as u8;
        self.estimate.begin(graph, problem, least);
    }

    /// The number of a tile's visit.
    pub fn tile(&mut self, graph: FilteredGraph, problem: &Problem, coord: TileCoord) -> u32 {
        let fresh = self.tiles.len() as u32;
        let known = *self.by_coord.entry(coord).or_insert(fresh);
        if known != fresh {
            return known;
        }
        let origin: Fine = graph.settings.origin(coord) - problem.start;
        let links = graph.off_mesh.attachments(coord).len();
        let has_goals = problem.goals.are_in(coord);
        let has_start = problem.starts.iter().any(|start| start.coord == coord);
        self.tiles.push(TileVisit {
            coord,
            origin: origin.as_dvec2(),
            targets: self.estimate.list_for(origin.as_dvec2(), graph.settings.fine_span() as f64),
            has_goals,
            has_links: links > 0,
            has_ends: has_goals || has_start || links > 0,
            first_link: self.slots.len() as u32,
            first_polygon: self.used as u32,
            neighbours: [NONE; 4],
        });
        self.slots.resize(self.slots.len() + links, NONE);
        self.used += graph.loaded(coord).tile.polygons().len();
        if self.polygons.len() < self.used {
            self.polygons.resize(self.used, PolygonVisit::default());
        }
        fresh
    }

    /// The visit of the tile beyond one side of another.
    #[inline]
    pub fn beyond(
        &mut self,
        graph: FilteredGraph,
        problem: &Problem,
        tile: u32,
        side: Side,
    ) -> u32 {
        let TileVisit { coord, neighbours, .. } = self.tiles[tile as usize];
        if neighbours[side as usize] != NONE {
            return neighbours[side as usize];
        }
        let beyond = self.tile(graph, problem, coord.neighbour(side));
        self.tiles[tile as usize].neighbours[side as usize] = beyond;
        self.tiles[beyond as usize].neighbours[side.opposite() as usize] = tile;
        beyond
    }

    /// The visit of one of a tile's polygons. `loaded` is that tile, if the caller has it at hand.
    #[inline(always)]
    pub fn polygon(
        &mut self,
        graph: FilteredGraph,
        tile: u32,
        number: u32,
        loaded: Option<&LoadedTile>,
    ) -> PolygonVisit {
        let tile = &self.tiles[tile as usize];
        let visit = &mut self.polygons[(tile.first_polygon + number) as usize];
        if visit.stamp != self.stamp {
            let data = &loaded.unwrap_or_else(|| graph.loaded(tile.coord)).tile;
            let polygon = &data.polygons()[number as usize];
            let [low, high] = polygon.bounds;
            let is_large = (high.x - low.x).max(high.z - low.z) >= self.small;
            *visit = PolygonVisit {
                stamp: self.stamp,
                first_slot: self.slots.len() as u32,
                area: polygon.area,
                is_allowed: graph.filter.allows_polygon(data, polygon),
                is_dead_end: polygon.pocket && !tile.has_ends,
                is_large,
            };
            let slots = if is_large { data.edges(polygon).len() } else { 1 };
            self.slots.extend(std::iter::repeat_n(NONE, slots));
        }
        *visit
    }
}
