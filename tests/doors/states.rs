//! The states of doors: in snapshots, clones, digests and sliced searches, and what is refused.

use std::collections::BTreeSet;

use navtile::{
    Area, BakeOptions, DoorId, DoorState, Filter, Mesh, MeshError, Obstacle, OffMeshLink,
    PathOptions, Query, Snapshot, debug,
};
use navtile_testing::bake::bake_mesh;
use navtile_testing::scene::{Soup, block, lattice, open_floor};

use crate::{KEY, at, cost, doorway, holding, query_with, two_rooms};

fn is_straight(mesh: &Snapshot) -> bool {
    cost(&mut Query::new(), mesh, [at(10.0, 10.0), at(31.0, 10.0)]) == Some(21.0)
}

#[test]
fn a_change_of_state_keeps_handles_and_leaves_snapshots_and_clones_alone() {
    let mut mesh = two_rooms();
    let door = mesh.add_door(&doorway(9.0), DoorState::Open).unwrap();
    let under = mesh.locate(at(20.5, 10.0)).unwrap().unwrap().polygon();
    let mut query = Query::new();
    let path = query.path(&mesh, at(10.0, 10.0), at(31.0, 10.0)).unwrap().path().unwrap();
    let (before, mut clone) = (mesh.snapshot(), mesh.clone());

    mesh.set_door(door, DoorState::Shut).unwrap();
    assert_eq!(Vec::from_iter(mesh.doors_over(under).unwrap()), [door]);
    assert!(!is_straight(&mesh) && is_straight(&before) && is_straight(&clone));
    assert!(!mesh.holds(path) && before.holds(path));

    clone.set_door(door, DoorState::Locked(KEY)).unwrap();
    let states = [&before, &*mesh, &*clone].map(|it| it.door_state(door).unwrap());
    assert_eq!(states, [DoorState::Open, DoorState::Shut, DoorState::Locked(KEY)]);
    assert_eq!(BTreeSet::from([&before, &*mesh, &*clone].map(Snapshot::digest)).len(), 3);
}

#[test]
fn a_snapshot_lists_what_the_mesh_had_when_it_was_taken() {
    let mut mesh = two_rooms();
    let (crate_, leaf) = (block([2.0, 2.0, 3.0, 3.0]).with_user(1), doorway(9.0).with_user(2));
    let link = OffMeshLink::new(at(18.0, 20.0), at(23.0, 20.0));
    let obstacle = mesh.add_obstacle(&crate_).unwrap();
    let door = mesh.add_door(&leaf, DoorState::Shut).unwrap();
    let jump = mesh.add_off_mesh_link(&link).unwrap();
    let before = mesh.snapshot();
    mesh.remove_obstacle(obstacle).unwrap();
    mesh.remove_door(door).unwrap();
    mesh.remove_off_mesh_link(jump).unwrap();
    assert_eq!(Vec::from_iter(before.obstacles()), [(obstacle, &crate_)]);
    assert_eq!(Vec::from_iter(before.doors()), [(door, &leaf, DoorState::Shut)]);
    assert_eq!(Vec::from_iter(before.off_mesh_links()), [(jump, &link)]);
    assert_eq!(mesh.obstacles().count() + mesh.doors().count() + mesh.off_mesh_links().count(), 0);
}

#[test]
fn each_of_300_doors_in_one_tile_has_its_own_state() {
    let mut mesh = open_floor(&lattice(255, 0.0), 0..1);
    let centre = |k: u16| [k % 20, k / 20].map(|it| 8.0 + 12.0 * f64::from(it));
    for k in 0..300 {
        let shape = Obstacle::rotated_box(centre(k), [3.0, 3.0], k.into());
        mesh.add_door(&shape, DoorState::Locked(k % DoorState::KEYS)).unwrap();
    }
    for key in [0, 43, 63, 64, 255] {
        let query = query_with(&holding(key));
        let is_open = |&k: &u16| {
            let [x, z] = centre(k);
            query.floor_beneath(&mesh, at(x, z)).unwrap().is_some()
        };
        let expected = Vec::from_iter((key..300).step_by(256));
        assert_eq!(Vec::from_iter((0..300).filter(is_open)), expected);
    }
}

#[test]
fn the_debug_triangles_cover_each_door_once() {
    let mut mesh = open_floor(&lattice(16, 0.0), 0..2);
    for (bounds, area) in [([12.0, 2.0, 20.0, 4.0], 16.0), ([14.0, 1.0, 15.0, 6.0], 5.0)] {
        let door = mesh.add_door(&block(bounds), DoorState::Shut).unwrap();
        let all = mesh.tiles().flat_map(|tile| debug::doors(&mesh, tile.coord()));
        let own = all.filter(|it| it.1 == door).map(|([a, b, c], _)| (b - a).cross(c - a).y / 2.0);
        assert_eq!(own.sum::<f64>(), area);
    }
}

#[test]
fn a_door_blocks_only_the_storey_that_it_stands_on() {
    let floors =
        [0.0, 4.0].iter().fold(Soup::default(), |it, &y| it.floor([0.0, 20.0], [0.0, 4.0], y));
    let mut mesh = bake_mesh(floors.level(), &BakeOptions::default());
    let leaf = Obstacle::upright_box([10.0, 4.0, 2.0], [0.2, 2.0, 6.0], 0.3);
    mesh.add_door(&leaf, DoorState::Shut).unwrap();
    let across = |y| cost(&mut Query::new(), &mesh, [2.0, 18.0].map(|x| at(x, 2.0).with_y(y)));
    assert!(across(0.0).is_some() && across(4.0).is_none());
}

#[test]
fn a_sliced_search_answers_for_the_doors_as_they_are_when_it_ends() {
    let ends = [at(2.0, 10.0), at(38.0, 10.0)];
    for [first, last] in [[DoorState::Open, DoorState::Shut], [DoorState::Shut, DoorState::Open]] {
        let (mut mesh, mut query) = (two_rooms(), Query::new());
        let door = mesh.add_door(&doorway(9.0), first).unwrap();
        query.begin(&mesh, ends[0], [ends[1]], &PathOptions::default()).unwrap();
        mesh.set_door(door, last).unwrap();
        let found = loop {
            if let Some(outcome) = query.resume(&mesh, 2).unwrap() {
                break outcome.path().map(|path| path.cost());
            }
        };
        assert_eq!(found, cost(&mut Query::new(), &mesh, ends));
    }
}

#[test]
fn a_stale_door_a_key_out_of_range_and_a_bad_shape_change_nothing() {
    let mut mesh = two_rooms();
    let door = mesh.add_door(&doorway(9.0), DoorState::Shut).unwrap();
    let link = mesh.add_off_mesh_link(&OffMeshLink::new(at(1.0, 1.0), at(5.0, 1.0))).unwrap();
    let gone = mesh.add_door(&doorway(30.0), DoorState::Open).unwrap();
    mesh.remove_door(gone).unwrap();
    let foreign = two_rooms().add_door(&doorway(9.0), DoorState::Open).unwrap();
    let state = |mesh: &Mesh| (mesh.digest(), mesh.doors().count(), mesh.off_mesh_door_state(link));
    let before = state(&mesh);

    for stale in [gone, foreign, DoorId::default()] {
        assert_eq!(mesh.set_door(stale, DoorState::Open), Err(MeshError::StaleDoor));
        assert_eq!(mesh.move_door(stale, &doorway(30.0)), Err(MeshError::StaleDoor));
        assert_eq!(mesh.remove_door(stale), Err(MeshError::StaleDoor));
    }
    let (locked, refusal) = (DoorState::Locked(256), Some(MeshError::KeyOutOfRange(256)));
    assert_eq!(mesh.add_door(&doorway(30.0), locked).err(), refusal);
    assert_eq!(mesh.set_door(door, locked).err(), refusal);
    assert_eq!(mesh.set_off_mesh_link(link, locked).err(), refusal);
    assert_eq!(Filter::new().with_key(256).err(), refusal);
    assert_eq!(mesh.move_door(door, &doorway(9.0).painting(Area(1))), Err(MeshError::PaintingDoor));
    assert!(matches!(mesh.move_door(door, &doorway(f64::NAN)), Err(MeshError::Shape(_))));
    assert!(mesh.move_off_mesh_link(link, &OffMeshLink::new([f64::NAN; 3], [0.0; 3])).is_err());
    assert_eq!(state(&mesh), before);
    assert_eq!(holding(KEY).without_key(KEY), Ok(Filter::new()));
}
