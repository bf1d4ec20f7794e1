//! A polygon in its place in the mesh, and the ways out of it.

use navtile_core::geometry::{cross, dot};
use navtile_core::{Edge, Exit, Fine, HalfLink, Polygon, Tile, TileCoord, Vertex};

use super::{LoadedTile, TileGraph};
use crate::error::MeshError;
use crate::filter::Filter;

/// Names a polygon until its tile is rebuilt, replaced or unloaded.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct PolygonId {
    pub(crate) place: PolygonIndex,
    generation: u64,
}

impl PolygonId {
    /// The tile that holds the polygon.
    pub fn tile(self) -> TileCoord {
        self.place.coord
    }

    /// Another polygon of the same tile.
    #[inline]
    pub(crate) fn sibling(self, place: PolygonIndex) -> Self {
        Self { place, ..self }
    }
}

/// Names a polygon within one state of the mesh. Its order does not depend on history.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PolygonIndex {
    pub coord: TileCoord,
    pub index: u32,
}

/// A way to turn. Turning right at a vertex sweeps clockwise round it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hand {
    Right,
    Left,
}

#[derive(Clone, Copy)]
pub struct PolygonView<'a> {
    pub slot: &'a LoadedTile,
    pub place: PolygonIndex,
    pub polygon: &'a Polygon,
    pub edges: &'a [Edge],
    /// Of the tile, in sub-steps.
    pub origin: Fine,
}

/// A stretch of an edge that leads into another polygon.
#[derive(Clone, Copy)]
pub struct Opening {
    /// Its ends in the edge's direction, in the tile that it leaves.
    pub ends: [Vertex; 2],
    pub beyond: PolygonIndex,
    /// The edge of `beyond` that it is part of.
    pub entry: usize,
}

impl Opening {
    /// Whether `point` lies on it, as an opening of `face`.
    #[inline]
    pub fn touches(&self, face: &PolygonView, point: Fine) -> bool {
        let [from, to] = self.ends.map(|end| face.point(end) - point);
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

/// The ways through one edge.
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
        let ((index, entry), ends) = match self.whole.take() {
            Some(beyond) => (beyond, self.ends),
            None => {
                let (link, [from, to]) = (self.links.next()?, self.ends);
                // Along its line the edge holds the link, and across it the edge has no width.
                let (low, high) = (from.min(to), from.max(to));
                let clip = |end: Vertex| {
                    let [x, z] = [end.x, end.z].map(|value| value.max(link.low).min(link.high));
                    Vertex::new(x.max(low.x).min(high.x), z.max(low.z).min(high.z))
                };
                ((link.polygon, link.edge), [clip(from), clip(to)])
            }
        };
        Some(Opening {
            ends,
            beyond: PolygonIndex { coord: self.coord, index },
            entry: entry.into(),
        })
    }
}

impl LoadedTile {
    #[inline]
    pub fn id(&self, place: PolygonIndex) -> PolygonId {
        PolygonId { place, generation: self.generation }
    }
}

impl<'a> PolygonView<'a> {
    #[inline]
    pub fn new(slot: &'a LoadedTile, place: PolygonIndex, origin: Fine) -> Self {
        let polygon = &slot.tile.polygons()[place.index as usize];
        Self { slot, place, polygon, edges: slot.tile.edges(polygon), origin }
    }

    /// Another polygon of the same tile.
    #[inline]
    pub fn sibling(&self, index: u32) -> Self {
        Self::new(self.slot, PolygonIndex { index, ..self.place }, self.origin)
    }

    #[inline]
    pub fn tile(&self) -> &'a Tile {
        &self.slot.tile
    }

    #[inline]
    pub fn id(&self) -> PolygonId {
        self.slot.id(self.place)
    }

    #[inline]
    pub fn after(&self, k: usize) -> usize {
        if k + 1 == self.edges.len() { 0 } else { k + 1 }
    }

    #[inline]
    pub fn before(&self, k: usize) -> usize {
        if k == 0 { self.edges.len() - 1 } else { k - 1 }
    }

    /// A point of the tile, from the world's origin.
    #[inline]
    pub fn point(&self, vertex: Vertex) -> Fine {
        self.origin + vertex.into()
    }

    /// Where edge `k` starts and ends, in the tile.
    #[inline]
    pub fn ends(&self, k: usize) -> [Vertex; 2] {
        [self.edges[k].from, self.edges[self.after(k)].from]
    }

    /// The ways through edge `k`.
    #[inline(always)]
    pub fn openings(&self, k: usize) -> Openings<'a> {
        let (edge, coord) = (&self.edges[k], self.place.coord);
        let (whole, links, coord) = match edge.exit() {
            Exit::Wall => (None, &[][..], coord),
            Exit::Polygon => (Some(edge.across(self.place.index)), &[][..], coord),
            Exit::Cut => (None, HalfLink::of_portal(self.tile().cuts(), edge.portal()), coord),
            Exit::Portal(side) => {
                let links = HalfLink::of_portal(&self.slot.links[side as usize], edge.portal());
                (None, links, coord.neighbour(side))
            }
        };
        Openings { ends: self.ends(k), coord, whole, links: links.iter() }
    }

    /// The fine height of the floor at `point`.
    #[inline]
    pub fn height(&self, point: Fine) -> i64 {
        self.tile().heights(self.polygon).at(point - self.origin)
    }
}

impl TileGraph {
    /// # Panics
    /// If `place` is not from this state of the mesh.
    #[inline(always)]
    pub fn face(&self, place: PolygonIndex) -> PolygonView<'_> {
        PolygonView::new(self.slot(place.coord), place, self.settings.origin(place.coord))
    }

    /// # Panics
    /// If the tile is not loaded.
    #[inline(always)]
    pub fn slot(&self, coord: TileCoord) -> &LoadedTile {
        self.tiles.get(coord).expect("places name loaded tiles")
    }

    #[inline]
    pub fn id(&self, place: PolygonIndex) -> PolygonId {
        self.slot(place.coord).id(place)
    }

    #[inline]
    pub fn resolve(&self, id: PolygonId) -> Result<PolygonView<'_>, MeshError> {
        let slot = self.tiles.get(id.tile()).filter(|slot| slot.generation == id.generation);
        let slot = slot.ok_or(MeshError::StalePolygon(id.tile()))?;
        Ok(PolygonView::new(slot, id.place, self.settings.origin(id.tile())))
    }

    /// The polygons of one loaded tile.
    #[inline]
    pub fn faces<'a>(
        &self,
        slot: &'a LoadedTile,
    ) -> impl Iterator<Item = PolygonView<'a>> + use<'a> {
        let coord = slot.tile.coord();
        let origin = self.settings.origin(coord);
        let indices = 0..slot.tile.polygons().len() as u32;
        indices.map(move |index| PolygonView::new(slot, PolygonIndex { coord, index }, origin))
    }

    /// The polygon at `place`, which is quicker to find if it shares a tile with `near`.
    #[inline]
    pub fn face_near<'a>(&'a self, near: &PolygonView<'a>, place: PolygonIndex) -> PolygonView<'a> {
        if place.coord == near.place.coord { near.sibling(place.index) } else { self.face(place) }
    }

    /// Goes one polygon further round `pivot`, which lies on edge `k`: at its start or within it
    /// for [`Hand::Right`], at its end or within it for [`Hand::Left`]. Gives the next polygon with
    /// its edge of that kind, or nothing at a wall.
    #[inline(always)]
    pub fn turn<'a>(
        &'a self,
        face: &PolygonView<'a>,
        k: usize,
        pivot: Fine,
        hand: Hand,
        filter: &Filter,
    ) -> Option<(PolygonView<'a>, usize)> {
        let mut openings = face.openings(k);
        let Opening { beyond, entry, .. } = loop {
            let opening = openings.next()?;
            let [from, to] = opening.ends.map(|end| face.point(end));
            let (near, far) = if hand == Hand::Right { (from, to) } else { (to, from) };
            // The three are on one line, so their order is that of their coordinates.
            if pivot == near || (pivot != far && (near < pivot) == (pivot < far)) {
                break opening;
            }
        };
        let beyond =
            Some(self.face_near(face, beyond)).filter(|it| filter.allows(it.polygon.area))?;
        let [start, end] = beyond.ends(entry).map(|end| beyond.point(end));
        let next = match hand {
            Hand::Right if pivot == end => beyond.after(entry),
            Hand::Left if pivot == start => beyond.before(entry),
            _ => entry,
        };
        Some((beyond, next))
    }

    /// Lists the polygons round `point` of `own` that can be reached without leaving the point.
    pub fn fan(
        &self,
        own: &PolygonView,
        point: Fine,
        filter: &Filter,
        fan: &mut Vec<PolygonIndex>,
    ) {
        fan.clear();
        fan.push(own.place);
        let mut done = 0;
        while let Some(&place) = fan.get(done) {
            let face = self.face_near(own, place);
            for opening in (0..face.edges.len()).flat_map(|k| face.openings(k)) {
                if opening.touches(&face, point)
                    && !fan.contains(&opening.beyond)
                    && filter.allows(self.face_near(&face, opening.beyond).polygon.area)
                {
                    fan.push(opening.beyond);
                }
            }
            done += 1;
        }
    }

    /// Whether `at` is a corner of the tile with floor all round it, on every storey.
    #[inline(always)]
    pub fn is_clear_corner(&self, face: &PolygonView, at: Vertex) -> bool {
        let span = self.settings.span();
        let (x, z) = (at.x == span, at.z == span);
        let TileCoord { x: column, z: row } = face.place.coord;
        let opposite = TileCoord::new(column + 2 * i32::from(x) - 1, row + 2 * i32::from(z) - 1);
        (x | (at.x == 0)) & (z | (at.z == 0))
            && face.slot.is_sealed_at(x, z)
            && self.tiles.get(opposite).is_some_and(|slot| slot.is_sealed_at(!x, !z))
    }
}
