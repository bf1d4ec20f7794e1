//! The state of a run, and what each request does to it.

use std::collections::HashMap;
use std::fmt;
use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};
use navtile::{
    DVec3, DoorId, DoorState, Goal, Hit, Location, MeshSet, Obstacle, ObstacleId, OffMeshId,
    OffMeshLink, OffMeshState, Planner, Query, Route, TileCoord, WorldSet,
};
use serde::Serialize;
use serde_json::Value;

use super::request::{Corner, HeightRange, Move, Request, Search};
use crate::filter::{FilterFields, parse_area, parse_size};
use crate::input::cannot_read;
use crate::reply::PathReply;

#[derive(Serialize)]
#[serde(untagged)]
pub enum Reply {
    Path(PathReply),
    Changed {
        tiles: Vec<[i32; 2]>,
    },
    Nearest {
        point: Option<[f64; 3]>,
    },
    Ray {
        hit: Option<[f64; 3]>,
        #[serde(flatten)]
        contact: Contact,
    },
    Slide {
        point: [f64; 3],
        #[serde(flatten)]
        contact: Contact,
    },
    Link {
        state: &'static str,
    },
    // The digest is text because many JSON readers would round 64 bits.
    Stats {
        tiles: usize,
        polygons: usize,
        area: f64,
        digest: String,
    },
}

/// What a ray or a slide met.
#[derive(Serialize)]
pub struct Contact {
    status: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    normal: Option<[f64; 3]>,
}

impl Contact {
    /// With the point where the move ends. One that starts off the mesh gets nowhere.
    fn of(from: DVec3, moved: Option<(Location, Option<Hit>)>) -> ([f64; 3], Self) {
        let hit = moved.and_then(|(_, hit)| hit);
        let status = match hit {
            Some(hit) if hit.needs_tile => "needs_tiles",
            Some(_) => "blocked",
            None if moved.is_some() => "clear",
            None => "off_mesh",
        };
        // Adding zero turns -0 into 0.
        let normal = hit.map(|hit| (hit.normal + 0.0).to_array());
        (moved.map_or(from, |(end, _)| end.position()).to_array(), Self { status, normal })
    }
}

impl Reply {
    fn changed(tiles: &[TileCoord]) -> Self {
        Self::Changed { tiles: tiles.iter().map(|tile| [tile.x, tile.z]).collect() }
    }
}

#[derive(PartialEq, Eq, Hash)]
enum VolumeKind {
    Obstacle,
    Area,
}

/// What a script calls an obstacle or a painted area. Each kind has ids of its own.
#[derive(PartialEq, Eq, Hash)]
struct VolumeName {
    kind: VolumeKind,
    id: String,
}

impl fmt::Display for VolumeName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.kind {
            VolumeKind::Obstacle => write!(f, "obstacle {:?}", self.id),
            VolumeKind::Area => write!(f, "area {:?}", self.id),
        }
    }
}

fn prism(polygon: Vec<Corner>, heights: Option<HeightRange>) -> Obstacle {
    let prism = Obstacle::polygon(polygon);
    match heights {
        Some(HeightRange(low, high)) => prism.between(low, high),
        None => prism,
    }
}

pub struct Session {
    world_path: PathBuf,
    worlds: WorldSet,
    meshes: MeshSet,
    /// The size of agent that the present query is for.
    size: usize,
    query: Query,
    /// There is one for each size.
    planners: Vec<Planner>,
    volumes: HashMap<VolumeName, ObstacleId>,
    doors: HashMap<String, DoorId>,
    links: HashMap<String, OffMeshId>,
    link_names: HashMap<OffMeshId, String>,
}

impl Session {
    pub fn new(world_path: PathBuf, worlds: WorldSet, meshes: MeshSet) -> Self {
        let (query, volumes, doors, links, link_names) = Default::default();
        let planners = worlds.sizes().iter().cloned().map(Planner::new).collect();
        Self {
            world_path,
            worlds,
            meshes,
            size: 0,
            query,
            planners,
            volumes,
            doors,
            links,
            link_names,
        }
    }

    /// Carries out a request. One that fails changes nothing.
    pub fn answer(&mut self, request: Request) -> Result<Reply> {
        match request {
            Request::Route(Search { from, to, beside, within, filter }) => {
                let goal = self.goal(to.map(DVec3::from), beside, within)?;
                self.filtered(&filter)?.route(from.into(), goal)
            }
            Request::Path(Search { from, to, beside, within, filter }) => {
                let goal = self.goal(to.map(DVec3::from), beside, within)?;
                self.filtered(&filter)?.path(from.into(), goal)
            }
            Request::AddObstacle { id, polygon, y } => {
                self.add_volume(VolumeKind::Obstacle, id, &prism(polygon, y))
            }
            Request::RemoveObstacle { id } => self.remove_volume(VolumeKind::Obstacle, id),
            Request::AddArea { id, polygon, y, area } => {
                let area = parse_area(&area.to_string()).context(r#"bad "area""#)?;
                self.add_volume(VolumeKind::Area, id, &prism(polygon, y).painting(area))
            }
            Request::RemoveArea { id } => self.remove_volume(VolumeKind::Area, id),
            Request::AddDoor { id, polygon, y, state } => {
                self.add_door(id, &prism(polygon, y), state.checked()?)
            }
            Request::SetDoor { id, state } => {
                self.meshes.set_door(self.door(&id)?, state.checked()?)?;
                Ok(Reply::changed(&[]))
            }
            Request::MoveDoor { id, polygon, y } => {
                let moved = self.meshes.move_door(self.door(&id)?, &prism(polygon, y));
                moved.with_context(|| format!("cannot move the door {id:?}"))?;
                Ok(Reply::changed(&self.meshes.rebuilt()))
            }
            Request::RemoveDoor { id } => {
                self.meshes.remove_door(self.door(&id)?)?;
                self.doors.remove(&id);
                Ok(Reply::changed(&self.meshes.rebuilt()))
            }
            Request::Load { tile } => self.load(tile.into()),
            Request::Unload { tile } => Ok(self.unload(tile.into())),
            Request::Nearest { at, range, filter } => {
                self.filtered(&filter)?.nearest(at.into(), range)
            }
            Request::Raycast(Move { from, to, filter }) => {
                self.filtered(&filter)?.raycast(from.into(), to.into())
            }
            Request::Slide(Move { from, to, filter }) => {
                self.filtered(&filter)?.slide(from.into(), to.into())
            }
            Request::AddLink(named) => self.add_link(&named.link(), named.id),
            Request::SetLink { id, state } => {
                let handle = self.link(&id)?;
                self.meshes.set_off_mesh_link(handle, state.checked()?)?;
                self.link_state(handle)
            }
            Request::MoveLink(named) => {
                let handle = self.link(&named.id)?;
                let moved = self.meshes.move_off_mesh_link(handle, &named.link());
                moved.with_context(|| format!("cannot move the link {:?}", named.id))?;
                self.link_state(handle)
            }
            Request::RemoveLink { id } => self.remove_link(&id),
            Request::Stats { size } => Ok(self.sized(size.as_ref())?.stats()),
        }
    }

    /// Sets the filter and the size for one query. Every query calls this, so neither outlasts its line.
    fn filtered(&mut self, fields: &FilterFields) -> Result<&mut Self> {
        self.query.set_filter(&fields.to_filter()?);
        self.sized(fields.size.as_ref())
    }

    fn sized(&mut self, size: Option<&Value>) -> Result<&mut Self> {
        let size = size.map_or(Ok(0), |size| parse_size(&size.to_string()));
        self.size = size.context(r#"bad "size""#)?;
        self.meshes.size(self.size)?;
        Ok(self)
    }

    /// The goal that a line's `to`, `beside` and `within` describe.
    fn goal(&self, to: Option<DVec3>, beside: Option<String>, within: Option<f64>) -> Result<Goal> {
        match (to, beside) {
            (Some(to), None) => Ok(within.map_or(to.into(), |radius| Goal::within(to, radius))),
            (None, Some(id)) => {
                let handle = self.volume(&VolumeName { kind: VolumeKind::Obstacle, id })?;
                Ok(Goal::beside(handle, within.unwrap_or(0.0)))
            }
            _ => bail!(r#"bad request: a goal is either "to" a position or "beside" an obstacle"#),
        }
    }

    fn volume(&self, name: &VolumeName) -> Result<ObstacleId> {
        self.volumes.get(name).copied().with_context(|| format!("there is no {name}"))
    }

    fn path(&mut self, from: DVec3, to: Goal) -> Result<Reply> {
        let outcome = self.query.path(&self.meshes[self.size], from, to)?;
        Ok(Reply::Path(PathReply::new(outcome, |link| self.link_names.get(&link).cloned())))
    }

    fn route(&mut self, from: DVec3, to: Goal) -> Result<Reply> {
        let (planner, mut route) = (&mut self.planners[self.size], Route::new(to));
        planner.set_filter(self.query.filter());
        let planned = planner.plan(&self.meshes[self.size], &mut route, from)?;
        let name = |link| self.link_names.get(&link).cloned();
        Ok(Reply::Path(PathReply::of_route(planned, &route, name)))
    }

    fn raycast(&mut self, from: DVec3, to: DVec3) -> Result<Reply> {
        let moved =
            self.query.raycast(&self.meshes[self.size], from, to)?.map(|ray| (ray.end(), ray.hit));
        let (end, contact) = Contact::of(from, moved);
        Ok(Reply::Ray { hit: moved.is_none_or(|(_, hit)| hit.is_some()).then_some(end), contact })
    }

    fn slide(&mut self, from: DVec3, to: DVec3) -> Result<Reply> {
        let moved = self
            .query
            .slide(&self.meshes[self.size], from, to)?
            .map(|slide| (slide.end, slide.hit));
        let (point, contact) = Contact::of(from, moved);
        Ok(Reply::Slide { point, contact })
    }

    fn add_link(&mut self, link: &OffMeshLink, id: String) -> Result<Reply> {
        ensure!(!self.links.contains_key(&id), "there is already a link {id:?}");
        let handle = self
            .meshes
            .add_off_mesh_link(link)
            .with_context(|| format!("cannot add the link {id:?}"))?;
        self.links.insert(id.clone(), handle);
        self.link_names.insert(handle, id);
        self.link_state(handle)
    }

    fn link(&self, id: &str) -> Result<OffMeshId> {
        self.links.get(id).copied().with_context(|| format!("there is no link {id:?}"))
    }

    fn link_state(&self, handle: OffMeshId) -> Result<Reply> {
        let state = match self.meshes[0].off_mesh_state(handle)? {
            OffMeshState::Attached => "attached",
            OffMeshState::NeedsTiles => "needs_tiles",
            _ => "off_mesh",
        };
        Ok(Reply::Link { state })
    }

    fn remove_link(&mut self, id: &str) -> Result<Reply> {
        let handle = self.link(id)?;
        self.links.remove(id);
        self.link_names.remove(&handle);
        self.meshes.remove_off_mesh_link(handle)?;
        Ok(Reply::Link { state: "removed" })
    }

    fn add_door(&mut self, id: String, shape: &Obstacle, state: DoorState) -> Result<Reply> {
        ensure!(!self.doors.contains_key(&id), "there is already a door {id:?}");
        let added = self.meshes.add_door(shape, state);
        let handle = added.with_context(|| format!("cannot add the door {id:?}"))?;
        self.doors.insert(id, handle);
        Ok(Reply::changed(&self.meshes.rebuilt()))
    }

    fn door(&self, id: &str) -> Result<DoorId> {
        self.doors.get(id).copied().with_context(|| format!("there is no door {id:?}"))
    }

    fn add_volume(&mut self, kind: VolumeKind, id: String, volume: &Obstacle) -> Result<Reply> {
        let name = VolumeName { kind, id };
        ensure!(!self.volumes.contains_key(&name), "there is already an {name}");
        let handle =
            self.meshes.add_obstacle(volume).with_context(|| format!("cannot add the {name}"))?;
        self.volumes.insert(name, handle);
        Ok(Reply::changed(&self.meshes.rebuilt()))
    }

    fn remove_volume(&mut self, kind: VolumeKind, id: String) -> Result<Reply> {
        let name = VolumeName { kind, id };
        self.meshes.remove_obstacle(self.volume(&name)?)?;
        self.volumes.remove(&name);
        Ok(Reply::changed(&self.meshes.rebuilt()))
    }

    fn load(&mut self, coord: TileCoord) -> Result<Reply> {
        let mut tiles = Vec::new();
        for (world, mesh) in self.worlds.sizes().iter().zip(self.meshes.sizes()) {
            let tile = if mesh.tile(coord).is_none() { world.read_tile(coord) } else { Ok(None) };
            tiles.push(tile.with_context(|| cannot_read(&self.world_path))?);
        }
        let loaded = tiles.iter().any(Option::is_some).then_some(coord);
        self.meshes.insert_tiles(tiles)?;
        Ok(Reply::changed(loaded.as_slice()))
    }

    fn unload(&mut self, coord: TileCoord) -> Reply {
        Reply::changed(self.meshes.remove_tile(coord).then_some(coord).as_slice())
    }

    fn nearest(&self, at: DVec3, range: Option<f64>) -> Result<Reply> {
        // One and a half tiles reach across a tile's diagonal.
        let settings = self.meshes[self.size].settings();
        let range = range.unwrap_or((1.5 * settings.tile_size()).max(settings.agent().height));
        let location = self.query.nearest(&self.meshes[self.size], at, range)?;
        Ok(Reply::Nearest { point: location.map(|location| location.position().to_array()) })
    }

    fn stats(&self) -> Reply {
        let stats = self.meshes[self.size].stats();
        let digest = format!("{:016x}", self.meshes[self.size].digest());
        Reply::Stats { tiles: stats.tiles, polygons: stats.polygons, area: stats.area, digest }
    }
}
