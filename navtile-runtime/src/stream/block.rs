//! One block of the residency table: the claims, priorities and states of eight by eight tiles.

use navtile_core::TileCoord;
use smallvec::SmallVec;

use super::interest::Disc;
use super::priority::Priority;

const BITS: u32 = 3;
const WIDTH: i32 = 1 << BITS;
const TILES: usize = 1 << (2 * BITS);

/// The block that a tile is in, and its index there. Indices ascend as coordinates do.
pub fn locate(TileCoord { x, z }: TileCoord) -> (TileCoord, usize) {
    let index = (z & (WIDTH - 1)) * WIDTH + (x & (WIDTH - 1));
    (TileCoord::new(x >> BITS, z >> BITS), index as usize)
}

fn tile(block: TileCoord, index: usize) -> TileCoord {
    TileCoord::new(block.x * WIDTH + index as i32 % WIDTH, block.z * WIDTH + index as i32 / WIDTH)
}

/// A reason to have some tiles loaded.
#[derive(Clone, Copy, PartialEq)]
pub enum Claim {
    /// A pin or a prefetch.
    Tile(TileCoord, Priority),
    /// An interest.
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

/// How far a tile is on its way into the mesh. Costs are in bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TileState {
    /// It is not loaded. Its cost is known if it has been read before.
    Missing(Option<usize>),
    /// The source has been asked for it, and `reserved` bytes of the budget are set aside. The
    /// answer is thrown away if a reload has made it outdated.
    Reading { reserved: usize, is_outdated: bool },
    /// It is in the mesh, at this cost. The mesh counts any carved copy separately.
    Loaded(usize),
    /// It has failed, or neither the source nor the mesh expects a tile here.
    Unavailable,
}

/// One block's share of the residency table's counts and sorted sets.
#[derive(Clone, Copy, Default)]
pub struct Candidates {
    /// How many tiles are wanted and missing, and the most wanted of them.
    pub pending: usize,
    pub to_load: Option<(Priority, TileCoord)>,
    /// The least wanted tile that is loaded.
    pub to_evict: Option<(Priority, TileCoord)>,
}

pub struct Block {
    coord: TileCoord,
    pub claims: SmallVec<[Claim; 2]>,
    /// Whether the claims have changed since [`Self::reprioritise`].
    pub is_stale: bool,
    /// The candidates that the table holds for this block now.
    pub listed: Candidates,
    priorities: [Priority; TILES],
    states: [TileState; TILES],
    /// These five sets have a bit for each tile, so that finding candidates skips the other tiles.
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
            listed: Candidates::default(),
            priorities: [Priority::UNWANTED; TILES],
            states: [TileState::Missing(None); TILES],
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

    pub fn get(&self, index: usize) -> (Priority, TileState) {
        (self.priorities[index], self.states[index])
    }

    /// Sets a tile's state. An unclaimed tile forgets its failure or its cost, so it is tried afresh
    /// when it is next claimed.
    pub fn set(&mut self, index: usize, state: TileState) {
        let is_held = matches!(state, TileState::Loaded(_) | TileState::Reading { .. });
        let is_known = is_held || self.priorities[index] != Priority::UNWANTED;
        let state = if is_known { state } else { TileState::Missing(None) };
        let mark =
            |bits: &mut u64, is_set| *bits = *bits & !(1 << index) | u64::from(is_set) << index;
        mark(&mut self.missing, matches!(state, TileState::Missing(_)));
        mark(&mut self.loaded, matches!(state, TileState::Loaded(_)));
        mark(&mut self.reading, matches!(state, TileState::Reading { .. }));
        self.states[index] = state;
    }

    /// Gives each tile the priority of its strongest claim.
    pub fn reprioritise(&mut self) {
        self.priorities.fill(Priority::UNWANTED);
        for claim in &self.claims {
            match *claim {
                Claim::Tile(coord, priority) => {
                    let best = &mut self.priorities[locate(coord).1];
                    *best = priority.min(*best);
                }
                Claim::Disc(disc) => {
                    disc.claim_square(tile(self.coord, 0), WIDTH, &mut self.priorities)
                }
            }
        }
        let bits = |test: fn(Priority) -> bool| {
            self.priorities.iter().rfold(0, |bits, &priority| 2 * bits + u64::from(test(priority)))
        };
        let before = self.claimed;
        self.claimed = bits(|it| it != Priority::UNWANTED);
        self.wanted = bits(Priority::is_wanted);
        set_bits(before & !self.claimed).for_each(|index| self.set(index, self.states[index]));
        self.is_stale = false;
    }

    /// Whether the bit sets say the same as the states and the priorities.
    pub fn is_consistent(&self) -> bool {
        (0..TILES).all(|index| {
            let (has, (priority, state)) = (|bits: u64| bits >> index & 1 == 1, self.get(index));
            has(self.missing) == matches!(state, TileState::Missing(_))
                && has(self.loaded) == matches!(state, TileState::Loaded(_))
                && has(self.reading) == matches!(state, TileState::Reading { .. })
                && has(self.wanted) == priority.is_wanted()
        })
    }

    pub fn candidates(&self) -> Candidates {
        let pending = self.missing & self.wanted;
        let priority = |&index: &usize| self.priorities[index];
        let entry = |index| (self.priorities[index], tile(self.coord, index));
        Candidates {
            pending: pending.count_ones() as usize,
            to_load: set_bits(pending).min_by_key(priority).map(entry),
            to_evict: set_bits(self.loaded).max_by_key(priority).map(entry),
        }
    }

    pub fn loaded(&self) -> impl Iterator<Item = (Priority, TileCoord)> {
        set_bits(self.loaded).map(|index| (self.priorities[index], tile(self.coord, index)))
    }
}

/// The indices of the bits that are 1, lowest first.
fn set_bits(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let index = (bits != 0).then_some(bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        index
    })
}
