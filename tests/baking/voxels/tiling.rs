//! At one voxel size, the tile size must not decide what can be reached.

use fastrand::Rng;
use navtile::{BakeOptions, Query};
use navtile_testing::bake::bake_mesh;
use navtile_testing::scene::Soup;

#[test]
fn the_same_places_are_joined_at_every_tile_size() {
    const VOXEL: f64 = 0.125;
    let (mut compared, mut faults) = (0, Vec::new());
    for seed in 0..20 {
        let mut rng = Rng::with_seed(seed);
        let soup = Soup::random(&mut rng).turned(7.0 * rng.f64());
        let [first, others @ ..] = [120.0, 17.0, 48.0].map(|voxels| {
            let (voxel, tile_size) = (Some(VOXEL), Some(VOXEL * voxels));
            bake_mesh(soup.level(), &BakeOptions { voxel, tile_size, ..BakeOptions::default() })
        });
        let mut query = Query::new();
        let points = (0..150).map(|_| query.random_point(&first, || rng.f64()).unwrap().unwrap());
        let points = Vec::from_iter(points);
        for other in &others {
            // Walls are simplified tile by tile, so a point beside one may be on one mesh only.
            let islands = Vec::from_iter(points.iter().filter_map(|point| {
                let same = other.nearest(point.position(), VOXEL).unwrap()?;
                let islands = [first.island(point.polygon()), other.island(same.polygon())];
                Some((point.position(), islands.map(Result::unwrap)))
            }));
            compared += islands.len();
            let mut pairs = islands.iter().flat_map(|a| islands.iter().map(move |b| (a, b)));
            let fault = pairs.find(|((_, a), (_, b))| (a[0] == b[0]) != (a[1] == b[1]));
            faults.extend(fault.map(|(a, b)| (seed, other.settings().tile_size(), a.0, b.0)));
        }
    }
    assert!(faults.is_empty() && compared > 5000, "{compared} points: {faults:?}");
}
