//! The handle to one side of an edge.

/// One of a triangle's three directed edges; the triangle is on its left.
///
/// It is good until the next edit. After that it names some other edge, or none, and using it may
/// panic.
// Four numbers to a face, the last unused, so that moving round a face needs no division.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct HalfEdge(u32);

impl HalfEdge {
    /// The twin of an edge on the border.
    pub(super) const NONE: Self = Self(u32::MAX);
    pub(super) const SLOTS_PER_FACE: usize = 4;

    #[inline]
    pub(super) fn first_of(face: usize) -> Self {
        Self((face * Self::SLOTS_PER_FACE) as u32)
    }

    /// The three half-edges of `face`, in order.
    #[inline]
    pub(super) fn all_of(face: usize) -> [Self; 3] {
        let first = Self::first_of(face);
        [first, Self(first.0 + 1), Self(first.0 + 2)]
    }

    #[inline]
    pub(super) fn slot(self) -> usize {
        self.0 as usize
    }

    /// `3 * face + k`, with `k` from 0 to 2: a key for a table of half-edges.
    #[inline]
    pub fn index(self) -> usize {
        self.slot() - self.face()
    }

    /// The number of the triangle, below [`Cdt::face_slots`](super::Cdt::face_slots).
    #[inline]
    pub fn face(self) -> usize {
        self.slot() / Self::SLOTS_PER_FACE
    }

    /// The half-edge of the same triangle that starts where this one ends.
    #[inline]
    pub fn next(self) -> Self {
        Self(if self.0 & 2 == 0 { self.0 + 1 } else { self.0 - 2 })
    }

    /// The half-edge of the same triangle that ends where this one starts.
    #[inline]
    pub fn prev(self) -> Self {
        Self(if self.0 & 3 == 0 { self.0 + 2 } else { self.0 - 1 })
    }
}
