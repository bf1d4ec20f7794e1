use std::fmt::Write;

use navtile::{DVec3, Level};
use tiny_skia::Pixmap;

use crate::sandbox::{Sandbox, assert_near};

/// A yard of 20 by 10, a deck at height 3 over one end, and a ramp up to it. `place` gives each
/// corner as the file holds it.
fn house(place: fn([f64; 3]) -> [f64; 3]) -> String {
    let mut text = String::new();
    for (name, [x0, x1], [y0, y1], depth) in [
        ("yard", [0.0, 20.0], [0.0, 0.0], 10.0),
        ("ramp", [4.0, 12.0], [0.0, 3.0], 3.0),
        ("deck", [12.0, 20.0], [3.0, 3.0], 10.0),
    ] {
        writeln!(text, "o {name}").unwrap();
        for corner in [[x0, y0, 0.0], [x0, y0, depth], [x1, y1, depth], [x1, y1, 0.0]] {
            let [x, y, z] = place(corner);
            writeln!(text, "v {x} {y} {z}").unwrap();
        }
        text += "f -4 -3 -2 -1\n";
    }
    text
}

pub fn with_house() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("house.obj", house(|corner| corner));
    sandbox.succeed("bake house.obj -o world.nav");
    sandbox
}

const UPSTAIRS: &str = "path world.nav --from 16,0,7 --to 16,3,7 --json";

#[test]
fn the_way_upstairs_takes_the_ramp_unless_that_is_left_out() {
    let sandbox = with_house();
    assert!(sandbox.json(UPSTAIRS)["length"].as_f64().unwrap() > 20.0);
    sandbox.succeed("bake house.obj -o world.nav --exclude ramp");
    assert_eq!(sandbox.json(UPSTAIRS)["status"], "unreachable");
    sandbox.fail("bake house.obj -o world.nav --exclude Ramp", &["\"Ramp\"", "\"ramp\""]);
}

#[test]
fn scale_and_up_undo_how_a_file_was_saved() {
    let sandbox = with_house();
    sandbox.write("cad.obj", house(|[x, y, z]| [x * 8.0, -z * 8.0, y * 8.0]));
    let printed = sandbox.succeed("bake cad.obj -o cad.nav --scale 0.125 --up Z");
    assert_eq!(sandbox.read("cad.nav"), sandbox.read("world.nav"));
    assert!(printed.contains("20.00 by 10.00, and 3.00 high"), "{printed}");
}

#[test]
fn a_level_that_lies_on_its_side_gets_a_hint() {
    let sandbox = with_house();
    sandbox.write("cad.obj", house(|[x, y, z]| [x, -z, y]));
    for (arguments, hint) in [("cad.obj", "add --up z"), ("house.obj --up z", "leave out --up z")] {
        let output = sandbox.command(&format!("bake {arguments} -o side.nav")).output().unwrap();
        assert!(String::from_utf8_lossy(&output.stderr).contains(hint), "{output:?}");
    }
}

#[test]
fn the_voxel_is_printed_and_flat_levels_refuse_3d_options() {
    let sandbox = with_house();
    let printed = sandbox.succeed("bake house.obj -o world.nav --voxel 0.125");
    assert!(printed.lines().any(|row| row.split_whitespace().eq(["voxel", "0.125"])), "{printed}");
    sandbox.write_map(&["..", ".."]);
    for option in ["--scale 2", "--up z", "--walkable", "--exclude a", "--voxel 1"] {
        sandbox.fail(&format!("bake level.map -o world.nav {option}"), &["flat"]);
    }
}

#[test]
fn a_ready_navmesh_is_not_eroded() {
    let sandbox = with_house();
    sandbox.succeed("bake house.obj -o world.nav --walkable --only deck --tile-size 12");
    assert_near(&sandbox.json("info world.nav --json")["area"], 80.0);
}

#[test]
fn a_level_with_walls_gets_a_warning_if_it_is_taken_as_walkable() {
    let sandbox = with_house();
    let wall = "o wall\nv 0 0 0\nv 20 0 0\nv 20 9 0\nv 0 9 0\nf -4 -3 -2 -1\n";
    sandbox.write("walled.obj", house(|corner| corner) + wall);
    for (options, warns) in
        [("--walkable", true), ("--walkable --exclude wall", false), ("", false)]
    {
        let line = format!("bake walled.obj -o world.nav {options}");
        let output = sandbox.command(line.trim_end()).output().unwrap();
        let is_warned = String::from_utf8_lossy(&output.stderr).contains("leave out --walkable");
        assert!(output.status.success() && is_warned == warns, "{output:?}");
    }
}

#[test]
fn an_export_faces_up_follows_the_ground_and_has_the_area_of_the_world() {
    let sandbox = with_house();
    sandbox.succeed("export world.nav -o Surface.OBJ");
    let Ok(Level::Triangles(surface)) = Level::read(sandbox.path("Surface.OBJ")) else {
        panic!("the export cannot be read");
    };
    let mut area = 0.0;
    for [a, b, c] in (0..surface.len()).map(|triangle| surface.corners(triangle)) {
        area += (b - a).cross(c - a).y / 2.0;
        let DVec3 { x, y, .. } = (a + b + c) / 3.0;
        let upper = ((x - 4.0) * 3.0 / 8.0).clamp(0.0, 3.0);
        assert!(y.abs().min((y - upper).abs()) < 0.3, "height {y} at x = {x}");
    }
    let expected = sandbox.json("info world.nav --json")["area"].as_f64().unwrap();
    assert!((area - expected).abs() < 0.01, "{area} is not {expected}");
    sandbox.exit_with(2, "export world.nav -o surface.fbx");
}

#[test]
fn each_storey_gets_a_panel_and_higher_floors_are_lighter() {
    let sandbox = with_house();
    let printed = sandbox.succeed("render world.nav -o all.png");
    assert!(printed.contains("panel 1: up to y = ") && printed.ends_with("panel 2: everything\n"));
    let [yard, deck] = ["2", "inf"].map(|y| {
        sandbox.succeed(&format!("render world.nav -o one.png --size 400 --below {y}"));
        let picture = Pixmap::decode_png(&sandbox.read("one.png")).unwrap();
        let green = |x| u32::from(picture.pixel(x, 140).unwrap().green());
        (280..360).map(green).sum::<u32>() / 80
    });
    assert!(deck > yard + 40, "{deck} and {yard}");
}

#[test]
fn several_files_make_one_level_whose_parts_take_areas() {
    let sandbox = Sandbox::new();
    let whole = house(|corner| corner);
    let (low, deck) = whole.split_at(whole.find("o deck").unwrap());
    sandbox.write("low.obj", low);
    sandbox.write("deck.obj", deck);
    sandbox.succeed("bake low.obj deck.obj -o world.nav --area ramp=3");
    sandbox.succeed("bake deck.obj low.obj -o other.nav --area ramp=3");
    assert_eq!(sandbox.read("world.nav"), sandbox.read("other.nav"));
    assert_eq!(sandbox.json(UPSTAIRS)["status"], "complete");
    assert_eq!(sandbox.json(&format!("{UPSTAIRS} --exclude 3"))["status"], "unreachable");

    sandbox.fail("bake low.obj deck.obj -o deck.obj", &["also the input"]);
    sandbox.fail("bake low.obj gone.obj -o world.nav", &["cannot read gone.obj"]);
    sandbox.fail("bake low.obj deck.obj -o world.nav --area road=1", &["\"ramp\"", "\"deck\""]);
    sandbox.fail("bake low.obj -o world.nav --area ramp=1 --area ramp=2", &["both 1 and 2"]);
    sandbox.exit_with(2, "bake low.obj -o world.nav --area ramp=256");
}
