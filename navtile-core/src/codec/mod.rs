//! The bytes of a tile, and the pieces that a world file shares with them.
//!
//! `docs/format.md` is the specification.

mod error;
mod header;
mod heights;
mod link;
mod obstacle;
mod payload;
mod reader;
mod record;
#[cfg(test)]
mod tests;

pub use error::DecodeError;
pub use header::{HEADER_LEN, Header, read_header, write_header};
pub use link::{link_record, read_link};
pub use obstacle::{read_obstacle, write_obstacle};
pub use payload::write_payload;
pub use reader::{Reader, write_floats, write_signed, write_varint};
pub use record::{read_record, write_record};

use crate::{Tile, TileCoord};

/// The first version of the format. Saved edits, a world's records and most lone tiles still use it.
pub const VERSION_1: u16 = 1;
/// The newest version, of a world and of a lone tile on which paints overlap or that has links.
pub const VERSION_2: u16 = 2;
const MAGIC: [u8; 8] = *b"NAV-TILE";

impl Tile {
    /// The tile as bytes that stand alone: versioned, compressed and checksummed, with its settings
    /// and coordinate, and any generated links.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut out = Vec::new();
        let links = self.generated_links();
        let version =
            if self.has_overlapping_paints() || links.is_some() { VERSION_2 } else { VERSION_1 };
        write_header(&mut out, MAGIC, self.settings(), version);
        out.extend(self.coord().x.to_le_bytes());
        out.extend(self.coord().z.to_le_bytes());
        let mut record = Vec::new();
        write_record(&mut record, self);
        // Without its length, a record that was cut short would only look damaged.
        write_varint(&mut out, record.len() as u64);
        out.extend(record);
        if let Some(links) = links {
            let records = Vec::from_iter(links.iter().flat_map(link_record));
            out.extend(&records);
            out.extend(crc32fast::hash(&records).to_le_bytes());
        }
        out
    }

    /// Reads what [`Self::to_bytes`] wrote. Damage and invalid polygons are refused.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, DecodeError> {
        let mut reader = match bytes.strip_prefix(&MAGIC) {
            Some(rest) => Reader::new(rest),
            None if MAGIC.starts_with(bytes) => return Err(DecodeError::Truncated),
            None => return Err(DecodeError::NotATile),
        };
        let Header { version, settings } = read_header(&mut reader)?;
        let [x, z] = [reader.array()?, reader.array()?].map(i32::from_le_bytes);
        let len = reader.at_most(usize::MAX, "record length")?;
        let record = reader.bytes(len)?;
        let has_links = !reader.rest().is_empty();
        if has_links && version == VERSION_1 {
            return Err(DecodeError::Invalid("record length"));
        }
        let tile =
            record::read_record_of_version(record, &settings, TileCoord::new(x, z), version)?;
        if has_links { read_generated_links(tile, reader.rest()) } else { Ok(tile) }
    }
}

fn read_generated_links(tile: Tile, bytes: &[u8]) -> Result<Tile, DecodeError> {
    let (records, checksum) = bytes.split_last_chunk().ok_or(DecodeError::Truncated)?;
    if crc32fast::hash(records) != u32::from_le_bytes(*checksum) {
        return Err(DecodeError::Checksum);
    }
    let (mut reader, mut links) = (Reader::new(records), Vec::new());
    while !reader.rest().is_empty() {
        links.push(read_link(&mut reader)?);
    }
    Ok(tile.with_generated_links(links))
}
