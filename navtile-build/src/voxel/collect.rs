//! Fills the compact heightfield with the spans that give the agent footing and headroom, and joins
//! each to its neighbours towards lower x and z.

use super::bevels;
use super::compact::{CompactHeightfield, CompactSpan};
use super::config::VoxelAgent;
use super::heightfield::{Heightfield, Span, Walkable};

#[derive(Debug, Default)]
pub(super) struct Collector {
    /// The first span of each column and the end of the last, for the previous row and for this
    /// one.
    starts: [Vec<u32>; 2],
}

impl Collector {
    pub fn collect(
        &mut self,
        compact: &mut CompactHeightfield,
        solid: &Heightfield,
        agent: &VoxelAgent,
    ) {
        let width = solid.width;
        // Spans from earlier tiles are left past the end, because clearing them would write each
        // twice.
        let most = compact.spans.len().max(solid.spans.len() + 1);
        compact.spans.resize(most, CompactSpan::default());
        compact.corner_heights.resize(most, 0);
        compact.rows.clear();
        compact.steps.clear();
        compact.borders.clear();
        compact.lowest_ceiling = Span::FAR;
        compact.bare_sheets = 0;
        for starts in &mut self.starts {
            starts.clear();
            starts.resize(width + 1, 1);
        }
        let step_square = (agent.floor_rise * agent.floor_rise) as i64;
        let mut filling = Filling { compact, solid, agent, step_square, count: 1 };
        for z in 0..width {
            self.starts.swap(0, 1);
            let [before, starts] = &mut self.starts;
            filling.add_row(z, before, starts);
        }
        let count = filling.count;
        compact.rows.push(count);
        compact.spans[0] = CompactSpan::default();
    }
}

/// A compact heightfield, as far as it has been filled.
struct Filling<'a> {
    compact: &'a mut CompactHeightfield,
    solid: &'a Heightfield,
    agent: &'a VoxelAgent,
    /// A corner is a step if the squares of its rises along x and z add up to more than this.
    step_square: i64,
    /// The index of the next span.
    count: u32,
}

impl Filling<'_> {
    fn add_row(&mut self, z: usize, before: &[u32], starts: &mut [u32]) {
        let row = &self.solid.spans[z * self.solid.width..][..self.solid.width];
        self.compact.rows.push(self.count);
        let mut x = 0;
        while x < row.len() {
            let start = self.count;
            starts[x] = start;
            if row[x].low != Span::FAR {
                let west = [starts[x.saturating_sub(1)], start];
                self.add_column(&row[x], [x, z], west, [before[x], before[x + 1]]);
            }
            x += 1;
            if self.count > start {
                x += self.add_open_ground(&row[x..], &mut starts[x..]);
            }
        }
        starts[row.len()] = self.count;
    }

    /// `west` and `south` are the ranges of the spans in the neighbouring columns.
    #[inline(always)]
    fn add_column(&mut self, lowest: &Span, [x, z]: [usize; 2], west: [u32; 2], south: [u32; 2]) {
        let (solid, agent) = (self.solid, self.agent);
        let (mut span, mut walkable) = (lowest, Walkable::NONE);
        loop {
            // The agent steps onto a low obstacle whatever its slope, as with Recast's filter for
            // low-hanging obstacles.
            walkable = walkable.max(span.walkable);
            let above = (span.next != 0).then(|| &solid.spans[span.next as usize]);
            let (y, ceiling) = (span.top, above.map_or(Span::FAR, |above| above.low));
            let footing = if walkable.y() >= y - agent.climb {
                Some(walkable)
            } else if span.walkable == Walkable::NONE {
                let is_sheet = (0.0..=2.0 * agent.floor_rise).contains(&f64::from(y - span.low));
                self.compact.bare_sheets += usize::from(is_sheet && walkable == Walkable::NONE);
                None
            } else {
                bevels::footing(solid, [x, z], y, agent)
            };
            if let Some(walkable) = footing.filter(|_| ceiling >= y + agent.height) {
                let mut new = CompactSpan::new(x as u16, y, ceiling, walkable);
                new.west = step(&self.compact.spans, west, &new, agent);
                new.south = step(&self.compact.spans, south, &new, agent);
                self.push(new);
            }
            let Some(above) = above else { break };
            span = above;
        }
    }

    /// Adds a span, joins its neighbours to it and measures its corner.
    #[inline(always)]
    fn push(&mut self, new: CompactSpan) {
        let (compact, index) = (&mut *self.compact, self.count);
        let spans = &mut compact.spans[..];
        spans[new.west as usize].east = index;
        spans[new.south as usize].north = index;
        spans[index as usize] = new;
        let (west, south) = (&spans[new.west as usize], &spans[new.south as usize]);
        if west.south != 0 && west.south == south.west {
            let around = [new.y, west.y, south.y, spans[west.south as usize].y];
            compact.corner_heights[index as usize] = mean(around);
            if squared_rise(around) > self.step_square {
                compact.steps.push(index);
            }
        } else {
            compact.borders.push(index);
        }
        compact.lowest_ceiling = compact.lowest_ceiling.min(new.ceiling);
        self.count += 1;
    }

    /// Continues the latest span along x for as long as the ground is a single, gentle floor with
    /// nothing overhead. Gives the number of `columns` that it took.
    ///
    /// This is a fast path for most of most levels. It does what [`Self::add_column`] would, but
    /// each span's neighbours are known without a search.
    #[inline(always)]
    fn add_open_ground(&mut self, columns: &[Span], starts: &mut [u32]) -> usize {
        let (first, climb) = (self.count, self.agent.climb);
        let (known, fresh) = self.compact.spans.split_at_mut(first as usize);
        let mut west = known[first as usize - 1];
        if west.ceiling != Span::FAR || west.south == 0 {
            return 0;
        }
        let gentle = self.step_square.min(i64::from(climb).pow(2));
        let CompactSpan { east: mut south_index, y: mut south_west_y, .. } =
            known[west.south as usize];
        let heights = &mut self.compact.corner_heights[first as usize..];
        let mut index = first;
        for ((column, slot), height) in columns.iter().zip(&mut *fresh).zip(heights) {
            // Where the row before has ended this is span 0, whose ceiling is not open.
            let (south, y) = (&mut known[south_index as usize], column.top);
            let around = [y, west.y, south.y, south_west_y];
            let is_open = column.next == 0 && south.ceiling == Span::FAR;
            if !is_open || column.walkable.y() < y - climb || squared_rise(around) > gentle {
                break;
            }
            let new = CompactSpan::new(west.x + 1, y, Span::FAR, column.walkable);
            *slot = CompactSpan { west: index - 1, east: index + 1, south: south_index, ..new };
            *height = mean(around);
            south.north = index;
            west = new;
            south_index = south.east;
            south_west_y = south.y;
            index += 1;
        }
        let added = (index - first) as usize;
        if added > 0 {
            known[first as usize - 1].east = first;
            fresh[added - 1].east = 0;
            starts.iter_mut().zip(first..index).for_each(|(start, index)| *start = index);
        }
        self.count = index;
        added
    }
}

/// The heights round a corner: of its own span, and of those to the west, south and south-west.
type Around = [i32; 4];

#[inline(always)]
fn mean([own, west, south, south_west]: Around) -> i32 {
    (own + west + south + south_west + 2) >> 2
}

#[inline(always)]
fn squared_rise([own, west, south, _]: Around) -> i64 {
    i64::from(west - own).pow(2) + i64::from(south - own).pow(2)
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
