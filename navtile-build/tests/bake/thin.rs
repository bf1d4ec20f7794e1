//! Walls, strips and doors that are near the size of a step.

use navtile_build::{BakeOptions, Baker, Grid, Outlines};
use navtile_core::DVec2;

use crate::baked::*;

/// Tiles of 60 units have steps of a quarter.
const TILE: f64 = 60.0;
const STEP: f64 = 0.25;

/// Turns and shifts a level.
#[derive(Clone, Copy, Debug)]
struct Pose {
    turn: DVec2,
    shift: DVec2,
}

impl Pose {
    fn at(self, x: f64, z: f64) -> DVec2 {
        self.turn.rotate(DVec2::new(x, z)) + self.shift
    }

    fn ring(self, ring: &[DVec2]) -> Vec<DVec2> {
        ring.iter().map(|point| self.at(point.x, point.y)).collect()
    }

    fn rectangle(self, x0: f64, z0: f64, x1: f64, z1: f64) -> Vec<DVec2> {
        self.ring(&rectangle(x0, z0, x1, z1))
    }
}

/// Poses along the axes, nearly so and at any angle, each with a width of under a step. They lie
/// round the corner of four tiles.
fn cases(seed: u64) -> impl Iterator<Item = (Pose, f64)> {
    let mut rng = fastrand::Rng::with_seed(seed);
    (0..90).map(move |round| {
        let turn = match round % 6 {
            0 => DVec2::X,
            1 => DVec2::Y,
            2 => heading(0.02 * rng.f64()),
            _ => heading(7.0 * rng.f64()),
        };
        let width = STEP * (0.02 + 0.95 * rng.f64() * rng.f64());
        (Pose { turn, shift: random_point(&mut rng, -2.0, 2.0) }, width)
    })
}

fn polygon(outer: Vec<DVec2>, holes: &[Vec<DVec2>]) -> Outlines {
    let mut outlines = Outlines::default();
    outlines.add_floor(&outer, holes).unwrap();
    outlines
}

#[test]
fn a_thin_hole_or_gap_parts_the_floor_and_takes_little_of_it() {
    for (pose, width) in cases(1) {
        let hall = pose.rectangle(-9.0, -9.0, 9.0, 9.0);
        let wedge = ring([[0.0, -20.0], [width, 10.0], [0.0, 10.0]]);
        let halves = [pose.rectangle(-9.0, -9.0, 0.0, 9.0), pose.rectangle(width, -9.0, 9.0, 9.0)];
        let levels = [
            polygon(hall.clone(), &[pose.rectangle(0.0, -10.0, width, 10.0)]),
            polygon(hall, &[pose.ring(&wedge)]),
            floors(&halves),
        ];
        for (level, radius) in levels.iter().flat_map(|level| [(level, 0.0), (level, 0.6)]) {
            let baked = Baked::new(level.clone(), &options(TILE, radius));
            assert!(!baked.joins(pose.at(-3.0, 0.0), pose.at(3.0, 0.0)), "{pose:?} {width}");
            for z in (-7..=7).map(f64::from) {
                let clear = radius + 2.5 * STEP;
                assert!(baked.contains(pose.at(-clear, z)) && baked.contains(pose.at(clear, z)));
                assert!(radius == 0.0 || !baked.contains(pose.at(-0.99 * radius, z)), "{pose:?}");
            }
        }
    }
}

#[test]
fn a_thin_wall_holds_round_bends_and_curves() {
    for (pose, width) in cases(2) {
        for sides in [3, 4, 9, 400] {
            let round = |radius: f64| {
                let angles =
                    (0..sides).map(|k| std::f64::consts::TAU * f64::from(k) / f64::from(sides));
                pose.ring(&Vec::from_iter(angles.map(|angle| heading(angle) * radius)))
            };
            let mut level =
                polygon(pose.rectangle(-9.0, -9.0, 9.0, 9.0), &[round(5.0 + 2.0 * width)]);
            level.add_floor(&round(5.0), &[]).unwrap();
            let baked = Baked::new(level, &options(TILE, 0.0));
            assert!(!baked.joins(pose.at(0.0, 0.0), pose.at(8.0, 0.0)), "{pose:?} {width} {sides}");
        }
    }
}

#[test]
fn a_hole_smaller_than_a_step_stays() {
    for (pose, width) in cases(3) {
        let post = pose.rectangle(0.0, 0.0, width, width);
        let baked =
            Baked::new(polygon(pose.rectangle(-9.0, -9.0, 9.0, 9.0), &[post]), &options(TILE, 0.0));
        assert!(!baked.contains(pose.at(width / 2.0, width / 2.0)), "{pose:?} {width}");
    }
}

#[test]
fn another_floor_bridges_a_thin_gap() {
    for (pose, width) in cases(4) {
        let level = floors(&[
            pose.rectangle(-9.0, -9.0, 0.0, 9.0),
            pose.rectangle(width, -9.0, 9.0, 9.0),
            pose.rectangle(-1.0, 3.0, 1.0, 5.0),
        ]);
        let baked = Baked::new(level, &options(TILE, 0.0));
        assert!(baked.joins(pose.at(-3.0, 0.0), pose.at(3.0, 0.0)), "{pose:?} {width}");
    }
}

#[test]
fn a_thin_strip_joins_two_rooms_also_round_a_bend() {
    for (pose, width) in cases(5) {
        let west = pose.rectangle(-9.0, -3.0, -5.0, 3.0);
        let straight = [pose.rectangle(-5.0, 0.0, 5.0, width), pose.rectangle(5.0, -3.0, 9.0, 3.0)];
        let bend = ring([
            [-5.0, 0.0],
            [width, 0.0],
            [width, 5.0],
            [0.0, 5.0],
            [0.0, width],
            [-5.0, width],
        ]);
        let bent = [pose.ring(&bend), pose.rectangle(-3.0, 5.0, 3.0, 9.0)];
        for ([strip, room], goal) in [(straight, pose.at(7.0, 0.0)), (bent, pose.at(0.0, 7.0))] {
            let baked = Baked::new(floors(&[west.clone(), strip, room]), &options(TILE, 0.0));
            assert!(baked.joins(pose.at(-7.0, 0.0), goal), "{pose:?} {width} {goal}");
            assert!(!baked.contains(pose.at(-2.5, -2.0 * STEP)));
        }
    }
}

#[test]
fn a_wall_wins_over_a_strip_and_the_bake_says_so() {
    for (pose, width) in cases(6) {
        for wall in [width, 1.2 * STEP, 2.1 * STEP] {
            let level = floors(&[
                pose.rectangle(-9.0, -9.0, -wall, 9.0),
                pose.rectangle(0.0, -9.0, width, 9.0),
                pose.rectangle(width + wall, -9.0, 9.0, 9.0),
            ]);
            let baker = Baker::new(level, &options(TILE, 0.0)).unwrap();
            let baked = Baked { settings: *baker.settings(), tiles: baker.bake().unwrap() };
            assert!(!baked.joins(pose.at(-3.0, 0.0), pose.at(3.0, 0.0)), "{pose:?} {width} {wall}");
            let warnings = baker.warnings().concat();
            assert!(wall > STEP || warnings.contains("the wall is kept"), "{pose:?} {width}");
        }
    }
}

#[test]
fn a_sharp_tip_or_the_end_of_a_strip_does_not_join_the_floor_beyond_it() {
    for (pose, width) in cases(9) {
        let tip = ring([[-5.0, -2.0 * width], [0.0, 0.0], [-5.0, 2.0 * width]]);
        let strips = [width, 1.3 * STEP].map(|gap| rectangle(-5.0, 0.0, -gap, width));
        let corner = ring([[0.0, 0.0], [9.0, -6.0], [9.0, 6.0]]);
        for near in strips.iter().chain([&tip]) {
            for far in [&rectangle(0.0, -9.0, 9.0, 9.0), &corner] {
                let level = floors(&[
                    pose.rectangle(-9.0, -3.0, -5.0, 3.0),
                    pose.ring(near),
                    pose.ring(far),
                ]);
                let baked = Baked::new(level, &options(TILE, 0.0));
                assert!(
                    !baked.joins(pose.at(-7.0, 0.0), pose.at(7.0, 0.0)),
                    "{pose:?} {near:?} {far:?}"
                );
            }
        }
    }
}

#[test]
fn slivers_of_a_triangulated_floor_are_not_widened() {
    for (pose, width) in cases(7) {
        let [a, b, c, d] = pose.rectangle(0.0, 0.0, 9.0, 9.0).try_into().unwrap();
        let inner = pose.at(4.0, width);
        let fan = floors(&[[a, b], [b, c], [c, d], [d, a]].map(|[from, to]| vec![from, to, inner]));
        let baked = Baked::new(fan, &options(TILE, 0.0));
        assert!((1..90).all(|x| !baked.contains(pose.at(f64::from(x) / 10.0, -0.72 * STEP))));
        assert!(baked.joins(pose.at(1.0, 4.0), pose.at(8.0, 4.0)));
    }
}

#[test]
fn the_default_step_follows_the_agent_until_there_are_too_many_tiles() {
    let baker = |size: f64, radius, height| {
        let options = BakeOptions { radius, height, ..BakeOptions::default() };
        Baker::new(floors(&[rectangle(0.0, 0.0, size, size)]), &options).unwrap()
    };
    for (size, radius, height, step) in [
        (1e3, None, None, 0.1),
        (2e4, None, None, 0.1),
        (1e5, None, Some(180.0), 10.0),
        (5e3, Some(0.4), None, 0.05),
        (5e3, Some(0.3), None, 0.025),
    ] {
        let baker = baker(size, radius, height);
        assert_near(baker.settings().step(), step, 1e-12);
        assert_eq!(baker.warnings(), [""; 0]);
    }
    let vast = baker(5e4, None, None);
    assert_near(vast.settings().step(), 0.25, 1e-12);
    assert!(vast.warnings()[0].contains("the step is 0.25"));
}

/// Two rooms that a door of one cell joins, and a point in each.
fn rooms(door: [usize; 2], is_turned: bool) -> (Grid, [DVec2; 2]) {
    let is_floor = |x, z| x != door[0] || z == door[1];
    let grid = Grid::new(40, 40, |x, z| if is_turned { is_floor(z, x) } else { is_floor(x, z) });
    (grid.unwrap(), [DVec2::splat(1.5), DVec2::splat(38.5)])
}

#[test]
fn a_door_of_one_cell_is_open_up_to_a_radius_of_045() {
    let mut rng = fastrand::Rng::with_seed(8);
    for hundredths in 1..=45 {
        let (grid, ends) = rooms([rng.usize(3..37), rng.usize(0..40)], rng.bool());
        let cell = [1.0, 0.3, 16.0][hundredths % 3];
        let radius = cell * hundredths as f64 / 100.0;
        let grid = grid.with_cell_size(cell).unwrap();
        for tile_size in [None, Some(30.0 * cell), Some(f64::from(rng.u8(1..=80)) * cell)] {
            let options = BakeOptions { radius: Some(radius), tile_size, ..BakeOptions::default() };
            let baker = Baker::new(grid.clone(), &options).unwrap();
            let baked = Baked { settings: *baker.settings(), tiles: baker.bake().unwrap() };
            assert!(baked.joins(ends[0] * cell, ends[1] * cell), "{radius} at {tile_size:?}");
            let keeps_radius = baked.corners().all(|at| at.min_element() >= radius - 1e-9);
            assert_eq!(keeps_radius, baker.warnings().is_empty(), "{radius} at {tile_size:?}");
            assert!(keeps_radius || tile_size.is_some());
        }
    }
    let default_tile = |radius| {
        let options = BakeOptions { radius: Some(radius), ..BakeOptions::default() };
        Baker::new(rooms([9, 9], false).0, &options).unwrap().settings().tile_size()
    };
    assert_eq!([0.0, 0.375, 0.4, 0.45, 0.5].map(default_tile), [30.0, 30.0, 24.0, 12.0, 30.0]);
    let coarse = Baker::new(rooms([9, 9], false).0, &options(200.0, 0.4)).unwrap();
    assert!(coarse.warnings()[0].contains("a door of one cell is closed"));
}
