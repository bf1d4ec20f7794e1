//! Turns C's pointers into references, and lends Rust's values to C.
//!
//! Each `unsafe` function needs the crate's contract to hold for its pointers, for as long as its
//! result is used. `name` is the argument's name in the header, for the message.

use std::ffi::{CStr, c_char};
use std::mem::{MaybeUninit, transmute_copy};
use std::slice;

use crate::status::{Failure, NtStatus, guard};

#[cold]
fn null(name: &str) -> Failure {
    Failure::new(NtStatus::NullPointer, format_args!("`{name}` is null"))
}

#[inline(always)]
pub unsafe fn shared<'a, T>(pointer: *const T, name: &str) -> Result<&'a T, Failure> {
    // SAFETY: The pointer is null or valid, and nothing writes through it.
    unsafe { pointer.as_ref() }.ok_or_else(|| null(name))
}

#[inline(always)]
pub unsafe fn exclusive<'a, T>(pointer: *mut T, name: &str) -> Result<&'a mut T, Failure> {
    // SAFETY: The pointer is null or valid, and nothing else uses it.
    unsafe { pointer.as_mut() }.ok_or_else(|| null(name))
}

/// The place for a result. A call takes it before it does any work, so that null changes nothing.
#[inline(always)]
pub unsafe fn output<'a, T>(
    pointer: *mut T,
    name: &str,
) -> Result<&'a mut MaybeUninit<T>, Failure> {
    // SAFETY: The pointer is null or valid for writes, and `MaybeUninit` asks nothing of its contents.
    unsafe { exclusive(pointer.cast(), name) }
}

/// Checks an array, and gives a pointer that a slice of `count` items may have.
#[inline]
fn array_start<T>(pointer: *const T, count: usize, name: &str) -> Result<*const T, Failure> {
    if count == 0 {
        Ok(std::ptr::dangling())
    } else if pointer.is_null() {
        Err(null(name))
    } else if count > isize::MAX as usize / size_of::<T>() {
        Err(Failure::invalid(format_args!("`{name}` cannot have {count} items")))
    } else {
        Ok(pointer)
    }
}

#[inline]
pub unsafe fn array<'a, T>(
    pointer: *const T,
    count: usize,
    name: &str,
) -> Result<&'a [T], Failure> {
    // SAFETY: The start is not null, and the caller vouches for `count` items there.
    Ok(unsafe { slice::from_raw_parts(array_start(pointer, count, name)?, count) })
}

#[inline]
pub unsafe fn array_mut<'a, T>(
    pointer: *mut T,
    count: usize,
    name: &str,
) -> Result<&'a mut [T], Failure> {
    // SAFETY: As in `array`, and nothing else uses the items.
    Ok(unsafe { slice::from_raw_parts_mut(array_start(pointer, count, name)?.cast_mut(), count) })
}

/// An array that C may leave out.
pub unsafe fn optional_array<'a, T>(
    pointer: *const T,
    count: usize,
    name: &str,
) -> Result<Option<&'a [T]>, Failure> {
    // SAFETY: The contract is that of `array`.
    (!pointer.is_null()).then(|| unsafe { array(pointer, count, name) }).transpose()
}

pub unsafe fn string<'a>(pointer: *const c_char, name: &str) -> Result<&'a str, Failure> {
    if pointer.is_null() {
        return Err(null(name));
    }
    // SAFETY: The caller vouches for a string that ends in a zero.
    let text = unsafe { CStr::from_ptr(pointer) };
    text.to_str().map_err(|_| Failure::invalid(format_args!("`{name}` is not UTF-8")))
}

pub unsafe fn strings(
    pointer: *const *const c_char,
    count: usize,
    name: &str,
) -> Result<Vec<String>, Failure> {
    // SAFETY: The contract covers the array and each string in it.
    unsafe {
        array(pointer, count, name)?.iter().map(|&it| Ok(string(it, name)?.to_owned())).collect()
    }
}

/// The caller's array for a list, and the place for the list's length.
pub struct List<'a, T> {
    items: &'a mut [MaybeUninit<T>],
    count: &'a mut MaybeUninit<usize>,
}

impl<T> List<'_, T> {
    #[inline]
    pub unsafe fn new(
        items: *mut T,
        capacity: usize,
        count: *mut usize,
        name: &str,
    ) -> Result<Self, Failure> {
        // SAFETY: Both pointers are null or valid for writes, and need not be initialised.
        unsafe {
            Ok(Self {
                items: array_mut(items.cast(), capacity, name)?,
                count: output(count, "count")?,
            })
        }
    }

    #[inline]
    pub fn fill(self, values: impl IntoIterator<Item = T>) -> Result<(), Failure> {
        let mut count = 0;
        values.into_iter().for_each(|value| {
            if let Some(item) = self.items.get_mut(count) {
                item.write(value);
            }
            count += 1;
        });
        self.count.write(count);
        let capacity = self.items.len();
        if capacity > 0 && count > capacity {
            let message = format!("the list has {count} items, and the array holds {capacity}");
            return Err(Failure::new(NtStatus::BufferTooSmall, message));
        }
        Ok(())
    }
}

impl List<'_, c_char> {
    /// Writes one string, with a line for each of `lines`. If it is cut short it still ends in a
    /// zero, so that printing it cannot read beyond the array.
    pub fn fill_lines(self, lines: &[String]) -> Result<(), Failure> {
        let Self { items, count } = self;
        let text = lines.join("\n");
        let bytes = text.bytes().chain([0]).map(|byte| byte as c_char);
        let filled = List { items: &mut *items, count }.fill(bytes);
        if let (Err(_), Some(last)) = (&filled, items.last_mut()) {
            last.write(0);
        }
        filled
    }
}

pub fn new_handle<T>(value: T) -> *mut T {
    Box::into_raw(Box::new(value))
}

pub unsafe fn destroy<T>(handle: *mut T) {
    if !handle.is_null() {
        guard(|| {
            // SAFETY: The handle came from `new_handle`, and C gives it up.
            drop(unsafe { Box::from_raw(handle) });
            Ok(())
        });
    }
}

/// A struct of the header that is laid out as one of navtile's, so that lists need no copy.
///
/// # Safety
///
/// Both types are `repr(C)`, with fields of the same layouts and valid values in the same order.
pub unsafe trait Mirror: Copy {
    type Rust: Copy;

    const FITS: () = assert!(
        size_of::<Self>() == size_of::<Self::Rust>()
            && align_of::<Self>() == align_of::<Self::Rust>()
    );

    #[inline(always)]
    fn new(value: Self::Rust) -> Self {
        let () = Self::FITS;
        // SAFETY: The layouts are the same.
        unsafe { transmute_copy(&value) }
    }

    #[inline(always)]
    fn get(self) -> Self::Rust {
        let () = Self::FITS;
        // SAFETY: The layouts are the same.
        unsafe { transmute_copy(&self) }
    }

    #[inline(always)]
    fn lend(values: &[Self::Rust]) -> *const Self {
        let () = Self::FITS;
        values.as_ptr().cast()
    }
}
