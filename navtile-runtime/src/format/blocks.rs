//! Sections that are read a piece at a time: checksummed blocks end to end, and then their offsets.

use std::io::Write;

use navtile_core::DecodeError;
use navtile_core::codec::Reader;

use super::WorldError;
use super::sections::{SectionWriter, Sections, Tag};

impl<W: Write> SectionWriter<W> {
    /// Writes a whole section of blocks.
    pub fn write_blocks(
        &mut self,
        tag: Tag,
        blocks: impl IntoIterator<Item = Vec<u8>>,
    ) -> Result<(), WorldError> {
        let (mut offsets, mut end) = (vec![0; 8], 0);
        for mut block in blocks {
            block.extend(crc32fast::hash(&block).to_le_bytes());
            end += block.len() as u64;
            offsets.extend(end.to_le_bytes());
            self.write(&block)?;
        }
        self.write(&offsets)?;
        self.end_section(tag);
        Ok(())
    }
}

impl Sections {
    /// What `parse` makes of one block, verified, of a section that has `count` of them.
    pub fn parse_block<T>(
        &self,
        tag: Tag,
        number: usize,
        count: usize,
        parse: impl FnOnce(&[u8]) -> Result<T, DecodeError>,
    ) -> Result<T, WorldError> {
        let range = &self.require(tag)?.range;
        let damaged = |cause| WorldError::damaged(tag, cause);
        let misplaced = || damaged(DecodeError::Invalid("place of a block"));
        let offsets_len = 8 * (count as u64 + 1);
        let blocks_len =
            (range.end - range.start).checked_sub(offsets_len).ok_or_else(misplaced)?;
        let row = range.start + blocks_len + 8 * number as u64;
        let row = self.source.read(row..row + 16)?;
        let mut row = Reader::new(&row);
        let mut offset = || row.array().map(u64::from_le_bytes).map_err(damaged);
        let (start, end) = (offset()?, offset()?);
        if start > end || end > blocks_len {
            return Err(misplaced());
        }
        let bytes = self.source.read(range.start + start..range.start + end)?;
        let (bytes, checksum) = bytes.split_last_chunk().ok_or_else(misplaced)?;
        if crc32fast::hash(bytes) != u32::from_le_bytes(*checksum) {
            return Err(damaged(DecodeError::Checksum));
        }
        parse(bytes).map_err(damaged)
    }
}
