//! Which ground an agent may walk on.

use navtile_core::Area;

/// The areas that an agent may enter. The default allows all. It is cheap to clone.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Filter {
    /// A bit for each area.
    excluded: [u64; 4],
}

impl Filter {
    /// A filter that allows every area.
    pub fn new() -> Self {
        Self::default()
    }

    /// Makes an area a wall, and shuts the off-mesh links that have it.
    pub fn excluding(mut self, area: Area) -> Self {
        self.excluded[usize::from(area.0 / 64)] |= 1 << (area.0 % 64);
        self
    }

    /// Allows an area again.
    pub fn including(mut self, area: Area) -> Self {
        self.excluded[usize::from(area.0 / 64)] &= !(1 << (area.0 % 64));
        self
    }

    /// Whether an agent may enter the area.
    #[inline]
    pub fn allows(&self, area: Area) -> bool {
        self.excluded[usize::from(area.0 / 64)] >> (area.0 % 64) & 1 == 0
    }

    #[inline]
    pub(crate) fn allows_all(&self) -> bool {
        self.excluded == [0; 4]
    }
}
