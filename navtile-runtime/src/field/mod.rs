//! Distance fields: one search from the goals that serves every agent.
//!
//! 1. `targets.rs` starts the search at the goals.
//! 2. `search.rs` spreads *windows* from polygon to polygon, which `windows.rs` keeps. Each is a
//!    funnel in the tree of corners of `tree.rs`. `focus.rs` steers it to the points that ask.
//! 3. `sample.rs` reads one corner from the result, and `reader.rs` a whole path.

mod focus;
mod reader;
mod sample;
mod search;
mod targets;
mod tree;
mod windows;

use std::fmt;

use navtile_core::Fine;

use crate::error::MeshError;
use crate::filter::Filter;
use crate::graph::PolygonIndex;
use crate::path::Outcome;
use crate::snapshot::Snapshot;
use crate::spatial::{End, Goal};
use reader::{Reader, Source, Start};
pub use sample::Sample;
use search::Search;
use targets::Targets;
use windows::NONE;

/// The search takes this many steps between two looks at whether a point is settled.
const STEPS_PER_LOOK: usize = 64;

/// A window is queued by three of its points, and may be a little better between them. So a point
/// is settled only once the search has gone this share of a tile further.
const SETTLING_MARGIN: f64 = 0.125;

/// The way from every point to the nearest of some goals, found by one search.
///
/// It holds a snapshot, and answers for the mesh as it was when it began. Once warm, it allocates
/// nothing. Its paths are nearly always the shortest, but not for certain: `docs/fields.md` has the
/// figures.
#[derive(Clone, Default)]
pub struct DistanceField {
    mesh: Option<Snapshot>,
    filter: Filter,
    targets: Targets,
    search: Search,
    reader: Reader,
    /// The polygons that contain the point that asked last.
    containing: Vec<PolygonIndex>,
    /// [`SETTLING_MARGIN`] as a cost.
    margin: f64,
}

/// What a field knows of a point on the floor.
enum Answer {
    /// It lies within the range of this number.
    Within(usize),
    Path(Start),
    NoPath,
    Unsettled,
}

impl DistanceField {
    /// A field that has no goals, and has not allocated yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Begins a search from any number of goals, which may be ranges. Those off the mesh are passed
    /// over. After an error the field is as it was.
    pub fn begin(
        &mut self,
        mesh: &Snapshot,
        goals: impl IntoIterator<Item = impl Into<Goal>>,
        filter: &Filter,
    ) -> Result<(), MeshError> {
        self.targets.ask(mesh, filter, goals.into_iter().map(Into::into))?;
        self.clear();
        self.filter.clone_from(filter);
        let least = mesh.graph.filtered(filter).costs().least;
        self.margin = SETTLING_MARGIN * mesh.settings().fine_span() as f64 * least;
        self.targets.begin(self.mesh.insert(mesh.clone()), filter, &mut self.search)
    }

    /// Does all of [`Self::begin`] and [`Self::resume`] at once.
    pub fn build(
        &mut self,
        mesh: &Snapshot,
        goals: impl IntoIterator<Item = impl Into<Goal>>,
        filter: &Filter,
    ) -> Result<(), MeshError> {
        self.begin(mesh, goals, filter)?;
        self.resume(usize::MAX);
        Ok(())
    }

    /// The mesh as it was when the field began.
    pub fn mesh(&self) -> Option<&Snapshot> {
        self.mesh.as_ref()
    }

    /// Drops the goals and the snapshot, and keeps the memory.
    pub fn clear(&mut self) {
        self.mesh = None;
        self.targets.clear();
        self.search.clear();
        self.reader.steps = 0;
    }

    /// Searches for about `budget` more [steps](Self::steps), and tells whether every point is settled.
    pub fn resume(&mut self, budget: usize) -> bool {
        if let Some(mesh) = &self.mesh {
            let until = self.search.steps.saturating_add(budget);
            self.search.run(mesh.graph.filtered(&self.filter), until);
        }
        self.search.front().is_none()
    }

    /// As [`Self::resume`], but it heads for one point and stops once that is settled. A point off the
    /// mesh or on another island than the goals is settled at once. A budget of 0 only asks.
    pub fn resume_towards(
        &mut self,
        from: impl Into<End>,
        budget: usize,
    ) -> Result<bool, MeshError> {
        let graph = self.mesh.as_ref().ok_or(MeshError::NoSearch)?.graph.filtered(&self.filter);
        let Ok(from) = from.into().find(graph, &mut self.containing)? else { return Ok(true) };
        Ok(!matches!(self.settle(from.point, budget)?, Answer::Unsettled))
    }

    /// The work that it has done since it began, with that of its paths. A step takes about as long
    /// as one of [`Query::resume`](crate::Query::resume).
    pub fn steps(&self) -> usize {
        self.search.steps + self.reader.steps
    }

    /// The path from a point to its nearest goal, on [the field's mesh](Self::mesh). It first searches
    /// as far as that point needs.
    pub fn path(&mut self, from: impl Into<End>) -> Result<Outcome<'_>, MeshError> {
        let graph = self.mesh.as_ref().ok_or(MeshError::NoSearch)?.graph.filtered(&self.filter);
        let from = from.into().find(graph, &mut self.containing)?;
        self.reader.steps += 1;
        let point = from.map_or(Fine::default(), |at| at.point);
        let answer = if from.is_ok() { self.settle(point, usize::MAX)? } else { Answer::NoPath };
        let Self { mesh, filter, targets, search, reader, containing, .. } = self;
        let mesh = mesh.as_ref().ok_or(MeshError::NoSearch)?;
        let source = Source { graph: mesh.graph.filtered(filter), search, targets };
        let is_traced = match answer {
            Answer::Within(goal) => reader.stay(source, point, containing[0], goal),
            Answer::Path(start) => reader.read(source, start),
            _ => return Ok(targets.failure(mesh, from, containing)),
        };
        debug_assert!(is_traced, "a leg within one polygon is blocked");
        Ok(if is_traced { Outcome::Complete(&reader.path) } else { Outcome::Unreachable })
    }

    fn source(&self) -> Result<Source<'_>, MeshError> {
        let graph = self.mesh().ok_or(MeshError::NoSearch)?.graph.filtered(&self.filter);
        Ok(Source { graph, search: &self.search, targets: &self.targets })
    }

    /// Searches until the point that asked last is settled, or the budget is spent.
    fn settle(&mut self, point: Fine, budget: usize) -> Result<Answer, MeshError> {
        let until = self.search.steps.saturating_add(budget);
        loop {
            let answer = self.answer(point, &self.containing)?;
            let (Answer::Unsettled, Some(mesh), true) =
                (&answer, &self.mesh, self.search.steps < until)
            else {
                return Ok(answer);
            };
            let graph = mesh.graph.filtered(&self.filter);
            self.search.head_for(graph, point);
            self.search.run(graph, until.min(self.search.steps + STEPS_PER_LOOK));
        }
    }

    /// What is known so far of a point that lies in `containing`.
    fn answer(&self, point: Fine, containing: &[PolygonIndex]) -> Result<Answer, MeshError> {
        let (source, mesh) = (self.source()?, self.mesh().ok_or(MeshError::NoSearch)?);
        if let Some(goal) = self.targets.holding(mesh, point, containing) {
            return Ok(Answer::Within(goal));
        }
        let Search { tree, windows, focus, .. } = &self.search;
        let starts = containing.iter().filter_map(|&polygon| {
            let row = windows.find_row(polygon)?;
            let way = windows.best(tree, row, point, source.rate(polygon), NONE)?;
            Some(Start { point, polygon, way })
        });
        let best = starts.min_by_key(|it| it.way.rank());
        let settled_at = |it: Start| it.way.leg.cost + focus.estimate(point) + self.margin;
        Ok(match (best, self.search.front()) {
            (Some(start), Some(front)) if front < settled_at(start) => Answer::Unsettled,
            (Some(start), _) => Answer::Path(start),
            (None, Some(_)) if self.targets.share_island(mesh, containing) => Answer::Unsettled,
            (None, _) => Answer::NoPath,
        })
    }
}

impl fmt::Debug for DistanceField {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("DistanceField");
        fields.field("filter", &self.filter).field("steps", &self.steps()).finish_non_exhaustive()
    }
}
