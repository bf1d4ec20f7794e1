//! The GeoJSON reader. The input is the file.

#![no_main]

use navtile::{Outlines, read_geojson};
use serde_json::{Value, json};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Ok(outlines) = read_geojson(input) else { return };
    let again = read_geojson(write(&outlines).as_bytes()).unwrap();
    assert!(again.floors().eq(outlines.floors()));
    assert!(again.obstacles().eq(outlines.obstacles()));
    assert_eq!(again.fences(), outlines.fences());
});

fn write(outlines: &Outlines) -> String {
    let feature = |kind: &str, obstacle: bool, coordinates: Value| {
        let geometry = json!({"type": kind, "coordinates": coordinates});
        json!({"type": "Feature", "properties": {"obstacle": obstacle}, "geometry": geometry})
    };
    let features = [
        feature("MultiPolygon", false, outlines.floors().map(lines).collect()),
        feature("MultiPolygon", true, outlines.obstacles().map(lines).collect()),
        feature("MultiLineString", true, lines(outlines.fences())),
    ];
    json!({"type": "FeatureCollection", "features": features}).to_string()
}

fn lines<P: Into<[f64; 2]> + Copy>(lines: &[Vec<P>]) -> Value {
    lines.iter().map(|line| Value::from_iter(line.iter().map(|&at| json!(at.into())))).collect()
}
