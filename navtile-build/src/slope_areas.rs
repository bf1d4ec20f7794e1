//! Areas that floor gets by how steep it is.

use navtile_core::{Area, SettingsError};

/// Gives steep floor areas of its own, so that a filter can make climbing dear. The default gives
/// none.
///
/// The slope is the mean over a square about as wide as the agent is tall, so stairs count as a
/// ramp and small bumps do not count. Floor that a triangle or a [`Volume`](crate::Volume) gives
/// another area than [`Area::GROUND`] keeps that one.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct SlopeAreas {
    /// The first `count` are in use, by ascending slope. An array lets the options be `Copy`.
    bands: [(f64, Area); Self::MAX],
    count: usize,
}

impl SlopeAreas {
    /// The most slopes that can be given.
    pub const MAX: usize = 8;

    /// No areas.
    pub const NONE: Self = Self { bands: [(0.0, Area::GROUND); Self::MAX], count: 0 };

    /// Each of `bands` is a slope in degrees, and the area of floor that is at least that steep
    /// and less steep than the next. They may come in any order.
    ///
    /// Fails if a slope is not between 0 and 90 or is given twice, or if there are too many.
    pub fn new(bands: impl IntoIterator<Item = (f64, Area)>) -> Result<Self, SettingsError> {
        let mut areas = Self::NONE;
        for (degrees, area) in bands {
            let require = |holds, rule| SettingsError::require(NAME, degrees, holds, rule);
            require(0.0 < degrees && degrees < 90.0, "above 0 and below 90 degrees")?;
            require(areas.bands().iter().all(|band| band.0 != degrees), "given only once")?;
            require(areas.count < Self::MAX, "one of at most 8")?;
            areas.bands[areas.count] = (degrees, area);
            areas.count += 1;
        }
        areas.bands[..areas.count].sort_by(|a, b| a.0.total_cmp(&b.0));
        Ok(areas)
    }

    /// Each slope in degrees with its area, from the gentlest.
    pub fn bands(&self) -> &[(f64, Area)] {
        &self.bands[..self.count]
    }

    /// Fails if there is a slope of `limit` degrees or more, saying that it must be `rule`.
    pub(crate) fn require_below(
        &self,
        limit: f64,
        rule: &'static str,
    ) -> Result<(), SettingsError> {
        let require = |&(degrees, _): &(f64, Area)| {
            SettingsError::require(NAME, degrees, degrees < limit, rule)
        };
        self.bands().iter().try_for_each(require)
    }
}

/// What errors call a slope.
const NAME: &str = "slope of an area";
