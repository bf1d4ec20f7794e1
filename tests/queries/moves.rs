//! Rays and slides.

use navtile::{
    DVec2, DVec3, Fine, Heights, Location, Mesh, Obstacle, PolygonId, Query, Snapshot, TileCoord,
};
use navtile_testing::oracle::visibility::VisibilityGraph;
use navtile_testing::oracle::{Convex, segment_distance};
use navtile_testing::scene::{Scene, block, lattice, open_floor, plan, position, tile};

use crate::stage::{Stage, storeys};

/// Checks that the polygons lead from the start to the end, and gives the end.
pub fn check_trail(
    mesh: &Snapshot,
    from: Fine,
    (polygons, last): (&[PolygonId], Location),
    case: &str,
) -> Fine {
    let trail = Vec::from_iter(polygons.iter().map(|&id| Convex::of(mesh, id)));
    let end = plan(mesh, last.position());
    assert!(trail[0].contains(from) && trail[trail.len() - 1].contains(end), "{case}: off");
    assert_eq!(polygons.last(), Some(&last.polygon()), "{case}");
    assert!(trail.windows(2).all(|pair| pair[0].adjoins(&pair[1])), "{case}: a gap");
    end
}

/// On the floor, beyond a point of it, or anywhere.
fn target(stage: &mut Stage, from: Fine) -> Fine {
    let (point, spot) = (stage.point().0, stage.scene.spot(&mut stage.rng));
    [point, point + (point - from), stage.mesh.settings().to_fine(spot).unwrap()]
        [stage.rng.usize(..3)]
}

#[test]
fn a_ray_stops_at_the_first_wall() {
    let mut hits = 0;
    for mut stage in Stage::all(150) {
        for _ in 0..100 {
            let (from, start) = stage.point();
            let to = target(&mut stage, from);
            let Stage { mesh, query, floor, seed, unloaded, .. } = &mut stage;
            let case = format!("{seed}: {from:?} to {to:?}");
            let ray = query.raycast(mesh, start, position(mesh, to)).unwrap().unwrap();
            let end = check_trail(mesh, from, (ray.polygons, ray.end()), &case);
            let is_clear = floor.contains(to) && floor.sees(from, to) && floor.sees(to, from);
            assert_eq!(ray.hit.is_none(), is_clear, "{case}");
            let Some(hit) = ray.hit else {
                assert_eq!((end, ray.share), (to, 1.0), "{case}");
                continue;
            };
            hits += 1;
            // Where the line first leaves the polygons, or meets a pinch that it cannot pass.
            let parts = floor.polygons.iter().filter_map(|polygon| polygon.clip(from, to));
            let mut parts = Vec::from_iter(parts.map(|it| it.map(|(a, b)| a as f64 / b as f64)));
            parts.sort_by(|a, b| a[0].total_cmp(&b[0]));
            let share = parts.iter().fold(0.0, |t, p| if p[0] <= t { p[1].max(t) } else { t });
            let [a, b] = [from, to].map(Fine::as_dvec2);
            let pinches = floor.walls.iter().map(|wall| wall.from).filter(|&at| {
                at != from
                    && segment_distance(at.as_dvec2(), a, b) < 1e-7
                    && !floor.passes(from, at, to)
            });
            let share = pinches.map(|at| from.distance(at) / a.distance(b)).fold(share, f64::min);
            assert!((ray.share - share).abs() < 1e-9, "{case}: {} is not {share}", ray.share);
            let error = a.lerp(b, share).distance(end.as_dvec2());
            assert!(error < 3.0 || is_near_a_tip(mesh, ray.end(), end), "{case}: {error} off");
            let normal = DVec2::new(hit.normal.x, hit.normal.z);
            let is_its_wall = floor.walls.iter().any(|wall| {
                let [c, d] = [wall.from, wall.to].map(Fine::as_dvec2);
                segment_distance(a.lerp(b, share), c, d) < 1e-6
                    && (d - c).perp().normalize().distance(normal) < 1e-9
            });
            assert!(is_its_wall, "{case}: {hit:?}");
            assert!(!hit.needs_tile || !unloaded.is_empty(), "{case}");
        }
    }
    assert!(hits > 3000, "{hits}");
}

/// Whether the polygon is too thin there to hold every sub-step along its edge.
fn is_near_a_tip(mesh: &Snapshot, last: Location, end: Fine) -> bool {
    let polygon = Convex::of(mesh, last.polygon());
    let round = [(2, 0), (-2, 0), (0, 2), (0, -2)].map(|(x, z)| end + Fine::new(x, z));
    round.iter().filter(|&&at| polygon.contains(at)).count() < 2
}

#[test]
fn a_slide_goes_no_further_than_a_walk_could_and_never_ends_on_a_pinch() {
    for mut stage in Stage::all(100) {
        let graph = VisibilityGraph::new(&stage.floor);
        for _ in 0..40 {
            let (from, start) = stage.point();
            let to = target(&mut stage, from);
            let Stage { mesh, query, floor, seed, .. } = &mut stage;
            let case = format!("{seed}: {from:?} to {to:?}");
            let ray = query.raycast(mesh, start, position(mesh, to)).unwrap().unwrap();
            let (stop, is_clear) = (plan(mesh, ray.end().position()), ray.hit.is_none());
            let slide = query.slide(mesh, start, position(mesh, to)).unwrap().unwrap();
            let end = check_trail(mesh, from, (slide.polygons, slide.end), &case);
            assert_eq!(slide.hit.is_none(), is_clear, "{case}");
            assert!(floor.fans(end).len() < 2, "{case}: on a pinch");
            let slack = if is_near_a_tip(mesh, slide.end, end) { 256.0 } else { 4.0 };
            let way = graph.shortest(floor, from, end).expect(&case);
            assert!(way <= from.distance(to) + slack, "{case}: {way}");
            let push = (to - from).as_dvec2().normalize_or_zero();
            assert!((end - stop).as_dvec2().dot(push) >= -slack, "{case}: it went back");
        }
    }
}

#[test]
fn pushing_into_touching_corners_never_gets_through() {
    let mesh = Scene::grid(&[vec![true, false], vec![false, true]], 4, 0.0).mesh();
    for push in [[0.25, 0.25], [0.3, 0.1], [0.1, 0.7]] {
        let (mut query, mut at) = (Query::new(), DVec3::new(0.5, 0.0, 0.5));
        for _ in 0..20 {
            let to = at + DVec3::new(push[0], 0.0, push[1]);
            at = query.slide(&mesh, at, to).unwrap().unwrap().end.position();
        }
        assert!(at.x <= 1.0 && at.z <= 1.0 && at.x + at.z > 1.99, "{at}");
    }
}

#[test]
fn a_slide_along_a_slanted_wall_keeps_its_speed() {
    for degrees in (1..360).step_by(7) {
        let mut mesh = open_floor(&lattice(255, 0.0), -4..4);
        let radians = f64::from(degrees).to_radians();
        let along = DVec2::new(libm::cos(radians), libm::sin(radians));
        let wall = Obstacle::wall(along * -900.0 + 37.0, along * 900.0 + 37.0, 20.0);
        mesh.add_obstacle(&wall).unwrap();
        for (speed, pressure) in [(2.0, 2.0), (-3.0, 1.0), (0.7, 1.5), (40.0, 40.0)] {
            let lift = |plan: DVec2| DVec3::new(plan.x, 0.0, plan.y);
            let push = lift(along * speed - along.perp() * pressure);
            let mut at = lift(along * -400.0 * f64::signum(speed) + along.perp() * 13.0 + 37.0);
            let (mut query, mut slow) = (Query::new(), 0);
            let frames = (800.0 / f64::abs(speed)) as usize;
            for _ in 0..frames {
                let next = query.slide(&mesh, at, at + push).unwrap().unwrap().end.position();
                let share = (next - at).dot(lift(along)) / speed;
                assert!(share > 0.0, "{degrees} degrees at {speed}: stuck at {at}");
                // Where the wall clips a tile's corner, the lattice turns a short piece of it.
                slow += usize::from((share - 1.0).abs() > 0.1);
                at = next;
            }
            let gone = (at - lift(DVec2::splat(37.0))).dot(lift(along)) * f64::signum(speed);
            assert!((gone - 400.0).abs() < 8.0, "{degrees} degrees at {speed}: {gone}");
            assert!(slow * 20 <= frames, "{degrees} degrees at {speed}: {slow} of {frames}");
        }
    }
}

#[test]
fn a_border_that_is_part_wall_is_slid_along() {
    let settings = lattice(16, 0.0);
    let tiles = [([0, 0], [0, 0, 16, 16]), ([1, 0], [0, 10, 16, 16])]
        .map(|(coord, bounds)| tile(&settings, coord, &[(Heights::level(0), &[bounds])]));
    let (mesh, mut query) = (Mesh::from_tiles(&settings, tiles).unwrap(), Query::new());
    let slide = query.slide(&mesh, [15.0, 0.0, 2.0], [18.0, 0.0, 5.0]).unwrap().unwrap();
    assert_eq!(slide.end.position(), DVec3::new(16.0, 0.0, 5.0));
    assert_eq!(slide.hit.unwrap().normal, -DVec3::X);
    let mut at = slide.end.position();
    for _ in 0..8 {
        at =
            query.slide(&mesh, at, at + DVec3::new(1.0, 0.0, 1.0)).unwrap().unwrap().end.position();
    }
    assert_eq!(at, DVec3::new(19.0, 0.0, 13.0));
}

#[test]
fn moves_keep_to_their_storey() {
    let (mut mesh, mut query) = (storeys(), Query::new());
    mesh.add_obstacle(&block([20.0, 0.0, 22.0, 16.0]).between(4.0, 5.0)).unwrap();
    let ray = query.raycast(&mesh, [4.0, 0.0, 4.0], [4.0, 4.0, 4.0]).unwrap().unwrap();
    assert_eq!((ray.end().position().y, ray.hit.unwrap().normal), (0.0, -DVec3::Y));
    assert_eq!(query.path(&mesh, [4.0, 0.0, 4.0], [4.0, 4.0, 4.0]).unwrap().path(), None);
    for (y, x) in [(0.0, 30.0), (4.0, 20.0)] {
        let slide = query.slide(&mesh, [4.0, y, 4.0], [30.0, 4.0 - y, 6.0]).unwrap().unwrap();
        assert_eq!(slide.end.position(), DVec3::new(x, y, 6.0));
    }
}

#[test]
fn a_ray_tells_an_unloaded_tile_from_a_wall() {
    let (mut mesh, mut query) = (storeys(), Query::new());
    mesh.remove_tile(TileCoord::new(1, 0));
    for (x, needs_tile) in [(20.0, true), (-5.0, false)] {
        let ray = query.raycast(&mesh, [4.0, 0.0, 4.0], [x, 0.0, 4.0]).unwrap().unwrap();
        assert_eq!(ray.hit.unwrap().needs_tile, needs_tile);
    }
    assert_eq!(query.slide(&mesh, [25.0, 0.0, 4.0], [4.0, 0.0, 4.0]), Ok(None));
    assert!(query.slide(&mesh, [4.0, 0.0, 4.0], [f64::NAN, 0.0, 4.0]).is_err());
}
