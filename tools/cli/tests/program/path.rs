use navtile::{Area, Mesh, Obstacle, OffMeshLink, World};
use serde_json::json;

use crate::sandbox::{Sandbox, assert_near, assert_nearly_cheapest};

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

/// Saves an edit of `world.nav` as `save`.
fn save_edit(sandbox: &Sandbox, edit: impl FnOnce(&mut Mesh)) {
    let mut mesh = Mesh::load(&World::open(sandbox.path("world.nav")).unwrap()).unwrap();
    edit(&mut mesh);
    mesh.save_edits(sandbox.path("save")).unwrap();
}

#[test]
fn options_filter_the_areas_of_a_save() {
    let sandbox = Sandbox::with_rooms();
    let mud = Obstacle::wall([5.5, -1.0], [5.5, 5.0], 1.0).painting(Area(2));
    save_edit(&sandbox, |mesh| _ = mesh.add_obstacle(&mud).unwrap());
    let across = "path world.nav --edits save --from 1,0,3 --to 7,0,3";
    assert_nearly_cheapest(&sandbox.json(&format!("{across} --cost 2=3 --json"))["cost"], 8.0);
    assert!(sandbox.succeed(&format!("{across} --cost 2=3")).contains(", cost "));
    assert!(sandbox.succeed(&format!("{across} --exclude 7,2")).starts_with("unreachable"));
    sandbox.fail(&format!("{across} --cost 2=-1"), &["area 2", "-1"]);
    sandbox.exit_with(2, &format!("{across} --exclude 300"));

    sandbox.write("script", r#"{"op":"path","from":[1,0,3],"to":[7,0,3],"exclude":[2]}"#);
    assert_eq!(sandbox.json("run world.nav script --edits save")["status"], "unreachable");
}

#[test]
fn a_draped_path_numbers_its_links_by_its_own_points() {
    let sandbox = Sandbox::new();
    // A ridge at x = 4, and a level floor beyond a gap.
    let profile = [(0, 0), (4, 2), (8, 0), (12, 0), (16, 0)];
    let vertices = profile.map(|(x, y)| format!("v {x} {y} 0\nv {x} {y} 4\n")).concat();
    sandbox.write("level.obj", vertices + "f 1 2 4 3\nf 3 4 6 5\nf 7 8 10 9\n");
    sandbox.succeed("bake level.obj -o world.nav --walkable");
    let link = OffMeshLink::new([7.0, 0.5, 2.0], [13.0, 0.0, 2.0]);
    save_edit(&sandbox, |mesh| _ = mesh.add_off_mesh_link(&link).unwrap());
    let reply =
        sandbox.json("path world.nav --edits save --from 1,0.5,2 --to 15,0,2 --drape --json");
    let start = reply["links"][0]["point"].as_u64().unwrap() as usize;
    assert!(start > 1, "{reply}");
    let ends = [start, start + 1].map(|index| reply["points"][index][0].as_f64().unwrap().round());
    assert_eq!(ends, [7.0, 13.0]);
}
