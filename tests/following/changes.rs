//! Which changes make a follower search again.

use navtile::{
    Area, Batch, Filter, Guidance, Obstacle, ObstacleId, OffMeshLink, Outcome, Path, PathOptions,
    Query,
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
fn it_takes_a_door_soon_after_a_plug_has_rolled_out_of_it() {
    for seed in 0..24 {
        let (mut walker, mut rng) = (at_the_door(), fastrand::Rng::with_seed(seed));
        let (sin, cos) = libm::sincos(7.0 * rng.f64());
        let (radius, speed) = (1.7 + rng.f64(), 0.01 + 0.1 * rng.f64());
        let plug = |gone: f64| Obstacle::circle([20.5 + cos * gone, 10.5 + sin * gone], radius);
        let id = walker.mesh.add_obstacle(&plug(0.0)).unwrap();
        assert_eq!(walker.update(), Guidance::Walk(at(20.0, 30.0)));
        let mut late = 0;
        for frame in 1..(5.0 / speed) as u32 {
            walker.mesh.move_obstacle(id, &plug(speed * f64::from(frame))).unwrap();
            walker.update();
            let best = walker.query.path(&walker.mesh, walker.position, at(31.0, 10.0)).unwrap();
            let is_open = best.path().unwrap().points().iter().all(|point| point.z < 29.0);
            let goes_round = walker.follower.corners().any(|(corner, _)| corner.z > 29.0);
            late = if is_open && goes_round { late + 1 } else { 0 };
            assert!(late <= 15, "seed {seed}, frame {frame}");
        }
        assert!(walker.follower.corners().all(|(corner, _)| corner.z < 29.0), "seed {seed}");
    }
}

#[test]
fn a_barrel_that_rolls_across_its_path_costs_only_repairs() {
    let (mut walker, mut query) = (round_the_wall(), Query::new());
    let barrel = |frame| Obstacle::circle([12.0 + 0.05 * f64::from(frame), 20.0], 1.0);
    let (id, mut most_corners) = (walker.mesh.add_obstacle(&barrel(0)).unwrap(), 0);
    for frame in 1..110 {
        walker.mesh.move_obstacle(id, &barrel(frame)).unwrap();
        walker.update();
        let (mut from, mut length) = (walker.position, 0.0);
        for (corner, _) in walker.follower.corners() {
            assert!(query.raycast(&walker.mesh, from, corner).unwrap().unwrap().hit.is_none());
            length += std::mem::replace(&mut from, corner).distance(corner);
        }
        let best = query.path(&walker.mesh, walker.position, from).unwrap().path().unwrap();
        assert!(length < 1.05 * best.length(), "frame {frame}: {length}");
        most_corners = most_corners.max(walker.follower.corners().len());
    }
    assert!(most_corners > walker.follower.corners().len());
    assert!(walker.follower.searches() <= 2, "{}", walker.follower.searches());
}

#[test]
fn thousands_of_changes_in_one_frame_cost_no_search_and_hide_no_door() {
    let mut walker = at_the_door();
    let pebble = |number: u32, shift: f64| {
        let [x, z] = [number % 40, number / 40].map(|it| 0.1 * f64::from(it));
        Obstacle::circle([0.5 + x + shift, 35.5 + z], 0.3)
    };
    let pebbles = (0..1500).map(|number| pebble(number, 0.0));
    let add_all = |batch: &mut Batch| pebbles.map(|it| batch.add_obstacle(&it)).collect();
    let ids: Vec<ObstacleId> = walker.mesh.batch(add_all).unwrap();
    let shut = walker.mesh.add_obstacle(&door(8.0, 13.0)).unwrap();
    walker.update();
    let shift_all = |walker: &mut Walker, shift: f64| {
        let mut moves = ids.iter().zip(0..).map(|(&id, number)| (id, pebble(number, shift)));
        walker.mesh.batch(|it| moves.try_for_each(|(id, to)| it.move_obstacle(id, &to))).unwrap();
    };
    for shift in [0.3, 0.0, 0.3, 0.0, 0.3, 0.0] {
        shift_all(&mut walker, shift);
        walker.update();
    }
    assert_eq!(walker.follower.searches(), 1);
    walker.mesh.remove_obstacle(shut).unwrap();
    shift_all(&mut walker, 0.3);
    assert_eq!(walker.update(), Guidance::Walk(at(31.0, 10.0)));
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
