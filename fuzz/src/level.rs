//! What the targets for the readers of 3D files share.

use navtile::{Level, ReadError, ReadOptions, Triangles, UpAxis};

type Read = fn(&[u8], &ReadOptions) -> Result<Level, ReadError>;

/// The part that seeds name, and that [`check_reader`] chooses and excludes.
pub const PART: &str = "a";

/// Requires that a part and the rest add up to the whole, and that options only move the vertices.
pub fn check_reader(read: Read, bytes: &[u8]) {
    let triangles = |options: ReadOptions| match read(bytes, &options)? {
        Level::Triangles(triangles) => Ok::<Triangles, ReadError>(triangles),
        other => panic!("not triangles: {other:?}"),
    };
    let Ok(whole) = triangles(ReadOptions::default()) else { return };
    assert!(!whole.is_empty());

    let turned =
        triangles(ReadOptions { scale: 0.5, up: UpAxis::Z, ..Default::default() }).unwrap();
    assert_eq!(turned.indices(), whole.indices());
    for (before, after) in whole.vertices().iter().zip(turned.vertices()) {
        assert_eq!(after.to_array(), [before.x, before.z, -before.y].map(|x| x * 0.5));
    }

    let count = |options| match triangles(options) {
        Ok(part) => Some(part.len()),
        Err(ReadError::NoTriangles(_)) => Some(0),
        // The file has no part of that name.
        Err(ReadError::Options(_)) => None,
        Err(error) => panic!("a part of a sound file is refused: {error}"),
    };
    if let Some(part) = count(ReadOptions { only: vec![PART.into()], ..Default::default() }) {
        let rest = count(ReadOptions { exclude: vec![PART.into()], ..Default::default() });
        assert_eq!(rest.map(|rest| part + rest), Some(whole.len()));
    }
}

/// A GLB with the right lengths, so that a mutation that resizes the JSON gets past the container.
pub fn glb(json: &[u8], buffer: &[u8]) -> Vec<u8> {
    let [version, all, json_length, buffer_length] =
        [2, 28 + json.len() + buffer.len(), json.len(), buffer.len()]
            .map(|number| (number as u32).to_le_bytes());
    [b"glTF", &version, &all, &json_length, b"JSON", json, &buffer_length, b"BIN\0", buffer]
        .concat()
}
