//! Gives a mesh the corner graph that its world has stored.

use std::sync::Arc;

use navtile_core::DecodeError;

use super::Mesh;
use crate::format::{StoredCorners, Tag, World, WorldError};
use crate::graph::CornerGraph;
use crate::path::{build_corner_graph, restore_corner_graph};

impl Mesh {
    /// The corner graph of `world`, if it has one and the mesh's floor is exactly that world's, apart
    /// from its re-baked tiles.
    pub(crate) fn read_corner_graph(
        &self,
        world: &World,
    ) -> Result<Option<CornerGraph>, WorldError> {
        if self.graph.tiles.len() < world.tile_count() {
            return Ok(None);
        }
        if let Some(as_baked) = self.without_rebakes() {
            return as_baked.read_corner_graph(world);
        }
        if !self.has_all_tiles_of(world)? {
            return Ok(None);
        }
        let misfit = || WorldError::damaged(Tag::CORNERS, DecodeError::Invalid("count of corners"));
        match world.read_corners()? {
            Some(StoredCorners::Edges(edges)) => {
                restore_corner_graph(&self.graph, edges).map(Some).ok_or_else(misfit)
            }
            Some(StoredCorners::ToBeBuilt) => Ok(build_corner_graph(&self.graph)),
            None => Ok(None),
        }
    }

    pub(crate) fn set_corner_graph(&mut self, corners: Option<CornerGraph>) {
        self.now.graph.corners = corners.map(Arc::new);
    }

    /// A survey's id covers the tiles that it measured, so their rows tell whose they are.
    fn has_all_tiles_of(&self, world: &World) -> Result<bool, WorldError> {
        let graph = &self.now.graph;
        let Some(landmarks) = graph.landmarks() else { return Ok(false) };
        if graph.unmeasured.len() > 0
            || world.stored_survey()?.is_none_or(|survey| survey.id != landmarks.id)
        {
            return Ok(false);
        }
        let mut with_floor = 0;
        graph.tiles.for_each(|_, loaded| with_floor += usize::from(!loaded.base().is_empty()));
        Ok(with_floor == world.tile_count())
    }
}
