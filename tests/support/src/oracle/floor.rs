//! The loaded floor as one region: its walls, its islands and the straight walks across it.

use std::collections::{BTreeMap, BTreeSet};

use navtile::{Fine, Snapshot};

use super::{Convex, SharedEdge, cross, dot, orient, sides};

/// A stretch of the boundary, with the floor on its left and no vertex inside it.
#[derive(Clone, Copy, Debug)]
pub struct Wall {
    pub from: Fine,
    pub to: Fine,
    pub island: usize,
}

/// The floor between two walls at a point: the directions counter-clockwise from `first` to `last`.
///
/// A point where blocked corners touch has several, and no way leads from one to another.
#[derive(Clone, Copy, Debug)]
pub struct Fan {
    first: Fine,
    last: Fine,
}

impl Fan {
    pub fn holds(&self, direction: Fine) -> bool {
        !comes_before(self.first, self.last, direction)
    }

    /// Whether it is wider than a half turn, so that a taut path can bend in it.
    pub fn is_corner(&self) -> bool {
        cross(self.first, self.last) < 0
    }
}

/// Whether a counter-clockwise turn from `start` meets `u` strictly before `v`.
fn comes_before(start: Fine, u: Fine, v: Fine) -> bool {
    let past_half = |w| cross(start, w) < 0 || (cross(start, w) == 0 && dot(start, w) < 0);
    if past_half(u) == past_half(v) { cross(u, v) > 0 } else { past_half(v) }
}

fn strictly_between(a: Fine, b: Fine, point: Fine) -> bool {
    orient(a, b, point) == 0 && dot(a - point, b - point) < 0
}

/// The lattice points after `a`, up to and including `b`.
fn lattice_points(a: Fine, b: Fine) -> impl Iterator<Item = Fine> {
    let (mut divisor, mut rest) = ((b.x - a.x).abs(), (b.z - a.z).abs());
    while rest != 0 {
        (divisor, rest) = (rest, divisor % rest);
    }
    let count = divisor / Fine::PER_STEP;
    (1..=count).map(move |i| a + Fine::new((b.x - a.x) / count * i, (b.z - a.z) / count * i))
}

/// Cuts every edge at each vertex on it, and gives each piece with the index of its polygon.
fn edge_pieces(polygons: &[Convex]) -> BTreeMap<(Fine, Fine), usize> {
    let vertices: BTreeSet<Fine> = polygons.iter().flat_map(|p| p.0.iter().copied()).collect();
    let mut pieces = BTreeMap::new();
    for (index, polygon) in polygons.iter().enumerate() {
        for (a, b) in sides(&polygon.0) {
            assert!(polygon.0.iter().all(|&c| orient(a, b, c) >= 0), "{polygon:?} is not convex");
            let mut from = a;
            for to in lattice_points(a, b).filter(|point| vertices.contains(point)) {
                assert_eq!(pieces.insert((from, to), index), None, "an overlap at {from:?}");
                from = to;
            }
        }
    }
    pieces
}

/// Gives each polygon the least index among those that it is joined to.
fn label_islands(count: usize, pieces: &BTreeMap<(Fine, Fine), usize>) -> Vec<usize> {
    let joined = |(&(a, b), &here): (&(Fine, Fine), &usize)| Some((here, *pieces.get(&(b, a))?));
    let joins: Vec<_> = pieces.iter().filter_map(joined).collect();
    let mut islands: Vec<usize> = (0..count).collect();
    while joins.iter().any(|&(a, b)| islands[a] != islands[b]) {
        for &(a, b) in &joins {
            islands[a] = islands[a].min(islands[b]);
        }
    }
    islands
}

pub struct Floor {
    pub polygons: Vec<Convex>,
    pub walls: Vec<Wall>,
    islands: Vec<usize>,
}

impl Floor {
    pub fn of(mesh: &Snapshot) -> Self {
        Self::new(mesh.tiles().flat_map(Convex::all_of).collect())
    }

    pub fn new(polygons: Vec<Convex>) -> Self {
        let pieces = edge_pieces(&polygons);
        let islands = label_islands(polygons.len(), &pieces);
        let walls = pieces
            .iter()
            .filter(|&(&(from, to), _)| !pieces.contains_key(&(to, from)))
            .map(|(&(from, to), &polygon)| Wall { from, to, island: islands[polygon] })
            .collect();
        Self { polygons, walls, islands }
    }

    /// Each stretch of edge between two of its polygons, once.
    pub fn shared_edges(&self) -> Vec<SharedEdge> {
        let pieces = edge_pieces(&self.polygons);
        let shared = pieces.iter().filter(|((a, b), _)| a < b).filter_map(|(&(a, b), &left)| {
            let polygons = [left, *pieces.get(&(b, a))?];
            Some(SharedEdge { ends: [a, b].map(Fine::as_dvec2), polygons })
        });
        shared.collect()
    }

    pub fn contains(&self, point: Fine) -> bool {
        self.polygons.iter().any(|polygon| polygon.contains(point))
    }

    /// In sub-steps; infinite when there is no floor.
    pub fn distance(&self, point: Fine) -> f64 {
        self.polygons.iter().map(|polygon| polygon.distance(point)).fold(f64::INFINITY, f64::min)
    }

    pub fn island_count(&self) -> usize {
        self.islands.iter().collect::<BTreeSet<_>>().len()
    }

    /// More than one where islands touch at `point`.
    pub fn islands_at(&self, point: Fine) -> BTreeSet<usize> {
        let polygons = self.polygons.iter().zip(&self.islands);
        polygons.filter(|(polygon, _)| polygon.contains(point)).map(|(_, &i)| i).collect()
    }

    /// None for a point that touches no wall.
    pub fn fans(&self, point: Fine) -> Vec<Fan> {
        let (mut firsts, mut lasts) = (Vec::new(), Vec::new());
        for wall in &self.walls {
            let within = strictly_between(wall.from, wall.to, point);
            if within || wall.from == point {
                firsts.push(wall.to - point);
            }
            if within || wall.to == point {
                lasts.push(wall.from - point);
            }
        }
        let close = |first| {
            let sooner = |u, v| if comes_before(first, v, u) { v } else { u };
            Fan { first, last: lasts.iter().copied().reduce(sooner).expect("walls form rings") }
        };
        firsts.into_iter().map(close).collect()
    }

    /// Whether a walk can come to `point`, which is on the floor, from the direction of `before`
    /// and go on in the direction of `after`.
    pub fn passes(&self, before: Fine, point: Fine, after: Fine) -> bool {
        let fans = self.fans(point);
        fans.is_empty() || fans.iter().any(|f| f.holds(before - point) && f.holds(after - point))
    }

    /// Whether the straight walk between two points on the floor stays on it and slips through no
    /// pinch. An end on a pinch may use any of its fans.
    pub fn sees(&self, a: Fine, b: Fine) -> bool {
        let parts = |a, b, c, d| orient(a, b, c).signum() * orient(a, b, d).signum() < 0;
        let stops = |&Wall { from, to, .. }: &Wall| {
            (parts(a, b, from, to) && parts(from, to, a, b))
                || (strictly_between(a, b, from) && !self.passes(a, from, b))
        };
        a == b || (!self.walls.iter().any(stops) && self.passes(b, a, b))
    }
}
