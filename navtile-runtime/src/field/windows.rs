//! The ways into each polygon that the search has found.

use navtile_core::Fine;
use navtile_core::TileCoord;
use rustc_hash::FxHashMap;

use super::tree::{Funnel, Leg, Tree};
use crate::graph::{PolygonIndex, PolygonView};

/// Marks the end of a polygon's list, and a window that has no polygon behind it.
pub const NONE: u32 = u32::MAX;

/// One way from a goal into a polygon: through a whole opening, or from a point of the polygon. It
/// gives a path to every point there.
#[derive(Clone, Copy)]
pub struct Window {
    pub funnel: Funnel,
    /// The costs at its right end, its middle and its left end.
    pub costs: [f64; 3],
    pub polygon: PolygonIndex,
    /// The rows of that polygon, and of the one that the way comes from.
    pub row: u32,
    pub behind: u32,
    /// The window that came to the same polygon before this one.
    pub older: u32,
    /// Whether it has yet to be expanded.
    pub is_open: bool,
}

impl Window {
    #[inline]
    pub fn is_point(&self) -> bool {
        self.funnel[0] == self.funnel[1]
    }
}

/// The cheapest way from a point.
#[derive(Clone, Copy)]
pub struct Way {
    pub window: u32,
    pub leg: Leg,
}

impl Way {
    /// Orders ways by cost. The older wins a tie, so that links which cost nothing form no loop.
    #[inline]
    pub fn rank(&self) -> (u64, u32) {
        (self.leg.cost.to_bits(), self.window)
    }
}

/// No window is ever removed, and each is made from windows that have smaller numbers.
#[derive(Clone, Default)]
pub struct Windows {
    pub all: Vec<Window>,
    /// The newest window of each polygon, by its row.
    newest: Vec<u32>,
    /// The first row of each tile that the search has come to.
    first_rows: FxHashMap<TileCoord, u32>,
}

impl Windows {
    pub fn clear(&mut self) {
        self.all.clear();
        self.newest.clear();
        self.first_rows.clear();
    }

    /// The row of a polygon. Its tile gets rows if it has none.
    pub fn row(&mut self, polygon: &PolygonView) -> u32 {
        let first = self.first_rows.entry(polygon.index.coord).or_insert_with(|| {
            let first = self.newest.len();
            self.newest.resize(first + polygon.tile().polygons().len(), NONE);
            first as u32
        });
        *first + polygon.index.number
    }

    /// The row of a polygon, if the search has come to its tile.
    pub fn find_row(&self, index: PolygonIndex) -> Option<u32> {
        Some(self.first_rows.get(&index.coord)? + index.number)
    }

    /// The polygon of a row that has a window.
    pub fn polygon(&self, row: u32) -> PolygonIndex {
        self.all[self.newest[row as usize] as usize].polygon
    }

    #[inline]
    pub fn push(&mut self, window: Window) -> u32 {
        let number = self.all.len() as u32;
        let older = std::mem::replace(&mut self.newest[window.row as usize], number);
        self.all.push(Window { older, ..window });
        number
    }

    /// The number of the newest window of a row, or [`NONE`].
    #[inline]
    pub fn newest(&self, row: u32) -> u32 {
        self.newest[row as usize]
    }

    /// The windows of a row with their numbers, newest first.
    #[inline]
    pub fn of(&self, row: u32) -> impl Iterator<Item = (u32, &Window)> {
        let mut next = self.newest(row);
        std::iter::from_fn(move || {
            let window = self.all.get(next as usize)?;
            Some((std::mem::replace(&mut next, window.older), window))
        })
    }

    /// The cheapest way from a point of a row's polygon, by the windows numbered below `below`.
    #[inline]
    pub fn best(&self, tree: &Tree, row: u32, point: Fine, rate: f64, below: u32) -> Option<Way> {
        (self.of(row).filter(|&(number, _)| number < below))
            .map(|(window, it)| Way { window, leg: tree.leg(it.funnel, point, rate) })
            .min_by_key(Way::rank)
    }
}
