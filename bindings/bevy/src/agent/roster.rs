//! Adds entities to the crowd, and takes them out.

use bevy_ecs::change_detection::Tick;
use bevy_ecs::entity::{EntityHashMap, EntityIndexSet};
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_math::Vec3;
use bevy_platform::collections::HashMap;
use bevy_transform::components::GlobalTransform;
use navtile::{AgentId, AgentState, Crowd, DVec3, Filter, Goal, MeshError};

use super::{NavAgent, NavBody, NavGoal, NavState, NavVelocity};
use crate::filter::NavFilter;
use crate::navmesh::NavMesh;
use crate::settings::NavPlane;
use crate::touched::Touched;
use crate::warning::{Warnings, require_finite};

#[derive(Resource, Default)]
pub struct NavCrowd {
    pub crowd: Crowd,
    pub(super) entities: HashMap<AgentId, Entity>,
    pub(super) bodies: EntityHashMap<Body>,
    agents: EntityHashMap<AgentId>,
    /// The [generation](NavMesh::generation) of the mesh that it walks on.
    generation: u64,
}

pub(super) struct Body {
    pub id: AgentId,
    pub base: DVec3,
}

/// An agent's own copy of what the crowd has been told of it, so that a frame needs no look-up.
#[derive(Component, Default)]
pub struct Walker {
    /// It is stale while the agent is not in the crowd.
    pub id: AgentId,
    /// Its origin in world space, as the crowd last knew it.
    pub(super) origin: Vec3,
    /// The goal that its [`NavGoal`] last stood for.
    pub(super) goal: Option<Goal>,
    /// Whether the crowd has to be given that goal again.
    pub(super) is_goal_due: bool,
    /// Whether the crowd's goal is only the end of the loaded tiles, on a route to the real one.
    pub(super) is_on_journey: bool,
    /// When the [`NavGoal`] that was last read had been set. Two schedules may read the same one.
    pub(super) goal_tick: Option<Tick>,
    /// Whether the crowd has told of having no way since the game last set a goal.
    pub(super) has_had_no_way: bool,
    /// Where its origin lands, while the crowd carries it across a link.
    pub(super) landing: Option<Vec3>,
}

/// The point of the mesh's space that is `offset` below an entity's origin.
#[inline]
pub(super) fn base_of(origin: Vec3, offset: f32, plane: NavPlane) -> DVec3 {
    plane.to_mesh(origin - up(offset, plane))
}

#[inline]
pub(super) fn up(offset: f32, plane: NavPlane) -> Vec3 {
    if plane == NavPlane::Xz { Vec3::new(0.0, offset, 0.0) } else { Vec3::ZERO }
}

pub fn enrol_agents(
    mut touched: Touched<NavAgent>,
    mut filters: Touched<NavFilter>,
    mut agents: Query<(
        Entity,
        (&NavAgent, Option<&NavFilter>, &GlobalTransform, Has<NavGoal>),
        (&mut Walker, &mut NavState, &mut NavVelocity),
    )>,
    mut former_agents: Query<
        (&mut NavState, &mut NavVelocity),
        (Without<NavAgent>, Allow<Disabled>),
    >,
    // An agent that was refused is tried in every frame, since its transform may be what is wrong.
    mut due: Local<EntityIndexSet>,
    navmesh: Res<NavMesh>,
    mut roster: ResMut<NavCrowd>,
    mut warnings: ResMut<Warnings>,
) {
    touched.for_each(|entity| {
        due.insert(entity);
        // Required components outlive `NavAgent`, and physics would go on applying the velocity.
        if let Ok((mut state, mut velocity)) = former_agents.get_mut(entity) {
            state.set_if_neq(NavState::Idle);
            velocity.set_if_neq(NavVelocity::default());
        }
    });
    filters.for_each(|entity| _ = due.insert(entity));
    if roster.generation != navmesh.generation {
        *roster = NavCrowd { generation: navmesh.generation, ..NavCrowd::default() };
        for (entity, _, (_, mut state, mut velocity)) in &mut agents {
            due.insert(entity);
            velocity.set_if_neq(NavVelocity::default());
            if !navmesh.is_ready() {
                state.set_if_neq(NavState::Lost);
            }
        }
    }
    let Some(meshes) = navmesh.meshes() else { return due.clear() };

    let NavCrowd { crowd, entities, agents: ids, .. } = &mut *roster;
    due.retain(|&entity| {
        let Ok((_, inputs, (mut walker, mut state, mut velocity))) = agents.get_mut(entity) else {
            if let Some(id) = ids.remove(&entity) {
                entities.remove(&id);
                warnings.check(entity, crowd.remove(id));
            }
            return false;
        };
        let (agent, filter, transform, has_goal) = inputs;
        let (known, origin) = (ids.get(&entity).copied(), transform.translation());
        // There is no floor in the middle of a link, so an agent that was left there lands.
        let landing = walker.landing.filter(|_| origin == walker.origin);
        let mut enrol = || -> Result<AgentId, MeshError> {
            let options = agent.options(filter.map_or(Ok(Filter::new()), Filter::try_from)?);
            let base = base_of(landing.unwrap_or(origin), agent.height_offset, navmesh.plane);
            match known {
                Some(id) => crowd.set_options(meshes, id, &options).map(|()| id),
                None => crowd.add_agent(meshes, base, &options),
            }
        };
        let is_placed =
            known.is_some() || warnings.check(entity, require_finite(transform)).is_some();
        let Some(id) = is_placed.then(|| warnings.check(entity, enrol())).flatten() else {
            if known.is_none() {
                state.set_if_neq(NavState::Lost);
                velocity.set_if_neq(NavVelocity::default());
            }
            return known.is_none();
        };
        if walker.id != id {
            *walker = Walker { id, origin, landing, is_goal_due: true, ..Walker::default() };
            ids.insert(entity, id);
            entities.insert(id, entity);
            // The game reads the state before the agent's first step.
            state.set_if_neq(match crowd.agent(id).map(|added| added.state) {
                Ok(AgentState::Lost) | Err(_) => NavState::Lost,
                Ok(_) if has_goal => NavState::Waiting,
                Ok(_) => NavState::Idle,
            });
        }
        false
    });
}

pub fn enrol_bodies(
    mut touched: Touched<NavBody>,
    bodies: Query<(Entity, &NavBody, &GlobalTransform)>,
    navmesh: Res<NavMesh>,
    mut roster: ResMut<NavCrowd>,
    mut warnings: ResMut<Warnings>,
) {
    let NavCrowd { crowd, bodies: known, .. } = &mut *roster;
    touched.for_each(|entity| {
        known.remove(&entity).map(|body| warnings.check(entity, crowd.remove(body.id)));
    });
    for (entity, body, transform) in &bodies {
        if !known.contains_key(&entity) {
            let base = base_of(transform.translation(), body.height_offset, navmesh.plane);
            let id = warnings.check(entity, crowd.add_body(base, &body.options()));
            known.extend(id.map(|id| (entity, Body { id, base })));
        }
    }
}
