//! Storage by small index, and sets of such indices.

use std::ops::{Index, IndexMut};

/// Values that keep their index for life. A freed index is used again.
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
    pub fn insert(&mut self, value: T) -> u32 {
        let index = self.vacant.pop().unwrap_or_else(|| {
            self.slots.push(None);
            self.slots.len() as u32 - 1
        });
        self.slots[index as usize] = Some(value);
        index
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
            self.waiting.resize(index as usize + 1, false);
        }
        if !std::mem::replace(&mut self.waiting[index as usize], true) {
            self.order.push(index);
        }
    }

    pub fn take(&mut self) -> Vec<u32> {
        for &index in &self.order {
            self.waiting[index as usize] = false;
        }
        std::mem::take(&mut self.order)
    }
}
