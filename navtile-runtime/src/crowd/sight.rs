//! An agent looks round: it lists the discs that it could touch, and steers clear of those that it
//! would meet. Agents take turns at this, since it costs more than the rest of a sub-step.

use glam::DVec2;
use navtile_core::Fine;

use super::disc::{Disc, Stance};
use super::member::Member;
use super::step::{Scene, Scratch};
use crate::graph::{FilteredGraph, PolygonView, TileGraph};
use crate::spatial::{Circle, Flood, Location, Order};

/// An agent sees this many strides beyond its own radius.
const SIGHT_RANGE: f64 = 6.5;

/// It finds the walls for this many strides further than it needs, so that it seldom has to.
const WALL_RANGE: f64 = 6.0;

/// Two are neighbours if they could come within this many times the sum of their radii.
const NEAR: f64 = 1.15;

/// Two try to pass each other at this many times the sum of their radii.
const PASSING_ROOM: f64 = 1.1;

/// A meeting counts for less the later it is, and for nothing after this many beats.
const HORIZON: f64 = 16.0;

/// A swerve is spread over at least this many beats.
const SOONEST: f64 = 1.4;

/// Of two equals, each makes this share of the swerve. The sum is over 1, since both are late.
const SWERVE_SHARE: f64 = 0.7;

/// All its swerves together are at most this share of its speed.
const MAX_SWERVE: f64 = 0.6;

/// It passes on its preferred hand unless the other is nearer by this share of the passing room.
const HANDEDNESS: f64 = 0.3;

/// Near walls it has less of a preference, which would press a stream against one of them.
const HANDEDNESS_BY_WALLS: f64 = 0.05;

impl Member {
    pub fn look_round(&mut self, scene: &Scene, graph: &TileGraph, scratch: &mut Scratch) {
        let graph = graph.filtered(&self.filter);
        let Scratch { query, slots, fixed } = scratch;
        let (own, period) = (&scene.discs[self.id.slot as usize], scene.timing.look_period);
        let travel = 1.25 * period * self.build.speed;
        if let Some(at) = &self.location {
            let ranges = [travel, travel + WALL_RANGE * self.build.stride];
            self.walls.update(graph, &mut query.flood, at, own.position, ranges);
        }
        self.neighbours.clear();
        self.dodge = DVec2::ZERO;
        fixed.clear();
        if !scene.has_radii {
            return;
        }
        let range = own.radius
            + (SIGHT_RANGE * self.build.stride).max(travel + 1.25 * period * scene.top_speed);
        scene.grid.find(own.position, range, slots);
        let wanted = own.heading * self.build.speed;
        // What lies beyond the next corner is not met on this heading.
        let to_corner = self.lead.map_or(f64::INFINITY, |it| it.distance(own.position));
        let is_stuck = self.lead.is_some() && self.is_stuck();
        let mut dodge = DVec2::ZERO;
        for &slot in slots.iter().filter(|&&slot| slot != self.id.slot) {
            let other = &scene.discs[slot as usize];
            let (offset, reach) = (other.position - own.position, own.radius + other.radius);
            let near = NEAR * reach + travel + period * other.top_speed;
            let is_near = offset.length_squared() < near * near;
            // One that rests may have no room to step aside, and then this agent must go round.
            let is_cornered = is_stuck && other.stance == Stance::Resting;
            let is_fixed =
                (other.stance == Stance::Fixed || is_cornered) && other.velocity == DVec2::ZERO;
            let evasion = match is_fixed {
                true => None,
                false => self.evasion(own, wanted, to_corner, other),
            };
            if !(is_near || is_fixed || evasion.is_some())
                || reach == 0.0
                || !own.minds(other)
                || self.is_walled_from(graph, &mut query.flood, own, other, is_near)
            {
                continue;
            }
            self.neighbours.extend(is_near.then_some(slot));
            fixed.extend(is_fixed.then_some(slot));
            dodge += evasion.unwrap_or(DVec2::ZERO);
        }
        self.dodge = dodge.clamp_length_max(MAX_SWERVE * self.build.speed);
        self.bypass = self.find_bypass(graph, scene.discs, fixed, to_corner);
    }

    /// The sideways velocity by which it would pass `other`, if they would meet soon.
    #[inline]
    fn evasion(&self, own: &Disc, wanted: DVec2, to_corner: f64, other: &Disc) -> Option<DVec2> {
        let (offset, closing) = (other.position - own.position, wanted - other.velocity);
        let (approach, rate) = (offset.dot(closing), closing.length_squared());
        let room = PASSING_ROOM * (own.radius + other.radius);
        // This is the distance at which they would pass, times their closing speed.
        let miss = closing.perp_dot(offset);
        let horizon = HORIZON * self.build.beat;
        if !((approach > 0.0) & (miss * miss < room * room * rate) & (approach < horizon * rate)) {
            return None;
        }
        let (time, speed) = (approach / rate, rate.sqrt());
        if time * self.build.speed > to_corner + room || own.falls_in_with(other) {
            return None;
        }
        let share = if other.stance == Stance::Fixed || other.avoids & own.layers == 0 {
            1.0
        } else if own.priority != other.priority {
            f64::from(own.priority < other.priority)
        } else {
            SWERVE_SHARE
        };
        // Both prefer the same hand, so two that meet head on part, and streams form lanes.
        let miss = miss / speed;
        let handedness = if self.walls.is_empty() { HANDEDNESS } else { HANDEDNESS_BY_WALLS };
        let side = if miss + handedness * room >= 0.0 { -1.0 } else { 1.0 };
        let needed = (room + side * miss) / time.max(SOONEST * self.build.beat);
        let urgency = 1.0 - 0.5 * time / horizon;
        // The direction of a slow approach is mostly noise.
        let slowness = (speed / self.build.speed * 2.0).min(1.0);
        Some(closing.perp() * (side * needed * share * urgency * slowness / speed))
    }

    /// Whether a wall or a storey parts it from `other`. Two that `are_near` can touch round a corner,
    /// so for those a blocked ray is not enough.
    #[inline]
    fn is_walled_from(
        &self,
        graph: FilteredGraph,
        flood: &mut Flood,
        own: &Disc,
        other: &Disc,
        are_near: bool,
    ) -> bool {
        let Some(at) = &self.location else { return false };
        let gap = own.position.distance_squared(other.position);
        let is_level = (own.heights[0] - other.heights[0]).abs() <= graph.settings.agent().climb;
        if (gap < self.walls.clearance * self.walls.clearance && is_level)
            || own.polygon == other.polygon
        {
            return false;
        }
        let is_under_other = |(polygon, point): (PolygonView, Fine)| {
            Some(polygon.id()) == other.polygon
                || (is_level && other.polygon.is_none())
                || (graph.position(&polygon, point).y - other.heights[0]).abs()
                    <= graph.settings.agent().climb
        };
        let is_off_its_mesh = other.polygon.is_none() || other.wall_radius < own.wall_radius;
        !(ray_end(graph, at, other.position).is_some_and(is_under_other)
            || ((are_near || is_off_its_mesh) && is_on_floor_near(graph, flood, at, own, other)))
    }
}

/// Where a ray from `at` to a point in plan ends, unless it meets a wall.
pub fn ray_end<'a>(
    graph: FilteredGraph<'a>,
    at: &Location,
    to: DVec2,
) -> Option<(PolygonView<'a>, Fine)> {
    let ray = [at.point, graph.settings.to_fine(to).ok()?];
    let (last, wall) = graph.cast(graph.polygon(at.polygon().index), ray, &mut ());
    wall.is_none().then_some((last, ray[1]))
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
    // What may stand nearer to walls than this agent is off its mesh by the difference, and by more
    // in a corner or a niche. No wall fits between two meshes within the sum of their radii.
    let off_mesh = match other.polygon {
        Some(_) if other.wall_radius >= own.wall_radius => 2.0,
        Some(_) => {
            let along_wall = own.wall_radius - other.wall_radius + settings.step();
            settings.length_to_fine(along_wall.max(own.wall_radius + other.wall_radius))
        }
        None => settings.length_to_fine(own.wall_radius + settings.step()),
    };
    let circle = Circle { centre, radius: 0.6 * at.point.distance(point) + 2.0 };
    let mut is_reached = false;
    graph.fill_circle(flood, &[at.polygon().index], circle, Order::Any, |polygon| {
        let is_beside = || {
            let nearest = polygon.closest(point);
            let rise = (graph.position(polygon, nearest).y - other.heights[0]).abs();
            nearest.distance(point) <= off_mesh && rise <= settings.agent().height / 2.0
        };
        is_reached = is_reached || Some(polygon.id()) == other.polygon || is_beside();
    });
    is_reached
}
