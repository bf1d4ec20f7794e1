//! Bakes of triangles, judged against the triangles themselves.

mod brute;
mod doors;
mod heightmaps;
mod input;
mod pieces;
mod png;
mod pose;
mod real;
mod slopes;
mod solids;
mod steps;
mod tiling;
mod walking;

use navtile::{DVec3, Mesh, Outcome, Query};

/// The length of the way between two points, both of which must be on the mesh.
#[track_caller]
fn length(mesh: &Mesh, from: impl Into<DVec3>, to: impl Into<DVec3>) -> Option<f64> {
    match Query::new().path(mesh, from.into(), to.into()).unwrap() {
        Outcome::Complete(path) => Some(path.length()),
        Outcome::Unreachable => None,
        other => panic!("{other:?}"),
    }
}
