//! Calls a source, on threads of its own or on the caller's.

use std::collections::VecDeque;
use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, Mutex};

use navtile_core::{Tile, TileCoord};

use super::source::{LoadError, SourceError, TileSource};
use crate::format::World;

pub type ReadResult = Result<Option<Arc<Tile>>, LoadError>;
type Results = Receiver<(TileCoord, ReadResult)>;

/// A tile for a thread to read. It brings its source along, since a reload can change the source.
struct ReadRequest {
    source: Arc<dyn TileSource>,
    coord: TileCoord,
}

/// A queue of requests for tiles, and of their results.
pub struct Readers {
    source: Arc<dyn TileSource>,
    /// The channels to and from the threads. Dropping them ends each thread after its present tile.
    /// The mutex is there only to make the streamer `Sync`.
    threads: Option<(Sender<ReadRequest>, Mutex<Results>)>,
    /// The requests that the caller's thread reads itself, because there is no other.
    unthreaded: VecDeque<TileCoord>,
    in_flight: usize,
}

impl Readers {
    pub fn new(source: Arc<dyn TileSource>, threads: usize) -> io::Result<Self> {
        let ((requests, inbox), (outbox, results)) = (channel(), channel());
        let inbox = Arc::new(Mutex::new(inbox));
        for _ in 0..threads {
            let (inbox, outbox) = (Arc::clone(&inbox), outbox.clone());
            std::thread::Builder::new().name("navtile-stream".into()).spawn(move || {
                let next = || inbox.lock().ok()?.recv().ok();
                std::iter::from_fn(next).all(|ReadRequest { source, coord }| {
                    outbox.send((coord, read(&*source, coord))).is_ok()
                })
            })?;
        }
        let threads = (threads > 0).then_some((requests, Mutex::new(results)));
        Ok(Self { source, threads, unthreaded: VecDeque::new(), in_flight: 0 })
    }

    pub fn in_flight(&self) -> usize {
        self.in_flight
    }

    pub fn has_threads(&self) -> bool {
        self.threads.is_some()
    }

    /// If the source panics here the answer is yes, so that loading the tile reports the failure.
    pub fn may_have(&self, coord: TileCoord) -> bool {
        catch_unwind(AssertUnwindSafe(|| self.source.may_have(coord))).unwrap_or(true)
    }

    pub fn world(&self) -> Option<&World> {
        self.source.world()
    }

    /// Makes later requests read the source's newest version.
    pub fn refresh(&mut self) -> Result<(), LoadError> {
        if let Some(source) = call_source(|| self.source.refreshed())? {
            self.source = source;
        }
        Ok(())
    }

    pub fn request(&mut self, coord: TileCoord) {
        self.in_flight += 1;
        let request = ReadRequest { source: Arc::clone(&self.source), coord };
        if self.threads.as_ref().is_none_or(|(requests, _)| requests.send(request).is_err()) {
            self.unthreaded.push_back(coord);
        }
    }

    /// A tile that was requested, if one is ready or the caller will `wait` for one.
    pub fn take(&mut self, wait: bool) -> Option<(TileCoord, ReadResult)> {
        let left = self.in_flight.checked_sub(1)?;
        let result = match self.unthreaded.pop_front() {
            Some(coord) => (coord, read(&*self.source, coord)),
            None => {
                let results = self.threads.as_mut()?.1.get_mut().ok()?;
                if wait { results.recv().ok()? } else { results.try_recv().ok()? }
            }
        };
        self.in_flight = left;
        Some(result)
    }
}

/// Loads one tile, and turns a panic or a tile with the wrong coordinate into an error.
fn read(source: &dyn TileSource, coord: TileCoord) -> ReadResult {
    match call_source(|| source.load(coord))? {
        Some(tile) if tile.coord() != coord => Err(LoadError::OtherTile(tile.coord())),
        tile => Ok(tile),
    }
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
