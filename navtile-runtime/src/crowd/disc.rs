//! An agent or a body as its neighbours see it, and which of two gives way.

use glam::DVec2;

use crate::graph::PolygonId;

/// Two walk the same way if the cosine between their headings is over this.
const SAME_WAY: f64 = 0.9;

/// Two converge if it is over this, and their corners are within this many times the sum of their radii.
const NOT_OPPOSED: f64 = -0.3;
const SAME_CORNER: f64 = 4.5;

/// The right of way takes up to this much from an even share of the work of keeping apart.
const RIGHT_OF_WAY: f64 = 0.35;

/// It grows at this rate with the lead, in sums of radii. A sudden change would show as jitter.
const RIGHT_OF_WAY_RATE: f64 = 0.45;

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
///
/// Its first cache line holds all that is read of most neighbours.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C, align(64))]
pub struct Disc {
    pub position: DVec2,
    pub velocity: DVec2,
    pub radius: f64,
    pub top_speed: f64,
    pub layers: u32,
    pub avoids: u32,
    pub priority: i32,
    pub stance: Stance,
    pub has_arrived: bool,
    pub is_body: bool,
    /// Whether it needs guidance or has something to tell. Most have not, and then the phases that
    /// see to those need not read the member.
    pub is_due: bool,
    /// The direction in which it wants to go. It is zero unless it walks.
    pub heading: DVec2,
    pub is_deadlocked: bool,
    /// Whether it is passing through those who block it.
    pub is_squeezing: bool,
    /// The point that it heads for.
    pub aim: DVec2,
    /// The length of the rest of its path.
    pub left: f64,
    /// The heights of its feet and of its head.
    pub heights: [f64; 2],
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

    /// Whether it keeps its place beside `other`, and does not steer round it. Those that walk the
    /// same way or to the same corner queue, unless one is slower, and those of one goal pack.
    #[inline]
    pub fn falls_in_with(&self, other: &Self) -> bool {
        if (self.has_arrived || other.has_arrived) && self.shares_goal_with(other) {
            return true;
        }
        let (Stance::Walking, Stance::Walking) = (self.stance, other.stance) else {
            return self.stance == other.stance;
        };
        let (alignment, near) =
            (self.heading.dot(other.heading), SAME_CORNER * (self.radius + other.radius));
        let is_converging =
            alignment > NOT_OPPOSED && self.aim.distance_squared(other.aim) < near * near;
        (alignment > SAME_WAY || is_converging) && other.top_speed >= 0.9 * self.top_speed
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
                let lead = match self.heading.dot(other.heading) > 0.0 {
                    true => offset.dot(self.heading + other.heading),
                    false => self.left - other.left,
                };
                (RIGHT_OF_WAY_RATE * lead / (self.radius + other.radius)).clamp(-1.0, 1.0)
            }
            (Stance::Walking, _) => -1.0,
            (_, Stance::Walking) => 1.0,
            _ => 0.0,
        };
        0.5 + RIGHT_OF_WAY * yields
    }
}
