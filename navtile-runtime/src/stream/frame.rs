//! One update: unloads, asks for tiles and links them, and keeps to the budget throughout.

use std::sync::Arc;
use std::time::Instant;

use navtile_core::{Tile, TileCoord};

use super::Streamer;
use super::block::State;
use super::budget::Budget;
use super::rank::Rank;
use super::readers::Reading;
use super::source::LoadError;
use crate::mesh::Mesh;

/// The most tiles that threads read ahead, as what is asked for cannot be reordered.
const MAX_IN_FLIGHT: usize = 256;

impl Streamer {
    pub(super) fn work(&mut self, mesh: &mut Mesh, to_the_end: bool) {
        let most = if to_the_end { usize::MAX } else { self.options.tiles_per_update };
        let time = self.options.time_per_update.filter(|_| !to_the_end);
        let clock = time.map(|time| (Instant::now(), time));
        self.report.loaded.clear();
        self.report.unloaded.clear();
        self.report.failed.clear();
        self.least_new = Rank::PINNED;

        self.drop_outdated(mesh);
        for _ in 0..most {
            let Some((Rank::UNWANTED, coord)) = self.ledger.least() else { break };
            self.unload(mesh, coord);
        }
        self.shrink(mesh);
        self.request(mesh);
        for _ in 0..most {
            let Some((coord, reading)) = self.readers.take(to_the_end) else { break };
            self.receive(mesh, coord, reading);
            self.request(mesh);
            if clock.is_some_and(|(start, time)| start.elapsed() >= time) {
                break;
            }
        }
        // Otherwise the next query would inherit this work.
        drop(mesh.islands());
        self.report.pending = self.ledger.pending() + self.readers.in_flight();
        self.report.memory = self.budget.used(mesh);
    }

    fn drop_outdated(&mut self, mesh: &mut Mesh) {
        while let Some(coord) = self.outdated.pop() {
            self.unload(mesh, coord);
            let state = match self.ledger.get(coord).1 {
                State::Reading { reserved, .. } => State::Reading { reserved, is_outdated: true },
                _ => State::Missing(None),
            };
            self.ledger.set(coord, state);
        }
    }

    /// Asks for the most wanted tiles, as far as there is room for them.
    fn request(&mut self, mesh: &mut Mesh) {
        self.report.is_full = false;
        while let Some((rank, coord)) = self.ledger.next() {
            // Tiles are read one by one until the size of one is known.
            let ahead = match self.readers.has_threads() && self.budget.guess().is_some() {
                true => self.options.tiles_per_update.min(MAX_IN_FLIGHT),
                false => 1,
            };
            if self.readers.in_flight() >= ahead {
                return;
            }
            if !mesh.graph.lacks(coord) && !self.readers.may_have(coord) {
                self.ledger.set(coord, State::Closed);
                continue;
            }
            let (_, State::Missing(known)) = self.ledger.get(coord) else { return };
            let bytes = known.or(self.budget.guess()).unwrap_or(0);
            if known.is_some() && Budget::need(bytes, true) > self.budget.limit {
                self.fail(coord, LoadError::TooLarge(Budget::need(bytes, true)));
                continue;
            }
            let Some(reserved) = self.make_room(mesh, coord, rank, bytes) else {
                self.report.is_full = true;
                return;
            };
            self.budget.reserved += reserved;
            self.ledger.set(coord, State::Reading { reserved, is_outdated: false });
            self.readers.request(coord);
        }
    }

    fn receive(&mut self, mesh: &mut Mesh, coord: TileCoord, reading: Reading) {
        let (rank, state) = self.ledger.get(coord);
        let State::Reading { reserved, is_outdated } = state else { return };
        self.budget.reserved -= reserved;
        let tile = match reading {
            _ if is_outdated || rank == Rank::UNWANTED => {
                return self.ledger.set(coord, State::Missing(None));
            }
            Err(error) => return self.fail(coord, error),
            Ok(Some(tile)) => tile,
            Ok(None) if mesh.graph.lacks(coord) => Arc::new(Tile::empty(mesh.settings(), coord)),
            Ok(None) => return self.ledger.set(coord, State::Closed),
        };
        let bytes = self.budget.weigh(&tile);
        if self.make_room(mesh, coord, rank, bytes).is_none() {
            return self.ledger.set(coord, State::Missing(Some(bytes)));
        }
        if let Err(error) = mesh.insert_tile(tile) {
            return self.fail(coord, LoadError::Refused(error));
        }
        self.budget.add(coord, bytes);
        self.ledger.set(coord, State::Loaded(bytes));
        self.report.loaded.push(coord);
        self.least_new = self.least_new.max(rank);
        self.shrink(mesh);
    }

    fn fail(&mut self, coord: TileCoord, error: LoadError) {
        self.ledger.set(coord, State::Closed);
        self.report.failed.push((coord, error));
    }

    /// Unloads less wanted tiles until one of `bytes` fits, and gives what it then needs. If they
    /// are too few, they stay.
    fn make_room(
        &mut self,
        mesh: &mut Mesh,
        coord: TileCoord,
        rank: Rank,
        bytes: usize,
    ) -> Option<usize> {
        loop {
            let need = Budget::need(bytes, self.budget.is_alone(coord));
            let excess = (self.budget.used(mesh) + need).saturating_sub(self.budget.limit);
            if excess == 0 {
                return Some(need);
            }
            let (_, least) = self.ledger.least().filter(|least| least.0 > rank)?;
            let (mut freed, mut count) = (0, 0);
            let is_enough = self.ledger.lesser(rank).any(|coord| {
                (freed, count) = (freed + self.cost(mesh, coord).unwrap_or(0), count + 1);
                freed >= excess
            });
            // With nothing else loaded, their pages go too.
            let is_all = count == self.ledger.loaded();
            if !(is_enough || (is_all && Budget::need(bytes, true) <= self.budget.limit)) {
                return None;
            }
            self.unload(mesh, least);
        }
    }

    /// Unloads the least wanted tiles while carving has the mesh over its budget.
    fn shrink(&mut self, mesh: &mut Mesh) {
        while self.budget.used(mesh) > self.budget.limit
            && let Some((_, coord)) = self.ledger.least()
        {
            self.unload(mesh, coord);
        }
    }

    /// Of a loaded tile, with its carved copy.
    fn cost(&self, mesh: &Mesh, coord: TileCoord) -> Option<usize> {
        let (_, State::Loaded(bytes)) = self.ledger.get(coord) else { return None };
        Some(bytes + mesh.carved_bytes_at(coord))
    }

    fn unload(&mut self, mesh: &mut Mesh, coord: TileCoord) {
        let (rank, State::Loaded(bytes)) = self.ledger.get(coord) else { return };
        // Remembering the cost keeps a tile that does not fit from being read again and again.
        self.ledger.set(coord, State::Missing(self.cost(mesh, coord)));
        self.budget.subtract(coord, bytes);
        mesh.remove_tile(coord);
        let new = if rank <= self.least_new { &self.report.loaded[..] } else { &[] };
        match new.iter().rposition(|&it| it == coord) {
            Some(place) => _ = self.report.loaded.remove(place),
            None => self.report.unloaded.push(coord),
        }
    }
}
