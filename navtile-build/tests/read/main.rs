//! Reads 3D files that the tests write, and the published ones.

#![cfg(all(feature = "gltf", feature = "obj"))]

mod areas;
mod bytes;
mod compressed;
mod features;
mod gltf;
mod obj;
mod published;
mod several;

use std::path::Path;

use navtile_build::{Level, ReadOptions, Triangles};
use navtile_core::DVec3;

/// Reads the first of `files`, with the others beside it.
fn read_files(files: &[(&str, &[u8])], options: &ReadOptions) -> Result<Triangles, String> {
    let folder = tempfile::Builder::new().prefix("mes niveaux é").tempdir().unwrap();
    for (name, bytes) in files {
        std::fs::write(folder.path().join(name), bytes).unwrap();
    }
    read_path(&folder.path().join(files[0].0), options)
}

fn read_path(path: &Path, options: &ReadOptions) -> Result<Triangles, String> {
    match Level::read_with(path, options).map_err(|error| error.to_string())? {
        Level::Triangles(triangles) => Ok(triangles),
        other => panic!("not triangles: {other:?}"),
    }
}

fn corners(level: &Triangles) -> Vec<[DVec3; 3]> {
    (0..level.len()).map(|triangle| level.corners(triangle)).collect()
}

/// Each triangle's normal, as long as its area.
fn normals(level: &Triangles) -> Vec<DVec3> {
    corners(level).into_iter().map(|[a, b, c]| (b - a).cross(c - a) / 2.0).collect()
}

fn area(level: &Triangles) -> f64 {
    normals(level).into_iter().map(DVec3::length).sum()
}

fn bounds(level: &Triangles) -> [[f64; 3]; 2] {
    let points = || corners(level).into_iter().flatten();
    [DVec3::min, DVec3::max].map(|pick| points().reduce(pick).unwrap().into())
}

fn choosing(only: &[&str], exclude: &[&str]) -> ReadOptions {
    let owned = |names: &[&str]| names.iter().map(|&name| name.to_owned()).collect();
    ReadOptions { only: owned(only), exclude: owned(exclude), ..ReadOptions::default() }
}

#[track_caller]
fn assert_refused(result: Result<Triangles, String>, message: &str) {
    let error = result.expect_err(message);
    assert!(error.contains(message), "{error}");
}
