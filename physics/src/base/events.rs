//! A bounded queue of events.

use std::collections::VecDeque;
use std::sync::Arc;

use super::limits::MAX_EVENTS;

/// The events not yet read, oldest first. The queue is copy-on-write, so cloning the state does not copy it.
#[derive(Clone, Debug)]
pub(crate) struct Events<T>(Arc<VecDeque<T>>);

impl<T> Default for Events<T> {
    fn default() -> Self {
        Self(Arc::default())
    }
}

impl<T: Clone> Events<T> {
    pub fn push(&mut self, event: T) {
        let events = Arc::make_mut(&mut self.0);
        if events.len() == MAX_EVENTS {
            events.pop_front();
        } else if events.len() == events.capacity() {
            // A ring buffer comes to use all its capacity.
            events.reserve_exact(events.len().max(16).min(MAX_EVENTS - events.len()));
        }
        events.push_back(event);
    }

    pub fn drain(&mut self) -> impl Iterator<Item = T> {
        Arc::make_mut(&mut self.0).drain(..)
    }
}
