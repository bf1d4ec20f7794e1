//! What a crowd tells of its agents.

use glam::DVec3;

use crate::graph::OffMeshId;
use crate::path::Outcome;

/// Names an agent or a body until it is removed, in its crowd and that crowd's later clones. The
/// default names none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(C)] // The C API mirrors this layout.
pub struct AgentId {
    pub(super) serial: u64,
    pub(super) slot: u32,
}

/// What an agent is doing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum AgentState {
    /// It has no goal.
    Idle,
    /// It walks towards its goal.
    Moving,
    /// It has come to rest at its goal, or against agents that rest there. If it is pushed aside,
    /// it stays in this state and keeps near.
    Arrived,
    /// It has a goal, and waits for its first path, for a way to open, or for its turn at a link.
    Waiting,
    /// It is crossing an off-mesh link.
    OnLink,
    /// There is no floor under it, or its tile is not loaded. It goes on when there is.
    Lost,
}

/// An agent, as the latest step left it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct CrowdAgent {
    /// Its handle.
    pub id: AgentId,
    /// Where it stands, at the height of the floor.
    pub position: DVec3,
    /// In world units a second. For an agent that the game moves, this is the level velocity to give it.
    pub velocity: DVec3,
    /// What it is doing.
    pub state: AgentState,
    /// How far it keeps from others.
    pub radius: f64,
    /// The corner that it is walking to, if any.
    pub corner: Option<DVec3>,
}

/// Something that happened to an agent in the latest step.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum CrowdEvent {
    /// It came to rest at its goal.
    Arrived,
    /// Its turn at an off-mesh link has come. Unless the crowd carries it over, call
    /// [`Crowd::finish_link`](super::Crowd::finish_link) once it is across.
    AtLink {
        /// The link.
        link: OffMeshId,
        /// The link's [`user`](crate::OffMeshLink::user).
        user: u64,
        /// Where it starts.
        from: DVec3,
        /// Where it leads.
        to: DVec3,
    },
    /// It has a path, but has come no nearer to its goal in the time that it takes to walk 25 radii.
    /// It keeps trying.
    Stuck,
    /// There is no path to its goal, for this reason. It tries again when that may have changed.
    NoWay(Outcome<'static>),
}
