//! The corner table: the shortest path between every two corners of a small baked world.

use super::{Lists, Offset};

/// The part of a polygon from which a path can go straight to one corner and turn round it.
#[derive(Clone, Copy, Default)]
pub struct Sight {
    pub corner: u32,
    /// Where that corner is.
    pub point: Offset,
    /// The right and the left ray from the corner, between which the part lies.
    pub rays: [Offset; 2],
}

/// Its square arrays have a row for each corner that a path starts at.
pub struct CornerTable {
    /// For each polygon, its sights. Those of one corner are together.
    pub sights: Lists<Sight>,
    /// The length of the path in sub-steps. It is infinite if no taut path joins the two corners.
    pub lengths: Box<[f32]>,
    /// The corner before the last, or [`Self::TIED`].
    pub previous: Box<[u16]>,
}

impl CornerTable {
    /// Marks a corner that two different paths reach at the least length.
    pub const TIED: u16 = u16::MAX;

    pub fn heap_bytes(&self) -> usize {
        self.sights.heap_bytes() + size_of_val(&*self.lengths) + size_of_val(&*self.previous)
    }
}
