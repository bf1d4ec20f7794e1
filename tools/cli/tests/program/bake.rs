use std::{fs, io};

use crate::sandbox::{ROOMS, Sandbox};

#[test]
fn options_are_printed_and_reach_the_file() {
    let sandbox = Sandbox::with_rooms();
    let options = "--radius 0.25 --height 3 --climb 0.75 --slope 30 --tile-size 5";
    let printed = sandbox.succeed(&format!("bake level.map -o world.nav {options}"));
    let printed = printed.split_whitespace().collect::<Vec<_>>().join(" ");
    let settings = &sandbox.json("info world.nav --json")["settings"];
    for (name, value) in
        [("radius", 0.25), ("height", 3.0), ("climb", 0.75), ("slope", 30.0), ("tile_size", 5.0)]
    {
        assert_eq!(settings[name], value);
        assert!(printed.contains(&format!("{} {value} ", name.replace('_', " "))), "{printed}");
    }
}

#[test]
fn the_thread_count_does_not_show_in_the_file() {
    let sandbox = Sandbox::with_rooms();
    sandbox.succeed("bake level.map -o one.nav --tile-size 1 --threads 1");
    sandbox.succeed("bake level.map -o five.nav --tile-size 1 --threads 5");
    assert_eq!(sandbox.read("one.nav"), sandbox.read("five.nav"));
}

#[test]
fn a_failure_names_its_cause_and_leaves_the_old_world() {
    let sandbox = Sandbox::with_rooms();
    sandbox.write("broken.geojson", "{\"type\":");
    let (world, files) = (sandbox.read("world.nav"), sandbox.file_count());
    sandbox.fail("bake absent.map -o world.nav", &["absent.map"]);
    sandbox.fail("bake broken.geojson -o world.nav", &["broken.geojson"]);
    sandbox.fail("bake level.map -o world.nav --radius -1", &["radius", "-1"]);
    sandbox.fail("bake level.map -o world.nav --radius nan", &["radius"]);
    sandbox.fail("bake level.map -o world.nav --tile-size 256", &["tile size", "255"]);
    sandbox.fail("bake level.map -o world.nav --radius 3", &["level.map", "no floor"]);
    sandbox.fail("bake level.map -o absent/world.nav", &["absent/world.nav"]);
    sandbox.fail("bake level.map -o .", &["not a regular file"]);
    assert_eq!((sandbox.read("world.nav"), sandbox.file_count()), (world, files));
}

#[test]
fn what_is_left_out_of_a_level_gets_a_warning() {
    let sandbox = Sandbox::new();
    let level = r#"{"type":"GeometryCollection","geometries":[
        {"type":"Polygon","coordinates":[[[0,0],[9,0],[9,9],[0,0]]]},
        {"type":"LineString","coordinates":[[0,0],[5,5]]}]}"#;
    sandbox.write("level.geojson", level);
    let message = sandbox.exit_with(0, "bake level.geojson -o world.nav").stderr;
    assert!(message.starts_with(b"warning: level.geojson: "), "{}", message.escape_ascii());
}

#[test]
fn no_output_replaces_its_input() {
    let sandbox = Sandbox::with_rooms();
    fs::hard_link(sandbox.path("world.nav"), sandbox.path("alias.png")).unwrap();
    let before = [sandbox.read("level.map"), sandbox.read("alias.png")];
    sandbox.fail("bake level.map -o ./level.map", &["also the input"]);
    sandbox.fail("render world.nav -o alias.png", &["also the input"]);
    sandbox.fail("path alias.png --from 0,0,0 --to 1,0,1 --picture alias.png", &["also the input"]);
    assert_eq!([sandbox.read("level.map"), sandbox.read("alias.png")], before);
}

#[test]
fn no_output_replaces_a_file_of_a_gltf_level() {
    let sandbox = Sandbox::new();
    let corners = [0_f32, 0., 0., 0., 0., 9., 9., 0., 0.];
    let buffer = corners.map(f32::to_le_bytes).concat();
    let level = serde_json::json!({
        "asset": {"version": "2.0"},
        "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}],
        "bufferViews": [{"buffer": 0, "byteLength": 36}],
        "buffers": [{"uri": "l%65vel.bin", "byteLength": 36}, {"uri": "unused.bin", "byteLength": 36}],
    });
    fs::create_dir(sandbox.path("art")).unwrap();
    sandbox.write("art/level.gltf", level.to_string());
    sandbox.write("art/level.bin", &buffer);
    sandbox.write("art/unused.bin", &buffer);
    fs::hard_link(sandbox.path("art/level.bin"), sandbox.path("hard.nav")).unwrap();
    #[cfg(unix)]
    std::os::unix::fs::symlink("art/level.bin", sandbox.path("soft.nav")).unwrap();
    let outputs = ["art/level.bin", "art/../art/level.bin", "art/unused.bin", "hard.nav"];
    for output in outputs.into_iter().chain(cfg!(unix).then_some("soft.nav")) {
        sandbox.fail(&format!("bake art/level.gltf -o {output}"), &["also the input"]);
        assert_eq!(sandbox.read(output), buffer);
    }
    sandbox.succeed("bake art/level.gltf -o level.bin");
}

#[cfg(unix)]
#[test]
fn an_output_is_written_through_a_symbolic_link() {
    let sandbox = Sandbox::with_rooms();
    std::os::unix::fs::symlink("world.nav", sandbox.path("link.nav")).unwrap();
    sandbox.succeed("bake level.map -o link.nav --tile-size 7");
    assert_eq!(sandbox.json("info world.nav --json")["settings"]["tile_size"], 7.0);
}

#[test]
fn a_closed_pipe_is_quiet_and_the_world_is_still_written() {
    let sandbox = Sandbox::new();
    sandbox.write_map(ROOMS);
    sandbox.write("script", "{\"op\":\"stats\"}");
    let closed = || io::pipe().unwrap().1;
    for arguments in [
        "bake level.map -o world.nav",
        "bake level.map -o world.part --shard 1/1",
        "merge world.part -o world.nav",
        "path world.nav --from 0,0,0 --to 7,0,3",
        "run world.nav script",
        "info world.nav",
        "render world.nav -o world.svg",
        "export world.nav -o world.obj",
        "check world.nav",
        "--help",
    ] {
        let output = sandbox.command(arguments).stdout(closed()).output().unwrap();
        assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
    }
    for (arguments, code) in [("info missing.nav", 1), ("info", 2)] {
        let status = sandbox.command(arguments).stdout(closed()).stderr(closed()).status();
        assert_eq!(status.unwrap().code(), Some(code));
    }
    sandbox.succeed("check world.nav");
}

#[test]
fn a_tile_map_takes_its_walls_areas_and_scale_from_the_options() {
    let sandbox = Sandbox::new();
    let layer = |name: &str, data: &str| {
        format!(r#"<layer name="{name}"><data encoding="csv">{data}</data></layer>"#)
    };
    let layers = layer("rock", "0,1,0,0,0,0") + &layer("mud", "0,0,0,1,1,1");
    let size = r#"width="3" height="2" tilewidth="16" tileheight="16""#;
    sandbox.write(
        "a.tmx",
        format!(r#"<map {size}><tileset firstgid="1" source="a.tsx"/>{layers}</map>"#),
    );
    sandbox.write("a.tsx", r#"<tileset tilewidth="16" tileheight="16"/>"#);
    sandbox.fail("bake a.tmx -o a.nav", &["--walls", "\"mud\", \"rock\""]);
    sandbox.fail("bake a.tmx -o a.tsx --walls rock", &["a.tsx"]);

    sandbox.succeed("bake a.tmx -o a.nav --walls rock --area mud=2 --scale 0.125");
    assert_eq!(sandbox.json("info a.nav --json")["area"], 20.0);
    sandbox.succeed("path a.nav --from 1,0,1 --to 5,0,1");
    let without_mud =
        sandbox.command("path a.nav --from 1,0,1 --to 5,0,1 --exclude 2 --json").output().unwrap();
    assert!(String::from_utf8_lossy(&without_mud.stdout).contains("unreachable"));
}
