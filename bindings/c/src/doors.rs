//! Doors, and the states that they share with off-mesh links.

use navtile::{DoorState, Sizes};

use crate::mesh::NtMesh;
use crate::obstacles::NtShape;
use crate::pointers::{List, Mirror, exclusive, output, shared};
use crate::status::{Failure, NtStatus, guard};
use crate::values::{NtDoorId, NtPolygonId};

/// The state of a door or a link that everyone passes.
pub const NT_DOOR_OPEN: u32 = 0;
/// The state of a door or a link that no one passes.
pub const NT_DOOR_SHUT: u32 = 1;
/// `NT_DOOR_LOCKED + key` lets those pass whose filter holds that key, which is from 0 to 255.
pub const NT_DOOR_LOCKED: u32 = 2;

pub(crate) fn read_state(state: u32) -> Result<DoorState, Failure> {
    match state {
        NT_DOOR_OPEN => Ok(DoorState::Open),
        NT_DOOR_SHUT => Ok(DoorState::Shut),
        _ => u16::try_from(state - NT_DOOR_LOCKED)
            .map(DoorState::Locked)
            .map_err(|_| Failure::invalid(format_args!("{state} is no state of a door"))),
    }
}

pub(crate) fn state_number(state: DoorState) -> u32 {
    match state {
        DoorState::Open => NT_DOOR_OPEN,
        DoorState::Shut => NT_DOOR_SHUT,
        DoorState::Locked(key) => NT_DOOR_LOCKED + u32::from(key),
    }
}

/// Adds a door. `state` is one of `NT_DOOR_*`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nt_mesh_add_door(
    mesh: *mut NtMesh,
    shape: *const NtShape,
    state: u32,
    id: *mut NtDoorId,
) -> NtStatus {
    // SAFETY: The caller keeps the header's rules for pointers.
    guard(|| unsafe {
        let mesh = exclusive(mesh, "mesh")?;
        let shape = shared(shape, "shape")?;
        let id = output(id, "id")?;
        id.write(NtDoorId::new(mesh.live_mut()?.add_door(&shape.read()?, read_state(state)?)?));
        Ok(())
    })
}

/// Opens, shuts or locks a door. No tile is rebuilt.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nt_mesh_set_door(mesh: *mut NtMesh, id: NtDoorId, state: u32) -> NtStatus {
    // SAFETY: The caller keeps the header's rules for pointers.
    guard(|| unsafe {
        let mesh = exclusive(mesh, "mesh")?;
        mesh.live_mut()?.set_door(id.get(), read_state(state)?)?;
        Ok(())
    })
}

/// Gives a door another place or shape. It keeps its state.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nt_mesh_move_door(
    mesh: *mut NtMesh,
    id: NtDoorId,
    shape: *const NtShape,
) -> NtStatus {
    // SAFETY: The caller keeps the header's rules for pointers.
    guard(|| unsafe {
        let mesh = exclusive(mesh, "mesh")?;
        let shape = shared(shape, "shape")?;
        mesh.live_mut()?.move_door(id.get(), &shape.read()?)?;
        Ok(())
    })
}

/// Removes a door.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nt_mesh_remove_door(mesh: *mut NtMesh, id: NtDoorId) -> NtStatus {
    // SAFETY: The caller keeps the header's rules for pointers.
    guard(|| unsafe {
        let mesh = exclusive(mesh, "mesh")?;
        mesh.live_mut()?.remove_door(id.get())?;
        Ok(())
    })
}

/// Gives the state of a door.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nt_mesh_door_state(
    mesh: *const NtMesh,
    id: NtDoorId,
    state: *mut u32,
) -> NtStatus {
    // SAFETY: The caller keeps the header's rules for pointers.
    guard(|| unsafe {
        let mesh = shared(mesh, "mesh")?;
        let state = output(state, "state")?;
        state.write(state_number(mesh.mesh(0).door_state(id.get())?));
        Ok(())
    })
}

/// A door that is in the mesh.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct NtDoorInfo {
    /// Its id.
    pub id: NtDoorId,
    /// The number of its shape.
    pub user: u64,
    /// One of `NT_DOOR_*`.
    pub state: u32,
}

/// Lists the doors, in no fixed order.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nt_mesh_doors(
    mesh: *const NtMesh,
    doors: *mut NtDoorInfo,
    capacity: usize,
    count: *mut usize,
) -> NtStatus {
    // SAFETY: The caller keeps the header's rules for pointers.
    guard(|| unsafe {
        let mesh = shared(mesh, "mesh")?;
        let doors = List::new(doors, capacity, count, "doors")?;
        doors.fill(mesh.mesh(0).doors().map(|(id, shape, state)| NtDoorInfo {
            id: NtDoorId::new(id),
            user: shape.user(),
            state: state_number(state),
        }))
    })
}

/// Lists the doors that lie over a polygon.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nt_mesh_doors_over(
    mesh: *const NtMesh,
    size: usize,
    polygon: NtPolygonId,
    doors: *mut NtDoorId,
    capacity: usize,
    count: *mut usize,
) -> NtStatus {
    // SAFETY: The caller keeps the header's rules for pointers.
    guard(|| unsafe {
        let mesh = shared(mesh, "mesh")?;
        let doors = List::new(doors, capacity, count, "doors")?;
        doors.fill(mesh.size(size)?.doors_over(polygon.get())?.map(NtDoorId::new))
    })
}
