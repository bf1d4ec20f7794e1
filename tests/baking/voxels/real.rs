//! Levels that others made.

use navtile::{BakeOptions, DVec3, Level, Mesh, Outcome, Query, ReadOptions, Triangles};
use navtile_testing::bake::bake_valid_mesh;
use navtile_testing::data;

use super::{brute, length};

const VOXEL: f64 = 0.4 / 3.0;

fn read(name: &str) -> Triangles {
    let scale = if name == "pandora.obj" { 0.05 } else { 1.0 };
    let exclude = Vec::from_iter((name == "tower-big.glb").then(|| "navmesh".to_owned()));
    let options = ReadOptions { scale, exclude, ..Default::default() };
    match Level::read_with(data(&format!("levels/{name}")), &options).unwrap() {
        Level::Triangles(triangles) => triangles,
        _ => panic!("{name} is not 3D"),
    }
}

fn check_pairs(name: &str, level: &Triangles, mesh: &Mesh) {
    let table = data(&format!("levels/{name}")).with_extension("pairs.tsv");
    let table = std::fs::read_to_string(table).unwrap();
    let (mut query, mut wrong, mut ours, mut least) = (Query::new(), Vec::new(), 0.0, 0.0);
    let is_buried =
        |at| brute::is_inside_solid(level, at) && mesh.nearest(at, 0.5).unwrap().is_none();
    for row in table.lines().skip(1) {
        let numbers: Vec<f64> = row.split('\t').filter_map(|text| text.parse().ok()).collect();
        let [from, to] = [0, 3].map(|at| DVec3::from_slice(&numbers[at..]));
        match (query.path(mesh, from, to).unwrap(), &numbers[6..]) {
            (Outcome::Complete(path), &[larger, smaller])
                if path.length() <= 1.01 * larger + 0.25 =>
            {
                (ours, least) = (ours + path.length(), least + smaller);
            }
            (Outcome::Unreachable, []) => {}
            // Recast has floor inside solids. There is none here, so such an end is no place to go.
            (Outcome::OffMesh, []) if [from, to].into_iter().any(is_buried) => {}
            (Outcome::Complete(path), _) => wrong.push(format!("{row}: {}", path.length())),
            (outcome, _) => wrong.push(format!("{row}: {outcome:?}")),
        }
    }
    assert!(wrong.is_empty(), "{name}:\n{}", wrong.join("\n"));
    assert!(least > 0.0 && ours >= 0.97 * least, "{name}: {ours} against {least}");
}

macro_rules! levels {
    ($($test:ident: $name:literal,)*) => {$(
        #[test]
        #[ignore = "needs the levels in NAVTILE_DATA"]
        fn $test() {
            let level = read($name);
            for (tile_size, voxel) in [(None, VOXEL), (Some(5.0), 5.0 / 38.0)] {
                let mesh = bake_valid_mesh(level.clone(), &BakeOptions { tile_size, ..Default::default() });
                check_pairs($name, &level, &mesh);
                let mut rooms = brute::Rooms::default();
                rooms.measure(&level, &mesh);
                rooms.check();
                brute::check(&level, &mesh, voxel, 600);
            }
        }
    )*};
}

levels! {
    dungeon_has_its_paths_and_room: "dungeon.obj",
    dungeon_glb_has_its_paths_and_room: "dungeon.glb",
    nav_test_has_its_paths_and_room: "nav_test.obj",
    pandora_has_its_paths_and_room: "pandora.obj",
    proto_level_has_its_paths_and_room: "proto-level.glb",
    undulating_has_its_paths_and_room: "undulating.obj",
}

#[test]
#[ignore = "needs the levels in NAVTILE_DATA"]
fn the_dungeon_is_the_same_from_both_formats() {
    let [obj, glb] =
        ["dungeon.obj", "dungeon.glb"].map(|name| bake_valid_mesh(read(name), &Default::default()));
    assert!((obj.stats().area / glb.stats().area - 1.0).abs() < 1e-3);
    assert_eq!(obj.island_count(), glb.island_count());
}

#[test]
#[ignore = "needs the levels in NAVTILE_DATA"]
fn a_small_agent_climbs_the_tower() {
    let level = read("tower-big.glb");
    let options = BakeOptions {
        radius: Some(0.1),
        height: Some(0.5),
        climb: Some(0.25),
        ..Default::default()
    };
    let mesh = bake_valid_mesh(level.clone(), &options);
    // The file's own navmesh tells where the way starts and ends.
    let only = ReadOptions { only: vec!["navmesh".to_owned()], ..Default::default() };
    let Level::Triangles(drawn) = Level::read_with(data("levels/tower-big.glb"), &only).unwrap()
    else {
        panic!("the navmesh is 3D")
    };
    let middles = (0..drawn.len()).map(|at| drawn.corners(at).iter().sum::<DVec3>() / 3.0);
    let mut middles: Vec<_> = middles.collect();
    middles.sort_by(|a, b| a.y.total_cmp(&b.y));
    let (bottom, top) = (middles[0], middles[middles.len() - 1]);
    assert!(length(&mesh, bottom, top).is_some(), "from {bottom} to {top}");
}
