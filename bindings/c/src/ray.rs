//! Rays and slides.

use std::mem::MaybeUninit;

use navtile::Hit;

use crate::goal::NtStart;
use crate::mesh::NtMesh;
use crate::pointers::{Mirror, exclusive, output, shared};
use crate::query::NtQuery;
use crate::status::{Failure, NtStatus, guard};
use crate::values::{NtLocation, NtPolygons, NtVec3};

/// What a ray or a slide ran into.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct NtHit {
    /// Of unit length, away from the wall. It is vertical if the target is on another storey.
    pub normal: NtVec3,
    /// Whether it met a wall. If not, the other fields are zero.
    pub is_blocked: bool,
    /// Whether the wall is only the border of a tile that is not loaded.
    pub needs_tile: bool,
}

impl From<Option<Hit>> for NtHit {
    #[inline(always)]
    fn from(hit: Option<Hit>) -> Self {
        hit.map_or_else(Self::default, |hit| Self {
            normal: NtVec3::new(hit.normal),
            is_blocked: true,
            needs_tile: hit.needs_tile,
        })
    }
}

/// What a ray met.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct NtRay {
    /// How much of the segment is clear, from 0 to 1.
    pub share: f64,
    /// What stopped it.
    pub hit: NtHit,
    /// The polygons that it crossed, borrowed from the query.
    pub polygons: NtPolygons,
}

/// Goes straight along the floor as far as the first wall. It gives `NT_STATUS_NOT_FOUND` if the
/// start is off the mesh. `end` is where it stopped, and may be null to save that work.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nt_query_raycast(
    query: *mut NtQuery,
    mesh: *const NtMesh,
    start: NtStart,
    target: NtVec3,
    ray: *mut NtRay,
    end: *mut NtLocation,
) -> NtStatus {
    // SAFETY: The caller keeps the header's rules for pointers.
    guard(|| unsafe {
        let query = exclusive(query, "query")?;
        let mesh = shared(mesh, "mesh")?.size(query.size)?;
        let ray = output(ray, "ray")?;
        let Some(cast) = query.inner.raycast(mesh, start.read(), target.get())? else {
            return Err(Failure::OFF_MESH);
        };
        ray.write(NtRay {
            share: cast.share,
            hit: cast.hit.into(),
            polygons: NtPolygons::lend(cast.polygons),
        });
        if let Some(end) = end.cast::<MaybeUninit<NtLocation>>().as_mut() {
            end.write(NtLocation::new(cast.end()));
        }
        Ok(())
    })
}

/// Where a slide ended.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct NtSlide {
    /// The target, if nothing was in the way.
    pub end: NtLocation,
    /// The last wall that it met.
    pub hit: NtHit,
    /// The polygons that it crossed, borrowed from the query.
    pub polygons: NtPolygons,
}

/// Moves as a character does: at a wall, what is left of the move goes along it. It gives
/// `NT_STATUS_NOT_FOUND` if the start is off the mesh. The start may be at the `end` of `slide`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nt_query_slide(
    query: *mut NtQuery,
    mesh: *const NtMesh,
    start: NtStart,
    target: NtVec3,
    slide: *mut NtSlide,
) -> NtStatus {
    // SAFETY: The caller keeps the header's rules for pointers.
    guard(|| unsafe {
        let query = exclusive(query, "query")?;
        let mesh = shared(mesh, "mesh")?.size(query.size)?;
        // The start is read first, since it may point into the result.
        let start = start.read();
        let slide = output(slide, "slide")?;
        let Some(moved) = query.inner.slide(mesh, start, target.get())? else {
            return Err(Failure::OFF_MESH);
        };
        slide.write(NtSlide {
            end: NtLocation::new(moved.end),
            hit: moved.hit.into(),
            polygons: NtPolygons::lend(moved.polygons),
        });
        Ok(())
    })
}
