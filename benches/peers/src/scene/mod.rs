//! The scenes that several cases share, and what can be said of a path in them without a navmesh.

mod cylinder;
pub mod forest;
mod grid_map;
pub mod terrain;
mod works;

use std::ops::RangeInclusive;

use anyhow::{Result, ensure};

use crate::level::{AGENT, Cells, Link};
use crate::plan::{distance, distance_to_segment, plan, samples};
pub use cylinder::Cylinder;
pub use grid_map::GridMap;
pub use works::Works;

/// The start and the goal of a path.
pub type Pair = [[f64; 3]; 2];

/// The distances in plan between the ends of a short path and of a long one, in metres.
pub const SHORT: RangeInclusive<f64> = 1.0..=50.0;
pub const LONG: RangeInclusive<f64> = 1.0..=f64::INFINITY;

/// The spacing of the points at which a path is checked against a grid, in metres.
const CHECK_SPACING: f64 = 0.1;

/// The same random choices in every run.
pub fn random() -> fastrand::Rng {
    fastrand::Rng::with_seed(1)
}

/// Endless random pairs of the places, whose distance in plan is within `reach`.
pub fn pairs_among(places: &[[f64; 3]], reach: RangeInclusive<f64>) -> impl Iterator<Item = Pair> {
    let mut random = random();
    std::iter::repeat_with(move || [(); 2].map(|()| places[random.usize(..places.len())]))
        .filter(move |&[from, to]| reach.contains(&distance(from, to)))
}

/// What is known of a scene without either navmesh. The default knows nothing but a path's ends.
#[derive(Clone, Copy, Default)]
pub struct Rules<'a> {
    pub cells: Option<&'a Cells>,
    pub cylinders: &'a [Cylinder],
    pub links: &'a [Link],
}

/// The measures of a path that keeps the rules.
#[derive(Clone, Copy, Default)]
pub struct Walk {
    /// Its length in plan, with each link at its own cost.
    pub length: f64,
    pub links: usize,
}

impl Rules<'_> {
    /// Checks that a path joins `ends`, and that each leg is a link or stays on free floor.
    pub fn check(&self, ends: Pair, path: &[[f64; 3]]) -> Result<Walk> {
        for (found, end) in [path.first(), path.last()].into_iter().zip(ends) {
            ensure!(
                found.is_some_and(|&at| distance(at, end) < 0.02),
                "the path ends at {found:?}"
            );
        }
        let mut walk = Walk::default();
        for (&a, &b) in path.iter().zip(&path[1..]) {
            if let Some(link) = self.link_between(a, b) {
                walk.length += link.cost();
                walk.links += 1;
                continue;
            }
            let leg = [plan(a), plan(b)];
            if let Some(cells) = self.cells {
                let wall = samples(leg, CHECK_SPACING).find(|&at| !cells.is_floor_at(at.into()));
                ensure!(wall.is_none(), "the path enters a wall at {wall:?}");
            }
            for &Cylinder { place, radius } in self.cylinders {
                let is_clear = distance_to_segment(plan(place), leg) >= radius;
                ensure!(is_clear, "the path enters the cylinder at {place:?}");
            }
            walk.length += distance(a, b);
        }
        Ok(walk)
    }

    fn link_between(&self, a: [f64; 3], b: [f64; 3]) -> Option<&Link> {
        let leads = |from, to| distance(from, a).max(distance(to, b)) <= AGENT.radius;
        self.links.iter().find(|it| leads(it.from, it.to) || it.two_way && leads(it.to, it.from))
    }
}
