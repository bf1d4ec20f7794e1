//! A grid of square cells that lists the triangles over each.

use crate::{Fine, Vertex};

/// The least width of a cell, in steps. With finer cells, long thin triangles could fill memory.
const MIN_CELL_STEPS: usize = 4;

/// How a tile is cut into cells, which are numbered by row.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Layout {
    /// A cell is `1 << shift` sub-steps wide.
    shift: u32,
    /// The highest row and column.
    last: i64,
}

impl Layout {
    /// The finest layout with no more cells than triangles.
    fn new(span: u8, triangles: usize) -> Self {
        let span = usize::from(span);
        let steps = span.div_ceil(triangles.isqrt()).max(MIN_CELL_STEPS).next_power_of_two();
        let shift = steps.ilog2() + Fine::PER_STEP.ilog2();
        Self { shift, last: span.div_ceil(steps) as i64 - 1 }
    }

    /// The row or column that holds a coordinate within the tile.
    #[inline]
    fn band(self, coordinate: i64) -> i64 {
        (coordinate >> self.shift).min(self.last)
    }

    /// The fewest rows or columns that cover `low..=high`, counting their borders.
    fn bands(self, low: i64, high: i64) -> std::ops::RangeInclusive<i64> {
        self.band(low)..=self.band((high - 1).max(low))
    }

    #[inline]
    fn cell(self, column: i64, row: i64) -> usize {
        (row * (self.last + 1) + column) as usize
    }

    /// Calls `each` with cells that together cover a triangle, which may have no area.
    fn cover(self, [a, b, c]: [Fine; 3], mut each: impl FnMut(usize)) {
        for row in self.bands(a.lower(b).lower(c).z, a.upper(b).upper(c).z) {
            let (bottom, top) = (row << self.shift, (row + 1) << self.shift);
            let (mut left, mut right) = (i64::MAX, 0);
            for (from, to) in [(a, b), (b, c), (c, a)] {
                let (low, high) = if from.z < to.z { (from, to) } else { (to, from) };
                if high.z < bottom || low.z > top {
                    continue;
                }
                // Each corner starts one side, so `from` stands for a side along x.
                let (run, rise) = (high.x - low.x, high.z - low.z);
                for z in [low.z.max(bottom), high.z.min(top)] {
                    let x_times_rise = low.x * rise + run * (z - low.z);
                    let [below, above] = match rise {
                        0 => [from.x; 2],
                        _ => [x_times_rise / rise, (x_times_rise + rise - 1) / rise],
                    };
                    (left, right) = (left.min(below), right.max(above));
                }
            }
            self.bands(left, right).for_each(|column| each(self.cell(column, row)));
        }
    }
}

/// For each cell, triangles that together cover it, borders included.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Cells {
    layout: Layout,
    /// Where each cell's run of `triangles` starts, and where the last ends.
    starts: Box<[u32]>,
    triangles: Box<[u32]>,
}

impl Cells {
    /// Indexes triangles that cover a tile of `span` steps.
    pub fn new(span: u8, triangles: impl ExactSizeIterator<Item = [Vertex; 3]>) -> Self {
        let layout = Layout::new(span, triangles.len());
        let mut pairs = Vec::with_capacity(4 * triangles.len());
        for (triangle, corners) in (0..).zip(triangles) {
            layout.cover(corners.map(Fine::from), |cell| pairs.push((cell as u32, triangle)));
        }
        // A counting sort fills each cell from its end, which leaves its start behind.
        let mut starts = vec![0; layout.cell(layout.last, layout.last) + 2];
        pairs.iter().for_each(|&(cell, _)| starts[cell as usize] += 1);
        for cell in 1..starts.len() {
            starts[cell] += starts[cell - 1];
        }
        let mut triangles = vec![0; pairs.len()];
        for &(cell, triangle) in pairs.iter().rev() {
            starts[cell as usize] -= 1;
            triangles[starts[cell as usize] as usize] = triangle;
        }
        Self { layout, starts: starts.into(), triangles: triangles.into() }
    }

    /// Triangles of which one holds `point`, which is within the tile.
    #[inline]
    pub fn around(&self, point: Fine) -> &[u32] {
        self.of(self.layout.cell(self.layout.band(point.x), self.layout.band(point.z)))
    }

    /// Calls `each` with triangles that together cover the segment `ab`, which is within the tile.
    pub fn along(&self, a: Fine, b: Fine, mut each: impl FnMut(u32)) {
        self.layout.cover([a, b, b], |cell| self.of(cell).iter().copied().for_each(&mut each));
    }

    /// Calls `each`, perhaps repeatedly, with triangles that together cover a box within the tile.
    pub fn within(&self, [low, high]: [Fine; 2], mut each: impl FnMut(u32)) {
        for row in self.layout.bands(low.z, high.z) {
            for column in self.layout.bands(low.x, high.x) {
                self.of(self.layout.cell(column, row)).iter().copied().for_each(&mut each);
            }
        }
    }

    pub fn heap_bytes(&self) -> usize {
        size_of_val(&*self.starts) + size_of_val(&*self.triangles)
    }

    #[inline]
    fn of(&self, cell: usize) -> &[u32] {
        &self.triangles[self.starts[cell] as usize..self.starts[cell + 1] as usize]
    }
}
