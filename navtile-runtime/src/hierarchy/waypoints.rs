//! Turns a path into a route's waypoints, which need no tile to be loaded.

use glam::{DVec3, Vec3Swizzles};
use navtile_core::{Fine, TileCoord};

use crate::graph::TileGraph;
use crate::path::{Crossing, Path};

/// One tile of a route.
#[derive(Clone, Copy, Debug)]
pub struct RouteStep {
    pub coord: TileCoord,
    /// The waypoint at which the route leaves the tile, or ends.
    pub exit: usize,
}

/// The corners of a path, and the points where it leaves each tile.
#[derive(Clone, Debug, Default)]
pub struct Waypoints {
    pub points: Vec<DVec3>,
    /// How far each point is along the route, in plan.
    pub distances: Vec<f64>,
    pub crossings: Vec<Crossing>,
    pub steps: Vec<RouteStep>,
    pub cost: f64,
}

impl Waypoints {
    /// `path` was found on `graph`.
    pub fn of(graph: &TileGraph, path: &Path) -> Self {
        let mut all = Self { cost: path.cost(), ..Self::default() };
        let (corridor, corners) = (path.corridor(), Vec::from_iter(path.locations(graph)));
        let mut links = path.crossings().iter().peekable();
        all.push(corners[0].0.position());
        for (number, leg) in corners.windows(2).enumerate() {
            let [(from, first), (to, last)] = [leg[0], leg[1]];
            if let Some(link) = links.next_if(|it| it.point == number) {
                all.crossings.push(Crossing { point: all.points.len() - 1, ..*link });
                all.leave(corridor[first].tile());
                all.append(to.position());
                continue;
            }
            for pair in corridor[first..=last].windows(2).filter(|it| it[0].tile() != it[1].tile())
            {
                let polygon = graph.polygon(pair[0].index);
                let share = polygon.clip_segment([from.point, to.point]).exit.clamp(0.0, 1.0);
                let offset = (to.point - from.point).as_dvec2() * share;
                let exit = polygon.closest(from.point + Fine::round(offset.x, offset.y));
                all.push(graph.position(&polygon, exit));
                all.leave(pair[0].tile());
            }
            all.push(to.position());
        }
        corridor.last().into_iter().for_each(|last| all.leave(last.tile()));
        all
    }

    /// Adds a point, unless the route is there already.
    fn push(&mut self, point: DVec3) {
        if self.points.last() != Some(&point) {
            self.append(point);
        }
    }

    fn append(&mut self, point: DVec3) {
        let before = self.points.last().zip(self.distances.last());
        self.distances.push(before.map_or(0.0, |(last, sum)| sum + last.xz().distance(point.xz())));
        self.points.push(point);
    }

    fn leave(&mut self, coord: TileCoord) {
        self.steps.push(RouteStep { coord, exit: self.points.len() - 1 });
    }
}
