//! What the caller may choose about a bake.

use navtile_core::{Agent, Settings, SettingsError};

use crate::{Level, SlopeAreas};

/// The choices of a bake. Each one left at `None` follows from the level and from the others.
///
/// Lengths are in world units.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct BakeOptions {
    /// How far the agent's centre stays from walls. Defaults to 0.4, or to 0 for a flat level.
    pub radius: Option<f64>,
    /// The headroom that the agent needs. Defaults to 1.8.
    pub height: Option<f64>,
    /// The highest step that the agent takes. Defaults to 0.5 for each 1.8 of its height.
    pub climb: Option<f64>,
    /// The steepest ground that the agent walks, in degrees. Defaults to 45.
    pub slope: Option<f64>,
    /// The width of a tile. For a grid it is a whole number of cells from 1 to 255, by default 30,
    /// or fewer if that keeps a door of one cell open.
    /// For outlines it is 240 steps of the lattice, by default fine enough for their detail.
    /// For triangles it is from 4 to 255 voxels, by default 120.
    pub tile_size: Option<f64>,
    /// The width of a voxel, by default a third of the radius. Flat levels have none, and refuse
    /// it.
    pub voxel: Option<f64>,
    /// Generates one-way links down ledges of up to this height, in a 3D level. See
    /// [`Tile::generated_links`](navtile_core::Tile::generated_links).
    pub drop: Option<f64>,
    /// Generates two-way links over gaps of up to this width, between the true edges of floors that
    /// are within the climb of each other.
    pub jump: Option<f64>,
    /// The areas of steep floor, by default none. Only a level that is baked through voxels can
    /// have them.
    pub slope_areas: SlopeAreas,
}

/// Heights are stored to a centimetre for a person, and in proportion for other agents.
pub(crate) const HEIGHT_STEPS_PER_AGENT: f64 = 180.0;

impl BakeOptions {
    /// The agent that these options choose for `level`, with the defaults filled in.
    pub fn agent_for(&self, level: &Level) -> Result<Agent, SettingsError> {
        self.agent(if matches!(level, Level::Triangles(_)) { Agent::PERSON } else { Agent::POINT })
    }

    pub(crate) fn with_agent(&self, agent: &Agent) -> Self {
        Self {
            radius: Some(agent.radius),
            height: Some(agent.height),
            climb: Some(agent.climb),
            slope: Some(agent.slope),
            ..*self
        }
    }

    /// The chosen agent, with `usual` filling the gaps.
    pub(crate) fn agent(&self, usual: Agent) -> Result<Agent, SettingsError> {
        let height = self.height.unwrap_or(usual.height);
        let agent = Agent {
            radius: self.radius.unwrap_or(usual.radius),
            height,
            climb: self.climb.unwrap_or(usual.climb * (height / usual.height)),
            slope: self.slope.unwrap_or(usual.slope),
        };
        agent.validate().map(|()| agent)
    }

    /// The settings of a flat level on the given lattice.
    pub(crate) fn flat_settings(
        &self,
        tile_size: f64,
        span: u8,
    ) -> Result<Settings, SettingsError> {
        if let Some(value) = self.voxel {
            let rule = "left out for a flat level, whose precision follows the tile size";
            return Err(SettingsError::new("voxel", value, rule));
        }
        let agent = self.agent(Agent::POINT)?;
        Settings::new(tile_size, span, agent.height / HEIGHT_STEPS_PER_AGENT, agent)
    }
}
