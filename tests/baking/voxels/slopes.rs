//! Areas by slope, judged against ground whose slope is known.

use std::collections::BTreeMap;

use fastrand::Rng;
use navtile::{Area, BakeOptions, Baker, DVec3, Grid, Heightmap, Mesh, SlopeAreas, Volume};
use navtile_testing::bake::{bake_mesh, bake_tiles, bake_valid_mesh};
use navtile_testing::scene::Soup;

fn options(bands: &[(f64, u8)]) -> BakeOptions {
    let slope_areas = SlopeAreas::new(bands.iter().map(|&(degrees, id)| (degrees, Area(id))));
    BakeOptions { slope_areas: slope_areas.unwrap(), ..BakeOptions::default() }
}

#[track_caller]
fn area_at(mesh: &Mesh, position: impl Into<DVec3>) -> u8 {
    let polygon = mesh.nearest(position.into(), 0.5).unwrap().unwrap().polygon();
    mesh.polygon(polygon).unwrap().1.area.0
}

/// A bowl of 40 by 40 whose slope grows by a tangent of 0.03 for each unit from its middle.
fn bowl(mut distort: impl FnMut(f64) -> f64) -> Heightmap {
    let heights = (0..81 * 81).map(|at| {
        let [x, z] = [at % 81, at / 81].map(|index| 0.5 * f64::from(index) - 20.0);
        distort(0.015 * (x * x + z * z))
    });
    Heightmap::new(81, 81, 0.5, heights).unwrap()
}

#[test]
fn a_rough_bowl_gets_whole_rings_of_the_right_size() {
    let mut rng = Rng::with_seed(1);
    // Single triangles of the rough and of the terraced bowl are up to 10° off.
    let bowls = [bowl(|y| y), bowl(|y| y + 0.07 * rng.f64()), bowl(|y| (y * 15.0).round() / 15.0)];
    let polygons = bowls.map(|ground| {
        let mesh = bake_valid_mesh(ground.clone(), &options(&[(25.0, 2), (15.0, 7)]));
        for (x, z) in (2..78).flat_map(|x| (2..78).map(move |z| (x, z))) {
            let at = ground.sample(x, z).unwrap();
            let degrees = libm::atan(0.03 * libm::hypot(at.x - 20.0, at.z - 20.0)).to_degrees();
            let expected = |degrees: f64| [0, 7, 2][((degrees - 5.0) / 10.0).min(2.0) as usize];
            let found = area_at(&mesh, at);
            assert!([-1.5, 1.5].map(|by| expected(degrees + by)).contains(&found), "{at}");
        }
        mesh.stats().polygons
    });
    // The rings cross nine tiles and are 150 long, and roughness must not add much.
    assert!(
        polygons[0] < 100 && polygons.iter().all(|&it| it < 3 * polygons[0] / 2),
        "{polygons:?}"
    );
}

#[test]
fn areas_by_slope_take_no_floor() {
    let floor = |options| bake_tiles(bowl(|y| y), &options).1.iter().map(|it| it.area()).sum();
    let [plain, banded]: [f64; 2] = [options(&[]), options(&[(15.0, 1)])].map(floor);
    assert!((plain - banded).abs() < 1e-6, "{plain} and {banded}");
}

#[test]
fn stairs_are_steep_and_the_floor_beneath_them_is_not() {
    let mut soup = Soup::default().floor([-6.0, 20.0], [0.0, 6.0], 0.0);
    for step in (0..40).map(f64::from) {
        soup = soup.floor([0.3 * step, 0.3 * (step + 1.0)], [1.0, 5.0], 0.18 * (step + 1.0));
    }
    let mesh = bake_mesh(soup.level(), &options(&[(20.0, 1), (40.0, 2)]));
    let places = [[-3.0, 0.0, 3.0], [2.0, 1.3, 3.0], [9.0, 5.5, 3.0], [9.0, 0.0, 3.0]];
    assert_eq!(places.map(|place| area_at(&mesh, place)), [0, 1, 1, 0]);
}

#[test]
fn a_sharp_bend_leaves_no_band_between_level_and_steep() {
    let soup = Soup::default().floor([0.0, 8.0], [0.0, 8.0], 0.0);
    let level = soup.ramp([8.0, 16.0], [0.0, 8.0], [0.0, 7.0]).turned(0.4).level();
    let mut counts = BTreeMap::new();
    for tile in bake_tiles(level, &options(&[(15.0, 1), (25.0, 2)])).1 {
        tile.polygons().iter().for_each(|it| *counts.entry(it.area.0).or_insert(0) += 1);
    }
    assert!(counts.keys().eq(&[0, 2]), "{counts:?}");
}

#[test]
fn the_areas_of_triangles_and_volumes_stay() {
    let ramp = |soup: Soup, z| soup.ramp([0.0, 10.0], z, [0.0, 5.0]);
    let level = ramp(ramp(Soup::default(), [0.0, 4.0]), [4.0, 12.0]).level();
    let ring = [[0.0, 8.0], [10.0, 8.0], [10.0, 12.0], [0.0, 12.0]];
    let volume = Volume::new(ring, [-9.0, 9.0], Area(1)).unwrap();
    let level = level.with_areas([2, 2, 0, 0].map(Area)).unwrap().with_volumes([volume]);
    let mesh = bake_mesh(level, &options(&[(20.0, 3)]));
    assert_eq!([2.0, 6.0, 10.0].map(|z| area_at(&mesh, [5.0, 2.5, z])), [2, 3, 1]);
}

#[test]
fn slopes_that_could_give_no_area_are_refused() {
    let many = Vec::from_iter((1..=9).map(f64::from));
    for slopes in [&[0.0][..], &[90.0], &[f64::NAN], &[20.0, 20.0], &many] {
        assert!(SlopeAreas::new(slopes.iter().map(|&degrees| (degrees, Area(1)))).is_err());
    }
    let too_steep = Baker::new(bowl(|y| y), &options(&[(45.0, 1)])).unwrap_err();
    assert!(too_steep.to_string().contains("below the agent's slope"), "{too_steep}");
    let flat = Baker::new(Grid::new(9, 9, |_, _| true).unwrap(), &options(&[(9.0, 1)]));
    assert!(flat.unwrap_err().to_string().contains("flat level"));
}
