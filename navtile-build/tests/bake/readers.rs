use navtile_build::{
    BakeError, BakeOptions, Baker, Grid, Level, ReadError, read_geojson, read_grid,
};
use navtile_testing::data;

use crate::baked::{Baked, assert_near, options};

const MAP: &str = "type octile\nheight 2\nwidth 4\nmap\n.GS@\nOTW.\n";
const SQUARE: &str =
    r#"{"type": "Polygon", "coordinates": [[[0,0], [10,0], [10,10], [0,10], [0,0]]]}"#;
const CORNER: &str = r#"{"type": "Polygon", "coordinates": [[[8,8], [8,12], [12,12], [12,8]]]}"#;

fn collection(features: &[(&str, &str)]) -> String {
    let feature = |(properties, geometry): &(&str, &str)| {
        format!(r#"{{"type": "Feature", "properties": {properties}, "geometry": {geometry}}}"#)
    };
    let features: Vec<_> = features.iter().map(feature).collect();
    format!(r#"{{"type": "FeatureCollection", "features": [{}]}}"#, features.join(",\n"))
}

fn area(geojson: &str) -> f64 {
    Baked::new(read_geojson(geojson.as_bytes()).unwrap(), &options(24.0, 0.0)).area()
}

#[test]
fn a_map_reads_the_same_however_it_was_saved() {
    let expected = Grid::new(4, 2, |x, z| (x < 3) == (z == 0)).unwrap();
    let texts = [
        MAP.to_owned(),
        MAP.to_uppercase(),
        MAP.replace('\n', "\r"),
        MAP.trim_end().replace(' ', "\t"),
        format!("\u{feff}{}", MAP.replace('\n', " \r\n\r\n")),
        MAP.replace("height 2\nwidth 4", "width 4\nheight 2"),
    ];
    for text in texts {
        assert_eq!(read_grid(text.as_bytes()).unwrap(), expected, "{text:?}");
    }
    let utf16: Vec<_> =
        format!("\u{feff}{MAP}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(read_grid(&utf16).unwrap(), expected);
}

#[test]
fn a_bad_map_is_refused_at_its_line() {
    for (from, to, message) in [
        ("OTW.", "OTW", "line 6: the row has 3 cells, but the width is 4"),
        ("OTW.", "OT?.", "line 6: cell 3 is '?'"),
        ("OTW.", "OTW.\n....", "line 7: a row too many"),
        ("height 2", "height 4000000000", "there are only 2 rows"),
        ("height 2", "height -2", "line 2: the height must be a whole number"),
        ("width 4\n", "", "line 3: `width` and `height` must come before `map`"),
        ("map\n", "", "line 4: expected"),
        (MAP, "", "there is no line `map`"),
    ] {
        let error = read_grid(MAP.replace(from, to).as_bytes()).unwrap_err().to_string();
        assert!(error.contains(message), "{error}");
    }
}

#[test]
fn every_way_to_wrap_polygons_is_read() {
    assert_near(area(&format!("\u{feff}{SQUARE}")), 100.0, 1e-9);
    assert_near(area(&format!(r#"{{"type": "Feature", "geometry": {SQUARE}}}"#)), 100.0, 1e-9);
    assert_near(area(&collection(&[("null", SQUARE), ("{}", CORNER)])), 112.0, 1e-9);
    let both = format!(r#"{{"type": "GeometryCollection", "geometries": [{SQUARE}, {CORNER}]}}"#);
    assert_near(area(&both), 112.0, 1e-9);
    let multi = r#"{"type": "MultiPolygon", "coordinates": [
        [[[0,0], [9,0], [9,9], [0,9]], [[1,1], [2,1], [2,2], [1,2]]], [[[20,0], [22,0], [20,2]]]]}"#;
    assert_near(area(multi), 82.0, 1e-9);
}

#[test]
fn the_obstacle_property_is_read_as_attribute_tables_write_it() {
    let with = |properties| area(&collection(&[(properties, CORNER), ("{}", SQUARE)]));
    for yes in [r#"{"obstacle": true}"#, r#"{"OBSTACLE": 1}"#, r#"{"obstacle": "True"}"#] {
        assert_near(with(yes), 96.0, 1e-9);
    }
    for no in [r#"{"obstacle": false}"#, r#"{"obstacle": null}"#, r#"{"obstacle": "0"}"#] {
        assert_near(with(no), 112.0, 1e-9);
    }
}

#[test]
fn an_obstacle_line_is_a_fence_two_steps_thick() {
    let line = r#"{"type": "LineString", "coordinates": [[5,-1], [5,11]]}"#;
    assert_near(area(&collection(&[("{}", SQUARE), (r#"{"obstacle": true}"#, line)])), 98.0, 1e-9);
}

#[test]
fn all_that_is_left_out_is_reported() {
    let point = r#"{"type": "Point", "coordinates": [1,1]}"#;
    let raised = SQUARE.replace("[10,10]", "[10,10,3]");
    let text = collection(&[
        ("{}", &raised),
        (r#"{"name": "spawn"}"#, point),
        ("{}", point),
        ("{}", "null"),
    ]);
    assert_near(area(&text), 100.0, 1e-9);
    let level = Level::from(read_geojson(text.as_bytes()).unwrap());
    let [points, empty, ordinate] = level.warnings() else { panic!("{:?}", level.warnings()) };
    assert!(points.starts_with(r#"feature 2 ("spawn") and 1 more: left out a point"#), "{points}");
    assert!(empty.starts_with("feature 4: left out an empty geometry"), "{empty}");
    assert!(ordinate.starts_with("feature 1: left out the third ordinate"), "{ordinate}");
}

#[test]
fn an_empty_part_is_left_out_with_a_warning_and_the_rest_is_kept() {
    let ring = "[[1,1], [3,1], [3,3], [1,3]]";
    for (kind, coordinates, blocked) in [
        ("Point", "[]", 0.0),
        ("Point", "null", 0.0),
        ("MultiPoint", "[[]]", 0.0),
        ("LineString", "[]", 0.0),
        ("MultiLineString", "[[], [[5,-1], [5,11]]]", 2.0),
        ("Polygon", "[[]]", 0.0),
        ("Polygon", "[[], RING]", 0.0),
        ("Polygon", "[RING, []]", 4.0),
        ("MultiPolygon", "[[], [RING]]", 4.0),
        ("MultiPolygon", "[[RING], [[[]]]]", 4.0),
    ] {
        let geometry = format!(r#"{{"type": "{kind}", "coordinates": {coordinates}}}"#);
        let geometry = geometry.replace("RING", ring);
        let nested = format!(r#"{{"type": "GeometryCollection", "geometries": [{geometry}]}}"#);
        for geometry in [&geometry, &nested] {
            let text = collection(&[("{}", SQUARE), (r#"{"obstacle": true}"#, geometry)]);
            assert_near(area(&text), 100.0 - blocked, 1e-9);
            let outlines = read_geojson(text.as_bytes()).unwrap();
            let [warning] = outlines.warnings() else { panic!("{geometry}: {outlines:?}") };
            assert!(warning.starts_with("feature 2") && warning.contains("an empty"), "{warning}");
        }
    }
}

/// A regular polygon.
fn disc(centre: [f64; 2], radius: f64, corners: u32) -> Level {
    let corner = |at| {
        let (sin, cos) = libm::sincos(std::f64::consts::TAU * f64::from(at) / f64::from(corners));
        [centre[0] + radius * cos, centre[1] + radius * sin]
    };
    let ring = Vec::from_iter((0..corners).map(corner));
    let text = serde_json::json!({"type": "Polygon", "coordinates": [ring]}).to_string();
    read_geojson(text.as_bytes()).unwrap().into()
}

#[test]
fn degrees_bake_with_a_warning_and_an_error_about_the_radius_repeats_it() {
    for centre in [[13.4, 52.5], [-73.97, 40.78], [151.2, -33.9], [0.0, 51.48], [0.0, 0.0]] {
        for size in [0.0004, 0.003, 0.04] {
            let level = disc(centre, size, 7);
            let [warning] = level.warnings() else { panic!("{centre:?}, {size}") };
            assert!(warning.contains("degrees") && warning.contains("project"), "{warning}");
            assert!(Baked::new(level.clone(), &BakeOptions::default()).area() > 2.5 * size * size);

            let options = BakeOptions { radius: Some(0.4), ..BakeOptions::default() };
            let error = Baker::new(level.clone(), &options).unwrap_err();
            let message = error.to_string();
            assert!(matches!(error, BakeError::Degrees(_)), "{message}");
            assert!(message.contains("0.4") && message.contains(warning), "{message}");
        }
    }
    assert_eq!(disc([10.0, 50.0], 3.0, 2000).warnings().len(), 1);
}

#[test]
fn a_level_in_metres_is_not_taken_for_degrees() {
    for (centre, size) in
        [([13.4, 52.5], 1.5), ([0.0, 0.0], 80.0), ([0.5, 0.5], 0.45), ([400.0, 30.0], 0.01)]
    {
        let level = disc(centre, size, 32);
        assert!(level.warnings().is_empty(), "{centre:?}, {size}");
        let options = BakeOptions { radius: Some(2.0 * size), ..BakeOptions::default() };
        assert!(!Baker::new(level, &options).unwrap_err().to_string().contains("degrees"));
    }
}

#[test]
fn bad_geojson_is_refused_at_its_feature_or_line() {
    let bow = r#"{"type": "MultiPolygon", "coordinates": [[[[0,0], [9,0], [0,9]], [[1,1], [3,3], [3,1], [1,2]]]]}"#;
    for (properties, geometry, message) in [
        ("{}", bow, "feature 2, polygon 1: hole 1: "),
        (r#"{"obstacle": "maybe"}"#, CORNER, r#"feature 2: `obstacle` is "maybe""#),
        ("{}", &CORNER.replace("[8,12]", "[8]"), "feature 2: the position [8] needs two numbers"),
        ("{}", &CORNER.replace("[8,12]", "[8,NaN]"), "line 2"),
        ("{}", &CORNER.replace("Polygon", "Circle"), r#"feature 2: "Circle" is not a type"#),
        ("{}", &CORNER.replace("coordinates", "points"), "feature 2: it has no `coordinates`"),
        ("{}", &CORNER.replace("[8,12]", "[]"), "feature 2: the position [] needs two numbers"),
        ("{}", &bow.replace("[[1,1]", "[], [[1,1]"), "feature 2, polygon 1: hole 2: "),
    ] {
        let text = collection(&[("{}", SQUARE), (properties, geometry)]);
        let error = read_geojson(text.as_bytes()).unwrap_err().to_string();
        assert!(error.contains(message), "{error}");
    }
}

#[test]
fn the_extension_picks_the_reader() {
    let folder = tempfile::tempdir().unwrap();
    let read = |name: &str, text: &str| {
        std::fs::write(folder.path().join(name), text).unwrap();
        Level::read(folder.path().join(name))
    };
    assert!(matches!(read("a.MAP", MAP), Ok(Level::Grid(_))));
    assert!(matches!(read("a.geojson", SQUARE), Ok(Level::Outlines(_))));
    assert!(matches!(read("a.txt", MAP), Err(ReadError::UnknownFormat)));
    assert!(matches!(Level::read(folder.path().join("b.map")), Err(ReadError::Io(_))));
}

#[test]
#[ignore = "needs the levels in NAVTILE_DATA"]
fn real_levels_bake_to_their_own_area() {
    let mut maps: Vec<_> = data("grid").read_dir().unwrap().map(|at| at.unwrap().path()).collect();
    maps.retain(|path| path.extension().is_some_and(|extension| extension == "map"));
    assert!(!maps.is_empty());
    for path in maps {
        let cells = std::fs::read_to_string(&path).unwrap().matches(['.', 'G', 'S']).count() as f64;
        let level = Level::read(&path).unwrap();
        assert_near(Baked::new(level.clone(), &BakeOptions::default()).area(), cells, 1e-3);
        assert!(Baked::new(level, &options(19.0, 0.6)).area() < cells);
    }

    let path = data("outlines/iron-harvest.geojson");
    let json: serde_json::Value = serde_json::from_slice(&std::fs::read(&path).unwrap()).unwrap();
    let coordinates = json["features"][0]["geometry"]["coordinates"].clone();
    let polygons: Vec<Vec<Vec<[f64; 2]>>> = serde_json::from_value(coordinates).unwrap();
    let shoelace = |ring: &Vec<[f64; 2]>| {
        ring.windows(2).map(|at| at[0][0] * at[1][1] - at[0][1] * at[1][0]).sum::<f64>().abs() / 2.0
    };
    let less_holes =
        |rings: &Vec<_>| shoelace(&rings[0]) - rings[1..].iter().map(shoelace).sum::<f64>();
    let expected: f64 = polygons.iter().map(less_holes).sum();
    let level = Level::read(path).unwrap();
    assert_near(Baked::new(level.clone(), &options(7.5, 0.0)).area(), expected, expected * 1e-3);
    assert!(Baked::new(level, &options(7.5, 0.6)).area() < expected);
}
