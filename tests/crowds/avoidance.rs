//! Who avoids whom, and who gives way.

use navtile::*;
use navtile_testing::bake::{bake_mesh, tiles_of};
use navtile_testing::scene::Soup;

use crate::yard::{DT, Yard, at};

/// The furthest that each of two agents strays from its line as they meet head on.
fn swerves(yard: &mut Yard, heights: [f64; 2], options: [AgentOptions; 2]) -> [f64; 2] {
    let ids = [0, 1].map(|i| {
        let [from, to] = [[5.0, 15.0], [15.0, 5.0]][i].map(|x| DVec3::new(x, heights[i], 5.0));
        yard.add_with(from, Some(to), &options[i])
    });
    let mut swerves = [0.0_f64; 2];
    for _ in 0..300 {
        yard.step();
        (0..2)
            .for_each(|i| swerves[i] = swerves[i].max((yard.agent(ids[i]).position.z - 5.0).abs()));
    }
    assert!(yard.crowd.agents().all(|it| it.state == AgentState::Arrived));
    swerves
}

#[test]
fn layers_and_priorities_decide_who_swerves() {
    let meet = |first: AgentOptions| {
        let mut yard = Yard::open();
        (swerves(&mut yard, [0.0; 2], [first, AgentOptions::default()]), yard.worst_overlap)
    };
    let (equals, overlap) = meet(AgentOptions::default());
    assert!(equals.iter().all(|&it| it > 0.2) && overlap < 0.02, "{equals:?}");
    let (ghost, _) = meet(AgentOptions { layers: 2, avoids: 0, ..Default::default() });
    assert!(ghost[0] < 1e-3 && ghost[1] > 0.55, "{ghost:?}");
    let (ranked, overlap) = meet(AgentOptions { priority: 1, ..Default::default() });
    assert!(ranked[0] < 0.5 * ranked[1] && overlap < 0.05, "{ranked:?}");
}

#[test]
fn agents_on_other_storeys_ignore_each_other() {
    let floors =
        Soup::default().floor([0.0, 20.0], [0.0, 10.0], 0.0).floor([0.0, 20.0], [0.0, 10.0], 2.5);
    let mut yard = Yard::new(bake_mesh(floors.level(), &BakeOptions::default()));
    // They are taller than the storey, so only the floor can tell them apart.
    let tall = AgentOptions { height: Some(3.0), ..Default::default() };
    assert!(swerves(&mut yard, [0.0, 2.5], [tall.clone(), tall]).iter().all(|&it| it < 0.01));
}

#[test]
fn agents_behind_a_thin_wall_ignore_each_other() {
    let mut yard = Yard::new(bake_mesh(Grid::new(20, 10, |_, _| true).unwrap(), &tiles_of(10.0)));
    yard.mesh.add_obstacle(&Obstacle::wall([0.0, 5.0], [20.0, 5.0], 0.1)).unwrap();
    let wide = AgentOptions { radius: Some(0.5), ..Default::default() };
    let walker = yard.add_with(at(3.0, 4.8), Some(at(17.0, 4.8)), &wide);
    let idler = yard.add_with(at(10.0, 5.2), None, &wide);
    let start = yard.agent(idler).position;
    assert!(yard.settle(20.0) < 14.0 / 1.5 + 0.6);
    assert_eq!(yard.agent(idler).position, start);
    assert!(yard.agent(walker).position.distance(at(17.0, 4.8)) < 0.05);
}

#[test]
fn idlers_in_a_doorway_step_aside() {
    let mut yard = Yard::grid(|x, z| x != 20 || z == 20);
    for x in [19.5, 20.5, 21.5] {
        yard.add_with(at(x, 20.5), None, &AgentOptions::default());
    }
    yard.add(at(15.0, 20.5), at(26.0, 20.5));
    assert!(yard.settle(15.0) < 12.0 && yard.worst_overlap < 0.1);
}

#[test]
fn an_agent_goes_round_a_line_that_holds_its_ground_and_is_stuck_at_one_that_leaves_no_gap() {
    let holds = AgentOptions { holds_ground: true, ..Default::default() };
    let mut yard = Yard::grid(|_, z| (10..30).contains(&z));
    let line = Vec::from_iter((0..12).map(|it| at(20.0, 16.0 + 0.7 * f64::from(it))));
    let ids = Vec::from_iter(line.iter().map(|&place| yard.add_with(place, None, &holds)));
    let walker = yard.add(at(15.0, 19.7), at(25.0, 19.7));
    assert!(yard.settle(20.0) < 14.0 && yard.worst_overlap < 0.05);
    assert!(
        ids.iter().zip(line).all(|(&id, place)| yard.agent(id).position.distance(place) < 0.01)
    );

    for z in (-8..0).chain(12..20) {
        yard.add_with(at(20.0, 16.0 + 0.7 * f64::from(z)), None, &holds);
    }
    yard.crowd.set_goal(&yard.mesh, walker, at(15.0, 19.7)).unwrap();
    yard.run(30.0);
    assert!(
        yard.agent(walker).position.x > 20.0 && yard.events.contains(&(walker, CrowdEvent::Stuck))
    );
}

#[test]
fn two_files_that_meet_where_none_can_pass_get_through() {
    let mut yard = Yard::grid(|x, z| !(8..32).contains(&x) || z == 20);
    let wide = AgentOptions { radius: Some(0.45), ..Default::default() };
    for number in 0..8 {
        let back = f64::from(number);
        yard.add_with(at(19.0 - back, 20.5), Some(at(37.0, 10.0)), &wide);
        yard.add_with(at(21.0 + back, 20.5), Some(at(2.0, 10.0)), &wide);
    }
    yard.settle(200.0);
}

#[test]
fn a_quick_agent_overtakes_a_slow_one() {
    let mut yard = Yard::open();
    let slow = yard.add_with(
        at(8.0, 20.0),
        Some(at(35.0, 20.0)),
        &AgentOptions { speed: 0.5, ..Default::default() },
    );
    let quick = yard.add(at(5.0, 20.0), at(38.0, 20.0));
    yard.run(12.0);
    assert!(yard.agent(quick).position.x > 21.0 && yard.agent(slow).position.x < 14.1);
}

#[test]
fn a_vehicle_parts_a_pack_that_stays_arrived_and_closes_again() {
    let (mut yard, goal) = (Yard::open(), at(20.0, 20.0));
    yard.add_block(25, at(14.0, 18.0), goal);
    yard.settle(20.0);
    let cart = yard
        .crowd
        .add_body(at(8.0, 20.0), &BodyOptions { radius: 1.5, ..Default::default() })
        .unwrap();
    for frame in 0..360 {
        let place = at(8.0 + 2.0 * DT * f64::from(frame), 20.0);
        yard.crowd.move_body(cart, place, [2.0, 0.0, 0.0]).unwrap();
        yard.step();
        assert_eq!(yard.agent(cart).position, place);
        assert!(
            yard.crowd
                .agents()
                .all(|it| it.state == AgentState::Arrived && it.position.distance(place) > 1.6)
        );
    }
    yard.crowd.remove(cart).unwrap();
    yard.settle(30.0);
    let furthest = yard.crowd.agents().map(|it| it.position.distance(goal)).fold(0.0, f64::max);
    assert!(furthest < 3.5, "{furthest}");
    assert_eq!(yard.count(|it| *it == CrowdEvent::Arrived), 25);
}

#[test]
fn agents_that_are_added_at_one_point_spread_out() {
    let mut yard = Yard::open();
    (0..100).for_each(|_| _ = yard.add_with(at(20.0, 20.0), None, &AgentOptions::default()));
    yard.settle(20.0);
    yard.worst_overlap = 0.0;
    yard.step();
    assert!(yard.worst_overlap < 0.03, "{}", yard.worst_overlap);
    assert!(yard.crowd.agents().all(|it| it.position.distance(at(20.0, 20.0)) < 6.0));
}

#[test]
fn each_size_walks_its_own_mesh_and_avoids_the_other() {
    // The narrow gate is at z = 5, and the wide one at z = 20.
    let grid = Grid::new(30, 30, |x, z| x != 15 || z == 5 || (18..23).contains(&z)).unwrap();
    let sizes = [0.3, 0.9].map(|radius| Agent { radius, ..Agent::PERSON });
    let baker = SizesBaker::new(grid, &sizes, &BakeOptions::default()).unwrap();
    let meshes = MeshSet::from_tiles(baker.settings(), baker.bake().unwrap()).unwrap();
    let (mut crowd, mut gates) = (Crowd::new(), [0.0; 3]);
    for (size, from, to) in [
        (0, at(5.0, 5.5), at(25.0, 5.5)),
        (1, at(25.0, 8.0), at(5.0, 8.0)),
        (0, at(5.0, 19.0), at(25.0, 19.0)),
    ] {
        let id =
            crowd.add_agent(&meshes, from, &AgentOptions { size, ..Default::default() }).unwrap();
        crowd.set_goal(&meshes, id, to).unwrap();
    }
    for _ in 0..900 {
        crowd.step(&meshes, DT).unwrap();
        let agents = Vec::from_iter(crowd.agents());
        for (agent, gate) in
            agents.iter().zip(&mut gates).filter(|it| (it.0.position.x - 15.5).abs() < 0.1)
        {
            *gate = agent.position.z;
        }
        assert!(agents[1].position.distance(agents[2].position) > 1.15);
    }
    assert!(crowd.agents().all(|it| it.state == AgentState::Arrived));
    assert!(gates[0] < 6.0 && gates[1] > 18.8, "{gates:?}");
    assert_eq!(crowd.step(&meshes[0], DT), Err(MeshError::NoSize { size: 1, count: 1 }));
}

#[test]
fn a_large_agent_lets_a_small_one_out_of_a_niche() {
    let level = Grid::new(40, 40, |x, z| z >= 10 || (x == 20 && z >= 5)).unwrap();
    let sizes = [0.3, 0.6].map(|radius| Agent { radius, ..Agent::PERSON });
    let baker = SizesBaker::new(level, &sizes, &BakeOptions::default()).unwrap();
    let meshes = MeshSet::from_tiles(baker.settings(), baker.bake().unwrap()).unwrap();
    let (mut crowd, large) = (Crowd::new(), AgentOptions { size: 1, ..Default::default() });
    crowd.add_agent(&meshes, at(20.5, 10.4), &large).unwrap();
    let small = crowd.add_agent(&meshes, at(20.5, 6.0), &AgentOptions::default()).unwrap();
    crowd.set_goal(&meshes, small, at(25.0, 15.0)).unwrap();
    crowd.step(&meshes, 40.0).unwrap();
    assert_eq!(crowd.agent(small).unwrap().state, AgentState::Arrived);
}

#[test]
fn a_stuck_agent_goes_round_idle_ones_that_do_not_step_aside() {
    let mut yard = Yard::open();
    let heedless = AgentOptions { avoids: 0, ..Default::default() };
    for z in [19.1, 19.7, 20.3, 20.9] {
        yard.add_with(at(20.0, z), None, &heedless);
    }
    yard.add(at(19.0, 20.0), at(25.0, 20.0));
    yard.settle(30.0);
}
