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

#[inline(always)]
fn number(rest: &mut &[u8]) -> Option<f64> {
    skip_spaces(rest);
    let mut after = *rest;
    if let Some(number) = short_decimal(&mut after).filter(|_| is_word_end(after)) {
        *rest = after;
        return Some(number);
    }
    let length = (0..).find(|&length| is_word_end(&rest[length..]))?;
    str::from_utf8(rest.split_off(..length)?).ok()?.parse().ok()
}

/// A number such as `-12.5`. With at most 15 digits, they and the power of ten are both exact as
/// floats, so their quotient is the nearest float, as any other parser gives.
#[inline(always)]
fn short_decimal(rest: &mut &[u8]) -> Option<f64> {
    let is_negative = skip(rest, b'-');
    let whole = digits(rest);
    let fraction = if skip(rest, b'.') { digits(rest) } else { Digits::default() };
    if !(1..=15).contains(&(whole.count + fraction.count)) {
        return None;
    }
    let scale = POWERS_OF_TEN[fraction.count];
    let size = (whole.value * scale + fraction.value) as f64 / scale as f64;
    Some(if is_negative { -size } else { size })
}

const POWERS_OF_TEN: [i64; 16] = {
    let mut powers = [1; 16];
    let mut at = 1;
    while at < powers.len() {
        powers[at] = 10 * powers[at - 1];
        at += 1;
    }
    powers
};

#[derive(Default)]
struct Digits {
    /// It means nothing if there are more than 18 digits.
    value: i64,
    count: usize,
}

#[inline(always)]
fn digits(rest: &mut &[u8]) -> Digits {
    let (mut value, length) = (0_i64, rest.len());
    while let [digit @ b'0'..=b'9', after @ ..] = rest {
        value = value.wrapping_mul(10).wrapping_add(i64::from(digit - b'0'));
        *rest = after;
    }
    Digits { value, count: length - rest.len() }
}

/// Tells whether `byte` came next.
#[inline(always)]
fn skip(rest: &mut &[u8], byte: u8) -> bool {
    let is_next = rest.first() == Some(&byte);
    *rest = &rest[usize::from(is_next)..];
    is_next
}

/// The position that a corner such as `7/2/3` or `-1` names, from 0.
#[inline]
fn corner(rest: &mut &[u8], positions: usize) -> Option<usize> {
    let counts_back = skip(rest, b'-');
    let Digits { value: number, count } = digits(rest);
    if rest.first() == Some(&b'/') {
        skip_other_indices(rest);
    }
    if number == 0 || count > 9 || !is_word_end(rest) {
        return None;
    }
    if counts_back { positions.checked_sub(number as usize) } else { Some(number as usize - 1) }
}

/// Skips the bytes from `-` to `9`, which include `/`, eight at a time. It may leave some in the last
/// few bytes of a block, which sends that line to the general reader.
#[inline(always)]
fn skip_other_indices(rest: &mut &[u8]) {
    const ONES: u64 = u64::from_le_bytes([1; 8]);
    while let Some(&bytes) = rest.first_chunk() {
        let word = u64::from_le_bytes(bytes);
        // A byte outside the range gets its top bit set. Its carry disturbs only later bytes.
        let below = word.wrapping_sub(ONES * u64::from(b'-'));
        let above = word.wrapping_add(ONES * u64::from(0x7f - b'9'));
        let outside = (below | above) & (ONES * 0x80);
        if outside != 0 {
            *rest = &rest[outside.trailing_zeros() as usize / 8..];
            return;
        }
        *rest = &rest[8..];
    }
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
