//! Carving only takes floor away: it never adds any, and never joins what was parted.

use std::collections::BTreeMap;

use fastrand::Rng;
use navtile::{
    Area, BakeOptions, DVec2, Fine, Heights, Mesh, Obstacle, Outlines, TileBuilder, Vertex,
};
use navtile_testing::bake::bake_mesh;
use navtile_testing::oracle::{Convex, Floor, sides};
use navtile_testing::scene::*;

/// Asserts that every edge of the carved floor lies on the baked floor, in exact arithmetic.
fn assert_within(carved: &Mesh, baked: &Mesh, scene: &str) {
    for tile in carved.tiles() {
        tile.verify().unwrap();
        let base = Vec::from_iter(Convex::all_of(baked.tile(tile.coord()).unwrap()));
        for polygon in Convex::all_of(tile) {
            for (a, b) in sides(&polygon.0) {
                assert!(Convex::cover(&base, a, b), "{scene}: {a:?} to {b:?} is off the floor");
            }
        }
    }
}

/// Asserts that no island of `after` has floor of two islands of `before`.
fn assert_not_joined(after: &Floor, before: &Floor, scene: &str) {
    let mut origins = BTreeMap::new();
    for Convex(corners) in &after.polygons {
        let count = corners.len() as i64;
        let sum = corners.iter().fold(Fine::default(), |sum, &corner| sum + corner);
        let middle = Fine::new(sum.x / count, sum.z / count);
        let [now, then] = [after, before].map(|floor| Vec::from_iter(floor.islands_at(middle)));
        if let ([now], [then]) = (&now[..], &then[..]) {
            assert_eq!(origins.entry(*now).or_insert(*then), then, "{scene}: at {middle:?}");
        }
    }
}

fn sometimes_painting(obstacle: Obstacle, rng: &mut Rng) -> Obstacle {
    if rng.u8(..3) == 0 { obstacle.painting(Area(rng.u8(1..4))) } else { obstacle }
}

#[test]
fn carved_floor_lies_within_the_baked_floor_and_joins_nothing() {
    for seed in 0..150 {
        let (mut rng, name) = (Rng::with_seed(seed), format!("seed {seed}"));
        let scene = Scene::outlines(&mut rng, DVec2::ZERO);
        let (baked, mut mesh) = (scene.mesh(), scene.mesh());
        let mut before = Floor::of(&mesh);
        for _ in 0..5 {
            let obstacle = scene.shape(&mut rng).obstacle();
            mesh.add_obstacle(&sometimes_painting(obstacle, &mut rng)).unwrap();
            assert_within(&mesh, &baked, &name);
            let after = Floor::of(&mesh);
            assert_not_joined(&after, &before, &name);
            before = after;
        }
    }
}

#[test]
fn nothing_bridges_a_thin_gap() {
    let mut tried = 0;
    for seed in 0..120 {
        let mut rng = Rng::with_seed(seed);
        let (along, centre) = (DVec2::from(libm::sincos(rng.f64() * 7.0)), DVec2::splat(rng.f64()));
        let (gap, mut outlines) = (0.03 + 0.15 * rng.f64(), Outlines::default());
        let at = |[x, z]: [f64; 2]| centre + along * x + along.perp() * z;
        for bounds in [[-12.0, -6.0, 12.0, 0.0], [-12.0, gap, 12.0, 6.0]] {
            outlines.add_floor(&rectangle(bounds).map(at), &[]).unwrap();
        }
        let options =
            BakeOptions { tile_size: Some(16.0), radius: Some(0.0), ..Default::default() };
        let baked = bake_mesh(outlines, &options);
        if baked.island_count() < 2 {
            continue;
        }
        tried += 1;
        let (mut mesh, floor) = (baked.clone(), Floor::of(&baked));
        for _ in 0..4 {
            let place = at([rng.f64() * 20.0 - 10.0, rng.f64() * 2.0 - 1.0]);
            let obstacle = Obstacle::rotated_box(place, [1.0, 0.7], rng.f64() * 3.0);
            mesh.add_obstacle(&sometimes_painting(obstacle, &mut rng)).unwrap();
            assert_within(&mesh, &baked, &format!("seed {seed}"));
            assert_not_joined(&Floor::of(&mesh), &floor, &format!("seed {seed}"));
        }
    }
    assert!(tried > 60, "only {tried} gaps were baked");
}

/// One tile of lattice triangles of several areas, which may be slivers or nearly touch.
fn shards(span: u8, rng: &mut Rng) -> Mesh {
    let (settings, mut builder) = (lattice(span, 0.0), TileBuilder::default());
    let mut kept: Vec<(Area, [Vertex; 3])> = Vec::new();
    let mut build = |triangles: &[(Area, [Vertex; 3])]| {
        builder.begin(&settings, [0, 0].into());
        builder.add_layer(Heights::level(0));
        triangles.iter().for_each(|(area, corners)| builder.add_polygon(*area, corners));
        builder.finish()
    };
    for _ in 0..60 {
        let mut corners = [(); 3].map(|()| Vertex::new(rng.u8(..=span), rng.u8(..=span)));
        if let Some((_, other)) = rng.choice(&kept).filter(|_| rng.bool()) {
            let k = rng.usize(..3);
            corners[..2].copy_from_slice(&[other[(k + 1) % 3], other[k]]);
        }
        kept.push((Area(rng.u8(..2)), corners));
        if build(&kept).is_err() {
            kept.pop();
        }
    }
    Mesh::from_tiles(&settings, [build(&kept).unwrap()]).unwrap()
}

#[test]
fn slivers_and_long_walls_stay_within_the_baked_floor() {
    for seed in 0..1500 {
        let (mut rng, name) = (Rng::with_seed(seed), format!("seed {seed}"));
        let span = [8, 24, 255][seed as usize % 3];
        let (baked, size) = (shards(span, &mut rng), f64::from(span));
        let (mut mesh, mut present) = (baked.clone(), Vec::new());
        for _ in 0..8 {
            let place = DVec2::new(rng.f64(), rng.f64()) * size;
            let obstacle =
                Obstacle::rotated_box(place, [0.3 * size * rng.f64(), 0.2], rng.f64() * 4.0);
            present.push(mesh.add_obstacle(&sometimes_painting(obstacle, &mut rng)).unwrap());
            if rng.u8(..4) == 0 {
                mesh.remove_obstacle(present.swap_remove(rng.usize(..present.len()))).unwrap();
            }
            assert_within(&mesh, &baked, &name);
        }
        let mut fresh = baked.clone();
        fresh.restore_edits(&mesh.edits_to_bytes()).unwrap();
        assert_same_bytes(&mesh, &fresh, &name);
    }
}

#[test]
fn walls_that_nothing_comes_near_stay_exactly_where_they_are() {
    let mut tried = 0;
    for seed in 0..600 {
        let mut rng = Rng::with_seed(seed);
        let baked = shards(40, &mut rng);
        let (place, settings) = (DVec2::new(rng.f64(), rng.f64()) * 40.0, baked.settings());
        if Floor::of(&baked).distance(settings.to_fine(place).unwrap()) > 4.0 * 256.0 {
            let mut mesh = baked.clone();
            mesh.add_obstacle(&Obstacle::circle(place, 0.3)).unwrap();
            assert_within(&mesh, &baked, &format!("seed {seed}"));
            assert_within(&baked, &mesh, &format!("seed {seed}"));
            tried += 1;
        }
    }
    assert!(tried > 50, "only {tried} obstacles were clear of the floor");
}

#[test]
fn an_upright_obstacle_carves_only_its_own_storey() {
    let (settings, whole) = (lattice(24, 0.0), [[0, 0, 24, 24]]);
    let storeys = [0, 24, 48].map(|height| (Heights::level(height), &whole[..]));
    let baked = Mesh::from_tiles(&settings, [tile(&settings, [0, 0], &storeys)]).unwrap();
    for seed in 0..30 {
        let mut rng = Rng::with_seed(seed);
        let (x, z, angle) = (10.0 + 4.0 * rng.f64(), 10.0 + 4.0 * rng.f64(), 7.0 * rng.f64());
        let y = 3.0 * f64::from(rng.u8(..3));
        let pairs = [
            (Obstacle::cylinder([x, y, z], 2.0, 1.2), Obstacle::circle([x, z], 2.0)),
            (
                Obstacle::upright_box([x, y, z], [8.0, 1.2, 2.0], angle),
                Obstacle::rotated_box([x, z], [4.0, 1.0], angle),
            ),
        ];
        for (upright, in_plan) in pairs {
            let [one, all] = [upright, in_plan].map(|obstacle| {
                let mut mesh = baked.clone();
                mesh.add_obstacle(&obstacle).unwrap();
                mesh
            });
            let lost = |mesh: &Mesh| baked.stats().area - mesh.stats().area;
            assert_eq!(3.0 * lost(&one), lost(&all), "seed {seed}");
            for floor in [0.0, 3.0, 6.0] {
                let near = one.nearest([x, floor, z], 0.1).unwrap();
                assert_eq!(near.is_none(), floor == y, "seed {seed}");
            }
        }
    }
}

#[test]
fn paints_change_no_floor() {
    for seed in 0..900 {
        let (mut rng, name) = (Rng::with_seed(seed), format!("seed {seed}"));
        let span = [8, 24, 255][seed as usize % 3];
        let mut plain = shards(span, &mut rng);
        // Triangles that share just a part of an edge are no neighbours until they are carved.
        if plain.island_count() != Floor::of(&plain).island_count() {
            continue;
        }
        let mut painted = plain.clone();
        for _ in 0..6 {
            let place = DVec2::new(rng.f64(), rng.f64()) * f64::from(span);
            let mut obstacle = Obstacle::circle(place, 0.2 * f64::from(span) * rng.f64());
            if rng.u8(..3) == 0 {
                plain.add_obstacle(&obstacle).unwrap();
            } else {
                obstacle = obstacle.painting(Area(rng.u8(..5)));
            }
            painted.add_obstacle(&obstacle).unwrap();
            assert_within(&painted, &plain, &name);
            assert_eq!(painted.stats().area, plain.stats().area, "{name}");
            assert_eq!(painted.island_count(), plain.island_count(), "{name}");
        }
    }
}
