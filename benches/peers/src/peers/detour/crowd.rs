//! DetourCrowd, with the settings of Recast's demo but for a shorter range of neighbours.

use std::ptr::null_mut;

use anyhow::{Result, ensure};
use navtile::{Agent, DVec2};
use navtile_testing::crowd::{Arena, RADIUS, SPEED};
use recastnavigation_sys::*;

use super::Detour;
use crate::level::Level;
use crate::peers::ffi::Owned;
use crate::peers::recast::{Recast, Resolution};
use crate::plan::{on_floor, plan};
use crate::walkers::{FRAME, Walkers};

/// It divides the radius and all the measures of the arenas, so Recast narrows no door.
const VOXEL: f32 = 0.1;

/// In radii. With the demo's 12, agents walk through each other in a throng.
const NEIGHBOUR_RANGE: f32 = 4.0;

/// The lowest and the highest of the demo's four qualities of avoidance.
#[derive(Clone, Copy)]
pub enum Quality {
    Lowest,
    Highest,
}

impl Detour {
    /// Bakes an arena as one tile, which gives the fewest polygons.
    pub fn of_arena(arena: &Arena) -> Result<Self> {
        let agent = Agent { radius: RADIUS, ..Agent::PERSON };
        let resolution = Resolution { agent, voxel: VOXEL, voxel_height: VOXEL };
        let width = (arena.floor[1] - arena.floor[0]).max_element() as f32;
        let tile_voxels = (width / VOXEL) as i32 + 2;
        Self::bake(&Recast::with_resolution(&Level::of_arena(arena), tile_voxels, resolution))
    }
}

pub struct DetourCrowd {
    // The crowd points into the navmesh, so it is dropped first.
    crowd: Owned<dtCrowd>,
    detour: Detour,
}

impl DetourCrowd {
    /// Puts an agent at the start of each trip.
    pub fn new(arena: &Arena, quality: Quality) -> Result<Self> {
        let (detour, radius) = (Detour::of_arena(arena)?, RADIUS as f32);
        let flags = UpdateFlags_DT_CROWD_ANTICIPATE_TURNS
            | UpdateFlags_DT_CROWD_OBSTACLE_AVOIDANCE
            | UpdateFlags_DT_CROWD_SEPARATION
            | UpdateFlags_DT_CROWD_OPTIMIZE_VIS
            | UpdateFlags_DT_CROWD_OPTIMIZE_TOPO;
        let parameters = dtCrowdAgentParams {
            radius,
            height: Agent::PERSON.height as f32,
            maxAcceleration: 8.0,
            maxSpeed: SPEED as f32,
            collisionQueryRange: NEIGHBOUR_RANGE * radius,
            pathOptimizationRange: 30.0 * radius,
            separationWeight: 2.0,
            updateFlags: flags as u8,
            obstacleAvoidanceType: 0,
            queryFilterType: 0,
            userData: null_mut(),
        };
        let [divisions, rings, depth] = match quality {
            Quality::Lowest => [5, 2, 1],
            Quality::Highest => [7, 3, 3],
        };
        // SAFETY: the crowd is new and paired with its destructor, and the navmesh outlives it. It
        // always has avoidance settings of number 0.
        let mut crowd = unsafe {
            let mut crowd = Owned::new(dtAllocCrowd(), dtFreeCrowd);
            let is_ready = crowd.init(arena.trips.len() as i32, radius, detour.mesh.as_ptr());
            ensure!(is_ready, "DetourCrowd cannot start");
            let avoidance = dtObstacleAvoidanceParams {
                velBias: 0.5,
                adaptiveDivs: divisions,
                adaptiveRings: rings,
                adaptiveDepth: depth,
                ..std::ptr::read(crowd.getObstacleAvoidanceParams(0))
            };
            crowd.setObstacleAvoidanceParams(0, &avoidance);
            crowd
        };
        for (number, trip) in (0..).zip(&arena.trips) {
            let start = detour.locate(on_floor(trip.start).as_vec3().into())?.position;
            // SAFETY: the position has three floats, and the parameters are copied.
            let slot = unsafe { crowd.addAgent(start.as_ptr(), &parameters) };
            ensure!(slot == number, "DetourCrowd refuses agent {number}");
        }
        Ok(Self { crowd, detour })
    }
}

impl Walkers for DetourCrowd {
    fn set_goal(&mut self, agent: usize, goal: DVec2) -> Result<()> {
        let goal = self.detour.locate(on_floor(goal).as_vec3().into())?;
        // SAFETY: Detour checks the number, and the position has three floats.
        let is_taken = unsafe {
            self.crowd.requestMoveTarget(agent as i32, goal.polygon, goal.position.as_ptr())
        };
        ensure!(is_taken, "DetourCrowd refuses a goal");
        Ok(())
    }

    fn remove(&mut self, agent: usize) -> Result<()> {
        // SAFETY: Detour checks the number.
        unsafe { self.crowd.removeAgent(agent as i32) };
        Ok(())
    }

    fn step(&mut self) -> Result<()> {
        // SAFETY: the debugging output is optional.
        unsafe { self.crowd.update(FRAME as f32, null_mut()) };
        Ok(())
    }

    fn position(&self, agent: usize) -> Option<DVec2> {
        assert!(agent < self.crowd.m_maxAgents as usize);
        // SAFETY: the crowd has `m_maxAgents` initialised slots.
        let agent = unsafe { &*self.crowd.m_agents.add(agent) };
        agent.active.then(|| plan(agent.npos.map(f64::from)))
    }
}
