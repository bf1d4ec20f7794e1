//! Obstacles, areas, doors and links: components that change the live mesh, with no bake.
//!
//! Each follows its entity's `GlobalTransform`, and goes when the entity is despawned or disabled.

mod apply;
mod track;

use bevy_app::{App, PostUpdate};
use bevy_ecs::prelude::*;
use bevy_math::Vec3;
use bevy_reflect::prelude::*;
use bevy_transform::components::Transform;
use navtile::DoorState;

use crate::plugin::NavSystems;
use crate::shape::NavShape;
pub(crate) use track::Applied;
use track::track;

/// Takes floor out of the mesh. Give the true shape: each size of agent adds its own radius.
#[derive(Component, Reflect, Clone, Debug, Default, PartialEq)]
#[reflect(Component, Default, Clone, Debug, PartialEq)]
#[require(Transform)]
pub struct NavObstacle {
    /// What it fills.
    pub shape: NavShape,
}

impl NavObstacle {
    /// An obstacle of a shape or of one of Bevy's primitives.
    pub fn new(shape: impl Into<NavShape>) -> Self {
        Self { shape: shape.into() }
    }
}

/// Paints an area on the floor that a shape stands on, for [filters](crate::NavFilter) to exclude
/// or give a cost.
#[derive(Component, Reflect, Clone, Debug, Default, PartialEq)]
#[reflect(Component, Default, Clone, Debug, PartialEq)]
#[require(Transform)]
pub struct NavArea {
    /// What it covers. No radius is added.
    pub shape: NavShape,
    /// The id of the area. Plain ground is 0.
    pub area: u8,
}

impl NavArea {
    /// An area of a shape or of one of Bevy's primitives.
    pub fn new(shape: impl Into<NavShape>, area: u8) -> Self {
        Self { shape: shape.into(), area }
    }
}

/// Blocks as an obstacle does, but only those whom its `access` stops. Changing that rebuilds no tile.
#[derive(Component, Reflect, Clone, Debug, Default, PartialEq)]
#[reflect(Component, Default, Clone, Debug, PartialEq)]
#[require(Transform)]
pub struct NavDoor {
    /// What it fills while it is shut. Put it on the frame, not on a leaf that swings.
    pub shape: NavShape,
    /// Who may pass.
    pub access: NavAccess,
}

impl NavDoor {
    /// A door of a shape or of one of Bevy's primitives.
    pub fn new(shape: impl Into<NavShape>, access: NavAccess) -> Self {
        Self { shape: shape.into(), access }
    }
}

/// An off-mesh link: a jump, ladder, lift or teleport.
#[derive(Component, Reflect, Clone, Copy, Debug, Default, PartialEq)]
#[reflect(Component, Default, Clone, Debug, PartialEq)]
#[require(Transform)]
pub struct NavLink {
    /// Where it starts, in the entity's own space.
    pub from: Vec3,
    /// Where it leads, in the entity's own space.
    pub to: Vec3,
    /// Whether it also leads back.
    pub two_way: bool,
    /// What it costs, as a length. The default is the distance between its ends.
    pub cost: Option<f32>,
    /// The area by which filters know it.
    pub area: u8,
    /// Who may take it.
    pub access: NavAccess,
}

impl NavLink {
    /// An open link that leads one way.
    pub fn one_way(from: Vec3, to: Vec3) -> Self {
        Self { from, to, ..Self::default() }
    }

    /// An open link that leads both ways.
    pub fn two_way(from: Vec3, to: Vec3) -> Self {
        Self { two_way: true, ..Self::one_way(from, to) }
    }
}

/// Who may pass a door or take a link.
#[derive(Reflect, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[reflect(Default, Clone, Debug, PartialEq)]
pub enum NavAccess {
    /// Everyone.
    #[default]
    Open,
    /// No one.
    Shut,
    /// Those whose [filter](crate::NavFilter::keys) holds this key.
    Locked(u8),
}

impl From<NavAccess> for DoorState {
    fn from(access: NavAccess) -> Self {
        match access {
            NavAccess::Open => Self::Open,
            NavAccess::Shut => Self::Shut,
            NavAccess::Locked(key) => Self::Locked(key.into()),
        }
    }
}

pub(crate) fn plugin(app: &mut App) {
    let systems = (track::<NavObstacle>, track::<NavArea>, track::<NavDoor>, track::<NavLink>);
    app.init_resource::<Applied<NavObstacle>>()
        .init_resource::<Applied<NavArea>>()
        .init_resource::<Applied<NavDoor>>()
        .init_resource::<Applied<NavLink>>()
        .register_type::<(NavObstacle, NavArea, NavDoor, NavLink)>()
        .add_systems(PostUpdate, systems.chain().in_set(NavSystems::Edits));
}
