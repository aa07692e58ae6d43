//! Storage by small index, and sets of such indices.

use std::ops::{Index, IndexMut};

/// Tables by index grow by this many at a time, so that a run of new indices seldom has to wait.
const GROWTH: usize = 1024;

/// Values that keep their index for life. A freed index is used again.
#[derive(Clone)]
pub(crate) struct Arena<T> {
    slots: Vec<Option<T>>,
    vacant: Vec<u32>,
}

impl<T> Default for Arena<T> {
    fn default() -> Self {
        Self { slots: Vec::new(), vacant: Vec::new() }
    }
}

impl<T> Arena<T> {
    #[inline]
    pub fn insert(&mut self, value: T) -> u32 {
        let index = self.reserve();
        self.slots[index as usize] = Some(value);
        index
    }

    #[inline]
    fn reserve(&mut self) -> u32 {
        self.vacant.pop().unwrap_or_else(|| {
            if self.slots.len() == self.slots.capacity() {
                // By half and not twofold, because the nodes are most of what an entity costs.
                self.slots.reserve_exact(self.slots.len() / 2 + 4);
            }
            self.slots.push(None);
            self.slots.len() as u32 - 1
        })
    }

    /// Inserts a clone of one of its values, which is written straight to its place.
    #[inline]
    pub fn duplicate(&mut self, source: u32) -> u32
    where
        T: Clone,
    {
        let index = self.reserve();
        let slots = self.slots.get_disjoint_mut([source as usize, index as usize]);
        let [source, copy] = slots.expect("the source is in use");
        copy.clone_from(source);
        index
    }

    pub fn len(&self) -> usize {
        self.slots.len() - self.vacant.len()
    }

    /// One more than the highest index that may be in use.
    pub fn end(&self) -> u32 {
        self.slots.len() as u32
    }

    pub fn remove(&mut self, index: u32) -> T {
        self.vacant.push(index);
        self.slots[index as usize].take().expect("the index is in use")
    }

    pub fn get(&self, index: u32) -> Option<&T> {
        self.slots.get(index as usize)?.as_ref()
    }

    pub fn iter(&self) -> impl Iterator<Item = (u32, &T)> {
        (0..).zip(&self.slots).filter_map(|(index, slot)| Some((index, slot.as_ref()?)))
    }
}

impl<T> Index<u32> for Arena<T> {
    type Output = T;

    fn index(&self, index: u32) -> &T {
        self.slots[index as usize].as_ref().expect("the index is in use")
    }
}

impl<T> IndexMut<u32> for Arena<T> {
    fn index_mut(&mut self, index: u32) -> &mut T {
        self.slots[index as usize].as_mut().expect("the index is in use")
    }
}

/// Values for the few indices that have one. An index that has none costs four bytes at most.
pub(crate) struct Sparse<T> {
    /// By index, a place in `values` or [`Self::NOWHERE`].
    places: Vec<u32>,
    values: Vec<(u32, T)>,
}

impl<T> Default for Sparse<T> {
    fn default() -> Self {
        Self { places: Vec::new(), values: Vec::new() }
    }
}

impl<T> Sparse<T> {
    const NOWHERE: u32 = u32::MAX;

    #[inline]
    fn place(&self, index: u32) -> Option<usize> {
        self.places.get(index as usize).filter(|&&place| place != Self::NOWHERE).map(|&place| place as usize)
    }

    #[inline]
    pub fn get(&self, index: u32) -> Option<&T> {
        self.place(index).map(|place| &self.values[place].1)
    }

    #[inline]
    pub fn insert(&mut self, index: u32, value: T) {
        if let Some(place) = self.place(index) {
            self.values[place].1 = value;
            return;
        }
        if index as usize >= self.places.len() {
            self.places.resize((index as usize + 1).next_multiple_of(GROWTH), Self::NOWHERE);
        }
        self.places[index as usize] = self.values.len() as u32;
        self.values.push((index, value));
    }

    #[inline]
    pub fn remove(&mut self, index: u32) {
        let Some(place) = self.place(index) else { return };
        self.places[index as usize] = Self::NOWHERE;
        self.values.swap_remove(place);
        if let Some(&(successor, _)) = self.values.get(place) {
            self.places[successor as usize] = place as u32;
        }
    }

    pub fn is_empty(&self) -> bool {
        self.values.is_empty()
    }

    pub fn indices(&self) -> impl Iterator<Item = u32> {
        self.values.iter().map(|&(index, _)| index)
    }
}

/// Indices that wait for attention, each once, in the order in which they came.
#[derive(Default)]
pub(crate) struct Pending {
    waiting: Vec<bool>,
    order: Vec<u32>,
}

impl Pending {
    #[inline]
    pub fn insert(&mut self, index: u32) {
        if index as usize >= self.waiting.len() {
            self.waiting.resize((index as usize + 1).next_multiple_of(GROWTH), false);
        }
        if !std::mem::replace(&mut self.waiting[index as usize], true) {
            self.order.push(index);
        }
    }

    pub fn contains(&self, index: u32) -> bool {
        self.waiting.get(index as usize) == Some(&true)
    }

    pub fn is_empty(&self) -> bool {
        self.order.is_empty()
    }

    pub fn take(&mut self) -> Vec<u32> {
        for &index in &self.order {
            self.waiting[index as usize] = false;
        }
        std::mem::take(&mut self.order)
    }
}
