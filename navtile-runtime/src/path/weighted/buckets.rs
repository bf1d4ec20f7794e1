//! The weighted search's open list. That search is not exact, so its order need not be either:
//! nodes wait in buckets of nearly equal priority, and a bitmap finds the first with no comparison.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::hint::select_unpredictable;

use crate::path::NONE;

/// The bits of an `f32` that a bucket ignores. A bucket is 0.05% to 0.1% of its priority wide.
const IGNORED_BITS: u32 = 13;

/// They reach up to 16 times the least priority.
const BUCKETS: usize = 64 * 64;

#[derive(Clone)]
pub struct Buckets {
    /// The newest node of each bucket that is not empty, and for each node the one before it.
    newest: Box<[u32; BUCKETS]>,
    older: Vec<u32>,
    /// A bit for each bucket that is not empty, and a bit for each word of those that is not zero.
    filled: [u64; 64],
    filled_words: u64,
    first_key: u32,
    /// The nodes beyond the last bucket, each under the bits of its priority.
    overflow: BinaryHeap<Reverse<(u32, u32)>>,
}

impl Default for Buckets {
    fn default() -> Self {
        Self {
            newest: Box::new([NONE; BUCKETS]),
            older: Vec::new(),
            filled: [0; 64],
            filled_words: 0,
            first_key: 0,
            overflow: BinaryHeap::new(),
        }
    }
}

impl Buckets {
    /// Empties it, for priorities of `least` and more. Any below share the first bucket.
    pub fn begin(&mut self, least: f32) {
        self.older.clear();
        self.filled = [0; 64];
        self.filled_words = 0;
        self.first_key = least.to_bits() >> IGNORED_BITS;
        self.overflow.clear();
    }

    /// Adds the next node. They are numbered from zero, and no priority is negative.
    #[inline(always)]
    pub fn push(&mut self, priority: f32) {
        let node = self.older.len() as u32;
        let bucket = (priority.to_bits() >> IGNORED_BITS).saturating_sub(self.first_key) as usize;
        if bucket >= BUCKETS {
            self.older.push(NONE);
            self.overflow.push(Reverse((priority.to_bits(), node)));
            return;
        }
        let (word, bit) = (bucket / 64, 1 << (bucket % 64));
        let older = std::mem::replace(&mut self.newest[bucket], node);
        self.older.push(select_unpredictable(self.filled[word] & bit != 0, older, NONE));
        self.filled[word] |= bit;
        self.filled_words |= 1 << word;
    }

    #[inline(always)]
    pub fn pop(&mut self) -> Option<u32> {
        if self.filled_words == 0 {
            return self.overflow.pop().map(|Reverse((_, node))| node);
        }
        let word = self.filled_words.trailing_zeros() as usize;
        let bit = self.filled[word].trailing_zeros() as usize % 64;
        let node = self.newest[64 * word + bit];
        let older = self.older[node as usize];
        self.newest[64 * word + bit] = older;
        self.filled[word] ^= u64::from(older == NONE) << bit;
        self.filled_words ^= u64::from(self.filled[word] == 0) << word;
        Some(node)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_node_comes_out_once_and_nearly_in_order() {
        let (mut rng, mut open) = (fastrand::Rng::with_seed(1), Buckets::default());
        for least in [10.0, 0.0, 0.7] {
            open.begin(least);
            let mut waiting: Vec<Option<f32>> = Vec::new();
            for round in 0..2000 {
                if round < 1500 && rng.u8(..3) > 0 {
                    let priority = least + [0.1, 40.0, 4000.0][rng.usize(..3)] * rng.f32();
                    waiting.push(Some(priority));
                    open.push(priority);
                    continue;
                }
                let lowest = waiting.iter().flatten().copied().reduce(f32::min);
                let popped = open.pop().map(|node| waiting[node as usize].take().unwrap());
                assert_eq!(popped.is_some(), lowest.is_some());
                assert!(popped <= lowest.map(|it| it * 1.001), "{popped:?} before {lowest:?}");
            }
        }
    }
}
