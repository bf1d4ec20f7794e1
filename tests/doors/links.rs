//! Off-mesh links that are switched and moved under their handles.

use fastrand::Rng;
use navtile::{
    Area, BakeOptions, DVec3, DoorState, Filter, Grid, Guidance, Mesh, OffMeshLink, Outcome,
    PathOptions, Query,
};
use navtile_testing::bake::{bake_mesh, bake_tiles, tiles_of};
use navtile_testing::scene::Soup;

use crate::followers::Agent;
use crate::{KEY, any_state, assert_same_cost, at, cost, holding, lets_through, two_rooms};

/// The links are surveyed with the floor, and the floor is large enough for landmarks. The oracle is
/// a mesh with no index, to which just the usable links are added afresh.
#[test]
fn paths_are_those_of_a_mesh_with_just_the_open_links_where_they_now_are() {
    const SIZE: usize = 96;
    let rng = &mut Rng::with_seed(1);
    // The long walls make a link worth far more than its span.
    let is_wall = |x: usize, z: usize| x % 24 == 23 && (z + x / 24 % 2 * 4) % SIZE >= 4;
    let is_post = |x: usize, z: usize| Rng::with_seed((x * SIZE + z) as u64).u8(..9) == 0;
    let grid = Grid::new(SIZE, SIZE, |x, z| !is_wall(x, z) && !is_post(x, z)).unwrap();
    let (settings, tiles) = bake_tiles(grid, &tiles_of(12.0));
    let bare = Mesh::from_tiles_without_index(&settings, tiles.clone()).unwrap();
    let mut mesh = Mesh::from_tiles(&settings, tiles).unwrap();
    assert!(mesh.stats().polygons > 1000);

    let point = |rng: &mut Rng| Query::new().random_point(&bare, || rng.f64()).unwrap().unwrap();
    let any_link = |rng: &mut Rng| OffMeshLink {
        two_way: rng.bool(),
        cost: (rng.u8(..4) == 0).then_some(3.0),
        area: Area(rng.u8(..2)),
        ..OffMeshLink::new(point(rng).position(), point(rng).position())
    };
    let ids = [(); 4].map(|()| mesh.add_off_mesh_link(&any_link(rng)).unwrap());
    mesh.survey();
    let (mut query, mut plain, mut crossings) = (Query::new(), Query::new(), 0);
    for round in 0..120 {
        let id = ids[rng.usize(..ids.len())];
        match rng.u8(..3) {
            0 => mesh.move_off_mesh_link(id, &any_link(rng)).unwrap(),
            _ => mesh.set_off_mesh_link(id, any_state(rng)).unwrap(),
        }
        let has_key = rng.bool();
        let filter = if has_key { holding(KEY) } else { Filter::new() };
        let filter = if round % 5 == 0 { filter.excluding(Area(1)) } else { filter };
        query.set_filter(&filter);
        let mut expected = bare.clone();
        for (id, link) in mesh.off_mesh_links() {
            let state = mesh.off_mesh_door_state(id).unwrap();
            if lets_through(state, has_key) && filter.allows(link.area) {
                expected.add_off_mesh_link(link).unwrap();
            }
        }
        for _ in 0..8 {
            let ends = [(); 2].map(|()| point(rng).position());
            let path = query.path(&mesh, ends[0], ends[1]).unwrap().path();
            crossings += path.map_or(0, |it| it.crossings().len());
            let name = format!("round {round}: {ends:?}");
            assert_same_cost(path.map(|it| it.cost()), cost(&mut plain, &expected, ends), &name);
        }
    }
    assert!(crossings > 100, "{crossings}");
}

#[test]
fn a_lift_that_goes_to_another_storey_is_noticed_though_its_points_in_plan_stay() {
    let floors = [0.0, 4.0, 8.0].into_iter();
    let floors = floors.fold(Soup::default(), |it, y| it.floor([0.0, 20.0], [0.0, 20.0], y));
    let mut mesh = bake_mesh(floors.level(), &BakeOptions::default());
    let lift_to = |y| OffMeshLink::new(at(10.0, 10.0), at(10.0, 10.0).with_y(y));
    let lift = mesh.add_off_mesh_link(&lift_to(4.0)).unwrap();
    let trip_to = |y| [at(3.0, 3.0), DVec3::new(15.0, y, 3.0)];
    let mut agents = [4.0, 8.0].map(|y| Agent::new(&mesh, trip_to(y), &Filter::new()));
    let mut have_ways = |mesh: &Mesh| {
        agents.each_mut().map(|it| it.update(mesh) != Guidance::Waiting(Outcome::Unreachable))
    };
    assert_eq!(have_ways(&mesh), [true, false]);
    let [from, to] = trip_to(4.0);
    let (mut query, mut sliced) = (Query::new(), Query::new());
    let path = query.path(&mesh, from, to).unwrap().path().unwrap();
    sliced.begin(&mesh, from, [to], &PathOptions::default()).unwrap();

    mesh.move_off_mesh_link(lift, &lift_to(8.0)).unwrap();
    assert_eq!(have_ways(&mesh), [false, true]);
    assert!(!mesh.holds(path));
    let mut slices =
        (0..1000).filter_map(|_| sliced.resume(&mesh, 5).unwrap().map(|it| it.path().is_some()));
    assert_eq!(slices.next(), Some(false));

    mesh.set_off_mesh_link(lift, DoorState::Shut).unwrap();
    assert_eq!(have_ways(&mesh), [false, false]);
    mesh.move_off_mesh_link(lift, &lift_to(4.0)).unwrap();
    assert_eq!(have_ways(&mesh), [false, false]);
    mesh.set_off_mesh_link(lift, DoorState::Open).unwrap();
    assert_eq!(have_ways(&mesh), [true, false]);
}

#[test]
fn only_those_search_who_take_a_link_or_could_gain_by_it() {
    let mut mesh = two_rooms();
    let window = OffMeshLink::new(at(19.0, 21.0), at(22.0, 21.0));
    let link = mesh.add_off_mesh_link(&window).unwrap();
    let mut agents =
        [21.0, 36.0].map(|z| Agent::new(&mesh, [at(15.0, z), at(26.0, z)], &Filter::new()));
    let mut check = |mesh: &Mesh, is_taken: bool| {
        assert_eq!(agents.each_mut().map(|it| it.searches(mesh)), [true, false]);
        assert_eq!(agents[0].follower.corners().any(|it| it.1 == Some(link)), is_taken);
    };
    mesh.set_off_mesh_link(link, DoorState::Shut).unwrap();
    check(&mesh, false);
    mesh.set_off_mesh_link(link, DoorState::Open).unwrap();
    check(&mesh, true);
    mesh.move_off_mesh_link(link, &OffMeshLink { cost: Some(100.0), ..window }).unwrap();
    check(&mesh, false);
    mesh.move_off_mesh_link(link, &window).unwrap();
    check(&mesh, true);
}
