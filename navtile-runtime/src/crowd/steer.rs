//! Chooses an agent's velocity for one sub-step: towards its corner, aside from the collisions that
//! it foresees, and no faster than those in front of it leave room for.

use glam::DVec2;

use super::contacts::Contact;
use super::disc::Stance;
use super::member::Member;
use super::step::Scene;

/// An agent follows a change in the velocity that it wants in about this many beats, and in this
/// many while others hold it back. A jam is then calm, and yet its front leaves briskly.
const RESPONSE: f64 = 0.4;
const HELD_RESPONSE: f64 = 1.6;

/// It is held if its velocity is off by this share of its speed, with a gap of under this share of
/// the sum of the radii.
const HELD: f64 = 0.3;
const HELD_GAP: f64 = 0.015;

/// Two touch if their gap is under this share of the sum of their radii.
const TOUCHING_GAP: f64 = 0.1;

/// It closes a gap in no less than this many beats.
const CLOSING_TIME: f64 = 2.0;

/// It keeps this many times the sum of the radii from others, and minds an intrusion up to this depth.
const SPACE: f64 = 1.025;
const MAX_INTRUSION: f64 = 0.06;

/// Its share of keeping apart is multiplied by the first of these as it walks, and the second at rest.
const WALKING_YIELD: f64 = 0.6;
const RESTING_YIELD: f64 = 1.6;

/// Agents that rest may overlap to this share of the sum of their radii.
const RESTING_REACH: f64 = 0.995;

/// A body that moves can push an agent at up to this many times its own speed.
const ESCAPE_PACE: f64 = 1.5;

/// What an agent has found of the discs that it is touching.
#[derive(Clone, Copy, Default)]
pub struct Touches {
    /// One that has arrived at its own goal, or a fixed one that stands on that goal.
    pub occupant: bool,
    /// One that comes the other way and is deadlocked, or one that rests and should step aside.
    pub opponent: bool,
    pub any: bool,
    /// Whether they hold it well off the velocity that it wants.
    pub is_held: bool,
}

impl Member {
    /// Gives the position that it would like to have after this sub-step, and lists its contacts.
    #[inline]
    pub fn steer(&mut self, scene: &Scene) -> (DVec2, Touches) {
        let (dt, build, position) = (scene.timing.dt, self.build, self.plan());
        let (wanted, is_braking) = self.wanted_velocity(dt);
        let (mut desired, mut touches) = (wanted, Touches::default());
        self.contacts.clear();
        self.max_move = build.speed * dt;
        if !self.neighbours.is_empty() {
            desired = self.keep_distance(scene, wanted, &mut touches);
        }
        let beats = if touches.is_held { HELD_RESPONSE } else { RESPONSE };
        let response =
            if is_braking && !touches.any { 1.0 } else { (dt / (beats * build.beat)).min(1.0) };
        let change = limited((desired - self.momentum) * response, build.acceleration * dt);
        self.momentum += change;
        let rest = 0.02 * build.speed;
        if desired == DVec2::ZERO && self.momentum.length_squared() < rest * rest {
            self.momentum = DVec2::ZERO;
        }
        let step = self.momentum * dt;
        let target = self.walls.constrain(position, position + step);
        let is_blocked = 4.0 * target.distance_squared(position + step) > step.length_squared();
        if !is_blocked || touches.is_held || self.lead.is_none() {
            return (target, touches);
        }
        // One that walks into a wall on its own has strayed from its leg, or has only grazed a corner.
        self.needs_guidance = true;
        let aside = limited(self.walls.way_round(position, step), self.max_move);
        (
            if aside == DVec2::ZERO {
                target
            } else {
                self.walls.constrain(position, position + aside)
            },
            touches,
        )
    }

    /// Its velocity if it touched nothing, and whether it is braking for the end of its path.
    #[inline]
    fn wanted_velocity(&mut self, dt: f64) -> (DVec2, bool) {
        let Some(lead) = self.lead else {
            self.heading = DVec2::ZERO;
            return (self.dodge, false);
        };
        let (offset, top_speed) = (lead.aim - self.plan(), self.build.speed);
        let distance = offset.length();
        self.left = distance + lead.rest;
        self.heading = if distance > 0.0 { offset * (1.0 / distance) } else { DVec2::ZERO };
        // It brakes at half its acceleration, which leaves the rest for steering.
        let to_stop = if lead.is_last() || self.link_wait > 0.0 { distance } else { self.left };
        let is_braking = self.build.acceleration * to_stop < top_speed * top_speed;
        let speed = match is_braking {
            true => (self.build.acceleration * to_stop).sqrt().min(to_stop / dt),
            false => top_speed,
        };
        let heading = self.bypass.map_or(self.heading, |(heading, _)| heading);
        (limited(heading * speed + self.dodge, speed), is_braking)
    }

    /// Takes from a velocity what would close the gap to a neighbour too quickly. So agents queue,
    /// and build up no pressure for the contacts to resolve.
    fn keep_distance(&mut self, scene: &Scene, wanted: DVec2, touches: &mut Touches) -> DVec2 {
        let (own, dt) = (&scene.discs[self.id.slot as usize], scene.timing.dt);
        let closing_rate = 1.0 / (CLOSING_TIME * self.build.beat);
        let is_resting = self.lead.is_none();
        let readiness = if is_resting { RESTING_YIELD } else { WALKING_YIELD };
        let mut desired = wanted;
        for &slot in &self.neighbours {
            let other = &scene.discs[slot as usize];
            let (offset, reach) = (other.position - own.position, own.radius + other.radius);
            let distance = offset.length();
            let normal = if distance > 0.0 { offset * (1.0 / distance) } else { DVec2::ZERO };
            // Those that rest keep no space between them, or a pack would never be still.
            let are_resting =
                is_resting && (other.stance == Stance::Resting || other.velocity == DVec2::ZERO);
            let room = match are_resting {
                true => (distance - reach).max(0.0),
                false => (distance - SPACE * reach).max(-MAX_INTRUSION * reach),
            };
            let excess = (desired - other.velocity).dot(normal) - room * closing_rate;
            let may_touch = distance - reach < (own.top_speed + other.top_speed) * dt;
            let is_touching = room < TOUCHING_GAP * reach;
            if !((excess > 0.0) | may_touch | is_touching) {
                continue;
            }
            let is_fixed = other.stance == Stance::Fixed;
            if (own.is_squeezing || other.is_squeezing) && !is_fixed {
                continue;
            }
            let share = own.share(other, offset);
            let part = if is_fixed { 1.0 } else { (readiness * share).min(1.0) };
            desired -= normal * (excess.max(0.0) * part);
            if may_touch {
                let reach = if are_resting { RESTING_REACH * reach } else { reach };
                self.contacts.push(Contact { slot, share: share as f32, reach });
                if other.is_body {
                    self.max_move = self.max_move.max(ESCAPE_PACE * other.top_speed * dt);
                }
            }
            if is_touching {
                let covers_goal = || own.goal.is_some_and(|it| it.distance(other.position) < reach);
                touches.any = true;
                touches.opponent |= other.stance == Stance::Resting
                    || (other.is_deadlocked && own.heading.dot(other.heading) < 0.0);
                touches.occupant |= (other.has_arrived && own.shares_goal_with(other))
                    || (is_fixed && covers_goal());
                touches.is_held |= room < HELD_GAP * reach;
            }
        }
        let held = HELD * self.build.speed;
        touches.is_held &= !is_resting && desired.distance_squared(wanted) > held * held;
        limited(desired, self.build.speed)
    }
}

/// Shortens a vector to at most `length`.
#[inline]
pub fn limited(vector: DVec2, length: f64) -> DVec2 {
    let squared = vector.length_squared();
    if squared > length * length { vector * (length / squared.sqrt()) } else { vector }
}
