//! Snapshots, clones and batches.

use std::sync::{Arc, mpsc};
use std::thread;

use fastrand::Rng;
use navtile::{
    Area, DVec3, Filter, Mesh, Obstacle, Outcome, Query, Rebuild, Snapshot, Tile, World,
};

use crate::yard::{self, answer, assert_alike, survey};

const fn is_shareable<T: Send + Sync + 'static>() {}
const _: () = is_shareable::<(Mesh, Snapshot, Rebuild, Query, World, Tile)>();

/// Loads and edits without a pause, and calls `each` after every step.
fn churn(mut each: impl FnMut(u64, &Mesh)) {
    let (mut mesh, tiles, rng) = (yard::mesh(), yard::tiles(0), &mut Rng::with_seed(1));
    for step in 0..300 {
        yard::stream(&mut mesh, &tiles, rng);
        yard::edit(&mut mesh, rng);
        each(step, &mesh);
    }
}

#[test]
fn readers_answer_as_one_thread_does_while_the_mesh_changes() {
    let mut expected = Vec::new();
    churn(|step, mesh| expected.push(survey(mesh, &mut Query::new(), step)));
    let complete = expected.iter().flat_map(|it| &it.2).filter(|it| it.is_ok()).count();
    assert!((400..1700).contains(&complete), "{complete} paths");

    thread::scope(|scope| {
        let expected = &expected;
        // Each reader lags the writer by up to its queue's length.
        let readers = [0, 4, 64].map(|lag| {
            let (sender, inbox) = mpsc::sync_channel::<(u64, Arc<Snapshot>)>(lag);
            scope.spawn(move || {
                let mut query = Query::new();
                for (step, snapshot) in inbox {
                    assert_eq!(survey(&snapshot, &mut query, step), expected[step as usize]);
                    snapshot.validate().unwrap();
                }
            });
            sender
        });
        churn(|step, mesh| {
            let snapshot = Arc::new(mesh.snapshot());
            readers.iter().for_each(|it| it.send((step, Arc::clone(&snapshot))).unwrap());
        });
    });
}

#[test]
fn threads_that_share_a_freshly_edited_mesh_agree() {
    churn(|step, mesh| {
        let ask = || survey(mesh, &mut Query::new(), step);
        if step % 10 == 0 {
            thread::scope(|scope| {
                let other = scope.spawn(ask);
                assert_eq!(ask(), other.join().unwrap());
            });
        }
    });
}

#[test]
fn a_wall_that_moves_across_many_tiles_is_whole_in_every_snapshot() {
    let wall = |z: f64| Obstacle::wall([-1.0, z], [49.0, z], 0.5);
    let mut mesh = yard::mesh();
    let [south, north] = [1.0, 47.0].map(|z| mesh.nearest([24.0, 0.0, z], 3.0).unwrap().unwrap());
    let [south, north] = [south, north].map(|it| it.position());
    assert!(Query::new().path(&mesh, south, north).unwrap().path().is_some());
    let id = mesh.add_obstacle(&wall(20.0)).unwrap();
    let (sender, inbox) = mpsc::sync_channel::<Snapshot>(2);
    let reader = thread::spawn(move || {
        let mut query = Query::new();
        let is_parted = |it: &Snapshot| query.path(it, south, north) == Ok(Outcome::Unreachable);
        inbox.iter().filter(is_parted).count()
    });
    for step in 0..100 {
        let to = wall(6.0 + f64::from(step * 13 % 36));
        let ((), mut rebuild) = mesh.prepare(|batch| batch.move_obstacle(id, &to)).unwrap();
        sender.send(mesh.snapshot()).unwrap();
        rebuild.run();
        mesh.commit(rebuild).unwrap();
        assert!(mesh.rebuilt().len() >= 6);
        sender.send(mesh.snapshot()).unwrap();
    }
    drop(sender);
    assert_eq!(reader.join().unwrap(), 200);
}

#[test]
fn clones_are_as_meshes_that_never_shared_anything() {
    let tiles = yard::tiles(0);
    let play = |mesh: &mut Mesh, seed: u64| {
        let rng = &mut Rng::with_seed(seed);
        for _ in 0..10 {
            yard::edit(mesh, rng);
            yard::stream(mesh, &tiles, rng);
        }
    };
    let (mut family, mut rng) = (vec![(yard::mesh(), Vec::new())], Rng::with_seed(1));
    for seed in 0..24 {
        let member = rng.usize(..family.len());
        family.push(family[member].clone());
        let (mesh, history) = &mut family[member];
        play(mesh, seed);
        history.push(seed);
        if seed % 3 == 0 {
            mesh.shrink();
        }
    }
    for (mesh, history) in family {
        let mut alone = yard::mesh();
        history.into_iter().for_each(|seed| play(&mut alone, seed));
        assert_alike(&mesh, &alone);
        assert_eq!(mesh.edits_to_bytes(), alone.edits_to_bytes());
    }
}

#[test]
fn a_clone_shares_the_tiles_that_it_has_not_edited() {
    let mesh = yard::mesh();
    let mut clone = mesh.clone();
    clone.add_obstacle(&Obstacle::circle([8.0, 4.0], 2.0)).unwrap();
    let own = mesh.tiles().zip(clone.tiles()).filter(|&(old, new)| !std::ptr::eq(old, new));
    assert_eq!(own.count(), 2);
}

#[test]
fn a_batch_answers_as_single_queries_do() {
    let (mut mesh, rng) = (yard::mesh(), &mut Rng::with_seed(2));
    (0..40).for_each(|_| yard::edit(&mut mesh, rng));
    mesh.add_obstacle(&Obstacle::circle([24.0, 24.0], 9.0).painting(Area(1))).unwrap();
    let mut pairs = Vec::from_iter((0..300).map(|_| (yard::place(rng), yard::place(rng))));
    pairs[17].1 = DVec3::NEG_INFINITY;
    let [open, fenced] = [Filter::new(), Filter::new().excluding(Area(1))].map(|filter| {
        let mut query = Query::new();
        query.set_filter(&filter);
        let singly = pairs.iter().map(|&(from, to)| query.path(&mesh, from, to).map(answer));
        let batch = mesh.paths(&pairs, &filter, answer);
        assert_eq!(batch, Vec::from_iter(singly));
        assert!(mesh.paths(&pairs[..0], &filter, answer).is_empty());
        batch
    });
    assert!(open != fenced && open[17].is_err());
}
