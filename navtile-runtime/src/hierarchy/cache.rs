//! The planner's view of the world: a cache of tile summaries that allows for obstacles.
//!
//! A tile with no obstacle on or beside it uses the summary in the world file. Any other tile is
//! read, carved and summarised afresh, whether or not the mesh has it loaded.

use std::collections::BTreeSet;
use std::collections::hash_map::Entry;
use std::sync::Arc;

use glam::DVec3;
use navtile_core::{Carver, Fine, LiveTile, Side, Tile, TileCoord};
use rustc_hash::{FxHashMap, FxHashSet};

use super::RouteError;
use super::summarise::{detour, find_entrances, summarise};
use crate::format::{StoredSummary, Summary, World};
use crate::graph::Placed;
use crate::mesh::Mesh;
use crate::query::Query;
use crate::spatial::End;

/// Each cache is emptied when it reaches its size.
const MAX_BLOCKS: usize = 512;
const MAX_TILES: usize = 256;
const MAX_FRESH: usize = 4096;

/// The obstacles that lay on some tiles at one time, kept to notice a change. They are compared by
/// address, which is safe because holding them keeps their addresses from being reused.
#[derive(Clone, Debug, Default)]
pub struct ObstacleSet(Vec<Arc<Placed>>);

impl ObstacleSet {
    pub fn of(mesh: &Mesh, tiles: impl IntoIterator<Item = TileCoord>) -> Self {
        Self(tiles.into_iter().flat_map(|coord| mesh.footprints(coord)).cloned().collect())
    }

    /// Whether exactly these obstacles still lie on the same `tiles`.
    pub fn is_same(&self, mesh: &Mesh, tiles: impl IntoIterator<Item = TileCoord>) -> bool {
        let now = tiles.into_iter().flat_map(|coord| mesh.footprints(coord));
        now.map(Arc::as_ptr).eq(self.0.iter().map(Arc::as_ptr))
    }
}

/// A tile that a search found avoided or under obstacles.
#[derive(Clone, Debug)]
pub struct Obstruction {
    coord: TileCoord,
    obstacles: ObstacleSet,
    is_avoided: bool,
}

/// The start, the goal or an end of an off-mesh link, snapped to one component of one tile. A point
/// on a border has an endpoint in each tile.
#[derive(Clone)]
pub struct Endpoint {
    pub coord: TileCoord,
    pub component: u32,
    pub point: Fine,
    pub position: DVec3,
    /// The detour from here to each of the tile's entrances, in sub-steps.
    pub detours: Vec<f64>,
}

/// A connected part of the world as it was baked, without obstacles or off-mesh links.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum IslandKey {
    /// An island with this number in the world file.
    Numbered(u64),
    /// A component with no entrance.
    Lone(TileCoord, u32),
    /// The world has no summaries.
    Unknown,
}

/// Gives the summary of any tile of the world, and snaps positions to tiles that are not loaded.
///
/// A cached tile or summary is used only while the obstacles kept with it are current.
pub struct SummaryCache {
    pub world: Arc<World>,
    /// The tiles that are treated as having no floor.
    pub avoided: FxHashSet<TileCoord>,
    /// The tiles that were not as baked when a summary depended on them. Each plan clears it.
    pub obstructed: FxHashSet<TileCoord>,
    /// Blocks of summaries from the file, by number.
    blocks: FxHashMap<usize, Vec<StoredSummary>>,
    /// Tiles with their obstacles carved out.
    tiles: FxHashMap<TileCoord, (ObstacleSet, Arc<Tile>)>,
    /// Summaries that were computed here, in place of the file's.
    fresh: FxHashMap<TileCoord, (ObstacleSet, Arc<Summary>)>,
    carver: Carver,
    query: Query,
    pub tiles_read: usize,
}

impl SummaryCache {
    pub fn new(world: Arc<World>) -> Self {
        let (avoided, blocks, tiles, fresh, carver, query, tiles_read) = Default::default();
        Self {
            world,
            avoided,
            obstructed: FxHashSet::default(),
            blocks,
            tiles,
            fresh,
            carver,
            query,
            tiles_read,
        }
    }

    pub fn set_avoided(&mut self, coord: TileCoord, is_avoided: bool) {
        _ = if is_avoided { self.avoided.insert(coord) } else { self.avoided.remove(&coord) };
        with_neighbours(coord).iter().for_each(|coord| _ = self.fresh.remove(coord));
    }

    /// What lies on the tiles of [`Self::obstructed`].
    pub fn obstructions(&self, mesh: &Mesh) -> Vec<Obstruction> {
        let obstruction = |&coord| Obstruction {
            coord,
            obstacles: ObstacleSet::of(mesh, [coord]),
            is_avoided: self.avoided.contains(&coord),
        };
        self.obstructed.iter().map(obstruction).collect()
    }

    /// Whether all of an obstruction is still there. Obstacles added since cannot open a way.
    pub fn still_has(&self, mesh: &Mesh, old: &Obstruction) -> bool {
        let remains = |it| mesh.footprints(old.coord).any(|now| Arc::ptr_eq(now, it));
        (!old.is_avoided || self.avoided.contains(&old.coord))
            && old.obstacles.0.iter().all(remains)
    }

    /// The summary of a tile as it is now. Entrances depend on both sides of a border, so the stored
    /// one serves only if the tile and its four neighbours are all as baked.
    pub fn summary(&mut self, mesh: &Mesh, coord: TileCoord) -> Result<Arc<Summary>, RouteError> {
        let five = with_neighbours(coord);
        let is_obstructed =
            |it: &TileCoord| self.avoided.contains(it) || mesh.footprints(*it).next().is_some();
        let mut obstructed = five.into_iter().filter(is_obstructed).peekable();
        let is_as_baked = obstructed.peek().is_none();
        self.obstructed.extend(obstructed);
        if is_as_baked && let Some(stored) = self.stored(coord)? {
            return Ok(Arc::clone(&stored.summary));
        }
        if let Some((_, summary)) = self.fresh.get(&coord).filter(|it| it.0.is_same(mesh, five)) {
            return Ok(Arc::clone(summary));
        }
        let (tile, mut all) = (self.carved(mesh, coord)?, Vec::new());
        for side in Side::ALL.into_iter().filter(|&side| !tile.portals(side).is_empty()) {
            let other = self.carved(mesh, coord.neighbour(side))?;
            all.extend(find_entrances(&tile, side, &other).into_iter().map(|[ours, _]| ours));
        }
        let summary = Arc::new(summarise(&mut self.query, &tile, all));
        trim(&mut self.fresh, MAX_FRESH);
        self.fresh.insert(coord, (ObstacleSet::of(mesh, five), Arc::clone(&summary)));
        Ok(summary)
    }

    /// The endpoints that a position would snap to if its tiles were loaded.
    pub fn endpoints(&mut self, mesh: &Mesh, position: DVec3) -> Result<Vec<Endpoint>, RouteError> {
        let (patch, mut endpoints) = self.snap(mesh, position, Self::carved)?;
        for endpoint in &mut endpoints {
            let summary = self.summary(mesh, endpoint.coord)?;
            let tile = &patch.graph.loaded(endpoint.coord).tile;
            let detours =
                summary.entrances.iter().map(|it| match it.component == endpoint.component {
                    true => detour(&mut self.query, &patch, tile, endpoint.position, it),
                    false => 0.0,
                });
            endpoint.detours = detours.collect();
        }
        Ok(endpoints)
    }

    /// The islands, as baked, of the floor that a position snaps to.
    pub fn islands(&mut self, mesh: &Mesh, position: DVec3) -> Result<Vec<IslandKey>, RouteError> {
        let Some(snapped) = self.snap(mesh, position, Self::carved)?.1.pop() else {
            return Ok(Vec::new());
        };
        let baked =
            self.snap(mesh, snapped.position, |cache, _, at| cache.read(at).map(Arc::new))?;
        let island = |Endpoint { coord, component, .. }| {
            Ok(self.stored(coord)?.map_or(IslandKey::Unknown, |stored| {
                let number = stored.islands.get(component as usize);
                number.copied().map_or(IslandKey::Lone(coord, component), IslandKey::Numbered)
            }))
        };
        baked.1.into_iter().map(island).collect()
    }

    /// Snaps a position in a temporary mesh of the few tiles round it, which `get` supplies. It gives
    /// that mesh, and the endpoints without their detours.
    fn snap(
        &mut self,
        mesh: &Mesh,
        position: DVec3,
        get: impl Fn(&mut Self, &Mesh, TileCoord) -> Result<Arc<Tile>, RouteError>,
    ) -> Result<(Mesh, Vec<Endpoint>), RouteError> {
        let (point, margin) = (mesh.graph.plan(position)?, mesh.graph.snap_margin() as i64);
        let margin = Fine::new(margin, margin);
        let corners = mesh.graph.tiles_meeting(point - margin, point + margin);
        let (mut patch, mut polygons) = (Mesh::new(mesh.settings()), Vec::new());
        for coord in TileCoord::between(corners).filter(|coord| coord.in_range()) {
            patch.insert_tile(get(self, mesh, coord)?)?;
        }
        let found = End::from(position).find(patch.graph.unfiltered(), &mut polygons)?;
        let Ok(found) = found else { return Ok((patch, Vec::new())) };
        let component_of = |&polygon| patch.graph.polygon(polygon).stored.component;
        let components =
            BTreeSet::from_iter(polygons.iter().map(|it| (it.coord, component_of(it))));
        let (point, position) = (found.point, found.position());
        let endpoint =
            |(coord, component)| Endpoint { coord, component, point, position, detours: vec![] };
        Ok((patch, components.into_iter().map(endpoint).collect()))
    }

    /// The file's summary of a tile, if it has one.
    fn stored(&mut self, coord: TileCoord) -> Result<Option<&StoredSummary>, RouteError> {
        let Some((block, index)) = self.world.locate_summary(coord) else { return Ok(None) };
        trim(&mut self.blocks, MAX_BLOCKS);
        let block = match self.blocks.entry(block) {
            Entry::Occupied(entry) => entry.into_mut(),
            Entry::Vacant(entry) => entry.insert(self.world.read_summaries(block)?),
        };
        Ok(block.get(index))
    }

    /// A tile with the mesh's obstacles carved out of it.
    fn carved(&mut self, mesh: &Mesh, coord: TileCoord) -> Result<Arc<Tile>, RouteError> {
        if self.avoided.contains(&coord) {
            return self.read(coord).map(Arc::new);
        }
        if let Some((_, tile)) = self.tiles.get(&coord).filter(|it| it.0.is_same(mesh, [coord])) {
            return Ok(Arc::clone(tile));
        }
        let (base, obstacles) = (self.read(coord)?, ObstacleSet::of(mesh, [coord]));
        let meeting =
            obstacles.0.iter().map(|it| &it.footprint).filter(|it| it.meets_in_height(&base));
        let tile = Arc::new(match meeting.clone().next() {
            Some(_) => self.carver.carve(&base, meeting, &mut LiveTile::default()),
            None => base,
        });
        trim(&mut self.tiles, MAX_TILES);
        self.tiles.insert(coord, (obstacles, Arc::clone(&tile)));
        Ok(tile)
    }

    /// A tile as baked. It is empty if it is avoided or not in the world.
    fn read(&mut self, coord: TileCoord) -> Result<Tile, RouteError> {
        let tile =
            if self.avoided.contains(&coord) { None } else { self.world.read_bare_tile(coord)? };
        self.tiles_read += usize::from(tile.is_some());
        Ok(tile.unwrap_or_else(|| Tile::empty(self.world.settings(), coord)))
    }
}

fn with_neighbours(coord: TileCoord) -> [TileCoord; 5] {
    let [a, b, c, d] = Side::ALL.map(|side| coord.neighbour(side));
    [coord, a, b, c, d]
}

/// Empties a cache that is full.
fn trim<K, V>(cache: &mut FxHashMap<K, V>, capacity: usize) {
    if cache.len() >= capacity {
        cache.clear();
    }
}
