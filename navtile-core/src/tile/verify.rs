//! Checks for faults that involve several polygons: overlaps within a layer, and too many layers at
//! one height.

use super::rivals::Rivals;
use super::work::Work;
use super::{Layer, Tile, TileError};
use crate::geometry::ring_edges;
use crate::{Settings, Vertex};

impl Tile {
    /// Checks that no two polygons of one layer overlap. Every tile that is built, read or carved
    /// passes, so this is for tests.
    pub fn verify(&self) -> Result<(), TileError> {
        let (mut sweep, mut index) = (OverlapSweep::default(), 0..);
        for layer in self.polygons.chunk_by(|a, b| a.layer == b.layer) {
            sweep.check(layer.iter().zip(&mut index).flat_map(|(polygon, index)| {
                ring_edges(self.edges(polygon)).map(move |(a, b)| (index, [a.from, b.from]))
            }))?;
        }
        Ok(())
    }
}

/// An edge that is not along z, lesser end first.
#[derive(Clone, Copy, Debug)]
struct SweepEdge {
    ends: [Vertex; 2],
    /// Whether its polygon lies towards higher z.
    opens: bool,
    polygon: u32,
    /// Its [`Self::z_at`] each side of the strip that is being swept.
    course: [u32; 2],
}

impl SweepEdge {
    /// In 65,536ths of a step. Unequal fractions with denominators up to 255 stay unequal.
    #[inline]
    fn z_at(&self, x: u8) -> u32 {
        let [from, to] = self.ends;
        let weigh = |z: u8, run: u8| u32::from(z) * u32::from(run);
        ((weigh(from.z, to.x - x) + weigh(to.z, x - from.x)) << 16) / u32::from(to.x - from.x)
    }
}

/// Finds overlaps among the polygons of a layer, in at most 255 strips along z.
#[derive(Debug, Default)]
pub(crate) struct OverlapSweep {
    waiting: Vec<SweepEdge>,
    active: Vec<SweepEdge>,
}

impl OverlapSweep {
    /// Checks one layer, given each edge with its polygon. Pairs of edges that are each other's
    /// reverse may be left out.
    ///
    /// The polygons are disjoint exactly if, in every strip, no edges cross and lower and upper
    /// edges alternate.
    pub fn check(
        &mut self,
        edges: impl Iterator<Item = (u32, [Vertex; 2])>,
    ) -> Result<(), TileError> {
        let Self { waiting, active } = self;
        waiting.clear();
        active.clear();
        edges.filter(|(_, [a, b])| a.x != b.x).for_each(|(polygon, [a, b])| {
            let (opens, ends) = if a.x < b.x { (true, [a, b]) } else { (false, [b, a]) };
            let course = [u32::from(ends[0].z) << 16; 2];
            waiting.push(SweepEdge { ends, opens, polygon, course });
        });
        waiting.sort_unstable_by_key(|edge| edge.ends[0].x);
        let (mut waiting, mut x) = (&waiting[..], 0);
        loop {
            active.retain(|edge| edge.ends[1].x > x);
            let count = waiting.iter().take_while(|edge| edge.ends[0].x == x).count();
            active.extend_from_slice(&waiting[..count]);
            waiting = &waiting[count..];
            let stops = active.iter().map(|edge| edge.ends[1].x);
            let Some(stop) = stops.chain(waiting.first().map(|edge| edge.ends[0].x)).min() else {
                return Ok(());
            };
            x = stop;
            active.iter_mut().for_each(|edge| edge.course = [edge.course[1], edge.z_at(x)]);
            active.sort_by_key(|edge| (edge.course, edge.opens));
            let mut below = (0, false);
            for edge in active.iter() {
                if edge.course[1] < below.0 || edge.opens == below.1 {
                    return Err(TileError::overlap(edge.polygon as usize));
                }
                below = (edge.course[1], edge.opens);
            }
        }
    }
}

/// Refuses layers that pile up at one height. Each is joined to every other that it faces within
/// the climb, in its tile or the next, so a few kilobytes could ask for gigabytes of joins.
///
/// Takes each edge that has no neighbour in its layer, with that layer.
pub(crate) fn check_piles(
    settings: &Settings,
    layers: &[Layer],
    rivals: &Rivals,
    work: &Work,
    edges: impl Iterator<Item = (u16, [Vertex; 2])>,
) -> Result<(), TileError> {
    if layers.len() <= Tile::MAX_PILED_LAYERS {
        return Ok(());
    }
    let edges = edges.filter(|&(layer, _)| rivals.may_exceed(layer.into(), Tile::MAX_PILED_LAYERS));
    let mut ends = Vec::from_iter(edges.filter(|(_, [a, b])| a.x == b.x || a.z == b.z));
    let line =
        |&(_, [a, b]): &(u16, [Vertex; 2])| (a.x == b.x, a < b, if a.x == b.x { a.x } else { a.z });
    ends.sort_unstable_by_key(line);
    let (climb, mut floors) = (settings.height_to_fine(settings.agent().climb), Vec::new());
    let lines = ends.chunk_by(|a, b| line(a) == line(b));
    for ends in lines.filter(|ends| ends.len() > Tile::MAX_PILED_LAYERS) {
        floors.clear();
        for &(layer, [a, b]) in ends {
            let (low, high, heights) = (a.min(b), a.max(b), layers[usize::from(layer)].heights());
            let along_x = (low.x..high.x).map(|x| Vertex { x, ..low });
            let points = along_x.chain((low.z..high.z).map(|z| Vertex { z, ..low }));
            floors.extend(points.map(|point| (point, heights.at(point.into()))));
        }
        // Sorting a height costs about twice as much as finding it.
        work.spend(3 * Work::HEIGHT * floors.len());
        work.check()?;
        floors.sort_unstable();
        for (lowest, highest) in floors.iter().zip(floors.iter().skip(Tile::MAX_PILED_LAYERS)) {
            if lowest.0 == highest.0 && highest.1 - lowest.1 <= climb {
                return Err(TileError::PiledLayers(lowest.0.into()));
            }
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::geometry::orient;
    use crate::{Agent, Area, Heights, TileBuilder, TileCoord};

    type Triangle = [Vertex; 3];

    fn build(
        layers: impl IntoIterator<Item = (Heights, Vec<Triangle>)>,
    ) -> Result<Tile, TileError> {
        let (settings, mut builder) =
            (Settings::new(16.0, 255, 0.01, Agent::PERSON).unwrap(), TileBuilder::default());
        builder.begin(&settings, TileCoord::default());
        for (heights, triangles) in layers {
            builder.add_layer(heights);
            triangles.iter().for_each(|triangle| builder.add_polygon(Area::GROUND, triangle));
        }
        builder.finish()
    }

    fn triangle(corners: [(u8, u8); 3]) -> Triangle {
        corners.map(|(x, z)| Vertex::new(x, z))
    }

    fn turn([a, b, c]: Triangle) -> i64 {
        orient(a.into(), b.into(), c.into())
    }

    /// By the separating axis theorem.
    fn overlap(a: &Triangle, b: &Triangle) -> bool {
        let parts = |own: &Triangle, other: &Triangle| {
            ring_edges(own).any(|(from, to)| other.iter().all(|&it| turn([from, to, it]) <= 0))
        };
        !parts(a, b) && !parts(b, a)
    }

    #[test]
    fn a_polygon_is_refused_just_if_it_overlaps_another() {
        let (mut rng, mut verdicts) = (fastrand::Rng::with_seed(1), [0; 2]);
        for round in 0..600 {
            let places = [&[0, 1, 2, 3][..], &[0, 1, 2, 127, 128, 253, 254, 255]][round % 2];
            let mut place = || *rng.choice(places).unwrap();
            let candidates = (0..120).map(|_| triangle([(); 3].map(|()| (place(), place()))));
            let mut kept = Vec::new();
            for new in candidates.filter(|&it| turn(it) > 0) {
                let is_sound = !kept.iter().any(|old| overlap(old, &new));
                kept.push(new);
                let tile = build([(Heights::level(0), kept.clone())]);
                assert_eq!(tile.and_then(|tile| tile.verify()).is_ok(), is_sound, "{kept:?}");
                kept.truncate(kept.len() - usize::from(!is_sound));
                verdicts[usize::from(is_sound)] += 1;
            }
        }
        assert!(verdicts.iter().all(|&count| count > 2000), "{verdicts:?}");
    }

    #[test]
    fn a_fan_that_winds_twice_round_its_hub_is_refused() {
        let star = [(9, 5), (2, 7), (6, 1), (6, 9), (2, 3)];
        let fan = ring_edges(&star).map(|(a, b)| triangle([(5, 5), a, b])).collect();
        let error = build([(Heights::level(0), fan)]).unwrap_err();
        assert!(error.to_string().contains("overlaps another"), "{error}");
    }

    #[test]
    fn layers_that_pile_up_within_the_climb_are_refused() {
        let floor = || vec![triangle([(7, 0), (9, 3), (7, 9)])];
        let pile = |count, gap| build((0..count).map(|k| (Heights::level(k * gap), floor())));
        assert!(pile(16, 0).is_ok() && pile(1024, 4).is_ok());
        assert_eq!(pile(17, 3), Err(TileError::PiledLayers(Vertex::new(7, 0).into())));
        // These meet only at z = 5.
        let leaves = (0..17).map(|k| Heights::plane(255, -50 * k, -50 * k, 2500 * k));
        let fanned = build(leaves.map(|heights| (heights, floor())));
        assert_eq!(fanned, Err(TileError::PiledLayers(Vertex::new(7, 5).into())));
    }

    #[test]
    fn heights_for_another_span_are_refused() {
        let layer = (Heights::plane(240, 0, 1, 2), vec![triangle([(0, 0), (1, 0), (0, 1)])]);
        assert_eq!(build([layer]), Err(TileError::OtherSpan(0)));
    }
}
