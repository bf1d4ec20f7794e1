//! The nodes that wait to be expanded, cheapest first.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// A node's estimate, rounded down to the bits of an `f32`, above the node's number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Ticket(u64);

/// An index into the cones or the roots.
#[derive(Clone, Copy, Debug)]
pub enum Node {
    Cone(u32),
    Corner(u32),
}

impl Ticket {
    #[inline]
    pub fn new(estimate: f64, node: Node) -> Self {
        let number = match node {
            Node::Cone(index) => index << 1,
            Node::Corner(index) => index << 1 | 1,
        };
        // The complement puts the newest of equals first, which is the nearest to the goal.
        Self(u64::from((estimate as f32).to_bits().saturating_sub(1)) << 32 | u64::from(!number))
    }

    /// No path through the node is shorter than this.
    #[inline]
    pub fn bound(self) -> f64 {
        f32::from_bits((self.0 >> 32) as u32).into()
    }

    #[inline]
    pub fn node(self) -> Node {
        let number = !self.0 as u32;
        if number & 1 == 0 { Node::Cone(number >> 1) } else { Node::Corner(number >> 1) }
    }
}

#[derive(Default)]
pub struct Frontier {
    heap: BinaryHeap<Reverse<Ticket>>,
    /// The best of the latest pushes. It is often next, and then never meets the heap.
    held: Option<Ticket>,
}

impl Frontier {
    pub fn clear(&mut self) {
        self.heap.clear();
        self.held = None;
    }

    #[inline]
    pub fn push(&mut self, ticket: Ticket) {
        match self.held {
            Some(held) => {
                self.held = Some(held.min(ticket));
                self.heap.push(Reverse(held.max(ticket)));
            }
            None => self.held = Some(ticket),
        }
    }

    #[inline]
    pub fn pop(&mut self) -> Option<Ticket> {
        let Some(held) = self.held.take() else { return self.heap.pop().map(|top| top.0) };
        match self.heap.peek_mut() {
            Some(mut top) if top.0 < held => Some(std::mem::replace(&mut top.0, held)),
            _ => Some(held),
        }
    }
}
