//! Vectors, ids and locations: the plain values that every part shares.

use std::mem::MaybeUninit;

use navtile::{DVec3, Location, PolygonId, TileCoord};

use crate::pointers::{Mirror, array, array_mut};
use crate::status::{Failure, NtStatus, guard};

/// In an option whose comment allows it, leaves the choice to navtile.
pub const NT_AUTO: f64 = -1.0;

pub(crate) fn unless_auto(value: f64) -> Option<f64> {
    (value != NT_AUTO).then_some(value)
}

/// A position or a direction. Y is up.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct NtVec3 {
    /// Along the first axis of the plan.
    pub x: f64,
    /// Up.
    pub y: f64,
    /// Along the second axis of the plan.
    pub z: f64,
}

// SAFETY: `DVec3` is `repr(C)`, and its fields lie as these do.
unsafe impl Mirror for NtVec3 {
    type Rust = DVec3;
}

/// A position in plan.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct NtVec2 {
    /// Along the first axis.
    pub x: f64,
    /// Along the second axis.
    pub z: f64,
}

impl NtVec2 {
    pub(crate) fn to_array(self) -> [f64; 2] {
        [self.x, self.z]
    }
}

/// The place of a tile, which holds every storey there.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct NtTileCoord {
    /// The column.
    pub x: i32,
    /// The row.
    pub z: i32,
}

// SAFETY: `TileCoord` is `repr(C)`, and its fields lie as these do.
unsafe impl Mirror for NtTileCoord {
    type Rust = TileCoord;
}

/// Names a polygon until its tile is rebuilt, replaced or unloaded. All zeros name none.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct NtPolygonId {
    /// The tile that holds it.
    pub tile: NtTileCoord,
    /// Its place among the tile's polygons.
    pub number: u32,
    /// Which version of the tile it belongs to.
    pub generation: u64,
}

// SAFETY: `PolygonId` is `repr(C)`, and its fields lie as these do.
unsafe impl Mirror for NtPolygonId {
    type Rust = PolygonId;
}

/// A point on the mesh. It spares a query the search for its start, and goes stale with its
/// polygon. Copy it whole, and change no field.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct NtLocation {
    /// Where it is, at the height of the floor.
    pub position: NtVec3,
    /// For navtile's own use.
    pub internal_x: i64,
    /// For navtile's own use.
    pub internal_z: i64,
    /// The polygon that holds it.
    pub polygon: NtPolygonId,
    /// For navtile's own use.
    pub internal_flag: bool,
}

// SAFETY: `Location` is `repr(C)`, and its fields lie as these do.
unsafe impl Mirror for NtLocation {
    type Rust = Location;
}

impl NtLocation {
    /// Writes the location that a search found, or reports that there is none.
    #[inline]
    pub(crate) fn write_found(
        out: &mut MaybeUninit<Self>,
        found: Option<Location>,
    ) -> Result<(), Failure> {
        out.write(Self::new(found.ok_or(Failure::not_found("no floor was found"))?));
        Ok(())
    }
}

/// Polygons that are borrowed from a handle.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct NtPolygons {
    /// The polygons.
    pub ids: *const NtPolygonId,
    /// How many there are.
    pub count: usize,
}

impl NtPolygons {
    #[inline]
    pub(crate) fn lend(ids: &[PolygonId]) -> Self {
        Self { ids: NtPolygonId::lend(ids), count: ids.len() }
    }
}

/// Names an obstacle or a paint until it is removed.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct NtObstacleId {
    /// 0 names none.
    pub value: u64,
}

// SAFETY: `ObstacleId` is a transparent `u64`.
unsafe impl Mirror for NtObstacleId {
    type Rust = navtile::ObstacleId;
}

/// Names a door until it is removed.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct NtDoorId {
    /// 0 names none.
    pub value: u64,
}

// SAFETY: `DoorId` is a transparent `u64`.
unsafe impl Mirror for NtDoorId {
    type Rust = navtile::DoorId;
}

/// Names an off-mesh link until it is removed.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct NtLinkId {
    /// 0 names none.
    pub value: u64,
}

// SAFETY: `OffMeshId` is a transparent `u64`.
unsafe impl Mirror for NtLinkId {
    type Rust = navtile::OffMeshId;
}

/// Whether two ids are the same. They hold padding, so `memcmp` cannot tell.
#[unsafe(no_mangle)]
pub extern "C" fn nt_polygon_id_equals(a: NtPolygonId, b: NtPolygonId) -> bool {
    a.get() == b.get()
}

/// Makes a vector.
#[unsafe(no_mangle)]
pub extern "C" fn nt_vec3(x: f64, y: f64, z: f64) -> NtVec3 {
    NtVec3 { x, y, z }
}

/// Makes a vector of three floats. Null gives NaN, which every call refuses.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nt_vec3_from_floats(xyz: *const f32) -> NtVec3 {
    // SAFETY: The pointer is null, or valid for three floats.
    let xyz = unsafe { xyz.cast::<[f32; 3]>().as_ref() };
    NtVec3::new(xyz.map_or(DVec3::NAN, |xyz| xyz.map(f64::from).into()))
}

/// Writes three floats to `xyz` for each of the vectors.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nt_vec3_to_floats(
    vectors: *const NtVec3,
    count: usize,
    xyz: *mut f32,
) -> NtStatus {
    // SAFETY: The caller keeps the header's rules for pointers.
    guard(|| unsafe {
        let vectors = array(vectors, count, "vectors")?;
        let xyz = array_mut(xyz.cast::<MaybeUninit<[f32; 3]>>(), count, "xyz")?;
        for (floats, vector) in xyz.iter_mut().zip(vectors) {
            floats.write(vector.get().as_vec3().to_array());
        }
        Ok(())
    })
}
