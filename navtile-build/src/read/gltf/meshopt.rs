//! `EXT_meshopt_compression` and `KHR_meshopt_compression`, which compress whole buffer views.

use optimesh::indexcodec::{decode_index_buffer, decode_index_sequence};
use optimesh::vertexcodec::decode_vertex_buffer;
use optimesh::vertexfilter::{decode_filter_exp, decode_filter_quat};

use super::document::Document;
use super::schema::MeshoptStream;

/// The most bytes that one byte can decode to: a control byte for 4 constant bytes of 256 vertices.
const MAX_RATIO: u64 = 1024;

impl Document<'_> {
    /// The bytes of a compressed buffer view.
    pub(super) fn decompress(&self, stream: &MeshoptStream) -> Result<Vec<u8>, String> {
        let source = self.bytes_of(&stream.source)?;
        let MeshoptStream { count, byte_stride: stride, .. } = *stream;
        let length = (count as u64).saturating_mul(stride as u64);
        if length > MAX_RATIO * source.len() as u64 {
            return Err(damaged());
        }
        self.files.take_room(length).map_err(|error| error.to_string())?;
        match (stream.mode.as_str(), stride) {
            ("ATTRIBUTES", 4..=256) if stride.is_multiple_of(4) => attributes(stream, source),
            ("TRIANGLES", 2 | 4) if count.is_multiple_of(3) => {
                indices(stream, |decoded| decode_index_buffer(decoded, source).is_ok())
            }
            ("INDICES", 2 | 4) => {
                indices(stream, |decoded| decode_index_sequence(decoded, source).is_ok())
            }
            (mode, _) => {
                Err(format!("meshopt has no mode {mode:?} for {count} elements of {stride} bytes"))
            }
        }
    }
}

fn damaged() -> String {
    "its meshopt data is damaged".to_owned()
}

fn attributes(stream: &MeshoptStream, source: &[u8]) -> Result<Vec<u8>, String> {
    let MeshoptStream { count, byte_stride: stride, .. } = *stream;
    let mut bytes = vec![0; count * stride];
    decode_vertex_buffer(&mut bytes, count, stride, source).map_err(|_| damaged())?;
    match (stream.filter.as_deref(), stride) {
        (None | Some("NONE"), _) => {}
        (Some("EXPONENTIAL"), _) => {
            filter(&mut bytes, u32::from_le_bytes, decode_filter_exp, u32::to_le_bytes);
        }
        (Some("QUATERNION"), 8) => {
            filter(&mut bytes, i16::from_le_bytes, decode_filter_quat, i16::to_le_bytes);
        }
        // The other filters are for normals and colours, which are never read.
        (Some(name), _) => return Err(format!("the meshopt filter {name:?} does not suit it")),
    }
    Ok(bytes)
}

/// Runs a filter, which works on words, over little-endian bytes.
fn filter<Word, const SIZE: usize>(
    bytes: &mut [u8],
    from_bytes: fn([u8; SIZE]) -> Word,
    decode: fn(&mut [Word]),
    to_bytes: fn(Word) -> [u8; SIZE],
) {
    let (chunks, _) = bytes.as_chunks_mut();
    let mut words = Vec::from_iter(chunks.iter().copied().map(from_bytes));
    decode(&mut words);
    chunks.iter_mut().zip(words).for_each(|(chunk, word)| *chunk = to_bytes(word));
}

/// `decode` fills in the indices, and tells whether it could.
fn indices(
    stream: &MeshoptStream,
    decode: impl FnOnce(&mut [u32]) -> bool,
) -> Result<Vec<u8>, String> {
    let mut decoded = vec![0; stream.count];
    if !decode(&mut decoded) {
        return Err(damaged());
    }
    let narrowed = |index: u32| index.to_le_bytes().into_iter().take(stream.byte_stride);
    Ok(decoded.into_iter().flat_map(narrowed).collect())
}
