//! An agent looks round: it lists the discs that it could touch, and steers clear of those that it
//! would meet. Agents take turns at this, since it costs more than the rest of a sub-step.

use glam::DVec2;

use super::disc::{Disc, Stance};
use super::member::Member;
use super::step::{Scene, Scratch};
use super::tune;
use crate::graph::FilteredGraph;
use crate::spatial::{Circle, Flood, Location, Order};

impl Member {
    /// How far beyond its own radius it looks.
    #[inline]
    fn sight_range(&self) -> f64 {
        tune!(SIGHT, 7.0) * self.build.stride
    }

    pub fn look_round(&mut self, scene: &Scene, graph: FilteredGraph, scratch: &mut Scratch) {
        let Scratch { query, slots, fixed } = scratch;
        let (own, period) = (self.disc(), scene.timing.look_period);
        let travel = 1.25 * period * self.build.speed;
        if let Some(at) = &self.location {
            let ranges = [travel, travel + tune!(WALL_RANGE, 5.0) * self.build.stride];
            self.walls.update(graph, &mut query.flood, at, own.position, ranges);
        }
        self.neighbours.clear();
        self.dodge = DVec2::ZERO;
        fixed.clear();
        if !scene.has_radii {
            return;
        }
        let range = own.radius + self.sight_range().max(travel + 1.25 * period * scene.top_speed);
        scene.grid.find(own.position, range, slots);
        let wanted = own.heading * self.build.speed;
        // What lies beyond the next corner is not met on this heading.
        let to_corner = self.lead.map_or(f64::INFINITY, |it| it.distance(own.position));
        let mut dodge = DVec2::ZERO;
        for &slot in slots.iter().filter(|&&slot| slot != self.id.slot) {
            let other = &scene.discs[slot as usize];
            let (offset, reach) = (other.position - own.position, own.radius + other.radius);
            let near = tune!(NEAR, 1.15) * reach + travel + period * other.top_speed;
            let is_near = offset.length_squared() < near * near;
            let is_fixed = other.stance == Stance::Fixed && other.velocity == DVec2::ZERO;
            let evasion = match is_fixed {
                true => None,
                false => self.evasion(&own, wanted, to_corner, other),
            };
            if !(is_near || is_fixed || evasion.is_some())
                || reach == 0.0
                || !own.minds(other)
                || self.is_walled_from(graph, &mut query.flood, &own, other)
            {
                continue;
            }
            self.neighbours.extend(is_near.then_some(slot));
            fixed.extend(is_fixed.then_some(slot));
            dodge += evasion.unwrap_or(DVec2::ZERO);
        }
        self.dodge = dodge.clamp_length_max(tune!(MAX_DODGE, 0.8) * self.build.speed);
        self.find_bypass(graph, scene.discs, fixed, to_corner);
    }

    /// The sideways velocity by which it would pass `other`, if they would meet soon.
    #[inline]
    fn evasion(&self, own: &Disc, wanted: DVec2, to_corner: f64, other: &Disc) -> Option<DVec2> {
        let (offset, closing) = (other.position - own.position, wanted - other.velocity);
        let (approach, rate) = (offset.dot(closing), closing.length_squared());
        let room = tune!(ROOM, 1.15) * (own.radius + other.radius);
        // This is the distance at which they would pass, times their closing speed.
        let miss = closing.perp_dot(offset);
        let horizon = tune!(HORIZON, 8.0) * self.build.beat;
        if !((approach > 0.0) & (miss * miss < room * room * rate) & (approach < horizon * rate)) {
            return None;
        }
        let (time, speed) = (approach / rate, rate.sqrt());
        let is_same_way =
            own.heading.dot(other.heading) > tune!(ALONG, -0.3) && other.stance == Stance::Walking;
        let is_slower = other.top_speed < 0.9 * own.top_speed;
        if time * self.build.speed > to_corner + room
            || (own.stance != Stance::Walking && other.stance == Stance::Resting)
            || (own.stance == Stance::Walking
                && own.heading.dot(other.heading) > tune!(QUEUE, 0.5)
                && !is_slower)
            || ((other.has_arrived || own.has_arrived || is_same_way && !is_slower)
                && own.shares_goal_with(other))
        {
            return None;
        }
        let eagerness = match (own.stance, other.stance) {
            (_, Stance::Fixed) => 1.0,
            (Stance::Walking, Stance::Resting) => tune!(DODGE_IDLE, 0.7),
            (Stance::Walking, _) if is_same_way && !is_slower => tune!(DODGE_ALONG, 0.3),
            _ => tune!(DODGE, 0.6),
        };
        // Both prefer the same hand, so two that meet head on part, and streams form lanes.
        let miss = miss / speed;
        let side = if miss + (if is_same_way { 0.0 } else { tune!(HAND, 0.2) }) * room >= 0.0 {
            -1.0
        } else {
            1.0
        };
        let needed = (room + side * miss) / time.max(tune!(SOON, 2.0) * self.build.beat);
        let urgency = 1.0 - tune!(FADE, 0.5) * time / horizon;
        let slowness = (speed / self.build.speed * tune!(SLOW, 2.0)).min(1.0);
        Some(closing.perp() * (side * needed * eagerness * urgency * slowness / speed))
    }

    /// Whether a wall or a storey parts it from `other`. Two that are only round a corner from each
    /// other can still touch, so a blocked ray is not enough.
    #[inline]
    fn is_walled_from(
        &self,
        graph: FilteredGraph,
        flood: &mut Flood,
        own: &Disc,
        other: &Disc,
    ) -> bool {
        let Some(at) = &self.location else { return false };
        let gap = own.position.distance_squared(other.position);
        let is_level = (own.heights[0] - other.heights[0]).abs() <= graph.settings.agent().climb;
        let is_clear = gap < self.walls.clearance * self.walls.clearance && is_level;
        !(is_clear
            || own.polygon == other.polygon
            || is_on_floor_near(graph, flood, at, own, other))
    }
}

/// Whether the floor within a circle through both leads from `at` to `other`.
fn is_on_floor_near(
    graph: FilteredGraph,
    flood: &mut Flood,
    at: &Location,
    own: &Disc,
    other: &Disc,
) -> bool {
    let settings = &graph.settings;
    let Ok(point) = settings.to_fine(other.position) else { return false };
    let Ok(centre) = settings.to_fine(own.position.midpoint(other.position)) else { return false };
    // What may stand nearer to walls than this agent is off its mesh by the difference.
    let off_mesh = match other.polygon {
        Some(_) if other.wall_radius >= own.wall_radius => 2.0,
        Some(_) => settings.length_to_fine(own.wall_radius - other.wall_radius + settings.step()),
        None => settings.length_to_fine(own.wall_radius + settings.step()),
    };
    let circle = Circle { centre, radius: 0.6 * at.point.distance(point) + 2.0 };
    let mut is_reached = false;
    graph.fill_circle(flood, &[at.polygon().index], circle, Order::Any, |polygon| {
        is_reached = is_reached
            || Some(polygon.id()) == other.polygon
            || polygon.closest(point).distance(point) <= off_mesh;
    });
    is_reached
}
