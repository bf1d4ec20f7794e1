//! Crowds: agents that follow paths and avoid each other. It is the counterpart of `dtCrowd`.
//!
//! Each sub-step runs these phases over all agents. Each reads only what the phase before wrote.
//!
//! | Phase | Files |
//! |---|---|
//! | find the agent on the mesh, and now and then update its follower | `footing.rs`, `guidance.rs` |
//! | admit agents to links, and search for paths within a budget | `links.rs`, `searches.rs` |
//! | now and then, find the neighbours and the walls, and foresee collisions | `grid.rs`, `sight.rs`, `walls.rs`, `bypass.rs` |
//! | choose a velocity | `steer.rs`, `disc.rs` |
//! | part the agents that would overlap | `contacts.rs` |
//! | slide over the mesh | `footing.rs` |
//!
//! Its constants are in an agent's own units, the *stride* and the *beat*: see `member.rs`.

mod bypass;
mod contacts;
mod disc;
mod footing;
mod grid;
mod guidance;
mod links;
mod member;
mod options;
mod report;
mod searches;
mod sight;
mod steer;
mod step;
mod walls;
mod workers;

use std::fmt;

use glam::{DVec2, DVec3, Vec3Swizzles};
use navtile_core::{Position, RangeError};

use crate::error::MeshError;
use crate::graph::next_generation;
use crate::spatial::Goal;
use contacts::Target;
use disc::Disc;
use grid::NeighbourGrid;
use guidance::Packs;
use links::LinkQueues;
use member::{Activity, Build, Kind, Member, UNSEEN};
use options::mesh_of;
pub use options::{AgentOptions, BodyOptions, CrowdOptions, Movement, Sizes};
pub use report::{AgentId, AgentState, CrowdAgent, CrowdEvent};
use searches::Searches;
use step::{Extremes, Notice, Timing};
use workers::Workers;

/// Agents that walk to their goals and avoid each other. Call [`Self::step`] once a frame.
///
/// It borrows no mesh: each call that needs one takes a [`Mesh`](crate::Mesh), a
/// [`Snapshot`](crate::Snapshot) or [several sizes](Sizes). The same calls give the same bits on
/// any platform and any number of threads, and a clone goes on exactly as the original would.
#[derive(Clone, Default)]
pub struct Crowd {
    options: CrowdOptions,
    /// The agents and bodies, by slot. The next four lists have an element for each.
    members: Vec<Member>,
    discs: Vec<Disc>,
    /// Where each would like to be after the sub-step, before and after a pass over the contacts.
    targets: Vec<Target>,
    next_targets: Vec<Target>,
    notices: Vec<Notice>,
    /// The slots that are free. Those that were freed since the latest sub-step are kept apart,
    /// since lists of neighbours still name them.
    free_slots: Vec<u32>,
    freed_slots: Vec<u32>,
    /// There are none after the members have changed.
    extremes: Option<Extremes>,
    timing: Timing,
    /// The revision of each mesh in the latest sub-step.
    revisions: Vec<u64>,
    grid: NeighbourGrid,
    packs: Packs,
    links: LinkQueues,
    searches: Searches,
    events: Vec<(AgentId, CrowdEvent)>,
    workers: Workers,
}

impl Crowd {
    /// An empty crowd, with the default options.
    pub fn new() -> Self {
        Self::default()
    }

    /// An empty crowd.
    pub fn with_options(options: &CrowdOptions) -> Self {
        Self { options: *options, ..Self::default() }
    }

    /// Adds an agent with no goal, on the floor that `position` snaps to. With none it is
    /// [lost](AgentState::Lost).
    pub fn add_agent(
        &mut self,
        meshes: &impl Sizes,
        position: impl Into<Position>,
        options: &AgentOptions,
    ) -> Result<AgentId, MeshError> {
        let (mesh, position) = (mesh_of(meshes, options.size)?, position.into().0);
        options.check()?;
        mesh.graph.plan(position)?;
        let id = self.insert(Kind::Agent, Build::default(), position);
        self.set_options(meshes, id, options)?;
        Ok(id)
    }

    /// Gives an agent other options. It keeps its place and its goal.
    pub fn set_options(
        &mut self,
        meshes: &impl Sizes,
        id: AgentId,
        options: &AgentOptions,
    ) -> Result<(), MeshError> {
        let mesh = mesh_of(meshes, options.size)?;
        options.check()?;
        let member = find(&mut self.members, id, Kind::Agent)?;
        let is_other_size = member.build.size != options.size;
        let is_other_filter = member.filter != options.filter;
        if is_other_size || is_other_filter || *member.follower.options() != options.path {
            self.searches.restart(id);
        }
        member.build = Build::new(mesh, options);
        member.filter.clone_from(&options.filter);
        member.follower.set_filter(Some(&options.filter));
        member.follower.set_options(&options.path)?;
        member.follower.set_reach(member.build.stride)?;
        member.needs_guidance = true;
        if is_other_size {
            member.forget_place();
        }
        if is_other_size || is_other_filter {
            member.revision = UNSEEN;
            member.walls.forget();
        }
        if member.crossing.is_none() {
            member.keep_footing(mesh, &mut self.workers.own().query);
        }
        self.discs[id.slot as usize] = member.disc();
        self.extremes = None;
        Ok(())
    }

    /// Adds a body, which stands still until [`Self::move_body`].
    pub fn add_body(
        &mut self,
        position: impl Into<Position>,
        options: &BodyOptions,
    ) -> Result<AgentId, MeshError> {
        let build = Build {
            radius: MeshError::cost("body's radius", options.radius)?,
            height: MeshError::cost("body's height", options.height)?,
            layers: options.layers,
            ..Build::default()
        };
        Ok(self.insert(Kind::Body, build, finite(position.into())?))
    }

    /// Tells where a body is, and how it moves in world units a second, so that agents can foresee it.
    pub fn move_body(
        &mut self,
        id: AgentId,
        position: impl Into<Position>,
        velocity: impl Into<Position>,
    ) -> Result<(), MeshError> {
        let (position, velocity) = (finite(position.into())?, finite(velocity.into())?);
        let member = find(&mut self.members, id, Kind::Body)?;
        member.position = position;
        member.velocity = velocity;
        member.build.speed = velocity.xz().length();
        self.extremes.iter_mut().for_each(|extremes| extremes.allow_speed(member.build.speed));
        self.discs[id.slot as usize] = member.disc();
        Ok(())
    }

    fn insert(&mut self, kind: Kind, build: Build, position: DVec3) -> AgentId {
        let slot = self.free_slots.pop().unwrap_or(self.members.len() as u32);
        let id = AgentId { serial: next_generation(), slot };
        let member = Member::new(id, kind, build, position);
        let count = self.members.len().max(slot as usize + 1);
        self.discs.resize(count, Disc::default());
        self.targets.resize(count, Target::default());
        self.next_targets.resize(count, Target::default());
        self.notices.resize(count, Notice::default());
        self.discs[slot as usize] = member.disc();
        match self.members.get_mut(slot as usize) {
            Some(free) => *free = member,
            None => self.members.push(member),
        }
        self.extremes = None;
        id
    }

    /// Removes an agent or a body.
    pub fn remove(&mut self, id: AgentId) -> Result<(), MeshError> {
        self.agent(id)?;
        let free = AgentId { serial: 0, ..id };
        self.members[id.slot as usize] =
            Member::new(free, Kind::Free, Build::default(), DVec3::ZERO);
        self.discs[id.slot as usize] = Disc::default();
        self.freed_slots.push(id.slot);
        self.extremes = None;
        Ok(())
    }

    /// Sets or moves an agent's goal, which may be a range. A chaser can call this every frame.
    ///
    /// Its path is sought in a later step, and meanwhile it walks on, or sets out straight for the goal. Give a group one goal, and its
    /// agents share a search and pack round that goal.
    pub fn set_goal(
        &mut self,
        meshes: &impl Sizes,
        id: AgentId,
        goal: impl Into<Goal>,
    ) -> Result<(), MeshError> {
        let member = find(&mut self.members, id, Kind::Agent)?;
        let is_same_kind = member.set_goal(mesh_of(meshes, member.build.size)?, goal.into())?;
        if !is_same_kind {
            self.searches.restart(id);
        }
        self.discs[id.slot as usize].is_due = true;
        Ok(())
    }

    /// Drops an agent's goal. One that is on a link crosses it first.
    pub fn stop(&mut self, id: AgentId) -> Result<(), MeshError> {
        let member = find(&mut self.members, id, Kind::Agent)?;
        member.follower.stop();
        member.activity = Activity::Idle;
        member.lead = None;
        member.goal = None;
        member.heading = DVec2::ZERO;
        self.discs[id.slot as usize] = member.disc();
        Ok(())
    }

    /// Tells where the game has moved an agent. The agent slides there from where it was, so it
    /// passes no wall, unless it has fallen to another storey or jumped out of its reach.
    pub fn set_position(
        &mut self,
        meshes: &impl Sizes,
        id: AgentId,
        position: impl Into<Position>,
    ) -> Result<(), MeshError> {
        let member = find(&mut self.members, id, Kind::Agent)?;
        let (mesh, position) = (mesh_of(meshes, member.build.size)?, position.into().0);
        mesh.graph.plan(position)?;
        member.follow_game(mesh, self.workers.own(), position);
        // The next step may be given an older snapshot than this, and must find the agent on that.
        self.discs[id.slot as usize] = Disc { is_due: true, ..member.disc() };
        Ok(())
    }

    /// Puts an agent on the floor that `position` snaps to, whatever lies between. It keeps its goal.
    pub fn teleport(
        &mut self,
        meshes: &impl Sizes,
        id: AgentId,
        position: impl Into<Position>,
    ) -> Result<(), MeshError> {
        let member = find(&mut self.members, id, Kind::Agent)?;
        let (mesh, position) = (mesh_of(meshes, member.build.size)?, position.into().0);
        mesh.graph.plan(position)?;
        member.teleport(mesh, &mut self.workers.own().query, position);
        self.discs[id.slot as usize] = member.disc();
        self.searches.restart(id);
        Ok(())
    }

    /// Puts an agent that is [on a link](AgentState::OnLink) at its far end, and frees the link.
    /// For any other agent it does nothing.
    pub fn finish_link(&mut self, id: AgentId) -> Result<(), MeshError> {
        let member = find(&mut self.members, id, Kind::Agent)?;
        member.land();
        self.discs[id.slot as usize] = member.disc();
        Ok(())
    }

    /// An agent as the latest step left it. A body is always [idle](AgentState::Idle).
    #[inline]
    pub fn agent(&self, id: AgentId) -> Result<CrowdAgent, MeshError> {
        let member = self.members.get(id.slot as usize);
        let member = member.filter(|member| member.id == id && member.kind != Kind::Free);
        member.map(Member::report).ok_or(MeshError::StaleAgent)
    }

    /// All agents, without the bodies. Until one is removed, they are in the order of their adding.
    pub fn agents(&self) -> impl Iterator<Item = CrowdAgent> {
        self.members.iter().filter(|member| member.kind == Kind::Agent).map(Member::report)
    }

    /// An agent's goal, as it was last given.
    pub fn goal(&self, id: AgentId) -> Result<Option<Goal>, MeshError> {
        self.agent(id)?;
        Ok(self.members[id.slot as usize].follower.goal_as_given())
    }

    /// The corners of an agent's path that lie ahead, and its end.
    pub fn corners(&self, id: AgentId) -> Result<impl Iterator<Item = DVec3>, MeshError> {
        self.agent(id)?;
        let member = &self.members[id.slot as usize];
        let has_path = member.is_under_way() && member.has_answer;
        Ok(member.follower.corners().filter(move |_| has_path).map(|(corner, _)| corner))
    }

    /// What happened in the latest step.
    pub fn events(&self) -> &[(AgentId, CrowdEvent)] {
        &self.events
    }

    /// How many agents wait for a search.
    pub fn queued(&self) -> usize {
        self.searches.len()
    }
}

fn find(members: &mut [Member], id: AgentId, kind: Kind) -> Result<&mut Member, MeshError> {
    let member = members.get_mut(id.slot as usize);
    member.filter(|member| member.id == id && member.kind == kind).ok_or(MeshError::StaleAgent)
}

/// Accepts a vector whose squared length cannot overflow.
fn finite(Position(vector): Position) -> Result<DVec3, MeshError> {
    match vector.to_array().into_iter().find(|value| !(-1e100..=1e100).contains(value)) {
        Some(value) => Err(RangeError::NotFinite(value).into()),
        None => Ok(vector),
    }
}

impl fmt::Debug for Crowd {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Crowd").field("agents", &self.agents().count()).finish_non_exhaustive()
    }
}
