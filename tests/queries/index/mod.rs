//! The search's index saves work and never shows in an answer.
//!
//! A mesh of under 1,000 polygons gets no landmarks, so most levels here are larger. The small ones
//! are for the corner table.

pub mod harness;
pub mod scenes;

use fastrand::Rng;
use navtile::{
    BakeOptions, DVec3, Filter, Grid, Mesh, Obstacle, OffMeshLink, PathOptions, Query, Tile,
};
use navtile_testing::bake::{bake_mesh, bake_tiles, tiles_of};

use crate::stage::soak;
use harness::{
    Answer, Level, answer, assert_saves, assert_shortest, compare, compare_in, twins,
    twins_of_any_size,
};
use scenes::{
    CAR_PARK, COURT, SIZE, STOREY_HEIGHT, TERRACES, YARD, car_park, court, terraces, tiles, yard,
};

#[test]
fn no_run_of_edits_makes_it_change_an_answer() {
    // Small tiles give this yard many polygons, with few enough corners for the oracle.
    let sparse = |breached| yard(4.0, breached, |x, z| (x * x + 31 * z * z + x * z) % 311 == 7);
    let level =
        |space, bake: &dyn Fn(bool) -> Vec<Tile>| Level { space, bakes: [false, true].map(bake) };
    let levels = [
        level(YARD, &sparse),
        level(YARD, &|breached| tiles(0, breached)),
        level(YARD, &|breached| tiles(1, breached)),
        level(CAR_PARK, &car_park),
    ];
    let mut queries = [Query::new(), Query::new()];
    for (number, level) in (0..).zip(&levels) {
        for seed in (0..2 * soak()).map(|run| 1_000 * number + run) {
            let mesh = level.play(seed, &mut queries);
            if number == 0 {
                assert_shortest(&mesh, seed);
            }
        }
    }
}

#[test]
fn a_small_mesh_looks_its_paths_up_and_no_edit_makes_that_show() {
    let mut queries = [Query::new(), Query::new()];
    let (mut paths, mut looked_up) = (0, 0);
    for seed in 0..12 * soak() {
        let level = match seed % 4 {
            3 => Level { space: TERRACES, bakes: [false, true].map(|it| terraces(seed, it)) },
            _ => Level { space: COURT, bakes: [false, true].map(|it| court(seed, it)) },
        };
        let (mut meshes, mut rng) = (twins_of_any_size(&level.bakes[0], &[]), Rng::with_seed(seed));
        if level.space.storeys == 1 {
            assert_shortest(&meshes[0], seed);
        }
        queries.iter_mut().for_each(|query| query.set_filter(&Filter::new()));
        for _ in 0..400 {
            // Ends on the lattice line up with corners, and the others lie inside a polygon.
            let jitter = f64::from(rng.u8(..2));
            let [from, to] = [(); 2].map(|()| {
                level.space.point(&mut rng) + jitter * DVec3::new(rng.f64(), 0.0, rng.f64())
            });
            let [indexed, plain] =
                [0, 1].map(|i| answer(&meshes[i], &queries[i].path(&meshes[i], from, to).unwrap()));
            assert_eq!(indexed, plain, "seed {seed}: {from} to {to}");
            if let Answer::Path { points, .. } = indexed
                && points.len() > 2
            {
                paths += 1;
                looked_up += usize::from(queries[0].expansions() == points.len() - 1);
            }
        }
        for step in 0..10 {
            let edit = rng.fork();
            for (mesh, is_indexed) in meshes.iter_mut().zip([true, false]) {
                level.edit(mesh, is_indexed, edit.clone());
                // A link puts the table out of use, so it stays for only one step in three.
                let links = mesh.off_mesh_links().map(|it| it.0).filter(|_| step % 3 > 0);
                for id in Vec::from_iter(links) {
                    mesh.remove_off_mesh_link(id).unwrap();
                }
            }
            for _ in 0..60 {
                level.ask(&meshes, &mut queries, &mut rng, &format!("seed {seed}, step {step}"));
            }
        }
    }
    assert!(3 * looked_up > paths, "{looked_up} of {paths} paths took no search");
}

#[test]
fn a_corridor_that_is_read_late_is_that_of_the_mesh_which_was_searched() {
    let (tiles, from, to) = (court(0, false), [11.3, 0.0, 2.6], [12.4, 0.0, 21.7]);
    let (mut mesh, mut query) =
        (Mesh::from_tiles(tiles[0].settings(), tiles.clone()).unwrap(), Query::new());
    let kept = query.path(&mesh, from, to).unwrap().path().unwrap().clone();
    assert!(kept.points().len() > 2 && mesh.holds(&kept));

    let path = query.path(&mesh, from, to).unwrap().path().unwrap();
    let corner = path.points()[1];
    mesh.add_obstacle(&Obstacle::circle([corner.x, corner.z], 1.0)).unwrap();
    assert!(!mesh.holds(path));
    assert_eq!(path, &kept);

    // Taking the obstacle away gives the tile its floor back, but not its handles.
    let obstacle = mesh.obstacles().next().unwrap().0;
    mesh.remove_obstacle(obstacle).unwrap();
    assert!(mesh.holds(query.path(&mesh, from, to).unwrap().path().unwrap()));

    mesh.survey();
    let kept = query.path(&mesh, from, to).unwrap().path().unwrap().clone();
    assert!(mesh.holds(&kept));
    let path = query.path(&mesh, from, to).unwrap().path().unwrap();
    drop(mesh);
    assert_eq!(path.corridor(), kept.corridor());
}

#[test]
fn the_two_ends_of_a_lift_are_told_apart() {
    let mut meshes = twins(&car_park(false), &[]);
    assert!(compare_in(CAR_PARK, &meshes, 0) < 0.9);
    for mesh in &mut meshes {
        for [x, z] in [[46.5, 1.0], [1.0, 30.0]] {
            let lift = OffMeshLink::new([x, 0.0, z], [x, 2.0 * STOREY_HEIGHT, z]);
            mesh.add_off_mesh_link(&OffMeshLink { two_way: true, ..lift }).unwrap();
        }
    }
    compare_in(CAR_PARK, &meshes, 1);
}

#[test]
fn the_tiles_of_another_world_leave_nothing_of_the_old_index() {
    let (mut meshes, other) = (twins(&tiles(0, false), &[]), twins(&tiles(2, true), &[]));
    for (mesh, other) in meshes.iter_mut().zip(&other) {
        mesh.insert_tiles(other.tiles().cloned()).unwrap();
    }
    assert_saves(&meshes, 0, 0.9);
}

#[test]
fn it_saves_expansions_and_outlasts_obstacles_and_unloading() {
    // It saves far less among regular posts than among scattered ones.
    assert_saves(&twins(&tiles(1, false), &[]), 1, 0.99);
    let tiles = tiles(4, false);
    let mut meshes = twins(&tiles, &[]);
    assert_saves(&meshes, 4, 0.9);
    for mesh in &mut meshes {
        let mut rng = Rng::with_seed(4);
        for _ in 0..20 {
            let centre = [rng.f64() * 120.0, rng.f64() * 120.0];
            mesh.add_obstacle(&Obstacle::rotated_box(centre, [3.0, 0.5], rng.f64())).unwrap();
        }
        mesh.remove_tile([5, 2].into()).unwrap();
    }
    assert_saves(&meshes, 4, 0.98);
}

#[test]
fn it_allows_for_new_floor_and_a_survey_measures_that() {
    let mut meshes = twins(&tiles(6, false), &[]);
    for mesh in &mut meshes {
        mesh.add_obstacle(&Obstacle::circle([20.0, 20.0], 2.0)).unwrap();
        mesh.insert_tiles(tiles(6, true)).unwrap();
    }
    compare(&meshes, 6);
    meshes[0].survey();
    assert_saves(&meshes, 6, 0.7);
}

#[test]
fn the_index_of_a_surveyed_clone_is_adopted_unless_the_floor_has_changed() {
    let mut meshes = twins(&tiles(6, false), &[]);
    let mut outdated = meshes[0].clone();
    meshes.iter_mut().for_each(|mesh| mesh.rebake_tiles(tiles(6, true)).unwrap());
    outdated.survey();
    assert!(!meshes[0].adopt_index(&outdated));
    assert!(compare(&meshes, 6) > 0.7);

    let mut clone = meshes[0].clone();
    // This link costs its span, so only its age tells that the landmarks know nothing of it.
    let bridge =
        OffMeshLink { two_way: true, ..OffMeshLink::new([5.0, 0.0, 5.0], [115.0, 0.0, 110.0]) };
    meshes.iter_mut().for_each(|mesh| _ = mesh.add_off_mesh_link(&bridge).unwrap());
    clone.survey();
    assert!(meshes[0].adopt_index(&clone));
    assert_saves(&meshes, 6, 0.7);
}

/// The expansions of paths across a yard, each to the nearest of some goals by its far side. The
/// first few do not count, because they add the ends of links to the corner graph.
fn work(mesh: &Mesh, goals: usize) -> f64 {
    let (mut query, mut total) = (Query::new(), 0);
    for seed in 0..40 {
        let mut rng = Rng::with_seed(seed);
        let mut by_side = |z: f64| DVec3::new(120.0 * rng.f64(), 0.0, z + 8.0 * rng.f64());
        let (from, goals) = (by_side(0.0), Vec::from_iter((0..goals).map(|_| by_side(112.0))));
        query.path_with(mesh, from, goals, &PathOptions::default()).unwrap();
        total += if seed < 10 { 0 } else { query.expansions() };
    }
    total as f64
}

#[test]
fn no_goal_link_or_new_tile_is_a_cliff_in_work() {
    let [mesh, _] = twins(&tiles(0, false), &[]);
    let [mut linked, mut teleports, mut rebaked] = [(); 3].map(|()| mesh.clone());
    // Neither the link nor the tile shortens the paths much, which would hide what they cost.
    linked.add_off_mesh_link(&OffMeshLink::new([110.5, 0.0, 28.5], [110.5, 0.0, 32.5])).unwrap();
    let mut rng = Rng::with_seed(0);
    for _ in 0..100 {
        let from = YARD.point(&mut rng);
        let link = OffMeshLink::new(from, from + DVec3::new(3.0, 0.0, 0.0));
        teleports.add_off_mesh_link(&OffMeshLink { cost: Some(1.0), ..link }).unwrap();
    }
    let other_posts = tiles(2, false).into_iter().find(|tile| tile.coord() == [6, 6].into());
    rebaked.insert_tile(other_posts.unwrap()).unwrap();

    let plain = work(&mesh, 1);
    let cases = [
        ("a 33rd goal", work(&mesh, 33) / work(&mesh, 32), 1.1),
        ("one link", work(&linked, 1) / plain, 1.5),
        ("100 cheap links", work(&teleports, 1) / plain, 2.0),
        // Every path could cross this tile, so they all have the landmarks alone.
        ("a re-baked tile", work(&rebaked, 1) / plain, 7.0),
    ];
    assert!(cases.iter().all(|(_, growth, most)| growth < most), "{cases:?}");
}

#[test]
fn work_on_open_ground_grows_no_faster_than_the_polygons() {
    let [small, large] = [140, 420].map(|size: usize| {
        let is_floor = |x: usize, z: usize| x != size / 2 || z > size * 9 / 10;
        let mesh = bake_mesh(Grid::new(size, size, is_floor).unwrap(), &tiles_of(4.0));
        let ([from, to], mut query) =
            ([0.1, 0.9].map(|x| [x * size as f64, 0.0, 9.3]), Query::new());
        assert!(query.path(&mesh, from, to).unwrap().path().is_some());
        let polygons: usize = mesh.tiles().map(|tile| tile.polygons().len()).sum();
        query.expansions() as f64 / polygons as f64
    });
    assert!(large <= small, "{small} and {large} expansions for each polygon");
}

#[test]
fn a_baked_link_may_snap_across_a_wall_when_its_tile_loses_all_floor() {
    let is_floor = |x: usize, z: usize| x % 3 + z % 3 != 0 && (z != 10 || x > SIZE - 5);
    let options = BakeOptions { radius: Some(0.5), ..tiles_of(10.0) };
    let (settings, tiles) = bake_tiles(Grid::new(SIZE, SIZE, is_floor).unwrap(), &options);
    let link = OffMeshLink::new([53.0, 0.0, 5.0], [62.0, 0.0, 10.3]);
    let mut meshes = twins(&tiles, &[link]);
    for mesh in &mut meshes {
        mesh.insert_tile(Tile::empty(&settings, [6, 0].into())).unwrap();
    }
    let mut query = Query::new();
    for x in (2..SIZE).step_by(9) {
        let (from, to) = ([x.min(56) as f64, 0.0, 2.0], [(SIZE - x) as f64, 0.0, 41.0]);
        let [indexed, plain] =
            meshes.each_ref().map(|mesh| answer(mesh, &query.path(mesh, from, to).unwrap()));
        assert!(matches!(&plain, Answer::Path { links, .. } if links.len() == 1));
        assert!(indexed == plain, "{from:?} to {to:?}");
    }
}
