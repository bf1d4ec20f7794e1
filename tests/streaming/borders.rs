//! Travellers whose ends lie across a tile's border from their floor, and routes over old worlds.

use navtile::*;

use crate::traveller::Traveller;
use crate::worlds::*;

/// It has only the tiles that it asks for. A void runs from x = 50 to 55 and from 95 to 100, so
/// each has an edge on a border, with a tile beyond that has floor of its own.
fn between_voids() -> Traveller {
    let world = grid(120, |x, _| !(50..55).contains(&x) && !(95..100).contains(&x));
    Traveller { has_interest: false, ..Traveller::new(&world) }
}

#[test]
fn a_traveller_reaches_a_goal_that_snaps_into_another_tile() {
    assert_eq!(between_voids().go([5.0, 0.0, 5.0], [50.05, 0.0, 5.0]), Guidance::Arrived);
}

#[test]
fn a_traveller_starts_from_beside_its_tile() {
    assert_eq!(between_voids().go([50.05, 0.0, 5.0], [5.0, 0.0, 5.0]), Guidance::Arrived);
}

#[test]
fn a_traveller_takes_a_link_whose_ends_snap_into_other_tiles() {
    let mut traveller = between_voids();
    let ferry = OffMeshLink::new([50.05, 0.0, 5.0], [99.95, 0.0, 5.0]);
    traveller.mesh.add_off_mesh_link(&ferry).unwrap();
    assert_eq!(traveller.go([5.0, 0.0, 5.0], [115.0, 0.0, 5.0]), Guidance::Arrived);
    assert_eq!(traveller.links_taken, 1);
}

#[test]
fn a_traveller_enters_a_range_whose_middle_is_tiles_away() {
    let mut traveller = between_voids();
    let goal = Goal::within([25.0, 0.0, 100.0], 40.0);
    assert_eq!(traveller.go([25.0, 0.0, 5.0], goal), Guidance::Arrived);
    assert!((traveller.position.z - 60.0).abs() < 0.1, "{}", traveller.position);
}

#[test]
fn routes_over_version_1_worlds_with_forks_fail_only_when_paths_do() {
    let files: [&[u8]; 3] = [
        include_bytes!("../format-version-1/forks-on-seams.nav"),
        include_bytes!("../format-version-1/forks-in-tiles.nav"),
        include_bytes!("../format-version-1/forks-slanted.nav"),
    ];
    for bytes in files {
        let (world, mut rng) = (open(bytes.to_vec()), fastrand::Rng::with_seed(0));
        let (whole, nothing_loaded) = (Mesh::load(&world).unwrap(), Mesh::for_world(&world));
        let (mut query, mut planner) = (Query::new(), Planner::new(world));
        for _ in 0..200 {
            let [from, to] = [(); 2]
                .map(|()| query.random_point(&whole, || rng.f64()).unwrap().unwrap().position());
            let has_path = query.path(&whole, from, to).unwrap().path().is_some();
            let planned = planner.plan(&nothing_loaded, &mut Route::new(to), from).unwrap();
            assert_eq!(planned == Planned::Found, has_path, "{from} to {to}");
        }
    }
}
