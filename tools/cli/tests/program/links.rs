//! Generated links and pruning, in one bake and in shards.

use crate::sandbox::Sandbox;
use crate::shards::bake_parts;

/// Points on the four floors of [`with_ledges`].
const START: &str = "-10,0,-2";
const BEYOND: &str = "-4,0,-2";
const BELOW: &str = "0,-2,-2";
const ROOF: &str = "-14,2.5,-2";

/// Four floors in a row, round the origin: a roof, the start, one beyond a gap of 1.5, and one below that.
fn with_ledges() -> Sandbox {
    let floors =
        [([-16.0, -12.0], 2.5), ([-12.0, -7.5], 0.0), ([-6.0, -2.0], 0.0), ([-2.0, 2.0], -2.0)];
    let faces = floors.map(|([x0, x1], y)| {
        format!("v {x0} {y} -4\nv {x0} {y} 0\nv {x1} {y} 0\nv {x1} {y} -4\nf -4 -3 -2 -1\n")
    });
    let sandbox = Sandbox::new();
    sandbox.write("ledges.obj", faces.concat());
    sandbox
}

#[test]
fn links_lead_on_from_a_kept_point_and_shards_give_the_same_bytes() {
    let sandbox = with_ledges();
    let status = |from, to| {
        sandbox.json(&format!("path world.nav --from {from} --to {to} --json"))["status"].clone()
    };
    let links = || sandbox.json("info world.nav --json")["off_mesh_links"].as_u64().unwrap();

    sandbox.succeed("bake ledges.obj -o world.nav --tile-size 6");
    assert_eq!(links(), 0);
    assert_eq!(status(START, BEYOND), "unreachable");

    let level = "ledges.obj --tile-size 6 --drop 3 --jump 2";
    sandbox.succeed(&format!("bake {level} -o world.nav"));
    let unpruned = links();
    assert_eq!(status(ROOF, BELOW), "complete");
    assert_eq!(status(BEYOND, START), "complete");
    assert_eq!(status(BELOW, BEYOND), "unreachable");

    // The roof can only be dropped from, so it goes, and its drops with it.
    sandbox.succeed(&format!("bake {level} -o world.nav --keep {START} --threads 1"));
    assert!((2..unpruned).contains(&links()), "{} of {unpruned}", links());
    assert_eq!(status(START, BELOW), "complete");
    assert_eq!(status(ROOF, BELOW), "off_mesh");

    let parts = bake_parts(&sandbox, level, 3);
    sandbox.succeed(&format!("merge {parts} -o merged.nav --keep {START}"));
    assert_eq!(sandbox.read("merged.nav"), sandbox.read("world.nav"));
    sandbox.fail(
        &format!("merge {parts} -o merged.nav --keep 40,0,0"),
        &["error: there is no floor to keep at 40, 0, 0"],
    );
    sandbox.succeed("bake ledges.obj --tile-size 6 --drop 3 --shard 2/3 -o 2.part");
    sandbox.fail(&format!("merge {parts} -o merged.nav"), &["2.part", "different 3D options"]);
}
