//! Ownership of C++ objects, and Detour's status codes.

use std::ops::{Deref, DerefMut};
use std::ptr::NonNull;

use anyhow::{Result, ensure};
use recastnavigation_sys::{DT_BUFFER_TOO_SMALL, DT_FAILURE, DT_OUT_OF_NODES, dtStatus};

/// A C++ object, with the function that frees it.
pub struct Owned<T> {
    object: NonNull<T>,
    free: unsafe extern "C" fn(*mut T),
}

impl<T> Owned<T> {
    /// # Safety
    /// `object` is null, or initialised and owned by nobody else, and `free` is the way to free it.
    pub unsafe fn new(object: *mut T, free: unsafe extern "C" fn(*mut T)) -> Self {
        Self { object: NonNull::new(object).expect("a peer ran out of memory"), free }
    }

    /// The address for C++ to keep. It holds until `self` is dropped.
    pub fn as_ptr(&self) -> *mut T {
        self.object.as_ptr()
    }
}

impl<T> Deref for Owned<T> {
    type Target = T;

    fn deref(&self) -> &T {
        // SAFETY: the object is initialised and lives as long as `self`.
        unsafe { self.object.as_ref() }
    }
}

impl<T> DerefMut for Owned<T> {
    fn deref_mut(&mut self) -> &mut T {
        // SAFETY: as in `deref`, and `self` is its only owner.
        unsafe { self.object.as_mut() }
    }
}

impl<T> Drop for Owned<T> {
    fn drop(&mut self) {
        // SAFETY: `free` matches the object, which is freed only here.
        unsafe { (self.free)(self.as_ptr()) }
    }
}

/// Turns a failed Detour status into an error that names the `call`.
pub fn succeeded(status: dtStatus, call: &str) -> Result<dtStatus> {
    ensure!(status & DT_FAILURE == 0, "Detour's {call} failed with status {status:#x}");
    Ok(status)
}

/// The same for a search, which also fails if it filled its pool of nodes or its output.
pub fn had_room(status: dtStatus, call: &str) -> Result<dtStatus> {
    ensure!(
        status & (DT_OUT_OF_NODES | DT_BUFFER_TOO_SMALL) == 0,
        "Detour's {call} ran out of room"
    );
    succeeded(status, call)
}
