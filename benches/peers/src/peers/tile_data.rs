//! The tile that Recast bakes and Detour loads.

use recastnavigation_sys::{dtFree, dtTileRef};

use super::ffi::Owned;

/// The flag of every polygon.
pub(super) const WALKABLE: u16 = 1;

/// A tile's column and row.
pub type Coord = [i32; 2];

/// A baked tile. A navmesh writes its links into these bytes.
pub struct TileData {
    pub(super) coord: Coord,
    pub(super) bytes: Owned<std::ffi::c_void>,
    pub(super) len: i32,
    /// Zero while it is not in a navmesh.
    pub(super) reference: dtTileRef,
}

impl TileData {
    /// # Safety
    /// `bytes` and `len` come from `dtCreateNavMeshData`, and nobody else frees them.
    pub(super) unsafe fn new(coord: Coord, bytes: *mut u8, len: i32) -> Self {
        // SAFETY: Detour allocated the bytes with `dtAlloc`.
        Self { coord, bytes: unsafe { Owned::new(bytes.cast(), dtFree) }, len, reference: 0 }
    }

    /// The tile as it would be stored.
    pub fn bytes(&self) -> &[u8] {
        // SAFETY: Detour zeroes all `len` bytes before it fills them.
        unsafe { std::slice::from_raw_parts(self.bytes.as_ptr().cast(), self.len as usize) }
    }
}
