//! Areas on grids and outlines, and where a grid lies.

use navtile_build::{BakeOptions, Baker, Grid, Level, Outlines};
use navtile_core::{Area, DVec2};
use navtile_testing::oracle::{segment_distance, sides};

use crate::baked::*;

/// Both bakes have the same floor, to the last sliver.
#[track_caller]
fn assert_same_floor(plain: &Baked, with_areas: &Baked) {
    assert_eq!(plain.tiles.len(), with_areas.tiles.len());
    for (plain, with_areas) in plain.tiles.iter().zip(&with_areas.tiles) {
        assert_near(with_areas.area(), plain.area(), 1e-9);
    }
}

#[test]
fn each_cell_keeps_its_area_wherever_the_grid_lies() {
    let mut rng = fastrand::Rng::with_seed(1);
    for (cell, origin, radius) in [
        (1.0, [0.0, 0.0], 0.0),
        (1.0, [0.0, 0.0], 0.4),
        (0.5, [-7.25, 3.0], 0.0),
        (0.1, [100.03, -0.01], 0.07),
        (32.0, [-400.0, -16.0], 10.0),
    ] {
        let plain = Grid::new(37, 33, |_, _| rng.f64() > 0.1).unwrap();
        let plain = plain.with_cell_size(cell).unwrap().with_origin(origin).unwrap();
        let grid = plain.clone().with_areas(|_, _| Area([0, 0, 3, 255][rng.usize(..4)]));
        assert_ne!(Level::from(plain.clone()).digest(), Level::from(grid.clone()).digest());
        let options = BakeOptions { radius: Some(radius), ..BakeOptions::default() };
        let baked = Baked::new(grid.clone(), &options);
        assert_same_floor(&Baked::new(plain, &options), &baked);
        for (x, z) in (0..39).flat_map(|x| (0..35).map(move |z| (x, z))) {
            let within =
                if radius > 0.0 { DVec2::splat(0.501) } else { random_point(&mut rng, 0.01, 0.99) };
            let at = DVec2::from(origin) + (DVec2::new(x as f64, z as f64) + within) * cell;
            let expected = grid.is_floor(x, z).then(|| grid.area(x, z));
            match baked.area_at(at) {
                None if radius > 0.45 * cell => {}
                // A sliver along a slanted wall takes the highest area beside it.
                found if radius > 0.45 * cell => assert!(found >= expected),
                found => assert_eq!(found, expected, "cell {x}, {z} of size {cell}"),
            }
        }
    }
}

#[test]
fn an_origin_off_the_lattice_is_moved_with_a_warning_and_nonsense_is_refused() {
    let open = || Grid::new(4, 4, |_, _| true).unwrap();
    let baker = Baker::new(open().with_origin([0.013, 0.0]).unwrap(), &BakeOptions::default());
    assert!(baker.unwrap().warnings()[0].contains("was moved to [0, 0]"));
    assert!(
        [0.0, -1.0, f64::NAN, f64::INFINITY].iter().all(|&it| open().with_cell_size(it).is_err())
    );
    assert!(open().with_origin([0.0, f64::NAN]).is_err());
    assert!(
        refusal(open().with_origin([1e15, 0.0]).unwrap(), &options(4.0, 0.0)).contains("range")
    );
    assert!(
        refusal(open().with_cell_size(3.0).unwrap(), &options(4.0, 0.0)).contains("whole number")
    );
}

#[test]
fn edited_cells_rebake_to_the_tiles_of_a_full_bake() {
    let mut rng = fastrand::Rng::with_seed(2);
    let mut cells = [[(true, Area::GROUND); 12]; 12];
    let grid = |cells: &[[(bool, Area); 12]; 12]| {
        let grid = Grid::new(12, 12, |x, z| cells[x][z].0).unwrap();
        grid.with_origin([-3.5, 1.25]).unwrap().with_areas(|x, z| cells[x][z].1)
    };
    let options = options(3.0, 0.3);
    let mut baker = Baker::new(grid(&cells), &options).unwrap();
    let mut tiles = baker.bake().unwrap();
    for _ in 0..40 {
        let (x, z) = (rng.usize(..12), rng.usize(..12));
        cells[x][z] = (rng.u8(..4) > 0, Area(rng.u8(..3)));
        baker.set_cell(x, z, cells[x][z].0).unwrap();
        baker.set_cell_area(x, z, cells[x][z].1).unwrap();
        for fresh in baker.rebake().unwrap() {
            tiles.retain(|tile| tile.coord() != fresh.coord());
            tiles.extend((!fresh.is_empty()).then_some(fresh));
        }
        tiles.sort_by_key(|tile| tile.coord());
        assert!(tiles == Baked::new(grid(&cells), &options).tiles);
    }
}

#[test]
fn the_highest_area_wins_and_no_wall_moves() {
    let mut rng = fastrand::Rng::with_seed(3);
    for (tile_size, radius) in [(6.0, 0.0), (24.0, 0.0), (12.0, 0.4), (60.0, 1.0)].repeat(3) {
        let (mut plain, mut level, mut regions) =
            (Outlines::default(), Outlines::default(), Vec::new());
        for index in 0..8 {
            let centre = random_point(&mut rng, -15.0, 15.0);
            let (ring, area) = (star(&mut rng, centre, 16.0), Area(rng.u8(..5)));
            if index < 4 {
                plain.add_floor(&ring, &[]).unwrap();
                level.add_floor_with_area(&ring, &[], area).unwrap();
            } else {
                level.add_area(&ring, &[], area).unwrap();
            }
            regions.push((ring, area));
        }
        let rock = star(&mut rng, DVec2::ZERO, 6.0);
        plain.add_obstacle(&rock, &[]).unwrap();
        level.add_obstacle(&rock, &[]).unwrap();
        let [plain, baked] = [plain, level].map(|it| Baked::new(it, &options(tile_size, radius)));
        assert_same_floor(&plain, &baked);

        let slack = 3.0 * baked.settings.step();
        for point in (0..1500).map(|_| random_point(&mut rng, -30.0, 30.0)) {
            assert_eq!(baked.contains(point), plain.contains(point));
            let mut edges = regions.iter().flat_map(|(ring, _)| sides(ring)).chain(sides(&rock));
            if edges.all(|(a, b)| segment_distance(point, a, b) > 1.1 * radius + slack) {
                let over = regions.iter().filter(|(ring, _)| encloses(ring, point));
                let expected = over.map(|(_, area)| *area).max().filter(|_| plain.contains(point));
                assert_eq!(baked.area_at(point), expected, "{point} at size {tile_size}");
            }
        }
    }
}

#[test]
fn no_plain_ground_leads_past_an_area_that_spans_a_corridor() {
    let mut rng = fastrand::Rng::with_seed(4);
    for round in 0..120 {
        let (turn, shift) = (heading(7.0 * rng.f64()), random_point(&mut rng, -2.0, 2.0));
        let part = |from: f64, to: f64| {
            Vec::from_iter(rectangle(from, -1.0, to, 1.0).iter().map(|&at| turn.rotate(at) + shift))
        };
        let depth = [0.02, 2.0][round / 2 % 2];
        let mut level = floors(&[part(-9.0, 0.0), part(depth, 9.0)]);
        level.add_floor_with_area(&part(0.0, depth), &[], Area(2)).unwrap();
        let baked = Baked::new(level, &options(24.0, [0.0, 0.4][round % 2]));
        let [from, to] = [-5.0, 5.0].map(|x| turn * x + shift);
        assert!(baked.joins(from, to), "round {round}");
        assert!(!baked.joins_over(from, to, |area| area != Area(2)), "round {round}");
    }
}

#[test]
fn a_piece_that_is_only_an_area_rebakes_the_tiles_under_it() {
    let mut baker =
        Baker::new(floors(&[rectangle(0.0, 0.0, 60.0, 60.0)]), &options(6.0, 0.0)).unwrap();
    let mut flood = Outlines::default();
    flood
        .add_area(&rectangle(5.0, 5.0, 50.0, 50.0), &[rectangle(20.0, 20.0, 25.0, 25.0)], Area(7))
        .unwrap();
    baker.add_piece(flood).unwrap();
    let baked = Baked { settings: *baker.settings(), tiles: baker.rebake().unwrap() };
    assert_near(baked.size_of(Area(7)), 45.0 * 45.0 - 25.0, 1e-9);
}

#[cfg(feature = "geojson")]
#[test]
fn a_feature_gives_its_area_unless_that_is_no_id() {
    let read = |value: &str| {
        let text = format!(
            r#"{{"type":"Feature","properties":{{"Area":{value}}},
                "geometry":{{"type":"Polygon","coordinates":[[[0,0],[40,0],[40,40],[0,40]]]}}}}"#
        );
        let outlines = navtile_build::read_geojson(text.as_bytes()).unwrap();
        (outlines.areas().map(|(_, area)| area.0).max(), outlines.warnings().len())
    };
    assert_eq!(["7", "7.0", "\" 7\"", "255"].map(read), [7, 7, 7, 255].map(|id| (Some(id), 0)));
    assert_eq!(["0", "null", "\"\""].map(read), [(None, 0); 3]);
    assert_eq!(["256", "-1", "12.5", "\"mud\"", "true"].map(read), [(None, 1); 5]);
}
