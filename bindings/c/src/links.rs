//! Off-mesh links.

use navtile::{Area, OffMeshLink, OffMeshState};

use crate::doors::{read_state, state_number};
use crate::mesh::NtMesh;
use crate::pointers::{List, Mirror, exclusive, output, shared};
use crate::status::{NtStatus, guard};
use crate::values::{NT_AUTO, NtLinkId, NtVec3, unless_auto};

/// A way that does not follow the floor, such as a ladder. Start from `nt_link`.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct NtLink {
    /// Where it starts.
    pub from: NtVec3,
    /// Where it leads.
    pub to: NtVec3,
    /// What it costs, as a length. `NT_AUTO` is the distance between its ends.
    pub cost: f64,
    /// Any number of yours, which paths report. Generated links have `UINT64_MAX`.
    pub user: u64,
    /// The area by which filters know it. Generated drops have 254, and jumps 255.
    pub area: u8,
    /// Whether it also leads back.
    pub is_two_way: bool,
}

impl From<&NtLink> for OffMeshLink {
    fn from(link: &NtLink) -> Self {
        Self {
            from: link.from.get(),
            to: link.to.get(),
            two_way: link.is_two_way,
            cost: unless_auto(link.cost),
            area: Area(link.area),
            user: link.user,
        }
    }
}

impl From<&OffMeshLink> for NtLink {
    fn from(link: &OffMeshLink) -> Self {
        Self {
            from: NtVec3::new(link.from),
            to: NtVec3::new(link.to),
            cost: link.cost.unwrap_or(NT_AUTO),
            user: link.user,
            area: link.area.0,
            is_two_way: link.two_way,
        }
    }
}

/// A one-way link that costs its length.
#[unsafe(no_mangle)]
pub extern "C" fn nt_link(from: NtVec3, to: NtVec3) -> NtLink {
    (&OffMeshLink::new(from.get(), to.get())).into()
}

/// Adds an open link. Paths take it whenever both its ends are on the mesh.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nt_mesh_add_link(
    mesh: *mut NtMesh,
    link: *const NtLink,
    id: *mut NtLinkId,
) -> NtStatus {
    // SAFETY: The caller keeps the header's rules for pointers.
    guard(|| unsafe {
        let mesh = exclusive(mesh, "mesh")?;
        let link = shared(link, "link")?;
        let id = output(id, "id")?;
        id.write(NtLinkId::new(mesh.live_mut()?.add_off_mesh_link(&link.into())?));
        Ok(())
    })
}

/// Opens, shuts or locks a link. `state` is one of `NT_DOOR_*`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nt_mesh_set_link(mesh: *mut NtMesh, id: NtLinkId, state: u32) -> NtStatus {
    // SAFETY: The caller keeps the header's rules for pointers.
    guard(|| unsafe {
        let mesh = exclusive(mesh, "mesh")?;
        mesh.live_mut()?.set_off_mesh_link(id.get(), read_state(state)?)?;
        Ok(())
    })
}

/// Gives a link other ends or terms. It keeps its id and its state.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nt_mesh_move_link(
    mesh: *mut NtMesh,
    id: NtLinkId,
    link: *const NtLink,
) -> NtStatus {
    // SAFETY: The caller keeps the header's rules for pointers.
    guard(|| unsafe {
        let mesh = exclusive(mesh, "mesh")?;
        let link = shared(link, "link")?;
        mesh.live_mut()?.move_off_mesh_link(id.get(), &link.into())?;
        Ok(())
    })
}

/// Removes a link.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nt_mesh_remove_link(mesh: *mut NtMesh, id: NtLinkId) -> NtStatus {
    // SAFETY: The caller keeps the header's rules for pointers.
    guard(|| unsafe {
        let mesh = exclusive(mesh, "mesh")?;
        mesh.live_mut()?.remove_off_mesh_link(id.get())?;
        Ok(())
    })
}

/// A link that is in the mesh.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct NtLinkInfo {
    /// Its id.
    pub id: NtLinkId,
    /// The link as it was given.
    pub link: NtLink,
    /// One of `NT_DOOR_*`.
    pub state: u32,
    /// Whether both its ends are on the mesh.
    pub is_attached: bool,
    /// Whether an end lies in a tile that is not loaded.
    pub needs_tiles: bool,
}

/// Lists the links of one size, usable or not, in no fixed order.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nt_mesh_links(
    mesh: *const NtMesh,
    size: usize,
    links: *mut NtLinkInfo,
    capacity: usize,
    count: *mut usize,
) -> NtStatus {
    // SAFETY: The caller keeps the header's rules for pointers.
    guard(|| unsafe {
        let mesh = shared(mesh, "mesh")?;
        let links = List::new(links, capacity, count, "links")?;
        let mesh = mesh.size(size)?;
        let mut all = Vec::new();
        for (id, link) in mesh.off_mesh_links() {
            let ends = mesh.off_mesh_state(id)?;
            all.push(NtLinkInfo {
                id: NtLinkId::new(id),
                link: link.into(),
                state: state_number(mesh.off_mesh_door_state(id)?),
                is_attached: ends == OffMeshState::Attached,
                needs_tiles: ends == OffMeshState::NeedsTiles,
            });
        }
        links.fill(all)
    })
}
