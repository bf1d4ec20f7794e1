//! One edit, one handle and one save for several sizes.

use fastrand::Rng;
use navtile::{
    DoorId, DoorState, EditsError, Mesh, MeshError, MeshSet, Obstacle, ObstacleId, OffMeshId,
    OffMeshLink, Query, SizesBaker,
};

use super::{RADII, worlds_of, yard};

/// The handles of a mesh, sorted, with what they name.
#[derive(Debug, PartialEq)]
struct Handles {
    obstacles: Vec<(ObstacleId, Obstacle)>,
    doors: Vec<(DoorId, DoorState)>,
    links: Vec<(OffMeshId, OffMeshLink, DoorState)>,
}

impl Handles {
    fn of(mesh: &Mesh) -> Self {
        let doors = mesh.doors().map(|door| (door.0, mesh.door_state(door.0).unwrap()));
        let state = |id| mesh.off_mesh_door_state(id).unwrap();
        let mut handles = Self {
            obstacles: mesh.obstacles().map(|(id, it)| (id, it.clone())).collect(),
            doors: doors.collect(),
            links: mesh.off_mesh_links().map(|(id, link)| (id, *link, state(id))).collect(),
        };
        handles.obstacles.sort_by_key(|it| it.0);
        handles.doors.sort_by_key(|it| it.0);
        handles.links.sort_by_key(|it| it.0);
        handles
    }
}

fn spot(rng: &mut Rng) -> [f64; 3] {
    [48.0 * rng.f64(), 0.0, 32.0 * rng.f64()]
}

/// Makes a random edit of a `Mesh` or a `MeshSet`, whose methods are alike. Handles rise with time,
/// so one seed picks the same things in both.
macro_rules! edit {
    ($target:expr, $handles:expr, $seed:expr) => {{
        let (Handles { obstacles, doors, links }, mut rng) = ($handles, Rng::with_seed($seed));
        let [x, _, z] = spot(&mut rng);
        let shape = Obstacle::circle([x, z], 0.3 + 2.0 * rng.f64());
        let link = OffMeshLink::new(spot(&mut rng), spot(&mut rng));
        let state = [DoorState::Open, DoorState::Shut, DoorState::Locked(1)][rng.usize(..3)];
        let ids = (rng.choice(obstacles), rng.choice(doors), rng.choice(links));
        match (rng.u8(..15), ids) {
            (0, (Some(it), ..)) => $target.move_obstacle(it.0, &shape),
            (1, (Some(it), ..)) => $target.remove_obstacle(it.0),
            (2, (_, Some(it), _)) => $target.set_door(it.0, state),
            (3, (_, Some(it), _)) => $target.move_door(it.0, &shape),
            (4, (_, Some(it), _)) => $target.remove_door(it.0),
            (5, (.., Some(it))) => $target.set_off_mesh_link(it.0, state),
            (6, (.., Some(it))) => $target.move_off_mesh_link(it.0, &link),
            (7, (.., Some(it))) => $target.remove_off_mesh_link(it.0),
            (8 | 9, _) => $target.add_door(&shape, state).map(drop),
            (10 | 11, _) => $target.add_off_mesh_link(&link).map(drop),
            (12, _) => {
                let (_, mut rebuild) = $target.prepare(|it| it.add_obstacle(&shape)).unwrap();
                rebuild.run();
                $target.commit(rebuild)
            }
            _ => $target.add_obstacle(&shape).map(drop),
        }
        .unwrap()
    }};
}

/// What shows of a mesh without its handles: its floor, its save and the lengths of some paths.
fn behaviour(mesh: &Mesh) -> (u64, Vec<u8>, Vec<Option<f64>>) {
    let (mut rng, mut query) = (Rng::with_seed(1), Query::new());
    let lengths = (0..8).map(|_| {
        query.path(mesh, spot(&mut rng), spot(&mut rng)).unwrap().path().map(|it| it.length())
    });
    (mesh.digest(), mesh.edits_to_bytes(), lengths.collect())
}

#[track_caller]
fn assert_same(meshes: &MeshSet, expected: &[Mesh]) {
    for (mesh, expected) in meshes.sizes().iter().zip(expected) {
        assert!(behaviour(mesh) == behaviour(expected));
        assert_eq!(Handles::of(mesh), Handles::of(&meshes[0]));
    }
}

fn edited(baker: &mut SizesBaker, seeds: std::ops::Range<u64>) -> MeshSet {
    let mut meshes = MeshSet::load(&worlds_of(&yard(&RADII))).unwrap();
    for seed in seeds.clone() {
        edit!(meshes, Handles::of(&meshes[0]), seed);
    }
    baker.set_cell(seeds.start as usize % 30, 9, false).unwrap();
    meshes.rebake_tiles(baker.rebake().unwrap()).unwrap();
    meshes
}

#[test]
fn one_edit_does_to_each_size_what_it_would_do_to_its_mesh_alone() {
    let worlds = worlds_of(&yard(&RADII));
    let mut meshes = MeshSet::load(&worlds).unwrap();
    let mut alone = Vec::from_iter(worlds.sizes().iter().map(|it| Mesh::load(it).unwrap()));
    let (clone, snapshots, unedited) = (meshes.clone(), meshes.snapshots(), alone.clone());
    for seed in 0..120 {
        edit!(meshes, Handles::of(&meshes[0]), seed);
        for mesh in &mut alone {
            edit!(mesh, Handles::of(mesh), seed);
        }
        assert_same(&meshes, &alone);
    }
    assert_same(&clone, &unedited);
    assert!(snapshots.iter().map(|it| it.digest()).eq(unedited.iter().map(|it| it.digest())));
}

#[test]
fn a_save_restores_every_size_under_common_handles() {
    let saved = edited(&mut yard(&RADII), 0..60);
    // The second shares some edits with the save, and the third none.
    for seeds in [0..0, 0..30, 100..160] {
        let mut meshes = edited(&mut yard(&RADII), seeds);
        meshes.restore_edits(&saved.edits_to_bytes()).unwrap();
        assert_same(&meshes, saved.sizes());
        assert_eq!(meshes.edits_to_bytes(), saved.edits_to_bytes());
    }
}

#[test]
fn what_any_size_refuses_changes_no_size() {
    let mut baker = yard(&RADII);
    let mut meshes = edited(&mut baker, 0..40);
    let before = meshes.clone();

    // The widest shape that the smallest size takes is too wide once the largest has inflated it.
    let wall = |length: f64| Obstacle::wall([0.0, 1.0], [length, 1.0], 1.0);
    let mut small = Mesh::new(meshes[0].settings());
    let lengths = (0..40).map(|less| 64_000.0 - f64::from(less) / 2.0);
    let widest = lengths.map(wall).find(|it| small.add_obstacle(it).is_ok()).unwrap();
    assert!(matches!(meshes.add_obstacle(&widest), Err(MeshError::Shape(_))));
    assert!(matches!(meshes.add_door(&widest, DoorState::Shut), Err(MeshError::Shape(_))));

    assert_eq!(meshes.remove_obstacle(ObstacleId::default()), Err(MeshError::StaleObstacle));
    assert_eq!(meshes.set_door(DoorId::default(), DoorState::Shut), Err(MeshError::StaleDoor));
    assert_eq!(meshes.remove_off_mesh_link(OffMeshId::default()), Err(MeshError::StaleOffMeshLink));

    baker.set_cell(20, 20, false).unwrap();
    let mut tiles = baker.rebake().unwrap();
    let too_few = MeshError::SizeCount { found: 2, expected: 3 };
    assert_eq!(meshes.rebake_tiles(tiles[..2].to_vec()), Err(too_few));
    tiles.swap(1, 2);
    assert!(matches!(meshes.rebake_tiles(tiles), Err(MeshError::OtherSettings { .. })));

    let save_of = |radii| MeshSet::new(yard(radii).settings()).unwrap().edits_to_bytes();
    for fewer in [save_of(&RADII[..1]), save_of(&RADII[..2])] {
        assert!(matches!(meshes.restore_edits(&fewer), Err(EditsError::OtherSizes { .. })));
    }
    let other = save_of(&[0.3, 0.8, 1.6]);
    assert!(matches!(meshes.restore_edits(&other), Err(EditsError::OtherSettings(_))));
    let all = meshes.edits_to_bytes();
    assert!(matches!(small.restore_edits(&all), Err(EditsError::OtherSizes { .. })));
    assert_same(&meshes, before.sizes());
}
