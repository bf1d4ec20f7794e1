//! A tile's payload, compressed and checksummed.

use super::header::settings_bytes;
use super::payload::{read_payload, write_payload};
use super::{DecodeError, Reader, VERSION_1, write_varint};
use crate::{Settings, Tile, TileCoord};

/// Stands in place of the unpacked length when the payload is not compressed.
const RAW: usize = 0;

/// The longest payload that a block may hold. LZ4 alone would let it claim 255 times its size.
fn unpacked_limit(block: &[u8]) -> usize {
    block.len().saturating_mul(16).max(1 << 16)
}

/// The checksum also covers the settings and the coordinate, which a record does not store. A
/// record in the wrong place or world is therefore refused.
pub(super) fn checksum(settings: &Settings, coord: TileCoord, body: &[u8]) -> [u8; 4] {
    let mut hasher = crc32fast::Hasher::new();
    hasher.update(&settings_bytes(settings));
    hasher.update([coord.x, coord.z].map(i32::to_le_bytes).as_flattened());
    hasher.update(body);
    hasher.finalize().to_le_bytes()
}

/// Appends a tile without its settings and coordinate.
pub fn write_record(out: &mut Vec<u8>, tile: &Tile) {
    let mut payload = Vec::new();
    write_payload(&mut payload, tile);
    let block = lz4_flex::block::compress(&payload);
    let start = out.len();
    write_varint(out, payload.len() as u64);
    let packed_len = out.len() - start + block.len();
    if packed_len <= payload.len() && payload.len() <= unpacked_limit(&block) {
        out.extend(block);
    } else {
        out.truncate(start);
        write_varint(out, RAW as u64);
        out.extend(payload);
    }
    out.extend(checksum(tile.settings(), tile.coord(), &out[start..]));
}

/// Reads exactly one record, given the settings and coordinate that it was written with.
pub fn read_record(
    record: &[u8],
    settings: &Settings,
    coord: TileCoord,
) -> Result<Tile, DecodeError> {
    read_record_of_version(record, settings, coord, VERSION_1)
}

pub(super) fn read_record_of_version(
    record: &[u8],
    settings: &Settings,
    coord: TileCoord,
    version: u16,
) -> Result<Tile, DecodeError> {
    let (body, stored) = record.split_last_chunk().ok_or(DecodeError::Truncated)?;
    if *stored != checksum(settings, coord, body) {
        return Err(DecodeError::Checksum);
    }
    if !coord.in_range() {
        return Err(DecodeError::Invalid("tile coordinate"));
    }
    let mut reader = Reader::new(body);
    let unpacked_len = reader.at_most(usize::MAX, "unpacked length")?;
    if unpacked_len == RAW {
        return read_payload(reader.rest(), settings, coord, version);
    }
    if unpacked_len > unpacked_limit(reader.rest()) {
        return Err(DecodeError::Invalid("unpacked length"));
    }
    let mut payload = vec![0; unpacked_len];
    match lz4_flex::block::decompress_into(reader.rest(), &mut payload) {
        Ok(len) if len == unpacked_len => read_payload(&payload, settings, coord, version),
        _ => Err(DecodeError::Invalid("LZ4 block")),
    }
}
