//! The bodies that a step would have taken out of the supported range, or to a state that is not finite.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::{Mutex, PoisonError};

/// A list that any thread can add to.
#[derive(Debug, Default)]
pub(crate) struct OutOfRangeBodies(Mutex<BinaryHeap<Reverse<u32>>>);

impl OutOfRangeBodies {
    #[cold]
    pub fn push(&self, index: u32) {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).push(Reverse(index));
    }

    /// The lowest index first.
    pub fn pop(&mut self) -> Option<u32> {
        self.0.get_mut().unwrap_or_else(PoisonError::into_inner).pop().map(|index| index.0)
    }
}
