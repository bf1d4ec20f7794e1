use navtile::{
    Area, DVec3, Filter, Guidance, Obstacle, OffMeshLink, Outcome, PathOptions, Query, TileCoord,
    Triangles,
};
use navtile_testing::bake::bake_mesh;

use crate::walker::{Walker, gap, round_the_wall};
use crate::{at, grid, walled};

#[test]
fn it_walks_the_shortest_way_on_one_search() {
    let mut walker = round_the_wall();
    assert_eq!(walker.update(), Guidance::Walk(at(20.0, 30.0)));
    let corners = Vec::from_iter(walker.follower.corners().map(|(corner, _)| corner));
    assert_eq!(corners, [at(20.0, 30.0), at(21.0, 30.0), at(31.0, 10.0)]);
    let (end, walked) = walker.walk();
    assert_eq!((end, walker.follower.searches()), (Guidance::Arrived, 1));
    assert!((walked - 1.0 - 2.0 * 500_f64.sqrt()).abs() < 0.2, "{walked}");
}

#[test]
fn a_push_back_round_a_corner_restores_it_and_one_into_a_wall_stops_there() {
    let mut walker = Walker::new(walled(), at(20.2, 30.5), at(31.0, 10.0));
    assert_eq!(walker.update(), Guidance::Walk(at(21.0, 30.0)));
    for position in [at(19.0, 30.5), at(19.0, 29.0), at(22.0, 29.0)] {
        walker.position = position;
        walker.update();
    }
    assert_eq!(
        (walker.position, walker.update()),
        (at(20.0, 29.0), Guidance::Walk(at(20.0, 30.0)))
    );
    assert_eq!(walker.follower.searches(), 1);
    walker.follower.relocate();
    walker.position = at(22.0, 29.0);
    assert_eq!(walker.update(), Guidance::Walk(at(31.0, 10.0)));
}

#[test]
fn a_moving_goal_keeps_the_way_taut_with_few_searches_and_no_allocation() {
    let mut walker = round_the_wall();
    let mut judge = Query::new();
    let track = [at(31.0, 10.0), at(31.0, 38.0), at(5.0, 38.0), at(31.0, 38.0), at(31.0, 10.0)];
    let mut lap = || {
        for (leg, frame) in track.windows(2).flat_map(|leg| (0..100).map(move |it| (leg, it))) {
            let goal = leg[0].lerp(leg[1], f64::from(frame) / 100.0);
            walker.follower.set_goal(&walker.mesh, goal).unwrap();
            walker.update();
            let path = judge.path(&walker.mesh, walker.position, goal).unwrap().path().unwrap();
            let corners = walker.follower.corners().map(|(corner, _)| corner);
            assert!(corners.eq(path.points()[1..].iter().copied()), "for {goal}");
        }
    };
    lap();
    lap();
    assert_eq!(allocation_counter::measure(lap).count_total, 0);
    assert!(walker.follower.searches() < 60, "{}", walker.follower.searches());
}

#[test]
fn only_a_change_on_its_way_costs_a_search_and_a_shut_way_is_tried_again() {
    let mut walker = round_the_wall();
    walker.update();
    walker.mesh.add_obstacle(&Obstacle::circle([3.0, 36.0], 1.0)).unwrap();
    walker.update();
    assert_eq!(walker.follower.searches(), 1);
    let plug = walker.mesh.add_obstacle(&gap()).unwrap();
    assert_eq!(walker.walk(), (Guidance::Waiting(Outcome::Unreachable), 0.0));
    walker.follower.set_options(&PathOptions { closest: true, ..Default::default() }).unwrap();
    assert_eq!(walker.walk().0, Guidance::Waiting(Outcome::Unreachable));
    assert!(walker.position.distance(at(20.0, 10.0)) < 0.1 && !walker.follower.is_complete());
    walker.mesh.remove_obstacle(plug).unwrap();
    assert_eq!(walker.walk().0, Guidance::Arrived);
}

#[test]
fn it_waits_for_a_door_and_for_tiles() {
    let mut walker = round_the_wall();
    walker.mesh.add_obstacle(&gap().painting(Area(7))).unwrap();
    walker.update();
    walker.query.set_filter(&Filter::new().excluding(Area(7)));
    assert_eq!(walker.update(), Guidance::Waiting(Outcome::Unreachable));
    walker.query.set_filter(&Filter::new());
    for (tile, guidance) in [(3, Guidance::Waiting(Outcome::NeedsTiles)), (1, Guidance::Lost)] {
        let tile = walker.mesh.remove_tile(TileCoord::new(tile, 1)).unwrap();
        assert_eq!(walker.update(), guidance);
        walker.mesh.insert_tile(tile).unwrap();
        assert_eq!(walker.update(), Guidance::Walk(at(20.0, 30.0)));
    }
}

#[test]
fn it_walks_on_to_the_closest_point_as_tiles_arrive() {
    for frames_before in 0..30 {
        let mut walker = Walker::new(grid(|_, _| true), at(1.0, 4.0), at(39.0, 4.0));
        walker.follower.set_options(&PathOptions { closest: true, ..Default::default() }).unwrap();
        let mut column = |x| [0, 1, 2, 3, 4].map(|z| walker.mesh.remove_tile(TileCoord::new(x, z)));
        let [near, _] = [column(1), column(2)];
        for _ in 0..frames_before {
            if let Guidance::Walk(corner) = walker.update() {
                walker.position = walker.position.move_towards(corner, 0.3);
            }
        }
        near.into_iter().for_each(|tile| walker.mesh.insert_tile(tile.unwrap()).unwrap());
        assert_eq!(walker.walk().0, Guidance::Waiting(Outcome::NeedsTiles));
        assert!(walker.position.distance(at(16.0, 4.0)) < 0.1, "it stops at {}", walker.position);
    }
}

#[test]
fn it_reports_a_link_and_notices_one_come_and_go() {
    let mut walker = round_the_wall();
    walker.mesh.add_obstacle(&gap()).unwrap();
    let jump = OffMeshLink { user: 9, ..OffMeshLink::new(at(19.0, 12.0), at(22.0, 12.0)) };
    for stays in [false, true] {
        assert_eq!(walker.update(), Guidance::Waiting(Outcome::Unreachable));
        assert_eq!(walker.follower.take_off_mesh_link(), None);
        let link = walker.mesh.add_off_mesh_link(&jump).unwrap();
        assert_eq!(walker.walk().0, Guidance::OffMeshLink { link, user: 9, to: jump.to });
        if !stays {
            walker.mesh.remove_off_mesh_link(link).unwrap();
        }
    }
    walker.position = walker.follower.take_off_mesh_link().unwrap();
    assert_eq!(walker.update(), Guidance::Walk(at(31.0, 10.0)));
}

#[test]
fn it_follows_a_path_from_elsewhere_and_refuses_bad_input() {
    let Walker { mut mesh, mut query, mut follower, position } = round_the_wall();
    let path = query.path(&mesh, position, at(25.0, 5.0)).unwrap().path().unwrap().clone();
    follower.set_path(&mesh, &path).unwrap();
    assert!(follower.set_goal(&mesh, DVec3::NAN).is_err() && follower.set_reach(-1.0).is_err());
    assert!(follower.update(&mesh, &mut query, DVec3::INFINITY).is_err());
    let guidance = follower.update(&mesh, &mut query, at(11.0, 10.0)).unwrap();
    assert_eq!((guidance, follower.searches()), (Guidance::Walk(at(20.0, 30.0)), 0));
    mesh.add_obstacle(&gap()).unwrap();
    assert!(follower.set_path(&mesh, &path).is_err());
    assert_eq!(follower.goal(), Some(at(25.0, 5.0)));
}

#[test]
fn it_leaves_an_obstacle_on_its_own_side_of_a_wall() {
    let mut walker = Walker::new(grid(|x, _| x != 20), at(19.5, 20.0), at(1.0, 1.0));
    walker.update();
    walker.mesh.add_obstacle(&Obstacle::rotated_box([17.0, 20.0], [3.0, 9.0], 0.0)).unwrap();
    walker.update();
    assert_eq!(walker.position, at(14.0, 20.0));
}

#[test]
fn it_leaves_an_obstacle_on_its_own_storey() {
    let corners =
        [0.0, 3.0].map(|y| [[0.0, y, 0.0], [0.0, y, 30.0], [30.0, y, 30.0], [30.0, y, 0.0]]);
    let vertices = Vec::from_iter(corners.as_flattened().iter().map(|&it| DVec3::from(it)));
    let floors =
        Triangles::new(vertices, vec![[0, 1, 2], [0, 2, 3], [4, 5, 6], [4, 6, 7]]).unwrap();
    let upstairs = DVec3::new(15.0, 3.0, 15.0);
    let mut walker =
        Walker::new(bake_mesh(floors, &Default::default()), upstairs, upstairs.with_x(2.0));
    walker.update();
    walker.mesh.add_obstacle(&Obstacle::circle([15.5, 15.0], 8.0).between(3.0, 5.0)).unwrap();
    assert!(walker.mesh.locate(at(15.0, 15.0)).unwrap().is_some());
    walker.update();
    let moved = walker.position - upstairs;
    assert!(moved.y.abs() < 0.2 && (7.5..8.6).contains(&moved.length()), "{moved}");
    assert_eq!(walker.walk().0, Guidance::Arrived);
}
