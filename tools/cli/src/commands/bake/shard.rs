//! Names a shard, and the job that it is part of.

use navtile::{BakeOptions, Shard, SizesBaker};
use xxhash_rust::xxh3::xxh3_64;

/// The job is not known until the level has been read.
pub fn parse_shard(text: &str) -> Result<Shard, &'static str> {
    let parse =
        |(index, count): (&str, &str)| Shard::new(index.parse().ok()?, count.parse().ok()?, 0);
    text.split_once('/').and_then(parse).ok_or("expected I/N with I from 1 to N, such as 2/8")
}

/// Hashes what the tiles depend on besides their settings.
pub fn job(level: u64, baker: &SizesBaker, options: &BakeOptions) -> u64 {
    let mut numbers = vec![level, baker.voxel().map_or(0, f64::to_bits)];
    numbers.extend([options.drop, options.jump].map(|it| it.unwrap_or(0.0).to_bits()));
    for &(degrees, area) in options.slope_areas.bands() {
        numbers.extend([degrees.to_bits(), area.0.into()]);
    }
    let numbers = Vec::from_iter(numbers.into_iter().map(u64::to_le_bytes));
    xxh3_64(&[numbers.as_flattened(), env!("CARGO_PKG_VERSION").as_bytes()].concat())
}
