//! Checks the paths of any mesh against each other and against its rays, for meshes with storeys,
//! where no flat oracle applies.

use fastrand::Rng;
use navtile::{Mesh, Query};

/// Checks the paths between all pairs of `count` random points. They exist just within an island,
/// are as long both ways, and no way through a third point is shorter. A ray arrives at a point
/// just if the path to it is straight.
#[track_caller]
pub fn assert_paths_are_consistent(mesh: &Mesh, count: usize, seed: u64) {
    let (mut query, mut rng) = (Query::new(), Rng::with_seed(seed));
    let points = (0..count).map(|_| query.random_point(mesh, || rng.f64()).unwrap().unwrap());
    let points = Vec::from_iter(points);
    let mut lengths = vec![vec![f64::INFINITY; count]; count];
    let pairs = || (0..count).flat_map(|i| (0..count).map(move |j| (i, j)));
    let name = |i: usize, j: usize| {
        format!("seed {seed}: {} to {}", points[i].position(), points[j].position())
    };
    for (i, j) in pairs() {
        let (from, to) = (points[i], points[j]);
        let path = query.path(mesh, from, to).unwrap().path();
        let are_joined = mesh.island(from.polygon()) == mesh.island(to.polygon());
        assert_eq!(path.is_some(), are_joined, "{}", name(i, j));
        lengths[i][j] = path.map_or(f64::INFINITY, |path| path.length());
        let is_one_leg = path.is_some_and(|path| path.points().len() <= 2);
        let ray = query.raycast(mesh, from, to.position()).unwrap().unwrap();
        // A point on a step has two heights.
        let miss = ray.end().position().distance(to.position());
        let arrives = ray.hit.is_none() && miss <= mesh.settings().agent().climb + 1e-9;
        // A line exactly through a corner may count as a ray, and as a path of two legs.
        let direct = (to.position() - from.position()).with_y(0.0).length();
        assert!(!arrives || lengths[i][j] < direct + 1e-9, "{}: a clear ray", name(i, j));
        assert!(arrives || !is_one_leg, "{}: one leg, but {:?}", name(i, j), ray.hit);
    }
    for (i, j) in pairs() {
        let detours = (0..count).map(|k| lengths[i][k] + lengths[k][j]);
        let (length, least) = (lengths[i][j], detours.fold(lengths[j][i], f64::min));
        assert!(length <= least + 1e-9, "{}: {length}, but {least} is possible", name(i, j));
    }
}
