//! Steps landmass's agents as standard input asks, and prints their positions.

mod messages;

use std::sync::Arc;

use anyhow::{Context, Result};
use landmass::{
    Agent, AgentId, AgentState, Archipelago, ArchipelagoOptions, FromAgentRadius, Island,
    NavigationMesh, Transform, XY,
};

use messages::{Positions, Setup, Step};

/// In radii. The default of 10 also gathers agents that cannot be met within the time horizon.
const NEIGHBOUR_RANGE: f32 = 6.0;

fn main() -> Result<()> {
    let mut lines = std::io::stdin().lines();
    let mut crowd = Crowd::new(serde_json::from_str(&lines.next().context("no setup")??)?)?;
    loop {
        println!("{}", serde_json::to_string(&crowd.positions())?);
        let Some(line) = lines.next() else { return Ok(()) };
        crowd.step(serde_json::from_str(&line?)?)?;
    }
}

struct Crowd {
    archipelago: Archipelago<XY>,
    agents: Vec<AgentId>,
    dt: f32,
}

impl Crowd {
    fn new(Setup { vertices, polygons, starts, radius, speed, dt }: Setup) -> Result<Self> {
        let mut archipelago = Archipelago::new(ArchipelagoOptions {
            neighbourhood: NEIGHBOUR_RANGE * radius,
            ..ArchipelagoOptions::from_agent_radius(radius)
        });
        let mesh = NavigationMesh::<XY> {
            vertices: vertices.into_iter().map(Into::into).collect(),
            polygon_type_indices: vec![0; polygons.len()],
            polygons,
            height_mesh: None,
        };
        archipelago.add_island(Island::new(Transform::default(), Arc::new(mesh.validate()?)));
        let agent = |start: [f32; 2]| {
            Agent::<XY>::create(start.into(), Default::default(), radius, speed, speed)
        };
        let agents = starts.into_iter().map(|start| archipelago.add_agent(agent(start))).collect();
        Ok(Self { archipelago, agents, dt })
    }

    /// landmass gives only velocities. As a game would, this applies them, and puts back an agent
    /// that has left the mesh.
    fn step(&mut self, Step { goals, removed }: Step) -> Result<()> {
        for (agent, goal) in goals {
            let agent = self.archipelago.get_agent_mut(self.agents[agent]);
            agent.context("the agent has left")?.current_target = Some(goal.into());
        }
        removed.into_iter().for_each(|agent| self.archipelago.remove_agent(self.agents[agent]));
        self.archipelago.update(self.dt);
        for &id in &self.agents {
            let Some(agent) = self.archipelago.get_agent(id) else { continue };
            let velocity = *agent.get_desired_velocity();
            let mut position = agent.position + velocity * self.dt;
            if agent.state() == AgentState::AgentNotOnNavMesh {
                position = self.archipelago.sample_point(position, &1.0)?.point();
            }
            let agent = self.archipelago.get_agent_mut(id).context("the agent has left")?;
            agent.position = position;
            agent.velocity = velocity;
        }
        Ok(())
    }

    fn positions(&self) -> Positions {
        let position = |&id| Some(self.archipelago.get_agent(id)?.position.to_array());
        self.agents.iter().map(position).collect()
    }
}
