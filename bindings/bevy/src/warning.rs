//! Tells of bad input, by the entity that holds it, without flooding the log.

use std::fmt::Display;

use bevy_app::{App, PostUpdate};
use bevy_ecs::prelude::*;
use bevy_platform::collections::HashMap;
use bevy_reflect::prelude::*;
use bevy_transform::components::GlobalTransform;

use crate::plugin::NavSystems;

/// A problem that comes back within this many frames is taken to have lasted, and is not told again.
const QUIET_FRAMES: u64 = 120;

/// Something was left out or left as it was, and the rest went on. It is also logged as a warning.
#[derive(Message, Reflect, Clone, Debug, PartialEq)]
#[reflect(Clone, Debug, PartialEq)]
pub struct NavWarning {
    /// The entity at fault, if any is.
    pub entity: Option<Entity>,
    /// What is wrong. It begins with the entity and its `Name`.
    pub text: String,
}

type Problem = (Option<Entity>, String);

#[derive(Resource, Default)]
pub(crate) struct Warnings {
    new: Vec<Problem>,
    /// The frame in which each recent problem was last seen.
    recent: HashMap<Problem, u64>,
    frame: u64,
}

impl Warnings {
    #[cold]
    pub fn add(&mut self, entity: impl Into<Option<Entity>>, problem: impl Display) {
        let problem = (entity.into(), problem.to_string());
        if self.recent.insert(problem.clone(), self.frame).is_none() {
            self.new.push(problem);
        }
    }

    /// Gives the value, or warns of the error.
    #[inline]
    pub fn check<T>(&mut self, entity: Entity, result: Result<T, impl Display>) -> Option<T> {
        result.map_err(|problem| self.add(entity, problem)).ok()
    }
}

pub(crate) const NOT_FINITE: &str = "its transform is NaN or infinite";

pub(crate) fn require_finite(transform: &GlobalTransform) -> Result<(), &'static str> {
    transform.affine().is_finite().then_some(()).ok_or(NOT_FINITE)
}

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<Warnings>()
        .add_message::<NavWarning>()
        .register_type::<NavWarning>()
        .add_systems(PostUpdate, send_warnings.in_set(NavSystems::Report));
}

fn send_warnings(
    mut warnings: ResMut<Warnings>,
    names: Query<&Name>,
    mut messages: MessageWriter<NavWarning>,
) {
    for (entity, problem) in warnings.new.drain(..) {
        let text = match entity.map(|entity| (entity, names.get(entity))) {
            Some((entity, Ok(name))) => format!("entity {entity} {:?}: {problem}", name.as_str()),
            Some((entity, Err(_))) => format!("entity {entity}: {problem}"),
            None => problem,
        };
        tracing::warn!("{text}");
        messages.write(NavWarning { entity, text });
    }
    warnings.frame += 1;
    let frame = warnings.frame;
    if frame.is_multiple_of(QUIET_FRAMES) {
        warnings.recent.retain(|_, &mut seen| frame - seen <= QUIET_FRAMES);
    }
}
