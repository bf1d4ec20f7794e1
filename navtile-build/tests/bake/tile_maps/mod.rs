//! Tile maps that the tests write, against sizes and places that are worked out from their numbers.

mod ldtk;
mod tiled;

use std::io::ErrorKind;
use std::path::Path;

use navtile_build::{BakeOptions, Level, LevelFile, ReadOptions};
use navtile_core::{Area, DVec2};

use crate::baked::{Baked, assert_near};

/// Reads the first of `files`, which can fetch the others.
fn read(files: &[(&str, &str)], options: &ReadOptions) -> Result<Level, String> {
    let fetch = |path: &Path| {
        let file = files.iter().find(|(name, _)| Path::new(name) == path);
        file.map(|(_, text)| text.as_bytes().to_vec()).ok_or(ErrorKind::NotFound.into())
    };
    let file = LevelFile::from_bytes(files[0].0, files[0].1.as_bytes(), options, fetch);
    file.map(|file| file.level).map_err(|error| error.to_string())
}

fn bake(files: &[(&str, &str)], options: &ReadOptions) -> Baked {
    Baked::new(read(files, options).unwrap(), &BakeOptions::default())
}

fn walls(names: &[&str]) -> ReadOptions {
    ReadOptions { walls: names.iter().map(|&name| name.into()).collect(), ..ReadOptions::default() }
}

fn with_areas(options: ReadOptions, areas: &[(&str, u8)]) -> ReadOptions {
    ReadOptions {
        areas: areas.iter().map(|&(name, id)| (name.into(), Area(id))).collect(),
        ..options
    }
}

/// The floor has exactly this size, and none at the `blocked` points.
#[track_caller]
fn assert_floor(baked: &Baked, size: f64, blocked: &[[f64; 2]]) {
    assert_near(baked.area(), size, 1e-6);
    for &point in blocked {
        assert!(!baked.contains(DVec2::from(point)), "{point:?} is floor");
    }
}

#[track_caller]
fn assert_refused(files: &[(&str, &str)], options: &ReadOptions, cause: &str) {
    let error = read(files, options).expect_err(cause);
    assert!(error.contains(cause), "{error}");
}

#[test]
#[ignore = "needs the levels in NAVTILE_DATA"]
fn real_tile_maps_bake_to_their_rectangles_less_their_wall_cells() {
    let path = |name: &str| navtile_testing::data(&format!("tilemaps/{name}"));
    let json = |name| {
        serde_json::from_slice::<serde_json::Value>(&std::fs::read(path(name)).unwrap()).unwrap()
    };
    let filled = |cells: &serde_json::Value| {
        cells.as_array().unwrap().iter().filter(|it| **it != 0).count() as f64
    };
    let size = |name, options| {
        Baked::new(Level::read_with(path(name), &options).unwrap(), &BakeOptions::default()).area()
    };

    let open_cells = 30.0 * 30.0 - filled(&json("map.json")["layers"][1]["data"]);
    for name in ["map.tmx", "map.json"] {
        assert_near(size(name, walls(&["walls"])), open_cells * 25.0 * 25.0, 1e-6);
        assert_near(size(name, walls(&[])), open_cells * 25.0 * 25.0, 1e-6);
    }
    let name = "Typical_TopDown_example.ldtk";
    let blocked: f64 =
        (0..3).map(|at| filled(&json(name)["levels"][at]["layerInstances"][2]["intGridCsv"])).sum();
    assert_near(size(name, walls(&["Collisions"])), 1024.0 * 256.0 - blocked * 256.0, 1e-6);
}
