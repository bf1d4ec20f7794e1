//! The public queries: the counterpart of `dtNavMeshQuery`.
//!
//! A [`Query`] owns the filter and the scratch memory. Its methods check their arguments, and leave
//! the work to `spatial/` and `path/`.

mod around;
#[cfg(feature = "parallel")]
mod parallel;
mod random;
mod ray;
mod reach;
mod region;

use std::fmt;

use navtile_core::Position;

use crate::error::MeshError;
use crate::filter::Filter;
use crate::graph::{PolygonId, PolygonIndex, TileGraph};
use crate::path::{Connectivity, Outcome, PathOptions, Request, Spares, Uncovered};
use crate::snapshot::Snapshot;
use crate::spatial::{AreaSampler, End, Flood, Goal, Location, RangeFloor, SnapRange};
pub use around::{NearestWall, Wall};
pub use ray::{Hit, Ray, Slide};
pub use region::Reached;

/// A filter and the memory of a search. Keep one for each thread: once warm, it allocates nothing.
///
/// A clone goes on with a search in slices just as the original would, step for step.
#[derive(Clone, Default)]
pub struct Query {
    pub(crate) filter: Filter,
    request: Request,
    /// The mesh as it was when the search that runs in slices began.
    held: Option<Snapshot>,
    /// How often that search has had to begin again.
    restarts: u32,
    pub(crate) flood: Flood,
    pub(crate) uncovered: Uncovered,
    pub(crate) spare_uncovered: Spares<Uncovered>,
    range_floor: RangeFloor,
    sampler: AreaSampler,
    connectivity: Connectivity,
    /// The polygons that contain the point from [`Self::locate_start`].
    containing: Vec<PolygonIndex>,
    /// The polygons that the latest query crossed or found.
    pub(crate) polygons: Vec<PolygonId>,
    walls: Vec<Wall>,
    reached: Vec<Reached>,
}

impl Query {
    /// A query that allows every area, and has not allocated yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the filter of all later queries, and ends any search that runs in slices.
    pub fn set_filter(&mut self, filter: &Filter) {
        self.filter.clone_from(filter);
        self.held = None;
    }

    /// The filter that its queries use.
    #[inline]
    pub fn filter(&self) -> &Filter {
        &self.filter
    }

    /// As [`Snapshot::locate`], on the floor that the filter allows.
    pub fn locate(
        &self,
        mesh: &Snapshot,
        position: impl Into<Position>,
    ) -> Result<Option<Location>, MeshError> {
        mesh.graph.filtered(&self.filter).locate(position.into().0)
    }

    /// As [`Snapshot::locate_within`], on the floor that the filter allows.
    pub fn locate_within(
        &self,
        mesh: &Snapshot,
        position: impl Into<Position>,
        range: SnapRange,
    ) -> Result<Option<Location>, MeshError> {
        mesh.graph.filtered(&self.filter).locate_within(position.into().0, range.checked()?)
    }

    /// As [`Snapshot::floor_beneath`], on the floor that the filter allows.
    pub fn floor_beneath(
        &self,
        mesh: &Snapshot,
        position: impl Into<Position>,
    ) -> Result<Option<Location>, MeshError> {
        mesh.graph.filtered(&self.filter).floor_beneath(position.into().0)
    }

    /// As [`Snapshot::nearest`], on the floor that the filter allows.
    pub fn nearest(
        &self,
        mesh: &Snapshot,
        position: impl Into<Position>,
        range: f64,
    ) -> Result<Option<Location>, MeshError> {
        mesh.graph
            .nearest(position.into().0, range, |it| mesh.graph.filtered(&self.filter).allows(it))
    }

    /// Finds the shortest path in plan from an end to a goal, which may be a range.
    pub fn path(
        &mut self,
        mesh: &Snapshot,
        from: impl Into<End>,
        to: impl Into<Goal>,
    ) -> Result<Outcome<'_>, MeshError> {
        self.path_with(mesh, from, [to], &PathOptions::default())
    }

    /// Finds the path to the nearest of any number of goals. Those off the mesh are passed over.
    pub fn path_with(
        &mut self,
        mesh: &Snapshot,
        from: impl Into<End>,
        goals: impl IntoIterator<Item = impl Into<Goal>>,
        options: &PathOptions,
    ) -> Result<Outcome<'_>, MeshError> {
        self.held = None;
        self.request.ask(from.into(), goals.into_iter().map(Into::into), options)?;
        self.request.begin(mesh, &self.filter)?;
        while !self.request.resume(mesh, &self.filter, usize::MAX) {}
        Ok(self.request.outcome())
    }

    /// Begins the search of [`Self::path_with`], for [`Self::resume`] to run in slices.
    pub fn begin(
        &mut self,
        mesh: &Snapshot,
        from: impl Into<End>,
        goals: impl IntoIterator<Item = impl Into<Goal>>,
        options: &PathOptions,
    ) -> Result<(), MeshError> {
        self.held = None;
        self.request.ask(from.into(), goals.into_iter().map(Into::into), options)?;
        self.restarts = 0;
        self.request
            .begin(self.held.insert(mesh.clone()), &self.filter)
            .inspect_err(|_| self.held = None)
    }

    /// Searches about `budget` more polygons, and gives the outcome once there is one.
    ///
    /// The mesh may change between slices. The search sees it as it was at the beginning, and its
    /// outcome is then carried over to the mesh as it is now. It begins again only if its path is
    /// blocked, or a change may have opened a better one. From the second such time on, each
    /// doubles the budget, so that no run of edits can starve it.
    pub fn resume(
        &mut self,
        mesh: &Snapshot,
        budget: usize,
    ) -> Result<Option<Outcome<'_>>, MeshError> {
        let held = self.held.as_ref().ok_or(MeshError::NoSearch)?;
        let boost = 2_usize.saturating_pow(self.restarts.saturating_sub(1));
        if !self.request.resume(held, &self.filter, budget.max(1).saturating_mul(boost)) {
            return Ok(None);
        }
        let stands = self.request.carry_over(&held.graph, mesh, &self.filter);
        self.held = None;
        if !stands {
            self.request.forget_locations();
            self.request.begin(mesh, &self.filter)?;
            self.held = Some(mesh.clone());
            self.restarts += 1;
            // A search that finishes within one call has seen the mesh as it is.
            return if self.restarts > 1 { self.resume(mesh, budget) } else { Ok(None) };
        }
        Ok(Some(self.request.outcome()))
    }

    /// Finds where a query that is not for a path starts.
    #[inline(always)]
    fn locate_start(&mut self, graph: &TileGraph, at: End) -> Result<Option<Location>, MeshError> {
        Ok(at.find(graph.filtered(&self.filter), &mut self.containing)?.ok())
    }

    /// How many polygons the latest search entered. It is zero if none was needed.
    pub fn expansions(&self) -> usize {
        self.request.expansions()
    }
}

impl fmt::Debug for Query {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Query").field("filter", self.filter()).finish_non_exhaustive()
    }
}
