//! The section of a world file that tells which areas each tile has.
//!
//! With it a filtered route reads only the tiles in which its filter tells one area from another.

use navtile_core::codec::{Reader, VERSION_2, write_varint};
use navtile_core::{Area, AreaSet, DecodeError};
use rustc_hash::FxHashMap;

use super::sections::Tag;
use super::{World, WorldError};

/// The areas of every tile, in the directory's order.
#[derive(Debug, Default)]
pub struct TileAreas {
    /// The different sets, in order of first use.
    sets: Vec<AreaSet>,
    numbers: FxHashMap<AreaSet, u32>,
    runs: Vec<Run>,
}

/// Tiles in a row that have the same areas.
#[derive(Clone, Copy, Debug)]
struct Run {
    /// The number of the tile after its last.
    end: usize,
    set: u32,
}

impl TileAreas {
    /// Adds `count` tiles that all have these areas.
    pub fn push(&mut self, areas: AreaSet, count: usize) {
        let set = *self.numbers.entry(areas).or_insert_with(|| {
            self.sets.push(areas);
            self.sets.len() as u32 - 1
        });
        let end = self.tile_count().saturating_add(count);
        self.runs.pop_if(|last| last.set == set);
        self.runs.push(Run { end, set });
    }

    fn tile_count(&self) -> usize {
        self.runs.last().map_or(0, |run| run.end)
    }

    /// The different sets of areas that tiles have.
    pub fn sets(&self) -> &[AreaSet] {
        &self.sets
    }

    /// Which of [`Self::sets`] the tile with this number in the directory has.
    pub fn set_of(&self, tile: usize) -> usize {
        self.runs[self.runs.partition_point(|run| run.end <= tile)].set as usize
    }

    /// The bytes of the section. A world of plain ground has none.
    pub fn to_bytes(&self) -> Option<Vec<u8>> {
        if self.sets.iter().all(|set| set.iter().eq([Area::GROUND])) {
            return None;
        }
        let (mut out, mut start, mut known) = (Vec::new(), 0, 0);
        for run in &self.runs {
            write_varint(&mut out, (run.end - start) as u64);
            write_varint(&mut out, run.set.into());
            if run.set == known {
                let areas = self.sets[run.set as usize];
                out.push((areas.iter().count() - 1) as u8);
                out.extend(areas.iter().map(|area| area.0));
                known += 1;
            }
            start = run.end;
        }
        Some(out)
    }

    fn from_bytes(bytes: &[u8], tiles: usize) -> Result<Self, DecodeError> {
        let invalid = || DecodeError::Invalid("run of tiles");
        let (mut reader, mut all) = (Reader::new(bytes), Self::default());
        while !reader.rest().is_empty() {
            let count = usize::try_from(reader.varint()?).map_err(|_| invalid())?;
            let set = usize::try_from(reader.varint()?).map_err(|_| invalid())?;
            let areas = if set == all.sets.len() {
                let [last] = reader.array()?;
                let area = |_| reader.array().map(|[area]| Area(area));
                (0..=last).map(area).collect::<Result<_, _>>()?
            } else {
                *all.sets.get(set).ok_or_else(invalid)?
            };
            all.push(areas, count);
        }
        (all.tile_count() == tiles).then_some(all).ok_or_else(invalid)
    }
}

impl World {
    /// The areas of the tiles. A file of version 1 does not tell them, nor one without summaries.
    pub(crate) fn read_tile_areas(&self) -> Result<Option<TileAreas>, WorldError> {
        if self.sections.version < VERSION_2 || self.sections.find(Tag::SUMMARIES).is_none() {
            return Ok(None);
        }
        let parse = |bytes: &[u8]| TileAreas::from_bytes(bytes, self.tile_count());
        Ok(Some(self.sections.parse(Tag::AREAS, parse)?.unwrap_or_else(|| {
            let mut plain = TileAreas::default();
            plain.push(AreaSet::from_iter([Area::GROUND]), self.tile_count());
            plain
        })))
    }
}
