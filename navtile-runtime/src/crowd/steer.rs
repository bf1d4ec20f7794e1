//! Chooses an agent's velocity for one sub-step: towards its corner, aside from the collisions that
//! it foresees, and no faster than those in front of it leave room for.

use glam::DVec2;

use super::contacts::Contact;
use super::disc::{Disc, Stance};
use super::member::Member;
use super::step::Scene;
use super::tune;

/// What an agent has found of the discs that it is touching.
#[derive(Clone, Copy, Default)]
pub struct Touches {
    /// One that has arrived at its own goal, or a fixed one that stands on that goal.
    pub occupant: bool,
    pub any: bool,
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
        let response = match is_braking && !touches.any {
            true => 1.0,
            false => {
                dt / (dt
                    + if touches.is_held { tune!(TAU_HELD, 0.6) } else { tune!(TAU, 0.6) }
                        * build.beat)
            }
        };
        let change = limited((desired - self.momentum) * response, build.acceleration * dt);
        self.momentum += change;
        let rest = 0.02 * build.speed;
        if desired == DVec2::ZERO && self.momentum.length_squared() < rest * rest {
            self.momentum = DVec2::ZERO;
        }
        (self.walls.constrain(position, position + self.momentum * dt), touches)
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
    fn keep_distance(&mut self, scene: &Scene, mut desired: DVec2, touches: &mut Touches) -> DVec2 {
        let (own, dt) = (self.disc(), scene.timing.dt);
        let wanted = desired;
        let closing_rate = 1.0 / (tune!(GAP_TIME, 1.0) * self.build.beat);
        for &slot in &self.neighbours {
            let other: &Disc = &scene.discs[slot as usize];
            if other.stance == Stance::Absent {
                continue;
            }
            let (offset, reach) = (other.position - own.position, own.radius + other.radius);
            let distance = offset.length();
            let room = distance - tune!(SPACE, 1.06) * reach;
            let normal = if distance > 0.0 { offset * (1.0 / distance) } else { DVec2::ZERO };
            let excess = (desired - other.velocity).dot(normal)
                - room.max(-tune!(REPEL, 0.1) * reach) * closing_rate;
            let may_touch = distance - reach < (own.top_speed + other.top_speed) * dt;
            if excess <= 0.0 && !may_touch {
                continue;
            }
            let share = own.share(other, offset);
            let are_resting = own.stance == Stance::Resting
                && (other.stance == Stance::Resting || other.velocity == DVec2::ZERO);
            let excess = if are_resting {
                (desired - other.velocity).dot(normal) - (distance - reach).max(0.0) * closing_rate
            } else {
                excess
            };
            if excess > 0.0 {
                desired -= normal
                    * (excess
                        * (if own.stance == Stance::Resting {
                            tune!(REST_YIELD, 1.2)
                        } else {
                            tune!(YIELD, 0.7)
                        } * share)
                            .min(1.0));
            }
            if may_touch {
                let reach = if are_resting { 0.995 * reach } else { reach };
                self.contacts.push(Contact { slot, share: share as f32, reach });
                if other.stance == Stance::Fixed {
                    self.max_move = self.max_move.max(1.5 * other.velocity.length() * dt);
                }
            }
            if room < tune!(TOUCH, 0.1) * reach {
                let covers_goal = || own.goal.is_some_and(|it| it.distance(other.position) < reach);
                touches.any = true;
                touches.occupant |= (other.has_arrived && own.shares_goal_with(other))
                    || (other.stance == Stance::Fixed && covers_goal());
            }
        }
        let pace = self.momentum.dot(self.heading).max(0.0) * tune!(CALM_GAIN, 2.0);
        let is_held = touches.any
            && own.stance == Stance::Walking
            && (desired - wanted).length() > tune!(HELD, 0.3) * self.build.speed;
        touches.is_held = is_held;
        limited(
            desired,
            if is_held {
                (tune!(CALM, 1.0) * self.build.speed + pace).min(self.build.speed)
            } else {
                self.build.speed
            },
        )
    }
}

/// Shortens a vector to at most `length`.
#[inline]
pub fn limited(vector: DVec2, length: f64) -> DVec2 {
    let squared = vector.length_squared();
    if squared > length * length { vector * (length / squared.sqrt()) } else { vector }
}
