//! Who may pass a door or take an off-mesh link.

use crate::error::MeshError;

/// Who may pass a door or take an off-mesh link.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum DoorState {
    /// Everyone.
    #[default]
    Open,
    /// No one.
    Shut,
    /// Those whose filter [holds this key](crate::Filter::with_key).
    Locked(u16),
}

impl DoorState {
    /// How many keys there are. They are numbered from 0, and any number of doors may share one.
    pub const KEYS: u16 = 256;

    /// Accepts it unless its key is out of range.
    #[inline]
    pub(crate) fn checked(self) -> Result<Self, MeshError> {
        match self {
            Self::Locked(key @ Self::KEYS..) => Err(MeshError::KeyOutOfRange(key)),
            _ => Ok(self),
        }
    }

    /// Whether there is a filter that it stops.
    #[inline]
    pub(crate) fn bars_anyone(self) -> bool {
        self != Self::Open
    }
}

/// A set of keys.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Keys([u64; DoorState::KEYS as usize / 64]);

impl Keys {
    pub const NONE: Self = Self([0; DoorState::KEYS as usize / 64]);
    pub const ALL: Self = Self([u64::MAX; DoorState::KEYS as usize / 64]);

    pub fn set(&mut self, key: u16, is_held: bool) -> Result<(), MeshError> {
        DoorState::Locked(key).checked()?;
        let word = &mut self.0[usize::from(key / 64)];
        *word = *word & !(1 << (key % 64)) | u64::from(is_held) << (key % 64);
        Ok(())
    }

    #[inline]
    pub fn contains(&self, key: u16) -> bool {
        self.0.get(usize::from(key / 64)).is_some_and(|word| word >> (key % 64) & 1 == 1)
    }

    /// Whether it holds a key that `other` lacks.
    pub fn exceeds(&self, other: &Self) -> bool {
        self.0.iter().zip(other.0).any(|(ours, theirs)| ours & !theirs != 0)
    }
}
