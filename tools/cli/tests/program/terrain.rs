//! Heightmaps with props, and areas by slope.

use tiny_skia::{ColorU8, Pixmap};

use crate::sandbox::Sandbox;

const MEASURES: &str = "--spacing 2 --heights -10,15.5";

/// Ground of 40 by 20 that is level at -10 up to x = 20, and then rises by 0.5 for each unit. A wall
/// at x = 10 reaches from z = 0 to 15.
fn with_hill() -> Sandbox {
    let mut picture = Pixmap::new(21, 11).unwrap();
    for (at, pixel) in picture.pixels_mut().iter_mut().enumerate() {
        let grey = 10 * (at % 21).saturating_sub(10) as u8;
        *pixel = ColorU8::from_rgba(grey, grey, grey, 255).premultiply();
    }
    let sandbox = Sandbox::new();
    sandbox.write("hill.png", picture.encode_png().unwrap());
    sandbox.write("wall.obj", "v 10 -11 0\nv 10 -11 15\nv 10 -7 15\nv 10 -7 0\nf 1 2 3 4\n");
    sandbox
}

#[test]
fn a_path_goes_round_a_prop_and_climbs_a_dear_slope() {
    let sandbox = with_hill();
    let table =
        sandbox.succeed(&format!("bake hill.png wall.obj {MEASURES} --slope-area 20=3 -o w.nav"));
    assert!(table.contains("21 by 11 samples") && table.contains("40.00 by 20.00"), "{table}");
    let detour = sandbox.json("path w.nav --from 5,-10,5 --to 15,-10,5 --json");
    assert!((23.0..24.5).contains(&detour["length"].as_f64().unwrap()), "{detour}");
    let climb = sandbox.json("path w.nav --from 15,-10,5 --to 35,-2.5,5 --cost 3=4 --json");
    // The path has 5 of level ground, and then 15 of slope.
    assert!((climb["cost"].as_f64().unwrap() - 65.0).abs() < 2.0, "{climb}");
}

#[test]
fn shards_with_other_slopes_or_heights_do_not_merge() {
    let sandbox = with_hill();
    sandbox.succeed(&format!("bake hill.png {MEASURES} --slope-area 20=3 --shard 1/2 -o a.nav"));
    for other in
        [&format!("{MEASURES} --slope-area 21=3"), "--spacing 2 --heights 0,9 --slope-area 20=3"]
    {
        sandbox.succeed(&format!("bake hill.png {other} --shard 2/2 -o b.nav"));
        sandbox.fail("merge a.nav b.nav -o w.nav", &["b.nav"]);
    }
}

#[test]
fn a_heightmap_and_its_measures_need_each_other() {
    let sandbox = with_hill();
    sandbox.fail("bake hill.png --spacing 2 -o w.nav", &["hill.png", "heights"]);
    sandbox.fail("bake wall.obj --spacing 2 -o w.nav", &["spacing", "OBJ"]);
    sandbox.exit_with(2, "bake hill.png --spacing 2 --heights 9 -o w.nav");
}
