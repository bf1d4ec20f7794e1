//! A square of tiles in the ledger.

use navtile_core::TileCoord;
use smallvec::SmallVec;

use super::interest::Disc;
use super::rank::Rank;

const BITS: u32 = 3;
const WIDTH: i32 = 1 << BITS;
const TILES: usize = 1 << (2 * BITS);

/// The block that a tile is in, and its place there. Places order as their tiles do.
pub fn locate(TileCoord { x, z }: TileCoord) -> (TileCoord, usize) {
    let place = (z & (WIDTH - 1)) * WIDTH + (x & (WIDTH - 1));
    (TileCoord::new(x >> BITS, z >> BITS), place as usize)
}

fn tile(block: TileCoord, place: usize) -> TileCoord {
    TileCoord::new(block.x * WIDTH + place as i32 % WIDTH, block.z * WIDTH + place as i32 / WIDTH)
}

#[derive(Clone, Copy, PartialEq)]
pub enum Claim {
    Tile(TileCoord, Rank),
    Disc(Disc),
}

impl Claim {
    /// The blocks that it may reach.
    pub fn blocks(self) -> impl Iterator<Item = TileCoord> {
        let corners = match self {
            Self::Tile(coord, _) => [coord; 2],
            Self::Disc(disc) => disc.corners(),
        };
        TileCoord::between(corners.map(|corner| locate(corner).0))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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

/// What the ledger's lists hold of one block.
#[derive(Clone, Copy, Default)]
pub struct Listing {
    /// How many tiles are wanted and missing, and the most wanted of them.
    pub pending: usize,
    pub next: Option<(Rank, TileCoord)>,
    /// The least wanted tile that is loaded.
    pub least: Option<(Rank, TileCoord)>,
}

pub struct Block {
    coord: TileCoord,
    pub claims: SmallVec<[Claim; 2]>,
    /// Whether the claims have changed since [`Self::rank`].
    pub is_stale: bool,
    pub listed: Listing,
    ranks: [Rank; TILES],
    states: [State; TILES],
    /// A bit for each place.
    missing: u64,
    loaded: u64,
    reading: u64,
    claimed: u64,
    wanted: u64,
}

impl Block {
    pub fn new(coord: TileCoord) -> Self {
        Self {
            coord,
            claims: SmallVec::new(),
            is_stale: false,
            listed: Listing::default(),
            ranks: [Rank::UNWANTED; TILES],
            states: [State::Missing(None); TILES],
            missing: u64::MAX,
            loaded: 0,
            reading: 0,
            claimed: 0,
            wanted: 0,
        }
    }

    pub fn is_empty(&self) -> bool {
        self.claims.is_empty() && self.loaded | self.reading == 0
    }

    pub fn get(&self, place: usize) -> (Rank, State) {
        (self.ranks[place], self.states[place])
    }

    /// What became of a tile is forgotten once nothing claims it.
    pub fn set(&mut self, place: usize, state: State) {
        let is_held = matches!(state, State::Loaded(_) | State::Reading { .. });
        let is_known = is_held || self.ranks[place] != Rank::UNWANTED;
        let state = if is_known { state } else { State::Missing(None) };
        let mark =
            |bits: &mut u64, is_set| *bits = *bits & !(1 << place) | u64::from(is_set) << place;
        mark(&mut self.missing, matches!(state, State::Missing(_)));
        mark(&mut self.loaded, matches!(state, State::Loaded(_)));
        mark(&mut self.reading, matches!(state, State::Reading { .. }));
        self.states[place] = state;
    }

    /// Gives each tile the rank of its strongest claim.
    pub fn rank(&mut self) {
        self.ranks.fill(Rank::UNWANTED);
        for claim in &self.claims {
            match *claim {
                Claim::Tile(coord, rank) => {
                    let best = &mut self.ranks[locate(coord).1];
                    *best = rank.min(*best);
                }
                Claim::Disc(disc) => disc.claim_square(tile(self.coord, 0), WIDTH, &mut self.ranks),
            }
        }
        let bits = |test: fn(Rank) -> bool| {
            self.ranks.iter().rfold(0, |bits, &rank| 2 * bits + u64::from(test(rank)))
        };
        let before = self.claimed;
        (self.claimed, self.wanted) = (bits(|it| it != Rank::UNWANTED), bits(Rank::is_wanted));
        places(before & !self.claimed).for_each(|place| self.set(place, self.states[place]));
        self.is_stale = false;
    }

    pub fn listing(&self) -> Listing {
        let (pending, rank) = (self.missing & self.wanted, |&place: &usize| self.ranks[place]);
        let entry = |place| (self.ranks[place], tile(self.coord, place));
        Listing {
            pending: pending.count_ones() as usize,
            next: places(pending).min_by_key(rank).map(entry),
            least: places(self.loaded).max_by_key(rank).map(entry),
        }
    }

    pub fn loaded(&self) -> impl Iterator<Item = (Rank, TileCoord)> {
        places(self.loaded).map(|place| (self.ranks[place], tile(self.coord, place)))
    }
}

fn places(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let place = (bits != 0).then_some(bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        place
    })
}
