//! Routes across a world whose tiles need not be loaded.

use navtile::{Planned, Planner, Route};

use crate::filter::NtFilter;
use crate::goal::NtGoal;
use crate::mesh::NtMesh;
use crate::path::{NtCrossing, NtOutcome, NtPath};
use crate::pointers::{List, Mirror, destroy, exclusive, new_handle, output, shared};
use crate::status::{Failure, NtStatus, guard};
use crate::values::{NtTileCoord, NtVec3};
use crate::world::NtWorld;

/// Plans routes over the summaries in a world file, for one size of agent.
pub struct NtPlanner {
    pub(crate) inner: Planner,
    size: usize,
}

/// The way to one goal, across any number of tiles.
pub struct NtRoute(Route);

/// Makes a planner for the meshes that load their tiles from a world.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nt_planner_create(
    world: *const NtWorld,
    size: usize,
    planner: *mut *mut NtPlanner,
) -> NtStatus {
    // SAFETY: The caller keeps the header's rules for pointers.
    guard(|| unsafe {
        let world = shared(world, "world")?;
        let planner = output(planner, "planner")?;
        planner.write(new_handle(NtPlanner {
            inner: Planner::new(world.0.size(size)?.clone()),
            size,
        }));
        Ok(())
    })
}

/// Frees a planner.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nt_planner_destroy(planner: *mut NtPlanner) {
    // SAFETY: The handle is null or live, and the caller gives it up.
    unsafe { destroy(planner) }
}

/// Sets the filter of all later routes. Null allows every area.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nt_planner_set_filter(
    planner: *mut NtPlanner,
    filter: *const NtFilter,
) -> NtStatus {
    // SAFETY: The caller keeps the header's rules for pointers.
    guard(|| unsafe {
        let planner = exclusive(planner, "planner")?;
        planner.inner.set_filter(&NtFilter::or_default(filter));
        Ok(())
    })
}

/// Sets the budget that one `nt_follower_travel` may spend on planning. The default is 2,000.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nt_planner_set_slice(planner: *mut NtPlanner, budget: usize) -> NtStatus {
    // SAFETY: The caller keeps the header's rules for pointers.
    guard(|| unsafe {
        let planner = exclusive(planner, "planner")?;
        planner.inner.set_slice(budget);
        Ok(())
    })
}

/// Makes routes treat a tile as having no floor, or no longer: for one that failed to load.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nt_planner_set_avoided(
    planner: *mut NtPlanner,
    tile: NtTileCoord,
    is_avoided: bool,
) -> NtStatus {
    // SAFETY: The caller keeps the header's rules for pointers.
    guard(|| unsafe {
        let planner = exclusive(planner, "planner")?;
        planner.inner.set_avoided(tile.get(), is_avoided);
        Ok(())
    })
}

fn planned_outcome(planned: Planned) -> NtOutcome {
    match planned {
        Planned::Found => NtOutcome::Complete,
        Planned::OffMesh => NtOutcome::OffMesh,
        _ => NtOutcome::Unreachable,
    }
}

/// Plans a route afresh. The outcome is complete, unreachable or off the mesh.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nt_planner_plan(
    planner: *mut NtPlanner,
    mesh: *const NtMesh,
    route: *mut NtRoute,
    start: NtVec3,
    outcome: *mut NtOutcome,
) -> NtStatus {
    // SAFETY: The caller keeps the header's rules for pointers.
    guard(|| unsafe {
        let planner = exclusive(planner, "planner")?;
        let mesh = shared(mesh, "mesh")?.live()?.size(planner.size)?;
        let route = exclusive(route, "route")?;
        let outcome = output(outcome, "outcome")?;
        outcome.write(planned_outcome(planner.inner.plan(mesh, &mut route.0, start.get())?));
        Ok(())
    })
}

/// As `nt_planner_plan`, but after about `budget` steps it gives `NT_OUTCOME_SEARCHING`, and the
/// next call goes on.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nt_planner_plan_slice(
    planner: *mut NtPlanner,
    mesh: *const NtMesh,
    route: *mut NtRoute,
    start: NtVec3,
    budget: usize,
    outcome: *mut NtOutcome,
) -> NtStatus {
    // SAFETY: The caller keeps the header's rules for pointers.
    guard(|| unsafe {
        let planner = exclusive(planner, "planner")?;
        let mesh = shared(mesh, "mesh")?.live()?.size(planner.size)?;
        let route = exclusive(route, "route")?;
        let outcome = output(outcome, "outcome")?;
        let planned = planner.inner.plan_slice(mesh, &mut route.0, start.get(), budget)?;
        outcome.write(planned.map_or(NtOutcome::Searching, planned_outcome));
        Ok(())
    })
}

/// Tells whether a route has no plan, or an edit or a filter may have changed its best way.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nt_planner_is_outdated(
    planner: *mut NtPlanner,
    mesh: *const NtMesh,
    route: *mut NtRoute,
    is_outdated: *mut bool,
) -> NtStatus {
    // SAFETY: The caller keeps the header's rules for pointers.
    guard(|| unsafe {
        let planner = exclusive(planner, "planner")?;
        let mesh = shared(mesh, "mesh")?.live()?.size(planner.size)?;
        let route = exclusive(route, "route")?;
        let is_outdated = output(is_outdated, "is_outdated")?;
        is_outdated.write(planner.inner.is_outdated(mesh, &mut route.0)?);
        Ok(())
    })
}

/// Gives the path along a route as far as the loaded tiles go, borrowed from the planner.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nt_planner_follow(
    planner: *mut NtPlanner,
    mesh: *const NtMesh,
    route: *mut NtRoute,
    start: NtVec3,
    path: *mut NtPath,
) -> NtStatus {
    // SAFETY: The caller keeps the header's rules for pointers.
    guard(|| unsafe {
        let planner = exclusive(planner, "planner")?;
        let mesh = shared(mesh, "mesh")?.live()?.size(planner.size)?;
        let route = exclusive(route, "route")?;
        let path = output(path, "path")?;
        path.write(NtPath::lend(planner.inner.follow(mesh, &mut route.0, start.get())?));
        Ok(())
    })
}

/// Makes a route that has yet to be planned.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nt_route_create(goal: NtGoal, route: *mut *mut NtRoute) -> NtStatus {
    // SAFETY: The caller keeps the header's rules for pointers.
    guard(|| unsafe {
        let route = output(route, "route")?;
        route.write(new_handle(NtRoute(Route::new(goal.read()))));
        Ok(())
    })
}

/// Frees a route.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nt_route_destroy(route: *mut NtRoute) {
    // SAFETY: The handle is null or live, and the caller gives it up.
    unsafe { destroy(route) }
}

/// The plan of a route, borrowed from it.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct NtWaypoints {
    /// The start, each corner, each point where it enters a tile, and the goal.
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
}

const NO_PLAN: Failure = Failure::not_found("the route has no plan");

/// Gives the plan of a route, or `NT_STATUS_NOT_FOUND`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nt_route_waypoints(
    route: *const NtRoute,
    waypoints: *mut NtWaypoints,
) -> NtStatus {
    // SAFETY: The caller keeps the header's rules for pointers.
    guard(|| unsafe {
        let route = shared(route, "route")?;
        let waypoints = output(waypoints, "waypoints")?;
        let NtRoute(route) = route;
        waypoints.write(NtWaypoints {
            points: NtVec3::lend(route.points()),
            point_count: route.points().len(),
            crossings: NtCrossing::lend(route.crossings()),
            crossing_count: route.crossings().len(),
            length: route.length().ok_or(NO_PLAN)?,
            cost: route.cost().ok_or(NO_PLAN)?,
        });
        Ok(())
    })
}

/// Lists the tiles that lie ahead, in order.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nt_route_tiles(
    route: *const NtRoute,
    tiles: *mut NtTileCoord,
    capacity: usize,
    count: *mut usize,
) -> NtStatus {
    // SAFETY: The caller keeps the header's rules for pointers.
    guard(|| unsafe {
        let route = shared(route, "route")?;
        let tiles = List::new(tiles, capacity, count, "tiles")?;
        tiles.fill(route.0.tiles().map(NtTileCoord::new))
    })
}

/// Gives the point that is `distance` along a route in plan, or `NT_STATUS_NOT_FOUND`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nt_route_position_at(
    route: *const NtRoute,
    distance: f64,
    position: *mut NtVec3,
) -> NtStatus {
    // SAFETY: The caller keeps the header's rules for pointers.
    guard(|| unsafe {
        let route = shared(route, "route")?;
        let position = output(position, "position")?;
        position.write(NtVec3::new(route.0.position_at(distance).ok_or(NO_PLAN)?));
        Ok(())
    })
}
