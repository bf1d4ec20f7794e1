//! The residency table: how much each tile is wanted, whether it is loaded, and what it costs.
//!
//! An interest that moves changes the priority of every tile round it, which would be slow in one
//! sorted set of tiles. So tiles are grouped in blocks, whose priorities are recomputed in one
//! pass, and the sorted sets hold only one candidate from each block.

use std::collections::BTreeSet;

use navtile_core::TileCoord;
use rustc_hash::FxHashMap;

use super::block::{Block, Claim, TileState, locate};
use super::priority::Priority;

/// Tells the streamer which tile to load next and which to evict next.
#[derive(Default)]
pub struct ResidencyTable {
    blocks: FxHashMap<TileCoord, Box<Block>>,
    /// The blocks whose claims have changed.
    stale: Vec<TileCoord>,
    /// Each block's most wanted missing tile.
    to_load: BTreeSet<(Priority, TileCoord)>,
    /// Each block's least wanted loaded tile.
    to_evict: BTreeSet<(Priority, TileCoord)>,
    pending: usize,
    loaded: usize,
}

impl ResidencyTable {
    /// Claims and releases take effect at the next [`Self::reprioritise`].
    pub fn claim(&mut self, claim: Claim) {
        claim.blocks().for_each(|block| self.mark_stale(block).claims.push(claim));
    }

    pub fn release(&mut self, claim: Claim) {
        for block in claim.blocks() {
            let claims = &mut self.mark_stale(block).claims;
            claims.iter().position(|&it| it == claim).map(|index| claims.swap_remove(index));
        }
    }

    fn mark_stale(&mut self, coord: TileCoord) -> &mut Block {
        let block = self.blocks.entry(coord).or_insert_with(|| Box::new(Block::new(coord)));
        if !std::mem::replace(&mut block.is_stale, true) {
            self.stale.push(coord);
        }
        block
    }

    /// Recomputes the priorities in each block whose claims have changed.
    pub fn reprioritise(&mut self) {
        while let Some(block) = self.stale.pop() {
            self.edit(block, Block::reprioritise);
        }
    }

    pub fn get(&self, coord: TileCoord) -> (Priority, TileState) {
        let (block, index) = locate(coord);
        let unknown = (Priority::UNWANTED, TileState::Missing(None));
        self.blocks.get(&block).map_or(unknown, |it| it.get(index))
    }

    /// Sets the state of a tile that is claimed, loaded or being read. The table keeps no others.
    pub fn set(&mut self, coord: TileCoord, to: TileState) {
        let is_loaded = |state| usize::from(matches!(state, TileState::Loaded(_)));
        self.loaded = self.loaded + is_loaded(to) - is_loaded(self.get(coord).1);
        let (block, index) = locate(coord);
        self.edit(block, |block| block.set(index, to));
    }

    /// Changes a block, and brings the sorted sets and the counts up to date with it.
    fn edit(&mut self, coord: TileCoord, edit: impl FnOnce(&mut Block)) {
        let Some(block) = self.blocks.get_mut(&coord) else { return };
        edit(block);
        let (old, new) = (block.listed, block.candidates());
        block.listed = new;
        debug_assert!(block.is_consistent(), "the bits of block {coord} disagree with its tiles");
        if block.is_empty() {
            self.blocks.remove(&coord);
        }
        self.pending = self.pending + new.pending - old.pending;
        let lists = [
            (&mut self.to_load, old.to_load, new.to_load),
            (&mut self.to_evict, old.to_evict, new.to_evict),
        ];
        for (list, old, new) in lists.into_iter().filter(|(_, old, new)| old != new) {
            old.map(|old| list.remove(&old));
            list.extend(new);
        }
        debug_assert!(self.is_consistent(), "the candidates disagree with the counts of tiles");
    }

    /// Whether each sorted set has a candidate exactly if there are such tiles, and no more
    /// candidates than there are tiles or blocks.
    fn is_consistent(&self) -> bool {
        let fits = |len, tiles: usize| (tiles.min(1)..=tiles.min(self.blocks.len())).contains(&len);
        fits(self.to_load.len(), self.pending) && fits(self.to_evict.len(), self.loaded)
    }

    /// How many tiles are wanted and missing.
    pub fn pending(&self) -> usize {
        self.pending
    }

    pub fn loaded(&self) -> usize {
        self.loaded
    }

    /// The most wanted tile that is missing.
    pub fn to_load(&self) -> Option<(Priority, TileCoord)> {
        self.to_load.first().copied()
    }

    /// The least wanted tile that is loaded.
    pub fn to_evict(&self) -> Option<(Priority, TileCoord)> {
        self.to_evict.last().copied()
    }

    /// The loaded tiles that are less wanted than `priority`, in no fixed order.
    pub fn less_wanted_than(&self, priority: Priority) -> impl Iterator<Item = TileCoord> {
        let blocks = self.to_evict.iter().rev().take_while(move |it| it.0 > priority);
        let tiles = blocks.flat_map(|it| self.blocks[&locate(it.1).0].loaded());
        tiles.filter(move |tile| tile.0 > priority).map(|tile| tile.1)
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use navtile_core::{Agent, Settings};

    use super::super::interest::{Disc, Interest};
    use super::*;

    /// The priority of a tile for an interest at the origin of `centre`, with a hysteresis of 1.
    fn priority_for(tile: TileCoord, centre: TileCoord, radius: f64) -> Priority {
        let [x, z] = [tile.x - centre.x, tile.z - centre.z].map(i32::unsigned_abs);
        let gap = f64::from(x.saturating_sub(1).pow(2) + z.saturating_sub(1).pow(2)).sqrt();
        match x * x + z * z {
            distance if distance == 0 || gap < radius => Priority::near(distance),
            distance if gap < radius + 1.0 => Priority::kept(distance),
            _ => Priority::UNWANTED,
        }
    }

    #[test]
    fn it_agrees_with_prioritising_every_tile_afresh() {
        let settings = Settings::new(16.0, 240, 0.01, Agent::PERSON).unwrap();
        let (mut rng, mut table) = (fastrand::Rng::with_seed(1), ResidencyTable::default());
        let all = (-24..=24).flat_map(|z| (-24..=24).map(move |x| TileCoord::new(x, z)));
        let (mut claims, mut states) = (Vec::new(), BTreeMap::new());
        for turn in 0..300 {
            let (at, radius) = (TileCoord::new(rng.i32(-9..9), rng.i32(-9..9)), rng.f64() * 11.0);
            let position = [f64::from(at.x) * 16.0 + 8.0, 0.0, f64::from(at.z) * 16.0 + 8.0];
            let claim = match rng.u8(..4) {
                0 => Claim::Tile(at, Priority::PINNED),
                1 => Claim::Tile(at, Priority::prefetched(turn)),
                _ => Claim::Disc(
                    Disc::new(&Interest::new(position, radius * 16.0), &settings, 1).unwrap(),
                ),
            };
            table.claim(claim);
            claims.push((claim, at, radius));
            while claims.len() > rng.usize(..6) {
                table.release(claims.swap_remove(rng.usize(..claims.len())).0);
            }
            table.reprioritise();
            let priority = |tile| {
                let priorities = claims.iter().map(|&(claim, at, radius)| match claim {
                    Claim::Tile(_, priority) if at == tile => priority,
                    Claim::Tile(..) => Priority::UNWANTED,
                    Claim::Disc(_) => priority_for(tile, at, radius),
                });
                priorities.min().unwrap_or(Priority::UNWANTED)
            };
            states.retain(|&tile, state| {
                *state != TileState::Unavailable || priority(tile) != Priority::UNWANTED
            });
            let (mut missing, mut loaded) = (BTreeSet::new(), BTreeSet::new());
            for tile in all.clone() {
                let state = states.get(&tile).copied().unwrap_or(TileState::Missing(None));
                assert_eq!(table.get(tile), (priority(tile), state));
                match state {
                    TileState::Missing(_) if priority(tile).is_wanted() => {
                        missing.insert((priority(tile), tile))
                    }
                    TileState::Loaded(_) => loaded.insert((priority(tile), tile)),
                    _ => false,
                };
            }
            for _ in 0..rng.usize(..60) {
                assert_eq!((table.pending(), table.loaded()), (missing.len(), loaded.len()));
                assert_eq!(table.to_load(), missing.first().copied());
                assert_eq!(table.to_evict(), loaded.last().copied());
                let (entry, state) = match rng.u8(..9) {
                    0 => (missing.pop_first(), TileState::Unavailable),
                    1..5 => (missing.pop_first(), TileState::Loaded(1)),
                    _ => (loaded.pop_last(), TileState::Missing(None)),
                };
                let Some((priority, tile)) = entry else { continue };
                table.set(tile, state);
                states.insert(tile, state);
                let is_pending = state == TileState::Missing(None) && priority.is_wanted();
                missing.extend(entry.filter(|_| is_pending));
                loaded.extend(entry.filter(|_| state == TileState::Loaded(1)));
            }
            let lower = loaded.iter().filter(|it| it.0 > Priority::near(20)).map(|it| it.1);
            let found = BTreeSet::from_iter(table.less_wanted_than(Priority::near(20)));
            assert_eq!(found, lower.collect());
        }
        claims.iter().for_each(|it| table.release(it.0));
        table.reprioritise();
        all.for_each(|tile| table.set(tile, TileState::Missing(None)));
        assert!(table.blocks.is_empty());
    }
}
