//! Reads and writes the format's primitives: variable-length integers, floats and runs of bytes.

use super::DecodeError;
use crate::Vertex;

/// Appends an unsigned LEB128 number.
#[inline]
pub fn write_varint(out: &mut Vec<u8>, mut value: u64) {
    while value >= 0x80 {
        out.push(value as u8 | 0x80);
        value >>= 7;
    }
    out.push(value as u8);
}

/// Appends a number in zigzag form, so that small ones of either sign are short.
pub fn write_signed(out: &mut Vec<u8>, value: i64) {
    write_varint(out, ((value << 1) ^ (value >> 63)) as u64);
}

/// Appends floats, with every zero as +0 so that equal values have equal bytes.
pub fn write_floats(out: &mut Vec<u8>, floats: impl IntoIterator<Item = f64>) {
    out.extend(floats.into_iter().flat_map(|float| (float + 0.0).to_le_bytes()));
}

/// Takes values off the front of some bytes.
#[derive(Clone, Debug)]
pub struct Reader<'a>(&'a [u8]);

impl<'a> Reader<'a> {
    /// Starts at the first of `bytes`.
    #[inline]
    pub fn new(bytes: &'a [u8]) -> Self {
        Self(bytes)
    }

    /// The bytes not yet taken.
    #[inline]
    pub fn rest(&self) -> &'a [u8] {
        self.0
    }

    /// Takes `N` bytes.
    #[inline]
    pub fn array<const N: usize>(&mut self) -> Result<[u8; N], DecodeError> {
        let Some((taken, rest)) = self.0.split_first_chunk() else {
            return Err(DecodeError::Truncated);
        };
        self.0 = rest;
        Ok(*taken)
    }

    /// Takes `N` floats, which may be NaN or infinite.
    pub fn floats<const N: usize>(&mut self) -> Result<[f64; N], DecodeError> {
        let mut floats = [0.0; N];
        for float in &mut floats {
            *float = f64::from_le_bytes(self.array()?);
        }
        Ok(floats)
    }

    /// Takes what [`write_varint`] wrote, which must be below 2⁶³.
    #[inline]
    pub fn varint(&mut self) -> Result<u64, DecodeError> {
        let mut value = 0;
        for group in 0..9 {
            let [byte] = self.array()?;
            value |= u64::from(byte & 0x7f) << (7 * group);
            if byte < 0x80 {
                return Ok(value);
            }
        }
        Err(DecodeError::Invalid("length of a number"))
    }

    /// Takes what [`write_signed`] wrote, as an offset from `origin`. The sum must fit in `T`.
    #[inline]
    pub fn offset<T>(&mut self, origin: T, field: &'static str) -> Result<T, DecodeError>
    where
        T: Into<i64> + TryFrom<i64>,
    {
        let zigzag = self.varint()? as i64;
        let sum = origin.into().saturating_add((zigzag >> 1) ^ -(zigzag & 1));
        sum.try_into().map_err(|_| DecodeError::Invalid(field))
    }

    /// Takes a varint that must be at most `limit`.
    #[inline]
    pub fn at_most(&mut self, limit: usize, field: &'static str) -> Result<usize, DecodeError> {
        match usize::try_from(self.varint()?) {
            Ok(value) if value <= limit => Ok(value),
            _ => Err(DecodeError::Invalid(field)),
        }
    }

    /// Takes `count` bytes.
    #[inline]
    pub fn bytes(&mut self, count: usize) -> Result<&'a [u8], DecodeError> {
        self.0.split_off(..count).ok_or(DecodeError::Truncated)
    }

    #[inline]
    pub(super) fn vertices(&mut self, count: usize) -> Result<&'a [Vertex], DecodeError> {
        self.bytes(count * size_of::<Vertex>()).map(bytemuck::cast_slice)
    }
}
