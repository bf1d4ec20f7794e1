//! The pieces that the town is built from, as triangles.

use navtile::{BakeError, DVec2, DVec3, Triangles};

/// The height of one stair, in metres.
const RISE: f64 = 0.25;
/// A block is too high to step onto and too low to stand in.
const BLOCK_HEIGHT: f64 = 1.2;

/// Triangles, three corners each.
#[derive(Default)]
pub struct Masonry(Vec<DVec3>);

impl Masonry {
    /// Floor at height 0. All of `outline` must be in sight of `centre`.
    pub fn ground(&mut self, centre: DVec2, outline: &[DVec2]) {
        for (a, b) in sides(outline) {
            self.facing(DVec3::Y, [centre, a, b].map(|corner| raise(corner, 0.0)));
        }
    }

    /// Walls round a convex outline, under a lid that faces down so that nobody walks on it.
    pub fn block(&mut self, outline: &[DVec2]) {
        for (a, b) in sides(outline) {
            let [first, top_a, top_b] = [outline[0], a, b].map(|at| raise(at, BLOCK_HEIGHT));
            self.facing(DVec3::NEG_Y, [first, top_a, top_b]);
            self.quad([raise(a, 0.0), raise(b, 0.0), top_b, top_a]);
        }
    }

    /// A strip of floor whose middle runs through `points`.
    pub fn way(&mut self, points: &[[f64; 3]], width: f64) {
        for ends in points.windows(2) {
            let [from, to] = [ends[0], ends[1]].map(DVec3::from);
            let across = (to - from).cross(DVec3::Y).normalize() * width / 2.0;
            self.quad([from - across, from + across, to + across, to - across]);
        }
    }

    /// The treads of a straight flight.
    pub fn stairs(&mut self, foot: [f64; 3], head: [f64; 3], width: f64) {
        let count = ((head[1] - foot[1]) / RISE).ceil();
        let at = |stair: u32| DVec3::from(foot).lerp(head.into(), f64::from(stair) / count);
        for stair in 1..=count as u32 {
            self.way(&[at(stair - 1).with_y(at(stair).y).into(), at(stair).into()], width);
        }
    }

    pub fn finish(self) -> Result<Triangles, BakeError> {
        let firsts = (0..self.0.len() as u32).step_by(3);
        Triangles::new(self.0, firsts.map(|first| [first, first + 1, first + 2]))
    }

    fn quad(&mut self, [a, b, c, d]: [DVec3; 4]) {
        self.facing(DVec3::Y, [a, b, c]);
        self.facing(DVec3::Y, [a, c, d]);
    }

    fn facing(&mut self, direction: DVec3, [a, b, c]: [DVec3; 3]) {
        let is_right = (b - a).cross(c - a).dot(direction) >= 0.0;
        self.0.extend(if is_right { [a, b, c] } else { [a, c, b] });
    }
}

fn sides(outline: &[DVec2]) -> impl Iterator<Item = (DVec2, DVec2)> {
    outline.iter().copied().zip(outline.iter().copied().cycle().skip(1))
}

fn raise(plan: DVec2, y: f64) -> DVec3 {
    DVec3::new(plan.x, y, plan.y)
}
