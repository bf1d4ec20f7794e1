//! The compact heightfield: the spans that an agent can stand on, joined to their neighbours and
//! eroded by its radius.
//!
//! A span also stands for the corner of its voxel at the least x and z. Erosion works on these
//! corners, since they become the mesh's vertices. It follows the joins, so each storey is eroded
//! by its own walls alone.

use std::ops::Range;

use navtile_core::{Area, Point};

use super::collect::Collector;
use super::config::VoxelAgent;
use super::erode::Eroder;
use super::heightfield::{Heightfield, Walkable};

/// What later stages write into [`CompactHeightfield::eroded`] to take a corner away.
pub(super) const ERODED: u8 = 1;

/// The open space above a solid span, where the agent has headroom. Index 0 stands for no span.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct CompactSpan {
    /// These four are the spans that the agent can step to, towards lower and higher x and z.
    pub west: u32,
    pub east: u32,
    pub south: u32,
    pub north: u32,
    /// In height steps.
    pub y: i32,
    pub ceiling: i32,
    /// Its column in the row.
    pub x: u16,
    /// See [`Walkable::new`].
    pub rise: u16,
    pub area: Area,
}

impl CompactSpan {
    /// A span that has no joins yet.
    #[inline(always)]
    pub fn new(x: u16, y: i32, ceiling: i32, footing: Walkable) -> Self {
        Self { y, ceiling, x, rise: footing.rise(), area: footing.area(), ..Self::default() }
    }

    /// The span that is joined to it in a direction along one axis.
    #[inline]
    pub fn neighbour(&self, direction: Point) -> u32 {
        match direction {
            Point { x: -1, .. } => self.west,
            Point { x: 1, .. } => self.east,
            Point { z: -1, .. } => self.south,
            _ => self.north,
        }
    }

    /// Whether the floor ends at one of its sides.
    #[inline]
    pub fn is_at_border(&self) -> bool {
        [self.west, self.east, self.south, self.north].contains(&0)
    }

    /// Whether the floor ends beside a column that is empty between two heights, which are measured
    /// from this span's. `z` is its row.
    pub fn borders_on_air(&self, solid: &Heightfield, z: usize, [low, high]: [i32; 2]) -> bool {
        let (x, width) = (usize::from(self.x), solid.width);
        let column = z * width + x;
        let open = |beside| !solid.is_solid(beside, self.y + low, self.y + high);
        (self.west == 0 && x > 0 && open(column - 1))
            || (self.east == 0 && x + 1 < width && open(column + 1))
            || (self.south == 0 && z > 0 && open(column - width))
            || (self.north == 0 && z + 1 < width && open(column + width))
    }
}

#[derive(Debug, Default)]
pub(super) struct CompactHeightfield {
    /// The spans are sorted by row, then column, then height.
    pub spans: Vec<CompactSpan>,
    /// The first span of each row, and the end of the last row.
    pub rows: Vec<u32>,
    /// For each span, the mean height of the four spans round its corner.
    pub corner_heights: Vec<i32>,
    /// For each span, zero if the agent has room at its corner. Otherwise it counts the rows for
    /// which the same border stays too near.
    pub eroded: Vec<u8>,
    /// For each span, the distance along x from its corner to the border of the floor, in voxels.
    /// One that is two or more beyond the radius is `u8::MAX`.
    pub gaps: Vec<u8>,
    /// The spans whose corners lie on the border of the floor, some repeatedly.
    pub borders: Vec<u32>,
    /// The spans at whose corners the floor rises faster than a slope does.
    pub steps: Vec<u32>,
    /// The lowest ceiling of any span, or [`Span::FAR`](super::heightfield::Span::FAR).
    pub lowest_ceiling: i32,
    /// The number of solid spans that are as thin as a floor, with no footing on or under them.
    pub bare_sheets: usize,
    collector: Collector,
    eroder: Eroder,
}

impl CompactHeightfield {
    pub fn find(&mut self, solid: &Heightfield, agent: &VoxelAgent) {
        let mut collector = std::mem::take(&mut self.collector);
        collector.collect(self, solid, agent);
        self.collector = collector;
        let mut eroder = std::mem::take(&mut self.eroder);
        eroder.erode(self, solid, agent);
        self.eroder = eroder;
    }

    /// The indices of the spans in one row.
    #[inline]
    pub fn row(&self, z: usize) -> Range<usize> {
        self.rows[z] as usize..self.rows[z + 1] as usize
    }

    /// The indices of the spans in some columns of one row.
    pub fn spans_in(&self, z: usize, columns: Range<usize>) -> impl Iterator<Item = usize> {
        let (row, x) = (self.row(z), |span: &CompactSpan| usize::from(span.x));
        let first = row.start + self.spans[row.clone()].partition_point(|it| x(it) < columns.start);
        (first..row.end).take_while(move |&index| x(&self.spans[index]) < columns.end)
    }

    /// Visits the spans that joins lead to from `centre`, first along z and then along x, up to
    /// `reach` voxels each way. Each comes with its offset in x and z.
    #[inline]
    pub fn visit_square(&self, centre: u32, reach: usize, mut visit: impl FnMut(u32, [isize; 2])) {
        let at = |index: u32| &self.spans[index as usize];
        let mut visit_row = |middle: u32, dz: isize| {
            if middle == 0 {
                return;
            }
            visit(middle, [0, dz]);
            let (mut west, mut east) = (middle, middle);
            for dx in 1..=reach as isize {
                west = at(west).west;
                east = at(east).east;
                if west != 0 {
                    visit(west, [-dx, dz]);
                }
                if east != 0 {
                    visit(east, [dx, dz]);
                }
            }
        };
        visit_row(centre, 0);
        let (mut south, mut north) = (centre, centre);
        for dz in 1..=reach as isize {
            south = at(south).south;
            north = at(north).north;
            visit_row(south, -dz);
            visit_row(north, dz);
        }
    }
}
