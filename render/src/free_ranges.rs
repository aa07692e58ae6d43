//! The unused ranges of a buffer.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

/// No two are neighbours.
#[derive(Default)]
pub struct FreeRanges {
    /// The end of each, by its start.
    ends: BTreeMap<usize, usize>,
    /// The length and the start of each.
    by_length: BTreeSet<(usize, usize)>,
}

impl FreeRanges {
    /// Takes `len` items from the shortest range that has them, and returns the first.
    pub fn take(&mut self, len: usize) -> Option<usize> {
        let &(_, start) = self.by_length.range((len, 0)..).next()?;
        let end = self.remove(start)?;
        self.insert(start + len..end);
        Some(start)
    }

    pub fn insert(&mut self, Range { mut start, end }: Range<usize>) {
        if start == end {
            return;
        }
        let end = self.remove(end).unwrap_or(end);
        if let Some((&before, _)) = self.ends.range(..start).next_back().filter(|&(_, &end)| end == start) {
            self.remove(before);
            start = before;
        }
        self.ends.insert(start, end);
        self.by_length.insert((end - start, start));
    }

    /// Returns the end of the range that has this start, if there was one.
    fn remove(&mut self, start: usize) -> Option<usize> {
        self.ends.remove(&start).inspect(|end| _ = self.by_length.remove(&(end - start, start)))
    }
}

#[cfg(test)]
mod tests {
    use super::FreeRanges;

    #[test]
    fn ranges_are_joined_and_split() {
        let mut free = FreeRanges::default();
        [0..3, 5..9, 20..22, 3..5].into_iter().for_each(|range| free.insert(range));
        assert_eq!([10, 2, 8, 2, 1].map(|len| free.take(len)), [None, Some(20), Some(0), None, Some(8)]);
    }
}
