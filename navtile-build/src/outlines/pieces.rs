//! The pieces of a level, and which of them bear on each tile.

use std::collections::{BTreeMap, BTreeSet};

use navtile_core::TileCoord;

use super::bins::{Bins, run_coords};
use super::shapes::Kind;
use crate::PieceId;

pub(super) struct Pieces {
    bins: BTreeMap<PieceId, Bins>,
    /// The pieces that were added later, by tile. The first piece is not listed: it is most of the
    /// level, so every tile consults it.
    index: BTreeMap<TileCoord, BTreeSet<PieceId>>,
}

impl Pieces {
    pub fn new(first: Bins) -> Self {
        Self { bins: [(PieceId::FIRST, first)].into(), index: BTreeMap::new() }
    }

    /// The pieces that may bear on a tile.
    pub fn at(&self, coord: TileCoord) -> impl Iterator<Item = &Bins> {
        let later = self.index.get(&coord).into_iter().flatten();
        [&PieceId::FIRST].into_iter().chain(later).filter_map(|id| self.bins.get(id))
    }

    /// The tiles that may hold floor, each once.
    pub fn coords(&self) -> impl Iterator<Item = TileCoord> {
        let first = self.bins.get(&PieceId::FIRST).into_iter().flat_map(Bins::coords);
        let later = self.index.keys().copied().filter(|&coord| self.may_hold_floor(coord));
        first.filter(|coord| !self.index.contains_key(coord)).chain(later)
    }

    /// Sets or removes a piece, and gives the tiles that may change.
    pub fn set(&mut self, id: PieceId, piece: Option<Bins>) -> Vec<TileCoord> {
        let reach = |bins: Option<&Bins>| -> Vec<_> {
            let indexed = bins.into_iter().filter(|_| id != PieceId::FIRST);
            indexed.flat_map(Bins::reach).flat_map(run_coords).collect()
        };
        let (old, new) = (reach(self.bins.get(&id)), reach(piece.as_ref()));
        let with_floor = |this: &Self| -> Vec<_> {
            if id == PieceId::FIRST {
                return this.coords().collect();
            }
            old.iter().chain(&new).copied().filter(|&coord| this.may_hold_floor(coord)).collect()
        };
        let mut touched = with_floor(self);
        for coord in &old {
            if self.index.get_mut(coord).is_some_and(|ids| ids.remove(&id) && ids.is_empty()) {
                self.index.remove(coord);
            }
        }
        for &coord in &new {
            self.index.entry(coord).or_default().insert(id);
        }
        self.bins.remove(&id);
        self.bins.extend(piece.map(|bins| (id, bins)));
        touched.extend(with_floor(self));
        touched
    }

    fn may_hold_floor(&self, coord: TileCoord) -> bool {
        let windows = || self.at(coord).map(|bins| bins.window(coord));
        windows().all(|(cover, _)| !cover.obstacle)
            && windows().any(|(cover, parts)| {
                cover.floor || parts.iter().any(|part| part.kind == Kind::Floor)
            })
    }
}
