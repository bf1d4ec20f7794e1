//! Reads level files into the plain objects of `src/level.ts`. It is a module of its own, so that
//! only the pages that read files download the readers.

use std::io;
use std::path::Path;

use js_sys::{
    Array, Float32Array, Float64Array, Function, Object, Reflect, Uint8Array, Uint32Array,
};
use navtile::{
    Area, DVec2, Grid, Heightmap, Level, LevelFile, Outlines, ReadOptions, Triangles, UpAxis,
};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
pub fn extensions() -> Vec<String> {
    LevelFile::extensions().into_iter().map(String::from).collect()
}

#[wasm_bindgen]
pub struct Reader(ReadOptions);

#[wasm_bindgen]
impl Reader {
    #[wasm_bindgen(constructor)]
    pub fn new(
        scale: f64,
        is_z_up: bool,
        exclude: Vec<String>,
        only: Vec<String>,
        walls: Vec<String>,
        walkable: bool,
        spacing: Option<f64>,
        heights: Option<Vec<f64>>,
    ) -> Result<Reader, JsError> {
        let up = if is_z_up { UpAxis::Z } else { UpAxis::Y };
        let heights = heights.map(<[f64; 2]>::try_from).transpose();
        let heights = heights.map_err(|_| JsError::new("`heights` must have two numbers"))?;
        let areas = Default::default();
        Ok(Self(ReadOptions { scale, up, exclude, only, areas, walls, walkable, spacing, heights }))
    }

    pub fn set_area(&mut self, name: String, id: f64) -> Result<(), JsError> {
        if f64::from(id as u8) != id {
            return Err(JsError::new(&format!(
                "the area of {name:?} is {id}, and not from 0 to 255"
            )));
        }
        self.0.areas.insert(name, Area(id as u8));
        Ok(())
    }

    /// `files` gives the bytes of each other file by its path, or nothing if it has none. It may
    /// throw a string.
    pub fn read(&self, name: &str, bytes: &[u8], files: &Function) -> Result<Object, JsError> {
        let fetch = |path: &Path| {
            let bytes = files.call1(&JsValue::NULL, &path.to_string_lossy().as_ref().into());
            let bytes =
                bytes.map_err(|error| io::Error::other(error.as_string().unwrap_or_default()))?;
            let bytes = bytes.dyn_into::<Uint8Array>().map(|it| it.to_vec());
            bytes.map_err(|_| io::Error::other("it is not among the files given"))
        };
        let level = LevelFile::from_bytes(name, bytes, &self.0, fetch)?.level;
        let plain = match &level {
            Level::Grid(grid) => of_grid(grid),
            Level::Outlines(outlines) => of_outlines(outlines),
            Level::Triangles(it) if !it.heightmaps().is_empty() => {
                of_heightmap(&it.heightmaps()[0])
            }
            Level::Triangles(triangles) => of_triangles(triangles, false),
            Level::Walkable(triangles) => of_triangles(triangles, true),
            _ => return Err(JsError::new("this kind of level has no form in JavaScript")),
        };
        Ok(object([("level", plain.into()), ("warnings", array(level.warnings()))]))
    }
}

fn object<const N: usize>(fields: [(&str, JsValue); N]) -> Object {
    let object = Object::new();
    for (name, value) in fields {
        Reflect::set(&object, &name.into(), &value).expect("a new object takes any field");
    }
    object
}

fn array(items: impl IntoIterator<Item = impl Into<JsValue>>) -> JsValue {
    items.into_iter().map(Into::into).collect::<Array>().into()
}

fn floats(numbers: impl IntoIterator<Item = f64>) -> JsValue {
    Float64Array::from(&Vec::from_iter(numbers)[..]).into()
}

fn bytes(numbers: impl IntoIterator<Item = u8>) -> JsValue {
    Uint8Array::from(&Vec::from_iter(numbers)[..]).into()
}

/// The column and the row of each cell, row by row.
fn cells(columns: usize, rows: usize) -> impl Iterator<Item = (usize, usize)> + Clone {
    (0..rows).flat_map(move |row| (0..columns).map(move |column| (column, row)))
}

fn of_triangles(triangles: &Triangles, is_walkable: bool) -> Object {
    object([
        ("positions", floats(triangles.vertices().iter().flat_map(|it| it.to_array()))),
        ("indices", Uint32Array::from(triangles.indices().as_flattened()).into()),
        ("areas", bytes((0..triangles.len()).map(|it| triangles.area(it).0))),
        ("walkable", is_walkable.into()),
    ])
}

fn of_heightmap(map: &Heightmap) -> Object {
    let samples = cells(map.columns(), map.rows()).map(|(column, row)| map.sample(column, row));
    // A hole must not widen the range of the heights.
    let [low, _] = map.bounds();
    let heights = samples.clone().map(|sample| (sample.unwrap_or(low).y - map.origin().y) as f32);
    object([
        ("columns", map.columns().into()),
        ("rows", map.rows().into()),
        ("spacing", map.spacing().into()),
        ("heights", Float32Array::from(&Vec::from_iter(heights)[..]).into()),
        ("holes", bytes(samples.map(|sample| sample.is_none().into()))),
        ("origin", floats(map.origin().to_array())),
    ])
}

fn of_grid(grid: &Grid) -> Object {
    let cells = cells(grid.width(), grid.depth());
    object([
        ("width", grid.width().into()),
        ("depth", grid.depth().into()),
        ("cells", bytes(cells.clone().map(|(x, z)| grid.is_floor(x, z).into()))),
        ("areas", bytes(cells.map(|(x, z)| grid.area(x, z).0))),
        ("cellSize", grid.cell_size().into()),
        ("origin", floats(grid.origin().to_array())),
    ])
}

fn of_outlines(outlines: &Outlines) -> Object {
    let line = |points: &Vec<DVec2>| floats(points.iter().flat_map(DVec2::to_array));
    let polygon = |(rings, area): (&[Vec<DVec2>], Area)| {
        let holes = array(rings[1..].iter().map(line));
        object([("outer", line(&rings[0])), ("holes", holes), ("area", area.0.into())])
    };
    let floors_with_areas = outlines.floor_areas().filter(|&area| area != Area::GROUND).count();
    object([
        ("floors", array(outlines.floors().zip(outlines.floor_areas()).map(polygon))),
        ("obstacles", array(outlines.obstacles().map(|rings| polygon((rings, Area::GROUND))))),
        ("areas", array(outlines.areas().skip(floors_with_areas).map(polygon))),
        ("fences", array(outlines.fences().iter().map(line))),
        ("pixelSize", outlines.pixel_size().into()),
        ("cellSize", outlines.cell_size().into()),
    ])
}
