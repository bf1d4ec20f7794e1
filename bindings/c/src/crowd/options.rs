//! The options of a crowd, its agents and its bodies.

use std::ptr;

use navtile::{AgentOptions, BodyOptions, CrowdOptions, Movement};

use crate::filter::NtFilter;
use crate::path::{NtPathOptions, nt_default_path_options};
use crate::status::Failure;
use crate::values::{NT_AUTO, unless_auto};

/// How a crowd works. Start from `nt_default_crowd_options`.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct NtCrowdOptions {
    /// About how many polygons one step may search. The default is 6,000.
    pub search_budget: usize,
    /// How many more for each agent of the crowd. The default is 2.
    pub search_budget_per_agent: usize,
}

/// The options that suit a game.
#[unsafe(no_mangle)]
pub extern "C" fn nt_default_crowd_options() -> NtCrowdOptions {
    let CrowdOptions { search_budget, search_budget_per_agent } = CrowdOptions::default();
    NtCrowdOptions { search_budget, search_budget_per_agent }
}

/// The crowd moves the agent, and carries it over off-mesh links.
pub const NT_MOVEMENT_CROWD: u32 = 0;
/// The crowd moves the agent on the floor, and hands it to the game at each off-mesh link.
pub const NT_MOVEMENT_CROWD_ON_FLOOR: u32 = 1;
/// The crowd gives only a velocity. The game moves the agent, and calls `nt_crowd_set_position`.
pub const NT_MOVEMENT_GAME: u32 = 2;

/// How an agent walks. Start from `nt_default_agent_options`.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct NtAgentOptions {
    /// How far it keeps from other agents. `NT_AUTO` is its mesh's, which alone keeps it from
    /// walls.
    pub radius: f64,
    /// `NT_AUTO` is its mesh's.
    pub height: f64,
    /// Its top speed. The default is 1.5.
    pub speed: f64,
    /// With `NT_AUTO` it gains its top speed in the time that it takes to walk its radius.
    pub acceleration: f64,
    /// Where it may walk. Null allows every area.
    pub filter: *const NtFilter,
    /// The options of its paths.
    pub path: NtPathOptions,
    /// The number of its size in the mesh.
    pub size: usize,
    /// It gives way to agents of a higher priority.
    pub priority: i32,
    /// The avoidance layers that it is in, one for each bit. The default is the first.
    pub layers: u32,
    /// The layers that it avoids. The default is all.
    pub avoids: u32,
    /// One of `NT_MOVEMENT_*`.
    pub movement: u32,
    /// Whether it stays where it is while it is not walking, and others must go round.
    pub holds_ground: bool,
}

impl NtAgentOptions {
    pub(super) unsafe fn read(&self) -> Result<AgentOptions, Failure> {
        let Self { speed, size, priority, layers, avoids, holds_ground, .. } = *self;
        let movement = match self.movement {
            NT_MOVEMENT_CROWD => Movement::Crowd,
            NT_MOVEMENT_CROWD_ON_FLOOR => Movement::CrowdOnFloor,
            NT_MOVEMENT_GAME => Movement::Game,
            other => return Err(Failure::invalid(format_args!("{other} is no kind of movement"))),
        };
        // SAFETY: The contract covers the pointers in a struct.
        let filter = unsafe { NtFilter::or_default(self.filter) };
        Ok(AgentOptions {
            radius: unless_auto(self.radius),
            height: unless_auto(self.height),
            speed,
            acceleration: unless_auto(self.acceleration),
            filter,
            path: (&self.path).into(),
            size,
            priority,
            layers,
            avoids,
            holds_ground,
            movement,
        })
    }
}

/// A person who walks, and is as large as the mesh was baked for.
#[unsafe(no_mangle)]
pub extern "C" fn nt_default_agent_options() -> NtAgentOptions {
    let AgentOptions { speed, size, priority, layers, avoids, holds_ground, .. } =
        AgentOptions::default();
    NtAgentOptions {
        radius: NT_AUTO,
        height: NT_AUTO,
        speed,
        acceleration: NT_AUTO,
        filter: ptr::null(),
        path: nt_default_path_options(),
        size,
        priority,
        layers,
        avoids,
        movement: NT_MOVEMENT_CROWD,
        holds_ground,
    }
}

/// The shape of a body. Start from `nt_default_body_options`.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct NtBodyOptions {
    /// The default is 0.4.
    pub radius: f64,
    /// The default is 1.8.
    pub height: f64,
    /// The avoidance layers that it is in, one for each bit. The default is the first.
    pub layers: u32,
}

/// A person, in metres.
#[unsafe(no_mangle)]
pub extern "C" fn nt_default_body_options() -> NtBodyOptions {
    let BodyOptions { radius, height, layers } = BodyOptions::default();
    NtBodyOptions { radius, height, layers }
}
