//! Finds which layers of a tile can come within the agent's climb of each other at all.
//!
//! Steep storeys span the same heights, so their ranges do not tell them apart, but planes above
//! and below each one do.

use super::{Layer, Tile};
use crate::{Fine, Heights, Settings, Vertex};

/// Two parallel planes that enclose a layer, as fine heights at the four corners of its tile, and
/// the layer's own range.
struct Slab {
    bottom: [i64; 4],
    top: [i64; 4],
    range: [i64; 2],
}

impl Slab {
    fn new(heights: &Heights, span: u8) -> Self {
        let corners = [(0, 0), (span, 0), (0, span), (span, span)].map(|(x, z)| Vertex::new(x, z));
        let [origin, x_end, z_end, _] = corners.map(|corner| heights.at(corner.into()));
        let plane = |Vertex { x, z }| {
            let rise = (x_end - origin) * i64::from(x) + (z_end - origin) * i64::from(z);
            origin + rise / i64::from(span)
        };
        let (mut below, mut above) = (0, 0);
        for (vertex, y) in heights.triangles(span).flatten() {
            below = below.min(y * Fine::PER_STEP - plane(vertex));
            above = above.max(y * Fine::PER_STEP - plane(vertex));
        }
        // The plane is rounded here, and so is each height when it is looked up.
        const ROUNDING: i64 = 2;
        Self {
            bottom: corners.map(|corner| plane(corner) + below - ROUNDING),
            top: corners.map(|corner| plane(corner) + above + ROUNDING),
            range: heights.range().map(|y| i64::from(y) * Fine::PER_STEP),
        }
    }

    /// Whether it is everywhere more than `climb` above `other`.
    fn clears(&self, other: &Self, climb: i64) -> bool {
        self.range[0] - other.range[1] > climb
            || (0..4).all(|corner| self.bottom[corner] - other.top[corner] > climb)
    }
}

/// For each layer, the others that may come within the climb of it.
#[derive(Debug, Default)]
pub(crate) struct Rivals {
    /// A row of bits for each layer. A tile of few layers has no rows, and all of them count as
    /// rivals, since that is quicker.
    rows: Vec<[u64; Tile::MAX_LAYERS / 64]>,
}

impl Rivals {
    pub fn new(settings: &Settings, layers: &[Layer]) -> Self {
        if layers.len() <= Tile::MAX_PILED_LAYERS {
            return Self::default();
        }
        let climb = settings.height_to_fine(settings.agent().climb);
        let slabs = Vec::from_iter(layers.iter().map(|it| Slab::new(&it.heights, settings.span())));
        let mut rows = vec![[0; _]; layers.len()];
        for (a, b) in (0..layers.len()).flat_map(|a| (0..=a).map(move |b| (a, b))) {
            if !slabs[a].clears(&slabs[b], climb) && !slabs[b].clears(&slabs[a], climb) {
                rows[a][b / 64] |= 1 << (b % 64);
                rows[b][a / 64] |= 1 << (a % 64);
            }
        }
        Self { rows }
    }

    /// Whether two layers may come within the climb. Each is its own rival.
    #[inline]
    pub fn contains(&self, a: usize, b: usize) -> bool {
        self.rows.get(a).is_none_or(|row| row[b / 64] >> (b % 64) & 1 == 1)
    }

    /// Whether a layer may have more than `count` rivals, with itself.
    #[inline]
    pub fn may_exceed(&self, layer: usize, count: usize) -> bool {
        let total =
            |row: &[u64; _]| row.iter().map(|bits| bits.count_ones() as usize).sum::<usize>();
        self.rows.get(layer).is_none_or(|row| total(row) > count)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Agent;

    #[test]
    fn layers_that_come_within_the_climb_are_rivals() {
        let settings = Settings::new(16.0, 12, 0.01, Agent::PERSON).unwrap();
        let climb = settings.height_to_fine(settings.agent().climb);
        let mut rng = fastrand::Rng::with_seed(1);
        let layer = |storey: i32| {
            let places = [(0, 0), (12, 0), (0, 12), (12, 12), (rng.u8(1..12), rng.u8(1..12))];
            let samples = places.map(|(x, z)| {
                let slope = 100 * i32::from(x) - 70 * i32::from(z);
                (Vertex::new(x, z), 10 * storey + slope + rng.i32(0..=storey % 3 * 40))
            });
            Layer { heights: Heights::triangulated(12, &samples, &[]).unwrap() }
        };
        let layers = Vec::from_iter((0..70).map(layer));
        let rivals = Rivals::new(&settings, &layers);
        for (a, b) in (0..70).flat_map(|a| (0..70).map(move |b| (a, b))) {
            let mut points = (0..13 * 13).map(|k| Fine::from(Vertex::new(k % 13, k / 13)));
            let gap = |at| (layers[a].heights.at(at) - layers[b].heights.at(at)).abs();
            assert!(rivals.contains(a, b) || points.all(|at| gap(at) > climb), "{a} and {b}");
            assert!(a.abs_diff(b) < 45 || !rivals.contains(a, b), "{a} and {b}");
        }
    }
}
