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

/// Stands between the files of an input that has several.
pub const SEPARATOR: &[u8] = b"NEXTFILE";

pub fn split_files(mut input: &[u8]) -> Vec<&[u8]> {
    let mut files = Vec::new();
    while let Some(end) = input.windows(SEPARATOR.len()).position(|it| it == SEPARATOR) {
        files.push(&input[..end]);
        input = &input[end + SEPARATOR.len()..];
    }
    files.push(input);
    files
}
