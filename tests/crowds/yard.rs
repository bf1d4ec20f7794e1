//! A crowd with its own mesh, which the tests edit.

use navtile::*;
use navtile_testing::bake::bake_mesh;

pub const DT: f64 = 1.0 / 30.0;

pub fn at(x: f64, z: f64) -> DVec3 {
    DVec3::new(x, 0.0, z)
}

#[derive(Clone)]
pub struct Yard {
    pub mesh: Mesh,
    pub crowd: Crowd,
    pub events: Vec<(AgentId, CrowdEvent)>,
    /// The deepest that two agents on one storey have overlapped.
    pub worst_overlap: f64,
}

impl Yard {
    pub fn new(mesh: Mesh) -> Self {
        Self { mesh, crowd: Crowd::new(), events: Vec::new(), worst_overlap: 0.0 }
    }

    /// A grid of 40 by 40, in tiles of 10, for agents of radius 0.3.
    pub fn grid(is_floor: impl FnMut(usize, usize) -> bool) -> Self {
        let options =
            BakeOptions { radius: Some(0.3), tile_size: Some(10.0), ..Default::default() };
        Self::new(bake_mesh(Grid::new(40, 40, is_floor).unwrap(), &options))
    }

    pub fn open() -> Self {
        Self::grid(|_, _| true)
    }

    pub fn add_with(&mut self, from: DVec3, to: Option<DVec3>, options: &AgentOptions) -> AgentId {
        let id = self.crowd.add_agent(&self.mesh, from, options).unwrap();
        to.into_iter().for_each(|to| self.crowd.set_goal(&self.mesh, id, to).unwrap());
        id
    }

    pub fn add(&mut self, from: DVec3, to: DVec3) -> AgentId {
        self.add_with(from, Some(to), &AgentOptions::default())
    }

    /// A square of agents 0.8 apart, from its lowest corner on, with one goal.
    pub fn add_block(&mut self, count: usize, corner: DVec3, to: DVec3) -> Vec<AgentId> {
        let place = |it: usize| at((it / count.isqrt()) as f64, (it % count.isqrt()) as f64) * 0.8;
        (0..count).map(|number| self.add(corner + place(number), to)).collect()
    }

    pub fn agent(&self, id: AgentId) -> CrowdAgent {
        self.crowd.agent(id).unwrap()
    }

    /// Steps one frame, and checks that every agent is on the mesh.
    pub fn step(&mut self) {
        self.crowd.step(&self.mesh, DT).unwrap();
        self.events.extend(self.crowd.events());
        let is_on_floor =
            |it: &CrowdAgent| !matches!(it.state, AgentState::OnLink | AgentState::Lost);
        let agents = Vec::from_iter(self.crowd.agents().filter(is_on_floor));
        for (number, agent) in agents.iter().enumerate() {
            let rounding = self.mesh.settings().step() / 100.0;
            let floor = self.mesh.nearest(agent.position, rounding).unwrap();
            assert!(floor.is_some(), "{agent:?} is off the mesh");
            for other in &agents[..number] {
                let depth = agent.radius + other.radius - agent.position.distance(other.position);
                self.worst_overlap = self.worst_overlap.max(depth);
            }
        }
    }

    pub fn run(&mut self, seconds: f64) {
        (0..(seconds / DT).round() as usize).for_each(|_| self.step());
    }

    /// Steps until no agent is under way or moves, and gives the seconds that took.
    pub fn settle(&mut self, limit: f64) -> f64 {
        for frame in 1..=(limit / DT) as usize {
            self.step();
            let is_still = |it: CrowdAgent| {
                matches!(it.state, AgentState::Idle | AgentState::Arrived)
                    && it.velocity == DVec3::ZERO
            };
            if self.crowd.agents().all(is_still) {
                return frame as f64 * DT;
            }
        }
        let late = self
            .crowd
            .agents()
            .filter(|it| it.state != AgentState::Arrived || it.velocity != DVec3::ZERO);
        panic!("after {limit} s: {:#?}", Vec::from_iter(late.take(3)));
    }

    /// Checks that all agents wait, and that none moves, for this long.
    pub fn assert_waiting_still(&mut self, seconds: f64) {
        for _ in 0..(seconds / DT) as usize {
            self.step();
            for agent in self.crowd.agents() {
                assert_eq!((agent.state, agent.velocity), (AgentState::Waiting, DVec3::ZERO));
            }
        }
    }

    pub fn count(&self, is_wanted: impl Fn(&CrowdEvent) -> bool) -> usize {
        self.events.iter().filter(|(_, event)| is_wanted(event)).count()
    }
}
