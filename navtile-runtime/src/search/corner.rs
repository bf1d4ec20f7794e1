//! Finds the corners that a cone grazes, and lights up what lies behind them.

use navtile_core::geometry::{cross, dot};
use navtile_core::{Corner, Exit, Fine, TileCoord, Vertex};

use super::cone::View;
use super::{Kind, NONE, Root, Search};
use crate::filter::Filter;
use crate::graph::{Hand, PolygonIndex, PolygonView, TileGraph};

/// Names a fan of polygons that ends at a wall. A position would not do, with storeys and pinches.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct CornerKey(TileCoord, u64);

impl CornerKey {
    /// By the number that its tile gave it.
    fn numbered(coord: TileCoord, fan: u16) -> Self {
        Self(coord, u64::MAX - u64::from(fan))
    }

    /// The far end of an off-mesh link is a root too, named by its attachment at the near end.
    pub fn landing(coord: TileCoord, attachment: usize) -> Self {
        Self(coord, 1 << 63 | attachment as u64)
    }

    /// Polygons that overlap round a point, by the least of them.
    pub fn fork(least: &PolygonView, pivot: Fine) -> Self {
        let Self(coord, ending) = Self::ending(least, pivot);
        Self(coord, 1 << 62 | ending)
    }

    /// By its last polygon and its place in that polygon's tile.
    fn ending(face: &PolygonView, pivot: Fine) -> Self {
        let (PolygonIndex { coord, index }, local) = (face.place, pivot - face.origin);
        Self(coord, u64::from(index) << 32 | (local.x as u64) << 16 | local.z as u64)
    }
}

/// Positive if `offset` lies towards `hand` of `ray`.
#[inline]
fn towards(hand: Hand, ray: Fine, offset: Fine) -> i128 {
    if hand == Hand::Left { cross(ray, offset) } else { cross(offset, ray) }
}

impl Search {
    /// Follows a cone's `ray` on one `hand` from the end of its entry, which lies on the ray.
    /// Gives the cost of a better way to that end, if it is a corner and has one.
    #[inline(always)]
    pub(super) fn graze(&mut self, view: View, entry: usize, ray: Fine, hand: Hand) -> Option<f64> {
        let (face, far) = (view.face(), usize::from(hand == Hand::Right));
        let onward = |k| if hand == Hand::Right { face.after(k) } else { face.before(k) };
        let mut k = onward(entry);
        let mut side = towards(hand, ray, view.to(face.ends(k)[far]));
        if side > 0 {
            return self.meet(view, k, face.ends(entry)[far], hand);
        }
        while side == 0 {
            self.run_along(view, k, hand);
            k = onward(k);
            side = towards(hand, ray, view.to(face.ends(k)[far]));
        }
        None
    }

    /// Edge `k` lies along a ray, so sight reaches what is beyond it only by turning.
    fn run_along(&mut self, view: View, k: usize, hand: Hand) {
        for opening in view.face().openings(k) {
            let [from, to] = opening.ends;
            let (near, far) = if hand == Hand::Right { (from, to) } else { (to, from) };
            if dot(view.to(near), view.to(far) - view.to(near)) > 0 {
                self.meet(view, k, near, hand);
            }
        }
    }

    /// Queues a turn at the point `at` of edge `k`, if it is a corner. Gives the cost of the best
    /// way to it instead, if this way is not the best.
    #[inline(always)]
    pub(super) fn meet(&mut self, view: View, k: usize, at: Vertex, hand: Hand) -> Option<f64> {
        let face = view.face();
        let edge = &face.edges[if hand == Hand::Right { k } else { face.after(k) }];
        let (key, mark) = match if edge.from == at && !view.sight.is_filtered {
            edge.corner()
        } else {
            Corner::Unsure
        } {
            Corner::Never => return None,
            Corner::Wall(fan) => (CornerKey::numbered(face.place.coord, fan), face.slot.mark(fan)),
            Corner::Unsure
                if self.filter.allows_all() && view.sight.mesh.is_clear_corner(&face, at) =>
            {
                return None;
            }
            Corner::Unsure => match find_wall(view, k, at, hand, &self.filter) {
                Ok(key) => (key, None),
                Err(behind) => {
                    if !self.came_through(view.step, behind) {
                        self.spot_fork(view.sight.mesh, face.point(at), view.sight.root, view.step);
                    }
                    return None;
                }
            },
        };
        let (point, parent) = (face.point(at), view.sight.root);
        let from = &self.roots[parent as usize];
        let root = Root::plain(point, from.cost + from.point.distance(point), parent, view.step);
        let root =
            Root { mark: mark.unwrap_or(NONE), edge: k as u16, kind: Kind::Turn(hand), ..root };
        self.queue_corner(view.sight.mesh, key, &root)
    }

    pub(super) fn queue_corner(
        &mut self,
        mesh: &TileGraph,
        key: CornerKey,
        root: &Root,
    ) -> Option<f64> {
        let index = self.roots.len() as u32;
        let best = *self.corners.entry(key).or_insert(index);
        if best != index {
            if !self.outdoes(root, best) {
                return Some(self.roots[best as usize].cost);
            }
            self.corners.insert(key, index);
        }
        self.frontier.push_corner(self.estimate(mesh, root), index);
        self.add_root(*root);
        None
    }

    /// Sweeps from the direction in which the corner was met, round to the wall.
    pub(super) fn expand_corner(&mut self, mesh: &TileGraph, index: u32) {
        let root = self.roots[index as usize];
        if root.is_outdone {
            return;
        }
        let hand = match root.kind {
            Kind::Turn(hand) => hand,
            Kind::Fork => return self.fan_out(mesh, index),
            _ => return self.set_out(mesh, index),
        };
        let heading = root.point - self.roots[root.parent as usize].point;
        let mut face = mesh.face(self.steps[root.step as usize].place);
        let (mut k, mut step) = (usize::from(root.edge), root.step);
        loop {
            self.shine(mesh, &face, index, step, Some((heading, hand)));
            let Some(next) = turn_on(mesh, (&face, k), root.point, heading, hand, &self.filter)
            else {
                // Floor that goes on past the way back winds round the corner more than once.
                if face.openings(k).next().is_some() {
                    self.spot_fork(mesh, root.point, root.parent, root.step);
                }
                return;
            };
            (face, k) = next;
            step = self.step(face.place, step);
        }
    }

    /// Looks out from a root on a polygon: all round, or only to one hand of a heading.
    pub(super) fn shine(
        &mut self,
        mesh: &TileGraph,
        face: &PolygonView,
        root: u32,
        step: u32,
        shadow: Option<(Fine, Hand)>,
    ) {
        let sight = &self.sight(mesh, face.slot, face.place.coord, root);
        let view = View { sight, polygon: face.place.index, step };
        if sight.ends.may_be_on(view.polygon) && self.spot_ends(view, None) {
            return;
        }
        for k in (0..face.edges.len()).filter(|&k| face.edges[k].exit() != Exit::Wall) {
            let mut rays @ [from, to] = face.ends(k).map(|end| view.to(end));
            let sides = shadow.map(|(heading, hand)| rays.map(|end| towards(hand, heading, end)));
            if cross(from, to) == 0 {
                let is_lit = sides.is_none_or(|[from, to]| from.min(to) >= 0 || from.max(to) > 0);
                if is_lit && (face.edges[k].exit() != Exit::Polygon || dot(from, to) > 0) {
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
            self.look_out(view, k, &face.edges[k], rays, grazes);
        }
    }
}

/// The next polygon round `pivot`, unless a wall or the way back comes first.
#[inline(always)]
fn turn_on<'a>(
    mesh: &'a TileGraph,
    (face, k): (&PolygonView<'a>, usize),
    pivot: Fine,
    heading: Fine,
    hand: Hand,
    filter: &Filter,
) -> Option<(PolygonView<'a>, usize)> {
    let spoke = spoke(face, k, pivot, hand);
    let side = towards(hand, heading, spoke);
    let is_ahead = side > 0 || (side == 0 && dot(heading, spoke) > 0);
    is_ahead.then(|| mesh.turn(face, k, pivot, hand, filter))?
}

/// The direction in which edge `k` leads away from `pivot`.
#[inline]
fn spoke(face: &PolygonView, k: usize, pivot: Fine, hand: Hand) -> Fine {
    face.point(face.ends(k)[usize::from(hand == Hand::Right)]) - pivot
}

/// Walks half way round a point whose tile cannot tell whether a wall ends there. Without one it
/// gives the polygon that it comes to, on the way back.
fn find_wall(
    view: View,
    mut k: usize,
    at: Vertex,
    hand: Hand,
    filter: &Filter,
) -> Result<CornerKey, PolygonIndex> {
    let (mut face, pivot, heading) = (view.face(), view.face().point(at), view.to(at));
    while let Some(next) = turn_on(view.sight.mesh, (&face, k), pivot, heading, hand, filter) {
        (face, k) = next;
    }
    let side = towards(hand, heading, spoke(&face, k, pivot, hand));
    let is_wall =
        side > 0 || (side == 0 && view.sight.mesh.turn(&face, k, pivot, hand, filter).is_none());
    is_wall.then(|| CornerKey::ending(&face, pivot)).ok_or(face.place)
}
