//! The ways in: a path, several paths, or bytes.

use std::borrow::Cow;
use std::cell::RefCell;
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use super::format::{self, Format};
use super::input::{Fetch, Input, OtherFiles};
use super::names::Names;
use super::{ReadError, ReadOptions};
use crate::Level;

const NONE_CHOSEN: &str = "the parts chosen have no faces";

/// A level, and the files that it is made of.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct LevelFile {
    /// The geometry.
    pub level: Level,
    /// The files that a tool must not overwrite: each of the level's own, followed by those that it
    /// names and that exist, such as the buffers and images of a glTF file.
    pub paths: Vec<PathBuf>,
}

impl Level {
    /// Reads a level in the format that its extension names: see [`LevelFile::extensions`].
    ///
    /// Show the user the result's [`warnings`](Self::warnings).
    pub fn read(path: impl AsRef<Path>) -> Result<Self, ReadError> {
        Self::read_with(path, &ReadOptions::default())
    }

    /// As [`Self::read`], with options. One that the format has no use for is an error.
    pub fn read_with(path: impl AsRef<Path>, options: &ReadOptions) -> Result<Self, ReadError> {
        Ok(LevelFile::read(path, options)?.level)
    }
}

impl LevelFile {
    /// The extensions that this build has readers for, in lower case and without the dot.
    pub fn extensions() -> Vec<&'static str> {
        format::extensions()
    }

    /// As [`Level::read_with`], but also tells which files the level is made of.
    pub fn read(path: impl AsRef<Path>, options: &ReadOptions) -> Result<Self, ReadError> {
        Self::read_one(&RawFile::open(path.as_ref())?, options)
    }

    /// As [`Self::read`], with no file system. The extension of `name` tells the format.
    ///
    /// `fetch` gives the bytes of each other file that the level needs, such as a glTF buffer. It
    /// is given that file's path, joined to the folder of `name` and with `.` and `..` resolved.
    /// The result's `paths` are `name` and those that were fetched.
    pub fn from_bytes(
        name: impl AsRef<Path>,
        bytes: &[u8],
        options: &ReadOptions,
        fetch: impl FnMut(&Path) -> io::Result<Vec<u8>>,
    ) -> Result<Self, ReadError> {
        let fetch = RefCell::new(fetch);
        let fetch = |path: &Path| fetch.borrow_mut()(path);
        Self::read_one(
            &RawFile {
                path: name.as_ref(),
                bytes: bytes.into(),
                streamed: None,
                fetch: Some(&fetch),
            },
            options,
        )
    }

    /// Reads several 3D files as one level, which [`Level::join`] makes the same in any order.
    ///
    /// An option, or a name in one, need suit only one of the files. A fault of one file is a
    /// [`ReadError::InFile`], and each warning begins with its file's path. With a single path,
    /// this is [`Self::read`].
    pub fn read_all(paths: &[impl AsRef<Path>], options: &ReadOptions) -> Result<Self, ReadError> {
        if let [path] = paths {
            return Self::read(path, options);
        }
        let names = Names::default();
        let mut formats = Vec::new();
        let mut levels = Vec::new();
        let mut all_paths = Vec::new();
        for path in paths.iter().map(AsRef::as_ref) {
            let in_file =
                |cause| ReadError::InFile { path: path.to_owned(), cause: Box::new(cause) };
            let raw = RawFile::open(path).map_err(in_file)?;
            let format = Format::of(path, &raw.bytes).map_err(in_file)?;
            let mut file = raw.parse(format, options, &names).map_err(in_file)?;
            file.name_in_warnings();
            formats.push(format);
            levels.push(file.level);
            all_paths.append(&mut file.paths);
        }
        let level = Level::join(levels)
            .map_err(|cause| ReadError::Geometry { place: "the files".to_owned(), cause })?;
        options.require_use(&formats)?;
        Self { level, paths: all_paths }.checked(names, options)
    }

    fn read_one(file: &RawFile, options: &ReadOptions) -> Result<Self, ReadError> {
        let format = Format::of(file.path, &file.bytes)?;
        options.require_use(&[format])?;
        let names = Names::default();
        file.parse(format, options, &names)?.checked(names, options)
    }

    /// Checks what can be known only once every file has been read.
    fn checked(self, names: Names, options: &ReadOptions) -> Result<Self, ReadError> {
        names.require(options)?;
        match &self.level {
            Level::Triangles(triangles) | Level::Walkable(triangles) if triangles.is_empty() => {
                Err(ReadError::NoTriangles(NONE_CHOSEN.to_owned()))
            }
            _ => Ok(self),
        }
    }

    /// Makes the warnings of one file fit to stand among those of others.
    fn name_in_warnings(&mut self) {
        let (Level::Triangles(triangles) | Level::Walkable(triangles)) = &mut self.level else {
            return;
        };
        if triangles.is_empty() {
            triangles.warnings.push(format!("left out the whole file, as {NONE_CHOSEN} in it"));
        }
        let prefix = format!("{}: ", self.paths[0].display());
        triangles.warnings.iter_mut().for_each(|warning| warning.insert_str(0, &prefix));
    }
}

/// A level's own file, not yet parsed.
struct RawFile<'a> {
    path: &'a Path,
    /// Empty if the file is streamed.
    bytes: Cow<'a, [u8]>,
    streamed: Option<File>,
    /// None if the files that it names are on disk.
    fetch: Option<Fetch<'a>>,
}

impl<'a> RawFile<'a> {
    /// A file that no reader could take is refused before it is opened.
    fn open(path: &'a Path) -> Result<Self, ReadError> {
        Format::candidates(path).next().ok_or(ReadError::UnknownFormat)?;
        let streamed = format::is_streamed(path).then(|| File::open(path)).transpose()?;
        let bytes = if streamed.is_some() { Vec::new() } else { std::fs::read(path)? };
        Ok(Self { path, bytes: bytes.into(), streamed, fetch: None })
    }

    fn parse(
        &self,
        format: &Format,
        options: &ReadOptions,
        names: &Names,
    ) -> Result<LevelFile, ReadError> {
        let files = OtherFiles::new(self.path, self.fetch);
        let streamed = self.streamed.as_ref();
        let level =
            (format.read)(&Input { bytes: &self.bytes, streamed, options, names, files: &files })?;
        Ok(LevelFile { level, paths: files.into_paths().collect() })
    }
}

/// Reads bytes that must hold the whole level, in the format of the extension of `name`.
#[cfg(any(
    feature = "gltf",
    feature = "obj",
    feature = "png",
    feature = "ldtk",
    feature = "tiled"
))]
pub(super) fn read_self_contained(
    name: &str,
    bytes: &[u8],
    options: &ReadOptions,
) -> Result<Level, ReadError> {
    let advice = "it is another file: use `LevelFile::from_bytes`, or read the level by its path";
    Ok(LevelFile::from_bytes(name, bytes, options, |_| Err(io::Error::other(advice)))?.level)
}
