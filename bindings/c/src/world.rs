//! World files.

use std::ffi::c_char;
use std::fs::File;
use std::ptr;

use navtile::{Pruning, Settings, WorldSet, WorldSetWriter};

use crate::baker::NtTiles;
use crate::links::NtLink;
use crate::pointers::{List, Mirror, array, destroy, new_handle, output, shared, string};
use crate::status::{Failure, NtStatus, guard};
use crate::values::{NT_AUTO, NtTileCoord, NtVec3, unless_auto};

/// An open world file, for one size of agent or several. It reads tiles only when asked.
pub struct NtWorld(pub(crate) WorldSet);

/// Opens a world file.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nt_world_open(path: *const c_char, world: *mut *mut NtWorld) -> NtStatus {
    // SAFETY: The caller keeps the header's rules for pointers.
    guard(|| unsafe {
        let path = string(path, "path")?;
        let world = output(world, "world")?;
        world.write(new_handle(NtWorld(WorldSet::open(path).map_err(Failure::in_file(path))?)));
        Ok(())
    })
}

/// Opens a copy of a world file that is in memory.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nt_world_from_bytes(
    bytes: *const u8,
    count: usize,
    world: *mut *mut NtWorld,
) -> NtStatus {
    // SAFETY: The caller keeps the header's rules for pointers.
    guard(|| unsafe {
        let bytes = array(bytes, count, "bytes")?;
        let world = output(world, "world")?;
        world.write(new_handle(NtWorld(WorldSet::from_bytes(bytes)?)));
        Ok(())
    })
}

/// Frees a world. The meshes, streamers and planners that were made from it go on working.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nt_world_destroy(world: *mut NtWorld) {
    // SAFETY: The handle is null or live, and the caller gives it up.
    unsafe { destroy(world) }
}

/// Verifies every byte of a world. It takes about as long as writing it did.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nt_world_check(world: *const NtWorld) -> NtStatus {
    // SAFETY: The caller keeps the header's rules for pointers.
    guard(|| unsafe {
        let world = shared(world, "world")?;
        world.0.check()?;
        Ok(())
    })
}

/// Lists the tiles that have floor for one size, in ascending order.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nt_world_tiles(
    world: *const NtWorld,
    size: usize,
    tiles: *mut NtTileCoord,
    capacity: usize,
    count: *mut usize,
) -> NtStatus {
    // SAFETY: The caller keeps the header's rules for pointers.
    guard(|| unsafe {
        let world = shared(world, "world")?;
        let tiles = List::new(tiles, capacity, count, "tiles")?;
        tiles.fill(world.0.size(size)?.coords().map(NtTileCoord::new))
    })
}

/// Reads one tile of every size that has floor there, for `nt_mesh_insert_tiles`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nt_world_read_tile(
    world: *const NtWorld,
    tile: NtTileCoord,
    tiles: *mut *mut NtTiles,
) -> NtStatus {
    // SAFETY: The caller keeps the header's rules for pointers.
    guard(|| unsafe {
        let world = shared(world, "world")?;
        let tiles = output(tiles, "tiles")?;
        let read =
            world.0.sizes().iter().map(|size| size.read_tile(tile.get()).map(Vec::from_iter));
        tiles.write(new_handle(NtTiles(read.collect::<Result<_, _>>()?)));
        Ok(())
    })
}

/// Puts re-baked tiles into a world file, in one atomic step.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nt_world_replace_tiles(
    path: *const c_char,
    tiles: *const NtTiles,
) -> NtStatus {
    // SAFETY: The caller keeps the header's rules for pointers.
    guard(|| unsafe {
        let path = string(path, "path")?;
        let tiles = shared(tiles, "tiles")?;
        WorldSet::replace_tiles(path, &tiles.0).map_err(Failure::in_file(path))?;
        Ok(())
    })
}

/// What goes into a world file. Start from `nt_default_write_options`.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct NtWriteOptions {
    /// Off-mesh links to store.
    pub links: *const NtLink,
    /// How many there are.
    pub link_count: usize,
    /// If there are any points here, only the floor that they reach is kept.
    pub keep: *const NtVec3,
    /// How many there are.
    pub keep_count: usize,
    /// Islands of at least this area are kept too, and others dropped. `NT_AUTO` sets no such rule.
    pub min_area: f64,
    /// Whether to store the index that speeds up long paths. The default is true.
    pub has_index: bool,
}

/// The options that write all floor, with its index.
#[unsafe(no_mangle)]
pub extern "C" fn nt_default_write_options() -> NtWriteOptions {
    NtWriteOptions {
        links: ptr::null(),
        link_count: 0,
        keep: ptr::null(),
        keep_count: 0,
        min_area: NT_AUTO,
        has_index: true,
    }
}

impl NtWriteOptions {
    /// Starts a world file with these options, for the caller to add the tiles to.
    pub(crate) unsafe fn writer<'a>(
        &self,
        path: &str,
        sizes: impl IntoIterator<Item = &'a Settings>,
    ) -> Result<WorldSetWriter<File>, Failure> {
        let mut writer = WorldSetWriter::create(path, sizes).map_err(Failure::in_file(path))?;
        if !self.has_index {
            writer = writer.without_index();
        }
        // SAFETY: The contract covers the pointers in a struct.
        let keep = unsafe { array(self.keep, self.keep_count, "keep") }?;
        let pruning = Pruning {
            keep: keep.iter().map(|point| point.get()).collect(),
            min_area: unless_auto(self.min_area),
        };
        if !pruning.keep.is_empty() || pruning.min_area.is_some() {
            writer = writer.pruned(&pruning)?;
        }
        // SAFETY: The contract covers the pointers in a struct.
        for link in unsafe { array(self.links, self.link_count, "links") }? {
            writer.add_off_mesh_link(&link.into())?;
        }
        Ok(writer)
    }
}
