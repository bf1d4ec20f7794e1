//! Carves a baked tile: rebuilds its polygons round the obstacles that touch it.
//!
//! For each layer, the floor and the obstacles' footprints are overlaid, the outline is
//! triangulated, and the triangles are merged into polygons.

mod height_band;
mod slivers;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use crate::geometry::ring_edges;
use crate::overlay::{Cache, Ground};
use crate::polymesh::{LiveLayer, Merger};
use crate::tile::assemble::Assembler;
use crate::tile::{Exit, Polygon, Tile};
use crate::{Footprint, Heights, Overlay, Role, Vertex};
use height_band::{BandClipper, Reach};
pub(crate) use slivers::PaintStages;

/// The rounded edges and triangulations of one tile's layers, kept from edit to edit.
///
/// It only saves time: any `LiveTile`, new or used for another tile, gives the same result.
#[derive(Debug, Default)]
pub struct LiveTile {
    layers: Vec<LayerCache>,
    span: u8,
}

#[derive(Debug, Default)]
struct LayerCache {
    cache: Cache,
    live: LiveLayer,
    /// Only a layer with paint or a door near a slanted edge has these.
    stages: Option<Box<PaintStages>>,
}

impl LiveTile {
    /// Readies it for another tile, and keeps its memory.
    pub fn forget(&mut self) {
        for LayerCache { cache, live, stages } in &mut self.layers {
            cache.forget();
            live.forget();
            *stages = None;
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
    ring: Vec<Vertex>,
}

impl Carver {
    /// Gives `base` with the `footprints` cut out or painted on. Each must
    /// [touch](Footprint::touches) it. The doors among them are numbered in their own order.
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
        let origin = base.settings().origin(base.coord());
        let mut doors = Vec::from_iter(footprints.clone().filter(|it| it.is_door()));
        doors.sort_unstable();
        for (layer, LayerCache { cache, live, stages }) in
            live.layers[..base.layers().len()].iter_mut().enumerate()
        {
            self.overlay.begin(span.into());
            self.add_floor(base, layer);
            let heights = base.layers()[layer].heights();
            let mut add = |overlay: &mut Overlay, footprint, role| {
                add_footprint(overlay, &mut self.clipper, base, heights, footprint, role);
            };
            let blocks = footprints.clone().filter(|it| it.blocks());
            blocks.for_each(|footprint| add(&mut self.overlay, footprint, Role::Block));

            let paints = footprints.clone().filter_map(|it| Some((it, Role::Paint(it.paint()?))));
            let paints = paints.chain(doors.iter().copied().zip((0..).map(Role::Door)));
            let is_near_slant = |(paint, _): (&Footprint, Role)| {
                self.overlay.has_slant_near(paint.bounds().map(|corner| corner - origin))
            };
            let may_bend_walls = paints.clone().any(is_near_slant);
            let add_paints =
                |overlay: &mut Overlay| paints.for_each(|(paint, role)| add(overlay, paint, role));
            if may_bend_walls {
                stages.get_or_insert_default().paint(&mut self.overlay, span, add_paints);
            } else {
                *stages = None;
                add_paints(&mut self.overlay);
            }

            let outline = self.overlay.resolve_after(cache);
            let cdt = live.follow(outline, span).expect("snap-rounded boundaries never cross");
            self.merger.merge(cdt, outline, layer as u16, &mut self.assembler, |ground, out| {
                if let (Ground::SLIVER, Some(stages)) = (ground, &stages) {
                    self.ring.clear();
                    self.ring.extend(out.latest_vertices());
                    out.set_latest_areas(stages.areas_of(&self.ring));
                    out.set_latest_doors(stages.doors_of(&self.ring));
                } else if let Some(marks) = cache.grounds.marks(ground) {
                    if !marks.hidden.is_empty() {
                        out.hide_areas(out.polygon_count() - 1, marks.hidden);
                    }
                    out.set_latest_doors(marks.doors.iter().copied());
                }
            });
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
                self.overlay.add_floor_edge(polygon.area, hidden, ends, !is_shared);
            }
        }
    }
}

fn add_footprint(
    overlay: &mut Overlay,
    clipper: &mut BandClipper,
    base: &Tile,
    heights: &Heights,
    footprint: &Footprint,
    role: Role,
) {
    let add = |from, to| overlay.add_edge(role, from, to);
    match footprint.reach(base, heights) {
        Reach::Nowhere => {}
        Reach::Partly => clipper.cut(footprint, base, heights, add),
        Reach::Wholly => footprint.edges_in(base.settings(), base.coord(), add),
    }
}
