//! Streaming: the [`Streamer`] keeps the tiles round points of interest loaded, within a budget.
//!
//! Interests, pins and prefetches each make a claim on some tiles, and a tile has the priority of
//! its strongest claim. `residency.rs` tracks those priorities and which tiles are loaded.
//! `update.rs` loads the most wanted missing tiles and evicts the least wanted, as `budget.rs`
//! allows.

mod block;
mod budget;
mod corners;
mod interest;
mod priority;
mod readers;
mod rebaked;
mod residency;
mod source;
mod update;

use std::sync::Arc;
use std::time::Duration;
use std::{fmt, io};

use navtile_core::TileCoord;

use crate::error::{MeshError, SettingsMismatch};
use crate::mesh::Mesh;
use crate::sizes::MeshSet;
use block::Claim;
use budget::Budget;
use interest::Disc;
pub use interest::Interest;
use priority::Priority;
use readers::{Readers, Sources};
use residency::ResidencyTable;
pub use source::{LoadError, SourceError, TileSource};

/// The budgets of a [`Streamer`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct StreamOptions {
    /// The most bytes for the loaded tiles, their links, their carved copies and the tiles in
    /// flight. The default is 64 MiB.
    pub memory: usize,
    /// How many tiles beyond an interest's radius a loaded tile stays. The default is 1.
    pub hysteresis: u8,
    /// The most tiles that an update links, and that it unloads unless memory is short. At least
    /// 1, and 32 by default.
    pub tiles_per_update: usize,
    /// An update links no further tile after this long. It needs a clock, which
    /// `wasm32-unknown-unknown` lacks, and is not deterministic. The default is none.
    pub time_per_update: Option<Duration>,
    /// The threads that call the source, up to 256. With 0 each update does, and the same calls
    /// always load the same tiles. The default is 1, and 0 on WebAssembly.
    pub threads: usize,
}

impl Default for StreamOptions {
    fn default() -> Self {
        Self {
            memory: 64 << 20,
            hysteresis: 1,
            tiles_per_update: 32,
            time_per_update: None,
            threads: usize::from(!cfg!(target_family = "wasm")),
        }
    }
}

/// What one update did.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct StreamReport {
    /// The tiles that came into the mesh. One that is also in `unloaded` left first.
    pub loaded: Vec<TileCoord>,
    /// The tiles that left it.
    pub unloaded: Vec<TileCoord>,
    /// The tiles that could not be loaded. None is tried again while it stays in range.
    pub failed: Vec<(TileCoord, LoadError)>,
    /// How many wanted tiles have yet to come.
    pub pending: usize,
    /// Whether the next of those does not fit in the budget.
    pub is_full: bool,
    /// The bytes that count against [`StreamOptions::memory`] now.
    pub memory: usize,
}

/// Loads the tiles round points of interest into one mesh, nearest first, and unloads the rest.
///
/// Leave the loading and unloading of that mesh to it. Obstacles and links can change at any time.
pub struct Streamer {
    options: StreamOptions,
    readers: Readers,
    residency: ResidencyTable,
    budget: Budget,
    /// The interests of the latest update, and a buffer for those of the next.
    discs: Vec<Disc>,
    next_discs: Vec<Disc>,
    prefetched: Vec<TileCoord>,
    /// The tiles given to [`Self::reload`] since the latest update.
    outdated: Vec<TileCoord>,
    report: StreamReport,
    /// The priority of the least wanted tile that this update has loaded.
    lowest_loaded: Priority,
}

impl Streamer {
    /// Starts a streamer. It fails if an option is out of range or a thread cannot be started.
    pub fn new(source: impl TileSource + 'static, options: &StreamOptions) -> io::Result<Self> {
        Self::for_sizes([source], options)
    }

    /// Starts a streamer for a [`MeshSet`], from a [`&WorldSet`](crate::WorldSet) or any other
    /// source for each size. The sizes share the budgets: a place loads and unloads for all of them
    /// together, and counts as one tile.
    pub fn for_sizes(
        sources: impl IntoIterator<Item = impl TileSource + 'static>,
        options: &StreamOptions,
    ) -> io::Result<Self> {
        let sources = Sources::from_iter(sources.into_iter().map(|it| Arc::new(it) as _));
        let refuse = |rule| Err(io::Error::new(io::ErrorKind::InvalidInput, rule));
        if sources.is_empty() {
            return refuse("there must be a source for at least one size");
        }
        if options.tiles_per_update == 0 {
            return refuse("tiles_per_update must be at least 1");
        }
        if options.threads > 256 {
            return refuse("threads must be at most 256");
        }
        Ok(Self {
            options: *options,
            residency: ResidencyTable::default(),
            budget: Budget::new(options.memory, sources.len()),
            readers: Readers::new(sources, options.threads)?,
            discs: Vec::new(),
            next_discs: Vec::new(),
            prefetched: Vec::new(),
            outdated: Vec::new(),
            report: StreamReport::default(),
            lowest_loaded: Priority::PINNED,
        })
    }

    /// Does one frame's work, and never waits for a thread. An interest that keeps its place in the
    /// list, its tile and its radius costs next to nothing.
    ///
    /// If a position or a radius is refused, nothing changes.
    pub fn update(
        &mut self,
        mesh: &mut Mesh,
        interests: &[Interest],
    ) -> Result<&StreamReport, MeshError> {
        self.stream(std::slice::from_mut(mesh), interests, false)
    }

    /// As [`Self::update`], but goes on until every wanted tile that fits has come or has failed.
    pub fn settle(
        &mut self,
        mesh: &mut Mesh,
        interests: &[Interest],
    ) -> Result<&StreamReport, MeshError> {
        self.stream(std::slice::from_mut(mesh), interests, true)
    }

    /// As [`Self::update`], for all sizes. A set whose sizes are not the sources' is refused.
    pub fn update_sizes(
        &mut self,
        meshes: &mut MeshSet,
        interests: &[Interest],
    ) -> Result<&StreamReport, MeshError> {
        self.check_worlds(meshes.sizes())?;
        self.stream(meshes.sizes_mut(), interests, false)
    }

    /// As [`Self::settle`], for all sizes.
    pub fn settle_sizes(
        &mut self,
        meshes: &mut MeshSet,
        interests: &[Interest],
    ) -> Result<&StreamReport, MeshError> {
        self.check_worlds(meshes.sizes())?;
        self.stream(meshes.sizes_mut(), interests, true)
    }

    /// Loads a tile ahead of all others, and keeps it until it is unpinned as many times. The
    /// budget holds for pins too.
    pub fn pin(&mut self, coord: TileCoord) {
        self.residency.claim(Claim::Tile(coord, Priority::PINNED));
    }

    /// Undoes one [`Self::pin`], if there is one.
    pub fn unpin(&mut self, coord: TileCoord) {
        self.residency.release(Claim::Tile(coord, Priority::PINNED));
    }

    /// Wants these tiles too, in this order and after those round the interests. They replace the
    /// previous list.
    pub fn prefetch(&mut self, tiles: impl IntoIterator<Item = TileCoord>) {
        let tiles = Vec::from_iter(tiles);
        if tiles != self.prefetched {
            let claim = |(coord, index)| Claim::Tile(coord, Priority::prefetched(index));
            tiles.iter().copied().zip(0..).for_each(|it| self.residency.claim(claim(it)));
            let old = std::mem::replace(&mut self.prefetched, tiles);
            old.into_iter().zip(0..).for_each(|it| self.residency.release(claim(it)));
        }
    }

    /// Has the next update drop a tile and ask the source again: after a failure, or a re-bake.
    ///
    /// If the source is a [`World`](crate::World) whose file has been replaced, that update opens
    /// the new file, and all later tiles come from it. Other users of the `World` keep the old.
    pub fn reload(&mut self, coord: TileCoord) {
        self.outdated.push(coord);
    }

    /// Refuses worlds for other sizes at once, where otherwise every tile would fail by itself.
    fn check_worlds(&self, meshes: &[Mesh]) -> Result<(), MeshError> {
        (0..self.readers.size_count()).zip(meshes).try_for_each(|(size, mesh)| {
            let Some(world) = self.readers.world(size) else { return Ok(()) };
            SettingsMismatch::check(world.settings(), "mesh", mesh.settings())
                .map_err(|mismatch| MeshError::OtherSize { size, mismatch })
        })
    }

    fn stream(
        &mut self,
        meshes: &mut [Mesh],
        interests: &[Interest],
        until_settled: bool,
    ) -> Result<&StreamReport, MeshError> {
        MeshError::size_count(self.readers.size_count(), meshes.len())?;
        self.update_claims(&meshes[0], interests)?;
        self.run_update(meshes, until_settled);
        Ok(&self.report)
    }

    /// Moves the claims of the interests that have changed.
    fn update_claims(&mut self, mesh: &Mesh, interests: &[Interest]) -> Result<(), MeshError> {
        let Self { discs: old, next_discs: new, residency, .. } = self;
        new.clear();
        for interest in interests {
            new.push(Disc::new(interest, mesh.settings(), self.options.hysteresis)?);
        }
        changed(old, new).for_each(|claim| residency.release(claim));
        changed(new, old).for_each(|claim| residency.claim(claim));
        residency.reprioritise();
        std::mem::swap(old, new);
        Ok(())
    }
}

/// The claims of those `discs` that `others` does not have at the same index.
fn changed(discs: &[Disc], others: &[Disc]) -> impl Iterator<Item = Claim> {
    let changed = discs.iter().enumerate().filter(|&(i, disc)| others.get(i) != Some(disc));
    changed.map(|(_, &disc)| Claim::Disc(disc))
}

impl fmt::Debug for Streamer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Streamer")
            .field("options", &self.options)
            .field("loaded", &self.residency.loaded())
            .finish_non_exhaustive()
    }
}
