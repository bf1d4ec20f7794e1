//! A* over cones of sight, after Polyanya (Cui, Harabor and Grastien, IJCAI 2017).
//!
//! A *root* is the start or a corner where the way turns. A *cone* is what a root sees through a
//! stretch of an edge, between two rays through lattice points, so every test is exact. Cones have
//! a positive width and include both rays. A corner is a node of its own, and lights up its whole
//! shadow at once; that is why a second way to it of equal length can be dropped.

mod cone;
mod corner;
mod flood;
mod frontier;
mod guide;
mod survey;
mod ties;

use navtile_core::{Fine, TileCoord};
use rustc_hash::FxHashMap;

use crate::linked::{Hand, Linked, Place};
use cone::Cone;
use corner::CornerKey;
use flood::Glimpse;
use frontier::{Frontier, Node};
use guide::Guide;
pub use survey::survey;

const NONE: u32 = u32::MAX;

/// One end of a search.
#[derive(Default)]
pub struct Terminal {
    pub point: Fine,
    /// The polygons that hold the point.
    pub homes: Vec<Place>,
}

/// A point that a way has reached, and how.
#[derive(Clone, Copy)]
struct Root {
    point: Fine,
    /// The length of the way, in sub-steps.
    cost: f64,
    /// The root before it.
    parent: u32,
    /// Its own step, into the polygon where it was met.
    step: u32,
    /// Its place in the landmarks' distances.
    mark: u32,
    /// The edge of that polygon to turn through. See [`Linked::turn`].
    edge: u16,
    hand: Hand,
    /// Whether a shorter way to it has been found since.
    is_outdone: bool,
}

impl Root {
    /// One that is no corner.
    fn plain(point: Fine, cost: f64, parent: u32, step: u32) -> Self {
        Self {
            point,
            cost,
            parent,
            step,
            mark: NONE,
            edge: 0,
            hand: Hand::Right,
            is_outdone: false,
        }
    }
}

/// A polygon entered, and the step before.
#[derive(Clone, Copy)]
struct Step {
    place: Place,
    parent: u32,
}

#[derive(Default)]
pub struct Search {
    pub start: Terminal,
    pub goal: Terminal,
    frontier: Frontier<Cone>,
    roots: Vec<Root>,
    steps: Vec<Step>,
    /// The best root at each corner.
    corners: FxHashMap<CornerKey, u32>,
    /// The tiles whose dead ends may matter.
    end_tiles: Vec<TileCoord>,
    /// The best root at the goal.
    arrival: Option<u32>,
    /// The points that different ways reach at the same cost.
    ties: Vec<Fine>,
    guide: Option<Guide>,
    /// Whether it spreads evenly and records what it sees, with no goal.
    floods: bool,
    glimpses: Vec<Glimpse>,
    /// Looks round the goal.
    scout: Option<Box<Search>>,
}

impl Search {
    pub fn clear(&mut self) {
        self.roots.clear();
        self.steps.clear();
        self.corners.clear();
        self.end_tiles.clear();
        self.ties.clear();
        self.glimpses.clear();
        (self.arrival, self.guide, self.floods) = (None, None, false);
    }

    pub fn expansions(&self) -> usize {
        self.steps.len().saturating_sub(self.roots.len()) + usize::from(!self.steps.is_empty())
    }

    /// Searches from `start` to `goal`, and tells whether there is a way.
    pub fn run(&mut self, mesh: &Linked) -> bool {
        self.begin(mesh);
        if !self.advance(mesh, guide::UNGUIDED_STEPS) {
            self.take_guide(mesh);
            self.advance(mesh, usize::MAX);
            // Landmarks must not choose between equals, since a mesh may or may not have them.
            if self.guide.is_some() && self.has_an_equal() {
                self.clear();
                self.begin(mesh);
                self.advance(mesh, usize::MAX);
            }
        }
        self.arrival.is_some()
    }

    fn begin(&mut self, mesh: &Linked) {
        let homes = self.start.homes.iter().chain(&self.goal.homes);
        self.end_tiles.extend(homes.map(|home| home.coord));
        self.end_tiles.dedup();
        let point = self.start.point;
        self.roots.push(Root::plain(point, 0.0, NONE, 0));
        self.frontier.begin(self.estimate(mesh, &self.roots[0]));
        for home in 0..self.start.homes.len() {
            let face = mesh.face(self.start.homes[home]);
            let step = self.step(face.place, NONE);
            self.shine(mesh, &face, 0, step, None);
        }
    }

    /// Goes on until about `steps` have been taken in all, and tells whether the search is over.
    fn advance(&mut self, mesh: &Linked, steps: usize) -> bool {
        while self.steps.len() < steps {
            let best = self.arrival.map_or(f64::INFINITY, |root| self.roots[root as usize].cost);
            match self.frontier.pop(best) {
                Some(Node::Cone(cone)) => self.expand_cone(mesh, cone),
                Some(Node::Corner(root)) => self.expand_corner(mesh, root),
                None => return true,
            }
        }
        false
    }

    /// No way through the root is shorter than this.
    #[inline]
    fn estimate(&self, mesh: &Linked, root: &Root) -> f64 {
        if self.floods {
            return root.cost;
        }
        let guided = self.guide.as_ref().map_or(0.0, |guide| guide.least(mesh, root.mark));
        root.cost + guided.max(root.point.distance(self.goal.point))
    }

    #[inline]
    fn step(&mut self, place: Place, parent: u32) -> u32 {
        self.steps.push(Step { place, parent });
        self.steps.len() as u32 - 1
    }

    /// Records that `parent` sees the goal.
    fn arrive(&mut self, parent: u32, step: u32) {
        let (from, point) = (&self.roots[parent as usize], self.goal.point);
        let root = Root::plain(point, from.cost + from.point.distance(point), parent, step);
        if self.arrival.is_none_or(|best| self.outdoes(&root, best)) {
            self.arrival = Some(self.add_root(root));
        }
    }

    /// A root gets a copy of its step, so that it can be led to another way.
    #[inline]
    fn add_root(&mut self, root: Root) -> u32 {
        let Step { place, parent } = self.steps[root.step as usize];
        let step = self.step(place, parent);
        self.roots.push(Root { step, ..root });
        self.roots.len() as u32 - 1
    }

    /// The root `last` and those before it.
    fn roots_backward(&self, last: Option<u32>) -> impl Iterator<Item = &Root> + Clone {
        let root = |index: u32| self.roots.get(index as usize);
        std::iter::successors(last.and_then(root), move |later| root(later.parent))
    }

    /// The points of the way that was found, goal first, each with a polygon that holds it.
    pub fn corners_backward(&self) -> impl Iterator<Item = (Fine, Place)> {
        let roots = self.roots_backward(self.arrival);
        roots.map(|root| (root.point, self.steps[root.step as usize].place))
    }

    /// The polygons of the way that was found, the goal's first.
    pub fn places_backward(&self) -> impl Iterator<Item = Place> {
        let step = |index: u32| self.steps.get(index as usize);
        let last = self.arrival.and_then(|root| step(self.roots[root as usize].step));
        std::iter::successors(last, move |later| step(later.parent)).map(|step| step.place)
    }
}
