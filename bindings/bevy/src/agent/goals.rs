//! Gives the crowd each agent's goal, whenever it has changed or moved.

use bevy_ecs::prelude::*;
use bevy_transform::components::GlobalTransform;
use navtile::Goal;

use super::roster::{NavCrowd, Walker};
use super::{NavAgent, NavGoal, NavNoWay, NavState, NavTarget};
use crate::edits::{Applied, NavObstacle};
use crate::navmesh::NavMesh;
use crate::query::NavError;
use crate::warning::Warnings;

pub fn set_goals(
    mut agents: Query<(Entity, Option<Ref<NavGoal>>, &mut Walker, &mut NavState), With<NavAgent>>,
    targets: Query<Ref<GlobalTransform>>,
    obstacles: Res<Applied<NavObstacle>>,
    navmesh: Res<NavMesh>,
    mut roster: ResMut<NavCrowd>,
    mut warnings: ResMut<Warnings>,
    mut no_ways: MessageWriter<NavNoWay>,
) {
    let Some(meshes) = navmesh.meshes() else { return };
    for (entity, given, mut walker, mut state) in &mut agents {
        let is_new = walker.is_goal_due || given.as_ref().is_some_and(Ref::is_changed);
        let range = |point, within: f32| match within {
            0.0 => Goal::from(navmesh.plane.to_mesh(point)),
            _ => Goal::within(navmesh.plane.to_mesh(point), within.into()),
        };
        let goal = match given.as_deref() {
            None => None,
            Some(NavGoal { target: NavTarget::Point(_), .. }) if !is_new => continue,
            Some(&NavGoal { target: NavTarget::Point(point), within }) => {
                Some(range(point, within))
            }
            Some(&NavGoal { target: NavTarget::Entity(target), within }) => {
                match (targets.get(target), obstacles.id(target)) {
                    // Transforms are propagated after this system, so a new one is not right yet.
                    (Ok(transform), _) if transform.is_added() => {
                        walker.is_goal_due = true;
                        if *state == NavState::Arrived {
                            *state = NavState::Waiting;
                        }
                        continue;
                    }
                    (Ok(_), Some(obstacle)) => Some(Goal::beside(obstacle, within.into())),
                    (Ok(transform), None) => Some(range(transform.translation(), within)),
                    (Err(_), _) => None,
                }
            }
        };
        let is_same = goal == walker.goal && !walker.is_goal_due;
        let is_gone = goal.is_none() && given.is_some();
        if is_same && !(is_gone && is_new) || roster.crowd.agent(walker.id).is_err() {
            continue;
        }
        walker.goal = goal;
        walker.is_goal_due = false;
        if is_gone {
            no_ways.write(NavNoWay { entity, reason: NavError::NoTarget });
        }
        // A journey follows a target that moves by itself.
        if walker.is_on_journey && !is_new && goal.is_some() {
            continue;
        }
        walker.is_on_journey = false;
        let crowd = &mut roster.crowd;
        let result = match goal {
            Some(goal) => crowd.set_goal(meshes, walker.id, goal),
            None => crowd.stop(walker.id),
        };
        if let Some(agent) = warnings.check(entity, result.and_then(|()| crowd.agent(walker.id))) {
            state.set_if_neq(agent.state.into());
        }
    }
}
