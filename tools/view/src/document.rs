//! What is open: a baked level, and the user's changes to it.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use navtile::{DVec3, Mesh, ObstacleId, OffMeshLink, WorldSet, WorldWriter, debug};

use crate::camera::Ray;
use crate::job::{Baked, edits_path};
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
        let sketch = baked.level.as_deref().and_then(Sketch::of);
        let blocks = mesh.obstacles().filter_map(|(id, it)| Some((id, Block::of(it)?))).collect();
        Self { baked, mesh, blocks, sketch, is_world_unsaved: false, is_sketch_unsaved: false }
    }

    /// Carries the user's obstacles and links over to a new bake. An error changes nothing.
    pub fn rebase(&mut self, baked: Baked, mut mesh: Mesh) -> Result<()> {
        for (_, link) in self.mesh.off_mesh_links().filter(|(_, link)| !self.is_baked(link)) {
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

    /// Whether a link comes with the level's tiles, so that only a bake can change it.
    pub fn is_baked(&self, link: &OffMeshLink) -> bool {
        self.baked.level.is_some() && link.user == OffMeshLink::GENERATED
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

    /// Writes every tile, loaded or not, and the links. The obstacles go in a save beside the
    /// world, since they could never be removed from its tiles.
    pub fn save_world(&mut self, path: &Path) -> Result<()> {
        let sizes = WorldSet::open(path).map_or(1, |old| old.sizes().len());
        ensure!(sizes == 1, "it holds {sizes} sizes of agent, and the viewer saves only one");
        let mut writer = WorldWriter::create(path, self.mesh.settings())?;
        BTreeMap::from_iter(self.baked.tiles.iter())
            .values()
            .try_for_each(|tile| writer.add(tile))?;
        self.mesh.off_mesh_links().try_for_each(|(_, link)| writer.add_off_mesh_link(link))?;
        self.save_obstacles(&edits_path(path))?;
        writer.finish()?;
        self.is_world_unsaved = false;
        Ok(())
    }

    /// With nothing to save it writes only to empty an earlier save, which would bring its own back.
    fn save_obstacles(&self, path: &Path) -> Result<()> {
        // The document's own edits would list links that the world file now holds.
        let mut linkless = Mesh::new(self.mesh.settings());
        for (_, obstacle) in self.mesh.obstacles() {
            linkless.add_obstacle(obstacle)?;
        }
        // The viewer makes neither doors nor re-bakes, but a save that it has opened may hold them.
        for (_, shape, state) in self.mesh.doors() {
            linkless.add_door(shape, state)?;
        }
        linkless.rebake_tiles(self.mesh.rebaked_tiles().cloned())?;
        let no_edits = Mesh::new(self.mesh.settings()).edits_to_bytes();
        if linkless.edits_to_bytes() == no_edits && !path.exists() {
            return Ok(());
        }
        linkless.save_edits(path).with_context(|| format!("cannot write {}", path.display()))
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
