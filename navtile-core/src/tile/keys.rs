//! Vertices and edges as single numbers, which sort and hash quickly.

use crate::{Point, Vertex};

#[inline]
pub(crate) fn to_vertex(point: Point) -> Vertex {
    Vertex::new(point.x as u8, point.z as u8)
}

/// A number that sorts as the vertex does.
#[inline]
pub(crate) fn rank(vertex: Vertex) -> u16 {
    u16::from_be_bytes([vertex.x, vertex.z])
}

/// A 32-bit number that sorts as the pair of vertices does.
#[inline]
pub(crate) fn ends(from: Vertex, to: Vertex) -> u64 {
    u64::from(rank(from)) << 16 | u64::from(rank(to))
}
