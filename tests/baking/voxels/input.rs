//! Levels and options that are odd or wrong.

use navtile::{BakeOptions, Baker, DVec3, TileCoord};
use navtile_testing::bake::{bake_valid_mesh, tiles_of};

use navtile_testing::scene::Soup;

fn yard() -> Soup {
    Soup::default().floor([0.0, 20.0], [0.0, 20.0], 0.0).block([5.0, 6.0], [5.0, 9.0], [0.0, 1.0])
}

#[track_caller]
fn assert_refused(soup: &Soup, options: BakeOptions, cause: &str) {
    let message = Baker::new(soup.level(), &options).unwrap_err().to_string();
    assert!(message.contains(cause), "{message}");
}

#[test]
fn a_level_with_no_floor_names_the_likely_cause() {
    let reversed = Soup(yard().0[..2].iter().map(|&[a, b, c]| [a, c, b]).collect());
    for (soup, cause) in [
        (Soup::default(), "no triangle"),
        (yard().map(|p| p / 100.0), "units"),
        (yard().map(|p| DVec3::new(p.x, -p.z, p.y)), "up axis may be Z"),
        (reversed, "winding"),
        (Soup::default().ramp([0.0, 9.0], [0.0, 9.0], [0.0, 20.0]), "slope"),
        (Soup::default().floor([0.0, 30.0], [0.0, 0.7], 0.0), "too narrow"),
    ] {
        assert_refused(&soup, BakeOptions::default(), cause);
    }
}

#[test]
fn options_that_make_no_sense_are_refused() {
    for (voxel, tile_size, cause) in [
        (Some(0.0), None, "voxel is 0"),
        (Some(f64::NAN), None, "voxel is NaN"),
        (Some(0.001), None, "1/64"),
        (Some(1e-6), None, "1/64"),
        (Some(5.0), None, "height"),
        (Some(0.3), Some(10.0), "whole number"),
        (Some(0.1), Some(100.0), "255 voxels"),
        (None, Some(-1.0), "tile size"),
    ] {
        assert_refused(&yard(), BakeOptions { voxel, tile_size, ..Default::default() }, cause);
    }
}

#[test]
fn any_sensible_tile_size_is_kept() {
    for size in [1.0, 7.3, 32.0, 50.0, 64.0] {
        let mesh = bake_valid_mesh(yard().level(), &tiles_of(size));
        assert_eq!(mesh.settings().tile_size(), size);
        // The yard's rim, of 80, and the block's, of 10, each cost the radius and up to two voxels.
        let lost = (400.0 - 4.0 - mesh.stats().area) / 90.0;
        assert!((0.38..0.4 + 2.0 * f64::max(size / 255.0, 0.4 / 3.0)).contains(&lost), "{lost}");
    }
}

#[test]
fn triangles_with_no_area_change_nothing() {
    let (a, b) = (DVec3::new(1.0, 1.0, 1.0), DVec3::new(9.0, 1.0, 17.0));
    let soup =
        yard().and(&Soup(vec![[a, a, a], [a, b, b], [a, a.midpoint(b), b], [a, a, b * 1e30]]));
    let [with, without] =
        [soup, yard()].map(|soup| bake_valid_mesh(soup.level(), &Default::default()));
    assert_eq!(with.digest(), without.digest());
}

#[test]
fn a_stray_vertex_is_named() {
    for far in [1e9, -1e9, 1e300] {
        for axis in DVec3::AXES {
            let stray = Soup(vec![[DVec3::ZERO, DVec3::ONE, axis * far]]);
            assert_refused(&stray.and(&yard()), BakeOptions::default(), "triangle 0");
        }
    }
}

#[test]
fn a_huge_floor_is_baked_on_demand_or_refused() {
    let square = |half: f64| Soup::default().floor([-half, half], [-half, half], 0.0);
    let baker = Baker::new(square(20e3).level(), &BakeOptions::default()).unwrap();
    assert_eq!(baker.bake_tile(TileCoord::new(700, 700)).unwrap().area(), 256.0);
    assert_refused(&square(200e3), BakeOptions::default(), "tiles");
}

#[test]
fn a_tower_keeps_every_storey_until_it_is_too_tall_for_a_tile() {
    let tower = |storeys: i32, width: f64| {
        let add = |soup: Soup, k| soup.floor([0.0, width], [0.0, width], 3.0 * f64::from(k));
        (0..storeys).fold(Soup::default(), add)
    };
    let options = tiles_of(4.0);
    let [one, all] = [1, 40].map(|storeys| bake_valid_mesh(tower(storeys, 7.0).level(), &options));
    assert_eq!(all.island_count(), 40);
    assert!((all.stats().area - 40.0 * one.stats().area).abs() < 1e-6);
    assert_refused(&tower(1_000, 16.0), BakeOptions::default(), "too many storeys");
}

#[test]
fn a_level_far_from_the_origin_bakes_as_a_near_one() {
    let far = yard().map(|p| p + DVec3::new(16e6, 5e3, -32e6));
    let [near, far] =
        [yard(), far].map(|soup| bake_valid_mesh(soup.level(), &Default::default()).stats());
    assert_eq!(near, far);
}
