//! Off-mesh links and excluded areas, against a visibility graph.

use navtile::{
    Area, DVec3, Fine, Heights, Mesh, OffMeshLink, OffMeshState, Outcome, Path, Query, TileCoord,
};
use navtile_testing::oracle::Floor;
use navtile_testing::oracle::visibility::VisibilityGraph;
use navtile_testing::scene::{block, lattice, open_floor, plan, point_on, position, tile};

use crate::stage::{DOOR, Stage, storeys};

/// Adds jumps, dear links and teleports, some with an end on excluded floor.
pub fn add_links(stage: &mut Stage, count: u64) -> Vec<OffMeshLink> {
    let (whole, Stage { mesh, rng, .. }) = (Floor::of(&stage.mesh), stage);
    Vec::from_iter((0..count).map(|user| {
        let [from, to] = [(); 2].map(|()| position(mesh, point_on(&whole, mesh.settings(), rng)));
        let costs = [None, None, Some(0.0), Some(from.distance(to) * 2.0 * rng.f64())];
        let area = if rng.u8(..5) == 0 { DOOR } else { Area::GROUND };
        let link =
            OffMeshLink { from, to, two_way: rng.bool(), cost: costs[rng.usize(..4)], area, user };
        let id = mesh.add_off_mesh_link(&link).unwrap();
        assert_eq!(mesh.off_mesh_state(id), Ok(OffMeshState::Attached));
        link
    }))
}

/// Walks a path, and gives its cost in sub-steps.
pub fn walk(stage: &Stage, links: &[OffMeshLink], path: &Path, case: &str) -> f64 {
    let (mut cost, mut length) = (0.0, 0.0);
    for (index, leg) in path.points().windows(2).enumerate() {
        let span = leg[0].distance(leg[1]);
        length += span;
        cost += match path.crossings().iter().find(|it| it.point == index) {
            Some(crossing) => {
                let link = links[crossing.user as usize];
                let is_back = link.two_way && leg == [link.to, link.from];
                assert!(leg == [link.from, link.to] || is_back, "{case}: {path:?}");
                link.cost.unwrap_or(span)
            }
            None => {
                let [a, b] = [leg[0], leg[1]].map(|at| plan(&stage.mesh, at));
                assert!(stage.floor.sees(a, b), "{case}: {path:?}");
                assert!(a != b || path.points().len() == 2, "{case}: {path:?}");
                span
            }
        };
    }
    assert!((length - path.length()).abs() < 1e-6, "{case}");
    stage.fine(cost)
}

#[test]
fn paths_equal_a_visibility_graph_with_the_links_added() {
    let mut crossings = 0;
    for mut stage in Stage::all(120) {
        let count = stage.seed % 5;
        let links = add_links(&mut stage, count);
        stage.mesh.validate().unwrap();
        let ends = links.iter().flat_map(|link| [link.from, link.to]);
        let mut points = Vec::from_iter(ends.map(|at| plan(&stage.mesh, at)));
        points.extend((0..5).map(|_| stage.point().0));
        let (floor, graph) = (&stage.floor, VisibilityGraph::new(&stage.floor));
        let on_foot = |a: Fine, b: Fine| {
            let way = (floor.contains(a) && floor.contains(b)).then(|| graph.shortest(floor, a, b));
            way.flatten().unwrap_or(f64::INFINITY)
        };
        let row = |&a| Vec::from_iter(points.iter().map(|&b| on_foot(a, b)));
        let walks = Vec::from_iter(points.iter().map(row));
        let mut hops = Vec::new();
        for (i, link) in links.iter().enumerate() {
            let (a, b) = (2 * i, 2 * i + 1);
            let cost = stage.fine(link.cost.unwrap_or(link.from.distance(link.to)));
            if stage.query.filter().allows(link.area) && walks[a][a] + walks[b][b] == 0.0 {
                hops.extend([(a, b, cost)].into_iter().chain(link.two_way.then_some((b, a, cost))));
            }
        }
        let usable = Vec::from_iter((0..points.len()).filter(|&i| walks[i][i] == 0.0));
        for &from in &usable {
            // A walk goes on only after a link, so that none passes a pinch at a link's end.
            let mut costs = walks[from].clone();
            for &(a, b, cost) in hops.iter().cycle().take(hops.len() * hops.len()) {
                let landed = costs[a] + cost;
                costs.iter_mut().zip(&walks[b]).for_each(|(it, on)| *it = it.min(landed + on));
            }
            for &to in &usable {
                let [start, goal] = [from, to].map(|i| position(&stage.mesh, points[i]));
                let case = format!("{}: {start} to {goal}", stage.seed);
                let path = stage.query.path(&stage.mesh, start, goal).unwrap().path().cloned();
                assert_eq!(path.is_some(), costs[to].is_finite(), "{case}");
                let Some(path) = path else { continue };
                assert_eq!([path.points()[0], *path.points().last().unwrap()], [start, goal]);
                for cost in [walk(&stage, &links, &path, &case), stage.fine(path.cost())] {
                    assert!((cost - costs[to]).abs() < 1e-4, "{case}: {cost} for {}", costs[to]);
                }
                assert!(path.is_cheapest() && stage.mesh.holds(&path), "{case}");
                let mut draped = Vec::new();
                stage.mesh.drape(&path, &mut draped).unwrap();
                assert_eq!(draped, path.points(), "{case}");
                crossings += path.crossings().len();
            }
        }
    }
    assert!(crossings > 1000, "{crossings}");
}

#[test]
fn the_order_of_links_and_loads_never_shows() {
    for mut stage in Stage::all(60) {
        let count = if stage.seed % 8 == 0 { 60 } else { 6 };
        let mut links = add_links(&mut stage, count);
        // Twins differ only in their number.
        links.push(OffMeshLink { user: 99, ..links[0] });
        stage.mesh.add_off_mesh_link(&links[links.len() - 1]).unwrap();
        if stage.seed % 4 == 1 {
            stage.set_costs();
        }
        let mut other = Mesh::for_world(&stage.scene.world);
        stage.mesh.obstacles().for_each(|(_, it)| _ = other.add_obstacle(it).unwrap());
        let mut coords = Vec::from_iter(stage.scene.world.coords());
        stage.rng.shuffle(&mut coords);
        stage.rng.shuffle(&mut links);
        for coord in coords {
            stage.scene.load(&mut other, coord);
            links.pop().map(|link| other.add_off_mesh_link(&link).unwrap());
        }
        links.iter().for_each(|link| _ = other.add_off_mesh_link(link).unwrap());
        stage.unloaded.iter().for_each(|&coord| _ = other.remove_tile(coord));
        other.validate().unwrap();
        for _ in 0..20 {
            let (from, to, rng) = (stage.point().1, stage.point().1, stage.rng.fork());
            let [first, second] = [&stage.mesh, &other].map(|mesh| {
                let mut rng = rng.clone();
                let drawn = stage.query.random_point(mesh, || rng.f64()).unwrap().unwrap();
                let path = stage.query.path(mesh, from, to).unwrap().path().map(|path| {
                    let users = Vec::from_iter(path.crossings().iter().map(|it| it.user));
                    let tiles = Vec::from_iter(path.corridor().iter().map(|id| id.tile()));
                    (path.points().to_vec(), path.cost(), users, tiles)
                });
                (drawn.position(), path)
            });
            assert_eq!(first, second, "{}", stage.seed);
        }
    }
}

#[test]
fn a_link_over_four_tiles_works_exactly_while_both_ends_are_loaded() {
    let settings = lattice(8, 0.0);
    let tiles =
        [0, 1, 2, 3].map(|x| tile(&settings, [x, 0], &[(Heights::level(0), &[[1, 1, 7, 7]])]));
    let [from, to] = [[4.0, 0.0, 4.0], [28.0, 0.0, 4.0]];
    let orders = (0..256).map(|code| [0, 2, 4, 6].map(|shift| code >> shift & 3));
    for order in orders.filter(|order| (0..4).all(|x| order.contains(&x))) {
        let (mut mesh, mut query) = (Mesh::new(&settings), Query::new());
        let id = mesh.add_off_mesh_link(&OffMeshLink::new(from, to)).unwrap();
        for x in order.into_iter().chain(order) {
            if mesh.remove_tile(tiles[x].coord()).is_none() {
                mesh.insert_tile(tiles[x].clone()).unwrap();
            }
            let works = [0, 3].iter().all(|&x| mesh.tile(TileCoord::new(x, 0)).is_some());
            let state = if works { OffMeshState::Attached } else { OffMeshState::NeedsTiles };
            assert_eq!(mesh.off_mesh_state(id), Ok(state));
            match query.path(&mesh, from, to).unwrap() {
                Outcome::Complete(path) => assert!(works && path.length() == 24.0),
                outcome => assert!(!works && outcome == Outcome::NeedsTiles),
            }
            assert_eq!(query.path(&mesh, to, from).unwrap().path(), None);
        }
    }
}

#[test]
fn eight_links_from_one_tiny_tile_all_work_and_so_do_its_portals() {
    let (mut mesh, mut query) = (open_floor(&lattice(2, 0.0), -8..8), Query::new());
    let ends = |i: u8| [[0.2 * f64::from(i), 0.0, 1.0], [f64::from(i) * 4.0 - 15.0, 0.0, 15.0]];
    for (i, [from, to]) in (0..8).map(|i| (i, ends(i))) {
        let link = OffMeshLink { cost: Some(0.0), user: i.into(), ..OffMeshLink::new(from, to) };
        mesh.add_off_mesh_link(&link).unwrap();
    }
    for i in 0..8 {
        let path = query.path(&mesh, [1.0, 0.0, -3.0], ends(i)[1]).unwrap().path().unwrap();
        assert_eq!(Vec::from_iter(path.crossings().iter().map(|it| it.user)), [u64::from(i)]);
    }
    let across = query.path(&mesh, [-1.0, 0.0, 1.0], [3.0, 0.0, 1.0]).unwrap();
    assert_eq!(across.path().unwrap().length(), 4.0);
}

#[test]
fn a_link_with_an_end_in_the_void_is_reported_and_never_taken() {
    let (mut mesh, mut query) = (storeys(), Query::new());
    let [low, high] = [[8.0, 0.0, 8.0], [8.0, 4.0, 8.0]];
    let void = mesh.add_off_mesh_link(&OffMeshLink::new(low, [8.0, 40.0, 8.0])).unwrap();
    assert_eq!(mesh.off_mesh_state(void), Ok(OffMeshState::OffMesh));
    assert_eq!(query.path(&mesh, low, high), Ok(Outcome::Unreachable));
    assert!(mesh.add_off_mesh_link(&OffMeshLink::new(low, [f64::NAN; 3])).is_err());

    let ladder = mesh.add_off_mesh_link(&OffMeshLink::new(low, high)).unwrap();
    let path = query.path(&mesh, low, high).unwrap().path().unwrap().clone();
    assert_eq!(path.points(), [low, high].map(DVec3::from));
    let lid = mesh.add_obstacle(&block([4.0, 4.0, 12.0, 12.0]).between(4.0, 5.0)).unwrap();
    assert_eq!(mesh.off_mesh_state(ladder), Ok(OffMeshState::OffMesh));
    assert_eq!(query.path(&mesh, low, [20.0, 4.0, 8.0]), Ok(Outcome::Unreachable));
    mesh.remove_obstacle(lid).unwrap();
    let path = query.path(&mesh, low, high).unwrap().path().unwrap().clone();
    assert!(mesh.holds(&path));
    mesh.remove_off_mesh_link(ladder).unwrap();
    assert!(!mesh.holds(&path) && mesh.remove_off_mesh_link(ladder).is_err());
}

#[test]
fn a_way_that_may_go_on_by_a_link_into_an_unloaded_tile_needs_tiles() {
    let (settings, mut query) = (lattice(8, 0.0), Query::new());
    let tiles = [0, 1, 2].map(|x| tile(&settings, [x, 0], &[(Heights::level(0), &[[1, 1, 7, 7]])]));
    let mut mesh = Mesh::from_tiles(&settings, tiles).unwrap();
    let [a, b, c] = [4.0, 12.0, 20.0].map(|x| [x, 0.0, 4.0]);
    for (from, to) in [(a, b), (b, c)] {
        mesh.add_off_mesh_link(&OffMeshLink::new(from, to)).unwrap();
    }
    assert_eq!(query.path(&mesh, a, c).unwrap().path().unwrap().crossings().len(), 2);
    mesh.remove_tile(TileCoord::new(1, 0));
    assert_eq!(query.path(&mesh, a, c), Ok(Outcome::NeedsTiles));
}

#[test]
fn a_draped_path_follows_the_ground_on_both_sides_of_a_link_but_not_under_it() {
    let (settings, whole) = (lattice(16, 0.0), [[0, 0, 16, 16]]);
    let ridge = |x, base: i32| {
        let (near, far) = if x == 0 { (base, base + 16) } else { (base + 16, base) };
        (Heights::plane(16, near, far, near), &whole[..])
    };
    let tiles = [0, 1].map(|x| tile(&settings, [x, 0], &[ridge(x, 0), ridge(x, 64)]));
    let mut mesh = Mesh::from_tiles(&settings, tiles).unwrap();
    let way = [(8.0, 1.0), (16.0, 2.0), (24.0, 1.0), (4.0, 8.5), (16.0, 10.0), (28.0, 8.5)];
    let way = way.map(|(x, y)| DVec3::new(x, y, 8.0));
    mesh.add_off_mesh_link(&OffMeshLink::new(way[2], way[3])).unwrap();
    let (mut query, mut draped) = (Query::new(), Vec::new());
    mesh.drape(query.path(&mesh, way[0], way[5]).unwrap().path().unwrap(), &mut draped).unwrap();
    assert_eq!(draped, way);
}
