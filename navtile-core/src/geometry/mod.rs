//! The small geometry that all three crates share. Each piece is written here and nowhere else.

mod predicates;
mod ring;
mod segment;

pub use predicates::{cross, cross_near, dot, incircle, orient};
pub use ring::{clip_half_plane, clip_ring, dedup_ring, grow_box, normal, ring_edges};
pub use segment::closest_on_segment;
