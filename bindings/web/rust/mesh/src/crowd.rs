//! A crowd whose agents are numbered, so that their state is a few flat arrays.

use std::rc::Rc;

use navtile::{AgentId, AgentOptions, AgentState, BodyOptions, CrowdEvent, CrowdOptions, Movement};
use rustc_hash::FxHashMap;
use wasm_bindgen::prelude::*;

use crate::Result;
use crate::edits::user_number;
use crate::mesh::{Mesh, Shared};
use crate::numbers::whole;
use crate::query::{Filter, PathSettings, status, to_goal};
use crate::reply::{Address, reply};

#[wasm_bindgen]
pub struct AgentSettings(AgentOptions);

#[wasm_bindgen]
impl AgentSettings {
    /// What is left out has the library's default.
    #[wasm_bindgen(constructor)]
    pub fn new(
        radius: Option<f64>,
        height: Option<f64>,
        speed: Option<f64>,
        acceleration: Option<f64>,
        size: f64,
        priority: f64,
        layers: Option<f64>,
        avoids: Option<f64>,
        holds_ground: bool,
        movement: usize,
        filter: Filter,
        path: PathSettings,
    ) -> Result<AgentSettings> {
        let defaults = AgentOptions::default();
        let movements = [Movement::Crowd, Movement::CrowdOnFloor, Movement::Game];
        Ok(Self(AgentOptions {
            radius,
            height,
            speed: speed.unwrap_or(defaults.speed),
            acceleration,
            filter: filter.0,
            path: path.0,
            size: whole("size", size)?,
            priority: whole("priority", priority)?,
            layers: layers.map_or(Ok(defaults.layers), mask)?,
            avoids: avoids.map_or(Ok(defaults.avoids), mask)?,
            holds_ground,
            movement: *movements.get(movement).ok_or_else(|| {
                JsError::new("the movement is none of \"crowd\", \"crowdOnFloor\" and \"game\"")
            })?,
        }))
    }
}

/// JavaScript's bit operators give signed numbers, so `~2` is a mask too.
fn mask(bits: f64) -> Result<u32> {
    let name = "mask of layers";
    if bits < 0.0 { whole(name, bits).map(i32::cast_unsigned) } else { whole(name, bits) }
}

#[wasm_bindgen]
pub struct Crowd {
    meshes: Shared,
    crowd: navtile::Crowd,
    /// The handle of each number. That of a free number is the default, which names nothing.
    ids: Vec<AgentId>,
    numbers: FxHashMap<AgentId, usize>,
    free_numbers: Vec<usize>,
}

#[wasm_bindgen]
impl Crowd {
    #[wasm_bindgen(constructor)]
    pub fn new(mesh: &Mesh, search_budget: Option<f64>) -> Result<Crowd> {
        let mut options = CrowdOptions::default();
        if let Some(budget) = search_budget {
            options.search_budget = whole("search budget", budget)?;
        }
        let (ids, numbers, free_numbers) = Default::default();
        let (meshes, crowd) = (Rc::clone(&mesh.0), navtile::Crowd::with_options(&options));
        Ok(Self { meshes, crowd, ids, numbers, free_numbers })
    }

    pub fn add_agent(&mut self, x: f64, y: f64, z: f64, settings: AgentSettings) -> Result<usize> {
        let id = self.crowd.add_agent(&*self.meshes.borrow(), [x, y, z], &settings.0)?;
        Ok(self.number(id))
    }

    pub fn set_options(&mut self, agent: f64, settings: AgentSettings) -> Result<()> {
        Ok(self.crowd.set_options(&*self.meshes.borrow(), self.id(agent)?, &settings.0)?)
    }

    pub fn add_body(
        &mut self,
        x: f64,
        y: f64,
        z: f64,
        radius: Option<f64>,
        height: Option<f64>,
        layers: Option<f64>,
    ) -> Result<usize> {
        let defaults = BodyOptions::default();
        let options = BodyOptions {
            radius: radius.unwrap_or(defaults.radius),
            height: height.unwrap_or(defaults.height),
            layers: layers.map_or(Ok(defaults.layers), mask)?,
        };
        let id = self.crowd.add_body([x, y, z], &options)?;
        Ok(self.number(id))
    }

    pub fn move_body(
        &mut self,
        body: f64,
        x: f64,
        y: f64,
        z: f64,
        along_x: f64,
        along_y: f64,
        along_z: f64,
    ) -> Result<()> {
        Ok(self.crowd.move_body(self.id(body)?, [x, y, z], [along_x, along_y, along_z])?)
    }

    pub fn remove(&mut self, agent: f64) -> Result<()> {
        let id = self.id(agent)?;
        self.crowd.remove(id)?;
        self.ids[agent as usize] = AgentId::default();
        self.free_numbers.extend(self.numbers.remove(&id));
        Ok(())
    }

    pub fn set_goal(
        &mut self,
        agent: f64,
        kind: f64,
        x: f64,
        y: f64,
        z: f64,
        distance: f64,
    ) -> Result<()> {
        let goal = to_goal([kind, x, y, z, distance])?;
        Ok(self.crowd.set_goal(&*self.meshes.borrow(), self.id(agent)?, goal)?)
    }

    pub fn stop(&mut self, agent: f64) -> Result<()> {
        Ok(self.crowd.stop(self.id(agent)?)?)
    }

    pub fn set_position(&mut self, agent: f64, x: f64, y: f64, z: f64) -> Result<()> {
        Ok(self.crowd.set_position(&*self.meshes.borrow(), self.id(agent)?, [x, y, z])?)
    }

    pub fn teleport(&mut self, agent: f64, x: f64, y: f64, z: f64) -> Result<()> {
        Ok(self.crowd.teleport(&*self.meshes.borrow(), self.id(agent)?, [x, y, z])?)
    }

    pub fn finish_link(&mut self, agent: f64) -> Result<()> {
        Ok(self.crowd.finish_link(self.id(agent)?)?)
    }

    pub fn corners(&self, agent: f64) -> Result<Address> {
        let corners = self.crowd.corners(self.id(agent)?)?;
        Ok(reply(|out| out.points(corners)))
    }

    pub fn step(&mut self, seconds: f64) -> Result<()> {
        Ok(self.crowd.step(&*self.meshes.borrow(), seconds)?)
    }

    /// A list of each number's position, velocity, and place in `AgentState` of `crowd.ts`.
    pub fn read(&self) -> Address {
        let row = |&id: &AgentId| {
            let Ok(agent) = self.crowd.agent(id) else {
                return [f64::NAN, f64::NAN, f64::NAN, 0.0, 0.0, 0.0, 6.0];
            };
            let state = match agent.state {
                AgentState::Idle => 0.0,
                AgentState::Moving => 1.0,
                AgentState::Arrived => 2.0,
                AgentState::OnLink => 4.0,
                AgentState::Lost => 5.0,
                _ => 3.0,
            };
            let (at, along) = (agent.position, agent.velocity);
            [at.x, at.y, at.z, along.x, along.y, along.z, state]
        };
        reply(|out| out.list(|out| self.ids.iter().for_each(|id| out.numbers(row(id)))))
    }

    /// A list of each event's agent and kind, followed by the status of a search that failed, or by
    /// a link's id, user number and ends.
    pub fn events(&self) -> Address {
        reply(|out| {
            out.list(|out| {
                for (id, event) in self.crowd.events() {
                    let Some(agent) = self.numbers.get(id).map(|&it| it as f64) else { continue };
                    match *event {
                        CrowdEvent::Arrived => out.numbers([agent, 0.0]),
                        CrowdEvent::Stuck => out.numbers([agent, 1.0]),
                        CrowdEvent::NoWay(outcome) => out.numbers([agent, 2.0, status(outcome)]),
                        CrowdEvent::AtLink { link, user, from, to } => {
                            out.numbers([agent, 3.0, link.to_bits() as f64, user_number(user)]);
                            out.point(from);
                            out.point(to);
                        }
                        _ => {}
                    }
                }
            });
        })
    }
}

impl Crowd {
    fn id(&self, number: f64) -> Result<AgentId> {
        Ok(self.ids.get(whole::<usize>("agent", number)?).copied().unwrap_or_default())
    }

    fn number(&mut self, id: AgentId) -> usize {
        let number = self.free_numbers.pop().unwrap_or(self.ids.len());
        self.ids.resize(self.ids.len().max(number + 1), id);
        self.ids[number] = id;
        self.numbers.insert(id, number);
        number
    }
}
