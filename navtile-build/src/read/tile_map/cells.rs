//! Merges the cells of a layer into few rectangles.

/// The cells from `low` up to but not including `high`, both as `[column, row]`.
#[derive(Clone, Copy)]
pub(super) struct CellBox {
    pub low: [i64; 2],
    pub high: [i64; 2],
}

/// A set of cells.
#[derive(Default)]
pub(super) struct Cells {
    /// Each is one row high.
    runs: Vec<CellBox>,
}

impl Cells {
    pub fn add(&mut self, cell: [i64; 2]) {
        let [column, row] = cell;
        match self.runs.last_mut() {
            Some(run) if run.high == [column, row + 1] => run.high[0] += 1,
            _ => self.runs.push(CellBox { low: cell, high: [column + 1, row + 1] }),
        }
    }

    /// Rectangles that cover the cells. They do not depend on the order in which those were added.
    pub fn into_boxes(self) -> Vec<CellBox> {
        let mut boxes = self.runs;
        for (along, across) in [(0, 1), (1, 0)] {
            let band = |it: &CellBox| [it.low[across], it.high[across]];
            boxes.sort_unstable_by_key(|it| (band(it), it.low[along]));
            boxes.dedup_by(|next, kept| {
                let joins = band(next) == band(kept) && next.low[along] <= kept.high[along];
                if joins {
                    kept.high[along] = kept.high[along].max(next.high[along]);
                }
                joins
            });
        }
        boxes
    }
}
