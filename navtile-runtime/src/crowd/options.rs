//! What a crowd and its agents are told.

use crate::error::MeshError;
use crate::filter::Filter;
use crate::mesh::Mesh;
use crate::path::PathOptions;
use crate::sizes::MeshSet;
use crate::snapshot::Snapshot;

/// The settings of a whole [`Crowd`](super::Crowd).
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CrowdOptions {
    /// About how many polygons one step may search, as in [`Query::resume`](crate::Query::resume).
    /// Agents that it does not reach wait for a later step. The default is 6,000. Catching up
    /// with edits counts against it too.
    pub search_budget: usize,
    /// How many more for each agent of the crowd. The default is 2.
    pub search_budget_per_agent: usize,
}

impl Default for CrowdOptions {
    fn default() -> Self {
        Self { search_budget: 6000, search_budget_per_agent: 2 }
    }
}

/// Who moves an agent.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Movement {
    /// The crowd moves it, and carries it over off-mesh links at its speed.
    #[default]
    Crowd,
    /// The crowd moves it on the floor, and hands it to the game at each off-mesh link.
    CrowdOnFloor,
    /// The crowd gives only its velocity. The game moves it, tells the crowd with
    /// [`Crowd::set_position`](super::Crowd::set_position), and takes it over links.
    Game,
}

/// What one agent is like. Lengths are in world units, and times in seconds.
#[derive(Clone, Debug, PartialEq)]
pub struct AgentOptions {
    /// How far it keeps from other agents. The default is its mesh's, which alone keeps it from walls.
    pub radius: Option<f64>,
    /// The default is its mesh's.
    pub height: Option<f64>,
    /// Its top speed. The default is 1.5. With 0 nothing moves it.
    pub speed: f64,
    /// How quickly it may change its velocity. By default it gains its top speed in the time that
    /// it takes to walk its radius.
    pub acceleration: Option<f64>,
    /// Where it may walk, and what that costs.
    pub filter: Filter,
    /// The options of its paths.
    pub path: PathOptions,
    /// The number of its mesh, among [several sizes](MeshSet).
    pub size: usize,
    /// It gives way to agents of a higher priority. The default is 0.
    pub priority: i32,
    /// The avoidance layers that it is in, one for each bit. The default is the first.
    pub layers: u32,
    /// The layers whose agents and bodies it avoids. The default is all.
    pub avoids: u32,
    /// Whether it stays where it is while it is not walking, and others must go round.
    pub holds_ground: bool,
    /// Who moves it.
    pub movement: Movement,
}

impl Default for AgentOptions {
    fn default() -> Self {
        Self {
            radius: None,
            height: None,
            speed: 1.5,
            acceleration: None,
            filter: Filter::new(),
            path: PathOptions::default(),
            size: 0,
            priority: 0,
            layers: 1,
            avoids: u32::MAX,
            holds_ground: false,
            movement: Movement::Crowd,
        }
    }
}

impl AgentOptions {
    pub(super) fn check(&self) -> Result<(), MeshError> {
        MeshError::cost("agent's radius", self.radius.unwrap_or(0.0))?;
        MeshError::cost("agent's height", self.height.unwrap_or(0.0))?;
        MeshError::cost("agent's speed", self.speed)?;
        if let Some(value) = self.acceleration.filter(|&value| value <= 0.0 || value.is_nan()) {
            return Err(MeshError::Measure {
                name: "agent's acceleration",
                value,
                rule: "above 0",
            });
        }
        self.path.check()
    }
}

/// An upright cylinder that agents avoid and do not move, such as a player or a vehicle.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct BodyOptions {
    /// In world units. The default is 0.4.
    pub radius: f64,
    /// In world units. The default is 1.8.
    pub height: f64,
    /// The avoidance layers that it is in, one for each bit. The default is the first.
    pub layers: u32,
}

impl Default for BodyOptions {
    fn default() -> Self {
        Self { radius: 0.4, height: 1.8, layers: 1 }
    }
}

/// The mesh that a crowd walks on, or one for each size of agent.
pub trait Sizes: Sync {
    /// How many there are.
    fn count(&self) -> usize;

    /// The mesh of a size that is below [`Self::count`].
    fn mesh(&self, size: usize) -> &Snapshot;
}

impl Sizes for Snapshot {
    fn count(&self) -> usize {
        1
    }

    fn mesh(&self, _: usize) -> &Snapshot {
        self
    }
}

impl Sizes for Mesh {
    fn count(&self) -> usize {
        1
    }

    fn mesh(&self, _: usize) -> &Snapshot {
        self
    }
}

impl Sizes for MeshSet {
    fn count(&self) -> usize {
        self.sizes().len()
    }

    fn mesh(&self, size: usize) -> &Snapshot {
        &self[size]
    }
}

impl Sizes for Vec<Snapshot> {
    fn count(&self) -> usize {
        self.len()
    }

    fn mesh(&self, size: usize) -> &Snapshot {
        &self[size]
    }
}

pub(super) fn mesh_of(meshes: &dyn Sizes, size: usize) -> Result<&Snapshot, MeshError> {
    let count = meshes.count();
    if size < count { Ok(meshes.mesh(size)) } else { Err(MeshError::NoSize { size, count }) }
}
