//! Puts 3,000 unit squares on distinct cells of 100 by 100 into a triangulation one by one, then
//! takes them out in the same order. An operation is all of that.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context, Result, ensure};
use navtile::Point;
use navtile::cdt::Cdt;
use spade::{HierarchyHintGenerator, HintGenerator, LastUsedVertexHintGenerator};

use super::common::random;
use crate::level::Cells;
use crate::peers::spade::{Corner, Spade};
use crate::report::Report;
use crate::rounds::Comparison;
use crate::trial::Trial;

const SIZE: i32 = 100;
const SQUARES: usize = 3000;
const ROUNDS: usize = 21;

type Edge = [Corner; 2];

pub fn run(trial: Trial) -> Result<Report> {
    let mut cells: Vec<_> = Cells::open(SIZE).all().collect();
    random().shuffle(&mut cells);
    let edges = Vec::from_iter(cells[..SQUARES].iter().flat_map(|&[x, z]| {
        let [a, b, c, d] = [[x, z], [x + 1, z], [x + 1, z + 1], [x, z + 1]];
        [[a, b], [b, c], [c, d], [d, a]]
    }));
    // Spade has two ways to start a search, and is compared at the one that suits it better.
    let last_used = compare(trial, Spade::<LastUsedVertexHintGenerator>::new(SIZE)?, &edges)?;
    let hierarchy = compare(trial, Spade::<HierarchyHintGenerator<f64>>::new(SIZE)?, &edges)?;
    let (hint, report) = if last_used.ratio() < hierarchy.ratio() {
        ("last used vertex", last_used)
    } else {
        ("hierarchy", hierarchy)
    };
    Ok(report.with("squares", SQUARES).with("spade_hint", hint))
}

fn compare(trial: Trial, mut spade: impl Constrain, edges: &[Edge]) -> Result<Report> {
    let mut cdt = Cdt::new(Point::new(0, 0), Point::new(SIZE, SIZE))?;
    check_stages(&mut cdt, edges).context("navtile")?;
    check_stages(&mut spade, edges).context("spade")?;
    let times = Comparison::run(
        trial.rounds(ROUNDS),
        |round| round.time(|| cdt.add(edges).and_then(|()| cdt.take(edges))),
        |round| round.time(|| spade.add(edges).and_then(|()| spade.take(edges))),
    )?;
    check(&cdt, &[]).context("navtile")?;
    check(&spade, &[]).context("spade")?;
    Ok(Report::new(&times))
}

/// A triangulation with counted constraints.
trait Constrain {
    fn add(&mut self, edges: &[Edge]) -> Result<()>;
    fn take(&mut self, edges: &[Edge]) -> Result<()>;
    /// Counter-clockwise corners, with whether the edge that leaves each is constrained.
    fn triangles(&self) -> Vec<[(Corner, bool); 3]>;
}

fn point([x, z]: Corner) -> Point {
    Point::new(x, z)
}

impl Constrain for Cdt {
    fn add(&mut self, edges: &[Edge]) -> Result<()> {
        Ok(edges.iter().try_for_each(|&[a, b]| self.enforce(point(a), point(b)))?)
    }

    fn take(&mut self, edges: &[Edge]) -> Result<()> {
        Ok(edges.iter().try_for_each(|&[a, b]| self.release(point(a), point(b)))?)
    }

    fn triangles(&self) -> Vec<[(Corner, bool); 3]> {
        let corner = |edge| ([self.origin(edge).x, self.origin(edge).z], self.is_constrained(edge));
        self.faces().map(|edge| [edge, edge.next(), edge.prev()].map(corner)).collect()
    }
}

impl<Hint: HintGenerator<f64>> Constrain for Spade<Hint> {
    fn add(&mut self, edges: &[Edge]) -> Result<()> {
        edges.iter().try_for_each(|&[a, b]| self.enforce(a, b))
    }

    fn take(&mut self, edges: &[Edge]) -> Result<()> {
        edges.iter().try_for_each(|&[a, b]| self.release(a, b))
    }

    fn triangles(&self) -> Vec<[(Corner, bool); 3]> {
        Spade::triangles(self)
    }
}

/// Checks a triangulation when it is full, half emptied and empty.
fn check_stages(side: &mut impl Constrain, edges: &[Edge]) -> Result<()> {
    let (first, second) = edges.split_at(edges.len() / 2);
    side.add(edges)?;
    check(side, edges)?;
    side.take(first)?;
    check(side, second)?;
    side.take(second)?;
    check(side, &[])
}

/// Checks that the triangles are a constrained Delaunay triangulation of just the given edges.
fn check(side: &impl Constrain, edges: &[Edge]) -> Result<()> {
    let undirected = |[a, b]: Edge| [a.min(b), a.max(b)];
    let (mut opposite, mut constrained, mut area) = (BTreeMap::new(), BTreeSet::new(), 0);
    for triangle in side.triangles() {
        let [a, b, c] = triangle.map(|(corner, _)| corner);
        let twice_area = cross(offset(b, a), offset(c, a));
        ensure!(twice_area > 0, "the triangle {:?} is flat or inverted", [a, b, c]);
        area += twice_area;
        for ([a, b, c], (_, fixed)) in [[a, b, c], [b, c, a], [c, a, b]].into_iter().zip(triangle) {
            ensure!(opposite.insert([a, b], c).is_none(), "triangles overlap at {:?}", [a, b]);
            constrained.extend(fixed.then_some(undirected([a, b])));
        }
    }
    ensure!(area == 2 * i64::from(SIZE * SIZE), "the triangles do not cover the square");
    ensure!(constrained == edges.iter().copied().map(undirected).collect(), "wrong constraints");
    let frame = [[0, 0], [SIZE, 0], [SIZE, SIZE], [0, SIZE]];
    let points: BTreeSet<_> = edges.as_flattened().iter().chain(&frame).collect();
    ensure!(points == opposite.values().collect(), "wrong points");
    for (&[a, b], &c) in
        opposite.iter().filter(|(edge, _)| !constrained.contains(&undirected(**edge)))
    {
        let illegal = opposite.get(&[b, a]).is_some_and(|&d| in_circle([a, b, c], d));
        ensure!(!illegal, "the edge {:?} is not Delaunay", [a, b]);
    }
    Ok(())
}

fn offset(to: Corner, from: Corner) -> [i64; 2] {
    [0, 1].map(|axis| i64::from(to[axis] - from[axis]))
}

fn cross(a: [i64; 2], b: [i64; 2]) -> i64 {
    a[0] * b[1] - a[1] * b[0]
}

/// Whether `point` is strictly inside the circle through a counter-clockwise triangle.
fn in_circle(triangle: [Corner; 3], point: Corner) -> bool {
    let [a, b, c] = triangle.map(|corner| offset(corner, point));
    let lift = |[x, z]: [i64; 2]| x * x + z * z;
    lift(a) * cross(b, c) + lift(b) * cross(c, a) + lift(c) * cross(a, b) > 0
}
