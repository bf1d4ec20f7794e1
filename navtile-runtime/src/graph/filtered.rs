//! The graph as one filter sees it, where the border of a polygon that is excluded, or lies
//! under a door that stops the filter, is a wall.

use std::ops::Deref;

use navtile_core::{Fine, Polygon, TileCoord, Vertex};
use smallvec::SmallVec;

use super::{LoadedTile, Opening, PolygonIndex, PolygonView, TileGraph};
use crate::filter::Filter;

/// The side to which a path turns. Turning right at a vertex sweeps clockwise round it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hand {
    Right,
    Left,
}

/// A graph and the filter of one query. Every search and walk is lent one of these.
#[derive(Clone, Copy)]
pub struct FilteredGraph<'a> {
    pub graph: &'a TileGraph,
    pub filter: &'a Filter,
}

impl TileGraph {
    #[inline]
    pub fn filtered<'a>(&'a self, filter: &'a Filter) -> FilteredGraph<'a> {
        FilteredGraph { graph: self, filter }
    }

    /// The graph with every area allowed and every door and link open, at uniform cost.
    #[inline]
    pub fn unfiltered(&self) -> FilteredGraph<'_> {
        self.filtered(Filter::everything())
    }
}

impl FilteredGraph<'_> {
    /// Whether `at` is a corner of the tile with allowed floor all round it, on every storey. The
    /// tile of `polygon` must be wholly allowed.
    #[inline(always)]
    pub fn is_clear_tile_corner(self, polygon: &PolygonView, at: Vertex) -> bool {
        let span = self.settings.span();
        let (x, z) = (at.x == span, at.z == span);
        let TileCoord { x: column, z: row } = polygon.index.coord;
        let opposite = TileCoord::new(column + 2 * i32::from(x) - 1, row + 2 * i32::from(z) - 1);
        (x | (at.x == 0)) & (z | (at.z == 0))
            && polygon.loaded.is_sealed_at(x, z)
            && self.tiles.get(opposite).is_some_and(|loaded| loaded.is_sealed_at(!x, !z))
            && (self.allows_all()
                || [opposite, TileCoord::new(column, opposite.z), TileCoord::new(opposite.x, row)]
                    .into_iter()
                    .all(|coord| {
                        !self.may_divide(self.loaded(coord))
                            && self.allows_index(PolygonIndex { coord, number: 0 })
                    }))
    }
}

impl Deref for FilteredGraph<'_> {
    type Target = TileGraph;

    #[inline]
    fn deref(&self) -> &TileGraph {
        self.graph
    }
}

impl<'a> FilteredGraph<'a> {
    /// As [`TileGraph::polygon`], with a view that may outlive this value.
    #[inline(always)]
    pub fn polygon(self, index: PolygonIndex) -> PolygonView<'a> {
        self.graph.polygon(index)
    }

    /// Whether no polygon is excluded, and no door is anything but open.
    #[inline]
    pub fn allows_all(self) -> bool {
        self.filter.allows_all_areas() && self.doors.admits_all(self.filter)
    }

    /// Whether some polygons of a tile may be allowed and others not.
    #[inline]
    pub fn may_divide(self, loaded: &LoadedTile) -> bool {
        loaded.tile.has_many_areas() && !self.allows_all_in(loaded)
    }

    /// As [`Self::allows_all`], but the doors of other tiles do not count.
    #[inline]
    pub fn allows_all_in(self, loaded: &LoadedTile) -> bool {
        self.filter.allows_all_areas()
            && (self.doors.admits_all(self.filter) || !loaded.tile.has_doors())
    }

    /// Whether the filter allows every area of the polygon, and passes every door over it.
    #[inline]
    pub fn allows(self, polygon: &PolygonView) -> bool {
        self.allows_in(polygon.loaded, polygon.stored)
    }

    /// As [`Self::allows`], for one of a tile's polygons.
    #[inline]
    pub fn allows_in(self, loaded: &LoadedTile, polygon: &Polygon) -> bool {
        self.filter.allows_polygon(&loaded.tile, polygon)
            && (!polygon.is_under_door || self.passes_doors(loaded, polygon))
    }

    /// As [`Self::allows`], and does not look the polygon up if nothing is excluded.
    #[inline(always)]
    pub fn allows_index(self, index: PolygonIndex) -> bool {
        self.allows_all() || self.allows(&self.polygon(index))
    }

    /// Goes one polygon further round `pivot`, which lies on edge `k`: at its start or within it
    /// for [`Hand::Right`], at its end or within it for [`Hand::Left`]. Gives the next polygon with
    /// the edge to go on through, or nothing at a wall.
    #[inline(always)]
    pub fn turn(
        self,
        polygon: &PolygonView<'a>,
        k: usize,
        pivot: Fine,
        hand: Hand,
    ) -> Option<(PolygonView<'a>, usize)> {
        let Opening { beyond, entry, .. } = polygon.openings(k).find(|opening| {
            let [from, to] = opening.ends.map(|end| polygon.point(end));
            let (near, far) = if hand == Hand::Right { (from, to) } else { (to, from) };
            // The three points are on one line, so their order is that of their coordinates.
            pivot == near || (pivot != far && (near < pivot) == (pivot < far))
        })?;
        let beyond = Some(self.graph.polygon_near(polygon, beyond)).filter(|it| self.allows(it))?;
        let [start, end] = beyond.edge_ends(entry).map(|end| beyond.point(end));
        let next = match hand {
            Hand::Right if pivot == end => beyond.next_edge(entry),
            Hand::Left if pivot == start => beyond.previous_edge(entry),
            _ => entry,
        };
        Some((beyond, next))
    }

    /// Whether a ray that has ended at `point` of `last` has reached that point of `other`, rather
    /// than floor above or below it.
    #[inline]
    pub fn are_in_one_fan(self, last: &PolygonView, other: PolygonIndex, point: Fine) -> bool {
        // With one layer there is no other storey by which a ray could have come.
        if last.index.coord == other.coord
            && (last.index == other || last.tile().layers().len() == 1)
        {
            return true;
        }
        let mut fan = SmallVec::<[_; 32]>::new();
        self.add_fan(last, point, &mut fan);
        fan.contains(&other)
    }

    /// Lists the fan round `point`: the polygons that can be reached from `first` without leaving
    /// the point.
    pub fn fan(self, first: &PolygonView, point: Fine, fan: &mut Vec<PolygonIndex>) {
        fan.clear();
        self.add_fan(first, point, fan);
    }

    /// As [`Self::fan`], into an empty list of any type.
    fn add_fan<L>(self, first: &PolygonView, point: Fine, fan: &mut L)
    where
        L: Extend<PolygonIndex> + Deref<Target = [PolygonIndex]>,
    {
        fan.extend([first.index]);
        self.complete_fans(first, point, fan);
    }

    /// Adds what can be reached from the listed polygons without leaving `point`, which `first` holds.
    pub(crate) fn complete_fans<L>(self, first: &PolygonView, point: Fine, fan: &mut L)
    where
        L: Extend<PolygonIndex> + Deref<Target = [PolygonIndex]>,
    {
        let mut done = 0;
        while let Some(&index) = fan.get(done) {
            let polygon = self.polygon_near(first, index);
            for Opening { beyond, .. } in
                polygon.neighbours().filter(|it| it.touches(&polygon, point))
            {
                if !fan.contains(&beyond) && self.allows_index(beyond) {
                    fan.extend([beyond]);
                }
            }
            done += 1;
        }
    }
}
