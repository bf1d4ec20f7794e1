//! The agent lines of `navtile run`.

use serde_json::{Value, json};

use crate::sandbox::Sandbox;

/// Runs a script on a floor of 20 by 10, baked for the radii 0.4 and 1.
fn replies(code: i32, script: &[Value]) -> Vec<Value> {
    let sandbox = Sandbox::new();
    sandbox.write_map(&["...................."; 10]);
    sandbox.succeed("bake level.map -o world.nav --tile-size 10 --agent 0.4 --agent 1");
    sandbox.write("script", String::from_iter(script.iter().map(|line| format!("{line}\n"))));
    let output = sandbox.exit_with(code, "run world.nav script").stdout;
    serde_json::Deserializer::from_slice(&output).into_iter().map(Result::unwrap).collect()
}

fn with(mut line: Value, fields: Value) -> Value {
    line.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
    line
}

fn add(id: &str, x: f64, z: f64) -> Value {
    json!({ "op": "add_agent", "id": id, "at": [x, 0, z] })
}

fn send(id: &str, x: f64, z: f64) -> Value {
    json!({ "op": "set_goal", "id": id, "to": [x, 0, z] })
}

fn step(frames: u32) -> Value {
    json!({ "op": "step", "dt": 0.05, "frames": frames })
}

/// An obstacle, an area or a door that reaches from x = 9 to 11, between two values of z.
fn wall(op: &str, id: &str, [low, high]: [f64; 2]) -> Value {
    json!({ "op": op, "id": id, "polygon": [[9, low], [11, low], [11, high], [9, high]] })
}

fn place(agent: &Value) -> [f64; 2] {
    [0, 2].map(|axis| agent["at"][axis].as_f64().unwrap())
}

fn distance(agent: &Value, [x, z]: [f64; 2]) -> f64 {
    libm::hypot(place(agent)[0] - x, place(agent)[1] - z)
}

fn listed<'a>(reply: &'a Value, field: &str) -> Vec<&'a str> {
    let agents = reply["agents"].as_array().unwrap();
    agents.iter().map(|agent| agent[field].as_str().unwrap()).collect()
}

#[test]
fn an_agent_walks_at_its_speed_and_rests_at_its_goal() {
    let quick = with(add("quick", 2.0, 8.0), json!({ "speed": 3 }));
    let stop = json!({ "op": "stop_agent", "id": "a" });
    let script = [add("a", 2.0, 2.0), quick, send("a", 18.0, 2.0), send("quick", 18.0, 8.0)];
    let replies = replies(0, &[&script[..], &[step(60), step(300), stop]].concat());
    let idle =
        json!({ "id": "a", "at": [2.0, 0.0, 2.0], "velocity": [0.0, 0.0, 0.0], "state": "idle" });
    assert_eq!(replies[0], idle);
    assert_eq!(listed(&replies[4], "state"), ["moving"; 2]);
    assert_eq!(listed(&replies[5], "state"), ["arrived"; 2]);
    for (index, speed, z) in [(0, 1.5, 2.0), (1, 3.0, 8.0)] {
        let [walking, resting] = [4, 5].map(|line| &replies[line]["agents"][index]);
        assert!((walking["velocity"][0].as_f64().unwrap() - speed).abs() < 0.05, "{walking}");
        assert!(distance(walking, [2.0 + 3.0 * speed, z]) < 0.7, "{walking}");
        assert!(distance(resting, [18.0, z]) < 0.4, "{resting}");
        assert_eq!(resting["velocity"], json!([0.0, 0.0, 0.0]));
    }
    assert_eq!(replies[6]["state"], "idle");
}

#[test]
fn agents_that_meet_keep_their_radii_apart() {
    let wide = with(add("b", 14.0, 5.0), json!({ "radius": 0.8 }));
    let mut script = vec![add("a", 6.0, 5.0), wide, send("a", 14.0, 5.0), send("b", 6.0, 5.0)];
    script.extend(vec![step(2); 150]);
    let replies = replies(0, &script);
    for reply in &replies[4..] {
        assert!(distance(&reply["agents"][0], place(&reply["agents"][1])) > 1.1, "{reply}");
    }
    assert_eq!(listed(replies.last().unwrap(), "state"), ["arrived"; 2]);
}

#[test]
fn a_step_is_one_frame_by_default_and_its_frames_add_up() {
    let last = |steps: &[Value]| {
        replies(0, &[&[add("a", 2.0, 2.0), send("a", 18.0, 7.0)], steps].concat()).pop().unwrap()
    };
    let single = json!({ "op": "step", "dt": 0.05 });
    let three = last(&[with(single.clone(), json!({ "frames": 3.0 }))]);
    assert_eq!(three, last(&[single.clone(), single.clone(), single, step(0)]));
    assert_ne!(three, last(&[step(2)]));
}

#[test]
fn agents_are_listed_in_the_order_of_their_adding() {
    let remove = json!({ "op": "remove_agent", "id": "z" });
    let [z, m, a] = [("z", 2.0), ("m", 5.0), ("a", 8.0)].map(|(id, x)| add(id, x, 5.0));
    let replies = replies(0, &[z.clone(), m, remove, step(1), a, z, step(1)]);
    assert_eq!(replies[2], json!({ "state": "removed" }));
    assert_eq!(listed(&replies[6], "id"), ["m", "a", "z"]);
}

#[test]
fn each_agent_keeps_its_own_filter_and_size() {
    let script = [
        wall("add_obstacle", "north", [-1.0, 4.25]),
        wall("add_obstacle", "south", [5.75, 11.0]),
        with(wall("add_area", "ford", [4.0, 6.0]), json!({ "area": 2 })),
        add("small", 6.0, 5.0),
        with(add("dry", 2.0, 2.0), json!({ "exclude": [2] })),
        with(add("large", 2.0, 8.0), json!({ "size": 1 })),
        send("small", 17.0, 5.0),
        send("dry", 17.0, 2.0),
        send("large", 17.0, 8.0),
        step(400),
        json!({ "op": "remove_obstacle", "id": "south" }),
        step(600),
    ];
    let replies = replies(0, &script);
    assert_eq!(listed(&replies[9], "state"), ["arrived", "waiting", "waiting"]);
    assert_eq!(listed(&replies[11], "state"), ["arrived"; 3]);
}

#[test]
fn a_goal_may_be_a_range() {
    let script = [
        wall("add_obstacle", "hut", [7.0, 9.0]),
        add("archer", 2.0, 2.0),
        add("builder", 2.0, 8.0),
        with(send("archer", 18.0, 2.0), json!({ "within": 5 })),
        json!({ "op": "set_goal", "id": "builder", "beside": "hut", "within": 1 }),
        step(300),
    ];
    let reply = &replies(0, &script)[5];
    assert_eq!(listed(reply, "state"), ["arrived"; 2]);
    assert!(distance(&reply["agents"][0], [13.0, 2.0]) < 0.5, "{reply}");
    assert!(distance(&reply["agents"][1], [8.0, 8.0]) < 0.5, "{reply}");
}

#[test]
fn an_agent_on_a_link_is_moving_and_one_with_no_tile_is_lost() {
    let link = json!({ "op": "add_link", "id": "l", "from": [7, 0, 5], "to": [13, 0, 5] });
    let [unload, load] = ["unload", "load"].map(|op| json!({ "op": op, "tile": [1, 0] }));
    let river = wall("add_obstacle", "river", [-1.0, 11.0]);
    let script = [river, link, add("a", 5.0, 5.0), send("a", 16.0, 5.0)];
    let steps = [step(70), step(200), unload, step(1), load, step(20)];
    let replies = replies(0, &[&script[..], &steps].concat());
    let states = [4, 5, 7, 9].map(|line| listed(&replies[line], "state")[0]);
    assert_eq!(states, ["moving", "arrived", "lost", "arrived"]);
    assert!(distance(&replies[4]["agents"][0], [10.0, 5.0]) < 1.0, "{}", replies[4]);
}

#[test]
fn an_idle_agent_leaves_a_passage_unless_it_holds_its_ground() {
    for hold in [false, true] {
        let script = [
            wall("add_obstacle", "north", [-1.0, 4.4]),
            wall("add_obstacle", "south", [5.6, 11.0]),
            with(add("guard", 10.0, 5.0), json!({ "hold": hold })),
            add("a", 5.0, 5.0),
            send("a", 17.0, 5.0),
            step(400),
        ];
        let reply = &replies(0, &script)[5];
        assert_eq!(place(&reply["agents"][0]) == [10.0, 5.0], hold, "{reply}");
        assert_eq!(place(&reply["agents"][1])[0] < 10.0, hold, "{reply}");
    }
}

#[test]
fn the_agent_of_lower_priority_gives_way() {
    for (priority, yielder) in [(1, 1), (-1, 0)] {
        let first = with(add("a", 4.0, 5.0), json!({ "priority": priority }));
        let mut script =
            vec![first, add("b", 16.0, 5.0), send("a", 18.0, 5.0), send("b", 2.0, 5.0)];
        script.extend(vec![step(4); 40]);
        let replies = replies(0, &script);
        let swerve = |index: usize| {
            let aside = |reply: &Value| (place(&reply["agents"][index])[1] - 5.0).abs();
            replies[4..].iter().map(aside).fold(0.0, f64::max)
        };
        assert!(swerve(yielder) > swerve(1 - yielder), "{} and {}", swerve(0), swerve(1));
    }
}

#[test]
fn a_bad_line_names_its_cause_and_changes_nothing() {
    let other = |fields| with(add("b", 5.0, 5.0), fields);
    let bad = [
        (add("a", 5.0, 5.0), r#"already an agent "a""#),
        (add("b", 1e300, 5.0), r#"cannot add the agent "b""#),
        (other(json!({ "speed": -1 })), "speed"),
        (other(json!({ "radius": -1 })), "radius"),
        (other(json!({ "size": 2 })), "no size 2"),
        (other(json!({ "priority": 0.5 })), "priority"),
        (other(json!({ "exclude": [256] })), "exclude"),
        (other(json!({ "sped": 2 })), "sped"),
        (send("b", 5.0, 5.0), r#"no agent "b""#),
        (send("a", 1e300, 5.0), r#"goal of the agent "a""#),
        (with(send("a", 5.0, 5.0), json!({ "within": -1 })), "-1"),
        (json!({ "op": "set_goal", "id": "a" }), "either"),
        (json!({ "op": "set_goal", "id": "a", "beside": "hut" }), r#"no obstacle "hut""#),
        (json!({ "op": "stop_agent", "id": "b" }), r#"no agent "b""#),
        (json!({ "op": "remove_agent", "id": "b" }), r#"no agent "b""#),
        (json!({ "op": "step" }), "dt"),
        (json!({ "op": "step", "dt": -0.1 }), "time step"),
        (step(100_001), "from 0 to 100000"),
        (with(step(1), json!({ "frames": -1 })), "frames"),
    ];
    let start = [add("a", 2.0, 2.0), send("a", 18.0, 7.0), step(10)];
    let lines = bad.iter().map(|(line, _)| line.clone());
    let troubled =
        replies(1, &Vec::from_iter(start.iter().cloned().chain(lines).chain([step(40)])));
    for ((line, cause), reply) in bad.iter().zip(&troubled[start.len()..]) {
        assert!(reply["error"].as_str().is_some_and(|it| it.contains(cause)), "{line}: {reply}");
    }
    assert_eq!(troubled.last(), replies(0, &[&start[..], &[step(40)]].concat()).last());
}
