//! One interface to the crowds of all the libraries, and navtile's side of it.

use anyhow::{Result, ensure};
use navtile::{AgentId, AgentOptions, Crowd, DVec2, Mesh};
use navtile_testing::crowd::{Arena, RADIUS, SPEED, Trip};

use crate::plan::{on_floor, plan};

/// The length of a frame, in seconds.
pub const FRAME: f64 = 1.0 / 30.0;

/// An agent that comes this near to its goal has arrived, in metres.
pub const ARRIVAL: f64 = 1.0;

/// A crowd in an arena. Its agents have the numbers of the arena's trips, and start with no goals.
pub trait Walkers {
    fn set_goal(&mut self, agent: usize, goal: DVec2) -> Result<()>;

    fn remove(&mut self, agent: usize) -> Result<()>;

    /// Advances by one [`FRAME`].
    fn step(&mut self) -> Result<()>;

    /// An agent that has been removed has none.
    fn position(&self, agent: usize) -> Option<DVec2>;
}

/// Checks that no agent's centre is in a wall or beyond the floor.
pub fn ensure_on_floor(arena: &Arena, positions: impl IntoIterator<Item = DVec2>) -> Result<()> {
    for position in positions {
        ensure!(arena.wall_distance(position) > 0.0, "an agent is in a wall at {position}");
    }
    Ok(())
}

/// navtile's crowd, with its defaults.
#[derive(Clone)]
pub struct Navtile {
    mesh: Mesh,
    crowd: Crowd,
    agents: Vec<AgentId>,
}

impl Navtile {
    /// Puts an agent at the start of each trip.
    pub fn new(arena: &Arena) -> Result<Self> {
        let (mesh, mut crowd) = (arena.bake(RADIUS), Crowd::new());
        let options = AgentOptions { speed: SPEED, ..AgentOptions::default() };
        let add = |trip: &Trip| crowd.add_agent(&mesh, on_floor(trip.start), &options);
        let agents = arena.trips.iter().map(add).collect::<Result<_, _>>()?;
        Ok(Self { mesh, crowd, agents })
    }
}

impl Walkers for Navtile {
    fn set_goal(&mut self, agent: usize, goal: DVec2) -> Result<()> {
        Ok(self.crowd.set_goal(&self.mesh, self.agents[agent], on_floor(goal))?)
    }

    fn remove(&mut self, agent: usize) -> Result<()> {
        Ok(self.crowd.remove(self.agents[agent])?)
    }

    fn step(&mut self) -> Result<()> {
        Ok(self.crowd.step(&self.mesh, FRAME)?)
    }

    fn position(&self, agent: usize) -> Option<DVec2> {
        self.crowd.agent(self.agents[agent]).ok().map(|agent| plan(agent.position))
    }
}
