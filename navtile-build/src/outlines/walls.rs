//! The lines along which the union of the floors is eroded.
//!
//! The union's walls are rounded to the lattice, and cut at the border of a window that differs
//! from tile to tile. Each is traced back to the floor's edge that it came from, so that the eroded
//! outline is rounded only once, and a long wall runs straight through the seams.

use navtile_core::Fine;
use navtile_core::geometry::{cross, dot};

use super::segment::Segment;

const HALF_STEP: i64 = Fine::PER_STEP / 2;
/// Edges up to this many sub-steps wide are found by their x; the few wider ones by a scan.
const NARROW: i64 = 8 * Fine::PER_STEP;

/// The floors' edges in a window, in sub-steps from its low corner.
pub(super) struct Originals {
    /// Sorted by their lowest x.
    narrow: Vec<Segment>,
    wide: Vec<Segment>,
    /// The width of the window.
    size: i64,
}

impl Originals {
    pub fn new(edges: impl Iterator<Item = Segment>, size: i64) -> Self {
        let (mut narrow, wide): (Vec<_>, Vec<_>) =
            edges.partition(|edge| edge.direction().x.abs() <= NARROW);
        narrow.sort_unstable_by_key(|edge| edge.low().x);
        Self { narrow, wide, size }
    }

    /// Finds the stretch of an original edge that was rounded to `wall`, and that edge's direction.
    /// If no single edge accounts for the wall, it gives the wall itself.
    fn trace(&self, wall: Segment) -> (Segment, Fine) {
        let before = |x: i64| self.narrow.partition_point(|edge| edge.low().x < x);
        let x = wall.from.x;
        let narrow = &self.narrow[before(x - NARROW - HALF_STEP)..before(x + HALF_STEP + 1)];
        let original = (narrow.iter().chain(&self.wide))
            .filter(|&&edge| passes(edge, wall.from) && passes(edge, wall.to))
            .filter(|edge| dot(edge.direction(), wall.direction()) > 0)
            .min();
        let Some(&edge) = original else { return (wall, wall.direction()) };
        let end = |rounded: Fine, given: Fine| {
            // Nothing beyond the window is within the radius of the tile, so the edge may run on
            // there even if it is not a wall.
            let on_border = [rounded.x, rounded.z].iter().any(|&at| at == 0 || at == self.size);
            let same = Segment::new(rounded, given).extent() <= HALF_STEP;
            if on_border || same { given } else { project(rounded, edge) }
        };
        (Segment::new(end(wall.from, edge.from), end(wall.to, edge.to)), edge.direction())
    }
}

/// Visits each wall, traced back to `originals`, with its direction and those of the walls it
/// joins.
pub(super) fn trace_walls(
    walls: &[Segment],
    originals: &Originals,
    mut each: impl FnMut(Segment, &[Fine]),
) {
    let traced: Vec<_> = walls.iter().map(|&wall| originals.trace(wall)).collect();
    let mut joints: Vec<_> = (walls.iter().zip(&traced))
        .flat_map(|(wall, &(_, direction))| [(wall.from, direction), (wall.to, direction)])
        .collect();
    joints.sort_unstable();
    let at = |end: Fine| {
        let rest = &joints[joints.partition_point(|joint| joint.0 < end)..];
        rest.iter().take_while(move |joint| joint.0 == end).map(|joint| joint.1)
    };
    let mut along = Vec::new();
    for (wall, &(line, _)) in walls.iter().zip(&traced) {
        along.clear();
        along.extend(at(wall.from).chain(at(wall.to)));
        along.sort_unstable();
        along.dedup();
        each(line, &along);
    }
}

/// Whether `edge` meets the square of points that round to `point`.
fn passes(edge: Segment, point: Fine) -> bool {
    let (way, nearest_in_box) = (edge.direction(), point.upper(edge.low()).lower(edge.high()));
    Segment::new(point, nearest_in_box).extent() <= HALF_STEP
        && cross(way, point - edge.from).abs() <= ((way.x.abs() + way.z.abs()) * HALF_STEP).into()
}

/// The sub-step of `edge` that is nearest to `point`.
fn project(point: Fine, edge: Segment) -> Fine {
    let way = edge.direction();
    let whole = dot(way, way);
    let part = dot(way, point - edge.from).clamp(0, whole);
    let scale = |length: i64| (2 * i128::from(length) * part + whole).div_euclid(2 * whole) as i64;
    edge.from + Fine::new(scale(way.x), scale(way.z))
}
