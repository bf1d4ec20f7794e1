//! A polygon in its place in the mesh, and the ways out of it.

use navtile_core::{Edge, Exit, Fine, Join, Polygon, Tile, TileCoord, Vertex};

use super::{Linked, Slot};
use crate::error::MeshError;

/// Names a polygon until its tile is rebuilt, replaced or unloaded.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct PolygonId {
    pub(crate) place: Place,
    generation: u64,
}

impl PolygonId {
    /// The tile that holds the polygon.
    pub fn tile(self) -> TileCoord {
        self.place.coord
    }
}

/// Names a polygon within one state of the mesh. Its order does not depend on history.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Place {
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
pub struct Face<'a> {
    pub slot: &'a Slot,
    pub place: Place,
    pub polygon: &'a Polygon,
    pub edges: &'a [Edge],
    /// Of the tile, in sub-steps.
    pub origin: Fine,
}

/// A stretch of an edge that leads into another polygon.
#[derive(Clone, Copy)]
pub struct Opening<'a> {
    /// Its ends in the edge's direction, in the tile that it leaves.
    pub ends: [Vertex; 2],
    pub beyond: Face<'a>,
    /// The edge of `beyond` that it is part of.
    pub entry: usize,
}

impl<'a> Face<'a> {
    #[inline]
    pub fn new(slot: &'a Slot, place: Place, origin: Fine) -> Self {
        let polygon = &slot.tile.polygons()[place.index as usize];
        Self { slot, place, polygon, edges: slot.tile.edges(polygon), origin }
    }

    /// Another polygon of the same tile.
    #[inline]
    pub fn sibling(&self, index: u32) -> Self {
        Self::new(self.slot, Place { index, ..self.place }, self.origin)
    }

    #[inline]
    pub fn tile(&self) -> &'a Tile {
        &self.slot.tile
    }

    #[inline]
    pub fn id(&self) -> PolygonId {
        PolygonId { place: self.place, generation: self.slot.generation }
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

    /// The fine height of the floor at `point`.
    #[inline]
    pub fn height(&self, point: Fine) -> i64 {
        self.tile().heights(self.polygon).at(point - self.origin)
    }
}

impl Linked {
    /// # Panics
    /// If `place` is not from this state of the mesh.
    #[inline]
    pub fn face(&self, place: Place) -> Face<'_> {
        let slot = self.slots.get(place.coord).expect("places name loaded tiles");
        Face::new(slot, place, self.settings.origin(place.coord))
    }

    #[inline]
    pub fn resolve(&self, id: PolygonId) -> Result<Face<'_>, MeshError> {
        let slot = self.slots.get(id.tile()).filter(|slot| slot.generation == id.generation);
        let slot = slot.ok_or(MeshError::StalePolygon(id.tile()))?;
        Ok(Face::new(slot, id.place, self.settings.origin(id.tile())))
    }

    /// The polygons of one loaded tile.
    #[inline]
    pub fn faces<'a>(&self, slot: &'a Slot) -> impl Iterator<Item = Face<'a>> + use<'a> {
        let coord = slot.tile.coord();
        let origin = self.settings.origin(coord);
        let indices = 0..slot.tile.polygons().len() as u32;
        indices.map(move |index| Face::new(slot, Place { coord, index }, origin))
    }

    /// Visits the ways through edge `k`.
    #[inline(always)]
    pub fn openings<'a>(&'a self, face: &Face<'a>, k: usize, mut each: impl FnMut(Opening<'a>)) {
        let edge = &face.edges[k];
        let (joins, coord) = match edge.exit {
            Exit::Wall => return,
            Exit::Polygon => {
                let beyond = face.sibling(edge.across);
                return each(Opening { ends: face.ends(k), beyond, entry: edge.twin.into() });
            }
            Exit::Cut => (face.tile().cuts(), face.place.coord),
            Exit::Portal(side) => {
                (&face.slot.joins[side as usize][..], face.place.coord.neighbour(side))
            }
        };
        let [from, to] = face.ends(k);
        for join in Join::of_portal(joins, edge.across) {
            let along = if from < to { [join.low, join.high] } else { [join.high, join.low] };
            let ends = along.map(|t| match from.x == to.x {
                true => Vertex::new(from.x, t),
                false => Vertex::new(t, from.z),
            });
            let beyond = self.face(Place { coord, index: join.polygon });
            each(Opening { ends, beyond, entry: join.edge.into() });
        }
    }

    /// Goes one polygon further round `pivot`, which lies on edge `k`: at its start or within it
    /// for [`Hand::Right`], at its end or within it for [`Hand::Left`]. Gives the next polygon with
    /// its edge of that kind, or nothing at a wall.
    #[inline]
    pub fn turn<'a>(
        &'a self,
        face: &Face<'a>,
        k: usize,
        pivot: Fine,
        hand: Hand,
    ) -> Option<(Face<'a>, usize)> {
        let mut found = None;
        self.openings(face, k, |Opening { ends, beyond, entry }| {
            let [from, to] = ends.map(|end| face.point(end));
            let (near, far) = if hand == Hand::Right { (from, to) } else { (to, from) };
            // The three are on one line, so their order is that of their coordinates.
            if pivot == near || (pivot != far && (near < pivot) == (pivot < far)) {
                let [start, end] = beyond.ends(entry).map(|end| beyond.point(end));
                let next = match hand {
                    Hand::Right if pivot == end => beyond.after(entry),
                    Hand::Left if pivot == start => beyond.before(entry),
                    _ => entry,
                };
                found = Some((beyond, next));
            }
        });
        found
    }
}
