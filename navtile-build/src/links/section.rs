//! The level's surfaces in the upright plane of a ray. They show where a floor truly ends, which the
//! mesh does not, because it keeps the agent's radius from there.

use navtile_core::geometry::{normal, ring_edges};
use navtile_core::{DVec2, DVec3};

use super::reach::Reach;

/// Where one triangle cuts the plane. A point is a distance along the ray, and a height.
struct Stroke {
    /// The nearer end comes first.
    ends: [DVec2; 2],
    is_floor: bool,
}

impl Stroke {
    fn height_at(&self, distance: f64) -> f64 {
        let [near, far] = self.ends;
        near.y + (far.y - near.y) * ((distance - near.x) / (far.x - near.x)).clamp(0.0, 1.0)
    }
}

#[derive(Default)]
pub struct Section {
    strokes: Vec<Stroke>,
}

impl Section {
    /// Takes triangles in the ray's coordinates.
    pub fn cut(&mut self, triangles: &[[DVec3; 3]], reach: &Reach) {
        self.strokes.clear();
        for corners in triangles {
            let cut = ring_edges(corners).filter(|(from, to)| (from.z < 0.0) != (to.z < 0.0));
            let mut ends = cut.map(|(from, to)| from.lerp(to, from.z / (from.z - to.z)).truncate());
            let (Some(a), Some(b)) = (ends.next(), ends.next()) else { continue };
            let normal = normal(*corners);
            let is_floor = normal.with_y(0.0).length() <= 1.01 * reach.gradient * normal.y.abs();
            let ends = if a.x < b.x { [a, b] } else { [b, a] };
            self.strokes.extend((a.x != b.x).then_some(Stroke { ends, is_floor }));
        }
    }

    /// The highest floor at a distance that is within `range` of a height. It must go on `onward`,
    /// which is 1 or −1, and may begin after a crack.
    fn floor_at(&self, at: DVec2, range: f64, onward: f64, reach: &Reach) -> Option<&Stroke> {
        let is_there = |stroke: &&Stroke| {
            let [a, b] = stroke.ends.map(|end| (end.x - at.x) * onward);
            stroke.is_floor
                && a.min(b) <= reach.step
                && a.max(b) > 0.0
                && (stroke.height_at(at.x) - at.y).abs() <= range
        };
        let rank = |stroke: &Stroke| [stroke.height_at(at.x), stroke.ends[0].x, stroke.ends[1].x];
        self.strokes.iter().filter(is_there).reduce(|a, b| if rank(b) > rank(a) { b } else { a })
    }

    /// The true height of the floor under a point of the mesh.
    pub fn height_under(&self, at: DVec2, reach: &Reach) -> Option<f64> {
        Some(self.floor_at(at, reach.same_floor(), 1.0, reach)?.height_at(at.x))
    }

    /// Walks `onward` from a point of the mesh to the true edge of its floor. Gives nothing if the
    /// floor goes on for more than `most`.
    pub fn edge(&self, from: DVec2, onward: f64, most: f64, reach: &Reach) -> Option<DVec2> {
        let (mut at, mut range) = (from, reach.same_floor());
        while let Some(stroke) = self.floor_at(at, range, onward, reach) {
            at = stroke.ends[usize::from(onward > 0.0)];
            range = reach.climb + reach.step / 16.0;
            ((at.x - from.x).abs() <= most).then_some(())?;
        }
        Some(at)
    }

    /// The height of the highest floor between two distances that is at most a step up from `floor`,
    /// such as the top of a kerb. It is `floor` itself if there is none above that.
    pub fn highest_step(&self, [from, to]: [f64; 2], floor: f64, reach: &Reach) -> f64 {
        let is_between = |it: &&Stroke| it.is_floor && it.ends[0].x < to && it.ends[1].x > from;
        let tops = self
            .strokes
            .iter()
            .filter(is_between)
            .map(|it| it.height_at(from).max(it.height_at(to)));
        tops.filter(|&top| top <= floor + reach.climb + reach.step / 16.0).fold(floor, f64::max)
    }

    /// Whether there is a surface at or above a height all the way between two distances.
    pub fn is_covered(&self, [mut distance, end]: [f64; 2], height: f64, reach: &Reach) -> bool {
        while distance + reach.step < end {
            let covers = |it: &&Stroke| {
                it.ends[0].x <= distance + reach.step && it.ends[0].y.max(it.ends[1].y) >= height
            };
            let furthest = self
                .strokes
                .iter()
                .filter(covers)
                .fold(distance, |most, it| most.max(it.ends[1].x));
            if std::mem::replace(&mut distance, furthest) == furthest {
                return false;
            }
        }
        true
    }
}
