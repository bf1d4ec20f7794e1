//! Crowds at off-mesh links.

use navtile::*;

use crate::yard::{DT, Yard, at};

/// Two banks, and a plank of 6 between them.
fn banks() -> (Yard, OffMeshId) {
    let mut yard = Yard::grid(|x, _| !(18..22).contains(&x));
    let plank =
        OffMeshLink { two_way: true, user: 5, ..OffMeshLink::new(at(17.0, 20.0), at(23.0, 20.0)) };
    let id = yard.mesh.add_off_mesh_link(&plank).unwrap();
    (yard, id)
}

#[test]
fn two_groups_take_turns_at_a_link_and_cross_it_at_their_speed() {
    let (mut yard, _) = banks();
    yard.add_block(16, at(8.0, 18.0), at(35.0, 30.0));
    yard.add_block(16, at(29.0, 18.0), at(5.0, 10.0));
    let mut most_on_link = 0;
    for _ in 0..2400 {
        let before = Vec::from_iter(yard.crowd.agents());
        yard.step();
        assert!(
            yard.crowd
                .agents()
                .zip(before)
                .all(|(now, then)| now.position.distance(then.position) < 1.51 * DT)
        );
        let over =
            Vec::from_iter(yard.crowd.agents().filter(|it| (18.0..22.0).contains(&it.position.x)));
        for (number, agent) in over.iter().enumerate() {
            assert_eq!(agent.state, AgentState::OnLink);
            let is_apart = |it: &CrowdAgent| {
                it.position.distance(agent.position) > 0.5
                    && it.velocity.x * agent.velocity.x >= 0.0
            };
            assert!(over[..number].iter().all(is_apart), "{over:#?}");
        }
        most_on_link = most_on_link.max(over.len());
    }
    assert!(yard.crowd.agents().all(|it| it.state == AgentState::Arrived) && most_on_link > 2);
    assert_eq!(yard.count(|it| matches!(it, CrowdEvent::AtLink { user: 5, .. })), 32);
}

#[test]
fn an_agent_that_is_handed_to_the_game_has_the_link_to_itself() {
    let (mut yard, link) = banks();
    let options = AgentOptions { movement: Movement::CrowdOnFloor, ..Default::default() };
    let [first, second] =
        [15.0, 13.0].map(|x| yard.add_with(at(x, 20.0), Some(at(x + 15.0, 20.0)), &options));
    yard.run(5.0);
    let [(id, CrowdEvent::AtLink { link: taken, to, .. })] = yard.events[..] else {
        panic!("{:?}", yard.events)
    };
    assert_eq!((id, taken, to), (first, link, at(23.0, 20.0)));
    assert_eq!(
        [first, second].map(|id| yard.agent(id).state),
        [AgentState::OnLink, AgentState::Waiting]
    );
    yard.crowd.finish_link(first).unwrap();
    yard.run(2.0);
    assert_eq!(
        [first, second].map(|id| yard.agent(id).state),
        [AgentState::Moving, AgentState::OnLink]
    );
}

#[test]
fn one_on_a_link_that_is_shut_finishes_and_the_rest_wait() {
    let (mut yard, link) = banks();
    let [first, second] = [16.0, 10.0].map(|x| yard.add(at(x, 20.0), at(x + 20.0, 20.0)));
    yard.run(2.0);
    yard.mesh.set_off_mesh_link(link, DoorState::Shut).unwrap();
    yard.run(14.0);
    assert_eq!(
        [first, second].map(|id| yard.agent(id).state),
        [AgentState::Arrived, AgentState::Waiting]
    );
    assert!(yard.agent(second).position.x < 18.0);
}

#[test]
fn an_agent_with_no_speed_takes_no_link() {
    let (mut yard, _) = banks();
    let options = AgentOptions { speed: 0.0, ..Default::default() };
    yard.add_with(at(16.9, 20.0), Some(at(30.0, 20.0)), &options);
    yard.assert_waiting_still(2.0);
}
