//! The JSON and the buffers of a glTF file.

use std::borrow::Cow;
use std::cell::{Cell, OnceCell};
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;

use data_url::DataUrl;
use gltf::json::root::Get;
use gltf::json::{Buffer, Index, Root};
use serde::Deserialize;
use serde_json::Value;

use crate::ReadError;
use crate::read::model::malformed;

/// The sections that geometry depends on. A fault in any other is no obstacle.
const GEOMETRY: [&str; 9] = [
    "asset",
    "accessors",
    "buffers",
    "bufferViews",
    "extensionsRequired",
    "meshes",
    "nodes",
    "scene",
    "scenes",
];

/// The most that is read from other files, in all. It is as much as a GLB can hold.
const MAX_BUFFER_GIB: u64 = 4;

/// A file whose indices and ranges are checked only as they are used.
pub(super) struct Document<'a> {
    pub root: Root,
    /// The same as `root`, with what that lacks: extensions, and numbers in double precision.
    pub json: Value,
    folder: &'a Path,
    binary_chunk: Option<Cow<'a, [u8]>>,
    buffers: Vec<OnceCell<Vec<u8>>>,
    /// How many more bytes may be read from other files.
    room: Cell<u64>,
}

impl<'a> Document<'a> {
    pub fn parse(bytes: &'a [u8], folder: &'a Path) -> Result<Self, ReadError> {
        let (text, binary_chunk) = split(bytes)?;
        let invalid = |error| malformed("not valid glTF", error);
        let mut json: Value =
            serde_json::from_str(&encoding_rs::UTF_8.decode(&text).0).map_err(invalid)?;
        if let Some(version) = json["asset"]["version"].as_str().filter(|v| !v.starts_with('2')) {
            return Err(ReadError::Unsupported(format!("glTF {version}: export it as glTF 2.0")));
        }
        if let Some(sections) = json.as_object_mut() {
            sections.retain(|name, _| GEOMETRY.contains(&name.as_str()));
        }
        // The format lets a scene leave out its nodes, and the `gltf` crate does not.
        let scenes = json.get_mut("scenes").and_then(Value::as_array_mut);
        for scene in scenes.into_iter().flatten().filter_map(Value::as_object_mut) {
            scene.entry("nodes").or_insert(Value::Array(Vec::new()));
        }
        let root = Root::deserialize(&json).map_err(invalid)?;
        let buffers = vec![OnceCell::new(); root.buffers.len()];
        let room = Cell::new(MAX_BUFFER_GIB << 30);
        Ok(Self { root, json, folder, binary_chunk, buffers, room })
    }

    /// The item at `index`, or a problem that calls it a `kind`.
    pub fn get<T>(&self, kind: &str, index: Index<T>) -> Result<&T, String>
    where
        Root: Get<T>,
    {
        self.root.get(index).ok_or_else(|| format!("{kind} {index} does not exist"))
    }

    /// A buffer is loaded when first used, so one that holds only pictures may be missing.
    pub fn buffer(&self, index: Index<Buffer>) -> Result<&[u8], String> {
        let buffer = self.get("buffer", index)?;
        let Some(uri) = &buffer.uri else {
            let chunk = self.binary_chunk.as_deref().filter(|_| index.value() == 0);
            return chunk.ok_or_else(|| format!("buffer {index} has no data"));
        };
        let cell = &self.buffers[index.value()];
        if let Some(bytes) = cell.get() {
            return Ok(bytes);
        }
        let bytes = self.load(uri, buffer.byte_length.0);
        let bytes = bytes.map_err(|problem| format!("buffer {index}: {problem}"))?;
        Ok(cell.get_or_init(|| bytes))
    }

    fn load(&self, uri: &str, length: u64) -> Result<Vec<u8>, String> {
        if let Ok(data) = DataUrl::process(uri) {
            let (bytes, _) =
                data.decode_to_vec().map_err(|error| format!("bad base64: {error}"))?;
            return Ok(bytes);
        }
        if uri.contains("://") {
            return Err(format!("{uri:?} is not read: keep the buffer beside the file"));
        }
        let path =
            self.folder.join(&*percent_encoding::percent_decode_str(uri).decode_utf8_lossy());
        read_start(&path, length, &self.room)
            .map_err(|error| format!("{}: {error}", path.display()))
    }
}

type Chunks<'a> = (Cow<'a, [u8]>, Option<Cow<'a, [u8]>>);

/// The JSON, and the binary chunk if the file is a GLB that has one.
fn split(bytes: &[u8]) -> Result<Chunks<'_>, ReadError> {
    if !bytes.starts_with(b"glTF") {
        return Ok((bytes.into(), None));
    }
    // The `gltf` crate subtracts the header's 12 bytes from the stated length unchecked.
    if matches!(bytes.get(8..12), Some([0..12, 0, 0, 0])) {
        return Err(malformed("not valid GLB", "its stated length is less than its header's"));
    }
    let glb = gltf::Glb::from_slice(bytes).map_err(|error| malformed("not valid GLB", error))?;
    Ok((glb.json, glb.bin))
}

/// At most `length` bytes of a regular file. A device or a pipe might never end.
fn read_start(path: &Path, length: u64, room: &Cell<u64>) -> io::Result<Vec<u8>> {
    let metadata = fs::metadata(path)?;
    if !metadata.is_file() {
        return Err(io::Error::other("not a regular file"));
    }
    let length = length.min(metadata.len());
    let too_large =
        || io::Error::other(format!("with it the buffers are over {MAX_BUFFER_GIB} GiB"));
    room.set(room.get().checked_sub(length).ok_or_else(too_large)?);
    let mut bytes = Vec::new();
    File::open(path)?.take(length).read_to_end(&mut bytes)?;
    Ok(bytes)
}
