//! A world file of which only some chunks have been fetched.
//!
//! WebAssembly cannot wait for a fetch. So a read that lacks a chunk fails and notes it, JavaScript
//! fetches it, and the read is tried again.

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use navtile::{WorldError, WorldSet};
use wasm_bindgen::prelude::*;

use crate::Result;
use crate::numbers::whole;
use crate::reply::{Address, reply};

/// A chunk holds a few dozen tiles.
const CHUNK_LEN: u64 = 16 << 10;

#[derive(Default)]
struct Chunks {
    fetched: BTreeMap<u64, Box<[u8]>>,
    /// Those that a read has lacked since JavaScript last asked.
    wanted: BTreeSet<u64>,
    /// Those that JavaScript is fetching.
    awaited: BTreeSet<u64>,
}

#[wasm_bindgen]
#[derive(Clone)]
pub struct RemoteFile {
    len: u64,
    chunks: Arc<Mutex<Chunks>>,
}

#[wasm_bindgen]
impl RemoteFile {
    #[wasm_bindgen(constructor)]
    pub fn new(len: f64) -> Result<RemoteFile> {
        Ok(Self { len: whole("file's size", len)?, chunks: Arc::default() })
    }

    /// A list of the start and the end of each range to fetch. Each must be answered by
    /// [`Self::supply`] or [`Self::abandon`].
    pub fn take_wanted(&self) -> Address {
        let Chunks { wanted, awaited, .. } = &mut *self.chunks();
        let numbers =
            Vec::from_iter(std::mem::take(wanted).into_iter().filter(|&it| awaited.insert(it)));
        let range = |run: &[u64]| {
            [run[0], run[run.len() - 1] + 1].map(|chunk| (chunk * CHUNK_LEN).min(self.len) as f64)
        };
        let runs = numbers.chunk_by(|a, b| a + 1 == *b);
        reply(|out| out.list(|out| runs.for_each(|run| out.numbers(range(run)))))
    }

    /// Takes whole chunks, of which the last may end with the file.
    pub fn supply(&self, start: f64, bytes: &[u8]) {
        let mut chunks = self.chunks();
        for (number, chunk) in (start as u64 / CHUNK_LEN..).zip(bytes.chunks(CHUNK_LEN as usize)) {
            chunks.awaited.remove(&number);
            chunks.fetched.insert(number, chunk.into());
        }
    }

    pub fn abandon(&self, start: f64, end: f64) {
        self.chunks().awaited.retain(|chunk| !(start..end).contains(&((chunk * CHUNK_LEN) as f64)));
    }
}

impl RemoteFile {
    /// Gives nothing while a chunk is lacking.
    pub(crate) fn open(&self) -> Result<Option<WorldSet>> {
        let file = self.clone();
        match WorldSet::from_reader(self.len, move |offset, bytes| file.read_at(offset, bytes)) {
            Err(error) if is_lack(&error) => Ok(None),
            result => Ok(Some(result?)),
        }
    }

    /// Forgets all chunks if they take more than `limit` bytes.
    pub(crate) fn trim(&self, limit: usize) {
        let fetched = &mut self.chunks().fetched;
        if fetched.len() as u64 * CHUNK_LEN > limit as u64 {
            fetched.clear();
        }
    }

    fn chunks(&self) -> MutexGuard<'_, Chunks> {
        self.chunks.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn read_at(&self, offset: u64, mut bytes: &mut [u8]) -> io::Result<()> {
        let Chunks { fetched, wanted, .. } = &mut *self.chunks();
        let numbers = offset / CHUNK_LEN..(offset + bytes.len() as u64).div_ceil(CHUNK_LEN);
        let mut lacking = numbers.clone().filter(|it| !fetched.contains_key(it)).peekable();
        if lacking.peek().is_some() {
            wanted.extend(lacking);
            return Err(io::ErrorKind::WouldBlock.into());
        }
        for (number, chunk) in fetched.range(numbers) {
            let skipped = offset.saturating_sub(number * CHUNK_LEN) as usize;
            io::Write::write(&mut bytes, chunk.get(skipped..).unwrap_or_default())?;
        }
        if bytes.is_empty() { Ok(()) } else { Err(io::ErrorKind::UnexpectedEof.into()) }
    }
}

/// Whether a read has failed only because a chunk has not come yet.
pub fn is_lack(error: &WorldError) -> bool {
    match error {
        WorldError::Io(cause) | WorldError::UnreadableTile { cause, .. } => {
            cause.kind() == io::ErrorKind::WouldBlock
        }
        WorldError::InSize { cause, .. } => is_lack(cause),
        _ => false,
    }
}
