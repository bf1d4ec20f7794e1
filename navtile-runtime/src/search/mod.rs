//! A* over cones of sight, after Polyanya (Cui, Harabor and Grastien, IJCAI 2017).
//!
//! A *root* is the start or a corner where the way turns. A *cone* is what a root sees through a
//! stretch of an edge, between two rays through lattice points, so every test is exact. Cones have
//! a positive width and include both rays. A corner is a node of its own, and lights up its whole
//! shadow at once; that is why a second way to it of equal length can be dropped.

mod aim;
mod cone;
mod corner;
mod ends;
mod flood;
mod fork;
mod frontier;
mod guide;
mod survey;
mod ties;

use navtile_core::Fine;
use rustc_hash::FxHashMap;

use crate::filter::Filter;
use crate::graph::{Hand, PolygonId, PolygonIndex, RegisteredLink, TileGraph};
pub use aim::Aim;
use cone::Cone;
use corner::CornerKey;
use flood::Glimpse;
use fork::Forks;
use frontier::{Frontier, Node};
use guide::Guide;
pub use survey::survey;

const NONE: u32 = u32::MAX;

/// What a way does at a root.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    /// It starts or ends.
    End,
    Turn(Hand),
    /// It turns any way, where the floor forks.
    Fork,
    /// It leaves by an off-mesh link.
    Takeoff,
    Landing,
}

/// A point of the way that was found.
#[derive(Clone, Copy)]
pub struct Stop<'a> {
    pub point: Fine,
    /// A polygon that holds it.
    pub place: PolygonIndex,
    /// The off-mesh link that the way takes from here.
    pub link: Option<&'a RegisteredLink>,
}

/// How a search ended.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Ending {
    Arrived,
    /// Every way that is left costs more than the limit.
    OverLimit,
    Exhausted,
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
    /// A corner's place in the landmarks' distances, or a takeoff's among its tile's attachments.
    mark: u32,
    /// The edge of that polygon to turn through. See [`TileGraph::turn`].
    edge: u16,
    kind: Kind,
    /// Whether a shorter way to it has been found since.
    is_outdone: bool,
}

impl Root {
    /// One that is no corner.
    fn plain(point: Fine, cost: f64, parent: u32, step: u32) -> Self {
        Self { point, cost, parent, step, mark: NONE, edge: 0, kind: Kind::End, is_outdone: false }
    }
}

/// A polygon entered, and the step before.
#[derive(Clone, Copy)]
struct Step {
    place: PolygonIndex,
    parent: u32,
}

#[derive(Default)]
pub struct Search {
    pub start: Fine,
    /// The polygons that hold the start.
    pub starts: Vec<PolygonIndex>,
    pub aim: Aim,
    pub filter: Filter,
    /// The most that a way may cost, in sub-steps.
    pub limit: f64,
    /// By what share the way may be longer than the shortest.
    pub slack: f64,
    frontier: Frontier<Cone>,
    roots: Vec<Root>,
    steps: Vec<Step>,
    /// The best root at each corner.
    corners: FxHashMap<CornerKey, u32>,
    /// The best root at the goal.
    arrival: Option<u32>,
    /// The caller's number for that goal.
    goal: usize,
    /// The points that different ways reach at the same cost.
    ties: Vec<Fine>,
    guide: Option<Guide>,
    /// Whether it has yet to look for a guide.
    is_young: bool,
    /// Whether it spreads evenly and records what it sees, with no goal.
    floods: bool,
    glimpses: Vec<Glimpse>,
    /// Looks round the goal.
    scout: Option<Box<Search>>,
    crossed: Vec<PolygonId>,
    forks: Forks,
}

impl Search {
    pub fn clear(&mut self) {
        self.roots.clear();
        self.steps.clear();
        self.corners.clear();
        self.ties.clear();
        self.forks.clear();
        self.glimpses.clear();
        (self.arrival, self.guide, self.floods) = (None, None, false);
    }

    pub fn expansions(&self) -> usize {
        self.steps.len().saturating_sub(self.roots.len()) + usize::from(!self.steps.is_empty())
    }

    /// Starts from `start`, for the goals of `aim`.
    pub fn begin(&mut self, mesh: &TileGraph) {
        self.clear();
        self.is_young = true;
        if !self.walk_straight(mesh) {
            self.light_start(mesh);
        }
    }

    /// Goes on for about `steps` more polygons, and tells how the search ended if it did.
    pub fn resume(&mut self, mesh: &TileGraph, steps: usize) -> Option<Ending> {
        let until = self.steps.len().saturating_add(steps.max(1));
        let mut is_over = false;
        if self.is_young {
            is_over = self.advance(mesh, until.min(guide::UNGUIDED_STEPS));
            if !is_over && self.steps.len() >= guide::UNGUIDED_STEPS {
                self.is_young = false;
                self.take_guide(mesh);
            }
        }
        if !is_over && !self.advance(mesh, until) {
            return None;
        }
        // Landmarks must not choose between equals, since a mesh may or may not have them.
        if self.guide.is_some() && self.has_an_equal() {
            let left = until.saturating_sub(self.steps.len());
            self.clear();
            self.light_start(mesh);
            return self.resume(mesh, left);
        }
        Some(match self.cost() {
            Some(cost) if cost <= self.limit => Ending::Arrived,
            None if self.frontier.is_empty() => Ending::Exhausted,
            _ => Ending::OverLimit,
        })
    }

    fn light_start(&mut self, mesh: &TileGraph) {
        self.aim.set(mesh, &self.starts);
        self.roots.push(Root::plain(self.start, 0.0, NONE, 0));
        self.frontier.begin(self.aim.least_from(self.start), self.slack == 0.0);
        for home in 0..self.starts.len() {
            let face = mesh.face(self.starts[home]);
            let step = self.step(face.place, NONE);
            self.shine(mesh, &face, 0, step, None);
        }
    }

    /// Goes on until about `steps` have been taken in all, and tells whether the search is over.
    fn advance(&mut self, mesh: &TileGraph, steps: usize) -> bool {
        let limit = self.limit * (1.0 + self.slack);
        while self.steps.len() < steps {
            let best = self.cost().filter(|&cost| cost <= self.limit);
            match self.frontier.pop(best.unwrap_or(limit)) {
                Some(Node::Cone(cone)) => self.expand_cone(mesh, cone),
                Some(Node::Corner(root)) => self.expand_corner(mesh, root),
                None => return true,
            }
        }
        false
    }

    /// No way through the root is shorter than this, but for the slack.
    #[inline]
    fn estimate(&self, mesh: &TileGraph, root: &Root) -> f64 {
        let guided = self.guide.as_ref().map_or(0.0, |guide| guide.least(mesh, root.mark));
        root.cost + guided.max(self.aim.least_from(root.point)) * (1.0 + self.slack)
    }

    /// The cost of the best way so far, in sub-steps.
    #[inline]
    pub fn cost(&self) -> Option<f64> {
        self.arrival.map(|root| self.roots[root as usize].cost)
    }

    /// The caller's number for the goal that was reached.
    pub fn goal(&self) -> usize {
        self.goal
    }

    #[inline]
    fn step(&mut self, place: PolygonIndex, parent: u32) -> u32 {
        self.steps.push(Step { place, parent });
        self.steps.len() as u32 - 1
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

    /// The points of the way that was found, goal first.
    pub fn stops_backward<'a>(&self, mesh: &'a TileGraph) -> impl Iterator<Item = Stop<'a>> {
        self.roots_backward(self.arrival).map(|root| {
            let place = self.steps[root.step as usize].place;
            let link = || &*mesh.off_mesh.attachments(place.coord)[root.mark as usize].link;
            Stop { point: root.point, place, link: (root.kind == Kind::Takeoff).then(link) }
        })
    }

    /// The polygons of the way that was found, the goal's first.
    pub fn places_backward(&self) -> impl Iterator<Item = PolygonIndex> {
        let step = |index: u32| self.steps.get(index as usize);
        let last = self.arrival.and_then(|root| step(self.roots[root as usize].step));
        std::iter::successors(last, move |later| step(later.parent)).map(|step| step.place)
    }
}
