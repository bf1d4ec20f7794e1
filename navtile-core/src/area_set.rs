//! A set of areas, for floor that several paints cover and for what a filter excludes.

use crate::Area;

/// Any number of the 256 areas.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct AreaSet([u64; 4]);

impl AreaSet {
    /// The set with no area.
    pub const EMPTY: Self = Self([0; 4]);

    /// Adds an area.
    #[inline]
    pub fn insert(&mut self, area: Area) {
        self.0[usize::from(area.0 / 64)] |= 1 << (area.0 % 64);
    }

    /// Takes an area out.
    #[inline]
    pub fn remove(&mut self, area: Area) {
        self.0[usize::from(area.0 / 64)] &= !(1 << (area.0 % 64));
    }

    /// Whether it holds the area.
    #[inline]
    pub fn contains(&self, area: Area) -> bool {
        self.0[usize::from(area.0 / 64)] >> (area.0 % 64) & 1 == 1
    }

    /// Whether it holds no area.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.0.iter().fold(0, |bits, word| bits | word) == 0
    }

    /// Whether some area is in both sets.
    #[inline]
    pub fn intersects(&self, other: &Self) -> bool {
        self.0.iter().zip(other.0).any(|(ours, theirs)| ours & theirs != 0)
    }

    /// Its areas, in ascending order.
    pub fn iter(self) -> impl Iterator<Item = Area> {
        let mut rest = self;
        std::iter::from_fn(move || {
            let word = rest.0.iter().position(|&bits| bits != 0)?;
            let area = Area(64 * word as u8 + rest.0[word].trailing_zeros() as u8);
            rest.remove(area);
            Some(area)
        })
    }
}

impl FromIterator<Area> for AreaSet {
    fn from_iter<I: IntoIterator<Item = Area>>(areas: I) -> Self {
        let mut set = Self::EMPTY;
        areas.into_iter().for_each(|area| set.insert(area));
        set
    }
}
