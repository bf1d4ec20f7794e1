//! Finds the places where two walls are so near that rounding might bring them together.
//!
//! That would close a gap between two floors, or cut a thin neck of one floor. The bake widens both
//! kinds before it rounds.

use navtile_core::Fine;
use navtile_core::geometry::{cross, dot};

use super::squares;
use super::surface::{FacetSide, WELD, WeldedMesh};
use crate::outlines::Segment;

/// Walls that are more sub-steps apart cannot round to the same points.
const NEAR: i64 = 3 * Fine::PER_STEP / 2;
/// Two walls that leave one corner are always near at first, so this many sub-steps of that are
/// ignored.
const NOTCH: f64 = 8.0 * Fine::PER_STEP as f64;
/// The width of a square of the index, in sub-steps.
const SQUARE: i64 = 64 * Fine::PER_STEP;

/// A stretch of a wall that another faces.
pub(super) struct Narrow {
    /// The facet whose wall it is.
    pub facet: u32,
    /// The facet of the other wall.
    pub other: u32,
    pub stretch: Segment,
    /// True for a gap with no floor between the walls, and false for a neck of floor.
    pub is_gap: bool,
    /// Whether they come within the climb of each other.
    pub is_level: bool,
}

/// All the narrow places of a level, sorted by facet.
pub(super) struct Narrows(Vec<Narrow>);

impl Narrows {
    pub fn new(surface: &WeldedMesh) -> Self {
        let mut index = Vec::new();
        for wall in (0..surface.sides.len()).filter(|&side| surface.is_wall(side)) {
            squares(&[surface.sides[wall].line], SQUARE, NEAR, |square| index.push((square, wall)));
        }
        index.sort_unstable();
        let narrow =
            |[a, b]: [usize; 2]| Narrow::new(&surface.sides[a], &surface.sides[b], surface.climb);
        let mut pairs = Vec::new();
        for walls in index.chunk_by(|a, b| a.0 == b.0) {
            let all = walls.iter().flat_map(|a| walls.iter().map(|b| [a.1, b.1]));
            pairs.extend(all.filter(|&pair| narrow(pair).is_some()));
        }
        pairs.sort_unstable();
        pairs.dedup();
        Self(pairs.into_iter().filter_map(narrow).collect())
    }

    pub fn of(&self, facet: u32) -> impl Iterator<Item = &Narrow> {
        let rest = &self.0[self.0.partition_point(|narrow| narrow.facet < facet)..];
        rest.iter().take_while(move |narrow| narrow.facet == facet)
    }
}

impl Narrow {
    fn new(wall: &FacetSide, other: &FacetSide, climb: i64) -> Option<Self> {
        let (line, way) = (wall.line, wall.line.direction());
        if dot(way, other.line.direction()) >= 0 {
            return None;
        }
        // The other wall's ends, by how far they are along this one and into its floor.
        let length = way.as_dvec2().length();
        let [start, end] = [other.line.from, other.line.to].map(|end| {
            [dot(way, end - line.from), cross(way, end - line.from)].map(|it| it as f64 / length)
        });
        let (mut first, mut last) = (0.0_f64, 1.0_f64);
        for (axis, limits) in [[0.0, length], [-NEAR as f64, NEAR as f64]].into_iter().enumerate() {
            let run = end[axis] - start[axis];
            if run != 0.0 {
                let [a, b] = limits.map(|limit| (limit - start[axis]) / run);
                (first, last) = (first.max(a.min(b)), last.min(a.max(b)));
            } else if !(limits[0]..=limits[1]).contains(&start[axis]) {
                return None;
            }
        }
        let at = |share: f64, axis: usize| start[axis] + share * (end[axis] - start[axis]);
        let place = |share: f64| {
            let offset = way.as_dvec2() * (at(share, 0) / length);
            line.from + Fine::round(offset.x, offset.y)
        };
        let rise = |point: Fine| other.height_near(point) - wall.height_near(point);
        let mut is_gap = at((first + last) / 2.0, 1) <= WELD as f64;
        let shares_corner = line.from == other.line.to || line.to == other.line.from;
        let depths = [first, last].map(|share| at(share, 1));
        let deepest = depths[0].max(depths[1]);
        if !shares_corner && first < last && depths[0].min(depths[1]) < 0.0 && deepest > 0.0 {
            // Level walls that cross belong to pieces that overlap, so there is no gap to keep
            // open. A shallow overlap is a neck.
            let crossing = start[1] / (start[1] - end[1]);
            if rise(place(crossing)).abs() <= climb && deepest > WELD as f64 {
                if deepest > (NEAR - 1) as f64 {
                    return None;
                }
                *(if depths[0] < 0.0 { &mut first } else { &mut last }) = crossing;
                is_gap = false;
            }
        }
        let shortest = if shares_corner { NOTCH.min(0.9 * length) } else { WELD as f64 };
        if at(first, 0) - at(last, 0) <= shortest || (shares_corner && !is_gap) {
            return None;
        }
        let ends = [last, first].map(place);
        let [a, b] = ends.map(rise);
        let is_level = a.min(b) <= climb && -climb <= a.max(b);
        let stretch = Segment::new(ends[0], ends[1]);
        let narrow = Self { facet: wall.facet, other: other.facet, stretch, is_gap, is_level };
        (is_gap || is_level).then_some(narrow)
    }
}
