//! Refusing a file that is within the limits, but too large for this process.

use super::Result;

/// Smaller needs are not worth a system call.
const MIN_CHECKED_BYTES: u64 = 1 << 24;

/// Fails unless so many bytes can be allocated now. A failed allocation inside a decoder would abort the process, so each stage of a load
/// asks for its peak first. The pages are never touched.
pub(super) fn require_memory(bytes: u64) -> Result<()> {
    if bytes < MIN_CHECKED_BYTES {
        return Ok(());
    }
    let mut probe = Vec::<u8>::new();
    let reserved = probe.try_reserve_exact(usize::try_from(bytes).unwrap_or(usize::MAX));
    // The optimiser may otherwise remove the allocation.
    std::hint::black_box(&probe);
    reserved.map_err(|_| format!("there is not enough memory for it: it needs {} MB more", bytes / 1_000_000))
}
