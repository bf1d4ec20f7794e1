//! Which followers a door's change concerns, and what they do about it.

use navtile::{
    DVec3, DoorState, Filter, Follower, Guidance, Mesh, Obstacle, OffMeshLink, Outcome, Query,
};
use navtile_testing::scene::block;

use crate::{KEY, at, doorway, holding, lets_through, query_with, two_rooms};

/// A follower that stands still, with a filter of its own.
pub struct Agent {
    pub follower: Follower,
    query: Query,
    position: DVec3,
}

impl Agent {
    pub fn new(mesh: &Mesh, [position, goal]: [DVec3; 2], filter: &Filter) -> Self {
        let mut agent = Self { follower: Follower::new(), query: query_with(filter), position };
        agent.follower.set_goal(mesh, goal).unwrap();
        agent.update(mesh);
        agent
    }

    pub fn update(&mut self, mesh: &Mesh) -> Guidance {
        self.follower.update(mesh, &mut self.query, self.position).unwrap()
    }

    /// Whether it searches in the next few updates.
    pub fn searches(&mut self, mesh: &Mesh) -> bool {
        let before = self.follower.searches();
        (0..4).for_each(|_| _ = self.update(mesh));
        self.follower.searches() > before
    }

    fn passes_near_doorway(&self) -> bool {
        self.follower.corners().all(|(corner, _)| corner.z < 20.0)
    }
}

/// The way between these turns at a jamb of the near doorway, so the door is not on its first leg.
const ACROSS: [DVec3; 2] = [DVec3::new(10.0, 0.0, 3.0), DVec3::new(31.0, 0.0, 3.0)];

#[test]
fn only_those_search_whose_way_is_shut_or_could_be_shortened() {
    let mut mesh = two_rooms();
    let door = mesh.add_door(&doorway(9.0), DoorState::Open).unwrap();
    let mut agents = [
        Agent::new(&mesh, ACROSS, &Filter::new()),
        Agent::new(&mesh, ACROSS, &holding(KEY)),
        // One takes the other doorway, and one stays in the door's tile without passing it.
        Agent::new(&mesh, [at(10.0, 36.0), at(31.0, 36.0)], &Filter::new()),
        Agent::new(&mesh, [at(17.0, 9.0), at(17.0, 15.0)], &Filter::new()),
    ];
    for (state, expected) in [
        (DoorState::Locked(KEY), [true, false]),
        (DoorState::Shut, [false, true]),
        (DoorState::Locked(8), [false, false]),
        (DoorState::Locked(KEY), [false, true]),
        (DoorState::Open, [true, false]),
        (DoorState::Open, [false, false]),
    ] {
        mesh.set_door(door, state).unwrap();
        let searched = agents.each_mut().map(|agent| agent.searches(&mesh));
        assert_eq!(searched, [expected[0], expected[1], false, false], "{state:?}");
        for (agent, has_key) in agents.iter().zip([false, true]) {
            assert_eq!(agent.passes_near_doorway(), lets_through(state, has_key));
        }
    }
}

#[test]
fn a_thousand_doors_that_change_elsewhere_cause_no_search() {
    let mut mesh = two_rooms();
    let far = |k| Obstacle::circle([100.0 + f64::from(k), 100.0], 0.3);
    let doors = Vec::from_iter((0..1000).map(|k| mesh.add_door(&far(k), DoorState::Open).unwrap()));
    let mut agent = Agent::new(&mesh, ACROSS, &Filter::new());
    for state in [DoorState::Shut, DoorState::Open] {
        doors.iter().for_each(|&door| mesh.set_door(door, state).unwrap());
        assert!(!agent.searches(&mesh));
    }
}

#[test]
fn one_that_is_shut_in_waits_until_it_gets_a_key_or_a_way_opens() {
    let mut mesh = two_rooms();
    let door = mesh.add_door(&doorway(9.0), DoorState::Locked(KEY)).unwrap();
    let other = mesh.add_door(&doorway(30.0), DoorState::Shut).unwrap();
    let link = mesh.add_off_mesh_link(&OffMeshLink::new(at(18.0, 20.0), at(23.0, 20.0))).unwrap();
    mesh.set_off_mesh_link(link, DoorState::Locked(8)).unwrap();
    let mut agent = Agent::new(&mesh, ACROSS, &Filter::new());
    let mut waits = |mesh: &Mesh, filter: &Filter| {
        agent.query.set_filter(filter);
        agent.update(mesh) == Guidance::Waiting(Outcome::Unreachable)
    };
    for key in [KEY, 8] {
        assert!(waits(&mesh, &Filter::new()));
        assert!(!waits(&mesh, &holding(key)));
    }
    assert!(waits(&mesh, &Filter::new()));
    mesh.remove_door(other).unwrap();
    assert!(!waits(&mesh, &Filter::new()));
    mesh.move_door(door, &doorway(30.0)).unwrap();
    assert!(!waits(&mesh, &Filter::new()) && agent.passes_near_doorway());
}

#[test]
fn a_path_from_elsewhere_is_dropped_if_its_door_has_been_locked_since() {
    let mut mesh = two_rooms();
    let door = mesh.add_door(&doorway(9.0), DoorState::Open).unwrap();
    let (mut agent, mut query) = (Agent::new(&mesh, ACROSS, &Filter::new()), Query::new());
    let path = query.path(&mesh, ACROSS[0], ACROSS[1]).unwrap().path().unwrap();
    agent.follower.set_path(&mesh, path).unwrap();
    assert!(!agent.searches(&mesh));
    mesh.set_door(door, DoorState::Locked(KEY)).unwrap();
    agent.follower.set_path(&mesh, path).unwrap();
    assert!(agent.searches(&mesh) && !agent.passes_near_doorway());
}

#[test]
fn one_that_a_door_shuts_on_steps_out_on_its_own_side_and_through_no_other_door() {
    let mut mesh = two_rooms();
    let door = mesh.add_door(&block([20.0, 8.0, 21.0, 13.0]), DoorState::Open).unwrap();
    let exit = |mesh: &mut Mesh, x: f64| {
        mesh.set_door(door, DoorState::Open).unwrap();
        let mut agent = Agent::new(mesh, [at(x, 10.5), ACROSS[1]], &Filter::new());
        mesh.set_door(door, DoorState::Shut).unwrap();
        agent.update(mesh);
        agent.follower.location().unwrap().position().x
    };
    assert_eq!([exit(&mut mesh, 20.2), exit(&mut mesh, 20.8)], [20.0, 21.0]);
    let grille = Obstacle::wall([19.8, 5.0], [19.8, 15.0], 0.4);
    let grille = mesh.add_door(&grille, DoorState::Shut).unwrap();
    assert_eq!(exit(&mut mesh, 20.3), 21.0);
    mesh.set_door(grille, DoorState::Open).unwrap();
    assert_eq!(exit(&mut mesh, 20.3), 20.0);
}
