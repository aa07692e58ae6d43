//! The recent edits of a mesh's vertices, from which the GPU, the BVH and bodies each catch up when they are next used.

use std::cell::OnceCell;
use std::sync::atomic::{AtomicU64, Ordering};

use super::MeshData;

/// Marks an entry whose position changed. Its other bits are the vertex's index.
const MOVED: u32 = 1 << 31;
/// The log keeps at least this many edits for each vertex. Whatever is further behind does no worse to take every vertex.
const KEPT_PER_VERTEX: usize = 4;

/// A point in the history of one mesh, since it was made or copied, or its triangles changed. The default is in none.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct MeshRevision {
    history: u64,
    edits: u64,
}

#[derive(Default)]
pub(super) struct EditLog {
    history: OnceCell<u64>,
    /// How many entries there were before the first.
    dropped: u64,
    entries: Vec<u32>,
}

impl EditLog {
    /// Returns whether it has dropped its older entries.
    pub fn push(&mut self, index: u32, has_moved: bool, vertex_count: usize) -> bool {
        // Nothing can ask for what came before the first revision.
        if self.history.get().is_none() {
            return false;
        }
        self.entries.push(if has_moved { index | MOVED } else { index });
        let kept = KEPT_PER_VERTEX * vertex_count;
        let is_full = self.entries.len() >= 2 * kept;
        if is_full {
            self.entries.drain(..kept);
            self.dropped += kept as u64;
        }
        is_full
    }
}

impl MeshData {
    pub fn revision(&self) -> MeshRevision {
        static NEXT_HISTORY: AtomicU64 = AtomicU64::new(1);
        let log = &self.cache.log;
        MeshRevision {
            history: *log.history.get_or_init(|| NEXT_HISTORY.fetch_add(1, Ordering::Relaxed)),
            edits: log.dropped + log.entries.len() as u64,
        }
    }

    /// The vertices that may have changed since a revision, in order. `None` if that is of another history.
    pub fn edited_since(&self, revision: MeshRevision) -> Option<Vec<u32>> {
        self.logged_since(revision, 0)
    }

    /// The same, for those whose positions may have changed.
    pub fn moved_since(&self, revision: MeshRevision) -> Option<Vec<u32>> {
        self.logged_since(revision, MOVED)
    }

    fn logged_since(&self, revision: MeshRevision, flag: u32) -> Option<Vec<u32>> {
        let log = &self.cache.log;
        if log.history.get() != Some(&revision.history) {
            return None;
        }
        let Some(first) = revision.edits.checked_sub(log.dropped) else {
            return Some((0..self.vertices.len() as u32).collect());
        };
        let entries = log.entries[first as usize..].iter().filter(|&entry| entry & flag == flag);
        Some(super::adjacency::distinct(entries.map(|entry| entry & !MOVED).collect(), self.vertices.len()))
    }
}
