//! What happens to agents.

use bevy_ecs::prelude::*;
use bevy_math::Vec3;
use bevy_reflect::prelude::*;

use crate::query::NavError;

/// An agent has come to rest at its goal.
#[derive(Message, Reflect, Clone, Copy, Debug, PartialEq)]
#[reflect(Clone, Debug, PartialEq)]
pub struct NavArrived {
    /// The agent.
    pub entity: Entity,
}

/// An agent has no way to its goal. It keeps the goal, and tries again when that may have changed.
#[derive(Message, Reflect, Clone, Debug, PartialEq)]
#[reflect(Clone, Debug, PartialEq)]
pub struct NavNoWay {
    /// The agent.
    pub entity: Entity,
    /// Why it has none.
    pub reason: NavError,
}

/// An agent has a path, but has gained nothing in the time that it takes to walk 25 radii. It keeps
/// trying.
#[derive(Message, Reflect, Clone, Copy, Debug, PartialEq)]
#[reflect(Clone, Debug, PartialEq)]
pub struct NavStuck {
    /// The agent.
    pub entity: Entity,
}

/// An agent's turn at a link has come. Unless its [movement](crate::NavMovement) is `Transform`,
/// take it across and then send [`NavLinkCrossed`].
#[derive(Message, Reflect, Clone, Copy, Debug, PartialEq)]
#[reflect(Clone, Debug, PartialEq)]
pub struct NavAtLink {
    /// The agent.
    pub entity: Entity,
    /// The entity of the [`NavLink`](crate::NavLink). A link that was baked has none.
    pub link: Option<Entity>,
    /// Where the agent's origin sets out, in world space.
    pub from: Vec3,
    /// Where it lands.
    pub to: Vec3,
}

/// Send this when the game has taken an agent across a link. It walks on from the link's far end.
#[derive(Message, Reflect, Clone, Copy, Debug, PartialEq)]
#[reflect(Clone, Debug, PartialEq)]
pub struct NavLinkCrossed {
    /// The agent.
    pub entity: Entity,
}
