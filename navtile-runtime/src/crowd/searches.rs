//! The queue of agents that need a path, served first come, first served, under a budget of work.
//!
//! An agent has a search of its own, in slices. Where many wait for one goal, they share a
//! [`DistanceField`] instead.

use std::collections::VecDeque;
use std::hash::BuildHasher;

use glam::DVec3;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::member::Member;
use super::options::Sizes;
use super::report::AgentId;
use crate::error::MeshError;
use crate::field::DistanceField;
use crate::filter::Filter;
use crate::path::{Outcome, PathOptions};
use crate::query::Query;
use crate::snapshot::Snapshot;
use crate::spatial::{End, Goal};

/// Giving an agent its path counts as this many steps, and one more for every other polygon.
const STEPS_PER_PATH: usize = 60;

/// This many agents that wait for one goal share a field.
const MIN_GROUP: u32 = 16;
const MAX_FIELDS: usize = 4;

/// An agent that has a path joins the queue only while it is shorter than this, so that it holds up
/// few that have none.
const MAX_QUEUE_FOR_DOUBTS: usize = 32;

/// A field that is not used for this many steps lets go of its snapshot.
const FIELD_LIFE: u64 = 30;

/// A field serves a goal that has moved by this share of its distance from the agent.
const GOAL_TOLERANCE: f64 = 0.05;

#[derive(Clone, Copy)]
struct Request {
    agent: AgentId,
    /// The step in which it was made. No field that is older may know what has blocked its path.
    step: u64,
}

/// What a field was begun for.
#[derive(Clone)]
struct Order {
    size: usize,
    filter: Filter,
    goal: Goal,
    aim: DVec3,
    begun: u64,
    last_used: u64,
}

#[derive(Clone, Default)]
struct SharedField {
    order: Option<Order>,
    field: DistanceField,
}

#[derive(Clone, Default)]
pub struct Searches {
    queue: VecDeque<Request>,
    /// How many requests have come since the queue was last served.
    newcomers: usize,
    query: Query,
    /// The agent that the query is searching for, and where its goal was at the beginning.
    running: Option<(AgentId, DVec3)>,
    fields: [SharedField; MAX_FIELDS],
    /// How many agents wait for each goal, by a hash of it. A collision costs only speed.
    groups: FxHashMap<u64, u32>,
    step: u64,
    /// What is left of this step's budget.
    budget: usize,
}

fn group_key(member: &Member) -> u64 {
    let goal = member.follower.goal().map(|goal| goal.to_array().map(f64::to_bits));
    FxBuildHasher.hash_one((member.build.size as u64, goal))
}

impl Searches {
    pub fn len(&self) -> usize {
        self.queue.len()
    }

    pub fn begin_step(&mut self, budget: usize) {
        self.step += 1;
        self.budget = budget.max(1);
        for shared in &mut self.fields {
            if shared.order.take_if(|order| order.last_used + FIELD_LIFE < self.step).is_some() {
                shared.field.clear();
            }
        }
    }

    /// Takes other work of this step out of the budget, but leaves a part so that the queue moves.
    pub fn allow_for(&mut self, work: usize) {
        self.budget -= work.min(self.budget - self.budget.div_ceil(8));
    }

    pub fn push(&mut self, member: &mut Member) {
        member.wants_search = false;
        // One that only hopes for a better path asks again at its next turn.
        if member.has_answer && self.queue.len() >= MAX_QUEUE_FOR_DOUBTS {
            return;
        }
        member.is_queued = true;
        self.newcomers += 1;
        self.queue.push_back(Request { agent: member.id, step: self.step });
    }

    /// Ends any search that runs for an agent whose filter, options, place or kind of goal have changed.
    pub fn restart(&mut self, agent: AgentId) {
        self.running.take_if(|(running, _)| *running == agent);
    }

    /// Finds paths until the queue is empty or the budget is spent. `repairs` is the query for the
    /// followers' own updates.
    pub fn serve(&mut self, meshes: &dyn Sizes, members: &mut [Member], repairs: &mut Query) {
        self.find_paths(meshes, members, repairs);
        for request in self.queue.iter().rev().take(std::mem::take(&mut self.newcomers)) {
            members[request.agent.slot as usize].set_out_blindly();
        }
    }

    fn find_paths(&mut self, meshes: &dyn Sizes, members: &mut [Member], repairs: &mut Query) {
        if self.budget == 0 {
            return;
        }
        self.groups.clear();
        if self.queue.len() >= MIN_GROUP as usize {
            for request in &self.queue {
                *self
                    .groups
                    .entry(group_key(&members[request.agent.slot as usize]))
                    .or_default() += 1;
            }
        }
        while let Some(&request) = self.queue.front().filter(|_| self.budget > 0) {
            let member = &mut members[request.agent.slot as usize];
            if member.id != request.agent {
                self.queue.pop_front();
                continue;
            }
            if member.is_under_way() && member.location.is_some() {
                let mesh = meshes.mesh(member.build.size);
                match self.search(mesh, member, request) {
                    Ok(false) => return self.budget = 0,
                    Ok(true) => {}
                    // The goal was beside an obstacle that has been removed.
                    Err(_) => member.follower.adopt(&mesh.graph, Outcome::OffMesh, member.position),
                }
                member.is_queued = false;
                member.ask_follower(mesh, repairs);
                member.allow_for_detour();
                self.spend(STEPS_PER_PATH + member.follower.corridor_len() / 2);
            }
            member.is_queued = false;
            self.running = None;
            self.queue.pop_front();
        }
    }

    fn spend(&mut self, steps: usize) {
        self.budget = self.budget.saturating_sub(steps);
    }

    /// Works on one request, and tells whether the follower has its answer.
    fn search(
        &mut self,
        mesh: &Snapshot,
        member: &mut Member,
        request: Request,
    ) -> Result<bool, MeshError> {
        let (Some(goal), Some(aim)) = (member.follower.goal_as_given(), member.follower.goal())
        else {
            return Ok(true);
        };
        let running = self.running.filter(|(running, _)| *running == member.id).map(|(_, aim)| aim);
        if running.is_none()
            && let Some(number) = self.field_for(mesh, member, request, goal, aim)?
        {
            return self.take_from_field(number, member);
        }
        let (follower, before) =
            (&mut member.follower, running.map_or(0, |_| self.query.expansions()));
        if running.is_none() {
            self.query.set_filter(&member.filter);
            let from = member.location.map_or(member.position.into(), End::from);
            self.query.begin(mesh, from, [goal], follower.options())?;
            self.running = Some((member.id, aim));
        }
        let outcome = self.query.resume(mesh, self.budget)?;
        let is_done =
            outcome.map(|it| follower.adopt(&mesh.graph, it, running.unwrap_or(aim))).is_some();
        self.spend(self.query.expansions().saturating_sub(before));
        Ok(is_done)
    }

    /// The field that serves an agent, if one does or one is worth beginning.
    fn field_for(
        &mut self,
        mesh: &Snapshot,
        member: &Member,
        request: Request,
        goal: Goal,
        aim: DVec3,
    ) -> Result<Option<usize>, MeshError> {
        let (size, filter) = (member.build.size, &member.filter);
        if *member.follower.options() != PathOptions::default() {
            return Ok(None);
        }
        let serves = |shared: &SharedField| {
            let (Some(order), Some(held)) = (&shared.order, shared.field.mesh()) else {
                return false;
            };
            let is_near = matches!((goal, order.goal), (Goal::At(_), Goal::At(_)))
                && aim.distance(order.aim) <= GOAL_TOLERANCE * aim.distance(member.position);
            (order.size == size && order.filter == *filter)
                && (is_near || (order.goal == goal && order.aim == aim))
                && (order.begun >= request.step || held.graph.revision == mesh.graph.revision)
        };
        if let Some(number) = self.fields.iter().position(serves) {
            return Ok(Some(number));
        }
        // One field for each group and step keeps agents of many filters from beginning one each.
        if self.groups.remove(&group_key(member)).is_none_or(|count| count < MIN_GROUP) {
            return Ok(None);
        }
        let last_used = |number: &usize| self.fields[*number].order.as_ref().map(|it| it.last_used);
        let number = (0..MAX_FIELDS).min_by_key(last_used).unwrap_or(0);
        let (shared, step) = (&mut self.fields[number], self.step);
        shared.order = None;
        shared.field.begin(mesh, [goal], filter)?;
        shared.order =
            Some(Order { size, filter: filter.clone(), goal, aim, begun: step, last_used: step });
        Ok(Some(number))
    }

    fn take_from_field(&mut self, number: usize, member: &mut Member) -> Result<bool, MeshError> {
        let SharedField { order: Some(order), field } = &mut self.fields[number] else {
            return Ok(false);
        };
        order.last_used = self.step;
        let before = field.steps();
        let is_known = field.resume_towards(member.position, self.budget)?;
        if is_known && let Some(held) = field.mesh().cloned() {
            member.follower.adopt(&held.graph, field.path(member.position)?, order.aim);
        }
        let steps = field.steps() - before;
        self.spend(steps);
        Ok(is_known)
    }
}
