//! Followers, and the options that ease a path off its corners.

mod changes;
mod crowd;
mod easing;
mod footing;
mod game;
mod laws;
mod one_agent;
mod ranges;
mod walker;

use navtile::{DVec3, Grid, Mesh};
use navtile_testing::bake::{bake_mesh, tiles_of};

/// Forty by forty cells, in five by five tiles.
fn grid(is_floor: impl Fn(usize, usize) -> bool) -> Mesh {
    bake_mesh(Grid::new(40, 40, is_floor).unwrap(), &tiles_of(8.0))
}

/// A wall from x = 20 to 21, with a gap from z = 30 on.
fn walled() -> Mesh {
    grid(|x, z| x != 20 || z >= 30)
}

/// One cell in six is blocked.
fn scattered(seed: u64) -> Mesh {
    grid(|x, z| fastrand::Rng::with_seed(seed << 16 | (x * 40 + z) as u64).u8(..6) != 0)
}

fn at(x: f64, z: f64) -> DVec3 {
    DVec3::new(x, 0.0, z)
}

fn plan_distance(a: DVec3, b: DVec3) -> f64 {
    (a - b).with_y(0.0).length()
}
