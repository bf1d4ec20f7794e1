//! The bytes of a set of edits. `docs/format.md` is the specification.

use std::io;
use std::sync::Arc;

use navtile_core::codec::{
    Reader, VERSION_1, VERSION_2, read_header, read_obstacle, write_header, write_obstacle,
    write_varint,
};
use navtile_core::{DecodeError, Obstacle, Settings, Tile};

use crate::error::{MeshError, SettingsMismatch};
use crate::format::{link_record, read_link};
use crate::graph::OffMeshLink;

const MAGIC: [u8; 8] = *b"NAVEDITS";

/// Why edits cannot be saved or restored. The mesh and any old file are as they were before.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum EditsError {
    /// The system refused to open, read or write the file.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// The path names a directory, a pipe or a device.
    #[error("this is not a regular file")]
    NotAFile,
    /// The bytes are something else.
    #[error("these are not saved navtile edits: they do not start with \"NAVEDITS\"")]
    NotEdits,
    /// The bytes are damaged, cut short, or in a later version of the format.
    #[error("the saved edits cannot be read: {0}")]
    Unreadable(DecodeError),
    /// The edits were made on a mesh with other settings.
    #[error("the edits were saved with other settings: their {0}")]
    OtherSettings(SettingsMismatch),
    /// The edits were made on another number of agent sizes.
    #[error("the edits were saved for {found} agent sizes, and cannot be restored to {expected}")]
    OtherSizes {
        /// How many sizes the save has.
        found: usize,
        /// How many it was to be restored to.
        expected: usize,
    },
    /// An obstacle, a link or a re-baked tile is one that no mesh would take.
    #[error("a saved edit is refused: {0}")]
    Refused(MeshError),
}

/// How a mesh, or the meshes of several agent sizes, differ from the world that they were loaded from.
pub struct Edits {
    pub obstacles: Vec<Obstacle>,
    /// The edits to the links that all sizes have.
    pub links: LinkEdits,
    /// There is at least one.
    pub sizes: Vec<SizeEdits>,
}

/// The edits that belong to the mesh of one agent size.
pub struct SizeEdits {
    pub settings: Settings,
    /// The edits to its generated links.
    pub links: LinkEdits,
    /// These are in ascending order of their coordinates.
    pub rebaked: Vec<Arc<Tile>>,
}

/// How the off-mesh links differ from those that the world and the tiles bring.
#[derive(Default, PartialEq)]
pub struct LinkEdits {
    pub added: Vec<OffMeshLink>,
    pub removed: Vec<OffMeshLink>,
}

impl Edits {
    /// Joins the edits of the meshes of a set, of which there is at least one.
    pub fn join(mut each: Vec<Self>) -> Self {
        // Pruning can leave the sizes with different links, and so with different edits to them.
        if each.iter().any(|size| size.links != each[0].links) {
            for Self { links, sizes, .. } in &mut each {
                sizes[0].links.append(std::mem::take(links));
            }
        }
        let mut joined = each.remove(0);
        joined.sizes.extend(each.into_iter().flat_map(|size| size.sizes));
        joined
    }

    /// Reads a file of edits whose first size has these settings.
    #[cfg(not(target_arch = "wasm32"))]
    pub fn read_file(path: &std::path::Path, settings: &Settings) -> Result<Vec<u8>, EditsError> {
        use std::io::Read;
        let mut file = super::source::open_file(path, EditsError::NotAFile)?;
        let mut bytes = Vec::new();
        // The header is checked first, so that a large file of another kind is refused unread.
        file.by_ref().take(navtile_core::codec::HEADER_LEN as u64).read_to_end(&mut bytes)?;
        Self::check_header(&bytes, settings)?;
        file.read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    /// Writes version 1 where that can hold the edits, so that older programs still read them.
    pub fn to_bytes(&self) -> Vec<u8> {
        let version = if self.fit_version_1() { VERSION_1 } else { VERSION_2 };
        let mut out = Vec::new();
        write_header(&mut out, MAGIC, &self.sizes[0].settings, version);
        write_list(&mut out, &self.obstacles, obstacle_record);
        self.links.write(&mut out);
        if version == VERSION_2 {
            write_varint(&mut out, self.sizes.len() as u64);
            self.sizes.iter().for_each(|size| size.write(&mut out));
        }
        out.extend(crc32fast::hash(&out).to_le_bytes());
        out
    }

    fn fit_version_1(&self) -> bool {
        matches!(&self.sizes[..], [only] if only.rebaked.is_empty() && only.links.is_empty())
    }

    /// Checks the header that `bytes` start with against the settings of the first size. Gives the
    /// version, and what follows the header.
    pub fn check_header<'a>(
        bytes: &'a [u8],
        settings: &Settings,
    ) -> Result<(u16, &'a [u8]), EditsError> {
        let mut reader = match bytes.strip_prefix(&MAGIC) {
            Some(rest) => Reader::new(rest),
            None if MAGIC.starts_with(bytes) => Reader::new(&[]),
            None => return Err(EditsError::NotEdits),
        };
        let header = read_header(&mut reader).map_err(EditsError::Unreadable)?;
        check_settings(&header.settings, settings)?;
        Ok((header.version, reader.rest()))
    }

    /// Decodes edits that were saved for these sizes, of which there is at least one. The caller
    /// must still check that each mesh accepts them.
    pub fn from_bytes(bytes: &[u8], sizes: &[Settings]) -> Result<Self, EditsError> {
        let (version, rest) = Self::check_header(bytes, &sizes[0])?;
        let read = || {
            let (lists, checksum) = rest.split_last_chunk::<4>().ok_or(DecodeError::Truncated)?;
            if crc32fast::hash(&bytes[..bytes.len() - 4]).to_le_bytes() != *checksum {
                return Err(DecodeError::Checksum);
            }
            let mut reader = Reader::new(lists);
            let edits = Self::read(&mut reader, version, &sizes[0])?;
            reader.rest().is_empty().then_some(edits).ok_or(DecodeError::Invalid("count of edits"))
        };
        let edits = read().map_err(EditsError::Unreadable)?;
        if edits.sizes.len() != sizes.len() {
            return Err(EditsError::OtherSizes { found: edits.sizes.len(), expected: sizes.len() });
        }
        let mut pairs = edits.sizes.iter().zip(sizes);
        pairs.try_for_each(|(saved, wanted)| check_settings(&saved.settings, wanted))?;
        Ok(edits)
    }

    fn read(reader: &mut Reader, version: u16, settings: &Settings) -> Result<Self, DecodeError> {
        let obstacles = read_list(reader, read_obstacle)?;
        let links = LinkEdits::read(reader)?;
        if version == VERSION_1 {
            let only =
                SizeEdits { settings: *settings, links: LinkEdits::default(), rebaked: Vec::new() };
            return Ok(Self { obstacles, links, sizes: vec![only] });
        }
        Ok(Self { obstacles, links, sizes: read_list(reader, SizeEdits::read)? })
    }
}

impl SizeEdits {
    fn write(&self, out: &mut Vec<u8>) {
        write_header(out, MAGIC, &self.settings, VERSION_2);
        self.links.write(out);
        write_varint(out, self.rebaked.len() as u64);
        for tile in &self.rebaked {
            let bytes = tile.to_bytes();
            write_varint(out, bytes.len() as u64);
            out.extend(bytes);
        }
    }

    fn read(reader: &mut Reader) -> Result<Self, DecodeError> {
        if reader.array()? != MAGIC {
            return Err(DecodeError::Invalid("header of a size"));
        }
        let settings = read_header(reader)?.settings;
        let links = LinkEdits::read(reader)?;
        let rebaked = read_list(reader, |reader| {
            let len = reader.at_most(usize::MAX, "length of a re-baked tile")?;
            Tile::from_bytes(reader.bytes(len)?).map(Arc::new)
        })?;
        if !rebaked.is_sorted_by(|a, b| a.coord() < b.coord()) {
            return Err(DecodeError::Invalid("order of the re-baked tiles"));
        }
        Ok(Self { settings, links, rebaked })
    }
}

impl LinkEdits {
    fn append(&mut self, other: Self) {
        self.added.extend(other.added);
        self.removed.extend(other.removed);
    }

    fn is_empty(&self) -> bool {
        self.added.is_empty() && self.removed.is_empty()
    }

    fn write(&self, out: &mut Vec<u8>) {
        write_list(out, &self.added, link_record);
        write_list(out, &self.removed, link_record);
    }

    fn read(reader: &mut Reader) -> Result<Self, DecodeError> {
        Ok(Self { added: read_list(reader, read_link)?, removed: read_list(reader, read_link)? })
    }
}

fn check_settings(saved: &Settings, wanted: &Settings) -> Result<(), EditsError> {
    SettingsMismatch::check(saved, "mesh", wanted).map_err(EditsError::OtherSettings)
}

pub fn obstacle_record(obstacle: &Obstacle) -> Vec<u8> {
    let mut record = Vec::new();
    write_obstacle(&mut record, obstacle);
    record
}

/// Writes the records sorted, so that the order of the edits does not show in the bytes.
fn write_list<T>(out: &mut Vec<u8>, items: &[T], record: fn(&T) -> Vec<u8>) {
    let mut records = Vec::from_iter(items.iter().map(record));
    records.sort_unstable();
    write_varint(out, records.len() as u64);
    out.extend(records.concat());
}

/// Nothing is reserved from the stored count, so a false count cannot exhaust memory.
fn read_list<T>(
    reader: &mut Reader,
    read: fn(&mut Reader) -> Result<T, DecodeError>,
) -> Result<Vec<T>, DecodeError> {
    (0..reader.varint()?).map(|_| read(reader)).collect()
}

#[cfg(test)]
mod tests {
    use navtile_core::Agent;

    use super::*;

    #[test]
    fn every_flipped_bit_truncation_and_extra_byte_is_refused() {
        let settings = Settings::new(16.0, 240, 0.01, Agent::PERSON).unwrap();
        let link = OffMeshLink::new([1.0; 3], [2.0; 3]);
        let links = || LinkEdits { added: vec![link], removed: vec![link] };
        let obstacles = vec![Obstacle::circle([1.0, 2.0], 3.0)];
        let rebaked = vec![Arc::new(Tile::empty(&settings, [1, 2].into()))];
        let sizes = vec![SizeEdits { settings, links: links(), rebaked }];
        let mut bytes = Edits { obstacles, links: links(), sizes }.to_bytes();
        let complaint =
            |bytes: &[u8]| Some(Edits::from_bytes(bytes, &[settings]).err()?.to_string());
        assert_eq!(complaint(&bytes), None);
        for bit in 0..8 * bytes.len() {
            let cause = match bit / 8 {
                0..8 => "not saved navtile edits",
                8..10 => "version",
                _ => "checksum",
            };
            bytes[bit / 8] ^= 1 << (bit % 8);
            assert!(complaint(&bytes).is_some_and(|it| it.contains(cause)), "bit {bit}");
            bytes[bit / 8] ^= 1 << (bit % 8);
        }
        for len in 0..bytes.len() {
            assert!(complaint(&bytes[..len]).is_some(), "{len} bytes");
            assert!(complaint(&[&bytes[..=len], &[0], &bytes[len + 1..]].concat()).is_some());
        }
    }
}
