use serde_json::json;

use crate::sandbox::{Sandbox, assert_near};

#[test]
fn a_path_bends_at_the_pillar_and_equals_the_reply_of_run() {
    let sandbox = Sandbox::with_rooms();
    let reply = sandbox.json("path world.nav --from 1,0,1.75 --to 7,0,1.75 --json");
    assert_eq!(reply["status"], "complete");
    assert_eq!(
        reply["points"],
        json!([[1., 0., 1.75], [3., 0., 2.], [5., 0., 2.], [7., 0., 1.75]])
    );
    assert_near(&reply["length"], 2.0 + 2.0 * 4.0625_f64.sqrt());

    sandbox.write("script", r#"{"op":"path","from":[1,0,1.75],"to":[7,0,1.75]}"#);
    assert_eq!(sandbox.json("run world.nav script"), reply);
}

#[test]
fn negative_positions_need_no_quoting() {
    let printed =
        Sandbox::with_square(-20.0, 5.0).succeed("path world.nav --from -15,0,-5 --to -7.5,-0.5,5");
    assert_eq!(printed, "complete: length 12.5\n-15,0,-5\n-7.5,0,5\n");
}

#[test]
fn having_no_path_is_an_answer() {
    let sandbox = Sandbox::with_rooms();
    for (goal, status) in
        [("9.5,0,1", "unreachable"), ("4,0,1.5", "off_mesh"), ("1e8,0,1", "off_mesh")]
    {
        let arguments = format!("path world.nav --from 1,0,1 --to {goal} --picture way.png");
        assert!(sandbox.succeed(&arguments).starts_with(status));
        assert_eq!(sandbox.json(&format!("{arguments} --json")), json!({ "status": status }));
    }
}

#[test]
fn a_position_that_no_world_holds_is_an_error() {
    let sandbox = Sandbox::with_rooms();
    sandbox.fail("path world.nav --from nan,0,1 --to 1,0,1", &["not finite"]);
    sandbox.fail("path world.nav --from 1,0,1 --to 1,0,1e300", &["out of range"]);
}
