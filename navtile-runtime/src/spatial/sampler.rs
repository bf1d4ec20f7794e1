//! Draws points of the floor, uniformly by area in plan.

use glam::DVec2;
use navtile_core::geometry::clip_ring;
use navtile_core::{Fine, TileCoord};

use super::Location;
use crate::error::MeshError;
use crate::filter::Filter;
use crate::graph::{FilteredGraph, PolygonIndex, PolygonView, TileGraph};

/// Items to draw from, each with the sum of the areas up to its own.
struct WeightedTable<T>(Vec<(f64, T)>);

impl<T> Default for WeightedTable<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T: Copy> WeightedTable<T> {
    fn add(&mut self, area: f64, item: T) {
        if area > 0.0 {
            self.0.push((self.0.last().map_or(0.0, |last| last.0) + area, item));
        }
    }

    fn draw(&self, share: f64) -> Option<T> {
        let last = self.0.last()?;
        Some(self.0.get(self.0.partition_point(|it| it.0 <= share * last.0)).unwrap_or(last).1)
    }
}

#[derive(Default)]
pub struct AreaSampler {
    /// The area of each tile. It is kept from draw to draw, while the mesh's revision and the filter stay.
    tiles: WeightedTable<TileCoord>,
    filled_for: Option<(u64, Filter)>,
    /// The triangles of the present draw, measured from their tiles' origins.
    triangles: WeightedTable<(PolygonIndex, [DVec2; 3])>,
    rings: [Vec<DVec2>; 2],
}

impl AreaSampler {
    /// Draws a point of all the allowed floor: first a tile, and then a point of that tile.
    pub fn draw_anywhere(
        &mut self,
        graph: FilteredGraph,
        random: &mut impl FnMut() -> Result<f64, MeshError>,
    ) -> Result<Option<Location>, MeshError> {
        let allowed = |loaded| graph.polygons(loaded).filter(|polygon| graph.allows(polygon));
        if self.filled_for.as_ref().is_none_or(|it| (it.0, &it.1) != (graph.revision, graph.filter))
        {
            self.filled_for = Some((graph.revision, graph.filter.clone()));
            self.tiles.0.clear();
            let everywhere = [i32::MIN, i32::MAX].map(|end| TileCoord::new(end, end));
            graph.graph.tiles.for_each_in(everywhere, |coord, loaded| {
                let area: i64 = allowed(loaded).map(|it| loaded.tile.doubled_area(it.stored)).sum();
                self.tiles.add(area as f64, coord);
            });
        }
        let Some(coord) = self.tiles.draw(random()?) else { return Ok(None) };
        self.clear();
        allowed(graph.graph.loaded(coord)).for_each(|it| self.add(&it, it.origin, f64::INFINITY));
        self.draw(&graph, random)
    }

    /// Forgets the polygons that were added.
    pub fn clear(&mut self) {
        self.triangles.0.clear();
    }

    /// Adds the part of a polygon that is within `reach` of `centre` along both axes.
    pub fn add(&mut self, polygon: &PolygonView, centre: Fine, reach: f64) {
        let centre = (centre - polygon.origin).as_dvec2();
        let [ring, clipped] = &mut self.rings;
        ring.clear();
        ring.extend(polygon.edges.iter().map(|edge| Fine::from(edge.from).as_dvec2()));
        for outward in [DVec2::X, DVec2::Y, -DVec2::X, -DVec2::Y] {
            clip_ring(ring, |at| reach - outward.dot(at - centre), clipped);
            std::mem::swap(ring, clipped);
        }
        for pair in ring.windows(2).skip(1) {
            let area = (pair[0] - ring[0]).perp_dot(pair[1] - ring[0]);
            self.triangles.add(area, (polygon.index, [ring[0], pair[0], pair[1]]));
        }
    }

    /// Draws a point of the polygons that were added.
    pub fn draw(
        &self,
        graph: &TileGraph,
        random: &mut impl FnMut() -> Result<f64, MeshError>,
    ) -> Result<Option<Location>, MeshError> {
        let Some((index, [a, b, c])) = self.triangles.draw(random()?) else { return Ok(None) };
        let at = a.lerp(b.lerp(c, random()?), random()?.sqrt());
        let polygon = graph.polygon(index);
        let point = polygon.closest(polygon.origin + Fine::round(at.x, at.y));
        Ok(Some(graph.location(&polygon, point)))
    }
}
