use std::os::unix::process::ExitStatusExt;
use std::process::Command;

use crate::sandbox::Sandbox;

#[test]
fn an_interrupted_bake_leaves_the_old_world_and_no_other_file() {
    let sandbox = Sandbox::new();
    // Its million tiles take far longer than the signal does.
    let ring = "[[0,0],[4000,0],[4000,4000],[0,4000],[0,0]]";
    sandbox.write("level.geojson", format!(r#"{{"type":"Polygon","coordinates":[{ring}]}}"#));
    sandbox.write("world.nav", "old");
    for signal in [2, 15] {
        let bake = "bake level.geojson -o world.nav --tile-size 4 --threads 1";
        let mut child = sandbox.command(bake).spawn().unwrap();
        while sandbox.file_count() == 2 {
            assert_eq!(child.try_wait().unwrap(), None, "the bake never began to write");
            std::thread::sleep(std::time::Duration::from_millis(1));
        }
        let kill = format!("kill -{signal} {}", child.id());
        assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
        assert_eq!(child.wait().unwrap().signal(), Some(signal));
        assert_eq!((sandbox.file_count(), sandbox.read("world.nav")), (2, b"old".to_vec()));
    }
}
