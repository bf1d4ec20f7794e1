//! Followers, which lead one agent that the game moves.

use navtile::{Follower, Guidance};

use crate::filter::NtFilter;
use crate::goal::NtGoal;
use crate::mesh::NtMesh;
use crate::path::{NtOutcome, NtPath, NtPathOptions};
use crate::pointers::{List, Mirror, destroy, exclusive, new_handle, output, shared};
use crate::query::NtQuery;
use crate::route::NtPlanner;
use crate::status::{Failure, NtStatus, guard};
use crate::values::{NtLinkId, NtLocation, NtPolygonId, NtTileCoord, NtVec3};

/// Keeps one agent's path valid as it moves and the mesh changes.
pub struct NtFollower {
    inner: Follower,
    size: usize,
}

/// What a follower tells its agent to do.
#[repr(C)]
#[derive(Clone, Copy)]
pub enum NtAction {
    /// It has no goal.
    Idle = 0,
    /// Go straight towards `target`.
    Walk = 1,
    /// It stands at a link that leads to `target`: see `nt_follower_take_link`.
    TakeLink = 2,
    /// It is at its goal.
    Arrived = 3,
    /// There is no path, for `reason`. It tries again when that may have changed.
    Wait = 4,
    /// There is no floor under it, or its tile is not loaded.
    Lost = 5,
}

/// An action, with its details. Those that do not apply are zero.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct NtGuidance {
    /// What to do.
    pub action: NtAction,
    /// Why it waits.
    pub reason: NtOutcome,
    /// The next corner, or the far end of the link.
    pub target: NtVec3,
    /// The link.
    pub link: NtLinkId,
    /// The link's number.
    pub user: u64,
}

impl From<Guidance> for NtGuidance {
    #[inline]
    fn from(guidance: Guidance) -> Self {
        let plain = |action| Self {
            action,
            reason: NtOutcome::Complete,
            target: NtVec3::default(),
            link: NtLinkId::default(),
            user: 0,
        };
        match guidance {
            Guidance::Walk(corner) => Self { target: NtVec3::new(corner), ..plain(NtAction::Walk) },
            Guidance::OffMeshLink { link, user, to } => Self {
                target: NtVec3::new(to),
                link: NtLinkId::new(link),
                user,
                ..plain(NtAction::TakeLink)
            },
            Guidance::Arrived => plain(NtAction::Arrived),
            Guidance::Waiting(reason) => Self { reason: reason.into(), ..plain(NtAction::Wait) },
            Guidance::Lost => plain(NtAction::Lost),
            _ => plain(NtAction::Idle),
        }
    }
}

/// Makes a follower with no goal, for the size of agent with this number.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nt_follower_create(
    size: usize,
    follower: *mut *mut NtFollower,
) -> NtStatus {
    // SAFETY: The caller keeps the header's rules for pointers.
    guard(|| unsafe {
        let follower = output(follower, "follower")?;
        follower.write(new_handle(NtFollower { inner: Follower::new(), size }));
        Ok(())
    })
}

/// Frees a follower.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nt_follower_destroy(follower: *mut NtFollower) {
    // SAFETY: The handle is null or live, and the caller gives it up.
    unsafe { destroy(follower) }
}

/// Sets the options of its searches.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nt_follower_set_options(
    follower: *mut NtFollower,
    options: *const NtPathOptions,
) -> NtStatus {
    // SAFETY: The caller keeps the header's rules for pointers.
    guard(|| unsafe {
        let follower = exclusive(follower, "follower")?;
        let options = shared(options, "options")?;
        follower.inner.set_options(&options.into())?;
        Ok(())
    })
}

/// Gives it a filter of its own. With null it uses that of the query that it is updated with.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nt_follower_set_filter(
    follower: *mut NtFollower,
    filter: *const NtFilter,
) -> NtStatus {
    // SAFETY: The caller keeps the header's rules for pointers.
    guard(|| unsafe {
        let follower = exclusive(follower, "follower")?;
        follower.inner.set_filter(filter.as_ref().map(|filter| &filter.0));
        Ok(())
    })
}

/// Sets how near it must come to its goal or to a link. The default is the agent's radius.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nt_follower_set_reach(follower: *mut NtFollower, reach: f64) -> NtStatus {
    // SAFETY: The caller keeps the header's rules for pointers.
    guard(|| unsafe {
        let follower = exclusive(follower, "follower")?;
        follower.inner.set_reach(reach)?;
        Ok(())
    })
}

/// Sets or moves the goal. A chaser can call this every frame.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nt_follower_set_goal(
    follower: *mut NtFollower,
    mesh: *const NtMesh,
    goal: NtGoal,
) -> NtStatus {
    // SAFETY: The caller keeps the header's rules for pointers.
    guard(|| unsafe {
        let follower = exclusive(follower, "follower")?;
        let mesh = shared(mesh, "mesh")?;
        follower.inner.set_goal(mesh.size(follower.size)?, goal.read())?;
        Ok(())
    })
}

/// Follows a copy of a path that was found elsewhere, such as in slices.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nt_follower_set_path(
    follower: *mut NtFollower,
    mesh: *const NtMesh,
    path: *const NtPath,
) -> NtStatus {
    // SAFETY: The caller keeps the header's rules for pointers.
    guard(|| unsafe {
        let follower = exclusive(follower, "follower")?;
        let mesh = shared(mesh, "mesh")?;
        let path = shared(path, "path")?;
        follower.inner.set_path(mesh.size(follower.size)?, path.read()?)?;
        Ok(())
    })
}

/// Drops the goal.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nt_follower_stop(follower: *mut NtFollower) -> NtStatus {
    // SAFETY: The caller keeps the header's rules for pointers.
    guard(|| unsafe {
        let follower = exclusive(follower, "follower")?;
        follower.inner.stop();
        Ok(())
    })
}

/// Makes the next update search afresh.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nt_follower_replan(follower: *mut NtFollower) -> NtStatus {
    // SAFETY: The caller keeps the header's rules for pointers.
    guard(|| unsafe {
        let follower = exclusive(follower, "follower")?;
        follower.inner.replan();
        Ok(())
    })
}

/// Makes the next update find the agent wherever it is, after a teleport.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nt_follower_relocate(follower: *mut NtFollower) -> NtStatus {
    // SAFETY: The caller keeps the header's rules for pointers.
    guard(|| unsafe {
        let follower = exclusive(follower, "follower")?;
        follower.inner.relocate();
        Ok(())
    })
}

/// Takes the agent's position, and tells it what to do. The query may be of any size.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nt_follower_update(
    follower: *mut NtFollower,
    mesh: *const NtMesh,
    query: *mut NtQuery,
    position: NtVec3,
    guidance: *mut NtGuidance,
) -> NtStatus {
    // SAFETY: The caller keeps the header's rules for pointers.
    guard(|| unsafe {
        let follower = exclusive(follower, "follower")?;
        let mesh = shared(mesh, "mesh")?;
        let query = exclusive(query, "query")?;
        let guidance = output(guidance, "guidance")?;
        guidance.write(
            follower
                .inner
                .update(mesh.size(follower.size)?, &mut query.inner, position.get())?
                .into(),
        );
        Ok(())
    })
}

/// As `nt_follower_update`, for a goal anywhere in a streamed world.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nt_follower_travel(
    follower: *mut NtFollower,
    mesh: *const NtMesh,
    planner: *mut NtPlanner,
    position: NtVec3,
    guidance: *mut NtGuidance,
) -> NtStatus {
    // SAFETY: The caller keeps the header's rules for pointers.
    guard(|| unsafe {
        let follower = exclusive(follower, "follower")?;
        let mesh = shared(mesh, "mesh")?;
        let planner = exclusive(planner, "planner")?;
        let guidance = output(guidance, "guidance")?;
        let mesh = mesh.live()?.size(follower.size)?;
        guidance.write(follower.inner.travel(mesh, &mut planner.inner, position.get())?.into());
        Ok(())
    })
}

/// Lists the tiles that its travel needs next, most urgent first, for `nt_streamer_prefetch`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nt_follower_tiles_ahead(
    follower: *const NtFollower,
    tiles: *mut NtTileCoord,
    capacity: usize,
    count: *mut usize,
) -> NtStatus {
    // SAFETY: The caller keeps the header's rules for pointers.
    guard(|| unsafe {
        let follower = shared(follower, "follower")?;
        let tiles = List::new(tiles, capacity, count, "tiles")?;
        tiles.fill(follower.inner.tiles_ahead().map(NtTileCoord::new))
    })
}

/// Puts it at the far end of the link that it stands at, or gives `NT_STATUS_NOT_FOUND`. Move the
/// agent to `landing` in your own time, and only then update again.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nt_follower_take_link(
    follower: *mut NtFollower,
    landing: *mut NtVec3,
) -> NtStatus {
    // SAFETY: The caller keeps the header's rules for pointers.
    guard(|| unsafe {
        let follower = exclusive(follower, "follower")?;
        let landing = output(landing, "landing")?;
        let end = follower
            .inner
            .take_off_mesh_link()
            .ok_or(Failure::not_found("it stands at no link"))?;
        landing.write(NtVec3::new(end));
        Ok(())
    })
}

/// Gives where the latest update left the agent on the mesh, or `NT_STATUS_NOT_FOUND`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nt_follower_location(
    follower: *const NtFollower,
    location: *mut NtLocation,
) -> NtStatus {
    // SAFETY: The caller keeps the header's rules for pointers.
    guard(|| unsafe {
        let follower = shared(follower, "follower")?;
        let location = output(location, "location")?;
        NtLocation::write_found(location, follower.inner.location())
    })
}

/// A corner ahead of a follower.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct NtCorner {
    /// Where it is.
    pub position: NtVec3,
    /// The off-mesh link that leads on from it, if any.
    pub link: NtLinkId,
}

/// Lists the corners ahead, and the path's end.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nt_follower_corners(
    follower: *const NtFollower,
    corners: *mut NtCorner,
    capacity: usize,
    count: *mut usize,
) -> NtStatus {
    // SAFETY: The caller keeps the header's rules for pointers.
    guard(|| unsafe {
        let follower = shared(follower, "follower")?;
        let corners = List::new(corners, capacity, count, "corners")?;
        corners.fill(follower.inner.corners().map(|(position, link)| NtCorner {
            position: NtVec3::new(position),
            link: NtLinkId::new(link.unwrap_or_default()),
        }))
    })
}

/// Lists the polygons ahead, from the agent's on.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nt_follower_corridor(
    follower: *const NtFollower,
    polygons: *mut NtPolygonId,
    capacity: usize,
    count: *mut usize,
) -> NtStatus {
    // SAFETY: The caller keeps the header's rules for pointers.
    guard(|| unsafe {
        let follower = shared(follower, "follower")?;
        let polygons = List::new(polygons, capacity, count, "polygons")?;
        polygons.fill(follower.inner.corridor().map(NtPolygonId::new))
    })
}
