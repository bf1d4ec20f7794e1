//! Chooses the lattice of outlines.

use navtile_core::{Agent, DVec2, Settings, SettingsError};

use crate::level::{FlatPolygon, Pixels};
use crate::{BakeOptions, Outlines};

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
/// For an agent of no width, the steps wanted along its height. They stand for its body's size.
const STEPS_PER_HEIGHT: f64 = 18.0;
/// The default step grows rather than make more tiles than this.
const MAX_DEFAULT_TILES: f64 = (1 << 20) as f64;
/// The relative error allowed for in lengths that were written as decimals.
const SLACK: f64 = 1e-9;

/// The steps along a tile map's radius. They keep a door of one cell open up to a radius of 0.45
/// cells, although the radius rounds up to a step on each side.
const PIXEL_STEPS_PER_RADIUS: f64 = 10.0;
/// The steps to a pixel that are tried, so that a tile map's corners lie on the lattice.
const STEPS_PER_PIXEL: [f64; 3] = [1.0, 2.0, 4.0];
/// The tiles that such fractions of a pixel may cost.
const MAX_FRACTION_TILES: f64 = (1 << 16) as f64;

const SPAN: f64 = Settings::DEFAULT_SPAN as f64;

/// Gives the settings for a level, and a warning if it is too large for the step that it needs.
pub(super) fn choose_lattice(
    outlines: &Outlines,
    options: &BakeOptions,
) -> Result<(Settings, Option<String>), SettingsError> {
    if let Some(size) = options.tile_size {
        let span = outlines.pixels.and_then(|pixels| span_for_cells(size / pixels.cell_size));
        return Ok((options.flat_settings(size, span.unwrap_or(Settings::DEFAULT_SPAN))?, None));
    }
    let (agent, floor) = (options.agent(Agent::POINT)?, FloorMeasures::new(&outlines.floors));
    let (needed, size) = match outlines.pixels {
        Some(pixels) => {
            let needed = size_for_pixels(outlines, pixels, &floor, agent.radius);
            let doubled = std::iter::successors(Some(needed), |size| Some(2.0 * size));
            (needed, doubled.take(64).find(|&size| floor.tiles(size) <= MAX_DEFAULT_TILES))
        }
        None => {
            let needed = SPAN * step_for_agent(&agent) * (1.0 + SLACK);
            let largest = size_for_detail(&floor, agent.radius);
            let smaller = round_sizes().skip_while(|&size| size >= largest);
            let mut size = largest;
            for next in smaller.take_while(|&next| floor.tiles(next) <= MAX_DEFAULT_TILES) {
                if size > needed {
                    size = next;
                }
            }
            (needed, Some(size))
        }
    };
    let settings = options.flat_settings(size.unwrap_or(needed), Settings::DEFAULT_SPAN)?;
    let warning = (settings.tile_size() > needed).then(|| {
        format!(
            "the step is {}, because a finer one would make over {MAX_DEFAULT_TILES} tiles; ways that \
             are under three steps wider than the agent may close: check the units, or give a tile size",
            settings.step()
        )
    });
    Ok((settings, warning))
}

/// The measures of a level's floors, summed without regard to overlaps.
struct FloorMeasures {
    /// The longer side of their bounding box.
    extent: f64,
    /// Sorted.
    edge_lengths: Vec<f64>,
    perimeter: f64,
    area: f64,
}

impl FloorMeasures {
    fn new(floors: &[FlatPolygon]) -> Self {
        let edges = || floors.iter().flat_map(FlatPolygon::edges);
        let low = edges().fold(DVec2::INFINITY, |low, [a, _]| low.min(a));
        let high = edges().fold(DVec2::NEG_INFINITY, |high, [a, _]| high.max(a));
        let edge_lengths = sorted(edges().map(|[a, b]| a.distance(b)));
        Self {
            extent: (high - low).max_element(),
            perimeter: edge_lengths.iter().sum(),
            area: sorted(floors.iter().map(FlatPolygon::size)).iter().sum(),
            edge_lengths,
        }
    }

    /// About how many tiles of this size hold floor.
    fn tiles(&self, size: f64) -> f64 {
        self.area / (size * size) + self.perimeter / size
    }
}

/// The coarsest step at which obstacles that are added later leave the agent's ways open.
fn step_for_agent(agent: &Agent) -> f64 {
    if agent.radius > 0.0 {
        agent.radius / STEPS_PER_RADIUS
    } else {
        agent.height / STEPS_PER_HEIGHT
    }
}

/// The largest round tile size that resolves the floors' detail, short of costing far more tiles
/// than the level has edges.
fn size_for_detail(floor: &FloorMeasures, radius: f64) -> f64 {
    let lengths = &floor.edge_lengths;
    let detail = lengths[lengths.len() / 2].min(2.0 * floor.area / floor.perimeter);
    let wanted = SPAN * (detail / STEPS_PER_DETAIL);
    let largest = SPAN * floor.extent / STEPS_PER_EXTENT;
    let affordable = |size: f64| {
        floor.tiles(size) <= SPARE_TILES + lengths.len() as f64
            && size >= MIN_RADII_PER_TILE * radius
    };

    let mut sizes = round_sizes().skip_while(|&size| size > largest);
    let mut size = sizes.next().unwrap_or(largest);
    while let Some(smaller) = sizes.next().filter(|&next| size > wanted && affordable(next)) {
        size = smaller;
    }
    size
}

/// The tile size whose step is a pixel, halved as often as the corners and the radius need.
fn size_for_pixels(outlines: &Outlines, pixels: Pixels, floor: &FloorMeasures, radius: f64) -> f64 {
    let polygons = outlines.floors.iter().chain(&outlines.obstacles).chain(&outlines.terrain);
    let corners = polygons.flat_map(|polygon| &polygon.rings).chain(&outlines.fences).flatten();
    let mut step = pixels.size;
    for finer in STEPS_PER_PIXEL.map(|steps| pixels.size / steps) {
        let is_exact = corners.clone().flat_map(DVec2::to_array).all(|at| is_whole(at / step));
        if !is_exact && floor.tiles(SPAN * finer) <= MAX_FRACTION_TILES {
            step = finer;
        }
    }
    while radius > 0.0 && step > radius / PIXEL_STEPS_PER_RADIUS {
        step /= 2.0;
    }
    SPAN * step
}

/// The most steps along a tile of this many cells that make a cell a whole number of steps.
fn span_for_cells(cells: f64) -> Option<u8> {
    let spans = Settings::DEFAULT_SPAN / 2..=Settings::DEFAULT_SPAN;
    spans.rev().find(|&span| is_whole(f64::from(span) / cells))
}

fn is_whole(value: f64) -> bool {
    (value - value.round()).abs() <= SLACK * value.abs().max(1.0)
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
