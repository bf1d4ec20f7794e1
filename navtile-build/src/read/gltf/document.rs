//! The JSON and the buffers of a glTF file.

use std::cell::OnceCell;
use std::path::PathBuf;

use data_url::DataUrl;
use serde_json::Value;

use super::glb;
use super::schema::{Accessor, BufferRange, Root, get};
use crate::ReadError;
use crate::read::input::OtherFiles;
use crate::read::malformed;

/// A file whose indices and ranges are checked only as they are used.
pub(super) struct Document<'a> {
    pub root: Root,
    pub files: &'a OtherFiles<'a>,
    binary_chunk: Option<&'a [u8]>,
    buffers: Vec<OnceCell<Vec<u8>>>,
    #[cfg(feature = "meshopt")]
    decompressed_views: Vec<OnceCell<Vec<u8>>>,
}

impl<'a> Document<'a> {
    pub fn parse(bytes: &'a [u8], files: &'a OtherFiles<'a>) -> Result<Self, ReadError> {
        let chunks = glb::split(bytes)?;
        let invalid = |error| malformed("not valid glTF", error);
        // Going by way of a `Value` lets the last of two equal keys win, as the specification asks.
        let mut json: Value =
            serde_json::from_str(&encoding_rs::UTF_8.decode(chunks.json).0).map_err(invalid)?;
        check_version(&json["asset"])?;
        normalize(&mut json);
        let root: Root = serde_path_to_error::deserialize(&json)
            .map_err(|error| malformed("not valid glTF", error))?;
        named_files(&json, files).for_each(|path| files.mention(&path));
        Ok(Self {
            files,
            binary_chunk: chunks.binary,
            buffers: vec![OnceCell::new(); root.buffers.len()],
            #[cfg(feature = "meshopt")]
            decompressed_views: vec![OnceCell::new(); root.buffer_views.len()],
            root,
        })
    }

    pub fn accessor(&self, index: usize) -> Result<&Accessor, String> {
        get(&self.root.accessors, "accessor", index)
    }

    /// The bytes of a buffer view. A compressed one is decoded when it is first used.
    pub fn view(&self, index: usize) -> Result<&[u8], String> {
        let view = get(&self.root.buffer_views, "buffer view", index)?;
        let in_view = |problem| format!("buffer view {index}: {problem}");
        #[cfg(feature = "meshopt")]
        if let Some(stream) = &view.extensions.meshopt {
            return cached(&self.decompressed_views[index], || {
                self.decompress(stream).map_err(in_view)
            });
        }
        self.bytes_of(&view.source).map_err(in_view)
    }

    pub fn bytes_of(&self, range: &BufferRange) -> Result<&[u8], String> {
        let buffer = self.buffer(range.buffer)?;
        slice(buffer, range.byte_offset, range.byte_length)
            .ok_or_else(|| format!("it runs past the end of its buffer of {} bytes", buffer.len()))
    }

    /// A buffer is loaded when first used, so one that holds only pictures may be missing.
    fn buffer(&self, index: usize) -> Result<&[u8], String> {
        let buffer = get(&self.root.buffers, "buffer", index)?;
        let Some(uri) = &buffer.uri else {
            let chunk = self.binary_chunk.filter(|_| index == 0);
            return chunk.ok_or_else(|| format!("buffer {index} has no data"));
        };
        cached(&self.buffers[index], || {
            self.load(uri, buffer.byte_length)
                .map_err(|problem| format!("buffer {index}: {problem}"))
        })
    }

    fn load(&self, uri: &str, length: u64) -> Result<Vec<u8>, String> {
        if let Ok(data) = DataUrl::process(uri) {
            let (bytes, _) =
                data.decode_to_vec().map_err(|error| format!("bad base64: {error}"))?;
            return Ok(bytes);
        }
        let Some(path) = file_path(uri, self.files) else {
            return Err(format!("{uri:?} is not read: keep the buffer beside the file"));
        };
        self.files.read(&path, length).map_err(|error| format!("{}: {error}", path.display()))
    }
}

fn cached(
    cell: &OnceCell<Vec<u8>>,
    make: impl FnOnce() -> Result<Vec<u8>, String>,
) -> Result<&[u8], String> {
    if let Some(bytes) = cell.get() {
        return Ok(bytes);
    }
    let bytes = make()?;
    Ok(cell.get_or_init(|| bytes))
}

pub(super) fn slice(bytes: &[u8], start: u64, length: u64) -> Option<&[u8]> {
    bytes.get(usize::try_from(start).ok()?..)?.get(..usize::try_from(length).ok()?)
}

/// Any version 2.x reads as 2.0, unless the file says that it needs more.
fn check_version(asset: &Value) -> Result<(), ReadError> {
    let Some(version) = asset["version"].as_str() else {
        return Err(malformed("not valid glTF", "it has no `asset` with a `version`"));
    };
    let other_major = Some(version).filter(|version| version.split('.').next() != Some("2"));
    let later_minor = asset["minVersion"].as_str().filter(|&needed| needed > "2.0");
    match other_major.or(later_minor) {
        Some(needed) => {
            Err(ReadError::Unsupported(format!("glTF {needed}: export it as glTF 2.0")))
        }
        None => Ok(()),
    }
}

/// Makes integers of `6.0` and `6e0`, which the specification allows for 6, and takes out the
/// properties that are null, which some exporters write for those that they leave out.
fn normalize(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(normalize),
        Value::Object(properties) => {
            properties.retain(|_, property| !property.is_null());
            properties.values_mut().for_each(normalize);
        }
        Value::Number(number) if !number.is_u64() => {
            let is_whole = |x: &f64| x.fract() == 0.0 && (0.0..u64::MAX as f64).contains(x);
            if let Some(whole) = number.as_f64().filter(is_whole) {
                *number = (whole as u64).into();
            }
        }
        _ => {}
    }
}

/// The files of the buffers and the images.
fn named_files(json: &Value, files: &OtherFiles) -> impl Iterator<Item = PathBuf> {
    let sections = ["buffers", "images"].into_iter().filter_map(|name| json[name].as_array());
    let uris = sections.flatten().filter_map(|item| item["uri"].as_str());
    uris.filter_map(|uri| file_path(uri, files))
}

/// The file that a URI names, if it names one. The specification recommends these repairs: stray
/// spaces and line breaks go, and a backslash is a slash.
fn file_path(uri: &str, files: &OtherFiles) -> Option<PathBuf> {
    if DataUrl::process(uri).is_ok() || uri.contains("://") {
        return None;
    }
    let uri = uri.trim_matches(|c| c <= ' ').replace(['\t', '\n', '\r'], "").replace('\\', "/");
    Some(files.beside(&percent_encoding::percent_decode_str(&uri).decode_utf8_lossy()))
}
