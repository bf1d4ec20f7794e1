//! Finds the voxels that an agent can stand on, joins neighbours, and erodes by the radius.
//!
//! A floor also stands for the corner of its voxel at the least x and z. Erosion works on these
//! corners, since they become the mesh's vertices. It follows the joins, so each storey is eroded
//! by its own walls alone.

use navtile_core::Area;

use super::columns::{Columns, Span, Tread};
use super::lattice::Body;

/// The top of a span that has room for the agent. Index 0 stands for no floor.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Floor {
    /// The floors that the agent can step to, towards lower and higher x and z.
    pub west: u32,
    pub east: u32,
    pub south: u32,
    pub north: u32,
    /// In height steps.
    pub y: i32,
    ceiling: i32,
    /// Its column in the row.
    pub x: u16,
    /// See [`Tread::new`].
    rise: u16,
    pub area: Area,
}

#[derive(Debug, Default)]
pub(super) struct Floors {
    /// By row, then column, then height.
    pub floors: Vec<Floor>,
    /// The first floor of each row, and the end of the last.
    pub rows: Vec<u32>,
    /// By floor: the mean height of the four floors round its corner.
    pub corner_heights: Vec<i32>,
    /// By floor: zero if the agent has room at its corner. Otherwise, for how many more rows the
    /// same rim is too near.
    pub crowding: Vec<u8>,
    /// By floor: how far along x its corner is from one on the rim of the floor.
    gaps: Vec<u8>,
    /// The first floor of each column, and the end of the last: for the row before, and this one.
    starts: [Vec<u32>; 2],
}

impl Floors {
    pub fn find(&mut self, columns: &Columns, body: &Body) {
        self.collect(columns, body);
        self.find_rims(columns, body);
        self.erode(body);
    }

    fn collect(&mut self, columns: &Columns, body: &Body) {
        let width = columns.width;
        // Stale floors stay past the end, so that each is written only once.
        self.floors.resize(self.floors.len().max(columns.spans.len() + 1), Floor::default());
        let floors = &mut self.floors[..];
        let mut count = 1;
        self.rows.clear();
        for starts in &mut self.starts {
            starts.clear();
            starts.resize(width + 1, 1);
        }
        for (z, row) in columns.spans[..width * width].chunks_exact(width).enumerate() {
            self.rows.push(count);
            self.starts.swap(0, 1);
            let [before, starts] = &mut self.starts;
            let mut west = count;
            for (x, (mut span, start)) in row.iter().zip(&mut *starts).enumerate() {
                *start = count;
                let mut tread = Tread::NONE;
                loop {
                    // A low thing that lies on the floor is stepped onto, whatever its shape.
                    tread = tread.max(span.tread);
                    let above = (span.next != 0).then(|| &columns.spans[span.next as usize]);
                    let (y, ceiling) = (span.top, above.map_or(Span::FAR, |above| above.low));
                    let footing = if tread.y() >= y - body.climb {
                        Some(tread)
                    } else if span.low == Span::FAR {
                        None
                    } else {
                        riser(columns, [x, z], y, body.climb)
                    };
                    if let Some(tread) = footing.filter(|_| ceiling >= y + body.height) {
                        let (area, rise) = (tread.area(), tread.rise());
                        let mut new =
                            Floor { y, ceiling, x: x as u16, rise, area, ..Floor::default() };
                        new.west = step(floors, [west, *start], &new, body);
                        new.south = step(floors, [before[x], before[x + 1]], &new, body);
                        floors[new.west as usize].east = count;
                        floors[new.south as usize].north = count;
                        floors[count as usize] = new;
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
        floors[0] = Floor::default();
    }

    /// Fills in `corner_heights`, and `gaps` as seen towards lower x.
    fn find_rims(&mut self, columns: &Columns, body: &Body) {
        let count = self.rows[columns.width] as usize;
        self.gaps.clear();
        self.gaps.resize(count, u8::MAX);
        self.corner_heights.resize(count, 0);
        let (floors, gaps) = (&self.floors[..count], &mut self.gaps[..count]);
        let heights = &mut self.corner_heights[..count];
        gaps[0] = 0;
        for (z, row) in self.rows.windows(2).enumerate() {
            for index in row[0] as usize..row[1] as usize {
                let floor = &floors[index];
                let (west, south) = (&floors[floor.west as usize], &floors[floor.south as usize]);
                let joins = [floor.west, floor.east, floor.south, floor.north];
                if joins.contains(&0) && is_ledge(columns, floor, z, body) {
                    let beyond = floors[floor.east as usize].north;
                    for corner in [index as u32, floor.east, floor.north, beyond] {
                        gaps[corner as usize] = 0;
                    }
                }
                if west.south != 0 && west.south == south.west {
                    let others = [west.y, south.y, floors[west.south as usize].y];
                    let rise: i32 = others.iter().map(|y| y - floor.y).sum();
                    heights[index] = floor.y + ((rise + 2) >> 2);
                    gaps[index] = gaps[index].min(gaps[floor.west as usize].saturating_add(1));
                } else {
                    gaps[index] = 0;
                }
            }
        }
    }

    /// Spreads each rim's disc along z, in one sweep each way.
    fn erode(&mut self, body: &Body) {
        let count = self.gaps.len();
        self.crowding.resize(count, 0);
        let (floors, gaps) = (&self.floors[..count], &mut self.gaps[..count]);
        let crowding = &mut self.crowding[..count];
        crowding[0] = body.disc[0];
        for index in (1..count).rev() {
            let floor = &floors[index];
            gaps[index] = gaps[index].min(gaps[floor.east as usize].saturating_add(1));
            let from_north = crowding[floor.north as usize].saturating_sub(1);
            crowding[index] = body.disc[usize::from(gaps[index])].max(from_north);
        }
        for index in 1..count {
            let from_south = crowding[floors[index].south as usize].saturating_sub(1);
            crowding[index] = crowding[index].max(from_south);
        }
    }
}

/// A stand-in tread for a steep voxel between two treads that are within a step of it and of each
/// other. A riser that leans, or a bevelled kerb, is then a step as an upright one is.
fn riser(columns: &Columns, [x, z]: [usize; 2], y: i32, climb: i32) -> Option<Tread> {
    let (width, column) = (columns.width, z * columns.width + x);
    let between = |(at, stride): (usize, usize)| {
        (0 < at && at + 1 < width).then_some(())?;
        let before = columns.tread(column - stride, y - climb, y + climb)?;
        let after = columns.tread(column + stride, y - climb, y + climb)?;
        ((before.y() - after.y()).abs() <= climb).then(|| before.max(after).area())
    };
    [(x, 1), (z, width)].into_iter().find_map(between).map(|area| Tread::new(y, area, 0))
}

/// Which of a neighbouring column's floors the agent can step to, or 0. No two can qualify.
#[inline(always)]
fn step(floors: &[Floor], [mut index, mut end]: [u32; 2], from: &Floor, body: &Body) -> u32 {
    if end > index + 8 {
        [index, end] = level_with(floors, [index, end], from.y, body.height);
    }
    while index < end {
        let to = &floors[index as usize];
        let rise = (to.y - from.y).abs();
        // A slope is no step, however little the agent climbs.
        let on_slope = || rise <= i32::from(to.rise.max(from.rise)) && rise < body.height;
        if (rise <= body.climb || on_slope())
            && to.ceiling.min(from.ceiling) >= to.y.max(from.y) + body.height
        {
            return index;
        }
        index += 1;
    }
    0
}

/// Those of a tall column's floors that are less than `height` from `y`.
#[cold]
fn level_with(floors: &[Floor], [start, end]: [u32; 2], y: i32, height: i32) -> [u32; 2] {
    let column = &floors[start as usize..end as usize];
    [y - height + 1, y + height].map(|y| start + column.partition_point(|it| it.y < y) as u32)
}

/// Whether there is a drop beside the floor, whose true edge may then be anywhere in its voxel.
fn is_ledge(columns: &Columns, floor: &Floor, z: usize, body: &Body) -> bool {
    let (x, width) = (usize::from(floor.x), columns.width);
    let column = z * width + x;
    let open = |beside| !columns.is_solid(beside, floor.y - body.climb, floor.y + body.height);
    (floor.west == 0 && x > 0 && open(column - 1))
        || (floor.east == 0 && x + 1 < width && open(column + 1))
        || (floor.south == 0 && z > 0 && open(column - width))
        || (floor.north == 0 && z + 1 < width && open(column + width))
}
