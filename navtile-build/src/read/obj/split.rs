//! Splits a face of many corners into triangles.

use earcut::Earcut;
use navtile_core::DVec3;

/// Splits faces, convex or not, into triangles that wind as the face does.
#[derive(Default)]
pub(super) struct Splitter {
    earcut: Earcut<f64>,
    corners: Vec<DVec3>,
    cuts: Vec<usize>,
}

impl Splitter {
    /// Each triangle is three places in `face`.
    pub fn split<'a>(
        &'a mut self,
        face: &[u32],
        vertices: &[DVec3],
    ) -> impl Iterator<Item = [usize; 3]> + use<'a> {
        let Self { earcut, corners, cuts } = self;
        corners.clear();
        corners.extend(face.iter().map(|&at| vertices[at as usize] - vertices[face[0] as usize]));
        let fan = || corners[1..].windows(2).map(|pair| pair[0].cross(pair[1]));
        let normal: DVec3 = fan().sum();
        // Modelling programs show a bent quad as this fan, so it goes first where it is right.
        if normal == DVec3::ZERO || fan().all(|part| part.dot(normal) > 0.0) {
            cuts.clear();
            cuts.extend((2..face.len()).flat_map(|at| [0, at - 1, at]));
        } else {
            let axis = normal.abs().max_position();
            let flattened = corners.iter().map(|p| [p[(axis + 1) % 3], p[(axis + 2) % 3]]);
            earcut.earcut(flattened, &[], cuts);
            for cut in cuts.chunks_exact_mut(3) {
                let [a, b, c] = [0, 1, 2].map(|at| corners[cut[at]]);
                if (b - a).cross(c - a)[axis] * normal[axis] < 0.0 {
                    cut.swap(1, 2);
                }
            }
        }
        cuts.chunks_exact(3).map(|cut| [cut[0], cut[1], cut[2]])
    }
}
