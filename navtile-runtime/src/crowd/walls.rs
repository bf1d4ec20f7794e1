//! The walls round an agent: the counterpart of `dtLocalBoundary`.
//!
//! They let contacts push an agent along a wall and not into it. They decide nothing: a slide over
//! the mesh ends every move.

use glam::DVec2;
use navtile_core::geometry::closest_on_segment;
use smallvec::SmallVec;

use crate::graph::FilteredGraph;
use crate::spatial::{Circle, Flood, Location, Order};

/// An agent keeps this many sub-steps off a wall, so that most of its slides meet none.
const SKIN: f64 = 3.0;

/// One that meets a wall within this many skins of its end steps round that end. A follower takes so
/// small a miss for rounding, and adds no corner.
const GRAZE: f64 = 16.0;

/// A wall, with the floor on its left.
#[derive(Clone, Copy)]
struct Wall {
    from: DVec2,
    /// Of unit length.
    direction: DVec2,
    length: f64,
}

#[derive(Clone, Default)]
pub struct NearWalls {
    /// No wall is nearer than this to where the agent last looked round.
    pub clearance: f64,
    /// This many of the walls, from the first on, may be touched before it next does.
    within_reach: usize,
    skin: f64,
    /// The circle whose walls these are, and the state of the mesh that had them.
    centre: DVec2,
    radius: f64,
    revision: u64,
    walls: SmallVec<[Wall; 4]>,
}

impl NearWalls {
    /// Picks the walls within `reach` of an agent. If the known ones may not hold them all, it first
    /// finds those within `radius`.
    #[inline]
    pub fn update(
        &mut self,
        graph: FilteredGraph,
        flood: &mut Flood,
        at: &Location,
        position: DVec2,
        [reach, radius]: [f64; 2],
    ) {
        self.clearance = self.radius - position.distance(self.centre);
        if self.clearance < reach || self.revision != graph.revision {
            self.find(graph, flood, at, position, radius);
        }
        self.within_reach = 0;
        for number in 0..self.walls.len() {
            let Wall { from, direction, length } = self.walls[number];
            let ends = [from, from + direction * length];
            let distance = closest_on_segment(ends, position).1.length();
            self.clearance = self.clearance.min(distance);
            if distance <= reach {
                self.walls.swap(number, self.within_reach);
                self.within_reach += 1;
            }
        }
    }

    fn find(
        &mut self,
        graph: FilteredGraph,
        flood: &mut Flood,
        at: &Location,
        centre: DVec2,
        radius: f64,
    ) {
        let settings = &graph.settings;
        let circle = Circle { centre: at.point, radius: settings.length_to_fine(radius) };
        self.walls.clear();
        graph.fill_circle(flood, &[at.polygon().index], circle, Order::Any, |polygon| {
            graph.walls_of(polygon, |ends| {
                if polygon.offset_to(ends, at.point).length_squared()
                    <= circle.radius * circle.radius
                {
                    let [from, to] = ends.map(|end| settings.to_world(polygon.point(end)));
                    let (direction, length) = (to - from).normalize_and_length();
                    self.walls.push(Wall { from, direction, length });
                }
            });
        });
        self.clearance = radius;
        self.skin = settings.length_to_world(SKIN);
        self.centre = centre;
        self.radius = radius;
        self.revision = graph.revision;
    }

    /// Whether it knows of no wall nearby.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.walls.is_empty()
    }

    /// Makes the next update find the walls afresh.
    pub fn forget(&mut self) {
        self.radius = 0.0;
        self.within_reach = 0;
    }

    /// The move along a wall that takes an agent past its end, if a `step` only grazes that.
    pub fn way_round(&self, start: DVec2, step: DVec2) -> DVec2 {
        let round = self.walls[..self.within_reach].iter().find_map(|wall| {
            let (offset, graze) = (start - wall.from, GRAZE * self.skin);
            let [depth, along] = [wall.direction.perp_dot(offset), wall.direction.dot(offset)];
            let is_head_on = -wall.direction.perp_dot(step) > 0.7 * step.length();
            let aside = if 2.0 * along < wall.length {
                -along - self.skin
            } else {
                wall.length - along + self.skin
            };
            let is_grazed = depth.abs() <= graze
                && (0.0..=wall.length).contains(&along)
                && aside.abs() <= graze;
            (is_head_on && is_grazed).then(|| wall.direction * aside)
        });
        round.unwrap_or(DVec2::ZERO)
    }

    /// Where a move from `start` to `end` stops, if it slides along the walls.
    #[inline]
    pub fn constrain(&self, start: DVec2, mut end: DVec2) -> DVec2 {
        for wall in &self.walls[..self.within_reach] {
            let [before, after] = [start, end].map(|it| wall.direction.perp_dot(it - wall.from));
            let along = wall.direction.dot(end - wall.from);
            // One that is within the skin already, as on a corner, is only kept from going deeper.
            let least = before.clamp(0.0, self.skin);
            if after < least && before >= -self.skin && (0.0..=wall.length).contains(&along) {
                end += wall.direction.perp() * (least - after);
            }
        }
        end
    }
}
