//! The corner graph: for each wall corner of the baked floor, the corners that it sees along a line
//! which is tangent at both. A shortest path runs along such lines from its first corner to its last.
//!
//! An edge is *live* if a taut path can go on from it for ever. The others lead into dead ends, so
//! only the last stretch of a path can use them (Oh and Leong, SoCS 2017).

use navtile_core::{Fine, TileCoord};

use super::{CornerTable, DistanceRange, Distances, PolygonIndex, TileGraph};

/// A point in sub-steps from the graph's origin, or the offset between two.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Offset(pub i32, pub i32);

impl Offset {
    #[inline(always)]
    pub fn to(self, other: Self) -> Self {
        Self(other.0 - self.0, other.1 - self.1)
    }

    /// Positive if `other` points to the left of this.
    #[inline(always)]
    pub fn cross(self, other: Self) -> i64 {
        i64::from(self.0) * i64::from(other.1) - i64::from(self.1) * i64::from(other.0)
    }

    #[inline(always)]
    pub fn dot(self, other: Self) -> i64 {
        i64::from(self.0) * i64::from(other.0) + i64::from(self.1) * i64::from(other.1)
    }

    #[inline(always)]
    pub fn length(self) -> f64 {
        self.fine().as_dvec2().length()
    }

    #[inline(always)]
    pub fn reversed(self) -> Self {
        Self(-self.0, -self.1)
    }

    #[inline(always)]
    pub fn fine(self) -> Fine {
        Fine::new(self.0.into(), self.1.into())
    }

    #[inline(always)]
    pub fn of(fine: Fine) -> Self {
        Self(fine.x as i32, fine.z as i32)
    }
}

/// A path passes a corner with the wall on its left, and turns left, or else on its right.
pub const LEFT: usize = 0;
pub const RIGHT: usize = 1;

/// Whether a path that arrives in one direction may leave in the other, round a wall on this `hand`.
#[inline(always)]
pub fn is_taut(hand: usize, arriving: Offset, leaving: Offset) -> bool {
    let turn = arriving.cross(leaving);
    if hand == LEFT { turn >= 0 } else { turn <= 0 }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct WallCorner {
    pub point: Offset,
    /// The directions of its two walls, in steps. Both are zero at the end of a link, where a path
    /// may turn any way.
    pub walls: [[i16; 2]; 2],
}

impl WallCorner {
    #[inline(always)]
    pub fn link_end(point: Offset) -> Self {
        Self { point, walls: [[0; 2]; 2] }
    }

    /// The hands under which it lists an edge in this direction. The end of a link, where a path may
    /// turn any way, lists them all on its left.
    #[inline(always)]
    pub fn listed_hands(&self, direction: Offset) -> impl Iterator<Item = usize> + Clone + use<> {
        let [left, right] = self.hands(direction);
        usize::from(!left)..1 + usize::from(right & !self.is_link_end())
    }

    /// Whether a shortest path may need a leg that comes to it this way. One of no length to a wall
    /// corner is not needed, because its other end sees all that the corner does.
    #[inline(always)]
    pub fn can_arrive(&self, way: Offset) -> bool {
        self.is_tangent(way) & ((way != Offset(0, 0)) | self.is_link_end())
    }

    #[inline(always)]
    pub fn is_link_end(&self) -> bool {
        self.walls == [[0; 2]; 2]
    }

    /// For each hand, whether a line in this direction passes the corner with its walls there.
    #[inline(always)]
    pub fn hands(&self, direction: Offset) -> [bool; 2] {
        let [a, b] = self.walls.map(|[x, z]| direction.cross(Offset(x.into(), z.into())));
        [(a >= 0) & (b >= 0), (a <= 0) & (b <= 0)]
    }

    #[inline(always)]
    pub fn is_tangent(&self, direction: Offset) -> bool {
        let [left, right] = self.hands(direction);
        left | right
    }
}

/// Lists that are stored end to end.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Lists<T> {
    /// Where each list starts, and where the last ends.
    starts: Vec<u32>,
    items: Vec<T>,
}

impl<T: Copy + Default> Lists<T> {
    /// Takes lists that are laid out already. `starts` ascends from zero to the count of `items`.
    pub fn new(starts: Vec<u32>, items: Vec<T>) -> Self {
        Self { starts, items }
    }

    pub(super) fn heap_bytes(&self) -> usize {
        vec_bytes(&self.starts) + vec_bytes(&self.items)
    }

    /// Sorts items into `count` lists, each by the number beside it, and keeps their order.
    pub fn gather(count: usize, items: impl Iterator<Item = (usize, T)> + Clone) -> Self {
        let mut starts = vec![0; count + 2];
        items.clone().for_each(|(list, _)| starts[list + 2] += 1);
        (2..starts.len()).for_each(|list| starts[list] += starts[list - 1]);
        let mut sorted = vec![T::default(); starts[count + 1] as usize];
        items.for_each(|(list, item)| {
            sorted[starts[list + 1] as usize] = item;
            starts[list + 1] += 1;
        });
        starts.pop();
        Self { starts, items: sorted }
    }

    #[inline(always)]
    pub fn get(&self, list: usize) -> &[T] {
        &self.items[self.starts[list] as usize..self.starts[list + 1] as usize]
    }

    pub fn get_mut(&mut self, list: usize) -> &mut [T] {
        &mut self.items[self.starts[list] as usize..self.starts[list + 1] as usize]
    }

    /// Where a list starts among all the items.
    #[inline]
    pub fn start(&self, list: usize) -> usize {
        self.starts[list] as usize
    }

    pub fn items(&self) -> &[T] {
        &self.items
    }
}

/// Lists of corners in two bytes each, or three where there are more than 65,536 corners. These
/// are most of a graph's memory.
#[derive(Default)]
pub struct PackedLists {
    low: Lists<u16>,
    /// The upper bytes. Those beyond its end are zero.
    high: Vec<u8>,
}

impl PackedLists {
    /// The most corners that they can tell apart.
    pub const MAX_CORNERS: usize = 1 << 24;

    pub fn with_capacity(lists: usize, items: usize) -> Self {
        let mut starts = Vec::with_capacity(lists + 1);
        starts.push(0);
        Self { low: Lists::new(starts, Vec::with_capacity(items)), high: Vec::new() }
    }

    /// Adds a list.
    #[inline]
    pub fn push(&mut self, corners: &[u32]) {
        let Lists { starts, items } = &mut self.low;
        if corners.iter().fold(0, |bits, it| bits | it) >> 16 != 0 {
            self.high.reserve_exact(items.capacity() - self.high.len());
            self.high.resize(items.len(), 0);
            self.high.extend(corners.iter().map(|it| (it >> 16) as u8));
        }
        items.extend(corners.iter().map(|&it| it as u16));
        starts.push(items.len() as u32);
    }

    /// The corners of a list, each with its position among all the items.
    #[inline(always)]
    pub fn get(
        &self,
        list: usize,
    ) -> impl DoubleEndedIterator<Item = (usize, u32)> + ExactSizeIterator {
        let first = self.low.start(list);
        self.low.get(list).iter().enumerate().map(move |(k, &low)| {
            let high = self.high.get(first + k).copied().unwrap_or(0);
            (first + k, u32::from(high) << 16 | u32::from(low))
        })
    }

    pub fn item_count(&self) -> usize {
        self.low.items.len()
    }
}

/// The part of a polygon that one corner sees: what lies between two rays from the corner.
#[derive(Clone, Copy, Debug, Default)]
pub struct Wedge {
    pub corner: u32,
    /// The right and the left ray. Both are zero on a polygon that the corner lies on.
    pub rays: [Offset; 2],
}

/// Numbers the tiles in the box round a world, and their polygons.
#[derive(Clone, Default)]
pub struct TileGrid {
    pub low: TileCoord,
    pub size: [i32; 2],
    /// For each cell, the number of its first polygon. One more gives the count of all.
    pub first_polygons: Vec<u32>,
}

impl TileGrid {
    #[inline(always)]
    pub fn cell(&self, coord: TileCoord) -> Option<usize> {
        let (x, z) = (coord.x.wrapping_sub(self.low.x), coord.z.wrapping_sub(self.low.z));
        ((0..self.size[0]).contains(&x) && (0..self.size[1]).contains(&z))
            .then(|| (z * self.size[0] + x) as usize)
    }

    pub fn cells(&self) -> usize {
        self.first_polygons.len() - 1
    }

    /// The number of a baked polygon.
    #[inline(always)]
    pub fn polygon(&self, index: PolygonIndex) -> usize {
        let cell = (index.coord.z - self.low.z) * self.size[0] + index.coord.x - self.low.x;
        (self.first_polygons[cell as usize] + index.number) as usize
    }

    /// The baked polygon that has this number, if any has.
    pub fn polygon_index(&self, number: u32) -> Option<PolygonIndex> {
        let cell = self.first_polygons.partition_point(|&first| first <= number) - 1;
        let (x, z) = (cell as i32 % self.size[0], cell as i32 / self.size[0]);
        let coord = TileCoord::new(self.low.x + x, self.low.z + z);
        (cell < self.cells())
            .then(|| PolygonIndex { coord, number: number - self.first_polygons[cell] })
    }

    pub fn polygons(&self) -> usize {
        self.first_polygons[self.cells()] as usize
    }
}

/// The corner graph of a whole baked world.
///
/// Only `edges` takes long to find, so that is all that a file need store. The rest follows from it
/// and from the tiles. A *side* is a corner and a hand, and is numbered `2 * corner + hand`.
pub struct CornerGraph {
    /// Differs between any two graphs of the process.
    pub id: u64,
    /// The tiles as they were baked, with no links. The ends of a path are scanned on these.
    pub baked: TileGraph,
    pub grid: TileGrid,
    /// The lowest corner of the grid.
    pub origin: Fine,
    /// The corners of the walls, and after them the ends of the links that it was built with.
    pub corners: Vec<WallCorner>,
    pub wall_corners: usize,
    /// A baked polygon that each corner lies on.
    pub polygons: Vec<PolygonIndex>,
    /// Each wall corner's distances to the landmarks, if there are any, and bounds on each link end's.
    pub rows: Vec<Distances>,
    pub link_ranges: Vec<DistanceRange>,
    /// For each polygon, the corners that lie on it.
    pub on_polygon: Lists<u32>,
    /// For each side, the corners that its edges lead to. They are sorted by how far a path turns to
    /// take them, so those that are taut after any arrival are the last ones.
    pub edges: PackedLists,
    /// The live ones among those, in the same order.
    pub live_edges: Lists<u32>,
    /// For each side, how many of its first edges are dead in the opposite direction.
    pub dead_inward: Vec<u32>,
    /// On a small mesh, for each polygon the corners that see into it. They replace the end scans.
    pub wedges: Option<Lists<Wedge>>,
    /// On a mesh with few corners, the shortest paths between them all.
    pub table: Option<CornerTable>,
}

fn vec_bytes<T>(list: &Vec<T>) -> usize {
    list.capacity() * size_of::<T>()
}

impl CornerGraph {
    /// The memory that it holds, apart from its tiles.
    pub fn heap_bytes(&self) -> usize {
        vec_bytes(&self.grid.first_polygons)
            + vec_bytes(&self.corners)
            + vec_bytes(&self.polygons)
            + vec_bytes(&self.rows)
            + vec_bytes(&self.link_ranges)
            + vec_bytes(&self.dead_inward)
            + self.on_polygon.heap_bytes()
            + self.edges.low.heap_bytes()
            + vec_bytes(&self.edges.high)
            + self.live_edges.heap_bytes()
            + self.wedges.as_ref().map_or(0, Lists::heap_bytes)
            + self.table.as_ref().map_or(0, CornerTable::heap_bytes)
    }

    #[inline(always)]
    pub fn range(&self, corner: u32) -> DistanceRange {
        match self.rows.get(corner as usize) {
            Some(&row) => DistanceRange { least: row, most: row },
            None => {
                let link_end = (corner as usize).wrapping_sub(self.wall_corners);
                self.link_ranges.get(link_end).copied().unwrap_or(DistanceRange::UNKNOWN)
            }
        }
    }

    /// The range of a point, from those of the wall corners among the corners that it sees.
    pub fn range_between(&self, point: Offset, seen: impl Iterator<Item = u32>) -> DistanceRange {
        let Some(landmarks) = self.baked.landmarks() else { return DistanceRange::UNKNOWN };
        seen.filter(|&it| (it as usize) < self.rows.len()).fold(
            DistanceRange::UNKNOWN,
            |range, it| {
                let length = point.to(self.corners[it as usize].point).length();
                range.intersection(&self.range(it).widened(landmarks.units(length)))
            },
        )
    }

    /// The edges of a side that lead back out of a dead end, and are taut after `arriving`. Each
    /// comes with its position among all the edges.
    #[inline(always)]
    pub fn outward_edges(
        &self,
        corner: u32,
        hand: usize,
        arriving: Offset,
    ) -> impl Iterator<Item = (usize, u32)> {
        let (side, point) = (2 * corner as usize + hand, self.corners[corner as usize].point);
        let edges = self.edges.get(side).take(self.dead_inward[side] as usize).rev();
        edges.take_while(move |&(_, to)| {
            is_taut(hand, arriving, point.to(self.corners[to as usize].point))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn packed_lists_hold_corners_on_both_sides_of_two_bytes() {
        let lists: [&[u32]; 5] = [&[7, 65_535], &[], &[3, 65_536, (1 << 24) - 1], &[9], &[70_000]];
        let mut packed = PackedLists::with_capacity(lists.len(), 7);
        lists.iter().for_each(|list| packed.push(list));
        for (number, list) in lists.iter().enumerate() {
            assert_eq!(Vec::from_iter(packed.get(number).map(|it| it.1)), *list);
        }
    }
}
