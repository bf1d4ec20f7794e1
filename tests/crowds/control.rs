//! A game that moves its own agents, and calls that make no sense.

use navtile::*;

use crate::yard::{DT, Yard, at};

#[test]
fn a_game_that_follows_the_velocities_with_lag_gets_its_agents_through_a_door() {
    let mut yard = Yard::grid(|x, z| x != 20 || (19..21).contains(&z));
    let options = AgentOptions { movement: Movement::Game, ..Default::default() };
    let mut bodies = Vec::from_iter((0..20).map(|number| {
        let (side, place) = (f64::from(number % 2), f64::from(number / 2));
        let from = at(12.0 + 17.0 * side, 15.0 + place);
        (yard.add_with(from, Some(at(41.0 - from.x, from.z)), &options), from, DVec3::ZERO)
    }));
    yard.run(1.0);
    for &(id, from, _) in &bodies {
        assert!(
            yard.agent(id).position.distance(from) < 0.01 && yard.agent(id).velocity.length() > 0.3
        );
    }
    for _ in 0..1200 {
        for (id, position, velocity) in &mut bodies {
            *velocity = velocity.lerp(yard.agent(*id).velocity, 0.5);
            *position += *velocity * DT;
            yard.crowd.set_position(&yard.mesh, *id, *position).unwrap();
            // The game's walls stop it where the mesh does.
            *position = yard.agent(*id).position;
        }
        yard.step();
    }
    assert!(
        yard.crowd.agents().all(|it| it.state == AgentState::Arrived && it.velocity == DVec3::ZERO)
    );
    assert!(yard.worst_overlap < 0.2, "{}", yard.worst_overlap);
}

#[test]
fn a_teleported_agent_walks_to_its_goal_from_there_and_a_stopped_one_stays() {
    let mut yard = Yard::grid(|x, z| x != 20 || z > 35);
    let id = yard.add(at(5.0, 5.0), at(15.0, 5.0));
    yard.settle(10.0);
    yard.crowd.teleport(&yard.mesh, id, at(25.0, 30.0)).unwrap();
    yard.run(1.0);
    assert_eq!(yard.crowd.corners(id).unwrap().last(), Some(at(15.0, 5.0)));
    yard.crowd.stop(id).unwrap();
    yard.settle(2.0);
    assert!(yard.agent(id).state == AgentState::Idle && yard.agent(id).position.x > 21.0);
}

#[test]
fn a_very_long_step_passes_no_wall_and_ends() {
    let mut yard = Yard::grid(|x, z| x != 20 || z > 35);
    let [walker, caged] = [at(15.0, 30.0), at(5.0, 5.0)].map(|from| yard.add(from, at(25.0, 30.0)));
    yard.mesh.add_obstacle(&Obstacle::wall([0.0, 10.0], [20.0, 10.0], 0.1)).unwrap();
    yard.crowd.step(&yard.mesh, 1e300).unwrap();
    assert!(yard.agent(walker).position.distance(at(25.0, 30.0)) < 0.05);
    assert!(yard.agent(caged).position.z < 10.0);
    assert_eq!(yard.crowd.events().len(), 2);
}

#[test]
fn agents_with_no_radius_or_no_speed_are_stepped() {
    let mut yard = Yard::grid(|x, z| x != 20 || z > 35);
    let point = AgentOptions { radius: Some(0.0), ..Default::default() };
    (0..3).for_each(|_| _ = yard.add_with(at(15.0, 30.0), Some(at(25.0, 30.0)), &point));
    yard.settle(15.0);
    let statue = yard.add_with(
        at(5.0, 5.0),
        Some(at(9.0, 5.0)),
        &AgentOptions { speed: 0.0, ..Default::default() },
    );
    yard.run(1.0);
    assert!(yard.agent(statue).position.distance(at(5.0, 5.0)) < 0.01);
}

#[test]
fn senseless_calls_are_errors_that_change_nothing() {
    let mut yard = Yard::open();
    let (id, gone) = (yard.add(at(5.0, 5.0), at(15.0, 5.0)), yard.add(at(5.0, 9.0), at(15.0, 9.0)));
    let body = yard.crowd.add_body(at(30.0, 30.0), &BodyOptions::default()).unwrap();
    yard.crowd.remove(gone).unwrap();
    yard.run(0.2);
    yard.add(at(5.0, 9.0), at(15.0, 9.0));
    let (mut untouched, foreign) = (yard.clone(), Yard::open().add(at(5.0, 5.0), at(6.0, 5.0)));
    let (crowd, mesh, nan) = (&mut yard.crowd, &yard.mesh, [f64::NAN; 3]);

    let plain = AgentOptions::default;
    for (options, cause) in [
        (AgentOptions { speed: -1.0, ..plain() }, "speed"),
        (AgentOptions { speed: f64::NAN, ..plain() }, "speed"),
        (AgentOptions { radius: Some(f64::INFINITY), ..plain() }, "radius"),
        (AgentOptions { height: Some(-1.0), ..plain() }, "height"),
        (AgentOptions { acceleration: Some(0.0), ..plain() }, "acceleration"),
        (AgentOptions { size: 1, ..plain() }, "size"),
    ] {
        assert!(
            crowd.add_agent(mesh, at(1.0, 1.0), &options).unwrap_err().to_string().contains(cause)
        );
        assert!(crowd.set_options(mesh, id, &options).is_err());
    }
    for dt in [-0.1, f64::NAN, f64::INFINITY] {
        assert!(crowd.step(mesh, dt).unwrap_err().to_string().contains("time step"));
    }
    assert!(
        crowd.add_agent(mesh, nan, &plain()).is_err() && crowd.set_goal(mesh, id, nan).is_err()
    );
    assert!(crowd.set_position(mesh, id, nan).is_err() && crowd.teleport(mesh, id, nan).is_err());
    assert!(crowd.move_body(body, at(1.0, 1.0), nan).is_err());
    for stale in [gone, foreign, AgentId::default()] {
        assert_eq!(crowd.set_goal(mesh, stale, at(1.0, 1.0)), Err(MeshError::StaleAgent));
        assert_eq!(crowd.remove(stale), Err(MeshError::StaleAgent));
    }
    assert_eq!(crowd.stop(body), Err(MeshError::StaleAgent));
    crowd.step(mesh, 0.0).unwrap();

    yard.run(1.0);
    untouched.run(1.0);
    assert!(yard.crowd.agents().eq(untouched.crowd.agents()));
}
