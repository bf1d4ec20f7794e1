//! An agent or a body as its neighbours see it, and which of two gives way.

use glam::DVec2;

use super::tune;
use crate::graph::PolygonId;

/// How readily something is moved by others.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Stance {
    /// Its slot is free.
    #[default]
    Absent,
    Walking,
    /// It stands, and steps aside.
    Resting,
    /// Nothing moves it: a body, an agent on a link, or one that holds its ground.
    Fixed,
}

/// What is written once in each sub-step, and read by all in the next.
#[derive(Clone, Copy, Debug, Default)]
pub struct Disc {
    pub position: DVec2,
    pub velocity: DVec2,
    /// The direction in which it wants to go. It is zero unless it walks.
    pub heading: DVec2,
    pub radius: f64,
    /// The length of the rest of its path.
    pub left: f64,
    pub priority: i32,
    pub layers: u32,
    pub avoids: u32,
    pub stance: Stance,
    pub has_arrived: bool,
    /// The heights of its feet and of its head.
    pub heights: [f64; 2],
    pub top_speed: f64,
    /// The middle of its goal, if it has one.
    pub goal: Option<DVec2>,
    pub polygon: Option<PolygonId>,
    /// How far its mesh keeps it from walls.
    pub wall_radius: f64,
}

impl Disc {
    /// Whether it avoids `other`, as far as their layers and their heights tell.
    #[inline]
    pub fn minds(&self, other: &Self) -> bool {
        (self.avoids & other.layers != 0)
            & (self.heights[0] <= other.heights[1])
            & (other.heights[0] <= self.heights[1])
            & (other.stance != Stance::Absent)
    }

    /// Whether its goal leaves no room for `other` at the goal of that.
    #[inline]
    pub fn shares_goal_with(&self, other: &Self) -> bool {
        let reach = self.radius + other.radius;
        self.goal.zip(other.goal).is_some_and(|(a, b)| a.distance_squared(b) <= reach * reach)
    }

    /// Its share of the work of keeping apart from `other`, which lies at `offset`. The two shares
    /// add up to 1.
    ///
    /// Of two that walk the same way, the one behind gives way. Of two that meet, the one with more
    /// path left does. That order holds throughout a jam, so its first agent always gets through.
    #[inline]
    pub fn share(&self, other: &Self, offset: DVec2) -> f64 {
        if other.stance == Stance::Fixed || other.avoids & self.layers == 0 {
            return 1.0;
        }
        let yields = match (self.stance, other.stance) {
            _ if self.priority != other.priority => {
                f64::from(other.priority.cmp(&self.priority) as i8)
            }
            (Stance::Walking, Stance::Walking) => {
                let lead = match self.heading.dot(other.heading) > tune!(SAME_WAY, 0.0) {
                    true => offset.dot(self.heading + other.heading),
                    false => self.left - other.left,
                };
                (tune!(STEEP, 4.0) * lead / (self.radius + other.radius)).clamp(-1.0, 1.0)
            }
            (Stance::Walking, _) => -tune!(REST_SHARE, 0.8),
            (_, Stance::Walking) => tune!(REST_SHARE, 0.8),
            _ => 0.0,
        };
        0.5 + tune!(BIAS, 0.4) * yields
    }
}
