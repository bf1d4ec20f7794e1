//! The state of a run, and which part of it answers each request.

mod agents;
mod edits;
mod queries;

use std::collections::HashMap;
use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use navtile::{DVec3, DoorId, Goal, MeshSet, ObstacleId, OffMeshId, Planner, Query, WorldSet};
use serde_json::Value;

use super::reply::Reply;
use super::request::{Move, Request, Search};
use crate::filter::{FilterFields, parse_area, size_field};
use agents::Agents;
use edits::{VolumeKind, VolumeName, prism};

pub struct Session {
    world_path: PathBuf,
    worlds: WorldSet,
    meshes: MeshSet,
    /// The size of agent that the present query is for.
    size: usize,
    query: Query,
    /// There is one for each size.
    planners: Vec<Planner>,
    volumes: HashMap<VolumeName, ObstacleId>,
    doors: HashMap<String, DoorId>,
    links: HashMap<String, OffMeshId>,
    link_names: HashMap<OffMeshId, String>,
    agents: Agents,
}

impl Session {
    pub fn new(world_path: PathBuf, worlds: WorldSet, meshes: MeshSet) -> Self {
        let (query, volumes, doors, links, link_names) = Default::default();
        let planners = worlds.sizes().iter().cloned().map(Planner::new).collect();
        Self {
            world_path,
            worlds,
            meshes,
            size: 0,
            query,
            planners,
            volumes,
            doors,
            links,
            link_names,
            agents: Agents::default(),
        }
    }

    /// Carries out a request. One that fails changes nothing.
    pub fn answer(&mut self, request: Request) -> Result<Reply> {
        match request {
            Request::Route(Search { from, to, beside, within, filter }) => {
                let goal = self.goal(to.map(DVec3::from), beside, within)?;
                self.filtered(&filter)?.route(from.into(), goal)
            }
            Request::Path(Search { from, to, beside, within, filter }) => {
                let goal = self.goal(to.map(DVec3::from), beside, within)?;
                self.filtered(&filter)?.path(from.into(), goal)
            }
            Request::AddObstacle { id, polygon, y } => {
                self.add_volume(VolumeKind::Obstacle, id, &prism(polygon, y))
            }
            Request::RemoveObstacle { id } => self.remove_volume(VolumeKind::Obstacle, id),
            Request::AddArea { id, polygon, y, area } => {
                let area = parse_area(&area.to_string()).context(r#"bad "area""#)?;
                self.add_volume(VolumeKind::Area, id, &prism(polygon, y).painting(area))
            }
            Request::RemoveArea { id } => self.remove_volume(VolumeKind::Area, id),
            Request::AddDoor { id, polygon, y, state } => {
                self.add_door(id, &prism(polygon, y), state.checked()?)
            }
            Request::SetDoor { id, state } => {
                self.meshes.set_door(self.door(&id)?, state.checked()?)?;
                Ok(Reply::changed(&[]))
            }
            Request::MoveDoor { id, polygon, y } => {
                let moved = self.meshes.move_door(self.door(&id)?, &prism(polygon, y));
                moved.with_context(|| format!("cannot move the door {id:?}"))?;
                Ok(Reply::changed(&self.meshes.rebuilt()))
            }
            Request::RemoveDoor { id } => {
                self.meshes.remove_door(self.door(&id)?)?;
                self.doors.remove(&id);
                Ok(Reply::changed(&self.meshes.rebuilt()))
            }
            Request::Load { tile } => self.load(tile.into()),
            Request::Unload { tile } => Ok(self.unload(tile.into())),
            Request::Nearest { at, range, filter } => {
                self.filtered(&filter)?.nearest(at.into(), range)
            }
            Request::Raycast(Move { from, to, filter }) => {
                self.filtered(&filter)?.raycast(from.into(), to.into())
            }
            Request::Slide(Move { from, to, filter }) => {
                self.filtered(&filter)?.slide(from.into(), to.into())
            }
            Request::AddLink(named) => self.add_link(&named.link(), named.id),
            Request::SetLink { id, state } => {
                let handle = self.link(&id)?;
                self.meshes.set_off_mesh_link(handle, state.checked()?)?;
                self.link_state(handle)
            }
            Request::MoveLink(named) => {
                let handle = self.link(&named.id)?;
                let moved = self.meshes.move_off_mesh_link(handle, &named.link());
                moved.with_context(|| format!("cannot move the link {:?}", named.id))?;
                self.link_state(handle)
            }
            Request::RemoveLink { id } => self.remove_link(&id),
            Request::AddAgent(agent) => {
                let options = agent.options()?;
                self.agents.add(&self.meshes, agent.id, agent.at.into(), &options)
            }
            Request::SetGoal { id, to, beside, within } => {
                let goal = self.goal(to.map(DVec3::from), beside, within)?;
                self.agents.set_goal(&self.meshes, &id, goal)
            }
            Request::StopAgent { id } => self.agents.stop(&id),
            Request::RemoveAgent { id } => self.agents.remove(&id),
            Request::Step(step) => self.agents.step(&self.meshes, step.dt, step.frames()?),
            Request::Stats { size } => Ok(self.sized(size.as_ref())?.stats()),
        }
    }

    /// Sets the filter and the size for one query. Every query calls this, so neither outlasts its line.
    fn filtered(&mut self, fields: &FilterFields) -> Result<&mut Self> {
        self.query.set_filter(&fields.to_filter()?);
        self.sized(fields.size.as_ref())
    }

    fn sized(&mut self, size: Option<&Value>) -> Result<&mut Self> {
        self.size = size_field(size)?;
        self.meshes.size(self.size)?;
        Ok(self)
    }

    /// The goal that a line's `to`, `beside` and `within` describe.
    fn goal(&self, to: Option<DVec3>, beside: Option<String>, within: Option<f64>) -> Result<Goal> {
        match (to, beside) {
            (Some(to), None) => Ok(within.map_or(to.into(), |radius| Goal::within(to, radius))),
            (None, Some(id)) => {
                let handle = self.volume(&VolumeName { kind: VolumeKind::Obstacle, id })?;
                Ok(Goal::beside(handle, within.unwrap_or(0.0)))
            }
            _ => bail!(r#"bad request: a goal is either "to" a position or "beside" an obstacle"#),
        }
    }
}
