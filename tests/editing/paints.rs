//! Paint replaces the baked area, and overlapping paints keep all of theirs.

use fastrand::Rng;
use navtile::{Area, DVec2, Filter, Mesh, Obstacle, Query, Tile, WorldError, WorldWriter};
use navtile::{BakeOptions, Heights, Outlines, TileBuilder, Vertex};
use navtile_testing::bake::{bake_mesh, tiles_of};
use navtile_testing::scene::*;

const DOOR: Area = Area(2);
const MUD: Area = Area(3);

fn open() -> Mesh {
    open_floor(&lattice(16, 0.0), -2..2)
}

fn has_path(mesh: &Mesh, filter: Filter, [from, to]: [DVec2; 2]) -> bool {
    let mut query = Query::new();
    query.set_filter(&filter);
    let outcome = query.path(mesh, [from.x, 0.0, from.y], [to.x, 0.0, to.y]).unwrap();
    outcome.path().is_some()
}

/// A door right across the world with mud over its middle, and a point on each side of it.
fn muddy_door(rng: &mut Rng) -> (Mesh, [DVec2; 2]) {
    let centre = DVec2::new(rng.f64(), rng.f64()) * 8.0 - 4.0;
    let along = DVec2::from(libm::sincos(rng.f64() * 7.0));
    let mut mesh = open();
    let door = Obstacle::wall(centre - along * 70.0, centre + along * 70.0, 1.0);
    mesh.add_obstacle(&door.painting(DOOR)).unwrap();
    mesh.add_obstacle(&Obstacle::circle(centre, 4.0 + 20.0 * rng.f64()).painting(MUD)).unwrap();
    (mesh, [centre - along.perp() * 12.0, centre + along.perp() * 12.0])
}

#[test]
fn mud_over_a_door_does_not_open_it() {
    for seed in 0..60 {
        let (mesh, ends) = muddy_door(&mut Rng::with_seed(seed));
        let slow_mud = Filter::new().costing(MUD, 3.0).unwrap();
        assert!(has_path(&mesh, slow_mud.clone(), ends), "seed {seed}");
        assert!(!has_path(&mesh, slow_mud.excluding(DOOR), ends), "seed {seed}");
        assert!(!has_path(&mesh, Filter::new().excluding(DOOR), ends), "seed {seed}");
    }
}

#[test]
fn floor_has_the_areas_of_all_the_paints_over_it() {
    for seed in 0..30 {
        let mut rng = Rng::with_seed(seed);
        let spot = |rng: &mut Rng| DVec2::new(rng.f64(), rng.f64()) * 60.0 - 30.0;
        let discs = Vec::from_iter((0..12).map(|_| (spot(&mut rng), Area(rng.u8(1..)))));
        let paint = |&(at, area): &(DVec2, Area)| Obstacle::circle(at, 16.0).painting(area);
        let (mut mesh, mut reversed) = (open(), open());
        for (disc, other) in discs.iter().zip(discs.iter().rev()) {
            mesh.add_obstacle(&paint(disc)).unwrap();
            reversed.add_obstacle(&paint(other)).unwrap();
        }
        assert_same_bytes(&mesh, &reversed, &format!("seed {seed}"));
        for at in (0..100).map(|_| spot(&mut rng)) {
            if discs.iter().any(|disc| (15.9..20.0).contains(&disc.0.distance(at))) {
                continue;
            }
            let over = discs.iter().filter(|disc| disc.0.distance(at) < 16.0);
            let mut expected = Vec::from_iter(over.map(|disc| disc.1));
            expected.sort();
            expected.dedup();
            expected.extend(expected.is_empty().then_some(Area::GROUND));
            let id = mesh.locate([at.x, 0.0, at.y]).unwrap().unwrap().polygon();
            let (tile, polygon) = mesh.polygon(id).unwrap();
            assert_eq!(Vec::from_iter(tile.areas_of(polygon)), expected, "seed {seed}: {at}");
            assert_eq!(Some(&polygon.area), expected.last());
            assert!(expected.iter().all(|&area| tile.areas().contains(area)));
        }
    }
}

#[test]
fn the_digest_sees_a_paint_that_another_covers() {
    let digest = |under: Area| {
        let mut mesh = open();
        for area in [under, MUD] {
            mesh.add_obstacle(&block([2.0, 2.0, 6.0, 6.0]).painting(area)).unwrap();
        }
        mesh.digest()
    };
    assert_ne!(digest(DOOR), digest(Area(1)));
}

#[test]
fn a_lone_tile_keeps_its_overlaps_and_a_world_refuses_them() {
    for seed in 0..20 {
        let (mesh, ends) = muddy_door(&mut Rng::with_seed(seed));
        let copies = mesh.tiles().map(|tile| Tile::from_bytes(&tile.to_bytes()).unwrap());
        let mut copy = Mesh::from_tiles(mesh.settings(), copies).unwrap();
        assert_eq!(copy.digest(), mesh.digest());

        // The overlaps are now baked: carving keeps them, and paint replaces them.
        copy.add_obstacle(&Obstacle::circle(ends[0].lerp(ends[1], 0.3), 0.3)).unwrap();
        assert!(!has_path(&copy, Filter::new().excluding(DOOR), ends), "seed {seed}");
        copy.add_obstacle(&Obstacle::wall(ends[0], ends[1], 14.0).painting(Area(1))).unwrap();
        assert!(has_path(&copy, Filter::new().excluding(DOOR), ends), "seed {seed}");

        let tile = mesh.tiles().find(|tile| tile.has_overlapping_paints()).unwrap();
        let mut writer = WorldWriter::new(Vec::new(), mesh.settings()).unwrap();
        assert!(matches!(writer.add(tile), Err(WorldError::OverlappingPaints(_))));
    }
}

#[test]
fn a_door_painted_in_a_narrow_slanted_doorway_opens_and_shuts() {
    for seed in 0..100 {
        let mut rng = Rng::with_seed(seed);
        let along = DVec2::from(libm::sincos(rng.f64() * 7.0));
        let centre = DVec2::new(rng.f64(), rng.f64()) * [12.0, 0.3][seed as usize % 2];
        let at = |[x, z]: [f64; 2]| centre + along * x + along.perp() * z;
        let mut outlines = Outlines::default();
        outlines.add_floor(&rectangle([-4.0, -4.0, 4.0, 4.0]).map(at), &[]).unwrap();
        for wall in [[-5.0, -0.1, -0.48, 0.1], [0.48, -0.1, 5.0, 0.1]] {
            outlines.add_obstacle(&rectangle(wall).map(at), &[]).unwrap();
        }
        let mut mesh = bake_mesh(outlines, &BakeOptions { radius: Some(0.4), ..tiles_of(12.0) });
        let door = Obstacle::wall(at([-1.0, 0.0]), at([1.0, 0.0]), 0.02 + 0.3 * rng.f64());
        mesh.add_obstacle(&door.painting(DOOR)).unwrap();
        let ends = [at([0.0, -2.0]), at([0.0, 2.0])];
        for _ in 0..2 {
            assert!(has_path(&mesh, Filter::new(), ends), "seed {seed}");
            assert!(!has_path(&mesh, Filter::new().excluding(DOOR), ends), "seed {seed}");
            mesh.add_obstacle(&Obstacle::circle(at([0.0, rng.f64()]), 0.6).painting(MUD)).unwrap();
        }
    }
}

#[test]
fn paint_on_the_wall_beside_a_baked_door_opens_no_way_along_that_wall() {
    for seed in 0..200 {
        let mut rng = Rng::with_seed(seed);
        let (settings, mut builder) = (lattice(120, 0.0), TileBuilder::default());
        builder.begin(&settings, [0, 0].into());
        builder.add_layer(Heights::level(0));
        let [near, far] = [(); 2].map(|()| rng.u8(10..50));
        let corners = [[0, near], [30, near], [90, far], [120, far]];
        for (pair, area) in corners.windows(2).zip([Area::GROUND, DOOR, Area::GROUND]) {
            let ring = [pair[0], pair[1], [pair[1][0], 100], [pair[0][0], 100]];
            builder.add_polygon(area, &ring.map(|[x, z]| Vertex::new(x, z)));
        }
        let mut mesh = Mesh::from_tiles(&settings, [builder.finish().unwrap()]).unwrap();
        let puddle = Obstacle::circle([60.0, f64::from(near + far) / 2.0], 2.0 + 8.0 * rng.f64());
        mesh.add_obstacle(&puddle.painting(MUD)).unwrap();
        let ends = [DVec2::new(10.0, 80.0), DVec2::new(110.0, 80.0)];
        assert!(has_path(&mesh, Filter::new(), ends), "seed {seed}");
        assert!(!has_path(&mesh, Filter::new().excluding(DOOR), ends), "seed {seed}");
    }
}

/// The slanted post gives paint a stage of its own, in which no edge changes near the paint's far end.
#[test]
fn paint_shows_when_an_obstacle_over_the_whole_far_side_of_a_tile_goes() {
    let mut meshes = [(); 2].map(|()| open_floor(&lattice(20, 0.0), 0..1));
    let cover = meshes[0].add_obstacle(&block([-5.0, 10.0, 25.0, 25.0])).unwrap();
    for mesh in &mut meshes {
        mesh.add_obstacle(&Obstacle::polygon([[5.0, 3.0], [8.0, 3.0], [6.0, 6.0]])).unwrap();
        mesh.add_obstacle(&block([4.0, 2.0, 12.0, 18.0]).painting(MUD)).unwrap();
    }
    meshes[0].remove_obstacle(cover).unwrap();
    assert_same_bytes(&meshes[0], &meshes[1], "uncovered");
}
