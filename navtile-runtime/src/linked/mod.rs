//! The loaded tiles and the links between them.

mod extent;
mod face;

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use navtile_core::{Join, Settings, Side, Tile, TileCoord};
use smallvec::SmallVec;

use crate::tile_map::TileMap;
pub use extent::Extent;
pub use face::{Face, Hand, Opening, Place, PolygonId};

/// The joins across one side of a tile, sorted.
type Joins = SmallVec<[Join; 2]>;

/// How many unloaded tiles' lists of joins are kept for the next tiles to load.
const SPARE_JOINS: usize = 256;

/// Counts for the whole process, so that no handle fits a different tile in a copy of its mesh.
static GENERATION: AtomicU64 = AtomicU64::new(0);

/// A loaded tile.
#[derive(Clone)]
pub struct Slot {
    /// What queries see: the base, less the obstacles.
    pub tile: Arc<Tile>,
    /// The tile as baked, if that differs.
    base: Option<Arc<Tile>>,
    pub generation: u64,
    pub joins: [Joins; 4],
    /// For the low and the high end of each side, whether no wall comes to it from either tile.
    sealed: [[bool; 2]; 4],
}

impl Slot {
    pub fn base(&self) -> &Arc<Tile> {
        self.base.as_ref().unwrap_or(&self.tile)
    }

    /// Whether both sides are sealed at the corner that is high or low in `x` and in `z`.
    #[inline]
    fn is_sealed_at(&self, x: bool, z: bool) -> bool {
        let (x, z) = (usize::from(x), usize::from(z));
        self.sealed[x][z] & self.sealed[2 + z][x]
    }
}

pub struct Linked {
    pub settings: Settings,
    pub slots: TileMap<Slot>,
    extent: Extent,
    spare_joins: Vec<[Joins; 4]>,
}

impl Clone for Linked {
    fn clone(&self) -> Self {
        Self { slots: self.slots.clone(), ..Self::new(&self.settings, self.extent.clone()) }
    }
}

impl Linked {
    pub fn new(settings: &Settings, extent: Extent) -> Self {
        Self { settings: *settings, slots: TileMap::default(), extent, spare_joins: Vec::new() }
    }

    /// Whether the world has a tile here that is not loaded.
    #[inline]
    pub fn lacks(&self, coord: TileCoord) -> bool {
        self.slots.get(coord).is_none() && self.extent.contains(coord)
    }

    /// Puts a tile in place of any other, and links it. `carved` is `base` less its obstacles.
    pub fn insert(&mut self, base: Arc<Tile>, carved: Option<Arc<Tile>>) {
        let (tile, base) = match carved {
            Some(carved) => (carved, Some(base)),
            None => (base, None),
        };
        let coord = tile.coord();
        let old = self.slots.get_mut(coord).map(|old| std::mem::take(&mut old.joins));
        let mut joins = old.or_else(|| self.spare_joins.pop()).unwrap_or_default();
        let mut sealed = [[false; 2]; 4];
        for (side, mine) in Side::ALL.into_iter().zip(&mut joins) {
            if tile.portals(side).is_empty() && mine.is_empty() {
                continue;
            }
            mine.clear();
            let Some(neighbour) = self.slots.get_mut(coord.neighbour(side)) else { continue };
            let theirs = &mut neighbour.joins[side.opposite() as usize];
            theirs.clear();
            tile.join(side, &neighbour.tile, |near, far| {
                mine.push(near);
                theirs.push(far);
            });
            // Only stacked floors come out of order.
            if !theirs.is_sorted() || !mine.is_sorted() {
                mine.sort_unstable();
                theirs.sort_unstable();
            }
            let near = tile.sealed_ends(side, mine);
            let far = neighbour.tile.sealed_ends(side.opposite(), theirs);
            sealed[side as usize] = [near[0] & far[0], near[1] & far[1]];
            neighbour.sealed[side.opposite() as usize] = sealed[side as usize];
        }
        let generation = GENERATION.fetch_add(1, Ordering::Relaxed);
        self.slots.insert(coord, Slot { tile, base, generation, joins, sealed });
        self.extent.add(coord);
    }

    /// Unlinks a tile, and gives its base.
    pub fn remove(&mut self, coord: TileCoord) -> Option<Arc<Tile>> {
        let Slot { tile, base, mut joins, .. } = self.slots.remove(coord)?;
        for (side, mine) in Side::ALL.into_iter().zip(&mut joins) {
            if !mine.is_empty()
                && let Some(neighbour) = self.slots.get_mut(coord.neighbour(side))
            {
                neighbour.joins[side.opposite() as usize].clear();
                neighbour.sealed[side.opposite() as usize] = [false; 2];
            }
            mine.clear();
        }
        if self.spare_joins.len() < SPARE_JOINS {
            self.spare_joins.push(joins);
        }
        Some(base.unwrap_or(tile))
    }

    /// Holds one tile's joins against a fresh sweep.
    pub fn joins_are_right(&self, slot: &Slot) -> bool {
        Side::ALL.into_iter().all(|side| {
            let mut joins = Joins::new();
            if let Some(neighbour) = self.slots.get(slot.tile.coord().neighbour(side)) {
                slot.tile.join(side, &neighbour.tile, |near, _| joins.push(near));
            }
            joins.sort_unstable();
            joins == slot.joins[side as usize]
        })
    }
}
