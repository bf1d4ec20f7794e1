//! Swaps a loaded tile for another carving of its base.
//!
//! Most edits leave most of a tile's border as it was. There the links only need new polygon
//! numbers, so the neighbour's tile, which is seldom in the cache, is not read.

use std::sync::Arc;

use navtile_core::{Portal, Side, Tile, TileCoord};

use super::carved::{Carved, split};
use super::{LoadedTile, TileGraph};

impl TileGraph {
    /// Gives a loaded tile a new carved form, or its base again, and links it. Returns false only
    /// if the islands and the off-mesh links' attachments still hold as they are.
    pub fn recarve(&mut self, coord: TileCoord, carved: Option<Carved>) -> bool {
        let Some(loaded) = self.tiles.get_mut(coord) else { return false };
        self.carved_bytes -= loaded.carved_bytes();
        let (tile, carved_from) = split(Arc::clone(loaded.base()), carved);
        // A tile that comes out as it was keeps its handles.
        if tile == loaded.tile {
            loaded.carved_from = carved_from;
            loaded.tile = tile;
            self.carved_bytes += loaded.carved_bytes();
            return false;
        }
        loaded.carved_from = carved_from;
        self.revision = super::next_generation();
        let generation = self.revision;
        let before = std::mem::replace(&mut loaded.tile, Arc::clone(&tile));
        loaded.generation = generation;
        self.areas.count_tile(&tile, 1);
        self.areas.count_tile(&before, -1);
        self.carved_bytes += loaded.carved_bytes();

        let are_kept = Side::ALL.map(|side| loaded.keeps_border(&before, side));
        let mut links = std::mem::take(&mut loaded.links);
        let mut seams = loaded.seams;
        let mut is_changed =
            !self.off_mesh.near(coord).is_empty() || before.components() != tile.components();
        for ((side, is_kept), mine) in Side::ALL.into_iter().zip(are_kept).zip(&mut links) {
            is_changed |= !is_kept || !components(&before, side).eq(components(&tile, side));
            if is_kept && before.portals(side) == tile.portals(side) {
                continue;
            }
            let Some(neighbour) = self.tiles.get_mut(coord.neighbour(side)) else { continue };
            if is_kept && seams[side as usize].is_matched() {
                neighbour.renumber(side.opposite(), tile.portals(side));
            } else {
                mine.clear();
                seams[side as usize] = neighbour.link(&tile, side, mine);
            }
        }
        if let Some(loaded) = self.tiles.get_mut(coord) {
            (loaded.links, loaded.seams) = (links, seams);
        }
        debug_assert!(self.link_counts_agree(coord), "tile {coord} is linked one way only");
        is_changed
    }
}

impl LoadedTile {
    /// Whether a side's links, which were made for the carving `before`, still hold.
    fn keeps_border(&self, before: &Tile, side: Side) -> bool {
        let (old, new) = (before.portals(side), self.tile.portals(side));
        let links = &self.links[side as usize];
        // With several layers, a portal with the same ends as before may lie at another height.
        (old.is_empty() || before.layers().len() == 1)
            && old.iter().map(stretch).eq(new.iter().map(stretch))
            && before.sealed_ends(side, links) == self.tile.sealed_ends(side, links)
    }

    /// Updates the polygon numbers in the links of a matched side, from the `portals` beyond it.
    fn renumber(&mut self, side: Side, portals: &[Portal]) {
        for (link, portal) in self.links[side as usize].iter_mut().zip(portals) {
            (link.polygon, link.edge) = (portal.polygon, portal.edge);
        }
    }
}

fn stretch(portal: &Portal) -> [u8; 2] {
    [portal.low, portal.high]
}

/// The component behind each portal of a side.
fn components(tile: &Tile, side: Side) -> impl Iterator<Item = u32> {
    tile.portals(side).iter().map(|portal| tile.component_of(portal.polygon))
}
