//! What is open: a baked level, and the user's changes to it.

use std::path::Path;
use std::sync::Arc;

use anyhow::Result;
use navtile::{DVec3, Mesh, ObstacleId, WorldWriter, debug};

use crate::camera::Ray;
use crate::job::Baked;
use crate::sketch::Sketch;
use crate::solids::Block;

pub struct Document {
    pub baked: Baked,
    pub mesh: Mesh,
    pub blocks: Vec<(ObstacleId, Block)>,
    /// Only a level of polygons has one.
    pub sketch: Option<Sketch>,
    pub is_world_unsaved: bool,
    pub is_sketch_unsaved: bool,
}

impl Document {
    pub fn new(baked: Baked, mesh: Mesh) -> Self {
        let (sketch, blocks) = (baked.level.as_deref().and_then(Sketch::of), Vec::new());
        Self { baked, mesh, blocks, sketch, is_world_unsaved: false, is_sketch_unsaved: false }
    }

    /// Carries the obstacles and links over to a new bake. An error changes nothing.
    pub fn rebase(&mut self, baked: Baked, mut mesh: Mesh) -> Result<()> {
        for (_, link) in self.mesh.off_mesh_links() {
            mesh.add_off_mesh_link(link)?;
        }
        self.blocks = mesh.batch(|batch| {
            let blocks = self.blocks.iter();
            blocks.map(|&(_, block)| Ok((batch.add_obstacle(&block.obstacle())?, block))).collect()
        })?;
        self.is_world_unsaved |= baked.options != self.baked.options;
        (self.baked, self.mesh) = (baked, mesh);
        Ok(())
    }

    /// The first floor below `cut` that a ray meets, even if it is unloaded or under an obstacle.
    pub fn pick(&self, ray: Ray, cut: f64) -> Option<DVec3> {
        let near =
            self.baked.tile_bounds.iter().filter(|(_, bounds)| ray.enters(*bounds).is_some());
        near.map(|(coord, _)| &self.baked.tiles[coord])
            .flat_map(|tile| tile.polygons().iter().flat_map(|it| debug::triangles(tile, it)))
            .filter_map(|triangle| ray.meets(triangle))
            .filter(|&distance| ray.at(distance).y <= cut)
            .min_by(f64::total_cmp)
            .map(|distance| ray.at(distance))
    }

    /// Writes every tile, loaded or not, with the obstacles carved in, and the links.
    pub fn save_world(&mut self, path: &Path) -> Result<()> {
        let mut whole = self.mesh.clone();
        load_all(&self.baked, &mut whole)?;
        let mut writer = WorldWriter::create(path, whole.settings())?;
        whole.tiles().try_for_each(|tile| writer.add(tile))?;
        whole.off_mesh_links().try_for_each(|(_, link)| writer.add_off_mesh_link(link))?;
        writer.finish()?;
        self.is_world_unsaved = false;
        Ok(())
    }

    pub fn save_sketch(&mut self, path: &Path) -> Result<()> {
        self.sketch.iter().try_for_each(|sketch| sketch.save(path))?;
        self.is_sketch_unsaved = false;
        Ok(())
    }
}

pub fn load_all(baked: &Baked, mesh: &mut Mesh) -> Result<()> {
    for (&coord, tile) in baked.tiles.iter() {
        if mesh.tile(coord).is_none() {
            mesh.insert_tile(Arc::clone(tile))?;
        }
    }
    Ok(())
}
