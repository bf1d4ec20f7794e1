//! Edits, loads and paths in any order, held against a mesh made from scratch and against the
//! tests' visibility graph. The input is the seed of a scene, and the steps.

#![no_main]

use fastrand::Rng;
use libfuzzer_sys::arbitrary::{Result, Unstructured};
use navtile::{Area, DVec2, Mesh, Obstacle, Settings, TileCoord};
use navtile_fuzz::split_seed;
use navtile_testing::oracle::Judge;
use navtile_testing::scene::{Scene, ask, assert_same_bytes, point_on, position};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Some((mut rng, steps)) = split_seed(input) else { return };
    let (scene, mut steps) = (Scene::any(&mut rng), Unstructured::new(steps));
    let mut mesh = scene.mesh();
    while !steps.is_empty() && step(&scene, &mut mesh, &mut steps).is_ok() {}
    compare(&scene, &mesh, &mut rng);
});

/// An edit may be refused. What it then left behind would differ from the fresh mesh.
fn step(scene: &Scene, mesh: &mut Mesh, input: &mut Unstructured) -> Result<()> {
    let (settings, ids) = (*mesh.settings(), Vec::from_iter(mesh.obstacles().map(|it| it.0)));
    let coords = Vec::from_iter(scene.world.coords());
    match input.int_in_range(0..=11)? {
        0 => _ = mesh.remove_tile(*input.choose(&coords)?),
        1 => scene.load(mesh, *input.choose(&coords)?),
        2 => compare(scene, mesh, &mut Rng::with_seed(input.arbitrary::<u8>()?.into())),
        3 if !ids.is_empty() => mesh.remove_obstacle(*input.choose(&ids)?).unwrap(),
        4 | 5 if !ids.is_empty() => {
            _ = mesh.move_obstacle(*input.choose(&ids)?, &obstacle(&settings, &coords, input)?);
        }
        6 => {
            let (old, new) = (input.choose(&ids).ok(), obstacle(&settings, &coords, input)?);
            _ = mesh.batch(|batch| {
                old.map(|&id| batch.remove_obstacle(id)).transpose()?;
                batch.add_obstacle(&new)
            });
        }
        7 => _ = mesh.island_count(),
        _ => _ = mesh.add_obstacle(&obstacle(&settings, &coords, input)?),
    }
    Ok(())
}

/// Its measures are whole steps, or halves or less of one, so that shapes often touch exactly.
fn obstacle(
    settings: &Settings,
    coords: &[TileCoord],
    input: &mut Unstructured,
) -> Result<Obstacle> {
    let origin = settings.to_world(settings.origin(*input.choose(coords)?));
    let (kind, shrink) = (input.int_in_range(0..=7)?, input.int_in_range(0..=4)?);
    let unit = settings.step() * f64::from(settings.span().div_ceil(32)) / f64::from(1 << shrink);
    let mut offset = || -> Result<DVec2> {
        Ok(DVec2::from(input.arbitrary::<[i8; 2]>()?.map(f64::from)) * unit)
    };
    let (at, u, v) = (origin + offset()?, offset()?, offset()?);
    Ok(match kind {
        0 => Obstacle::circle(at, u.x.abs()),
        1 => Obstacle::rotated_box(at, u.abs(), v.x),
        2 => Obstacle::rotated_box(at, u.abs(), 0.0),
        3 => Obstacle::wall(at, at + u, v.x.abs() / 8.0),
        4 => Obstacle::polygon([at, at + u, at + v]),
        5 => Obstacle::polygon([at, at + u, at + v]).painting(Area(shrink)),
        _ => Obstacle::polygon([at, at + u, at + v, at + offset()?, at + offset()?]),
    })
}

fn compare(scene: &Scene, mesh: &Mesh, rng: &mut Rng) {
    let mut fresh = Mesh::for_world(&scene.world);
    fresh.restore_edits(&mesh.edits_to_bytes()).unwrap();
    let (loaded, unloaded): (Vec<_>, Vec<_>) =
        scene.world.coords().partition(|&coord| mesh.tile(coord).is_some());
    loaded.into_iter().for_each(|coord| scene.load(&mut fresh, coord));
    assert_same_bytes(mesh, &fresh, "from scratch");

    let mut judge = Judge::new(mesh, &unloaded);
    for _ in 0..judge.floor.polygons.len().min(8) {
        let [from, to] = [(); 2].map(|()| point_on(&judge.floor, mesh.settings(), rng));
        let path = judge.check(from, to, "edited").1;
        let other = ask(&fresh, position(mesh, from), position(mesh, to)).1;
        assert_eq!(path.as_ref().map(|it| it.points()), other.as_ref().map(|it| it.points()));
    }
}
