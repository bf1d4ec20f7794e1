//! Ground of unequal costs: mud, roads, and a tile map of four terrains.

use std::ops::Range;

use anyhow::{Result, ensure};
use navtile::{Area, DVec2, Filter};

use crate::level::{Cell, Cells, Level, Patch, runs};
use crate::plan::{bounds, contains, direction, distance, plan, samples};

const MUD_SHARE: f64 = 0.2;
const MUD_SIDES: u32 = 8;

/// In metres.
const ROAD_SPACING: f64 = 128.0;
const ROAD_WIDTH: f64 = 5.0;

/// The tile map's terrains change over about this many cells.
const TERRAIN_SCALE: i32 = 12;
/// The levels of noise that part the four terrains into about equal shares.
const TERRAIN_STEPS: [f64; 3] = [0.34, 0.5, 0.66];

/// How far a baked border between areas may be from its patch's, in metres.
const BORDER_ERROR: f64 = 0.7;

/// The filter that gives these costs to the ground and to the areas from 1 on.
pub fn filter(costs: &[f64]) -> Result<Filter> {
    let mut areas = (0..).map(Area).zip(costs);
    Ok(areas.try_fold(Filter::new(), |filter, (area, &cost)| filter.costing(area, cost))?)
}

/// Round patches of area 1 with these radii in metres, as many as cover a fifth of the level.
pub fn mud(level: &Level, radii: Range<f64>) -> Vec<Patch> {
    let [low, high] = extent(level);
    let mut random = fastrand::Rng::with_seed(4);
    // Patches that fall at random overlap, so their areas must add up to more than they cover.
    let mut area_left = -libm::log(1.0 - MUD_SHARE) * (high - low).element_product();
    let mut patches = Vec::new();
    while area_left > 0.0 {
        let centre = low + (high - low) * DVec2::new(random.f64(), random.f64());
        let (radius, turn) = (radii.start + random.f64() * (radii.end - radii.start), random.f64());
        let sides = f64::from(MUD_SIDES);
        let corner = |side| centre + radius * direction(turn + f64::from(side) / sides);
        patches.push(Patch::new((0..MUD_SIDES).map(corner), Area(1)));
        area_left -= sides / 2.0 * radius * radius * direction(1.0 / sides).y;
    }
    patches
}

/// Straight roads of area 1, between the junctions of an irregular lattice.
pub fn roads(level: &Level) -> Vec<Patch> {
    let [low, high] = extent(level);
    let across = ((high - low).max_element() / ROAD_SPACING).ceil() as i32;
    let junction = |cell: Cell| {
        let shift = DVec2::new(noise(cell, 0), noise(cell, 1));
        low + ROAD_SPACING * (DVec2::from(cell.map(f64::from)) + 0.25 + 0.5 * shift)
    };
    let lattice = Cells::open(across);
    let stretches = lattice.all().flat_map(|[x, z]| [[[x, z], [x + 1, z]], [[x, z], [x, z + 1]]]);
    let road = |ends: [Cell; 2]| {
        let [from, to] = ends.map(junction);
        let along = ROAD_WIDTH / 2.0 * (to - from).normalize();
        let (from, to, side) = (from - along, to + along, along.perp());
        Patch::new([from - side, to - side, to + side, from + side], Area(1))
    };
    stretches.map(road).collect()
}

/// Gives each cell the ground or one of the areas from 1 to 3, in blobs.
pub fn tile_map(cells: &Cells) -> Vec<Patch> {
    let terrain = |cell: Cell| {
        let [x, z] = cell.map(|at| at / TERRAIN_SCALE);
        let [u, v] = cell.map(|at| f64::from(at % TERRAIN_SCALE) / f64::from(TERRAIN_SCALE));
        let row = |z| (1.0 - u) * noise([x, z], 0) + u * noise([x + 1, z], 0);
        let value = (1.0 - v) * row(z) + v * row(z + 1);
        TERRAIN_STEPS.partition_point(|&step| step < value) as u8
    };
    let corner = |x, z| DVec2::new(f64::from(x), f64::from(z));
    let mut patches = Vec::new();
    for area in 1..=TERRAIN_STEPS.len() as u8 {
        for z in 0..cells.depth {
            for [from, to] in runs(cells.width, |x| terrain([x, z]) == area) {
                patches.push(Patch::rectangle(corner(from, z), corner(to, z + 1), Area(area)));
            }
        }
    }
    patches
}

/// Checks the `cost` that a side gives for a path against the patches themselves. Near a border
/// between areas, either area's cost is right.
pub fn check_cost(patches: &[Patch], filter: &Filter, path: &[[f64; 3]], cost: f64) -> Result<()> {
    let (mut least, mut most) = (0.0, 0.0);
    for (&a, &b) in path.iter().zip(&path[1..]) {
        let leg = [plan(a), plan(b)];
        let [low, high] = bounds(leg);
        let is_near = |patch: &&Patch| patch.meets(low - BORDER_ERROR, high + BORDER_ERROR);
        let near = Vec::from_iter(patches.iter().filter(is_near));
        let cost_at = |at| {
            let top = near.iter().rfind(|it| it.meets(at, at) && contains(&it.ring, at));
            filter.cost(top.map_or(Area::GROUND, |patch| patch.area))
        };
        let points = samples(leg, 0.5);
        let piece = distance(a, b) / points.len() as f64;
        for point in points {
            let probes = [[0, 0], [-1, -1], [-1, 1], [1, -1], [1, 1]];
            let costs =
                probes.map(|it| cost_at(point + BORDER_ERROR * DVec2::from(it.map(f64::from))));
            least += piece * costs.into_iter().fold(f64::INFINITY, f64::min);
            most += piece * costs.into_iter().fold(0.0, f64::max);
        }
    }
    let is_right = (0.99 * least - 1.0..=1.01 * most + 1.0).contains(&cost);
    ensure!(is_right, "the path is said to cost {cost}, but costs from {least} to {most}");
    Ok(())
}

fn extent(level: &Level) -> [DVec2; 2] {
    bounds(level.triangles.as_flattened().iter().map(|corner| plan(corner.map(f64::from))))
}

/// A fixed number from 0 to 1 for each cell and channel.
fn noise([x, z]: Cell, channel: u64) -> f64 {
    fastrand::Rng::with_seed((x as u64) << 40 | (z as u64) << 8 | channel).fork().f64()
}
