//! A world far from the origin behaves as one at it.

use fastrand::Rng;
use navtile::{DVec2, Fine, Heights, Mesh, Obstacle, PathOptions, Query, TileCoord};
use navtile_testing::oracle::Floor;
use navtile_testing::scene::*;

/// Each polygon's corners, measured from `origin`.
fn polygons(mesh: &Mesh, origin: Fine) -> Vec<Vec<Fine>> {
    let shifted = |corners: &[Fine]| corners.iter().map(|&corner| corner - origin).collect();
    let mut polygons: Vec<_> = Floor::of(mesh).polygons.iter().map(|p| shifted(&p.0)).collect();
    polygons.sort();
    polygons
}

#[test]
fn a_shift_by_a_million_tiles_changes_nothing() {
    for seed in 0..40 {
        let mut rng = Rng::with_seed(seed);
        let [x, z] = [[1, 1], [-1, 1], [1, -1], [-1, -1]][seed as usize % 4].map(|s| s * 1_000_000);
        let shift = DVec2::new(x.into(), z.into()) * 7.5;
        let mut far = Scene::outlines(&mut rng.clone(), shift).mesh();
        let scene = Scene::outlines(&mut rng, DVec2::ZERO);
        let mut near = scene.mesh();
        let (zero, origin) = (Fine::default(), far.settings().origin(TileCoord::new(x, z)));
        assert_eq!(polygons(&far, origin), polygons(&near, zero), "seed {seed}, as baked");
        for shape in scene.scatter(&mut near, 10, &mut rng) {
            far.add_obstacle(&shape.obstacle_at(shift)).unwrap();
        }
        assert_eq!(polygons(&far, origin), polygons(&near, zero), "seed {seed}, as carved");

        let floor = Floor::of(&near);
        for _ in 0..30 {
            let [from, to] = [(); 2].map(|()| point_on(&floor, near.settings(), &mut rng));
            let spot = near.settings().to_fine(scene.spot(&mut rng)).unwrap();
            let answers = |mesh: &Mesh, origin: Fine| {
                let (place, back) = (|p| position(mesh, p + origin), |p| plan(mesh, p) - origin);
                let (verdict, path) = ask(mesh, place(from), place(to));
                let path = path.map(|path| {
                    (path.length(), path.points().iter().copied().map(back).collect::<Vec<_>>())
                });
                let nearest = mesh.nearest(place(spot), 7.5).unwrap();
                (verdict, path, nearest.map(|found| back(found.position())))
            };
            assert_eq!(answers(&far, origin), answers(&near, zero), "seed {seed}");
        }
    }
}

#[test]
fn all_of_the_outermost_tiles_can_be_walked() {
    let settings = lattice(8, 0.0);
    for end in [-TileCoord::LIMIT, TileCoord::LIMIT] {
        let floor = tile(&settings, [end, end], &[(Heights::level(0), &[[0, 0, 8, 8]])]);
        let mut mesh = Mesh::from_tiles(&settings, [floor]).unwrap();
        let [low, high] = [0.0, 8.0].map(|offset| 8.0 * f64::from(end) + offset);
        mesh.add_obstacle(&Obstacle::circle([low + 4.0; 2], 1.0)).unwrap();
        let (ends, mut query) = ([[low, 0.0, low], [high, 0.0, high]], Query::new());
        let eased = PathOptions { clearance: 0.5, ..PathOptions::default() };
        let path = query.path_with(&mesh, ends[0], [ends[1]], &eased).unwrap().path().unwrap();
        let points = path.points();
        assert!(points.len() > 2 && [points[0], points[points.len() - 1]] == ends.map(Into::into));
    }
}
