//! Finds the ends of off-mesh links on the baked floor, where they are corners of the graph.

use navtile_core::{Fine, TileCoord};

use crate::graph::{Containment, PolygonIndex, TileGraph};

/// A point of the floor. It names the layer and not the polygon, which a new carving would renumber.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FloorPoint {
    pub coord: TileCoord,
    pub layer: u16,
    pub point: Fine,
}

impl FloorPoint {
    #[inline]
    pub fn new(graph: &TileGraph, index: PolygonIndex, point: Fine) -> Self {
        Self { coord: index.coord, layer: graph.polygon(index).stored.layer, point }
    }

    /// Lists the polygons of `baked` that hold it, and those that are joined to them there.
    pub fn list_polygons(self, baked: &TileGraph, found: &mut Vec<PolygonIndex>) {
        found.clear();
        let mut polygons =
            baked.tiles.get(self.coord).into_iter().flat_map(|it| baked.polygons(it));
        let own = polygons.find(|it| {
            it.stored.layer == self.layer && it.containment(self.point) != Containment::Outside
        });
        if let Some(own) = own {
            baked.unfiltered().containing_polygons(&own, self.point, found);
        }
    }
}

/// Whether a point is a pinch, given all the polygons that hold it. A link that ends there joins the
/// two sides only for a path that takes it, and each side has its own distances to the landmarks.
pub fn is_pinch(baked: &TileGraph, polygons: &[PolygonIndex], point: Fine) -> bool {
    let [first, _, ..] = *polygons else { return false };
    let mut fan = Vec::new();
    baked.unfiltered().fan(&baked.polygon(first), point, &mut fan);
    fan.len() < polygons.len()
}
