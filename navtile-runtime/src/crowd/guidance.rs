//! Asks an agent's follower for its next corner, and decides when the agent has arrived.

use glam::{DVec2, DVec3, Vec3Swizzles};
use rustc_hash::FxHashMap;

use super::member::{Activity, Member, Progress};
use super::report::CrowdEvent;
use super::steer::Touches;
use crate::agent::Lead;
use crate::error::MeshError;
use crate::path::MAX_LOSS;
use crate::query::Query;
use crate::snapshot::Snapshot;
use crate::spatial::{Goal, Location};

/// An agent makes progress when its path has shrunk by this many strides.
const LEAST_GAIN: f64 = 0.5;

/// A new path is a detour if it is this many strides longer than the least that was left.
const LEAST_DETOUR: f64 = 4.0;

/// After this many beats with no progress, it settles for being within a stride of its goal.
const PATIENCE: f64 = 8.0;

/// So it does after this many if it touches another. Otherwise it comes within this many strides.
const CROWDED_PATIENCE: f64 = 2.0;
const PRECISION: f64 = 0.02;

/// After this many against those who rest at its goal, it rests too. Walls may leave no room further in.
const PACK_PATIENCE: f64 = 12.0;

/// The share of a round pack's ground that agents cover. A denser pack would jam.
const PACKING: f64 = 0.62;

/// A newcomer rests within this many strides of the pack's radius.
const RIM: f64 = 1.4;

/// One that is pushed out of its pack comes back by this share of the way in a beat.
const PULL: f64 = 0.5;

/// While it cannot, its leash grows by this many strides in a beat.
const LEASH_CREEP: f64 = 0.1;

/// From more than this many strides out it needs a path, since a wall may be in between.
const MAX_PULLED: f64 = 10.0;

/// An agent that gains nothing on its goal for this many beats is stuck.
const STUCK_BEATS: f64 = 25.0;

/// After this many it is deadlocked, and settles for being within this many strides of its goal.
const DEADLOCK_BEATS: f64 = 75.0;
const DEADLOCK_TOLERANCE: f64 = 4.0;

/// In a narrow bend, the one who should give way may have nowhere to go. So after this many beats
/// against an opponent it passes through others, for this many.
const BEATS_BEFORE_SQUEEZE: f64 = 150.0;
const SQUEEZE_BEATS: f64 = 8.0;

/// The ground that the agents who have arrived at each goal cover, as the sum of their squared radii.
#[derive(Clone, Default)]
pub struct Packs(FxHashMap<[u64; 3], f64>);

impl Packs {
    pub fn clear(&mut self) {
        self.0.clear();
    }

    #[inline]
    pub fn add(&mut self, member: &Member) {
        if let (Activity::Arrived, Some(goal)) = (member.activity, member.goal) {
            *self.0.entry(Self::key(goal)).or_default() +=
                member.build.radius * member.build.radius;
        }
    }

    /// How far from its goal an agent may rest, if those that are there make a round pack.
    pub fn rim(&self, member: &Member) -> f64 {
        self.radius(member.goal) + RIM * member.build.stride
    }

    fn radius(&self, goal: Option<DVec3>) -> f64 {
        let covered = goal.and_then(|goal| self.0.get(&Self::key(goal)));
        covered.map_or(0.0, |covered| (covered / PACKING).sqrt())
    }

    fn key(goal: DVec3) -> [u64; 3] {
        goal.to_array().map(f64::to_bits)
    }
}

impl Member {
    /// Tells whether the goal has at most moved, so that a path to the old one can be repaired.
    pub fn set_goal(&mut self, mesh: &Snapshot, goal: Goal) -> Result<bool, MeshError> {
        let before = self.follower.goal_as_given();
        self.follower.set_goal(mesh, goal)?;
        // Another range round the same place is a new goal too.
        let is_same_kind = match (before, goal) {
            (Some(Goal::At(_)), Goal::At(_)) => true,
            (Some(Goal::Within { radius: old, .. }), Goal::Within { radius, .. }) => old == radius,
            _ => before == Some(goal),
        };
        self.goal = self.goal.filter(|_| is_same_kind);
        self.notice_goal();
        Ok(is_same_kind)
    }

    /// Starts it towards its follower's goal.
    pub fn set_out(&mut self, activity: Activity) {
        let has_been_moved =
            |at: Location| at.position().distance(self.position) > 4.0 * self.build.stride;
        if !self.is_under_way() && self.follower.location().is_some_and(has_been_moved) {
            self.follower.replan();
        }
        self.activity = activity;
        self.goal = self.follower.goal();
        self.progress = Progress::default();
        self.needs_guidance = true;
    }

    /// Sets it going, if its goal has moved more than a little since it last set out.
    fn notice_goal(&mut self) {
        let moved =
            self.goal.zip(self.follower.goal()).map_or(f64::INFINITY, |(a, b)| a.distance(b));
        if moved > 0.5 * self.build.stride {
            let (progress, was_seeking) = (self.progress, self.activity == Activity::Seeking);
            self.set_out(Activity::Seeking);
            if was_seeking && moved < (4.0 * self.build.stride).max(MAX_LOSS * self.left) {
                // Its follower repairs the path at its next turn, or at once if the end is in sight.
                self.needs_guidance = self.lead.is_none_or(|lead| lead.is_last());
                // A chaser that is walled in by others must still notice that it is stuck.
                self.progress = Progress { least_left: progress.least_left + moved, ..progress };
            } else if moved >= 4.0 * self.build.stride {
                self.follower.replan();
                self.has_answer = false;
                self.has_no_way = false;
                // It walks on to its old corner only if that is on its way.
                let to_goal = self.goal.map_or(DVec2::ZERO, |goal| goal.xz() - self.plan());
                self.lead = self.lead.filter(|_| self.heading.dot(to_goal) > 0.0);
                if self.is_queued {
                    self.set_out_blindly();
                }
            }
        }
    }

    /// Heads straight for its goal while it waits for a path, unless it has a corner to walk to or is
    /// known to have no way.
    pub fn set_out_blindly(&mut self) {
        if self.lead.is_none() && !self.has_answer && self.is_under_way() && !self.has_no_way {
            self.lead = self.goal.map(Lead::straight_to);
        }
    }

    #[inline]
    pub fn has_passed_corner(&self) -> bool {
        self.lead.is_some_and(|lead| lead.is_passed(self.plan(), self.build.stride))
    }

    /// Updates its follower if it has come to a corner, or if its turn has come. Gives the work of
    /// catching up with the mesh, in steps of a search.
    #[inline]
    pub fn take_guidance(&mut self, mesh: &Snapshot, query: &mut Query, is_turn: bool) -> usize {
        let is_due = is_turn || self.has_passed_corner() || self.needs_guidance;
        if !is_due || (self.is_queued && !self.has_answer) {
            return 0;
        }
        let is_behind = self.is_under_way() && !self.follower.is_up_to(self.revision);
        let work = if is_behind { self.follower.corridor_len() / 3 } else { 0 };
        self.ask_follower(mesh, query);
        work
    }

    pub fn ask_follower(&mut self, mesh: &Snapshot, query: &mut Query) {
        self.needs_guidance = false;
        let Some(at) = self.location else { return };
        if self.activity != Activity::Idle && self.follower.track_goal(mesh) {
            self.notice_goal();
        }
        if !self.is_under_way() {
            return;
        }
        self.has_answer = self.follower.update_at(mesh, query, at);
        self.wants_search = !self.is_queued && (!self.has_answer || self.follower.has_doubt());
        if !self.has_answer {
            return;
        }
        let failure = self.follower.failure();
        if let Some(old) = self.progress.given_up_end {
            let is_same = |end: DVec3| end.distance(old) <= self.build.stride;
            if failure.is_none() || !self.path_end().is_none_or(is_same) {
                self.progress = Progress::default();
            }
        }
        self.lead = self.follower.lead(&mesh.graph, self.plan());
        self.lead.take_if(|_| self.progress.given_up_end.is_some());
        if std::mem::replace(&mut self.has_no_way, failure.is_some()) != failure.is_some() {
            self.event = failure.map(CrowdEvent::NoWay).or(self.event);
        }
    }

    fn path_end(&self) -> Option<DVec3> {
        self.follower.corners().last().map(|(end, _)| end)
    }

    /// Measures its progress afresh if a search has given it a much longer path. Jostling causes
    /// searches too, and those must not hide that it gains nothing.
    pub fn allow_for_detour(&mut self) {
        let Some(lead) = self.lead else { return };
        let left = lead.distance(self.plan()) + lead.rest;
        if left > self.progress.least_left + LEAST_DETOUR * self.build.stride {
            self.progress.least_left = f64::INFINITY;
        }
    }

    /// Whether it has gained nothing for longer than any queue that moves would explain.
    #[inline]
    pub fn is_deadlocked(&self) -> bool {
        self.progress.stalled > DEADLOCK_BEATS && self.lead.is_some()
    }

    /// Whether it has gained nothing on its goal for long.
    #[inline]
    pub fn is_stuck(&self) -> bool {
        self.progress.stalled > STUCK_BEATS
    }

    /// Notes its progress, and stops it if it is at its goal or against those that rest there.
    #[inline]
    pub fn check_arrival(&mut self, packs: &Packs, touches: Touches, dt: f64) {
        let Some(lead) = self.lead else { return };
        let stride = self.build.stride;
        if self.left < self.progress.least_left - LEAST_GAIN * stride || self.link_wait > 0.0 {
            self.progress = Progress { least_left: self.left, ..Progress::default() };
        }
        let stalled_before = self.progress.stalled;
        self.progress.stalled += dt / self.build.beat;
        let stalled = self.progress.stalled;
        if stalled_before < STUCK_BEATS
            && stalled >= STUCK_BEATS
            && self.activity == Activity::Seeking
        {
            self.event = Some(CrowdEvent::Stuck);
        }
        self.squeeze -= dt / self.build.beat;
        if touches.opponent && stalled > BEATS_BEFORE_SQUEEZE && self.squeeze <= 0.0 {
            self.squeeze = SQUEEZE_BEATS;
        }
        if touches.occupant {
            self.progress.beside_pack += dt / self.build.beat;
        }
        let is_hindered = stalled > PATIENCE || (touches.any && stalled > CROWDED_PATIENCE);
        let tolerance = stride
            * match is_hindered {
                true if touches.any && self.is_deadlocked() => DEADLOCK_TOLERANCE,
                true => 1.0,
                false => PRECISION,
            };
        if !self.has_answer {
            // It walks to one corner of its old path, and no further.
            self.lead.take_if(|_| self.left - lead.rest <= tolerance.max(0.25 * stride));
            return;
        }
        let patience = if self.has_no_way { CROWDED_PATIENCE } else { PACK_PATIENCE };
        let is_packed = touches.occupant
            && (self.progress.beside_pack > patience || self.left <= packs.rim(self));
        let is_hopeless =
            self.is_stuck() && (self.has_no_way || self.activity == Activity::Returning);
        if !((lead.is_last() && self.left <= tolerance) || is_packed || is_hopeless) {
            return;
        }
        if self.has_no_way {
            self.progress.given_up_end = self.path_end();
            self.lead = None;
        } else {
            self.arrive();
        }
    }

    fn arrive(&mut self) {
        if self.activity == Activity::Seeking {
            self.event = Some(CrowdEvent::Arrived);
        }
        self.activity = Activity::Arrived;
        self.squeeze = 0.0;
        self.lead = None;
        self.dodge = DVec2::ZERO;
        self.heading = DVec2::ZERO;
        self.momentum = DVec2::ZERO;
        self.leash = self.goal.map_or(0.0, |goal| goal.xz().distance(self.plan()));
    }

    /// Draws an agent that has arrived back towards its goal, if it has been pushed out of its pack.
    /// Newcomers push a pack on, and this spreads it round the goal. One that cannot get back in
    /// accepts its new place.
    pub fn keep_near_goal(&mut self, packs: &Packs, period: f64) {
        let (Activity::Arrived, Some(goal)) = (self.activity, self.goal) else { return };
        let (inward, distance) = (goal.xz() - self.plan()).normalize_and_length();
        let (stride, beat) = (self.build.stride, self.build.beat);
        let excess = distance - self.leash.max(packs.rim(self));
        if excess <= 0.0 || self.build.holds_ground {
            return;
        }
        let speed = (PULL * excess / beat + 0.1 * self.build.speed).min(self.build.speed);
        self.dodge += inward * speed;
        if self.velocity.xz().dot(inward) < 0.05 * self.build.speed {
            self.leash = distance - excess + LEASH_CREEP * stride * period / beat;
        }
        if excess > MAX_PULLED * stride {
            self.set_out(Activity::Returning);
        }
    }
}
