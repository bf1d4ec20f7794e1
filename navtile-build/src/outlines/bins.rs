//! Sorts a level's edges into the tiles that they come near.
//!
//! A tile's *window* is its square with an apron round it. Only windows that an edge meets are
//! stored. One sweep up each column of tiles tells what covers the rest, so open floor and the void
//! between islands take no room.

use std::collections::BTreeMap;
use std::ops::Range;

use navtile_core::{Area, Settings, TileCoord};

use super::segment::Segment;
use super::shapes::{Kind, Shape, Shapes};
use crate::BakeError;
use crate::limits::MAX_TILES;

/// Which kinds of shape cover the whole of a window and have no edge in it.
#[derive(Clone, Copy, Default)]
pub(super) struct Coverage {
    pub floor: bool,
    pub obstacle: bool,
    /// The highest area of those shapes.
    pub area: Area,
}

/// Counts the shapes whose winding number is positive at one place.
#[derive(Default)]
struct CoverCounts {
    floors: i32,
    obstacles: i32,
    /// Neither plain ground nor a count of zero is stored.
    areas: BTreeMap<Area, i32>,
}

impl CoverCounts {
    fn add(&mut self, shape: &Shape, change: i32) {
        self.floors += change * i32::from(shape.kind == Kind::Floor);
        self.obstacles += change * i32::from(shape.kind == Kind::Obstacle);
        if shape.area != Area::GROUND {
            *self.areas.entry(shape.area).or_default() += change;
            self.areas.retain(|_, count| *count != 0);
        }
    }

    fn coverage(&self) -> Coverage {
        let area = self.areas.keys().next_back().copied().unwrap_or_default();
        Coverage { floor: self.floors > 0, obstacle: self.obstacles > 0, area }
    }
}

/// What a window sees of one shape that has edges in it.
pub(super) struct Part {
    pub kind: Kind,
    pub area: Area,
    pub has_holes: bool,
    /// The shape's winding number just inside the window's low-x side, counting only its edges
    /// below the window.
    pub winding: i32,
    pub edges: Range<usize>,
}

/// A window that edges meet.
struct Bin {
    coord: TileCoord,
    cover: Coverage,
    parts: Range<usize>,
    /// What covers the tiles from here up to the column's next bin.
    above: Coverage,
}

/// An edge in a window.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct WindowEdge {
    column: i32,
    row: i32,
    shape: u32,
    edge: u32,
    /// What the edge adds to the winding on the low-x side of the column's higher windows.
    winds: i8,
}

pub(super) struct Bins {
    shapes: Shapes,
    settings: Settings,
    /// In sub-steps.
    apron: i64,
    /// By column, then row.
    bins: Vec<Bin>,
    parts: Vec<Part>,
    part_edges: Vec<u32>,
}

/// The tiles in some rows of a column.
pub(super) fn run_coords((x, rows): (i32, Range<i32>)) -> impl Iterator<Item = TileCoord> {
    rows.map(move |z| TileCoord::new(x, z)).filter(|coord| coord.in_range())
}

/// A short edge is in this many windows when the apron is a tile wide.
const ENTRIES_PER_EDGE: usize = 16;

impl Bins {
    /// Sorts `shapes` into windows with an apron of `apron` sub-steps.
    pub fn new(shapes: Shapes, settings: &Settings, apron: i64) -> Result<Self, BakeError> {
        let (bins, parts, part_edges) = Default::default();
        let mut this = Self { shapes, settings: *settings, apron, bins, parts, part_edges };
        let too_many = BakeError::TooManyTiles { tile_size: settings.tile_size() };
        let limit = MAX_TILES + ENTRIES_PER_EDGE * this.shapes.edges.len();
        if this.entries().nth(limit).is_some() {
            return Err(too_many);
        }
        let mut entries: Vec<_> = this.entries().collect();
        entries.sort_unstable();
        this.sweep(&entries);
        let tiles: usize = this.floor_runs().map(|(_, rows)| rows.len()).sum();
        if tiles > MAX_TILES { Err(too_many) } else { Ok(this) }
    }

    /// The tiles that may hold floor.
    pub fn coords(&self) -> impl Iterator<Item = TileCoord> {
        self.floor_runs().flat_map(run_coords)
    }

    /// What covers the window of `coord`, and the shapes that have edges in it.
    pub fn window(&self, coord: TileCoord) -> (Coverage, &[Part]) {
        let end = self.bins.partition_point(|bin| (bin.coord.x, bin.coord.z) <= (coord.x, coord.z));
        match self.bins[..end].last() {
            Some(bin) if bin.coord == coord => (bin.cover, &self.parts[bin.parts.clone()]),
            Some(bin) if bin.coord.x == coord.x => (bin.above, &[]),
            _ => (Coverage::default(), &[]),
        }
    }

    /// The edges of `part`, in world sub-steps.
    pub fn edges(&self, part: &Part) -> impl Iterator<Item = Segment> {
        self.part_edges[part.edges.clone()].iter().map(|&edge| self.shapes.edges[edge as usize])
    }

    /// The tiles whose windows the shapes meet or cover, as a column and its rows.
    pub fn reach(&self) -> impl Iterator<Item = (i32, Range<i32>)> {
        self.bins.iter().enumerate().map(|(index, bin)| {
            let covered = bin.above.floor || bin.above.obstacle || bin.above.area != Area::GROUND;
            let end = if covered { self.bins[index + 1].coord.z } else { bin.coord.z + 1 };
            (bin.coord.x, bin.coord.z..end)
        })
    }

    fn entries(&self) -> impl Iterator<Item = WindowEdge> {
        let shapes = self.shapes.shapes.iter().enumerate();
        shapes.flat_map(move |(index, shape)| {
            shape.edges.clone().flat_map(move |edge| self.edge_entries(index as u32, edge as u32))
        })
    }

    fn edge_entries(&self, shape: u32, edge: u32) -> impl Iterator<Item = WindowEdge> {
        let (span, apron) = (self.settings.fine_span(), self.apron);
        let windows = move |low: i64, high: i64| {
            (low - apron - 1).div_euclid(span) as i32..=(high + apron).div_euclid(span) as i32
        };
        let segment = self.shapes.edges[edge as usize];
        windows(segment.low().x, segment.high().x).flat_map(move |column| {
            let left = i64::from(column) * span - apron;
            let z = segment.z_range(left, left + span + 2 * apron);
            let rows = windows(*z.start(), *z.end());
            let top = *rows.end();
            let crosses = i8::from(segment.from.x <= left) - i8::from(segment.to.x <= left);
            let winds = move |row| if row == top { crosses } else { 0 };
            rows.map(move |row| WindowEdge { column, row, shape, edge, winds: winds(row) })
        })
    }

    /// Builds the bins from sorted entries, and tracks each shape's winding number up each column.
    /// Rings are closed, so every number is zero again at the top of a column.
    fn sweep(&mut self, entries: &[WindowEdge]) {
        let mut windings = vec![0_i32; self.shapes.shapes.len()];
        let mut counts = CoverCounts::default();
        for window in entries.chunk_by(|a, b| (a.column, a.row) == (b.column, b.row)) {
            let first_part = self.parts.len();
            let by_shape = || window.chunk_by(|a, b| a.shape == b.shape);
            for edges in by_shape() {
                let index = edges[0].shape as usize;
                let (shape, winding) = (&self.shapes.shapes[index], windings[index]);
                let start = self.part_edges.len();
                self.part_edges.extend(edges.iter().map(|entry| entry.edge));
                let Shape { kind, area, has_holes, .. } = *shape;
                let range = start..start + edges.len();
                self.parts.push(Part { kind, area, has_holes, winding, edges: range });
                windings[index] += edges.iter().map(|entry| i32::from(entry.winds)).sum::<i32>();
                counts.add(shape, -i32::from(winding > 0));
            }
            // The shapes with edges in this window are out of the counts, and now go back in.
            let cover = counts.coverage();
            for index in by_shape().map(|edges| edges[0].shape as usize) {
                counts.add(&self.shapes.shapes[index], i32::from(windings[index] > 0));
            }
            self.bins.push(Bin {
                coord: TileCoord::new(window[0].column, window[0].row),
                cover,
                parts: first_part..self.parts.len(),
                above: counts.coverage(),
            });
        }
    }

    /// The tiles that may hold floor, as a column and its rows.
    fn floor_runs(&self) -> impl Iterator<Item = (i32, Range<i32>)> {
        self.bins.iter().enumerate().map(|(index, bin)| {
            let has_floor = bin.cover.floor
                || self.parts[bin.parts.clone()].iter().any(|part| part.kind == Kind::Floor);
            let start = bin.coord.z + i32::from(!has_floor || bin.cover.obstacle);
            let open_above = bin.above.floor && !bin.above.obstacle;
            let end = if open_above { self.bins[index + 1].coord.z } else { bin.coord.z + 1 };
            (bin.coord.x, start..end)
        })
    }
}
