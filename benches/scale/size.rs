//! The same work in worlds of 10,000 and 1,000,000 tiles, all loaded.

use std::hint::black_box;
use std::path::Path;

use navtile::{Mesh, Obstacle, Query, TileCoord, World};

use crate::ground::{Large, at, generate};
use crate::{megabytes, percentile, time, verdict, weigh};

const ROUNDS: usize = 101;
const PLACES: usize = 200;

/// Does the work at one tile, and gives an answer that is the same wherever the pattern repeats.
type Work = fn(&mut Mesh, &mut Query, TileCoord) -> f64;

const WORK: [(&str, Work); 4] = [
    ("relink", relink),
    ("edit, snapshot held", edit),
    ("snapshot", snapshot),
    ("short path", path),
];

pub fn run(large: &Large) {
    let (_folder, small) = generate(100);
    let mut meshes = [small.as_path(), large.path()].map(load);
    for (title, reach) in [("the same places in both", 1), ("new places all over each world", 10)] {
        println!("  {title}; median µs for 10,000 and 1,000,000 tiles");
        WORK.into_iter().for_each(|work| compare(&mut meshes, work, reach));
    }
    meshes[0].validate().unwrap();
}

fn load(path: &Path) -> Mesh {
    let open = || World::open(path).map(|world| (Mesh::for_world(&world), world)).unwrap();
    let (((_, world), micros), held, peak) = weigh(|| time(open));
    println!(
        "  {} tiles in a file of {}: opening takes {:.1} ms, holds {} and peaks at {} (under 20 MB: {})",
        world.tile_count(),
        megabytes(world.byte_len() as usize),
        micros / 1e3,
        megabytes(held),
        megabytes(peak),
        verdict(peak < 20_000_000)
    );
    let ((mesh, micros), held, _) = weigh(|| time(|| Mesh::load(&world).unwrap()));
    let (polygons, seconds) = (mesh.stats().polygons, micros / 1e6);
    println!("    loading all {polygons} polygons takes {seconds:.2} s and {}", megabytes(held));
    mesh
}

/// With a `reach` over 1, each round has new places, and the large world's are in any of `reach`
/// by `reach` copies of the small one.
fn compare(meshes: &mut [Mesh; 2], (name, work): (&str, Work), reach: i32) {
    let (mut samples, mut query) = ([Vec::new(), Vec::new()], Query::new());
    for round in 0..ROUNDS {
        let mut rng = fastrand::Rng::with_seed(if reach > 1 { round as u64 } else { 0 });
        let places = [(); PLACES].map(|()| {
            let [x, z] = [rng.i32(4..96), rng.i32(4..96)];
            let [far_x, far_z] = [x, z].map(|near| near + 100 * rng.i32(0..reach));
            [TileCoord::new(x, z), TileCoord::new(far_x, far_z)]
        });
        let mut answers = [[0.0; PLACES]; 2];
        for side in [round % 2, 1 - round % 2] {
            let micros;
            (answers[side], micros) =
                time(|| places.map(|place| work(&mut meshes[side], &mut query, place[side])));
            samples[side].push(micros / PLACES as f64);
        }
        let mut pairs = answers[0].iter().zip(answers[1]);
        assert!(pairs.all(|(small, large)| (small - large).abs() < 1e-6), "{name} differs");
    }
    let [small, large] = samples.map(|mut samples| percentile(&mut samples, 50));
    let (ratio, verdict) = (large / small, verdict(large <= 1.5 * small));
    println!("    {name:<20} {small:>8.3} {large:>8.3}  {ratio:.2} times (at most 1.5: {verdict})");
}

/// Counting the islands does the work that an edit leaves for the next query.
fn relink(mesh: &mut Mesh, _: &mut Query, tile: TileCoord) -> f64 {
    let tile = mesh.remove_tile(tile).unwrap();
    assert_eq!(mesh.island_count(), 1);
    mesh.insert_tile(tile).unwrap();
    mesh.island_count() as f64
}

/// Adds an obstacle and removes it, each with a fresh snapshot to copy pages for.
fn edit(mesh: &mut Mesh, _: &mut Query, tile: TileCoord) -> f64 {
    let ([x, _, z], before) = (at(tile, 7.0, 1.0), mesh.snapshot());
    let id = mesh.add_obstacle(&Obstacle::rotated_box([x, z], [1.0, 0.4], 0.3)).unwrap();
    let during = mesh.snapshot();
    mesh.remove_obstacle(id).unwrap();
    assert_eq!(mesh.island_count(), 1);
    let [whole, carved] = [before, during].map(|it| it.tile(tile).unwrap().area());
    assert!(carved < whole - 1.0);
    carved
}

fn snapshot(mesh: &mut Mesh, _: &mut Query, _: TileCoord) -> f64 {
    black_box(mesh.snapshot()).island_count() as f64
}

fn path(mesh: &mut Mesh, query: &mut Query, tile: TileCoord) -> f64 {
    let outcome = query.path(mesh, at(tile, 0.5, 5.0), at(tile, 30.5, 24.0)).unwrap();
    outcome.path().unwrap().length()
}
