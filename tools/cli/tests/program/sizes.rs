//! Worlds for several sizes of agent.

use serde_json::Value;

use crate::sandbox::Sandbox;

const BAKE: &str = "bake level.map --tile-size 5";
const BOTH: &str = "--agent 0.25 --agent 1,2.5";
const ACROSS: &str = "--from 2,0,2 --to 9,0,2 --json";

/// Two rooms with a door of one cell, as `both.nav`, and for each size alone as `0.nav` and `1.nav`.
fn two_rooms() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write_map(&[".....@.....", ".....@.....", "...........", ".....@.....", ".....@....."]);
    sandbox.succeed(&format!("{BAKE} {BOTH} -o both.nav"));
    sandbox.succeed(&format!("{BAKE} --radius 0.25 -o 0.nav"));
    sandbox.succeed(&format!("{BAKE} --radius 1 --height 2.5 -o 1.nav"));
    sandbox
}

#[test]
fn each_command_treats_a_size_as_it_would_a_world_of_that_size_alone() {
    let sandbox = two_rooms();
    let info = sandbox.json("info both.nav --json");
    assert_eq!(info["file_bytes"], sandbox.read("both.nav").len());
    assert_eq!(info["area"], info["sizes"][0]["area"]);
    assert!(sandbox.succeed("info both.nav").contains("agent size   1"));
    assert!(sandbox.succeed("check both.nav").contains("ok"));
    for (size, status) in ["complete", "unreachable"].into_iter().enumerate() {
        assert_eq!(
            info["sizes"][size],
            sandbox.json(&format!("info {size}.nav --json"))["sizes"][0]
        );
        let path = sandbox.json(&format!("path both.nav {ACROSS} --agent-size {size}"));
        assert_eq!(path["status"], status);
        for (command, kind) in [("render", "svg"), ("export", "obj")] {
            sandbox.succeed(&format!("{command} both.nav --agent-size {size} -o a.{kind}"));
            sandbox.succeed(&format!("{command} {size}.nav -o b.{kind}"));
            assert!(sandbox.read(&format!("a.{kind}")) == sandbox.read(&format!("b.{kind}")));
        }
    }
    sandbox.fail(&format!("path both.nav {ACROSS} --agent-size 2"), &["no size 2", "last is 1"]);
    sandbox.exit_with(2, &format!("{BAKE} --agent 1,2,3,4 -o bad.nav"));
    sandbox.exit_with(2, &format!("{BAKE} --agent 1 --radius 1 -o bad.nav"));
    sandbox.fail(&format!("{BAKE} --agent 0 --agent 3 -o bad.nav"), &["radius 3"]);
}

#[test]
fn parts_of_several_sizes_merge_into_the_single_bake() {
    let sandbox = two_rooms();
    for part in 1..=2 {
        sandbox.succeed(&format!("{BAKE} {BOTH} --shard {part}/2 -o {part}.part"));
    }
    sandbox.succeed("merge 2.part 1.part -o merged.nav");
    assert!(sandbox.read("merged.nav") == sandbox.read("both.nav"));
    sandbox.fail("info 1.part", &["only part 1 of 2"]);
    sandbox.succeed(&format!("{BAKE} --agent 0.25 --shard 2/2 -o other.part"));
    sandbox.fail("merge 1.part other.part -o bad.nav", &["2 and 1 sizes"]);
}

#[test]
fn in_a_run_an_edit_reaches_every_size_and_a_query_names_one() {
    let sandbox = two_rooms();
    let edits = [
        r#"{"op":"unload","tile":[1,0]}"#,
        r#"{"op":"add_obstacle","id":"a","polygon":[[1,3.5],[2,3.5],[2,4]]}"#,
        r#"{"op":"add_link","id":"l","from":[3,0,2],"to":[8,0,2],"cost":1}"#,
        r#"{"op":"load","tile":[1,0]}"#,
    ];
    let queries = [
        r#""op":"path","from":[2,0,2],"to":[9,0,2]"#,
        r#""op":"raycast","from":[2,0,2],"to":[2,0,-9]"#,
        r#""op":"slide","from":[2,0,2],"to":[-9,0,1]"#,
        r#""op":"nearest","at":[0,0,0]"#,
        r#""op":"stats""#,
    ];
    let answers = |world: &str, field: &str| -> Vec<Value> {
        let queries = queries.map(|query| format!("{{{query}{field}}}"));
        sandbox.write("script", format!("{}\n{}", edits.join("\n"), queries.join("\n")));
        let replies = sandbox.succeed(&format!("run {world} script"));
        replies.lines().skip(edits.len()).map(|it| serde_json::from_str(it).unwrap()).collect()
    };
    assert_eq!(answers("both.nav", ""), answers("0.nav", ""));
    let large = answers("both.nav", r#","size":1"#);
    assert_eq!(large, answers("1.nav", ""));
    assert_eq!(large[0]["links"][0]["id"], "l");

    sandbox.write("script", r#"{"op":"stats","size":2}"#);
    let reply = sandbox.exit_with(1, "run both.nav script").stdout;
    assert!(String::from_utf8(reply).unwrap().contains("there is no size 2"));
}
