//! One step of the crowd: from the entities' transforms, and back to them.

use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use bevy_math::{Mat2, Vec3};
use bevy_time::Time;
use bevy_transform::components::{GlobalTransform, Transform};
use navtile::{AgentState, CrowdEvent, DVec3, Outcome};

use super::journeys::Journeys;
use super::roster::{NavCrowd, Walker, base_of, up};
use super::{
    NavAgent, NavArrived, NavAtLink, NavBody, NavLinkCrossed, NavNoWay, NavState, NavStuck,
    NavVelocity,
};
use crate::edits::{Applied, NavLink};
use crate::navmesh::NavMesh;
use crate::query::NavError;
use crate::settings::NavPlane;
use crate::warning::{NOT_FINITE, Warnings};

/// A move of more than this many radii in one step is a jump to another place, and no walk.
pub(super) const MAX_WALK: f64 = 4.0;

/// Converts between an entity's own translation and world space. A `GlobalTransform` is a frame old
/// by now, so only the parent's is used.
#[derive(SystemParam)]
pub struct Parents<'w, 's>(Query<'w, 's, &'static GlobalTransform>);

impl Parents<'_, '_> {
    #[inline]
    fn of(&self, child: Option<&ChildOf>) -> Option<&GlobalTransform> {
        self.0.get(child?.parent()).ok()
    }

    #[inline]
    fn to_world(&self, child: Option<&ChildOf>, local: Vec3) -> Vec3 {
        self.of(child).map_or(local, |parent| parent.transform_point(local))
    }

    #[inline]
    fn to_local(&self, child: Option<&ChildOf>, world: Vec3) -> Vec3 {
        self.of(child).map_or(world, |parent| parent.affine().inverse().transform_point3(world))
    }

    /// The same in 2D, where the entity keeps its own z, and a parent's scale along z may be 0.
    #[inline]
    fn to_local_flat(&self, child: Option<&ChildOf>, world: Vec3, z: f32) -> Vec3 {
        let Some(parent) = self.of(child) else { return world.with_z(z) };
        let offset = (world - parent.transform_point(Vec3::Z * z)).truncate();
        (Mat2::from_mat3a(parent.affine().matrix3).inverse() * offset).extend(z)
    }
}

/// Tells the crowd what the game has moved since the latest step.
pub fn follow_game(
    mut agents: Query<(Entity, &NavAgent, &mut Walker, &Transform, Option<&ChildOf>)>,
    bodies: Query<(Entity, &NavBody, &Transform, Option<&ChildOf>)>,
    mut crossed: MessageReader<NavLinkCrossed>,
    parents: Parents,
    time: Res<Time>,
    navmesh: Res<NavMesh>,
    mut roster: ResMut<NavCrowd>,
    mut warnings: ResMut<Warnings>,
) {
    let (Some(meshes), plane) = (navmesh.meshes(), navmesh.plane) else { return };
    let NavCrowd { crowd, bodies: known_bodies, .. } = &mut *roster;
    for (entity, agent, mut walker, transform, child) in &mut agents {
        let origin = parents.to_world(child, transform.translation);
        if origin == walker.origin {
            continue;
        }
        let Ok(known) = crowd.agent(walker.id) else { continue };
        if !origin.is_finite() {
            warnings.add(entity, NOT_FINITE);
            continue;
        }
        let [old, new] = [walker.origin, origin].map(|it| base_of(it, agent.height_offset, plane));
        let is_jump = old.distance(new) > MAX_WALK * known.radius;
        let result = match is_jump && agent.is_moved_by_crowd(known.state) {
            true => crowd.teleport(meshes, walker.id, new),
            false => crowd.set_position(meshes, walker.id, new),
        };
        if warnings.check(entity, result).is_some() {
            walker.origin = origin;
        }
    }
    for &NavLinkCrossed { entity } in crossed.read() {
        if let Ok((_, _, walker, ..)) = agents.get(entity) {
            warnings.check(entity, crowd.finish_link(walker.id));
        }
    }

    for (entity, body, transform, child) in &bodies {
        let Some(known) = known_bodies.get_mut(&entity) else { continue };
        let base =
            base_of(parents.to_world(child, transform.translation), body.height_offset, plane);
        let is_walk = base.distance(known.base) <= MAX_WALK * f64::from(body.radius);
        let velocity = (base - known.base) / time.delta_secs_f64();
        let velocity = if is_walk && velocity.is_finite() { velocity } else { DVec3::ZERO };
        if warnings.check(entity, crowd.move_body(known.id, base, velocity)).is_some() {
            known.base = base;
        }
    }
}

#[derive(SystemParam)]
pub struct Outbox<'w> {
    arrivals: MessageWriter<'w, NavArrived>,
    no_ways: MessageWriter<'w, NavNoWay>,
    stuck: MessageWriter<'w, NavStuck>,
    at_links: MessageWriter<'w, NavAtLink>,
}

pub fn step_crowd(
    mut agents: Query<(
        (&NavAgent, &mut Walker, Option<&ChildOf>),
        (&mut Transform, &mut NavState, &mut NavVelocity),
    )>,
    parents: Parents,
    time: Res<Time>,
    navmesh: Res<NavMesh>,
    links: Res<Applied<NavLink>>,
    mut roster: ResMut<NavCrowd>,
    mut journeys: ResMut<Journeys>,
    mut warnings: ResMut<Warnings>,
    mut outbox: Outbox,
) {
    let (Some(meshes), plane) = (navmesh.meshes(), navmesh.plane) else { return };
    let NavCrowd { crowd, entities, .. } = &mut *roster;
    if let Err(error) = crowd.step(meshes, time.delta_secs_f64()) {
        return warnings.add(None, error);
    }
    let origin_at = |base: DVec3, agent: &NavAgent, walker: &Walker| {
        plane.to_game(base, walker.origin.z) + up(agent.height_offset, plane)
    };

    for (id, event) in crowd.events() {
        let Some(&entity) = entities.get(id) else { continue };
        let Ok(((agent, mut walker, _), _)) = agents.get_mut(entity) else { continue };
        match *event {
            CrowdEvent::Arrived | CrowdEvent::NoWay(_) if walker.is_on_journey => {}
            CrowdEvent::Arrived => _ = outbox.arrivals.write(NavArrived { entity }),
            CrowdEvent::NoWay(Outcome::NeedsTiles) => journeys.begin(entity, &mut walker),
            CrowdEvent::NoWay(outcome) => {
                walker.has_had_no_way = true;
                outbox.no_ways.write(NavNoWay { entity, reason: NavError::of(outcome) });
            }
            CrowdEvent::Stuck => _ = outbox.stuck.write(NavStuck { entity }),
            CrowdEvent::AtLink { link, user, from, to } => {
                let [from, to] = [from, to].map(|end| origin_at(end, agent, &walker));
                walker.landing = agent.is_moved_by_crowd(AgentState::OnLink).then_some(to);
                outbox.at_links.write(NavAtLink {
                    entity,
                    link: links.entity(link, user),
                    from,
                    to,
                });
            }
            _ => {}
        }
    }

    agents.iter_mut().for_each(|((agent, mut walker, child), outputs)| {
        let (mut transform, mut state, mut velocity) = outputs;
        let Ok(known) = crowd.agent(walker.id) else { return };
        velocity.set_if_neq(NavVelocity(plane.to_game(known.velocity, 0.0)));
        state.set_if_neq(match known.state {
            AgentState::Arrived if walker.is_on_journey => NavState::Waiting,
            state => state.into(),
        });
        if walker.landing.is_some() && !matches!(known.state, AgentState::OnLink | AgentState::Lost)
        {
            walker.landing = None;
        }
        if !agent.is_moved_by_crowd(known.state) || known.state == AgentState::Lost {
            return;
        }
        let origin = origin_at(known.position, agent, &walker);
        let local = match plane {
            NavPlane::Xz => parents.to_local(child, origin),
            NavPlane::Xy => parents.to_local_flat(child, origin, transform.translation.z),
        };
        if local != transform.translation && local.is_finite() {
            transform.translation = local;
            walker.origin = parents.to_world(child, local);
        }
    });
}
