//! The section of tile summaries, which long routes read a block at a time.

use std::collections::{BTreeMap, VecDeque};
use std::io::Write;
use std::sync::Arc;

use navtile_core::codec::{Reader, write_varint};
use navtile_core::{DecodeError, Side, Tile, TileCoord};

use super::sections::{SectionWriter, Tag};
use super::{World, WorldError};
use crate::hierarchy::summary::{Summary, doors};
use crate::query::Query;

pub(super) const TAG: Tag = Tag(*b"rout");
const TILES_PER_BLOCK: usize = 32;

/// Summarises each tile once its four neighbours are known, and so holds two rows of tiles.
#[derive(Default)]
pub(super) struct SummaryWriter {
    /// Each with the node of its first component, once it has been summarised.
    window: BTreeMap<TileCoord, (Arc<Tile>, usize)>,
    waiting: VecDeque<TileCoord>,
    summaries: Vec<u8>,
    /// For each tile, its count of nodes and the length of its summary.
    sizes: Vec<[u32; 2]>,
    /// A forest of the components up to each tile's last with a door. Parents come first.
    parents: Vec<usize>,
    /// Without one, detours are left at zero.
    query: Option<Box<Query>>,
}

impl SummaryWriter {
    pub fn measuring() -> Self {
        Self { query: Some(Box::default()), ..Self::default() }
    }

    /// Takes the stored tiles in ascending order.
    pub fn add(&mut self, tile: Tile) {
        let coord = tile.coord();
        self.window.insert(coord, (Arc::new(tile), 0));
        self.waiting.push_back(coord);
        while self.waiting.front().is_some_and(|it| it.neighbour(Side::PosZ) <= coord) {
            self.summarise_next();
        }
    }

    fn summarise_next(&mut self) -> Option<()> {
        let coord = self.waiting.pop_front()?;
        let (entry, first) = (self.window.get_mut(&coord)?, self.parents.len());
        entry.1 = first;
        let (tile, mut all) = (Arc::clone(&entry.0), Vec::new());
        for side in Side::ALL {
            let Some((other, theirs)) = self.window.get(&coord.neighbour(side)) else { continue };
            for [door, twin] in doors(&tile, side, other) {
                let node = first + door.component as usize;
                self.parents.extend(self.parents.len()..=node);
                if other.coord() < coord {
                    let ends = [node, theirs + twin.component as usize];
                    let [a, b] = ends.map(|node| root(&mut self.parents, node));
                    self.parents[a.max(b)] = a.min(b);
                }
                all.push(door);
            }
        }
        let start = self.summaries.len();
        let summary = match &mut self.query {
            Some(query) => Summary::new(&tile, all, query),
            None => Summary::unmeasured(all),
        };
        summary.write(&mut self.summaries, tile.settings().span());
        self.sizes.push([self.parents.len() - first, self.summaries.len() - start].map(|n| n as _));
        while *self.window.first_key_value()?.0 <= coord.neighbour(Side::NegZ) {
            self.window.pop_first();
        }
        Some(())
    }

    pub fn finish(self, out: &mut SectionWriter<impl Write>) -> Result<(), WorldError> {
        let (mut index, mut end) = (vec![0; 8], 0);
        self.for_each_block(|_, block| {
            end += block.len() as u64;
            index.extend(end.to_le_bytes());
            out.write(block)
        })?;
        out.write(&index)?;
        out.end_section(TAG);
        Ok(())
    }

    /// Gives each block's number and bytes.
    fn for_each_block(
        mut self,
        mut each: impl FnMut(usize, &[u8]) -> Result<(), WorldError>,
    ) -> Result<(), WorldError> {
        while self.summarise_next().is_some() {}
        let (mut islands, mut count) = (self.parents, 0..);
        for node in 0..islands.len() {
            let parent = islands[node];
            islands[node] =
                if parent == node { count.next().unwrap_or(0) } else { islands[parent] };
        }
        let (mut islands, mut summaries) = (islands.into_iter(), self.summaries.into_iter());
        let mut block = Vec::new();
        for (number, sizes) in self.sizes.chunks(TILES_PER_BLOCK).enumerate() {
            block.clear();
            for &[nodes, len] in sizes {
                block.extend(summaries.by_ref().take(len as usize));
                let islands = islands.by_ref().take(nodes as usize);
                islands.for_each(|island| write_varint(&mut block, island as u64));
            }
            block.extend(crc32fast::hash(&block).to_le_bytes());
            each(number, &block)?;
        }
        Ok(())
    }
}

fn root(parents: &mut [usize], mut node: usize) -> usize {
    while parents[node] != node {
        parents[node] = parents[parents[node]];
        node = parents[node];
    }
    node
}

/// A tile as it was baked.
pub(crate) struct Stored {
    pub summary: Arc<Summary>,
    /// For each component up to the last with a door. The others are islands of their own.
    pub islands: Box<[u64]>,
}

impl World {
    /// The block that has a tile's summary and its place there, if the world has summaries.
    pub(crate) fn summary_place(&self, coord: TileCoord) -> Option<(usize, usize)> {
        let number = self.sections.find(TAG).and(self.directory.number(coord))?;
        Some((number / TILES_PER_BLOCK, number % TILES_PER_BLOCK))
    }

    pub(crate) fn read_summaries(&self, block: usize) -> Result<Vec<Stored>, WorldError> {
        let (range, source) = (&self.sections.require(TAG)?.range, &self.sections.source);
        let damaged = |cause| WorldError::damaged(TAG, cause);
        let misplaced = || damaged(DecodeError::Invalid("place of a block"));
        let index_len = 8 * (self.tile_count().div_ceil(TILES_PER_BLOCK) as u64 + 1);
        let blocks_len = (range.end - range.start).checked_sub(index_len).ok_or_else(misplaced)?;
        let row = range.start + blocks_len + 8 * block as u64;
        let row = source.read(row..row + 16)?;
        let mut row = Reader::new(&row);
        let mut offset = || row.array().map(u64::from_le_bytes).map_err(damaged);
        let (start, end) = (offset()?, offset()?);
        if start > end || end > blocks_len {
            return Err(misplaced());
        }
        let bytes = source.read(range.start + start..range.start + end)?;
        let count = (self.tile_count() - block * TILES_PER_BLOCK).min(TILES_PER_BLOCK);
        read_block(&bytes, count, self.settings().span()).map_err(damaged)
    }

    /// Holds the stored doors and islands against those that `derived` found in the tiles.
    /// Detours are estimates, and any will do.
    pub(super) fn check_summaries(&self, derived: SummaryWriter) -> Result<(), WorldError> {
        if self.sections.find(TAG).is_none() {
            return Ok(());
        }
        let mut coords = self.coords();
        derived.for_each_block(|number, bytes| {
            let stored = self.read_summaries(number)?;
            let derived = read_block(bytes, stored.len(), self.settings().span())
                .map_err(|cause| WorldError::damaged(TAG, cause))?;
            for ((stored, derived), coord) in stored.iter().zip(derived).zip(&mut coords) {
                if stored.summary.doors != derived.summary.doors
                    || stored.islands != derived.islands
                {
                    let place = format!("{TAG}, at tile {coord},");
                    return Err(WorldError::damaged(place, DecodeError::Invalid("summary")));
                }
            }
            Ok(())
        })
    }
}

fn read_block(bytes: &[u8], count: usize, span: u8) -> Result<Vec<Stored>, DecodeError> {
    let (bytes, checksum) = bytes.split_last_chunk().ok_or(DecodeError::Truncated)?;
    if crc32fast::hash(bytes) != u32::from_le_bytes(*checksum) {
        return Err(DecodeError::Checksum);
    }
    let mut reader = Reader::new(bytes);
    let read = |_| {
        let summary = Summary::read(&mut reader, span)?;
        let nodes = summary.doors.iter().map(|door| u64::from(door.component) + 1).max();
        let islands = (0..nodes.unwrap_or(0)).map(|_| reader.varint()).collect::<Result<_, _>>()?;
        Ok(Stored { summary: Arc::new(summary), islands })
    };
    let block = (0..count).map(read).collect::<Result<_, DecodeError>>()?;
    reader.rest().is_empty().then_some(block).ok_or(DecodeError::Invalid("length of a block"))
}
