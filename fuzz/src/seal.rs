//! Gives altered bytes the right checksums, as `docs/format.md` specifies them.

use std::ops::Range;

use navtile_core::codec::{HEADER_LEN, Reader, write_varint};

/// Where the low byte of the version lies in a header.
pub const VERSION: usize = 8;

/// Where the settings lie in a header.
pub const SETTINGS: Range<usize> = 10..HEADER_LEN - 4;

/// Makes the last four of `bytes` the checksum of `context` and the others.
pub fn trailer(context: &[u8], bytes: &mut [u8]) -> Option<()> {
    let (covered, checksum) = bytes.split_last_chunk_mut()?;
    *checksum = crc32fast::hash(&[context, covered].concat()).to_le_bytes();
    Some(())
}

fn record(settings: &[u8], coord: [i32; 2], record: &mut [u8]) -> Option<()> {
    trailer(&[settings, coord.map(i32::to_le_bytes).as_flattened()].concat(), record)
}

/// A lone tile whose record is `body` and a checksum.
pub fn tile(settings: &[u8], coord: [i32; 2], body: &[u8]) -> Vec<u8> {
    let mut out = [b"NAV-TILE\x01\0", settings, &crc32fast::hash(settings).to_le_bytes()].concat();
    let mut sealed = [body, &[0; 4]].concat();
    record(settings, coord, &mut sealed);
    out.extend(coord.map(i32::to_le_bytes).as_flattened());
    write_varint(&mut out, sealed.len() as u64);
    [out, sealed].concat()
}

/// Seals a world file in place, as far as its structure can be followed. With `refit`, the section
/// of summaries first takes up the bytes that the file has gained or lost.
pub fn world(file: &mut [u8], refit: bool) -> Option<()> {
    let (header, rest) = file.split_at_mut_checked(HEADER_LEN)?;
    trailer(&[], &mut header[SETTINGS.start..]);
    let count = usize::from(*rest.iter().nth_back(12)?);
    let (mut body, tail) = rest.split_at_mut(rest.len().checked_sub(16 * count + 13)?);
    let rows = tail[..16 * count].as_chunks_mut::<16>().0;
    let len = |row: &[u8; 16]| u64::from_le_bytes(row[4..12].try_into().unwrap());
    let gain = rows.iter().map(len).fold(body.len() as u64, u64::wrapping_sub);
    if let Some(row) = rows.iter_mut().find(|row| refit && row.starts_with(b"rout")) {
        let fitted = len(row).wrapping_add(gain);
        row[4..12].copy_from_slice(&fitted.to_le_bytes());
    }
    let split = |row| Some((row, body.split_off_mut(..len(&row) as usize)?));
    let mut sections = Vec::from_iter(rows.iter().copied().map_while(split));
    let find = |tag| sections.iter().position(|(row, _)| row.starts_with(tag));
    let [tiles, directory, routes, landmarks] =
        [b"TILE", b"DIRE", b"rout", b"mark"].map(|tag| find(tag));
    if let Some((tiles, directory)) = tiles.zip(directory) {
        let directory = sections[directory].1.to_vec();
        records(&header[SETTINGS], &directory, sections[tiles].1);
    }
    routes.and_then(|routes| blocks(sections[routes].1, refit));
    landmarks.and_then(|landmarks| blocks(sections[landmarks].1, false));
    for (row, (_, section)) in rows.iter_mut().zip(sections) {
        row[12..].copy_from_slice(&crc32fast::hash(section).to_le_bytes());
    }
    trailer(&[], &mut tail[..16 * count + 5])
}

fn records(settings: &[u8], directory: &[u8], mut records: &mut [u8]) -> Option<()> {
    let (mut reader, mut x, mut z) = (Reader::new(directory), 0_i32, -(1 << 30) - 1);
    loop {
        let head = reader.varint().ok()?;
        (x, z) = match head % 2 {
            0 => (x.checked_add(1)?, z),
            _ => (reader.offset(x, "x").ok()?, reader.offset(z, "z").ok()?),
        };
        record(settings, [x, z], records.split_off_mut(..(head / 2) as usize)?);
    }
}

/// Walks the offsets backwards from the end of the last block, down to a zero.
fn blocks(section: &mut [u8], refit: bool) -> Option<()> {
    let row = |section: &[u8], back: usize| {
        Some(u64::from_le_bytes(section.rchunks_exact(8).nth(back)?.try_into().ok()?) as usize)
    };
    let blocks = (1..).find(|&back| row(section, back).is_none_or(|offset| offset == 0))?;
    if refit {
        let end = section.len().checked_sub(8 * (blocks + 1))? as u64;
        *section.last_chunk_mut()? = end.to_le_bytes();
    }
    (0..blocks).try_for_each(|back| {
        let block = row(section, back + 1)?..row(section, back)?;
        trailer(&[], section.get_mut(block)?)
    })
}
