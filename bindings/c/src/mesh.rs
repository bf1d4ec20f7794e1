//! The mesh: its making, its snapshots, its tiles and its saves.

use std::ffi::c_char;

use navtile::{MeshError, MeshSet, Sizes, Snapshot};

use crate::baker::NtTiles;
use crate::pointers::{
    List, Mirror, array, destroy, exclusive, new_handle, output, shared, string,
};
use crate::status::{Failure, NtStatus, guard};
use crate::values::NtTileCoord;
use crate::world::NtWorld;

/// A navigation mesh for one size of agent or several, or a snapshot of one. Sizes are numbered
/// from 0, and an edit is made in all of them or in none.
pub struct NtMesh(State);

enum State {
    Live(MeshSet),
    Frozen(Vec<Snapshot>),
}

impl NtMesh {
    pub(crate) fn handle(meshes: MeshSet) -> *mut Self {
        new_handle(Self(State::Live(meshes)))
    }

    #[inline(always)]
    pub(crate) fn size(&self, size: usize) -> Result<&Snapshot, MeshError> {
        let count = self.count();
        if size < count { Ok(self.mesh(size)) } else { Err(MeshError::NoSize { size, count }) }
    }

    pub(crate) fn live(&self) -> Result<&MeshSet, Failure> {
        match &self.0 {
            State::Live(meshes) => Ok(meshes),
            State::Frozen(_) => Err(refuse_snapshot()),
        }
    }

    pub(crate) fn live_mut(&mut self) -> Result<&mut MeshSet, Failure> {
        match &mut self.0 {
            State::Live(meshes) => Ok(meshes),
            State::Frozen(_) => Err(refuse_snapshot()),
        }
    }
}

fn refuse_snapshot() -> Failure {
    Failure::new(NtStatus::Snapshot, "the call needs the mesh itself, and not a snapshot")
}

impl Sizes for NtMesh {
    #[inline(always)]
    fn count(&self) -> usize {
        match &self.0 {
            State::Live(meshes) => meshes.sizes().len(),
            State::Frozen(snapshots) => snapshots.len(),
        }
    }

    #[inline(always)]
    fn mesh(&self, size: usize) -> &Snapshot {
        match &self.0 {
            State::Live(meshes) => &meshes[size],
            State::Frozen(snapshots) => &snapshots[size],
        }
    }
}

/// Makes a mesh with every tile of a world loaded.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nt_mesh_load(world: *const NtWorld, mesh: *mut *mut NtMesh) -> NtStatus {
    // SAFETY: The caller keeps the header's rules for pointers.
    guard(|| unsafe {
        let world = shared(world, "world")?;
        let mesh = output(mesh, "mesh")?;
        mesh.write(NtMesh::handle(MeshSet::load(&world.0)?));
        Ok(())
    })
}

/// Makes a mesh of a world with no tile loaded, for a streamer to fill.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nt_mesh_for_world(
    world: *const NtWorld,
    mesh: *mut *mut NtMesh,
) -> NtStatus {
    // SAFETY: The caller keeps the header's rules for pointers.
    guard(|| unsafe {
        let world = shared(world, "world")?;
        let mesh = output(mesh, "mesh")?;
        mesh.write(NtMesh::handle(MeshSet::for_worlds(&world.0)));
        Ok(())
    })
}

/// Makes a mesh that shares all tiles with this one, and is edited on its own.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nt_mesh_clone(mesh: *const NtMesh, clone: *mut *mut NtMesh) -> NtStatus {
    // SAFETY: The caller keeps the header's rules for pointers.
    guard(|| unsafe {
        let mesh = shared(mesh, "mesh")?;
        let clone = output(clone, "clone")?;
        clone.write(NtMesh::handle(mesh.live()?.clone()));
        Ok(())
    })
}

/// Takes the mesh as it is now, for other threads to query while it changes. It copies no tile.
/// A snapshot serves every call but edits, saves, streaming and routes. Free it as any mesh.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nt_mesh_snapshot(
    mesh: *const NtMesh,
    snapshot: *mut *mut NtMesh,
) -> NtStatus {
    // SAFETY: The caller keeps the header's rules for pointers.
    guard(|| unsafe {
        let mesh = shared(mesh, "mesh")?;
        let snapshot = output(snapshot, "snapshot")?;
        let sizes = (0..mesh.count()).map(|size| mesh.mesh(size).clone());
        snapshot.write(new_handle(NtMesh(State::Frozen(sizes.collect()))));
        Ok(())
    })
}

/// Frees a mesh or a snapshot.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nt_mesh_destroy(mesh: *mut NtMesh) {
    // SAFETY: The handle is null or live, and the caller gives it up.
    unsafe { destroy(mesh) }
}

/// Loads tiles in place of any others, and carves the obstacles out of them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nt_mesh_insert_tiles(
    mesh: *mut NtMesh,
    tiles: *const NtTiles,
) -> NtStatus {
    // SAFETY: The caller keeps the header's rules for pointers.
    guard(|| unsafe {
        let mesh = exclusive(mesh, "mesh")?;
        let tiles = shared(tiles, "tiles")?;
        mesh.live_mut()?.insert_tiles(tiles.0.clone())?;
        Ok(())
    })
}

/// Unloads a tile, or gives `NT_STATUS_NOT_FOUND`. Its obstacles stay in the mesh.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nt_mesh_remove_tile(mesh: *mut NtMesh, tile: NtTileCoord) -> NtStatus {
    // SAFETY: The caller keeps the header's rules for pointers.
    guard(|| unsafe {
        let mesh = exclusive(mesh, "mesh")?;
        let was_loaded = mesh.live_mut()?.remove_tile(tile.get());
        was_loaded.then_some(()).ok_or(Failure::not_found("the tile is not loaded"))
    })
}

/// Puts re-baked tiles in place of the world's, as an edit: they outlast unloading, and are saved.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nt_mesh_rebake_tiles(
    mesh: *mut NtMesh,
    tiles: *const NtTiles,
) -> NtStatus {
    // SAFETY: The caller keeps the header's rules for pointers.
    guard(|| unsafe {
        let mesh = exclusive(mesh, "mesh")?;
        let tiles = shared(tiles, "tiles")?;
        mesh.live_mut()?.rebake_tiles(tiles.0.clone())?;
        Ok(())
    })
}

/// Undoes the re-bake of a tile, or gives `NT_STATUS_NOT_FOUND`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nt_mesh_revert_tile(mesh: *mut NtMesh, tile: NtTileCoord) -> NtStatus {
    // SAFETY: The caller keeps the header's rules for pointers.
    guard(|| unsafe {
        let mesh = exclusive(mesh, "mesh")?;
        let was_rebaked = mesh.live_mut()?.revert_tile(tile.get());
        was_rebaked.then_some(()).ok_or(Failure::not_found("the tile was not re-baked"))
    })
}

/// Lists the tiles that the latest change to obstacles or to doors' shapes rebuilt.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nt_mesh_rebuilt(
    mesh: *const NtMesh,
    tiles: *mut NtTileCoord,
    capacity: usize,
    count: *mut usize,
) -> NtStatus {
    // SAFETY: The caller keeps the header's rules for pointers.
    guard(|| unsafe {
        let mesh = shared(mesh, "mesh")?;
        let tiles = List::new(tiles, capacity, count, "tiles")?;
        tiles.fill(mesh.live()?.rebuilt().into_iter().map(NtTileCoord::new))
    })
}

/// Builds the index of the loaded tiles, which speeds up long paths and changes no answer.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nt_mesh_survey(mesh: *mut NtMesh) -> NtStatus {
    // SAFETY: The caller keeps the header's rules for pointers.
    guard(|| unsafe {
        let mesh = exclusive(mesh, "mesh")?;
        mesh.live_mut()?.survey();
        Ok(())
    })
}

/// Frees the working memory that makes the next edit faster.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nt_mesh_shrink(mesh: *mut NtMesh) -> NtStatus {
    // SAFETY: The caller keeps the header's rules for pointers.
    guard(|| unsafe {
        let mesh = exclusive(mesh, "mesh")?;
        mesh.live_mut()?.shrink();
        Ok(())
    })
}

/// Lists the bytes of a save: the obstacles, paints, doors, links and re-baked tiles.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nt_mesh_edits_to_bytes(
    mesh: *const NtMesh,
    bytes: *mut u8,
    capacity: usize,
    count: *mut usize,
) -> NtStatus {
    // SAFETY: The caller keeps the header's rules for pointers.
    guard(|| unsafe {
        let mesh = shared(mesh, "mesh")?;
        let bytes = List::new(bytes, capacity, count, "bytes")?;
        bytes.fill(mesh.live()?.edits_to_bytes())
    })
}

/// Puts saved edits in place of the present ones. Find their ids by their `user` numbers.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nt_mesh_restore_edits(
    mesh: *mut NtMesh,
    bytes: *const u8,
    count: usize,
) -> NtStatus {
    // SAFETY: The caller keeps the header's rules for pointers.
    guard(|| unsafe {
        let mesh = exclusive(mesh, "mesh")?;
        let bytes = array(bytes, count, "bytes")?;
        mesh.live_mut()?.restore_edits(bytes)?;
        Ok(())
    })
}

/// Saves the edits to a file, which replaces any old one in one step.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nt_mesh_save_edits(mesh: *const NtMesh, path: *const c_char) -> NtStatus {
    // SAFETY: The caller keeps the header's rules for pointers.
    guard(|| unsafe {
        let mesh = shared(mesh, "mesh")?;
        let path = string(path, "path")?;
        mesh.live()?.save_edits(path).map_err(Failure::in_file(path))?;
        Ok(())
    })
}

/// As `nt_mesh_restore_edits`, from a file.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nt_mesh_load_edits(mesh: *mut NtMesh, path: *const c_char) -> NtStatus {
    // SAFETY: The caller keeps the header's rules for pointers.
    guard(|| unsafe {
        let mesh = exclusive(mesh, "mesh")?;
        let path = string(path, "path")?;
        mesh.live_mut()?.load_edits(path).map_err(Failure::in_file(path))?;
        Ok(())
    })
}
