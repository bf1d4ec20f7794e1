//! Checks JavaScript's numbers against the types that the library takes.

use navtile::{Area, TileCoord};
use wasm_bindgen::JsError;

use crate::Result;

/// Gives a number that is whole, and fits `T`.
#[inline]
pub fn whole<T: TryFrom<i64>>(name: &str, value: f64) -> Result<T> {
    let exact = Some(value as i64).filter(|&whole| whole as f64 == value);
    exact.and_then(|whole| whole.try_into().ok()).ok_or_else(|| not_whole(name, value))
}

#[cold]
fn not_whole(name: &str, value: f64) -> JsError {
    JsError::new(&format!("the {name} is {value}, which is not a whole number in its range"))
}

pub fn area(value: f64) -> Result<Area> {
    whole("area", value).map(Area)
}

pub fn tile(x: f64, z: f64) -> Result<TileCoord> {
    Ok(TileCoord::new(whole("tile's x", x)?, whole("tile's z", z)?))
}

/// Cuts a flat list into groups of `N`.
pub fn groups<'a, T, const N: usize>(name: &str, list: &'a [T]) -> Result<&'a [[T; N]]> {
    match list.as_chunks() {
        (groups, []) => Ok(groups),
        _ => Err(not_a_multiple(name, list.len(), N)),
    }
}

#[cold]
fn not_a_multiple(name: &str, len: usize, group: usize) -> JsError {
    JsError::new(&format!("{name} has {len} numbers, which is not a multiple of {group}"))
}
