//! The meshes that the tests run on, and short ways to ask them things.

pub mod countryside;
mod hand_made;
mod random;
mod rebaked;
mod soup;

pub use hand_made::{Slab, block, lattice, open_floor, rectangle, tile};
pub use random::{Scene, point_on, random_grid};
pub use rebaked::rebaked_tile;
pub use soup::Soup;

use navtile::{DVec2, DVec3, Fine, Path, Query, Snapshot, Tile};

use crate::oracle::Verdict;

/// The position of `point` at height zero.
pub fn position(mesh: &Snapshot, point: Fine) -> DVec3 {
    let plan = mesh.settings().to_world(point);
    DVec3::new(plan.x, 0.0, plan.y)
}

/// The sub-step under `position`.
pub fn plan(mesh: &Snapshot, position: DVec3) -> Fine {
    mesh.settings().to_fine(DVec2::new(position.x, position.z)).unwrap()
}

/// The verdict on a way between two positions, and the path if there is one.
pub fn ask(
    mesh: &Snapshot,
    from: impl Into<DVec3>,
    to: impl Into<DVec3>,
) -> (Verdict, Option<Path>) {
    let mut query = Query::new();
    let outcome = query.path(mesh, from.into(), to.into()).unwrap();
    (Verdict::from(&outcome), outcome.path().cloned())
}

/// Asserts that the path runs through just these points, and back through the same.
#[track_caller]
pub fn assert_route(mesh: &Snapshot, points: &[[f64; 3]]) {
    let mut expected: Vec<DVec3> = points.iter().map(|&point| point.into()).collect();
    for _ in 0..2 {
        let (verdict, path) = ask(mesh, expected[0], expected[expected.len() - 1]);
        assert_eq!(path.as_ref().map(Path::points), Some(&expected[..]), "{verdict:?}");
        expected.reverse();
    }
}

/// Asserts that no way leads from either position to the other.
#[track_caller]
pub fn assert_parted(mesh: &Snapshot, a: [f64; 3], b: [f64; 3]) {
    assert_eq!([ask(mesh, a, b).0, ask(mesh, b, a).0], [Verdict::Unreachable; 2], "{a:?}, {b:?}");
}

/// Asserts that both hold the same tiles, byte for byte.
#[track_caller]
pub fn assert_same_bytes(mesh: &Snapshot, expected: &Snapshot, scene: &str) {
    let coords = |mesh: &Snapshot| mesh.tiles().map(Tile::coord).collect::<Vec<_>>();
    assert_eq!(coords(mesh), coords(expected), "{scene}");
    for (a, b) in mesh.tiles().zip(expected.tiles()) {
        assert!(a.to_bytes() == b.to_bytes(), "{scene}: the tiles differ:\n{a:?}\n{b:?}");
    }
    assert_eq!(mesh.digest(), expected.digest(), "{scene}");
}
