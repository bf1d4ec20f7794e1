use std::f64::consts::TAU;

use navtile_build::{BakeOptions, Baker, Outlines};
use navtile_core::{DVec2, Side, Tile};
use navtile_testing::oracle::{segment_distance, sides};

use crate::baked::*;

/// The outer ring, counter-clockwise, and then the holes, clockwise.
type Polygon = Vec<Vec<DVec2>>;

/// Its holes may overlap each other and its outer ring.
fn random_polygon(rng: &mut fastrand::Rng, size: f64, holes: usize) -> Polygon {
    let centre = random_point(rng, -25.0, 25.0);
    let mut rings = vec![star(rng, centre, size)];
    for _ in 0..holes {
        let offset = random_point(rng, -0.5 * size, 0.5 * size);
        rings.push(star(rng, centre + offset, 0.3 * size).into_iter().rev().collect());
    }
    rings
}

fn covers(polygons: &[Polygon], point: DVec2) -> bool {
    let inside = |rings: &Polygon| {
        encloses(&rings[0], point) && !rings[1..].iter().any(|hole| encloses(hole, point))
    };
    polygons.iter().any(inside)
}

fn all_edges(polygons: &[Polygon]) -> impl Iterator<Item = (DVec2, DVec2)> {
    polygons.iter().flatten().flat_map(|ring| sides(ring))
}

fn nearest_edge(polygons: &[Polygon], point: DVec2) -> f64 {
    all_edges(polygons).map(|(a, b)| segment_distance(point, a, b)).fold(f64::INFINITY, f64::min)
}

fn level(floors: &[Polygon], obstacles: &[Polygon]) -> Outlines {
    let mut outlines = Outlines::default();
    floors.iter().for_each(|rings| outlines.add_floor(&rings[0], &rings[1..]).unwrap());
    obstacles.iter().for_each(|rings| outlines.add_obstacle(&rings[0], &rings[1..]).unwrap());
    outlines
}

fn random_level(rng: &mut fastrand::Rng) -> [Vec<Polygon>; 2] {
    [(4, 25.0), (3, 10.0)]
        .map(|(count, size)| (0..count).map(|holes| random_polygon(rng, size, holes)).collect())
}

#[test]
fn the_floor_is_the_union_less_the_obstacles() {
    let mut rng = fastrand::Rng::with_seed(1);
    for tile_size in [1.5, 4.0, 11.0, 24.0, 60.0].repeat(4) {
        let [floors, obstacles] = random_level(&mut rng);
        let baked = Baked::new(level(&floors, &obstacles), &options(tile_size, 0.0));
        let step = baked.settings.step();
        for point in (0..3000).map(|_| random_point(&mut rng, -50.0, 50.0)) {
            let (floor, blocked) = (covers(&floors, point), covers(&obstacles, point));
            assert!(!(blocked && baked.contains(point)), "{point} is in an obstacle");
            if nearest_edge(&floors, point) > 1.5 * step
                && nearest_edge(&obstacles, point) > 3.0 * step
            {
                assert_eq!(baked.contains(point), floor && !blocked, "{point} at size {tile_size}");
            }
        }
    }
}

/// Points a step apart on the union's walls, each with whether the void behind it is too wide for
/// rounding to close.
fn wall_samples(floors: &[Polygon], step: f64) -> Vec<(DVec2, bool)> {
    let samples = all_edges(floors).flat_map(|(a, b)| {
        let (count, out) = ((a.distance(b) / step).ceil(), -(b - a).perp().normalize() * step);
        (0..=count as usize).map(move |i| (a.lerp(b, i as f64 / count), out))
    });
    let is_void = |point| !covers(floors, point) && nearest_edge(floors, point) > 1.5 * step;
    let exposed = samples.filter(|&(point, out)| !covers(floors, point + out * 1e-3));
    exposed.map(|(point, out)| (point, is_void(point + 2.0 * out))).collect()
}

#[test]
fn the_union_is_eroded_by_the_radius_and_little_more() {
    let mut rng = fastrand::Rng::with_seed(2);
    for (tile_size, radius) in
        [(12.0, 0.6), (24.0, 0.15), (24.0, 2.0), (60.0, 1.0), (6.0, 7.0)].repeat(2)
    {
        let [floors, obstacles] = random_level(&mut rng);
        let obstacles = &obstacles[..2];
        let baked = Baked::new(level(&floors, obstacles), &options(tile_size, radius));
        let step = baked.settings.step();
        let walls = wall_samples(&floors, step);
        let random: Vec<_> = (0..800).map(|_| random_point(&mut rng, -45.0, 45.0)).collect();
        let (inside, outside): (Vec<_>, Vec<_>) =
            random.iter().partition(|&&at| baked.contains(at));
        for point in inside.into_iter().chain(baked.corners()) {
            let too_near =
                |&(at, wide): &(DVec2, bool)| wide && at.distance(point) < radius - 1.5 * step;
            assert!(!walls.iter().any(too_near), "{point} is near a wall at radius {radius}");
            assert!(covers(&floors, point) || nearest_edge(&floors, point) < step, "{point}");
            assert!(!covers(obstacles, point), "{point} is in an obstacle");
            assert!(nearest_edge(&obstacles[..1], point) >= radius, "{point} is near an obstacle");
        }
        let reach = 1.1 * radius + 4.0 * step;
        for point in outside.into_iter().filter(|&at| covers(&floors, at) && !covers(obstacles, at))
        {
            let near_wall = walls.iter().any(|wall| wall.0.distance(point) < reach);
            assert!(
                near_wall || nearest_edge(obstacles, point) < reach,
                "{point} at radius {radius}"
            );
        }
    }
}

#[test]
fn neither_order_nor_winding_nor_first_point_shows() {
    let mut rng = fastrand::Rng::with_seed(3);
    for radius in [0.0, 0.1, 0.7].repeat(4) {
        let mut parts = random_level(&mut rng);
        let options = BakeOptions { radius: Some(radius), ..BakeOptions::default() };
        let first = Baked::new(level(&parts[0], &parts[1]), &options);
        for polygons in &mut parts {
            rng.shuffle(polygons);
            for ring in polygons.iter_mut().flatten() {
                ring.rotate_left(rng.usize(..4));
                ring.push(ring[0]);
                ring.reverse();
            }
        }
        assert!(first.tiles == Baked::new(level(&parts[0], &parts[1]), &options).tiles);
    }
}

/// Which steps along a side of the tile are open.
fn open_steps(tile: Option<&Tile>, side: Side) -> Vec<u8> {
    let portals = tile.into_iter().flat_map(|tile| tile.portals(side));
    portals.flat_map(|portal| portal.low..portal.high).collect()
}

#[test]
fn the_two_sides_of_a_seam_agree() {
    let mut rng = fastrand::Rng::with_seed(4);
    for radius in [0.0, 0.5] {
        let (mut seams, mut ragged) = (0, 0);
        for _ in 0..20 {
            let polygon = random_polygon(&mut rng, 30.0, 1);
            let baked = Baked::new(level(&[polygon], &[]), &options(12.0, radius));
            for (tile, side) in
                baked.tiles.iter().flat_map(|tile| Side::ALL.map(|side| (tile, side)))
            {
                let beyond =
                    baked.tiles.iter().find(|other| other.coord() == tile.coord().neighbour(side));
                seams += 1;
                ragged += usize::from(
                    open_steps(Some(tile), side) != open_steps(beyond, side.opposite()),
                );
            }
        }
        // A wall that rounding lays along the border is open on one side only.
        assert!(ragged * 20 < seams, "{ragged} of {seams} at radius {radius}");
    }
}

#[test]
fn abutting_floors_are_united_before_they_are_eroded() {
    let halves = floors(&[rectangle(0.0, 0.0, 12.0, 10.0), rectangle(12.0, 0.0, 31.0, 10.0)]);
    for tile_size in [6.0, 12.0, 60.0] {
        assert_near(Baked::new(halves.clone(), &options(tile_size, 0.0)).area(), 310.0, 1e-9);
        assert_near(Baked::new(halves.clone(), &options(tile_size, 1.0)).area(), 29.0 * 8.0, 1e-9);
    }
}

#[test]
fn a_slanted_t_junction_leaves_no_crack() {
    let mut rng = fastrand::Rng::with_seed(5);
    for _ in 0..150 {
        let (turn, shift) = (heading(rng.f64() * TAU), random_point(&mut rng, -9.0, 9.0));
        let place = |point: DVec2| turn.rotate(point) + shift;
        let rooms = [rectangle(-30.0, -4.0, 30.0, 0.0), rectangle(-23.3, 0.0, 27.1, 4.0)];
        let rooms = rooms.map(|room| room.into_iter().map(place).collect());
        let baked = Baked::new(floors(&rooms), &options(4.0, 0.5));
        assert!((-22..=26).all(|x| baked.contains(place(DVec2::new(x.into(), 0.0)))));
    }
}

#[test]
fn a_hole_belongs_to_its_own_polygon() {
    let yard = vec![rectangle(0.0, 0.0, 30.0, 30.0), rectangle(10.0, 10.0, 20.0, 20.0)];
    let bridge = vec![rectangle(5.0, 14.0, 25.0, 16.0)];
    assert_near(Baked::new(level(&[yard, bridge], &[]), &options(6.0, 0.0)).area(), 820.0, 1e-9);
}

#[test]
fn an_obstacle_keeps_the_floor_in_its_holes() {
    let floor = vec![rectangle(0.0, 0.0, 30.0, 30.0)];
    let moat = vec![rectangle(-5.0, -5.0, 35.0, 35.0), rectangle(10.0, 10.0, 20.0, 20.0)];
    let outlines = level(&[floor], &[moat]);
    assert_near(Baked::new(outlines.clone(), &options(6.0, 0.0)).area(), 100.0, 1e-9);
    assert_near(Baked::new(outlines, &options(6.0, 1.0)).area(), 64.0, 1e-9);
}

#[test]
fn obstacles_thinner_than_a_step_still_block() {
    let thin = 1e-4;
    let mut outlines = floors(&[rectangle(0.0, 0.0, 48.0, 48.0)]);
    outlines.add_obstacle(&rectangle(5.01, 1.0, 5.01 + thin, 40.0), &[]).unwrap();
    let inner = rectangle(10.01 + thin, 10.01 + thin, 20.01 - thin, 20.01 - thin);
    outlines.add_obstacle(&rectangle(10.01, 10.01, 20.01, 20.01), &[inner]).unwrap();
    outlines.add_fence(&ring([[24.0, 3.0], [24.0, 30.0], [44.0, 40.0]])).unwrap();
    outlines.add_fence(&ring([[40.0, 5.0]])).unwrap();
    let baked = Baked::new(outlines, &options(24.0, 0.0));
    for blocked in
        ring([[5.01, 30.0], [10.01, 15.0], [15.0, 20.01], [24.0, 9.0], [34.0, 35.0], [40.0, 5.0]])
    {
        assert!(!baked.contains(blocked), "{blocked}");
        assert!(baked.contains(blocked + DVec2::new(0.51, -0.53)), "{blocked}");
    }
    assert!(baked.contains(DVec2::new(34.0, 21.5)), "a fence is not closed");
}

#[test]
fn the_default_step_is_round_and_resolves_the_extent_and_the_radius() {
    let square = |size: f64| floors(&[rectangle(0.0, 0.0, size, size)]);
    for size in [1e-3, 0.7, 10.0, 99.0, 100.0] {
        let step = Baker::new(square(size), &BakeOptions::default()).unwrap().settings().step();
        assert!((size / 2501.0..=size / 999.999).contains(&step), "{step} for {size}");
    }
    let tile_size = |size, radius| {
        let options = BakeOptions { radius, ..BakeOptions::default() };
        Baker::new(square(size), &options).unwrap().settings().tile_size()
    };
    assert_eq!([tile_size(100.0, None), tile_size(500.0, None)], [24.0, 24.0]);
    assert_eq!(tile_size(500.0, Some(0.4)), 12.0);
    assert_eq!(tile_size(500.0, Some(1e-9)), 0.6);
}

#[test]
fn bad_rings_are_refused_and_change_nothing() {
    let (square, mut outlines) = (rectangle(0.0, 0.0, 9.0, 9.0), Outlines::default());
    let bow = ring([[1.0, 1.0], [5.0, 5.0], [5.0, 1.0], [1.0, 4.0]]);
    for bad in [bow, vec![], ring([[1.0, 1.0], [2.0, 2.0]]), rectangle(1.0, 1.0, 2.0, f64::NAN)] {
        assert!(outlines.add_floor(&bad, &[]).unwrap_err().to_string().starts_with("outer ring: "));
        assert!(
            outlines.add_obstacle(&square, &[bad]).unwrap_err().to_string().starts_with("hole 1: ")
        );
    }
    assert!(outlines.add_fence(&[DVec2::INFINITY]).is_err());
    assert_eq!(outlines, Outlines::default());
}

#[test]
fn a_level_with_no_floor_left_says_why() {
    let square = vec![rectangle(0.0, 0.0, 9.0, 9.0)];
    let squares = std::slice::from_ref(&square);
    assert!(refusal(level(&[], squares), &BakeOptions::default()).contains("needs a polygon"));
    assert!(refusal(level(squares, squares), &options(6.0, 0.0)).contains("obstacles"));
    assert!(refusal(level(squares, &[]), &options(6.0, 5.0)).contains("radius 5"));
    assert!(refusal(level(squares, &[]), &options(24_000.0, 0.0)).contains("step of 100"));
}
