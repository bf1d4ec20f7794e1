//! Streams the tiles of a remote file into a mesh.

use std::collections::BTreeSet;
use std::rc::Rc;

use navtile::{Interest, LoadError, MeshSet, StreamOptions, Streamer, TileCoord};
use wasm_bindgen::prelude::*;

use crate::Result;
use crate::mesh::Mesh;
use crate::numbers::{groups, whole};
use crate::remote::{RemoteFile, is_lack};
use crate::reply::{Address, reply};

#[wasm_bindgen]
pub struct Stream {
    file: RemoteFile,
    mesh: Mesh,
    streamer: Streamer,
    /// The most bytes of the file that are kept once no tile waits for any.
    cache_limit: usize,
    /// The tiles that have failed only because a chunk had not come.
    waiting: BTreeSet<TileCoord>,
    errors: Vec<String>,
}

#[wasm_bindgen]
impl Stream {
    /// Gives nothing until the file has the chunks that list its tiles.
    pub fn open(
        file: &RemoteFile,
        memory: Option<f64>,
        hysteresis: Option<f64>,
        tiles_per_update: Option<f64>,
    ) -> Result<Option<Stream>> {
        let defaults = StreamOptions::default();
        let options = StreamOptions {
            memory: memory.map_or(Ok(defaults.memory), |it| whole("memory", it))?,
            hysteresis: hysteresis.map_or(Ok(defaults.hysteresis), |it| whole("hysteresis", it))?,
            tiles_per_update: tiles_per_update
                .map_or(Ok(defaults.tiles_per_update), |it| whole("number of tiles", it))?,
            ..defaults
        };
        let Some(worlds) = file.open()? else { return Ok(None) };
        Ok(Some(Self {
            file: file.clone(),
            mesh: MeshSet::for_worlds(&worlds).into(),
            streamer: Streamer::for_sizes(&worlds, &options)?,
            cache_limit: options.memory / 4,
            waiting: BTreeSet::new(),
            errors: Vec::new(),
        }))
    }

    pub fn mesh(&self) -> Mesh {
        Mesh(Rc::clone(&self.mesh.0))
    }

    /// Tries the waiting tiles again in the next update.
    pub fn retry(&mut self) {
        std::mem::take(&mut self.waiting).into_iter().for_each(|it| self.streamer.reload(it));
    }

    /// Each interest is a position and a radius. It gives how many tiles are pending, whether the
    /// budget is full, the memory, whether there are errors, and lists of the tiles that came and went.
    pub fn update(&mut self, interests: &[f64], until_settled: bool) -> Result<Address> {
        let interests = groups("interests", interests)?.iter();
        let interests =
            Vec::from_iter(interests.map(|&[x, y, z, it]| Interest::new([x, y, z], it)));
        let meshes = &mut *self.mesh.0.borrow_mut();
        let report = match until_settled {
            true => self.streamer.settle_sizes(meshes, &interests)?,
            false => self.streamer.update_sizes(meshes, &interests)?,
        };
        report.loaded.iter().for_each(|coord| _ = self.waiting.remove(coord));
        for (coord, error) in &report.failed {
            let cause = match error {
                LoadError::Source(cause) => cause.downcast_ref(),
                LoadError::Index(cause) => Some(cause),
                _ => None,
            };
            match cause.is_some_and(is_lack) {
                true => _ = self.waiting.insert(*coord),
                false => self.errors.push(format!("tile {coord}: {error}")),
            }
        }
        let pending = report.pending + self.waiting.len();
        if self.waiting.is_empty() && (pending == 0 || report.is_full) {
            self.file.trim(self.cache_limit);
        }
        Ok(reply(|out| {
            out.numbers([pending as f64, report.is_full.into(), report.memory as f64]);
            out.numbers([self.errors.len() as f64]);
            out.tiles(&report.loaded);
            out.tiles(&report.unloaded);
        }))
    }

    pub fn take_errors(&mut self) -> Vec<String> {
        std::mem::take(&mut self.errors)
    }
}
