//! Sources that fail, and input that makes no sense.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, mpsc};

use navtile::*;
use navtile_core::codec;
use navtile_testing::bake::{bake_world, tiles_of};

use crate::worlds::*;

#[test]
fn a_damaged_tile_is_reported_once_and_routes_can_avoid_it() {
    let mut bytes = forest_bytes();
    let second = World::from_bytes(&bytes[..]).unwrap().read_tile([0, 0].into()).unwrap().unwrap();
    let mut record = Vec::new();
    codec::write_record(&mut record, &second);
    bytes[codec::HEADER_LEN + record.len() + 5] ^= 1;
    let (world, broken) = (open(bytes), TileCoord::new(1, 0));
    let mut mesh = Mesh::for_world(&world);
    let mut streamer = Streamer::new(Arc::clone(&world), &options(1)).unwrap();
    let report = streamer.settle(&mut mesh, &at(0, 0, 1.5)).unwrap();
    let [(coord, error)] = &report.failed[..] else { panic!("{report:?}") };
    assert!(*coord == broken && error.to_string().contains("tile (1, 0) is damaged"), "{error}");
    assert_eq!(report.loaded.len(), 8);
    assert!(streamer.settle(&mut mesh, &at(0, 1, 1.5)).unwrap().failed.is_empty());

    let mut walker = Walker::new(&world);
    walker.planner.set_avoided(broken, true);
    assert!(walker.walk([5.0, 0.0, 1.0], [95.0, 0.0, 1.0]).unwrap() > 94.0);
}

#[test]
fn each_kind_of_failure_is_named_and_only_retried_on_request() {
    for threads in [0, 2] {
        let (world, is_mended) = (open(forest_bytes()), Arc::new(AtomicBool::new(false)));
        let (mut mesh, mended) = (Mesh::for_world(&world), Arc::clone(&is_mended));
        let other = Settings::new(3.0, 240, 0.01, Agent::POINT).unwrap();
        let source = Counted::new(move |coord: TileCoord| match (coord.x, coord.z) {
            _ if mended.load(Ordering::SeqCst) => world.load(coord),
            (4, 4) => Err("no disk".into()),
            (5, 4) => panic!("no ideas"),
            (6, 4) => world.load([0, 0].into()),
            (4, 5) => Ok(Some(Tile::empty(&other, coord).into())),
            _ => world.load(coord),
        });
        let mut streamer = Streamer::new(Arc::clone(&source), &options(threads)).unwrap();
        let failed = &streamer.settle(&mut mesh, &at(5, 5, 1.0)).unwrap().failed;
        let told = Vec::from_iter(failed.iter().map(|(coord, error)| format!("{coord} {error}")));
        let starts = ["(4, 4) no disk", "(5, 4) the source panicked: no ideas"];
        for start in starts.into_iter().chain(["(6, 4) the source gave", "(4, 5) tile (4, 5) was"])
        {
            assert!(told.iter().any(|it| it.starts_with(start)), "{told:?}");
        }
        streamer.settle(&mut mesh, &at(5, 5, 1.0)).unwrap();
        assert_eq!((source.calls(), loaded(&mesh).len()), (9, 5));
        is_mended.store(true, Ordering::SeqCst);
        streamer.reload([5, 4].into());
        assert_eq!(streamer.settle(&mut mesh, &at(5, 5, 1.0)).unwrap().loaded, [[5, 4].into()]);
    }
}

#[test]
fn an_update_does_not_wait_for_a_slow_source() {
    let (world, (go, gate)) = (open(forest_bytes()), mpsc::channel::<()>());
    let (mut mesh, gate) = (Mesh::for_world(&world), Mutex::new(gate));
    let source = Counted::new(move |coord| {
        _ = gate.lock().unwrap().recv();
        world.load(coord)
    });
    let mut streamer = Streamer::new(source, &options(1)).unwrap();
    assert_eq!(streamer.update(&mut mesh, &at(5, 5, 1.0)).unwrap().pending, 9);
    drop(go);
    assert_eq!(streamer.settle(&mut mesh, &at(5, 5, 1.0)).unwrap().loaded.len(), 9);
}

#[test]
fn senseless_interests_and_budgets_are_refused() {
    let world = open(forest_bytes());
    let start = |options| Streamer::new(Arc::clone(&world), &options);
    let (mut mesh, mut streamer) = (Mesh::for_world(&world), start(options(0)).unwrap());
    streamer.settle(&mut mesh, &at(5, 5, 1.0)).unwrap();
    for radius in [f64::NAN, f64::INFINITY, 1e300, 128.1, -1.0] {
        let error = streamer.update(&mut mesh, &at(0, 0, radius)).unwrap_err();
        assert!(error.to_string().contains("radius"), "{error}");
    }
    assert!(streamer.update(&mut mesh, &[Interest::new([f64::NAN; 3], 1.0)]).is_err());
    assert_eq!(loaded(&mesh), square(5, 5, 1));
    assert!(start(StreamOptions { tiles_per_update: 0, ..options(0) }).is_err());
    let mut tiny = start(StreamOptions { memory: 10, ..options(0) }).unwrap();
    assert!(tiny.settle(&mut Mesh::for_world(&world), &at(5, 5, 0.0)).unwrap().is_full);
}

#[test]
fn a_tile_larger_than_the_budget_does_not_hold_up_the_rest() {
    let level = Grid::new(120, 60, |x, z| x >= 60 || x % 3 != 1 || z % 3 != 1).unwrap();
    let (world, options) =
        (open(bake_world(level, &tiles_of(60.0))), StreamOptions { memory: 20_000, ..options(0) });
    let (mut mesh, mut streamer) =
        (Mesh::for_world(&world), Streamer::new(world, &options).unwrap());
    let report = streamer.settle(&mut mesh, &at(0, 0, 1.0)).unwrap();
    assert!(matches!(report.failed[..], [(_, LoadError::TooLarge(_))]), "{report:?}");
    assert_eq!(report.loaded, [[1, 0].into()]);
}
