//! The walls and polygons round a place.

use navtile::{Reached, Wall};

use crate::goal::{NtGoal, NtStart};
use crate::mesh::NtMesh;
use crate::pointers::{Mirror, array, exclusive, output, shared};
use crate::query::NtQuery;
use crate::status::{Failure, NtStatus, guard};
use crate::values::{NtPolygonId, NtPolygons, NtVec3};

/// A wall, at the height of the floor.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct NtWall {
    /// Where it starts.
    pub from: NtVec3,
    /// Where it ends.
    pub to: NtVec3,
}

// SAFETY: `Wall` is `repr(C)`, and its fields lie as these do.
unsafe impl Mirror for NtWall {
    type Rust = Wall;
}

/// Gives the walls that a circle touches without leaving the floor, borrowed from the query.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nt_query_walls(
    query: *mut NtQuery,
    mesh: *const NtMesh,
    centre: NtStart,
    radius: f64,
    walls: *mut *const NtWall,
    count: *mut usize,
) -> NtStatus {
    // SAFETY: The caller keeps the header's rules for pointers.
    guard(|| unsafe {
        let query = exclusive(query, "query")?;
        let mesh = shared(mesh, "mesh")?.size(query.size)?;
        let walls = output(walls, "walls")?;
        let count = output(count, "count")?;
        let found = query.inner.walls(mesh, centre.read(), radius)?;
        walls.write(NtWall::lend(found));
        count.write(found.len());
        Ok(())
    })
}

/// The nearest point of a wall.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct NtNearestWall {
    /// The point, at the height of the floor.
    pub position: NtVec3,
    /// Of unit length and level, away from the wall.
    pub normal: NtVec3,
    /// How far it is in plan.
    pub distance: f64,
}

/// Finds the nearest of the walls of `nt_query_walls`, or gives `NT_STATUS_NOT_FOUND`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nt_query_nearest_wall(
    query: *mut NtQuery,
    mesh: *const NtMesh,
    centre: NtStart,
    radius: f64,
    wall: *mut NtNearestWall,
) -> NtStatus {
    // SAFETY: The caller keeps the header's rules for pointers.
    guard(|| unsafe {
        let query = exclusive(query, "query")?;
        let mesh = shared(mesh, "mesh")?.size(query.size)?;
        let wall = output(wall, "wall")?;
        let found = query.inner.nearest_wall(mesh, centre.read(), radius)?;
        let found = found.ok_or(Failure::not_found("no wall was found"))?;
        wall.write(NtNearestWall {
            position: NtVec3::new(found.position),
            normal: NtVec3::new(found.normal),
            distance: found.distance,
        });
        Ok(())
    })
}

/// Gives the polygons that a circle reaches without leaving the floor, nearest first.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nt_query_polygons_around(
    query: *mut NtQuery,
    mesh: *const NtMesh,
    centre: NtStart,
    radius: f64,
    polygons: *mut NtPolygons,
) -> NtStatus {
    // SAFETY: The caller keeps the header's rules for pointers.
    guard(|| unsafe {
        let query = exclusive(query, "query")?;
        let mesh = shared(mesh, "mesh")?.size(query.size)?;
        let polygons = output(polygons, "polygons")?;
        polygons.write(NtPolygons::lend(query.inner.polygons_around(
            mesh,
            centre.read(),
            radius,
        )?));
        Ok(())
    })
}

/// Gives the polygons that touch the box between two opposite corners, connected or not.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nt_query_polygons_in_box(
    query: *mut NtQuery,
    mesh: *const NtMesh,
    a: NtVec3,
    b: NtVec3,
    polygons: *mut NtPolygons,
) -> NtStatus {
    // SAFETY: The caller keeps the header's rules for pointers.
    guard(|| unsafe {
        let query = exclusive(query, "query")?;
        let mesh = shared(mesh, "mesh")?.size(query.size)?;
        let polygons = output(polygons, "polygons")?;
        polygons.write(NtPolygons::lend(query.inner.polygons_in_box(mesh, a.get(), b.get())?));
        Ok(())
    })
}

/// Gives the polygons that the convex hull of some corners reaches from a start within it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nt_query_polygons_within(
    query: *mut NtQuery,
    mesh: *const NtMesh,
    start: NtStart,
    corners: *const NtVec3,
    corner_count: usize,
    polygons: *mut NtPolygons,
) -> NtStatus {
    // SAFETY: The caller keeps the header's rules for pointers.
    guard(|| unsafe {
        let query = exclusive(query, "query")?;
        let mesh = shared(mesh, "mesh")?.size(query.size)?;
        let corners = array(corners, corner_count, "corners")?;
        let polygons = output(polygons, "polygons")?;
        polygons.write(NtPolygons::lend(query.inner.polygons_within(
            mesh,
            start.read(),
            corners,
        )?));
        Ok(())
    })
}

impl From<NtVec3> for navtile::Position {
    fn from(position: NtVec3) -> Self {
        Self(position.get())
    }
}

/// Gives the polygons on which a path to a goal could end.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nt_query_polygons_of_goal(
    query: *mut NtQuery,
    mesh: *const NtMesh,
    goal: NtGoal,
    polygons: *mut NtPolygons,
) -> NtStatus {
    // SAFETY: The caller keeps the header's rules for pointers.
    guard(|| unsafe {
        let query = exclusive(query, "query")?;
        let mesh = shared(mesh, "mesh")?.size(query.size)?;
        let polygons = output(polygons, "polygons")?;
        polygons.write(NtPolygons::lend(query.inner.polygons_of_goal(mesh, goal.read())?));
        Ok(())
    })
}

/// A polygon within reach.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct NtReached {
    /// The polygon.
    pub polygon: NtPolygonId,
    /// The cost of the path to its nearest point.
    pub cost: f64,
}

// SAFETY: `Reached` is `repr(C)`, and its fields lie as these do.
unsafe impl Mirror for NtReached {
    type Rust = Reached;
}

/// Gives every polygon that a path reaches within a cost, cheapest first, borrowed from the query.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nt_query_reachable(
    query: *mut NtQuery,
    mesh: *const NtMesh,
    start: NtStart,
    cost: f64,
    reached: *mut *const NtReached,
    count: *mut usize,
) -> NtStatus {
    // SAFETY: The caller keeps the header's rules for pointers.
    guard(|| unsafe {
        let query = exclusive(query, "query")?;
        let mesh = shared(mesh, "mesh")?.size(query.size)?;
        let reached = output(reached, "reached")?;
        let count = output(count, "count")?;
        let found = query.inner.reachable(mesh, start.read(), cost)?;
        reached.write(NtReached::lend(found));
        count.write(found.len());
        Ok(())
    })
}
