//! Two groups that change places over one bridge.

use std::time::{Duration, Instant};

use anyhow::{Result, bail};
use navtile::{AgentOptions, AgentState, Crowd, DVec2, DVec3, Mesh};
use navtile_town::CAMPS;

use crate::picture::plan;

/// Each group starts as a block, with its agents a metre apart.
const COLUMNS: u32 = 10;
const ROWS: u32 = 6;
const FRAME_RATE: u32 = 30;
/// The frame that the picture shows, when the groups are passing each other.
const PICTURED_FRAME: u32 = 18 * FRAME_RATE;
const MAX_FRAMES: u32 = 600 * FRAME_RATE;

/// How the crossing went.
pub struct Crossing {
    pub agents: usize,
    /// How long it took in the town's own time, in seconds.
    pub seconds: u32,
    /// The mean time of a step.
    pub step_time: Duration,
    /// Where the agents of each group were in the pictured frame.
    pub pictured: [Vec<DVec2>; 2],
}

/// Steps the crowd until all have arrived.
pub fn cross(mesh: &Mesh) -> Result<Crossing> {
    let (mut crowd, [west, east]) = (Crowd::new(), CAMPS);
    let middle = DVec2::new((COLUMNS - 1).into(), (ROWS - 1).into()) / 2.0;
    for (camp, goal) in [(west, east), (east, west)] {
        for place in 0..COLUMNS * ROWS {
            let offset = DVec2::new((place % COLUMNS).into(), (place / COLUMNS).into()) - middle;
            let position = camp + DVec3::new(offset.x, 0.0, offset.y);
            let agent = crowd.add_agent(mesh, position, &AgentOptions::default())?;
            crowd.set_goal(mesh, agent, goal)?;
        }
    }
    let (mut pictured, mut time) = (<[Vec<DVec2>; 2]>::default(), Duration::ZERO);
    for frame in 1..=MAX_FRAMES {
        let start = Instant::now();
        crowd.step(mesh, 1.0 / f64::from(FRAME_RATE))?;
        time += start.elapsed();
        if frame == PICTURED_FRAME {
            let mut agents = crowd.agents().map(|agent| plan(agent.position));
            pictured.fill_with(|| agents.by_ref().take((COLUMNS * ROWS) as usize).collect());
        }
        if crowd.agents().all(|agent| agent.state == AgentState::Arrived) {
            let (agents, seconds) = (crowd.agents().count(), frame.div_ceil(FRAME_RATE));
            return Ok(Crossing { agents, seconds, step_time: time / frame, pictured });
        }
    }
    bail!("the crowd did not get over the bridge")
}
