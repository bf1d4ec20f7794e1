//! One update of a streamer: it evicts tiles, requests tiles and inserts those that have been read,
//! and keeps to the budget throughout.

use std::sync::Arc;
use std::time::Instant;

use navtile_core::{Tile, TileCoord};

use super::Streamer;
use super::block::TileState;
use super::priority::Priority;
use super::readers::ReadResult;
use super::source::LoadError;
use crate::mesh::Mesh;
use crate::sizes::insert_in_each;

/// The most tiles that threads read ahead. It is bounded because requests cannot be reordered when
/// an interest moves.
const MAX_IN_FLIGHT: usize = 256;

impl Streamer {
    /// Does one frame's share of the work, or all of it if `until_settled`.
    pub(super) fn run_update(&mut self, meshes: &mut [Mesh], until_settled: bool) {
        let max_tiles = if until_settled { usize::MAX } else { self.options.tiles_per_update };
        let time = self.options.time_per_update.filter(|_| !until_settled);
        let clock = time.map(|time| (Instant::now(), time));
        self.report.loaded.clear();
        self.report.unloaded.clear();
        self.report.failed.clear();
        self.lowest_loaded = Priority::PINNED;

        self.follow_rebakes(meshes);
        self.drop_outdated(meshes);
        for _ in 0..max_tiles {
            let Some((Priority::UNWANTED, coord)) = self.residency.to_evict() else { break };
            self.unload(meshes, coord);
        }
        self.evict_to_budget(meshes);
        self.request(meshes);
        for _ in 0..max_tiles {
            let Some((coord, reading)) = self.readers.take(until_settled) else { break };
            self.receive(meshes, coord, reading);
            self.request(meshes);
            if clock.is_some_and(|(start, time)| start.elapsed() >= time) {
                break;
            }
        }
        // Reading the corner graph cannot be cut short, so an update with a time limit leaves it.
        if until_settled || (clock.is_none() && !self.report.loaded.is_empty()) {
            self.attach_corners(meshes);
        }
        // Islands are relabelled lazily. Doing it here spares the next query that work.
        meshes.iter().for_each(|mesh| drop(mesh.islands()));
        self.report.pending = self.residency.pending() + self.readers.in_flight();
        self.report.memory = self.budget.used(meshes);
    }

    /// Unloads the tiles that are to be reloaded, and marks any reads of them as outdated.
    fn drop_outdated(&mut self, meshes: &mut [Mesh]) {
        if !self.outdated.is_empty()
            && let Err(error) = self.readers.refresh().map_err(Arc::new)
        {
            let failure = |coord| (coord, LoadError::NotReopened(Arc::clone(&error)));
            self.report.failed.extend(self.outdated.drain(..).map(failure));
        }
        for (cost, mesh) in self.budget.corners.iter_mut().zip(&*meshes) {
            if !self.outdated.is_empty() && !cost.is_attached(mesh) {
                // The world may be a new one, whose corner graph is smaller or sound.
                cost.own = 0;
            }
        }
        while let Some(coord) = self.outdated.pop() {
            self.unload(meshes, coord);
            let state = match self.residency.get(coord).1 {
                TileState::Reading { reserved, .. } => {
                    TileState::Reading { reserved, is_outdated: true }
                }
                _ => TileState::Missing(None),
            };
            self.residency.set(coord, state);
        }
    }

    /// Asks for the most wanted tiles, as far as there is room for them.
    fn request(&mut self, meshes: &mut [Mesh]) {
        self.report.is_full = false;
        while let Some((priority, coord)) = self.residency.to_load() {
            // Tiles are read one by one until the size of one is known.
            let ahead = match self.readers.has_threads() && self.budget.estimate().is_some() {
                true => self.options.tiles_per_update.min(MAX_IN_FLIGHT),
                false => 1,
            };
            if self.readers.in_flight() >= ahead {
                return;
            }
            if !is_awaited(meshes, coord) && !self.readers.may_have(coord) {
                self.residency.set(coord, TileState::Unavailable);
                continue;
            }
            let (_, TileState::Missing(known)) = self.residency.get(coord) else { return };
            let bytes = known.or(self.budget.estimate()).unwrap_or(0);
            if known.is_some() && self.budget.need(bytes, true) > self.budget.limit {
                self.fail(coord, LoadError::TooLarge(self.budget.need(bytes, true)));
                continue;
            }
            let Some(reserved) = self.make_room(meshes, coord, priority, bytes) else {
                self.report.is_full = true;
                return;
            };
            self.budget.reserved += reserved;
            self.residency.set(coord, TileState::Reading { reserved, is_outdated: false });
            self.readers.request(coord);
        }
    }

    /// Inserts the tiles that have been read for a place, if it is still claimed and they fit.
    fn receive(&mut self, meshes: &mut [Mesh], coord: TileCoord, reading: ReadResult) {
        let (priority, state) = self.residency.get(coord);
        let TileState::Reading { reserved, is_outdated } = state else { return };
        self.budget.reserved -= reserved;
        let mut tiles = match reading {
            _ if is_outdated || priority == Priority::UNWANTED => {
                return self.residency.set(coord, TileState::Missing(None));
            }
            Err(error) => return self.fail_to_read(meshes, coord, error),
            Ok(tiles) => tiles,
        };
        for (tile, mesh) in tiles.iter_mut().zip(&*meshes) {
            if tile.is_none() && mesh.graph.is_unloaded(coord) {
                *tile = Some(Arc::new(Tile::empty(mesh.settings(), coord)));
            }
        }
        if tiles.iter().all(Option::is_none) {
            return self.residency.set(coord, TileState::Unavailable);
        }
        let bytes = self.budget.measure(tiles.iter().flatten().map(Arc::as_ref));
        if self.make_room(meshes, coord, priority, bytes).is_none() {
            return self.residency.set(coord, TileState::Missing(Some(bytes)));
        }
        if let Err(error) = insert_in_each(meshes, tiles) {
            return self.fail_to_read(meshes, coord, LoadError::Refused(error));
        }
        self.note_loaded(coord, bytes);
        self.evict_to_budget(meshes);
    }

    pub(super) fn note_loaded(&mut self, coord: TileCoord, bytes: usize) {
        self.budget.add(coord, bytes);
        self.residency.set(coord, TileState::Loaded(bytes));
        self.report.loaded.push(coord);
        self.lowest_loaded = self.lowest_loaded.max(self.residency.get(coord).0);
    }

    /// Reports that the source has no sound tile for a place. A re-baked place is loaded all the same.
    fn fail_to_read(&mut self, meshes: &mut [Mesh], coord: TileCoord, error: LoadError) {
        self.fail(coord, error);
        if meshes.iter().any(|mesh| mesh.rebaked(coord).is_some()) {
            meshes.iter_mut().for_each(|mesh| mesh.load_rebaked(coord));
            self.count_rebaked(meshes, coord);
            self.evict_to_budget(meshes);
        }
    }

    fn fail(&mut self, coord: TileCoord, error: LoadError) {
        self.residency.set(coord, TileState::Unavailable);
        self.report.failed.push((coord, error));
    }

    /// Unloads less wanted tiles until one of `bytes` fits, and gives the bytes to reserve for it.
    /// If unloading them all would not make room, it gives `None` and leaves them loaded.
    fn make_room(
        &mut self,
        meshes: &mut [Mesh],
        coord: TileCoord,
        priority: Priority,
        bytes: usize,
    ) -> Option<usize> {
        loop {
            let need = self.budget.need(bytes, self.budget.needs_page(coord));
            let excess = (self.budget.used(meshes) + need).saturating_sub(self.budget.limit);
            if excess == 0 {
                return Some(need);
            }
            if self.drop_corners(meshes) {
                continue;
            }
            let (_, least) = self.residency.to_evict().filter(|least| least.0 > priority)?;
            let (mut freed, mut count) = (0, 0);
            let is_enough = self.residency.less_wanted_than(priority).any(|coord| {
                (freed, count) = (freed + self.cost(meshes, coord).unwrap_or(0), count + 1);
                freed >= excess
            });
            // If they are all the loaded tiles, unloading them also frees every page.
            let is_all = count == self.residency.loaded();
            if !(is_enough || (is_all && self.budget.need(bytes, true) <= self.budget.limit)) {
                return None;
            }
            self.unload(meshes, least);
        }
    }

    /// Unloads the least wanted tiles while carving has the mesh over its budget.
    fn evict_to_budget(&mut self, meshes: &mut [Mesh]) {
        if self.budget.used(meshes) > self.budget.limit {
            self.drop_corners(meshes);
        }
        while self.budget.used(meshes) > self.budget.limit
            && let Some((_, coord)) = self.residency.to_evict()
        {
            self.unload(meshes, coord);
        }
    }

    /// The bytes of a loaded tile and of its carved copy.
    fn cost(&self, meshes: &[Mesh], coord: TileCoord) -> Option<usize> {
        let (_, TileState::Loaded(bytes)) = self.residency.get(coord) else { return None };
        Some(bytes + meshes.iter().map(|mesh| mesh.carved_bytes_at(coord)).sum::<usize>())
    }

    pub(super) fn unload(&mut self, meshes: &mut [Mesh], coord: TileCoord) {
        let (priority, TileState::Loaded(bytes)) = self.residency.get(coord) else { return };
        // Remembering the cost keeps a tile that does not fit from being read again and again.
        self.residency.set(coord, TileState::Missing(self.cost(meshes, coord)));
        self.budget.subtract(coord, bytes);
        meshes.iter_mut().for_each(|mesh| _ = mesh.remove_tile(coord));
        // A tile that came and went within this update is reported as neither.
        let new = if priority <= self.lowest_loaded { &self.report.loaded[..] } else { &[] };
        match new.iter().rposition(|&it| it == coord) {
            Some(index) => _ = self.report.loaded.remove(index),
            None => self.report.unloaded.push(coord),
        }
    }
}

/// Whether any size has a tile at `coord` that is not loaded.
pub(super) fn is_awaited(meshes: &[Mesh], coord: TileCoord) -> bool {
    meshes.iter().any(|mesh| mesh.graph.is_unloaded(coord))
}
