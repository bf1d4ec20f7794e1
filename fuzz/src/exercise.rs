//! Puts what a reader accepted to every use. A call may refuse, but must not panic or hang.

use std::sync::Arc;

use fastrand::Rng;
use navtile::{
    Area, DVec2, DVec3, Filter, Follower, Guidance, Interest, Mesh, Obstacle, OffMeshLink,
    PathOptions, Planner, Query, Route, Snapshot, StreamOptions, Streamer, World,
};

/// A position on a polygon, often on its edge or corner, and sometimes a little off.
pub fn place(mesh: &Snapshot, rng: &mut Rng) -> DVec3 {
    let tiles = Vec::from_iter(mesh.tiles().filter(|tile| !tile.is_empty()));
    let Some(tile) = rng.choice(tiles) else { return DVec3::ZERO };
    let polygon = mesh.polygon_ids(tile.coord()).nth(rng.usize(..tile.polygons().len()));
    let corners = Vec::from_iter(mesh.corners(polygon.unwrap()).unwrap());
    let [a, b, c] = [(); 3].map(|()| *rng.choice(&corners).unwrap());
    match rng.u8(..5) {
        0 => a,
        1 => a.midpoint(b),
        2 => a + (DVec3::new(rng.f64(), rng.f64(), rng.f64()) - 0.5) * mesh.settings().step() * 5.0,
        _ => a.lerp(b, rng.f64()).lerp(c, rng.f64()),
    }
}

/// An obstacle or a painted volume of any shape, on the floor.
pub fn obstacle(mesh: &Snapshot, rng: &mut Rng) -> Obstacle {
    let (at, size) = (place(mesh, rng), mesh.settings().tile_size() * rng.f64() / 3.0);
    let (centre, reach) = (DVec2::new(at.x, at.z), DVec2::new(size, size * rng.f64()));
    let shape = match rng.u8(..4) {
        0 => Obstacle::circle(centre, size),
        1 => Obstacle::rotated_box(centre, reach, rng.u8(..3).into()),
        2 => Obstacle::wall(centre, centre + 4.0 * reach, size / 4.0),
        _ => Obstacle::polygon([centre, centre + reach, centre + reach.perp()]),
    };
    match rng.u8(..4) {
        0 => shape.painting(Area(rng.u8(..3))),
        1 => shape.between(at.y + mesh.settings().agent().height * (rng.f64() - 0.25), f64::MAX),
        _ => shape,
    }
}

/// Queries a mesh, edits it under a follower, and finds it as it was once the edits are undone.
pub fn mesh(mesh: &mut Mesh, rng: &mut Rng) {
    let (digest, mut query, mut follower) = (mesh.digest(), Query::new(), Follower::new());
    let (mut at, mut obstacles) = (place(mesh, rng), Vec::new());
    _ = follower.set_goal(mesh, place(mesh, rng));
    for _ in 0..3 {
        queries(mesh, &mut query, rng);
        for _ in 0..4 {
            at = match follower.update(mesh, &mut query, at) {
                Ok(Guidance::Walk(corner)) => at.lerp(corner, (2.0 * rng.f64()).min(1.0)),
                Ok(Guidance::OffMeshLink { .. }) => follower.take_off_mesh_link().unwrap(),
                _ => place(mesh, rng),
            };
        }
        obstacles.extend(mesh.add_obstacle(&obstacle(mesh, rng)));
        if rng.u8(..3) == 0 {
            let link = OffMeshLink::new(place(mesh, rng), place(mesh, rng));
            _ = mesh.add_off_mesh_link(&OffMeshLink { cost: rng.bool().then_some(0.0), ..link });
        }
    }
    mesh.validate().unwrap();
    obstacles.into_iter().for_each(|id| mesh.remove_obstacle(id).unwrap());
    assert_eq!(mesh.digest(), digest);
}

fn queries(mesh: &Snapshot, query: &mut Query, rng: &mut Rng) {
    query.set_filter(&match rng.u8(..4) {
        0 => Filter::new().excluding(Area(1)),
        1 => Filter::new().costing(Area(1), 3.0).unwrap(),
        _ => Filter::new(),
    });
    let [a, b, c] = [(); 3].map(|()| place(mesh, rng));
    let reach = mesh.settings().tile_size() * rng.f64();
    let [clearance, variation] = [(); 2].map(|()| reach * f64::from(rng.u8(..2)) / 8.0);
    let eased = PathOptions { closest: true, clearance, variation, ..PathOptions::default() };
    for (goals, options) in [(&[b][..], PathOptions::default()), (&[b, c], eased)] {
        let outcome = query.path_with(mesh, a, goals.iter().copied(), &options);
        if let Some(path) = outcome.ok().and_then(|outcome| outcome.path()) {
            let is_finite =
                path.cost().is_finite() && path.points().iter().all(|it| it.is_finite());
            assert!(is_finite, "{a} to {goals:?}: {path:?}");
            _ = mesh.drape(path, &mut Vec::new());
        }
    }
    _ = mesh.nearest(a.midpoint(b), reach);
    _ = query.raycast(mesh, a, b);
    _ = query.slide(mesh, b, c);
    _ = query.walls(mesh, a, reach);
    _ = query.nearest_wall(mesh, b, reach);
    _ = query.reachable(mesh, c, reach);
    _ = query.polygons_in_box(mesh, a, b);
    _ = query.polygons_within(mesh, a, &[a, b, c]);
    _ = query.random_point(mesh, || rng.f64());
    _ = query.random_point_around(mesh, c, reach, || rng.f64());
}

/// Streams a world round an agent that follows a long route, between places of the mesh `whole`.
pub fn journey(world: &Arc<World>, whole: &Snapshot, rng: &mut Rng) {
    let options = StreamOptions { threads: 0, memory: 1 << rng.u8(12..24), ..Default::default() };
    let mut streamer = Streamer::new(Arc::clone(world), &options).unwrap();
    let (mut mesh, mut planner) = (Mesh::for_world(world), Planner::new(Arc::clone(world)));
    let (mut at, mut route) = (place(whole, rng), Route::new(place(whole, rng)));
    for _ in 0..4 {
        match planner.follow(&mesh, &mut route, at).map(|outcome| outcome.path()) {
            Ok(Some(path)) => at = *path.points().last().unwrap(),
            _ if rng.u8(..4) == 0 => _ = mesh.add_obstacle(&obstacle(whole, rng)),
            _ => {}
        }
        streamer.prefetch(route.tiles().take(2));
        _ = streamer.settle(&mut mesh, &[Interest::new(at, world.settings().step())]);
    }
    mesh.validate().unwrap();
}
