//! A map from handles whose copies share their pages until one of them writes.
//!
//! It is a trie on the digits of a handle's serial number. A page exists only where two entries
//! part, so its depth follows the number of entries and not the size of their numbers.

use std::array::from_fn;
use std::sync::Arc;

use super::handle::Handle;

const DIGIT_BITS: u32 = 4;
const FANOUT: usize = 1 << DIGIT_BITS;

type Page<K, V> = [Node<K, V>; FANOUT];

#[derive(Clone)]
enum Node<K, V> {
    Empty,
    Entry(K, V),
    /// At least two children are not empty. Above the digit at `shift`, all the serial numbers
    /// under it have the bits of `sample`.
    Branch {
        sample: u64,
        shift: u32,
        page: Arc<Page<K, V>>,
    },
}

#[inline]
fn digit(serial: u64, shift: u32) -> usize {
    (serial >> shift) as usize % FANOUT
}

#[derive(Clone)]
pub struct HandleMap<K, V> {
    root: Node<K, V>,
    len: usize,
}

impl<K, V> Default for HandleMap<K, V> {
    fn default() -> Self {
        Self { root: Node::Empty, len: 0 }
    }
}

impl<K: Handle, V: Clone> HandleMap<K, V> {
    pub fn len(&self) -> usize {
        self.len
    }

    #[inline]
    pub fn get(&self, key: K) -> Option<&V> {
        let mut node = &self.root;
        loop {
            match node {
                Node::Branch { shift, page, .. } => node = &page[digit(key.serial(), *shift)],
                Node::Entry(own, value) => return (*own == key).then_some(value),
                Node::Empty => return None,
            }
        }
    }

    /// Copies the pages on the way that are shared.
    #[inline]
    pub fn get_mut(&mut self, key: K) -> Option<&mut V> {
        let mut node = &mut self.root;
        loop {
            match node {
                Node::Branch { shift, page, .. } => {
                    node = &mut Arc::make_mut(page)[digit(key.serial(), *shift)];
                }
                Node::Entry(own, value) => return (*own == key).then_some(value),
                Node::Empty => return None,
            }
        }
    }

    /// Gives a key a value, or with `None` removes it. Returns the value that it had.
    pub fn set(&mut self, key: K, value: Option<V>) -> Option<V> {
        self.len += usize::from(value.is_some());
        let old = match value {
            Some(value) => self.root.insert(key, value),
            None => self.root.remove(key),
        };
        self.len -= usize::from(old.is_some());
        old
    }

    /// Every entry, in the order in which the handles were given out.
    pub fn iter(&self) -> impl Iterator<Item = (K, &V)> {
        let mut pages = vec![std::slice::from_ref(&self.root).iter()];
        std::iter::from_fn(move || {
            loop {
                match pages.last_mut()?.next() {
                    Some(Node::Entry(key, value)) => return Some((*key, value)),
                    Some(Node::Branch { page, .. }) => pages.push(page.iter()),
                    Some(Node::Empty) => {}
                    None => _ = pages.pop(),
                }
            }
        })
    }
}

impl<K: Handle, V: Clone> Node<K, V> {
    fn insert(&mut self, key: K, value: V) -> Option<V> {
        let serial = key.serial();
        let sample = match self {
            Self::Empty => {
                *self = Self::Entry(key, value);
                return None;
            }
            Self::Entry(own, old) if *own == key => return Some(std::mem::replace(old, value)),
            Self::Entry(own, _) => own.serial(),
            Self::Branch { sample, shift, page }
                if (*sample ^ serial) >> *shift < FANOUT as u64 =>
            {
                return Arc::make_mut(page)[digit(serial, *shift)].insert(key, value);
            }
            Self::Branch { sample, .. } => *sample,
        };
        let shift = (sample ^ serial).ilog2() / DIGIT_BITS * DIGIT_BITS;
        let mut page: Page<K, V> = from_fn(|_| Self::Empty);
        page[digit(sample, shift)] = self.take();
        page[digit(serial, shift)] = Self::Entry(key, value);
        *self = Self::Branch { sample, shift, page: Arc::new(page) };
        None
    }

    fn remove(&mut self, key: K) -> Option<V> {
        match self {
            Self::Entry(own, _) if *own == key => match self.take() {
                Self::Entry(_, value) => Some(value),
                _ => None,
            },
            Self::Branch { shift, page, .. } => {
                let page = Arc::make_mut(page);
                let value = page[digit(key.serial(), *shift)].remove(key)?;
                let mut left = page.iter_mut().filter(|child| !matches!(child, Self::Empty));
                if let (Some(only), None) = (left.next(), left.next()) {
                    *self = only.take();
                }
                Some(value)
            }
            _ => None,
        }
    }

    fn take(&mut self) -> Self {
        std::mem::replace(self, Self::Empty)
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::*;

    impl Handle for u64 {
        fn serial(self) -> u64 {
            self
        }
    }

    #[test]
    fn it_and_its_old_copies_agree_with_a_sorted_map() {
        let mut rng = fastrand::Rng::with_seed(1);
        for reach in [5, 300, 1 << 20, u64::MAX] {
            let keys = Vec::from_iter((0..200).map(|_| rng.u64(..=reach)));
            let (mut map, mut model) = (HandleMap::default(), BTreeMap::new());
            let mut copies = Vec::new();
            for turn in 0..4000 {
                let key = keys[rng.usize(..keys.len())];
                if rng.usize(..1000) < turn % 1000 {
                    assert_eq!(map.set(key, None), model.remove(&key));
                } else if rng.bool() {
                    assert_eq!(map.set(key, Some(turn)), model.insert(key, turn));
                } else {
                    let values = [map.get_mut(key), model.get_mut(&key)];
                    values.into_iter().flatten().for_each(|value| *value += 1);
                }
                copies.extend((turn % 50 == 0).then(|| (map.clone(), model.clone())));
            }
            for (map, model) in copies {
                assert_eq!(map.len(), model.len());
                assert!(map.iter().eq(model.iter().map(|(&key, value)| (key, value))));
                assert!(keys.iter().all(|&key| map.get(key) == model.get(&key)));
            }
        }
    }

    #[test]
    fn an_edit_after_a_copy_clones_only_the_values_on_its_way() {
        let (value, mut map) = (Arc::new(()), HandleMap::default());
        (0..10_000_u64).for_each(|key| _ = map.set(key, Some(Arc::clone(&value))));
        let (copy, before) = (map.clone(), Arc::strong_count(&value));
        map.set(5_000, None);
        assert!(Arc::strong_count(&value) - before < FANOUT);
        assert_eq!((map.len(), copy.len()), (9_999, 10_000));
    }
}
