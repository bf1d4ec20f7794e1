//! What a search is after, and how far off that is at the least.

use std::hint::select_unpredictable;

use navtile_core::geometry::cross;
use navtile_core::{Fine, TileCoord};

use crate::graph::{PolygonIndex, TileGraph};

/// The directions of a cone's right and left ray.
pub type Rays = [Fine; 2];

/// Whether a root with these `rays` sees the point at `offset`. With none it sees all its polygon.
#[inline]
pub fn sees(rays: Option<Rays>, offset: Fine) -> bool {
    rays.is_none_or(|[right, left]| (cross(right, offset) >= 0) & (cross(left, offset) <= 0))
}

/// With more beacons than this, estimating costs more than it saves.
const MAX_BEACONS: usize = 32;

/// Where in one tile a way may begin or end.
#[derive(Clone, Copy, Default)]
pub struct Ends {
    /// A run of polygons that covers all those on which a way may end: its first, and its length.
    run: [u32; 2],
    /// Whether a way may begin or end in a dead end.
    pub are_in_pockets: bool,
}

impl Ends {
    pub const ANYWHERE: Self = Self { run: [0, u32::MAX], are_in_pockets: true };

    #[inline]
    pub fn may_be_on(self, polygon: u32) -> bool {
        polygon.wrapping_sub(self.run[0]) < self.run[1]
    }
}

/// The goals of a search. With none it spreads evenly.
#[derive(Default)]
pub struct Aim {
    /// Each with the caller's number for it.
    pub goals: Vec<(Fine, usize)>,
    /// The polygons that hold the goals, each with an index into those. Sorted once it is set.
    pub homes: Vec<(PolygonIndex, u32)>,
    /// The tiles that hold a goal, or the start in a dead end, sorted.
    tiles: Vec<(TileCoord, Ends)>,
    /// Every way ends at one of these points, or goes on from there for at least the given cost.
    beacons: Vec<(Fine, f64)>,
    /// The same for any point at all, in place of too many beacons.
    anywhere: Option<f64>,
}

impl Aim {
    pub fn clear(&mut self) {
        self.goals.clear();
        self.homes.clear();
    }

    pub fn add(&mut self, point: Fine, number: usize, homes: &[PolygonIndex]) {
        self.homes.extend(homes.iter().map(|&home| (home, self.goals.len() as u32)));
        self.goals.push((point, number));
    }

    /// Readies the goals for a search that starts on `starts`.
    pub fn set(&mut self, mesh: &TileGraph, starts: &[PolygonIndex]) {
        self.homes.sort_unstable();
        self.tiles.clear();
        let is_pocket = |home: PolygonIndex| mesh.face(home).polygon.pocket;
        for homes in self.homes.chunk_by(|a, b| a.0.coord == b.0.coord) {
            let (first, last) = (homes[0].0, homes[homes.len() - 1].0);
            let run = [first.index, last.index - first.index + 1];
            let are_in_pockets = homes.iter().any(|&(home, _)| is_pocket(home));
            self.tiles.push((first.coord, Ends { run, are_in_pockets }));
        }
        for start in starts.iter().filter(|&&start| is_pocket(start)) {
            let index = self.tiles.partition_point(|&(coord, _)| coord < start.coord);
            if self.tiles.get(index).is_none_or(|&(coord, _)| coord != start.coord) {
                self.tiles.insert(index, (start.coord, Ends::default()));
            }
            self.tiles[index].1.are_in_pockets = true;
        }
        self.beacons.clear();
        self.anywhere = None;
        if (1..=MAX_BEACONS).contains(&self.goals.len()) {
            self.beacons.extend(self.goals.iter().map(|&(point, _)| (point, 0.0)));
            self.add_shortcuts(mesh);
        } else {
            self.anywhere = Some(0.0);
        }
    }

    /// A link that costs less than its span brings the goal closer to its start.
    fn add_shortcuts(&mut self, mesh: &TileGraph) {
        let (margin, goals) = (mesh.snap_margin(), &self.goals);
        let left = |from: Fine| {
            goals.iter().fold(f64::MAX, |least, goal| least.min(from.distance(goal.0)))
        };
        let ways = mesh.off_mesh.shortcuts().iter().flat_map(|link| {
            let ([from, to], cost) = (link.points, link.cost.unwrap_or(0.0));
            [(from, to, cost), (to, from, cost)]
                .into_iter()
                .take(1 + usize::from(link.link.two_way))
        });
        let direct = |to: Fine| (left(to) - margin).max(0.0);
        let by_a_last_link =
            ways.clone().fold(f64::MAX, |least, (_, to, cost)| least.min(cost + direct(to)));
        for (from, to, cost) in ways {
            let rest = cost + direct(to).min(by_a_last_link) - margin;
            self.beacons.extend((rest < left(from)).then_some((from, rest)));
        }
        if self.beacons.len() > MAX_BEACONS {
            self.beacons.truncate(self.goals.len());
            self.anywhere = Some(by_a_last_link);
        }
    }

    #[inline]
    pub fn ends_in(&self, coord: TileCoord) -> Ends {
        let (nearest, ends) = match self.tiles[..] {
            [] => return Ends::default(),
            [only] => only,
            [a, b] => select_unpredictable(a.0 == coord, a, b),
            [_, ref rest @ ..] => self.tiles[rest.partition_point(|tile| tile.0 <= coord)],
        };
        select_unpredictable(nearest == coord, ends, Ends::default())
    }

    /// The range of `homes` that name one polygon.
    #[inline]
    pub fn on(&self, place: PolygonIndex) -> std::ops::Range<usize> {
        let first = self.homes.partition_point(|&(home, _)| home < place);
        first..first + self.homes[first..].iter().take_while(|&&(home, _)| home == place).count()
    }

    /// No way on from `point` costs less than this.
    #[inline]
    pub fn least_from(&self, point: Fine) -> f64 {
        let by_beacon = self.beacons.iter().map(|&(beacon, rest)| point.distance(beacon) + rest);
        by_beacon.fold(self.anywhere.unwrap_or(f64::MAX), f64::min).max(0.0)
    }

    /// The same for the ways from `root` through the part of `stretch` between `rays`.
    #[inline]
    pub fn least_through(&self, root: Fine, stretch: [Fine; 2], rays: Rays) -> f64 {
        let anywhere = self.anywhere.map(|rest| nearest_through(stretch, rays) + rest);
        let by_beacon =
            self.beacons.iter().map(|&(at, rest)| through(stretch, rays, at - root) + rest);
        by_beacon.fold(anywhere.unwrap_or(f64::MAX), f64::min).max(0.0)
    }
}

/// The distance from the origin to the part of `stretch` between `rays`: half the way there and back.
#[inline]
pub fn nearest_through(stretch: [Fine; 2], rays: Rays) -> f64 {
    through(stretch, rays, Fine::default()) / 2.0
}

/// The shortest way from the origin to `goal` that touches the part of `stretch` between `rays`.
#[inline]
fn through(stretch: [Fine; 2], rays: [Fine; 2], goal: Fine) -> f64 {
    let (start, run) = (stretch[0].as_dvec2(), (stretch[1] - stretch[0]).as_dvec2());
    let [right, left] = rays.map(Fine::as_dvec2);
    // A goal on the near side is as far as its mirror image.
    let near = run.perp_dot(goal.as_dvec2() - start).max(0.0);
    let goal = goal.as_dvec2() - run.perp() * (2.0 * near / run.length_squared());
    let ray = select_unpredictable(left.perp_dot(goal) > 0.0, left, goal);
    let ray = select_unpredictable(right.perp_dot(goal) < 0.0, right, ray);
    let bend = ray * (start.perp_dot(run) / ray.perp_dot(run));
    bend.length() + bend.distance(goal)
}
