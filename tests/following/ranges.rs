//! Followers whose goal is a range, and followers with filters of their own.

use fastrand::Rng;
use navtile::{Area, Filter, Follower, Goal, Guidance, Mesh, Obstacle, Outcome, Query};

use crate::walker::{Walker, gap};
use crate::{at, grid, plan_distance, scattered, walled};

fn heading_for(mesh: Mesh, x: f64, z: f64, goal: Goal) -> Walker {
    let mut walker = Walker::new(mesh, at(x, z), at(x, z));
    walker.follower.set_goal(&walker.mesh, goal).unwrap();
    walker
}

/// Moves the walker on by up to `stride`, and gives what it was told.
fn step(walker: &mut Walker, stride: f64) -> Guidance {
    let guidance = walker.update();
    if let Guidance::Walk(corner) = guidance {
        walker.position = walker.position.move_towards(corner, stride);
    }
    guidance
}

#[test]
fn it_arrives_once_it_is_in_range_and_sets_out_again_if_pushed_out() {
    let centre = at(24.0, 10.0);
    let mut walker = heading_for(walled(), 2.0, 10.0, Goal::within(centre, 6.0));
    let (guidance, walked) = walker.walk();
    assert!(guidance == Guidance::Arrived && (walked - 16.0).abs() < 0.01, "{walked}");
    walker.position = at(19.5, 11.0);
    assert_eq!(walker.update(), Guidance::Arrived);
    assert_eq!(walker.follower.searches(), 1);
    walker.position = at(14.0, 10.0);
    assert_eq!(walker.update(), Guidance::Walk(at(18.0, 10.0)));
    walker.follower.set_goal(&walker.mesh, Goal::within(centre, 8.0)).unwrap();
    assert_eq!(walker.update(), Guidance::Walk(at(16.0, 10.0)));
    walker.follower.set_goal(&walker.mesh, centre).unwrap();
    assert_eq!(walker.update(), Guidance::Walk(at(20.0, 30.0)));
}

#[test]
fn a_chaser_keeps_a_short_path_into_range_with_few_searches() {
    let (mut frames, mut searches, mut arrivals) = (0, 0, 0);
    for seed in 0..30 {
        let (mesh, mut rng, mut judge) = (scattered(seed), Rng::with_seed(seed), Query::new());
        let start = mesh.nearest(at(3.0, 3.0), 9.0).unwrap().unwrap().position();
        let (mut centre, radius) = (at(30.0, 30.0), 1.5 + 3.0 * rng.f64());
        let mut walker = heading_for(mesh, start.x, start.z, Goal::within(centre, radius));
        let drift = 0.05 * at(rng.f64() - 0.8, rng.f64() - 0.8);
        for _ in 0..400 {
            centre += drift;
            let goal = Goal::within(centre, radius);
            walker.follower.set_goal(&walker.mesh, goal).unwrap();
            let guidance = step(&mut walker, 0.1);
            let here = walker.follower.location().unwrap().position();
            let Some(best) = judge.path(&walker.mesh, here, goal).unwrap().path() else { break };
            let is_right = match guidance {
                Guidance::Arrived => best.length() < 0.01,
                _ => best.length() > 0.0,
            };
            assert!(is_right, "seed {seed}: {guidance:?} for {best:?}");
            let corners =
                Vec::from_iter([here].into_iter().chain(walker.follower.corners().map(|it| it.0)));
            let length: f64 = corners.windows(2).map(|leg| plan_distance(leg[0], leg[1])).sum();
            assert!(length <= 1.35 * best.length() + 0.01, "seed {seed}: {length} for {best:?}");
            assert!(plan_distance(corners[corners.len() - 1], centre) < radius + 0.01);
            frames += 1;
            arrivals += u32::from(guidance == Guidance::Arrived);
        }
        searches += walker.follower.searches();
    }
    println!("{searches} searches in {frames} frames");
    assert!(arrivals > 100 && 20 * searches < frames, "{searches} searches in {frames} frames");
}

#[test]
fn it_follows_an_obstacle_that_moves_and_waits_if_that_goes() {
    let cart = |x: f64| Obstacle::rotated_box([x, 10.0], [1.0, 1.0], 0.0);
    let mut mesh = walled();
    let id = mesh.add_obstacle(&cart(36.0)).unwrap();
    let mut walker = heading_for(mesh, 10.0, 10.0, Goal::beside(id, 0.0));
    for frame in 1..=160 {
        walker.mesh.move_obstacle(id, &cart(36.0 - 0.05 * f64::from(frame))).unwrap();
        assert!(matches!(step(&mut walker, 0.1), Guidance::Walk(_)));
    }
    assert!(walker.follower.searches() < 25, "{}", walker.follower.searches());
    assert_eq!(walker.walk().0, Guidance::Arrived);
    assert!(plan_distance(walker.position, at(27.0, 11.0)) < 0.3, "{}", walker.position);

    walker.mesh.move_obstacle(id, &cart(35.0)).unwrap();
    assert!(matches!(walker.update(), Guidance::Walk(corner) if (corner.x - 34.0).abs() < 0.3));
    walker.mesh.remove_obstacle(id).unwrap();
    assert_eq!([walker.update(), walker.update()], [Guidance::Waiting(Outcome::OffMesh); 2]);
    assert!(walker.follower.set_goal(&walker.mesh, Goal::beside(id, 0.0)).is_err());
    walker.follower.set_goal(&walker.mesh, Goal::within(at(35.0, 10.0), 1.0)).unwrap();
    assert_eq!(walker.walk().0, Guidance::Arrived);
}

#[test]
fn a_path_from_elsewhere_brings_its_range_and_a_new_opening_is_noticed() {
    let (mut mesh, goal) = (walled(), Goal::within(at(31.0, 10.0), 3.0));
    let path = Query::new().path(&mesh, at(10.0, 10.0), goal).unwrap().path().unwrap().clone();
    let mut follower = Follower::new();
    follower.set_path(&mesh, &path).unwrap();
    assert_eq!(follower.goal_as_given(), Some(goal));

    let gate = mesh.add_obstacle(&gap()).unwrap();
    let mut walker = heading_for(mesh, 10.0, 10.0, goal);
    assert_eq!(walker.update(), Guidance::Waiting(Outcome::Unreachable));
    walker.mesh.remove_obstacle(gate).unwrap();
    let (guidance, walked) = walker.walk();
    assert!(guidance == Guidance::Arrived && (walked - path.length()).abs() < 0.1);
}

#[test]
fn followers_with_their_own_filters_share_a_query_that_keeps_its_own() {
    let (mut mesh, water) = (grid(|_, _| true), Area(1));
    mesh.add_obstacle(&Obstacle::wall([20.0, -1.0], [20.0, 30.0], 2.0).painting(water)).unwrap();
    let (dry, mut query, goal) = (Filter::new().excluding(water), Query::new(), at(30.0, 10.0));
    query.set_filter(&dry);
    let [mut swimmer, mut walker] = [(); 2].map(|()| Follower::new());
    swimmer.set_filter(Some(&Filter::new()));
    let mut update = |follower: &mut Follower| {
        follower.set_goal(&mesh, goal).unwrap();
        let guidance = follower.update(&mesh, &mut query, at(10.0, 10.0)).unwrap();
        assert!(follower.update(&mesh, &mut query, [f64::NAN; 3]).is_err());
        assert_eq!(query.filter(), &dry);
        guidance
    };
    for _ in 0..3 {
        assert_eq!(update(&mut swimmer), Guidance::Walk(goal));
        assert_eq!(update(&mut walker), Guidance::Walk(at(19.0, 30.0)));
    }
    assert_eq!([swimmer.searches(), walker.searches()], [1, 1]);
    swimmer.set_filter(None);
    assert_eq!(update(&mut swimmer), Guidance::Walk(at(19.0, 30.0)));
}
