//! The tile that Recast bakes and Detour loads.

use anyhow::Result;
use recastnavigation_sys::{dtAlloc, dtAllocHint_DT_ALLOC_PERM, dtFree, dtTileRef};

use super::ffi::Owned;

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
    /// `bytes` and `len` come from `dtCreateNavMeshData` or `dtAlloc`, and nobody else frees them.
    pub(super) unsafe fn new(coord: Coord, bytes: *mut u8, len: i32) -> Self {
        // SAFETY: Detour allocated the bytes with `dtAlloc`.
        Self { coord, bytes: unsafe { Owned::new(bytes.cast(), dtFree) }, len, reference: 0 }
    }

    /// The tile compressed with LZ4. Before it is linked, its links are zeros and compress best.
    pub fn compress(&self) -> CompressedTile {
        let bytes = lz4_flex::block::compress(self.bytes());
        CompressedTile { coord: self.coord, bytes, len: self.len }
    }

    /// The tile as it would be stored.
    pub fn bytes(&self) -> &[u8] {
        // SAFETY: Detour zeroes all `len` bytes before it fills them.
        unsafe { std::slice::from_raw_parts(self.bytes.as_ptr().cast(), self.len as usize) }
    }
}

/// A tile as a game would ship it.
pub struct CompressedTile {
    coord: Coord,
    pub bytes: Vec<u8>,
    /// The length of the tile itself.
    len: i32,
}

impl CompressedTile {
    /// Decompresses it straight into the memory that the navmesh will use.
    pub(super) fn decompress(&self) -> Result<TileData> {
        let len = self.len as usize;
        // SAFETY: the block is new and `len` bytes long. LZ4 writes all of it before it is read.
        unsafe {
            let block = dtAlloc(len, dtAllocHint_DT_ALLOC_PERM).cast();
            let tile = TileData::new(self.coord, block, self.len);
            let output = std::slice::from_raw_parts_mut(block, len);
            lz4_flex::block::decompress_into(&self.bytes, output).map_err(anyhow::Error::msg)?;
            Ok(tile)
        }
    }
}
