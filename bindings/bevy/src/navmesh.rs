//! The live navmesh, which the other modules fill, edit and read.

use bevy_ecs::prelude::*;
use bevy_math::IVec2;
use bevy_reflect::prelude::*;
use navtile::{MeshSet, TileCoord};

use crate::settings::NavPlane;

/// The navmesh of every size of agent. Components change it, and [`NavQuery`](crate::NavQuery) asks it.
#[derive(Resource, Debug, Default)]
pub struct NavMesh {
    pub(crate) meshes: Option<MeshSet>,
    pub(crate) plane: NavPlane,
    /// It counts the replacements of `meshes`, each of which makes all handles stale.
    pub(crate) generation: u64,
    /// Whether another thread is linking tiles into a clone, which will take the place of `meshes`.
    /// An edit that was made meanwhile would be lost, so edits wait.
    pub(crate) is_lent: bool,
    pub(crate) is_settled: bool,
}

impl NavMesh {
    /// Whether there is a mesh. There is none until a bake has found floor, or a world has loaded.
    pub fn is_ready(&self) -> bool {
        self.meshes.is_some()
    }

    /// Whether no bake, mesh asset, world or streamed tile is on its way. A loading screen can wait
    /// for this and for [`Self::is_ready`].
    pub fn is_settled(&self) -> bool {
        self.is_settled
    }

    /// The meshes, for all of [`navtile`]'s own queries. [`Self::plane`] converts positions.
    pub fn meshes(&self) -> Option<&MeshSet> {
        self.meshes.as_ref()
    }

    /// The plane of the present mesh.
    pub fn plane(&self) -> NavPlane {
        self.plane
    }

    pub(crate) fn replace(&mut self, meshes: Option<MeshSet>, plane: NavPlane) -> NavMeshChanged {
        self.meshes = meshes;
        self.plane = plane;
        self.generation += 1;
        NavMeshChanged::Replaced
    }
}

/// Sets [`NavMesh::is_settled`]. Only a new value counts as a change of the resource.
pub(crate) fn set_settled(navmesh: &mut ResMut<NavMesh>, is_settled: bool) {
    navmesh.reborrow().map_unchanged(|it| &mut it.is_settled).set_if_neq(is_settled);
}

/// Tells which tiles of the navmesh have changed. A tile's x and y count along the mesh's x and z.
#[derive(Message, Reflect, Clone, Debug, PartialEq)]
#[reflect(Clone, Debug, PartialEq)]
pub enum NavMeshChanged {
    /// The whole mesh is new, or gone.
    Replaced,
    /// Level geometry changed, and these tiles were swapped in together.
    Rebaked(Vec<IVec2>),
    /// Obstacles, areas or doors changed on these tiles.
    Carved(Vec<IVec2>),
    /// The streamer loaded and unloaded tiles.
    Streamed {
        /// The tiles that came.
        loaded: Vec<IVec2>,
        /// The tiles that went.
        unloaded: Vec<IVec2>,
    },
}

pub(crate) fn tile_list(coords: &[TileCoord]) -> Vec<IVec2> {
    coords.iter().map(|coord| IVec2::new(coord.x, coord.z)).collect()
}
