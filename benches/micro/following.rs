//! One frame of 1,000 followers, with all the searches that it needs. The throughput counts agents.

use criterion::{Criterion, Throughput};
use navtile::{DVec3, Follower, Guidance, Obstacle, Query};

use crate::levels::{self, Square};

const SQUARE: Square = Square { tiles: 12, tile_cells: 20, radius: 0.4 };
const AGENTS: usize = 1000;

/// In cells a frame: a run, at sixty frames a second.
const SPEED: f64 = 0.1;

pub fn bench(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("following");
    group.throughput(Throughput::Elements(AGENTS as u64));
    for case in ["walking", "chasing", "obstacle_each_frame"] {
        let (mut mesh, mut query) = (SQUARE.mesh(levels::rooms), Query::new());
        let mut rng = fastrand::Rng::with_seed(1);
        let mut spot = || query.random_point(&mesh, || rng.f64()).unwrap().unwrap().position();
        let spots = Vec::from_iter((0..4 * AGENTS).map(|_| spot()));
        let mut agents = Vec::from_iter(spots[..AGENTS].iter().map(|&at| (Follower::new(), at)));
        let crate_at = |at: DVec3| Obstacle::rotated_box([at.x, at.z], [0.5, 0.5], 0.0);
        let obstacle = mesh.add_obstacle(&crate_at(spots[0])).unwrap();
        let mut frame = || {
            if case == "obstacle_each_frame" {
                mesh.move_obstacle(obstacle, &crate_at(spots[rng.usize(..spots.len())])).unwrap();
            }
            for (follower, position) in &mut agents {
                let mut jitter = || DVec3::new(rng.f64() - 0.5, 0.0, rng.f64() - 0.5) * SPEED;
                if let Some(goal) = follower.goal().filter(|_| case == "chasing") {
                    follower.set_goal(&mesh, goal + jitter()).unwrap();
                }
                let guidance = follower.update(&mesh, &mut query, *position + jitter()).unwrap();
                *position = follower.location().unwrap().position();
                match guidance {
                    Guidance::Walk(corner) => *position = position.move_towards(corner, SPEED),
                    _ => follower.set_goal(&mesh, spots[rng.usize(..spots.len())]).unwrap(),
                }
            }
        };
        // Everyone's first search falls in these.
        (0..2).for_each(|_| frame());
        group.bench_function(case, |bencher| bencher.iter(&mut frame));
    }
}
