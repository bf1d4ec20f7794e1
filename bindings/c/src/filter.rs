//! Filters.

use navtile::{Area, Filter};

use crate::pointers::{destroy, exclusive, new_handle, output};
use crate::status::{NtStatus, guard};

/// Where an agent may walk, what that costs, and which keys it holds. Whatever is given a filter
/// takes a copy.
pub struct NtFilter(pub(crate) Filter);

impl NtFilter {
    /// Copies a filter that C may leave out.
    pub(crate) unsafe fn or_default(filter: *const Self) -> Filter {
        // SAFETY: The pointer is null or a live handle.
        unsafe { filter.as_ref() }.map(|filter| filter.0.clone()).unwrap_or_default()
    }
}

/// Makes a filter that allows every area at a cost of 1, and holds no key.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nt_filter_create(filter: *mut *mut NtFilter) -> NtStatus {
    // SAFETY: The caller keeps the header's rules for pointers.
    guard(|| unsafe {
        let filter = output(filter, "filter")?;
        filter.write(new_handle(NtFilter(Filter::new())));
        Ok(())
    })
}

/// Frees a filter.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nt_filter_destroy(filter: *mut NtFilter) {
    // SAFETY: The handle is null or live, and the caller gives it up.
    unsafe { destroy(filter) }
}

/// Allows an area, or makes it a wall.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nt_filter_set_allowed(
    filter: *mut NtFilter,
    area: u8,
    is_allowed: bool,
) -> NtStatus {
    // SAFETY: The caller keeps the header's rules for pointers.
    guard(|| unsafe {
        let filter = exclusive(filter, "filter")?;
        let old = filter.0.clone();
        filter.0 = if is_allowed { old.including(Area(area)) } else { old.excluding(Area(area)) };
        Ok(())
    })
}

/// Sets what a unit of length costs in an area, from 0 to 1e12.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nt_filter_set_cost(
    filter: *mut NtFilter,
    area: u8,
    cost: f64,
) -> NtStatus {
    // SAFETY: The caller keeps the header's rules for pointers.
    guard(|| unsafe {
        let filter = exclusive(filter, "filter")?;
        filter.0 = filter.0.clone().costing(Area(area), cost)?;
        Ok(())
    })
}

/// Gives or takes a key, from 0 to 255, to locked doors and links.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nt_filter_set_key(
    filter: *mut NtFilter,
    key: u16,
    is_held: bool,
) -> NtStatus {
    // SAFETY: The caller keeps the header's rules for pointers.
    guard(|| unsafe {
        let filter = exclusive(filter, "filter")?;
        let old = filter.0.clone();
        filter.0 = if is_held { old.with_key(key) } else { old.without_key(key) }?;
        Ok(())
    })
}
