//! The state of a run, and what each request does to it.

use std::collections::HashMap;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use navtile::{DVec3, Mesh, Obstacle, ObstacleId, Query, TileCoord, World};
use serde::Serialize;

use super::request::{HeightRange, Request};
use crate::input::cannot_read;
use crate::reply::PathReply;

#[derive(Serialize)]
#[serde(untagged)]
pub enum Reply {
    Path(PathReply),
    Changed { tiles: Vec<[i32; 2]> },
    Nearest { point: Option<[f64; 3]> },
    // The digest is text because many JSON readers would round 64 bits.
    Stats { tiles: usize, polygons: usize, area: f64, digest: String },
}

impl Reply {
    fn changed(tiles: &[TileCoord]) -> Self {
        Self::Changed { tiles: tiles.iter().map(|tile| [tile.x, tile.z]).collect() }
    }
}

pub struct Session {
    world_path: PathBuf,
    world: World,
    mesh: Mesh,
    query: Query,
    obstacles: HashMap<String, ObstacleId>,
}

impl Session {
    pub fn new(world_path: PathBuf, world: World, mesh: Mesh) -> Self {
        Self { world_path, world, mesh, query: Query::new(), obstacles: HashMap::new() }
    }

    /// Carries out a request. One that fails changes nothing.
    pub fn answer(&mut self, request: Request) -> Result<Reply> {
        match request {
            Request::Path { from, to } => self.path(from.into(), to.into()),
            Request::AddObstacle { id, polygon, y } => {
                let mut obstacle = Obstacle::polygon(polygon);
                if let Some(HeightRange(low, high)) = y {
                    obstacle = obstacle.between(low, high);
                }
                self.add_obstacle(id, &obstacle)
            }
            Request::RemoveObstacle { id } => self.remove_obstacle(&id),
            Request::Load { tile } => self.load(tile.into()),
            Request::Unload { tile } => Ok(self.unload(tile.into())),
            Request::Nearest { at, range } => self.nearest(at.into(), range),
            Request::Stats {} => Ok(self.stats()),
        }
    }

    fn path(&mut self, from: DVec3, to: DVec3) -> Result<Reply> {
        Ok(Reply::Path(self.query.path(&self.mesh, from, to)?.into()))
    }

    fn add_obstacle(&mut self, id: String, obstacle: &Obstacle) -> Result<Reply> {
        ensure!(!self.obstacles.contains_key(&id), "there is already an obstacle {id:?}");
        let handle = self
            .mesh
            .add_obstacle(obstacle)
            .with_context(|| format!("cannot add the obstacle {id:?}"))?;
        self.obstacles.insert(id, handle);
        Ok(Reply::changed(self.mesh.rebuilt()))
    }

    fn remove_obstacle(&mut self, id: &str) -> Result<Reply> {
        let handle = self.obstacles.get(id).with_context(|| format!("there is no obstacle {id:?}"));
        self.mesh.remove_obstacle(*handle?)?;
        self.obstacles.remove(id);
        Ok(Reply::changed(self.mesh.rebuilt()))
    }

    fn load(&mut self, coord: TileCoord) -> Result<Reply> {
        if self.mesh.tile(coord).is_none()
            && let Some(tile) =
                self.world.read_tile(coord).with_context(|| cannot_read(&self.world_path))?
        {
            self.mesh.insert_tile(tile)?;
            return Ok(Reply::changed(&[coord]));
        }
        Ok(Reply::changed(&[]))
    }

    fn unload(&mut self, coord: TileCoord) -> Reply {
        Reply::changed(self.mesh.remove_tile(coord).map(|_| coord).as_slice())
    }

    fn nearest(&self, at: DVec3, range: Option<f64>) -> Result<Reply> {
        // One and a half tiles reach across a tile's diagonal.
        let settings = self.mesh.settings();
        let range = range.unwrap_or((1.5 * settings.tile_size()).max(settings.agent().height));
        let location = self.mesh.nearest(at, range)?;
        Ok(Reply::Nearest { point: location.map(|location| location.position().to_array()) })
    }

    fn stats(&self) -> Reply {
        let stats = self.mesh.stats();
        let digest = format!("{:016x}", self.mesh.digest());
        Reply::Stats { tiles: stats.tiles, polygons: stats.polygons, area: stats.area, digest }
    }
}
