//! The loop of the cone search. It expands cones and corners in the order of their estimates, and
//! leaves it to an [`Objective`] to say what it is looking for.

use navtile_core::{Fine, TileCoord};
use rustc_hash::FxHashMap;

use super::cone::{Cone, View};
use super::corner::CornerKey;
use super::queue::{Queue, Queued};
use super::tree::{Root, RootKind, SearchTree};
use crate::graph::{FilteredGraph, PolygonIndex, TileGraph};
use crate::path::NONE;
use crate::path::goals::Rays;

/// The polygons of one tile that need a closer look when a cone crosses them.
#[derive(Clone, Copy, Default)]
pub struct Watched {
    /// They all lie in the run of `count` polygons from `first` on.
    pub first: u32,
    pub count: u32,
    /// Whether cones must enter the tile's dead ends, which they otherwise skip.
    pub enters_dead_ends: bool,
}

impl Watched {
    pub const ALL: Self = Self { first: 0, count: u32::MAX, enters_dead_ends: true };

    #[inline]
    pub fn contains(self, polygon: u32) -> bool {
        polygon.wrapping_sub(self.first) < self.count
    }
}

/// What a cone search is for. Costs are in sub-steps.
pub trait Objective: Sized {
    /// The cost that is left from a root.
    fn estimate_root(&self, graph: &TileGraph, root: &Root) -> f64;

    /// The cost from `root` on through the part of `edge` between `rays`.
    fn estimate_cone(&self, root: Fine, edge: [Fine; 2], rays: Rays) -> f64;

    /// The search is over when all that is left is estimated above this.
    fn bound(&self, tree: &SearchTree) -> f64;

    /// The polygons of a tile for which [`Self::visit`] must be called.
    fn watched(&self, coord: TileCoord) -> Watched;

    /// Handles what a root sees of a polygon. Returns true if the cone need go no further.
    fn visit(search: &mut ConeSearch<Self>, view: View, rays: Option<Rays>) -> bool;
}

#[derive(Default)]
pub struct ConeSearch<O> {
    pub objective: O,
    pub tree: SearchTree,
    pub(super) queue: Queue<Cone>,
    /// The best root at each corner.
    pub(super) corners: FxHashMap<CornerKey, u32>,
    /// The points that different paths reach at the same cost.
    pub(super) ties: Vec<Fine>,
    pub(super) fan: Vec<PolygonIndex>,
}

impl<O: Objective> ConeSearch<O> {
    pub fn clear(&mut self) {
        self.tree.roots.clear();
        self.tree.steps.clear();
        self.corners.clear();
        self.ties.clear();
    }

    /// Forgets the last search, and makes `start` the first root. `is_consistent` promises that
    /// estimates never fall along a path.
    pub fn reset(&mut self, graph: &TileGraph, start: Fine, is_consistent: bool) {
        self.clear();
        let root = Root::new(RootKind::End, start, 0.0, NONE, 0);
        self.queue.begin(self.objective.estimate_root(graph, &root), is_consistent);
        self.tree.roots.push(root);
    }

    /// Casts cones from the start, out of one of the polygons that contain it.
    pub fn expand_start(&mut self, graph: FilteredGraph, index: PolygonIndex) {
        let step = self.tree.add_step(index, NONE);
        let polygon = graph.polygon(index);
        if self.is_spiral(graph, &polygon, self.tree.root(0).point) {
            return self.expand_spiral(graph, 0, step);
        }
        self.expand_from_root(graph, &polygon, 0, step, None);
    }

    /// Goes on until about `steps` have been taken in all, and tells whether the search is over.
    pub fn advance(&mut self, graph: FilteredGraph, steps: usize) -> bool {
        while self.tree.steps.len() < steps {
            match self.queue.pop(self.objective.bound(&self.tree)) {
                Some(Queued::Cone(cone)) => self.expand_cone(graph, cone),
                Some(Queued::Corner(root)) => self.expand_corner(graph, root),
                None => return true,
            }
        }
        false
    }

    /// Handles a watched polygon: the objective's interest in it, and its off-mesh links.
    /// Returns true if the cone need go no further.
    pub(super) fn inspect(&mut self, view: View, rays: Option<Rays>) -> bool {
        let is_done = O::visit(self, view, rays);
        self.queue_links(view, rays);
        is_done
    }
}
