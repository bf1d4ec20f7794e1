//! Nearest and random points that are held to the floor which a path from a given point reaches.

use navtile_core::Position;

use super::Query;
use super::random::checked;
use crate::error::MeshError;
use crate::snapshot::Snapshot;
use crate::spatial::{End, Location};

/// This many points are drawn from all the floor. If none can be reached, what can is likely small,
/// and is listed.
const MAX_BLIND_DRAWS: usize = 12;

impl Query {
    /// As [`Self::nearest`], on the floor that a path from `from` reaches, off-mesh links included.
    /// Gives nothing if `from` is off the mesh.
    pub fn nearest_reachable(
        &mut self,
        mesh: &Snapshot,
        from: impl Into<End>,
        position: impl Into<Position>,
        range: f64,
    ) -> Result<Option<Location>, MeshError> {
        let position = position.into().0;
        let start = self.locate_start(&mesh.graph, from.into())?;
        let (Some(start), Some(_)) = (start, self.nearest(mesh, position, range)?) else {
            return Ok(None);
        };
        let graph = mesh.graph.filtered(&self.filter);
        let mut reach =
            self.connectivity.reach(graph, mesh.islands(), start.point, &self.containing);
        Ok(reach.nearest([position].into_iter(), range).map(|it| it.1))
    }

    /// As [`Self::random_point`], on the floor that a path from `from` reaches, off-mesh links
    /// included. Gives nothing if `from` is off the mesh.
    pub fn random_reachable_point(
        &mut self,
        mesh: &Snapshot,
        from: impl Into<End>,
        random: impl FnMut() -> f64,
    ) -> Result<Option<Location>, MeshError> {
        let Some(start) = self.locate_start(&mesh.graph, from.into())? else { return Ok(None) };
        let (graph, mut random) = (mesh.graph.filtered(&self.filter), checked(random));
        let mut reach =
            self.connectivity.reach(graph, mesh.islands(), start.point, &self.containing);
        for _ in 0..MAX_BLIND_DRAWS {
            let drawn = self.sampler.draw_anywhere(graph, &mut random)?;
            if drawn.is_none_or(|it| reach.includes(&it)) {
                return Ok(drawn);
            }
        }
        self.sampler.draw_among(graph, reach.polygons(), &mut random)
    }
}
