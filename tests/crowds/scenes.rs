//! The bounds on time, overlap and acceleration, in the standard scenes and in others.

use navtile::*;
use navtile_testing::bake::bake_mesh;
use navtile_testing::crowd::{Arena, SPEED, Scale, walk};
use navtile_testing::data;

use crate::yard::Yard;

/// Each scene, with the seconds within which it must be over.
const STANDARD: [(&str, f64); 5] =
    [("circle", 36.0), ("corridor", 65.0), ("door", 60.0), ("door_both", 60.0), ("gather", 80.0)];
const OTHERS: [(&str, f64); 7] = [
    ("door_apart", 60.0),
    ("corridor_apart", 65.0),
    ("hatch", 60.0),
    ("tunnel", 60.0),
    ("crossing", 60.0),
    ("hairpin", 75.0),
    ("corner", 60.0),
];

fn check(scenes: &[(&str, f64)], scale: Scale, seeds: std::ops::Range<u64>) {
    for &(name, limit) in scenes {
        let mesh = Arena::named(name, 0).bake(scale.radius);
        for seed in seeds.clone() {
            let (arena, mut nearest_wall) = (Arena::named(name, seed), f64::INFINITY);
            let score = walk(&arena, &mesh, scale, limit, |positions| {
                let gaps = positions.iter().flatten().map(|&it| arena.wall_distance(it));
                nearest_wall = gaps.fold(nearest_wall, f64::min);
            });
            let furthest =
                score.positions().map(|it| it.distance(arena.trips[0].goal)).fold(0.0, f64::max);
            let figures = [
                score.seconds,
                score.mean_overlap(),
                score.worst_overlap,
                score.mean_acceleration(),
            ];
            assert!(
                score.is_finished
                    && score.mean_overlap() < 0.015
                    && score.worst_overlap < 0.2
                    && score.mean_acceleration() < 2.0
                    && score.top_speed < 1.02 * SPEED
                    && nearest_wall > 0.29
                    && (name != "gather" || furthest < 10.0),
                "{name}, seed {seed}, {scale:?}: {figures:?}, {}, {nearest_wall}, {furthest}",
                score.top_speed,
            );
        }
    }
}

#[test]
fn the_standard_scenes_keep_their_bounds() {
    check(&STANDARD, Scale::default(), 0..2);
}

#[test]
fn other_scenes_keep_the_bounds() {
    check(&OTHERS, Scale::default(), 0..2);
}

#[test]
fn the_bounds_hold_at_other_scales_and_frame_rates() {
    let scales = [
        Scale { radius: 0.5, speed: 5.0, frame_rate: 60.0, variety: 0.0 },
        Scale { radius: 12.0, speed: 90.0, frame_rate: 20.0, variety: 0.0 },
        Scale { radius: 0.2, speed: 0.6, frame_rate: 10.0, variety: 0.0 },
        Scale { variety: 0.4, ..Scale::default() },
    ];
    scales.into_iter().for_each(|scale| check(&STANDARD[..4], scale, 20..21));
}

#[test]
fn agents_that_avoid_nothing_lose_little_time_on_the_corners_of_a_grid() {
    for radius in [0.0, 0.3] {
        let mut rng = fastrand::Rng::with_seed(7);
        let grid = Grid::new(96, 96, |_, _| rng.u8(..5) != 0).unwrap();
        let mesh = bake_mesh(grid, &BakeOptions { radius: Some(radius), ..Default::default() });
        let (mut crowd, mut query, mut limits) = (Crowd::new(), Query::new(), Vec::new());
        let options = AgentOptions { speed: 3.0, avoids: 0, ..Default::default() };
        while limits.len() < 100 {
            let ends = [(); 2].map(|()| query.random_point(&mesh, || rng.f64()).unwrap().unwrap());
            if let Some(path) = query.path(&mesh, ends[0], ends[1]).unwrap().path() {
                let id = crowd.add_agent(&mesh, ends[0].position(), &options).unwrap();
                crowd.set_goal(&mesh, id, ends[1]).unwrap();
                limits.push(1.05 * path.length() / 3.0 + 1.5);
            }
        }
        for frame in 0..1800 {
            crowd.step(&mesh, 1.0 / 30.0).unwrap();
            let due = crowd.agents().zip(&limits).filter(|it| f64::from(frame) / 30.0 > *it.1);
            due.for_each(|(agent, _)| assert_eq!(agent.state, AgentState::Arrived, "{agent:?}"));
        }
    }
}

#[test]
#[ignore = "needs the levels in NAVTILE_DATA"]
fn two_crowds_pass_each_other_on_the_dungeons_stairs() {
    let options = BakeOptions { radius: Some(0.3), ..Default::default() };
    let mut yard = Yard::new(bake_mesh(Level::read(data("levels/dungeon.obj")).unwrap(), &options));
    let (mut query, mut rng) = (Query::new(), fastrand::Rng::with_seed(3));
    let (ends, length) = loop {
        let ends = [(); 2].map(|()| query.random_point(&yard.mesh, || rng.f64()).unwrap().unwrap());
        let rise = (ends[0].position().y - ends[1].position().y).abs();
        match query.path(&yard.mesh, ends[0], ends[1]).unwrap().path() {
            Some(path) if rise > 5.0 && path.length() > 50.0 => break (ends, path.length()),
            _ => {}
        }
    };
    for [from, to] in [ends, [ends[1], ends[0]]] {
        let mut starts = Vec::<DVec3>::new();
        while starts.len() < 40 {
            let start = query.random_point_around(&yard.mesh, from, 6.0, || rng.f64());
            let start = start.unwrap().unwrap().position();
            if starts.iter().all(|it| it.distance(start) > 0.7) {
                starts.push(start);
                yard.add(start, to.position());
            }
        }
    }
    // An agent that the other crowd sweeps back down a stair walks much of its way twice.
    let seconds = yard.settle(2.0 * length / SPEED + 40.0);
    println!("{length:.0} m in {seconds:.0} s, with overlaps of up to {:.3}", yard.worst_overlap);
    assert!(yard.worst_overlap < 0.2);
}
