//! Unites the rings of a footprint where they pile up.
//!
//! Rings that all overlap, such as the inflated spikes of a star, cross a quadratic number of
//! times, though nearly all of that is hidden inside them. So a few neighbours are united at a
//! time, then a few of those groups, and so on. Each round handles only the outlines that the one
//! before has left.

use crate::geometry::{cross, ring_edges};
use crate::{Area, Boundary, Fine, Obstacle, Overlay, Point, Role};

use super::footprint::bounds;

/// Unions are rounded to a lattice of this many sub-steps.
const GRAIN: i64 = 8;

/// How many groups are united at a time.
const FAN_IN: usize = 4;

/// How far all the rounds together can move an edge along each axis, in sub-steps. Edges on lines
/// of the tiles' lattice do not move.
pub(super) const DRIFT: i64 = GRAIN / 2 * (Obstacle::MAX_POINTS.ilog(FAN_IN) as i64 + 1);

/// Rings need uniting if some that follow each other cover their box this many times over. The
/// rings along a smooth outline stay below that, unless the agent is many steps wide.
const PILED_DEPTH: i128 = 16;

/// Once rings need uniting, a group that covers its box this many times over is united.
const UNITED_DEPTH: i128 = 2;

type Ring = Vec<Fine>;

/// Whether the rings, which are in order along an outline, need uniting.
pub(super) fn are_piled(rings: &[Ring]) -> bool {
    let sizes = std::iter::successors(Some(PILED_DEPTH as usize), |size| Some(size * FAN_IN));
    let mut sizes = sizes.take_while(|&size| size < FAN_IN * rings.len());
    sizes.any(|size| rings.chunks(size).any(|group| is_as_deep(group, PILED_DEPTH)))
}

/// Gives rings that cover the same ground, to within [`DRIFT`]. Clockwise ones are holes.
pub(super) fn unite(rings: Vec<Ring>) -> Vec<Ring> {
    let mut overlay = Overlay::default();
    let mut groups = Vec::from_iter(rings.into_iter().map(|ring| vec![ring]));
    while groups.len() > 1 {
        let merge = |few: &[Vec<Ring>]| {
            let group = few.concat();
            let united = is_as_deep(&group, UNITED_DEPTH).then(|| union(&group, &mut overlay));
            united.flatten().unwrap_or(group)
        };
        groups = groups.chunks(FAN_IN).map(merge).collect();
    }
    groups.concat()
}

/// Whether the rings have `depth` times the area of the box round them.
fn is_as_deep(rings: &[Ring], depth: i128) -> bool {
    let [low, high] = bounds(rings.iter().flatten());
    let edges = rings.iter().flat_map(|ring| ring_edges(ring));
    let doubled_area: i128 = edges.map(|(from, to)| cross(from - low, to - low)).sum();
    doubled_area >= 2 * depth * i128::from(high.x - low.x) * i128::from(high.z - low.z)
}

/// The outline of the rings, unless they are too far across for one overlay.
fn union(rings: &[Ring], overlay: &mut Overlay) -> Option<Vec<Ring>> {
    // The window leaves room all round, so that the outline is closed.
    let [low, high] = bounds(rings.iter().flatten());
    let below = |value: i64| (value.div_euclid(GRAIN) - 2) * GRAIN;
    let origin = Fine::new(below(low.x), below(low.z));
    let size = u16::try_from((high.x - origin.x).max(high.z - origin.z) / GRAIN + 3).ok()?;
    let scale = Fine::PER_STEP / GRAIN;
    let to_window = |at: Fine| Fine::new((at.x - origin.x) * scale, (at.z - origin.z) * scale);
    overlay.begin(size.into());
    for (from, to) in rings.iter().flat_map(|ring| ring_edges(ring)) {
        overlay.add_edge(Role::Floor(Area::GROUND), to_window(from), to_window(to));
    }
    let to_world = |at: Point| origin + Fine::new(GRAIN * i64::from(at.x), GRAIN * i64::from(at.z));
    Some(chain(&overlay.resolve().boundaries, to_world))
}

/// Joins the boundaries of one label into rings that have it on their left.
fn chain(boundaries: &[Boundary], to_world: impl Fn(Point) -> Fine) -> Vec<Ring> {
    let directed = |it: &Boundary| it.left.map_or([it.to, it.from], |_| [it.from, it.to]);
    let mut edges = Vec::from_iter(boundaries.iter().map(directed));
    edges.sort_unstable();
    let (mut rings, mut is_used) = (Vec::new(), vec![false; edges.len()]);
    for first in 0..edges.len() {
        let (mut ring, mut next) = (Ring::new(), Some(first).filter(|&k| !is_used[k]));
        // As many edges leave each point as arrive there, so a walk ends only where it began.
        while let Some(k) = next {
            let [from, to] = edges[k];
            is_used[k] = true;
            ring.push(to_world(from));
            let leaving = edges.partition_point(|edge| edge[0] < to)..edges.len();
            next = leaving.take_while(|&k| edges[k][0] == to).find(|&k| !is_used[k]);
        }
        rings.extend((!ring.is_empty()).then_some(ring));
    }
    rings
}

#[cfg(test)]
mod tests {
    use glam::DVec2;

    use super::*;
    use crate::geometry::closest_on_segment;
    use crate::{Agent, Footprint, Settings};

    #[test]
    fn a_dense_star_is_covered_with_few_rings() {
        let mut rng = fastrand::Rng::with_seed(1);
        for (radius, scatter) in [(3.0, 0.0), (3.0, 12.0), (0.7, 5.0), (0.0, 0.0)] {
            let settings =
                Settings::new(100.0, 100, 0.1, Agent { radius, ..Agent::PERSON }).unwrap();
            let way = |turns: f64| DVec2::from(libm::sincos(std::f64::consts::TAU * turns));
            let spike = |k: usize| {
                way(k as f64 / 3000.0) * ([9.0, 25.0][k % 2] - scatter * rng.f64() / 2.0)
            };
            let star = Vec::from_iter((0..3000).map(spike));
            let footprint = Footprint::new(&settings, &Obstacle::polygon(star.clone())).unwrap();
            assert!(footprint.rings().count() < 1500, "radius {radius}");
            let contains = |at: DVec2| footprint.contains(settings.to_fine(at).unwrap());
            for _ in 0..300 {
                // A tip itself may lie on the border, which holds only some of its points.
                let near = star[rng.usize(..star.len())] * 0.999 + way(rng.f64()) * radius * 0.99;
                assert!(contains(near), "radius {radius}: {near}");
                let far = way(rng.f64()) * (25.0 + 10.0 * rng.f64());
                let gaps =
                    ring_edges(&star).map(|(a, b)| closest_on_segment([a, b], far).1.length());
                let is_clear = gaps.fold(f64::MAX, f64::min) > radius + 3.0;
                assert!(!(is_clear && contains(far)), "radius {radius}: {far}");
            }
        }
    }
}
