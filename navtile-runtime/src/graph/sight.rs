//! The straight way between two points of the mesh, and what it costs.

use glam::DVec3;
use navtile_core::Fine;
use navtile_core::geometry::{cross, dot};

use super::{Location, PolygonId, PolygonView, TileGraph};
use crate::filter::Filter;

impl TileGraph {
    /// Whether the floor at `here` is that of `there`, which is at the same place in plan.
    #[inline]
    pub fn is_level(&self, here: DVec3, there: DVec3) -> bool {
        (here.y - there.y).abs() <= self.settings.agent().climb + self.settings.height_step()
    }

    /// Goes straight from one location to another, and sets `crossed` to the polygons on the way.
    /// Gives the end, on the last of those, unless there is a wall or it is on another storey.
    pub fn sight(
        &self,
        [from, to]: [&Location; 2],
        filter: &Filter,
        crossed: &mut Vec<PolygonId>,
    ) -> Option<Location> {
        crossed.clear();
        crossed.push(from.polygon());
        let start = self.face(from.polygon().place);
        match self.cast(start, [from.point, to.point], None, filter, crossed) {
            (_, Some(_)) => None,
            (face, None) if face.place == to.polygon().place => Some(*to),
            (face, None) => Some(self.location(&face, to.point))
                .filter(|end| self.is_level(end.position(), to.position())),
        }
    }

    /// The cost in sub-steps of a line through the polygons that [`Self::sight`] gave for it.
    pub fn toll(&self, [from, to]: [Fine; 2], crossed: &[PolygonId], filter: &Filter) -> f64 {
        let (heading, mut done, mut sum) = (to - from, 0.0, 0.0);
        for face in crossed.iter().map(|id| self.face(id.place)) {
            let (mut exit, mut border) = (1.0_f64, None);
            for k in 0..face.edges.len() {
                let depth = cross(face.run(k), from - face.point(face.edges[k].from));
                match cross(face.run(k), heading) {
                    0 if depth == 0 => border = Some(k),
                    rate @ ..0 => exit = exit.min(-depth as f64 / rate as f64),
                    _ => {}
                }
            }
            if exit > done {
                let saving = |k| self.saving(&face, k, [from, to], [done, exit], filter);
                sum += (exit - done) * filter.cost(face.polygon.area) - border.map_or(0.0, saving);
                done = exit;
            }
        }
        sum * from.distance(to)
    }

    /// What a line along edge `k` saves between two shares of it, where the far side is cheaper.
    fn saving(
        &self,
        face: &PolygonView,
        k: usize,
        [from, to]: [Fine; 2],
        [low, high]: [f64; 2],
        filter: &Filter,
    ) -> f64 {
        let share = |at| dot(at - from, to - from) as f64 / dot(to - from, to - from).max(1) as f64;
        let savings = face.openings(k).filter_map(|opening| {
            let area = self.face_near(face, opening.beyond).polygon.area;
            let [a, b] = opening.ends.map(|end| share(face.point(end)).clamp(low, high));
            let less = filter.cost(face.polygon.area) - filter.cost(area);
            filter.allows(area).then(|| (a - b).abs() * less.max(0.0))
        });
        savings.sum()
    }
}
