use navtile_build::{Level, LevelFile, ReadOptions, Triangles, read_gltf};
use navtile_core::DVec3;
use serde_json::{Value, json};

use crate::{assert_refused, bounds, choosing, corners, normals, read_files, read_path};

/// A unit square that faces up, in the order of a strip. Then its indices as triangles, as a fan,
/// and a NaN.
pub fn buffer() -> Vec<u8> {
    let positions = [[0f32, 0., 0.], [0., 0., 1.], [1., 0., 0.], [1., 0., 1.]];
    let positions = positions.into_iter().flatten().flat_map(f32::to_le_bytes);
    positions.chain([0, 1, 2, 1, 3, 2, 0, 1, 3, 2, 0, 0]).chain(f32::NAN.to_le_bytes()).collect()
}

/// A file with the square in one node, after setting the value at each path in `changes`.
pub fn square(changes: &[(&str, Value)]) -> Value {
    let mut file = json!({
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": [0]}],
        "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "indices": 1}]}],
        "accessors": [
            {"bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3"},
            {"bufferView": 1, "componentType": 5121, "count": 6, "type": "SCALAR"},
        ],
        "bufferViews": [
            {"buffer": 0, "byteLength": 48},
            {"buffer": 0, "byteOffset": 48, "byteLength": 12},
        ],
        "buffers": [{"uri": "caf%C3%A9%20data.bin", "byteLength": 64}],
    });
    for (path, value) in changes {
        let (parent, key) = path.rsplit_once('/').unwrap();
        file.pointer_mut(parent).unwrap()[key] = value.clone();
    }
    file
}

pub fn read_with(file: &Value, options: &ReadOptions) -> Result<Triangles, String> {
    let text = format!("\u{feff}{file:#}").replace('\n', "\r\n");
    read_files(&[("Level.GLTF", text.as_bytes()), ("café data.bin", &buffer())], options)
}

fn read(changes: &[(&str, Value)]) -> Result<Triangles, String> {
    read_with(&square(changes), &ReadOptions::default())
}

/// A GLB of the square, with `others` after its two chunks.
fn glb_with(padding: u8, others: &[u8]) -> Vec<u8> {
    let mut text = square(&[("/buffers/0/uri", Value::Null)]).to_string().into_bytes();
    text.resize((text.len() + 1).next_multiple_of(4), padding);
    let [two, all, json, bin] =
        [2, 92 + text.len() + others.len(), text.len(), 64].map(|n| (n as u32).to_le_bytes());
    [b"glTF", &two, &all, &json, b"JSON", &text[..], &bin, b"BIN\0", &buffer(), others].concat()
}

fn glb() -> Vec<u8> {
    glb_with(b' ', &[])
}

/// The pointer to every value in `value`, which lies at `pointer`.
fn pointers(value: &Value, pointer: String) -> Vec<String> {
    let inner: Vec<_> = match value {
        Value::Array(items) => {
            items.iter().enumerate().map(|(at, it)| (at.to_string(), it)).collect()
        }
        Value::Object(items) => items.iter().map(|(key, it)| (key.clone(), it)).collect(),
        _ => Vec::new(),
    };
    let inner = inner.into_iter().flat_map(|(key, it)| pointers(it, format!("{pointer}/{key}")));
    inner.chain([pointer.clone()]).collect()
}

fn read_text(text: &str) -> Result<Triangles, String> {
    read_files(
        &[("a.gltf", text.as_bytes()), ("café data.bin", &buffer())],
        &ReadOptions::default(),
    )
}

#[test]
fn any_object_may_have_any_extras_and_any_integer_may_be_a_decimal() {
    let (file, expected) = (square(&[("/meshes/0/primitives/0/mode", json!(4))]), read(&[]));
    for pointer in pointers(&file, String::new()) {
        let mut changed = file.clone();
        let value = changed.pointer_mut(&pointer).unwrap();
        if let Some(integer) = value.as_u64() {
            *value = json!("@");
            for number in
                [format!("{integer}.0"), format!("{integer}e0"), format!("{integer}.0E+0")]
            {
                let text = changed.to_string().replace("\"@\"", &number);
                assert_eq!(read_text(&text), expected, "{pointer}: {number}");
            }
        } else if value.is_object() && !pointer.ends_with("attributes") {
            for extras in [json!(1.5), json!("text"), json!([1, {}]), json!(true), Value::Null] {
                let object = changed.pointer_mut(&pointer).unwrap();
                object["extras"] = extras.clone();
                object["extensions"] = json!({"VENDOR_thing": {"mesh": extras}});
                object["futureProperty"] = extras;
                assert_eq!(read_text(&changed.to_string()), expected, "{pointer}");
            }
        }
    }
}

#[test]
fn what_the_specification_allows_is_read() {
    let expected = read(&[]).unwrap();
    let mut future = square(&[("/asset", json!({"version": "2.7", "minVersion": "2.0"}))]);
    let unused = json!({"componentType": 5130, "count": 1, "type": "VEC9"});
    future["accessors"].as_array_mut().unwrap().push(unused);
    let repeated = square(&[]).to_string().replace(r#""mesh":0"#, r#""mesh":7,"\u006desh":0"#);
    let from_memory = |bytes: &[u8]| match read_gltf(bytes, &ReadOptions::default()) {
        Ok(Level::Triangles(triangles)) => Ok(triangles),
        other => Err(format!("{other:?}")),
    };
    let levels = [
        read_text(&future.to_string()),
        read_text(&repeated),
        read(&[("/meshes/0/primitives/0/attributes/_HEAT", json!(0))]),
        read(&[("/buffers/0/uri", json!(" .\\café\n data.bin\t"))]),
        from_memory(&glb_with(b' ', b"\x04\0\0\0XTRAdata\0\0\0\0NONE")),
        from_memory(&glb_with(0, &[])),
    ];
    for (case, level) in levels.into_iter().enumerate() {
        assert_eq!(level.as_ref(), Ok(&expected), "{case}");
    }

    // With no binary chunk, an unknown one comes straight after the JSON.
    let mut text = square(&[]).to_string().into_bytes();
    text.resize(text.len().next_multiple_of(4), b' ');
    let [two, all, json] = [2, 32 + text.len(), text.len()].map(|n| (n as u32).to_le_bytes());
    let file = [b"glTF", &two, &all, &json, b"JSON", &text[..], b"\x04\0\0\0XTRAdata"].concat();
    let files = [("a.glb", &file[..]), ("café data.bin", &buffer())];
    assert_eq!(read_files(&files, &ReadOptions::default()), Ok(expected));
    assert_refused(from_memory(&file), "is another file");
}

#[test]
fn a_primitive_with_no_position_data_is_left_out_with_a_warning() {
    let primitives =
        json!([{"attributes": {"POSITION": 2}}, {"attributes": {"POSITION": 0}, "indices": 1}]);
    let mut file = square(&[("/meshes/0/primitives", primitives)]);
    let zeros = json!({"componentType": 5126, "count": 3, "type": "VEC3"});
    file["accessors"].as_array_mut().unwrap().push(zeros);
    let level = read_text(&file.to_string()).unwrap();
    assert_eq!(level.len(), 2);
    assert_eq!(level.warnings(), ["node 0: left out a primitive whose positions have no data"]);
}

#[test]
fn a_mesh_outside_the_default_scene_is_left_out_with_a_warning() {
    let nodes = ("/nodes", json!([{"mesh": 0}, {"mesh": 0, "name": "attic"}]));
    for scenes in [json!([{"nodes": [0]}]), json!([{"nodes": [0]}, {"nodes": [0, 1]}])] {
        let level = read(&[nodes.clone(), ("/scenes", scenes)]).unwrap();
        let [warning] = level.warnings() else { panic!("{:?}", level.warnings()) };
        assert!(warning.starts_with(r#"node 1 ("attic"): left out"#), "{warning}");
        assert_eq!(level.len(), 2);
    }
    assert_refused(read(&[("/nodes", json!([])), ("/scenes", json!([]))]), "no node to place");
}

#[test]
fn a_skinned_mesh_follows_its_joints_and_not_its_node() {
    let moved = |x: f32| [1., 0., 0., 0., 0., 1., 0., 0., 0., 0., 1., 0., x, 0., 0., 1.];
    // The square's near side follows the first joint, and its far side both joints equally.
    let weights = [[1_f32, 0., 0., 0.], [1., 0., 0., 0.], [0.5, 0.5, 0., 0.], [0.5, 0.5, 0., 0.]];
    let floats =
        [moved(-1.), moved(-3.)].into_iter().flatten().chain(weights.into_iter().flatten());
    let bytes: Vec<_> = floats.flat_map(f32::to_le_bytes).chain([0, 1, 0, 0].repeat(4)).collect();
    for mirror in [1.0, -1.0] {
        let nodes = json!([
            {"mesh": 0, "skin": 0, "translation": [100, 100, 100]},
            {"children": [2], "translation": [1, 5, 0], "scale": [1, 1, mirror]},
            {"translation": [8, 0, 0]},
        ]);
        let mut file = square(&[
            ("/nodes", nodes),
            ("/scenes/0/nodes", json!([0, 1])),
            ("/skins", json!([{"joints": [1, 2], "inverseBindMatrices": 2}])),
            (
                "/meshes/0/primitives/0/attributes",
                json!({"POSITION": 0, "WEIGHTS_0": 3, "JOINTS_0": 4}),
            ),
        ]);
        let mut add = |section: &str, item| file[section].as_array_mut().unwrap().push(item);
        add("buffers", json!({"uri": "skin.bin", "byteLength": 208}));
        add("bufferViews", json!({"buffer": 1, "byteLength": 208}));
        for (offset, component, count, shape) in
            [(0, 5126, 2, "MAT4"), (128, 5126, 4, "VEC4"), (192, 5121, 4, "VEC4")]
        {
            add(
                "accessors",
                json!({
                    "bufferView": 2, "byteOffset": offset, "componentType": component, "count": count, "type": shape,
                }),
            );
        }
        let text = file.to_string();
        let files =
            [("a.gltf", text.as_bytes()), ("café data.bin", &buffer()), ("skin.bin", &bytes)];
        let level = read_files(&files, &ReadOptions::default()).unwrap();
        assert_eq!(
            bounds(&level),
            [[0.0, 5.0, f64::min(mirror, 0.0)], [4.0, 5.0, mirror.max(0.0)]]
        );
        assert_eq!(normals(&level), [DVec3::Y * 2.0; 2]);
        assert!(level.warnings().is_empty());
    }
}

#[test]
fn every_file_of_the_level_is_reported() {
    let buffers = json!([
        {"uri": "caf%C3%A9%20data.bin", "byteLength": 64},
        {"uri": "unused.bin", "byteLength": 1},
        {"uri": "data:;base64,AAAA", "byteLength": 3},
    ]);
    let images = json!([{"uri": "gone.png"}, {"uri": "wall.png"}]);
    let folder = tempfile::tempdir().unwrap();
    let paths =
        ["z.gltf", "café data.bin", "unused.bin", "wall.png"].map(|it| folder.path().join(it));
    paths.iter().for_each(|path| std::fs::write(path, buffer()).unwrap());
    let file = square(&[("/buffers", buffers), ("/images", images)]);
    std::fs::write(&paths[0], file.to_string()).unwrap();
    assert_eq!(LevelFile::read(&paths[0], &ReadOptions::default()).unwrap().paths, paths);
}

#[test]
fn every_way_to_store_the_square_gives_the_square() {
    let primitive = |key| format!("/meshes/0/primitives/0/{key}");
    let (mode, indices, material) =
        (primitive("mode"), primitive("indices"), primitive("material"));
    let base64 = "AAAAAAAAAAAAAAAAAAAAAAAAAAAAAIA/AACAPwAAAAAAAAAAAACAPwAAAAAAAIA/AAECAQMCAAEDAgAA";
    let levels = [
        read(&[]),
        read(&[(&mode, json!(5)), (&indices, Value::Null)]),
        read(&[
            (&mode, json!(6)),
            ("/accessors/1/byteOffset", json!(6)),
            ("/accessors/1/count", json!(4)),
        ]),
        read(&[("/buffers/0/uri", json!(format!("data:application/gltf-buffer;base64,{base64}")))]),
        read(&[("/scenes", json!([]))]),
        read(&[("/scenes", json!([{}, {"nodes": [0]}])), ("/scene", json!(1))]),
        read(&[
            (&material, json!(7)),
            ("/textures", json!([{"source": "none"}])),
            ("/images", json!([{"uri": "gone.png"}])),
            ("/extensionsRequired", json!(["KHR_texture_basisu", "KHR_materials_unlit"])),
        ]),
        read_files(&[("a.glb", &glb())], &ReadOptions::default()),
    ];
    for level in levels {
        let level = level.unwrap();
        assert_eq!(normals(&level), [DVec3::Y / 2.0; 2]);
        assert_eq!(bounds(&level), [[0.0; 3], [1.0, 0.0, 1.0]]);
        assert!(level.warnings().is_empty());
    }
}

#[test]
fn transforms_nest_and_a_mirror_keeps_the_floor_up() {
    let nodes = json!([
        {"children": [1], "translation": [5000000.25, 2, 0], "rotation": [0, 1, 0, 0]},
        {"mesh": 0, "matrix": [-3,0,0,0, 0,1,0,0, 0,0,2,0, 1,0,0,1]},
    ]);
    let level = read(&[("/nodes", nodes)]).unwrap();
    assert_eq!(bounds(&level), [[4999999.25, 2.0, -2.0], [5000002.25, 2.0, 0.0]]);
    assert_eq!(normals(&level), [DVec3::Y * 3.0; 2]);
}

#[test]
fn instances_sparse_values_morphs_and_quantised_positions_move_vertices() {
    let copies = json!({"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": 0}}});
    let level = read(&[("/nodes/0/extensions", copies)]).unwrap();
    assert_eq!((level.len(), bounds(&level)[1]), (8, [2.0, 0.0, 2.0]));

    let sparse = json!({
        "count": 1,
        "indices": {"bufferView": 1, "byteOffset": 4, "componentType": 5121},
        "values": {"bufferView": 0, "byteOffset": 16},
    });
    assert_eq!(
        corners(&read(&[("/accessors/0/sparse", sparse)]).unwrap())[1][1],
        [0., 1., 1.].into()
    );

    let targets = ("/meshes/0/primitives/0/targets", json!([{"POSITION": 0}]));
    let level = read(&[targets, ("/meshes/0/weights", json!([0.5]))]).unwrap();
    assert_eq!(bounds(&level)[1], [1.5, 0.0, 1.5]);

    let bytes =
        [("/accessors/0/bufferView", json!(1)), ("/accessors/0/componentType", json!(5121))];
    assert_eq!(bounds(&read(&bytes).unwrap())[1], [2.0, 3.0, 3.0]);
    let normalized = read(&[&bytes[..], &[("/accessors/0/normalized", json!(true))]].concat());
    assert_eq!(bounds(&normalized.unwrap())[1], [2.0, 3.0, 3.0].map(|byte| byte / 255.0));
}

#[test]
fn nodes_are_chosen_by_name_with_their_children() {
    let nodes = json!([
        {"name": "all", "children": [1, 3]},
        {"name": "house", "mesh": 0, "children": [2]},
        {"name": "roof", "mesh": 0, "translation": [0, 1, 0]},
        {"name": "tree", "mesh": 0, "translation": [0, 2, 0]},
    ]);
    let file = square(&[("/nodes", nodes)]);
    let heights = |only, exclude| {
        let level = read_with(&file, &choosing(only, exclude)).unwrap();
        corners(&level).iter().step_by(2).map(|corners| corners[0].y).collect::<Vec<_>>()
    };
    assert_eq!(heights(&[], &[]), [0.0, 1.0, 2.0]);
    assert_eq!(heights(&[], &["house"]), [2.0]);
    assert_eq!(heights(&["house"], &[]), [0.0, 1.0]);
    assert_eq!(heights(&["house", "tree"], &["roof"]), [0.0, 2.0]);
    assert_refused(read_with(&file, &choosing(&[], &["all"])), "the parts chosen have no faces");
}

#[test]
fn a_bad_file_is_refused_with_its_cause() {
    for (path, value, message) in [
        ("/nodes/0/children", json!([0]), "node 0: it is its own ancestor"),
        ("/nodes/0/children", json!([4]), "node 4 does not exist"),
        ("/nodes/0/mesh", json!(4), "mesh 4 does not exist"),
        ("/nodes/0/rotation", json!([0, 0, 0, 0]), "its rotation is all zeros"),
        ("/accessors/0/count", json!(3), "holds index 3, but there are 3 vertices"),
        ("/accessors/0/count", json!(5), "accessor 0: it runs past the end of buffer view 0"),
        ("/accessors/0/count", json!(u64::MAX), "more than a level may hold"),
        ("/accessors/0/bufferView", Value::Null, "positions have no data"),
        ("/accessors/1/count", json!(5), "5 corners do not make whole triangles"),
        ("/bufferViews/0/byteOffset", json!(16), "not a finite number"),
        ("/bufferViews/0/byteOffset", json!(u64::MAX), "past the end of its buffer of 64 bytes"),
        ("/buffers/0/uri", json!("gone.bin"), "gone.bin: "),
        ("/buffers/0/uri", json!("."), "not a regular file"),
        ("/asset/version", json!("1.0"), "does not read glTF 1.0"),
        ("/asset/version", json!("20.0"), "does not read glTF 20.0"),
        ("/asset/minVersion", json!("2.1"), "does not read glTF 2.1"),
        ("/accessors/1/count", json!(5.5), "not valid glTF: accessors[1].count: "),
        ("/nodes/0/scale", json!([1, "1", 1]), "not valid glTF: nodes[0].scale[1]: "),
        ("/nodes/0/skin", json!(0), "node 0: skin 0 does not exist"),
        ("/extensionsRequired", json!(["VENDOR_mesh_compression"]), "compressed by VENDOR_mesh"),
        ("/meshes/0/primitives/0/mode", json!(1), "no triangles: node 0: left out points or lines"),
    ] {
        assert_refused(read(&[(path, value)]), message);
    }
}

#[test]
#[cfg(unix)] // Elsewhere the file might not be sparse.
fn a_huge_buffer_is_refused_before_it_is_read() {
    let folder = tempfile::tempdir().unwrap();
    let [level, data] = ["level.gltf", "café data.bin"].map(|name| folder.path().join(name));
    std::fs::write(&data, buffer()).unwrap();
    std::fs::File::options().write(true).open(data).unwrap().set_len(5 << 30).unwrap();
    let read = |length: u64| {
        let file = square(&[("/buffers/0/byteLength", json!(length))]);
        std::fs::write(&level, file.to_string()).unwrap();
        read_path(&level, &ReadOptions::default())
    };
    assert_eq!(read(64).unwrap().len(), 2);
    assert_refused(read(5 << 30), "over 4 GiB");
}

#[test]
fn a_small_file_that_describes_a_huge_level_is_refused_before_it_is_decoded() {
    // The third accessor is all zeros, so nothing in the file bounds its count.
    let with_zeros = |count: u32, changes: &[(&str, Value)]| {
        let mut file = square(changes);
        let zeros = json!({"componentType": 5126, "count": count, "type": "VEC3"});
        file["accessors"].as_array_mut().unwrap().push(zeros);
        read_with(&file, &ReadOptions::default())
    };
    let copies = json!({"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": 2}}});
    let copies = [("/nodes/0/extensions", copies)];
    let morphs = [
        ("/meshes/0/primitives/0/targets", json!(vec![json!({"POSITION": 2}); 100])),
        ("/meshes/0/weights", json!(vec![1; 100])),
    ];
    assert_refused(with_zeros(100_000_000, &copies), "node 0: with it the level has over");
    assert_refused(with_zeros(1_000_000, &morphs), "node 0: with it the level has over");
    assert_refused(with_zeros(2_000_000, &copies), "accessor 2: it has no buffer view");
    assert_eq!(with_zeros(1_000, &copies).unwrap().len(), 2_000);
}

#[test]
fn a_damaged_glb_is_refused_or_read_but_never_a_panic() {
    let whole = glb();
    let mut refused = 0;
    for at in 0..whole.len() {
        assert!(read_files(&[("a.glb", &whole[..at])], &ReadOptions::default()).is_err());
        for byte in [0, b'9'] {
            let mut bytes = whole.clone();
            bytes[at] = byte;
            match read_files(&[("a.glb", &bytes)], &ReadOptions::default()) {
                Ok(level) => assert!((2..=3).contains(&level.len())),
                Err(_) => refused += 1,
            }
        }
    }
    assert!(refused > whole.len());
}
