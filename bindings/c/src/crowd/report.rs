//! Reading a crowd: its agents and its events.

use navtile::{AgentId, AgentState, CrowdAgent, CrowdEvent};

use crate::crowd::{NtAgentId, NtCrowd};
use crate::path::NtOutcome;
use crate::pointers::{List, Mirror, output, shared};
use crate::status::{NtStatus, guard};
use crate::values::{NtLinkId, NtVec3};

/// What an agent is doing.
#[repr(C)]
#[derive(Clone, Copy)]
pub enum NtAgentState {
    /// It has no goal.
    Idle = 0,
    /// It walks towards its goal.
    Moving = 1,
    /// It has come to rest at its goal, or against agents that rest there.
    Arrived = 2,
    /// It waits for its first path, for a way to open, or for its turn at a link.
    Waiting = 3,
    /// It is crossing an off-mesh link.
    OnLink = 4,
    /// There is no floor under it, or its tile is not loaded.
    Lost = 5,
}

/// An agent as the latest step left it.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct NtAgent {
    /// Its id.
    pub id: NtAgentId,
    /// Where it stands, at the height of the floor.
    pub position: NtVec3,
    /// In units a second. For an agent that the game moves, it is the one to apply.
    pub velocity: NtVec3,
    /// The corner that it is walking to, or else its position.
    pub corner: NtVec3,
    /// How far it keeps from others.
    pub radius: f64,
    /// What it is doing.
    pub state: NtAgentState,
}

impl From<CrowdAgent> for NtAgent {
    #[inline]
    fn from(agent: CrowdAgent) -> Self {
        let state = match agent.state {
            AgentState::Moving => NtAgentState::Moving,
            AgentState::Arrived => NtAgentState::Arrived,
            AgentState::Waiting => NtAgentState::Waiting,
            AgentState::OnLink => NtAgentState::OnLink,
            AgentState::Lost => NtAgentState::Lost,
            _ => NtAgentState::Idle,
        };
        Self {
            id: NtAgentId::new(agent.id),
            position: NtVec3::new(agent.position),
            velocity: NtVec3::new(agent.velocity),
            corner: NtVec3::new(agent.corner.unwrap_or(agent.position)),
            radius: agent.radius,
            state,
        }
    }
}

/// Gives one agent or body.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nt_crowd_agent(
    crowd: *const NtCrowd,
    id: NtAgentId,
    agent: *mut NtAgent,
) -> NtStatus {
    // SAFETY: The caller keeps the header's rules for pointers.
    guard(|| unsafe {
        let crowd = shared(crowd, "crowd")?;
        let agent = output(agent, "agent")?;
        agent.write(crowd.0.agent(id.get())?.into());
        Ok(())
    })
}

/// Lists all agents, without the bodies. Until one is removed, they are in the order of their adding.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nt_crowd_agents(
    crowd: *const NtCrowd,
    agents: *mut NtAgent,
    capacity: usize,
    count: *mut usize,
) -> NtStatus {
    // SAFETY: The caller keeps the header's rules for pointers.
    guard(|| unsafe {
        let crowd = shared(crowd, "crowd")?;
        let agents = List::new(agents, capacity, count, "agents")?;
        agents.fill(crowd.0.agents().map(NtAgent::from))
    })
}

/// Lists the x, y and z of each agent as floats, in the order of `nt_crowd_agents`. `capacity` and
/// `count` are in floats.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nt_crowd_positions(
    crowd: *const NtCrowd,
    xyz: *mut f32,
    capacity: usize,
    count: *mut usize,
) -> NtStatus {
    // SAFETY: The caller keeps the header's rules for pointers.
    guard(|| unsafe {
        let crowd = shared(crowd, "crowd")?;
        let xyz = List::new(xyz, capacity, count, "xyz")?;
        xyz.fill(crowd.0.agents().flat_map(|agent| agent.position.as_vec3().to_array()))
    })
}

/// Lists the corners ahead of an agent, and its path's end.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nt_crowd_corners(
    crowd: *const NtCrowd,
    id: NtAgentId,
    corners: *mut NtVec3,
    capacity: usize,
    count: *mut usize,
) -> NtStatus {
    // SAFETY: The caller keeps the header's rules for pointers.
    guard(|| unsafe {
        let crowd = shared(crowd, "crowd")?;
        let corners = List::new(corners, capacity, count, "corners")?;
        corners.fill(crowd.0.corners(id.get())?.map(NtVec3::new))
    })
}

/// Gives how many agents wait for a search.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nt_crowd_queued(crowd: *const NtCrowd, queued: *mut usize) -> NtStatus {
    // SAFETY: The caller keeps the header's rules for pointers.
    guard(|| unsafe {
        let crowd = shared(crowd, "crowd")?;
        let queued = output(queued, "queued")?;
        queued.write(crowd.0.queued());
        Ok(())
    })
}

/// What happened to an agent.
#[repr(C)]
#[derive(Clone, Copy)]
pub enum NtEventKind {
    /// It came to rest at its goal.
    Arrived = 0,
    /// Its turn at a link has come. Unless the crowd carries it over, call `nt_crowd_finish_link`.
    AtLink = 1,
    /// It has a path, but has come no nearer to its goal for a long time. It keeps trying.
    Stuck = 2,
    /// There is no path to its goal, for `reason`. It tries again when that may have changed.
    NoWay = 3,
}

/// An event, with its details. Those that do not apply are zero.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct NtEvent {
    /// Whom it happened to.
    pub agent: NtAgentId,
    /// What happened.
    pub kind: NtEventKind,
    /// Why there is no way.
    pub reason: NtOutcome,
    /// The link.
    pub link: NtLinkId,
    /// The link's number.
    pub user: u64,
    /// Where the link starts.
    pub from: NtVec3,
    /// Where the link leads.
    pub to: NtVec3,
}

impl NtEvent {
    fn new(agent: AgentId, event: &CrowdEvent) -> Self {
        let plain = |kind| Self {
            agent: NtAgentId::new(agent),
            kind,
            reason: NtOutcome::Complete,
            link: NtLinkId::default(),
            user: 0,
            from: NtVec3::default(),
            to: NtVec3::default(),
        };
        match *event {
            CrowdEvent::Arrived => plain(NtEventKind::Arrived),
            CrowdEvent::AtLink { link, user, from, to } => Self {
                link: NtLinkId::new(link),
                user,
                from: NtVec3::new(from),
                to: NtVec3::new(to),
                ..plain(NtEventKind::AtLink)
            },
            CrowdEvent::NoWay(reason) => {
                Self { reason: reason.into(), ..plain(NtEventKind::NoWay) }
            }
            _ => plain(NtEventKind::Stuck),
        }
    }
}

/// Lists what happened in the latest step.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nt_crowd_events(
    crowd: *const NtCrowd,
    events: *mut NtEvent,
    capacity: usize,
    count: *mut usize,
) -> NtStatus {
    // SAFETY: The caller keeps the header's rules for pointers.
    guard(|| unsafe {
        let crowd = shared(crowd, "crowd")?;
        let events = List::new(events, capacity, count, "events")?;
        events.fill(crowd.0.events().iter().map(|(agent, event)| NtEvent::new(*agent, event)))
    })
}
