//! The container: a header, checksummed sections end to end, their table and a footer.
//!
//! A new kind of data takes a [`Tag`], [`SectionWriter::write`] and [`SectionWriter::end_section`]
//! when the world is finished, and [`Sections::find`] and [`Sections::read`] when it is wanted.

use std::borrow::Cow;
use std::fmt;
use std::io::{self, BufWriter, Write};
use std::ops::Range;
use std::sync::Arc;

use navtile_core::codec::{HEADER_LEN, Header, Reader, VERSION_2, read_header, write_header};
use navtile_core::{DecodeError, Settings};

use super::WorldError;
use super::source::ByteSource;
use crate::error::MeshError;

const MAGIC: [u8; 8] = *b"NAVWORLD";
const END_MAGIC: [u8; 8] = *b"WORLDEND";
/// A section's tag, length and checksum.
const ROW_LEN: u64 = 4 + 8 + 4;
/// The count of sections, the table's checksum and the magic.
const FOOTER_LEN: u64 = 1 + 4 + 8;
const CHUNK_LEN: u64 = 1 << 16;
const TABLE: &str = "section table";

/// Names a section. A reader may skip an unknown one only if it starts with a small letter.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Tag(pub [u8; 4]);

impl Tag {
    pub const TILES: Self = Self(*b"TILE");
    pub const DIRECTORY: Self = Self(*b"DIRE");
    pub const LINKS: Self = Self(*b"LINK");
    pub const PART: Self = Self(*b"PART");
    pub const SUMMARIES: Self = Self(*b"rout");
    pub const AREAS: Self = Self(*b"area");
    pub const LANDMARKS: Self = Self(*b"mark");
    pub const CORNERS: Self = Self(*b"corn");
    pub const NO_INDEX: Self = Self(*b"bare");
    /// The sections that mean nothing in a file of version 1.
    const SINCE_VERSION_2: [Self; 4] =
        [Self::AREAS, Self::LANDMARKS, Self::CORNERS, Self::NO_INDEX];
    /// The capitalised sections that this version reads.
    const KNOWN: [Self; 4] = [Self::TILES, Self::DIRECTORY, Self::LINKS, Self::PART];

    /// The section that holds the world of one size: `S000`, `S001` and so on.
    pub fn size(size: usize) -> Self {
        let [hundreds, tens, ones] = [100, 10, 1].map(|unit| b'0' + (size / unit % 10) as u8);
        Self([b'S', hundreds, tens, ones])
    }
}

impl fmt::Display for Tag {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::DIRECTORY => f.write_str("tile directory"),
            Self(tag) => write!(f, "section {}", tag.escape_ascii()),
        }
    }
}

pub struct Section {
    tag: Tag,
    /// Its place in the file.
    pub range: Range<u64>,
    checksum: u32,
}

impl Section {
    fn expect(&self, checksum: u32) -> Result<(), WorldError> {
        if checksum != self.checksum {
            return Err(WorldError::damaged(self.tag, DecodeError::Checksum));
        }
        Ok(())
    }
}

/// An open file whose header, table and footer are sound.
pub struct Sections {
    pub source: ByteSource,
    pub version: u16,
    pub settings: Settings,
    table: Vec<Section>,
    /// This many sections, from the first on, are whole worlds.
    size_count: usize,
}

impl Sections {
    pub fn open(source: ByteSource) -> Result<Self, WorldError> {
        let header = source.read(0..source.len().min(HEADER_LEN as u64))?;
        let header = match header.strip_prefix(&MAGIC) {
            Some(rest) => read_header(&mut Reader::new(rest)),
            None if MAGIC.starts_with(&header) => Err(DecodeError::Truncated),
            None => return Err(WorldError::NotAWorld),
        };
        let Header { version, settings } =
            header.map_err(|cause| WorldError::damaged("header", cause))?;
        let table = read_table(&source)?;
        let is_unreadable = |tag: &Tag| !tag.0[0].is_ascii_lowercase() && !Tag::KNOWN.contains(tag);
        let is_size = |&(size, section): &(usize, &Section)| {
            version >= VERSION_2 && section.tag == Tag::size(size)
        };
        let size_count = table.iter().enumerate().take_while(is_size).count();
        if let Some(Tag(tag)) = table[size_count..].iter().map(|it| it.tag).find(is_unreadable) {
            return Err(WorldError::UnknownSection(tag.escape_ascii().to_string()));
        }
        Ok(Self { source, version, settings, table, size_count })
    }

    /// Opens the world of one of the sizes that `container` has.
    pub fn open_size(container: &Arc<Self>, size: usize) -> Result<Self, WorldError> {
        let range = container.table[size].range.clone();
        Self::open(ByteSource::Size { container: Arc::clone(container), size, range })
    }

    /// How many worlds it contains. It is 0 if it is a world itself.
    pub fn size_count(&self) -> usize {
        self.size_count
    }

    pub fn require_one_size(&self) -> Result<(), WorldError> {
        match self.size_count {
            0 => Ok(()),
            count => Err(WorldError::SeveralSizes(count)),
        }
    }

    /// The part of a new `file` that takes the place of this world.
    pub fn counterpart_in(&self, file: Self) -> Result<Self, WorldError> {
        let ByteSource::Size { container, size, .. } = &self.source else { return Ok(file) };
        MeshError::size_count(file.size_count.max(1), container.size_count)
            .map_err(WorldError::Sizes)?;
        if file.size_count == 0 { Ok(file) } else { Self::open_size(&Arc::new(file), *size) }
    }

    pub fn find(&self, tag: Tag) -> Option<&Section> {
        let is_defined = self.version >= VERSION_2 || !Tag::SINCE_VERSION_2.contains(&tag);
        self.table.iter().find(|section| is_defined && section.tag == tag)
    }

    pub fn require(&self, tag: Tag) -> Result<&Section, WorldError> {
        let missing = || WorldError::damaged(TABLE, DecodeError::Invalid("set of sections"));
        self.find(tag).ok_or_else(missing)
    }

    /// All of a section, verified.
    pub fn read(&self, section: &Section) -> Result<Cow<'_, [u8]>, WorldError> {
        let bytes = self.source.read(section.range.clone())?;
        section.expect(crc32fast::hash(&bytes))?;
        Ok(bytes)
    }

    /// What `parse` makes of a section, if the file has it.
    pub fn parse<T>(
        &self,
        tag: Tag,
        parse: impl FnOnce(&[u8]) -> Result<T, DecodeError>,
    ) -> Result<Option<T>, WorldError> {
        let Some(section) = self.find(tag) else { return Ok(None) };
        parse(&self.read(section)?).map(Some).map_err(|cause| WorldError::damaged(tag, cause))
    }

    /// Verifies every section's checksum, a piece at a time.
    pub fn check(&self) -> Result<(), WorldError> {
        self.table.iter().try_for_each(|section| {
            let mut hasher = crc32fast::Hasher::new();
            for start in section.range.clone().step_by(CHUNK_LEN as usize) {
                hasher.update(&self.source.read(start..section.range.end.min(start + CHUNK_LEN))?);
            }
            section.expect(hasher.finalize())
        })
    }
}

/// Reads the table of a file that is at least as long as a header.
fn read_table(source: &ByteSource) -> Result<Vec<Section>, WorldError> {
    let longest = FOOTER_LEN + u64::from(u8::MAX) * ROW_LEN;
    let start = source.len().saturating_sub(longest).max(HEADER_LEN as u64);
    let tail = source.read(start..source.len())?;
    let tail = tail.strip_suffix(&END_MAGIC).ok_or(WorldError::Truncated(source.len()))?;
    parse_table(tail, source.len()).map_err(|cause| WorldError::damaged(TABLE, cause))
}

/// `tail` ends with the table, the count and their checksum.
fn parse_table(tail: &[u8], file_len: u64) -> Result<Vec<Section>, DecodeError> {
    let (tail, checksum) = tail.split_last_chunk().ok_or(DecodeError::Truncated)?;
    let count = *tail.last().ok_or(DecodeError::Truncated)?;
    let table_len = u64::from(count) * ROW_LEN;
    let start = tail.len().checked_sub(table_len as usize + 1);
    let covered = &tail[start.ok_or(DecodeError::Invalid("count of sections"))?..];
    if crc32fast::hash(covered) != u32::from_le_bytes(*checksum) {
        return Err(DecodeError::Checksum);
    }
    let (mut reader, mut end) = (Reader::new(covered), HEADER_LEN as u64);
    let mut table = Vec::<Section>::new();
    for _ in 0..count {
        let (tag, start) = (Tag(reader.array()?), end);
        if table.iter().any(|section| section.tag == tag) {
            return Err(DecodeError::Invalid("set of sections"));
        }
        end = end.saturating_add(u64::from_le_bytes(reader.array()?));
        let checksum = u32::from_le_bytes(reader.array()?);
        table.push(Section { tag, range: start..end, checksum });
    }
    // With no gaps, every byte of the file is under some checksum.
    if end != file_len - FOOTER_LEN - table_len {
        return Err(DecodeError::Invalid("total length of the sections"));
    }
    Ok(table)
}

/// Writes the container in one pass.
pub(super) struct SectionWriter<W: Write> {
    out: BufWriter<W>,
    table: Vec<u8>,
    /// The length and checksum of the section so far.
    len: u64,
    hasher: crc32fast::Hasher,
    /// Whether a write has failed. Some of its bytes may have gone out, so later offsets are unknown.
    failed: bool,
}

impl<W: Write> SectionWriter<W> {
    pub fn new(out: W, settings: &Settings) -> Result<Self, WorldError> {
        let (mut out, mut header) = (BufWriter::new(out), Vec::new());
        write_header(&mut header, MAGIC, settings, VERSION_2);
        out.write_all(&header)?;
        Ok(Self { out, table: Vec::new(), len: 0, hasher: Default::default(), failed: false })
    }

    pub fn write(&mut self, bytes: &[u8]) -> Result<(), WorldError> {
        if self.failed {
            return Err(WorldError::Incomplete);
        }
        self.out.write_all(bytes).inspect_err(|_| self.failed = true)?;
        self.hasher.update(bytes);
        self.len += bytes.len() as u64;
        Ok(())
    }

    /// Makes a section of all that was written since the last one.
    pub fn end_section(&mut self, tag: Tag) {
        self.table.extend(tag.0);
        self.table.extend(std::mem::take(&mut self.len).to_le_bytes());
        self.table.extend(std::mem::take(&mut self.hasher).finalize().to_le_bytes());
    }

    pub fn finish(mut self) -> Result<W, WorldError> {
        let mut tail = std::mem::take(&mut self.table);
        tail.push((tail.len() as u64 / ROW_LEN) as u8);
        tail.extend(crc32fast::hash(&tail).to_le_bytes());
        tail.extend(END_MAGIC);
        self.write(&tail)?;
        self.out.flush()?;
        Ok(self.out.into_inner().map_err(io::Error::from)?)
    }
}
