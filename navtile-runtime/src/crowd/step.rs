//! One step of a crowd, as sub-steps in which no agent moves more than a part of its radius.

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::Crowd;
use super::contacts::Target;
use super::disc::{Disc, Stance};
use super::grid::NeighbourGrid;
use super::guidance::Packs;
use super::member::{DEFAULT_BEAT, Kind, Member, UNSEEN};
use super::options::{CrowdOptions, Movement, Sizes};
use crate::error::MeshError;
use crate::query::Query;

/// In beats of the quickest agent: the longest sub-step, and how often an agent looks round and has
/// its follower updated.
const SUB_STEP: f64 = 0.21;
const LOOK_PERIOD: f64 = 0.75;
const UPDATE_PERIOD: f64 = 3.5;

/// Followers take at least this many seconds to go round, since an edit may concern them all.
const MIN_UPDATE_PERIOD: f64 = 0.5;

/// The width of a cell of the grid, in strides of the mean agent.
const CELL_WIDTH: f64 = 7.5;

/// The most passes over the contacts in a sub-step.
const PASSES: usize = 4;

/// The rest of a step that needs more sub-steps than this is dropped.
const MAX_SUB_STEPS: f64 = 1024.0;

/// The memory that one thread reuses.
#[derive(Default)]
pub struct Scratch {
    pub query: Query,
    pub slots: Vec<u32>,
    pub fixed: Vec<u32>,
}

/// What the guidance of one agent leaves for the phase that follows it.
#[derive(Clone, Copy, Default)]
pub struct Notice {
    is_needed: bool,
    /// In steps of a search.
    work: usize,
}

/// Spreads a task that each agent does now and then evenly over the sub-steps.
#[derive(Clone, Copy, Default)]
pub struct Turns {
    /// How far the cycle has gone, and went in the latest sub-step, in 2³²nds.
    phase: u32,
    advance: u32,
}

impl Turns {
    fn advance(&mut self, share: f64) {
        self.advance = (share * f64::from(u32::MAX)) as u32;
        self.phase = self.phase.wrapping_add(self.advance);
    }

    #[inline]
    fn includes(self, slot: u32) -> bool {
        self.phase.wrapping_add(slot.wrapping_mul(0x9e37_79b9)) <= self.advance
    }
}

#[derive(Clone, Copy, Default)]
pub struct Timing {
    /// The length of a sub-step, and the time between an agent's looks round, in seconds.
    pub dt: f64,
    pub look_period: f64,
    looks: Turns,
    updates: Turns,
}

/// The extremes among the members, which set the length of a sub-step and the size of the grid.
#[derive(Clone, Copy)]
pub struct Extremes {
    agents: usize,
    beat: f64,
    top_speed: f64,
    mean_stride: f64,
    has_radii: bool,
    sizes: usize,
    has_game_movement: bool,
}

impl Extremes {
    pub fn of(members: &[Member]) -> Self {
        let present = || members.iter().filter(|it| it.kind != Kind::Free).map(|it| &it.build);
        let agents = || members.iter().filter(|it| it.kind == Kind::Agent).map(|it| &it.build);
        let moving = agents().filter(|it| it.speed > 0.0);
        let count = agents().count();
        Self {
            agents: count,
            beat: moving.map(|it| it.beat).reduce(f64::min).unwrap_or(DEFAULT_BEAT),
            top_speed: present().map(|it| it.speed).fold(0.0, f64::max),
            mean_stride: agents().map(|it| it.stride).sum::<f64>() / count.max(1) as f64,
            has_radii: present().any(|it| it.radius > 0.0),
            sizes: agents().map(|it| it.size + 1).max().unwrap_or(0),
            has_game_movement: agents().any(|it| it.movement == Movement::Game),
        }
    }

    /// Allows for a body that moves this quickly.
    pub fn allow_speed(&mut self, speed: f64) {
        self.top_speed = self.top_speed.max(speed);
    }
}

/// What all agents read while they steer.
pub struct Scene<'a> {
    pub discs: &'a [Disc],
    pub grid: &'a NeighbourGrid,
    pub packs: &'a Packs,
    pub timing: Timing,
    pub top_speed: f64,
    pub has_radii: bool,
}

impl Crowd {
    /// Moves every agent on by `dt` seconds, and renews the [events](Self::events).
    ///
    /// The meshes may change between steps in any way. A long step is cut into short ones, up to
    /// 1,024 of them, which is about 50 s for a person. The rest of it is dropped.
    pub fn step(&mut self, meshes: &impl Sizes, dt: f64) -> Result<(), MeshError> {
        self.step_on(meshes, dt)
    }

    fn step_on(&mut self, meshes: &dyn Sizes, dt: f64) -> Result<(), MeshError> {
        if !(dt >= 0.0 && dt.is_finite()) {
            return Err(MeshError::Measure {
                name: "time step",
                value: dt,
                rule: "finite and at least 0",
            });
        }
        let extremes = *self.extremes.get_or_insert_with(|| Extremes::of(&self.members));
        if extremes.sizes > meshes.count() {
            return Err(MeshError::NoSize { size: extremes.sizes - 1, count: meshes.count() });
        }
        self.events.clear();
        let longest = SUB_STEP * extremes.beat;
        // A velocity over less time than this would be mostly rounding.
        if dt < 1e-6 * longest || extremes.sizes == 0 {
            return Ok(());
        }
        let count = (dt / longest).ceil().min(MAX_SUB_STEPS);
        self.timing.dt = (dt / count).min(longest);
        self.timing.look_period = LOOK_PERIOD * extremes.beat;
        let CrowdOptions { search_budget, search_budget_per_agent } = self.options;
        let for_agents = search_budget_per_agent.saturating_mul(extremes.agents);
        self.searches.begin_step(search_budget.saturating_add(for_agents));
        if extremes.has_game_movement {
            self.members.iter_mut().for_each(Member::note_real_place);
        }
        for _ in 0..count as usize {
            self.sub_step(meshes, extremes);
        }
        for (member, disc) in self.members.iter_mut().zip(&mut self.discs) {
            if disc.is_due {
                self.events.extend(member.event.take().map(|event| (member.id, event)));
            }
            if extremes.has_game_movement && member.return_to_real_place(count * self.timing.dt) {
                *disc = member.disc();
            }
        }
        Ok(())
    }

    fn sub_step(&mut self, meshes: &dyn Sizes, extremes: Extremes) {
        let Timing { dt, look_period, .. } = self.timing;
        self.timing.looks.advance(dt / look_period);
        self.timing.updates.advance(dt / (UPDATE_PERIOD * extremes.beat).max(MIN_UPDATE_PERIOD));
        self.guide(meshes);
        self.settle_queues(meshes);
        if extremes.has_radii {
            self.grid.rebuild(&self.discs, CELL_WIDTH * extremes.mean_stride);
        }
        self.steer(meshes, extremes);
        self.resolve_contacts();
        let targets = &self.targets;
        self.workers.for_each(&mut self.members, &mut self.discs, |slot, member, disc, scratch| {
            if member.location.is_some() {
                let target = targets[slot].position;
                member.advance(meshes.mesh(member.build.size), scratch, target, dt);
            } else if member.has_crossed() {
                member.land();
            }
            *disc = member.disc();
        });
    }

    /// Finds each agent on the mesh as it is now, and updates the followers whose turn it is.
    fn guide(&mut self, meshes: &dyn Sizes) {
        let (updates, discs) = (self.timing.updates, &self.discs);
        let revisions = (0..meshes.count()).map(|size| meshes.mesh(size).graph.revision);
        let has_changed = !revisions.clone().eq(self.revisions.iter().copied());
        self.revisions.clear();
        self.revisions.extend(revisions);
        let guide =
            |slot: usize, member: &mut Member, notice: &mut Notice, scratch: &mut Scratch| {
                let is_turn = updates.includes(slot as u32);
                *notice = Notice::default();
                if !(has_changed || is_turn || discs[slot].is_due) {
                    return;
                }
                if member.kind == Kind::Agent && member.crossing.is_none() {
                    let mesh = meshes.mesh(member.build.size);
                    notice.work = member.keep_footing(mesh, &mut scratch.query);
                    notice.work += member.take_guidance(mesh, &mut scratch.query, is_turn);
                }
                notice.is_needed = member.needs_notice();
            };
        self.workers.for_each(&mut self.members, &mut self.notices, guide);
    }

    /// Does what concerns several agents at once, in the order of their slots.
    fn settle_queues(&mut self, meshes: &dyn Sizes) {
        self.packs.clear();
        self.links.clear();
        let noticed =
            self.members.iter_mut().zip(&self.notices).filter(|(_, notice)| notice.is_needed);
        for (member, _) in noticed {
            self.events.extend(member.event.take().map(|event| (member.id, event)));
            if member.wants_search && !member.is_queued {
                self.searches.push(member);
            }
            self.packs.add(member);
            self.links.add(member, self.timing.dt);
            self.discs[member.id.slot as usize] = member.disc();
        }
        self.searches.allow_for(self.notices.iter().map(|notice| notice.work).sum());
        self.links.admit(&mut self.members);
        self.searches.serve(meshes, &mut self.members, &mut self.workers.own().query);
    }

    /// Gives each member the position that it would like to have after the sub-step.
    fn steer(&mut self, meshes: &dyn Sizes, Extremes { top_speed, has_radii, .. }: Extremes) {
        let Self { discs, grid, packs, timing, .. } = self;
        let scene = &Scene { discs, grid, packs, timing: *timing, top_speed, has_radii };
        let has_lost_members = !self.freed_slots.is_empty();
        self.free_slots.append(&mut self.freed_slots);
        self.workers.for_each(
            &mut self.members,
            &mut self.targets,
            |_, member, target, scratch| {
                if has_lost_members {
                    member
                        .neighbours
                        .retain(|it| scene.discs[*it as usize].stance != Stance::Absent);
                }
                let position = member.choose_target(meshes, scene, scratch);
                *target = Target { position, has_contacts: !member.contacts.is_empty() };
            },
        );
    }

    fn resolve_contacts(&mut self) {
        for _ in 0..PASSES {
            let targets = &self.targets;
            self.workers.for_each(
                &mut self.members,
                &mut self.next_targets,
                |slot, member, next, _| {
                    *next = targets[slot];
                    if next.has_contacts {
                        next.position = member.resolve_contacts(targets);
                    }
                },
            );
            std::mem::swap(&mut self.targets, &mut self.next_targets);
            if self.targets == self.next_targets {
                break;
            }
        }
    }
}

impl Member {
    #[inline]
    fn choose_target(&mut self, meshes: &dyn Sizes, scene: &Scene, scratch: &mut Scratch) -> DVec2 {
        let Timing { dt, look_period, looks, .. } = scene.timing;
        if self.kind != Kind::Agent {
            return self.plan() + self.velocity.xz() * dt;
        }
        if std::mem::take(&mut self.is_new) || looks.includes(self.id.slot) {
            self.look_round(scene, &meshes.mesh(self.build.size).graph, scratch);
            self.keep_near_goal(scene.packs, look_period);
        }
        if self.stance() == Stance::Fixed {
            self.contacts.clear();
            self.momentum = DVec2::ZERO;
            return self.cross(scene.discs, dt);
        }
        let (target, touches) = self.steer(scene);
        self.check_arrival(scene.packs, touches, dt);
        target
    }

    /// Whether [`Crowd::settle_queues`] has anything to do for it.
    #[inline]
    pub(super) fn needs_notice(&self) -> bool {
        self.lead.is_none_or(|lead| lead.link.is_some())
            || self.event.is_some()
            || self.is_new
            || self.link_wait > 0.0
            || self.wants_search
    }

    fn note_real_place(&mut self) {
        let is_moved_by_game = self.kind == Kind::Agent && self.build.movement == Movement::Game;
        self.real_place = is_moved_by_game.then_some((self.position, self.location));
    }

    /// Turns the move of an agent that the game moves into a velocity, and undoes it.
    fn return_to_real_place(&mut self, dt: f64) -> bool {
        let Some((position, location)) = self.real_place.take() else { return false };
        let moved = (self.position - position).xz() / dt;
        self.velocity = DVec3::new(moved.x, 0.0, moved.y).clamp_length_max(2.0 * self.build.speed);
        self.position = position;
        if self.location.is_some() && location.is_some() {
            self.location = location;
            // That location may be from before an edit.
            self.revision = UNSEEN;
        }
        true
    }
}
