//! Handles to polygons, a borrowed view of one, and the openings that lead out of it.

use navtile_core::geometry::{cross, dot};
use navtile_core::{Area, Edge, Exit, Fine, HalfLink, Polygon, Tile, TileCoord, Vertex};

use super::{LoadedTile, TileGraph};
use crate::error::MeshError;

/// Names a polygon until its tile is rebuilt, replaced or unloaded.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(C)] // The C API mirrors this layout.
pub struct PolygonId {
    pub(crate) index: PolygonIndex,
    pub(crate) generation: u64,
}

impl PolygonId {
    /// The tile that holds the polygon.
    #[inline]
    pub fn tile(self) -> TileCoord {
        self.index.coord
    }
}

/// Names a polygon within one state of the mesh: a [`PolygonId`] with no generation. Indices sort
/// the same way whatever the history of the mesh, so they can break ties.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(C)] // The C API mirrors this layout.
pub struct PolygonIndex {
    pub coord: TileCoord,
    /// Its position among the polygons of its tile.
    pub number: u32,
}

/// A polygon with everything that is needed to read it. Edge `k` runs from vertex `k` to the next,
/// and the polygon lies to its left.
#[derive(Clone, Copy)]
pub struct PolygonView<'a> {
    pub loaded: &'a LoadedTile,
    pub index: PolygonIndex,
    pub stored: &'a Polygon,
    pub edges: &'a [Edge],
    /// The origin of its tile, in sub-steps from the world's.
    pub origin: Fine,
}

/// A stretch of an edge that leads into another polygon. Detour calls it a link. An edge inside a
/// layer has at most one, and a portal may have several.
#[derive(Clone, Copy)]
pub struct Opening {
    /// Its ends, in the edge's direction and in the coordinates of the tile that it leaves.
    pub ends: [Vertex; 2],
    pub beyond: PolygonIndex,
    /// The edge of `beyond` that it is part of.
    pub entry: usize,
}

impl Opening {
    /// Whether `point` lies on it, as an opening of `polygon`.
    #[inline]
    pub fn touches(&self, polygon: &PolygonView, point: Fine) -> bool {
        let [from, to] = self.ends.map(|end| polygon.point(end) - point);
        cross(from, to) == 0 && dot(from, to) <= 0
    }

    /// Its ends in the tile that it enters, when it leaves the tile `from`.
    #[inline]
    pub fn ends_beyond(&self, from: TileCoord, span: u8) -> [Vertex; 2] {
        let to = self.beyond.coord;
        let [x, z] = [from.x - to.x, from.z - to.z].map(|tiles| (tiles as u8).wrapping_mul(span));
        self.ends.map(|end| Vertex::new(end.x.wrapping_add(x), end.z.wrapping_add(z)))
    }
}

/// Iterates over the openings of one edge.
pub struct Openings<'a> {
    ends: [Vertex; 2],
    coord: TileCoord,
    /// The polygon and the edge beyond, if they are in the same layer.
    whole: Option<(u32, u16)>,
    links: std::slice::Iter<'a, HalfLink>,
}

impl Iterator for Openings<'_> {
    type Item = Opening;

    #[inline(always)]
    fn next(&mut self) -> Option<Opening> {
        let ((number, entry), ends) = match self.whole.take() {
            Some(beyond) => (beyond, self.ends),
            None => {
                let (link, [from, to]) = (self.links.next()?, self.ends);
                // Clamping to the link's range and then to the edge's box works for either axis.
                let (low, high) = (from.min(to), from.max(to));
                let clip = |end: Vertex| {
                    let [x, z] = [end.x, end.z].map(|value| value.max(link.low).min(link.high));
                    Vertex::new(x.max(low.x).min(high.x), z.max(low.z).min(high.z))
                };
                ((link.polygon, link.edge), [clip(from), clip(to)])
            }
        };
        let beyond = PolygonIndex { coord: self.coord, number };
        Some(Opening { ends, beyond, entry: entry.into() })
    }
}

impl LoadedTile {
    #[inline]
    pub fn id(&self, index: PolygonIndex) -> PolygonId {
        PolygonId { index, generation: self.generation }
    }
}

impl<'a> PolygonView<'a> {
    #[inline]
    pub fn new(loaded: &'a LoadedTile, index: PolygonIndex, origin: Fine) -> Self {
        let stored = &loaded.tile.polygons()[index.number as usize];
        Self { loaded, index, stored, edges: loaded.tile.edges(stored), origin }
    }

    /// Another polygon of the same tile.
    #[inline]
    pub fn sibling(&self, number: u32) -> Self {
        Self::new(self.loaded, PolygonIndex { number, ..self.index }, self.origin)
    }

    #[inline]
    pub fn tile(&self) -> &'a Tile {
        &self.loaded.tile
    }

    #[inline]
    pub fn id(&self) -> PolygonId {
        self.loaded.id(self.index)
    }

    #[inline]
    pub fn area(&self) -> Area {
        self.stored.area
    }

    #[inline]
    pub fn next_edge(&self, k: usize) -> usize {
        if k + 1 == self.edges.len() { 0 } else { k + 1 }
    }

    #[inline]
    pub fn previous_edge(&self, k: usize) -> usize {
        if k == 0 { self.edges.len() - 1 } else { k - 1 }
    }

    /// Converts a vertex of the tile to sub-steps from the world's origin.
    #[inline]
    pub fn point(&self, vertex: Vertex) -> Fine {
        self.origin + vertex.into()
    }

    /// Where edge `k` starts and ends, in the tile.
    #[inline]
    pub fn edge_ends(&self, k: usize) -> [Vertex; 2] {
        [self.edges[k].from, self.edges[self.next_edge(k)].from]
    }

    /// The openings of edge `k`.
    #[inline(always)]
    pub fn openings(&self, k: usize) -> Openings<'a> {
        let (edge, coord) = (&self.edges[k], self.index.coord);
        let (whole, links, coord) = match edge.exit() {
            Exit::Wall => (None, &[][..], coord),
            Exit::Polygon => (Some(edge.across(self.index.number)), &[][..], coord),
            Exit::Cut => (None, HalfLink::of_portal(self.tile().cuts(), edge.portal()), coord),
            Exit::Portal(side) => {
                let links = HalfLink::of_portal(&self.loaded.links[side as usize], edge.portal());
                (None, links, coord.neighbour(side))
            }
        };
        Openings { ends: self.edge_ends(k), coord, whole, links: links.iter() }
    }

    /// The direction and length of edge `k`, in sub-steps.
    #[inline]
    pub fn edge_vector(&self, k: usize) -> Fine {
        let [from, to] = self.edge_ends(k);
        Fine::from(to) - from.into()
    }

    /// The openings of all its edges.
    #[inline]
    pub fn neighbours(self) -> impl Iterator<Item = Opening> {
        (0..self.edges.len()).flat_map(move |k| self.openings(k))
    }

    /// The height of the floor at `point`, in 256ths of a height step.
    #[inline(always)]
    pub fn height(&self, point: Fine) -> i64 {
        self.tile().height(self.stored, point - self.origin)
    }
}

impl TileGraph {
    /// # Panics
    /// If `index` is not from this state of the mesh.
    #[inline(always)]
    pub fn polygon(&self, index: PolygonIndex) -> PolygonView<'_> {
        PolygonView::new(self.loaded(index.coord), index, self.settings.origin(index.coord))
    }

    /// # Panics
    /// If the tile is not loaded.
    #[inline(always)]
    pub fn loaded(&self, coord: TileCoord) -> &LoadedTile {
        self.tiles.get(coord).expect("indices name loaded tiles")
    }

    #[inline]
    pub fn id(&self, index: PolygonIndex) -> PolygonId {
        self.loaded(index.coord).id(index)
    }

    #[inline(always)]
    pub fn resolve(&self, id: PolygonId) -> Result<PolygonView<'_>, MeshError> {
        let loaded = self.tiles.get(id.tile()).filter(|loaded| loaded.generation == id.generation);
        let loaded = loaded.ok_or(MeshError::StalePolygon(id.tile()))?;
        Ok(PolygonView::new(loaded, id.index, self.settings.origin(id.tile())))
    }

    /// Checks that the handles of a corridor still name their polygons. Those of one tile go stale
    /// together, so one of each run is enough.
    pub fn are_current(&self, ids: impl IntoIterator<Item = PolygonId>) -> Result<(), MeshError> {
        let mut previous = None;
        let mut ids = ids.into_iter().filter(|id| previous.replace(id.tile()) != Some(id.tile()));
        ids.try_for_each(|id| self.resolve(id).map(drop))
    }

    /// The polygons of one loaded tile.
    #[inline]
    pub fn polygons<'a>(
        &self,
        loaded: &'a LoadedTile,
    ) -> impl Iterator<Item = PolygonView<'a>> + use<'a> {
        let coord = loaded.tile.coord();
        let origin = self.settings.origin(coord);
        let numbers = 0..loaded.tile.polygons().len() as u32;
        numbers.map(move |number| PolygonView::new(loaded, PolygonIndex { coord, number }, origin))
    }

    /// The polygon at `index`, which is quicker to find if it shares a tile with `near`.
    #[inline(always)]
    pub fn polygon_near<'a>(
        &'a self,
        near: &PolygonView<'a>,
        index: PolygonIndex,
    ) -> PolygonView<'a> {
        if index.coord == near.index.coord {
            near.sibling(index.number)
        } else {
            self.polygon(index)
        }
    }
}
