//! The query handle, and the queries that find a point of the mesh.

use navtile::{Query, SnapRange};

use crate::filter::NtFilter;
use crate::goal::NtStart;
use crate::mesh::NtMesh;
use crate::pointers::{Mirror, destroy, exclusive, new_handle, output, shared};
use crate::status::{NtStatus, guard};
use crate::values::{NtLocation, NtVec3};

/// The working memory of queries on one size of any mesh. Each thread needs its own.
pub struct NtQuery {
    pub(crate) inner: Query,
    pub(crate) size: usize,
}

/// Makes a query for the size of agent with this number, which is 0 on a mesh of one size.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nt_query_create(size: usize, query: *mut *mut NtQuery) -> NtStatus {
    // SAFETY: The caller keeps the header's rules for pointers.
    guard(|| unsafe {
        let query = output(query, "query")?;
        query.write(new_handle(NtQuery { inner: Query::new(), size }));
        Ok(())
    })
}

/// Frees a query.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nt_query_destroy(query: *mut NtQuery) {
    // SAFETY: The handle is null or live, and the caller gives it up.
    unsafe { destroy(query) }
}

/// Sets the filter of all later queries, and ends any search in slices. Null allows every area.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nt_query_set_filter(
    query: *mut NtQuery,
    filter: *const NtFilter,
) -> NtStatus {
    // SAFETY: The caller keeps the header's rules for pointers.
    guard(|| unsafe {
        let query = exclusive(query, "query")?;
        query.inner.set_filter(&NtFilter::or_default(filter));
        Ok(())
    })
}

/// Finds where an agent at a position stands, or gives `NT_STATUS_NOT_FOUND`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nt_query_locate(
    query: *const NtQuery,
    mesh: *const NtMesh,
    position: NtVec3,
    location: *mut NtLocation,
) -> NtStatus {
    // SAFETY: The caller keeps the header's rules for pointers.
    guard(|| unsafe {
        let query = shared(query, "query")?;
        let mesh = shared(mesh, "mesh")?;
        let location = output(location, "location")?;
        NtLocation::write_found(
            location,
            query.inner.locate(mesh.size(query.size)?, position.get())?,
        )
    })
}

/// How far from a position to look for floor.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct NtSnapRange {
    /// The distance in plan.
    pub across: f64,
    /// How far above the position the floor may be.
    pub up: f64,
    /// How far below the position the floor may be.
    pub down: f64,
}

/// As `nt_query_locate`, within a range of your own.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nt_query_locate_within(
    query: *const NtQuery,
    mesh: *const NtMesh,
    position: NtVec3,
    range: NtSnapRange,
    location: *mut NtLocation,
) -> NtStatus {
    // SAFETY: The caller keeps the header's rules for pointers.
    guard(|| unsafe {
        let query = shared(query, "query")?;
        let mesh = shared(mesh, "mesh")?;
        let location = output(location, "location")?;
        let range = SnapRange { across: range.across, up: range.up, down: range.down };
        NtLocation::write_found(
            location,
            query.inner.locate_within(mesh.size(query.size)?, position.get(), range)?,
        )
    })
}

/// Finds the floor straight beneath a position, however far down, or gives `NT_STATUS_NOT_FOUND`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nt_query_floor_beneath(
    query: *const NtQuery,
    mesh: *const NtMesh,
    position: NtVec3,
    location: *mut NtLocation,
) -> NtStatus {
    // SAFETY: The caller keeps the header's rules for pointers.
    guard(|| unsafe {
        let query = shared(query, "query")?;
        let mesh = shared(mesh, "mesh")?;
        let location = output(location, "location")?;
        NtLocation::write_found(
            location,
            query.inner.floor_beneath(mesh.size(query.size)?, position.get())?,
        )
    })
}

/// Finds the nearest point of the mesh within a range, or gives `NT_STATUS_NOT_FOUND`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nt_query_nearest(
    query: *const NtQuery,
    mesh: *const NtMesh,
    position: NtVec3,
    range: f64,
    location: *mut NtLocation,
) -> NtStatus {
    // SAFETY: The caller keeps the header's rules for pointers.
    guard(|| unsafe {
        let query = shared(query, "query")?;
        let mesh = shared(mesh, "mesh")?;
        let location = output(location, "location")?;
        NtLocation::write_found(
            location,
            query.inner.nearest(mesh.size(query.size)?, position.get(), range)?,
        )
    })
}

/// As `nt_query_nearest`, on the floor that a path from `start` reaches.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nt_query_nearest_reachable(
    query: *mut NtQuery,
    mesh: *const NtMesh,
    start: NtStart,
    position: NtVec3,
    range: f64,
    location: *mut NtLocation,
) -> NtStatus {
    // SAFETY: The caller keeps the header's rules for pointers.
    guard(|| unsafe {
        let query = exclusive(query, "query")?;
        let mesh = shared(mesh, "mesh")?.size(query.size)?;
        let location = output(location, "location")?;
        NtLocation::write_found(
            location,
            query.inner.nearest_reachable(mesh, start.read(), position.get(), range)?,
        )
    })
}

/// Draws numbers from 0 to 1, and leaves the generator's state in `seed`.
fn random(seed: &mut u64) -> impl FnMut() -> f64 {
    move || {
        let mut generator = fastrand::Rng::with_seed(*seed);
        let number = generator.f64();
        *seed = generator.get_seed();
        number
    }
}

/// Picks a point of the loaded floor, evenly by area, or gives `NT_STATUS_NOT_FOUND`. `seed` may
/// start as any number, and each call moves it on.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nt_query_random_point(
    query: *mut NtQuery,
    mesh: *const NtMesh,
    seed: *mut u64,
    location: *mut NtLocation,
) -> NtStatus {
    // SAFETY: The caller keeps the header's rules for pointers.
    guard(|| unsafe {
        let query = exclusive(query, "query")?;
        let mesh = shared(mesh, "mesh")?.size(query.size)?;
        let seed = exclusive(seed, "seed")?;
        let location = output(location, "location")?;
        NtLocation::write_found(location, query.inner.random_point(mesh, random(seed))?)
    })
}

/// As `nt_query_random_point`, on the floor that is reached within a circle.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nt_query_random_point_around(
    query: *mut NtQuery,
    mesh: *const NtMesh,
    centre: NtStart,
    radius: f64,
    seed: *mut u64,
    location: *mut NtLocation,
) -> NtStatus {
    // SAFETY: The caller keeps the header's rules for pointers.
    guard(|| unsafe {
        let query = exclusive(query, "query")?;
        let mesh = shared(mesh, "mesh")?.size(query.size)?;
        let seed = exclusive(seed, "seed")?;
        let location = output(location, "location")?;
        NtLocation::write_found(
            location,
            query.inner.random_point_around(mesh, centre.read(), radius, random(seed))?,
        )
    })
}

/// As `nt_query_random_point`, on the floor that a path from `start` reaches.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nt_query_random_reachable_point(
    query: *mut NtQuery,
    mesh: *const NtMesh,
    start: NtStart,
    seed: *mut u64,
    location: *mut NtLocation,
) -> NtStatus {
    // SAFETY: The caller keeps the header's rules for pointers.
    guard(|| unsafe {
        let query = exclusive(query, "query")?;
        let mesh = shared(mesh, "mesh")?.size(query.size)?;
        let seed = exclusive(seed, "seed")?;
        let location = output(location, "location")?;
        NtLocation::write_found(
            location,
            query.inner.random_reachable_point(mesh, start.read(), random(seed))?,
        )
    })
}
