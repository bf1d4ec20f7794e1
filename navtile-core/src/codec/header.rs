//! The start of a lone tile and of a world file.

use super::{DecodeError, Reader, VERSION_2};
use crate::{Agent, Settings};

const SETTINGS_LEN: usize = 6 * 8 + 1;

/// The bytes in a header: magic, version, settings and checksum.
pub const HEADER_LEN: usize = 8 + 2 + SETTINGS_LEN + 4;

pub(super) fn settings_bytes(settings: &Settings) -> [u8; SETTINGS_LEN] {
    let &Agent { radius, height, climb, slope } = settings.agent();
    let measures = [settings.tile_size(), settings.height_step(), radius, height, climb, slope];
    let mut bytes = [settings.span(); SETTINGS_LEN];
    bytes[1..].copy_from_slice(measures.map(f64::to_le_bytes).as_flattened());
    bytes
}

/// Appends a header.
pub fn write_header(out: &mut Vec<u8>, magic: [u8; 8], settings: &Settings, version: u16) {
    let settings = settings_bytes(settings);
    out.extend(magic);
    out.extend(version.to_le_bytes());
    out.extend(settings);
    out.extend(crc32fast::hash(&settings).to_le_bytes());
}

/// What a header says.
#[derive(Clone, Copy, Debug)]
pub struct Header {
    /// The version of the format.
    pub version: u16,
    /// What the tiles were baked with.
    pub settings: Settings,
}

/// Takes the part of a header that follows its magic.
pub fn read_header(reader: &mut Reader) -> Result<Header, DecodeError> {
    // The version comes first, because a later one may lay out everything else differently.
    match u16::from_le_bytes(reader.array()?) {
        0 => Err(DecodeError::Invalid("format version")),
        newer if newer > VERSION_2 => Err(DecodeError::NewerVersion(newer)),
        version => Ok(Header { version, settings: read_settings(reader)? }),
    }
}

fn read_settings(reader: &mut Reader) -> Result<Settings, DecodeError> {
    let bytes: [u8; SETTINGS_LEN] = reader.array()?;
    if u32::from_le_bytes(reader.array()?) != crc32fast::hash(&bytes) {
        return Err(DecodeError::Checksum);
    }
    let [span, measures @ ..] = bytes;
    let [tile_size, height_step, radius, height, climb, slope] =
        bytemuck::cast::<_, [[u8; 8]; 6]>(measures).map(f64::from_le_bytes);
    Ok(Settings::new(tile_size, span, height_step, Agent { radius, height, climb, slope })?)
}
