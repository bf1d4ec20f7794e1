//! Finds the wall corners that a cone's rays graze, makes them roots, and casts new cones from
//! them into what the corner hid.

use navtile_core::geometry::{cross, dot};
use navtile_core::{Corner, Exit, Fine, TileCoord, Vertex};

use super::cone::{MAX_DEPTH, View};
use super::engine::{ConeSearch, Objective};
use super::tree::{Root, RootKind};
use crate::graph::{FilteredGraph, Hand, PolygonIndex, PolygonView, TileGraph};
use crate::path::NONE;

/// Names a corner by its fan of polygons. Its position would not do, because storeys and pinches
/// put several corners at one point.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct CornerKey(TileCoord, u64);

impl CornerKey {
    /// Names a corner inside a tile, by the number that the tile gave it.
    fn numbered(coord: TileCoord, corner: u16) -> Self {
        Self(coord, u64::MAX - u64::from(corner))
    }

    /// An end of an off-mesh link is a root too, named by its attachment.
    pub fn takeoff(coord: TileCoord, attachment: usize) -> Self {
        Self(coord, 1 << 63 | attachment as u64)
    }

    /// Names a point round which polygons overlap, by the least of those polygons.
    pub fn spiral(least: &PolygonView, pivot: Fine) -> Self {
        let Self(coord, ending) = Self::ending(least, pivot);
        Self(coord, 1 << 62 | ending)
    }

    /// Names any other corner, by the last polygon before the wall and the point in that one's tile.
    fn ending(polygon: &PolygonView, pivot: Fine) -> Self {
        let (PolygonIndex { coord, number }, local) = (polygon.index, pivot - polygon.origin);
        Self(coord, u64::from(number) << 32 | (local.x as u64) << 16 | local.z as u64)
    }
}

/// Positive if `offset` lies towards `hand` of `ray`.
#[inline]
fn towards(hand: Hand, ray: Fine, offset: Fine) -> i128 {
    if hand == Hand::Left { cross(ray, offset) } else { cross(offset, ray) }
}

impl<O: Objective> ConeSearch<O> {
    /// Follows a cone's `ray` on one `hand` from the end of its entry, which lies on the ray.
    /// Gives the cost of a better path to that end, if it is a corner and has one.
    #[inline(always)]
    pub(super) fn graze(&mut self, view: View, entry: usize, ray: Fine, hand: Hand) -> Option<f64> {
        let (polygon, far) = (view.polygon(), usize::from(hand == Hand::Right));
        let onward =
            |k| if hand == Hand::Right { polygon.next_edge(k) } else { polygon.previous_edge(k) };
        let mut k = onward(entry);
        let mut side = towards(hand, ray, view.offset(polygon.edge_ends(k)[far]));
        if side > 0 {
            return self.queue_turn(view, k, polygon.edge_ends(entry)[far], hand);
        }
        while side == 0 {
            self.run_along(view, k, hand);
            k = onward(k);
            side = towards(hand, ray, view.offset(polygon.edge_ends(k)[far]));
        }
        None
    }

    /// Edge `k` lies along a ray, so a path gets beyond it only by turning at one of its openings' ends.
    fn run_along(&mut self, view: View, k: usize, hand: Hand) {
        for opening in view.polygon().openings(k) {
            let [from, to] = opening.ends;
            let (near, far) = if hand == Hand::Right { (from, to) } else { (to, from) };
            if dot(view.offset(near), view.offset(far) - view.offset(near)) > 0 {
                self.queue_turn(view, k, near, hand);
            }
        }
    }

    /// Queues a turn at the point `at` of edge `k`, if it is a corner. Gives the cost of the best
    /// path to it instead, if this path is not the best.
    #[inline(always)]
    pub(super) fn queue_turn(
        &mut self,
        view: View,
        k: usize,
        at: Vertex,
        hand: Hand,
    ) -> Option<f64> {
        let polygon = view.polygon();
        let edge = &polygon.edges[if hand == Hand::Right { k } else { polygon.next_edge(k) }];
        let (graph, coord, point) = (view.tile.graph, polygon.index.coord, polygon.point(at));
        // The tile has classified its own vertices, but only for a filter that excludes nothing.
        let corner = if edge.from == at { edge.corner() } else { Corner::Unsure };
        let key = match corner {
            Corner::Never if !view.tile.is_filtered => return None,
            Corner::Wall(fan) if !view.tile.is_filtered => CornerKey::numbered(coord, fan),
            _ if !view.tile.is_filtered && graph.is_clear_tile_corner(&polygon, at) => return None,
            _ => match find_wall(view, k, at, hand) {
                Some(key) => key,
                None => {
                    self.queue_spiral(view, point);
                    return None;
                }
            },
        };
        let root = self.tree.extend(
            view.tile.root,
            RootKind::Turn { hand, edge: k as u16 },
            point,
            polygon.index,
        );
        self.queue_corner(&graph, key, &polygon, corner.fan(), &root)
    }

    /// Queues a root, unless its corner has one that is as cheap. Then it gives that one's cost.
    #[inline]
    pub(super) fn queue_corner(
        &mut self,
        graph: &TileGraph,
        key: CornerKey,
        polygon: &PolygonView,
        fan: Option<u16>,
        root: &Root,
    ) -> Option<f64> {
        match self.claim(key, root) {
            Ok(index) => self.queue.push_corner(
                self.objective.estimate_root(&self.tree, graph, polygon, fan, root),
                index,
            ),
            Err(cost) => return Some(cost),
        }
        None
    }

    /// Adds a root as the best at its corner, or gives the cost of one that is as cheap.
    #[inline]
    pub(super) fn claim(&mut self, key: CornerKey, root: &Root) -> Result<u32, f64> {
        let best = self.corners.entry(key).or_insert(NONE);
        if *best != NONE && !self.tree.dominates(root, *best) {
            return Err(self.tree.root(*best).cost);
        }
        *best = self.tree.add(*root);
        Ok(*best)
    }

    /// Casts cones from a root. At a corner they sweep from the direction of arrival round to the wall.
    pub(super) fn expand_corner(&mut self, graph: FilteredGraph, index: u32) {
        let root = *self.tree.root(index);
        if root.is_dominated {
            return;
        }
        self.turns += 1;
        self.objective.enter_root(&self.tree, index);
        let mut polygon = graph.polygon(root.polygon);
        if self.is_spiral(graph, &polygon, root.point) {
            return self.expand_spiral(graph, index);
        }
        let RootKind::Turn { hand, edge, .. } = root.kind else {
            return self.expand_from_root(graph, &polygon, index, None);
        };
        let mut k = usize::from(edge);
        let heading = root.point - self.tree.root(root.parent).point;
        loop {
            self.expand_from_root(graph, &polygon, index, Some((heading, hand)));
            let Some(next) = turn_on(graph, (&polygon, k), root.point, heading, hand) else {
                return;
            };
            (polygon, k) = next;
        }
    }

    /// Casts cones from a root through the edges of a polygon that it lies on. With a `shadow`, only
    /// what lies to that hand of that heading is covered.
    pub(super) fn expand_from_root(
        &mut self,
        graph: FilteredGraph,
        polygon: &PolygonView,
        root: u32,
        shadow: Option<(Fine, Hand)>,
    ) {
        let tile = &self.tile_view(graph, polygon.loaded, polygon.index.coord, root);
        let view = View { tile, number: polygon.index.number };
        self.steps += 1;
        if tile.watched.contains(view.number) && self.inspect(view, None) {
            return;
        }
        for k in (0..polygon.edges.len()).filter(|&k| polygon.edges[k].exit() != Exit::Wall) {
            let mut rays @ [from, to] = polygon.edge_ends(k).map(|end| view.offset(end));
            let sides = shadow.map(|(heading, hand)| rays.map(|end| towards(hand, heading, end)));
            if cross(from, to) == 0 {
                let is_covered =
                    sides.is_none_or(|[from, to]| from.min(to) >= 0 || from.max(to) > 0);
                if O::TURNS_CORNERS
                    && is_covered
                    && (polygon.edges[k].exit() != Exit::Polygon || dot(from, to) > 0)
                {
                    self.run_along(view, k, Hand::Right);
                    self.run_along(view, k, Hand::Left);
                }
                continue;
            }
            let mut grazes = [true; 2];
            if let Some(((heading, hand), sides)) = shadow.zip(sides) {
                let inner = usize::from(hand == Hand::Right);
                if sides[0] <= 0 && sides[1] <= 0 {
                    continue;
                }
                if sides[inner] < 0 {
                    (rays[inner], grazes[inner]) = (heading, false);
                }
            }
            self.look_through(view, k, &polygon.edges[k], rays, grazes, MAX_DEPTH);
        }
    }
}

/// The next polygon round `pivot`, unless a wall or the way back comes first.
#[inline(always)]
fn turn_on<'a>(
    graph: FilteredGraph<'a>,
    (polygon, k): (&PolygonView<'a>, usize),
    pivot: Fine,
    heading: Fine,
    hand: Hand,
) -> Option<(PolygonView<'a>, usize)> {
    let spoke = spoke(polygon, k, pivot, hand);
    let side = towards(hand, heading, spoke);
    let is_ahead = side > 0 || (side == 0 && dot(heading, spoke) > 0);
    is_ahead.then(|| graph.turn(polygon, k, pivot, hand))?
}

/// The direction in which edge `k` leads away from `pivot`.
#[inline]
fn spoke(polygon: &PolygonView, k: usize, pivot: Fine, hand: Hand) -> Fine {
    polygon.point(polygon.edge_ends(k)[usize::from(hand == Hand::Right)]) - pivot
}

/// Walks half way round a point whose tile cannot tell whether a wall ends there.
fn find_wall(view: View, mut k: usize, at: Vertex, hand: Hand) -> Option<CornerKey> {
    let (mut polygon, pivot, heading) = (view.polygon(), view.polygon().point(at), view.offset(at));
    while let Some(next) = turn_on(view.tile.graph, (&polygon, k), pivot, heading, hand) {
        (polygon, k) = next;
    }
    let side = towards(hand, heading, spoke(&polygon, k, pivot, hand));
    let is_wall =
        side > 0 || (side == 0 && view.tile.graph.turn(&polygon, k, pivot, hand).is_none());
    is_wall.then(|| CornerKey::ending(&polygon, pivot))
}
