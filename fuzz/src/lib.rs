//! What the fuzz targets and their seeding share.

pub mod exercise;
pub mod level;
pub mod level_seeds;
pub mod sample;
pub mod seal;

/// Takes a seed off the front of an input. It picks the queries, so that they stay the same while
/// the rest of the input changes.
pub fn split_seed(input: &[u8]) -> Option<(fastrand::Rng, &[u8])> {
    let (seed, rest) = input.split_first_chunk()?;
    Some((fastrand::Rng::with_seed(u16::from_le_bytes(*seed).into()), rest))
}
