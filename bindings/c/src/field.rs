//! Distance fields.

use navtile::DistanceField;

use crate::filter::NtFilter;
use crate::goal::{NtGoal, NtStart};
use crate::mesh::NtMesh;
use crate::path::NtPath;
use crate::pointers::{Mirror, array, destroy, exclusive, new_handle, output, shared};
use crate::status::{Failure, NtStatus, guard};
use crate::values::{NtLinkId, NtVec3};

/// The ways from everywhere to the nearest of some goals, on the mesh as it was when it began.
pub struct NtField(DistanceField);

/// Makes a field with no goals.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nt_field_create(field: *mut *mut NtField) -> NtStatus {
    // SAFETY: The caller keeps the header's rules for pointers.
    guard(|| unsafe {
        let field = output(field, "field")?;
        field.write(new_handle(NtField(DistanceField::new())));
        Ok(())
    })
}

/// Frees a field.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nt_field_destroy(field: *mut NtField) {
    // SAFETY: The handle is null or live, and the caller gives it up.
    unsafe { destroy(field) }
}

/// Begins a search from any number of goals. `filter` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nt_field_begin(
    field: *mut NtField,
    mesh: *const NtMesh,
    size: usize,
    goals: *const NtGoal,
    goal_count: usize,
    filter: *const NtFilter,
) -> NtStatus {
    // SAFETY: The caller keeps the header's rules for pointers.
    guard(|| unsafe {
        let field = exclusive(field, "field")?;
        let mesh = shared(mesh, "mesh")?;
        let goals = array(goals, goal_count, "goals")?;
        field.0.begin(
            mesh.size(size)?,
            goals.iter().map(|goal| goal.read()),
            &NtFilter::or_default(filter),
        )?;
        Ok(())
    })
}

/// Searches for about `budget` more steps, and tells whether every point is settled. `SIZE_MAX`
/// finishes it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nt_field_resume(
    field: *mut NtField,
    budget: usize,
    is_settled: *mut bool,
) -> NtStatus {
    // SAFETY: The caller keeps the header's rules for pointers.
    guard(|| unsafe {
        let field = exclusive(field, "field")?;
        let is_settled = output(is_settled, "is_settled")?;
        is_settled.write(field.0.resume(budget));
        Ok(())
    })
}

/// As `nt_field_resume`, but it heads for one point and stops once that is settled.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nt_field_resume_towards(
    field: *mut NtField,
    start: NtStart,
    budget: usize,
    is_settled: *mut bool,
) -> NtStatus {
    // SAFETY: The caller keeps the header's rules for pointers.
    guard(|| unsafe {
        let field = exclusive(field, "field")?;
        let is_settled = output(is_settled, "is_settled")?;
        is_settled.write(field.0.resume_towards(start.read(), budget)?);
        Ok(())
    })
}

/// The way on from a point of a field.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct NtSample {
    /// The cost of the way to the goal.
    pub distance: f64,
    /// Where to walk straight to.
    pub corner: NtVec3,
    /// The off-mesh link to take from that corner, if any.
    pub link: NtLinkId,
    /// Where that link leads.
    pub landing: NtVec3,
    /// Which of the goals the way leads to, from 0.
    pub goal: usize,
}

/// Gives the distance and the next corner from a point, or `NT_STATUS_NOT_FOUND`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nt_field_sample(
    field: *const NtField,
    start: NtStart,
    sample: *mut NtSample,
) -> NtStatus {
    // SAFETY: The caller keeps the header's rules for pointers.
    guard(|| unsafe {
        let field = shared(field, "field")?;
        let sample = output(sample, "sample")?;
        let found = field
            .0
            .sample(start.read())?
            .ok_or(Failure::not_found("the field has no way from there"))?;
        let (link, landing) = found.link.unwrap_or_default();
        sample.write(NtSample {
            distance: found.distance,
            corner: NtVec3::new(found.corner),
            link: NtLinkId::new(link),
            landing: NtVec3::new(landing),
            goal: found.goal,
        });
        Ok(())
    })
}

/// Gives the path from a point to its nearest goal. It first searches as far as that needs.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nt_field_path(
    field: *mut NtField,
    start: NtStart,
    path: *mut NtPath,
) -> NtStatus {
    // SAFETY: The caller keeps the header's rules for pointers.
    guard(|| unsafe {
        let field = exclusive(field, "field")?;
        let path = output(path, "path")?;
        path.write(NtPath::lend(field.0.path(start.read())?));
        Ok(())
    })
}
