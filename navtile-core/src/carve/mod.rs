//! Carves a baked tile: rebuilds its polygons round the obstacles that touch it.
//!
//! For each layer, the floor and the obstacles' footprints are overlaid, the outline is
//! triangulated, and the triangles are merged into polygons.

mod height_band;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use crate::geometry::ring_edges;
use crate::overlay::Cache;
use crate::polymesh::{LiveLayer, Merger};
use crate::tile::assemble::Assembler;
use crate::tile::{Exit, Polygon, Tile};
use crate::{Footprint, Heights, Overlay, Role};
use height_band::{BandClipper, Reach};

/// The rounded edges and triangulations of one tile's layers, kept from edit to edit.
///
/// It only saves time: any `LiveTile`, new or used for another tile, gives the same result.
#[derive(Debug, Default)]
pub struct LiveTile {
    layers: Vec<(Cache, LiveLayer)>,
    span: u8,
}

impl LiveTile {
    /// Readies it for another tile, and keeps its memory.
    pub fn forget(&mut self) {
        for (cache, layer) in &mut self.layers {
            cache.forget();
            layer.forget();
        }
    }
}

/// Carves tiles, one after another. Reuse it to keep its memory.
#[derive(Debug, Default)]
pub struct Carver {
    clipper: BandClipper,
    overlay: Overlay,
    merger: Merger,
    assembler: Assembler,
}

impl Carver {
    /// Gives `base` with the `footprints` cut out or painted on. Each must
    /// [touch](Footprint::touches) it.
    pub fn carve<'a>(
        &mut self,
        base: &Tile,
        footprints: impl Iterator<Item = &'a Footprint> + Clone,
        live: &mut LiveTile,
    ) -> Tile {
        let span = base.settings().span();
        if std::mem::replace(&mut live.span, span) != span {
            live.forget();
        }
        if live.layers.len() < base.layers().len() {
            live.layers.resize_with(base.layers().len(), Default::default);
        }
        self.assembler.clear();
        for (layer, (cache, live)) in live.layers[..base.layers().len()].iter_mut().enumerate() {
            self.overlay.begin(span.into());
            self.add_floor(base, layer);
            let heights = base.layers()[layer].heights();
            footprints.clone().for_each(|footprint| self.add_footprint(base, heights, footprint));
            let outline = self.overlay.resolve_after(cache);
            let cdt = live.follow(outline, span).expect("snap-rounded boundaries never cross");
            self.merger.merge(cdt, outline, &cache.grounds, layer as u16, &mut self.assembler);
            self.merger.pair_edges(&mut self.assembler);
        }
        self.assembler.finish(base.coord(), Arc::clone(&base.shared))
    }

    fn add_floor(&mut self, base: &Tile, layer: usize) {
        let first = base.polygons().partition_point(|polygon| usize::from(polygon.layer) < layer);
        for (polygon, own) in base.layer_polygons(layer).iter().zip(first as u32..) {
            let hidden = base.hidden_areas(polygon);
            let is_alike = |other: &Polygon| {
                !base.has_many_areas()
                    || (other.area == polygon.area && base.hidden_areas(other) == hidden)
            };
            for (edge, next) in ring_edges(base.edges(polygon)) {
                let is_shared = edge.exit() == Exit::Polygon;
                if is_shared && is_alike(&base.polygons()[edge.across(own).0 as usize]) {
                    continue;
                }
                let ends = [edge.from, next.from];
                self.overlay.add_baked_edge(Role::Baked(polygon.area), ends, !is_shared);
                for area in hidden.iter() {
                    self.overlay.add_baked_edge(Role::Hidden(area), ends, !is_shared);
                }
            }
        }
    }

    fn add_footprint(&mut self, base: &Tile, heights: &Heights, footprint: &Footprint) {
        let role = footprint.role();
        let add = |from, to| self.overlay.add_edge(role, from, to);
        match footprint.reach(base, heights) {
            Reach::Nowhere => {}
            Reach::Partly => self.clipper.cut(footprint, base, heights, add),
            Reach::Wholly => footprint.edges_in(base.settings(), base.coord(), add),
        }
    }
}
