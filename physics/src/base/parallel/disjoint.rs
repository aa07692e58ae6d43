//! A slice whose elements are written by several threads, no element by two at once.

use std::marker::PhantomData;

use crate::base::simd::reserve_huge;

/// A mutable slice that threads share. Its users must access different elements.
pub(crate) struct DisjointSlice<'a, T> {
    start: *mut T,
    len: usize,
    borrow: PhantomData<&'a mut [T]>,
}

// SAFETY: it gives out `&T` and `&mut T` to any thread, which these bounds allow.
unsafe impl<T: Send + Sync> Sync for DisjointSlice<'_, T> {}

impl<T> Clone for DisjointSlice<'_, T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for DisjointSlice<'_, T> {}

impl<'a, T> DisjointSlice<'a, T> {
    pub fn new(slice: &'a mut [T]) -> Self {
        Self { start: slice.as_mut_ptr(), len: slice.len(), borrow: PhantomData }
    }

    /// Borrows the first `len` items, growing the vector if needed. Existing items keep their old values.
    pub fn at_least(items: &'a mut Vec<T>, len: usize, new: impl FnOnce() -> T) -> Self
    where
        T: Clone,
    {
        if items.len() < len {
            reserve_huge(items, len);
            items.resize(len, new());
        }
        Self::new(&mut items[..len])
    }

    /// The address of an element, for prefetching. The index need not be in bounds.
    #[inline(always)]
    pub fn address(self, index: usize) -> *const T {
        self.start.wrapping_add(index)
    }

    /// # Safety
    /// `index` is in bounds, and nothing writes that element while the reference is in use.
    #[inline(always)]
    pub unsafe fn get(self, index: usize) -> &'a T {
        debug_assert!(index < self.len);
        // SAFETY: guaranteed by the caller.
        unsafe { &*self.start.add(index) }
    }

    /// As [`Self::get`], but it panics if `index` is out of bounds.
    ///
    /// # Safety
    /// Nothing writes that element while the reference is in use.
    #[inline(always)]
    pub unsafe fn get_checked(self, index: usize) -> &'a T {
        assert!(index < self.len, "index {index} is out of bounds");
        // SAFETY: it is in bounds, and the caller guarantees the rest.
        unsafe { self.get(index) }
    }

    /// # Safety
    /// `index` is in bounds, and nothing else uses that element while the reference is in use.
    #[inline(always)]
    pub unsafe fn get_mut(self, index: usize) -> &'a mut T {
        debug_assert!(index < self.len);
        // SAFETY: guaranteed by the caller.
        unsafe { &mut *self.start.add(index) }
    }

    /// # Safety
    /// As for [`Self::get_mut`], for each of `len` elements from `first`.
    #[inline(always)]
    pub unsafe fn slice_mut(self, first: usize, len: usize) -> &'a mut [T] {
        debug_assert!(first + len <= self.len);
        // SAFETY: guaranteed by the caller.
        unsafe { std::slice::from_raw_parts_mut(self.start.add(first), len) }
    }

    pub fn len(&self) -> usize {
        self.len
    }
}
