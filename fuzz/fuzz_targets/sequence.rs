//! Edits, re-bakes, loads, saves and paths in any order, held against a mesh made from scratch and against the
//! tests' visibility graph. The input is the seed of a scene, and the steps.

#![no_main]

use std::collections::BTreeSet;

use fastrand::Rng;
use libfuzzer_sys::arbitrary::{Result, Unstructured};
use navtile::{
    Area, DVec2, DoorState, Mesh, Obstacle, OffMeshLink, Settings, Side, Tile, TileCoord,
};
use navtile_fuzz::split_seed;
use navtile_testing::oracle::Judge;
use navtile_testing::scene::{Scene, ask, point_on, position, rebaked_tile};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Some((mut rng, steps)) = split_seed(input) else { return };
    let (scene, mut steps) = (Scene::any(&mut rng), Unstructured::new(steps));
    let mut mesh = scene.mesh();
    let mut save = mesh.edits_to_bytes();
    while !steps.is_empty() && step(&scene, &mut mesh, &mut save, &mut steps).is_ok() {}
    compare(&scene, &mesh, &mut rng);
});

/// An edit may be refused. What it then left behind would differ from the fresh mesh.
fn step(
    scene: &Scene,
    mesh: &mut Mesh,
    save: &mut Vec<u8>,
    input: &mut Unstructured,
) -> Result<()> {
    let (settings, ids) = (*mesh.settings(), Vec::from_iter(mesh.obstacles().map(|it| it.0)));
    let coords = Vec::from_iter(scene.world.coords());
    let rebaked = Vec::from_iter(mesh.rebaked_tiles().map(|tile| tile.coord()));
    let places = [&coords[..], &rebaked].concat();
    match input.int_in_range(0..=22)? {
        0 => _ = mesh.remove_tile(*input.choose(&places)?),
        1 => load(scene, mesh, *input.choose(&places)?),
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
        8 | 9 => {
            let coord = input.choose(&coords)?.neighbour(*input.choose(&Side::ALL)?);
            let mut rng = Rng::with_seed(input.arbitrary::<u8>()?.into());
            mesh.rebake_tiles([rebaked_tile(&scene.world, coord, &mut rng)]).unwrap();
        }
        10 if !rebaked.is_empty() => _ = mesh.revert_tile(*input.choose(&rebaked)?).unwrap(),
        11 => *save = mesh.edits_to_bytes(),
        12 => {
            mesh.restore_edits(save).unwrap();
            assert!(mesh.edits_to_bytes() == *save, "a restored mesh saves other bytes");
        }
        13..=15 => edit_door(mesh, &coords, input)?,
        16..=18 => edit_link(mesh, &coords, input)?,
        _ => _ = mesh.add_obstacle(&obstacle(&settings, &coords, input)?),
    }
    Ok(())
}

/// A place where the world has no tile is loaded with an empty one, as a streamer would. That is
/// left out where it would show no floor, since the mesh would then count the place as the world's.
fn load(scene: &Scene, mesh: &mut Mesh, coord: TileCoord) {
    if scene.world.contains(coord) {
        scene.load(mesh, coord);
    } else if mesh.rebaked_tiles().any(|tile| tile.coord() == coord && !tile.is_empty()) {
        mesh.insert_tile(Tile::empty(mesh.settings(), coord)).unwrap();
    }
}

fn edit_door(mesh: &mut Mesh, coords: &[TileCoord], input: &mut Unstructured) -> Result<()> {
    let (settings, ids) = (*mesh.settings(), Vec::from_iter(mesh.doors().map(|it| it.0)));
    match (input.int_in_range(0..=4)?, input.choose(&ids).ok()) {
        (0, Some(&id)) => mesh.remove_door(id).unwrap(),
        (1, Some(&id)) => _ = mesh.move_door(id, &obstacle(&settings, coords, input)?),
        (2, Some(&id)) => _ = mesh.set_door(id, state(input)?),
        _ => _ = mesh.add_door(&obstacle(&settings, coords, input)?, state(input)?),
    }
    Ok(())
}

/// It edits the links that re-baked tiles bring, too.
fn edit_link(mesh: &mut Mesh, coords: &[TileCoord], input: &mut Unstructured) -> Result<()> {
    let (settings, ids) = (*mesh.settings(), Vec::from_iter(mesh.off_mesh_links().map(|it| it.0)));
    match (input.int_in_range(0..=4)?, input.choose(&ids).ok()) {
        (0, Some(&id)) => mesh.remove_off_mesh_link(id).unwrap(),
        (1, Some(&id)) => mesh.move_off_mesh_link(id, &link(&settings, coords, input)?).unwrap(),
        (2, Some(&id)) => _ = mesh.set_off_mesh_link(id, state(input)?),
        _ => _ = mesh.add_off_mesh_link(&link(&settings, coords, input)?).unwrap(),
    }
    Ok(())
}

/// The last key is out of range.
fn state(input: &mut Unstructured) -> Result<DoorState> {
    use DoorState::{Locked, Open, Shut};
    input.choose(&[Open, Shut, Locked(0), Locked(DoorState::KEYS)]).copied()
}

fn link(
    settings: &Settings,
    coords: &[TileCoord],
    input: &mut Unstructured,
) -> Result<OffMeshLink> {
    let mut end = || {
        let origin = settings.to_world(settings.origin(*input.choose(coords)?));
        let share = DVec2::from(input.arbitrary::<[u8; 2]>()?.map(f64::from)) / 256.0;
        let at = origin + share * settings.tile_size();
        Ok([at.x, 0.0, at.y])
    };
    let link = OffMeshLink::new(end()?, end()?);
    Ok(OffMeshLink { two_way: input.arbitrary()?, ..link })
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

/// A mesh with the edits that `mesh` lists, each made once, and none of the world's tiles.
fn made_afresh(scene: &Scene, mesh: &Mesh) -> Mesh {
    let mut fresh = Mesh::for_world(&scene.world);
    fresh.rebake_tiles(mesh.rebaked_tiles().cloned()).unwrap();
    mesh.obstacles().for_each(|(_, obstacle)| _ = fresh.add_obstacle(obstacle).unwrap());
    mesh.doors().for_each(|(_, shape, state)| _ = fresh.add_door(shape, state).unwrap());
    remove_links(&mut fresh);
    for (id, link) in mesh.off_mesh_links() {
        let new = fresh.add_off_mesh_link(link).unwrap();
        fresh.set_off_mesh_link(new, mesh.off_mesh_door_state(id).unwrap()).unwrap();
    }
    fresh
}

fn remove_links(mesh: &mut Mesh) {
    for id in Vec::from_iter(mesh.off_mesh_links().map(|it| it.0)) {
        mesh.remove_off_mesh_link(id).unwrap();
    }
}

fn compare(scene: &Scene, mesh: &Mesh, rng: &mut Rng) {
    let with_floor = mesh.rebaked_tiles().filter(|tile| !tile.is_empty()).map(|tile| tile.coord());
    let places = BTreeSet::from_iter(scene.world.coords().chain(with_floor));
    let (loaded, unloaded): (Vec<_>, Vec<_>) =
        places.into_iter().partition(|&coord| mesh.tile(coord).is_some());
    let save = mesh.edits_to_bytes();
    let mut others = [made_afresh(scene, mesh), Mesh::for_world(&scene.world)];
    others[1].restore_edits(&save).unwrap();
    for (other, name) in others.iter_mut().zip(["from scratch", "restored"]) {
        loaded.iter().for_each(|&coord| load(scene, other, coord));
        unloaded.iter().for_each(|&coord| _ = other.remove_tile(coord));
        // Bytes would also hold the generated links, of which an equal tile may bring others.
        assert!(mesh.tiles().eq(other.tiles()), "{name}: the tiles differ");
        assert_eq!(mesh.digest(), other.digest(), "{name}");
        assert!(other.edits_to_bytes() == save, "{name}: the saves differ");
    }

    // The visibility graph knows only floor.
    let mut floor = mesh.clone();
    remove_links(&mut floor);
    mesh.doors().for_each(|(id, ..)| floor.set_door(id, DoorState::Open).unwrap());
    let mut judge = Judge::new(&floor, &unloaded);
    for _ in 0..judge.floor.polygons.len().min(8) {
        let [from, to] = [(); 2].map(|()| point_on(&judge.floor, mesh.settings(), rng));
        judge.check(from, to, "edited");
        let [ours, fresh, restored] = [mesh, &others[0], &others[1]].map(|it| {
            ask(it, position(mesh, from), position(mesh, to)).1.map(|path| path.points().to_vec())
        });
        assert_eq!([&ours, &ours], [&fresh, &restored]);
    }
}
