//! The sections of a world file that hold the search's index.
//!
//! The landmarks' section has a block that describes the survey, and then a block of rows for each
//! tile, so that a tile's rows are read with it and no others are. The corner graph is of use
//! only beside all the tiles, so its section is read whole.

use std::ops::RangeInclusive;

use navtile_core::codec::{Reader, write_floats};
use navtile_core::{DecodeError, StoredRows, StoredSurvey, Tile};
use xxhash_rust::xxh3::Xxh3;

use super::edges::{StoredEdges, read_edges, write_edges};
use super::rows::{read_rows, write_rows};
use super::{Tag, World, WorldError, link_record};
use crate::graph::{CornerGraph, Distances, OffMeshLink};

/// Names the way in which a survey chooses and measures. `World::check` repeats the survey, so this
/// must grow whenever a release would give a world another index. One of another method is not used.
const METHOD: u8 = 1;

/// The units of distance that are allowed, in sub-steps. No estimate overflows with them.
const UNITS: RangeInclusive<f64> = 1e-6..=1e12;

/// A world's index, encoded.
pub struct EncodedIndex {
    pub landmark_blocks: Vec<Vec<u8>>,
    pub corners: Option<Vec<u8>>,
}

/// What a file holds of its corner graph.
pub enum StoredCorners {
    Edges(StoredEdges),
    /// The world is small, so its graph has wedges too, and all of it is quick to build.
    ToBeBuilt,
}

/// What a file says of its index.
pub enum IndexChoice {
    Stored(EncodedIndex),
    /// The world is too small or too large to have one stored, or is only a part.
    Absent,
    /// Its writer was told to leave the index out, and so loading builds none either.
    LeftOut,
}

impl EncodedIndex {
    /// Encodes the rows of each tile in order. `content` is a hash of what was surveyed.
    pub fn new<'a>(
        content: u64,
        unit: f64,
        tiles: impl Iterator<Item = &'a [Distances]>,
        corners: Option<&CornerGraph>,
    ) -> Option<Self> {
        let (mut blocks, mut id) = (vec![vec![METHOD]], Xxh3::with_seed(content));
        for rows in tiles {
            let mut block = Vec::new();
            write_rows(&mut block, rows);
            id.update(&block);
            blocks.push(block);
        }
        blocks[0].extend(id.digest().to_le_bytes());
        write_floats(&mut blocks[0], [unit]);
        let corners = corners
            .and_then(|it| if it.wedges.is_some() { Some(Vec::new()) } else { write_edges(it) });
        UNITS.contains(&unit).then_some(Self { landmark_blocks: blocks, corners })
    }
}

/// A hash of a world's off-mesh links.
pub fn hash_links(links: &[OffMeshLink]) -> u64 {
    let mut hash = Xxh3::new();
    links.iter().for_each(|link| hash.update(&link_record(link)));
    hash.digest()
}

fn read_survey(bytes: &[u8], links: u64) -> Result<Option<StoredSurvey>, DecodeError> {
    let mut reader = Reader::new(bytes);
    if reader.array()? != [METHOD] {
        return Ok(None);
    }
    let (id, [unit]) = (u64::from_le_bytes(reader.array()?), reader.floats()?);
    if !UNITS.contains(&unit) || !reader.rest().is_empty() {
        return Err(DecodeError::Invalid("unit of the distances"));
    }
    Ok(Some(StoredSurvey { id, unit, links }))
}

impl World {
    /// Leaves the search's index out of all that is loaded or streamed from this world, to save
    /// memory. Paths stay the same, and long ones take several times longer to find.
    #[must_use]
    pub fn without_index(self) -> Self {
        Self { ignores_index: true, ..self }
    }

    /// The bytes of the file that hold the search's index, or 0 if it has none.
    pub fn index_byte_len(&self) -> u64 {
        let sections = [Tag::LANDMARKS, Tag::CORNERS].map(|tag| self.sections.find(tag));
        sections.into_iter().flatten().map(|it| it.range.end - it.range.start).sum()
    }

    /// Whether its writer or its user has asked for no index.
    pub(crate) fn is_without_index(&self) -> bool {
        self.ignores_index || self.sections.find(Tag::NO_INDEX).is_some()
    }

    /// The survey that the file holds. It is read when first needed, so that a world whose index is
    /// damaged can still be opened and written afresh.
    pub(crate) fn stored_survey(&self) -> Result<Option<StoredSurvey>, WorldError> {
        if let Some(&known) = self.survey.get() {
            return Ok(known);
        }
        let parse = |bytes: &[u8]| read_survey(bytes, hash_links(&self.links));
        let section = self.sections.find(Tag::LANDMARKS);
        let survey = section.map(|_| self.parse_landmarks(0, parse)).transpose()?.flatten();
        Ok(*self.survey.get_or_init(|| survey))
    }

    /// Gives a tile its rows, if the world has any. `number` tiles come before it.
    pub(super) fn attach_rows(&self, tile: &mut Tile, number: usize) -> Result<(), WorldError> {
        if !self.ignores_index
            && let Some(survey) = self.stored_survey()?
        {
            let rows = self.parse_landmarks(number + 1, |it| read_rows(it, tile.fans().into()))?;
            tile.attach_rows(StoredRows { survey, rows });
        }
        Ok(())
    }

    /// Reads the corner graph that goes with the stored survey, if the world has one.
    pub(crate) fn read_corners(&self) -> Result<Option<StoredCorners>, WorldError> {
        self.sections.parse(Tag::CORNERS, |bytes| match bytes {
            [] => Ok(StoredCorners::ToBeBuilt),
            _ => read_edges(bytes).map(StoredCorners::Edges),
        })
    }

    /// Verifies that the stored index is `derived`, which a survey of the tiles has just given.
    pub(crate) fn expect_index(&self, derived: Option<EncodedIndex>) -> Result<(), WorldError> {
        let wrong = DecodeError::Invalid("index of these tiles");
        let derived = derived.ok_or_else(|| WorldError::damaged(Tag::LANDMARKS, wrong.clone()))?;
        derived.landmark_blocks.iter().enumerate().try_for_each(|(number, block)| {
            self.parse_landmarks(number, |it| (it == block).then_some(()).ok_or(wrong.clone()))
        })?;
        let corners = self.sections.parse(Tag::CORNERS, |bytes| Ok(bytes.to_vec()))?;
        if corners == derived.corners {
            Ok(())
        } else {
            Err(WorldError::damaged(Tag::CORNERS, wrong))
        }
    }

    fn parse_landmarks<T>(
        &self,
        block: usize,
        parse: impl FnOnce(&[u8]) -> Result<T, DecodeError>,
    ) -> Result<T, WorldError> {
        self.sections.parse_block(Tag::LANDMARKS, block, self.tile_count() + 1, parse)
    }
}
