//! The lines of `navtile run`, through the program's own modules. The input is the script.

#![no_main]

use std::sync::LazyLock;

use navtile::{MeshSet, WorldSet};
use navtile_cli::{Request, Script, Session};
use navtile_fuzz::sample;

/// The most short frames that one line may take here.
const MAX_FRAMES: u32 = 30;

static STAGE: LazyLock<Vec<u8>> = LazyLock::new(sample::stage);

libfuzzer_sys::fuzz_target!(|lines: &[u8]| {
    let worlds = WorldSet::from_bytes(&STAGE[..]).unwrap();
    let meshes = MeshSet::load(&worlds).unwrap();
    let mut session = Session::new("stage.nav".into(), worlds, meshes);
    let mut answer =
        |request| session.answer(request).map(|it| serde_json::to_string(&it).unwrap());
    let (mut script, mut stats) =
        (Script::new(lines), answer(Request::Stats { size: None }).unwrap());
    while let Some(request) = script.next_request().unwrap() {
        let Ok(request) = request else { continue };
        // A long step is only slow, and the fuzzer would report it as a hang.
        if let Request::Step(step) = &request
            && step.frames().is_ok_and(|frames| frames > if step.dt > 1.0 { 1 } else { MAX_FRAMES })
        {
            continue;
        }
        let reply = answer(request);
        let before = std::mem::replace(&mut stats, answer(Request::Stats { size: None }).unwrap());
        match reply {
            // JSON has no NaN or infinity, so either would show as a null where a number belongs.
            Ok(reply) => assert!(!reply.contains("[null") && !reply.contains(",null"), "{reply}"),
            Err(error) => assert_eq!(stats, before, "{error}"),
        }
    }
});
