//! Which changes make a follower search again.

use navtile::{
    Area, Filter, Guidance, Obstacle, ObstacleId, OffMeshLink, Outcome, Path, PathOptions,
};

use crate::walker::{Walker, gap, round_the_wall};
use crate::{at, grid};

/// A wall with a far gap, and a door from z = 9 to 12 that would more than halve the way.
fn at_the_door() -> Walker {
    Walker::new(
        grid(|x, z| x != 20 || z >= 30 || (9..12).contains(&z)),
        at(10.0, 10.0),
        at(31.0, 10.0),
    )
}

fn door(low: f64, high: f64) -> Obstacle {
    Obstacle::wall([20.5, low], [20.5, high], 0.5)
}

#[test]
fn it_takes_a_door_that_opens_in_any_way() {
    let (straight, round) = (Guidance::Walk(at(31.0, 10.0)), Guidance::Walk(at(20.0, 30.0)));
    let mut walker = at_the_door();
    let crates = [8.0, 9.5, 11.0].map(|z| walker.mesh.add_obstacle(&door(z, z + 1.6)).unwrap());
    assert_eq!(walker.update(), round);
    walker.mesh.batch(|batch| crates.iter().try_for_each(|&id| batch.remove_obstacle(id))).unwrap();
    assert_eq!(walker.update(), straight);

    let shut = Filter::new().excluding(Area(4));
    let paint = walker.mesh.add_obstacle(&door(8.0, 13.0).painting(Area(4))).unwrap();
    for (filter, guidance) in [(&shut, round), (&Filter::new(), straight), (&shut, round)] {
        walker.query.set_filter(filter);
        assert_eq!(walker.update(), guidance);
    }
    walker.mesh.remove_obstacle(paint).unwrap();
    assert_eq!(walker.update(), straight);

    let sliding = walker.mesh.add_obstacle(&door(8.9, 12.1)).unwrap();
    assert_eq!(walker.update(), round);
    walker.mesh.move_obstacle(sliding, &door(9.3, 12.5)).unwrap();
    assert_ne!(walker.update(), round);
}

#[test]
fn it_takes_a_new_link_only_if_that_could_help() {
    let mut walker = round_the_wall();
    walker.update();
    walker.mesh.add_off_mesh_link(&OffMeshLink::new(at(1.0, 38.0), at(5.0, 38.0))).unwrap();
    walker.update();
    assert_eq!(walker.follower.searches(), 1);
    walker.mesh.add_off_mesh_link(&OffMeshLink::new(at(19.0, 12.0), at(22.0, 12.0))).unwrap();
    assert_eq!(walker.update(), Guidance::Walk(at(19.0, 12.0)));
}

#[test]
fn changes_that_neither_block_nor_shorten_its_path_cost_no_search() {
    let mut walker = round_the_wall();
    walker.update();
    walker.mesh.add_obstacle(&Obstacle::rotated_box([10.0, 21.0], [1.5, 1.5], 0.3)).unwrap();
    walker.mesh.add_obstacle(&Obstacle::circle([12.0, 14.0], 2.0).painting(Area(1))).unwrap();
    let barrel = walker.mesh.add_obstacle(&Obstacle::circle([17.5, 13.0], 0.5)).unwrap();
    for frame in 0..20 {
        walker
            .mesh
            .move_obstacle(barrel, &Obstacle::circle([17.5, 13.0 + 0.05 * f64::from(frame)], 0.5))
            .unwrap();
        walker.query.set_filter(&Filter::new().excluding(Area(10 + frame)));
        walker.update();
        assert!(walker.follower.corridor().all(|id| walker.mesh.polygon(id).is_ok()));
    }
    assert_eq!((walker.walk().0, walker.follower.searches()), (Guidance::Arrived, 1));
}

#[test]
fn it_leaves_ground_that_becomes_dear() {
    let mut walker = Walker::new(grid(|_, _| true), at(5.0, 20.0), at(35.0, 20.0));
    walker.mesh.add_obstacle(&Obstacle::circle([20.0, 20.0], 4.0).painting(Area(1))).unwrap();
    assert_eq!(walker.update(), Guidance::Walk(at(35.0, 20.0)));
    walker.query.set_filter(&Filter::new().costing(Area(1), 9.0).unwrap());
    assert_ne!(walker.update(), Guidance::Walk(at(35.0, 20.0)));
}

#[test]
fn a_waiting_follower_ignores_what_moves_in_the_open() {
    let mut walker = round_the_wall();
    walker.mesh.add_obstacle(&gap().painting(Area(2))).unwrap();
    walker.query.set_filter(&Filter::new().excluding(Area(2)));
    let barrel = walker.mesh.add_obstacle(&Obstacle::circle([5.0, 20.0], 0.5)).unwrap();
    for frame in 0..20 {
        walker
            .mesh
            .move_obstacle(barrel, &Obstacle::circle([5.0 + 0.4 * f64::from(frame), 20.0], 0.5))
            .unwrap();
        assert_eq!(walker.update(), Guidance::Waiting(Outcome::Unreachable));
    }
    assert_eq!(walker.follower.searches(), 1);
}

/// A walker whose only way is plugged, with the plug and the partial path.
fn shut_out() -> (Walker, ObstacleId, Path) {
    let mut walker = round_the_wall();
    let plug = walker.mesh.add_obstacle(&gap()).unwrap();
    let options = PathOptions { closest: true, ..PathOptions::default() };
    let outcome =
        walker.query.path_with(&walker.mesh, walker.position, [at(31.0, 10.0)], &options).unwrap();
    let path = outcome.path().unwrap().clone();
    (walker, plug, path)
}

#[test]
fn the_end_of_a_partial_path_is_no_arrival() {
    let (mut walker, plug, path) = shut_out();
    walker.follower.set_path(&walker.mesh, &path).unwrap();
    assert_eq!(walker.walk().0, Guidance::Waiting(Outcome::Unreachable));
    assert!(walker.position.distance(at(20.0, 10.0)) < 0.1);
    walker.mesh.remove_obstacle(plug).unwrap();
    assert_eq!(walker.walk().0, Guidance::Arrived);
    assert!(walker.position.distance(at(31.0, 10.0)) < 0.1);
}

#[test]
fn a_partial_path_that_is_out_of_date_leaves_nobody_waiting() {
    let (mut walker, plug, path) = shut_out();
    walker.mesh.remove_obstacle(plug).unwrap();
    walker.follower.set_path(&walker.mesh, &path).unwrap();
    assert_eq!(walker.walk().0, Guidance::Arrived);
}
