//! The memory of floods over polygons. A flood visits each polygon once, either nearest first or,
//! which is quicker, in the order that they are found.

use std::hint::select_unpredictable;

use navtile_core::push_if;

use super::visited::{Mark, Visited};
use crate::graph::PolygonIndex;
use crate::open_list::OpenList;

/// Up to this many waiting polygons, scanning them for the nearest is quicker than a heap.
const MAX_SCANNED: usize = 24;
/// The most offers that are held outside the heap.
const MAX_OFFERS: usize = 32;

/// The order in which a flood visits polygons.
#[derive(Clone, Copy, PartialEq)]
pub enum Order {
    NearestFirst,
    /// This is quicker, and leaves the polygons in [`Flood::queued`].
    Any,
}

/// A polygon that waits to be visited.
#[derive(Clone, Copy, Default)]
struct Offer {
    /// The bits of a float that is not negative, which have the same order as the float.
    distance: u64,
    mark: Mark,
}

/// The caller takes polygons and offers those of their neighbours that it wants, so it decides what
/// distance means. One flood uses either [`Self::offer`] and [`Self::next_within`], or
/// [`Self::queue_if`] and [`Self::next_queued`].
#[derive(Clone, Default)]
pub struct Flood {
    pub(super) visited: Visited,
    offers: [Offer; MAX_OFFERS],
    offer_count: usize,
    /// The offers of a flood that has outgrown [`MAX_SCANNED`].
    heap: OpenList<(PolygonIndex, Mark)>,
    /// This is zero once the flood uses the heap, and else one more than [`MAX_SCANNED`].
    heap_from: usize,
    /// The distance of the polygon that was visited last, as in [`Offer`].
    reached: u64,
    queue: Vec<Mark>,
    /// How much of the queue has been visited.
    done: usize,
}

impl Flood {
    #[inline(always)]
    pub fn begin(&mut self, order: Order, starts: &[PolygonIndex]) {
        self.visited.clear();
        match order {
            Order::NearestFirst => {
                self.offer_count = 0;
                self.heap.clear();
                self.heap_from = MAX_SCANNED + 1;
                self.reached = 0;
            }
            Order::Any => {
                self.queue.clear();
                self.done = 0;
            }
        }
        for &index in starts {
            let mark = self.visited.mark(index);
            self.reach_if(order, true, 0.0, mark);
        }
    }

    /// Offers a polygon. It counts as no nearer than the one that it is reached from.
    #[inline]
    pub fn offer(&mut self, distance: f64, index: PolygonIndex) {
        self.reach(Order::NearestFirst, distance, index);
    }

    /// Queues a polygon if it `is_wanted` and has not been queued before.
    #[inline]
    pub fn queue_if(&mut self, is_wanted: bool, index: PolygonIndex) {
        if is_wanted {
            self.reach(Order::Any, 0.0, index);
        }
    }

    /// Offers or queues a polygon, unless it has been visited.
    #[inline(always)]
    pub(super) fn reach(&mut self, order: Order, distance: f64, index: PolygonIndex) {
        let mark = self.visited.mark(index);
        self.reach_if(order, !self.visited.contains(mark), distance, mark);
    }

    /// Offers or queues a polygon if it `is_wanted`, with no branch on that.
    #[inline(always)]
    pub(super) fn reach_if(&mut self, order: Order, is_wanted: bool, distance: f64, mark: Mark) {
        if order == Order::Any {
            return push_if(self.visited.insert_if(is_wanted, mark), &mut self.queue, mark);
        }
        if self.offer_count >= MAX_OFFERS {
            self.move_to_heap();
        }
        let distance = distance.to_bits().max(self.reached);
        self.offers[self.offer_count % MAX_OFFERS] = Offer { distance, mark };
        self.offer_count += usize::from(is_wanted);
    }

    /// Visits the nearest polygon that is left, unless it is beyond `limit`.
    #[inline]
    pub fn next_within(&mut self, limit: f64) -> Option<(f64, PolygonIndex)> {
        let mark = self.next(Order::NearestFirst, limit)?;
        Some((f64::from_bits(self.reached), self.visited.index(mark)))
    }

    /// Visits the polygon that has been queued for longest.
    #[inline]
    pub fn next_queued(&mut self) -> Option<PolygonIndex> {
        self.next(Order::Any, f64::INFINITY).map(|mark| self.visited.index(mark))
    }

    /// Does the work of [`Self::next_within`] or [`Self::next_queued`].
    #[inline(always)]
    pub(super) fn next(&mut self, order: Order, limit: f64) -> Option<Mark> {
        if order == Order::Any {
            let mark = *self.queue.get(self.done)?;
            self.done += 1;
            return Some(mark);
        }
        loop {
            let Offer { distance, mark } = self.take_nearest()?;
            if distance > limit.to_bits() {
                return None;
            }
            if self.visited.insert_if(true, mark) {
                self.reached = distance;
                return Some(mark);
            }
        }
    }

    #[inline(always)]
    fn take_nearest(&mut self) -> Option<Offer> {
        if self.offer_count >= self.heap_from {
            self.move_to_heap();
            let (distance, (_, mark)) = self.heap.pop()?;
            return Some(Offer { distance: distance.to_bits(), mark });
        }
        let last = self.offer_count.checked_sub(1)? % MAX_OFFERS;
        let (mut nearest, mut least) = (0, self.offers[0].distance);
        for position in 1..last + 1 {
            let distance = self.offers[position].distance;
            nearest = select_unpredictable(distance < least, position, nearest);
            least = least.min(distance);
        }
        self.offer_count = last;
        let moved = self.offers[last];
        Some(std::mem::replace(&mut self.offers[nearest % MAX_OFFERS], moved))
    }

    #[cold]
    fn move_to_heap(&mut self) {
        self.heap_from = 0;
        for &Offer { distance, mark } in &self.offers[..std::mem::take(&mut self.offer_count)] {
            self.heap.push(f64::from_bits(distance), (self.visited.index(mark), mark));
        }
    }

    /// All the polygons that have been queued.
    pub fn queued(&self) -> impl Iterator<Item = PolygonIndex> {
        self.queue.iter().map(|&mark| self.visited.index(mark))
    }

    /// Whether the polygon has been visited, or queued.
    #[inline]
    pub fn has_visited(&mut self, index: PolygonIndex) -> bool {
        let mark = self.visited.mark(index);
        self.visited.contains(mark)
    }
}
