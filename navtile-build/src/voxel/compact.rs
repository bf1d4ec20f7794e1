//! The compact heightfield: the spans that an agent can stand on, joined to their neighbours and
//! eroded by its radius.
//!
//! A span also stands for the corner of its voxel at the least x and z. Erosion works on these
//! corners, since they become the mesh's vertices. It follows the joins, so each storey is eroded
//! by its own walls alone.

use navtile_core::Area;

use super::config::VoxelAgent;
use super::heightfield::{Heightfield, Span, Walkable};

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
    ceiling: i32,
    /// Its column in the row.
    pub x: u16,
    /// See [`Walkable::new`].
    rise: u16,
    pub area: Area,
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
    gaps: Vec<u8>,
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

    fn collect(&mut self, solid: &Heightfield, agent: &VoxelAgent) {
        let width = solid.width;
        // Spans from earlier tiles are left past the end, because clearing them would write each
        // twice.
        self.spans.resize(self.spans.len().max(solid.spans.len() + 1), CompactSpan::default());
        let spans = &mut self.spans[..];
        let mut count = 1;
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
                        riser(solid, [x, z], y, agent.climb)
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
                    }
                    let Some(above) = above else { break };
                    span = above;
                }
                west = *start;
            }
            starts[width] = count;
        }
        self.rows.push(count);
        spans[0] = CompactSpan::default();
    }

    /// Fills in `corner_heights`, and sets `gaps` to the distance to the border towards lower x.
    fn find_borders(&mut self, solid: &Heightfield, agent: &VoxelAgent) {
        let count = self.rows[solid.width] as usize;
        self.gaps.clear();
        self.gaps.resize(count, u8::MAX);
        self.corner_heights.resize(count, 0);
        let (spans, gaps) = (&self.spans[..count], &mut self.gaps[..count]);
        let heights = &mut self.corner_heights[..count];
        gaps[0] = 0;
        for (z, row) in self.rows.windows(2).enumerate() {
            for index in row[0] as usize..row[1] as usize {
                let span = &spans[index];
                let (west, south) = (&spans[span.west as usize], &spans[span.south as usize]);
                let joins = [span.west, span.east, span.south, span.north];
                if joins.contains(&0) && is_ledge(solid, span, z, agent) {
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

/// Makes a steep voxel walkable if it lies between two walkable ones that are within the climb of
/// it and of each other. A leaning stair riser or a bevelled kerb is then a step, as an upright one
/// is.
fn riser(solid: &Heightfield, [x, z]: [usize; 2], y: i32, climb: i32) -> Option<Walkable> {
    let (width, column) = (solid.width, z * solid.width + x);
    let between = |(at, stride): (usize, usize)| {
        (0 < at && at + 1 < width).then_some(())?;
        let before = solid.walkable(column - stride, y - climb, y + climb)?;
        let after = solid.walkable(column + stride, y - climb, y + climb)?;
        ((before.y() - after.y()).abs() <= climb).then(|| before.max(after).area())
    };
    [(x, 1), (z, width)].into_iter().find_map(between).map(|area| Walkable::new(y, area, 0))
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

/// Whether there is a drop beside the floor, whose true edge may then be anywhere in its voxel.
fn is_ledge(solid: &Heightfield, span: &CompactSpan, z: usize, agent: &VoxelAgent) -> bool {
    let (x, width) = (usize::from(span.x), solid.width);
    let column = z * width + x;
    let open = |beside| !solid.is_solid(beside, span.y - agent.climb, span.y + agent.height);
    (span.west == 0 && x > 0 && open(column - 1))
        || (span.east == 0 && x + 1 < width && open(column + 1))
        || (span.south == 0 && z > 0 && open(column - width))
        || (span.north == 0 && z + 1 < width && open(column + width))
}
