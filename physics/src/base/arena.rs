//! Storage by small integer index. Indices depend only on the order of the calls, so they are deterministic.

use std::ops::{Index, IndexMut};

use serde::{Deserialize, Serialize};

use crate::base::error::Result;
use crate::base::simd::{prefetch, reserve_huge};
use crate::base::stored::require;

/// Values with stable indices. Freed indices are reused.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Arena<T> {
    slots: Vec<Option<T>>,
    free: Vec<u32>,
}

impl<T> Default for Arena<T> {
    fn default() -> Self {
        Self { slots: Vec::new(), free: Vec::new() }
    }
}

/// Arenas are nearly all of a snapshot, and copying them is mostly waiting for memory.
impl<T: Clone> Clone for Arena<T> {
    fn clone(&self) -> Self {
        Self {
            slots: self.slots.iter().map(|slot| prefetch_after(slot).clone()).collect(),
            free: self.free.clone(),
        }
    }

    fn clone_from(&mut self, source: &Self) {
        self.free.clone_from(&source.free);
        reserve_huge(&mut self.slots, source.slots.len());
        self.slots.resize(source.slots.len(), None);
        for (to, from) in self.slots.iter_mut().zip(&source.slots) {
            prefetch_after(to);
            to.clone_from(prefetch_after(from));
        }
    }
}

/// Prefetches an item a little after this one in its slice.
#[inline]
fn prefetch_after<T>(item: &T) -> &T {
    prefetch(std::ptr::from_ref(item).wrapping_add(4), size_of::<T>());
    item
}

impl<T> Arena<T> {
    /// The `values` take the indices that are not `free`, in ascending order. The last that is free is reused first.
    pub fn from_parts(values: impl ExactSizeIterator<Item = Result<T>>, free: &[u32]) -> Result<Self> {
        let count = values.len() + free.len();
        let is_free = free_set(free, count)?;
        let (mut slots, mut values) = (Vec::new(), values);
        reserve_huge(&mut slots, count);
        for index in 0..count as u32 {
            slots.push(if is_free.contains(index) { None } else { values.next().transpose()? });
        }
        Ok(Self { slots, free: free.to_vec() })
    }

    /// For one that was deserialised.
    pub fn check(&self) -> Result<()> {
        let is_free = free_set(&self.free, self.slots.len())?;
        require(
            (0..).zip(&self.slots).all(|(index, slot)| slot.is_none() == is_free.contains(index)),
            FREE_LIST,
        )
    }

    pub fn free_indices(&self) -> &[u32] {
        &self.free
    }

    pub fn insert(&mut self, value: T) -> u32 {
        let index = self.free.pop().unwrap_or_else(|| {
            let index = self.slots.len();
            reserve_huge(&mut self.slots, index + 1);
            self.slots.push(None);
            index as u32
        });
        self.slots[index as usize] = Some(value);
        index
    }

    pub fn remove(&mut self, index: u32) -> T {
        self.free.push(index);
        self.slots[index as usize].take().expect("a live index")
    }

    pub fn get(&self, index: u32) -> Option<&T> {
        self.slots.get(index as usize)?.as_ref()
    }

    /// The address of a slot, for prefetching. The index need not be valid.
    #[inline]
    pub fn address(&self, index: u32) -> *const Option<T> {
        self.slots.as_ptr().wrapping_add(index as usize)
    }

    pub fn len(&self) -> usize {
        self.slots.len() - self.free.len()
    }

    /// One more than the highest index ever given out.
    pub fn index_bound(&self) -> usize {
        self.slots.len()
    }

    pub fn iter(&self) -> impl Iterator<Item = (u32, &T)> {
        (0..).zip(&self.slots).filter_map(|(index, slot)| Some((index, slot.as_ref()?)))
    }

    pub fn slots_mut(&mut self) -> &mut [Option<T>] {
        &mut self.slots
    }
}

const FREE_LIST: &str = "a list of free indices is wrong";

fn free_set(free: &[u32], count: usize) -> Result<IndexSet> {
    let mut set = IndexSet::default();
    require(free.iter().all(|&index| (index as usize) < count && set.insert(index)), FREE_LIST).map(|()| set)
}

impl<T> Index<u32> for Arena<T> {
    type Output = T;

    #[inline]
    fn index(&self, index: u32) -> &T {
        self.slots[index as usize].as_ref().expect("a live index")
    }
}

impl<T> IndexMut<u32> for Arena<T> {
    #[inline]
    fn index_mut(&mut self, index: u32) -> &mut T {
        self.slots[index as usize].as_mut().expect("a live index")
    }
}

/// A range of an arena's slots, with the same range of a parallel array.
pub(crate) struct ArenaChunk<'a, T, C> {
    /// The index of the first slot.
    pub first: u32,
    pub slots: &'a mut [Option<T>],
    pub side_data: &'a mut [C],
    /// A bit for each slot that is to be visited.
    pub members: &'a [u64],
}

/// A bit set of indices. It iterates in ascending order, which is also the order in memory.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(from = "Vec<u64>", into = "Vec<u64>")]
pub(crate) struct IndexSet {
    words: Vec<u64>,
    len: usize,
}

impl IndexSet {
    /// Returns whether `index` was absent.
    pub fn insert(&mut self, index: u32) -> bool {
        let absent = !self.contains(index);
        let word = index as usize / 64;
        if word >= self.words.len() {
            self.words.resize(word + 1, 0);
        }
        self.words[word] |= 1 << (index % 64);
        self.len += usize::from(absent);
        absent
    }

    /// Returns whether `index` was present.
    pub fn remove(&mut self, index: u32) -> bool {
        let present = self.contains(index);
        if present {
            self.words[index as usize / 64] &= !(1 << (index % 64));
            self.len -= 1;
        }
        present
    }

    pub fn set(&mut self, index: u32, member: bool) {
        _ = if member { self.insert(index) } else { self.remove(index) };
    }

    pub fn clear(&mut self) {
        if std::mem::take(&mut self.len) > 0 {
            self.words.fill(0);
        }
    }

    #[inline]
    pub fn contains(&self, index: u32) -> bool {
        self.words.get(index as usize / 64).is_some_and(|word| word >> (index % 64) & 1 == 1)
    }

    pub fn len(&self) -> usize {
        self.len
    }

    /// The members as bits. An empty set returns no words, so that iterating over it costs nothing.
    pub fn words(&self) -> &[u64] {
        if self.len == 0 { &[] } else { &self.words }
    }

    pub fn iter(&self) -> impl Iterator<Item = u32> {
        set_bits(self.words())
    }

    /// The members of both, in ascending order.
    pub fn common<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = u32> {
        let words = self.words().iter().zip(other.words()).map(|(a, b)| a & b);
        (0..).zip(words).flat_map(|(nth, mut bits)| {
            std::iter::from_fn(move || {
                let position = (bits != 0).then(|| 64 * nth + bits.trailing_zeros());
                bits &= bits.wrapping_sub(1);
                position
            })
        })
    }
}

impl From<Vec<u64>> for IndexSet {
    fn from(words: Vec<u64>) -> Self {
        Self { len: words.iter().map(|word| word.count_ones() as usize).sum(), words }
    }
}

impl From<IndexSet> for Vec<u64> {
    fn from(IndexSet { mut words, .. }: IndexSet) -> Self {
        words.truncate(words.iter().rposition(|&word| word != 0).map_or(0, |last| last + 1));
        words
    }
}

/// The positions of the bits that are set.
#[inline]
pub(crate) fn set_bits(words: &[u64]) -> impl Iterator<Item = u32> {
    let mut next_word = 0;
    let mut bits = 0u64;
    std::iter::from_fn(move || {
        while bits == 0 {
            bits = *words.get(next_word)?;
            next_word += 1;
        }
        let position = (next_word as u32 - 1) * 64 + bits.trailing_zeros();
        bits &= bits - 1;
        Some(position)
    })
}
