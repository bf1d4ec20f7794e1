//! The open list of A* and of Dijkstra's algorithm: a binary heap ordered by cost.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// Gives back the item of least cost first, and the least item among equal costs.
#[derive(Clone, Debug)]
pub struct OpenList<T: Ord> {
    /// Floats that are not negative have the same order as their bits, which are `Ord`.
    heap: BinaryHeap<Reverse<(u64, T)>>,
}

impl<T: Ord> Default for OpenList<T> {
    fn default() -> Self {
        Self { heap: BinaryHeap::new() }
    }
}

impl<T: Ord> OpenList<T> {
    /// Empties the list and keeps its memory for the next search.
    pub fn clear(&mut self) {
        self.heap.clear();
    }

    /// Adds an item. The cost must not be negative.
    pub fn push(&mut self, cost: f64, item: T) {
        self.heap.push(Reverse((cost.to_bits(), item)));
    }

    pub fn len(&self) -> usize {
        self.heap.len()
    }

    /// The cost of the cheapest item.
    pub fn least(&self) -> Option<f64> {
        self.heap.peek().map(|Reverse((bits, _))| f64::from_bits(*bits))
    }

    /// Gives every item a new cost.
    pub fn reorder(&mut self, cost: impl Fn(&T) -> f64) {
        let mut items = std::mem::take(&mut self.heap).into_vec();
        items.iter_mut().for_each(|Reverse((bits, item))| *bits = cost(item).to_bits());
        self.heap = items.into();
    }

    /// Takes out the cheapest item, with its cost.
    pub fn pop(&mut self) -> Option<(f64, T)> {
        self.heap.pop().map(|Reverse((bits, item))| (f64::from_bits(bits), item))
    }
}
