use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, assert_near, assert_nearly_cheapest};

const STATS: &str = r#"{"op":"stats"}"#;
const ACROSS: &str = r#"{"op":"path","from":[1,0,3],"to":[7,0,3]}"#;
const WALL: &str = r#"{"op":"add_obstacle","id":"wall","polygon":[[5,-1],[6,-1],[6,5],[5,5]]}"#;
const NO_WALL: &str = r#"{"op":"remove_obstacle","id":"wall"}"#;

fn replies(options: &str, code: i32, script: impl AsRef<[u8]>) -> Vec<Value> {
    let sandbox = Sandbox::with_rooms();
    sandbox.write("script", script);
    let output = sandbox.exit_with(code, &format!("run world.nav script {options}"));
    output.stdout.lines().map(|line| serde_json::from_str(&line.unwrap()).unwrap()).collect()
}

#[test]
fn an_obstacle_blocks_until_it_is_removed_and_its_id_is_then_free() {
    let script = [STATS, WALL, ACROSS, STATS, NO_WALL, ACROSS, STATS, WALL];
    let replies = replies("", 0, script.join("\n"));
    for index in [1, 4, 7] {
        assert_eq!(replies[index], json!({ "tiles": [[1, 0]] }));
    }
    assert_eq!(replies[2]["status"], "unreachable");
    assert_near(&replies[3]["area"], 30.0);
    assert_ne!(replies[3]["digest"], replies[0]["digest"]);
    assert_near(&replies[5]["length"], 6.0);
    assert_eq!(replies[6], replies[0]);
    assert!(u64::from_str_radix(replies[0]["digest"].as_str().unwrap(), 16).is_ok());
}

#[test]
fn a_route_needs_no_tile_and_takes_a_filter() {
    let route = ACROSS.replace("path", "route");
    let river = WALL.replace("add_obstacle", "add_area").replace('}', r#","area":2}"#);
    let [dry, dear] =
        [r#","exclude":[2]}"#, r#","costs":{"2":3}}"#].map(|filter| route.replace('}', filter));
    let replies = replies("--empty", 0, [ACROSS, &river, &route, &dry, &dear].join("\n"));
    assert_eq!(replies[0]["status"], "needs_tiles");
    assert_near(&replies[2]["cost"], 6.0);
    let points = replies[2]["points"].as_array().unwrap();
    assert_eq!(points[0], json!([1.0, 0.0, 3.0]));
    assert_eq!(points[points.len() - 1], json!([7.0, 0.0, 3.0]));
    assert_eq!(replies[3]["status"], "unreachable");
    assert_nearly_cheapest(&replies[4]["cost"], 8.0);
}

#[test]
fn a_door_lets_through_whom_its_state_allows() {
    let add = WALL.replace("add_obstacle", "add_door").replace('}', r#","state":{"locked":7}}"#);
    let set = |state: &str| format!(r#"{{"op":"set_door","id":"wall","state":{state}}}"#);
    let with_key = ACROSS.replace('}', r#","keys":[3,7.0]}"#);
    let aside = r#"{"op":"move_door","id":"wall","polygon":[[9,0],[10,0],[10,1]]}"#;
    let remove = NO_WALL.replace("obstacle", "door");
    let (open, shut) = (set(r#""open""#), set(r#""shut""#));
    let script = [
        STATS, &add, ACROSS, &with_key, &open, ACROSS, &shut, &with_key, aside, ACROSS, &remove,
        STATS,
    ];
    let replies = replies("", 0, script.join("\n"));
    assert_eq!(replies[1], json!({ "tiles": [[1, 0]] }));
    assert_eq!(replies[4], json!({ "tiles": [] }));
    let statuses = [2, 3, 5, 7, 9].map(|line| replies[line]["status"].as_str().unwrap());
    assert_eq!(statuses, ["unreachable", "complete", "complete", "unreachable", "complete"]);
    assert_eq!(replies[11], replies[0]);
}

#[test]
fn a_link_is_switched_and_moved_and_a_bad_key_or_door_changes_nothing() {
    let link = |op: &str, x: f64| {
        json!({ "op": op, "id": "l", "from": [4, 0, 3], "to": [x, 0, 3] }).to_string()
    };
    let lock = |key: i32| json!({ "op": "set_link", "id": "l", "state": { "locked": key } });
    let with_key = |key: i32| ACROSS.replace('}', &format!(r#","keys":[{key}]}}"#));
    let script = [
        WALL,
        &link("add_link", 3.0),
        ACROSS,
        &link("move_link", 6.5),
        &lock(256).to_string(),
        ACROSS,
        &lock(255).to_string(),
        ACROSS,
        &with_key(255),
        &with_key(256),
        r#"{"op":"set_door","id":"l","state":"open"}"#,
    ];
    let replies = replies("", 1, script.join("\n"));
    let statuses = [2, 5, 7, 8].map(|line| replies[line]["status"].as_str().unwrap());
    assert_eq!(statuses, ["unreachable", "complete", "unreachable", "complete"]);
    for (line, words) in [(4, "256 is not a key"), (9, "256 is not a key"), (10, "no door")] {
        assert!(replies[line]["error"].as_str().unwrap().contains(words), "{}", replies[line]);
    }
}

#[test]
fn an_obstacle_overhead_blocks_nothing() {
    let overhead = WALL.replace('}', r#","y":[10,12]}"#);
    assert_near(&replies("", 0, [&overhead, ACROSS].join("\n"))[1]["length"], 6.0);
}

#[test]
fn tiles_stream_in_and_out_and_obstacles_wait_for_them() {
    let tile = |op: &str, i: i32| json!({ "op": op, "tile": [i, 0] }).to_string();
    let script = [
        ACROSS,
        WALL,
        &tile("load", 0),
        &tile("load", 1),
        ACROSS,
        NO_WALL,
        ACROSS,
        &tile("unload", 1),
        ACROSS,
        &tile("load", 0),
        &tile("load", i32::MAX),
        &tile("unload", i32::MIN),
        STATS,
    ];
    let replies = replies("--empty", 0, script.join("\n"));
    let statuses = [0, 4, 6, 8].map(|index| &replies[index]["status"]);
    assert_eq!(statuses, ["needs_tiles", "unreachable", "complete", "needs_tiles"]);
    assert_eq!(replies[7], json!({ "tiles": [[1, 0]] }));
    assert!(replies[9..12].iter().all(|reply| *reply == json!({ "tiles": [] })));
    assert_eq!(replies[12]["tiles"], 1);
}

#[test]
fn nearest_looks_a_tile_far_unless_told_otherwise() {
    let script = r#"{"op":"nearest","at":[-4,0,2]}
        {"op":"nearest","at":[-40,0,2]}
        {"op":"nearest","at":[-40,0,2],"range":50}"#;
    let found = json!({ "point": [0.0, 0.0, 2.0] });
    assert_eq!(replies("", 0, script), [found.clone(), json!({ "point": null }), found]);
}

#[test]
fn a_ray_stops_at_a_wall_and_a_slide_follows_it() {
    let ray = r#"{"op":"raycast","from":[4.5,0,3],"to":[6.5,0,3.5]}"#;
    let (slide, outside) = (ray.replace("raycast", "slide"), ray.replace("4.5", "-9"));
    let unload = r#"{"op":"unload","tile":[1,0]}"#;
    let script = [ray, WALL, ray, &slide, &outside, unload, &ACROSS.replace("path", "raycast")];
    let replies = replies("", 0, script.join("\n"));
    assert_eq!(replies[0], json!({ "hit": null, "status": "clear" }));
    for (point, z) in [(&replies[2]["hit"], 3.125), (&replies[3]["point"], 3.5)] {
        assert_near(&point[0], 5.0);
        assert_near(&point[2], z);
    }
    assert_eq!(replies[2]["normal"], json!([-1.0, 0.0, 0.0]));
    assert_eq!(replies[4], json!({ "hit": [-9.0, 0.0, 3.0], "status": "off_mesh" }));
    assert_eq!(replies[6]["status"], "needs_tiles");
}

#[test]
fn a_path_names_the_link_that_it_takes() {
    let link = r#"{"op":"add_link","id":"jump","from":[4.5,0,3],"to":[6.5,0,3]}"#;
    let back = r#"{"op":"path","from":[7,0,3],"to":[1,0,3]}"#;
    let remove = r#"{"op":"remove_link","id":"jump"}"#;
    let [two_way, negative] =
        [r#","two_way":true}"#, r#","cost":-1}"#].map(|it| link.replace('}', it));
    let void = link.replace("6.5", "60").replace("jump", "fall");
    let script =
        [WALL, link, ACROSS, back, link, remove, ACROSS, remove, &negative, &two_way, back, &void];
    let replies = replies("", 1, script.join("\n"));
    assert_eq!([1, 11].map(|index| &replies[index]["state"]), ["attached", "off_mesh"]);
    for (index, x) in [(2, 4.5), (10, 6.5)] {
        assert_near(&replies[index]["length"], 6.0);
        assert_eq!(replies[index]["links"], json!([{ "point": 1, "id": "jump" }]));
        assert_near(&replies[index]["points"][1][0], x);
    }
    assert_eq!([3, 6].map(|index| &replies[index]["status"]), ["unreachable"; 2]);
    for (index, cause) in [(4, "already"), (7, "no link"), (8, "cost")] {
        assert!(replies[index]["error"].as_str().unwrap().contains(cause), "{}", replies[index]);
    }
}

#[test]
fn a_bad_line_is_answered_and_changes_nothing() {
    let long = format!("{}{NO_WALL}", " ".repeat(3 << 20));
    let bad: &[(&[u8], &str)] = &[
        (WALL.as_bytes(), "already"),
        (br#"{"op":"remove_obstacle","id":"door"}"#, "door"),
        (br#"{"op":"add_obstacle","id":"x","polygon":[[0,0],[2,2],[2,0],[0,2]]}"#, "cross"),
        (br#"{"op":"remove_obstacle","id":"x"}"#, "no obstacle"),
        (br#"{"op":"fly"}"#, "fly"),
        (br#"{"op":"stats","verbose":true}"#, "verbose"),
        (br#"{"op":"unload","tiles":[0,0]}"#, "tiles"),
        (br#"{"op":"unload","tile":[0.5,0]}"#, "0.5"),
        (br#"{"op":"unload","tile":[0,0]} and more"#, "bad JSON"),
        (br#"{"op":"nearest","at":[1,1]}"#, "[x, y, z]"),
        (br#"{"op":"nearest","at":[1e300,0,1]}"#, "out of range"),
        (br#"{"op":"#, "bad JSON"),
        (br#"["stats"]"#, "object"),
        (b"{\"op\":\"\xff\"}", "UTF-8"),
        (long.as_bytes(), "longer"),
    ];
    let mut script = vec![WALL.as_bytes(), STATS.as_bytes()];
    script.extend(bad.iter().flat_map(|&(line, _)| [line, STATS.as_bytes()]));
    let replies = replies("", 1, script.join(&b'\n'));
    assert_eq!(replies.len(), script.len());
    for (index, (pair, (_, cause))) in replies[2..].chunks(2).zip(bad).enumerate() {
        assert!(pair[0]["error"].as_str().unwrap().contains(cause), "{cause} in {}", pair[0]);
        assert_eq!(pair[0]["line"], 3 + 2 * index);
        assert_eq!(pair[1], replies[1]);
    }
}

#[test]
fn a_script_from_windows_reads_as_a_clean_one() {
    let untidy = format!("\u{feff}{WALL}\r\n\r\n \t\r\n{STATS}\r\n\r\n");
    assert_eq!(replies("", 0, untidy), replies("", 0, [WALL, STATS].join("\n")));
}

#[test]
fn each_reply_comes_before_the_next_request_is_sent() {
    let sandbox = Sandbox::with_rooms();
    let mut command = sandbox.command("run world.nav");
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let mut replies = BufReader::new(child.stdout.take().unwrap()).lines();
    for (request, word) in [(ACROSS, "complete"), (WALL, "tiles"), (ACROSS, "unreachable")] {
        writeln!(child.stdin.as_mut().unwrap(), "{request}").unwrap();
        assert!(replies.next().unwrap().unwrap().contains(word));
    }
    assert!(child.wait().unwrap().success());
}

const MUD: &str = r#"{"op":"add_area","id":"wall","polygon":[[5,-1],[6,-1],[6,5],[5,5]],"area":2}"#;

/// A request with more fields.
fn with(request: &str, fields: &str) -> String {
    format!("{},{fields}}}", request.strip_suffix('}').unwrap())
}

#[test]
fn a_painted_area_has_its_cost_until_it_is_removed() {
    let dear = with(ACROSS, r#""costs":{"2":3.5}"#);
    let (remove, overhead) = (NO_WALL.replace("obstacle", "area"), with(MUD, r#""y":[10,12]"#));
    let script = [MUD, &dear, ACROSS, WALL, NO_WALL, &dear, &remove, &dear, &overhead, &dear];
    let replies = replies("", 0, script.join("\n"));
    assert_eq!([&replies[0], &replies[6]], [&json!({ "tiles": [[1, 0]] }); 2]);
    for (index, cost) in [(1, 8.5), (2, 6.0), (5, 8.5), (7, 6.0), (9, 6.0)] {
        assert_nearly_cheapest(&replies[index]["cost"], cost);
    }
}

#[test]
fn a_filter_holds_for_its_own_line_in_every_query() {
    let nearest = r#"{"op":"nearest","at":[5.25,0,3]}"#;
    let queries = ["path", "raycast", "slide"].map(|op| ACROSS.replace("path", op));
    let mut script = vec![MUD.to_owned()];
    for query in queries.iter().map(String::as_str).chain([nearest]) {
        script.extend([with(query, r#""exclude":[7,2.0]"#), query.to_owned()]);
    }
    let replies = replies("", 0, script.join("\n"));
    let statuses = [1, 2, 3, 4, 5, 6].map(|index| &replies[index]["status"]);
    assert_eq!(statuses, ["unreachable", "complete", "blocked", "clear", "blocked", "clear"]);
    for (index, field, x) in
        [(3, "hit", 5.0), (5, "point", 5.0), (7, "point", 5.0), (8, "point", 5.25)]
    {
        assert_near(&replies[index][field][0], x);
    }
}

#[test]
fn a_bad_filter_or_area_is_named() {
    let bad = [
        (with(ACROSS, r#""exclude":2"#), r#""exclude": it must be a list"#),
        (with(ACROSS, r#""exclude":[256]"#), "256 is not an area id"),
        (with(ACROSS, r#""exclude":[1.5]"#), "1.5 is not an area id"),
        (with(ACROSS, r#""costs":[3]"#), r#""costs": it must map"#),
        (with(ACROSS, r#""costs":{"mud":3}"#), "mud is not an area id"),
        (with(ACROSS, r#""costs":{"1":"3"}"#), "not a number"),
        (with(ACROSS, r#""costs":{"1":-3}"#), "bad cost for area 1"),
        (with(ACROSS, r#""excludes":[1]"#), "excludes"),
        (r#"{"op":"nearest","at":[1,0,1],"cost":{}}"#.into(), "`cost`"),
        (with(STATS, r#""exclude":[1]"#), "exclude"),
        (MUD.replace(":2", ":-1"), "-1 is not an area id"),
        (NO_WALL.replace("obstacle", "area"), r#"no area "wall""#),
    ];
    let replies = replies("", 1, bad.each_ref().map(|(line, _)| line.as_str()).join("\n"));
    assert_eq!(replies.len(), bad.len());
    for (reply, (_, cause)) in replies.iter().zip(bad) {
        assert!(reply["error"].as_str().unwrap().contains(cause), "{cause} in {reply}");
    }
}

#[test]
fn a_path_ends_within_a_radius_or_beside_an_obstacle() {
    let path = |goal: &str| format!(r#"{{"op":"path","from":[1,0,3],{goal}}}"#);
    let script = [
        WALL.into(),
        path(r#""to":[5.5,0,3],"within":1.5"#),
        path(r#""beside":"wall""#),
        path(r#""beside":"wall","within":2"#),
        path(r#""to":[2,0,3],"within":2"#),
        path(r#""to":[2,0,3],"within":-2"#),
        path(r#""beside":"hut""#),
        path(r#""beside":"wall","to":[2,0,3]"#),
        path(r#""within":2"#),
    ];
    let replies = replies("", 1, script.join("\n"));
    for (reply, length) in replies[1..].iter().zip([3.0, 4.0, 2.0, 0.0]) {
        assert_near(&reply["length"], length);
    }
    assert_eq!(replies[4]["points"], json!([[1., 0., 3.]]));
    for (reply, cause) in replies[5..].iter().zip(["radius", "hut", "either", "either"]) {
        assert!(reply["error"].as_str().unwrap().contains(cause), "{reply}");
    }
    let reply =
        Sandbox::with_rooms().json("path world.nav --from 1,0,3 --to 7,0,3 --within 2 --json");
    assert_near(&reply["length"], 4.0);
}
