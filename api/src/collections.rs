//! Containers that are keyed by a small index, such as a slab's.

/// Tables by index grow in blocks of this size, so that a run of new indices seldom resizes them.
const GROWTH: usize = 1024;

/// A sparse set: densely stored values for the few indices that have one. Any other costs four bytes at most.
pub(crate) struct SparseSet<T> {
    /// By index, a position in `dense` or [`Self::ABSENT`].
    sparse: Vec<u32>,
    dense: Vec<(u32, T)>,
}

impl<T> Default for SparseSet<T> {
    fn default() -> Self {
        Self { sparse: Vec::new(), dense: Vec::new() }
    }
}

impl<T> SparseSet<T> {
    const ABSENT: u32 = u32::MAX;

    #[inline]
    fn position(&self, index: u32) -> Option<usize> {
        let position = *self.sparse.get(index as usize)?;
        (position != Self::ABSENT).then_some(position as usize)
    }

    #[inline]
    pub fn contains(&self, index: u32) -> bool {
        self.position(index).is_some()
    }

    #[inline]
    pub fn get(&self, index: u32) -> Option<&T> {
        self.position(index).map(|position| &self.dense[position].1)
    }

    #[inline]
    pub fn insert(&mut self, index: u32, value: T) {
        if let Some(position) = self.position(index) {
            self.dense[position].1 = value;
            return;
        }
        if index as usize >= self.sparse.len() {
            self.sparse.resize((index as usize + 1).next_multiple_of(GROWTH), Self::ABSENT);
        }
        self.sparse[index as usize] = self.dense.len() as u32;
        self.dense.push((index, value));
    }

    #[inline]
    pub fn remove(&mut self, index: u32) {
        let Some(position) = self.position(index) else { return };
        self.sparse[index as usize] = Self::ABSENT;
        self.dense.swap_remove(position);
        if let Some(&(swapped, _)) = self.dense.get(position) {
            self.sparse[swapped as usize] = position as u32;
        }
    }

    pub fn is_empty(&self) -> bool {
        self.dense.is_empty()
    }

    pub fn indices(&self) -> impl Iterator<Item = u32> {
        self.dense.iter().map(|&(index, _)| index)
    }
}

/// Indices that need to be processed, each listed once, in the order of insertion.
#[derive(Default)]
pub(crate) struct DirtyList {
    is_listed: Vec<bool>,
    order: Vec<u32>,
}

impl DirtyList {
    #[inline]
    pub fn insert(&mut self, index: u32) {
        if index as usize >= self.is_listed.len() {
            self.is_listed.resize((index as usize + 1).next_multiple_of(GROWTH), false);
        }
        if !std::mem::replace(&mut self.is_listed[index as usize], true) {
            self.order.push(index);
        }
    }

    pub fn contains(&self, index: u32) -> bool {
        self.is_listed.get(index as usize) == Some(&true)
    }

    pub fn is_empty(&self) -> bool {
        self.order.is_empty()
    }

    pub fn iter(&self) -> impl Iterator<Item = u32> {
        self.order.iter().copied()
    }

    pub fn take(&mut self) -> Vec<u32> {
        for &index in &self.order {
            self.is_listed[index as usize] = false;
        }
        std::mem::take(&mut self.order)
    }
}
