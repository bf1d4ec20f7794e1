//! Where a follower finds its agent: at first, under an obstacle, and after a fall.

use navtile::{Area, BakeOptions, DVec2, DVec3, Filter, Follower, Guidance, Obstacle, Query};
use navtile_testing::bake::bake_mesh;
use navtile_testing::scene::Soup;

use crate::walker::Walker;
use crate::{at, plan_distance};

fn yard() -> Soup {
    Soup::default().floor([0.0, 30.0], [0.0, 30.0], 0.0)
}

#[test]
fn a_first_update_does_not_move_an_agent_by_a_slanted_wall() {
    let (mut query, mut rng) = (Query::new(), fastrand::Rng::with_seed(1));
    let mut mesh = bake_mesh(
        yard().wall([3.0, 0.0], [22.0, 30.0], [0.0, 3.0]).level(),
        &BakeOptions::default(),
    );
    for _ in 0..12 {
        mesh.add_obstacle(&Obstacle::circle([30.0 * rng.f64(), 30.0 * rng.f64()], 1.0)).unwrap();
    }
    for _ in 0..2000 {
        let along = rng.f64();
        let near = at(2.0 + 19.0 * along + 2.0 * rng.f64(), 30.0 * along);
        let (position, mut follower) =
            (mesh.nearest(near, 9.0).unwrap().unwrap().position(), Follower::new());
        follower.update(&mesh, &mut query, position).unwrap();
        assert_eq!(follower.location().unwrap().position(), position);
    }
}

#[test]
fn a_crate_never_pushes_an_agent_through_a_thin_wall_or_a_shut_door() {
    let (open, mut rng, mut moved) =
        (bake_mesh(yard().level(), &BakeOptions::default()), fastrand::Rng::with_seed(2), 0);
    for round in 0..300 {
        let (sin, cos) = libm::sincos(6.3 * rng.f64());
        let (centre, along) =
            (DVec2::new(13.0 + 4.0 * rng.f64(), 13.0 + 4.0 * rng.f64()), DVec2::new(cos, sin));
        let (wall, normal) =
            (Obstacle::wall(centre - along * 40.0, centre + along * 40.0, 0.2), along.perp());
        let stand = centre + normal * if round % 3 == 2 { 0.3 } else { 0.65 + rng.f64() / 2.0 };
        let mut walker = Walker::new(open.clone(), at(stand.x, stand.y), at(stand.x, stand.y));
        walker.query.set_filter(&Filter::new().excluding(Area(2)));
        walker.update();
        walker
            .mesh
            .add_obstacle(&if round % 3 == 1 { wall.painting(Area(2)) } else { wall })
            .unwrap();
        // The third kind of wall lands together with the crate, and its margin covers the agent.
        if round % 3 != 2 {
            walker.update();
        }
        walker.mesh.add_obstacle(&Obstacle::circle(stand + normal * 1.5, 2.0 + rng.f64())).unwrap();
        assert_ne!(walker.update(), Guidance::Lost, "round {round}");
        assert!(
            (DVec2::new(walker.position.x, walker.position.z) - centre).dot(normal) > 0.0,
            "round {round}"
        );
        moved += usize::from(plan_distance(walker.position, at(stand.x, stand.y)) > 1.0);
    }
    assert!(moved > 250, "{moved}");
}

/// A ramp from x = 2 leads up to a deck that runs from x = 8 to 28 over the yard.
fn deck() -> navtile::Mesh {
    let level =
        yard().ramp([2.0, 8.0], [10.0, 16.0], [0.0, 3.0]).floor([8.0, 28.0], [10.0, 16.0], 3.0);
    bake_mesh(level.level(), &BakeOptions::default())
}

#[test]
fn an_agent_that_falls_is_found_where_it_is() {
    let (mesh, mut query) = (deck(), Query::new());
    for (frames, z) in [(1, 13.0), (1, 17.0), (40, 13.0), (40, 17.0)] {
        let (start, end, mut follower) =
            (DVec3::new(15.0, 3.0, 15.0), at(16.0, z), Follower::new());
        follower.set_goal(&mesh, [26.0, 3.0, 13.0]).unwrap();
        for frame in 0..=frames {
            follower
                .update(&mesh, &mut query, start.lerp(end, f64::from(frame) / f64::from(frames)))
                .unwrap();
        }
        assert!(
            follower.location().unwrap().position().distance(end) < 0.1,
            "{frames} frames to {end}"
        );
        assert!(follower.corners().len() > 1);
    }
}

#[test]
fn jumping_and_walking_off_the_floors_height_are_no_fall() {
    let (mesh, mut query) = (deck(), Query::new());
    let goal = DVec3::new(27.0, 3.0, 13.0);
    for style in ["on the straight line", "at one height", "jumping"] {
        let (mut position, mut follower) = (at(1.0, 13.0), Follower::new());
        follower.set_goal(&mesh, goal).unwrap();
        for frame in 0..400 {
            let Guidance::Walk(corner) = follower.update(&mesh, &mut query, position).unwrap()
            else {
                break;
            };
            position = position.move_towards(corner, 0.1);
            match style {
                "at one height" => position.y = 0.0,
                "jumping" => {
                    position.y =
                        follower.location().unwrap().position().y + 0.2 * f64::from(frame % 7)
                }
                _ => {}
            }
        }
        assert!(follower.location().unwrap().position().distance(goal) < 0.5, "{style}");
        assert_eq!(follower.searches(), 1, "{style}");
    }
}

#[test]
fn an_agent_that_rises_and_then_steps_onto_a_deck_is_found_there() {
    let (mesh, mut query, mut follower) = (deck(), Query::new(), Follower::new());
    let way = [at(20.0, 20.0), DVec3::new(20.0, 3.0, 20.0), DVec3::new(20.0, 3.0, 13.0)];
    for leg in way.windows(2) {
        for frame in 0..=10 {
            follower
                .update(&mesh, &mut query, leg[0].lerp(leg[1], f64::from(frame) / 10.0))
                .unwrap();
        }
    }
    assert!(follower.location().unwrap().position().distance(way[2]) < 0.1);
}

#[test]
fn an_agent_leaves_excluded_floor_that_is_partly_under_other_paint() {
    let mesh = bake_mesh(yard().level(), &BakeOptions::default());
    let mut walker = Walker::new(mesh, at(15.0, 15.0), at(2.0, 2.0));
    for (radius, area) in [(5.0, Area(2)), (2.0, Area(3))] {
        walker.mesh.add_obstacle(&Obstacle::circle([15.0, 15.0], radius).painting(area)).unwrap();
    }
    walker.update();
    walker.query.set_filter(&Filter::new().excluding(Area(2)));
    assert_eq!(walker.walk().0, Guidance::Arrived);
}
