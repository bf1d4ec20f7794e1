//! The roots that a search has reached, and how. The path is read back from them.

use std::cmp::Ordering;

use navtile_core::Fine;
use navtile_core::geometry::{cross, dot};
use smallvec::SmallVec;

use crate::graph::{Hand, PolygonIndex, TileGraph};
use crate::path::NONE;
use crate::path::trace::Waypoint;

/// Summing a path's legs in another order could change its length by this share.
pub const ROUNDING: f64 = 1e-12;

/// What a path does at a root.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum RootKind {
    Start,
    /// It ends at the goal with this number.
    Goal(u32),
    /// It turns round a wall's corner. The sweep round the corner begins through `edge` of the
    /// root's polygon.
    Turn {
        hand: Hand,
        edge: u16,
    },
    /// It may turn any way, because the floor winds round it more than once.
    Spiral,
    /// It leaves by an off-mesh link, which is this one of its tile's attachments.
    Takeoff {
        attachment: u32,
    },
    /// It arrives by an off-mesh link.
    Landing,
}

/// A point that a path has reached, and how.
#[derive(Clone, Copy)]
pub struct Root {
    pub point: Fine,
    /// The cost of the path to it, in sub-steps.
    pub cost: f64,
    /// The polygon where it was met.
    pub polygon: PolygonIndex,
    /// The root before it.
    pub parent: u32,
    /// The next in a list of other paths that reach the same place at the same cost.
    pub tie: u32,
    pub kind: RootKind,
    /// Whether a cheaper path to its point has been found since.
    pub is_dominated: bool,
}

impl Root {
    pub fn new(kind: RootKind, point: Fine, polygon: PolygonIndex, cost: f64, parent: u32) -> Self {
        Self { point, cost, polygon, parent, tie: NONE, kind, is_dominated: false }
    }
}

#[derive(Clone, Default)]
pub struct SearchTree {
    /// The first is the start.
    pub roots: Vec<Root>,
}

impl SearchTree {
    #[inline]
    pub fn root(&self, root: u32) -> &Root {
        &self.roots[root as usize]
    }

    #[inline]
    pub fn add(&mut self, root: Root) -> u32 {
        self.roots.push(root);
        self.roots.len() as u32 - 1
    }

    /// The root that a straight leg from `parent` makes at `point`.
    #[inline]
    pub fn extend(&self, parent: u32, kind: RootKind, point: Fine, polygon: PolygonIndex) -> Root {
        let from = self.root(parent);
        Root::new(kind, point, polygon, from.cost + from.point.distance(point), parent)
    }

    /// Whether `root` is cheaper than the `best` one so far, which it then marks as dominated. If
    /// the two are equal, it is kept as a tie.
    #[inline]
    pub fn dominates(&mut self, root: &Root, best: u32) -> bool {
        let best_cost = self.root(best).cost;
        if root.cost > best_cost * (1.0 + ROUNDING) {
            return false;
        }
        let is_cheaper = root.cost < best_cost * (1.0 - ROUNDING);
        self.roots[best as usize].is_dominated = is_cheaper;
        // A leg of no length could close a loop, unless it ends the path or follows a link that costs.
        let parent = self.root(root.parent);
        if !is_cheaper
            && (root.point != parent.point
                || matches!(root.kind, RootKind::Goal(_))
                || self.is_paid_landing(parent))
        {
            self.roots[best as usize].tie = self.add(Root { tie: self.root(best).tie, ..*root });
        }
        is_cheaper
    }

    /// Whether a root is the far end of a link that costs more than rounding.
    fn is_paid_landing(&self, root: &Root) -> bool {
        root.kind == RootKind::Landing
            && root.cost > self.root(root.parent).cost * (1.0 + 100.0 * ROUNDING)
    }

    /// The root `last` and those before it.
    pub fn roots_backward(&self, last: u32) -> impl Iterator<Item = &Root> + Clone {
        let root = |index: u32| self.roots.get(index as usize);
        std::iter::successors(root(last), move |later| root(later.parent))
    }

    /// Adds the points of the path to the root `last` to `waypoints`, from its end, and gives the
    /// kind of that end.
    ///
    /// Grids are full of paths of equal length. Of those it takes the one whose legs come first by
    /// [`Self::order`], so that the order of the search, and with it the index, never shows.
    pub fn read_back(
        &self,
        graph: &TileGraph,
        last: u32,
        waypoints: &mut Vec<Waypoint>,
    ) -> RootKind {
        let (mut rivals, mut end) = (SmallVec::<[u32; 8]>::from_slice(&[last]), None);
        loop {
            let ties = |&first: &u32| {
                std::iter::successors(self.roots.get(first as usize), |it| {
                    self.roots.get(it.tie as usize)
                })
            };
            let ways = rivals.iter().flat_map(ties);
            let Some(best) = ways.clone().min_by(|a, b| self.order(graph, a, b)) else { break };
            end.get_or_insert(best.kind);
            let link = match best.kind {
                RootKind::Takeoff { attachment } => Some(
                    graph.off_mesh.attachments(best.polygon.coord)[attachment as usize].link.id,
                ),
                _ => None,
            };
            waypoints.push(Waypoint { point: best.point, index: best.polygon, link });
            let equals = ways.filter(|it| self.order(graph, it, best).is_eq());
            let mut parents = SmallVec::from_iter(equals.map(|it| it.parent));
            parents.sort_unstable();
            parents.dedup();
            rivals = parents;
        }
        end.unwrap_or(RootKind::Start)
    }

    /// Orders the last legs of two equal paths: by goal or link, then by direction, and then the
    /// longer first. Free links and legs of no length come last, because whether
    /// [`Self::dominates`] has kept them depends on the order of the search.
    fn order(&self, graph: &TileGraph, a: &Root, b: &Root) -> Ordering {
        if std::ptr::eq(a, b) {
            return Ordering::Equal;
        }
        let rank = |root: &Root| match root.kind {
            RootKind::Start => (0, None),
            RootKind::Goal(number) => (number, None),
            RootKind::Turn { .. } | RootKind::Spiral => (1, None),
            RootKind::Landing if self.is_paid_landing(root) => (2, None),
            RootKind::Landing => (3, None),
            RootKind::Takeoff { attachment } => (
                4,
                Some(
                    graph.off_mesh.attachments(root.polygon.coord)[attachment as usize]
                        .link_order(),
                ),
            ),
        };
        let leg = |root: &Root| {
            self.roots
                .get(root.parent as usize)
                .map_or(Fine::default(), |from| root.point - from.point)
        };
        let (u, v) = (leg(a), leg(b));
        let half = |leg: Fine| (leg == Fine::default(), leg > Fine::default());
        rank(a)
            .cmp(&rank(b))
            .then(half(u).cmp(&half(v)))
            .then(cross(u, v).cmp(&0))
            .then(dot(v, v).cmp(&dot(u, u)))
    }
}
