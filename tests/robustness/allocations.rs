//! What allocates nothing once warm. It is a binary of its own because it replaces the allocator.

use allocation_counter::measure;
use navtile::{
    AgentOptions, AgentState, Area, Crowd, DistanceField, Filter, Follower, Goal, Grid, Mesh,
    Obstacle, OffMeshLink, PathOptions, Query, TileCoord,
};
use navtile_testing::bake::{bake_mesh, tiles_of};

/// Eight by eight tiles, with a post in every fourth cell, and a wall that parts the last rows.
fn forest() -> Mesh {
    let grid = Grid::new(64, 64, |x, z| z != 59 && (x % 2 == 0 || (x + z) % 4 != 0)).unwrap();
    let options = tiles_of(8.0);
    bake_mesh(grid, &options)
}

/// The allocations in a run of `work` that follows two others.
fn allocations_once_warm(mut work: impl FnMut()) -> u64 {
    work();
    work();
    measure(work).count_total
}

#[test]
fn the_counter_sees_a_cold_query() {
    let (mesh, mut query) = (forest(), Query::new());
    let cold = measure(|| _ = query.path(&mesh, [0.5, 0.0, 0.5], [62.5, 0.0, 50.5]).unwrap());
    assert!(cold.count_total > 0);
}

#[test]
fn relinking_allocates_nothing() {
    let mut mesh = forest();
    let coords: Vec<TileCoord> = mesh.tiles().map(|tile| tile.coord()).collect();
    let count = allocations_once_warm(|| {
        for &coord in &coords {
            let tile = mesh.remove_tile(coord).unwrap();
            mesh.insert_tile(tile.clone()).unwrap();
            mesh.insert_tile(tile).unwrap();
        }
    });
    assert_eq!(count, 0);
}

#[test]
fn queries_allocate_nothing() {
    let (mesh, mut query, mut draped) = (forest(), Query::new(), Vec::new());
    let count = allocations_once_warm(|| {
        let mut rng = fastrand::Rng::with_seed(1);
        let mut complete = 0;
        for _ in 0..200 {
            let [from, to] = [(); 2].map(|()| [rng.f64() * 64.0, 0.0, rng.f64() * 64.0]);
            let start = mesh.nearest(from, 8.0).unwrap().unwrap();
            if let Some(path) = query.path(&mesh, start, to).unwrap().path() {
                mesh.drape(path, &mut draped).unwrap();
                complete += usize::from(!path.points().is_empty() && !path.corridor().is_empty());
            }
        }
        assert!((100..200).contains(&complete), "{complete} paths");
    });
    assert_eq!(count, 0);
}

#[test]
fn paths_between_relinks_allocate_nothing() {
    let (mut mesh, mut query) = (forest(), Query::new());
    let count = allocations_once_warm(|| {
        for x in 1..7 {
            let mut crosses = |mesh: &Mesh| {
                query.path(mesh, [0.5, 0.0, 62.5], [62.5, 0.0, 62.5]).unwrap().path().is_some()
            };
            let tile = mesh.remove_tile(TileCoord::new(x, 7)).unwrap();
            assert!(!crosses(&mesh));
            mesh.insert_tile(tile).unwrap();
            assert!(crosses(&mesh));
        }
    });
    assert_eq!(count, 0);
}

#[test]
fn memory_stays_flat_while_a_million_obstacles_come_and_go_off_the_mesh() {
    let mut mesh = forest();
    let mut churn = |places: std::ops::Range<i32>| {
        for place in places {
            let x = 100.0 + 8.0 * f64::from(place);
            let id =
                mesh.add_obstacle(&Obstacle::rotated_box([x, -50.0], [1.0, 1.0], 0.0)).unwrap();
            mesh.remove_obstacle(id).unwrap();
        }
    };
    churn(0..1000);
    let growth = measure(|| churn(1000..1_001_000)).bytes_max;
    assert!(growth < 16_384, "{growth} bytes");
}

#[test]
fn gameplay_queries_allocate_nothing() {
    let (mut mesh, mut query, mut draped) = (forest(), Query::new(), Vec::new());
    mesh.add_obstacle(&Obstacle::circle([20.0, 20.0], 9.0).painting(Area(1))).unwrap();
    mesh.add_obstacle(&Obstacle::circle([45.0, 30.0], 5.0).painting(Area(2))).unwrap();
    let teleport = OffMeshLink::new([2.5, 0.0, 2.5], [40.5, 0.0, 50.5]);
    mesh.add_off_mesh_link(&OffMeshLink { cost: Some(1.0), ..teleport }).unwrap();
    let shut = Filter::new().excluding(Area(2));
    let filters = [Filter::new(), shut.clone(), shut.costing(Area(1), 4.0).unwrap()];
    let options = PathOptions { closest: true, ..Default::default() };
    let count = allocations_once_warm(|| {
        let mut rng = fastrand::Rng::with_seed(1);
        for filter in filters.iter().cycle().take(18) {
            query.set_filter(filter);
            let at = query.random_point(&mesh, || rng.f64()).unwrap().unwrap();
            let goals = [(); 2].map(|()| [rng.f64() * 64.0, 0.0, rng.f64() * 64.0]);
            assert!(query.raycast(&mesh, at, goals[0]).unwrap().is_some());
            assert!(query.slide(&mesh, at, goals[0]).unwrap().is_some());
            assert!(query.nearest_wall(&mesh, at, 9.0).unwrap().is_some());
            assert!(!query.walls(&mesh, at, 9.0).unwrap().is_empty());
            assert!(!query.polygons_around(&mesh, at, 9.0).unwrap().is_empty());
            assert!(!query.polygons_in_box(&mesh, at.position(), goals[0]).unwrap().is_empty());
            assert!(!query.reachable(&mesh, at, 9.0).unwrap().is_empty());
            assert!(query.random_point_around(&mesh, at, 9.0, || rng.f64()).unwrap().is_some());
            let path = query.path_with(&mesh, at, goals, &options).unwrap().path().unwrap();
            mesh.drape(path, &mut draped).unwrap();
            query.begin(&mesh, at, goals, &options).unwrap();
            while query.resume(&mesh, 50).unwrap().is_none() {}
        }
    });
    assert_eq!(count, 0);
}

#[test]
fn chasing_ranges_with_several_filters_allocates_nothing() {
    let (mut mesh, mut query) = (forest(), Query::new());
    mesh.add_obstacle(&Obstacle::circle([20.0, 20.0], 9.0).painting(Area(1))).unwrap();
    mesh.add_obstacle(&Obstacle::circle([35.0, 30.0], 5.0).painting(Area(2))).unwrap();
    let hut = mesh.add_obstacle(&Obstacle::rotated_box([50.0, 50.0], [2.0, 1.0], 0.4)).unwrap();
    let muddy = Filter::new().costing(Area(1), 4.0).unwrap();
    let mut followers = [None, Some(muddy.clone()), Some(muddy.excluding(Area(2)))].map(|filter| {
        let mut follower = Follower::new();
        follower.set_filter(filter.as_ref());
        follower
    });
    let count = allocations_once_warm(|| {
        for frame in 0..40 {
            let circle = Goal::within([40.0 + 0.1 * f64::from(frame), 0.0, 45.0], 3.0);
            for follower in &mut followers {
                let goal = if frame < 30 { circle } else { Goal::beside(hut, 1.0) };
                follower.set_goal(&mesh, goal).unwrap();
                follower.update(&mesh, &mut query, [0.5, 0.0, 0.5]).unwrap();
                assert!(follower.is_complete());
            }
        }
    });
    assert_eq!(count, 0);
}

#[test]
fn distance_fields_allocate_nothing() {
    let (mut mesh, mut field) = (forest(), DistanceField::new());
    mesh.add_obstacle(&Obstacle::circle([20.0, 20.0], 9.0).painting(Area(1))).unwrap();
    mesh.add_off_mesh_link(&OffMeshLink::new([2.5, 0.0, 2.5], [40.5, 0.0, 50.5])).unwrap();
    let filters = [Filter::new(), Filter::new().costing(Area(1), 4.0).unwrap()];
    let goals = [Goal::within([40.0, 0.0, 45.0], 3.0), [60.5, 0.0, 2.5].into()];
    let count = allocations_once_warm(|| {
        for filter in &filters {
            field.begin(&mesh, goals, filter).unwrap();
            for from in (0..28).map(|k| [0.5 + 2.0 * f64::from(k), 0.0, 20.0]) {
                while !field.resume_towards(from, 50).unwrap() {}
                assert!(!field.path(from).unwrap().path().unwrap().corridor().is_empty());
                assert!(field.sample(from).unwrap().is_some());
            }
            field.clear();
        }
    });
    assert_eq!(count, 0);
}

#[test]
fn steps_of_a_crowd_allocate_nothing() {
    let (mesh, mut crowd) = (forest(), Crowd::new());
    let options = AgentOptions { radius: Some(0.2), speed: 2.0, ..Default::default() };
    let homes = Vec::from_iter((0..40).map(|z| [0.5, 0.0, 0.5 + f64::from(z)]));
    let ids = Vec::from_iter(homes.iter().map(|&it| crowd.add_agent(&mesh, it, &options).unwrap()));
    let mut round_trip = || {
        // They share a field on the way out, and each has a search of its own on the way home.
        for is_outward in [true, false] {
            for (&id, &home) in ids.iter().zip(&homes) {
                crowd
                    .set_goal(&mesh, id, if is_outward { [8.5, 0.0, 20.5] } else { home })
                    .unwrap();
            }
            (0..600).for_each(|_| crowd.step(&mesh, 0.04).unwrap());
            assert!(crowd.agents().all(|it| it.state == AgentState::Arrived));
        }
    };
    // Each agent's lists grow until they have held its longest path and its thickest jam.
    let counts = [(); 8].map(|()| measure(&mut round_trip).count_total);
    assert!(counts[0] > 0 && counts[3..].contains(&0), "{counts:?}");
}
