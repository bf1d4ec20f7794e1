//! One step of a crowd, as sub-steps in which no agent moves more than a part of its radius.

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::disc::{Disc, Stance};
use super::grid::NeighbourGrid;
use super::guidance::Packs;
use super::member::{DEFAULT_BEAT, Kind, Member};
use super::options::{Movement, Sizes};
use super::{Crowd, tune};
use crate::error::MeshError;
use crate::query::Query;

/// The rest of a step that needs more sub-steps than this is dropped.
const MAX_SUB_STEPS: f64 = 1024.0;

/// The memory that one thread reuses.
#[derive(Default)]
pub struct Scratch {
    pub query: Query,
    pub slots: Vec<u32>,
    pub fixed: Vec<u32>,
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
    /// The turns at which a follower is updated, and those at which it is if the mesh has changed.
    updates: Turns,
    catch_ups: Turns,
}

/// The extremes among the members, which set the length of a sub-step and the size of the grid.
#[derive(Clone, Copy)]
pub struct Extremes {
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
        Self {
            beat: moving.map(|it| it.beat).reduce(f64::min).unwrap_or(DEFAULT_BEAT),
            top_speed: present().map(|it| it.speed).fold(0.0, f64::max),
            mean_stride: agents().map(|it| it.stride).sum::<f64>() / agents().count().max(1) as f64,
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
    /// 1,024 of them, which is about a minute for a person. The rest of it is dropped.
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
        let longest = tune!(SUB_STEP, 0.26) * extremes.beat;
        // A velocity over less time than this would be mostly rounding.
        if dt < 1e-6 * longest || extremes.sizes == 0 {
            return Ok(());
        }
        let count = (dt / longest).ceil().min(MAX_SUB_STEPS);
        self.timing.dt = (dt / count).min(longest);
        self.timing.look_period = tune!(LOOK, 0.67) * extremes.beat;
        self.searches.begin_step(self.options.search_budget);
        if extremes.has_game_movement {
            self.members.iter_mut().for_each(Member::note_real_place);
        }
        for _ in 0..count as usize {
            self.sub_step(meshes, extremes);
        }
        for (member, disc) in self.members.iter_mut().zip(&mut self.discs) {
            self.events.extend(member.event.take().map(|event| (member.id, event)));
            if extremes.has_game_movement && member.return_to_real_place(count * self.timing.dt) {
                *disc = member.disc();
            }
        }
        Ok(())
    }

    fn sub_step(&mut self, meshes: &dyn Sizes, extremes: Extremes) {
        let Timing { dt, look_period, .. } = self.timing;
        self.timing.looks.advance(dt / look_period);
        self.timing.updates.advance(dt / (tune!(UPDATE, 2.7) * extremes.beat));
        self.timing.catch_ups.advance(dt / (tune!(CATCH_UP, 1.0) * extremes.beat));
        self.guide(meshes);
        self.settle_queues(meshes);
        if extremes.has_radii {
            self.grid.rebuild(&self.discs, tune!(CELL, 8.0) * extremes.mean_stride);
        }
        self.steer(meshes, extremes);
        self.resolve_contacts();
        let targets = &self.targets;
        self.workers.for_each(&mut self.members, &mut self.discs, |member, disc, scratch| {
            if member.location.is_some() {
                let target = targets[member.id.slot as usize];
                member.advance(meshes.mesh(member.build.size), scratch, target, dt);
            } else if member.has_crossed() {
                member.land();
            }
            *disc = member.disc();
        });
    }

    /// Finds each agent on the mesh as it is now, and updates the followers whose turn it is.
    fn guide(&mut self, meshes: &dyn Sizes) {
        let Timing { updates, catch_ups, .. } = self.timing;
        self.workers.for_each(&mut self.members, &mut self.notices, |member, notice, scratch| {
            if member.kind == Kind::Agent && member.crossing.is_none() {
                let (mesh, slot) = (meshes.mesh(member.build.size), member.id.slot);
                member.keep_footing(mesh, &mut scratch.query);
                let is_turn = updates.includes(slot)
                    || (catch_ups.includes(slot) && !member.follower.is_up_to(member.revision));
                member.take_guidance(mesh, &mut scratch.query, is_turn);
            }
            *notice = member.needs_notice();
        });
    }

    /// Does what concerns several agents at once, in the order of their slots.
    fn settle_queues(&mut self, meshes: &dyn Sizes) {
        self.packs.clear();
        self.links.clear();
        let noticed = self.members.iter_mut().zip(&self.notices).filter(|(_, notice)| **notice);
        for (member, _) in noticed {
            self.events.extend(member.event.take().map(|event| (member.id, event)));
            if member.wants_search && !member.is_queued {
                self.searches.push(member);
            }
            self.packs.add(member);
            self.links.add(member, self.timing.dt);
            if member.is_new {
                self.discs[member.id.slot as usize] = member.disc();
            }
        }
        self.links.admit(&mut self.members);
        self.searches.serve(meshes, &mut self.members, &mut self.workers.own().query);
    }

    /// Gives each member the position that it would like to have after the sub-step.
    fn steer(&mut self, meshes: &dyn Sizes, Extremes { top_speed, has_radii, .. }: Extremes) {
        let Self { discs, grid, packs, timing, .. } = self;
        let scene = &Scene { discs, grid, packs, timing: *timing, top_speed, has_radii };
        let (dt, is_disturbed) = (timing.dt, !self.freed_slots.is_empty());
        self.free_slots.append(&mut self.freed_slots);
        self.workers.for_each(&mut self.members, &mut self.targets, |member, target, scratch| {
            if member.kind != Kind::Agent {
                *target = member.plan() + member.velocity.xz() * dt;
                return;
            }
            if is_disturbed {
                member
                    .neighbours
                    .retain(|slot| scene.discs[*slot as usize].stance != Stance::Absent);
            }
            if std::mem::take(&mut member.is_new) || scene.timing.looks.includes(member.id.slot) {
                let filter = member.follower.own_filter().clone();
                member.look_round(
                    scene,
                    meshes.mesh(member.build.size).graph.filtered(&filter),
                    scratch,
                );
                member.keep_near_goal(scene.packs, scene.timing.look_period);
            }
            if member.stance() == Stance::Fixed {
                member.contacts.clear();
                member.momentum = DVec2::ZERO;
                *target = member.cross(scene.discs, dt);
                return;
            }
            let touches;
            (*target, touches) = member.steer(scene);
            member.check_arrival(scene.packs, touches, dt);
        });
    }

    fn resolve_contacts(&mut self) {
        for _ in 0..tune!(PASSES, 4.0) as usize {
            let targets = &self.targets;
            self.workers.for_each(&mut self.members, &mut self.next_targets, |member, next, _| {
                *next = member.resolve_contacts(targets);
            });
            std::mem::swap(&mut self.targets, &mut self.next_targets);
            if self.targets == self.next_targets {
                break;
            }
        }
    }
}

impl Member {
    /// Whether [`Crowd::settle_queues`] has anything to do for it.
    #[inline]
    fn needs_notice(&self) -> bool {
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
            self.revision = u64::MAX;
        }
        true
    }
}
