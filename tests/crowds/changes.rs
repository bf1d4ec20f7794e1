//! Crowds on a mesh that changes, with goals that move, under a budget for searches.

use navtile::*;

use crate::yard::{DT, Yard, at};

fn two_gates() -> Yard {
    Yard::grid(|x, z| x != 20 || (8..11).contains(&z) || (33..36).contains(&z))
}

#[test]
fn a_group_turns_from_a_door_that_shuts_and_waits_while_both_are() {
    let mut yard = two_gates();
    let [near, far] = [9.5, 34.5]
        .map(|z| yard.mesh.add_door(&Obstacle::circle([20.5, z], 2.0), DoorState::Open).unwrap());
    yard.add_block(36, at(3.0, 7.0), at(34.0, 9.0));
    yard.run(3.0);
    for door in [near, far] {
        yard.mesh.set_door(door, DoorState::Shut).unwrap();
    }
    yard.run(2.0);
    assert!(yard.crowd.agents().all(|it| it.state == AgentState::Waiting));
    assert_eq!(yard.count(|it| *it == CrowdEvent::NoWay(Outcome::Unreachable)), 36);
    yard.mesh.set_door(far, DoorState::Open).unwrap();
    yard.settle(70.0);
    assert!(yard.crowd.agents().all(|it| it.position.distance(at(34.0, 9.0)) < 3.5));
}

#[test]
fn a_group_that_walks_as_close_as_it_can_comes_to_rest_at_a_shut_gate() {
    let mut yard = Yard::grid(|x, z| x != 20 || (18..22).contains(&z));
    let gate = Obstacle::wall([20.5, 17.0], [20.5, 23.0], 0.2);
    let gate = yard.mesh.add_door(&gate, DoorState::Shut).unwrap();
    let path = PathOptions { closest: true, ..Default::default() };
    let options = AgentOptions { path, ..Default::default() };
    for z in 5..35 {
        yard.add_with(at(10.0, f64::from(z)), Some(at(30.0, 20.0)), &options);
    }
    yard.run(20.0);
    yard.assert_waiting_still(10.0);
    let is_at_gate = |it: CrowdAgent| it.position.distance(at(20.0, 20.0)) < 5.0;
    assert!(yard.crowd.agents().all(is_at_gate));
    yard.mesh.set_door(gate, DoorState::Open).unwrap();
    yard.settle(30.0);
}

#[test]
fn agents_whose_partial_paths_end_at_one_point_come_to_rest() {
    let mut yard = Yard::grid(|x, _| !(20..30).contains(&x));
    let path = PathOptions { closest: true, ..Default::default() };
    let options = AgentOptions { path, ..Default::default() };
    for number in (0..6).map(f64::from) {
        yard.add_with(at(15.0, 17.0 + number), Some(at(32.0 + number, 20.0)), &options);
    }
    yard.run(40.0);
    yard.assert_waiting_still(10.0);
}

#[test]
fn a_range_that_shrinks_during_its_search_is_entered() {
    let mut yard = Yard::grid(|x, z| x % 4 != 2 || z % 4 != 2);
    yard.crowd =
        Crowd::with_options(&CrowdOptions { search_budget: 5, search_budget_per_agent: 0 });
    let (id, centre) = (yard.add_with(at(1.0, 5.0), None, &Default::default()), at(36.0, 32.0));
    for radius in [10.0, 0.5] {
        yard.crowd.set_goal(&yard.mesh, id, Goal::within(centre, radius)).unwrap();
        yard.step();
        assert_eq!(yard.crowd.queued(), 1);
    }
    yard.settle(80.0);
    assert!(yard.agent(id).position.distance(centre) < 0.6);
}

#[test]
fn a_step_may_be_given_an_older_snapshot_than_a_position_was() {
    let mut yard = Yard::open();
    let (id, old) = (yard.add(at(8.0, 8.0), at(38.0, 8.0)), yard.mesh.snapshot());
    for z in [2.0, 4.0, 6.0] {
        yard.mesh.add_obstacle(&Obstacle::circle([4.0, z], 0.4)).unwrap();
    }
    for _ in 0..30 {
        yard.crowd.set_position(&yard.mesh, id, yard.agent(id).position).unwrap();
        yard.crowd.step(&old, DT).unwrap();
    }
    assert!(yard.agent(id).position.distance(at(9.3, 8.0)) < 0.3);
}

#[test]
fn each_agent_keeps_to_its_own_filter() {
    let mut yard = two_gates();
    yard.mesh.add_door(&Obstacle::circle([20.5, 9.5], 2.0), DoorState::Locked(3)).unwrap();
    let with_key =
        AgentOptions { filter: Filter::new().with_key(3).unwrap(), ..Default::default() };
    let keeper = yard.add_with(at(10.0, 9.0), Some(at(30.0, 9.0)), &with_key);
    let stranger = yard.add(at(10.0, 10.0), at(30.0, 10.0));
    yard.run(15.0);
    assert_eq!(yard.agent(keeper).state, AgentState::Arrived);
    assert!(yard.agent(stranger).position.z > 25.0);
}

#[test]
fn all_arrive_while_buildings_rise_on_them_and_barrels_roll() {
    for seed in 0..4 {
        let (mut yard, mut rng) = (two_gates(), fastrand::Rng::with_seed(seed));
        yard.add_block(49, at(3.0, 20.0), at(36.0, 20.0));
        for _ in 0..20 {
            let [from, to] = [(); 2].map(|()| {
                at(1.0 + 18.0 * rng.f64() + 20.0 * f64::from(rng.u8(..2)), 1.0 + 38.0 * rng.f64())
            });
            yard.add(from, to);
        }
        let barrel = yard.mesh.add_obstacle(&Obstacle::circle([0.0, 0.0], 0.5)).unwrap();
        let mut building = yard.mesh.add_obstacle(&Obstacle::circle([0.0, 0.0], 0.5)).unwrap();
        for frame in 0..600 {
            let place = [15.0, 40.0 - 0.06 * f64::from(frame)];
            yard.mesh.move_obstacle(barrel, &Obstacle::circle(place, 0.5)).unwrap();
            if frame % 40 == 0 {
                let victim = yard.crowd.agents().nth(rng.usize(..69)).unwrap().position;
                yard.mesh.remove_obstacle(building).unwrap();
                let house = Obstacle::rotated_box([victim.x, victim.z], [1.5, 1.0], rng.f64());
                building = yard.mesh.add_obstacle(&house).unwrap();
            }
            yard.step();
        }
        yard.mesh.remove_obstacle(building).unwrap();
        yard.settle(70.0);
    }
}

#[test]
fn an_agent_is_lost_while_its_tile_is_unloaded_and_another_waits_for_it() {
    let mut yard = Yard::open();
    let [inside, outside] =
        [at(25.0, 25.0), at(5.0, 22.0)].map(|from| yard.add(from, at(27.0, from.z)));
    yard.run(0.5);
    let (tile, place) =
        (yard.mesh.remove_tile([2, 2].into()).unwrap(), yard.agent(inside).position);
    yard.run(2.0);
    assert_eq!((yard.agent(inside).state, yard.agent(inside).position), (AgentState::Lost, place));
    assert_eq!(yard.agent(outside).state, AgentState::Waiting);
    assert!(yard.events.contains(&(outside, CrowdEvent::NoWay(Outcome::NeedsTiles))));
    yard.mesh.insert_tile(tile).unwrap();
    yard.settle(20.0);
}

#[test]
fn a_small_budget_spreads_the_searches_and_agents_walk_on_meanwhile() {
    let mut yard = Yard::grid(|x, z| x % 4 != 2 || z % 4 != 2);
    yard.crowd =
        Crowd::with_options(&CrowdOptions { search_budget: 150, search_budget_per_agent: 0 });
    let ids = Vec::from_iter(
        (0..30).map(|z| yard.add(at(1.0, 4.0 + f64::from(z)), at(39.0, 39.0 - f64::from(z)))),
    );
    yard.step();
    assert!(yard.crowd.queued() > 20);
    yard.run(3.0);
    assert_eq!(yard.crowd.queued(), 0);
    for (&id, z) in ids.iter().zip(0..) {
        yard.crowd.set_goal(&yard.mesh, id, at(39.0, 1.0 + f64::from(z))).unwrap();
    }
    yard.step();
    assert!(yard.crowd.queued() > 10);
    assert!(yard.crowd.agents().all(|it| it.state == AgentState::Moving));
    yard.settle(60.0);
}

#[test]
fn a_horde_catches_a_quarry_that_runs_round_a_wall() {
    let mut yard = two_gates();
    let ids = yard.add_block(64, at(3.0, 15.0), at(15.0, 20.0));
    let mut quarry = at(15.0, 20.0);
    for corner in [at(18.0, 9.5), at(24.0, 9.5), at(30.0, 25.0)] {
        while quarry != corner {
            quarry = quarry.move_towards(corner, 2.0 * DT);
            ids.iter().for_each(|&id| yard.crowd.set_goal(&yard.mesh, id, quarry).unwrap());
            yard.step();
        }
    }
    yard.settle(40.0);
    assert!(
        yard.crowd.agents().all(|it| it.position.distance(quarry) < 4.5)
            && yard.worst_overlap < 0.2
    );
}

#[test]
fn attackers_stop_on_their_own_sides_of_a_building() {
    let mut yard = Yard::open();
    let keep = yard.mesh.add_obstacle(&Obstacle::circle([20.0, 20.0], 4.0)).unwrap();
    let starts = [at(3.0, 20.0), at(37.0, 20.0), at(20.0, 3.0), at(20.0, 37.0)];
    let ids = starts.map(|from| yard.add_with(from, None, &AgentOptions::default()));
    for id in ids {
        yard.crowd.set_goal(&yard.mesh, id, Goal::beside(keep, 2.0)).unwrap();
    }
    yard.settle(12.0);
    for (id, from) in ids.into_iter().zip(starts) {
        assert!((yard.agent(id).position.distance(from) - 11.0).abs() < 0.2);
    }
    yard.mesh.move_obstacle(keep, &Obstacle::circle([30.0, 20.0], 4.0)).unwrap();
    yard.run(1.0);
    yard.settle(20.0);
    assert!(yard.crowd.agents().all(|it| it.position.distance(at(30.0, 20.0)) < 6.2));
}
