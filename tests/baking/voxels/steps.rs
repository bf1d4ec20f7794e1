//! Stairs, cliffs, bevels and grooves, at any angle, offset and scale.

use navtile::DVec3;
use navtile_testing::scene::Soup;

use super::pose::{Pose, assert_joined};

/// Checks a lane along x whose side view is `profile`, as points of x and y, with a landing added
/// at each end.
#[track_caller]
fn assert_walked(name: &str, profile: &[[f64; 2]], is_walked: bool, poses: u64) {
    let ([x0, y0], [x1, y1]) = (profile[0], profile[profile.len() - 1]);
    let points = [&[[x0 - 2.5, y0]], profile, &[[x1 + 2.5, y1]]].concat();
    let lane = points.windows(2).fold(Soup::default(), |soup, ends| {
        soup.ramp([ends[0][0], ends[1][0]], [-1.2, 1.2], [ends[0][1], ends[1][1]])
    });
    assert_joined(name, &lane, [[x0 - 1.3, y0, 0.0], [x1 + 1.3, y1, 0.0]], is_walked, poses);
}

/// A flight that is about 3.5 high, centred on the origin in plan.
fn flight(degrees: f64, riser: f64) -> Vec<[f64; 2]> {
    let (tread, count) = (riser / libm::tan(degrees.to_radians()), (3.5 / riser).round());
    let stairs = (0..count as u32).map(f64::from);
    stairs.flat_map(|k| [k, k + 1.0].map(|up| [(k - count / 2.0) * tread, up * riser])).collect()
}

#[test]
fn stairs_of_51_degrees_are_walked_and_those_of_60_are_not() {
    for riser in [0.1, 0.2, 0.3, 0.45] {
        for (degrees, is_walked) in [(51.0, true), (60.0, false), (72.0, false)] {
            assert_walked(
                &format!("{degrees}° by {riser}"),
                &flight(degrees, riser),
                is_walked,
                20,
            );
        }
    }
}

#[test]
fn a_step_is_walked_however_its_face_slopes() {
    for (rise, is_walked) in [(0.2, true), (0.35, true), (0.49, true), (1.1, false)] {
        for run in [0.0, 0.4, 0.7, 0.95] {
            let profile = [[0.0, 0.0], [run * rise, rise]];
            assert_walked(&format!("{rise} by {run}"), &profile, is_walked, 12);
        }
    }
}

#[test]
fn a_bank_just_over_the_climb_is_not() {
    for run in [0.0, 0.35, 0.5] {
        assert_walked(&format!("{run}"), &[[0.0, 0.0], [run, 0.56]], false, 20);
    }
}

#[test]
fn grooves_and_ridges_within_the_climb_are_crossed() {
    for (depth, is_walked) in [(-0.15, true), (-0.45, true), (0.45, true), (-0.9, false)] {
        for run in [0.5, 0.95] {
            let half = run * f64::abs(depth);
            let profile = [[-half, 0.0], [0.0, depth], [half, 0.0]];
            assert_walked(&format!("{depth} by {run}"), &profile, is_walked, 12);
        }
    }
}

#[test]
fn paving_with_chamfered_edges_is_one_floor() {
    let stone = |x: f64, z: f64| {
        let ring = |half: f64, y: f64| {
            [[-1.0, -1.0], [-1.0, 1.0], [1.0, 1.0], [1.0, -1.0]]
                .map(|[dx, dz]| [x + dx * half, y, z + dz * half])
        };
        let (top, foot) = (ring(0.4, 0.0), ring(0.6, -0.3));
        (0..4).fold(Soup::default().quad(top), |soup, k| {
            soup.quad([foot[k], foot[(k + 1) % 4], top[(k + 1) % 4], top[k]])
        })
    };
    let places = (-2..=2).flat_map(|x| (-2..=2).map(move |z| [x, z].map(|k| 1.2 * f64::from(k))));
    let paving = places.fold(Soup::default(), |soup, [x, z]| soup.and(&stone(x, z)));
    for pose in Pose::many(20) {
        let mesh = pose.bake(&paving);
        for [x, z] in [[0.6, 0.6], [-0.6, 0.6], [0.6, -0.6], [-0.6, -0.6], [0.0, 0.6]] {
            let crossing = pose.point([x, 0.0, z]);
            let found = mesh.nearest(crossing, pose.scale).unwrap().map(|found| found.position());
            let is_over = |found: DVec3| (found - crossing).with_y(0.0).length() < 0.2 * pose.scale;
            assert!(found.is_some_and(is_over), "{x}, {z}: {pose:?}");
        }
    }
}
