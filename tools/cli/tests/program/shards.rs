use crate::levels_3d::with_house;
use crate::sandbox::{ROOMS, Sandbox};

/// Bakes `1.part` and so on, and gives their names, last first.
pub fn bake_parts(sandbox: &Sandbox, level: &str, count: u32) -> String {
    let parts = (1..=count).rev().map(|index| {
        sandbox.succeed(&format!("bake {level} --shard {index}/{count} -o {index}.part"));
        format!("{index}.part ")
    });
    parts.collect()
}

#[test]
fn merged_parts_are_the_bytes_of_one_bake_for_every_kind_of_level() {
    for (sandbox, level) in [
        (Sandbox::with_rooms(), "level.map --tile-size 4"),
        (Sandbox::with_square(-25.0, 12.0), "level.geojson --tile-size 10 --radius 0.5"),
        (with_house(), "house.obj --tile-size 6"),
        (with_house(), "house.obj --tile-size 6 --walkable"),
    ] {
        sandbox.succeed(&format!("bake {level} -o whole.nav"));
        // Five parts of the grid's three tiles leave two empty.
        for count in [1, 2, 5] {
            sandbox.succeed(&format!("merge {} -o merged.nav", bake_parts(&sandbox, level, count)));
            assert_eq!(sandbox.read("merged.nav"), sandbox.read("whole.nav"), "{level} in {count}");
        }
    }
}

#[test]
fn a_large_level_gets_an_index_from_a_bake_or_a_merge_unless_it_is_left_out() {
    let sandbox = Sandbox::with_rooms();
    let [open, posts] = ["...", ".@."].map(|cells| cells.repeat(40));
    sandbox.write_map(&[open.as_str(), &posts, &open].repeat(40));
    let parts = bake_parts(&sandbox, "level.map", 2);
    for (option, has_index) in [("", true), ("--no-index", false)] {
        sandbox.succeed(&format!("bake level.map -o whole.nav {option}"));
        sandbox.succeed(&format!("merge {parts} -o merged.nav {option}"));
        assert_eq!(sandbox.read("merged.nav"), sandbox.read("whole.nav"));
        assert_eq!(sandbox.json("info whole.nav --json")["index_bytes"] != 0, has_index);
        sandbox.succeed("check whole.nav");
    }
    sandbox.exit_with(2, "bake level.map -o bad.part --shard 1/2 --no-index");
}

#[test]
fn wrong_parts_are_refused_by_name_and_the_old_world_stays() {
    let sandbox = Sandbox::with_rooms();
    bake_parts(&sandbox, "level.map --tile-size 4", 3);
    sandbox.write("copy.part", sandbox.read("2.part"));
    let mut damaged = sandbox.read("3.part");
    damaged[70] ^= 1;
    sandbox.write("damaged.part", damaged);
    sandbox.succeed("bake level.map --tile-size 5 --shard 3/3 -o wide.part");
    sandbox.succeed("bake level.map --tile-size 4 --shard 3/4000000000 -o fine.part");
    sandbox.write_map(&[&["@.......@."], &ROOMS[1..]].concat());
    sandbox.succeed("bake level.map --tile-size 4 --shard 3/3 -o edited.part");
    let (old, files) = (sandbox.read("world.nav"), sandbox.file_count());
    for (parts, words) in [
        ("2.part", &["missing: 1/3, 3/3"][..]),
        ("fine.part", &["missing: 1/4000000000", "3999999979 more"]),
        ("1.part 2.part 3.part copy.part", &["part 2 of 3 is repeated", "2.part", "copy.part"]),
        ("1.part 2.part wide.part", &["wide.part", "tile size is 4 and 5"]),
        ("1.part 2.part fine.part", &["fine.part", "part 3 of 4000000000"]),
        ("1.part 2.part edited.part", &["edited.part", "different levels"]),
        ("1.part 2.part damaged.part", &["damaged.part", "tile (2, 0) is damaged"]),
        ("1.part 2.part absent.part", &["absent.part"]),
    ] {
        sandbox.fail(&format!("merge {parts} -o world.nav"), words);
    }
    sandbox.fail("merge world.nav -o new.nav", &["world.nav", "whole world"]);
    sandbox.fail("merge 1.part 2.part 3.part -o 2.part", &["also the input"]);
    assert_eq!((sandbox.read("world.nav"), sandbox.file_count()), (old, files));
}

#[test]
fn parts_with_other_3d_options_are_refused() {
    let sandbox = with_house();
    bake_parts(&sandbox, "house.obj", 2);
    sandbox.succeed("bake house.obj --exclude ramp --shard 2/2 -o 2.part");
    sandbox.fail("merge 1.part 2.part -o merged.nav", &["2.part", "3D options"]);
}

#[test]
fn a_part_is_not_taken_for_a_world() {
    let sandbox = Sandbox::with_rooms();
    bake_parts(&sandbox, "level.map", 2);
    for command in ["info", "check", "run"] {
        sandbox.fail(&format!("{command} 2.part"), &["part 2 of 2", "navtile merge"]);
    }
    for shard in ["0/2", "3/2", "1/0", "1", "a/b"] {
        sandbox.exit_with(2, &format!("bake level.map -o bad.part --shard {shard}"));
    }
}
