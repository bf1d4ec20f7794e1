//! The loop of the cone search. It expands cones and corners in the order of their estimates, and
//! leaves it to an [`Objective`] to say what it is looking for.

use navtile_core::{Fine, TileCoord};
use rustc_hash::FxHashMap;

use super::cone::View;
use super::corner::CornerKey;
use super::queue::{Queue, Queued};
use super::tree::{Root, RootKind, SearchTree};
use crate::graph::{FilteredGraph, PolygonIndex, PolygonView, TileGraph};
use crate::path::NONE;
use crate::path::goals::{Rays, nearest_through};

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

/// The spread of estimates by the straight line or the landmarks.
pub fn usual_spread(least: f64) -> f64 {
    (least / 8.0).max(128.0 * Fine::PER_STEP as f64)
}

/// What a cone search is for. Costs are in sub-steps.
pub trait Objective: Sized {
    /// Whether corners become roots. If not, the search covers only what its start sees.
    const TURNS_CORNERS: bool = true;

    /// No path through `root`, which lies on `polygon`, costs less than this in all. `fan` is the
    /// number that the tile has for its point, if any.
    fn estimate_root(
        &self,
        _: &SearchTree,
        _: &TileGraph,
        _: &PolygonView,
        _fan: Option<u16>,
        root: &Root,
    ) -> f64 {
        root.cost
    }

    /// The same for the paths from `root` through the part of edge `k` between `rays`. A cone whose
    /// estimate is infinite is dropped.
    #[inline]
    fn estimate_cone(&self, view: View, k: usize, root: &Root, rays: Rays) -> f64 {
        root.cost + nearest_through(view.edge(k), rays)
    }

    /// About how far the estimates rise above `least`, which is the start's.
    #[inline]
    fn spread(&self, least: f64) -> f64 {
        usual_spread(least)
    }

    /// Hears that a root's cones are about to be cast.
    #[inline]
    fn enter_root(&mut self, _: &SearchTree, _root: u32) {}

    /// The search is over when all that is left is estimated above this.
    fn bound(&self, _: &SearchTree) -> f64 {
        f64::INFINITY
    }

    /// The polygons of a tile for which [`Self::visit`] must be called.
    fn watched(&self, _: TileCoord) -> Watched {
        Watched::ALL
    }

    /// Handles what a root sees of a polygon. Returns true if the cone need go no further.
    fn visit(search: &mut ConeSearch<Self>, view: View, rays: Option<Rays>) -> bool;
}

#[derive(Clone, Default)]
pub struct ConeSearch<O> {
    pub objective: O,
    pub tree: SearchTree,
    /// How many polygons have been entered.
    pub steps: usize,
    /// Whether [`Self::advance`] stops when the search [thrashes](Self::is_thrashing).
    pub watches_for_thrashing: bool,
    /// How many times a corner has been expanded.
    pub(super) turns: usize,
    pub(super) queue: Queue,
    /// The best root at each corner.
    pub(super) corners: FxHashMap<CornerKey, u32>,
    pub(super) fan: Vec<PolygonIndex>,
}

impl<O: Objective> ConeSearch<O> {
    /// Forgets the last search, and casts cones from `start` out of the polygons that contain it.
    /// No path costs less than `least`.
    pub fn begin(
        &mut self,
        graph: FilteredGraph,
        start: Fine,
        starts: &[PolygonIndex],
        least: f64,
    ) {
        self.tree.roots.clear();
        self.corners.clear();
        self.steps = 0;
        self.turns = 0;
        self.queue.begin(least, self.objective.spread(least));
        self.tree.add(Root::new(
            RootKind::Start,
            start,
            starts.first().copied().unwrap_or_default(),
            0.0,
            NONE,
        ));
        self.objective.enter_root(&self.tree, 0);
        for polygon in starts.iter().map(|&index| graph.polygon(index)) {
            if self.is_spiral(graph, &polygon, start) {
                self.expand_spiral(graph, 0);
            } else {
                self.expand_from_root(graph, &polygon, 0, None);
            }
        }
    }

    /// Goes on until about `steps` have been taken in all, and tells whether the search is over.
    pub fn advance(&mut self, graph: FilteredGraph, steps: usize) -> bool {
        while self.steps < steps {
            match self.queue.pop(self.objective.bound(&self.tree)) {
                Some(Queued::Cone(cone)) => self.expand_cone(graph, cone),
                Some(Queued::Corner(root)) => {
                    self.expand_corner(graph, root);
                    if self.is_thrashing() {
                        break;
                    }
                }
                None => return true,
            }
        }
        false
    }

    /// Whether corners are being expanded again and again. The landmarks' estimate can fall along a
    /// path, on floor that was not measured or in a forged index, and A* may then take exponential time.
    #[inline]
    pub fn is_thrashing(&self) -> bool {
        self.watches_for_thrashing && self.turns > 2 * self.corners.len() + 64
    }

    /// Handles a watched polygon: the objective's interest in it, and its off-mesh links.
    /// Returns true if the cone need go no further.
    pub(super) fn inspect(&mut self, view: View, rays: Option<Rays>) -> bool {
        let is_done = O::visit(self, view, rays);
        if view.tile.has_links {
            self.queue_links(view, rays);
        }
        is_done
    }
}
