//! A door's change of state against an obstacle edit, on Aurora with more and more doors.

use navtile::{DoorState, Mesh, Obstacle, Query};

use crate::aurora::{aurora, place};
use crate::{percentile, time, verdict};

/// Each sample times this many changes together, since one takes little longer than the clock does.
const CHANGES: usize = 200;
const SAMPLES: usize = 25;

pub fn run() {
    let (plain, rng) = (aurora(), &mut fastrand::Rng::with_seed(1));
    // The edits are timed on a mesh with no doors, where they are quickest.
    let edit = obstacle_edit(plain.clone(), rng);
    for count in [100, 5_000, 50_000] {
        let mut mesh = plain.clone();
        let mut doors = Vec::from_iter((0..count).map(|_| {
            let at = place(&plain, rng);
            let leaf = Obstacle::rotated_box([at.x, at.z], [0.5, 0.1], 7.0 * rng.f64());
            (mesh.add_door(&leaf, DoorState::Open).unwrap(), DoorState::Open, at)
        }));
        let mut samples = Vec::from_iter((0..SAMPLES).map(|_| {
            let changes = [(); CHANGES].map(|()| {
                let (id, state, _) = &mut doors[rng.usize(..count)];
                *state = if *state == DoorState::Open { DoorState::Shut } else { DoorState::Open };
                (*id, *state)
            });
            let apply = || changes.iter().for_each(|it| mesh.set_door(it.0, it.1).unwrap());
            time(apply).1 / CHANGES as f64
        }));
        for &(_, _, at) in doors.iter().filter(|it| it.1 == DoorState::Shut).take(100) {
            assert!(Query::new().floor_beneath(&mesh, at).unwrap().is_none());
        }
        let change = percentile(&mut samples, 50);
        println!(
            "{count} doors: a change of state {change:.3} µs, an obstacle edit {edit:.1} µs, \
             ratio {:.3} (under 0.1: {})",
            change / edit,
            verdict(change < edit / 10.0)
        );
    }
}

/// The median time to add or remove one small obstacle, in microseconds.
fn obstacle_edit(mut mesh: Mesh, rng: &mut fastrand::Rng) -> f64 {
    let mut samples = Vec::new();
    for _ in 0..1000 {
        let at = place(&mesh, rng);
        let barrel = Obstacle::circle([at.x, at.z], 0.5);
        let (id, adding) = time(|| mesh.add_obstacle(&barrel).unwrap());
        samples.extend([adding, time(|| mesh.remove_obstacle(id).unwrap()).1]);
    }
    percentile(&mut samples, 50)
}
