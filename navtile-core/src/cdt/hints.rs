//! Chooses where a point-location walk starts. It keeps a pyramid of grids, in which each cell
//! names a point in or near it.

use super::topology::{NodeId, Origin, Topology};
use crate::Point;

/// The finest grid may always have this many cells; room_check them is most of a reset.
const MIN_CELLS: usize = 256;
/// The most cells that the finest grid has for each point, when it is built.
const CELLS_PER_POINT: usize = 8;
/// A cell is `1 << LEVEL_SHIFT` times as wide as those of the grid below.
const LEVEL_SHIFT: u32 = 2;

#[derive(Clone, Copy, Debug)]
struct HintGrid {
    /// A cell is `1 << shift` steps wide.
    shift: u32,
    columns: usize,
    first_cell: usize,
}

impl HintGrid {
    #[inline]
    fn cell(self, min: Point, point: Point) -> usize {
        let (column, row) = ((point.x - min.x) >> self.shift, (point.z - min.z) >> self.shift);
        self.first_cell + row as usize * self.columns + column as usize
    }
}

/// Hints may be stale, so each is checked when it is read. They change only the time of a walk.
#[derive(Clone, Debug, Default)]
pub(super) struct Hints {
    min: Point,
    /// Finest first.
    levels: Vec<HintGrid>,
    cells: Vec<NodeId>,
    /// The number of points at which the grids are too coarse.
    outgrown_at: usize,
    /// A point beside the last edit. It is always present, so it serves when no cell does.
    latest: NodeId,
}

impl Hints {
    /// Sizes the grids for the points of `topology` and enters them all.
    pub fn rebuild(&mut self, min: Point, max: Point, topology: &Topology) {
        let budget = MIN_CELLS.max(CELLS_PER_POINT * topology.node_count());
        let size = |shift: u32| {
            let columns = ((max.x - min.x) >> shift) as usize + 1;
            (columns, columns * (((max.z - min.z) >> shift) as usize + 1))
        };
        let mut shift = 0;
        while size(shift).1 > budget {
            shift += 1;
        }
        self.min = min;
        self.outgrown_at = if shift == 0 { usize::MAX } else { 2 * budget / CELLS_PER_POINT };
        self.levels.clear();
        let mut first_cell = 0;
        loop {
            let (columns, cells) = size(shift);
            self.levels.push(HintGrid { shift, columns, first_cell });
            first_cell += cells;
            shift += LEVEL_SHIFT;
            if cells <= MIN_CELLS / 4 {
                break;
            }
        }
        self.cells.clear();
        self.cells.resize(first_cell, NodeId::NONE);
        topology.nodes().for_each(|node| self.enter(node.origin));
    }

    #[inline]
    pub fn is_outgrown(&self, topology: &Topology) -> bool {
        topology.node_count() >= self.outgrown_at
    }

    #[inline]
    pub fn enter(&mut self, origin: Origin) {
        self.latest = origin.node;
        for level in &self.levels {
            self.cells[level.cell(self.min, origin.point())] = origin.node;
        }
    }

    /// Hands the cells of a point that has gone to a neighbour of it.
    pub fn replace(&mut self, gone: Origin, neighbour: NodeId) {
        self.latest = neighbour;
        for level in &self.levels {
            let cell = &mut self.cells[level.cell(self.min, gone.point())];
            if *cell == gone.node {
                *cell = neighbour;
            }
        }
    }

    /// A present point near `target`, which must be in the rectangle.
    #[inline]
    pub fn near(&self, target: Point, topology: &Topology) -> Origin {
        let distance = |origin: Origin| {
            let point = origin.point();
            (point.x - target.x).abs().max((point.z - target.z).abs())
        };
        let hint = |level: &HintGrid| topology.live_node(self.cells[level.cell(self.min, target)]);
        for level in &self.levels {
            if let Some(node) = hint(level)
                && distance(node.origin) < 2 << level.shift
            {
                return node.origin;
            }
        }
        topology[self.latest].origin
    }
}
