//! What every tile of a world has in common, and the conversions that follow from it.

use glam::DVec2;

use crate::space::{floor, round};
use crate::{Fine, TileCoord};

/// The body that a mesh is baked for. Lengths are in world units.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Agent {
    /// How far its centre stays from walls and obstacles. Zero is a point.
    pub radius: f64,
    /// The headroom that it needs.
    pub height: f64,
    /// The highest step that it takes, up or down.
    pub climb: f64,
    /// The steepest ground that it walks, in degrees from level.
    pub slope: f64,
}

impl Agent {
    /// A person, in metres.
    pub const PERSON: Self = Self { radius: 0.4, height: 1.8, climb: 0.5, slope: 45.0 };

    /// A person of no width, for flat levels whose outlines already allow for it.
    pub const POINT: Self = Self { radius: 0.0, ..Self::PERSON };

    /// Checks that each measure makes sense.
    pub fn validate(&self) -> Result<(), SettingsError> {
        let Self { radius, height, climb, slope } = *self;
        let require = SettingsError::require;
        require("radius", radius, (0.0..=MAX_LENGTH).contains(&radius), "from 0 to 1e12")?;
        require_length("height", height)?;
        require("climb", climb, (0.0..height).contains(&climb), "at least 0 and below the height")?;
        require("slope", slope, (0.0..90.0).contains(&slope), "at least 0 and below 90 degrees")
    }
}

/// A setting that makes no sense.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("the {name} is {value:?}, but it must be {rule}")]
#[non_exhaustive]
pub struct SettingsError {
    /// The setting.
    pub name: &'static str,
    /// What it was set to.
    pub value: f64,
    /// What it may be.
    pub rule: &'static str,
}

#[doc(hidden)]
impl SettingsError {
    pub fn new(name: &'static str, value: f64, rule: &'static str) -> Self {
        Self { name, value, rule }
    }

    /// Refuses the setting unless its rule `holds`.
    pub fn require(
        name: &'static str,
        value: f64,
        holds: bool,
        rule: &'static str,
    ) -> Result<(), Self> {
        if holds { Ok(()) } else { Err(Self::new(name, value, rule)) }
    }
}

const MAX_LENGTH: f64 = 1e12;

fn require_length(name: &'static str, value: f64) -> Result<(), SettingsError> {
    SettingsError::require(name, value, (1e-12..=MAX_LENGTH).contains(&value), "from 1e-12 to 1e12")
}

/// A coordinate that no world can hold.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum RangeError {
    /// It is NaN or infinite.
    #[error("the coordinate {0} is not finite")]
    NotFinite(f64),
    /// It is more than [`TileCoord::LIMIT`] tiles from the origin.
    #[error("the coordinate {0:?} is out of range: more than 2^30 tiles from the origin")]
    TooFar(f64),
}

/// The lattice and the agent of a world. Tiles fit together only if their settings are equal.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Settings {
    tile_size: f64,
    height_step: f64,
    agent: Agent,
    span: u8,
}

impl Settings {
    /// The usual number of steps along a tile. It has many divisors.
    pub const DEFAULT_SPAN: u8 = 240;

    /// Tiles `tile_size` world units wide, cut into `span` steps, with heights in whole multiples
    /// of `height_step` world units.
    pub fn new(
        tile_size: f64,
        span: u8,
        height_step: f64,
        agent: Agent,
    ) -> Result<Self, SettingsError> {
        agent.validate()?;
        require_length("tile size", tile_size)?;
        SettingsError::require("span", span.into(), span >= 2, "from 2 to 255")?;
        require_length("height step", height_step)?;
        let fits = agent.radius <= 16.0 * tile_size;
        SettingsError::require("radius", agent.radius, fits, "at most 16 tiles")?;
        // Adding zero turns -0 into 0, so that equal settings have equal bytes.
        let Agent { radius, height, climb, slope } = agent;
        let agent = Agent { radius: radius + 0.0, height, climb: climb + 0.0, slope: slope + 0.0 };
        Ok(Self { tile_size, height_step, agent, span })
    }

    /// The width of a tile, in world units.
    #[inline]
    pub fn tile_size(&self) -> f64 {
        self.tile_size
    }

    /// The number of steps along a tile.
    #[inline]
    pub fn span(&self) -> u8 {
        self.span
    }

    /// The spacing of the lattice, in world units.
    #[inline]
    pub fn step(&self) -> f64 {
        self.tile_size / f64::from(self.span)
    }

    /// The unit of stored heights, in world units.
    #[inline]
    pub fn height_step(&self) -> f64 {
        self.height_step
    }

    /// The agent that the tiles are baked for.
    #[inline]
    pub fn agent(&self) -> &Agent {
        &self.agent
    }

    /// The name of the first setting that differs, with its value here and in `other`.
    pub fn difference(&self, other: &Self) -> Option<(&'static str, f64, f64)> {
        [
            ("tile size", self.tile_size, other.tile_size),
            ("span", self.span.into(), other.span.into()),
            ("radius", self.agent.radius, other.agent.radius),
            ("height", self.agent.height, other.agent.height),
            ("climb", self.agent.climb, other.agent.climb),
            ("slope", self.agent.slope, other.agent.slope),
            ("height step", self.height_step, other.height_step),
        ]
        .into_iter()
        .find(|(_, here, there)| here != there)
    }

    /// The width of a tile, in sub-steps.
    #[inline]
    pub fn fine_span(&self) -> i64 {
        i64::from(self.span) * Fine::PER_STEP
    }

    /// The lowest corner of a tile, in sub-steps from the world's origin.
    #[inline]
    pub fn origin(&self, tile: TileCoord) -> Fine {
        Fine::new(i64::from(tile.x) * self.fine_span(), i64::from(tile.z) * self.fine_span())
    }

    /// The tile that holds `point`. A point on a border goes to the higher tile.
    #[inline]
    pub fn tile_of(&self, point: Fine) -> TileCoord {
        let index = |value: i64| {
            value.div_euclid(self.fine_span()).clamp(i32::MIN.into(), i32::MAX.into()) as i32
        };
        TileCoord::new(index(point.x), index(point.z))
    }

    /// The sub-step nearest to a plan position `(x, z)` in world units.
    #[inline]
    pub fn to_fine(&self, position: impl Into<DVec2>) -> Result<Fine, RangeError> {
        let position: DVec2 = position.into();
        // Adding this to a smaller float rounds it to a whole number, which its low bits then hold.
        const ROUNDER: f64 = (3_u64 << 51) as f64;
        // Within this many sub-steps, one product is off by less than a ten-thousandth of one.
        const NEAR: f64 = (1_u64 << 36) as f64;
        let scaled = position * self.length_to_fine(1.0);
        let rounded = scaled + ROUNDER;
        let is_clear_of_ties = (rounded - ROUNDER - scaled).abs().cmplt(DVec2::splat(0.499));
        if (is_clear_of_ties & scaled.abs().cmplt(DVec2::splat(NEAR))).all() {
            let whole = |value: f64| value.to_bits().wrapping_sub(ROUNDER.to_bits()).cast_signed();
            return Ok(Fine::new(whole(rounded.x), whole(rounded.y)));
        }
        self.round_by_tiles(position)
    }

    /// Does the work of [`Self::to_fine`] far from the origin, and halfway between two sub-steps.
    #[cold]
    fn round_by_tiles(&self, position: DVec2) -> Result<Fine, RangeError> {
        let convert = |value: f64| {
            let tiles = value / self.tile_size;
            // All of the outermost tiles must be in range, however their points were rounded.
            if tiles.abs() < f64::from(TileCoord::LIMIT) + 1.5 {
                // Splitting off whole tiles first keeps far worlds as precise as near ones.
                let tile = floor(tiles);
                let within = value - tile as f64 * self.tile_size;
                Ok(tile * self.fine_span() + round(self.length_to_fine(within)))
            } else if value.is_finite() {
                Err(RangeError::TooFar(value))
            } else {
                Err(RangeError::NotFinite(value))
            }
        };
        Ok(Fine::new(convert(position.x)?, convert(position.y)?))
    }

    /// The plan position `(x, z)` of `point`, in world units.
    #[inline]
    pub fn to_world(&self, point: Fine) -> DVec2 {
        point.as_dvec2() * self.tile_size / self.fine_span() as f64
    }

    /// Converts a length from world units to sub-steps.
    #[inline]
    pub fn length_to_fine(&self, length: f64) -> f64 {
        length * (self.fine_span() as f64 / self.tile_size)
    }

    /// Converts a length from sub-steps to world units.
    #[inline]
    pub fn length_to_world(&self, sub_steps: f64) -> f64 {
        sub_steps * self.tile_size / self.fine_span() as f64
    }

    /// Converts a height from world units to 256ths of the height step.
    #[inline]
    pub fn height_to_fine(&self, y: f64) -> i64 {
        round(y / self.height_step * Fine::PER_STEP as f64)
    }

    /// Converts a height from 256ths of the height step to world units.
    #[inline]
    pub fn height_to_world(&self, fine: i64) -> f64 {
        fine as f64 / Fine::PER_STEP as f64 * self.height_step
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_ways_to_round_a_position_agree_near_ties_and_at_any_distance() {
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..100_000 {
            let tile_size = f64::from(rng.u32(1..5000)) / 70.0;
            let settings = Settings::new(tile_size, rng.u8(2..), 0.01, Agent::POINT).unwrap();
            let position = DVec2::from([(); 2].map(|()| {
                let whole = rng.i64(..) >> rng.u32(20..64);
                let past_tie = (rng.f64() - 0.5) / f64::from(1 << rng.u32(..14));
                settings.length_to_world(whole as f64 + 0.5 + past_tie)
            }));
            assert_eq!(settings.to_fine(position), settings.round_by_tiles(position));
        }
    }
}
