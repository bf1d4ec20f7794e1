//! Makes a tile from outlines or from ready polygons.

use std::ops::Range;
use std::sync::Arc;

use super::merge::Merger;
use super::triangulation::LiveLayer;
use crate::carve::PaintStages;
use crate::geometry::{orient, ring_edges};
use crate::overlay::{Cache, Ground};
use crate::tile::assemble::Assembler;
use crate::tile::edge::MAX_LAYER_POLYGONS;
use crate::tile::rivals::Rivals;
use crate::tile::verify::{OverlapSweep, check_piles};
use crate::tile::work::Work;
use crate::tile::{Layer, SharedLayers, Tile, TileError};
use crate::{Area, AreaSet, Fine, Heights, Outline, Overlay, Point, Settings, TileCoord, Vertex};

/// Makes tiles from ready polygons, one after another. Reuse it to keep its memory.
///
/// The first fault in what is added comes back from [`Self::finish`].
#[derive(Debug, Default)]
pub struct TileBuilder {
    place: Option<(Settings, TileCoord)>,
    layers: Vec<Layer>,
    /// The number of polygons before the latest layer.
    layer_start: usize,
    /// The polygons of each layer that used [`Self::add_polygon`], which must be checked for
    /// overlaps. Those made from an outline cannot overlap.
    unchecked: Vec<Range<usize>>,
    sweep: OverlapSweep,
    fault: Option<TileError>,
    assembler: Assembler,
    live: LiveLayer,
    merger: Merger,
}

impl TileBuilder {
    /// Starts a tile, and forgets any unfinished one.
    pub fn begin(&mut self, settings: &Settings, coord: TileCoord) {
        self.place = Some((*settings, coord));
        self.layers.clear();
        self.unchecked.clear();
        self.assembler.clear();
        self.fault = (!coord.in_range()).then_some(TileError::OutOfRange(coord));
    }

    /// Adds a layer with the floor of `outline`, whose window is the tile. No floor adds no layer.
    #[doc(hidden)]
    pub fn add_outline(&mut self, heights: Heights, outline: &Outline) {
        let Some((settings, _)) = self.place else { return };
        let Some(layer) = self.add_layer_for(heights, outline) else { return };
        match self.live.follow(outline, settings.span()) {
            Ok(cdt) => {
                self.merger.merge(cdt, outline, layer as u16, &mut self.assembler, |_, _| {})
            }
            Err(_) => self.fault = Some(TileError::Outline(layer)),
        }
    }

    /// Adds a layer with the floor of `overlay`, whose window is the tile, and with the areas that
    /// `add_terrain` adds to it. The floor is exactly what it would be without them.
    #[doc(hidden)]
    pub fn add_with_terrain(
        &mut self,
        heights: Heights,
        overlay: &mut Overlay,
        add_terrain: impl FnOnce(&mut Overlay),
    ) {
        let Some((settings, _)) = self.place else { return };
        let far_corner = Fine::new(settings.fine_span(), settings.fine_span());
        if !overlay.has_slant_near([Fine::default(), far_corner]) {
            add_terrain(overlay);
            return self.add_outline(heights, overlay.resolve());
        }
        let mut stages = PaintStages::default();
        stages.paint(overlay, settings.span(), add_terrain);
        let outline = overlay.resolve_after(&mut Cache::default());
        let Some(layer) = self.add_layer_for(heights, outline) else { return };
        let Ok(cdt) = self.live.follow(outline, settings.span()) else {
            self.fault = Some(TileError::Outline(layer));
            return;
        };
        self.merger.merge(cdt, outline, layer as u16, &mut self.assembler, |ground, out| {
            if ground == Ground::SLIVER {
                let area = stages.baked_area_of(&Vec::from_iter(out.latest_vertices()));
                out.set_latest_areas(AreaSet::from_iter([area]));
            }
        });
    }

    /// Adds a layer for `outline` to fill, and gives its index, unless there is no floor or a fault.
    fn add_layer_for<L>(&mut self, heights: Heights, outline: &Outline<L>) -> Option<usize> {
        if outline.boundaries.is_empty() && outline.fill.is_none() {
            return None;
        }
        self.add_layer(heights);
        self.live.forget();
        self.fault.is_none().then(|| self.layers.len() - 1)
    }

    /// Adds a layer, for [`Self::add_polygon`] to fill.
    pub fn add_layer(&mut self, heights: Heights) {
        let spans = heights.span().zip(self.place.map(|(settings, _)| settings.span()));
        if spans.is_some_and(|(theirs, ours)| theirs != ours) {
            self.fault.get_or_insert(TileError::OtherSpan(self.layers.len()));
        } else if self.layers.len() < Tile::MAX_LAYERS {
            self.layers.push(Layer { heights });
            self.layer_start = self.assembler.polygon_count();
        } else {
            self.fault.get_or_insert(TileError::TooManyLayers);
        }
    }

    /// Adds a convex, counter-clockwise polygon to the latest layer. Polygons of one layer must
    /// not overlap, and are neighbours where they share a whole edge.
    pub fn add_polygon(&mut self, area: Area, vertices: &[Vertex]) {
        let (Some((settings, _)), None) = (&self.place, &self.fault) else { return };
        let index = self.assembler.polygon_count();
        let misshapen = |fault| TileError::Polygon { index, fault };
        let fault = if self.layers.is_empty() {
            misshapen("belongs to no layer")
        } else if vertices.iter().any(|vertex| vertex.x.max(vertex.z) > settings.span()) {
            misshapen("has a vertex outside the tile")
        } else if index - self.layer_start >= MAX_LAYER_POLYGONS {
            TileError::overlap(index)
        } else if !is_convex(vertices) {
            misshapen("is not convex and counter-clockwise")
        } else {
            self.unchecked.pop_if(|polygons| polygons.start == self.layer_start);
            self.unchecked.push(self.layer_start..index + 1);
            let layer = self.layers.len() as u16 - 1;
            return self.assembler.add(layer, area, vertices.iter().copied());
        };
        self.fault = Some(fault);
    }

    /// Gives a polygon more areas. Tells whether it exists and they are all below its own. Polygons
    /// must come in order.
    pub(crate) fn hide_areas(&mut self, polygon: usize, areas: AreaSet) -> bool {
        let top = self.assembler.area_of(polygon);
        let is_valid = areas.iter().last().zip(top).is_some_and(|(hidden, top)| hidden < top);
        if is_valid {
            self.assembler.hide_areas(polygon, areas);
        }
        is_valid
    }

    /// Finds the polygons' neighbours and portals, and gives the tile. Where layers overlap within
    /// the agent's climb, the upper one takes over the floor of the lower.
    pub fn finish(&mut self) -> Result<Tile, TileError> {
        let work = Work::limited();
        crate::overlap::unite_layers(self.finish_as_given(&work)?, self, &work)
    }

    /// Gives the tile with its layers as they were added.
    pub(crate) fn finish_as_given(&mut self, work: &Work) -> Result<Tile, TileError> {
        let (settings, coord) = self.place.take().ok_or(TileError::NotBegun)?;
        if let Some(fault) = self.fault.take() {
            return Err(fault);
        }
        self.assembler.pair_edges()?;
        for polygons in self.unchecked.drain(..).filter(|polygons| polygons.len() > 1) {
            let edges = self.assembler.unpaired(polygons);
            self.sweep.check(edges.map(|(polygon, _, ends)| (polygon, ends)))?;
        }
        let edges = self.assembler.unpaired(0..self.assembler.polygon_count());
        let (edges, rivals) =
            (edges.map(|(_, layer, ends)| (layer, ends)), Rivals::new(&settings, &self.layers));
        check_piles(&settings, &self.layers, &rivals, work, edges)?;
        let shared = SharedLayers { settings, layers: self.layers.drain(..).collect() };
        let tile = self.assembler.finish_within(coord, Arc::new(shared), &rivals, work);
        work.check().map(|()| tile)
    }
}

/// Whether the ring never turns right or back, and goes round exactly once.
fn is_convex(ring: &[Vertex]) -> bool {
    let Some(&last) = ring.last() else { return false };
    let mut before = Point::from(last);
    let mut reversals = 0;
    for (at, after) in ring_edges(ring) {
        let (at, after) = (Point::from(at), Point::from(after));
        let (turn, reverses) = (orient(before, at, after), (before < at) != (at < after));
        if at == after || turn < 0 || (turn == 0 && reverses) {
            return false;
        }
        reversals += u32::from(reverses);
        before = at;
    }
    reversals == 2
}
