//! The mesh: tiles come and go, and obstacles are carved out of them.

mod carve;
mod carve_cache;
mod differences;
mod doors;
mod generated_links;
mod link_handles;
pub mod obstacles;
mod off_mesh;
mod patch;
mod rebaked;
mod rebuild;
mod save;
mod stored_corners;
mod survey;

use std::fmt;
use std::ops::Deref;
use std::sync::Arc;

use navtile_core::{Fine, Settings, Tile, TileCoord};

use crate::error::{MeshError, SettingsMismatch};
use crate::format::{World, WorldError, hash_links};
use crate::graph::tile_map::TileMap;
use crate::graph::{
    Carved, ChangeKind, Extent, OffMeshId, OffMeshLink, TileGraph, check_link, next_generation,
};
use crate::mesh::obstacles::Obstacles;
use crate::snapshot::Snapshot;
use carve_cache::CarveCache;
pub(crate) use link_handles::LinkHandles;
pub(crate) use patch::TileEdits;
use rebaked::RebakedTiles;
pub use rebuild::Rebuild;

/// The tiles that are loaded, linked to each other, with the obstacles carved out of them.
///
/// Queries are methods of [`Snapshot`], to which it dereferences. A clone shares all its tiles
/// with the original, and each of the two pays only for its own later edits.
pub struct Mesh {
    now: Snapshot,
    obstacles: Arc<Obstacles>,
    /// The off-mesh links that came with the world, whether or not they are still here. They are
    /// sorted by the tile that generated them.
    baked_off_mesh: Arc<[OffMeshLink]>,
    /// The inserted tiles that have brought generated links of their own.
    relinked: TileMap<Arc<Tile>>,
    rebaked: RebakedTiles,
    edits_revision: u64,
    rebuilt: Vec<TileCoord>,
    /// The first carving allocates this.
    carve_cache: Option<Box<CarveCache>>,
}

impl Mesh {
    /// An empty mesh of a world with no known bounds: wherever no tile is loaded, one may come.
    ///
    /// Insert [`Tile::empty`] to say that a place has no floor.
    pub fn new(settings: &Settings) -> Self {
        Self::within(settings, Extent::Everywhere)
    }

    /// An empty mesh that knows where `world` has tiles to load, and has its off-mesh links.
    pub fn for_world(world: &World) -> Self {
        Self::for_world_with(world, &mut LinkHandles::Unique)
    }

    pub(crate) fn for_world_with(world: &World, handles: &mut LinkHandles) -> Self {
        let mut mesh = Self::within(world.settings(), Extent::of(world.coords()));
        mesh.exchange_links_with(&[], world.off_mesh_links(), handles);
        mesh.baked_off_mesh =
            generated_links::sort_by_place(world.off_mesh_links(), world.settings());
        mesh.now.graph.stored.baked_links =
            (hash_links(world.off_mesh_links()), OffMeshId::unique());
        mesh
    }

    /// A mesh with every tile of `world` loaded, and the search's index.
    ///
    /// If the file has no index, one is built as by [`Self::survey`], unless it was left out with
    /// [`WorldWriter::without_index`](crate::WorldWriter::without_index) or [`World::without_index`].
    pub fn load(world: &World) -> Result<Self, WorldError> {
        Self::load_with(world, &mut LinkHandles::Unique)
    }

    pub(crate) fn load_with(world: &World, handles: &mut LinkHandles) -> Result<Self, WorldError> {
        let mut mesh = Self::for_world_with(world, handles);
        for tile in world.read_tiles() {
            mesh.install(Arc::new(tile?));
        }
        if mesh.graph.landmarks().is_some() {
            mesh.set_corner_graph(mesh.read_corner_graph(world)?);
        } else if !world.is_without_index() {
            mesh.survey();
        }
        mesh.now.graph.forget_changes();
        Ok(mesh)
    }

    /// A mesh of these tiles, in a world that has no others until they are inserted. It builds the
    /// search's index, as [`Self::survey`] does.
    pub fn from_tiles(
        settings: &Settings,
        tiles: impl IntoIterator<Item = impl Into<Arc<Tile>>>,
    ) -> Result<Self, MeshError> {
        let mut mesh = Self::from_tiles_without_index(settings, tiles)?;
        mesh.now.graph.stored.are_used = true;
        mesh.survey();
        Ok(mesh)
    }

    /// As [`Self::from_tiles`], but it builds no index and uses none that tiles bring from a world.
    /// Paths stay the same, and long ones take several times longer to find.
    pub fn from_tiles_without_index(
        settings: &Settings,
        tiles: impl IntoIterator<Item = impl Into<Arc<Tile>>>,
    ) -> Result<Self, MeshError> {
        let mut mesh = Self::within(settings, Extent::of([]));
        mesh.now.graph.stored.are_used = false;
        tiles.into_iter().try_for_each(|tile| mesh.insert_tile(tile))?;
        mesh.now.graph.forget_changes();
        Ok(mesh)
    }

    /// A surveyed mesh of tiles and links that have been checked.
    pub(crate) fn surveyed(settings: &Settings, tiles: Vec<Tile>, links: &[OffMeshLink]) -> Self {
        let mut mesh = Self::within(settings, Extent::of([]));
        tiles.into_iter().for_each(|tile| mesh.install(Arc::new(tile)));
        mesh.exchange_off_mesh_links(&[], links);
        mesh.survey();
        mesh
    }

    fn within(settings: &Settings, extent: Extent) -> Self {
        let mut now = Snapshot::new(TileGraph::new(settings, extent));
        now.graph.stored.are_used = true;
        Self {
            now,
            obstacles: Arc::default(),
            baked_off_mesh: Arc::default(),
            relinked: TileMap::default(),
            rebaked: RebakedTiles::default(),
            edits_revision: next_generation(),
            rebuilt: Vec::new(),
            carve_cache: None,
        }
    }

    /// The mesh as it is now, for other threads to query while it changes.
    ///
    /// It costs the same for any size of world. While it lives, an edit first copies the few pages
    /// that it writes to.
    pub fn snapshot(&self) -> Snapshot {
        self.now.clone()
    }

    /// A number that differs between any two states whose edits differ, whether or not their tiles
    /// are loaded. Loading and unloading leave it alone.
    pub(crate) fn edits_revision(&self) -> u64 {
        self.edits_revision
    }

    /// Renews [`Self::edits_revision`]. Every kind of edit calls it.
    #[inline]
    pub(crate) fn note_edit(&mut self) {
        self.edits_revision = next_generation();
    }

    /// A copy with all the edits, no loaded tile and no index, in a world that has no tiles until
    /// they are inserted.
    pub(crate) fn without_tiles(&self) -> Self {
        let mut copy = self.with_state(Snapshot::new(self.now.graph.without_tiles()));
        copy.rebaked = self.rebaked.unloaded();
        copy.rebuilt.clear();
        self.relinked.for_each(|coord, _| copy.follow_generated_links(coord, None));
        copy
    }

    /// A copy of everything but the loaded state, which is `now`.
    fn with_state(&self, now: Snapshot) -> Self {
        Self {
            now,
            obstacles: Arc::clone(&self.obstacles),
            baked_off_mesh: Arc::clone(&self.baked_off_mesh),
            relinked: self.relinked.clone(),
            rebaked: self.rebaked.clone(),
            edits_revision: self.edits_revision,
            rebuilt: self.rebuilt.clone(),
            carve_cache: None,
        }
    }

    /// Loads a tile at its coordinate, in place of any other, and carves the obstacles out of it.
    /// If an equal tile is loaded already, nothing changes, and handles stay valid. Its
    /// [generated links](Tile::generated_links) come with it, and go when it does.
    ///
    /// At a place that has been [re-baked](Self::rebake_tiles), it is the re-baked tile that shows.
    pub fn insert_tile(&mut self, tile: impl Into<Arc<Tile>>) -> Result<(), MeshError> {
        let tile = tile.into();
        self.check_tile(&tile)?;
        self.install_with_links(tile);
        Ok(())
    }

    /// Loads several tiles as one change. If any of them is refused, none is loaded.
    pub fn insert_tiles(
        &mut self,
        tiles: impl IntoIterator<Item = impl Into<Arc<Tile>>>,
    ) -> Result<(), MeshError> {
        self.checked_tiles(tiles)?.into_iter().for_each(|tile| self.install_with_links(tile));
        Ok(())
    }

    pub(crate) fn checked_tiles(
        &self,
        tiles: impl IntoIterator<Item = impl Into<Arc<Tile>>>,
    ) -> Result<Vec<Arc<Tile>>, MeshError> {
        tiles
            .into_iter()
            .map(Into::into)
            .map(|tile| self.check_tile(&tile).map(|()| tile))
            .collect()
    }

    pub(crate) fn check_tile(&self, tile: &Tile) -> Result<(), MeshError> {
        let coord = tile.coord();
        SettingsMismatch::check(tile.settings(), "mesh", self.settings())
            .map_err(|mismatch| MeshError::OtherSettings { coord, mismatch })?;
        if !coord.in_range() {
            return Err(MeshError::OutOfRange(coord));
        }
        tile.generated_links()
            .into_iter()
            .flatten()
            .try_for_each(|link| check_link(link, self.settings()))
    }

    fn install_with_links(&mut self, base: Arc<Tile>) {
        self.follow_generated_links(base.coord(), Some(&base));
        match self.rebaked(base.coord()) {
            Some(_) => self.load_rebaked_over(base),
            None => self.install(base),
        }
    }

    fn install(&mut self, base: Arc<Tile>) {
        let coord = base.coord();
        if self.now.graph.tiles.get(coord).is_some_and(|loaded| *loaded.base() == base) {
            return;
        }
        let carved = self.carve(&base);
        self.install_carved(base, carved);
    }

    fn install_carved(&mut self, base: Arc<Tile>, carved: Option<Carved>) {
        let coord = base.coord();
        // Most tiles that are loaded are never edited, and a triangulation is many times their size.
        self.carve_cache.iter_mut().for_each(|carve_cache| carve_cache.release(coord));
        self.now.graph.insert(base, carved);
        self.record_tile(ChangeKind::Loaded, coord);
        self.now.note(coord);
    }

    #[inline]
    fn record_tile(&mut self, kind: ChangeKind, coord: TileCoord) {
        let (origin, span) = (self.settings().origin(coord), self.settings().fine_span());
        self.now.graph.record(kind, [origin, origin + Fine::new(span, span)]);
    }

    /// Unloads a tile, and gives it back as it was inserted. Its obstacles stay in the mesh, and so
    /// does any re-baked tile that stood in for it. Where none was inserted, it gives an empty tile.
    pub fn remove_tile(&mut self, coord: TileCoord) -> Option<Arc<Tile>> {
        let base = self.uninstall(coord)?;
        self.follow_generated_links(coord, None);
        if self.rebaked(coord).is_none() {
            return Some(base);
        }
        let replaced = self.rebaked.take_replaced(coord);
        Some(replaced.unwrap_or_else(|| Arc::new(Tile::empty(self.settings(), coord))))
    }

    #[inline]
    fn uninstall(&mut self, coord: TileCoord) -> Option<Arc<Tile>> {
        let base = self.counting_rebaked(coord, |mesh| mesh.now.graph.remove(coord))?;
        self.record_tile(ChangeKind::Removed, coord);
        self.now.note(coord);
        self.carve_cache.iter_mut().for_each(|carve_cache| carve_cache.release(coord));
        Some(base)
    }

    /// Frees the working memory that makes the next obstacle edit faster. It suits the many clones
    /// of one map that are edited once and then only queried.
    pub fn shrink(&mut self) {
        self.carve_cache = None;
        self.now.shrink();
        // A copy of a map of tiles has no spare pages.
        self.rebaked = self.rebaked.clone();
        self.relinked = self.relinked.clone();
        Arc::get_mut(&mut self.obstacles).into_iter().for_each(Obstacles::shrink);
    }
}

impl Deref for Mesh {
    type Target = Snapshot;

    #[inline]
    fn deref(&self) -> &Snapshot {
        &self.now
    }
}

impl Clone for Mesh {
    fn clone(&self) -> Self {
        self.with_state(self.now.clone())
    }
}

impl fmt::Debug for Mesh {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Mesh").field(&self.now).finish()
    }
}
