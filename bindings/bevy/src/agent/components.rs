//! What a game says of its agents, and what it reads back.

use bevy_ecs::entity::MapEntities;
use bevy_ecs::prelude::*;
use bevy_math::Vec3;
use bevy_reflect::prelude::*;
use bevy_transform::components::Transform;
use navtile::{AgentOptions, AgentState, BodyOptions, Filter, Movement, PathOptions};

use super::roster::Walker;

/// An entity that walks to its [`NavGoal`] and avoids other agents. It may have a parent, and a
/// [`NavFilter`](crate::NavFilter). To put it elsewhere, set its `Transform`.
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq)]
#[reflect(Component, Default, Clone, Debug, PartialEq)]
#[require(Transform, NavState, NavVelocity, Walker)]
pub struct NavAgent {
    /// Its top speed, in units a second. The default is 1.5, a walk in metres.
    pub speed: f32,
    /// By default it gains its top speed in the time that it takes to walk its radius.
    pub acceleration: Option<f32>,
    /// Its number among the [sizes](crate::NavSettings::sizes), which keeps it from walls.
    pub size: usize,
    /// How far it keeps from other agents. The default is its size's.
    pub radius: Option<f32>,
    /// In 3D, how far its origin is above its feet. For a capsule, that is half its height.
    pub height_offset: f32,
    /// Who moves it.
    pub movement: NavMovement,
    /// Whether, with no way to its goal, it goes as near as it can. Otherwise it waits.
    pub closest: bool,
    /// It gives way to agents of a higher priority.
    pub priority: i32,
    /// The avoidance layers that it is in, one for each bit. The default is the first.
    pub layers: u32,
    /// The layers whose agents and bodies it avoids. The default is all.
    pub avoids: u32,
    /// Whether it stays put while it is not walking. Otherwise it steps aside.
    pub holds_ground: bool,
}

impl NavAgent {
    /// An agent of size 0 with this speed.
    pub fn new(speed: f32) -> Self {
        Self { speed, ..Self::default() }
    }

    /// Whether the plugin sets its translation, while it is in this state.
    #[inline]
    pub(super) fn is_moved_by_crowd(&self, state: AgentState) -> bool {
        match self.movement {
            NavMovement::Transform => true,
            NavMovement::TransformOnFloor => state != AgentState::OnLink,
            NavMovement::Velocity => false,
        }
    }

    pub(super) fn options(&self, filter: Filter) -> AgentOptions {
        let Self { size, priority, layers, avoids, holds_ground, closest, .. } = *self;
        AgentOptions {
            radius: self.radius.map(f64::from),
            height: None,
            speed: self.speed.into(),
            acceleration: self.acceleration.map(f64::from),
            filter,
            path: PathOptions { closest, ..PathOptions::default() },
            size,
            priority,
            layers,
            avoids,
            holds_ground,
            movement: match self.movement {
                NavMovement::Transform => Movement::Crowd,
                NavMovement::TransformOnFloor => Movement::CrowdOnFloor,
                NavMovement::Velocity => Movement::Game,
            },
        }
    }
}

impl Default for NavAgent {
    fn default() -> Self {
        let AgentOptions { speed, size, priority, layers, avoids, holds_ground, .. } =
            AgentOptions::default();
        Self {
            speed: speed as f32,
            acceleration: None,
            size,
            radius: None,
            height_offset: 0.0,
            movement: NavMovement::Transform,
            closest: false,
            priority,
            layers,
            avoids,
            holds_ground,
        }
    }
}

/// Who moves an agent.
#[derive(Reflect, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[reflect(Default, Clone, Debug, PartialEq)]
pub enum NavMovement {
    /// The plugin sets its translation, also across links. Its rotation is left to the game.
    #[default]
    Transform,
    /// The same, but the game takes it across each link, after [`NavAtLink`](crate::NavAtLink).
    TransformOnFloor,
    /// The plugin only reads its translation, and sets its [`NavVelocity`] for the game's physics.
    /// The game takes it across links too.
    Velocity,
}

/// Where an agent is to go. Insert or change it at any time, and remove it to stop the agent.
///
/// Each change is answered, also if the agent is already there or still has no way.
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq)]
#[reflect(Component, Clone, Debug, PartialEq)]
pub struct NavGoal {
    /// The place.
    #[entities]
    pub target: NavTarget,
    /// Above 0, any floor within this distance will do. It counts from the shape of a target that
    /// is a [`NavObstacle`](crate::NavObstacle).
    pub within: f32,
}

impl NavGoal {
    /// A point in world space.
    pub fn point(point: Vec3) -> Self {
        Self { target: NavTarget::Point(point), within: 0.0 }
    }

    /// An entity, wherever it moves. An obstacle is reached from its nearest side.
    pub fn entity(entity: Entity) -> Self {
        Self { target: NavTarget::Entity(entity), within: 0.0 }
    }

    /// Stops at this distance.
    pub fn within(self, within: f32) -> Self {
        Self { within, ..self }
    }
}

/// The place of a [`NavGoal`].
#[derive(Reflect, Clone, Copy, Debug, PartialEq)]
#[reflect(Clone, Debug, PartialEq)]
pub enum NavTarget {
    /// A point in world space.
    Point(Vec3),
    /// The `GlobalTransform` of an entity.
    Entity(Entity),
}

impl MapEntities for NavTarget {
    fn map_entities<M: EntityMapper>(&mut self, mapper: &mut M) {
        if let Self::Entity(entity) = self {
            *entity = mapper.get_mapped(*entity);
        }
    }
}

/// What an agent is doing. The plugin sets it.
#[derive(Component, Reflect, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[reflect(Component, Default, Clone, Debug, PartialEq)]
pub enum NavState {
    /// It has no goal.
    Idle,
    /// It walks towards its goal.
    Moving,
    /// It rests at its goal, or against agents that rest there.
    Arrived,
    /// It waits for a path, for a way to open, for tiles, or for its turn at a link.
    Waiting,
    /// It is crossing a link.
    OnLink,
    /// There is no floor under it, or no navmesh yet. It goes on when there is.
    #[default]
    Lost,
}

impl From<AgentState> for NavState {
    fn from(state: AgentState) -> Self {
        match state {
            AgentState::Idle => Self::Idle,
            AgentState::Moving => Self::Moving,
            AgentState::Arrived => Self::Arrived,
            AgentState::OnLink => Self::OnLink,
            AgentState::Lost => Self::Lost,
            _ => Self::Waiting,
        }
    }
}

/// An agent's velocity in world space, in units a second. The plugin sets it. Turn and animate the
/// agent by it, or with [`NavMovement::Velocity`] give it to a physics engine.
#[derive(Component, Reflect, Clone, Copy, Debug, Default, PartialEq)]
#[reflect(Component, Default, Clone, Debug, PartialEq)]
pub struct NavVelocity(pub Vec3);

/// A player or a vehicle, which agents avoid and do not move. It is an upright cylinder.
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq)]
#[reflect(Component, Default, Clone, Debug, PartialEq)]
#[require(Transform)]
pub struct NavBody {
    /// The default is 0.4.
    pub radius: f32,
    /// The default is 1.8.
    pub height: f32,
    /// In 3D, how far its origin is above its base.
    pub height_offset: f32,
    /// The avoidance layers that it is in, one for each bit. The default is the first.
    pub layers: u32,
}

impl NavBody {
    pub(super) fn options(&self) -> BodyOptions {
        BodyOptions { radius: self.radius.into(), height: self.height.into(), layers: self.layers }
    }
}

impl Default for NavBody {
    fn default() -> Self {
        let BodyOptions { radius, height, layers } = BodyOptions::default();
        Self { radius: radius as f32, height: height as f32, height_offset: 0.0, layers }
    }
}
