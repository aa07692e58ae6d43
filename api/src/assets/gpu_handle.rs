//! Links an asset to its copy on the GPU, and queues that copy for deletion when the asset is dropped.

use std::cell::RefCell;
use std::rc::{Rc, Weak};

/// The ids that one renderer should free, because their assets have been dropped.
pub(crate) struct AssetDeletionQueue<Id>(Rc<RefCell<Vec<Id>>>);

impl<Id> Default for AssetDeletionQueue<Id> {
    fn default() -> Self {
        Self(Rc::default())
    }
}

impl<Id> AssetDeletionQueue<Id> {
    pub fn take(&self) -> Vec<Id> {
        self.0.take()
    }
}

/// An asset's id in a renderer, once it has been uploaded. A clone starts with none.
pub(crate) struct GpuHandle<Id: Copy>(RefCell<Option<UploadedId<Id>>>);

struct UploadedId<Id: Copy> {
    id: Id,
    /// Also tells which renderer the id belongs to.
    deletion_queue: Weak<RefCell<Vec<Id>>>,
}

impl<Id: Copy> GpuHandle<Id> {
    pub fn is_uploaded(&self) -> bool {
        self.0.borrow().is_some()
    }

    /// Queues the copy for deletion.
    pub fn clear(&self) {
        self.0.take();
    }

    /// The asset's id in the renderer that owns `deletion_queue`, if it has one.
    pub fn id(&self, deletion_queue: &AssetDeletionQueue<Id>) -> Option<Id> {
        let uploaded = self.0.borrow();
        Some(uploaded.as_ref().filter(|it| it.deletion_queue.as_ptr() == Rc::as_ptr(&deletion_queue.0))?.id)
    }

    /// The same, after `upload` if it has none there.
    pub fn id_or_upload<E>(
        &self,
        deletion_queue: &AssetDeletionQueue<Id>,
        upload: impl FnOnce() -> Result<Id, E>,
    ) -> Result<Id, E> {
        if let Some(id) = self.id(deletion_queue) {
            return Ok(id);
        }
        let id = upload()?;
        self.0.replace(Some(UploadedId { id, deletion_queue: Rc::downgrade(&deletion_queue.0) }));
        Ok(id)
    }
}

impl<Id: Copy> Default for GpuHandle<Id> {
    fn default() -> Self {
        Self(RefCell::new(None))
    }
}

impl<Id: Copy> Clone for GpuHandle<Id> {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl<Id: Copy> Drop for UploadedId<Id> {
    fn drop(&mut self) {
        if let Some(deletion_queue) = self.deletion_queue.upgrade() {
            deletion_queue.borrow_mut().push(self.id);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_asset_is_uploaded_once_for_each_renderer_and_retired_when_dropped() {
        let first = AssetDeletionQueue::default();
        let second = AssetDeletionQueue::default();
        let asset = GpuHandle::default();
        let id =
            |deletion_queue, next: u32| asset.id_or_upload(deletion_queue, || Ok::<_, ()>(next)).unwrap();
        assert_eq!([id(&first, 1), id(&first, 2), id(&second, 3)], [1, 1, 3]);
        assert!(second.take().is_empty());
        drop(asset);
        assert_eq!((first.take(), second.take()), (vec![1], vec![3]));
    }
}
