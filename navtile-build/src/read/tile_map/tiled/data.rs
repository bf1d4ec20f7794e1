//! Decodes the tile ids of a layer.

use std::io::{self, Read};

use base64::Engine;
use base64::engine::general_purpose::STANDARD_PAD_INDIFFERENT;
use flate2::read::{GzDecoder, ZlibDecoder};
use ruzstd::decoding::StreamingDecoder;

use super::schema::{Data, Layer};
use crate::read::{ReadError, malformed};

/// Gives the `count` global ids, with their flags, that `data` holds in the layer's encoding.
pub(super) fn decode(
    layer: &Layer,
    data: &Data,
    count: usize,
    place: &str,
) -> Result<Vec<u32>, ReadError> {
    let bad_id =
        |id: &dyn std::fmt::Display| malformed(place, format!("`{id:.40}` is not a tile id"));
    let ids = match (data, layer.encoding.as_deref().unwrap_or("csv")) {
        (Data::Ids(ids), _) => {
            ids.iter().map(|id| u32::try_from(id.0).map_err(|_| bad_id(&id.0))).collect()
        }
        (Data::Text(text), "csv") => {
            let ids = text.trim().trim_end_matches(',').split(',').map(str::trim);
            ids.map(|id| id.parse().map_err(|_| bad_id(&id))).collect()
        }
        (Data::Text(text), "base64") => {
            let bytes = unpack(
                text,
                layer.compression.as_deref().unwrap_or(""),
                4 * (count as u64 + 1),
                place,
            )?;
            match bytes.as_chunks() {
                (ids, []) => Ok(Vec::from_iter(ids.iter().copied().map(u32::from_le_bytes))),
                _ => Err(malformed(place, "its data ends within a tile id")),
            }
        }
        (_, other) => Err(ReadError::Unsupported(format!("tiles in the encoding {other:?}"))),
    }?;
    if ids.len() != count {
        let found = if ids.len() > count { "more".to_owned() } else { ids.len().to_string() };
        return Err(malformed(
            place,
            format!("its size is {count} cells, but its data has {found}"),
        ));
    }
    Ok(ids)
}

/// Gives at most `limit` bytes, so that a small file cannot fill the memory.
fn unpack(text: &str, compression: &str, limit: u64, place: &str) -> Result<Vec<u8>, ReadError> {
    let packed = STANDARD_PAD_INDIFFERENT
        .decode(String::from_iter(text.split_whitespace()))
        .map_err(|error| malformed(place, format!("its data is not base64: {error}")))?;
    let mut bytes = Vec::new();
    let mut drain = |stream: &mut dyn Read| stream.take(limit).read_to_end(&mut bytes);
    let drained = match compression {
        "" => return Ok(packed),
        "zlib" => drain(&mut ZlibDecoder::new(&packed[..])),
        "gzip" => drain(&mut GzDecoder::new(&packed[..])),
        "zstd" => StreamingDecoder::new(&packed[..])
            .map_err(io::Error::other)
            .and_then(|mut it| drain(&mut it)),
        other => return Err(ReadError::Unsupported(format!("tiles compressed with {other:?}"))),
    };
    drained.map_err(|error| malformed(place, format!("its data is not {compression}: {error}")))?;
    Ok(bytes)
}
