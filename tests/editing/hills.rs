//! Obstacles with a vertical range, and draped paths, on ground that is not level.

use fastrand::Rng;
use navtile::{DVec2, DVec3, Heights, Mesh, Obstacle, Query, Tile, TileCoord, Vertex};
use navtile_testing::scene::*;

const SPAN: u8 = 48;
const WHOLE: [u8; 4] = [0, 0, SPAN, SPAN];
/// What `Obstacle::between` allows for in the heights, for an agent of height 1.8.
const SLACK: f64 = 0.15;

/// Four tiles of hills, up to 5 high, that meet at their borders.
fn hills(rng: &mut Rng) -> Mesh {
    let settings = lattice(SPAN, 0.0);
    let posts: Vec<_> = (0..81).map(|_| rng.i32(0..40)).collect();
    let tiles = [[0, 0], [1, 0], [0, 1], [1, 1]].map(|[x, z]| {
        let sample = |k: i32| {
            let post = posts[(4 * x + k % 5 + 9 * (4 * z + k / 5)) as usize];
            (Vertex::new((k % 5 * 12) as u8, (k / 5 * 12) as u8), post)
        };
        let heights = Heights::triangulated(SPAN, &Vec::from_iter((0..25).map(sample)), &[]);
        tile(&settings, [x, z], &[(heights.unwrap(), &[WHOLE])])
    });
    Mesh::from_tiles(&settings, tiles).unwrap()
}

fn ground(mesh: &Mesh, at: DVec2) -> f64 {
    let settings = mesh.settings();
    let point = settings.to_fine(at).unwrap();
    let coord = settings.tile_of(point);
    let heights = mesh.tile(coord).unwrap().layers()[0].heights();
    settings.height_to_world(heights.at(point - settings.origin(coord)))
}

fn has_floor(mesh: &Mesh, at: DVec2) -> bool {
    let coord = TileCoord::from((at / f64::from(SPAN)).as_ivec2().to_array());
    mesh.polygon_ids(coord).any(|id| {
        let ring: Vec<_> = mesh.corners(id).unwrap().map(|c| DVec2::new(c.x, c.z)).collect();
        (0..ring.len()).all(|k| (ring[(k + 1) % ring.len()] - ring[k]).perp_dot(at - ring[k]) > 0.0)
    })
}

fn encloses(ring: &[DVec2], at: DVec2) -> bool {
    let crosses = |&k: &usize| {
        let (a, b) = (ring[k], ring[(k + 1) % ring.len()]);
        (a.y > at.y) != (b.y > at.y) && at.x < a.x + (at.y - a.y) / (b.y - a.y) * (b.x - a.x)
    };
    (0..ring.len()).filter(crosses).count() % 2 == 1
}

fn spot(rng: &mut Rng) -> DVec2 {
    DVec2::new(rng.f64(), rng.f64()) * 90.0 + 3.0
}

#[test]
fn an_obstacle_blocks_the_floor_where_the_agent_would_hit_it_and_little_more() {
    let mut counts = [0; 2];
    for seed in 0..150 {
        let mut rng = Rng::with_seed(seed);
        let mut mesh = hills(&mut rng);
        let (untouched, centre, corners) = (mesh.digest(), spot(&mut rng), rng.u8(4..9));
        let ring = Vec::from_iter((0..corners).map(|k| {
            let (sin, cos) =
                libm::sincos(std::f64::consts::TAU * f64::from(k) / f64::from(corners));
            centre + DVec2::new(cos + 0.3 * sin, sin - 0.3 * cos) * (8.0 + 40.0 * rng.f64())
        }));
        let low = 5.0 * rng.f64();
        let high = low + 0.5 + 2.0 * rng.f64();
        let id = mesh.add_obstacle(&Obstacle::polygon(ring.clone()).between(low, high)).unwrap();
        mesh.validate().unwrap();
        let hits = |at: DVec2| {
            encloses(&ring, at) && (low - 1.8..high - SLACK).contains(&ground(&mesh, at))
        };
        for at in (0..400).map(|_| spot(&mut rng)) {
            let around = |k: i32| at + DVec2::new((k % 25 - 12).into(), (k / 25 - 12).into()) / 4.0;
            if hits(at) {
                assert!(!has_floor(&mesh, at), "seed {seed}: floor at {at}");
                counts[0] += 1;
            } else if !has_floor(&mesh, at) {
                // The footprint may overshoot the shape where the shape itself does not reach.
                let near = |test: &dyn Fn(DVec2) -> bool| (0..625).map(around).any(test);
                let in_band = |at| (low - 1.8..high - SLACK).contains(&ground(&mesh, at));
                assert!(near(&|at| encloses(&ring, at)) && near(&in_band), "seed {seed}: {at}");
            } else {
                counts[1] += usize::from(encloses(&ring, at));
            }
        }
        mesh.remove_obstacle(id).unwrap();
        assert_eq!(mesh.digest(), untouched);
    }
    assert!(counts[0] > 1000 && counts[1] > 1000, "{counts:?}");
}

#[test]
fn the_order_of_obstacles_over_hills_does_not_show() {
    for seed in 0..20 {
        let mut rng = Rng::with_seed(seed);
        let mut meshes = [(); 2].map(|()| hills(&mut Rng::with_seed(seed)));
        let mut beams = Vec::from_iter((0..12).map(|_| {
            let low = 6.0 * rng.f64();
            Obstacle::wall(spot(&mut rng), spot(&mut rng), 4.0).between(low, low + 1.0)
        }));
        for mesh in &mut meshes {
            rng.shuffle(&mut beams);
            beams.iter().for_each(|beam| _ = mesh.add_obstacle(beam).unwrap());
            mesh.validate().unwrap();
        }
        assert_eq!(meshes[0].digest(), meshes[1].digest());
    }
}

#[test]
fn a_beam_along_a_ramp_blocks_only_the_stretch_without_headroom() {
    // The ramp rises by 1 in 8.
    let settings = lattice(SPAN, 0.0);
    let ramp = tile(&settings, [0, 0], &[(Heights::plane(SPAN, 0, 48, 0), &[WHOLE])]);
    let mut mesh = Mesh::from_tiles(&settings, [ramp]).unwrap();
    mesh.add_obstacle(&block([0.0, 10.0, 48.0, 14.0]).between(3.8, 4.15)).unwrap();
    assert_eq!(mesh.stats().area, 48.0 * 48.0 - 4.0 * 16.0);
    mesh.add_obstacle(&block([0.0, 20.0, 8.0, 24.0]).between(3.8, 4.15)).unwrap();
    assert_eq!(mesh.rebuilt(), [] as [TileCoord; 0]);
}

#[test]
fn a_floor_baked_a_little_off_carries_a_mat_and_clears_a_pillar() {
    let settings = lattice(SPAN, 0.0);
    for baked in [23, 24, 25] {
        let floor: Tile = tile(&settings, [0, 0], &[(Heights::level(baked), &[WHOLE])]);
        let mut mesh = Mesh::from_tiles(&settings, [floor]).unwrap();
        let square = block([4.0, 4.0, 8.0, 8.0]);
        mesh.add_obstacle(&square.clone().between(0.0, 3.0)).unwrap();
        assert!(mesh.rebuilt().is_empty());
        mesh.add_obstacle(&square.between(3.0, 3.01)).unwrap();
        assert_eq!(mesh.stats().area, 48.0 * 48.0 - 16.0);
    }
}

#[test]
fn a_draped_path_stays_on_the_hills_and_keeps_its_corners() {
    let (mut query, mut points, mut found) = (Query::new(), Vec::new(), 0);
    for seed in 0..30 {
        let mut rng = Rng::with_seed(seed);
        let mut mesh = hills(&mut rng);
        for _ in 0..25 {
            let [x, z] = spot(&mut rng).floor().to_array();
            mesh.add_obstacle(&block([x, z, x + 6.0, z + 6.0])).unwrap();
        }
        for _ in 0..30 {
            let ends = [(); 2].map(|()| spot(&mut rng).floor());
            let [from, to] = ends.map(|at| DVec3::new(at.x, ground(&mesh, at), at.y));
            let Some(path) = query.path(&mesh, from, to).unwrap().path() else { continue };
            mesh.drape(path, &mut points).unwrap();
            assert!(path.points().iter().all(|corner| points.contains(corner)));
            let plan = |point: DVec3| DVec2::new(point.x, point.z);
            let length: f64 = points.windows(2).map(|p| plan(p[0]).distance(plan(p[1]))).sum();
            assert!((length - path.length()).abs() < 0.02, "seed {seed}");
            for (pair, share) in points.windows(2).flat_map(|p| [0.2, 0.5, 0.8].map(|t| (p, t))) {
                let at = pair[0].lerp(pair[1], share);
                let inside = plan(at).min(DVec2::splat(95.99));
                assert!((at.y - ground(&mesh, inside)).abs() < 0.02, "seed {seed}: {at}");
            }
            found += 1;
        }
    }
    assert!(found > 500);
}

#[test]
fn draping_adds_two_points_at_a_step_and_refuses_a_stale_path() {
    let settings = lattice(SPAN, 0.0);
    let tiles = [(0, 0), (1, 0), (2, 2)]
        .map(|(x, y)| tile(&settings, [x, 0], &[(Heights::level(y), &[WHOLE])]));
    let mut mesh = Mesh::from_tiles(&settings, tiles).unwrap();
    let (start, goal) = ([1.0, 0.0, 5.0], [100.0, 0.25, 5.0]);
    let (path, mut points) = (ask(&mesh, start, goal).1.unwrap(), Vec::new());
    mesh.drape(&path, &mut points).unwrap();
    assert_eq!(points, [start, [96.0, 0.0, 5.0], [96.0, 0.25, 5.0], goal].map(DVec3::from));
    mesh.add_obstacle(&block([60.0, 20.0, 62.0, 22.0])).unwrap();
    assert!(mesh.drape(&path, &mut points).is_err());
}
