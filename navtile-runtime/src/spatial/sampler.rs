//! Draws points of the floor, uniformly by area in plan.

use glam::DVec2;
use navtile_core::geometry::clip_ring;
use navtile_core::{Fine, TileCoord};

use super::{Circle, Containment, Flood, Location, Order};
use crate::error::MeshError;
use crate::filter::Filter;
use crate::graph::{FilteredGraph, LoadedTile, PolygonIndex, PolygonView, TileGraph};

/// A draw in a circle first tries this many points of the polygons' boxes, of which about half are
/// on the floor. Only then does it clip the polygons, which is slower but suits slivers.
const MAX_BOX_TRIES: usize = 12;

/// A generator that misses the circle this often is not random, and gets no point.
const MAX_CLIPPED_TRIES: usize = 1_000;

/// Items to draw from, each with the sum of the areas up to its own.
#[derive(Clone)]
struct WeightedTable<T>(Vec<(f64, T)>);

impl<T> Default for WeightedTable<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T: Copy> WeightedTable<T> {
    #[inline]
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

/// The allowed floor of one state of one tile.
#[derive(Clone, Copy)]
struct TileArea {
    coord: TileCoord,
    generation: u64,
    doubled_area: i64,
}

#[derive(Clone, Default)]
pub struct AreaSampler {
    /// The area of each tile. It is kept from draw to draw, while the mesh's revision and the filter stay.
    tiles: WeightedTable<TileCoord>,
    filled_for: Option<(u64, Filter)>,
    /// The tiles as they were then, in the order of the tile map. After an edit, only those that
    /// differ are measured again.
    measured: Vec<TileArea>,
    /// The triangles of the present draw, measured from their tiles' origins.
    triangles: WeightedTable<(PolygonIndex, [DVec2; 3])>,
    /// The polygons of a circle, each weighted by its [`box_in_circle`].
    boxes: WeightedTable<PolygonIndex>,
    rings: [Vec<DVec2>; 2],
}

impl AreaSampler {
    /// Draws a point of all the allowed floor: first a tile, and then a point of that tile.
    pub fn draw_anywhere(
        &mut self,
        graph: FilteredGraph,
        random: &mut impl FnMut() -> Result<f64, MeshError>,
    ) -> Result<Option<Location>, MeshError> {
        if self.filled_for.as_ref().is_none_or(|it| (it.0, &it.1) != (graph.revision, graph.filter))
        {
            self.weigh_tiles(graph);
        }
        let Some(coord) = self.tiles.draw(random()?) else { return Ok(None) };
        self.draw_among(
            graph,
            allowed_polygons(graph, graph.graph.loaded(coord)).map(|it| it.index),
            random,
        )
    }

    /// Draws a point of these polygons.
    pub fn draw_among(
        &mut self,
        graph: FilteredGraph,
        polygons: impl Iterator<Item = PolygonIndex>,
        random: &mut impl FnMut() -> Result<f64, MeshError>,
    ) -> Result<Option<Location>, MeshError> {
        self.triangles.0.clear();
        polygons
            .map(|index| graph.polygon(index))
            .for_each(|it| self.add(&it, it.origin, f64::INFINITY));
        self.draw(&graph, random)
    }

    fn weigh_tiles(&mut self, graph: FilteredGraph) {
        let before = self.filled_for.replace((graph.revision, graph.filter.clone()));
        if before.is_none_or(|(_, filter)| filter != *graph.filter) {
            self.measured.clear();
        }
        self.tiles.0.clear();
        let mut position = 0;
        graph.graph.tiles.for_each(|coord, loaded| {
            let generation = loaded.generation;
            let known = self.measured.get(position);
            // A door changes its state without a new generation.
            if known.is_none_or(|it| (it.coord, it.generation) != (coord, generation))
                || loaded.tile.has_doors()
            {
                let polygons = allowed_polygons(graph, loaded);
                let doubled_area = polygons.map(|it| loaded.tile.doubled_area(it.stored)).sum();
                let area = TileArea { coord, generation, doubled_area };
                match self.measured.get_mut(position) {
                    Some(old) => *old = area,
                    None => self.measured.push(area),
                }
            }
            self.tiles.add(self.measured[position].doubled_area as f64, coord);
            position += 1;
        });
    }

    /// Draws a point of the floor that a circle reaches from `starts`. Each try is uniform over that
    /// floor if it succeeds, so the result is too.
    pub fn draw_in_circle(
        &mut self,
        graph: FilteredGraph,
        flood: &mut Flood,
        starts: &[PolygonIndex],
        circle: Circle,
        random: &mut impl FnMut() -> Result<f64, MeshError>,
    ) -> Result<Option<Location>, MeshError> {
        // The circle is taken a sub-step smaller, since its centre was rounded.
        let is_in_circle = |point: Fine| point.distance(circle.centre) <= circle.radius - 1.0;
        self.weigh_boxes(graph, flood, starts, circle);
        for _ in 0..MAX_BOX_TRIES {
            let Some(index) = self.boxes.draw(random()?) else { return Ok(None) };
            let polygon = graph.polygon(index);
            let [low, high] = box_in_circle(&polygon, circle);
            let offset = (high - low).as_dvec2() * DVec2::new(random()?, random()?);
            let point = low + Fine::round(offset.x, offset.y);
            if is_in_circle(point) && polygon.containment(point) == Containment::Inside {
                let mut location = graph.location(&polygon, point);
                location.is_inside = true;
                return Ok(Some(location));
            }
        }
        self.triangles.0.clear();
        for index in flood.queued() {
            self.add(&graph.polygon(index), circle.centre, circle.radius);
        }
        for _ in 0..MAX_CLIPPED_TRIES {
            let drawn = self.draw(&graph, random)?;
            if drawn.is_none_or(|it| is_in_circle(it.point)) {
                return Ok(drawn);
            }
        }
        Ok(None)
    }

    fn weigh_boxes(
        &mut self,
        graph: FilteredGraph,
        flood: &mut Flood,
        starts: &[PolygonIndex],
        circle: Circle,
    ) {
        self.boxes.0.clear();
        // Whether a draw comes to clip is chance, so the memory for that is taken in every draw.
        let (mut most_edges, mut triangles) = (0, 0);
        graph.fill_circle(flood, starts, circle, Order::Any, |polygon| {
            let [low, high] = box_in_circle(polygon, circle);
            self.boxes.add((high - low).as_dvec2().element_product(), polygon.index);
            // Clipping to a square adds at most four corners.
            most_edges = most_edges.max(polygon.edges.len() + 4);
            triangles += polygon.edges.len() + 2;
        });
        self.triangles.0.clear();
        self.triangles.0.reserve(triangles);
        for ring in &mut self.rings {
            ring.clear();
            ring.reserve(most_edges);
        }
    }

    /// Adds the part of a polygon that is within `reach` of `centre` along both axes.
    fn add(&mut self, polygon: &PolygonView, centre: Fine, reach: f64) {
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
    fn draw(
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

fn allowed_polygons<'a>(
    graph: FilteredGraph<'a>,
    loaded: &'a LoadedTile,
) -> impl Iterator<Item = PolygonView<'a>> {
    graph.polygons(loaded).filter(move |polygon| graph.allows(polygon))
}

/// The lowest and the highest corner of the part of a polygon's box that is in the square round a
/// circle, which must touch the polygon.
#[inline]
fn box_in_circle(polygon: &PolygonView, Circle { centre, radius }: Circle) -> [Fine; 2] {
    // No two points of a world are further apart than this, and more could overflow.
    let reach = (radius as i64).min(1 << 50) + 1;
    let [low, high] = polygon.stored.bounds.map(|corner| polygon.point(corner));
    [low.upper(centre - Fine::new(reach, reach)), high.lower(centre + Fine::new(reach, reach))]
}
