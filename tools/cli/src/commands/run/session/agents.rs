//! The crowd of a run, and the names of its agents.

use std::collections::HashMap;

use anyhow::{Context, Result, ensure};
use navtile::{AgentId, AgentOptions, Crowd, DVec3, Goal, MeshSet};

use crate::commands::run::reply::{AgentReply, Reply};

#[derive(Default)]
pub struct Agents {
    crowd: Crowd,
    handles: HashMap<String, AgentId>,
    /// The ids in the order of their adding, which the crowd does not keep after a removal.
    order: Vec<String>,
}

impl Agents {
    pub fn add(
        &mut self,
        meshes: &MeshSet,
        id: String,
        at: DVec3,
        options: &AgentOptions,
    ) -> Result<Reply> {
        ensure!(!self.handles.contains_key(&id), "there is already an agent {id:?}");
        let added = self.crowd.add_agent(meshes, at, options);
        let handle = added.with_context(|| format!("cannot add the agent {id:?}"))?;
        self.handles.insert(id.clone(), handle);
        self.order.push(id.clone());
        self.report(&id).map(Reply::Agent)
    }

    pub fn set_goal(&mut self, meshes: &MeshSet, id: &str, goal: Goal) -> Result<Reply> {
        let sent = self.crowd.set_goal(meshes, self.handle(id)?, goal);
        sent.with_context(|| format!("cannot set the goal of the agent {id:?}"))?;
        self.report(id).map(Reply::Agent)
    }

    pub fn stop(&mut self, id: &str) -> Result<Reply> {
        self.crowd.stop(self.handle(id)?)?;
        self.report(id).map(Reply::Agent)
    }

    pub fn remove(&mut self, id: &str) -> Result<Reply> {
        self.crowd.remove(self.handle(id)?)?;
        self.handles.remove(id);
        self.order.retain(|other| other != id);
        Ok(Reply::State { state: "removed" })
    }

    pub fn step(&mut self, meshes: &MeshSet, dt: f64, frames: u32) -> Result<Reply> {
        for _ in 0..frames {
            self.crowd.step(meshes, dt)?;
        }
        let agents = self.order.iter().map(|id| self.report(id)).collect::<Result<_>>()?;
        Ok(Reply::Agents { agents })
    }

    fn handle(&self, id: &str) -> Result<AgentId> {
        self.handles.get(id).copied().with_context(|| format!("there is no agent {id:?}"))
    }

    fn report(&self, id: &str) -> Result<AgentReply> {
        Ok(AgentReply::new(id, self.crowd.agent(self.handle(id)?)?))
    }
}
