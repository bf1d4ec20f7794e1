//! The bytes of a set of edits. `docs/format.md` is the specification.

use std::io;

use navtile_core::codec::{
    Reader, VERSION_1, read_header, read_obstacle, write_header, write_obstacle, write_varint,
};
use navtile_core::{DecodeError, Obstacle, Settings};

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
    /// An obstacle or a link is one that no mesh would take.
    #[error("a saved edit is refused: {0}")]
    Refused(MeshError),
}

/// How a mesh differs from the world that it was loaded from.
pub struct Edits {
    pub obstacles: Vec<Obstacle>,
    pub added_links: Vec<OffMeshLink>,
    pub removed_links: Vec<OffMeshLink>,
}

impl Edits {
    pub fn to_bytes(&self, settings: &Settings) -> Vec<u8> {
        let mut out = Vec::new();
        write_header(&mut out, MAGIC, settings, VERSION_1);
        write_list(&mut out, &self.obstacles, obstacle_record);
        write_list(&mut out, &self.added_links, link_record);
        write_list(&mut out, &self.removed_links, link_record);
        out.extend(crc32fast::hash(&out).to_le_bytes());
        out
    }

    /// Checks the header that `bytes` start with, and gives what follows it.
    pub fn check_header<'a>(bytes: &'a [u8], settings: &Settings) -> Result<&'a [u8], EditsError> {
        let mut reader = match bytes.strip_prefix(&MAGIC) {
            Some(rest) => Reader::new(rest),
            None if MAGIC.starts_with(bytes) => Reader::new(&[]),
            None => return Err(EditsError::NotEdits),
        };
        let saved = read_header(&mut reader).map_err(EditsError::Unreadable)?.settings;
        SettingsMismatch::check(&saved, "mesh", settings).map_err(EditsError::OtherSettings)?;
        Ok(reader.rest())
    }

    /// Decodes saved edits. The caller must still check that a mesh accepts each obstacle and link.
    pub fn from_bytes(bytes: &[u8], settings: &Settings) -> Result<Self, EditsError> {
        let rest = Self::check_header(bytes, settings)?;
        let read = || {
            let (lists, checksum) = rest.split_last_chunk::<4>().ok_or(DecodeError::Truncated)?;
            if crc32fast::hash(&bytes[..bytes.len() - 4]).to_le_bytes() != *checksum {
                return Err(DecodeError::Checksum);
            }
            let mut reader = Reader::new(lists);
            let edits = Self {
                obstacles: read_list(&mut reader, read_obstacle)?,
                added_links: read_list(&mut reader, read_link)?,
                removed_links: read_list(&mut reader, read_link)?,
            };
            reader.rest().is_empty().then_some(edits).ok_or(DecodeError::Invalid("count of edits"))
        };
        read().map_err(EditsError::Unreadable)
    }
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
        let links = || vec![OffMeshLink::new([1.0; 3], [2.0; 3])];
        let obstacles = vec![Obstacle::circle([1.0, 2.0], 3.0)];
        let edits = Edits { obstacles, added_links: links(), removed_links: links() };
        let mut bytes = edits.to_bytes(&settings);
        let complaint = |bytes: &[u8]| Some(Edits::from_bytes(bytes, &settings).err()?.to_string());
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
