//! Splits a face of many corners into triangles.

use earcut::Earcut;
use navtile_core::DVec3;

/// Splits faces, convex or not, into triangles that wind as the face does.
#[derive(Default)]
pub(super) struct Splitter {
    earcut: Earcut<f64>,
    cuts: Vec<usize>,
    triangles: Vec<[u32; 3]>,
}

impl Splitter {
    /// The corners of `face`, and those of the triangles, are places in `vertices`.
    pub fn split(&mut self, face: &[u32], vertices: &[DVec3]) -> &[[u32; 3]] {
        let Self { earcut, cuts, triangles } = self;
        let origin = vertices[face[0] as usize];
        let corner = |vertex: u32| vertices[vertex as usize] - origin;
        let fan = || face[1..].windows(2).map(|pair| corner(pair[0]).cross(corner(pair[1])));
        let normal: DVec3 = fan().sum();
        triangles.clear();
        // Modelling programs show a bent quad as this fan, so it goes first where it is right.
        if normal == DVec3::ZERO || fan().all(|part| part.dot(normal) > 0.0) {
            triangles.extend(face[1..].windows(2).map(|pair| [face[0], pair[0], pair[1]]));
            return triangles;
        }
        let axis = normal.abs().max_position();
        let corners = face.iter().copied().map(corner);
        earcut.earcut(corners.map(|p| [p[(axis + 1) % 3], p[(axis + 2) % 3]]), &[], cuts);
        triangles.extend(cuts.as_chunks().0.iter().map(|cut: &[usize; 3]| {
            let [a, b, c] = cut.map(|at| face[at]);
            let part = (corner(b) - corner(a)).cross(corner(c) - corner(a));
            if part[axis] * normal[axis] < 0.0 { [a, c, b] } else { [a, b, c] }
        }));
        triangles
    }
}
