//! Crowds: their members, their orders and their steps.

mod options;
mod report;

use navtile::{AgentId, BodyOptions, Crowd, CrowdOptions};

use crate::goal::NtGoal;
use crate::mesh::NtMesh;
use crate::pointers::{Mirror, destroy, exclusive, new_handle, output, shared};
use crate::status::{NtStatus, guard};
use crate::values::NtVec3;

pub use options::*;
pub use report::*;

/// Agents that walk to their goals and avoid each other.
pub struct NtCrowd(Crowd);

/// Names an agent or a body until it is removed. All zeros name none.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct NtAgentId {
    /// No other agent or body has the same, so compare ids by this.
    pub serial: u64,
    /// For navtile's own use.
    pub slot: u32,
}

// SAFETY: `AgentId` is `repr(C)`, and its fields lie as these do.
unsafe impl Mirror for NtAgentId {
    type Rust = AgentId;
}

/// Makes an empty crowd.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nt_crowd_create(
    options: *const NtCrowdOptions,
    crowd: *mut *mut NtCrowd,
) -> NtStatus {
    // SAFETY: The caller keeps the header's rules for pointers.
    guard(|| unsafe {
        let options = shared(options, "options")?;
        let crowd = output(crowd, "crowd")?;
        crowd.write(new_handle(NtCrowd(Crowd::with_options(&CrowdOptions {
            search_budget: options.search_budget,
            search_budget_per_agent: options.search_budget_per_agent,
        }))));
        Ok(())
    })
}

/// Frees a crowd.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nt_crowd_destroy(crowd: *mut NtCrowd) {
    // SAFETY: The handle is null or live, and the caller gives it up.
    unsafe { destroy(crowd) }
}

/// Adds an agent with no goal, on the floor that a position snaps to. With none it is lost.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nt_crowd_add_agent(
    crowd: *mut NtCrowd,
    mesh: *const NtMesh,
    position: NtVec3,
    options: *const NtAgentOptions,
    id: *mut NtAgentId,
) -> NtStatus {
    // SAFETY: The caller keeps the header's rules for pointers.
    guard(|| unsafe {
        let crowd = exclusive(crowd, "crowd")?;
        let mesh = shared(mesh, "mesh")?;
        let options = shared(options, "options")?;
        let id = output(id, "id")?;
        id.write(NtAgentId::new(crowd.0.add_agent(mesh, position.get(), &options.read()?)?));
        Ok(())
    })
}

/// Gives an agent other options. It keeps its place and its goal.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nt_crowd_set_options(
    crowd: *mut NtCrowd,
    mesh: *const NtMesh,
    id: NtAgentId,
    options: *const NtAgentOptions,
) -> NtStatus {
    // SAFETY: The caller keeps the header's rules for pointers.
    guard(|| unsafe {
        let crowd = exclusive(crowd, "crowd")?;
        let mesh = shared(mesh, "mesh")?;
        let options = shared(options, "options")?;
        crowd.0.set_options(mesh, id.get(), &options.read()?)?;
        Ok(())
    })
}

/// Adds a body, such as a player, which agents avoid and the crowd never moves.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nt_crowd_add_body(
    crowd: *mut NtCrowd,
    position: NtVec3,
    options: *const NtBodyOptions,
    id: *mut NtAgentId,
) -> NtStatus {
    // SAFETY: The caller keeps the header's rules for pointers.
    guard(|| unsafe {
        let crowd = exclusive(crowd, "crowd")?;
        let options = shared(options, "options")?;
        let id = output(id, "id")?;
        let NtBodyOptions { radius, height, layers } = *options;
        id.write(NtAgentId::new(
            crowd.0.add_body(position.get(), &BodyOptions { radius, height, layers })?,
        ));
        Ok(())
    })
}

/// Tells where a body is, and how it moves, so that agents can foresee it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nt_crowd_move_body(
    crowd: *mut NtCrowd,
    id: NtAgentId,
    position: NtVec3,
    velocity: NtVec3,
) -> NtStatus {
    // SAFETY: The caller keeps the header's rules for pointers.
    guard(|| unsafe {
        let crowd = exclusive(crowd, "crowd")?;
        crowd.0.move_body(id.get(), position.get(), velocity.get())?;
        Ok(())
    })
}

/// Removes an agent or a body.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nt_crowd_remove(crowd: *mut NtCrowd, id: NtAgentId) -> NtStatus {
    // SAFETY: The caller keeps the header's rules for pointers.
    guard(|| unsafe {
        let crowd = exclusive(crowd, "crowd")?;
        crowd.0.remove(id.get())?;
        Ok(())
    })
}

/// Sets or moves an agent's goal. A chaser can call this every frame.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nt_crowd_set_goal(
    crowd: *mut NtCrowd,
    mesh: *const NtMesh,
    id: NtAgentId,
    goal: NtGoal,
) -> NtStatus {
    // SAFETY: The caller keeps the header's rules for pointers.
    guard(|| unsafe {
        let crowd = exclusive(crowd, "crowd")?;
        let mesh = shared(mesh, "mesh")?;
        crowd.0.set_goal(mesh, id.get(), goal.read())?;
        Ok(())
    })
}

/// Drops an agent's goal. One that is on a link crosses it first.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nt_crowd_stop(crowd: *mut NtCrowd, id: NtAgentId) -> NtStatus {
    // SAFETY: The caller keeps the header's rules for pointers.
    guard(|| unsafe {
        let crowd = exclusive(crowd, "crowd")?;
        crowd.0.stop(id.get())?;
        Ok(())
    })
}

/// Tells where the game has moved an agent. It slides there, and so passes no wall.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nt_crowd_set_position(
    crowd: *mut NtCrowd,
    mesh: *const NtMesh,
    id: NtAgentId,
    position: NtVec3,
) -> NtStatus {
    // SAFETY: The caller keeps the header's rules for pointers.
    guard(|| unsafe {
        let crowd = exclusive(crowd, "crowd")?;
        let mesh = shared(mesh, "mesh")?;
        crowd.0.set_position(mesh, id.get(), position.get())?;
        Ok(())
    })
}

/// Puts an agent on the floor that a position snaps to, whatever lies between. It keeps its goal.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nt_crowd_teleport(
    crowd: *mut NtCrowd,
    mesh: *const NtMesh,
    id: NtAgentId,
    position: NtVec3,
) -> NtStatus {
    // SAFETY: The caller keeps the header's rules for pointers.
    guard(|| unsafe {
        let crowd = exclusive(crowd, "crowd")?;
        let mesh = shared(mesh, "mesh")?;
        crowd.0.teleport(mesh, id.get(), position.get())?;
        Ok(())
    })
}

/// Puts an agent that is on a link at its far end, and frees the link.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nt_crowd_finish_link(crowd: *mut NtCrowd, id: NtAgentId) -> NtStatus {
    // SAFETY: The caller keeps the header's rules for pointers.
    guard(|| unsafe {
        let crowd = exclusive(crowd, "crowd")?;
        crowd.0.finish_link(id.get())?;
        Ok(())
    })
}

/// Moves every agent on by some seconds, and renews the events.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nt_crowd_step(
    crowd: *mut NtCrowd,
    mesh: *const NtMesh,
    seconds: f64,
) -> NtStatus {
    // SAFETY: The caller keeps the header's rules for pointers.
    guard(|| unsafe {
        let crowd = exclusive(crowd, "crowd")?;
        let mesh = shared(mesh, "mesh")?;
        crowd.0.step(mesh, seconds)?;
        Ok(())
    })
}
