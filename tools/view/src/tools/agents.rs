//! A crowd that walks to one goal.

use std::collections::HashSet;

use anyhow::Result;
use eframe::egui::{Slider, Ui};
use navtile::{
    AgentId, AgentOptions, AgentState, Crowd, CrowdAgent, CrowdEvent, DVec3, Filter, Mesh, Query,
};

use super::context::{Bench, Input, Overlay};
use crate::palette;

const SENT: &str = "Sent the agents";
/// A group is a square with this many agents on a side.
const GROUP_SIDE: i32 = 5;

pub struct Agents {
    crowd: Crowd,
    /// The options that every agent of the crowd has now.
    options: AgentOptions,
    /// The agents that wait because there is no way to the goal.
    cut_off: HashSet<AgentId>,
    goal: Option<DVec3>,
    /// In the agent's heights a second.
    pace: f64,
    adds_groups: bool,
}

impl Default for Agents {
    fn default() -> Self {
        Self {
            crowd: Crowd::new(),
            options: AgentOptions::default(),
            cut_off: HashSet::new(),
            goal: None,
            pace: 2.0,
            adds_groups: false,
        }
    }
}

impl Agents {
    pub fn controls(&mut self, ui: &mut Ui, bench: &mut Bench) {
        ui.add(Slider::new(&mut self.pace, 0.5..=100.0).logarithmic(true).text("pace"))
            .on_hover_text("In the agent's heights a second");
        let label = format!("Add {} at a time", GROUP_SIDE * GROUP_SIDE);
        if ui.checkbox(&mut self.adds_groups, label).changed() {
            bench.say(if self.adds_groups { "Groups on" } else { "Groups off" });
        }
        if ui.button("Remove all").clicked() {
            *self = Self { pace: self.pace, adds_groups: self.adds_groups, ..Self::default() };
        }
    }

    /// Puts the agents on a new bake, whose radius they take.
    pub fn rebase(&mut self, mesh: &Mesh) -> Result<()> {
        self.cut_off.clear();
        let old = std::mem::take(&mut self.crowd);
        old.agents().try_for_each(|agent| self.add(mesh, agent.position))
    }

    pub fn handle(&mut self, input: &Input, bench: &mut Bench) -> Result<()> {
        let Some(position) = input.click() else { return Ok(()) };
        let mesh = &bench.document.mesh;
        if input.shift {
            self.handles()
                .into_iter()
                .try_for_each(|id| self.crowd.set_goal(mesh, id, position))?;
            self.goal = Some(position);
            bench.say(SENT);
        } else if self.adds_groups {
            self.add_group(mesh, position)?;
            bench.say(format!("Added a group. Agents: {}", self.crowd.agents().count()));
        } else {
            self.add(mesh, position)?;
            bench.say(format!("Added agent {}", self.crowd.agents().count()));
        }
        Ok(())
    }

    fn handles(&self) -> Vec<AgentId> {
        self.crowd.agents().map(|agent| agent.id).collect()
    }

    fn add(&mut self, mesh: &Mesh, position: DVec3) -> Result<()> {
        let id = self.crowd.add_agent(mesh, position, &self.options)?;
        Ok(self.goal.into_iter().try_for_each(|goal| self.crowd.set_goal(mesh, id, goal))?)
    }

    /// Each agent slides out from the centre to its place, so none starts behind a wall or in the air.
    fn add_group(&mut self, mesh: &Mesh, centre: DVec3) -> Result<()> {
        let (agent, mut query) = (mesh.settings().agent(), Query::new());
        let spacing = (2.5 * agent.radius).max(agent.height / 2.0);
        for place in 0..GROUP_SIDE * GROUP_SIDE {
            let [x, z] = [place % GROUP_SIDE, place / GROUP_SIDE].map(|at| at - GROUP_SIDE / 2);
            let offset = DVec3::new(x.into(), 0.0, z.into()) * spacing;
            let slide = query.slide(mesh, centre, centre + offset)?;
            self.add(mesh, slide.map_or(centre, |slide| slide.end.position()))?;
        }
        Ok(())
    }

    /// Steps the crowd, and says whether it needs another frame.
    pub fn walk(&mut self, seconds: f64, filter: &Filter, bench: &mut Bench) -> Result<bool> {
        let mesh = &bench.document.mesh;
        let speed = self.pace * mesh.settings().agent().height;
        if speed != self.options.speed || *filter != self.options.filter {
            self.options = AgentOptions { speed, filter: filter.clone(), ..Default::default() };
            for id in self.handles() {
                self.crowd.set_options(mesh, id, &self.options)?;
            }
        }
        let had_no_way = self.count_with_no_way();
        self.crowd.step(mesh, seconds)?;
        if self.take_events() || self.count_with_no_way() > had_no_way {
            self.report(bench);
        }
        // One that waits needs frames too, to notice that a way has opened.
        Ok(self.crowd.agents().any(|agent| {
            let has_errand = matches!(
                agent.state,
                AgentState::Moving | AgentState::Waiting | AgentState::OnLink
            );
            has_errand || agent.velocity != DVec3::ZERO
        }))
    }

    /// Notes who is cut off, and says whether anything is worth a report.
    fn take_events(&mut self) -> bool {
        let mut has_news = false;
        for &(id, event) in self.crowd.events() {
            if let CrowdEvent::NoWay(_) = event {
                self.cut_off.insert(id);
            }
            has_news |= matches!(event, CrowdEvent::Arrived | CrowdEvent::NoWay(_));
        }
        let is_waiting = |agent: CrowdAgent| agent.state == AgentState::Waiting;
        self.cut_off.retain(|&id| self.crowd.agent(id).is_ok_and(is_waiting));
        has_news
    }

    fn has_no_way(&self, agent: &CrowdAgent) -> bool {
        agent.state == AgentState::Lost || self.cut_off.contains(&agent.id)
    }

    fn count_with_no_way(&self) -> usize {
        self.crowd.agents().filter(|agent| self.has_no_way(agent)).count()
    }

    fn report(&self, bench: &mut Bench) {
        let arrived = self.crowd.agents().filter(|it| it.state == AgentState::Arrived).count();
        let (count, no_way) = (self.crowd.agents().count(), self.count_with_no_way());
        // An edit's own news comes first.
        bench.status.take_if(|news| news == SENT);
        bench.status.get_or_insert(format!(
            "Agents arrived: {arrived} of {count}. With no way there: {no_way}"
        ));
    }

    pub fn draw(&self, overlay: &Overlay) {
        self.goal.into_iter().for_each(|goal| overlay.dot(goal, 4.0, palette::GOAL));
        for agent in self.crowd.agents() {
            let colour = if self.has_no_way(&agent) { palette::OBSTACLE } else { palette::AGENT };
            overlay.ball(agent.position, agent.radius, colour);
        }
    }
}
