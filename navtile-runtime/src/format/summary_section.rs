//! The section of a world file that holds the tiles' summaries and islands.
//!
//! It is cut into checksummed blocks, followed by an index of their offsets, so that a route reads
//! only the blocks that it crosses.

use std::sync::Arc;

use navtile_core::codec::{Reader, VERSION_2, write_varint};
use navtile_core::{DecodeError, TileCoord};

use super::sections::Tag;
use super::{Summary, World, WorldError};

const TILES_PER_BLOCK: usize = 32;

/// Keeps encoded summaries until the islands are known, which is only after the last tile.
#[derive(Default)]
pub struct SummaryEncoder {
    summaries: Vec<u8>,
    /// For each tile, the count of its island numbers and the length of its summary.
    sizes: Vec<[u32; 2]>,
}

impl SummaryEncoder {
    /// Adds the summary of the next tile, which will have `islands` island numbers.
    pub fn push(&mut self, summary: &Summary, span: u8, islands: usize) {
        let start = self.summaries.len();
        summary.write(&mut self.summaries, span);
        self.sizes.push([islands as u32, (self.summaries.len() - start) as u32]);
    }

    /// The bytes of each block, given the island numbers of all the tiles in order.
    pub fn into_blocks(self, islands: Vec<usize>) -> impl Iterator<Item = Vec<u8>> {
        let (mut islands, mut summaries) = (islands.into_iter(), self.summaries.into_iter());
        (0..self.sizes.len()).step_by(TILES_PER_BLOCK).map(move |first| {
            let mut block = Vec::new();
            for &[count, len] in self.sizes[first..].iter().take(TILES_PER_BLOCK) {
                block.extend(summaries.by_ref().take(len as usize));
                let islands = islands.by_ref().take(count as usize);
                islands.for_each(|island| write_varint(&mut block, island as u64));
            }
            block
        })
    }
}

/// What the file says of a tile as it was baked, without obstacles.
pub struct StoredSummary {
    pub summary: Arc<Summary>,
    /// The island of each component up to the last that has an entrance. Each later component is
    /// an island of its own.
    pub islands: Box<[u64]>,
}

/// Where the summary of a tile is.
#[derive(Clone, Copy)]
pub struct SummaryPlace {
    /// The tile's number in the directory.
    pub tile: usize,
    pub block: usize,
    /// Its position in that block.
    pub index: usize,
}

impl World {
    /// Finds a tile's summary, if the world has summaries.
    pub(crate) fn locate_summary(&self, coord: TileCoord) -> Option<SummaryPlace> {
        let (tile, _) = self.sections.find(Tag::SUMMARIES).and(self.directory.find(coord))?;
        Some(SummaryPlace { tile, block: tile / TILES_PER_BLOCK, index: tile % TILES_PER_BLOCK })
    }

    /// Whether the summaries are those of the tiles as they are read. In a file of version 1 they
    /// may describe floors that overlap within the climb, which reading makes one.
    pub(crate) fn has_exact_summaries(&self) -> bool {
        self.sections.version >= VERSION_2
    }

    /// Reads and verifies one block.
    pub(crate) fn read_summaries(&self, block: usize) -> Result<Vec<StoredSummary>, WorldError> {
        let blocks = self.tile_count().div_ceil(TILES_PER_BLOCK);
        let count = (self.tile_count() - block * TILES_PER_BLOCK).min(TILES_PER_BLOCK);
        let parse = |bytes: &[u8]| read_block(bytes, count, self.settings().span());
        self.sections.parse_block(Tag::SUMMARIES, block, blocks, parse)
    }
}

/// Decodes a block of `count` tiles.
pub fn read_block(bytes: &[u8], count: usize, span: u8) -> Result<Vec<StoredSummary>, DecodeError> {
    let mut reader = Reader::new(bytes);
    let read = |_| {
        let summary = Summary::read(&mut reader, span)?;
        let components =
            summary.entrances.iter().map(|entrance| u64::from(entrance.component) + 1).max();
        let islands =
            (0..components.unwrap_or(0)).map(|_| reader.varint()).collect::<Result<_, _>>()?;
        Ok(StoredSummary { summary: Arc::new(summary), islands })
    };
    let block = (0..count).map(read).collect::<Result<_, DecodeError>>()?;
    reader.rest().is_empty().then_some(block).ok_or(DecodeError::Invalid("length of a block"))
}
