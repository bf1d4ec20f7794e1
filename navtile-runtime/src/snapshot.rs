//! One state of a mesh, and what it tells about itself.

use std::fmt;
use std::sync::{Arc, PoisonError, RwLock, RwLockReadGuard};

use glam::DVec3;
use navtile_core::{Polygon, Position, Settings, Side, Tile, TileCoord};
use xxhash_rust::xxh3::Xxh3;

use crate::door_state::DoorState;
use crate::error::MeshError;
use crate::graph::islands::{IslandId, Islands};
use crate::graph::{Extent, LoadedTile, PolygonId, PolygonIndex, TileGraph};
use crate::spatial::{Location, SnapRange};

/// The loaded tiles, obstacles, doors and links at one moment: what every query reads.
///
/// A [`Mesh`](crate::Mesh) dereferences to its present one. A copy costs the same for any size of
/// world, never changes, and can go to other threads.
pub struct Snapshot {
    pub(crate) graph: TileGraph,
    /// The first query after an edit updates these. A copy is always up to date.
    islands: RwLock<Islands>,
}

/// The size of a mesh.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Stats {
    /// The loaded tiles, including any that obstacles have emptied.
    pub tiles: usize,
    /// Their polygons.
    pub polygons: usize,
    /// Their floor in plan, in square world units.
    pub area: f64,
}

/// A stretch of a tile's border where an agent can cross.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Link {
    /// Where it starts along the side, in steps.
    pub low: u8,
    /// Where it ends along the side, in steps.
    pub high: u8,
    /// The polygon on the near side.
    pub from: PolygonId,
    /// The polygon on the far side.
    pub to: PolygonId,
}

impl Snapshot {
    pub(crate) fn new(graph: TileGraph) -> Self {
        Self { graph, islands: RwLock::default() }
    }

    /// One tile on its own. Its coordinate must be in range.
    pub(crate) fn of_tile(tile: Arc<Tile>) -> Self {
        let coord = tile.coord();
        let mut alone = Self::new(TileGraph::new(tile.settings(), Extent::Everywhere));
        alone.graph.insert(tile, None);
        alone.note(coord);
        alone
    }

    /// Frees spare memory, by way of a copy, which has none.
    pub(crate) fn shrink(&mut self) {
        *self = self.clone();
        self.graph.forget_changes();
    }

    /// Brings the off-mesh links and the islands in line with a tile that has just changed.
    #[inline]
    pub(crate) fn note(&mut self, coord: TileCoord) {
        self.graph.attach_links_near(coord);
        self.mark_islands_stale(coord);
        self.note_attachments();
    }

    /// Tells the islands which tiles have gained or lost attachments of off-mesh links.
    #[inline]
    pub(crate) fn note_attachments(&mut self) {
        while let Some(coord) = self.graph.off_mesh.changed.pop() {
            self.mark_islands_stale(coord);
        }
    }

    #[inline]
    fn mark_islands_stale(&mut self, coord: TileCoord) {
        self.islands.get_mut().unwrap_or_else(PoisonError::into_inner).note(coord, &self.graph);
    }

    #[inline]
    pub(crate) fn islands(&self) -> RwLockReadGuard<'_, Islands> {
        loop {
            let islands = self.islands.read().unwrap_or_else(PoisonError::into_inner);
            if islands.is_up_to_date() {
                return islands;
            }
            drop(islands);
            self.islands.write().unwrap_or_else(PoisonError::into_inner).update(&self.graph);
        }
    }

    /// What the tiles were baked with.
    #[inline]
    pub fn settings(&self) -> &Settings {
        &self.graph.settings
    }

    /// Finds where an agent at `position` stands.
    ///
    /// Of the floors within [`SnapRange::new`], it takes the highest storey, and that storey's
    /// nearest point. Paths, rays, links and followers all snap this way. A position that has sunk
    /// into the ground, with no floor in that range, rises by up to the agent's height.
    ///
    /// It sees the floor under every door. [`Query::locate`](crate::Query::locate) respects doors.
    pub fn locate(&self, position: impl Into<Position>) -> Result<Option<Location>, MeshError> {
        self.graph.unfiltered().locate(position.into().0)
    }

    /// As [`Self::locate`], within a range of your own. Any query takes the result as an end.
    pub fn locate_within(
        &self,
        position: impl Into<Position>,
        range: SnapRange,
    ) -> Result<Option<Location>, MeshError> {
        self.graph.unfiltered().locate_within(position.into().0, range.checked()?)
    }

    /// Finds the floor straight beneath `position`, however far down it is.
    pub fn floor_beneath(
        &self,
        position: impl Into<Position>,
    ) -> Result<Option<Location>, MeshError> {
        self.graph.unfiltered().floor_beneath(position.into().0)
    }

    /// Finds the point of the mesh that is nearest to `position`, within `range` world units.
    ///
    /// Each polygon offers its nearest point in plan, and the nearest of those in space wins.
    pub fn nearest(
        &self,
        position: impl Into<Position>,
        range: f64,
    ) -> Result<Option<Location>, MeshError> {
        self.graph.nearest(position.into().0, range, |_| true)
    }

    /// The point of one polygon that is closest in plan to `position`, at the height of its floor.
    pub fn closest_on(
        &self,
        polygon: PolygonId,
        position: impl Into<Position>,
    ) -> Result<Location, MeshError> {
        let polygon = self.graph.resolve(polygon)?;
        Ok(self.graph.location(&polygon, polygon.closest(self.graph.plan(position.into().0)?)))
    }

    /// The loaded tile at `coord`, with its obstacles carved out.
    pub fn tile(&self, coord: TileCoord) -> Option<&Tile> {
        self.graph.tiles.get(coord).map(|loaded| &*loaded.tile)
    }

    /// The loaded tiles, with their obstacles carved out, in the order of their coordinates.
    pub fn tiles(&self) -> impl Iterator<Item = &Tile> {
        self.graph.tiles.sorted().into_iter().map(|(_, loaded)| &*loaded.tile)
    }

    /// Counts the loaded tiles and their floor.
    pub fn stats(&self) -> Stats {
        self.tiles().fold(Stats::default(), |sum, tile| Stats {
            tiles: sum.tiles + 1,
            polygons: sum.polygons + tile.polygons().len(),
            area: sum.area + tile.area(),
        })
    }

    /// A hash of the loaded geometry, with the doors on it and their states. The order of edits and
    /// loads does not show in it.
    pub fn digest(&self) -> u64 {
        let (mut hash, mut bytes) = (Xxh3::new(), Vec::new());
        for (_, loaded) in self.graph.tiles.sorted().into_iter().filter(|it| !it.1.tile.is_empty())
        {
            let tile = &*loaded.tile;
            bytes.clear();
            bytes.extend([tile.coord().x, tile.coord().z].map(i32::to_le_bytes).as_flattened());
            navtile_core::codec::write_payload(&mut bytes, tile);
            self.write_door_states(&mut bytes, loaded);
            hash.update(&bytes);
        }
        hash.digest()
    }

    /// Appends the number of each polygon that lies under doors, with their states.
    fn write_door_states(&self, bytes: &mut Vec<u8>, loaded: &LoadedTile) {
        for polygon in self.graph.polygons(loaded).filter(|it| it.stored.is_under_door) {
            let doors = loaded.doors_over(polygon.stored).filter_map(|id| self.graph.doors.get(id));
            let mut codes = Vec::from_iter(doors.map(|door| match door.state {
                DoorState::Locked(key) => key,
                DoorState::Open => DoorState::KEYS,
                DoorState::Shut => DoorState::KEYS + 1,
            }));
            codes.sort_unstable();
            for code in codes {
                bytes.extend(polygon.index.number.to_le_bytes());
                bytes.extend(code.to_le_bytes());
            }
        }
    }

    /// The number of connected parts of the loaded mesh.
    pub fn island_count(&self) -> usize {
        self.islands().count()
    }

    /// The connected part that a polygon is in.
    pub fn island(&self, polygon: PolygonId) -> Result<IslandId, MeshError> {
        Ok(self.islands().of(&self.graph.resolve(polygon)?))
    }

    /// The handles of one tile's polygons, in the order of [`Tile::polygons`].
    pub fn polygon_ids(&self, coord: TileCoord) -> impl Iterator<Item = PolygonId> {
        let loaded = self.graph.tiles.get(coord);
        loaded
            .into_iter()
            .flat_map(|loaded| self.graph.polygons(loaded))
            .map(|polygon| polygon.id())
    }

    /// A polygon and the tile that holds it.
    pub fn polygon(&self, id: PolygonId) -> Result<(&Tile, &Polygon), MeshError> {
        self.graph.resolve(id).map(|polygon| (polygon.tile(), polygon.stored))
    }

    /// The positions of a polygon's vertices.
    pub fn corners(&self, id: PolygonId) -> Result<impl Iterator<Item = DVec3>, MeshError> {
        let polygon = self.graph.resolve(id)?;
        Ok(polygon
            .edges
            .iter()
            .map(move |edge| self.graph.position(&polygon, polygon.point(edge.from))))
    }

    /// The links across one side of a tile.
    pub fn links(&self, coord: TileCoord, side: Side) -> impl Iterator<Item = Link> {
        self.graph.tiles.get(coord).into_iter().flat_map(move |loaded| {
            loaded.links[side as usize].iter().map(move |link| {
                let id = |coord, number| self.graph.polygon(PolygonIndex { coord, number }).id();
                let from = id(coord, loaded.tile.portals(side)[link.portal as usize].polygon);
                let to = id(coord.neighbour(side), link.polygon);
                Link { low: link.low, high: link.high, from, to }
            })
        })
    }

    /// Checks every tile's invariants, links and islands. It is slow, and meant for tests.
    pub fn validate(&self) -> Result<(), MeshError> {
        let islands = self.islands();
        for (coord, loaded) in self.graph.tiles.sorted() {
            let fault = match loaded.tile.verify() {
                Err(fault) => fault.to_string(),
                _ if !self.graph.links_are_right(loaded) => "its links are out of date".into(),
                _ if !islands.are_right_at(coord, &self.graph) => "its islands are wrong".into(),
                _ => continue,
            };
            return Err(MeshError::Invalid { coord, fault });
        }
        Ok(())
    }
}

impl Clone for Snapshot {
    fn clone(&self) -> Self {
        Self { graph: self.graph.clone(), islands: RwLock::new(self.islands().clone()) }
    }
}

impl fmt::Debug for Snapshot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Snapshot")
            .field("settings", self.settings())
            .field("tiles", &self.graph.tiles.len())
            .finish_non_exhaustive()
    }
}
