//! The files that hold Detour's tiles: RecastDemo's and recast4j's sets, and TrinityCore's `.mmap`
//! and `.mmtile`.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use navtile_core::{DVec2, DVec3};

use super::ImportError;
use super::bytes::Reader;
use super::error::require;
use super::limits::{MAX_BYTES, MAX_POLYGONS, at_most};
use super::tile::{DETOUR_VERSION, DetourTile, TILE_MAGIC, TileName};

const DEMO_SET: u32 = 1;
const RECAST4J_SET: u32 = 0x8801;
/// This version adds the most vertices that a polygon may have.
const RECAST4J_SET_2: u32 = 0x8802;
const LATEST_MMAP: u32 = 16;
/// The size of `dtNavMeshParams`. A `.mmap` before version 16 is nothing more.
const PARAMS_SIZE: usize = 28;

/// Where `dtNavMeshParams` puts the tiles.
#[derive(Clone, Copy)]
struct TileGrid {
    origin: DVec3,
    tile_size: DVec2,
}

impl TileGrid {
    fn read(reader: &mut Reader) -> Result<Self, ImportError> {
        let origin = reader.point()?;
        let tile_size = DVec2::new(reader.float()?, reader.float()?);
        reader.take(8)?;
        require(tile_size.min_element() > 0.0, "its tiles have no width")?;
        Ok(Self { origin, tile_size })
    }

    /// Whether the middle of a tile is in the square that its coordinates name.
    fn holds(&self, tile: &DetourTile) -> bool {
        let middle = (tile.bounds[0] + tile.bounds[1]) / 2.0 - self.origin;
        let named = DVec2::new(tile.name.x.into(), tile.name.z.into()) + 0.5;
        (DVec2::new(middle.x, middle.z) / self.tile_size - named).abs().max_element() <= 0.55
    }
}

/// Gathers the tiles of one navmesh from its files.
#[derive(Default)]
pub(super) struct Files {
    grid: Option<TileGrid>,
    has_set: bool,
    count: usize,
    polygons: u64,
    tiles: Vec<DetourTile>,
    pub warnings: Vec<String>,
}

impl Files {
    pub fn add(&mut self, bytes: &[u8]) -> Result<(), ImportError> {
        self.count += 1;
        if Reader::after_magic(bytes, *b"TSET").is_some() {
            Err(ImportError::TileCache)
        } else if let Some(reader) = Reader::after_magic(bytes, *b"MSET") {
            self.add_set(reader)
        } else if let Some(reader) = Reader::after_magic(bytes, *b"MMAP") {
            self.add_mmap_or_mmtile(reader)
        } else if bytes.len() == PARAMS_SIZE {
            self.read_grid(&mut Reader::little_endian(bytes))
        } else {
            Err(ImportError::NotDetour)
        }
    }

    /// The tiles, sorted by name.
    pub fn take_tiles(&mut self) -> Result<Vec<DetourTile>, ImportError> {
        let grid = self.grid.ok_or(ImportError::Files("there is no set and no .mmap file"))?;
        if self.has_set && self.count > 1 {
            return Err(ImportError::Files("a set is a whole navmesh: give no other file with it"));
        }
        if !self.has_set && self.tiles.is_empty() {
            return Err(ImportError::Files("the .mmap file has no .mmtile files with it"));
        }
        self.tiles.sort_by_key(|tile| tile.name);
        for (index, tile) in self.tiles.iter().enumerate() {
            let is_first = index == 0 || self.tiles[index - 1].name != tile.name;
            let misplaced = "it is not where its coordinates say, or belongs to another navmesh";
            require(is_first, "it is given twice")
                .and(require(grid.holds(tile), misplaced))
                .map_err(|cause| cause.in_tile(tile.name))?;
        }
        Ok(std::mem::take(&mut self.tiles))
    }

    fn read_grid(&mut self, reader: &mut Reader) -> Result<(), ImportError> {
        match self.grid.replace(TileGrid::read(reader)?) {
            Some(_) => Err(ImportError::Files("it is a second navmesh: import one at a time")),
            None => Ok(()),
        }
    }

    fn add_set(&mut self, mut reader: Reader) -> Result<(), ImportError> {
        self.has_set = true;
        let version = reader.u32()?;
        if ![DEMO_SET, RECAST4J_SET, RECAST4J_SET_2].contains(&version) {
            return Err(ImportError::Version { kind: "set", version });
        }
        let count = reader.u32()?;
        self.read_grid(&mut reader)?;
        let max_vertices = (version == RECAST4J_SET_2).then(|| reader.u32()).transpose()?;
        // A tile's header is a reference and a size. Nothing records the width of the reference, or
        // whether padding follows, so the place of the first tile's magic number must tell.
        let starts_tile = |at: &usize| {
            reader.rest.get(*at..).and_then(|it| Reader::after_magic(it, TILE_MAGIC)).is_some()
        };
        let header_size = [8, 16, 12].into_iter().find(starts_tile).unwrap_or(8);
        for number in 1..=count {
            let start = reader.rest.get(header_size..).unwrap_or_default();
            let mut add_next = || {
                let mut header = reader;
                reader.take(header_size)?;
                header.take(if header_size == 8 { 4 } else { 8 })?;
                self.add_tile(reader.take(header.u32()? as usize)?, max_vertices)
            };
            add_next().map_err(|cause| blame(cause, start, &format!("{number} of {count}")))?;
        }
        if !reader.rest.is_empty() {
            let length = reader.rest.len();
            self.warnings.push(format!("{length} bytes after the set's last tile are not read"));
        }
        Ok(())
    }

    /// Both have the same magic number. Detour's version follows it in a tile, and in a `.mmap` the
    /// generator's, which is 16 or more.
    fn add_mmap_or_mmtile(&mut self, mut reader: Reader) -> Result<(), ImportError> {
        let version = reader.u32()?;
        if version == LATEST_MMAP {
            // The connections that follow are the generator's input. The tiles hold them too.
            return self.read_grid(&mut reader);
        }
        if version != DETOUR_VERSION {
            let kind = if version > LATEST_MMAP { ".mmap" } else { "Detour" };
            return Err(ImportError::Version { kind, version });
        }
        let version = reader.u32()?;
        if !(1..=LATEST_MMAP).contains(&version) {
            return Err(ImportError::Version { kind: ".mmtile", version });
        }
        let size = reader.u32()? as usize;
        reader.take(4)?;
        require(size == reader.rest.len(), "it is cut short, or longer than its header says")
            .and_then(|()| self.add_tile(reader.rest, None))
            .map_err(|cause| blame(cause, reader.rest, "1 of 1"))
    }

    fn add_tile(&mut self, bytes: &[u8], max_vertices: Option<u32>) -> Result<(), ImportError> {
        let tile = DetourTile::read(bytes, max_vertices)?;
        self.polygons += (tile.polygons.len() + tile.connections.len()) as u64;
        self.tiles.push(tile);
        at_most(MAX_POLYGONS, self.polygons, "polygons")
    }
}

/// Names the tile that `bytes` begin with, or gives its `place` in the file if it has no header.
fn blame(cause: ImportError, bytes: &[u8], place: &str) -> ImportError {
    match TileName::read(bytes) {
        Some(name) => cause.in_tile(name),
        None => cause.in_tile(place),
    }
}

/// The paths to read: those given, and for a lone `.mmap` the tiles beside it. Refuses files that
/// are too large before any is read.
pub(super) fn find_paths(given: &[impl AsRef<Path>]) -> Result<Vec<PathBuf>, ImportError> {
    let mut paths = Vec::from_iter(given.iter().map(|path| path.as_ref().to_owned()));
    if let [only] = &paths[..]
        && only.is_file()
        && only.extension().is_some_and(|it| it == "mmap")
    {
        let tiles = tiles_beside(only).map_err(|it| ImportError::Io(it).in_file(only.display()))?;
        paths.extend(tiles);
    }
    let mut total = 0;
    for path in &paths {
        total += length(path).map_err(|it| ImportError::Io(it).in_file(path.display()))?;
        at_most(MAX_BYTES, total, "bytes in the files")?;
    }
    Ok(paths)
}

/// Only a regular file is read, since a device or a pipe might never end.
fn length(path: &Path) -> io::Result<u64> {
    let metadata = fs::metadata(path)?;
    if metadata.is_file() {
        Ok(metadata.len())
    } else {
        Err(io::Error::other("not a regular file"))
    }
}

/// A tile is named for its map and two numbers of two digits, with or without underscores.
fn tiles_beside(mmap: &Path) -> io::Result<Vec<PathBuf>> {
    let map = mmap.file_stem().unwrap_or_default().to_string_lossy();
    let is_own = |name: &str| {
        let place = name.strip_prefix(&*map).and_then(|rest| rest.strip_suffix(".mmtile"));
        let digits = place.unwrap_or_default().replace('_', "");
        digits.len() == 4 && digits.bytes().all(|it| it.is_ascii_digit())
    };
    let mut tiles = Vec::new();
    for entry in fs::read_dir(mmap.with_file_name("."))? {
        let name = entry?.file_name();
        if name.to_str().is_some_and(is_own) {
            tiles.push(mmap.with_file_name(name));
        }
    }
    tiles.sort_unstable();
    Ok(tiles)
}
