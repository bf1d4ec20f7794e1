//! Facts about a mesh, its tiles and its polygons.

use navtile::{MeshError, Sizes};

use crate::baker::NtAgentSize;
use crate::mesh::NtMesh;
use crate::pointers::{List, Mirror, output, shared};
use crate::status::{NtStatus, guard};
use crate::values::{NtLocation, NtPolygonId, NtTileCoord, NtVec3};

/// What one size of a mesh was baked with.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct NtSettings {
    /// How many sizes the mesh has.
    pub size_count: usize,
    /// The agent of this size.
    pub agent: NtAgentSize,
    /// The width of a tile.
    pub tile_size: f64,
    /// The spacing of the lattice that vertices lie on.
    pub step: f64,
}

/// Gives the settings of one size.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nt_mesh_settings(
    mesh: *const NtMesh,
    size: usize,
    settings: *mut NtSettings,
) -> NtStatus {
    // SAFETY: The caller keeps the header's rules for pointers.
    guard(|| unsafe {
        let mesh = shared(mesh, "mesh")?;
        let settings = output(settings, "settings")?;
        let baked = mesh.size(size)?.settings();
        settings.write(NtSettings {
            size_count: mesh.count(),
            agent: (*baked.agent()).into(),
            tile_size: baked.tile_size(),
            step: baked.step(),
        });
        Ok(())
    })
}

/// What is loaded of one size.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct NtStats {
    /// The tiles.
    pub tiles: usize,
    /// Their polygons.
    pub polygons: usize,
    /// Their connected parts.
    pub islands: usize,
    /// Their floor in plan.
    pub area: f64,
}

/// Counts what is loaded of one size.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nt_mesh_stats(
    mesh: *const NtMesh,
    size: usize,
    stats: *mut NtStats,
) -> NtStatus {
    // SAFETY: The caller keeps the header's rules for pointers.
    guard(|| unsafe {
        let mesh = shared(mesh, "mesh")?;
        let stats = output(stats, "stats")?;
        let mesh = mesh.size(size)?;
        let navtile::Stats { tiles, polygons, area, .. } = mesh.stats();
        stats.write(NtStats { tiles, polygons, islands: mesh.island_count(), area });
        Ok(())
    })
}

/// Gives a hash of the loaded geometry and its doors, whatever the order of edits and loads was.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nt_mesh_digest(
    mesh: *const NtMesh,
    size: usize,
    digest: *mut u64,
) -> NtStatus {
    // SAFETY: The caller keeps the header's rules for pointers.
    guard(|| unsafe {
        let mesh = shared(mesh, "mesh")?;
        let digest = output(digest, "digest")?;
        digest.write(mesh.size(size)?.digest());
        Ok(())
    })
}

/// Gives the place of the tile that holds a position, loaded or not.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nt_mesh_tile_at(
    mesh: *const NtMesh,
    position: NtVec3,
    tile: *mut NtTileCoord,
) -> NtStatus {
    // SAFETY: The caller keeps the header's rules for pointers.
    guard(|| unsafe {
        let mesh = shared(mesh, "mesh")?;
        let tile = output(tile, "tile")?;
        let settings = mesh.mesh(0).settings();
        let point = settings.to_fine([position.x, position.z]).map_err(MeshError::from)?;
        tile.write(NtTileCoord::new(settings.tile_of(point)));
        Ok(())
    })
}

/// Lists the loaded tiles, in ascending order.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nt_mesh_tiles(
    mesh: *const NtMesh,
    size: usize,
    tiles: *mut NtTileCoord,
    capacity: usize,
    count: *mut usize,
) -> NtStatus {
    // SAFETY: The caller keeps the header's rules for pointers.
    guard(|| unsafe {
        let mesh = shared(mesh, "mesh")?;
        let tiles = List::new(tiles, capacity, count, "tiles")?;
        tiles.fill(mesh.size(size)?.tiles().map(|tile| NtTileCoord::new(tile.coord())))
    })
}

/// Lists the polygons of a tile.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nt_mesh_polygons(
    mesh: *const NtMesh,
    size: usize,
    tile: NtTileCoord,
    polygons: *mut NtPolygonId,
    capacity: usize,
    count: *mut usize,
) -> NtStatus {
    // SAFETY: The caller keeps the header's rules for pointers.
    guard(|| unsafe {
        let mesh = shared(mesh, "mesh")?;
        let polygons = List::new(polygons, capacity, count, "polygons")?;
        polygons.fill(mesh.size(size)?.polygon_ids(tile.get()).map(NtPolygonId::new))
    })
}

/// What a polygon is.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct NtPolygonInfo {
    /// Equal for the polygons that are connected.
    pub island: u32,
    /// Its kind of ground. Where paints overlap, it is the highest of them.
    pub area: u8,
    /// Whether a door lies over it.
    pub is_under_door: bool,
}

/// Describes a polygon, or gives `NT_STATUS_STALE`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nt_mesh_polygon(
    mesh: *const NtMesh,
    size: usize,
    polygon: NtPolygonId,
    info: *mut NtPolygonInfo,
) -> NtStatus {
    // SAFETY: The caller keeps the header's rules for pointers.
    guard(|| unsafe {
        let mesh = shared(mesh, "mesh")?;
        let info = output(info, "info")?;
        let mesh = mesh.size(size)?;
        let (_, stored) = mesh.polygon(polygon.get())?;
        let island = mesh.island(polygon.get())?.to_bits();
        info.write(NtPolygonInfo {
            island,
            area: stored.area.0,
            is_under_door: stored.is_under_door,
        });
        Ok(())
    })
}

/// Lists the vertices of a polygon.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nt_mesh_polygon_corners(
    mesh: *const NtMesh,
    size: usize,
    polygon: NtPolygonId,
    corners: *mut NtVec3,
    capacity: usize,
    count: *mut usize,
) -> NtStatus {
    // SAFETY: The caller keeps the header's rules for pointers.
    guard(|| unsafe {
        let mesh = shared(mesh, "mesh")?;
        let corners = List::new(corners, capacity, count, "corners")?;
        corners.fill(mesh.size(size)?.corners(polygon.get())?.map(NtVec3::new))
    })
}

/// Finds the point of a polygon that is closest in plan to a position, at the height of its floor.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nt_mesh_closest_on(
    mesh: *const NtMesh,
    size: usize,
    polygon: NtPolygonId,
    position: NtVec3,
    location: *mut NtLocation,
) -> NtStatus {
    // SAFETY: The caller keeps the header's rules for pointers.
    guard(|| unsafe {
        let mesh = shared(mesh, "mesh")?;
        let location = output(location, "location")?;
        location
            .write(NtLocation::new(mesh.size(size)?.closest_on(polygon.get(), position.get())?));
        Ok(())
    })
}
