//! Other people's files, against figures that were worked out without this crate.

use navtile_build::{ReadOptions, Triangles};
use navtile_core::DVec3;
use navtile_testing::data;

use crate::{area, assert_refused, normals, read_path};

fn read(name: &str) -> Result<Triangles, String> {
    read_path(&data(name), &ReadOptions::default())
}

fn assert_surface(name: &str, triangles: usize, expected: f64) {
    let level = read(name).expect(name);
    assert_eq!(level.len(), triangles, "{name}");
    assert!((area(&level) / expected - 1.0).abs() < 1e-5, "{name}: {}", area(&level));
}

/// The figures are from the `trimesh` Python package, or where it lacks a feature, from the
/// shoelace formula on each face.
#[test]
#[ignore = "needs the files under NAVTILE_DATA"]
fn published_files_have_their_triangles_and_area() {
    for (name, triangles, expected) in [
        ("formats/gltf/Box With Spaces.gltf", 12, 24.0),
        ("formats/gltf/Box.glb", 12, 6.0),
        ("formats/gltf/Box.gltf", 12, 6.0),
        ("formats/gltf/BoxVertexColors.gltf", 12, 6.0),
        ("formats/gltf/OrientationTest.glb", 524, 708.2965),
        ("formats/gltf/SimpleSparseAccessor.gltf", 12, 12.0),
        ("formats/gltf/TriangleWithoutIndices.gltf", 1, 0.5),
        ("formats/obj/box_without_lineending.obj", 12, 6.0),
        ("formats/obj/catmark_torus_creases0.obj", 64, 16.65912),
        ("formats/obj/concave_polygon.obj", 64, 0.245497),
        ("formats/obj/cornell_box.obj", 36, 1989602.6),
        ("formats/obj/cube-vertex-w-component.obj", 12, 24.0),
        ("formats/obj/cube-vertexcol.obj", 12, 24.0),
        ("formats/obj/cube.obj", 12, 24.0),
        ("formats/obj/leading-decimal-dot-issue-201.obj", 1, 282.5486),
        ("formats/obj/leading-zero-in-exponent-notation-issue-210.obj", 1, 282.5486),
        ("formats/obj/multiple_spaces.obj", 1, 2.598076),
        ("formats/obj/smoothing-group-two-squares.obj", 3, 7.820598),
        ("formats/obj/testmixed.obj", 12, 6.0),
        ("levels/dungeon.glb", 10133, 10483.46),
        ("levels/dungeon.obj", 10133, 10483.46),
        ("levels/level.nav.glb", 552, 176.8611),
        ("levels/pandora.obj", 60810, 4527444.8),
        ("levels/proto-level.glb", 26773, 14709.32),
        ("levels/tower-big.glb", 12826, 799.3723),
        ("levels/town_model.gltf", 30477, 4205790.7),
        ("levels/undulating.obj", 5202, 13273.16),
    ] {
        assert_surface(name, triangles, expected);
    }
    for mode in [4, 5, 6, 11, 12, 13, 14, 15] {
        let name = format!("formats/gltf/primitive-mode/Mesh_PrimitiveMode_{mode:02}.gltf");
        assert_eq!(normals(&read(&name).unwrap()), [DVec3::Z / 2.0; 2], "{name}");
    }
}

#[test]
#[ignore = "needs the files under NAVTILE_DATA"]
fn published_files_with_no_readable_surface_are_refused() {
    assert_refused(read("formats/obj/line-prim.obj"), "points or lines");
    assert_refused(read("formats/obj/points-prim.obj"), "points or lines");
}

/// The figures are from the `gltf-transform` npm package, with the reference decoders.
#[test]
#[cfg(all(feature = "draco", feature = "meshopt"))]
#[ignore = "needs the files under NAVTILE_DATA"]
fn published_compressed_files_have_their_triangles_and_area() {
    assert_surface("formats/gltf/draco/2CylinderEngine.gltf", 110336, 2663685.2);
    assert_surface("formats/gltf/meshopt/tower-big.glb", 11316, 799.4577);
}
