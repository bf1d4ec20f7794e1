//! Batches and instances on Aurora, a map of 1,024 by 768 cells, in tiles of 30.

use navtile::{BakeOptions, DVec3, Filter, Mesh, Obstacle, Outcome, Path, Query};
use navtile_testing::bake::bake_mesh;

use crate::{megabytes, percentile, read_level, time, verdict, weigh};

pub fn aurora() -> Mesh {
    bake_mesh(read_level("grid/Aurora.map"), &BakeOptions::default())
}

/// A random point on the floor.
pub fn place(mesh: &Mesh, rng: &mut fastrand::Rng) -> DVec3 {
    let mut tries = std::iter::repeat_with(|| [rng.f64() * 1024.0, 0.0, rng.f64() * 768.0]);
    tries.find_map(|at| mesh.locate(at).unwrap()).unwrap().position()
}

pub fn batch() {
    let (mesh, mut query, rng) = (aurora(), Query::new(), &mut fastrand::Rng::with_seed(1));
    let pairs = Vec::from_iter((0..500).map(|_| (place(&mesh, rng), place(&mesh, rng))));
    let pools = [1, 2].map(|n| rayon::ThreadPoolBuilder::new().num_threads(n).build().unwrap());
    let length = |outcome: Outcome| outcome.path().map(Path::length);
    let singly = pairs.iter().map(|&(from, to)| query.path(&mesh, from, to).map(length));
    let singly = Vec::from_iter(singly);
    assert!(singly.iter().flatten().flatten().count() > pairs.len() / 2);
    let mut samples = [Vec::new(), Vec::new()];
    for side in (0..10).map(|round| round % 2) {
        let batch = || mesh.paths(&pairs, &Filter::new(), length);
        let (found, micros) = time(|| pools[side].install(batch));
        assert_eq!(found, singly);
        samples[side].push(micros / 1e3);
    }
    let [one, two] = samples.map(|mut samples| percentile(&mut samples, 50));
    let (count, ratio, verdict) = (pairs.len(), one / two, verdict(one >= 1.7 * two));
    println!("  {count} paths, median: {one:.1} ms on one thread, {two:.1} ms on two");
    println!("  {ratio:.2} times as fast (at least 1.7: {verdict})");
}

pub fn instances() {
    let (mesh, whole, _) = weigh(aurora);
    let (digest, mut rng) = (mesh.digest(), fastrand::Rng::with_seed(1));
    println!("  the map: {} tiles in {}", mesh.stats().tiles, megabytes(whole));
    for obstacles in [0, 1, 10] {
        let mut instance = || {
            let mut instance = mesh.clone();
            for _ in 0..obstacles {
                let DVec3 { x, z, .. } = place(&mesh, &mut rng);
                let shape = Obstacle::rotated_box([x, z], [1.5, 1.0], rng.f64());
                instance.add_obstacle(&shape).unwrap();
            }
            assert!(instance.island_count() > 0);
            instance
        };
        let (mut all, bytes, _) = weigh(|| Vec::from_iter((0..100).map(|_| instance())));
        let before = crate::HEAP.current_usage();
        all.iter_mut().for_each(Mesh::shrink);
        let shrunk = bytes - (before - crate::HEAP.current_usage());
        println!(
            "  100 instances, {obstacles} obstacles each: {bytes} bytes, {shrunk} once shrunk"
        );
        assert!(all.iter().all(|it| (it.digest() == digest) == (obstacles == 0)));
    }
    assert_eq!(mesh.digest(), digest);
}
