//! Reads a text in blocks of whole lines. Holding all of a large file costs as much as parsing it.

use std::io::Read;

use encoding_rs::{Encoding, UTF_8};

use crate::ReadError;

/// Small enough to stay in the processor's cache.
const BLOCK_BYTES: usize = 1 << 16;

/// Visits the text as UTF-8, which may be invalid. Each block but the last ends in a line ending.
pub(super) fn for_each_block(
    mut source: impl Read,
    mut visit: impl FnMut(&[u8]) -> Result<(), ReadError>,
) -> Result<(), ReadError> {
    let mut buffer = Vec::with_capacity(2 * BLOCK_BYTES);
    source.by_ref().take(3).read_to_end(&mut buffer)?;
    if Encoding::for_bom(&buffer).is_some_and(|(encoding, _)| encoding != UTF_8) {
        source.read_to_end(&mut buffer)?;
        return visit(UTF_8.decode(&buffer).0.as_bytes());
    }
    loop {
        // The buffer doubles until a long line fits, so that the line is not searched too often.
        let wanted = BLOCK_BYTES.max(buffer.len());
        if source.by_ref().take(wanted as u64).read_to_end(&mut buffer)? < wanted {
            return visit(&buffer);
        }
        // A carriage return in the last byte may be half of a line ending, so it is not counted.
        if let Some(end) = memchr::memrchr2(b'\n', b'\r', &buffer[..buffer.len() - 1]) {
            let length = buffer.len() - after_line_ending(&buffer[end..]).len();
            visit(&buffer[..length])?;
            buffer.drain(..length);
        }
    }
}

/// `text` is empty, or starts with a line ending.
#[inline]
pub(super) fn after_line_ending(text: &[u8]) -> &[u8] {
    match text {
        [b'\r', b'\n', rest @ ..] | [_, rest @ ..] => rest,
        [] => text,
    }
}
