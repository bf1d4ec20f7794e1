use navtile_build::{ReadOptions, Triangles};
use navtile_core::Area;
use serde_json::json;

use crate::{assert_refused, choosing, gltf, read_files};

pub fn with_areas(areas: &[(&str, u8)]) -> ReadOptions {
    let areas = areas.iter().map(|&(name, id)| (name.to_owned(), Area(id))).collect();
    ReadOptions { areas, ..ReadOptions::default() }
}

pub fn ids(level: &Triangles) -> Vec<u8> {
    (0..level.len()).map(|triangle| level.area(triangle).0).collect()
}

#[test]
fn an_obj_face_takes_the_area_of_its_material_or_groups_or_object() {
    let statements = ["", "o Yard", "g Path Ford", "usemtl Wet Mud", "usemtl Dry", "g", "o Roof"];
    let faces = statements.map(|statement| format!("{statement}\nf 1 2 3\n")).concat();
    let text = format!("v 0 0 0\nv 0 0 1\nv 1 0 0\n{faces}");
    let read = |options| read_files(&[("a.obj", text.as_bytes())], &options);
    let ids_with = |areas| ids(&read(with_areas(areas)).unwrap());
    assert_eq!(ids_with(&[("Yard", 9)]), [0, 9, 9, 9, 9, 9, 0]);
    assert_eq!(ids_with(&[("Yard", 9), ("Path", 3), ("Ford", 2)]), [0, 9, 3, 3, 3, 9, 0]);
    assert_eq!(ids_with(&[("Path", 3), ("Wet Mud", 0), ("Dry", 1)]), [0, 0, 3, 0, 1, 1, 1]);

    assert_refused(read(with_areas(&[("mud", 1)])), r#""mud": the level has "Wet Mud", "Dry", "#);
    assert_refused(read(choosing(&[], &["Dry"])), r#"no part is named "Dry""#);
    let of_excluded_part =
        ReadOptions { exclude: vec!["Yard".into()], ..with_areas(&[("Wet Mud", 1)]) };
    assert_eq!(ids(&read(of_excluded_part).unwrap()), [0, 0]);
}

#[test]
fn a_gltf_face_takes_the_area_of_its_material_or_mesh_or_nearest_node() {
    let plain = json!({"attributes": {"POSITION": 0}, "indices": 1});
    let wet = json!({"attributes": {"POSITION": 0}, "indices": 1, "material": 1});
    let nodes = json!([
        {"name": "Town", "children": [1, 2, 3]},
        {"name": "Pier", "mesh": 0},
        {"mesh": 0},
        {"name": "Hall", "mesh": 1},
    ]);
    let file = gltf::square(&[
        ("/nodes", nodes),
        ("/meshes", json!([{"primitives": [plain, wet]}, {"name": "Rug", "primitives": [plain]}])),
        ("/materials", json!(["broken", {"name": "Water"}])),
    ]);
    let ids_of_squares = |areas| {
        let ids = ids(&gltf::read_with(&file, &with_areas(areas)).unwrap());
        assert!(ids.chunks(2).all(|halves| halves[0] == halves[1]));
        Vec::from_iter(ids.into_iter().step_by(2))
    };
    assert_eq!(ids_of_squares(&[("Town", 9), ("Pier", 2)]), [2, 2, 9, 9, 9]);
    assert_eq!(ids_of_squares(&[("Pier", 2), ("Water", 1)]), [2, 1, 0, 1, 0]);
    assert_eq!(ids_of_squares(&[("Hall", 5), ("Rug", 4)]), [0, 0, 0, 0, 4]);
    assert_refused(gltf::read_with(&file, &with_areas(&[("water", 1)])), r#"has "Water", "Hall""#);
}
