//! The GLB container: a header, and then chunks that each begin with their length and type.

use crate::ReadError;
use crate::read::malformed;

pub(super) struct Chunks<'a> {
    pub json: &'a [u8],
    pub binary: Option<&'a [u8]>,
}

/// A file that is no GLB is all JSON.
pub(super) fn split(bytes: &[u8]) -> Result<Chunks<'_>, ReadError> {
    let Some(mut rest) = bytes.strip_prefix(b"glTF") else {
        return Ok(Chunks { json: bytes, binary: None });
    };
    let invalid = |problem| malformed("not valid GLB", problem);
    let cut_short = || invalid("the file is cut short");
    let version = take_u32(&mut rest).ok_or_else(cut_short)?;
    if version != 2 {
        return Err(ReadError::Unsupported(format!("GLB {version}: export it as glTF 2.0")));
    }
    take_u32(&mut rest).filter(|&length| length as usize <= bytes.len()).ok_or_else(cut_short)?;
    let (b"JSON", json) = take_chunk(&mut rest).ok_or_else(cut_short)? else {
        return Err(invalid("its first chunk is not JSON"));
    };
    // The specification has readers skip chunks of unknown types.
    let mut others = std::iter::from_fn(|| take_chunk(&mut rest));
    let binary = others.find(|(kind, _)| *kind == b"BIN\0").map(|(_, data)| data);
    // Some exporters pad the JSON with zeros, where it should be spaces.
    let padding = json.iter().rev().take_while(|&&byte| byte == 0).count();
    Ok(Chunks { json: &json[..json.len() - padding], binary })
}

fn take_u32(rest: &mut &[u8]) -> Option<u32> {
    rest.split_off(..4)?.try_into().ok().map(u32::from_le_bytes)
}

/// The next chunk's type and data.
fn take_chunk<'a>(rest: &mut &'a [u8]) -> Option<(&'a [u8; 4], &'a [u8])> {
    let length = take_u32(rest)? as usize;
    Some((rest.split_off(..4)?.try_into().ok()?, rest.split_off(..length)?))
}
