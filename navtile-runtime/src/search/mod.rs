//! A* over cones of sight, after Polyanya (Cui, Harabor and Grastien, IJCAI 2017).
//!
//! A *root* is the start or a corner where the way turns. A *cone* is what a root sees through a
//! stretch of an edge, between two rays through lattice points, so every test is exact. Cones have
//! a positive width and include both rays. A corner is a node of its own, and lights up its whole
//! shadow at once; that is why a second way to it of equal length can be dropped.

mod cone;
mod corner;
mod frontier;

use navtile_core::{Fine, TileCoord};
use rustc_hash::FxHashMap;

use crate::linked::{Hand, Linked, Place};
use cone::Cone;
use corner::CornerKey;
use frontier::{Frontier, Node};

const NONE: u32 = u32::MAX;

/// One end of a search.
#[derive(Default)]
pub struct Terminal {
    pub point: Fine,
    /// The polygons that hold the point.
    pub homes: Vec<Place>,
}

#[derive(Clone, Copy)]
struct Root {
    point: Fine,
    /// The length of the way to it, in sub-steps.
    cost: f64,
    /// The root before it.
    parent: u32,
    /// The step into the polygon where it was met.
    step: u32,
    /// The edge of that polygon to turn through. See [`Linked::turn`].
    edge: u16,
    hand: Hand,
    /// An index into the corners' best costs.
    corner: u32,
}

/// A polygon entered, and the step before.
#[derive(Clone, Copy)]
struct Step {
    place: Place,
    parent: u32,
}

/// The best way to the goal so far.
#[derive(Clone, Copy)]
struct Arrival {
    cost: f64,
    root: u32,
    step: u32,
}

#[derive(Default)]
pub struct Search {
    pub start: Terminal,
    pub goal: Terminal,
    frontier: Frontier<Cone>,
    roots: Vec<Root>,
    steps: Vec<Step>,
    corners: FxHashMap<CornerKey, u32>,
    /// The least cost at which each corner has been met.
    best: Vec<f64>,
    /// The tiles whose dead ends may matter.
    end_tiles: Vec<TileCoord>,
    arrival: Option<Arrival>,
}

impl Search {
    pub fn clear(&mut self) {
        self.roots.clear();
        self.steps.clear();
        self.corners.clear();
        self.best.clear();
        self.end_tiles.clear();
        self.arrival = None;
    }

    pub fn expansions(&self) -> usize {
        self.steps.len()
    }

    /// Searches from `start` to `goal`, and tells whether there is a way.
    pub fn run(&mut self, mesh: &Linked) -> bool {
        let homes = self.start.homes.iter().chain(&self.goal.homes);
        self.end_tiles.extend(homes.map(|home| home.coord));
        self.end_tiles.dedup();
        let (point, hand) = (self.start.point, Hand::Right);
        let start = Root { point, cost: 0.0, parent: NONE, step: 0, edge: 0, hand, corner: NONE };
        self.roots.push(start);
        self.frontier.begin(point.distance(self.goal.point));
        for home in 0..self.start.homes.len() {
            let face = mesh.face(self.start.homes[home]);
            let step = self.step(face.place, NONE);
            self.shine(mesh, &face, 0, step, None);
        }
        while let Some(node) = self.frontier.pop(self.arrival.map_or(f64::INFINITY, |it| it.cost)) {
            match node {
                Node::Cone(cone) => self.expand_cone(mesh, cone),
                Node::Corner(root) => self.expand_corner(mesh, root),
            }
        }
        self.arrival.is_some()
    }

    #[inline]
    fn step(&mut self, place: Place, parent: u32) -> u32 {
        self.steps.push(Step { place, parent });
        self.steps.len() as u32 - 1
    }

    /// Records that `root` sees the goal.
    fn arrive(&mut self, root: u32, step: u32) {
        let Root { point, cost, .. } = self.roots[root as usize];
        let cost = cost + point.distance(self.goal.point);
        if self.arrival.is_none_or(|best| cost < best.cost) {
            self.arrival = Some(Arrival { cost, root, step });
        }
    }

    /// The points of the way that was found, goal first, each with a polygon that holds it.
    pub fn corners_backward(&self) -> impl Iterator<Item = (Fine, Place)> {
        let place = |step: u32| self.steps[step as usize].place;
        let root = |index: u32| self.roots.get(index as usize);
        let last = self.arrival.and_then(|arrival| root(arrival.root));
        let roots = std::iter::successors(last, move |later| root(later.parent));
        let goal = self.arrival.map(|arrival| (self.goal.point, place(arrival.step)));
        goal.into_iter().chain(roots.map(move |root| (root.point, place(root.step))))
    }

    /// The polygons of the way that was found, the goal's first.
    pub fn places_backward(&self) -> impl Iterator<Item = Place> {
        let step = |index: u32| self.steps.get(index as usize);
        let last = self.arrival.and_then(|arrival| step(arrival.step));
        std::iter::successors(last, move |later| step(later.parent)).map(|step| step.place)
    }
}
