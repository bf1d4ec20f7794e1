//! Cargo turns a dependency's features on for every crate in the build, not only for ours.

use std::process::Command;

use serde_json::Value;

/// The features that were checked to leave every field and signature of their crate as it is.
const ADDITIVE: [&str; 11] = [
    "bytemuck/derive",
    "draco-core/edgebreaker_valence_decode",
    "draco-core/legacy_bitstream_decode",
    "lz4_flex/std",
    "nix/fs",
    "ruzstd/std",
    "serde/derive",
    "serde_json/float_roundtrip",
    "smallvec/const_generics",
    "smallvec/union",
    "xxhash-rust/xxh3",
];

#[test]
fn the_libraries_turn_on_no_feature_that_changes_another_crates_types() {
    let arguments = ["metadata", "--no-deps", "--offline", "--format-version", "1"];
    let output = Command::new(env!("CARGO")).args(arguments).output().unwrap();
    let metadata: Value = serde_json::from_slice(&output.stdout).unwrap();
    let list = |value: &Value| value.as_array().unwrap().clone();
    for name in ["navtile", "navtile-build", "navtile-core", "navtile-runtime"] {
        let package =
            list(&metadata["packages"]).into_iter().find(|it| it["name"] == name).unwrap();
        let dependencies =
            list(&package["dependencies"]).into_iter().filter(|it| it["kind"] != "dev");
        let direct = dependencies.flat_map(|it| {
            let qualified = |feature: &Value| {
                [&it["name"], feature].map(|word| word.as_str().unwrap()).join("/")
            };
            Vec::from_iter(list(&it["features"]).iter().map(qualified))
        });
        let forwarded = package["features"].as_object().unwrap().values().flat_map(list);
        let forwarded = forwarded.map(|it| it.as_str().unwrap().replace('?', ""));
        for feature in direct.chain(forwarded.filter(|it| it.contains('/'))) {
            let is_checked = feature.starts_with("navtile") || ADDITIVE.contains(&feature.as_str());
            assert!(is_checked, "{name} turns on {feature}: check it, and then list it here");
        }
    }
}
