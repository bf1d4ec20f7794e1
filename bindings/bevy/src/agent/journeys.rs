//! Leads agents to goals beyond the loaded tiles of a streamed world.
//!
//! A crowd searches only loaded tiles. So an agent whose path needs others gets a route over the
//! whole world, and walks to where that route leaves the loaded tiles, again and again.

use std::collections::VecDeque;
use std::error::Error;
use std::sync::Arc;

use bevy_ecs::entity::EntityHashMap;
use bevy_ecs::prelude::*;
use navtile::{AgentState, DVec3, End, Filter, Goal, Mesh, Outcome, Planned, Planner, Route};

use super::roster::{NavCrowd, Walker};
use super::{NavAgent, NavArrived, NavNoWay};
use crate::filter::NavFilter;
use crate::navmesh::NavMesh;
use crate::query::NavError;
use crate::warning::Warnings;
use crate::world::Streaming;

/// How many agents have a turn in one frame, and how many steps of planning a turn may take.
const TURNS_PER_FRAME: usize = 8;
const PLANNING_SLICE: usize = 1000;
/// The frames from one turn of an agent to its next, while it walks and after it has found no way.
const WALKING_PAUSE: u64 = 10;
const NO_WAY_PAUSE: u64 = 120;

#[derive(Resource, Default)]
pub struct Journeys {
    journeys: EntityHashMap<Journey>,
    /// Each journey's agent, in the order of their turns.
    turns: VecDeque<Entity>,
    /// One for each size, for the mesh of this [generation](NavMesh::generation).
    planners: Vec<Planner>,
    generation: u64,
    frame: u64,
}

struct Journey {
    goal: Goal,
    route: Route,
    is_planning: bool,
    has_no_way: bool,
    next_frame: u64,
}

/// What a turn has come to.
enum Leg {
    Planning,
    /// The agent's own tile is not loaded.
    Waiting,
    To(DVec3),
    /// The loaded tiles hold all the rest of the way.
    Last,
    NoWay(NavError),
}

/// Whether two goals are the same, or their centres are less than `range` apart.
pub(super) fn is_near(one: Goal, other: Goal, range: f64) -> bool {
    let centre = |goal| match goal {
        Goal::At(End::Position(centre)) | Goal::Within { centre, .. } => Some(centre),
        _ => None,
    };
    one == other || centre(one).zip(centre(other)).is_some_and(|(a, b)| a.distance(b) < range)
}

impl Journeys {
    pub(super) fn begin(&mut self, entity: Entity, walker: &mut Walker) {
        let Some(goal) = walker.goal else { return };
        walker.is_on_journey = true;
        if self.journeys.insert(entity, Journey::new(goal)).is_none() {
            self.turns.push_back(entity);
        }
    }
}

impl Journey {
    fn new(goal: Goal) -> Self {
        Self { goal, route: Route::new(goal), is_planning: true, has_no_way: false, next_frame: 0 }
    }

    /// Whether the route still serves for a goal that may have moved. A route cannot be planned
    /// afresh for each step of a target, so it need only lead to within a tile of it.
    fn leads_near(&self, goal: Goal, mesh: &Mesh) -> bool {
        is_near(goal, self.goal, mesh.settings().tile_size())
    }

    fn next_leg(
        &mut self,
        planner: &mut Planner,
        mesh: &Mesh,
        from: DVec3,
    ) -> Result<Leg, Box<dyn Error>> {
        self.is_planning = self.is_planning || planner.is_outdated(mesh, &mut self.route)?;
        if self.is_planning {
            let planned = planner.plan_slice(mesh, &mut self.route, from, PLANNING_SLICE)?;
            self.is_planning = planned != Some(Planned::Found);
            match planned {
                Some(Planned::Unreachable) => return Ok(Leg::NoWay(NavError::Unreachable)),
                Some(Planned::OffMesh) => return Ok(Leg::NoWay(NavError::OffMesh)),
                None => return Ok(Leg::Planning),
                Some(_) => {}
            }
        }
        Ok(match planner.follow(mesh, &mut self.route, from)? {
            Outcome::Complete(_) => Leg::Last,
            Outcome::Partial(path) => {
                path.points().last().map_or(Leg::Waiting, |&end| Leg::To(end))
            }
            Outcome::NeedsTiles => Leg::Waiting,
            outcome => Leg::NoWay(NavError::of(outcome)),
        })
    }
}

pub fn lead(
    mut agents: Query<(&NavAgent, Option<&NavFilter>, &mut Walker)>,
    navmesh: Res<NavMesh>,
    streaming: Res<Streaming>,
    mut journeys: ResMut<Journeys>,
    mut roster: ResMut<NavCrowd>,
    mut warnings: ResMut<Warnings>,
    mut arrivals: MessageWriter<NavArrived>,
    mut no_ways: MessageWriter<NavNoWay>,
) {
    let worlds = streaming.worlds(&navmesh);
    if journeys.generation != navmesh.generation {
        let sizes = worlds.iter().flat_map(|worlds| worlds.sizes());
        let planners = sizes.map(|world| Planner::new(Arc::clone(world))).collect();
        *journeys = Journeys { planners, generation: navmesh.generation, ..Journeys::default() };
    }
    let Some(meshes) = navmesh.meshes() else { return };
    let Journeys { journeys, turns, planners, frame, .. } = &mut *journeys;
    *frame += 1;

    // Gives the frames until the agent's next turn, or none if its journey is over.
    let mut take_turn = |entity: Entity, journey: &mut Journey| -> Option<u64> {
        let (agent, filter, mut walker) = agents.get_mut(entity).ok()?;
        let goal = walker.goal.filter(|_| walker.is_on_journey)?;
        let known = roster.crowd.agent(walker.id).ok()?;
        if matches!(known.state, AgentState::OnLink | AgentState::Lost) {
            return Some(WALKING_PAUSE);
        }
        let mut next_leg = || -> Result<Leg, Box<dyn Error>> {
            let mesh = meshes.size(agent.size)?;
            let planner =
                planners.get_mut(agent.size).ok_or("its path needs tiles that none loads")?;
            if !journey.leads_near(goal, mesh) {
                *journey = Journey::new(goal);
            } else if goal != journey.goal
                && !journey.is_planning
                && known.state != AgentState::Moving
            {
                // The old route leads no further, and the goal may since have come within reach.
                *journey = Journey { has_no_way: journey.has_no_way, ..Journey::new(goal) };
            }
            planner.set_filter(&filter.map_or(Ok(Filter::new()), Filter::try_from)?);
            journey.next_leg(planner, mesh, known.position)
        };
        let (goal, pause) = match warnings.check(entity, next_leg()) {
            Some(Leg::Planning) => return Some(0),
            Some(Leg::Waiting) => return Some(WALKING_PAUSE),
            Some(Leg::To(end)) => (end.into(), Some(WALKING_PAUSE)),
            Some(Leg::Last) => (goal, None),
            Some(Leg::NoWay(reason)) => {
                if !std::mem::replace(&mut journey.has_no_way, true) {
                    no_ways.write(NavNoWay { entity, reason });
                }
                (goal, Some(NO_WAY_PAUSE))
            }
            None => return Some(NO_WAY_PAUSE),
        };
        journey.has_no_way &= pause == Some(NO_WAY_PAUSE);
        walker.is_on_journey = pause.is_some();
        warnings.check(entity, roster.crowd.set_goal(meshes, walker.id, goal));
        // An arrival during the journey was not told, and the crowd does not tell of it again.
        if pause.is_none() && roster.crowd.agent(walker.id).ok()?.state == AgentState::Arrived {
            arrivals.write(NavArrived { entity });
        }
        pause
    };

    let mut turns_left = TURNS_PER_FRAME;
    for _ in 0..turns.len() {
        let Some(entity) = turns.pop_front() else { break };
        let Some(journey) = journeys.get_mut(&entity) else { continue };
        if journey.next_frame <= *frame {
            turns_left -= 1;
            match take_turn(entity, journey) {
                Some(pause) => journey.next_frame = *frame + pause,
                None => _ = journeys.remove(&entity),
            }
        }
        turns.extend(journeys.contains_key(&entity).then_some(entity));
        if turns_left == 0 {
            break;
        }
    }
}
