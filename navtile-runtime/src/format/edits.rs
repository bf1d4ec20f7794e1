//! The bytes of a set of edits. `docs/format.md` is the specification.

use std::io;
use std::sync::Arc;

use navtile_core::codec::{
    Reader, VERSION_1, VERSION_2, read_header, read_obstacle, write_header, write_obstacle,
    write_varint,
};
use navtile_core::{DecodeError, Obstacle, Settings, Tile};

use crate::door_state::DoorState;
use crate::error::{MeshError, SettingsMismatch};
use crate::format::{link_record, read_link};
use crate::graph::{OffMeshLink, Switched};

const MAGIC: [u8; 8] = *b"NAVEDITS";

/// Why edits cannot be saved or restored. The mesh and any old file are as they were before.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum EditsError {
    /// The system refused to open, read or write the file.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// The path names a directory, a pipe or a device.
    #[error("this is not a regular file")]
    NotAFile,
    /// The bytes are something else.
    #[error("these are not saved navtile edits: they do not start with \"NAVEDITS\"")]
    NotEdits,
    /// The bytes are damaged, cut short, or in a later version of the format.
    #[error("the saved edits cannot be read: {0}")]
    Unreadable(DecodeError),
    /// The edits were made on a mesh with other settings.
    #[error("the edits were saved with other settings: their {0}")]
    OtherSettings(SettingsMismatch),
    /// The edits were made on another number of agent sizes.
    #[error("the edits were saved for {found} agent sizes, and cannot be restored to {expected}")]
    OtherSizes {
        /// How many sizes the save has.
        found: usize,
        /// How many it was to be restored to.
        expected: usize,
    },
    /// An obstacle, a door, a link or a re-baked tile is one that no mesh would take.
    #[error("a saved edit is refused: {0}")]
    Refused(MeshError),
}

/// How a mesh, or the meshes of several agent sizes, differ from the world that they were loaded from.
pub struct Edits {
    pub obstacles: Vec<Obstacle>,
    pub doors: Vec<Switched<Obstacle>>,
    /// The edits to the links that all sizes have.
    pub links: LinkEdits,
    /// There is at least one.
    pub sizes: Vec<SizeEdits>,
}

/// The edits that belong to the mesh of one agent size.
pub struct SizeEdits {
    pub settings: Settings,
    /// The edits to its generated links.
    pub links: LinkEdits,
    /// These are in ascending order of their coordinates.
    pub rebaked: Vec<Arc<Tile>>,
}

/// How the off-mesh links differ from those that the world and the tiles bring.
#[derive(Default, PartialEq)]
pub struct LinkEdits {
    pub added: Vec<OffMeshLink>,
    pub removed: Vec<OffMeshLink>,
    /// The links that are shut or locked, whether they were added or not.
    pub barred: Vec<Switched<OffMeshLink>>,
}

impl Edits {
    /// Joins the edits of the meshes of a set, of which there is at least one.
    pub fn join(mut each: Vec<Self>) -> Self {
        // Pruning can leave the sizes with different links, and so with different edits to them.
        if each.iter().any(|size| size.links != each[0].links) {
            for Self { links, sizes, .. } in &mut each {
                sizes[0].links.append(std::mem::take(links));
            }
        }
        let mut joined = each.remove(0);
        joined.sizes.extend(each.into_iter().flat_map(|size| size.sizes));
        joined
    }

    /// Reads a file of edits whose first size has these settings.
    #[cfg(not(target_arch = "wasm32"))]
    pub fn read_file(path: &std::path::Path, settings: &Settings) -> Result<Vec<u8>, EditsError> {
        use std::io::Read;
        let mut file = super::source::open_file(path, EditsError::NotAFile)?;
        let mut bytes = Vec::new();
        // The header is checked first, so that a large file of another kind is refused unread.
        file.by_ref().take(navtile_core::codec::HEADER_LEN as u64).read_to_end(&mut bytes)?;
        Self::check_header(&bytes, settings)?;
        file.read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    /// Writes version 1 where that can hold the edits, so that older programs still read them.
    pub fn to_bytes(&self) -> Vec<u8> {
        let version = if self.fit_version_1() { VERSION_1 } else { VERSION_2 };
        let mut out = Vec::new();
        write_header(&mut out, MAGIC, &self.sizes[0].settings, version);
        write_list(&mut out, &self.obstacles, obstacle_record);
        self.links.write(&mut out, version);
        if version == VERSION_2 {
            write_list(&mut out, &self.doors, |it| {
                switched_record(obstacle_record(&it.item), it.state)
            });
            write_varint(&mut out, self.sizes.len() as u64);
            self.sizes.iter().for_each(|size| size.write(&mut out));
        }
        out.extend(crc32fast::hash(&out).to_le_bytes());
        out
    }

    fn fit_version_1(&self) -> bool {
        self.doors.is_empty()
            && self.links.barred.is_empty()
            && matches!(&self.sizes[..], [only] if only.rebaked.is_empty() && only.links.is_empty())
    }

    /// Checks the header that `bytes` start with against the settings of the first size. Gives the
    /// version, and what follows the header.
    pub fn check_header<'a>(
        bytes: &'a [u8],
        settings: &Settings,
    ) -> Result<(u16, &'a [u8]), EditsError> {
        let mut reader = match bytes.strip_prefix(&MAGIC) {
            Some(rest) => Reader::new(rest),
            None if MAGIC.starts_with(bytes) => Reader::new(&[]),
            None => return Err(EditsError::NotEdits),
        };
        let header = read_header(&mut reader).map_err(EditsError::Unreadable)?;
        check_settings(&header.settings, settings)?;
        Ok((header.version, reader.rest()))
    }

    /// Decodes edits that were saved for these sizes, of which there is at least one. The caller
    /// must still check that each mesh accepts them.
    pub fn from_bytes(bytes: &[u8], sizes: &[Settings]) -> Result<Self, EditsError> {
        let (version, rest) = Self::check_header(bytes, &sizes[0])?;
        let read = || {
            let (lists, checksum) = rest.split_last_chunk::<4>().ok_or(DecodeError::Truncated)?;
            if crc32fast::hash(&bytes[..bytes.len() - 4]).to_le_bytes() != *checksum {
                return Err(DecodeError::Checksum);
            }
            let mut reader = Reader::new(lists);
            let edits = Self::read(&mut reader, version, &sizes[0])?;
            reader.rest().is_empty().then_some(edits).ok_or(DecodeError::Invalid("count of edits"))
        };
        let edits = read().map_err(EditsError::Unreadable)?;
        if edits.sizes.len() != sizes.len() {
            return Err(EditsError::OtherSizes { found: edits.sizes.len(), expected: sizes.len() });
        }
        let mut pairs = edits.sizes.iter().zip(sizes);
        pairs.try_for_each(|(saved, wanted)| check_settings(&saved.settings, wanted))?;
        Ok(edits)
    }

    fn read(reader: &mut Reader, version: u16, settings: &Settings) -> Result<Self, DecodeError> {
        let obstacles = read_list(reader, read_obstacle)?;
        let links = LinkEdits::read(reader, version)?;
        if version == VERSION_1 {
            let only =
                SizeEdits { settings: *settings, links: LinkEdits::default(), rebaked: Vec::new() };
            return Ok(Self { obstacles, doors: Vec::new(), links, sizes: vec![only] });
        }
        let doors = read_list(reader, |reader| read_state(read_obstacle(reader)?, reader))?;
        Ok(Self { obstacles, doors, links, sizes: read_list(reader, SizeEdits::read)? })
    }
}

impl SizeEdits {
    fn write(&self, out: &mut Vec<u8>) {
        write_header(out, MAGIC, &self.settings, VERSION_2);
        self.links.write(out, VERSION_2);
        write_varint(out, self.rebaked.len() as u64);
        for tile in &self.rebaked {
            let bytes = tile.to_bytes();
            write_varint(out, bytes.len() as u64);
            out.extend(bytes);
        }
    }

    fn read(reader: &mut Reader) -> Result<Self, DecodeError> {
        if reader.array()? != MAGIC {
            return Err(DecodeError::Invalid("header of a size"));
        }
        let settings = read_header(reader)?.settings;
        let links = LinkEdits::read(reader, VERSION_2)?;
        let rebaked = read_list(reader, |reader| {
            let len = reader.at_most(usize::MAX, "length of a re-baked tile")?;
            Tile::from_bytes(reader.bytes(len)?).map(Arc::new)
        })?;
        if !rebaked.is_sorted_by(|a, b| a.coord() < b.coord()) {
            return Err(DecodeError::Invalid("order of the re-baked tiles"));
        }
        Ok(Self { settings, links, rebaked })
    }
}

impl LinkEdits {
    fn append(&mut self, other: Self) {
        self.added.extend(other.added);
        self.removed.extend(other.removed);
        self.barred.extend(other.barred);
    }

    fn is_empty(&self) -> bool {
        self.added.is_empty() && self.removed.is_empty() && self.barred.is_empty()
    }

    fn write(&self, out: &mut Vec<u8>, version: u16) {
        write_list(out, &self.added, link_record);
        write_list(out, &self.removed, link_record);
        if version == VERSION_2 {
            write_list(out, &self.barred, |it| switched_record(link_record(&it.item), it.state));
        }
    }

    fn read(reader: &mut Reader, version: u16) -> Result<Self, DecodeError> {
        let added = read_list(reader, read_link)?;
        let removed = read_list(reader, read_link)?;
        let barred = match version {
            VERSION_1 => Vec::new(),
            _ => read_list(reader, |reader| read_state(read_link(reader)?, reader))?,
        };
        Ok(Self { added, removed, barred })
    }
}

fn check_settings(saved: &Settings, wanted: &Settings) -> Result<(), EditsError> {
    SettingsMismatch::check(saved, "mesh", wanted).map_err(EditsError::OtherSettings)
}

pub fn obstacle_record(obstacle: &Obstacle) -> Vec<u8> {
    let mut record = Vec::new();
    write_obstacle(&mut record, obstacle);
    record
}

/// Appends a state to the record of a door or a link.
pub fn switched_record(mut record: Vec<u8>, state: DoorState) -> Vec<u8> {
    match state {
        DoorState::Open => record.push(0),
        DoorState::Shut => record.push(1),
        DoorState::Locked(key) => {
            record.push(2);
            record.extend(key.to_le_bytes());
        }
    }
    record
}

/// Reads the state that follows `item`. The caller must still check that its key is in range.
fn read_state<T>(item: T, reader: &mut Reader) -> Result<Switched<T>, DecodeError> {
    let state = match reader.array()? {
        [0] => DoorState::Open,
        [1] => DoorState::Shut,
        [2] => DoorState::Locked(u16::from_le_bytes(reader.array()?)),
        _ => return Err(DecodeError::Invalid("state of a door or a link")),
    };
    Ok(Switched { item, state })
}

/// Writes the records sorted, so that the order of the edits does not show in the bytes.
fn write_list<T>(out: &mut Vec<u8>, items: &[T], record: fn(&T) -> Vec<u8>) {
    let mut records = Vec::from_iter(items.iter().map(record));
    records.sort_unstable();
    write_varint(out, records.len() as u64);
    out.extend(records.concat());
}

/// Nothing is reserved from the stored count, so a false count cannot exhaust memory.
fn read_list<T>(
    reader: &mut Reader,
    read: fn(&mut Reader) -> Result<T, DecodeError>,
) -> Result<Vec<T>, DecodeError> {
    (0..reader.varint()?).map(|_| read(reader)).collect()
}

#[cfg(test)]
mod tests {
    use navtile_core::{Agent, Area};

    use super::*;
    use crate::mesh::Mesh;

    #[test]
    fn a_sound_file_with_an_edit_that_no_mesh_takes_changes_nothing() {
        let settings = Settings::new(16.0, 240, 0.01, Agent::PERSON).unwrap();
        let shape = Obstacle::circle([1.0, 2.0], 3.0);
        let mut other = Mesh::new(&settings);
        other.add_obstacle(&shape).unwrap();
        other.add_door(&shape, DoorState::Shut).unwrap();
        let link = other.add_off_mesh_link(&OffMeshLink::new([1.0; 3], [2.0; 3])).unwrap();
        other.set_off_mesh_link(link, DoorState::Shut).unwrap();
        other.rebake_tiles([0, 1].map(|x| Tile::empty(&settings, [x, 0].into()))).unwrap();

        type Spoil = fn(&mut Edits);
        let cases: [(&str, Spoil); 5] = [
            ("key", |it| it.doors[0].state = DoorState::Locked(DoorState::KEYS)),
            ("key", |it| it.links.barred[0].state = DoorState::Locked(u16::MAX)),
            ("paint", |it| it.doors[0].item = it.obstacles[0].clone().painting(Area(1))),
            ("order", |it| it.sizes[0].rebaked.reverse()),
            ("other settings", |it| {
                let settings = Settings::new(8.0, 240, 0.01, Agent::PERSON).unwrap();
                it.sizes[0].rebaked[1] = Arc::new(Tile::empty(&settings, [1, 0].into()));
            }),
        ];
        for (cause, spoil) in cases {
            let (mut mesh, mut edits) = (Mesh::new(&settings), other.edits());
            let before = mesh.edits_to_bytes();
            spoil(&mut edits);
            let error = mesh.restore_edits(&edits.to_bytes()).unwrap_err().to_string();
            assert!(error.contains(cause), "{error}");
            assert_eq!(mesh.edits_to_bytes(), before);
        }
    }

    #[test]
    fn every_flipped_bit_truncation_and_extra_byte_is_refused() {
        let settings = Settings::new(16.0, 240, 0.01, Agent::PERSON).unwrap();
        let link = OffMeshLink::new([1.0; 3], [2.0; 3]);
        let barred = || vec![Switched { item: link, state: DoorState::Shut }];
        let links = || LinkEdits { added: vec![link], removed: vec![link], barred: barred() };
        let obstacles = vec![Obstacle::circle([1.0, 2.0], 3.0)];
        let doors = vec![Switched { item: obstacles[0].clone(), state: DoorState::Locked(3) }];
        let rebaked = vec![Arc::new(Tile::empty(&settings, [1, 2].into()))];
        let sizes = vec![SizeEdits { settings, links: links(), rebaked }];
        let mut bytes = Edits { obstacles, doors, links: links(), sizes }.to_bytes();
        let complaint =
            |bytes: &[u8]| Some(Edits::from_bytes(bytes, &[settings]).err()?.to_string());
        assert_eq!(complaint(&bytes), None);
        for bit in 0..8 * bytes.len() {
            let cause = match bit / 8 {
                0..8 => "not saved navtile edits",
                8..10 => "version",
                _ => "checksum",
            };
            bytes[bit / 8] ^= 1 << (bit % 8);
            assert!(complaint(&bytes).is_some_and(|it| it.contains(cause)), "bit {bit}");
            bytes[bit / 8] ^= 1 << (bit % 8);
        }
        for len in 0..bytes.len() {
            assert!(complaint(&bytes[..len]).is_some(), "{len} bytes");
            assert!(complaint(&[&bytes[..=len], &[0], &bytes[len + 1..]].concat()).is_some());
        }
    }
}
