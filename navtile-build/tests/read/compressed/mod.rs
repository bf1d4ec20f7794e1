//! Files that `make.mjs` wrote with the reference encoders, against the formula that it was given.

use navtile_build::{Level, ReadOptions, read_gltf};
use navtile_core::DVec3;

use crate::areas::{ids, with_areas};
use crate::corners;

struct Sample {
    bytes: &'static [u8],
    /// The hill's width.
    cells: i64,
    feature: &'static str,
    is_built: bool,
}

const fn draco(bytes: &'static [u8], cells: i64) -> Sample {
    Sample { bytes, cells, feature: "draco", is_built: cfg!(feature = "draco") }
}

const fn meshopt(bytes: &'static [u8]) -> Sample {
    Sample { bytes, cells: 6, feature: "meshopt", is_built: cfg!(feature = "meshopt") }
}

const SAMPLES: [Sample; 5] = [
    draco(include_bytes!("draco-edgebreaker.glb"), 6),
    draco(include_bytes!("draco-sequential-skinned.glb"), 6),
    draco(include_bytes!("draco-valence.glb"), 24),
    meshopt(include_bytes!("meshopt-ext.glb")),
    meshopt(include_bytes!("meshopt-khr.glb")),
];

/// A triangle's corners in quarters of a unit.
type Quarters = [[i64; 3]; 3];

fn hill(cells: i64) -> Vec<Quarters> {
    let at = |x: i64, z: i64| [4 * (100 + x), (x * x + 3 * z) % 7, 4 * z];
    let cells = (0..cells * cells).map(|cell| (cell % cells, cell / cells));
    let halves = cells.flat_map(|(x, z)| {
        [[at(x, z), at(x, z + 1), at(x + 1, z)], [at(x + 1, z), at(x, z + 1), at(x + 1, z + 1)]]
    });
    halves.collect()
}

/// The encoders may reorder the triangles and rotate their corners, but keep the winding.
fn sorted(mut triangles: Vec<Quarters>) -> Vec<Quarters> {
    for corners in &mut triangles {
        let least = (0..3).min_by_key(|&at| corners[at]).unwrap();
        corners.rotate_left(least);
    }
    triangles.sort();
    triangles
}

#[test]
fn compressed_files_give_the_hill_or_name_the_missing_feature() {
    let in_quarters = |corner: DVec3| {
        let rounded = (corner * 4.0).round();
        assert!(corner.distance(rounded / 4.0) < 0.005, "{corner}");
        rounded.to_array().map(|quarters| quarters as i64)
    };
    for Sample { bytes, cells, feature, is_built } in SAMPLES {
        let result = read_gltf(bytes, &with_areas(&[("Grass", 3)]));
        if !is_built {
            assert!(result.unwrap_err().to_string().contains(&format!("feature `{feature}`")));
            continue;
        }
        let Level::Triangles(level) = result.unwrap() else { panic!("not triangles") };
        let triangles = corners(&level).into_iter().map(|corners| corners.map(in_quarters));
        assert_eq!(sorted(triangles.collect()), sorted(hill(cells)));
        assert!(level.warnings().is_empty() && ids(&level).iter().all(|&id| id == 3));
    }
}

/// The streams have no checksum, so a changed byte may also give other geometry.
#[test]
fn damage_is_an_error_or_stays_within_what_the_file_claims() {
    let mut random = fastrand::Rng::with_seed(14);
    for Sample { bytes, cells, .. } in SAMPLES.into_iter().filter(|sample| sample.is_built) {
        let binary = bytes.windows(4).position(|window| window == b"BIN\0").unwrap() + 4;
        let mut refused = 0;
        for _ in 0..200 {
            let mut damaged = bytes.to_vec();
            // Counts lie near the start of a stream, so half of the damage is done there.
            let end = if random.bool() { binary + 32 } else { bytes.len() };
            for _ in 0..random.u8(1..4) {
                damaged[random.usize(binary..end)] = [0, 255, random.u8(..)][random.usize(..3)];
            }
            match read_gltf(&damaged, &ReadOptions::default()) {
                Ok(Level::Triangles(level)) => assert!(level.len() as i64 <= 2 * cells * cells),
                other => refused += usize::from(other.is_err()),
            }
        }
        assert!(refused > 20, "{refused}");
    }
}

#[test]
fn a_stream_and_its_claimed_size_must_agree() {
    let [draco, _, _, meshopt, _] = SAMPLES;
    // Each change keeps the length of the JSON.
    for (sample, from, to, message) in [
        (&draco, r#""count":216"#, r#""count":210"#, "72 faces"),
        (&meshopt, r#""count":49,"byteStride":12"#, r#""count":9e9,"byteStride":4"#, "damaged"),
        (&meshopt, r#""count":49,"byteStride":12"#, r#""count":49,"byteStride":13"#, "13 bytes"),
        (&meshopt, r#""count":216,"byteStride""#, r#""count":215,"byteStride""#, "215 elements"),
    ] {
        let mut bytes = sample.bytes.to_vec();
        let at = bytes.windows(from.len()).position(|window| window == from.as_bytes()).unwrap();
        bytes[at..at + to.len()].copy_from_slice(to.as_bytes());
        let error = read_gltf(&bytes, &ReadOptions::default()).unwrap_err().to_string();
        assert!(error.contains(if sample.is_built { message } else { sample.feature }), "{error}");
    }
}
