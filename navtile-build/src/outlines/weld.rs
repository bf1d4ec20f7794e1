//! Closes the cracks that rounding opens at T-junctions.
//!
//! A corner of one floor that lay on a slanted edge of another is a little off it once both are in
//! sub-steps. Where the two sides then round to different lattice points, the crack is a wall. An
//! edge that is led through such corners shares its pieces exactly with its neighbour's edges.

use navtile_core::Fine;
use navtile_core::geometry::{cross, dot};

use super::segment::Segment;

/// The width of a strip of the index, in sub-steps.
const STRIP: i64 = 16 * Fine::PER_STEP;

/// The corners of some floors.
pub(crate) struct Corners {
    /// Sorted `(strip, z, x)`.
    keys: Vec<(i64, i64, i64)>,
    /// How many sub-steps a corner may be from an edge that it lies on.
    drift: i64,
}

impl Corners {
    pub fn new(corners: impl Iterator<Item = Fine>, drift: i64) -> Self {
        let mut keys: Vec<_> = corners.map(|at| (at.x.div_euclid(STRIP), at.z, at.x)).collect();
        keys.sort_unstable();
        keys.dedup();
        Self { keys, drift }
    }

    /// Appends `edge` to `out`, cut at each corner that lies on it and is `wanted`.
    pub fn weld(&self, edge: Segment, wanted: impl Fn(Fine) -> bool, out: &mut Vec<Segment>) {
        let way = edge.direction();
        let mut stops = Vec::new();
        self.near(edge, |corner| {
            let (offset, length_squared) = (corner - edge.from, dot(way, way));
            let (along, across) = (dot(way, offset), cross(way, offset));
            let close = across * across <= i128::from(self.drift * self.drift) * length_squared;
            if close && 0 < along && along < length_squared && wanted(corner) {
                stops.push((along, across, corner));
            }
        });
        stops.sort_unstable();
        let mut from = edge.from;
        for to in stops.into_iter().map(|(_, _, corner)| corner).chain([edge.to]) {
            out.push(Segment::new(std::mem::replace(&mut from, to), to));
        }
    }

    /// Visits at least the corners within the drift of `edge`. Empty strips cost nothing.
    fn near(&self, edge: Segment, mut each: impl FnMut(Fine)) {
        let Self { keys, drift } = self;
        let from =
            |strip: i64, z: i64| &keys[keys.partition_point(|at| (at.0, at.1) < (strip, z))..];
        let mut next = (edge.low().x - drift).div_euclid(STRIP);
        let last = (edge.high().x + drift).div_euclid(STRIP);
        while let Some(&(strip, ..)) = from(next, i64::MIN).first().filter(|at| at.0 <= last) {
            let rows = edge.z_range(strip * STRIP - drift, (strip + 1) * STRIP + drift);
            from(strip, rows.start() - drift)
                .iter()
                .take_while(|at| (at.0, at.1) <= (strip, rows.end() + drift))
                .for_each(|&(_, z, x)| each(Fine::new(x, z)));
            next = strip + 1;
        }
    }
}
