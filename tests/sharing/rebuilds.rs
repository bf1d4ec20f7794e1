//! Edits that are prepared, run on another thread and committed.

use fastrand::Rng;
use navtile::{Batch, Mesh, MeshError, Obstacle};

use crate::yard::{self, assert_alike};

/// A mesh of the same tiles that had `obstacles` before them, and never a prepared edit.
fn afresh(mesh: &Mesh, obstacles: &[Obstacle]) -> Mesh {
    let (mut fresh, mut spare) = (yard::mesh(), mesh.clone());
    let coords = Vec::from_iter(fresh.tiles().map(|tile| tile.coord()));
    coords.iter().for_each(|&coord| _ = fresh.remove_tile(coord));
    obstacles.iter().for_each(|obstacle| _ = fresh.add_obstacle(obstacle).unwrap());
    let bases = coords.into_iter().filter_map(|coord| spare.remove_tile(coord));
    bases.for_each(|tile| fresh.insert_tile(tile).unwrap());
    fresh
}

#[test]
fn a_commit_equals_a_direct_edit_whatever_came_between() {
    let tiles = [yard::tiles(0), yard::tiles(1)].concat();
    let (mut mesh, rng) = (yard::mesh(), &mut Rng::with_seed(1));
    // What each handle should stand for, and the batches that are under way.
    let (mut model, mut waiting) = (std::collections::BTreeMap::new(), Vec::new());
    let (mut committed, mut refused) = (0, 0);
    for _ in 0..900 {
        let olds = [(); 3].map(|()| model.keys().nth(rng.usize(..30)).copied());
        let news = [(); 3].map(|()| (rng.u8(..3) > 0).then(|| yard::obstacle(rng)));
        let edit = |batch: &mut Batch| {
            let mut changes = Vec::new();
            for (old, new) in olds.into_iter().zip(news) {
                match (old, &new) {
                    (Some(id), Some(to)) => batch.move_obstacle(id, to)?,
                    (Some(id), None) => batch.remove_obstacle(id)?,
                    (None, Some(it)) => changes.push((batch.add_obstacle(it)?, new.clone(), true)),
                    (None, None) => {}
                }
                changes.extend(old.map(|id| (id, new, false)));
            }
            Ok(changes)
        };
        let made = match rng.u8(..8) {
            0 => mesh.batch(edit).unwrap_or_default(),
            1 | 2 => {
                let before = mesh.digest();
                waiting.extend(mesh.prepare(edit));
                assert_eq!(mesh.digest(), before);
                continue;
            }
            3 | 4 if !waiting.is_empty() => {
                let (changes, mut rebuild) = waiting.swap_remove(rng.usize(..waiting.len()));
                match rng.u8(..8) {
                    0 => continue,
                    1 => {}
                    _ => std::thread::scope(|scope| _ = scope.spawn(|| rebuild.run())),
                }
                let fits = changes.iter().all(|(id, _, is_new)| *is_new || model.contains_key(id));
                assert_eq!(mesh.commit(rebuild).err(), (!fits).then_some(MeshError::StaleObstacle));
                (committed, refused) = (committed + u32::from(fits), refused + u32::from(!fits));
                if fits { changes } else { Vec::new() }
            }
            _ => {
                (0..3).for_each(|_| yard::stream(&mut mesh, &tiles, rng));
                continue;
            }
        };
        for (id, new, _) in made {
            match new {
                Some(new) => model.insert(id, new),
                None => model.remove(&id),
            };
        }
        let fresh = afresh(&mesh, &Vec::from_iter(model.values().cloned()));
        assert_eq!(mesh.edits_to_bytes(), fresh.edits_to_bytes());
        assert_eq!((mesh.digest(), mesh.island_count()), (fresh.digest(), fresh.island_count()));
        mesh.validate().unwrap();
    }
    assert!(committed > 50 && refused > 5, "{committed} and {refused}");
}

#[test]
fn a_rebuild_fits_only_its_own_mesh_and_its_handles_wait_for_it() {
    let (mut mesh, mut other, post) = (yard::mesh(), yard::mesh(), Obstacle::circle([8.0; 2], 2.0));
    let (id, rebuild) = mesh.prepare(|batch| batch.add_obstacle(&post)).unwrap();
    let (_, foreign) = mesh.prepare(|batch| batch.add_obstacle(&post)).unwrap();
    assert_eq!(mesh.remove_obstacle(id), Err(MeshError::StaleObstacle));
    assert_eq!(other.commit(foreign), Err(MeshError::StaleObstacle));
    assert_alike(&mesh, &other);

    mesh.commit(rebuild).unwrap();
    other.add_obstacle(&post).unwrap();
    assert_alike(&mesh, &other);
    mesh.remove_obstacle(id).unwrap();
    assert_alike(&mesh, &yard::mesh());
}
