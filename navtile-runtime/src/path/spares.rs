//! Keeps a cache for each of several filters, so that followers which share a query take turns
//! without emptying each other's.

/// At most this many caches wait beside the one that is in use.
const MAX_SPARES: usize = 7;

/// The caches that are not in use, the one that has waited longest first.
#[derive(Clone, Default)]
pub struct Spares<T>(Vec<T>);

impl<T: Default> Spares<T> {
    /// Makes `current` the cache that `is_wanted`. If there is none, it becomes a new one or the
    /// one that has waited longest, and the caller must refill it.
    #[inline]
    pub fn bring(&mut self, current: &mut T, is_wanted: impl Fn(&T) -> bool) {
        if is_wanted(current) {
            return;
        }
        let next = match self.0.iter().position(is_wanted) {
            Some(position) => self.0.remove(position),
            None if self.0.len() == MAX_SPARES => self.0.remove(0),
            None => T::default(),
        };
        self.0.push(std::mem::replace(current, next));
    }
}
