//! Doors and keys, and off-mesh links that are switched and moved.

mod followers;
mod laws;
mod links;
mod states;

use fastrand::Rng;
use navtile::{DVec3, DoorState, Filter, Grid, Mesh, Obstacle, Path, Query, Snapshot};
use navtile_testing::bake::{bake_mesh, tiles_of};

const KEY: u16 = 200;

/// Forty by forty cells. A wall from x = 20 to 21 has doorways from z = 9 to 12 and from 30 to 33.
fn two_rooms() -> Mesh {
    let is_floor = |x, z| x != 20 || (9..12).contains(&z) || (30..33).contains(&z);
    bake_mesh(Grid::new(40, 40, is_floor).unwrap(), &tiles_of(8.0))
}

/// A door for the doorway that starts at `z`.
fn doorway(z: f64) -> Obstacle {
    Obstacle::wall([20.5, z - 0.5], [20.5, z + 3.5], 0.5)
}

fn at(x: f64, z: f64) -> DVec3 {
    DVec3::new(x, 0.0, z)
}

fn holding(key: u16) -> Filter {
    Filter::new().with_key(key).unwrap()
}

fn query_with(filter: &Filter) -> Query {
    let mut query = Query::new();
    query.set_filter(filter);
    query
}

fn cost(query: &mut Query, mesh: &Snapshot, [from, to]: [DVec3; 2]) -> Option<f64> {
    query.path(mesh, from, to).unwrap().path().map(Path::cost)
}

#[track_caller]
fn assert_same_cost(found: Option<f64>, expected: Option<f64>, scene: &str) {
    let is_near = |(a, b): (f64, f64)| (a - b).abs() <= 1e-9 * (1.0 + b);
    let is_same = found.zip(expected).map_or(found == expected, is_near);
    assert!(is_same, "{scene}: {found:?}, where {expected:?} was expected");
}

fn any_state(rng: &mut Rng) -> DoorState {
    [DoorState::Open, DoorState::Shut, DoorState::Locked(KEY), DoorState::Locked(8)][rng.usize(..4)]
}

/// Whether a state lets an agent through that holds [`KEY`] or no key, without asking the library.
fn lets_through(state: DoorState, has_key: bool) -> bool {
    state == DoorState::Open || (has_key && state == DoorState::Locked(KEY))
}
