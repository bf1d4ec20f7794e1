//! Who wants each tile, how far it has come, and what it costs.

use std::collections::BTreeSet;

use navtile_core::TileCoord;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

/// How much a tile is wanted. The least comes first and goes last.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Rank {
    Pinned,
    /// With the square of its distance from an interest, in tiles.
    Near(u32),
    /// With its place in the list.
    Prefetched(u32),
    /// It is not worth loading, but stays if it is loaded.
    Kept(u32),
    Unwanted,
}

impl Rank {
    pub fn is_wanted(self) -> bool {
        self < Self::Kept(0)
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum State {
    /// With what it cost when it was last seen.
    Missing(Option<usize>),
    Reading {
        reserved: usize,
        is_outdated: bool,
    },
    /// With its cost, less that of any carved copy.
    Loaded(usize),
    /// It has failed, or neither the source nor the mesh expects a tile here.
    Closed,
}

#[derive(Clone, Copy)]
pub struct Standing {
    pub rank: Rank,
    pub state: State,
}

const UNKNOWN: Standing = Standing { rank: Rank::Unwanted, state: State::Missing(None) };

#[derive(Default)]
pub struct Ledger {
    /// Each tile with all the claims on it.
    entries: FxHashMap<TileCoord, (Standing, SmallVec<[Rank; 2]>)>,
    /// The tiles that are wanted and missing.
    pub queue: BTreeSet<(Rank, TileCoord)>,
    pub loaded: BTreeSet<(Rank, TileCoord)>,
}

impl Ledger {
    /// The most that a loaded tile takes here, with the tables at their emptiest.
    pub const TILE_BYTES: usize = 2 * size_of::<(TileCoord, Standing, SmallVec<[Rank; 2]>)>()
        + 3 * size_of::<(Rank, TileCoord)>();

    pub fn get(&self, coord: TileCoord) -> Standing {
        self.entries.get(&coord).map_or(UNKNOWN, |entry| entry.0)
    }

    pub fn claim(&mut self, (coord, rank): (TileCoord, Rank)) {
        self.edit(coord, |_, claims| claims.push(rank));
    }

    pub fn release(&mut self, (coord, rank): (TileCoord, Rank)) {
        self.edit(coord, |_, claims| {
            claims.iter().position(|&it| it == rank).map(|place| claims.swap_remove(place));
        });
    }

    pub fn set(&mut self, coord: TileCoord, to: State) {
        self.edit(coord, |state, _| *state = to);
    }

    fn edit(&mut self, coord: TileCoord, edit: impl FnOnce(&mut State, &mut SmallVec<[Rank; 2]>)) {
        let (standing, claims) = self.entries.entry(coord).or_insert((UNKNOWN, SmallVec::new()));
        let old = *standing;
        edit(&mut standing.state, claims);
        standing.rank = claims.iter().copied().min().unwrap_or(Rank::Unwanted);
        let new = *standing;
        if claims.is_empty() && matches!(new.state, State::Missing(_) | State::Closed) {
            self.entries.remove(&coord);
        }
        if (old.rank, old.state) != (new.rank, new.state) {
            self.list(old).map(|list| list.remove(&(old.rank, coord)));
            self.list(new).map(|list| list.insert((new.rank, coord)));
        }
    }

    fn list(&mut self, standing: Standing) -> Option<&mut BTreeSet<(Rank, TileCoord)>> {
        match standing.state {
            State::Missing(_) if standing.rank.is_wanted() => Some(&mut self.queue),
            State::Loaded(_) => Some(&mut self.loaded),
            _ => None,
        }
    }
}
