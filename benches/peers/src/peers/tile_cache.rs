//! DetourTileCache, with LZ4 for its layers and a linear allocator for its scratch.

use std::cell::Cell;
use std::ffi::c_void;
use std::ptr::null_mut;
use std::rc::Rc;
use std::slice;

use anyhow::Result;
use lz4_flex::block;
use recastnavigation_sys::*;

use super::areas;
use super::connections::Connections;
use super::detour::Detour;
use super::ffi::{Owned, succeeded};
use super::recast::{CONTOUR_ERROR, Recast, VOXEL, VOXEL_HEIGHT};
use crate::level::AGENT;
use crate::scene::Cylinder;

/// Layers that a tile may have on average, as in Recast's demo.
const LAYERS_PER_TILE: usize = 4;

/// A navmesh that is rebuilt from compressed layers when obstacles change.
pub struct TileCache {
    // Fields drop in this order. The cache points into the five that follow it.
    cache: Owned<dtTileCache>,
    _allocator: Owned<dtTileCacheAlloc>,
    _arena: Rc<Arena>,
    compressor: Owned<dtTileCacheCompressor>,
    _flagger: Owned<dtTileCacheMeshProcess>,
    _connections: Rc<Connections>,
    detour: Detour,
    layer_bytes: usize,
}

impl TileCache {
    /// Bakes and loads the whole level. Every rebuild scans all `obstacle_room` slots, so that
    /// should be no more than is needed.
    pub fn bake(recast: &Recast, obstacle_room: usize) -> Result<Self> {
        let mut this = Self::empty(recast, obstacle_room)?;
        let mut layers = 0;
        for coord in recast.coords() {
            recast.bake_layers(coord, |mut layer| {
                layers += 1;
                let (mut bytes, mut len) = (null_mut(), 0);
                let owned = dtCompressedTileFlags_DT_COMPRESSEDTILE_FREE_DATA as u8;
                // SAFETY: the grids have the size that the header gives. The cache takes over the
                // compressed bytes.
                unsafe {
                    let status = dtBuildTileCacheLayer(
                        this.compressor.as_ptr(),
                        &mut layer.header,
                        layer.heights.as_ptr(),
                        layer.areas.as_ptr(),
                        layer.connections.as_ptr(),
                        &mut bytes,
                        &mut len,
                    );
                    succeeded(status, "dtBuildTileCacheLayer")?;
                    this.layer_bytes += len as usize;
                    succeeded(this.cache.addTile(bytes, len, owned, null_mut()), "addTile")
                        .map(drop)
                }
            })?;
        }
        this.detour = Detour::empty(recast, layers)?;
        for [x, z] in recast.coords() {
            // SAFETY: the navmesh is initialised with the cache's origin and tile size.
            let status = unsafe { this.cache.buildNavMeshTilesAt(x, z, this.detour.mesh.as_ptr()) };
            succeeded(status, "buildNavMeshTilesAt")?;
        }
        Ok(this)
    }

    fn empty(recast: &Recast, obstacle_room: usize) -> Result<Self> {
        let parameters = dtTileCacheParams {
            orig: recast.origin(),
            cs: VOXEL,
            ch: VOXEL_HEIGHT,
            width: recast.tile_voxels,
            height: recast.tile_voxels,
            walkableHeight: AGENT.height as f32,
            walkableRadius: AGENT.radius as f32,
            walkableClimb: AGENT.climb as f32,
            maxSimplificationError: CONTOUR_ERROR,
            maxTiles: (recast.coords().count() * LAYERS_PER_TILE) as i32,
            maxObstacles: obstacle_room as i32,
        };
        let arena = Rc::new(Arena { words: vec![Cell::new(0); Arena::WORDS], used: Cell::new(0) });
        let connections = Rc::new(recast.connections.clone());
        let detour = Detour::empty(recast, 1)?;
        // SAFETY: each object is new and paired with its destructor. What the cache and the
        // allocator point to is on the heap, and is dropped after them.
        unsafe {
            let allocator = CreateForwardedTileCacheAlloc(
                Rc::as_ptr(&arena).cast_mut().cast(),
                Some(Arena::reset),
                Some(Arena::allocate),
                Some(Arena::free),
            );
            let compressor = CreateForwardedTileCacheCompressor(
                null_mut(),
                Some(compressed_bound),
                Some(compress),
                Some(decompress),
            );
            let flagger = CreateForwardedTileCacheMeshProcess(
                Rc::as_ptr(&connections).cast_mut().cast(),
                Some(finish_tile),
            );
            let mut this = Self {
                cache: Owned::new(dtAllocTileCache(), dtFreeTileCache),
                _allocator: Owned::new(allocator, DeleteTileCacheAlloc),
                _arena: arena,
                compressor: Owned::new(compressor, DeleteTileCacheCompressor),
                _flagger: Owned::new(flagger, DeleteTileCacheMeshProcess),
                _connections: connections,
                detour,
                layer_bytes: 0,
            };
            succeeded(this.cache.init(&parameters, allocator, compressor, flagger), "tile cache")?;
            Ok(this)
        }
    }

    /// The navmesh, as carved.
    pub fn detour(&self) -> &Detour {
        &self.detour
    }

    /// The same, for queries that need its scratch memory.
    pub fn detour_mut(&mut self) -> &mut Detour {
        &mut self.detour
    }

    /// The size of the compressed layers.
    pub fn layer_bytes(&self) -> usize {
        self.layer_bytes
    }

    /// Asks for a cylinder to be carved at the next [`Self::rebuild`].
    pub fn add(&mut self, cylinder: Cylinder) -> Result<dtObstacleRef> {
        let base = cylinder.base().map(|value| value as f32);
        // navtile inflates by the agent's radius itself. This makes the same hole.
        let radius = (cylinder.radius + AGENT.radius) as f32;
        let (height, mut obstacle) = (Cylinder::HEIGHT as f32, 0);
        // SAFETY: `base` has three floats.
        let status =
            unsafe { self.cache.addObstacle(base.as_ptr(), radius, height, &mut obstacle) };
        succeeded(status, "addObstacle").map(|_| obstacle)
    }

    /// Asks for an obstacle to be taken out at the next [`Self::rebuild`].
    pub fn remove(&mut self, obstacle: dtObstacleRef) -> Result<()> {
        // SAFETY: the cache checks the reference.
        succeeded(unsafe { self.cache.removeObstacle(obstacle) }, "removeObstacle").map(drop)
    }

    /// Adds a cylinder and rebuilds at once.
    pub fn carve(&mut self, cylinder: Cylinder) -> Result<dtObstacleRef> {
        let obstacle = self.add(cylinder)?;
        self.rebuild().map(|()| obstacle)
    }

    /// Runs the cache until the navmesh is up to date. Each step rebuilds one layer.
    pub fn rebuild(&mut self) -> Result<()> {
        let mut done = false;
        while !done {
            // SAFETY: this is the navmesh that the cache's tiles were built into.
            let status = unsafe { self.cache.update(0.0, self.detour.mesh.as_ptr(), &mut done) };
            succeeded(status, "update")?;
        }
        Ok(())
    }
}

/// Scratch that is handed out in order and taken back all at once.
struct Arena {
    words: Vec<Cell<u64>>,
    used: Cell<usize>,
}

impl Arena {
    const WORDS: usize = 1 << 17;

    unsafe extern "C" fn reset(arena: *mut c_void) {
        // SAFETY: this is the arena that the allocator was made with.
        unsafe { &*arena.cast::<Self>() }.used.set(0);
    }

    unsafe extern "C" fn allocate(arena: *mut c_void, bytes: usize) -> *mut c_void {
        // SAFETY: as in `reset`.
        let arena = unsafe { &*arena.cast::<Self>() };
        let start = arena.used.get();
        let end = start + bytes.div_ceil(size_of::<u64>());
        let Some(words) = arena.words.get(start..end) else { return null_mut() };
        arena.used.set(end);
        words.as_ptr().cast_mut().cast()
    }

    extern "C" fn free(_arena: *mut c_void, _block: *mut c_void) {}
}

extern "C" fn compressed_bound(_: *mut c_void, len: i32) -> i32 {
    block::get_maximum_output_size(len as usize) as i32
}

/// Defines a callback of the compressor that runs one of LZ4's `*_into` functions.
macro_rules! lz4_callback {
    ($name:ident, $run:path) => {
        unsafe extern "C" fn $name(
            _: *mut c_void,
            input: *const u8,
            len: i32,
            output: *mut u8,
            room: i32,
            written: *mut i32,
        ) -> dtStatus {
            // SAFETY: the cache passes two separate buffers with their lengths, and a place for
            // the count. The output is written before it is read.
            unsafe {
                let input = slice::from_raw_parts(input, len as usize);
                let output = slice::from_raw_parts_mut(output, room as usize);
                let Ok(count) = $run(input, output) else { return DT_FAILURE };
                *written = count as i32;
            }
            DT_SUCCESS
        }
    };
}

lz4_callback!(compress, block::compress_into);
lz4_callback!(decompress, block::decompress_into);

/// Gives a rebuilt tile its flags and its off-mesh connections.
unsafe extern "C" fn finish_tile(
    connections: *mut c_void,
    tile: *mut dtNavMeshCreateParams,
    polygon_areas: *mut u8,
    flags: *mut u16,
) {
    // SAFETY: these are the connections that the callback was made with, and the cache passes one
    // area and one flag for each of the tile's polygons.
    unsafe {
        for polygon in 0..(*tile).polyCount as usize {
            *flags.add(polygon) = areas::flag(*polygon_areas.add(polygon));
        }
        (*connections.cast::<Connections>()).add_to(&mut *tile);
    }
}
