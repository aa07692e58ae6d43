//! Prefetches and advice about pages. Neither changes a result.

#![allow(unsafe_code)]

const CACHE_LINE: usize = 64;
const HUGE_PAGE: usize = 2 << 20;

/// Prefetches `bytes` bytes from `start`. The address need not be valid, since nothing is read.
#[inline(always)]
pub(crate) fn prefetch<T>(start: *const T, bytes: usize) {
    for line in 0..bytes.div_ceil(CACHE_LINE) {
        let address = start.cast::<i8>().wrapping_add(line * CACHE_LINE);
        cfg_select! {
            // SAFETY: every x86-64 processor has the instruction, and it cannot fault.
            target_arch = "x86_64" => unsafe { std::arch::x86_64::_mm_prefetch(address, std::arch::x86_64::_MM_HINT_T0) },
            _ => _ = address,
        }
    }
}

/// Reserves capacity for `len` items, and on Linux requests huge pages for a large allocation. With small pages,
/// a step that accesses it at random spends a tenth of its time on TLB misses.
#[inline]
pub(crate) fn reserve_huge<T>(items: &mut Vec<T>, len: usize) {
    if len > items.capacity() {
        grow(items, len.max(2 * items.capacity()).max(4));
    }
}

/// The items are moved a huge page at a time, and the old pages are given back as they empty. Otherwise growth would
/// briefly double the memory in use.
#[cold]
fn grow<T>(items: &mut Vec<T>, capacity: usize) {
    let mut larger = Vec::<T>::with_capacity(capacity);
    // SAFETY: the range is the new vector's allocation, and this advice changes no contents.
    unsafe { advise(larger.as_mut_ptr().cast(), capacity * size_of::<T>(), Advice::UseHugePages) };

    let (old, len) = (items.as_mut_ptr(), items.len());
    // SAFETY: each item is moved once, into spare capacity, and the old vector no longer owns it. Only memory whose
    // items have been moved is discarded.
    unsafe {
        items.set_len(0);
        while larger.len() < len {
            let (moved, count) = (larger.len(), (len - larger.len()).min(HUGE_PAGE.div_ceil(size_of::<T>())));
            old.add(moved).copy_to_nonoverlapping(larger.as_mut_ptr().add(moved), count);
            larger.set_len(moved + count);
            advise(old.cast(), larger.len() * size_of::<T>(), Advice::Discard);
        }
    }
    *items = larger;
}

#[derive(Clone, Copy)]
enum Advice {
    UseHugePages,
    Discard,
}

/// Advises Linux about the huge pages that lie wholly within `bytes` bytes from `start`. It may refuse.
///
/// # Safety
/// The caller owns the range, and does not read again what it discards.
unsafe fn advise(start: *mut u8, bytes: usize, advice: Advice) {
    let pages = start.addr().next_multiple_of(HUGE_PAGE)..(start.addr() + bytes) / HUGE_PAGE * HUGE_PAGE;
    cfg_select! {
        target_os = "linux" => {
            let advice = match advice {
                Advice::UseHugePages => libc::MADV_HUGEPAGE,
                Advice::Discard => libc::MADV_DONTNEED,
            };
            if !pages.is_empty() {
                // SAFETY: guaranteed by the caller.
                unsafe { libc::madvise(start.with_addr(pages.start).cast(), pages.len(), advice) };
            }
        }
        _ => _ = (pages, advice),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn growth_keeps_every_item() {
        let mut items = Vec::new();
        for value in 0..1_000_000u64 {
            reserve_huge(&mut items, value as usize + 1);
            items.push([value, !value, 3]);
        }
        assert!((0..).zip(items).all(|(value, item)| item == [value, !value, 3]));
    }
}
