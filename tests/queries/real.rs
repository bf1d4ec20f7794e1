//! A million slides on levels that others made.

use fastrand::Rng;
use navtile::{BakeOptions, DVec3, End, Level, Mesh, Query, ReadOptions};
use navtile_testing::bake::bake_tiles;
use navtile_testing::data;
use navtile_testing::scene::plan;

use crate::moves::check_trail;

const LEVELS: [(&str, f64); 10] = [
    ("grid/arena.map", 1.0),
    ("grid/AR0500SR.map", 1.0),
    ("grid/Aurora.map", 1.0),
    ("grid/random512-20-0.map", 1.0),
    ("outlines/iron-harvest.geojson", 1.0),
    ("levels/dungeon.obj", 1.0),
    ("levels/nav_test.obj", 1.0),
    ("levels/pandora.obj", 0.05),
    ("levels/proto-level.glb", 1.0),
    ("levels/undulating.obj", 1.0),
];

fn real_mesh(name: &str, scale: f64) -> Mesh {
    let level = Level::read_with(data(name), &ReadOptions { scale, ..Default::default() }).unwrap();
    let (settings, tiles) = bake_tiles(level, &BakeOptions::default());
    let mut mesh = Mesh::new(&settings);
    tiles.into_iter().for_each(|tile| mesh.insert_tile(tile).unwrap());
    mesh
}

#[test]
#[ignore = "needs the levels in NAVTILE_DATA"]
fn a_million_slides_stay_on_the_mesh_and_on_their_side_of_every_wall() {
    for (name, scale) in LEVELS {
        let (mesh, mut query, mut rng) = (real_mesh(name, scale), Query::new(), Rng::with_seed(5));
        let (step, mut hits) = (mesh.settings().step(), 0);
        for _ in 0..1000 {
            let mut at = query.random_point(&mesh, || rng.f64()).unwrap().unwrap();
            let (island, mut push) = (mesh.island(at.polygon()), DVec3::ZERO);
            for frame in 0..100 {
                if frame % 10 == 0 {
                    let reach = [0.2, 1.0, 8.0][rng.usize(..3)];
                    push = DVec3::from([(); 3].map(|()| rng.f64() * 2.0 - 1.0)) * reach;
                    // Whole numbers meet the corners of a grid exactly.
                    push = if rng.bool() { push.round() } else { push };
                }
                let from = if rng.bool() { End::from(at) } else { at.position().into() };
                let case = format!("{name}: {} by {push}", at.position());
                let slide = query.slide(&mesh, from, at.position() + push).unwrap().expect(&case);
                check_trail(&mesh, plan(&mesh, at.position()), (slide.polygons, slide.end), &case);
                let end = slide.end;
                hits += usize::from(slide.hit.is_some());
                assert_eq!(mesh.island(end.polygon()), island, "{case}");
                let way = query.path(&mesh, at, end).unwrap().path().expect(&case).length();
                assert!(way <= push.with_y(0.0).length() + step, "{case}: a walk of {way}");
                at = end;
            }
        }
        assert!(hits > 5000, "{name}: only {hits} slides met a wall");
    }
}
