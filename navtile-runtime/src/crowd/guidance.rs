//! Asks an agent's follower for its next corner, and decides when the agent has arrived.

use glam::{DVec2, DVec3, Vec3Swizzles};
use rustc_hash::FxHashMap;

use super::member::{Activity, Member, Progress};
use super::report::CrowdEvent;
use super::steer::Touches;
use super::tune;
use crate::error::MeshError;
use crate::query::Query;
use crate::snapshot::Snapshot;
use crate::spatial::{Goal, Location};

/// An agent that gains nothing on its goal for this many beats is stuck.
const STUCK_BEATS: f64 = 25.0;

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
        self.radius(member.goal) + tune!(RIM, 1.4) * member.build.stride
    }

    fn radius(&self, goal: Option<DVec3>) -> f64 {
        let covered = goal.and_then(|goal| self.0.get(&Self::key(goal)));
        covered.map_or(0.0, |covered| (covered / tune!(PACKING, 0.62)).sqrt())
    }

    fn key(goal: DVec3) -> [u64; 3] {
        goal.to_array().map(f64::to_bits)
    }
}

impl Member {
    pub fn set_goal(&mut self, mesh: &Snapshot, goal: Goal) -> Result<(), MeshError> {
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
        Ok(())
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
            // A chaser that is walled in by others must still notice that it is stuck.
            if was_seeking && moved < 4.0 * self.build.stride {
                // Its follower takes the new goal at its next turn.
                self.needs_guidance = self.lead.is_none_or(|lead| lead.is_last());
                self.progress = Progress { least_left: progress.least_left + moved, ..progress };
            } else {
                self.has_no_way = false;
            }
        }
    }

    /// Updates its follower if it has come to a corner, or if its `turn` has come.
    #[inline]
    pub fn take_guidance(&mut self, mesh: &Snapshot, query: &mut Query, is_turn: bool) {
        let has_passed = self.lead.is_some_and(|it| it.is_passed(self.plan(), self.build.stride));
        if (is_turn || has_passed || self.needs_guidance) && !self.is_queued {
            self.ask_follower(mesh, query);
        }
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
        self.wants_search = !self.follower.update_at(mesh, query, at);
        if self.wants_search {
            return;
        }
        self.lead = self.follower.lead(&mesh.graph, self.plan());
        let failure = self.follower.failure();
        if std::mem::replace(&mut self.has_no_way, failure.is_some()) != failure.is_some() {
            self.event = failure.map(CrowdEvent::NoWay).or(self.event);
        }
    }

    /// Notes its progress, and stops it if it is at its goal or against those that rest there.
    #[inline]
    pub fn check_arrival(&mut self, packs: &Packs, touches: Touches, dt: f64) {
        let Some(lead) = self.lead else { return };
        let stride = self.build.stride;
        if self.left < self.progress.least_left - tune!(GAIN, 0.5) * stride || self.link_wait > 0.0
        {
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
        if touches.occupant {
            self.progress.beside_pack += dt / self.build.beat;
        }
        let is_pending = self.is_queued;
        let is_hindered = stalled > tune!(PATIENCE, 8.0);
        let tolerance =
            if touches.any && stalled > 2.0 || is_hindered { 1.0 } else { 0.02 } * stride;
        let is_at_end = lead.is_last() && self.left <= tolerance;
        if is_pending || self.has_no_way {
            // It has walked to the end of an old or a partial path.
            if self.left - lead.rest <= tolerance.max(0.25 * stride)
                && (is_pending || lead.is_last())
            {
                self.lead = None;
            }
        } else if is_at_end
            || (touches.occupant
                && (self.progress.beside_pack > tune!(PACK_PATIENCE, 8.0)
                    || self.left <= packs.rim(self)))
            || (self.activity == Activity::Returning && stalled > STUCK_BEATS)
        {
            self.arrive();
        }
    }

    fn arrive(&mut self) {
        if self.activity == Activity::Seeking {
            self.event = Some(CrowdEvent::Arrived);
        }
        self.activity = Activity::Arrived;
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
        let speed =
            (tune!(PULL, 0.5) * excess / beat + 0.1 * self.build.speed).min(self.build.speed);
        self.dodge += inward * speed;
        if self.velocity.xz().dot(inward) < 0.05 * self.build.speed {
            self.leash = distance - excess + tune!(CREEP, 0.1) * stride * period / beat;
        }
        // From this far away, a wall may be in between.
        if excess > tune!(SLACK, 10.0) * stride {
            self.set_out(Activity::Returning);
        }
    }
}
