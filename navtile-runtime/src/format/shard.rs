//! The section that marks a world file as one part of a bake that was split between processes.

use std::fmt;
use std::ops::Range;

use navtile_core::DecodeError;
use navtile_core::codec::Reader;

/// Says which part of which bake a file holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    index: u32,
    count: u32,
    job: u64,
}

impl Shard {
    /// Part `index` of `count`, if `index` is from 1 to `count`. `job` is a hash of all that the
    /// tiles depend on besides their settings, so that parts of different bakes are told apart.
    pub fn new(index: u32, count: u32, job: u64) -> Option<Self> {
        (1..=count).contains(&index).then_some(Self { index, count, job })
    }

    /// Which part it is, from 1.
    pub fn index(self) -> u32 {
        self.index
    }

    /// How many parts there are.
    pub fn count(self) -> u32 {
        self.count
    }

    /// The hash that all parts of one bake share.
    pub fn job(self) -> u64 {
        self.job
    }

    /// Its share of a sorted list of `len` tiles. The shares follow each other without a gap.
    pub fn share(self, len: usize) -> Range<usize> {
        let end = |index: u32| (len as u128 * u128::from(index) / u128::from(self.count)) as usize;
        end(self.index - 1)..end(self.index)
    }

    pub(super) fn to_bytes(self) -> Vec<u8> {
        [&self.index.to_le_bytes()[..], &self.count.to_le_bytes(), &self.job.to_le_bytes()].concat()
    }

    pub(super) fn from_bytes(bytes: &[u8]) -> Result<Self, DecodeError> {
        let mut reader = Reader::new(bytes);
        let [index, count] = [reader.array()?, reader.array()?].map(u32::from_le_bytes);
        let shard = Self::new(index, count, u64::from_le_bytes(reader.array()?));
        shard.filter(|_| reader.rest().is_empty()).ok_or(DecodeError::Invalid("number of the part"))
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "part {} of {}", self.index, self.count)
    }
}
