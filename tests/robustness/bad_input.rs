//! Bad input gets an error that names the cause, and leaves the mesh as it was.

use std::fmt::Display;

use navtile::{Agent, Mesh, MeshError, Obstacle, ObstacleId, Query, Settings, Tile, World};
use navtile_testing::bake::write_world;
use navtile_testing::scene::*;

const BAD_COORDINATES: [(f64, &str); 5] = [
    (f64::NAN, "finite"),
    (f64::INFINITY, "finite"),
    (f64::NEG_INFINITY, "finite"),
    (1e300, "range"),
    (-1e12, "range"),
];

/// Four tiles of ten units, with one obstacle.
fn mesh() -> (Mesh, ObstacleId) {
    let mut mesh = open_floor(&lattice(10, 0.0), 0..2);
    let id = mesh.add_obstacle(&block([8.0, 8.0, 12.0, 12.0])).unwrap();
    (mesh, id)
}

#[track_caller]
fn assert_names<T>(result: Result<T, impl Display>, cause: &str) {
    let Err(error) = result else { panic!("no error for {cause:?}") };
    assert!(error.to_string().contains(cause), "\"{error}\" does not name {cause:?}");
}

/// Asserts that `edit` fails for `cause`, and that neither geometry nor handles have changed.
#[track_caller]
fn assert_refused<T>(
    mesh: &mut Mesh,
    cause: &str,
    edit: impl FnOnce(&mut Mesh) -> Result<T, MeshError>,
) {
    let handles = |mesh: &Mesh| -> Vec<_> {
        mesh.tiles().flat_map(|t| mesh.polygon_ids(t.coord())).collect()
    };
    let before = (mesh.digest(), mesh.rebuilt().to_vec(), handles(mesh));
    assert_names(edit(mesh), cause);
    assert_eq!((mesh.digest(), mesh.rebuilt().to_vec(), handles(mesh)), before);
    mesh.validate().unwrap();
}

/// Tries it as an addition, as a move, and as the last edit of a batch.
#[track_caller]
fn assert_obstacle_refused(obstacle: &Obstacle, cause: &str) {
    let (mut mesh, id) = mesh();
    assert_refused(&mut mesh, cause, |mesh| mesh.add_obstacle(obstacle));
    assert_refused(&mut mesh, cause, |mesh| mesh.move_obstacle(id, obstacle));
    assert_refused(&mut mesh, cause, |mesh| {
        mesh.batch(|batch| {
            batch.add_obstacle(&block([1.0, 1.0, 3.0, 3.0]))?;
            batch.move_obstacle(id, &block([15.0, 15.0, 18.0, 18.0]))?;
            batch.remove_obstacle(id)?;
            batch.add_obstacle(obstacle)
        })
    });
    // Rebuilding every tile would bring out anything that the failed edits left behind.
    mesh.move_obstacle(id, &block([9.0, 9.0, 11.0, 11.0])).unwrap();
    assert_eq!(mesh.stats().area, 396.0);
}

#[test]
fn an_obstacle_with_a_bad_coordinate_is_refused() {
    for (bad, cause) in BAD_COORDINATES {
        assert_obstacle_refused(&Obstacle::polygon([[1.0, 1.0], [5.0, 1.0], [3.0, bad]]), cause);
        assert_obstacle_refused(&Obstacle::circle([bad, 1.0], 1.0), cause);
        assert_obstacle_refused(&Obstacle::rotated_box([1.0, bad], [1.0, 1.0], 0.5), cause);
        assert_obstacle_refused(&Obstacle::wall([1.0, 1.0], [bad, 1.0], 1.0), cause);
    }
}

#[test]
fn an_obstacle_with_a_bad_measure_is_refused() {
    for bad in [f64::NAN, f64::INFINITY, -1.0] {
        assert_obstacle_refused(&Obstacle::circle([5.0, 5.0], bad), "radius");
        assert_obstacle_refused(&Obstacle::rotated_box([5.0, 5.0], [1.0, bad], 0.5), "extent");
        assert_obstacle_refused(&Obstacle::wall([1.0, 1.0], [5.0, 1.0], bad), "thickness");
    }
    assert_obstacle_refused(&Obstacle::rotated_box([5.0, 5.0], [1.0, 1.0], f64::NAN), "angle");
    assert_obstacle_refused(&Obstacle::circle([5.0, 5.0], 1.0).between(f64::NAN, 1.0), "height");
    assert_obstacle_refused(&Obstacle::circle([5.0, 5.0], 1.0).between(2.0, 1.0), "height");
}

#[test]
fn a_polygon_that_is_not_simple_is_refused() {
    let bow_tie = [[1.0, 1.0], [6.0, 6.0], [6.0, 1.0], [1.0, 6.0]];
    let pentagram = [[5.0, 9.0], [2.5, 1.0], [9.0, 6.0], [1.0, 6.0], [7.5, 1.0]];
    assert_obstacle_refused(&Obstacle::polygon(bow_tie), "cross");
    assert_obstacle_refused(&Obstacle::polygon(pentagram), "cross");
    assert_obstacle_refused(&Obstacle::polygon([[1.0, 1.0], [6.0, 6.0]]), "points");
}

#[test]
fn a_query_with_a_bad_coordinate_is_refused() {
    let ((mesh, _), mut query, good) = (mesh(), Query::new(), [1.0, 0.0, 1.0]);
    for (value, cause) in BAD_COORDINATES {
        // Any finite height is only far from the floor.
        for axis in (0..3).filter(|&axis| axis != 1 || !value.is_finite()) {
            let mut bad = good;
            bad[axis] = value;
            assert_names(query.path(&mesh, bad, good), cause);
            assert_names(query.path(&mesh, good, bad), cause);
            assert_names(mesh.locate(bad), cause);
            assert_names(mesh.nearest(bad, 1.0), cause);
        }
    }
    for y in [1e300, -1e300] {
        assert!(!matches!(mesh.locate([1.0, y, 1.0]), Ok(Some(_))));
        assert!(!matches!(mesh.nearest([1.0, y, 1.0], 5.0), Ok(Some(_))));
    }
    assert_names(mesh.nearest(good, f64::NAN), "range");
    assert_names(mesh.nearest(good, -1.0), "range");
    assert_eq!(query.path(&mesh, good, [4.0, 0.0, 5.0]).unwrap().path().unwrap().length(), 5.0);
}

#[test]
fn a_stale_obstacle_handle_is_refused_even_when_its_slot_is_reused() {
    let (mut mesh, stale) = mesh();
    mesh.remove_obstacle(stale).unwrap();
    let other = block([1.0, 1.0, 3.0, 3.0]);
    let live = mesh.add_obstacle(&other).unwrap();
    assert_refused(&mut mesh, "stale", |mesh| mesh.remove_obstacle(stale));
    assert_refused(&mut mesh, "stale", |mesh| mesh.move_obstacle(stale, &other));
    assert_refused(&mut mesh, "stale", |mesh| {
        mesh.batch(|batch| batch.remove_obstacle(live).and_then(|()| batch.remove_obstacle(live)))
    });
    mesh.remove_obstacle(live).unwrap();
}

#[test]
fn a_stale_polygon_handle_or_location_is_refused() {
    let edits: [fn(&mut Mesh); 3] = [
        |mesh| _ = mesh.add_obstacle(&block([3.0, 3.0, 5.0, 5.0])).unwrap(),
        |mesh| _ = mesh.remove_tile([0, 0].into()).unwrap(),
        |mesh| {
            let baked = mesh.remove_tile([0, 0].into()).unwrap();
            mesh.insert_tile(baked).unwrap();
        },
    ];
    for edit in edits {
        let (mut mesh, _) = mesh();
        let location = mesh.locate([1.0, 0.0, 1.0]).unwrap().unwrap();
        edit(&mut mesh);
        assert_names(mesh.polygon(location.polygon()), "stale");
        assert_names(mesh.corners(location.polygon()), "stale");
        assert_names(mesh.island(location.polygon()), "stale");
        assert_names(Query::new().path(&mesh, location, [18.0, 0.0, 18.0]), "stale");
    }
}

#[test]
fn a_tile_baked_with_other_settings_is_refused() {
    let others = [
        ("tile size", Settings::new(20.0, 10, 0.125, Agent::POINT)),
        ("span", Settings::new(10.0, 20, 0.125, Agent::POINT)),
        ("height step", Settings::new(10.0, 10, 0.25, Agent::POINT)),
        ("radius", Settings::new(10.0, 10, 0.125, Agent::PERSON)),
        ("climb", Settings::new(10.0, 10, 0.125, Agent { climb: 0.1, ..Agent::POINT })),
    ];
    let (mut mesh, _) = mesh();
    for (cause, other) in others {
        let foreign = Tile::empty(&other.unwrap(), [0, 0].into());
        assert_names(Mesh::from_tiles(mesh.settings(), [foreign.clone()]), cause);
        assert_refused(&mut mesh, cause, |mesh| mesh.insert_tile(foreign));
    }
}

#[test]
fn a_truncated_tile_or_world_is_refused() {
    let (mesh, _) = mesh();
    let tile = mesh.tile([0, 0].into()).unwrap();
    let bytes = tile.to_bytes();
    assert_eq!(&Tile::from_bytes(&bytes).unwrap(), tile);
    for length in 0..bytes.len() {
        assert_names(Tile::from_bytes(&bytes[..length]), "truncated");
    }

    let bytes = write_world(mesh.settings(), [tile], &[]);
    for length in 0..bytes.len() {
        assert_names(World::from_bytes(&bytes[..length]).and_then(|w| Mesh::load(&w)), "truncated");
    }
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, &bytes[..bytes.len() - 1]).unwrap();
    assert_names(World::open(file.path()).and_then(|world| Mesh::load(&world)), "truncated");
}
