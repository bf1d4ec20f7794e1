//! Floors that fork, where one edge leads to several layers within the climb.

use fastrand::Rng;
use navtile::{
    Area, Baker, DVec3, Filter, Follower, Guidance, Heights, Level, Mesh, Obstacle, Query, Tile,
    Triangles,
};
use navtile_testing::bake::{bake_mesh, tiles_of};
use navtile_testing::oracle::Verdict;
use navtile_testing::scene::*;

#[test]
fn a_search_over_floor_that_forks_at_every_border_does_not_multiply_at_each() {
    let settings = lattice(4, 0.0);
    let pile: Vec<Slab> = vec![(Heights::level(0), &[[0, 0, 4, 4]]); Tile::MAX_PILED_LAYERS];
    let row = (0..20).map(|x| tile(&settings, [x, 0], &pile));
    let bend = tile(&settings, [19, 1], &pile);
    let mesh = Mesh::from_tiles(&settings, row.chain([bend])).unwrap();
    let mut query = Query::new();
    let path = query.path(&mesh, [1.0, 0.0, 1.0], [77.0, 0.0, 7.0]).unwrap().path().unwrap();
    assert_eq!(path.points().len(), 3);
    assert!(query.expansions() < 20_000, "{} expansions", query.expansions());
}

/// Layers of scattered rectangles, all within the climb of each other.
fn tangle(rng: &mut Rng) -> Mesh {
    let settings = lattice(6, 0.0);
    let tiles = [[-1, -1], [0, -1], [-1, 0], [0, 0]].map(|coord| {
        let layers = [(); 3].map(|()| {
            let [x, z] = [(); 2].map(|()| [0, rng.u8(1..3), rng.u8(3..6), 6]);
            let cells = (0..9).map(|k| [x[k % 3], z[k / 3], x[k % 3 + 1], z[k / 3 + 1]]);
            Vec::from_iter(cells.filter(|_| rng.u8(..3) > 0))
        });
        tile(&settings, coord, &[0, 1, 2].map(|y| (Heights::level(y), &layers[y as usize][..])))
    });
    Mesh::from_tiles(&settings, tiles).unwrap()
}

#[test]
fn paths_over_tangled_layers_join_all_of_an_island_and_are_as_long_both_ways() {
    let (mut query, mut joined) = (Query::new(), 0);
    for seed in 0..60 {
        let mut rng = Rng::with_seed(seed);
        let mut mesh = tangle(&mut rng);
        if seed % 2 == 1 {
            mesh.add_obstacle(&Obstacle::circle([1.0, 2.0], 2.0).painting(Area(1))).unwrap();
        }
        for _ in 0..30 {
            let [a, b] =
                [(); 2].map(|()| query.random_point(&mesh, || rng.f64()).unwrap().unwrap());
            let name = format!("seed {seed}: {} to {}", a.position(), b.position());
            let mut length = |filter: Filter, from, to| {
                query.set_filter(&filter);
                let outcome = query.path(&mesh, from, to).unwrap();
                outcome.path().map(|path| path.length()).ok_or(Verdict::from(&outcome))
            };
            let priced = length(Filter::new().costing(Area(1), 3.0).unwrap(), a, b);
            let (there, back) = (length(Filter::new(), a, b), length(Filter::new(), b, a));
            if mesh.island(a.polygon()) == mesh.island(b.polygon()) {
                let [there, back, _] = [there, back, priced].map(|it| it.expect(&name));
                assert!((there - back).abs() < 1e-9, "{name}: {there}, {back}");
                joined += 1;
            }
        }
    }
    assert!(joined > 800, "{joined}");
}

#[test]
fn a_fork_that_has_gone_leaves_no_trace_in_a_search() {
    let settings = lattice(6, 0.0);
    let comb: &[[u8; 4]] = &[[0, 0, 2, 2], [2, 0, 4, 2], [4, 0, 6, 2], [2, 2, 4, 4]];
    let row = || (0..4).map(|x| tile(&settings, [x, 0], &[(Heights::level(0), comb)]));
    let search = |mesh: &Mesh| {
        let mut query = Query::new();
        let outcome = query.path(mesh, [3.0, 0.0, 3.5], [21.0, 0.0, 3.5]).unwrap();
        (outcome.path().unwrap().points().to_vec(), query.expansions())
    };
    let mut mesh = Mesh::from_tiles(&settings, row()).unwrap();
    let before = search(&mesh);
    let pile: [Slab; 2] = [0, 1].map(|y| (Heights::level(y), &[[0, 0, 6, 6]][..]));
    mesh.insert_tile(tile(&settings, [1, -1], &pile)).unwrap();
    assert_ne!(search(&mesh).1, before.1, "the fork is on the way");
    mesh.remove_tile([1, -1].into());
    assert_eq!(search(&mesh), before);
}

/// A floor from x = 0 to 20, and a ramp that leaves it at x = `foot` for a deck 3 above.
fn ramp_over_floor(foot: f64) -> Mesh {
    let top = foot + 6.0;
    let strips = [
        [0.0, 0.0, foot, 0.0],
        [foot, 0.0, 20.0, 0.0],
        [foot, 0.0, top, 3.0],
        [top, 3.0, 30.0, 3.0],
    ];
    let corners =
        strips.map(|[x0, y0, x1, y1]| [[x0, y0, 0.0], [x0, y0, 4.0], [x1, y1, 4.0], [x1, y1, 0.0]]);
    let faces = (0..4).flat_map(|k| [[0, 1, 2], [0, 2, 3]].map(|face| face.map(|at| 4 * k + at)));
    let triangles = Triangles::new(corners.concat(), faces).unwrap();
    let options = tiles_of(12.0);
    bake_mesh(Level::Walkable(triangles), &options)
}

/// On the floor, on the deck over that, and on the deck where the floor has ended.
const BEYOND_THE_FOOT: [[f64; 3]; 3] = [[19.0, 0.0, 3.0], [19.0, 3.0, 3.0], [29.0, 3.0, 3.0]];

#[test]
fn rays_and_slides_take_the_branch_that_leads_to_their_target() {
    // The fork is within a tile, and then on a border.
    for mesh in [5.0, 12.0].map(ramp_over_floor) {
        let (mut query, from) = (Query::new(), [1.0, 0.0, 1.0]);
        for to in BEYOND_THE_FOOT.map(DVec3::from) {
            let ray = query.raycast(&mesh, from, to).unwrap().unwrap();
            assert!(ray.hit.is_none() && ray.end().position().distance(to) < 0.1, "{to}: {ray:?}");
            let end = query.slide(&mesh, from, to).unwrap().unwrap().end.position();
            assert!(end.distance(to) < 0.1, "{to}: {end}");
        }
    }
}

#[test]
fn a_follower_takes_the_branch_that_its_path_does() {
    let ends = || BEYOND_THE_FOOT.into_iter().chain([[1.0, 0.0, 1.0]]).map(DVec3::from);
    for mesh in [5.0, 12.0].map(ramp_over_floor) {
        for (mut at, goal) in ends().flat_map(|from| ends().map(move |to| (from, to))) {
            let (mut query, mut follower, from) = (Query::new(), Follower::new(), at);
            follower.set_goal(&mesh, goal).unwrap();
            for _ in 0..500 {
                let Guidance::Walk(corner) = follower.update(&mesh, &mut query, at).unwrap() else {
                    break;
                };
                at = follower.location().unwrap().position().move_towards(corner, 0.13);
            }
            assert!(at.distance(goal) < 0.1, "from {from} to {goal}: left at {at}");
        }
    }
}

#[test]
fn a_bake_names_the_tile_where_floors_pile_up() {
    let sheet =
        |k: u32| [[13.0, 1.0], [13.0, 9.0], [20.0, 1.0]].map(|[x, z]| [x, 0.02 * f64::from(k), z]);
    let faces = (0..20).map(|k| [3 * k, 3 * k + 1, 3 * k + 2]);
    let level = Level::Walkable(Triangles::new((0..20).flat_map(sheet), faces).unwrap());
    let options = tiles_of(12.0);
    let error = Baker::new(level, &options).and_then(|it| it.bake()).unwrap_err().to_string();
    assert!(error.starts_with("at tile (1, 0): more than 16 layers"), "{error}");
}

#[test]
fn a_path_climbs_a_spiral_that_has_no_post() {
    let quarters = [[0, 0, 4, 4], [4, 0, 8, 4], [4, 4, 8, 8], [0, 4, 4, 8]];
    for span in [8, 4] {
        let (settings, mut query) = (lattice(span, 0.0), Query::new());
        let treads: Vec<(i32, [u8; 4])> =
            Vec::from_iter((0..11).map(|k| (3 * k, quarters[k as usize % 4])));
        // Its middle is inside one tile, or at the corner of four.
        let tiles = [[0, 0], [1, 0], [0, 1], [1, 1]].map(|[x, z]| {
            let inside = treads.iter().filter_map(|&(y, [left, low, right, high])| {
                let (left, low) = (left.checked_sub(x * span)?, low.checked_sub(z * span)?);
                let (right, high) = (right - x * span, high - z * span);
                (right.max(high) <= span).then_some((y, [[left, low, right, high]]))
            });
            let inside: Vec<(i32, [[u8; 4]; 1])> = inside.collect();
            let slabs = Vec::from_iter(inside.iter().map(|(y, it)| (Heights::level(*y), &it[..])));
            tile(&settings, [x.into(), z.into()], &slabs)
        });
        let mesh = Mesh::from_tiles(&settings, tiles).unwrap();
        let (foot, head) = ([1.0, 0.0, 1.0], [7.0, 3.75, 7.0]);
        for (from, to) in [(foot, head), (head, foot)] {
            let path = query.path(&mesh, from, to).unwrap().path().expect("it is one island");
            assert!((path.length() - 72_f64.sqrt()).abs() < 1e-9, "{:?}", path.points());
        }
    }
}
