//! Ready navmeshes, against the triangles that they were made from.

use std::collections::BTreeMap;

use fastrand::Rng;
use navtile::{Area, BakeOptions, Baker, DVec3, Level, Mesh, Query, ReadOptions, Triangles};
use navtile_testing::bake::{bake_mesh, bake_valid_mesh};
use navtile_testing::data;

pub type Soup = Vec<[DVec3; 3]>;

/// No two triangles share a vertex.
pub fn triangles(soup: &Soup) -> Triangles {
    let indices = (0..soup.len() as u32).map(|k| [3 * k, 3 * k + 1, 3 * k + 2]);
    Triangles::new(soup.iter().flatten().copied(), indices).unwrap()
}

pub fn mesh_of(triangles: Triangles, tile_size: Option<f64>) -> Mesh {
    let options = BakeOptions { tile_size, ..BakeOptions::default() };
    bake_valid_mesh(Level::Walkable(triangles), &options)
}

fn mesh_of_soup(soup: &Soup) -> Mesh {
    mesh_of(triangles(soup), Some(12.0))
}

fn quad([a, b, c, d]: [DVec3; 4]) -> Soup {
    vec![[a, b, c], [a, c, d]]
}

/// A rectangle that goes from the height `y0` at `x0` to `y1` at `x1`.
pub fn slab([x0, z0, x1, z1]: [f64; 4], [y0, y1]: [f64; 2]) -> Soup {
    quad([[x0, y0, z0], [x1, y1, z0], [x1, y1, z1], [x0, y0, z1]].map(DVec3::from))
}

/// Turns the soup by none, for the first seed, or by any angle, and moves it. It is stored as `f32`.
pub fn placed(soup: &Soup, seed: u64) -> Soup {
    let mut rng = Rng::with_seed(seed);
    let (sin, cos) = libm::sincos(if seed.is_multiple_of(4) { 0.0 } else { 7.0 * rng.f64() });
    let shift = DVec3::new(rng.f64(), rng.f64(), rng.f64()) * 20.0 * seed.min(1) as f64;
    let place = |p: DVec3| DVec3::new(cos * p.x - sin * p.z, p.y, sin * p.x + cos * p.z) + shift;
    soup.iter().map(|corners| corners.map(|p| place(p).as_vec3().as_dvec3())).collect()
}

fn plan_area(soup: &Soup) -> f64 {
    soup.iter().map(|&[a, b, c]| (b - a).cross(c - a).y.abs() / 2.0).sum()
}

pub fn centre([a, b, c]: [DVec3; 3]) -> DVec3 {
    (a + b + c) / 3.0
}

/// Checks the area, the islands, and the height in the middle of each triangle that is not thin.
#[track_caller]
fn assert_follows(mesh: &Mesh, soup: &Soup, islands: usize, case: &str) {
    let (area, step) = (mesh.stats().area, mesh.settings().step());
    assert!((area / plan_area(soup) - 1.0).abs() < 0.03, "{case}: {area} of {}", plan_area(soup));
    assert_eq!(mesh.island_count(), islands, "{case}");
    for &corners @ [a, b, c] in soup {
        let (normal, longest) =
            ((b - a).cross(c - a), a.distance(b).max(b.distance(c)).max(c.distance(a)));
        if normal.y.abs() / longest > 5.0 * step {
            let found = mesh.nearest(centre(corners), 1.0).unwrap().expect(case).position();
            let allowed = 0.02 + 1.5 * step * normal.with_y(0.0).length() / normal.y.abs();
            assert!(found.distance(centre(corners)) < allowed, "{case}: {found} for {corners:?}");
        }
    }
}

/// Three turns, 3 apart, between the radii 1 and 3.
pub fn spiral() -> Soup {
    let at = |k: i32, radius: f64| {
        let (sin, cos) = libm::sincos(f64::from(k) * std::f64::consts::TAU / 20.0);
        DVec3::new(6.0 + radius * cos, f64::from(k) * 0.15, 6.0 + radius * sin)
    };
    (0..60).flat_map(|k| quad([at(k, 1.0), at(k, 3.0), at(k + 1, 3.0), at(k + 1, 1.0)])).collect()
}

#[test]
fn a_spiral_is_one_island_that_is_walked_round_and_round() {
    for seed in 0..24 {
        let soup = placed(&spiral(), seed);
        let mesh = mesh_of_soup(&soup);
        assert_follows(&mesh, &soup, 1, &format!("seed {seed}"));
        let (mut query, mut points) = (Query::new(), Vec::new());
        let outcome = query.path(&mesh, centre(soup[0]), centre(soup[119])).unwrap();
        let path = outcome.path().unwrap();
        assert!((18.0..22.0).contains(&path.length()), "seed {seed}: {}", path.length());
        mesh.drape(path, &mut points).unwrap();
        assert!(points.windows(2).all(|pair| (-0.1..1.0).contains(&(pair[1].y - pair[0].y))));
    }
}

#[test]
fn what_was_joined_stays_joined_and_what_was_apart_stays_apart() {
    let room = slab([0.0, 0.0, 9.0, 9.0], [0.0; 2]);
    let beyond = |gap: f64, y: f64| slab([9.0 + gap, 2.3, 15.0, 7.1], [y; 2]);
    let stairs = (0..12).flat_map(|k| {
        let x = 9.0 + 0.6 * f64::from(k);
        slab([x, 3.0, x + 0.6, 6.0], [0.3 * f64::from(k + 1); 2])
    });
    let neck = [slab([9.0, 4.0, 10.0, 4.01], [0.0; 2]), beyond(1.0, 0.0)].concat();
    let ramp_on_floor = slab([9.0, 0.0, 15.0, 9.0], [0.0; 2])
        .into_iter()
        .chain(slab([9.0, 3.0, 14.0, 6.0], [0.0, 3.0]));
    for (name, rest, islands) in [
        ("T-junction", beyond(0.0, 0.0), 1),
        ("crack", beyond(0.01, 0.0), 2),
        ("ledge", beyond(0.0, 0.8), 2),
        ("storey", slab([1.0, 1.0, 8.0, 8.0], [3.0; 2]), 2),
        ("stairs", stairs.collect(), 1),
        ("neck", neck, 1),
        ("ramp on a floor", ramp_on_floor.collect(), 1),
    ] {
        for seed in 0..24 {
            let soup = placed(&[room.clone(), rest.clone()].concat(), seed);
            assert_follows(&mesh_of_soup(&soup), &soup, islands, &format!("{name}, seed {seed}"));
        }
    }
}

#[test]
fn the_side_of_a_ramp_is_a_wall() {
    let (low, ramp) = ([0.0; 2], slab([2.0, 0.0, 10.0, 3.0], [0.0, 2.0]));
    let parts = [slab([2.0, 3.0, 10.0, 6.0], low), ramp, slab([0.0, 0.0, 2.0, 6.0], low)];
    for seed in 0..24 {
        let soup = placed(&parts.concat(), seed);
        let mesh = mesh_of_soup(&soup);
        assert_follows(&mesh, &soup, 1, &format!("seed {seed}"));
        let mut query = Query::new();
        let outcome = query.path(&mesh, centre(soup[0]), centre(soup[2])).unwrap();
        // From (7.33, 4) and (7.33, 1) to the foot at (2, 3).
        assert!((outcome.path().unwrap().length() - 11.12).abs() < 0.3, "seed {seed}");
    }
}

#[test]
fn order_winding_and_copies_do_not_show() {
    let (mut soup, mut rng) = (placed(&spiral(), 5), Rng::with_seed(1));
    let digest = mesh_of_soup(&soup).digest();
    soup.extend_from_within(..30);
    soup.push([soup[0][0]; 3]);
    rng.shuffle(&mut soup);
    soup.iter_mut().for_each(|corners| rng.shuffle(corners));
    assert_eq!(mesh_of_soup(&soup).digest(), digest);
}

#[test]
fn areas_follow_the_tags() {
    let soup =
        [slab([0.0, 0.0, 9.0, 9.0], [0.0; 2]), slab([9.0, 2.0, 15.0, 7.0], [0.0; 2])].concat();
    let mesh = mesh_of(triangles(&soup).with_areas([0, 0, 7, 7].map(Area)).unwrap(), Some(12.0));
    let tagged = mesh.tiles().flat_map(|tile| {
        tile.polygons().iter().filter(|it| it.area == Area(7)).map(|it| tile.doubled_area(it))
    });
    assert_eq!((tagged.sum::<i64>(), mesh.island_count()), (2 * 120 * 100, 1));
}

#[test]
fn senseless_navmeshes_are_refused_with_the_cause() {
    let room = slab([0.0, 0.0, 9.0, 9.0], [0.0; 2]);
    let with_stray = |stray: DVec3| [room.clone(), vec![[room[0][0], room[0][1], stray]]].concat();
    let usual = BakeOptions::default();
    for (soup, options, cause) in [
        (Vec::new(), usual, "no triangles"),
        (vec![[DVec3::ZERO, DVec3::X, DVec3::Y]], usual, "up axis"),
        (with_stray(DVec3::Z * 1e9), usual, "stray vertex"),
        (with_stray(DVec3::Y * 1e9), usual, "stray vertex"),
        (room.clone(), BakeOptions { climb: Some(0.0), ..usual }, "climb"),
        (room.clone(), BakeOptions { voxel: Some(0.2), ..usual }, "voxel"),
    ] {
        let error = Baker::new(Level::Walkable(triangles(&soup)), &options).unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
    }
}

#[test]
pub fn triangles_that_cut_through_each_other_still_give_a_valid_mesh() {
    for seed in 0..40 {
        let mut rng = Rng::with_seed(seed);
        let size = DVec3::new(14.0, 2.0, 14.0);
        let points = [(); 7].map(|()| DVec3::new(rng.f64(), rng.f64(), rng.f64()) * size);
        let soup = Vec::from_iter((0..12).map(|_| [(); 3].map(|()| points[rng.usize(..7)])));
        let largest = soup.iter().map(|&corners| plan_area(&vec![corners])).fold(0.0, f64::max);
        let area = mesh_of_soup(&soup).stats().area;
        assert!((0.9 * largest..1.1 * plan_area(&soup)).contains(&area), "seed {seed}");
    }
}

/// The parts that hang together by edges with the very same ends.
fn count_islands(soup: &Soup) -> usize {
    let mut labels: Vec<_> = (0..soup.len()).collect();
    let mut owners = BTreeMap::new();
    for (index, corners) in soup.iter().enumerate() {
        for k in 0..3 {
            let [a, b] = [k, (k + 1) % 3].map(|k| corners[k].to_array().map(f64::to_bits));
            let other = *owners.entry([a.min(b), a.max(b)]).or_insert(index);
            let (old, new) = (labels[index], labels[other]);
            labels.iter_mut().filter(|label| **label == old).for_each(|label| *label = new);
        }
    }
    labels.sort_unstable();
    labels.dedup();
    labels.len()
}

#[test]
#[ignore = "needs the levels in NAVTILE_DATA"]
fn real_navmeshes_keep_their_area_and_islands() {
    for (name, only) in [("level.nav.glb", None), ("tower-big.glb", Some("navmesh".to_owned()))] {
        let options = ReadOptions { only: Vec::from_iter(only), ..ReadOptions::default() };
        let level = Level::read_with(data("levels").join(name), &options).unwrap();
        let Level::Triangles(triangles) = level else { panic!("{name} is 3D") };
        let soup = Vec::from_iter((0..triangles.len()).map(|index| triangles.corners(index)));
        for tile_size in [None, Some(2.4), Some(7.0)] {
            let mesh = mesh_of(triangles.clone(), tile_size);
            let (size, stats) = (mesh.settings().tile_size(), mesh.stats());
            let (area, islands) = (plan_area(&soup), [mesh.island_count(), count_islands(&soup)]);
            println!("{name}, tile size {size}: {stats:?} of {area}; islands {islands:?}");
            assert_follows(&mesh, &soup, islands[1], name);
        }
    }
}

#[test]
#[ignore = "needs the levels in NAVTILE_DATA"]
fn the_polygons_of_a_bake_come_back_with_their_area_and_islands() {
    for name in ["dungeon.obj", "nav_test.obj"] {
        let level = Level::read(data("levels").join(name)).unwrap();
        let first = bake_mesh(level, &BakeOptions::default());
        let mut soup = Soup::new();
        for id in first.tiles().flat_map(|tile| first.polygon_ids(tile.coord())) {
            let ring: Vec<_> = first.corners(id).unwrap().collect();
            soup.extend(ring[1..].windows(2).map(|edge| [ring[0], edge[0], edge[1]]));
        }
        let again = mesh_of(triangles(&soup), None);
        let [before, after] = [&first, &again].map(|it| (it.stats().area, it.island_count()));
        println!("{name}: {before:?} became {after:?}");
        assert!(before.1 == after.1 && (after.0 / before.0 - 1.0).abs() < 0.01, "{name}");
    }
}
