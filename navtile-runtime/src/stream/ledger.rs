//! Who wants each tile, how far it has come, and what it costs.
//!
//! An interest that moves changes the rank of every tile round it. So the sorted lists hold one
//! tile of each block, and a block's ranks are worked out afresh in one pass.

use std::collections::BTreeSet;

use navtile_core::TileCoord;
use rustc_hash::FxHashMap;

use super::block::{Block, Claim, State, locate};
use super::rank::Rank;

#[derive(Default)]
pub struct Ledger {
    blocks: FxHashMap<TileCoord, Box<Block>>,
    stale: Vec<TileCoord>,
    /// Each block's most wanted missing tile, and its least wanted loaded one.
    next: BTreeSet<(Rank, TileCoord)>,
    least: BTreeSet<(Rank, TileCoord)>,
    pending: usize,
    loaded: usize,
}

impl Ledger {
    /// Claims and releases take effect at the next [`Self::rank`].
    pub fn claim(&mut self, claim: Claim) {
        claim.blocks().for_each(|block| self.outdate(block).claims.push(claim));
    }

    pub fn release(&mut self, claim: Claim) {
        for block in claim.blocks() {
            let claims = &mut self.outdate(block).claims;
            claims.iter().position(|&it| it == claim).map(|place| claims.swap_remove(place));
        }
    }

    fn outdate(&mut self, coord: TileCoord) -> &mut Block {
        let block = self.blocks.entry(coord).or_insert_with(|| Box::new(Block::new(coord)));
        if !std::mem::replace(&mut block.is_stale, true) {
            self.stale.push(coord);
        }
        block
    }

    pub fn rank(&mut self) {
        while let Some(block) = self.stale.pop() {
            self.edit(block, Block::rank);
        }
    }

    pub fn get(&self, coord: TileCoord) -> (Rank, State) {
        let (block, place) = locate(coord);
        self.blocks.get(&block).map_or((Rank::UNWANTED, State::Missing(None)), |it| it.get(place))
    }

    /// For a tile that is claimed, loaded or being read. Of any other, nothing is kept.
    pub fn set(&mut self, coord: TileCoord, to: State) {
        let is_loaded = |state| usize::from(matches!(state, State::Loaded(_)));
        self.loaded = self.loaded + is_loaded(to) - is_loaded(self.get(coord).1);
        let (block, place) = locate(coord);
        self.edit(block, |block| block.set(place, to));
    }

    fn edit(&mut self, coord: TileCoord, edit: impl FnOnce(&mut Block)) {
        let Some(block) = self.blocks.get_mut(&coord) else { return };
        edit(block);
        let (old, new) = (block.listed, block.listing());
        block.listed = new;
        if block.is_empty() {
            self.blocks.remove(&coord);
        }
        self.pending = self.pending + new.pending - old.pending;
        let lists = [(&mut self.next, old.next, new.next), (&mut self.least, old.least, new.least)];
        for (list, old, new) in lists.into_iter().filter(|(_, old, new)| old != new) {
            old.map(|old| list.remove(&old));
            list.extend(new);
        }
    }

    /// How many tiles are wanted and missing.
    pub fn pending(&self) -> usize {
        self.pending
    }

    pub fn loaded(&self) -> usize {
        self.loaded
    }

    /// The most wanted tile that is missing.
    pub fn next(&self) -> Option<(Rank, TileCoord)> {
        self.next.first().copied()
    }

    /// The least wanted tile that is loaded.
    pub fn least(&self) -> Option<(Rank, TileCoord)> {
        self.least.last().copied()
    }

    /// The loaded tiles that are less wanted than `rank`, in no fixed order.
    pub fn lesser(&self, rank: Rank) -> impl Iterator<Item = TileCoord> {
        let blocks = self.least.iter().rev().take_while(move |least| least.0 > rank);
        let tiles = blocks.flat_map(|least| self.blocks[&locate(least.1).0].loaded());
        tiles.filter(move |tile| tile.0 > rank).map(|tile| tile.1)
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use navtile_core::{Agent, Settings};

    use super::super::interest::{Disc, Interest};
    use super::*;

    /// The rank of a tile for an interest at the origin of `centre`, with a hysteresis of 1.
    fn rank_for(tile: TileCoord, centre: TileCoord, radius: f64) -> Rank {
        let [x, z] = [tile.x - centre.x, tile.z - centre.z].map(i32::unsigned_abs);
        let gap = f64::from(x.saturating_sub(1).pow(2) + z.saturating_sub(1).pow(2)).sqrt();
        match x * x + z * z {
            distance if distance == 0 || gap < radius => Rank::near(distance),
            distance if gap < radius + 1.0 => Rank::kept(distance),
            _ => Rank::UNWANTED,
        }
    }

    #[test]
    fn it_agrees_with_ranking_every_tile_afresh() {
        let settings = Settings::new(16.0, 240, 0.01, Agent::PERSON).unwrap();
        let (mut rng, mut ledger) = (fastrand::Rng::with_seed(1), Ledger::default());
        let all = (-24..=24).flat_map(|z| (-24..=24).map(move |x| TileCoord::new(x, z)));
        let (mut claims, mut states) = (Vec::new(), BTreeMap::new());
        for turn in 0..300 {
            let (at, radius) = (TileCoord::new(rng.i32(-9..9), rng.i32(-9..9)), rng.f64() * 11.0);
            let position = [f64::from(at.x) * 16.0 + 8.0, 0.0, f64::from(at.z) * 16.0 + 8.0];
            let claim = match rng.u8(..4) {
                0 => Claim::Tile(at, Rank::PINNED),
                1 => Claim::Tile(at, Rank::prefetched(turn)),
                _ => Claim::Disc(
                    Disc::new(&Interest::new(position, radius * 16.0), &settings, 1).unwrap(),
                ),
            };
            ledger.claim(claim);
            claims.push((claim, at, radius));
            while claims.len() > rng.usize(..6) {
                ledger.release(claims.swap_remove(rng.usize(..claims.len())).0);
            }
            ledger.rank();
            let rank = |tile| {
                let ranks = claims.iter().map(|&(claim, at, radius)| match claim {
                    Claim::Tile(_, rank) if at == tile => rank,
                    Claim::Tile(..) => Rank::UNWANTED,
                    Claim::Disc(_) => rank_for(tile, at, radius),
                });
                ranks.min().unwrap_or(Rank::UNWANTED)
            };
            states.retain(|&tile, state| *state != State::Closed || rank(tile) != Rank::UNWANTED);
            let (mut missing, mut loaded) = (BTreeSet::new(), BTreeSet::new());
            for tile in all.clone() {
                let state = states.get(&tile).copied().unwrap_or(State::Missing(None));
                assert_eq!(ledger.get(tile), (rank(tile), state));
                match state {
                    State::Missing(_) if rank(tile).is_wanted() => {
                        missing.insert((rank(tile), tile))
                    }
                    State::Loaded(_) => loaded.insert((rank(tile), tile)),
                    _ => false,
                };
            }
            for _ in 0..rng.usize(..60) {
                assert_eq!((ledger.pending(), ledger.loaded()), (missing.len(), loaded.len()));
                assert_eq!(ledger.next(), missing.first().copied());
                assert_eq!(ledger.least(), loaded.last().copied());
                let (entry, state) = match rng.u8(..9) {
                    0 => (missing.pop_first(), State::Closed),
                    1..5 => (missing.pop_first(), State::Loaded(1)),
                    _ => (loaded.pop_last(), State::Missing(None)),
                };
                let Some((rank, tile)) = entry else { continue };
                ledger.set(tile, state);
                states.insert(tile, state);
                missing.extend(entry.filter(|_| state == State::Missing(None) && rank.is_wanted()));
                loaded.extend(entry.filter(|_| state == State::Loaded(1)));
            }
            let lesser = loaded.iter().filter(|it| it.0 > Rank::near(20)).map(|it| it.1);
            assert_eq!(BTreeSet::from_iter(ledger.lesser(Rank::near(20))), lesser.collect());
        }
        claims.iter().for_each(|it| ledger.release(it.0));
        ledger.rank();
        all.for_each(|tile| ledger.set(tile, State::Missing(None)));
        assert!(ledger.blocks.is_empty());
    }
}
