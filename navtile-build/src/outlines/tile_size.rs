//! Chooses a tile size for outlines.

use navtile_core::{DVec2, Settings};

use crate::level::FlatPolygon;

/// The level's extent is at least this many steps.
const STEPS_PER_EXTENT: f64 = 1000.0;
/// The steps wanted along a middling edge, and across the floor's mean width.
const STEPS_PER_DETAIL: f64 = 16.0;
/// The steps wanted along the agent's radius.
const STEPS_PER_RADIUS: f64 = 8.0;
/// The tiles that finer steps may cost, beyond one for each edge of the level.
const SPARE_TILES: f64 = 4096.0;
/// A tile is at least this many radii wide, because a smaller one spends most of its time on its
/// apron.
const MIN_RADII_PER_TILE: f64 = 4.0;

/// The largest round tile size that resolves the floors' detail and the radius, short of costing
/// far more tiles than the level has edges.
pub(super) fn default_tile_size(floors: &[FlatPolygon], radius: f64) -> f64 {
    let edges = || floors.iter().flat_map(FlatPolygon::edges);
    let low = edges().fold(DVec2::INFINITY, |low, [a, _]| low.min(a));
    let high = edges().fold(DVec2::NEG_INFINITY, |high, [a, _]| high.max(a));
    let lengths = sorted(edges().map(|[a, b]| a.distance(b)));
    let perimeter: f64 = lengths.iter().sum();
    let area: f64 = sorted(floors.iter().map(FlatPolygon::area)).iter().sum();

    let detail = lengths[lengths.len() / 2].min(2.0 * area / perimeter);
    let for_radius = if radius > 0.0 { radius / STEPS_PER_RADIUS } else { f64::INFINITY };
    let span = f64::from(Settings::DEFAULT_SPAN);
    let wanted = span * for_radius.min(detail / STEPS_PER_DETAIL);
    let largest = span * (high - low).max_element() / STEPS_PER_EXTENT;
    let affordable = |size: f64| {
        let tiles = area / (size * size) + perimeter / size;
        tiles <= SPARE_TILES + lengths.len() as f64 && size >= MIN_RADII_PER_TILE * radius
    };

    let mut sizes = round_sizes().skip_while(|&size| size > largest);
    let mut size = sizes.next().unwrap_or(largest);
    while let Some(smaller) = sizes.next().filter(|&next| size > wanted && affordable(next)) {
        size = smaller;
    }
    size
}

/// Sorts the values, so that their sum does not depend on the order of the level's parts.
fn sorted(values: impl Iterator<Item = f64>) -> Vec<f64> {
    let mut values: Vec<_> = values.collect();
    values.sort_unstable_by(f64::total_cmp);
    values
}

/// Descending sizes whose steps are 1, 2.5 or 5 times a power of ten, so that round coordinates
/// lie on the lattice.
pub(crate) fn round_sizes() -> impl Iterator<Item = f64> {
    (-12..=10_i32).rev().flat_map(|exponent| {
        let power = 10_u64.pow(exponent.unsigned_abs()) as f64;
        [24.0, 12.0, 6.0].map(|size| if exponent < 0 { size / power } else { size * power })
    })
}
