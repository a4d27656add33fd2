//! Stores whose contents can be frozen. A clone shares what is frozen, and has its own additions and changes on top.
//!
//! They hold the syntax and the declarations of headers, which many compilations start from. A store that was never
//! frozen costs one comparison more than a plain one. Reading a frozen item takes a step for each freezing since.

use std::hash::Hash;
use std::iter::successors;
use std::marker::PhantomData;
use std::mem::take;
use std::ops::{Index, IndexMut, Range};
use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::arena::{Id, List};

/// An [`Arena`](crate::arena::Arena) of `T` if `I` is an id, and a [`Pool`](crate::arena::Pool) if it is a [`List`].
#[derive(Clone, Debug)]
pub struct Freezable<I, T> {
    /// How many items are frozen.
    frozen_len: usize,
    /// The store as it was when it was last frozen.
    frozen: Option<Arc<Self>>,
    /// What has been added since.
    items: Vec<T>,
    /// Copies of the frozen items that have been changed since, by index.
    changed: FxHashMap<usize, T>,
    id: PhantomData<I>,
}

impl<I, T> Freezable<I, T> {
    pub fn reserve(&mut self, more: usize) {
        self.items.reserve_exact(more);
    }

    pub fn len(&self) -> usize {
        self.frozen_len + self.items.len()
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Drops all but the first `len` items. The others must not be frozen.
    pub fn truncate(&mut self, len: usize) {
        self.items.truncate(len - self.frozen_len);
    }

    pub fn freeze(&mut self) {
        if !(self.items.is_empty() && self.changed.is_empty()) {
            self.items.shrink_to_fit();
            *self = Self { frozen_len: self.len(), frozen: Some(Arc::new(take(self))), ..Self::default() };
        }
    }

    /// The items at `range`, which were all added between two freezings.
    #[inline(always)]
    fn at(&self, range: Range<usize>) -> &[T] {
        match range.start.checked_sub(self.frozen_len) {
            Some(start) => &self.items[start..][..range.len()],
            None => self.frozen_at(range),
        }
    }

    #[cold]
    #[inline(never)]
    fn frozen_at(&self, range: Range<usize>) -> &[T] {
        let mut state = self;
        while let Some(frozen) = state.frozen.as_deref().filter(|_| range.start < state.frozen_len) {
            if let Some(item) = state.changed.get(&range.start) {
                return std::slice::from_ref(item);
            }
            state = frozen;
        }
        &state.items[range.start - state.frozen_len..][..range.len()]
    }
}

impl<I: Id, T> Freezable<I, T> {
    #[inline]
    pub fn push(&mut self, item: T) -> I {
        self.items.push(item);
        I::new(self.len() - 1)
    }

    /// The id that the next `push` will return.
    pub fn next_id(&self) -> I {
        I::new(self.len())
    }

    /// The ids present now. The iterator does not borrow the store.
    pub fn ids(&self) -> impl DoubleEndedIterator<Item = I> + ExactSizeIterator + Clone + use<I, T> {
        (0..self.len()).map(I::new)
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (I, &T)> + ExactSizeIterator + Clone {
        self.ids().map(|id| (id, &self[id]))
    }

    pub fn values(&self) -> impl DoubleEndedIterator<Item = &T> + ExactSizeIterator + Clone {
        self.ids().map(|id| &self[id])
    }
}

impl<I: Id, T> Extend<T> for Freezable<I, T> {
    fn extend<Items: IntoIterator<Item = T>>(&mut self, items: Items) {
        self.items.extend(items);
    }
}

impl<I: Id, T> Index<I> for Freezable<I, T> {
    type Output = T;

    #[inline(always)]
    fn index(&self, id: I) -> &T {
        // The index of a frozen item wraps around to one that is too large.
        let own = self.items.get(id.index().wrapping_sub(self.frozen_len));
        own.unwrap_or_else(|| &self.frozen_at(id.index()..id.index() + 1)[0])
    }
}

impl<I: Id, T: Clone> IndexMut<I> for Freezable<I, T> {
    #[inline]
    fn index_mut(&mut self, id: I) -> &mut T {
        match id.index().checked_sub(self.frozen_len) {
            Some(index) => &mut self.items[index],
            None => self.thaw(id),
        }
    }
}

impl<I: Id, T: Clone> Freezable<I, T> {
    /// This store's own copy of the frozen item `id`.
    #[cold]
    #[inline(never)]
    fn thaw(&mut self, id: I) -> &mut T {
        let frozen = self.frozen.as_ref().expect("the item is frozen");
        self.changed.entry(id.index()).or_insert_with(|| frozen[id].clone())
    }
}

impl<T> Freezable<List<T>, T> {
    #[inline]
    pub fn add(&mut self, items: impl IntoIterator<Item = T>) -> List<T> {
        let start = self.len();
        items.into_iter().for_each(|item| self.items.push(item));
        List::at(start..self.len())
    }
}

impl<T> Index<List<T>> for Freezable<List<T>, T> {
    type Output = [T];

    #[inline(always)]
    fn index(&self, list: List<T>) -> &[T] {
        if list.is_empty() { &[] } else { self.at(list.range()) }
    }
}

impl<I, T> Default for Freezable<I, T> {
    fn default() -> Self {
        let (frozen_len, frozen, items, changed, id) = Default::default();
        Self { frozen_len, frozen, items, changed, id }
    }
}

/// A hash map from which nothing is removed.
#[derive(Clone)]
pub struct FreezableMap<K, V> {
    /// The map as it was when it was last frozen.
    frozen: Option<Arc<Self>>,
    /// The entries that have been added or changed since.
    entries: FxHashMap<K, V>,
}

impl<K: Copy + Eq + Hash, V: Clone> FreezableMap<K, V> {
    pub fn reserve(&mut self, more: usize) {
        self.entries.reserve(more);
    }

    pub fn freeze(&mut self) {
        if !self.entries.is_empty() {
            *self = Self { frozen: Some(Arc::new(take(self))), ..Self::default() };
        }
    }

    /// This map, and then what it was at each freezing, the latest first.
    fn states(&self) -> impl Iterator<Item = &Self> {
        successors(Some(self), |state| state.frozen.as_deref())
    }

    #[inline]
    pub fn get(&self, key: &K) -> Option<&V> {
        self.states().find_map(|state| state.entries.get(key))
    }

    pub fn insert(&mut self, key: K, value: V) {
        self.entries.insert(key, value);
    }

    /// The value of `key`, to be changed. If there is none, `first` makes it.
    #[inline]
    pub fn get_or_insert_with(&mut self, key: K, first: impl FnOnce() -> V) -> &mut V {
        let frozen = || self.frozen.as_ref()?.get(&key).cloned();
        self.entries.entry(key).or_insert_with(|| frozen().unwrap_or_else(first))
    }

    /// Every entry, in no order. One that has changed since it was frozen comes with its older values too.
    pub fn history(&self) -> impl Iterator<Item = (&K, &V)> {
        self.states().flat_map(|state| &state.entries)
    }
}

impl<K, V> Default for FreezableMap<K, V> {
    fn default() -> Self {
        Self { frozen: None, entries: FxHashMap::default() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_clone_changes_only_its_own_items() {
        let mut base = Freezable::<usize, &str>::default();
        base.extend(["a", "b"]);
        base.freeze();
        base[1] = "B";
        base.push("c");
        base.freeze();

        let mut clone = base.clone();
        (clone[0], clone[2]) = ("x", "z");
        assert_eq!(clone.push("d"), 3);
        assert_eq!(Vec::from_iter(clone.values().copied()), ["x", "B", "z", "d"]);
        assert_eq!(Vec::from_iter(base.values().copied()), ["a", "B", "c"]);
        assert!(std::ptr::eq(&clone[1], &base[1]), "what is unchanged is shared");
    }

    #[test]
    fn a_clone_changes_only_its_own_entries() {
        let mut base = FreezableMap::default();
        base.insert('a', vec![1]);
        base.freeze();

        let mut clone = base.clone();
        clone.get_or_insert_with('a', Vec::new).push(2);
        clone.get_or_insert_with('b', Vec::new).push(3);
        assert_eq!([clone.get(&'a'), clone.get(&'b')], [Some(&vec![1, 2]), Some(&vec![3])]);
        assert_eq!([base.get(&'a'), base.get(&'b')], [Some(&vec![1]), None]);
    }
}
