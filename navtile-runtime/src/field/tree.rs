//! The tree of cheapest paths, and the funnels that hang in it.
//!
//! Each node is a point where paths turn, and its parent is their next corner. Two nodes therefore
//! name a whole funnel: its sides are their chains of parents, and its apex is where those meet.

use std::iter::{from_fn, successors};

use navtile_core::Fine;
use navtile_core::geometry::{cross, dot};

use crate::graph::{FilteredGraph, LinkAttachment, PolygonIndex};

/// The nodes at the right and the left end of an opening, as seen coming from the goal. A point
/// that sees all of its polygon is a funnel whose ends are the same node.
pub type Funnel = [u32; 2];

/// What a path does at a node.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// It ends. Such a node has no parent.
    Goal,
    Turn,
    /// It enters ground of another cost.
    Border,
    /// It takes the link of this one of the attachments in the parent's tile.
    Takeoff(u32),
}

#[derive(Clone, Copy)]
pub struct Node {
    pub point: Fine,
    /// The cost from here to the goal, in sub-steps.
    pub cost: f64,
    /// A polygon that contains the point.
    pub polygon: PolygonIndex,
    pub parent: u32,
    /// The caller's number for the goal.
    pub goal: u32,
    pub kind: Kind,
}

/// The first leg of the path from a point.
#[derive(Clone, Copy)]
pub struct Leg {
    /// The node that it leads to.
    pub to: u32,
    /// The cost of the whole path.
    pub cost: f64,
}

/// A node's number is always greater than its parent's.
#[derive(Clone, Default)]
pub struct Tree(Vec<Node>);

impl std::ops::Index<u32> for Tree {
    type Output = Node;

    #[inline(always)]
    fn index(&self, number: u32) -> &Node {
        &self.0[number as usize]
    }
}

impl Tree {
    pub fn clear(&mut self) {
        self.0.clear();
    }

    #[inline]
    pub fn push(&mut self, node: Node) -> u32 {
        self.0.push(node);
        self.0.len() as u32 - 1
    }

    /// The node for a path that comes to `point` and goes on by `leg`.
    #[inline]
    pub fn node(&self, point: Fine, polygon: PolygonIndex, leg: Leg, kind: Kind) -> Node {
        Node { point, cost: leg.cost, polygon, parent: leg.to, goal: self[leg.to].goal, kind }
    }

    /// Adds a turn at `point`, unless its leg leads to a node at that very point.
    #[inline]
    pub fn turn(&mut self, point: Fine, polygon: PolygonIndex, leg: Leg) -> u32 {
        match self[leg.to].point == point {
            true => leg.to,
            false => self.push(self.node(point, polygon, leg, Kind::Turn)),
        }
    }

    /// The first leg from a point of the polygon beyond a funnel, where a sub-step costs `rate`.
    #[inline]
    pub fn leg(&self, [mut right, mut left]: Funnel, point: Fine, rate: f64) -> Leg {
        // The greater of two nodes cannot be the apex, so it has a side of the funnel to test.
        while right != left {
            let is_left = left > right;
            let node = &self[right.max(left)];
            let (side, onward) = (node.point - self[node.parent].point, point - node.point);
            let turn = cross(side, onward);
            if if turn == 0 { dot(side, onward) >= 0 } else { (turn > 0) == is_left } {
                break;
            }
            *(if is_left { &mut left } else { &mut right }) = node.parent;
        }
        let to = right.max(left);
        Leg { to, cost: self[to].cost + rate * self[to].point.distance(point) }
    }

    /// Makes the far end of an opening that is seen edge-on a child of the near one. Paths must then
    /// come round that end, and cannot slip through a wall that goes on from the opening.
    #[inline]
    pub fn hinge_if_edge_on(&mut self, funnel: &mut Funnel) {
        let [right, left] = funnel.map(|end| &self[end]);
        if right.parent != left.parent || right.kind != Kind::Turn || left.kind != Kind::Turn {
            return;
        }
        let [to_right, to_left] = [right, left].map(|end| end.point - self[end.parent].point);
        if cross(to_right, to_left) == 0 && dot(to_right, to_left) > 0 {
            let far = usize::from(dot(to_left - to_right, to_left) > 0);
            funnel[far] = self.push(Node { parent: funnel[1 - far], ..self[funnel[far]] });
        }
    }

    /// Whether two funnels of one opening are the halves of one. They are if they have passed a
    /// vertex on its two sides, as happens round every vertex that stands in open ground.
    pub fn are_halves(&self, right: Funnel, left: Funnel) -> bool {
        self.side(right, 1)
            .any(|a| self.side(left, 0).any(|b| a.point == b.point && a.parent == b.parent))
    }

    /// The nodes on one side of a funnel, without its apex.
    fn side(&self, mut funnel: Funnel, side: usize) -> impl Iterator<Item = &Node> {
        from_fn(move || {
            while funnel[1 - side] > funnel[side] {
                funnel[1 - side] = self[funnel[1 - side]].parent;
            }
            let node = (funnel[0] != funnel[1]).then(|| &self[funnel[side]])?;
            funnel[side] = node.parent;
            Some(node)
        })
    }

    /// The nodes from one to its goal.
    pub fn chain(&self, first: u32) -> impl Iterator<Item = &Node> {
        successors(Some(&self[first]), |it| (it.kind != Kind::Goal).then(|| &self[it.parent]))
    }

    /// The far end of the link that a path takes from a node, if it takes one.
    pub fn link_from<'a>(
        &self,
        graph: FilteredGraph<'a>,
        node: &Node,
    ) -> Option<&'a LinkAttachment> {
        let Kind::Takeoff(position) = node.kind else { return None };
        Some(&graph.graph.off_mesh.attachments(self[node.parent].polygon.coord)[position as usize])
    }
}
