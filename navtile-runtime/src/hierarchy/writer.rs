//! [`WorldWriter`], which checks and summarises tiles and passes them to the file's encoder. It
//! also copies old worlds, to replace tiles and to merge the parts of a sharded bake.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::io::Write;

use navtile_core::{Settings, Tile, TileCoord};

use super::indexer::Indexer;
use super::prune::{Pruner, Pruning};
use super::summarise::Summariser;
use crate::error::SettingsMismatch;
#[cfg(not(target_arch = "wasm32"))]
use crate::format::atomic::Replacement;
use crate::format::{IndexChoice, Shard, World, WorldEncoder, WorldError, link_record, read_links};
use crate::graph::{OffMeshLink, check_link};

/// Writes a world in one pass, keeping two rows of tiles and some tens of bytes per earlier tile.
///
/// A world of up to 500,000 polygons also gets the search's index, for which [`Self::finish`] holds
/// its whole mesh in memory. [`Self::without_index`] leaves that out.
///
/// The output is not a world until [`Self::finish`] has succeeded.
pub struct WorldWriter<W: Write> {
    encoder: WorldEncoder<W>,
    settings: Settings,
    summariser: Summariser,
    /// There is none if the index is left out.
    indexer: Option<Indexer>,
    /// If the world is pruned, this holds its tiles back until the last has come.
    pruner: Option<Pruner>,
    /// The records of the off-mesh links, sorted so that their order of arrival does not show.
    links: BTreeSet<Vec<u8>>,
    shard: Option<Shard>,
    last_added: Option<TileCoord>,
    /// The file behind the output. Dropping it leaves the old one in place.
    #[cfg(not(target_arch = "wasm32"))]
    replacement: Option<Replacement>,
}

impl<W: Write> WorldWriter<W> {
    /// Starts a world on `out`, which needs no buffer of its own.
    pub fn new(out: W, settings: &Settings) -> Result<Self, WorldError> {
        Ok(Self {
            encoder: WorldEncoder::new(out, settings)?,
            settings: *settings,
            summariser: Summariser::measuring(),
            indexer: Some(Indexer::default()),
            pruner: None,
            links: BTreeSet::new(),
            shard: None,
            last_added: None,
            #[cfg(not(target_arch = "wasm32"))]
            replacement: None,
        })
    }

    /// Leaves the search's index out of the file, and so out of the meshes that are loaded from it.
    /// Both are then several times smaller. Paths stay the same, and long ones take longer to find.
    #[must_use]
    pub fn without_index(self) -> Self {
        Self { indexer: None, ..self }
    }

    /// Leaves out the floor that `pruning` does not keep, and the links that end on it. The writer
    /// then holds all tiles, compressed, until [`Self::finish`]. Call this before adding any.
    pub fn pruned(self, pruning: &Pruning) -> Result<Self, WorldError> {
        if self.last_added.is_some() {
            return Err(WorldError::CannotPrune("tiles have been written already"));
        }
        Ok(Self { pruner: Some(Pruner::new(pruning, &self.settings)?), ..self })
    }

    /// Adds a tile, with any [generated links](Tile::generated_links). Tiles must come in ascending
    /// order of [`TileCoord`]. Empty ones are not stored.
    ///
    /// A tile that is refused changes nothing. After a failure to write, the world is lost.
    pub fn add(&mut self, tile: &Tile) -> Result<(), WorldError> {
        self.check(tile)?;
        match &mut self.pruner {
            Some(pruner) if !tile.is_empty() => pruner.add(tile),
            _ => self.store(tile)?,
        }
        self.links.extend(tile.generated_links().into_iter().flatten().map(link_record));
        self.last_added = Some(tile.coord());
        Ok(())
    }

    pub(super) fn settings(&self) -> &Settings {
        &self.settings
    }

    /// Whether `tile` may come next.
    pub(super) fn check(&self, tile: &Tile) -> Result<(), WorldError> {
        let coord = tile.coord();
        SettingsMismatch::check(tile.settings(), "world", &self.settings)
            .map_err(|mismatch| WorldError::OtherSettings { coord, mismatch })?;
        if !coord.in_range() {
            return Err(WorldError::OutOfRange(coord));
        }
        if let Some(previous) = self.last_added.filter(|&previous| previous >= coord) {
            return Err(WorldError::OutOfOrder { coord, previous });
        }
        if tile.has_overlapping_paints() {
            return Err(WorldError::OverlappingPaints(coord));
        }
        let mut links = tile.generated_links().into_iter().flatten();
        links.try_for_each(|link| check_link(link, &self.settings)).map_err(WorldError::OffMeshLink)
    }

    fn store(&mut self, tile: &Tile) -> Result<(), WorldError> {
        if !tile.is_empty() {
            self.encoder.add(tile)?;
            self.summariser.add(tile.clone());
            self.indexer.iter_mut().for_each(|indexer| indexer.add(tile));
        }
        Ok(())
    }

    /// The links as a reader will find them.
    fn stored_links(&self) -> Vec<OffMeshLink> {
        let records = Vec::from_iter(self.links.iter().flatten().copied());
        read_links(&records, &self.settings).expect("they have been checked")
    }

    /// Adds an off-mesh link, at any time, for [`Mesh::load`](crate::Mesh::load) and
    /// [`Mesh::for_world`](crate::Mesh::for_world) to add. Equal links are stored once.
    pub fn add_off_mesh_link(&mut self, link: &OffMeshLink) -> Result<(), WorldError> {
        check_link(link, &self.settings).map_err(WorldError::OffMeshLink)?;
        self.links.insert(link_record(link));
        Ok(())
    }

    /// Adds the tiles and the off-mesh links of `world`, with `replacements` in place of the tiles
    /// at their coordinates, which are not read. One that has generated links replaces those too.
    ///
    /// A replacement may be at a new coordinate, and an empty one removes a tile. They come in any
    /// order, and of two at one coordinate the later counts. After an error, drop the writer.
    pub fn add_world(&mut self, world: &World, replacements: &[Tile]) -> Result<(), WorldError> {
        let mut new = BTreeMap::new();
        new.extend(replacements.iter().map(|tile| (tile.coord(), tile)));
        let is_replaced = |link: &&OffMeshLink| {
            let tile = link.generating_tile(&self.settings).and_then(|coord| new.get(&coord));
            tile.is_some_and(|tile| tile.generated_links().is_some())
        };
        let links = Vec::from_iter(world.off_mesh_links().iter().filter(|it| !is_replaced(it)));
        let mut new = new.into_values().peekable();
        for entry in world.directory.entries() {
            while let Some(tile) = new.next_if(|tile| tile.coord() < entry.0) {
                self.add(tile)?;
            }
            if new.peek().is_none_or(|tile| tile.coord() != entry.0) {
                self.add(&world.read_entry(entry)?)?;
            }
        }
        new.try_for_each(|tile| self.add(tile))?;
        links.into_iter().try_for_each(|link| self.add_off_mesh_link(link))
    }

    /// Marks the output as a part of a sharded bake, which only
    /// [`World::open_part`] opens. A part has no index: the writer that merges the parts builds it.
    pub fn set_shard(&mut self, shard: Shard) {
        self.shard = Some(shard);
    }

    /// Completes the world and gives back the output, flushed.
    pub fn finish(mut self) -> Result<W, WorldError> {
        if let Some(pruner) = self.pruner.take() {
            if self.shard.is_some() {
                return Err(WorldError::CannotPrune(
                    "it is only a part: prune when merging the parts",
                ));
            }
            let mut links = self.stored_links();
            pruner.finish(&mut links, |tile| self.store(tile))?;
            self.links = links.iter().map(link_record).collect();
        }
        let index = match (self.indexer.take(), self.shard) {
            (_, Some(_)) => IndexChoice::Absent,
            (None, None) => IndexChoice::LeftOut,
            (Some(indexer), None) => indexer
                .finish(&self.settings, &self.stored_links())
                .map_or(IndexChoice::Absent, IndexChoice::Stored),
        };
        let out = self.encoder.finish(self.summariser.finish(), &self.links, self.shard, index)?;
        #[cfg(not(target_arch = "wasm32"))]
        if let Some(replacement) = self.replacement {
            replacement.commit(|| Ok(()))?;
        }
        Ok(out)
    }
}

#[cfg(not(target_arch = "wasm32"))]
impl WorldWriter<std::fs::File> {
    /// Starts a world that [`Self::finish`] puts at `path` in one atomic step.
    ///
    /// Until then, and if writing fails or the writer is dropped, any file at `path` stays as it
    /// was. A symbolic link to a file is followed.
    pub fn create(
        path: impl AsRef<std::path::Path>,
        settings: &Settings,
    ) -> Result<Self, WorldError> {
        let (replacement, file) = Replacement::begin(path.as_ref(), WorldError::NotAFile)?;
        let writer = Self::new(file, settings)?;
        Ok(Self { replacement: Some(replacement), ..writer })
    }
}

impl<W: Write> fmt::Debug for WorldWriter<W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("WorldWriter").field("last_added", &self.last_added).finish_non_exhaustive()
    }
}
