//! Which tiles are loaded, in what order and in how much memory.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use navtile::*;

use crate::worlds::*;

fn start(options: StreamOptions) -> (Mesh, Streamer) {
    let world = open(forest_bytes());
    (Mesh::for_world(&world), Streamer::new(world, &options).unwrap())
}

#[test]
fn tiles_come_nearest_first_and_a_few_each_update() {
    let (mut mesh, mut streamer) = start(StreamOptions { tiles_per_update: 4, ..options(0) });
    let mut order = Vec::new();
    for pending in [21, 17, 13, 9, 5, 1, 0] {
        let report = streamer.update(&mut mesh, &at(9, 9, 1.5)).unwrap();
        assert_eq!(report.pending, pending);
        order.extend(report.loaded.iter().map(|it| (it.x - 9).pow(2) + (it.z - 9).pow(2)));
    }
    assert!(order.is_sorted());
    assert_eq!(loaded(&mesh), square(9, 9, 2));
}

#[test]
fn pacing_across_a_border_loads_nothing_twice() {
    let (mut mesh, mut streamer) = start(options(0));
    for turn in 0..10 {
        let report = streamer.settle(&mut mesh, &at(9 + turn % 2, 9, 1.5)).unwrap();
        assert_eq!(report.loaded.len(), *[25, 5].get(turn as usize).unwrap_or(&0));
        assert!(report.unloaded.is_empty());
    }
    assert_eq!(streamer.settle(&mut mesh, &[]).unwrap().memory, 0);
    assert!(loaded(&mesh).is_empty());
}

#[test]
fn pins_count_and_outrank_interests() {
    let (mut mesh, mut streamer) = start(StreamOptions { memory: 40_000, ..options(0) });
    let far = TileCoord::new(19, 19);
    assert!(streamer.settle(&mut mesh, &at(5, 5, 5.0)).unwrap().is_full);
    [far; 2].into_iter().for_each(|coord| streamer.pin(coord));
    for is_pinned in [true, true, false] {
        streamer.settle(&mut mesh, &at(5, 5, 5.0)).unwrap();
        assert_eq!(mesh.tile(far).is_some(), is_pinned);
        assert!(mesh.tile([5, 5].into()).is_some());
        streamer.unpin(far);
    }
}

#[test]
fn reports_add_up_to_the_mesh_and_a_full_budget_comes_to_rest() {
    let world = open(forest_bytes());
    for seed in 0..30 {
        let (mut rng, shared) = (fastrand::Rng::with_seed(seed), Arc::clone(&world));
        let source = Counted::new(move |coord| shared.load(coord));
        let (memory, threads) = (rng.usize(10_000..400_000), rng.usize(..3));
        let options = StreamOptions { memory, threads, tiles_per_update: 7, ..options(0) };
        let mut streamer = Streamer::new(Arc::clone(&source), &options).unwrap();
        let (mut mesh, mut told) = (Mesh::for_world(&world), BTreeSet::new());
        let mut interests = [at(0, 0, 0.0)[0]; 3];
        for _ in 0..60 {
            interests[rng.usize(..3)] = at(rng.i32(-2..22), rng.i32(-2..22), rng.f64() * 4.0)[0];
            let centre = [rng.f64() * 200.0, rng.f64() * 200.0];
            mesh.add_obstacle(&Obstacle::circle(centre, 2.0)).unwrap();
            streamer.reload([rng.i32(0..20), rng.i32(0..20)].into());
            let report = streamer.update(&mut mesh, &interests).unwrap();
            assert!(report.memory <= memory, "seed {seed}");
            report.unloaded.iter().for_each(|coord| assert!(told.remove(coord)));
            report.loaded.iter().for_each(|&coord| assert!(told.insert(coord)));
            assert_eq!(told, loaded(&mesh));
        }
        streamer.settle(&mut mesh, &interests).unwrap();
        let (calls, before) = (source.calls(), loaded(&mesh));
        streamer.settle(&mut mesh, &interests).unwrap();
        assert_eq!((source.calls(), loaded(&mesh)), (calls, before), "seed {seed}");
        mesh.validate().unwrap();
    }
}

#[test]
fn more_budget_takes_no_more_heap_than_it_allows() {
    let world = open(forest_bytes());
    for (obstacles, extra) in [(0, 350_000), (400, 350_000), (4000, 700_000)] {
        let heap = |memory| {
            let (mut mesh, mut rng) = (Mesh::for_world(&world), fastrand::Rng::with_seed(1));
            for _ in 0..obstacles {
                let centre = [rng.f64() * 200.0, rng.f64() * 200.0];
                mesh.add_obstacle(&Obstacle::circle(centre, 0.5)).unwrap();
            }
            let options = StreamOptions { memory, ..options(0) };
            let mut streamer = Streamer::new(Arc::clone(&world), &options).unwrap();
            let heap = allocation_counter::measure(|| {
                for step in 5..15 {
                    assert!(streamer.settle(&mut mesh, &at(step, step, 14.0)).unwrap().is_full);
                }
            });
            heap.bytes_max as usize
        };
        // The difference leaves out the scratch and the claims, as the budget does.
        let grown = heap(150_000 + extra) - heap(150_000);
        println!("{obstacles} obstacles: {grown} more bytes for a budget {extra} larger");
        assert!((extra / 2..=extra).contains(&grown), "{obstacles} obstacles: {grown} bytes");
    }
}

#[test]
fn the_budget_holds_on_the_heap_as_crowds_of_obstacles_come_and_go() {
    let (memory, mut rng) = (4_000_000, fastrand::Rng::with_seed(1));
    let (mut mesh, mut streamer) = start(StreamOptions { memory, ..options(0) });
    let mut heap = 0;
    for row in 0..20 {
        // A crowd passes and leaves one obstacle in each tile, whose triangulation stays large.
        let mut circle = |x: i32| {
            let centre = [x, row].map(|index| (f64::from(index) + 0.1 + 0.8 * rng.f64()) * TILE);
            Obstacle::circle(centre, 0.2)
        };
        let crowd = Vec::from_iter((0..20 * 15).map(|number| circle(number % 20)));
        let step = allocation_counter::measure(|| {
            streamer.settle(&mut mesh, &at(10, row, 14.0)).unwrap();
            let ids: Vec<_> = mesh
                .batch(|batch| crowd.iter().map(|it| batch.add_obstacle(it)).collect())
                .unwrap();
            mesh.batch(|batch| ids[20..].iter().try_for_each(|&id| batch.remove_obstacle(id)))
                .unwrap();
            assert!(streamer.settle(&mut mesh, &at(10, row, 14.0)).unwrap().memory <= memory);
        });
        heap += step.bytes_current;
        println!("{heap} bytes after row {row}");
        // The rest is for the obstacles and the scratch.
        assert!(heap <= memory as i64 + 1_000_000);
    }
    assert!(heap > memory as i64 / 2);
}

#[test]
fn threads_and_tiles_in_memory_give_the_same_mesh() {
    let world = open(forest_bytes());
    let tile = |coord| (coord, world.load(coord).unwrap().unwrap());
    let tiles: HashMap<_, _> = world.coords().map(tile).collect();
    let (mut mesh, mut streamer) = (Mesh::for_world(&world), Streamer::new(tiles, &options(3)));
    streamer.as_mut().unwrap().settle(&mut mesh, &at(0, 0, 128.0)).unwrap();
    assert_eq!(mesh.digest(), Mesh::load(&world).unwrap().digest());
}

#[test]
fn a_place_where_a_generator_finds_nothing_is_not_awaited() {
    let world = open(forest_bytes());
    let mut mesh = Mesh::new(world.settings());
    let source =
        Counted::new(move |at: TileCoord| world.load(at).map(|it| it.filter(|_| at.x < 9)));
    let (mut streamer, mut query) = (Streamer::new(source, &options(1)).unwrap(), Query::new());
    let (from, to) = ([85.0, 0.0, 95.0], [95.0, 0.0, 95.0]);
    assert_eq!(query.path(&mesh, from, to), Ok(Outcome::NeedsTiles));
    streamer.settle(&mut mesh, &at(9, 9, 1.0)).unwrap();
    assert_eq!(query.path(&mesh, from, to), Ok(Outcome::OffMesh));
}
