//! What a line is answered with.

use navtile::{AgentState, CrowdAgent, DVec3, Hit, Location, TileCoord};
use serde::Serialize;

use crate::reply::PathReply;

#[derive(Serialize)]
#[serde(untagged)]
pub enum Reply {
    Path(PathReply),
    Changed {
        tiles: Vec<[i32; 2]>,
    },
    Nearest {
        point: Option<[f64; 3]>,
    },
    Ray {
        hit: Option<[f64; 3]>,
        #[serde(flatten)]
        contact: Contact,
    },
    Slide {
        point: [f64; 3],
        #[serde(flatten)]
        contact: Contact,
    },
    State {
        state: &'static str,
    },
    Agent(AgentReply),
    Agents {
        agents: Vec<AgentReply>,
    },
    // The digest is text because many JSON readers would round 64 bits.
    Stats {
        tiles: usize,
        polygons: usize,
        area: f64,
        digest: String,
    },
}

/// What a ray or a slide met.
#[derive(Serialize)]
pub struct Contact {
    status: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    normal: Option<[f64; 3]>,
}

impl Contact {
    /// With the point where the move ends. One that starts off the mesh gets nowhere.
    pub fn of(from: DVec3, moved: Option<(Location, Option<Hit>)>) -> ([f64; 3], Self) {
        let hit = moved.and_then(|(_, hit)| hit);
        let status = match hit {
            Some(hit) if hit.needs_tile => "needs_tiles",
            Some(_) => "blocked",
            None if moved.is_some() => "clear",
            None => "off_mesh",
        };
        // Adding zero turns -0 into 0.
        let normal = hit.map(|hit| (hit.normal + 0.0).to_array());
        (moved.map_or(from, |(end, _)| end.position()).to_array(), Self { status, normal })
    }
}

impl Reply {
    pub fn changed(tiles: &[TileCoord]) -> Self {
        Self::Changed { tiles: tiles.iter().map(|tile| [tile.x, tile.z]).collect() }
    }
}

#[derive(Serialize)]
pub struct AgentReply {
    id: String,
    at: [f64; 3],
    velocity: [f64; 3],
    state: &'static str,
}

impl AgentReply {
    pub fn new(id: &str, agent: CrowdAgent) -> Self {
        let state = match agent.state {
            AgentState::Idle => "idle",
            AgentState::Moving | AgentState::OnLink => "moving",
            AgentState::Arrived => "arrived",
            AgentState::Lost => "lost",
            _ => "waiting",
        };
        // Adding zero turns -0 into 0.
        let velocity = (agent.velocity + 0.0).to_array();
        Self { id: id.into(), at: agent.position.to_array(), velocity, state }
    }
}
