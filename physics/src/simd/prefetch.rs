//! Asking for memory before it is needed.

#![allow(unsafe_code)]

const CACHE_LINE: usize = 64;

/// Starts `bytes` from `start` on their way to the cache. Any address will do: nothing is read.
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
