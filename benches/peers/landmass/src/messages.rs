//! What the benchmark sends to landmass's process, each as a line of JSON. Both compile this file.

use serde::{Deserialize, Serialize};

/// The first line. Lengths are in metres, and times in seconds.
#[derive(Serialize, Deserialize)]
pub struct Setup {
    pub vertices: Vec<[f32; 2]>,
    /// The vertices of each, counterclockwise.
    pub polygons: Vec<Vec<usize>>,
    /// Agents are numbered in this order.
    pub starts: Vec<[f32; 2]>,
    pub radius: f32,
    pub speed: f32,
    pub dt: f32,
}

/// Each later line asks for one step, and holds the changes since the last.
#[derive(Default, Serialize, Deserialize)]
pub struct Step {
    pub goals: Vec<(usize, [f32; 2])>,
    pub removed: Vec<usize>,
}

/// The answer to each line. An agent that has been removed has no position.
pub type Positions = Vec<Option<[f32; 2]>>;
