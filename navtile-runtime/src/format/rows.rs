//! Packs a tile's distances to the landmarks.
//!
//! The distances of two fans differ by at most the way between them. So each row is stored as its
//! differences from an earlier row that is like it, in as few bits as the greatest of them needs.

use std::array::from_fn;
use std::sync::Arc;

use navtile_core::DecodeError;
use navtile_core::codec::{Reader, write_varint};

use crate::graph::{Distances, LANDMARKS};

/// A difference takes from 0 to 16 bits.
const WIDTHS: usize = 17;
/// How many earlier rows the writer tries.
const WINDOW: usize = 256;
/// Eight differences of any width fill whole bytes, and fit in a `u128`.
const GROUP: usize = 8;

/// The differences in zigzag form, so that small ones of either sign need few bits.
fn differences(row: &Distances, reference: &Distances) -> Distances {
    from_fn(|i| {
        let difference = row[i].wrapping_sub(reference[i]).cast_signed();
        ((difference << 1) ^ (difference >> 15)).cast_unsigned()
    })
}

/// The row that lies `back` rows before the end of `earlier`. Zero names a row of zeros.
#[inline]
fn reference(earlier: &[Distances], back: usize) -> Option<Distances> {
    let position = earlier.len().checked_sub(back)?;
    Some(earlier.get(position).copied().unwrap_or_default())
}

pub fn write_rows(out: &mut Vec<u8>, rows: &[Distances]) {
    for (position, row) in rows.iter().enumerate() {
        let choices = (0..=WINDOW).map_while(|back| {
            let differences = differences(row, &reference(&rows[..position], back)?);
            let bits = differences.iter().fold(0, |bits, it| bits | it);
            Some(((u16::BITS - bits.leading_zeros()) as usize, back, differences))
        });
        let (width, back, differences) =
            choices.min_by_key(|&(width, ..)| width).expect("the row of zeros is always there");
        write_varint(out, (back * WIDTHS + width) as u64);
        for group in differences.chunks(GROUP) {
            let packed = group.iter().rfold(0, |packed, &it| packed << width | u128::from(it));
            out.extend(&packed.to_le_bytes()[..width]);
        }
    }
}

/// Decodes exactly `count` rows.
pub fn read_rows(bytes: &[u8], count: usize) -> Result<Arc<[Distances]>, DecodeError> {
    let mut shared: Arc<[Distances]> = std::iter::repeat_n([0; LANDMARKS], count).collect();
    let (rows, mut reader) = (Arc::make_mut(&mut shared), Reader::new(bytes));
    for position in 0..count {
        let head = usize::try_from(reader.varint()?).unwrap_or(usize::MAX);
        let (width, Some(mut row)) = (head % WIDTHS, reference(&rows[..position], head / WIDTHS))
        else {
            return Err(DecodeError::Invalid("reference of a row"));
        };
        let mut differences = [0; LANDMARKS];
        for group in differences.as_chunks_mut::<GROUP>().0 {
            *group = read_group(&mut reader, width)?;
        }
        for (distance, zigzag) in row.iter_mut().zip(differences) {
            *distance = distance.wrapping_add((zigzag >> 1) ^ (zigzag & 1).wrapping_neg());
        }
        rows[position] = row;
    }
    reader.rest().is_empty().then_some(shared).ok_or(DecodeError::Invalid("count of rows"))
}

#[inline]
fn read_group(reader: &mut Reader, width: usize) -> Result<[u16; GROUP], DecodeError> {
    let ahead = reader.rest().first_chunk().copied();
    let own = reader.bytes(width)?;
    // One load of a fixed size is much faster than a copy of `width` bytes. The mask drops the rest.
    let bytes = ahead.unwrap_or_else(|| from_fn(|i| own.get(i).copied().unwrap_or(0)));
    let packed = u128::from_le_bytes(bytes);
    let (halves, mask) = ([packed as u64, (packed >> (4 * width)) as u64], (1 << width) - 1);
    Ok(from_fn(|i| (halves[i / 4] >> (i % 4 * width) & mask) as u16))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rows_of_every_width_come_back_and_other_counts_are_refused() {
        let mut rng = fastrand::Rng::with_seed(1);
        for count in (0..40).chain([600]) {
            let mut row = [0_u16; LANDMARKS];
            let rows = Vec::from_iter((0..count).map(|_| {
                let shift = rng.u32(..=16);
                row = row.map(|it| it.wrapping_add((rng.u32(..1 << 16) >> shift) as u16));
                row
            }));
            let mut bytes = Vec::new();
            write_rows(&mut bytes, &rows);
            assert_eq!(*read_rows(&bytes, count).unwrap(), rows);
            assert!(read_rows(&bytes, count + 1).is_err());
            assert!(count == 0 || read_rows(&bytes, count - 1).is_err());
        }
        assert_eq!(read_rows(&[17], 1), Err(DecodeError::Invalid("reference of a row")));
    }
}
