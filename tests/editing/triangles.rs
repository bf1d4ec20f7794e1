//! A triangle carved from a triangle, for every pair on a lattice of four by four points.
//!
//! That holds every way to meet: at corners, along whole or partial edges, one inside the other,
//! and crossing in up to six points.

use navtile::{Area, DVec2, Heights, Mesh, Obstacle, Settings, Tile, TileBuilder, Vertex};
use navtile_testing::oracle::{Convex, sides};
use navtile_testing::scene::lattice;

/// Counter-clockwise corners, each coordinate from 0 to 3.
type Triangle = [[u8; 2]; 3];

fn all_triangles() -> Vec<Triangle> {
    let point = |i: u16| [(i % 4) as u8, (i / 4 % 4) as u8];
    let triples = (0..16 * 16 * 16).map(|i| [point(i), point(i / 16), point(i / 256)]);
    triples.filter(|t| t[0] < t[1] && t[0] < t[2] && area(&scaled(t, 1)) > 0.0).collect()
}

/// Whether it is the first of its mirror images and quarter turns.
fn leads_its_symmetries(triangle: &Triangle) -> bool {
    let image = |symmetry: u8| {
        let flip = |value: u8, bit: u8| if symmetry & bit == 0 { value } else { 3 - value };
        let mut corners = triangle.map(|[x, z]| [flip(x, 1), flip(z, 2)]);
        if symmetry & 4 != 0 {
            corners = corners.map(|[x, z]| [z, x]);
        }
        corners.sort();
        corners
    };
    (1..8).all(|symmetry| image(0) <= image(symmetry))
}

fn scaled(triangle: &Triangle, scale: u8) -> [DVec2; 3] {
    triangle.map(|[x, z]| DVec2::new(x.into(), z.into()) * f64::from(scale))
}

fn area(ring: &[DVec2]) -> f64 {
    sides(ring).map(|(a, b)| a.perp_dot(b)).sum::<f64>() / 2.0
}

/// How far `point` is inside the nearest side's line; negative outside.
fn depth(ring: &[DVec2], point: DVec2) -> f64 {
    sides(ring).map(|(a, b)| (b - a).normalize().perp_dot(point - a)).fold(f64::MAX, f64::min)
}

/// The area common to two convex rings.
fn overlap(ring: &[DVec2], window: &[DVec2]) -> f64 {
    let inside = sides(window).fold(ring.to_vec(), |ring, (c, d)| {
        let mut kept = Vec::new();
        for (a, b) in sides(&ring) {
            let [at_a, at_b] = [a, b].map(|point| (d - c).perp_dot(point - c));
            kept.extend((at_a >= 0.0).then_some(a));
            kept.extend((at_a * at_b < 0.0).then(|| a.lerp(b, at_a / (at_a - at_b))));
        }
        kept
    });
    area(&inside)
}

fn floor_tile(settings: &Settings, triangle: &Triangle, scale: u8) -> Tile {
    let mut builder = TileBuilder::default();
    builder.begin(settings, [0, 0].into());
    builder.add_layer(Heights::level(0));
    builder.add_polygon(Area::GROUND, &triangle.map(|[x, z]| Vertex::new(x * scale, z * scale)));
    builder.finish().unwrap()
}

/// Asserts that `tile` is `floor` less `hole`, give or take rounding, and holds none of `hole`.
fn assert_difference(tile: &Tile, floor: &[DVec2; 3], hole: &[DVec2; 3]) {
    tile.verify().unwrap_or_else(|error| panic!("{floor:?} less {hole:?}: {error}"));
    let settings = tile.settings();
    let polygons: Vec<Convex> = Convex::all_of(tile).collect();
    for polygon in &polygons {
        let ring: Vec<DVec2> = polygon.0.iter().map(|&corner| settings.to_world(corner)).collect();
        assert!(overlap(&ring, hole) < 1e-6, "{floor:?} less {hole:?} keeps {ring:?}");
        let strays = ring.iter().any(|&corner| depth(floor, corner) < -1e-9);
        assert!(!strays, "{floor:?} less {hole:?} gains {ring:?}");
    }
    // The probes are spread over the floor, and keep off its sides.
    for (i, j) in (0..8).flat_map(|i| (0..8 - i).map(move |j| (i, j))) {
        let [u, v] = [i, j].map(|share| (f64::from(share) + 0.33) / 8.0);
        let probe = floor[0] + (floor[1] - floor[0]) * u + (floor[2] - floor[0]) * v;
        // A wall bends only inward, by under a step along each axis.
        if depth(floor, probe) > 1.42 && depth(hole, probe) < -2.5 {
            let point = settings.to_fine(probe).unwrap();
            let kept = polygons.iter().any(|polygon| polygon.contains(point));
            assert!(kept, "{floor:?} less {hole:?} loses {probe}");
        }
    }
}

/// The lattice's points lie `scale` steps apart, and its outer ones on the tile's borders.
fn carve_every_pair(scale: u8) {
    let (settings, triangles) = (lattice(3 * scale, 0.0), all_triangles());
    assert_eq!(triangles.len(), 516);
    for floor in triangles.iter().filter(|triangle| leads_its_symmetries(triangle)) {
        let baked = floor_tile(&settings, floor, scale);
        let mut mesh = Mesh::from_tiles(&settings, [baked.clone()]).unwrap();
        let floor = scaled(floor, scale);
        for hole in triangles.iter().map(|hole| scaled(hole, scale)) {
            let id = mesh.add_obstacle(&Obstacle::polygon(hole)).unwrap();
            assert_difference(mesh.tile(baked.coord()).unwrap(), &floor, &hole);
            mesh.remove_obstacle(id).unwrap();
            assert_eq!(mesh.tile(baked.coord()), Some(&baked), "after {hole:?}");
        }
    }
}

#[test]
fn a_triangle_is_carved_from_a_triangle_in_every_way_that_they_meet() {
    carve_every_pair(80);
}

#[test]
fn a_triangle_is_carved_from_a_triangle_a_few_steps_wide() {
    carve_every_pair(2);
}
