//! Reads the plainest forms of vertices and faces in one pass over their bytes. They are nearly all
//! of a large file. Any other line is left to the general reader, which also reports every fault.

use navtile_core::DVec3;

/// A line of the file that needs no more parsing.
pub(super) enum Plain {
    Position(DVec3),
    /// Its corners are in the list that [`parse`] was given.
    Face,
    /// A normal or a texture coordinate.
    Ignored,
}

/// The statement at the start of `text`, and its length without the line ending. `positions` is the
/// number of positions that come before it.
#[inline]
pub(super) fn parse(
    text: &[u8],
    positions: usize,
    corners: &mut Vec<usize>,
) -> Option<(Plain, usize)> {
    let mut rest = text.get(2..)?;
    let statement = match text {
        [b'v', b' ' | b'\t', ..] => {
            let position = DVec3::new(number(&mut rest)?, number(&mut rest)?, number(&mut rest)?);
            skip_line(&mut rest)?;
            Plain::Position(position)
        }
        [b'f', b' ' | b'\t', ..] => {
            corners.clear();
            skip_spaces(&mut rest);
            while !is_line_end(rest) {
                corners.push(corner(&mut rest, positions)?);
                skip_spaces(&mut rest);
            }
            Plain::Face
        }
        [b'v', b'n' | b't', ..] => {
            skip_line(&mut rest)?;
            Plain::Ignored
        }
        _ => return None,
    };
    Some((statement, text.len() - rest.len()))
}

#[inline]
fn number(rest: &mut &[u8]) -> Option<f64> {
    skip_spaces(rest);
    let (number, length) = fast_float2::parse_partial(*rest).ok()?;
    *rest = &rest[length..];
    is_word_end(rest).then_some(number)
}

/// The position that a corner such as `7/2/3` or `-1` names, from 0.
#[inline]
fn corner(rest: &mut &[u8], positions: usize) -> Option<usize> {
    let counts_back = rest.first() == Some(&b'-');
    *rest = &rest[usize::from(counts_back)..];
    let mut number = 0_u32;
    while let [digit @ b'0'..=b'9', after @ ..] = rest {
        number = number.checked_mul(10)?.checked_add(u32::from(digit - b'0'))?;
        *rest = after;
    }
    if rest.first() == Some(&b'/') {
        while let [b'0'..=b'9' | b'/' | b'-', after @ ..] = rest {
            *rest = after;
        }
    }
    if number == 0 || !is_word_end(rest) {
        return None;
    }
    if counts_back { positions.checked_sub(number as usize) } else { Some(number as usize - 1) }
}

#[inline]
fn skip_spaces(rest: &mut &[u8]) {
    while let [b' ' | b'\t', after @ ..] = rest {
        *rest = after;
    }
}

/// Fails at a backslash, since the statement may then go on in the next line.
#[inline]
fn skip_line(rest: &mut &[u8]) -> Option<()> {
    if !is_line_end(rest) {
        *rest = &rest[memchr::memchr3(b'\n', b'\r', b'\\', rest).unwrap_or(rest.len())..];
    }
    is_line_end(rest).then_some(())
}

#[inline]
fn is_word_end(rest: &[u8]) -> bool {
    matches!(rest, [] | [b' ' | b'\t' | b'\n' | b'\r', ..])
}

#[inline]
fn is_line_end(rest: &[u8]) -> bool {
    matches!(rest, [] | [b'\n' | b'\r', ..])
}
