//! The nodes of the weighted search, and which of those on one polygon are worth keeping.
//!
//! No single point can stand for a polygon that is large, long or dear: one way in may be the best
//! for one end of it, and another for the other. So a polygon keeps every node that no other
//! *covers*, by being able to walk to its point and arrive for little more than it cost. On a long
//! path that leaves about one node to a polygon, and on a short one as many as matter.

use glam::{BVec4A, Mat4, Vec2, Vec4};
use navtile_core::Vertex;

use super::buckets::Buckets;
use super::lanes::{LANES, Points};
use crate::path::NONE;

/// A node covers another that it could reach for at most this share of the priority more.
const TOLERANCE: f32 = 0.015;

/// A polygon keeps no more nodes than this, which bounds the work where costs differ enormously.
const MAX_PER_POLYGON: usize = 16;

/// The node that ends every polygon's list. It covers no other.
const LIST_END: u32 = 0;

/// The priorities of a node that has been expanded, and of one that was covered before its turn.
const EXPANDED: f32 = -1.0;
const DROPPED: f32 = -2.0;

/// How a way comes to a node.
#[derive(Clone, Copy, Default)]
pub enum Via {
    #[default]
    Start,
    /// Through the opening with these ends in the parent's tile.
    Opening([Vertex; 2]),
    /// By this one of the attachments in the parent's tile.
    Link(u32),
    Goal,
}

/// Where a node is, in sub-steps from the start, and how good it is.
#[derive(Clone, Copy, Default)]
#[repr(C, align(16))]
pub struct Standing {
    pub point: Vec2,
    pub cost: f32,
    pub priority: f32,
}

/// The last leg of the way to a node. With it, the node can slide along its opening to suit each
/// way onward.
#[derive(Clone, Copy, Default)]
pub struct Approach {
    /// Where the leg begins, what the way there costs, and what a sub-step of the leg does.
    pub from: Vec2,
    pub cost: f32,
    pub rate: f32,
    /// The opening's right end, and the steps from there to its left.
    pub start: Vec2,
    pub run: Vec2,
}

impl Approach {
    /// That of a node which cannot slide.
    pub fn fixed(point: Vec2, cost: f32) -> Self {
        Self { from: point, cost, rate: 0.0, start: point, run: Vec2::ZERO }
    }
}

#[derive(Clone, Copy, Default)]
pub struct Node {
    pub standing: Standing,
    pub approach: Approach,
    pub parent: u32,
    /// The row of the polygon that the way goes on across, and what a sub-step costs there.
    pub polygon: u32,
    pub rate: f32,
    /// The row of the polygon that the way has walked in from.
    pub behind: u32,
    pub via: Via,
    /// The node that came to the same polygon before this one.
    pub older: u32,
}

/// Four new nodes.
pub struct Offers {
    pub points: Points,
    pub costs: Vec4,
    pub priorities: Vec4,
    pub rates: Vec4,
}

#[derive(Clone, Default)]
pub struct Nodes {
    all: Vec<Node>,
    /// The newest node of each polygon, by its row.
    newest: Vec<u32>,
    open: Buckets,
}

impl std::ops::Index<u32> for Nodes {
    type Output = Node;

    #[inline(always)]
    fn index(&self, number: u32) -> &Node {
        &self.all[number as usize]
    }
}

impl Nodes {
    /// Forgets all nodes. The new ones will have priorities of about `least` and more.
    pub fn begin(&mut self, least: f32) {
        for node in self.all.drain(..).filter(|node| node.polygon != NONE) {
            self.newest[node.polygon as usize] = LIST_END;
        }
        self.open.begin(least);
        let standing = Standing { point: Vec2::ZERO, cost: f32::INFINITY, priority: DROPPED };
        self.all.push(Node { standing, polygon: NONE, ..Node::default() });
        self.open.push(0.0);
    }

    #[inline(always)]
    pub fn make_room(&mut self, polygons: usize) {
        if self.newest.len() < polygons {
            self.newest.resize(polygons, LIST_END);
        }
    }

    /// Takes the next node to expand.
    #[inline(always)]
    pub fn pop(&mut self) -> Option<u32> {
        loop {
            let number = self.open.pop()?;
            let priority = &mut self.all[number as usize].standing.priority;
            if *priority != DROPPED {
                *priority = EXPANDED;
                return Some(number);
            }
        }
    }

    /// Tells which of four offers lose to the newest nodes of their polygons, as most do.
    #[inline(always)]
    pub fn lose_to_newest(&self, polygons: [u32; LANES], offers: &Offers) -> BVec4A {
        let column = |lane: usize| {
            let Standing { point, cost, priority } =
                self[self.newest[polygons[lane] as usize]].standing;
            Vec4::new(point.x, point.y, cost, priority)
        };
        let old = Mat4::from_cols(column(0), column(1), column(2), column(3)).transpose();
        let walk = offers.rates * offers.points.distance(Points { x: old.x_axis, z: old.y_axis });
        let (gap, saving) = (walk - TOLERANCE * offers.priorities, old.z_axis - offers.costs);
        gap.cmple(-saving) & (gap.cmpgt(saving) | old.w_axis.cmple(offers.priorities))
    }

    /// Adds a node to its polygon unless it loses to one there, and drops those that lose to it. Of
    /// two that cover each other, the one that is expanded first wins.
    #[inline(always)]
    pub fn offer(&mut self, node: Node) {
        let (new, newest) = (node.standing, self.newest[node.polygon as usize]);
        let (mut next, mut kept) = (newest, 0);
        while next != LIST_END {
            let Node { standing: old, older, .. } = &mut self.all[next as usize];
            next = *older;
            let gap = node.rate * new.point.distance(old.point) - TOLERANCE * new.priority;
            let saving = old.cost - new.cost;
            let is_kept = old.priority != DROPPED;
            if is_kept & (gap <= -saving) & ((gap > saving) | (old.priority <= new.priority)) {
                return;
            }
            let loses = (gap <= saving) & (old.priority >= 0.0);
            old.priority = std::hint::select_unpredictable(loses, DROPPED, old.priority);
            kept += usize::from(is_kept & !loses);
        }
        if kept < MAX_PER_POLYGON {
            self.newest[node.polygon as usize] = self.all.len() as u32;
            self.push(Node { older: newest, ..node });
        }
    }

    /// Adds a node that competes with no other.
    #[inline(always)]
    pub fn push(&mut self, node: Node) {
        self.open.push(node.standing.priority);
        self.all.push(node);
    }
}
