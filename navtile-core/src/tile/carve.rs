//! Rebuilds a baked tile round the obstacles that touch it.

use std::sync::Arc;

use super::assemble::Assembler;
use super::band::{Cutter, Reach};
use super::live::LiveLayer;
use super::merge::Merger;
use super::{Exit, Tile};
use crate::geometry::ring_edges;
use crate::overlay::Memo;
use crate::{Footprint, Heights, Overlay, Role};

/// The rounded edges and triangulations of one tile's layers, kept from edit to edit.
///
/// It only saves time: any `LiveTile`, new or used for another tile, gives the same result.
#[derive(Debug, Default)]
pub struct LiveTile {
    layers: Vec<(Memo, LiveLayer)>,
    span: u8,
}

impl LiveTile {
    /// Readies it for another tile, and keeps its memory.
    pub fn forget(&mut self) {
        for (memo, layer) in &mut self.layers {
            memo.forget();
            layer.forget();
        }
    }
}

/// Carves tiles, one after another. Reuse it to keep its memory.
#[derive(Debug, Default)]
pub struct Carver {
    cutter: Cutter,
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
            live.layers.resize_with(base.layers().len(), Default::default);
        }
        self.assembler.clear();
        for (layer, (memo, live)) in live.layers[..base.layers().len()].iter_mut().enumerate() {
            self.overlay.begin(span.into());
            self.add_floor(base, layer);
            let heights = base.layers()[layer].heights();
            footprints.clone().for_each(|footprint| self.add_footprint(base, heights, footprint));
            let outline = self.overlay.resolve_after(memo);
            let cdt = live.follow(outline, span).expect("snap-rounded boundaries never cross");
            self.merger.merge(cdt, outline, layer as u16, &mut self.assembler);
            self.merger.pair_edges(&mut self.assembler);
        }
        self.assembler.finish(base.coord, Arc::clone(&base.ground))
    }

    fn add_floor(&mut self, base: &Tile, layer: usize) {
        let first = base.polygons.partition_point(|polygon| usize::from(polygon.layer) < layer);
        for (polygon, own) in base.layer_polygons(layer).iter().zip(first as u32..) {
            for (edge, next) in ring_edges(base.edges(polygon)) {
                let inside = edge.exit() == Exit::Polygon
                    && base.polygons[edge.across(own).0 as usize].area == polygon.area;
                if !inside {
                    let role = Role::Floor(polygon.area);
                    self.overlay.add_edge(role, edge.from.into(), next.from.into());
                }
            }
        }
    }

    fn add_footprint(&mut self, base: &Tile, heights: &Heights, footprint: &Footprint) {
        let role = footprint.role();
        let add = |from, to| self.overlay.add_edge(role, from, to);
        match footprint.reach(base, heights) {
            Reach::Nowhere => {}
            Reach::Partly => self.cutter.cut(footprint, base, heights, add),
            Reach::Wholly => footprint.edges_in(base.settings(), base.coord, add),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Agent, Area, Obstacle, Outline, Settings, TileBuilder, TileCoord};

    /// The same polygons, with their neighbours found by matching edges.
    fn reassembled(tile: &Tile) -> Tile {
        let mut builder = TileBuilder::default();
        builder.begin(tile.settings(), tile.coord());
        builder.add_layer(tile.layers()[0].heights().clone());
        for polygon in tile.polygons() {
            builder.add_polygon(polygon.area, &Vec::from_iter(tile.vertices(polygon)));
        }
        builder.finish().unwrap()
    }

    #[test]
    fn a_carved_tile_does_not_depend_on_earlier_carves() {
        let settings = Settings::new(16.0, 120, 0.01, Agent::PERSON).unwrap();
        let mut builder = TileBuilder::default();
        builder.begin(&settings, TileCoord::default());
        let open = Outline { boundaries: Vec::new(), fill: Some(Area::GROUND) };
        builder.add_outline(Heights::level(0), &open);
        let base = builder.finish().unwrap();

        let mut rng = fastrand::Rng::with_seed(5);
        let (mut carver, mut live) = (Carver::default(), LiveTile::default());
        let mut present = Vec::new();
        for _ in 0..1500 {
            if rng.usize(..40) < present.len() {
                present.swap_remove(rng.usize(..present.len()));
            } else {
                let centre = [rng.f64(), rng.f64()].map(|part| part * settings.tile_size());
                let obstacle = if rng.bool() {
                    Obstacle::circle(centre, 0.1 + rng.f64())
                } else {
                    Obstacle::rotated_box(centre, [0.1 + 4.0 * rng.f64(), 0.2], rng.u8(..4).into())
                };
                present.push(Footprint::new(&settings, &obstacle).unwrap());
            }
            let carved = carver.carve(&base, present.iter(), &mut live);
            let fresh = carver.carve(&base, present.iter().rev(), &mut LiveTile::default());
            assert_eq!(carved, fresh);
            assert_eq!(carved, reassembled(&carved));
        }
    }
}
