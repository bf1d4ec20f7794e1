use crate::sandbox::{Sandbox, assert_near};

#[test]
fn info_counts_what_the_level_holds() {
    let sandbox = Sandbox::with_rooms();
    let info = sandbox.json("info world.nav --json");
    assert_eq!([&info["tiles"], &info["islands"]], [3, 2]);
    assert_eq!(info["bytes"], sandbox.read("world.nav").len());
    assert_near(&info["area"], 34.0);
    assert!(sandbox.succeed("info world.nav").contains("area         34\n"));
}

#[test]
fn check_notices_a_flipped_bit_wherever_it_is() {
    let sandbox = Sandbox::with_rooms();
    assert!(sandbox.succeed("check world.nav").contains("ok"));
    let world = sandbox.read("world.nav");
    for index in (0..world.len()).step_by(13) {
        let mut damaged = world.clone();
        damaged[index] ^= 4;
        sandbox.write("damaged.nav", damaged);
        sandbox.fail("check damaged.nav", &["damaged.nav"]);
    }
}

#[test]
fn every_released_world_checks_as_sound() {
    let (sandbox, mut checked) = (Sandbox::new(), 0);
    for version in 1..=2 {
        let folder = format!("{}/../../tests/format-version-{version}", env!("CARGO_MANIFEST_DIR"));
        for file in std::fs::read_dir(folder).unwrap() {
            let file = file.unwrap();
            let name = format!("{version}-{}", file.file_name().display());
            if name.ends_with(".nav") {
                sandbox.write(&name, std::fs::read(file.path()).unwrap());
                assert!(sandbox.succeed(&format!("check {name}")).contains(": ok"));
                checked += 1;
            }
        }
    }
    assert!(checked >= 7, "only {checked} worlds were found");
}

#[test]
fn every_command_names_a_world_that_it_cannot_read() {
    let sandbox = Sandbox::with_rooms();
    let world = sandbox.read("world.nav");
    sandbox.write("cut.nav", &world[..world.len() / 2]);
    sandbox.write("old.png", "old");
    for file in ["absent.nav", "cut.nav", "level.map"] {
        for command in ["info", "check", "run", "render -o old.png", "path --from 0,0,0 --to 1,0,1"]
        {
            sandbox.fail(&format!("{command} {file}"), &[file]);
        }
    }
    assert_eq!(sandbox.read("old.png"), b"old");
}

#[test]
fn wrong_usage_exits_with_two() {
    let sandbox = Sandbox::with_rooms();
    for arguments in [
        "",
        "fly",
        "bake level.map",
        "bake level.map -o new.nav --threads 0",
        "bake level.map -o new.nav --radius wide",
        "path world.nav --from 1,1 --to 2,0,2",
        "path world.nav --from 1,0,x --to 2,0,2",
        "render world.nav -o picture.jpg",
    ] {
        assert!(!sandbox.exit_with(2, arguments).stderr.is_empty());
    }
}
