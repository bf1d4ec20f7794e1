//! Random points, uniform by area in plan.

use super::Query;
use crate::error::MeshError;
use crate::snapshot::Snapshot;
use crate::spatial::{End, Location};

/// Wraps the caller's generator, so that a number out of range is an error.
pub(super) fn checked(mut random: impl FnMut() -> f64) -> impl FnMut() -> Result<f64, MeshError> {
    move || {
        let value = random();
        let refusal = MeshError::Measure { name: "random number", value, rule: "from 0 to 1" };
        (0.0..=1.0).contains(&value).then_some(value).ok_or(refusal)
    }
}

impl Query {
    /// A random point of the loaded floor. `random` gives numbers that are uniform from 0 to 1.
    ///
    /// The first draw after an edit passes over all the tiles. After tiles load or unload, or the
    /// filter changes, it measures all their polygons.
    pub fn random_point(
        &mut self,
        mesh: &Snapshot,
        random: impl FnMut() -> f64,
    ) -> Result<Option<Location>, MeshError> {
        self.sampler.draw_anywhere(mesh.graph.filtered(&self.filter), &mut checked(random))
    }

    /// A random point within `radius` world units of `centre` in plan, on the floor that can be
    /// reached from there through [`Self::polygons_around`]. Gives nothing if `centre` is off the
    /// mesh.
    pub fn random_point_around(
        &mut self,
        mesh: &Snapshot,
        centre: impl Into<End>,
        radius: f64,
        random: impl FnMut() -> f64,
    ) -> Result<Option<Location>, MeshError> {
        let Some((centre, circle)) = self.locate_circle(&mesh.graph, centre.into(), radius)? else {
            return Ok(None);
        };
        let Self { filter, flood, containing, sampler, .. } = self;
        let (graph, mut random) = (mesh.graph.filtered(filter), checked(random));
        let drawn = sampler.draw_in_circle(graph, flood, containing, circle, &mut random)?;
        Ok(drawn.or(Some(centre)))
    }
}
