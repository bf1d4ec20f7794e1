//! What holds for any doors on any floor, against the oracles and against obstacles.

use fastrand::Rng;
use navtile::{
    Area, BakeOptions, DVec2, DoorState, Filter, Mesh, Obstacle, Outlines, Query, Snapshot,
};
use navtile_testing::bake::{bake_mesh, tiles_of};
use navtile_testing::oracle::visibility::VisibilityGraph;
use navtile_testing::oracle::{Convex, Floor};
use navtile_testing::scene::{Scene, plan, point_on, position, rectangle};

use crate::{KEY, any_state, assert_same_cost, at, cost, holding, lets_through, query_with};

/// The polygons under no door that stops the agent.
fn open_floor(mesh: &Snapshot, has_key: bool) -> Vec<Convex> {
    let is_open = |door| lets_through(mesh.door_state(door).unwrap(), has_key);
    let ids = mesh.tiles().flat_map(|tile| mesh.polygon_ids(tile.coord()));
    let ids = ids.filter(|&id| mesh.doors_over(id).unwrap().all(is_open));
    ids.map(|id| Convex::of(mesh, id)).collect()
}

#[test]
fn open_doors_change_no_floor_no_area_and_no_length() {
    for seed in 0..150 {
        let rng = &mut Rng::with_seed(seed);
        let scene = Scene::any(rng);
        let mut plain = scene.mesh();
        scene.scatter(&mut plain, 3, rng);
        let everywhere = rectangle([-1e3, -1e3, 1e3, 1e3]);
        plain.add_obstacle(&Obstacle::polygon(everywhere).painting(Area(3))).unwrap();
        let mut mesh = plain.clone();
        for _ in 0..6 {
            mesh.add_door(&scene.shape(rng).obstacle(), DoorState::Open).unwrap();
        }
        mesh.validate().unwrap();
        let name = format!("seed {seed}");
        assert_same_cost(Some(mesh.stats().area), Some(plain.stats().area), &name);
        assert!(mesh.tiles().flat_map(|it| it.polygons()).all(|it| it.area == Area(3)), "{name}");
        let (floor, query) = (Floor::of(&plain), &mut Query::new());
        for _ in 0..if plain.stats().polygons > 0 { 10 } else { 0 } {
            let ends = [(); 2].map(|()| position(&mesh, point_on(&floor, mesh.settings(), rng)));
            assert_same_cost(cost(query, &mesh, ends), cost(query, &plain, ends), &name);
        }
    }
}

/// The obstacle also takes the slivers along the walls that it bends. The door takes only those
/// that it reaches into, so it may leave more floor, but none within the radius of its shape.
#[test]
fn a_shut_door_blocks_what_an_obstacle_would() {
    let mut parted = 0;
    for seed in 0..300 {
        let rng = &mut Rng::with_seed(seed);
        let scene = Scene::any(rng);
        let (shape, mut mesh, mut blocked) = (scene.shape(rng), scene.mesh(), scene.mesh());
        mesh.add_door(&shape.obstacle(), DoorState::Shut).unwrap();
        blocked.add_obstacle(&shape.obstacle()).unwrap();
        let (settings, query) = (*mesh.settings(), &mut Query::new());
        let floor = Floor::of(&blocked);
        for _ in 0..if blocked.stats().polygons > 0 { 10 } else { 0 } {
            let ends = [(); 2].map(|()| position(&mesh, point_on(&floor, &settings, rng)));
            let most = cost(query, &blocked, ends);
            let Some(path) = query.path(&mesh, ends[0], ends[1]).unwrap().path() else {
                assert_eq!(most, None, "seed {seed}: {ends:?}");
                parted += 1;
                continue;
            };
            assert!(most.is_none_or(|it| path.length() <= it + 1e-9), "seed {seed}: {ends:?}");
            for leg in path.points().windows(2) {
                let [from, to] = [leg[0], leg[1]].map(|it| DVec2::new(it.x, it.z));
                let least = settings.agent().radius - settings.length_to_world(2.0);
                assert!(shape.clearance(from, to) >= least, "seed {seed}: {leg:?}");
            }
        }
    }
    assert!(parted > 20, "{parted}");
}

#[test]
fn a_door_in_a_narrow_doorway_opens_and_shuts_at_any_angle() {
    for seed in 0..150 {
        let mut rng = Rng::with_seed(seed);
        let along = DVec2::from(libm::sincos(rng.f64() * 7.0));
        let centre = DVec2::new(rng.f64(), rng.f64()) * [12.0, 0.3][seed as usize % 2];
        let place = |[x, z]: [f64; 2]| centre + along * x + along.perp() * z;
        let (mut outlines, depth) = (Outlines::default(), [0.1, 0.1, 1.5][seed as usize % 3]);
        outlines.add_floor(&rectangle([-4.0, -4.0, 4.0, 4.0]).map(place), &[]).unwrap();
        for wall in [[-5.0, -depth, -0.55, depth], [0.55, -depth, 5.0, depth]] {
            outlines.add_obstacle(&rectangle(wall).map(place), &[]).unwrap();
        }
        let mut mesh = bake_mesh(outlines, &BakeOptions { radius: Some(0.4), ..tiles_of(12.0) });
        let ends = [[0.0, -3.0], [0.0, 3.0]].map(place).map(|it| at(it.x, it.y));
        let (query, name) = (&mut Query::new(), format!("seed {seed}"));
        let before = cost(query, &mesh, ends);
        assert!(before.is_some(), "{name}");
        // The leaf stops short of both jambs, and only the agent's radius closes the gaps.
        let leaf = Obstacle::wall(place([-0.2, 0.0]), place([0.2, 0.0]), 0.02 + 0.3 * rng.f64());
        let door = mesh.add_door(&leaf, DoorState::Locked(KEY)).unwrap();
        for _ in 0..2 {
            assert_eq!(cost(query, &mesh, ends), None, "{name}");
            assert_same_cost(cost(&mut query_with(&holding(KEY)), &mesh, ends), before, &name);
            let puddle = Obstacle::circle(place([0.0, rng.f64()]), 0.6);
            mesh.add_obstacle(&puddle.painting(Area(3))).unwrap();
        }
        mesh.set_door(door, DoorState::Open).unwrap();
        assert_same_cost(cost(query, &mesh, ends), before, &name);
    }
}

/// The same queries serve throughout, so anything that they keep from one state would show.
#[test]
fn every_query_sees_just_the_open_floor_as_states_and_keys_change() {
    let mut counts = [0; 2];
    for seed in 0..60 {
        let rng = &mut Rng::with_seed(seed);
        let scene = Scene::any(rng);
        let mut mesh = match seed % 2 {
            0 => scene.mesh(),
            _ => {
                let loaded = scene.mesh();
                Mesh::from_tiles_without_index(loaded.settings(), loaded.tiles().cloned()).unwrap()
            }
        };
        let doors = [(); 5].map(|()| scene.shape(rng).obstacle());
        let doors = doors.map(|shape| mesh.add_door(&shape, DoorState::Open).unwrap());
        for _ in 0..4 {
            mesh.add_obstacle(&scene.shape(rng).obstacle().painting(Area(1))).unwrap();
        }
        let [mut query, mut weighted] = [Query::new(), Query::new()];
        for round in 0..4 {
            let (has_key, name) = (round == 1 || round == 2, format!("seed {seed}, round {round}"));
            if round % 2 == 0 {
                doors.iter().for_each(|&id| mesh.set_door(id, any_state(rng)).unwrap());
            }
            let filter = if has_key { holding(KEY) } else { Filter::new() };
            query.set_filter(&filter);
            weighted.set_filter(&filter.clone().costing(Area(1), 4.0).unwrap());
            let polygons = open_floor(&mesh, has_key);
            if polygons.is_empty() {
                continue;
            }
            let floor = Floor::new(polygons);
            let graph = VisibilityGraph::new(&floor);
            for _ in 0..8 {
                let [from, to] = [(); 2].map(|()| point_on(&floor, mesh.settings(), rng));
                let ends = [from, to].map(|end| position(&mesh, end));
                let shortest = graph.shortest(&floor, from, to);
                let shortest = shortest.map(|it| mesh.settings().length_to_world(it));
                counts[usize::from(shortest.is_some())] += 1;
                assert_same_cost(cost(&mut query, &mesh, ends), shortest, &name);

                let dear = weighted.path(&mesh, ends[0], ends[1]).unwrap().path();
                assert_eq!(dear.is_some(), shortest.is_some(), "{name}");
                for leg in dear.into_iter().flat_map(|it| it.points().windows(2)) {
                    assert!(floor.sees(plan(&mesh, leg[0]), plan(&mesh, leg[1])), "{name}");
                }

                let ray = query.raycast(&mesh, ends[0], ends[1]).unwrap().unwrap();
                assert_eq!(ray.hit.is_none(), floor.sees(from, to), "{name}: {ends:?}");
                let slid = query.slide(&mesh, ends[0], ends[1]).unwrap().unwrap().end;
                let near = query.random_point_around(&mesh, ends[0], 1e4, || rng.f64()).unwrap();
                for end in near.into_iter().chain([slid]) {
                    let islands = floor.islands_at(plan(&mesh, end.position()));
                    assert!(!islands.is_disjoint(&floor.islands_at(from)), "{name}: {ends:?}");
                }

                let share = rng.f64();
                let drawn = query.random_point(&mesh, || share).unwrap().unwrap().position();
                let fresh = query_with(&filter).random_point(&mesh, || share).unwrap().unwrap();
                assert_eq!(drawn, fresh.position(), "{name}");
                let spot = scene.spot(rng);
                let nearest = query.nearest(&mesh, at(spot.x, spot.y), 1e4).unwrap().unwrap();
                for found in [drawn, nearest.position()] {
                    assert!(floor.contains(plan(&mesh, found)), "{name}");
                }
            }
        }
    }
    assert!(counts[0] > 100 && counts[1] > 100, "{counts:?}");
}

#[test]
fn the_order_of_doors_and_loads_never_shows() {
    for seed in 0..80 {
        let rng = &mut Rng::with_seed(seed);
        let scene = Scene::any(rng);
        let mut doors = [(); 7].map(|()| (scene.shape(rng).obstacle(), any_state(rng)));
        doors[1].0 = doors[0].0.clone();
        let (mut fresh, mut mesh) = (scene.mesh(), scene.mesh());
        doors.iter().for_each(|(shape, state)| _ = fresh.add_door(shape, *state).unwrap());

        let unloaded = scene.unload_some(&mut mesh, rng);
        rng.shuffle(&mut doors);
        for (shape, state) in &doors {
            let passing = mesh.add_door(&scene.shape(rng).obstacle(), any_state(rng)).unwrap();
            let id = mesh.add_door(&scene.shape(rng).obstacle(), any_state(rng)).unwrap();
            mesh.set_door(id, *state).unwrap();
            mesh.move_door(id, shape).unwrap();
            mesh.remove_door(passing).unwrap();
        }
        unloaded.into_iter().for_each(|coord| scene.load(&mut mesh, coord));
        assert!(mesh.tiles().eq(fresh.tiles()), "seed {seed}");
        assert_eq!(mesh.digest(), fresh.digest(), "seed {seed}");

        let ids = Vec::from_iter(mesh.doors().map(|(id, ..)| id));
        ids.into_iter().for_each(|id| mesh.remove_door(id).unwrap());
        assert_eq!(mesh.digest(), scene.mesh().digest(), "seed {seed}");
    }
}
