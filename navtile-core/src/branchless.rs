//! Steps that hot loops take without a branch.

use glam::DVec2;

/// Pushes an item on a condition that cannot be predicted, with no branch on it.
#[inline(always)]
pub fn push_if<T: Copy>(condition: bool, items: &mut Vec<T>, item: T) {
    let len = items.len();
    items.push(item);
    items.truncate(len + usize::from(condition));
}

/// [`DVec2::min`] with no branch. WebAssembly's engines branch on a choice between single floats.
#[inline(always)]
pub fn min_each(a: DVec2, b: DVec2) -> DVec2 {
    #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
    return lanes(b, a, std::arch::wasm32::f64x2_pmin);
    #[cfg(not(all(target_arch = "wasm32", target_feature = "simd128")))]
    a.min(b)
}

/// As [`min_each`], for [`DVec2::max`].
#[inline(always)]
pub fn max_each(a: DVec2, b: DVec2) -> DVec2 {
    #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
    return lanes(b, a, std::arch::wasm32::f64x2_pmax);
    #[cfg(not(all(target_arch = "wasm32", target_feature = "simd128")))]
    a.max(b)
}

#[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
#[inline(always)]
fn lanes(
    a: DVec2,
    b: DVec2,
    operation: fn(std::arch::wasm32::v128, std::arch::wasm32::v128) -> std::arch::wasm32::v128,
) -> DVec2 {
    use std::arch::wasm32::{f64x2, f64x2_extract_lane};
    let result = operation(f64x2(a.x, a.y), f64x2(b.x, b.y));
    DVec2::new(f64x2_extract_lane::<0>(result), f64x2_extract_lane::<1>(result))
}
