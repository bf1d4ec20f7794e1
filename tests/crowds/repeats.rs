//! The same calls give the same bits: in a clone, and on any number of threads.

use navtile::*;
use navtile_testing::crowd::{Arena, RADIUS};

use crate::yard::{DT, at};

/// Half of the agents have goals of their own, and the others share one.
fn crowd_in(count: usize, search_budget: usize) -> (Mesh, Crowd) {
    let arena = Arena::roam(count, &mut fastrand::Rng::with_seed(1));
    let (mut mesh, mut crowd) = (
        arena.bake(RADIUS),
        Crowd::with_options(&CrowdOptions { search_budget, search_budget_per_agent: 0 }),
    );
    mesh.add_off_mesh_link(&OffMeshLink {
        cost: Some(1.0),
        ..OffMeshLink::new(at(9.0, 9.0), at(19.0, 19.0))
    })
    .unwrap();
    for (number, trip) in arena.trips.iter().enumerate() {
        let id = crowd
            .add_agent(&mesh, at(trip.start.x, trip.start.y), &AgentOptions::default())
            .unwrap();
        let goal = if number % 2 == 0 { at(trip.goal.x, trip.goal.y) } else { at(20.0, 20.0) };
        crowd.set_goal(&mesh, id, goal).unwrap();
    }
    (mesh, crowd)
}

/// Steps through `frames` while a building moves, and gives all that the crowd has told.
fn play(mesh: &mut Mesh, crowd: &mut Crowd, frames: std::ops::Range<u32>) -> Vec<String> {
    let told = frames.map(|frame| {
        if frame % 10 == 5 {
            let old = mesh.obstacles().next().map(|(id, _)| id);
            old.into_iter().for_each(|id| mesh.remove_obstacle(id).unwrap());
            mesh.add_obstacle(&Obstacle::circle([10.0, 0.4 * f64::from(frame)], 2.0)).unwrap();
        }
        crowd.step(mesh, DT).unwrap();
        format!("{:?} {}", crowd.events(), crowd.queued())
    });
    let mut told = Vec::from_iter(told);
    told.extend(crowd.agents().map(|agent| format!("{agent:?}")));
    told
}

#[test]
fn a_clone_goes_on_as_the_original_does_even_in_the_middle_of_a_search() {
    let (mut mesh, mut crowd) = crowd_in(250, 300);
    for start in [0, 20, 40] {
        play(&mut mesh, &mut crowd, start..start + 3);
        assert!(crowd.queued() > 0);
        let (mut saved_mesh, mut saved) = (mesh.clone(), crowd.clone());
        let frames = start + 3..start + 20;
        assert_eq!(
            play(&mut mesh, &mut crowd, frames.clone()),
            play(&mut saved_mesh, &mut saved, frames)
        );
    }
}

#[test]
fn the_number_of_threads_does_not_show() {
    let (mesh, crowd) = crowd_in(2500, 100_000);
    let [one, three] = [1, 3].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| play(&mut mesh.clone(), &mut crowd.clone(), 0..60))
    });
    assert!(one == three);
}
