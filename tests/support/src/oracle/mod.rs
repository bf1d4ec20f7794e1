//! Slow, plain answers to hold the library against.
//!
//! Apart from `consistency`, they read polygons and nothing else: no links, islands, search or
//! predicates of the library. They take the mesh in plan view, so they suit meshes whose floor lies
//! at one height.

mod cheapest;
mod consistency;
mod convex;
mod floor;
mod shape;
mod verdict;
pub mod visibility;

pub use cheapest::{Cheapest, PathEnd, SharedEdge, leg_cost};
pub use consistency::assert_paths_are_consistent;
pub use convex::Convex;
pub use floor::Floor;
pub use shape::{Shape, segment_distance};
pub use verdict::{Judge, Verdict};

use navtile::Fine;

fn cross(u: Fine, v: Fine) -> i128 {
    i128::from(u.x) * i128::from(v.z) - i128::from(u.z) * i128::from(v.x)
}

fn dot(u: Fine, v: Fine) -> i128 {
    i128::from(u.x) * i128::from(v.x) + i128::from(u.z) * i128::from(v.z)
}

/// Positive when `c` is left of the line from `a` to `b`.
fn orient(a: Fine, b: Fine, c: Fine) -> i128 {
    cross(b - a, c - a)
}

/// Each item of a ring with the next.
pub fn sides<T: Copy>(ring: &[T]) -> impl Iterator<Item = (T, T)> + '_ {
    (0..ring.len()).map(|i| (ring[i], ring[(i + 1) % ring.len()]))
}
