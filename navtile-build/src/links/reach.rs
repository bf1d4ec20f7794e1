//! The measures of drops and jumps, which follow from the options and the agent.

use navtile_core::{Settings, SettingsError};

use crate::BakeOptions;

/// A link ends at most this many tiles from the one that it starts in.
const MAX_TILES: f64 = 8.0;

/// A cliff of 60° leans out by this share of its height. A drop clears that, for a few body heights.
pub(super) const CLIFF_RUN: f64 = 0.6;

/// All lengths are in world units.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Reach {
    /// The deepest drop and the widest jump. Zero means none.
    pub(super) drop: f64,
    pub(super) jump: f64,
    pub(super) radius: f64,
    pub(super) height: f64,
    pub(super) climb: f64,
    /// The rise of the steepest floor over a unit of length.
    pub(super) gradient: f64,
    pub(super) step: f64,
    /// The radius that must be clear along a link. It is just under what the mesh keeps from walls.
    pub(super) body: f64,
    /// The mesh's heights are within this of the true floor's.
    pub(super) height_error: f64,
    /// The mesh ends at most this far from the true edge of a floor.
    pub(super) margin: f64,
    /// No link is longer than this in plan.
    pub(super) length: f64,
    /// Links between the same two floors are at least this far apart.
    pub(super) spacing: f64,
    pub(super) tiles: i32,
}

impl Reach {
    /// Gives nothing if the options ask for no links. Only a level that `has_voxels` can have any.
    pub fn new(
        options: &BakeOptions,
        settings: &Settings,
        has_voxels: bool,
    ) -> Result<Option<Self>, SettingsError> {
        let given = [("drop", options.drop), ("jump", options.jump)];
        for (name, value) in given.into_iter().filter_map(|(name, value)| Some((name, value?))) {
            if !(0.0..f64::INFINITY).contains(&value) {
                return Err(SettingsError::new(name, value, "finite and at least 0"));
            } else if value > 0.0 && !has_voxels {
                return Err(SettingsError::new(
                    name,
                    value,
                    "left out for a flat or walkable level, which has no ledges",
                ));
            }
        }
        let [drop, jump] = given.map(|it| it.1.unwrap_or(0.0));
        let (agent, step) = (settings.agent(), settings.step());
        let margin = 3.0 * agent.radius + 4.0 * step;
        let run = (CLIFF_RUN * drop).min(2.0 * agent.height);
        let length = jump.max(run) + 2.0 * margin;
        let tiles = ((length + margin) / settings.tile_size()).ceil();
        if drop == 0.0 && jump == 0.0 {
            return Ok(None);
        } else if tiles > MAX_TILES {
            let (name, value) = if jump > run { ("jump", jump) } else { ("drop", drop) };
            return Err(SettingsError::new(
                name,
                value,
                "small enough for a link to end within 8 tiles",
            ));
        }
        Ok(Some(Self {
            drop,
            jump,
            radius: agent.radius,
            height: agent.height,
            climb: agent.climb,
            gradient: libm::tan(agent.slope.min(80.0).to_radians()),
            step,
            body: (0.74 * agent.radius).max(step / 4.0),
            height_error: agent.height / 12.0 + step,
            margin,
            length,
            spacing: 2.25 * agent.height,
            tiles: tiles as i32,
        }))
    }

    /// Two heights within this of each other may be of one floor.
    pub(super) fn same_floor(&self) -> f64 {
        self.climb + self.height_error
    }
}
