//! A flat table of the openings between polygons, which is all that the weighted search reads.
//!
//! A polygon's openings are listed when a search first leaves it. They are kept for later searches
//! until the mesh or what the filter allows changes, so the table holds only what has been searched.

use std::ops::Range;

use glam::{Vec2, Vec4};
use navtile_core::{Area, AreaSet, Fine, TileCoord, Vertex};
use rustc_hash::FxHashMap;

use super::lanes::{LANES, Points, Segments};
use crate::door_state::Keys;
use crate::filter::Filter;
use crate::graph::{FilteredGraph, PolygonIndex};
use crate::path::NONE;

/// A table with more rows than this is dropped between two searches, which bounds its memory.
const MAX_KEPT_ROWS: usize = 1 << 18;

#[derive(Clone)]
pub struct TileRow {
    pub coord: TileCoord,
    pub origin: Fine,
    pub has_links: bool,
    pub has_many_areas: bool,
    first_polygon: u32,
}

#[derive(Clone, Copy)]
pub struct PolygonRow {
    /// The row of its tile.
    pub tile: u32,
    pub area: Area,
    /// This is [`NONE`] until it is needed.
    first_group: u32,
    groups: u16,
}

/// Up to four openings of one polygon that lead to allowed polygons. A spare lane repeats the first.
#[derive(Clone, Copy)]
pub struct OpeningGroup {
    /// The coordinates of the right and of the left ends, in the tile that they leave.
    x: [[u8; LANES]; 2],
    z: [[u8; LANES]; 2],
    /// The rows of the polygons beyond, and their areas.
    pub beyond: [u32; LANES],
    pub areas: [Area; LANES],
    /// A bit for each lane that is in use, and for each that leads to a dead end.
    pub used: u8,
    pub dead_ends: u8,
}

impl OpeningGroup {
    #[inline(always)]
    pub fn ends(&self, lane: usize) -> [Vertex; 2] {
        [0, 1].map(|end| Vertex { x: self.x[end][lane], z: self.z[end][lane] })
    }

    /// The openings, for a tile whose origin is at `origin`.
    #[inline(always)]
    pub fn segments(&self, origin: Vec2) -> Segments {
        let widen = |lanes: [u8; LANES]| Vec4::from_array(lanes.map(f32::from));
        let end = |end: usize| Points { x: widen(self.x[end]), z: widen(self.z[end]) };
        let start = Points::splat(origin) + end(0) * Vec4::splat(Fine::PER_STEP as f32);
        Segments { start, run: end(1) - end(0) }
    }
}

#[derive(Clone, Default)]
pub struct OpeningTable {
    pub tiles: Vec<TileRow>,
    pub polygons: Vec<PolygonRow>,
    pub groups: Vec<OpeningGroup>,
    by_coord: FxHashMap<TileCoord, u32>,
    /// The mesh's revision, the excluded areas and the keys that it holds for.
    listed_for: (u64, AreaSet, Keys),
}

impl OpeningTable {
    /// Whether it was last used with a filter that allows the same floor.
    pub fn is_for(&self, filter: &Filter) -> bool {
        let (_, excluded, keys) = &self.listed_for;
        excluded == filter.excluded() && keys == filter.keys()
    }

    /// Empties the table unless it still holds.
    pub fn refresh(&mut self, graph: FilteredGraph) {
        let state = (graph.revision, *graph.filter.excluded(), *graph.filter.keys());
        if self.listed_for != state || self.polygons.len() > MAX_KEPT_ROWS {
            self.listed_for = state;
            // Clearing the map would cost the size of the largest table so far.
            self.tiles.drain(..).for_each(|tile| _ = self.by_coord.remove(&tile.coord));
            self.polygons.clear();
            self.groups.clear();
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
        self.tiles.push(TileRow {
            coord,
            origin: graph.settings.origin(coord),
            has_links: !graph.off_mesh.attachments(coord).is_empty(),
            has_many_areas: data.has_many_areas(),
            first_polygon: self.polygons.len() as u32,
        });
        let unlisted = |area| PolygonRow { tile, area, first_group: NONE, groups: 0 };
        self.polygons.extend(data.polygons().iter().map(|polygon| unlisted(polygon.area)));
    }

    /// The polygon of a row.
    #[inline]
    pub fn index(&self, row: u32) -> PolygonIndex {
        let tile = &self.tiles[self.polygons[row as usize].tile as usize];
        PolygonIndex { coord: tile.coord, number: row - tile.first_polygon }
    }

    /// The positions of a polygon's groups.
    #[inline]
    pub fn groups_of(&mut self, graph: FilteredGraph, row: u32) -> Range<usize> {
        if self.polygons[row as usize].first_group == NONE {
            self.list_openings(graph, row);
        }
        let PolygonRow { first_group, groups, .. } = self.polygons[row as usize];
        first_group as usize..first_group as usize + usize::from(groups)
    }

    #[inline(never)]
    fn list_openings(&mut self, graph: FilteredGraph, row: u32) {
        let (polygon, first) = (graph.polygon(self.index(row)), self.groups.len());
        let mut count = 0;
        for opening in polygon.neighbours() {
            let next = graph.polygon_near(&polygon, opening.beyond);
            if !graph.allows(&next) {
                continue;
            }
            let beyond = match next.index.coord == polygon.index.coord {
                true => row - polygon.index.number + next.index.number,
                false => self.row(graph, next.index),
            };
            let lane = count % LANES;
            if lane == 0 {
                self.groups.push(OpeningGroup {
                    x: opening.ends.map(|end| [end.x; LANES]),
                    z: opening.ends.map(|end| [end.z; LANES]),
                    beyond: [beyond; LANES],
                    areas: [next.area(); LANES],
                    used: 0,
                    dead_ends: 0,
                });
            }
            let group = &mut self.groups[first + count / LANES];
            for (end, vertex) in opening.ends.into_iter().enumerate() {
                group.x[end][lane] = vertex.x;
                group.z[end][lane] = vertex.z;
            }
            group.beyond[lane] = beyond;
            group.areas[lane] = next.area();
            group.used |= 1 << lane;
            group.dead_ends |= u8::from(next.stored.pocket) << lane;
            count += 1;
        }
        let listed = &mut self.polygons[row as usize];
        listed.first_group = first as u32;
        listed.groups = (self.groups.len() - first) as u16;
    }
}
