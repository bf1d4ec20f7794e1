//! Agents: entities that a [`navtile::Crowd`] walks to their goals.

mod components;
mod goals;
mod journeys;
mod messages;
mod roster;
mod step;

use bevy_app::{App, PostUpdate};
use bevy_ecs::prelude::*;
use bevy_ecs::schedule::{InternedScheduleLabel, ScheduleLabel};

use crate::plugin::NavSystems;
pub use components::{NavAgent, NavBody, NavGoal, NavMovement, NavState, NavTarget, NavVelocity};
pub use messages::{NavArrived, NavAtLink, NavLinkCrossed, NavNoWay, NavStuck};
#[cfg(feature = "gizmos")]
pub(crate) use roster::{NavCrowd, Walker};

pub(crate) fn add_to(app: &mut App, crowd_schedule: InternedScheduleLabel) {
    let moves = (goals::set_goals, step::follow_game, step::step_crowd).chain();
    let roster = (roster::enrol_agents, roster::enrol_bodies, journeys::lead).chain();
    app.init_resource::<roster::NavCrowd>()
        .init_resource::<journeys::Journeys>()
        .add_message::<NavArrived>()
        .add_message::<NavNoWay>()
        .add_message::<NavStuck>()
        .add_message::<NavAtLink>()
        .add_message::<NavLinkCrossed>()
        .register_type::<(NavAgent, NavBody, NavGoal, NavState, NavVelocity)>()
        .register_type::<(NavArrived, NavNoWay, NavStuck, NavAtLink, NavLinkCrossed)>()
        .add_systems(crowd_schedule, moves.in_set(NavSystems::MoveAgents))
        .add_systems(PostUpdate, roster.in_set(NavSystems::Roster));
    if crowd_schedule != PostUpdate.intern() {
        // In a frame with no step, an agent with a new goal must not go on saying that it has arrived.
        app.add_systems(PostUpdate, goals::set_goals.in_set(NavSystems::MoveAgents));
    }
}
