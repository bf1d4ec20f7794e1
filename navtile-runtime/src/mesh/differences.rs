//! Compares lists of edits as multisets. Two items are the same if their records, as saved, are equal.

use std::collections::BTreeMap;

use crate::door_state::DoorState;
use crate::format::edits::switched_record;
use crate::graph::Switched;

/// Items by their records, each to be paired off once.
struct Unpaired<K>(BTreeMap<Vec<u8>, Vec<K>>);

impl<K> Unpaired<K> {
    fn new(items: impl Iterator<Item = (K, Vec<u8>)>) -> Self {
        let mut unpaired = BTreeMap::<_, Vec<K>>::new();
        items.for_each(|(key, record)| unpaired.entry(record).or_default().push(key));
        Self(unpaired)
    }

    fn take(&mut self, record: &[u8]) -> Option<K> {
        self.0.get_mut(record)?.pop()
    }

    fn rest(self) -> impl Iterator<Item = K> {
        self.0.into_values().flatten()
    }
}

/// The difference both ways: the keys of the items that only `these` has, and the items that only
/// `those` has.
pub fn differences<'a, K, T: Clone + 'a>(
    these: impl Iterator<Item = (K, &'a T)>,
    those: &[T],
    record: fn(&T) -> Vec<u8>,
) -> (Vec<K>, Vec<T>) {
    let mut unpaired = Unpaired::new(these.map(|(key, item)| (key, record(item))));
    let those = those.iter().filter(|item| unpaired.take(&record(item)).is_none());
    let those = those.cloned().collect();
    (unpaired.rest().collect(), those)
}

/// The changes that give the `present` doors or links their `saved` states. One that is not among
/// the saved is opened. Of several equal ones, those that have a saved state already keep it.
pub fn switches<'a, K, T: 'a>(
    present: impl Iterator<Item = (K, &'a T, DoorState)>,
    saved: &[Switched<T>],
    record: fn(&T) -> Vec<u8>,
) -> Vec<(K, DoorState)> {
    let with_state = |item: &T, state| switched_record(record(item), state);
    let mut unpaired =
        Unpaired::new(present.map(|(key, item, state)| ((key, item), with_state(item, state))));
    let saved = saved.iter().filter(|it| unpaired.take(&with_state(&it.item, it.state)).is_none());
    let saved = Vec::from_iter(saved);
    let mut unpaired = Unpaired::new(unpaired.rest().map(|(key, item)| (key, record(item))));
    let pair = |it: &Switched<T>| Some((unpaired.take(&record(&it.item))?, it.state));
    let mut changes = Vec::from_iter(saved.into_iter().filter_map(pair));
    changes.extend(unpaired.rest().map(|key| (key, DoorState::Open)));
    changes
}
