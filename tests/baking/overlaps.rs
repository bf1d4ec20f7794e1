//! Ready navmeshes whose pieces overlap, at several angles, offsets and tile sizes.

use fastrand::Rng;
use navtile::{BakeOptions, DVec3, Follower, Guidance, Level, Mesh, Outlines, Query, Tile};
use navtile_testing::bake::{bake_mesh, bake_valid_mesh, tiles_of};
use navtile_testing::data;
use navtile_testing::oracle::assert_paths_are_consistent;

use super::walkable::{Soup, centre, mesh_of, placed, slab, spiral, triangles};

const TILE_SIZES: [f64; 4] = [2.4, 5.0, 6.0, 12.0];

/// Bakes the soup in each of several places at each tile size, and gives it as it was placed.
fn for_each_bake(soup: &Soup, mut each: impl FnMut(&Mesh, &Soup, &str)) {
    for (seed, size) in (0..6).flat_map(|seed| TILE_SIZES.map(|size| (seed, size))) {
        let soup = placed(soup, seed);
        let mesh = mesh_of(triangles(&soup), Some(size));
        each(&mesh, &soup, &format!("seed {seed}, tile size {size}"));
    }
}

fn length(mesh: &Mesh, from: DVec3, to: DVec3) -> Option<f64> {
    Query::new().path(mesh, from, to).unwrap().path().map(|path| path.length())
}

#[test]
fn pieces_that_overlap_are_joined_wherever_the_seams_fall() {
    for overlap in [0.01, 0.05, 0.7] {
        for (rise, islands) in [(0.0, 1), (0.03, 1), (-0.4, 1), (0.4, 1), (0.7, 2)] {
            let room = slab([1.0, 0.5, 5.0, 2.5], [0.0; 2]);
            let soup = [room, slab([5.0 - overlap, 1.0, 8.0, 2.0], [rise; 2])].concat();
            for_each_bake(&soup, |mesh, soup, case| {
                let case = format!("{case}, overlap {overlap}, rise {rise}");
                assert_eq!(mesh.island_count(), islands, "{case}");
                let [from, to] = [soup[0], soup[2]].map(centre);
                let direct = (to - from).with_y(0.0).length();
                let excess = length(mesh, from, to).map(|length| length - direct);
                assert!(islands == 2 || excess.unwrap().abs() < 0.01, "{case}: {excess:?}");
            });
        }
    }
}

/// A lane from x = 0 to 20, and a ramp between `sides` that leaves it at x = 5 for a deck 3 up.
fn ramp_over_floor([low, high]: [f64; 2], is_welded: bool) -> Soup {
    let foot = if is_welded { 5.0 } else { 3.0 };
    let lane = [[0.0, foot], [foot, 20.0]].map(|[from, to]| slab([from, 0.0, to, 4.0], [0.0; 2]));
    let ramp = slab([5.0, low, 11.0, high], [0.0, 3.0]);
    [lane.concat(), ramp, slab([11.0, low, 18.0, high], [3.0; 2])].concat()
}

#[test]
fn a_ramp_takes_the_place_of_the_floor_just_under_it() {
    // A ramp as wide as the lane cuts off the floor beyond its foot, and a narrow one does not.
    for (sides, islands) in [([0.0, 4.0], 2), ([1.0, 3.0], 1), ([0.0, 2.0], 1)] {
        for is_welded in [true, false] {
            for_each_bake(&ramp_over_floor(sides, is_welded), |mesh, soup, case| {
                let case = format!("{case}, sides {sides:?}, welded {is_welded}");
                assert_eq!(mesh.island_count(), islands, "{case}");
                let [start, beyond, deck] = [soup[0], soup[2], soup[6]].map(centre);
                let direct = (deck - start).with_y(0.0).length();
                assert!((length(mesh, start, deck).expect(&case) - direct).abs() < 0.02, "{case}");
                assert_eq!(length(mesh, start, beyond).is_some(), islands == 1, "{case}");
                let (width, area) = (sides[1] - sides[0], mesh.stats().area);
                assert!((area - (80.0 + 12.0 * width)).abs() < 2.0, "{case}: {area}");
                assert_paths_are_consistent(mesh, 8, 0);
            });
        }
    }
}

/// Planks at any angle, whose ends are up to `rise` high.
fn planks(rng: &mut Rng, rise: f64) -> Vec<[DVec3; 4]> {
    let plank = |_| {
        let [a, b] =
            [(); 2].map(|()| DVec3::new(14.0 * rng.f64(), rise * rng.f64(), 14.0 * rng.f64()));
        let side = (b - a).cross(DVec3::Y).normalize() * (0.4 + rng.f64());
        [a - side, b - side, b + side, a + side]
    };
    (0..7).map(plank).collect()
}

fn soup_of(planks: &[[DVec3; 4]]) -> Soup {
    planks.iter().flat_map(|&[a, b, c, d]| [[a, b, c], [a, c, d]]).collect()
}

#[test]
fn planks_within_the_climb_are_walked_as_the_outline_of_their_union() {
    for seed in 0..12 {
        let planks = planks(&mut Rng::with_seed(seed), 0.4);
        let (soup, mut union) = (soup_of(&planks), Outlines::default());
        for plank in &planks {
            union.add_floor(&plank.map(|corner| [corner.x, corner.z]), &[]).unwrap();
        }
        let flat = bake_mesh(union, &tiles_of(2.4));
        for size in TILE_SIZES {
            let (mesh, case) = (mesh_of(triangles(&soup), Some(size)), format!("{seed}, {size}"));
            assert_eq!(mesh.island_count(), flat.island_count(), "{case}");
            assert!((mesh.stats().area / flat.stats().area - 1.0).abs() < 0.02, "{case}");
            for pair in soup.windows(3) {
                let [got, wanted] = [&mesh, &flat]
                    .map(|mesh| length(mesh, centre(pair[0]), centre(pair[2])).unwrap_or(-1.0));
                // Each corner of the path may round by a step or two.
                assert!(
                    (got - wanted).abs() < 0.05 + 6.0 * mesh.settings().step(),
                    "{case}: {got}, {wanted}"
                );
            }
        }
    }
}

#[test]
fn planks_that_cross_at_any_height_have_consistent_paths() {
    for seed in 0..40 {
        let soup = soup_of(&planks(&mut Rng::with_seed(seed), 2.0));
        let mesh = mesh_of(triangles(&soup), Some(TILE_SIZES[seed as usize % 4]));
        assert_paths_are_consistent(&mesh, 12, seed);
        assert!(mesh.tiles().all(|tile| &Tile::from_bytes(&tile.to_bytes()).unwrap() == tile));
    }
    for_each_bake(&spiral(), |mesh, _, _| assert_paths_are_consistent(mesh, 6, 0));
}

/// Walks followers between random points that have a way between them, and counts those that fail
/// to arrive.
fn count_stalls(mesh: &Mesh, followers: usize) -> usize {
    const STRIDE: f64 = 0.13;
    let (mut query, mut rng) = (Query::new(), Rng::with_seed(1));
    let (mut walked, mut stalls) = (0, 0);
    while walked < followers {
        let [mut at, goal] =
            [(); 2].map(|()| query.random_point(mesh, || rng.f64()).unwrap().unwrap().position());
        let Some(length) = length(mesh, at, goal) else { continue };
        let (mut follower, start) = (Follower::new(), at);
        follower.set_goal(mesh, goal).unwrap();
        let arrives = (0..200 + (4.0 * length / STRIDE) as usize).any(|_| {
            let guidance = follower.update(mesh, &mut query, at).unwrap();
            if let Guidance::Walk(corner) = guidance {
                let here = follower.location().unwrap().position();
                at = here.move_towards(corner.with_y(here.y), STRIDE);
            }
            guidance == Guidance::Arrived
        });
        if !arrives {
            println!("from {start} to {goal}: left at {at}");
            stalls += 1;
        }
        walked += 1;
    }
    stalls
}

#[test]
fn followers_arrive_over_floors_that_overlap() {
    for_each_bake(&ramp_over_floor([1.0, 3.0], true), |mesh, _, case| {
        assert_eq!(count_stalls(mesh, 10), 0, "{case}");
    });
}

#[test]
#[ignore = "needs the levels in NAVTILE_DATA"]
fn followers_arrive_in_a_whole_level_that_is_taken_for_a_navmesh() {
    let level = Level::read(data("levels").join("nav_test.obj")).unwrap();
    let Level::Triangles(triangles) = level else { panic!("it is 3D") };
    let mesh = bake_valid_mesh(Level::Walkable(triangles), &BakeOptions::default());
    assert_eq!(count_stalls(&mesh, 400), 0);
    assert_paths_are_consistent(&mesh, 60, 0);
}
