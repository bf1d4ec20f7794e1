//! Rebuilds a baked tile round the obstacles that touch it.

use std::sync::Arc;

use super::assemble::Assembler;
use super::merge::{LiveLayer, Merger};
use super::{Exit, Tile};
use crate::overlay::ring_edges;
use crate::{Footprint, Overlay, Role};

/// The triangulations of one tile's layers, kept from edit to edit.
///
/// It only saves time: any `LiveTile`, new or used for another tile, gives the same result.
#[derive(Debug, Default)]
pub struct LiveTile {
    layers: Vec<LiveLayer>,
    span: u8,
}

impl LiveTile {
    /// Readies it for another tile, and keeps its memory.
    pub fn forget(&mut self) {
        self.layers.iter_mut().for_each(LiveLayer::forget);
    }
}

/// Carves tiles, one after another. Reuse it to keep its memory.
#[derive(Debug, Default)]
pub struct Carver {
    overlay: Overlay,
    merger: Merger,
    assembler: Assembler,
}

impl Carver {
    /// `base` less the `footprints`, each of which [touches](Footprint::touches) it.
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
            live.layers.resize_with(base.layers().len(), LiveLayer::default);
        }
        self.assembler.clear();
        for (layer, live) in live.layers[..base.layers().len()].iter_mut().enumerate() {
            self.overlay.begin(span.into());
            self.add_floor(base, layer);
            let heights = base.layers()[layer].heights().range();
            let blocking = footprints.clone().filter(|footprint| footprint.blocks(heights));
            blocking.for_each(|footprint| self.add_footprint(base, footprint));
            let outline = self.overlay.resolve();
            let cdt = live.follow(outline, span).expect("snap-rounded boundaries never cross");
            self.merger.merge(cdt, outline, layer as u16, &mut self.assembler);
        }
        self.assembler.pair_edges().expect("the faces of a triangulation never overlap");
        self.assembler.finish(base.coord, Arc::clone(&base.ground))
    }

    fn add_floor(&mut self, base: &Tile, layer: usize) {
        for polygon in base.layer_polygons(layer) {
            for (edge, next) in ring_edges(base.edges(polygon)) {
                let inside = edge.exit == Exit::Polygon
                    && base.polygons[edge.across as usize].area == polygon.area;
                if !inside {
                    let role = Role::Floor(polygon.area);
                    self.overlay.add_edge(role, edge.from.into(), next.from.into());
                }
            }
        }
    }

    fn add_footprint(&mut self, base: &Tile, footprint: &Footprint) {
        let origin = base.settings().origin(base.coord);
        for (from, to) in footprint.rings().flat_map(ring_edges) {
            self.overlay.add_edge(Role::Block, from - origin, to - origin);
        }
    }
}
