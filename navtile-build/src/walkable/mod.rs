//! Bakes ready navmeshes: triangles that already are the floor.
//!
//! The triangles are welded on the lattice and joined to their neighbours (`surface`). A welded
//! triangle is called a *facet*. The gaps and necks that rounding might close are found
//! (`narrows`). Each tile then groups its facets into layers that do not overlap themselves
//! (`layers`), and fits each layer's heights (`height_fit`).

pub(crate) mod height_fit;
pub(crate) mod layers;
mod narrows;
pub(crate) mod surface;

use std::sync::Arc;

use navtile_core::{Agent, DVec3, Fine, Overlay, Point, Settings, SettingsError, TileCoord};

use crate::flat::{FlatSource, share_tile_size};
use crate::limits::MAX_TILES;
use crate::options::HEIGHT_STEPS_PER_AGENT;
use crate::outlines::{Segment, round_sizes};
use crate::scratch::Scratch;
use crate::{BakeError, BakeOptions, Triangles};
use layers::{Detail, LayerCutter};
use narrows::Narrows;
use surface::WeldedMesh;

/// The default tile size gives the median edge about this many steps.
const STEPS_PER_EDGE: f64 = 32.0;
/// The least and the greatest default tile size, in heights of the agent.
const TILE_HEIGHTS: [f64; 2] = [1.0, 7.0];
/// The agent's height is divided into the first number of height steps. A tall level may coarsen
/// that as far as the second.
const HEIGHT_STEPS: [f64; 2] = [HEIGHT_STEPS_PER_AGENT, HEIGHT_STEPS_PER_AGENT / 10.0];
/// The height steps from the lowest vertex to the highest. A layer can hold a few more.
const HEIGHT_STEPS_PER_LEVEL: f64 = 60_000.0;

/// The lowest and the highest corner of a rectangle, in steps from the tile's origin.
pub(crate) type Rectangle = [Point; 2];

pub(crate) struct WalkableSource {
    settings: Settings,
    layout: Arc<Layout>,
}

/// The welded triangles. Nothing is eroded, so sizes that differ only in radius or slope share them.
pub(crate) struct Layout {
    surface: WeldedMesh,
    narrows: Narrows,
    bins: Bins,
}

/// Each tile with each facet that may meet it, sorted.
pub(crate) type Bins = Vec<(TileCoord, u32)>;

impl WalkableSource {
    pub fn for_sizes(triangles: &Triangles, sizes: &[BakeOptions]) -> Result<Vec<Self>, BakeError> {
        if triangles.is_empty() {
            return Err(BakeError::NoFloor("it has no triangles"));
        }
        let choose = |options: &BakeOptions| choose_settings(triangles, options);
        let mut sources = Vec::<Self>::new();
        for options in share_tile_size(sizes, |options| choose(options).map(|it| it.tile_size()))? {
            let settings = choose(&options)?;
            let is_alike = |other: &&Self| {
                other.settings.height_step() == settings.height_step()
                    && other.settings.agent().climb == settings.agent().climb
            };
            let layout = match sources.iter().find(is_alike) {
                Some(other) => Arc::clone(&other.layout),
                None => {
                    require_few_tiles(all_corners(triangles), &settings)?;
                    let surface = WeldedMesh::new(triangles, &settings)?;
                    let bins = bin_facets(&surface, &settings);
                    Arc::new(Layout::new(surface, bins))
                }
            };
            sources.push(Self { settings, layout });
        }
        Ok(sources)
    }
}

impl Layout {
    pub fn new(surface: WeldedMesh, bins: Bins) -> Self {
        Self { narrows: Narrows::new(&surface), surface, bins }
    }

    /// The tiles that may hold floor, sorted.
    pub fn coords(&self) -> impl Iterator<Item = TileCoord> {
        self.bins.chunk_by(|a, b| a.0 == b.0).map(|bin| bin[0].0)
    }

    /// Adds the layers of the tile at `coord` to the scratch's builder, which has begun it.
    pub fn add_layers(
        &self,
        settings: &Settings,
        coord: TileCoord,
        detail: Option<&dyn Detail>,
        scratch: &mut Scratch,
    ) {
        let Self { surface, narrows, bins } = self;
        let rest = &bins[bins.partition_point(|bin| bin.0 < coord)..];
        let facets: Vec<_> =
            rest.iter().take_while(|bin| bin.0 == coord).map(|bin| bin.1).collect();
        let (origin, span) = (settings.origin(coord), settings.span());
        LayerCutter { surface, narrows, detail, origin, span, scratch }.add_tile(&facets);
    }
}

pub(crate) fn bin_facets(surface: &WeldedMesh, settings: &Settings) -> Bins {
    let mut bins = Vec::new();
    for (facet, index) in surface.facets.iter().zip(0..) {
        squares(&facet.edges(), settings.fine_span(), 0, |[x, z]| {
            bins.push((TileCoord::new(x as i32, z as i32), index));
        });
    }
    bins.sort_unstable();
    bins
}

impl FlatSource for WalkableSource {
    fn settings(&self) -> &Settings {
        &self.settings
    }

    fn coords(&self) -> impl Iterator<Item = TileCoord> {
        self.layout.coords()
    }

    fn add_layers(&self, coord: TileCoord, scratch: &mut Scratch) -> Result<(), BakeError> {
        self.layout.add_layers(&self.settings, coord, None, scratch);
        Ok(())
    }

    fn why_empty(&self) -> BakeError {
        BakeError::NoFloor(
            "seen from above, no triangle is as wide as a step of the lattice: check the up axis, \
             the units and the tile size",
        )
    }
}

fn all_corners(triangles: &Triangles) -> impl Iterator<Item = [DVec3; 3]> {
    (0..triangles.len()).map(|index| triangles.corners(index))
}

fn plan_lengths([a, b, c]: [DVec3; 3]) -> [f64; 3] {
    [b - a, c - b, a - c].map(|edge| edge.with_y(0.0).length())
}

fn choose_settings(
    triangles: &Triangles,
    options: &BakeOptions,
) -> Result<Settings, SettingsError> {
    let refuse = |name, value, rule| Err(SettingsError::new(name, value, rule));
    if let Some(voxel) = options.voxel {
        return refuse("voxel", voxel, "left out for a ready navmesh, which has no voxels");
    }
    let agent = options.agent(Agent::POINT)?;
    let tile_size = options.tile_size.unwrap_or_else(|| {
        let mut lengths: Vec<_> = all_corners(triangles).flat_map(plan_lengths).collect();
        let median = *lengths.select_nth_unstable_by(triangles.len() * 3 / 2, f64::total_cmp).1;
        let [least, most] = TILE_HEIGHTS.map(|heights| heights * agent.height);
        let wanted =
            (median / STEPS_PER_EDGE * f64::from(Settings::DEFAULT_SPAN)).clamp(least, most);
        round_sizes().find(|&size| size <= wanted).unwrap_or(wanted)
    });

    let heights = all_corners(triangles).flatten().map(|corner| corner.y);
    let height_step = choose_height_step(heights, &agent)?;
    let settings = Settings::new(tile_size, Settings::DEFAULT_SPAN, height_step, agent)?;
    if agent.climb < 2.0 * (settings.step() + height_step) {
        let rule = "at least two steps and two height steps, or rounding would part slopes at \
                    the seams: raise it, or lower the tile size";
        return refuse("climb", agent.climb, rule);
    }
    Ok(settings)
}

/// A height step with which any layer can hold all of these heights.
pub(crate) fn choose_height_step(
    heights: impl Iterator<Item = f64>,
    agent: &Agent,
) -> Result<f64, SettingsError> {
    let refuse = |name, value, rule| Err(SettingsError::new(name, value, rule));
    let (low, high) =
        heights.fold((f64::MAX, f64::MIN), |(low, high), y| (y.min(low), y.max(high)));
    let [finest, coarsest] = HEIGHT_STEPS.map(|steps| agent.height / steps);
    let height_step = finest.max((high - low) / HEIGHT_STEPS_PER_LEVEL);
    if height_step > coarsest {
        let rule = "at most 3,333 times the agent's height: look for a stray vertex";
        return refuse("level's height", high - low, rule);
    }
    if high.abs() / height_step > f64::from(1 << 30) {
        return refuse("level's top", high, "within 2^30 height steps of 0");
    }
    Ok(height_step)
}

/// Refuses an absurd level from its area and its length alone, before anything is allocated.
pub(crate) fn require_few_tiles(
    triangles: impl Iterator<Item = [DVec3; 3]>,
    settings: &Settings,
) -> Result<(), BakeError> {
    let (tile_size, mut tiles) = (settings.tile_size(), 0_usize);
    for corners @ [a, b, c] in triangles {
        let longest = plan_lengths(corners).into_iter().fold(0.0, f64::max);
        if settings.length_to_fine(longest) > (Overlay::REACH / 2) as f64 {
            let rule = "at most 4,369 tiles long: raise the tile size, or look for a stray vertex";
            return Err(SettingsError::new("longest edge", longest, rule).into());
        }
        let area = (b - a).cross(c - a).y.abs() / 2.0;
        tiles = tiles.saturating_add(((area / tile_size + longest) / tile_size) as usize);
    }
    if tiles > MAX_TILES { Err(BakeError::TooManyTiles { tile_size }) } else { Ok(()) }
}

/// Visits, as `[column, row]`, at least the squares of a grid that are within `pad` of the convex
/// shape with these edges. Lengths are in sub-steps.
fn squares(edges: &[Segment], size: i64, pad: i64, mut each: impl FnMut([i64; 2])) {
    let bands = |low: i64, high: i64| (low - pad).div_euclid(size)..=(high + pad).div_euclid(size);
    let widen =
        |[low, high]: [Fine; 2], edge: &Segment| [low.lower(edge.low()), high.upper(edge.high())];
    let [low, high] = edges.iter().fold([edges[0].from; 2], widen);
    for column in bands(low.x, high.x) {
        let (left, right) = (column * size - pad, (column + 1) * size + pad);
        let near = edges.iter().filter(|edge| edge.low().x <= right && left <= edge.high().x);
        let (bottom, top) = near
            .map(|edge| edge.z_range(left, right).into_inner())
            .fold((high.z, low.z), |(bottom, top), (low, high)| (bottom.min(low), top.max(high)));
        bands(bottom, top).for_each(|row| each([column, row]));
    }
}
