//! Where a streamer's tiles come from.

use std::collections::HashMap;
use std::error::Error;
use std::hash::BuildHasher;
use std::sync::Arc;

use navtile_core::{Tile, TileCoord};

use crate::error::{MeshError, SettingsMismatch};
use crate::format::{World, WorldError};

/// Any error that a [`TileSource`] may give.
pub type SourceError = Box<dyn Error + Send + Sync>;

/// Gives tiles by coordinate: a [`World`], a map of tiles in memory, or your own.
pub trait TileSource: Send + Sync {
    /// Reads, decodes or bakes a tile. `None` says that the place has no floor.
    fn load(&self, coord: TileCoord) -> Result<Option<Arc<Tile>>, SourceError>;

    /// Whether [`Self::load`] is worth calling. It runs on the caller's thread, so keep it quick.
    fn may_have(&self, _coord: TileCoord) -> bool {
        true
    }

    /// A source to use from now on, if this one is out of date. A streamer asks in the update after
    /// [`Streamer::reload`](crate::Streamer::reload), on the caller's thread.
    fn refreshed(&self) -> Result<Option<Arc<dyn TileSource>>, SourceError> {
        Ok(None)
    }

    /// The world that its tiles come from, if it passes on those of one. A streamer reads that
    /// world's corner graph once all its tiles are loaded.
    fn world(&self) -> Option<&World> {
        None
    }
}

impl TileSource for World {
    fn load(&self, coord: TileCoord) -> Result<Option<Arc<Tile>>, SourceError> {
        Ok(self.read_tile(coord)?.map(Arc::new))
    }

    fn may_have(&self, coord: TileCoord) -> bool {
        self.contains(coord)
    }

    fn refreshed(&self) -> Result<Option<Arc<dyn TileSource>>, SourceError> {
        let Some(new) = self.reopen()? else { return Ok(None) };
        SettingsMismatch::check(new.settings(), "old one", self.settings())
            .map_err(|mismatch| format!("the new world has other settings: its {mismatch}"))?;
        Ok(Some(Arc::new(new)))
    }

    fn world(&self) -> Option<&World> {
        Some(self)
    }
}

impl<S: BuildHasher + Send + Sync> TileSource for HashMap<TileCoord, Arc<Tile>, S> {
    fn load(&self, coord: TileCoord) -> Result<Option<Arc<Tile>>, SourceError> {
        Ok(self.get(&coord).cloned())
    }

    fn may_have(&self, coord: TileCoord) -> bool {
        self.contains_key(&coord)
    }
}

impl<T: TileSource + ?Sized> TileSource for Arc<T> {
    fn load(&self, coord: TileCoord) -> Result<Option<Arc<Tile>>, SourceError> {
        T::load(self, coord)
    }

    fn may_have(&self, coord: TileCoord) -> bool {
        T::may_have(self, coord)
    }

    fn refreshed(&self) -> Result<Option<Arc<dyn TileSource>>, SourceError> {
        T::refreshed(self)
    }

    fn world(&self) -> Option<&World> {
        T::world(self)
    }
}

/// Why a streamer could not load a tile.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum LoadError {
    /// The source gave an error.
    #[error(transparent)]
    Source(SourceError),
    /// The source was out of date and could not be reopened, so the tile stays as it was.
    #[error("the source cannot be reopened: {0}")]
    NotReopened(Arc<LoadError>),
    /// The source panicked, with this message.
    #[error("the source panicked: {0}")]
    Panicked(String),
    /// The source gave the tile of another place.
    #[error("the source gave tile {0} instead")]
    OtherTile(TileCoord),
    /// The mesh refused the tile.
    #[error(transparent)]
    Refused(MeshError),
    /// The world's corner graph could not be read. Every tile is loaded, and paths are only slower.
    #[error(transparent)]
    Index(WorldError),
    /// The tile needs this many bytes, which is more than the whole budget.
    #[error("it needs {0} bytes, more than the whole budget")]
    TooLarge(usize),
}
