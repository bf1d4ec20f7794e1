use std::io::ErrorKind;
use std::path::Path;

use navtile_build::{Level, LevelFile, ReadError, ReadOptions};
use serde_json::json;

use crate::{gltf, obj, read_files};

#[test]
fn bytes_read_as_their_file_does_and_only_what_is_needed_is_fetched() {
    let options = ReadOptions::default();
    let file = gltf::square(&[
        ("/buffers/0/uri", json!("./../shared%20data/a.bin")),
        ("/images", json!([{"uri": "wall.png"}])),
    ]);
    let bytes = file.to_string().into_bytes();
    let mut asked = Vec::new();
    let read = LevelFile::from_bytes("game/maps/A.GLTF", &bytes, &options, |path| {
        asked.push(path.to_owned());
        Ok(gltf::buffer())
    });
    let LevelFile { level, paths, .. } = read.unwrap();
    assert_eq!(level, Level::Triangles(gltf::read_with(&gltf::square(&[]), &options).unwrap()));
    assert_eq!(paths, ["game/maps/A.GLTF", "game/shared data/a.bin"].map(Path::new));
    assert_eq!(asked, paths[1..]);

    let missing = |_: &Path| Err(ErrorKind::NotFound.into());
    let error = LevelFile::from_bytes("a.gltf", &bytes, &options, missing).unwrap_err().to_string();
    assert!(error.contains("a.bin") && error.contains("not found"), "{error}");

    let square = obj::SQUARE.as_bytes();
    let level = LevelFile::from_bytes("a.obj", square, &options, missing).unwrap().level;
    assert_eq!(level, Level::Triangles(read_files(&[("a.obj", square)], &options).unwrap()));
    let unknown = LevelFile::from_bytes("a.fbx", square, &options, missing);
    assert!(matches!(unknown, Err(ReadError::UnknownFormat)));
}
