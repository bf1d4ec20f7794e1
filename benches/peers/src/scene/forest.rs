//! Trees scattered over rolling hills.

use navtile::DVec2;

use super::{Cylinder, random};
use crate::level::{Cells, Level, split_quad};
use crate::plan::{direction, edges, plan};

const TREES: usize = 4000;
const TRUNK_SIDES: u32 = 8;

/// In metres.
const SIZE: f64 = 600.0;
const QUAD: f64 = 4.0;
const TRUNK_RADIUS: f64 = 0.4;
const TRUNK_HEIGHT: f64 = 6.0;

/// The level, and a cylinder that lies within each trunk.
pub fn generate() -> (Level, Vec<Cylinder>) {
    let lifted = |at: DVec2, lift: f64| [at.x, height(at) + lift, at.y].map(|value| value as f32);
    let quads = Cells::open((SIZE / QUAD) as i32);
    let ground = quads.all().map(|[x, z]| {
        let corners = [[x, z], [x, z + 1], [x + 1, z + 1], [x + 1, z]];
        corners.map(|corner| lifted(QUAD * DVec2::from(corner.map(f64::from)), 0.0))
    });
    let mut random = random();
    let trees = Vec::from_iter((0..TREES).map(|_| {
        let at = SIZE * DVec2::new(random.f64(), random.f64());
        Cylinder { place: [at.x, height(at), at.y], radius: 0.9 * TRUNK_RADIUS }
    }));
    let corner = |side| TRUNK_RADIUS * direction(f64::from(side) / f64::from(TRUNK_SIDES));
    let ring = Vec::from_iter((0..TRUNK_SIDES).map(corner));
    let trunks = trees.iter().flat_map(|tree| {
        edges(&ring).map(|edge| {
            let [a, b] = edge.map(|offset| plan(tree.place) + offset);
            [lifted(a, -0.5), lifted(b, -0.5), lifted(b, TRUNK_HEIGHT), lifted(a, TRUNK_HEIGHT)]
        })
    });
    let triangles = ground.chain(trunks).flat_map(split_quad).collect();
    (Level { name: "forest", triangles, ..Level::default() }, trees)
}

/// The hills are gentle enough to walk everywhere.
fn height(at: DVec2) -> f64 {
    6.0 * libm::sin(at.x / 40.0) * libm::cos(at.y / 50.0) + 1.5 * libm::sin((at.x + at.y) / 17.0)
}
