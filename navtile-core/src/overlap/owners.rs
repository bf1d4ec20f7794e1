//! Decides, cell by cell, which floor takes over each floor that lies there.

use std::cmp::Reverse;
use std::ops::Range;

use super::{CellHeights, Floor};
use crate::geometry::{grow_box, ring_edges};
use crate::{Point, Polygon, Tile};

/// For each cell in which one floor has any area, the index of the floor that owns that area.
pub(super) struct Owners {
    /// The cells of the floor's box, and one more all round.
    columns: Range<i32>,
    rows: Range<i32>,
    cells: Vec<Option<u16>>,
}

/// Gives each cell of each floor to the highest floor there that is within the climb of it, unless
/// that one has lost the cell itself.
pub(super) fn share_cells(tile: &Tile, floors: &[Floor]) -> Vec<Owners> {
    let (settings, span) = (tile.settings(), i32::from(tile.settings().span()));
    let climb = settings.height_to_fine(settings.agent().climb);
    let mut owners = Vec::from_iter(floors.iter().zip(0..).map(|(it, k)| Owners::new(tile, it, k)));
    let (mut stack, mut winners) = (Vec::new(), Vec::<(u16, CellHeights)>::new());
    for z in 0..span {
        let in_row = Vec::from_iter((0..floors.len()).filter(|&k| owners[k].rows.contains(&z)));
        for cell in (0..span).map(|x| Point::new(x, z)) {
            let present = in_row.iter().filter(|&&k| owners[k].get(cell).is_some());
            if present.clone().nth(1).is_none() {
                continue;
            }
            stack.extend(present.map(|&k| (k as u16, CellHeights::new(floors[k].heights, cell))));
            stack.sort_by_key(|(_, heights)| Reverse(heights.0.iter().sum::<i64>()));
            winners.clear();
            for (floor, heights) in stack.drain(..) {
                // The winners are over the climb apart at every corner, so the lowest is nearest.
                match winners.last().filter(|(_, above)| above.is_near(heights, climb)) {
                    Some(&(winner, _)) => owners[usize::from(floor)].set(cell, winner),
                    None => winners.push((floor, heights)),
                }
            }
        }
    }
    owners
}

/// The columns and the rows of a floor's box, and one more all round.
fn cell_ranges(tile: &Tile, floor: &Floor) -> [Range<i32>; 2] {
    let bounds = floor.polygons.iter().map(|&number| tile.polygons()[number as usize].bounds);
    let mut corners = bounds.flatten().map(Point::from);
    let first = corners.next().unwrap_or_default();
    let [low, high] = corners.fold([first; 2], grow_box);
    [low.x - 1..high.x + 1, low.z - 1..high.z + 1]
}

/// How many cells the [`Owners`] of a floor has.
pub(super) fn cell_count(tile: &Tile, floor: &Floor) -> usize {
    cell_ranges(tile, floor).iter().map(Range::len).product()
}

impl Owners {
    /// Gives all the cells of a floor to the floor itself, whose index is `own`.
    fn new(tile: &Tile, floor: &Floor, own: u16) -> Self {
        let [columns, rows] = cell_ranges(tile, floor);
        let mut owners = Self { cells: vec![None; columns.len() * rows.len()], columns, rows };
        for polygon in floor.polygons.iter().map(|&number| &tile.polygons()[number as usize]) {
            for (columns, z) in
                row_extents(tile, polygon).into_iter().zip(polygon.bounds[0].z..u8::MAX)
            {
                columns.for_each(|x| owners.set(Point::new(x, z.into()), own));
            }
        }
        owners
    }

    fn index(&self, Point { x, z }: Point) -> usize {
        (z - self.rows.start) as usize * self.columns.len() + (x - self.columns.start) as usize
    }

    fn get(&self, cell: Point) -> Option<u16> {
        let is_inside = self.columns.contains(&cell.x) && self.rows.contains(&cell.z);
        is_inside.then(|| self.cells[self.index(cell)])?
    }

    fn set(&mut self, cell: Point, owner: u16) {
        let index = self.index(cell);
        self.cells[index] = Some(owner);
    }

    /// The owner of a cell or, if the floor has no area there, of a cell next to it.
    fn get_near(&self, cell @ Point { x, z }: Point) -> Option<u16> {
        let around = [(-1, 0), (1, 0), (0, -1), (0, 1), (-1, -1), (1, -1), (-1, 1), (1, 1)];
        let mut around = around.into_iter().map(|(dx, dz)| Point::new(x + dx, z + dz));
        self.get(cell).or_else(|| around.find_map(|cell| self.get(cell)))
    }

    /// The floors that own any of this one, sorted.
    pub fn distinct(&self) -> Vec<u16> {
        let mut owners =
            Vec::from_iter(self.cells.chunk_by(|a, b| a == b).filter_map(|run| run[0]));
        owners.sort_unstable();
        owners.dedup();
        owners
    }

    /// The edges round the cells of one owner, which lie to their left. A `loose` border keeps a
    /// cell away from the floor's walls, since its corners would otherwise bend them in rounding.
    pub fn border(&self, owner: u16, loose: bool) -> Vec<[Point; 2]> {
        let cells =
            self.rows.clone().flat_map(|z| self.columns.clone().map(move |x| Point::new(x, z)));
        let owners = cells.map(|cell| if loose { self.get_near(cell) } else { self.get(cell) });
        let (columns, rows) = (self.columns.clone(), self.rows.clone());
        let owners = Self { columns, rows, cells: owners.collect() };
        let owns = |cell| i8::from(owners.get(cell) == Some(owner));
        let mut edges = Vec::new();
        trace(&self.rows, &self.columns, |z, x| Point::new(x, z), owns, &mut edges);
        // Swapping the axes mirrors the plan, so the second set of edges runs the other way.
        trace(&self.columns, &self.rows, Point::new, |cell| -owns(cell), &mut edges);
        edges
    }
}

/// Adds the longest edges along each of the `lines` across which `value` changes. An edge runs
/// forwards where it rises. `point` makes a point from a line and a place along it.
fn trace(
    lines: &Range<i32>,
    places: &Range<i32>,
    point: impl Fn(i32, i32) -> Point,
    value: impl Fn(Point) -> i8,
    edges: &mut Vec<[Point; 2]>,
) {
    for line in lines.start..=lines.end {
        let (mut start, mut before) = (places.start, 0);
        for place in places.start..=places.end {
            let change = value(point(line, place)) - value(point(line - 1, place));
            if change != before {
                let [from, to] = [point(line, start), point(line, place)];
                edges.extend((before != 0).then_some(if before > 0 {
                    [from, to]
                } else {
                    [to, from]
                }));
                start = place;
                before = change;
            }
        }
    }
}

/// For each row of cells in a polygon's box, the columns in which the polygon has any area.
fn row_extents(tile: &Tile, polygon: &Polygon) -> Vec<Range<i32>> {
    let [low, high] = polygon.bounds.map(Point::from);
    let mut rows = vec![high.x..low.x; (high.z - low.z) as usize];
    for (a, b) in ring_edges(tile.edges(polygon)) {
        let [a, b] =
            if a.from.z < b.from.z { [a, b] } else { [b, a] }.map(|it| Point::from(it.from));
        let depth = b.z - a.z;
        for z in a.z..b.z {
            let row = &mut rows[(z - low.z) as usize];
            for scaled_x in [z, z + 1].map(|z| a.x * (b.z - z) + b.x * (z - a.z)) {
                *row = row.start.min(scaled_x / depth)..row.end.max((scaled_x + depth - 1) / depth);
            }
        }
    }
    rows
}
