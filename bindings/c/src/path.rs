//! Paths: their options, their searches and their results.

use std::ffi::c_void;
use std::ptr;

use navtile::{Crossing, Outcome, Path, PathOptions};

use crate::goal::{NtGoal, NtStart};
use crate::mesh::NtMesh;
use crate::pointers::{List, Mirror, array, exclusive, output, shared};
use crate::query::NtQuery;
use crate::status::{Failure, NtStatus, guard};
use crate::values::{NT_AUTO, NtLinkId, NtPolygons, NtVec3, unless_auto};

/// What a search found.
#[repr(C)]
#[derive(Clone, Copy)]
pub enum NtOutcome {
    /// The shortest path over the loaded tiles.
    Complete = 0,
    /// No goal can be reached, and the path leads as close as can be.
    Partial = 1,
    /// There is no path within the limit.
    OverLimit = 2,
    /// There is no path, and loading more tiles would not make one.
    Unreachable = 3,
    /// There is no path yet, but loading more tiles may make one.
    NeedsTiles = 4,
    /// There is no floor at an end, or within a goal's range.
    OffMesh = 5,
    /// A search in slices is not over.
    Searching = 6,
}

impl From<Outcome<'_>> for NtOutcome {
    #[inline]
    fn from(outcome: Outcome) -> Self {
        match outcome {
            Outcome::Complete(_) => Self::Complete,
            Outcome::Partial(_) => Self::Partial,
            Outcome::OverLimit => Self::OverLimit,
            Outcome::NeedsTiles => Self::NeedsTiles,
            Outcome::OffMesh => Self::OffMesh,
            _ => Self::Unreachable,
        }
    }
}

/// Where a path takes an off-mesh link.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct NtCrossing {
    /// The link leads from this one of the path's points to the next.
    pub point: usize,
    /// The link.
    pub link: NtLinkId,
    /// The link's number.
    pub user: u64,
}

// SAFETY: `Crossing` is `repr(C)`, and its fields lie as these do.
unsafe impl Mirror for NtCrossing {
    type Rust = Crossing;
}

/// A path, borrowed from the handle that found it. It has no points unless it is complete or partial.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct NtPath {
    /// What the search found.
    pub outcome: NtOutcome,
    /// The start, each corner and the end, at the height of the floor.
    pub points: *const NtVec3,
    /// How many points there are.
    pub point_count: usize,
    /// The off-mesh links that it takes, in order.
    pub crossings: *const NtCrossing,
    /// How many crossings there are.
    pub crossing_count: usize,
    /// Its length in plan.
    pub length: f64,
    /// Its length, unless areas or links have costs of their own.
    pub cost: f64,
    /// Which of the goals it leads to, from 0.
    pub goal: usize,
    /// For navtile's own use.
    pub internal: *const c_void,
}

impl NtPath {
    #[inline(always)]
    pub(crate) fn lend(outcome: Outcome) -> Self {
        let Some(path) = outcome.path() else { return Self::none(outcome.into()) };
        Self {
            outcome: outcome.into(),
            points: NtVec3::lend(path.points()),
            point_count: path.points().len(),
            crossings: NtCrossing::lend(path.crossings()),
            crossing_count: path.crossings().len(),
            length: path.length(),
            cost: path.cost(),
            goal: path.goal(),
            internal: ptr::from_ref(path).cast(),
        }
    }

    fn none(outcome: NtOutcome) -> Self {
        Self {
            outcome,
            points: ptr::null(),
            point_count: 0,
            crossings: ptr::null(),
            crossing_count: 0,
            length: 0.0,
            cost: 0.0,
            goal: 0,
            internal: ptr::null(),
        }
    }

    pub(crate) unsafe fn read(&self) -> Result<&Path, Failure> {
        // SAFETY: `lend` made the pointer from a path, and the caller vouches that it has not expired.
        let path = unsafe { self.internal.cast::<Path>().as_ref() };
        path.ok_or_else(|| Failure::invalid("the search found no path"))
    }
}

/// How to search. Start from `nt_default_path_options`.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct NtPathOptions {
    /// The most that the path may cost, or `NT_AUTO` for no limit.
    pub limit: f64,
    /// By about what share a path over unequal costs may be dearer, for a quicker search.
    pub slack: f64,
    /// How far to keep from the corners of walls, beyond the agent's radius.
    pub clearance: f64,
    /// How far points move aside at random, so that a group does not walk in single file.
    pub variation: f64,
    /// Decides the variation. Give each agent its own.
    pub seed: u64,
    /// Whether to lead to the closest reachable point when no goal can be reached.
    pub closest: bool,
}

impl From<&NtPathOptions> for PathOptions {
    #[inline]
    fn from(options: &NtPathOptions) -> Self {
        let NtPathOptions { limit, slack, clearance, variation, seed, closest } = *options;
        Self { limit: unless_auto(limit), slack, closest, clearance, variation, seed }
    }
}

/// The options of the shortest path.
#[unsafe(no_mangle)]
pub extern "C" fn nt_default_path_options() -> NtPathOptions {
    let PathOptions { limit, slack, closest, clearance, variation, seed } = PathOptions::default();
    NtPathOptions { limit: limit.unwrap_or(NT_AUTO), slack, clearance, variation, seed, closest }
}

/// Finds the shortest path. That there is none is an outcome, and the status is `NT_STATUS_OK`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nt_query_path(
    query: *mut NtQuery,
    mesh: *const NtMesh,
    start: NtStart,
    goal: NtGoal,
    path: *mut NtPath,
) -> NtStatus {
    // SAFETY: The caller keeps the header's rules for pointers.
    guard(|| unsafe {
        let query = exclusive(query, "query")?;
        let mesh = shared(mesh, "mesh")?.size(query.size)?;
        let path = output(path, "path")?;
        path.write(NtPath::lend(query.inner.path(mesh, start.read(), goal.read())?));
        Ok(())
    })
}

/// Finds the path to the nearest of any number of goals, with options.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nt_query_path_with(
    query: *mut NtQuery,
    mesh: *const NtMesh,
    start: NtStart,
    goals: *const NtGoal,
    goal_count: usize,
    options: *const NtPathOptions,
    path: *mut NtPath,
) -> NtStatus {
    // SAFETY: The caller keeps the header's rules for pointers.
    guard(|| unsafe {
        let query = exclusive(query, "query")?;
        let mesh = shared(mesh, "mesh")?.size(query.size)?;
        let goals = array(goals, goal_count, "goals")?;
        let options = shared(options, "options")?;
        let path = output(path, "path")?;
        let goals = goals.iter().map(|goal| goal.read());
        path.write(NtPath::lend(query.inner.path_with(
            mesh,
            start.read(),
            goals,
            &options.into(),
        )?));
        Ok(())
    })
}

/// Begins the search of `nt_query_path_with`, for `nt_query_resume` to run in slices.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nt_query_begin(
    query: *mut NtQuery,
    mesh: *const NtMesh,
    start: NtStart,
    goals: *const NtGoal,
    goal_count: usize,
    options: *const NtPathOptions,
) -> NtStatus {
    // SAFETY: The caller keeps the header's rules for pointers.
    guard(|| unsafe {
        let query = exclusive(query, "query")?;
        let mesh = shared(mesh, "mesh")?.size(query.size)?;
        let goals = array(goals, goal_count, "goals")?;
        let options = shared(options, "options")?;
        query.inner.begin(
            mesh,
            start.read(),
            goals.iter().map(|goal| goal.read()),
            &options.into(),
        )?;
        Ok(())
    })
}

/// Searches about `budget` more polygons. The outcome is `NT_OUTCOME_SEARCHING` until it is over.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nt_query_resume(
    query: *mut NtQuery,
    mesh: *const NtMesh,
    budget: usize,
    path: *mut NtPath,
) -> NtStatus {
    // SAFETY: The caller keeps the header's rules for pointers.
    guard(|| unsafe {
        let query = exclusive(query, "query")?;
        let mesh = shared(mesh, "mesh")?.size(query.size)?;
        let path = output(path, "path")?;
        let outcome = query.inner.resume(mesh, budget)?;
        path.write(outcome.map_or(NtPath::none(NtOutcome::Searching), NtPath::lend));
        Ok(())
    })
}

/// Gives how many polygons the latest search entered.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nt_query_expansions(
    query: *const NtQuery,
    expansions: *mut usize,
) -> NtStatus {
    // SAFETY: The caller keeps the header's rules for pointers.
    guard(|| unsafe {
        let query = shared(query, "query")?;
        let expansions = output(expansions, "expansions")?;
        expansions.write(query.inner.expansions());
        Ok(())
    })
}

/// Gives the polygons that a path runs through. They expire with the path.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nt_path_corridor(
    path: *const NtPath,
    polygons: *mut NtPolygons,
) -> NtStatus {
    // SAFETY: The caller keeps the header's rules for pointers.
    guard(|| unsafe {
        let path = shared(path, "path")?;
        let polygons = output(polygons, "polygons")?;
        polygons.write(NtPolygons::lend(path.read()?.corridor()));
        Ok(())
    })
}

/// Tells whether no path is cheaper, for certain.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nt_path_is_cheapest(
    path: *const NtPath,
    is_cheapest: *mut bool,
) -> NtStatus {
    // SAFETY: The caller keeps the header's rules for pointers.
    guard(|| unsafe {
        let path = shared(path, "path")?;
        let is_cheapest = output(is_cheapest, "is_cheapest")?;
        is_cheapest.write(path.read()?.is_cheapest());
        Ok(())
    })
}

/// Tells whether a path's polygons and links are all unchanged, and none of its doors is shut.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nt_path_holds(
    path: *const NtPath,
    mesh: *const NtMesh,
    size: usize,
    holds: *mut bool,
) -> NtStatus {
    // SAFETY: The caller keeps the header's rules for pointers.
    guard(|| unsafe {
        let path = shared(path, "path")?;
        let mesh = shared(mesh, "mesh")?;
        let holds = output(holds, "holds")?;
        holds.write(mesh.size(size)?.holds(path.read()?));
        Ok(())
    })
}

/// Lists a path's points, and between them each place where the floor's slope changes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nt_path_drape(
    path: *const NtPath,
    mesh: *const NtMesh,
    size: usize,
    points: *mut NtVec3,
    capacity: usize,
    count: *mut usize,
) -> NtStatus {
    // SAFETY: The caller keeps the header's rules for pointers.
    guard(|| unsafe {
        let path = shared(path, "path")?;
        let mesh = shared(mesh, "mesh")?;
        let points = List::new(points, capacity, count, "points")?;
        let mut draped = Vec::new();
        mesh.size(size)?.drape(path.read()?, &mut draped)?;
        points.fill(draped.into_iter().map(NtVec3::new))
    })
}
