//! The compact heightfield: the spans that an agent can stand on, joined to their neighbours and
//! eroded by its radius.
//!
//! A span also stands for the corner of its voxel at the least x and z. Erosion works on these
//! corners, since they become the mesh's vertices. It follows the joins, so each storey is eroded
//! by its own walls alone.

use std::ops::Range;

use navtile_core::{Area, Point};

use super::bevels;
use super::config::VoxelAgent;
use super::heightfield::{Heightfield, Span, Walkable};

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
    rise: u16,
    pub area: Area,
}

impl CompactSpan {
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
    pub gaps: Vec<u8>,
    /// The spans at whose corners the floor rises faster than a slope does.
    pub steps: Vec<u32>,
    /// The lowest ceiling of any span, or [`Span::FAR`].
    pub lowest_ceiling: i32,
    /// The number of solid spans that are as thin as a floor, but give no footing.
    pub bare_sheets: usize,
    /// The first span of each column and the end of the last, for the previous row and for this
    /// one.
    starts: [Vec<u32>; 2],
}

impl CompactHeightfield {
    pub fn find(&mut self, solid: &Heightfield, agent: &VoxelAgent) {
        self.collect(solid, agent);
        self.find_borders(solid, agent);
        self.erode(agent);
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

    fn collect(&mut self, solid: &Heightfield, agent: &VoxelAgent) {
        let width = solid.width;
        // Spans from earlier tiles are left past the end, because clearing them would write each
        // twice.
        self.spans.resize(self.spans.len().max(solid.spans.len() + 1), CompactSpan::default());
        let spans = &mut self.spans[..];
        let (mut count, mut lowest_ceiling) = (1, Span::FAR);
        self.bare_sheets = 0;
        self.rows.clear();
        for starts in &mut self.starts {
            starts.clear();
            starts.resize(width + 1, 1);
        }
        for (z, row) in solid.spans[..width * width].chunks_exact(width).enumerate() {
            self.rows.push(count);
            self.starts.swap(0, 1);
            let [before, starts] = &mut self.starts;
            let mut west = count;
            for (x, (mut span, start)) in row.iter().zip(&mut *starts).enumerate() {
                *start = count;
                let mut walkable = Walkable::NONE;
                loop {
                    // The agent steps onto a low obstacle whatever its slope, as with Recast's
                    // filter for low-hanging obstacles.
                    walkable = walkable.max(span.walkable);
                    let above = (span.next != 0).then(|| &solid.spans[span.next as usize]);
                    let (y, ceiling) = (span.top, above.map_or(Span::FAR, |above| above.low));
                    let footing = if walkable.y() >= y - agent.climb {
                        Some(walkable)
                    } else if span.low == Span::FAR {
                        None
                    } else {
                        self.bare_sheets +=
                            usize::from(f64::from(y - span.low) <= 2.0 * agent.floor_rise);
                        bevels::footing(solid, [x, z], y, agent)
                    };
                    if let Some(walkable) = footing.filter(|_| ceiling >= y + agent.height) {
                        let (area, rise) = (walkable.area(), walkable.rise());
                        let mut new = CompactSpan {
                            y,
                            ceiling,
                            x: x as u16,
                            rise,
                            area,
                            ..CompactSpan::default()
                        };
                        new.west = step(spans, [west, *start], &new, agent);
                        new.south = step(spans, [before[x], before[x + 1]], &new, agent);
                        spans[new.west as usize].east = count;
                        spans[new.south as usize].north = count;
                        spans[count as usize] = new;
                        count += 1;
                        lowest_ceiling = lowest_ceiling.min(ceiling);
                    }
                    let Some(above) = above else { break };
                    span = above;
                }
                west = *start;
            }
            starts[width] = count;
        }
        self.rows.push(count);
        self.lowest_ceiling = lowest_ceiling;
        spans[0] = CompactSpan::default();
    }

    /// Fills in `corner_heights` and `steps`, and sets `gaps` to the distance to the border towards
    /// lower x.
    fn find_borders(&mut self, solid: &Heightfield, agent: &VoxelAgent) {
        let count = self.rows[solid.width] as usize;
        self.gaps.clear();
        self.gaps.resize(count, u8::MAX);
        self.corner_heights.resize(count, 0);
        let (spans, gaps) = (&self.spans[..count], &mut self.gaps[..count]);
        let heights = &mut self.corner_heights[..count];
        gaps[0] = 0;
        self.steps.clear();
        let steepest = (agent.floor_rise * agent.floor_rise) as i64;
        for (z, row) in self.rows.windows(2).enumerate() {
            for index in row[0] as usize..row[1] as usize {
                let span = &spans[index];
                let (west, south) = (&spans[span.west as usize], &spans[span.south as usize]);
                // Beside a drop, the true edge of the floor may be anywhere in its voxel.
                if span.is_at_border()
                    && span.borders_on_air(solid, z, [-agent.climb, agent.height])
                {
                    let beyond = spans[span.east as usize].north;
                    for corner in [index as u32, span.east, span.north, beyond] {
                        gaps[corner as usize] = 0;
                    }
                }
                if west.south != 0 && west.south == south.west {
                    let others = [west.y, south.y, spans[west.south as usize].y];
                    let rise: i32 = others.iter().map(|y| y - span.y).sum();
                    heights[index] = span.y + ((rise + 2) >> 2);
                    gaps[index] = gaps[index].min(gaps[span.west as usize].saturating_add(1));
                    if i64::from(west.y - span.y).pow(2) + i64::from(south.y - span.y).pow(2)
                        > steepest
                    {
                        self.steps.push(index as u32);
                    }
                } else {
                    gaps[index] = 0;
                }
            }
        }
    }

    /// Marks the corners within the agent's radius of a border. It completes the distances along x,
    /// then spreads them along z in one sweep each way.
    fn erode(&mut self, agent: &VoxelAgent) {
        let count = self.gaps.len();
        self.eroded.resize(count, 0);
        let (spans, gaps) = (&self.spans[..count], &mut self.gaps[..count]);
        let eroded = &mut self.eroded[..count];
        eroded[0] = agent.disc[0];
        for index in (1..count).rev() {
            let span = &spans[index];
            gaps[index] = gaps[index].min(gaps[span.east as usize].saturating_add(1));
            let from_north = eroded[span.north as usize].saturating_sub(1);
            eroded[index] = agent.disc[usize::from(gaps[index])].max(from_north);
        }
        for index in 1..count {
            let from_south = eroded[spans[index].south as usize].saturating_sub(1);
            eroded[index] = eroded[index].max(from_south);
        }
    }
}

/// Which of a neighbouring column's spans the agent can step to, or 0. At most one can qualify,
/// since they are an agent's height apart.
#[inline(always)]
fn step(spans: &[CompactSpan], range: [u32; 2], from: &CompactSpan, agent: &VoxelAgent) -> u32 {
    let [mut index, mut end] = range;
    if end > index + 8 {
        [index, end] = level_with(spans, [index, end], from.y, agent.height);
    }
    while index < end {
        let to = &spans[index as usize];
        let rise = (to.y - from.y).abs();
        // A rise that the slope accounts for is allowed, however little the agent climbs.
        let on_slope = || rise <= i32::from(to.rise.max(from.rise)) && rise < agent.height;
        if (rise <= agent.climb || on_slope())
            && to.ceiling.min(from.ceiling) >= to.y.max(from.y) + agent.height
        {
            return index;
        }
        index += 1;
    }
    0
}

/// Narrows a tall column's range of spans to those less than `height` from `y`.
#[cold]
fn level_with(spans: &[CompactSpan], [start, end]: [u32; 2], y: i32, height: i32) -> [u32; 2] {
    let column = &spans[start as usize..end as usize];
    [y - height + 1, y + height].map(|y| start + column.partition_point(|it| it.y < y) as u32)
}
