//! Which tiles a world has, and where their records lie.
//!
//! The directory stays in memory as it is stored, a few bytes a tile. A look-up finds the nearest
//! bookmark, which is a saved cursor, and decodes onward from there.

use std::ops::Range;

use navtile_core::codec::{Reader, write_signed, write_varint};
use navtile_core::{DecodeError, TileCoord};

const ENTRIES_PER_BOOKMARK: usize = 32;

/// What the first entry is relative to. It precedes every tile.
const START: TileCoord = TileCoord::new(0, -TileCoord::LIMIT - 1);

/// Appends the entry for a record of `len` bytes. Coordinates must ascend and be in range.
///
/// The length's lowest bit says whether an offset follows. None does for the next tile in a row.
pub(super) fn write_entry(
    out: &mut Vec<u8>,
    previous: Option<TileCoord>,
    coord: TileCoord,
    len: usize,
) {
    let previous = previous.unwrap_or(START);
    let jumps = coord != TileCoord::new(previous.x + 1, previous.z);
    write_varint(out, 2 * len as u64 + u64::from(jumps));
    if jumps {
        write_signed(out, i64::from(coord.x) - i64::from(previous.x));
        write_signed(out, i64::from(coord.z) - i64::from(previous.z));
    }
}

/// A tile, and the place of its record in the file.
pub type DirectoryEntry = (TileCoord, Range<u64>);

/// A position between two entries, with all that decoding the next one needs.
#[derive(Clone, Copy)]
struct Cursor {
    previous: TileCoord,
    /// Where the next record starts in the file.
    record: u64,
    /// Where the next entry starts in the directory.
    entry: usize,
}

impl Cursor {
    #[inline]
    fn advance(&mut self, directory: &[u8]) -> Result<DirectoryEntry, DecodeError> {
        const FIELD: &str = "coordinate of a tile";
        let mut reader = Reader::new(&directory[self.entry..]);
        let (head, TileCoord { x, z }) = (reader.varint()?, self.previous);
        let coord = match head % 2 {
            0 => TileCoord::new(x + 1, z),
            _ => TileCoord::new(reader.offset(x, FIELD)?, reader.offset(z, FIELD)?),
        };
        if coord <= self.previous || !coord.in_range() {
            return Err(DecodeError::Invalid(FIELD));
        }
        let record = self.record..self.record.saturating_add(head / 2);
        let entry = directory.len() - reader.rest().len();
        *self = Self { previous: coord, record: record.end, entry };
        Ok((coord, record))
    }
}

/// The list of a world's tiles, in ascending order.
pub struct Directory {
    bytes: Box<[u8]>,
    /// Never empty: the first is at the start.
    bookmarks: Box<[Cursor]>,
    len: usize,
}

impl Directory {
    /// Checks that the entries ascend and that their records fill `records` exactly.
    pub fn new(bytes: Box<[u8]>, records: Range<u64>) -> Result<Self, DecodeError> {
        let mut cursor = Cursor { previous: START, record: records.start, entry: 0 };
        let (mut bookmarks, mut len) = (vec![cursor], 0);
        while cursor.entry < bytes.len() {
            cursor.advance(&bytes)?;
            len += 1;
            if len % ENTRIES_PER_BOOKMARK == 0 {
                bookmarks.push(cursor);
            }
        }
        if cursor.record != records.end {
            return Err(DecodeError::Invalid("total length of the records"));
        }
        Ok(Self { bytes, bookmarks: bookmarks.into(), len })
    }

    pub fn len(&self) -> usize {
        self.len
    }

    pub fn entries(&self) -> impl Iterator<Item = DirectoryEntry> {
        self.entries_from(self.bookmarks[0])
    }

    /// How many tiles come before this one, and the place of its record in the file.
    pub fn find(&self, coord: TileCoord) -> Option<(usize, Range<u64>)> {
        let mark = self.bookmarks.partition_point(|it| it.previous < coord).checked_sub(1)?;
        let mut entries =
            (mark * ENTRIES_PER_BOOKMARK..).zip(self.entries_from(self.bookmarks[mark]));
        let (number, (found, record)) = entries.find(|(_, entry)| entry.0 >= coord)?;
        (found == coord).then_some((number, record))
    }

    /// [`Self::new`] has verified every entry, so an error here only means the end of the list.
    fn entries_from(&self, mut cursor: Cursor) -> impl Iterator<Item = DirectoryEntry> {
        std::iter::from_fn(move || cursor.advance(&self.bytes).ok())
    }

    #[cfg(test)]
    pub fn heap_bytes(&self) -> usize {
        self.bytes.len() + size_of_val(&*self.bookmarks)
    }
}
