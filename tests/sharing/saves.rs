//! Edits that are saved and restored.

use fastrand::Rng;
use navtile::{BakeOptions, Baker, EditsError, Grid, Mesh, Obstacle, OffMeshLink, World};

use crate::yard::{self, assert_alike};

fn edited(seed: u64, edits: usize) -> Mesh {
    let (mut mesh, rng) = (yard::mesh(), &mut Rng::with_seed(seed));
    (0..edits).for_each(|_| yard::edit(&mut mesh, rng));
    mesh.add_off_mesh_link(&yard::link(rng)).unwrap();
    mesh
}

fn seal(bytes: &mut [u8]) {
    let (covered, checksum) = bytes.split_last_chunk_mut().unwrap();
    *checksum = crc32fast::hash(covered).to_le_bytes();
}

#[test]
fn restoring_gives_the_saved_mesh_whatever_was_there() {
    let mut mesh = yard::mesh();
    for seed in 0..20 {
        let saved = edited(seed, 40);
        let bytes = saved.edits_to_bytes();
        mesh.restore_edits(&bytes).unwrap();
        assert_alike(&mesh, &saved);
        assert_eq!(mesh.edits_to_bytes(), bytes);
    }
}

#[test]
fn edits_restored_before_their_tiles_apply_as_those_load() {
    let (saved, folder) = (edited(1, 40), tempfile::tempdir().unwrap());
    let (mut mesh, path) = (Mesh::new(saved.settings()), folder.path().join("save"));
    saved.save_edits(&path).unwrap();
    mesh.load_edits(&path).unwrap();
    yard::tiles(0).into_iter().for_each(|tile| mesh.insert_tile(tile).unwrap());
    assert_eq!(mesh.digest(), saved.digest());
    assert!(matches!(mesh.load_edits(folder.path()), Err(EditsError::NotAFile)));
    assert!(matches!(mesh.save_edits(folder.path()), Err(EditsError::NotAFile)));
}

#[test]
fn restored_edits_are_found_by_their_numbers_and_unchanged_ones_keep_their_handles() {
    let post = |x: f64| Obstacle::circle([x, 4.0], 2.0).with_user(x as u64);
    let mut mesh = yard::mesh();
    let [kept, lost, _] = [4.0, 20.0, 4.0].map(|x| mesh.add_obstacle(&post(x)).unwrap());
    let bytes = mesh.edits_to_bytes();
    mesh.remove_obstacle(lost).unwrap();
    let without = mesh.snapshot();

    mesh.restore_edits(&bytes).unwrap();
    assert_eq!((mesh.rebuilt().len(), mesh.obstacles().count()), (1, 3));
    assert!(mesh.obstacles().any(|it| it == (kept, &post(4.0))));
    let (found, _) = mesh.obstacles().find(|it| it.1.user() == 20).unwrap();
    mesh.remove_obstacle(found).unwrap();
    assert_alike(&mesh, &without);
}

#[test]
fn a_save_holds_only_its_changes_to_the_baked_links() {
    let links =
        [0, 1, 2, 3].map(|user| OffMeshLink { user, ..yard::link(&mut Rng::with_seed(user)) });
    let load = |links: &[OffMeshLink]| {
        Mesh::load(&World::from_bytes(yard::world_bytes(&yard::baker(0), links)).unwrap()).unwrap()
    };
    let mut mesh = load(&links[..2]);
    let untouched = mesh.edits_to_bytes();
    assert_eq!(untouched, yard::mesh().edits_to_bytes());
    let (first, _) = mesh.off_mesh_links().find(|it| it.1.user == 0).unwrap();
    mesh.remove_off_mesh_link(first).unwrap();
    mesh.add_off_mesh_link(&links[3]).unwrap();

    // The world has since gained a link.
    let mut later = load(&links[..3]);
    for (bytes, expected) in [(mesh.edits_to_bytes(), &links[1..]), (untouched, &links[..3])] {
        later.restore_edits(&bytes).unwrap();
        let mut present = Vec::from_iter(later.off_mesh_links().map(|it| *it.1));
        present.sort_by_key(|link| link.user);
        assert_eq!(present, expected);
        assert_alike(&later, &load(expected));
    }
}

#[test]
fn damage_and_other_settings_are_refused_and_change_nothing() {
    let (bytes, mut mesh) = (edited(1, 6).edits_to_bytes(), edited(2, 6));
    let before = mesh.clone();
    let mut complaint = |bytes: &[u8]| mesh.restore_edits(bytes).unwrap_err().to_string();
    for place in 0..bytes.len() {
        complaint(&bytes[..place]);
        let mut damaged = bytes.clone();
        damaged[place] ^= 1 << (place % 8);
        complaint(&damaged);
    }
    assert!(complaint(&[&bytes[..], &[0]].concat()).contains("checksum"));
    assert!(complaint(&[&bytes[..8], &[9, 0]].concat()).contains("version 9"));
    assert!(
        complaint(&yard::world_bytes(&yard::baker(0), &[])).contains("not saved navtile edits")
    );
    let other = Baker::new(Grid::new(1, 1, |_, _| true).unwrap(), &BakeOptions::default()).unwrap();
    assert!(complaint(&Mesh::new(other.settings()).edits_to_bytes()).contains("tile size is 30"));
    assert_alike(&mesh, &before);
    assert_eq!(mesh.edits_to_bytes(), before.edits_to_bytes());
}

#[test]
fn forged_bytes_are_refused_whole_or_give_a_valid_mesh() {
    const ODD: [f64; 10] =
        [f64::NAN, f64::INFINITY, -1e300, 1e300, 8.5e9, 3e4, 1e-300, 0.0, -1.0, 8.0];
    let (start, rng) = (edited(9, 6), &mut Rng::with_seed(1));
    let (mut taken, mut refused) = (0, 0);
    for seed in 0..3 {
        let bytes = edited(seed, 5).edits_to_bytes();
        for place in 63..bytes.len() - 12 {
            for odd in [ODD[rng.usize(..10)].to_le_bytes().to_vec(), vec![rng.u8(..)]] {
                let (mut forged, mut mesh) = (bytes.clone(), start.clone());
                forged[place..][..odd.len()].copy_from_slice(&odd);
                seal(&mut forged);
                if mesh.restore_edits(&forged).is_ok() {
                    mesh.validate().unwrap();
                    taken += 1;
                } else {
                    assert_eq!(mesh.edits_to_bytes(), start.edits_to_bytes());
                    assert_eq!(mesh.digest(), start.digest());
                    refused += 1;
                }
            }
        }
    }
    assert!(taken > 100 && refused > 100, "{taken} and {refused}");
}
