//! Small level files that between them use all that the readers read.

use std::f64::consts::TAU;

use fastrand::Rng;
use serde_json::{Value, json};

use crate::level::{PART, glb};

/// A simple ring round the origin, mostly concave, with round coordinates.
fn star(rng: &mut Rng, radius: f64) -> Vec<[f64; 2]> {
    let corners = rng.u8(3..9);
    let corner = |at: u8| {
        let (sin, cos) = libm::sincos(TAU * f64::from(at) / f64::from(corners));
        let reach = radius * (1.0 + rng.f64());
        [cos, sin].map(|along| (along * reach).round())
    };
    (0..corners).map(corner).collect()
}

pub fn obj(rng: &mut Rng) -> Vec<u8> {
    let part = [format!("g {PART} b"), format!("o {PART}")];
    let others = ["g", "o b # c", "l 1 2", "vn 0 1 0", "surf 0 1", "call b.obj", "f 1 2 \\\n3"];
    let (mut lines, mut vertices) = (Vec::new(), 0);
    for _ in 0..rng.u8(1..4) {
        lines.push(part[rng.usize(..2)].clone());
        lines.push(others[rng.usize(..others.len())].to_owned());
        let ring = star(rng, 9.0);
        lines.extend(ring.iter().map(|[x, z]| format!("v {x} {}.5e0 {z}", rng.u8(..2))));
        vertices += ring.len();
        let corner = |back: usize| match rng.bool() {
            true => format!(" -{back}"),
            false => format!(" {}/1/1", vertices + 1 - back),
        };
        lines.push(format!("f{}", String::from_iter((1..=ring.len()).map(corner))));
    }
    lines.join(["\n", "\r\n", "\r"][rng.usize(..3)]).into_bytes()
}

/// One of the tests' files, since mutation alone would never find a valid stream.
pub fn compressed_gltf(rng: &mut Rng) -> Vec<u8> {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/../navtile-build/tests/read/compressed");
    let names = [
        "draco-edgebreaker",
        "draco-sequential-skinned",
        "draco-valence",
        "meshopt-ext",
        "meshopt-khr",
    ];
    let name = names[rng.usize(..names.len())];
    std::fs::read(format!("{folder}/{name}.glb")).expect("the file is in the repository")
}

pub fn gltf(rng: &mut Rng) -> Vec<u8> {
    let floats = [0_f32, 0., 0., 0., 0., 1., 1., 0., 0., 1., 0., 1., 1., 1., 1., 1.];
    let small = [0, 1, 2, 1, 3, 2, 0, 0].into_iter().chain([0; 16]);
    let buffer = Vec::from_iter(floats.into_iter().flat_map(f32::to_le_bytes).chain(small));
    let accessor = |view: u8, component: u16, count: u8, shape: &str| json!({"bufferView": view, "componentType": component, "count": count, "type": shape});
    let mut file = json!({
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": [0, 2]}],
        "nodes": [
            {"name": PART, "children": [1], "rotation": [0, 1, 0, 0], "scale": [1, 2, -1]},
            {"mesh": 0, "translation": [1, 2.5, 3]},
            {"mesh": 0},
        ],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "indices": 1, "mode": rng.u8(4..7)}]}],
        "accessors": [
            accessor(0, [5120, 5121, 5122, 5123, 5125, 5126][rng.usize(..6)], 4, "VEC3"),
            accessor(1, 5121, 6, "SCALAR"),
            accessor(2, 5121, 4, "VEC4"),
            accessor(0, 5126, 4, "VEC4"),
            accessor(0, 5126, 1, "MAT4"),
        ],
        "bufferViews": [
            {"buffer": 0, "byteLength": 64},
            {"buffer": 0, "byteOffset": 64, "byteLength": 8.0},
            {"buffer": 0, "byteOffset": 72, "byteLength": 16, "byteStride": 4},
        ],
        "buffers": [{"byteLength": 88}],
    });
    let place = |view: u8| json!({"bufferView": view, "byteOffset": 0, "componentType": 5121});
    let primitive = "/meshes/0/primitives/0";
    let features = [
        vec![("/accessors/0", "normalized", json!(true))],
        vec![(
            "/accessors/0",
            "sparse",
            json!({"count": 2, "indices": place(1), "values": place(0)}),
        )],
        vec![("/buffers/0", "uri", json!(format!("data:;base64,{}", "AAAB".repeat(30))))],
        vec![("/nodes/2", "matrix", json!([2, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 5, 0, 0, 1]))],
        vec![(
            "/nodes/1",
            "extensions",
            json!({"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": 0, "SCALE": 0}}}),
        )],
        vec![
            (primitive, "targets", json!([{"POSITION": 0}])),
            ("/meshes/0", "weights", json!([0.5])),
        ],
        vec![
            ("", "skins", json!([{"joints": [1], "inverseBindMatrices": 4}])),
            ("/nodes/2", "skin", json!(0)),
            (primitive, "attributes", json!({"POSITION": 0, "JOINTS_0": 2, "WEIGHTS_0": 3})),
        ],
        vec![("", "extensionsRequired", json!(["KHR_materials_unlit", "b"]))],
        vec![("", "scenes", json!([]))],
    ];
    for (parent, key, value) in features.into_iter().filter(|_| rng.u8(..4) == 0).flatten() {
        file.pointer_mut(parent).unwrap()[key] = value;
    }
    let text = file.to_string().into_bytes();
    if rng.u8(..8) == 0 { glb(&text, &buffer) } else { [text, vec![0], buffer].concat() }
}

pub fn geojson(rng: &mut Rng) -> Vec<u8> {
    let feature = |_| {
        let flags = [json!(true), json!(0), json!("yes"), Value::Null];
        let properties = json!({"name": PART, "obstacle": rng.choice(flags)});
        json!({"type": "Feature", "properties": properties, "geometry": geometry(rng)})
    };
    let features = Vec::from_iter((0..3).map(feature));
    let file = match rng.u8(..4) {
        0 => geometry(rng),
        1 => features[0].clone(),
        _ => json!({"type": "FeatureCollection", "features": features}),
    };
    file.to_string().into_bytes()
}

fn geometry(rng: &mut Rng) -> Value {
    let (outer, hole) = (star(rng, 30.0), star(rng, 5.0));
    let (kind, coordinates) = match rng.u8(..9) {
        0 => ("Point", json!([1, 2, 3])),
        1 => ("MultiPoint", json!([[], hole[0]])),
        2 => ("LineString", json!(outer)),
        3 => ("MultiLineString", json!([hole, []])),
        4 => ("MultiPolygon", json!([[outer], [[]], [hole]])),
        5 => ("Polygon", json!([[[8.51, 47.31], [8.52, 47.31], [8.51, 47.32]]])),
        6 => return json!({"type": "GeometryCollection", "geometries": [geometry(rng), null]}),
        _ => ("Polygon", json!([outer, [], hole])),
    };
    json!({"type": kind, "coordinates": coordinates})
}
