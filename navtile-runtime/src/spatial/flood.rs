//! The memory of floods over polygons. A flood visits each polygon once, either nearest first or,
//! which is quicker, in the order that they are found.

use std::hint::select_unpredictable;

use super::visited::Visited;
use crate::graph::PolygonIndex;
use crate::open_list::OpenList;

/// Up to this many waiting polygons, scanning them for the nearest is quicker than a heap.
const MAX_SCANNED: usize = 24;

/// A polygon that waits to be visited.
#[derive(Clone, Copy)]
struct Offer {
    /// The bits of a float that is not negative, which have the same order as the float.
    distance: u64,
    index: PolygonIndex,
}

/// The caller takes polygons and offers those of their neighbours that it wants, so it decides what
/// distance means. One flood uses either [`Self::offer`] and [`Self::next_within`], or
/// [`Self::queue_if`] and [`Self::next_queued`].
#[derive(Default)]
pub struct Flood {
    visited: Visited,
    offers: Vec<Offer>,
    /// The offers of a flood that has outgrown [`MAX_SCANNED`].
    heap: OpenList<PolygonIndex>,
    uses_heap: bool,
    /// The distance of the polygon that was visited last, as in [`Offer`].
    reached: u64,
    queue: Vec<PolygonIndex>,
    /// How much of the queue has been visited.
    done: usize,
}

impl Flood {
    /// Begins a flood that goes nearest first.
    #[inline]
    pub fn begin(&mut self, starts: &[PolygonIndex]) {
        self.visited.clear();
        self.offers.clear();
        self.heap.clear();
        self.uses_heap = false;
        self.reached = 0;
        self.offers.extend(starts.iter().map(|&index| Offer { distance: 0, index }));
    }

    /// Offers a polygon. It counts as no nearer than the one that it is reached from.
    #[inline(always)]
    pub fn offer(&mut self, distance: f64, index: PolygonIndex) {
        self.offer_if(!self.has_visited(index), distance, index);
    }

    /// Offers a polygon if it `is_wanted`, with no branch on that. One that has been visited is
    /// passed over when its turn comes.
    #[inline(always)]
    pub fn offer_if(&mut self, is_wanted: bool, distance: f64, index: PolygonIndex) {
        let offer = Offer { distance: distance.to_bits().max(self.reached), index };
        push_if(is_wanted, &mut self.offers, offer);
    }

    /// Visits the nearest polygon that is left, unless it is beyond `limit`.
    #[inline(always)]
    pub fn next_within(&mut self, limit: f64) -> Option<(f64, PolygonIndex)> {
        loop {
            let (distance, index) = self.take_nearest().filter(|next| next.0 <= limit)?;
            if self.visited.insert_if(true, index) {
                self.reached = distance.to_bits();
                return Some((distance, index));
            }
        }
    }

    #[inline(always)]
    fn take_nearest(&mut self) -> Option<(f64, PolygonIndex)> {
        if self.uses_heap || self.offers.len() > MAX_SCANNED {
            return self.take_from_heap();
        }
        let (mut nearest, mut least) = (0, self.offers.first()?.distance);
        for (position, offer) in self.offers.iter().enumerate().skip(1) {
            nearest = select_unpredictable(offer.distance < least, position, nearest);
            least = least.min(offer.distance);
        }
        Some((f64::from_bits(least), self.offers.swap_remove(nearest).index))
    }

    #[inline(never)]
    fn take_from_heap(&mut self) -> Option<(f64, PolygonIndex)> {
        self.uses_heap = true;
        for offer in self.offers.drain(..) {
            self.heap.push(f64::from_bits(offer.distance), offer.index);
        }
        self.heap.pop()
    }

    /// Begins a flood whose order does not matter.
    #[inline]
    pub fn begin_unordered(&mut self, starts: &[PolygonIndex]) {
        self.visited.clear();
        self.queue.clear();
        self.done = 0;
        starts.iter().for_each(|&index| self.queue_if(true, index));
    }

    /// Queues a polygon if it `is_wanted` and has not been queued before.
    #[inline(always)]
    pub fn queue_if(&mut self, is_wanted: bool, index: PolygonIndex) {
        push_if(self.visited.insert_if(is_wanted, index), &mut self.queue, index);
    }

    /// Visits the polygon that has been queued for longest.
    #[inline(always)]
    pub fn next_queued(&mut self) -> Option<PolygonIndex> {
        let index = *self.queue.get(self.done)?;
        self.done += 1;
        Some(index)
    }

    /// All the polygons that have been queued.
    pub fn queued(&self) -> &[PolygonIndex] {
        &self.queue
    }

    /// Whether the polygon has been visited, or queued.
    #[inline(always)]
    pub fn has_visited(&self, index: PolygonIndex) -> bool {
        self.visited.contains(index)
    }
}

/// Pushes an item on a condition that cannot be predicted, with no branch on it.
#[inline(always)]
fn push_if<T: Copy>(condition: bool, items: &mut Vec<T>, item: T) {
    items.push(item);
    items.truncate(items.len() - usize::from(!condition));
}
