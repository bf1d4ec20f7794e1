//! Calls the source of each size, on threads of its own or on the caller's.

use std::collections::VecDeque;
use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, Mutex};

use navtile_core::{Tile, TileCoord};

use super::source::{LoadError, SourceError, TileSource};
use crate::format::World;

/// What each size has at one place.
pub type ReadResult = Result<Vec<Option<Arc<Tile>>>, LoadError>;
pub type Sources = Arc<[Arc<dyn TileSource>]>;
type Results = Receiver<(TileCoord, ReadResult)>;

/// A tile for a thread to read. It brings its sources along, since a reload can change them.
struct ReadRequest {
    sources: Sources,
    coord: TileCoord,
}

/// A queue of requests for tiles, and of their results.
pub struct Readers {
    sources: Sources,
    /// The channels to and from the threads. Dropping them ends each thread after its present tile.
    /// The mutex is there only to make the streamer `Sync`.
    threads: Option<(Sender<ReadRequest>, Mutex<Results>)>,
    /// The requests that the caller's thread reads itself, because there is no other.
    unthreaded: VecDeque<TileCoord>,
    in_flight: usize,
}

impl Readers {
    pub fn new(sources: Sources, threads: usize) -> io::Result<Self> {
        let ((requests, inbox), (outbox, results)) = (channel(), channel());
        let inbox = Arc::new(Mutex::new(inbox));
        for _ in 0..threads {
            let (inbox, outbox) = (Arc::clone(&inbox), outbox.clone());
            std::thread::Builder::new().name("navtile-stream".into()).spawn(move || {
                let next = || inbox.lock().ok()?.recv().ok();
                std::iter::from_fn(next).all(|ReadRequest { sources, coord }| {
                    outbox.send((coord, read(&sources, coord))).is_ok()
                })
            })?;
        }
        let threads = (threads > 0).then_some((requests, Mutex::new(results)));
        Ok(Self { sources, threads, unthreaded: VecDeque::new(), in_flight: 0 })
    }

    pub fn in_flight(&self) -> usize {
        self.in_flight
    }

    pub fn has_threads(&self) -> bool {
        self.threads.is_some()
    }

    /// If the source panics here the answer is yes, so that loading the tile reports the failure.
    pub fn may_have(&self, coord: TileCoord) -> bool {
        let may_have = || self.sources.iter().any(|source| source.may_have(coord));
        catch_unwind(AssertUnwindSafe(may_have)).unwrap_or(true)
    }

    pub fn size_count(&self) -> usize {
        self.sources.len()
    }

    pub fn world(&self, size: usize) -> Option<&World> {
        self.sources[size].world()
    }

    /// Makes later requests read the sources' newest versions.
    pub fn refresh(&mut self) -> Result<(), LoadError> {
        let newest = |old: &Arc<dyn TileSource>| {
            call_source(|| old.refreshed()).map(|new| new.unwrap_or_else(|| Arc::clone(old)))
        };
        self.sources = self.sources.iter().map(newest).collect::<Result<_, _>>()?;
        Ok(())
    }

    pub fn request(&mut self, coord: TileCoord) {
        self.in_flight += 1;
        let request = ReadRequest { sources: Arc::clone(&self.sources), coord };
        if self.threads.as_ref().is_none_or(|(requests, _)| requests.send(request).is_err()) {
            self.unthreaded.push_back(coord);
        }
    }

    /// A tile that was requested, if one is ready or the caller will `wait` for one.
    pub fn take(&mut self, wait: bool) -> Option<(TileCoord, ReadResult)> {
        let left = self.in_flight.checked_sub(1)?;
        let result = match self.unthreaded.pop_front() {
            Some(coord) => (coord, read(&self.sources, coord)),
            None => {
                let results = self.threads.as_mut()?.1.get_mut().ok()?;
                if wait { results.recv().ok()? } else { results.try_recv().ok()? }
            }
        };
        self.in_flight = left;
        Some(result)
    }
}

/// Loads the tiles of one place, and turns a panic or a tile with the wrong coordinate into an error.
fn read(sources: &Sources, coord: TileCoord) -> ReadResult {
    let load = |source: &Arc<dyn TileSource>| match call_source(|| source.load(coord))? {
        Some(tile) if tile.coord() != coord => Err(LoadError::OtherTile(tile.coord())),
        tile => Ok(tile),
    };
    sources.iter().map(load).collect()
}

/// Runs a source's code, and turns a panic into an error.
fn call_source<T>(call: impl FnOnce() -> Result<T, SourceError>) -> Result<T, LoadError> {
    match catch_unwind(AssertUnwindSafe(call)) {
        Ok(result) => result.map_err(LoadError::Source),
        Err(panic) => {
            let text = panic.downcast_ref::<String>().map(String::as_str);
            let text = text.or(panic.downcast_ref::<&str>().copied());
            Err(LoadError::Panicked(text.unwrap_or("no message").into()))
        }
    }
}
