//! Walls, polygons and random points round a point.

use std::collections::HashSet;

use fastrand::Rng;
use navtile::{Area, DVec3, Fine, Heights, Mesh, Obstacle, Query, TileBuilder, Vertex};
use navtile_testing::oracle::visibility::VisibilityGraph;
use navtile_testing::oracle::{Convex, Floor, segment_distance, sides};
use navtile_testing::scene::{block, lattice, open_floor, plan, position, rectangle, tile};

use crate::stage::{Stage, storeys};

fn distance(point: Fine, a: Fine, b: Fine) -> f64 {
    segment_distance(point.as_dvec2(), a.as_dvec2(), b.as_dvec2())
}

/// The polygons that are joined to those of `start` by common stretches of edge that are open.
fn spread(floor: &Floor, start: Fine, is_open: impl Fn(Fine, Fine) -> bool) -> Vec<usize> {
    let all = &floor.polygons;
    let joins = |a: &Convex, b: &Convex| {
        let common = || a.0.iter().chain(&b.0).filter(|&&at| a.contains(at) && b.contains(at));
        a.adjoins(b) && is_open(*common().min().unwrap(), *common().max().unwrap())
    };
    let mut found = Vec::from_iter((0..all.len()).filter(|&i| all[i].contains(start)));
    let mut done = 0;
    while let Some(&here) = found.get(done) {
        let is_next = |i: &usize| !found.contains(i) && joins(&all[*i], &all[here]);
        let next = Vec::from_iter((0..all.len()).filter(is_next));
        found.extend(next);
        done += 1;
    }
    found
}

#[test]
fn a_circle_has_the_polygons_and_walls_that_the_floor_leads_to() {
    for mut stage in Stage::all(80) {
        for _ in 0..12 {
            let (centre, at) = stage.point();
            let radius = stage.mesh.settings().tile_size() * stage.rng.f64();
            let (reach, unit) = (stage.fine(radius), stage.fine(1.0));
            let Stage { mesh, query, floor, ids, seed, rng, .. } = &mut stage;
            let case = format!("{seed}: {radius} round {at}");
            let expected = spread(floor, centre, |a, b| distance(centre, a, b) <= reach);
            let found = query.polygons_around(mesh, at, radius).unwrap();
            assert_eq!(found.len(), expected.len(), "{case}");
            assert!(expected.iter().all(|&i| found.contains(&ids[i])), "{case}");

            let walls = query.walls(mesh, at, radius).unwrap().iter();
            let walls = Vec::from_iter(walls.map(|it| [it.from, it.to].map(|p| plan(mesh, p))));
            let is_part = |[a, b]: [Fine; 2], from: Fine, to: Fine| {
                distance(from, a, b) + distance(to, a, b) < 1e-6
                    && (b - a).as_dvec2().dot((to - from).as_dvec2()) > 0.0
            };
            for wall in floor.walls.iter().filter(|it| distance(centre, it.from, it.to) <= reach) {
                let mut edges = expected.iter().flat_map(|&i| sides(&floor.polygons[i].0));
                let is_due = edges.any(|(a, b)| is_part([a, b], wall.from, wall.to));
                assert_eq!(
                    walls.iter().any(|&it| is_part(it, wall.from, wall.to)),
                    is_due,
                    "{case}"
                );
            }
            for &[a, b] in &walls {
                let parts = floor.walls.iter().filter(|it| is_part([a, b], it.from, it.to));
                let length: f64 = parts.map(|it| it.from.distance(it.to)).sum();
                assert!((length - a.distance(b)).abs() < 1e-6, "{case}: no wall");
                assert!(distance(centre, a, b) <= reach, "{case}");
            }

            let least = floor.walls.iter().map(|it| distance(centre, it.from, it.to));
            let least = least.fold(f64::MAX, f64::min);
            let nearest = query.nearest_wall(mesh, at, radius).unwrap();
            assert_eq!(nearest.is_some(), least <= reach, "{case}");
            if let Some(wall) = nearest {
                assert!((wall.distance * unit - least).abs() < 1e-6, "{case}");
                let back = wall.position + wall.normal * wall.distance;
                assert!(back.distance(at) * unit < 2.0, "{case}");
            }

            let drawn = query.random_point_around(mesh, at, radius, || rng.f64()).unwrap();
            let drawn = plan(mesh, drawn.unwrap().position());
            assert!(drawn.distance(centre) <= reach, "{case}");
            assert!(expected.iter().any(|&i| floor.polygons[i].contains(drawn)), "{case}");
        }
    }
}

#[test]
fn a_circle_spreads_in_order_over_hundreds_of_polygons_round_one_of_hundreds_of_edges() {
    // A comb: one long polygon, with a tooth under each step of its length.
    let (settings, mut builder) = (lattice(255, 0.0), TileBuilder::default());
    builder.begin(&settings, [0, 0].into());
    builder.add_layer(Heights::level(0));
    let spine = (10..=210).map(|x| [x, 50]).chain([[210, 90], [10, 90]]);
    builder.add_polygon(Area::GROUND, &Vec::from_iter(spine.map(|[x, z]| Vertex::new(x, z))));
    for x in 10..210 {
        let tooth = rectangle([x, 10, x + 1, 50]);
        builder.add_polygon(Area::GROUND, &tooth.map(|[x, z]| Vertex::new(x, z)));
    }
    let mesh = Mesh::from_tiles_without_index(&settings, [builder.finish().unwrap()]).unwrap();
    let (mut query, mut rng) = (Query::new(), Rng::with_seed(1));
    for _ in 0..100 {
        let [x, z] = [rng.u32(41..840), rng.u32(41..360)].map(|it| f64::from(it) / 4.0);
        let (at, radius) = (DVec3::new(x, 0.0, z), 150.0 * rng.f64());
        // The whole floor is convex, so a straight line leads to each polygon's box.
        let gap = |id| {
            let corners = Vec::from_iter(mesh.corners(id).unwrap());
            let low = corners.iter().copied().fold(DVec3::MAX, DVec3::min);
            at.distance(at.clamp(low, corners.into_iter().fold(DVec3::MIN, DVec3::max)))
        };
        let expected = mesh.polygon_ids([0, 0].into()).map(gap).filter(|&it| it <= radius);
        let mut expected = Vec::from_iter(expected);
        expected.sort_by(f64::total_cmp);
        let found = query.polygons_around(&mesh, at, radius).unwrap();
        assert_eq!(Vec::from_iter(found.iter().copied().map(gap)), expected, "{radius} round {at}");
        assert_eq!(HashSet::<_>::from_iter(found).len(), found.len());

        let least = (x - 10.0).min(210.0 - x).min(z - 10.0).min(90.0 - z);
        let wall = query.nearest_wall(&mesh, at, radius).unwrap();
        assert_eq!(wall.is_some(), least <= radius, "{radius} round {at}");
        assert!(wall.is_none_or(|it| (it.distance - least).abs() < 1e-9), "{radius} round {at}");
    }
}

#[test]
fn a_box_has_the_polygons_that_touch_it() {
    for mut stage in Stage::all(60) {
        for _ in 0..20 {
            let [(a, from), (b, to)] = [stage.point(), stage.point()];
            let (low, high) = (a.lower(b), a.upper(b));
            let ring = rectangle([low.x, low.z, high.x, high.z]).map(|[x, z]| Fine::new(x, z));
            let touches = |polygon: &Convex| {
                sides(&ring).any(|(a, b)| polygon.clip(a, b).is_some())
                    || polygon.0[0].upper(low).lower(high) == polygon.0[0]
            };
            let pairs = stage.floor.polygons.iter().zip(&stage.ids);
            let expected: HashSet<_> = pairs.filter(|it| touches(it.0)).map(|it| it.1).collect();
            let found = stage.query.polygons_in_box(&stage.mesh, from, to).unwrap();
            assert_eq!(found.len(), expected.len(), "{}: {from} to {to}", stage.seed);
            assert_eq!(HashSet::from_iter(found), expected);
        }
    }
}

#[test]
fn the_closest_point_of_a_polygon_is_on_it() {
    for mut stage in Stage::all(30) {
        let (point, at) = stage.point();
        for (polygon, &id) in stage.floor.polygons.iter().zip(&stage.ids) {
            let found = plan(&stage.mesh, stage.mesh.closest_on(id, at).unwrap().position());
            assert!(polygon.contains(found));
            assert!(found.distance(point) < polygon.distance(point) + 128.0, "{}", stage.seed);
        }
    }
}

#[test]
fn each_reachable_polygon_has_the_cost_of_its_nearest_point() {
    for mut stage in Stage::all(30) {
        let (graph, (from, at)) = (VisibilityGraph::new(&stage.floor), stage.point());
        let limit = stage.mesh.settings().tile_size() * 3.0 * stage.rng.f64();
        let (unit, Stage { mesh, query, floor, ids, seed, .. }) = (stage.fine(1.0), &mut stage);
        let reached = query.reachable(mesh, at, limit).unwrap().to_vec();
        assert!(reached.is_sorted_by_key(|it| it.cost));
        for (index, (polygon, id)) in floor.polygons.iter().zip(ids).enumerate() {
            // The library's paths, which other tests hold against the graph, find the best notch.
            let notches = sides(&polygon.0).flat_map(|(a, b)| {
                let part = Fine::new((b.x - a.x) / 256, (b.z - a.z) / 256);
                (0..=16)
                    .map(move |i| (i * 16).clamp(1, 255))
                    .map(move |i| a + Fine::new(part.x * i, part.z * i))
            });
            let lengths = notches.chain(polygon.contains(from).then_some(from)).filter_map(|to| {
                Some((query.path(mesh, at, position(mesh, to)).unwrap().path()?.length(), to))
            });
            let best = lengths.min_by(|a, b| a.0.total_cmp(&b.0));
            let cost = best.map_or(f64::INFINITY, |(length, to)| match index % 8 {
                0 => graph.shortest(floor, from, to).unwrap() / unit,
                _ => length,
            });
            let gap = sides(&polygon.0).map(|(a, b)| a.distance(b)).fold(0.0, f64::max) / 30.0;
            match reached.iter().find(|it| it.polygon == *id) {
                Some(it) => assert!(
                    it.cost <= limit && (cost - gap / unit..cost + 1e-9).contains(&it.cost),
                    "{seed}: {} for {cost} from {at} to {polygon:?}",
                    it.cost
                ),
                None => assert!(cost > limit, "{seed}: {polygon:?} is {cost} from {at}"),
            }
        }
    }
}

#[test]
fn random_points_are_uniform_by_area() {
    for mut stage in Stage::all(12) {
        let Stage { mesh, query, floor, ids, rng, seed, .. } = &mut stage;
        let fan = |ring: &[Fine]| -> f64 {
            sides(ring).map(|(a, b)| a.as_dvec2().perp_dot(b.as_dvec2())).sum()
        };
        let areas = Vec::from_iter(floor.polygons.iter().map(|polygon| fan(&polygon.0)));
        let mut counts = vec![0.0; ids.len()];
        for _ in 0..5000 {
            let drawn = query.random_point(mesh, || rng.f64()).unwrap().unwrap();
            let index = ids.iter().position(|&id| id == drawn.polygon()).expect("it is allowed");
            assert!(floor.polygons[index].contains(plan(mesh, drawn.position())));
            counts[index] += 1.0;
        }
        for (area, count) in areas.iter().zip(counts) {
            let due = 5000.0 * area / areas.iter().sum::<f64>();
            assert!((count - due).abs() < 5.0 * due.sqrt() + 3.0, "{seed}: {count} for {due}");
        }
    }
}

#[test]
fn random_points_fill_a_small_circle_on_a_huge_polygon_evenly() {
    let (mesh, centre) = (open_floor(&lattice(255, 0.0), 0..1), DVec3::new(100.0, 0.0, 70.0));
    let (mut query, mut rng, mut counts) = (Query::new(), Rng::with_seed(1), [0; 8]);
    for _ in 0..8000 {
        let drawn = query.random_point_around(&mesh, centre, 10.0, || rng.f64()).unwrap();
        let offset = drawn.unwrap().position() - centre;
        assert!(offset.length() <= 10.0);
        let halves = [offset.x > 0.0, offset.z > 0.0, offset.length_squared() > 50.0];
        counts[halves.iter().fold(0, |index, &half| 2 * index + usize::from(half))] += 1;
    }
    assert!(counts.iter().all(|count| (880..1120).contains(count)), "{counts:?}");
    assert!(query.random_point(&mesh, || f64::NAN).is_err());
    assert!(query.random_point_around(&mesh, centre, -1.0, || 0.5).is_err());
}

#[test]
fn random_points_follow_edits_as_those_of_a_new_query_do() {
    let (mut mesh, mut query) = (open_floor(&lattice(20, 0.0), 0..3), Query::new());
    let mut rng = Rng::with_seed(1);
    for round in 0..12 {
        let [x, z] = [rng.f64(), rng.f64()].map(|share| 50.0 * share);
        mesh.add_obstacle(&block([x, z, x + 9.0, z + 9.0])).unwrap();
        if round % 4 == 3 {
            mesh.remove_tile([round / 4, 1].into()).unwrap();
        }
        for share in (0..50).map(|k| f64::from(k) / 50.0) {
            let fresh = Query::new().random_point(&mesh, || share);
            assert_eq!(query.random_point(&mesh, || share), fresh, "{round}");
        }
    }
}

#[test]
fn random_points_fill_a_thin_diagonal_strip_evenly() {
    let (mut mesh, mut query) = (open_floor(&lattice(200, 0.0), 0..1), Query::new());
    for side in [-1.0, 1.0] {
        let corners =
            [[-50.0, -50.0], [250.0, 250.0], [100.0 - 300.0 * side, 100.0 + 300.0 * side]];
        mesh.add_obstacle(&Obstacle::polygon(corners.map(|[x, z]| [x, z + 5.0 * side]))).unwrap();
    }
    let (mut rng, mut counts) = (Rng::with_seed(1), [0; 4]);
    for _ in 0..4000 {
        let drawn = query.random_point_around(&mesh, [100.0, 0.0, 100.0], 80.0, || rng.f64());
        let at = drawn.unwrap().unwrap().position();
        assert!((at.x - at.z).abs() < 5.0, "{at}");
        let along = (at.x + at.z - 200.0) / 2.0_f64.sqrt();
        counts[((along + 80.0) / 40.0) as usize] += 1;
    }
    assert!(counts.iter().all(|count| (880..1120).contains(count)), "{counts:?}");
}

#[test]
fn surroundings_keep_to_their_storey() {
    let (mut mesh, mut query) = (storeys(), Query::new());
    mesh.add_obstacle(&block([10.0, 6.0, 12.0, 10.0]).between(4.0, 5.0)).unwrap();
    for (y, distance) in [(0.0, 8.0), (4.0, 2.0)] {
        let wall = query.nearest_wall(&mesh, [14.0, y, 8.0], f64::INFINITY).unwrap().unwrap();
        assert_eq!((wall.distance, wall.position.y), (distance, y));
    }
    assert_eq!(query.polygons_around(&mesh, [14.0, 0.0, 8.0], 99.0).unwrap().len(), 2);
    assert_eq!(query.reachable(&mesh, [14.0, 0.0, 8.0], f64::INFINITY).unwrap().len(), 2);
    assert_eq!(query.polygons_in_box(&mesh, [0.0, -1.0, 0.0], [40.0, 3.0, 9.0]).unwrap().len(), 2);
}

#[test]
fn a_step_too_high_along_part_of_a_seam_is_a_wall_there() {
    let (settings, whole) = (lattice(16, 0.0), [[0, 0, 16, 16]]);
    let tiles = [(0, Heights::level(0)), (1, Heights::plane(16, 0, 0, 16))]
        .map(|(x, heights)| tile(&settings, [x, 0], &[(heights, &whole)]));
    let (mesh, mut query) = (Mesh::from_tiles(&settings, tiles).unwrap(), Query::new());
    let walls = query.walls(&mesh, [15.0, 0.0, 8.0], 2.0).unwrap();
    let ends =
        Vec::from_iter(walls.iter().map(|wall| [wall.from, wall.to].map(|at| at.to_array())));
    assert_eq!(ends, [[[16.0, 0.0, 4.0], [16.0, 0.0, 16.0]]]);
}

#[test]
fn a_convex_shape_has_the_polygons_that_the_floor_leads_to_within_it() {
    for mut stage in Stage::all(40) {
        let [(a, from), (b, second), (c, third)] = [(); 3].map(|()| stage.point());
        let turn = (b - a).as_dvec2().perp_dot((c - a).as_dvec2());
        let shape = Convex(if turn > 0.0 { vec![a, b, c] } else { vec![a, c, b] });
        let Stage { mesh, query, floor, ids, seed, .. } = &mut stage;
        let expected = spread(floor, a, |from, to| shape.clip(from, to).is_some());
        let found = query.polygons_within(mesh, from, &[from, second, third]).unwrap();
        let expected = HashSet::<_>::from_iter(expected.iter().map(|&i| &ids[i]));
        assert!(turn == 0.0 || HashSet::from_iter(found) == expected, "{seed}");
        assert!(query.polygons_within(mesh, from, &[from.to_array(); 33]).is_err());
    }
}
