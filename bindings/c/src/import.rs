//! Importing Detour's navmeshes.

use std::ffi::c_char;

use navtile::{DetourImport, Mesh};

use crate::mesh::NtMesh;
use crate::pointers::{List, destroy, new_handle, output, shared, string, strings};
use crate::status::{Failure, NtStatus, guard};
use crate::world::NtWriteOptions;

/// A Detour navmesh that has been read and checked.
pub struct NtImport(DetourImport);

/// Reads a RecastDemo or recast4j set, or a TrinityCore `.mmap` and `.mmtile` files. A `.mmap`
/// that is given alone brings in all of its tiles from its folder.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nt_import_read(
    paths: *const *const c_char,
    count: usize,
    detour: *mut *mut NtImport,
) -> NtStatus {
    // SAFETY: The caller keeps the header's rules for pointers.
    guard(|| unsafe {
        let paths = strings(paths, count, "paths")?;
        let detour = output(detour, "detour")?;
        detour.write(new_handle(NtImport(DetourImport::read(&paths)?)));
        Ok(())
    })
}

/// Frees an import.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nt_import_destroy(detour: *mut NtImport) {
    // SAFETY: The handle is null or live, and the caller gives it up.
    unsafe { destroy(detour) }
}

/// The area that stands for one combination of Detour's area and flags.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct NtDetourArea {
    /// The area in navtile, for filters.
    pub area: u8,
    /// Detour's area.
    pub detour_area: u8,
    /// Detour's flags.
    pub flags: u16,
}

/// Lists the areas. A world file does not hold this list.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nt_import_areas(
    detour: *const NtImport,
    areas: *mut NtDetourArea,
    capacity: usize,
    count: *mut usize,
) -> NtStatus {
    // SAFETY: The caller keeps the header's rules for pointers.
    guard(|| unsafe {
        let detour = shared(detour, "detour")?;
        let areas = List::new(areas, capacity, count, "areas")?;
        areas.fill(detour.0.areas().iter().map(|it| NtDetourArea {
            area: it.id.0,
            detour_area: it.detour_area,
            flags: it.flags,
        }))
    })
}

/// Lists what was changed or left out, as one string with a sentence on each line.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nt_import_warnings(
    detour: *const NtImport,
    text: *mut c_char,
    capacity: usize,
    count: *mut usize,
) -> NtStatus {
    // SAFETY: The caller keeps the header's rules for pointers.
    guard(|| unsafe {
        let detour = shared(detour, "detour")?;
        let text = List::new(text, capacity, count, "text")?;
        text.fill_lines(detour.0.warnings())
    })
}

/// Makes a mesh of the polygons and the off-mesh connections.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nt_import_bake(
    detour: *const NtImport,
    mesh: *mut *mut NtMesh,
) -> NtStatus {
    // SAFETY: The caller keeps the header's rules for pointers.
    guard(|| unsafe {
        let NtImport(detour) = shared(detour, "detour")?;
        let mesh = output(mesh, "mesh")?;
        let mut made = Mesh::from_tiles(detour.settings(), detour.bake()?)?;
        for link in detour.off_mesh_links() {
            made.add_off_mesh_link(link)?;
        }
        mesh.write(NtMesh::handle(made.into()));
        Ok(())
    })
}

/// Writes the polygons and the off-mesh connections to a world file, as `nt_baker_write` does.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nt_import_write(
    detour: *const NtImport,
    path: *const c_char,
    options: *const NtWriteOptions,
) -> NtStatus {
    // SAFETY: The caller keeps the header's rules for pointers.
    guard(|| unsafe {
        let NtImport(detour) = shared(detour, "detour")?;
        let path = string(path, "path")?;
        let mut writer = shared(options, "options")?.writer(path, [detour.settings()])?;
        for link in detour.off_mesh_links() {
            writer.add_off_mesh_link(link)?;
        }
        for tile in detour.bake()? {
            writer.add(&[tile]).map_err(Failure::in_file(path))?;
        }
        writer.finish().map_err(Failure::in_file(path))?;
        Ok(())
    })
}
