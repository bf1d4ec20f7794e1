//! Path lengths on real levels, against those that others have published.

use navtile::{Level, Query};
use navtile_testing::bake::{bake_mesh, tiles_of};
use navtile_testing::data;

/// Checks every row of the table beside `level`, within the `tolerance` for its length.
fn check(level: &str, tile_size: f64, tolerance: impl Fn(f64) -> f64) {
    let options = tiles_of(tile_size);
    let mesh = bake_mesh(Level::read(data(level)).unwrap(), &options);
    let table = std::fs::read_to_string(data(level).with_extension("shortest.tsv")).unwrap();
    let rows: Vec<&str> = table.lines().skip(1).collect();
    assert!(!rows.is_empty(), "{level} has no lengths");
    let mut query = Query::new();
    let wrong = rows.iter().filter_map(|row| {
        let numbers: Vec<f64> = row.split('\t').map(|text| text.parse().unwrap()).collect();
        let [sx, sz, gx, gz, published] = numbers[..].try_into().unwrap();
        let outcome = query.path(&mesh, [sx, 0.0, sz], [gx, 0.0, gz]).unwrap();
        let length = outcome.path().map(navtile::Path::length);
        let right = length.is_some_and(|length| (length - published).abs() <= tolerance(published));
        (!right).then(|| format!("{row}: found {length:?}"))
    });
    let wrong: Vec<String> = wrong.collect();
    assert!(wrong.is_empty(), "{level} in tiles of {tile_size}:\n{}", wrong.join("\n"));
}

fn check_grids(tile_size: f64) {
    // These two tables are printed to few digits.
    for name in ["arena", "Aurora"] {
        check(&format!("grid/{name}.map"), tile_size, |_| 1e-3);
    }
    for name in ["AR0500SR", "AcrosstheCape", "random512-20-0"] {
        check(&format!("grid/{name}.map"), tile_size, |_| 1e-6);
    }
}

#[test]
#[ignore = "needs the levels in NAVTILE_DATA"]
fn grid_lengths_match_in_tiles_of_17() {
    check_grids(17.0);
}

#[test]
#[ignore = "needs the levels in NAVTILE_DATA"]
fn grid_lengths_match_in_tiles_of_60() {
    check_grids(60.0);
}

#[test]
#[ignore = "needs the levels in NAVTILE_DATA"]
fn grid_lengths_match_in_tiles_of_255() {
    check_grids(255.0);
}

#[test]
#[ignore = "needs the levels in NAVTILE_DATA"]
fn iron_harvest_lengths_match_within_rounding() {
    check("outlines/iron-harvest.geojson", 7.5, |length| 0.002 * length + 0.05);
}
