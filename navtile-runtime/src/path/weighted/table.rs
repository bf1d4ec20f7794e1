//! A flat table of the openings between polygons, which is all that the weighted search reads.
//!
//! A polygon's openings are listed when a search first leaves it. They are kept for later searches
//! until the mesh or the excluded areas change, so the table holds only what has been searched.

use std::ops::Range;

use navtile_core::{Area, AreaSet, Fine, TileCoord, Vertex};
use rustc_hash::FxHashMap;

use crate::graph::{FilteredGraph, PolygonIndex, PolygonView};
use crate::path::NONE;

/// A table with more rows than this is dropped between two searches, which bounds its memory.
const MAX_KEPT_ROWS: usize = 1 << 18;

pub struct TileRow {
    pub coord: TileCoord,
    pub origin: Fine,
    /// The slots of its link attachments.
    pub link_slots: Range<u32>,
    pub has_many_areas: bool,
    first_polygon: u32,
}

#[derive(Clone, Copy)]
pub struct PolygonRow {
    /// The row of its tile.
    pub tile: u32,
    /// These are [`NONE`] until they are needed.
    first_slot: u32,
    first_opening: u32,
    openings: u32,
}

/// An opening that leads to an allowed polygon.
#[derive(Clone, Copy)]
pub struct OpeningRow {
    /// Its right and its left end, in the tile that it leaves.
    pub ends: [Vertex; 2],
    /// The row of the polygon beyond, and that polygon's area.
    pub beyond: u32,
    pub area: Area,
    pub is_dead_end: bool,
    /// The longer side of the box round that polygon, in steps.
    pub size: u8,
    /// Where a search keeps its node for that polygon, or else for the edge that this enters it by.
    pub polygon_slot: u32,
    pub edge_slot: u32,
}

#[derive(Default)]
pub struct OpeningTable {
    pub tiles: Vec<TileRow>,
    pub polygons: Vec<PolygonRow>,
    pub openings: Vec<OpeningRow>,
    /// How many slots have been given out.
    pub slots: u32,
    by_coord: FxHashMap<TileCoord, u32>,
    /// The mesh's revision and the excluded areas that it holds for.
    listed_for: (u64, AreaSet),
}

impl OpeningTable {
    /// Empties the table unless it still holds.
    pub fn refresh(&mut self, graph: FilteredGraph) {
        let state = (graph.revision, *graph.filter.excluded());
        if self.listed_for != state || self.polygons.len() > MAX_KEPT_ROWS {
            self.listed_for = state;
            // Clearing the map would cost the size of the largest table so far.
            self.tiles.drain(..).for_each(|tile| _ = self.by_coord.remove(&tile.coord));
            self.polygons.clear();
            self.openings.clear();
            self.slots = 0;
        }
    }

    /// The row of a polygon.
    pub fn row(&mut self, graph: FilteredGraph, index: PolygonIndex) -> u32 {
        let fresh = self.tiles.len() as u32;
        let tile = *self.by_coord.entry(index.coord).or_insert(fresh);
        if tile == fresh {
            self.add_tile(graph, index.coord);
        }
        self.tiles[tile as usize].first_polygon + index.number
    }

    fn add_tile(&mut self, graph: FilteredGraph, coord: TileCoord) {
        let (data, tile) = (&graph.loaded(coord).tile, self.tiles.len() as u32);
        let link_slots = self.take_slots(graph.off_mesh.attachments(coord).len());
        self.tiles.push(TileRow {
            coord,
            origin: graph.settings.origin(coord),
            link_slots,
            has_many_areas: data.has_many_areas(),
            first_polygon: self.polygons.len() as u32,
        });
        let unlisted = PolygonRow { tile, first_slot: NONE, first_opening: NONE, openings: 0 };
        self.polygons.extend(std::iter::repeat_n(unlisted, data.polygons().len()));
    }

    fn take_slots(&mut self, count: usize) -> Range<u32> {
        let first = self.slots;
        self.slots += count as u32;
        first..self.slots
    }

    /// The polygon of a row.
    #[inline]
    pub fn index(&self, row: u32) -> PolygonIndex {
        let tile = &self.tiles[self.polygons[row as usize].tile as usize];
        PolygonIndex { coord: tile.coord, number: row - tile.first_polygon }
    }

    /// The rows of a polygon's openings.
    #[inline]
    pub fn openings_of(&mut self, graph: FilteredGraph, row: u32) -> Range<usize> {
        if self.polygons[row as usize].first_opening == NONE {
            self.list_openings(graph, row);
        }
        let PolygonRow { first_opening, openings, .. } = self.polygons[row as usize];
        first_opening as usize..(first_opening + openings) as usize
    }

    #[inline(never)]
    fn list_openings(&mut self, graph: FilteredGraph, row: u32) {
        let (polygon, first) = (graph.polygon(self.index(row)), self.openings.len() as u32);
        for k in 0..polygon.edges.len() {
            for opening in polygon.openings(k) {
                let next = graph.polygon_near(&polygon, opening.beyond);
                if !graph.allows(&next) {
                    continue;
                }
                let beyond = match next.index.coord == polygon.index.coord {
                    true => row - polygon.index.number + next.index.number,
                    false => self.row(graph, next.index),
                };
                let ([low, high], first_slot) =
                    (next.stored.bounds, self.first_slot(beyond, &next));
                self.openings.push(OpeningRow {
                    ends: opening.ends,
                    beyond,
                    area: next.area(),
                    is_dead_end: next.stored.pocket,
                    size: (high.x - low.x).max(high.z - low.z),
                    polygon_slot: first_slot,
                    edge_slot: first_slot + opening.entry as u32,
                });
            }
        }
        let listed = &mut self.polygons[row as usize];
        listed.first_opening = first;
        listed.openings = self.openings.len() as u32 - first;
    }

    /// The first of a polygon's slots, of which it has one for each edge.
    #[inline]
    fn first_slot(&mut self, row: u32, polygon: &PolygonView) -> u32 {
        if self.polygons[row as usize].first_slot == NONE {
            self.polygons[row as usize].first_slot = self.take_slots(polygon.edges.len()).start;
        }
        self.polygons[row as usize].first_slot
    }
}
