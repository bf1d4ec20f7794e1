//! Queues agents at off-mesh links, and carries them over.
//!
//! A link carries agents one way at a time, in single file. One that the game takes over has the
//! link to itself.

use glam::{DVec2, DVec3, Vec3Swizzles};
use rustc_hash::FxHashMap;

use super::disc::Disc;
use super::member::{Member, UNSEEN};
use super::options::Movement;
use super::report::CrowdEvent;
use crate::graph::OffMeshId;
use crate::spatial::Location;

/// An agent asks for a link within this many strides of it.
const REACH: f64 = 1.5;

/// A stream in one direction stops once someone has waited at the other end for this many crossings.
const TURN_IN_CROSSINGS: f64 = 3.0;

/// An agent on a link slows to this share of its speed for those in its way, and pushes them.
const LEAST_PACE: f64 = 0.3;

#[derive(Clone, Copy)]
pub struct LinkCrossing {
    link: OffMeshId,
    takeoff: DVec3,
    pub landing: Location,
    has_taken_off: bool,
}

/// The agents at one end of a link, and those that have left from it.
#[derive(Clone, Copy)]
struct Traffic {
    /// The slot of the agent that has waited longest, and for how long.
    first: Option<(u32, f64)>,
    /// How far the last to leave has come, beyond its own radius.
    last_gap: Option<f64>,
}

#[derive(Clone, Default)]
pub struct LinkQueues {
    ends: FxHashMap<OffMeshId, [Traffic; 2]>,
    waiting: Vec<u32>,
}

/// Tells the two directions of a link apart.
fn direction(from: DVec3, to: DVec3) -> usize {
    usize::from(from.to_array() < to.to_array())
}

impl LinkQueues {
    pub fn clear(&mut self) {
        self.ends.clear();
        self.waiting.clear();
    }

    fn traffic(&mut self, link: OffMeshId, from: DVec3, to: DVec3) -> &mut Traffic {
        let none = Traffic { first: None, last_gap: None };
        &mut self.ends.entry(link).or_insert([none; 2])[direction(from, to)]
    }

    /// Notes an agent that is on a link or has come to one.
    #[inline]
    pub fn add(&mut self, member: &mut Member, dt: f64) {
        if let Some(crossing) = &member.crossing {
            let is_carried = member.build.movement == Movement::Crowd && crossing.has_taken_off;
            let come = if is_carried { member.position.distance(crossing.takeoff) } else { 0.0 };
            let traffic =
                self.traffic(crossing.link, crossing.takeoff, crossing.landing.position());
            let gap = come - member.build.radius;
            traffic.last_gap = Some(traffic.last_gap.map_or(gap, |it| it.min(gap)));
            return;
        }
        // One with no speed would never leave the link.
        let may_cross = member.has_answer && member.build.speed > 0.0;
        let lead = member.lead.filter(|it| it.link.is_some() && may_cross);
        let distance =
            lead.map_or(f64::INFINITY, |it| it.distance(member.plan()) / member.build.stride);
        // One that is jostled out of reach keeps its place in the queue.
        let is_waiting = distance <= if member.link_wait > 0.0 { 3.0 * REACH } else { REACH };
        let (Some((lead, link)), true) = (lead.and_then(|it| Some((it, it.link?))), is_waiting)
        else {
            member.link_wait = 0.0;
            return;
        };
        member.link_wait += dt;
        let traffic = self.traffic(link.id, lead.corner, link.to);
        if traffic.first.is_none_or(|(_, wait)| member.link_wait > wait) {
            traffic.first = Some((member.id.slot, member.link_wait));
        }
        self.waiting.extend((distance <= 2.0 * REACH).then_some(member.id.slot));
    }

    /// Lets each agent whose turn has come onto its link, the nearest first.
    pub fn admit(&mut self, members: &mut [Member]) {
        let distance = |slot: &u32| {
            let member = &members[*slot as usize];
            (member.lead.map_or(0, |it| it.distance(member.plan()).to_bits()), *slot)
        };
        self.waiting.sort_unstable_by_key(distance);
        for &slot in &self.waiting {
            let member = &mut members[slot as usize];
            let Some((lead, link)) = member.lead.and_then(|it| Some((it, it.link?))) else {
                continue;
            };
            let Some(ends) = self.ends.get_mut(&link.id) else { continue };
            let way = direction(lead.corner, link.to);
            let [own_wait, other_wait] =
                [way, 1 - way].map(|it| ends[it].first.map_or(0.0, |it| it.1));
            let crossing_time =
                lead.corner.distance(link.to) / member.build.speed + 5.0 * member.build.beat;
            let is_free = match ends[way].last_gap {
                Some(gap) => {
                    gap >= member.build.radius && other_wait < TURN_IN_CROSSINGS * crossing_time
                }
                None => own_wait >= other_wait || own_wait > TURN_IN_CROSSINGS * crossing_time,
            };
            if is_free && ends[1 - way].last_gap.is_none() && member.begin_crossing() {
                ends[way].last_gap = Some(f64::NEG_INFINITY);
            }
        }
    }
}

impl Member {
    fn begin_crossing(&mut self) -> bool {
        let Some((lead, link)) = self.lead.and_then(|it| Some((it, it.link?))) else {
            return false;
        };
        // The follower has not yet seen the latest edits, which may have taken the link away.
        if !self.follower.is_up_to(self.revision) {
            self.needs_guidance = true;
            return false;
        }
        let Some(landing) = self.follower.cross_link() else { return false };
        let (takeoff, user) = (lead.corner, link.user);
        self.crossing =
            Some(LinkCrossing { link: link.id, takeoff, landing, has_taken_off: false });
        self.event = Some(CrowdEvent::AtLink { link: link.id, user, from: takeoff, to: link.to });
        self.location = None;
        self.lead = None;
        self.link_wait = 0.0;
        self.contacts.clear();
        true
    }

    /// Moves an agent along its link, if the crowd carries it, and gives where it will be.
    pub fn cross(&mut self, discs: &[Disc], dt: f64) -> DVec2 {
        self.velocity = DVec3::ZERO;
        let (Some(mut crossing), Movement::Crowd) = (self.crossing, self.build.movement) else {
            return self.plan();
        };
        let (before, landing) = (self.position, crossing.landing.position());
        let is_in_way = |&slot: &u32| {
            let offset = discs[slot as usize].position - before.xz();
            offset.dot((landing - before).xz()) > 0.0
                && offset.length() < discs[slot as usize].radius + self.build.radius
        };
        let pace = if self.neighbours.iter().any(is_in_way) { LEAST_PACE } else { 1.0 };
        let mut stride = pace * self.build.speed * dt;
        if !crossing.has_taken_off {
            self.position = before.move_towards(crossing.takeoff, stride);
            stride -= before.distance(self.position);
            crossing.has_taken_off = self.position == crossing.takeoff;
        }
        if crossing.has_taken_off {
            self.position = self.position.move_towards(landing, stride.max(0.0));
        }
        self.velocity = (self.position - before) / dt;
        self.crossing = Some(crossing);
        self.plan()
    }

    /// Whether the crowd has carried it to the far end of its link.
    pub fn has_crossed(&self) -> bool {
        let is_across =
            |it: LinkCrossing| it.has_taken_off && self.position == it.landing.position();
        self.crossing.is_some_and(is_across)
    }

    /// Puts it on the floor at the far end of its link.
    pub fn land(&mut self) {
        let Some(LinkCrossing { landing, .. }) = self.crossing.take() else { return };
        self.position = landing.position();
        self.location = Some(landing);
        self.momentum = self.velocity.xz();
        // The mesh may have changed meanwhile.
        self.revision = UNSEEN;
        self.walls.forget();
        self.needs_guidance = true;
        self.is_new = true;
        self.progress = Default::default();
    }
}
