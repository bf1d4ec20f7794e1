//! Lays out the sections of a world file. `WorldWriter` checks the input and supplies what is derived.

use std::collections::BTreeSet;
use std::io::Write;

use navtile_core::codec::write_record;
use navtile_core::{Settings, Tile, TileCoord};

use super::directory::write_entry;
use super::sections::{SectionWriter, Tag};
use super::{IndexChoice, Shard, TileAreas, WorldError};

/// Writes tiles as they come, and the other sections at the end.
pub struct WorldEncoder<W: Write> {
    sections: SectionWriter<W>,
    directory: Vec<u8>,
    areas: TileAreas,
    /// A buffer that each tile's record reuses.
    record: Vec<u8>,
    previous: Option<TileCoord>,
}

impl<W: Write> WorldEncoder<W> {
    pub fn new(out: W, settings: &Settings) -> Result<Self, WorldError> {
        let sections = SectionWriter::new(out, settings)?;
        let (directory, areas, record) = Default::default();
        Ok(Self { sections, directory, areas, record, previous: None })
    }

    /// Writes a tile, which must be in range, have no overlapping paints and come after the previous one.
    pub fn add(&mut self, tile: &Tile) -> Result<(), WorldError> {
        self.record.clear();
        write_record(&mut self.record, tile);
        self.sections.write(&self.record)?;
        let previous = self.previous.replace(tile.coord());
        write_entry(&mut self.directory, previous, tile.coord(), self.record.len());
        self.areas.push(tile.areas(), 1);
        Ok(())
    }

    /// Writes the directory, the summaries, the areas, the off-mesh links' records, the shard's mark and the index.
    pub fn finish(
        self,
        summary_blocks: impl Iterator<Item = Vec<u8>>,
        links: &BTreeSet<Vec<u8>>,
        shard: Option<Shard>,
        index: IndexChoice,
    ) -> Result<W, WorldError> {
        let mut out = self.sections;
        out.end_section(Tag::TILES);
        out.write(&self.directory)?;
        out.end_section(Tag::DIRECTORY);
        out.write_blocks(Tag::SUMMARIES, summary_blocks)?;
        if let Some(areas) = self.areas.to_bytes() {
            out.write(&areas)?;
            out.end_section(Tag::AREAS);
        }
        if !links.is_empty() {
            links.iter().try_for_each(|record| out.write(record))?;
            out.end_section(Tag::LINKS);
        }
        if let Some(shard) = shard {
            out.write(&shard.to_bytes())?;
            out.end_section(Tag::PART);
        }
        match index {
            IndexChoice::Stored(index) => {
                out.write_blocks(Tag::LANDMARKS, index.landmark_blocks)?;
                if let Some(corners) = index.corners {
                    out.write(&corners)?;
                    out.end_section(Tag::CORNERS);
                }
            }
            IndexChoice::Absent => {}
            IndexChoice::LeftOut => out.end_section(Tag::NO_INDEX),
        }
        out.finish()
    }
}
