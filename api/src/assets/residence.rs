//! The tie between an asset and its copy on the GPU, which is freed when the asset is.

use std::cell::RefCell;
use std::rc::{Rc, Weak};

/// The ids that one renderer should free, because their assets have gone.
pub(crate) struct Retired<Id>(Rc<RefCell<Vec<Id>>>);

impl<Id> Default for Retired<Id> {
    fn default() -> Self {
        Self(Rc::default())
    }
}

impl<Id> Retired<Id> {
    pub fn take(&self) -> Vec<Id> {
        self.0.take()
    }
}

/// An asset's id in a renderer, once it has been uploaded. A clone starts with none.
pub(crate) struct Residence<Id: Copy>(RefCell<Option<Lease<Id>>>);

struct Lease<Id: Copy> {
    id: Id,
    /// Also tells which renderer the id belongs to.
    retired: Weak<RefCell<Vec<Id>>>,
}

impl<Id: Copy> Residence<Id> {
    /// The asset's id in the renderer that owns `retired`, after `upload` if it has none there.
    pub fn id_or_upload<E>(
        &self,
        retired: &Retired<Id>,
        upload: impl FnOnce() -> Result<Id, E>,
    ) -> Result<Id, E> {
        if let Some(lease) = &*self.0.borrow()
            && lease.retired.as_ptr() == Rc::as_ptr(&retired.0)
        {
            return Ok(lease.id);
        }
        let id = upload()?;
        self.0.replace(Some(Lease { id, retired: Rc::downgrade(&retired.0) }));
        Ok(id)
    }
}

impl<Id: Copy> Default for Residence<Id> {
    fn default() -> Self {
        Self(RefCell::new(None))
    }
}

impl<Id: Copy> Clone for Residence<Id> {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl<Id: Copy> Drop for Lease<Id> {
    fn drop(&mut self) {
        if let Some(retired) = self.retired.upgrade() {
            retired.borrow_mut().push(self.id);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_asset_is_uploaded_once_for_each_renderer_and_retired_when_dropped() {
        let (first, second, asset) = (Retired::default(), Retired::default(), Residence::default());
        let id = |retired, next: u32| asset.id_or_upload(retired, || Ok::<_, ()>(next)).unwrap();
        assert_eq!([id(&first, 1), id(&first, 2), id(&second, 3)], [1, 1, 3]);
        assert!(second.take().is_empty());
        drop(asset);
        assert_eq!((first.take(), second.take()), (vec![1], vec![3]));
    }
}
