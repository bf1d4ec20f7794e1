//! Finds the discs near a point.
//!
//! It is a hash grid that is sorted afresh in each sub-step. The cells of a row hash to consecutive
//! buckets, so a query reads one run of entries for each row. Discs that are much larger than the
//! smallest are kept on coarser levels, so that they do not widen every query.

use glam::DVec2;

use super::disc::{Disc, Stance};

/// Each level's cells and discs are this many times as large as those of the level below.
const LEVEL_RATIO: f64 = 4.0;
const LEVELS: usize = 8;

#[derive(Clone, Copy, Default)]
struct Entry {
    position: DVec2,
    /// The row of its cell, with its level in the low bits. Several rows share a bucket.
    row: u32,
    slot: u32,
}

#[derive(Clone, Copy, Default)]
struct Level {
    cells_per_unit: f64,
    /// The radius of its largest disc, if it has any.
    radius: Option<f64>,
}

#[derive(Clone, Default)]
pub struct NeighbourGrid {
    levels: [Level; LEVELS],
    /// Where each bucket's entries start. The count of buckets is a power of two.
    starts: Vec<u32>,
    entries: Vec<Entry>,
    unsorted: Vec<(u32, Entry)>,
}

impl NeighbourGrid {
    /// Sorts the discs into cells that are at least `cell` wide.
    pub fn rebuild(&mut self, discs: &[Disc], cell: f64) {
        let mut width = cell;
        for level in &mut self.levels {
            *level = Level { cells_per_unit: 1.0 / width, radius: None };
            width *= LEVEL_RATIO;
        }
        let buckets = (2 * discs.len()).next_power_of_two();
        self.starts.clear();
        self.starts.resize(buckets + 1, 0);
        self.unsorted.clear();
        for (slot, disc) in (0..).zip(discs).filter(|(_, disc)| disc.stance != Stance::Absent) {
            let fits = |level: &Level| 2.0 * disc.radius * level.cells_per_unit <= 1.0;
            let number = self.levels.iter().position(fits).unwrap_or(LEVELS - 1);
            let level = &mut self.levels[number];
            level.radius = Some(level.radius.map_or(disc.radius, |it| it.max(disc.radius)));
            let [column, row] = level.cell(disc.position);
            let row = row_key(row, number);
            let bucket = bucket(column, row, buckets);
            self.starts[bucket] += 1;
            self.unsorted.push((bucket as u32, Entry { position: disc.position, row, slot }));
        }
        let mut end = 0;
        for start in &mut self.starts {
            end += *start;
            *start = end;
        }
        self.entries.resize(self.unsorted.len(), Entry::default());
        for &(bucket, entry) in self.unsorted.iter().rev() {
            self.starts[bucket as usize] -= 1;
            self.entries[self.starts[bucket as usize] as usize] = entry;
        }
    }

    /// Lists the slots of the discs that come within `range` of `centre`, and of some that are a
    /// little further.
    #[inline]
    pub fn find(&self, centre: DVec2, range: f64, slots: &mut Vec<u32>) {
        slots.clear();
        let buckets = self.starts.len() - 1;
        for (number, level) in self.levels.iter().enumerate() {
            let Some(radius) = level.radius else { continue };
            let reach = range + radius;
            let is_near = |it: &Entry| it.position.distance_squared(centre) <= reach * reach;
            let [low, high] = [centre - reach, centre + reach].map(|corner| level.cell(corner));
            let [columns, rows] =
                [0, 1].map(|axis| high[axis].abs_diff(low[axis]).saturating_add(1));
            if columns.saturating_mul(rows) >= buckets as u64 {
                let on_level = self.entries.iter().filter(|it| it.row as usize % LEVELS == number);
                slots.extend(on_level.filter(|it| is_near(it)).map(|it| it.slot));
                continue;
            }
            for row in (low[1]..=high[1]).map(|row| row_key(row, number)) {
                let first = bucket(low[0], row, buckets);
                let end = first + columns as usize;
                let wrapped = &self.entries[..self.starts[end.saturating_sub(buckets)] as usize];
                let run = self.starts[first] as usize..self.starts[end.min(buckets)] as usize;
                for entries in [&self.entries[run], wrapped] {
                    // Which entries are near cannot be predicted, so they are picked with no branch.
                    let mut count = slots.len();
                    slots.resize(count + entries.len(), 0);
                    for entry in entries {
                        slots[count] = entry.slot;
                        count += usize::from((entry.row == row) & is_near(entry));
                    }
                    slots.truncate(count);
                }
            }
        }
    }
}

impl Level {
    /// A cell's column and row. Truncation makes the cells along the axes twice as wide, which does
    /// no harm and is quicker than rounding down.
    #[inline]
    fn cell(&self, point: DVec2) -> [i64; 2] {
        (point * self.cells_per_unit).to_array().map(|cells| cells as i64)
    }
}

#[inline]
fn row_key(row: i64, level: usize) -> u32 {
    (row as u32).wrapping_mul(LEVELS as u32) + level as u32
}

#[inline]
fn bucket(column: i64, row: u32, buckets: usize) -> usize {
    let scattered = (u64::from(row).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32) * buckets as u64;
    ((scattered >> 32).wrapping_add(column as u64) & (buckets as u64 - 1)) as usize
}
