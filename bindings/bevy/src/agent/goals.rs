//! Gives the crowd each agent's goal, whenever it has changed or moved.

use bevy_ecs::prelude::*;
use bevy_transform::components::GlobalTransform;
use navtile::{AgentState, DVec3, Goal};

use super::journeys::is_near;
use super::roster::{NavCrowd, Walker, base_of};
use super::step::MAX_WALK;
use super::{NavAgent, NavArrived, NavBody, NavGoal, NavNoWay, NavState, NavTarget};
use crate::edits::{Applied, NavObstacle};
use crate::navmesh::NavMesh;
use crate::query::NavError;
use crate::warning::Warnings;

pub fn set_goals(
    mut agents: Query<(Entity, Option<Ref<NavGoal>>, &mut Walker, &mut NavState), With<NavAgent>>,
    targets: Query<(Ref<GlobalTransform>, Option<&NavAgent>, Option<&NavBody>)>,
    obstacles: Res<Applied<NavObstacle>>,
    navmesh: Res<NavMesh>,
    mut roster: ResMut<NavCrowd>,
    mut warnings: ResMut<Warnings>,
    mut arrivals: MessageWriter<NavArrived>,
    mut no_ways: MessageWriter<NavNoWay>,
) {
    let Some(meshes) = navmesh.meshes() else { return };
    for (entity, given, mut walker, mut state) in &mut agents {
        let tick = given.as_ref().map(Ref::last_changed);
        let is_changed = given.as_ref().is_some_and(Ref::is_changed) && walker.goal_tick != tick;
        let is_new = walker.is_goal_due || is_changed;
        let goal = match given.as_deref() {
            None => None,
            Some(NavGoal { target: NavTarget::Point(_), .. }) if !is_new => continue,
            Some(&NavGoal { target: NavTarget::Point(point), within }) => {
                Some(goal_at(navmesh.plane.to_mesh(point), within))
            }
            Some(&NavGoal { target: NavTarget::Entity(target), within }) => {
                match (targets.get(target), obstacles.id(target)) {
                    // Transforms are propagated after this system, so a new one is not right yet.
                    (Ok((transform, ..)), _)
                        if transform.is_added() && (is_new || walker.goal.is_none()) =>
                    {
                        walker.is_goal_due = true;
                        if *state == NavState::Arrived {
                            *state = NavState::Waiting;
                        }
                        continue;
                    }
                    (Ok(_), Some(obstacle)) => Some(Goal::beside(obstacle, within.into())),
                    (Ok((transform, agent, body)), None) => {
                        let offset =
                            agent.map(|it| it.height_offset).or(body.map(|it| it.height_offset));
                        let feet =
                            base_of(transform.translation(), offset.unwrap_or(0.0), navmesh.plane);
                        Some(goal_at(feet, within))
                    }
                    (Err(_), _) => None,
                }
            }
        };
        if goal == walker.goal && !is_new {
            continue;
        }
        let crowd = &mut roster.crowd;
        let Ok(before) = crowd.agent(walker.id) else { continue };
        let old_goal = std::mem::replace(&mut walker.goal, goal);
        walker.goal_tick = tick;
        walker.is_goal_due = false;
        let Some(goal) = goal else {
            if given.is_some() {
                no_ways.write(NavNoWay { entity, reason: NavError::NoTarget });
            }
            walker.is_on_journey = false;
            let result = crowd.stop(walker.id).and_then(|()| crowd.agent(walker.id));
            warnings.check(entity, result).map(|agent| state.set_if_neq(agent.state.into()));
            continue;
        };

        // A journey follows a goal that moves, whether by itself or because the game nudges it.
        let is_nudged = || old_goal.is_some_and(|old| is_near(old, goal, MAX_WALK * before.radius));
        if walker.is_on_journey && (!is_new || is_nudged()) {
            continue;
        }
        // The crowd takes a goal near its last one for the same, and would not tell of it again.
        let has_no_way = is_new
            && std::mem::take(&mut walker.has_had_no_way)
            && before.state == AgentState::Waiting;
        if std::mem::take(&mut walker.is_on_journey) || has_no_way {
            warnings.check(entity, crowd.stop(walker.id));
        }
        let result = crowd.set_goal(meshes, walker.id, goal).and_then(|()| crowd.agent(walker.id));
        let Some(agent) = warnings.check(entity, result) else { continue };
        state.set_if_neq(agent.state.into());
        if is_new && agent.state == AgentState::Arrived {
            arrivals.write(NavArrived { entity });
        }
    }
}

fn goal_at(point: DVec3, within: f32) -> Goal {
    if within == 0.0 { point.into() } else { Goal::within(point, within.into()) }
}
