//! The voxel size and the agent's measures in voxels, which Recast keeps in `rcConfig`.

use navtile_core::{Agent, Settings, SettingsError, TileCoord};

use super::mark_slopes;
use crate::options::HEIGHT_STEPS_PER_AGENT;
use crate::{BakeOptions, SlopeAreas};

/// Voxels along a tile whose size is not given.
const DEFAULT_VOXELS: f64 = 120.0;

/// The widest radius, in voxels. It bounds the apron.
const MAX_RADIUS: f64 = 64.0;

/// The most voxels that the climb counts for, where it is a distance in plan. It bounds the apron
/// too.
const MAX_CLIMB_RUN: f64 = 32.0;

/// An agent that takes only gentle ramps still takes stairs of this many degrees.
const MIN_STAIR_SLOPE: f64 = 45.0;

/// How much steeper than the slope stairs may be, in degrees.
const STAIR_ALLOWANCE: f64 = 6.5;

/// Stairs are followed this many climbs each way. That tells 60° from 51° at any angle in plan.
const STAIR_REACH: f64 = 1.6;

/// This tolerance absorbs the rounding error of a quotient that is meant to be whole.
const ROUNDING: f64 = 1e-9;

/// How tiles are cut into voxels.
#[derive(Clone, Copy, Debug)]
pub(super) struct VoxelConfig {
    /// The width of a voxel, in world units.
    pub voxel: f64,
    /// Voxels along a tile.
    pub voxels: usize,
    /// Steps along a voxel.
    pub steps: u8,
    /// Voxels beyond each side of a tile that bear on its floor.
    pub apron: usize,
    /// Voxels beyond the apron that may decide whether floor on a seam is a speck.
    pub speck_reach: usize,
    /// The unit of heights, in world units.
    pub height_step: f64,
    /// The least headroom that any of the agents needs, in height steps.
    pub headroom: i32,
    /// The tangent of the steepest floor, squared.
    pub steepest: f64,
    pub slope_areas: SlopeAreas,
    /// The voxels each way over which the slope is averaged, or zero if no area depends on it.
    pub slope_reach: usize,
}

/// An agent, in voxels and height steps.
#[derive(Clone, Debug)]
pub(super) struct VoxelAgent {
    pub settings: Settings,
    pub height: i32,
    pub climb: i32,
    /// The radius, in voxels: at least one.
    pub radius: f64,
    /// The agent's disc as a table: for each distance in x from the centre, the number of rows that
    /// it covers from the centre's row outward.
    pub disc: [u8; 256],
    /// The apron that this agent needs.
    pub apron: usize,
    /// The most that a slope rises from one voxel to the next, in height steps. More is a step.
    pub floor_rise: f64,
    pub stairs: StairLimit,
    /// A line across a steep face rises at least this much for each voxel, in height steps.
    pub bevel_rise: f64,
    /// The most steep voxels that a step or a groove may have in a line.
    pub bevel_width: usize,
    /// The agent's diameter, in whole voxels. An island that fits within it is dropped.
    pub speck_width: usize,
}

/// The steepest stairs that an agent takes.
#[derive(Clone, Copy, Debug)]
pub(super) struct StairLimit {
    /// The rise for each voxel, in height steps.
    pub rise: f64,
    /// How far one step may stand out from that, in height steps.
    pub step: f64,
    /// How far a flight is followed each way, in voxels.
    pub reach: f64,
}

impl VoxelConfig {
    /// Chooses the voxels that `agents` share, and measures each agent in them. There must be at
    /// least one agent.
    pub fn new(
        options: &BakeOptions,
        agents: &[Agent],
    ) -> Result<(Self, Vec<VoxelAgent>), SettingsError> {
        for agent in agents {
            agent.validate()?;
            let rule = "the same for all agents of one bake";
            SettingsError::require("slope", agent.slope, agent.slope == agents[0].slope, rule)?;
        }
        let least =
            |measure: fn(&Agent) -> f64| agents.iter().map(measure).fold(f64::MAX, f64::min);
        let (tile_size, voxels) = divide(options, least(default_voxel))?;
        let voxel = tile_size / voxels as f64;
        let height = least(|agent| agent.height);
        SettingsError::require("voxel", voxel, voxel <= height, "at most the agent's height")?;
        let (steps, height_step) = (u8::MAX / voxels as u8, height / HEIGHT_STEPS_PER_AGENT);
        let in_voxels = |&agent: &Agent| {
            let is_in_reach = agent.radius / voxel - ROUNDING <= MAX_RADIUS;
            if options.voxel.is_some() {
                let rule = "at least 1/64 of the agent's radius";
                SettingsError::require("voxel", voxel, is_in_reach, rule)?;
            }
            let rule = "at most 64 voxels: check the units, the height and the tile size";
            SettingsError::require("radius", agent.radius, is_in_reach, rule)?;
            let settings = Settings::new(tile_size, steps * voxels as u8, height_step, agent)?;
            VoxelAgent::new(settings, voxel)
        };
        let mut sizes: Vec<VoxelAgent> = agents.iter().map(in_voxels).collect::<Result<_, _>>()?;
        let slope_areas = options.slope_areas;
        slope_areas.require_below(agents[0].slope, "below the agent's slope")?;
        let slope_reach = mark_slopes::reach(&slope_areas, height / voxel);
        sizes.iter_mut().for_each(|size| size.apron = size.apron.max(2 * slope_reach));
        let tangent = libm::tan(agents[0].slope.to_radians());
        let config = Self {
            voxel,
            voxels,
            steps,
            apron: sizes.iter().map(|in_voxels| in_voxels.apron).max().unwrap_or(0),
            speck_reach: sizes.iter().map(|in_voxels| in_voxels.speck_width + 1).max().unwrap_or(0),
            height_step,
            headroom: HEIGHT_STEPS_PER_AGENT as i32,
            // A ramp drawn at just the limit, and saved in single precision, is still floor.
            steepest: tangent * tangent * (1.0 + 1e-4) + 1e-10,
            slope_areas,
            slope_reach,
        };
        Ok((config, sizes))
    }

    /// Voxels along a tile with its apron.
    pub fn width(&self) -> usize {
        self.voxels + 2 * self.apron
    }

    /// The first voxel of a tile's apron.
    pub fn origin(&self, tile: TileCoord) -> [i64; 2] {
        [tile.x, tile.z].map(|at| i64::from(at) * self.voxels as i64 - self.apron as i64)
    }

    /// How near to a tile a triangle must come to bear on it, in voxels. A wall on the apron's
    /// border may count as inside.
    pub fn margin(&self) -> f64 {
        self.apron as f64 + 0.25
    }

    /// How near to a tile a change of the level must come to change it, in voxels.
    pub fn influence(&self) -> f64 {
        self.margin() + self.speck_reach as f64
    }

    pub fn tile_size(&self) -> f64 {
        self.voxel * self.voxels as f64
    }
}

impl VoxelAgent {
    fn new(settings: Settings, voxel: f64) -> Result<Self, SettingsError> {
        let agent = *settings.agent();
        let radius = (agent.radius / voxel - ROUNDING).max(1.0);
        let [height, climb] = [agent.height, agent.climb].map(|y| y / settings.height_step());
        let rule = "at most 1,000 times the shortest agent's";
        SettingsError::require("height", agent.height, height <= 2e5, rule)?;
        let rows = |x: usize| (radius * radius - (x * x) as f64).max(0.0).sqrt().ceil() as u8;
        let height = (height - ROUNDING).ceil() as i32;
        let climb = ((climb + ROUNDING) as i32).min(height - 1);
        let climb_run = (agent.climb / voxel - ROUNDING).clamp(0.0, MAX_CLIMB_RUN);
        let tangent = |degrees: f64| libm::tan(degrees.min(89.9).to_radians());
        let rise = |degrees: f64| tangent(degrees) * voxel / settings.height_step();
        let stair_slope = agent.slope.max(MIN_STAIR_SLOPE);
        // A groove has two faces, and a row of voxels may cross them at 45°.
        let bevel_width =
            2.0 * std::f64::consts::SQRT_2 * climb_run / tangent(agent.slope).max(0.2);
        Ok(Self {
            settings,
            height,
            climb,
            radius,
            disc: std::array::from_fn(rows),
            // The apron must hold the agent's disc, and one more voxel to tell whether the floor at
            // the disc's edge is a ledge. It must also hold a step's sloping face.
            apron: (usize::from(rows(0)) + 1).max(climb_run.ceil() as usize),
            // Heights are rounded, so each comparison of two gets some slack.
            floor_rise: rise(stair_slope) + 1.5,
            stairs: StairLimit {
                rise: rise(stair_slope + STAIR_ALLOWANCE),
                step: f64::from(climb) + 1.5,
                reach: STAIR_REACH * climb_run,
            },
            // One of four lines is within 22.5° of the fall line, even where two faces meet.
            bevel_rise: 0.6 * rise(agent.slope),
            bevel_width: bevel_width.ceil() as usize,
            // A close-up is two voxels wider than twice this, and has at most 255.
            speck_width: ((2.0 * radius + 1e-6) as usize).min(126),
        })
    }
}

/// A third of the radius, within bounds that keep very thin and very wide agents sensible.
fn default_voxel(agent: &Agent) -> f64 {
    let thirds = (agent.radius / 3.0).clamp(agent.height / 36.0, agent.height / 2.0);
    // A whole number of voxels to the radius wastes no floor.
    if agent.radius < thirds {
        thirds
    } else {
        agent.radius / (agent.radius / thirds + ROUNDING).floor()
    }
}

/// The tile size, and the number of voxels along it.
fn divide(options: &BakeOptions, default_voxel: f64) -> Result<(f64, usize), SettingsError> {
    for (name, length) in [("voxel", options.voxel), ("tile size", options.tile_size)] {
        let length = length.unwrap_or(1.0);
        SettingsError::require(name, length, (1e-9..=1e9).contains(&length), "from 1e-9 to 1e9")?;
    }
    let voxel = options.voxel.unwrap_or(default_voxel);
    let Some(tile_size) = options.tile_size else {
        return Ok((voxel * DEFAULT_VOXELS, DEFAULT_VOXELS as usize));
    };
    let exact = tile_size / voxel;
    let voxels = if options.voxel.is_some() {
        let whole = (exact - exact.round()).abs() <= 1e-6 * exact;
        SettingsError::require("tile size", tile_size, whole, "a whole number of voxels")?;
        exact.round()
    } else {
        // A tile too large for the usual voxel gets a coarser one, up to about the radius.
        let voxels = (exact - ROUNDING).ceil();
        if voxels <= 3.0 * 255.0 { voxels.clamp(4.0, 255.0) } else { voxels }
    };
    let rule = "from 4 to 255 voxels: change it or the voxel";
    SettingsError::require("tile size", tile_size, (4.0..=255.0).contains(&voxels), rule)?;
    Ok((tile_size, voxels as usize))
}
