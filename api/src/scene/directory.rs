//! From an entity's handle to its node.

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;

use super::NodeId;
use crate::arena::Arena;
use crate::handle::Entity;

/// Long enough for the map of a million entities to stay in the cache, and short enough that an
/// entity which outlives its neighbours holds little.
const PAGE_LENGTH: u32 = 32;

#[derive(Default)]
struct Page {
    nodes: [Option<NodeId>; PAGE_LENGTH as usize],
    used: u32,
}

/// Handles are issued in order and mostly used in order, so neighbours share a page. A plain hash map
/// would scatter them, and miss the cache on every call.
#[derive(Default)]
pub(super) struct Directory {
    /// By the number of the page.
    places: FxHashMap<u32, u32>,
    pages: Arena<Page>,
}

/// The number of a handle's page, and its line there.
fn address(entity: Entity) -> (u32, usize) {
    let value = entity.0.cast_unsigned();
    (value / PAGE_LENGTH, (value % PAGE_LENGTH) as usize)
}

impl Directory {
    #[inline]
    pub fn get(&self, entity: Entity) -> Option<NodeId> {
        let (number, line) = address(entity);
        self.pages[*self.places.get(&number)?].nodes[line]
    }

    #[inline]
    pub fn insert(&mut self, entity: Entity, node: NodeId) {
        let (number, line) = address(entity);
        let place = *self.places.entry(number).or_insert_with(|| self.pages.insert(Page::default()));
        let page = &mut self.pages[place];
        page.nodes[line] = Some(node);
        page.used += 1;
    }

    pub fn remove(&mut self, entity: Entity) {
        let (number, line) = address(entity);
        let Entry::Occupied(place) = self.places.entry(number) else { return };
        let page = &mut self.pages[*place.get()];
        page.used -= u32::from(page.nodes[line].take().is_some());
        if page.used == 0 {
            self.pages.remove(place.remove());
        }
    }

    #[cfg(test)]
    pub fn page_count(&self) -> usize {
        self.places.len()
    }
}
