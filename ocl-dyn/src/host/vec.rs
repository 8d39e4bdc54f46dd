//! Making room for a read.

use std::alloc::{self, Layout};

use crate::{Error, OclPrm, Result};

/// `len` elements of zeros, or an error where the host has no room for them.
///
/// The system gives large memory its pages only when they are first written, so the threads that copy
/// share that work.
pub(crate) fn allocate<T: OclPrm>(call: &str, len: usize) -> Result<Vec<T>> {
    let layout = Layout::array::<T>(len).map_err(|error| Error::invalid(call, error))?;
    if layout.size() == 0 {
        return Ok(vec![T::default(); len]);
    }
    // SAFETY: the size is not 0.
    let start = unsafe { alloc::alloc_zeroed(layout) };
    if start.is_null() {
        return Err(Error::invalid(
            call,
            format!("memory allocation of {} bytes failed", layout.size()),
        ));
    }
    #[cfg(target_os = "linux")]
    ask_for_huge_pages(start, layout.size());
    // SAFETY: the global allocator gave this layout, and zeros are a valid element.
    Ok(unsafe { Vec::from_raw_parts(start.cast(), len, len) })
}

/// Small pages would take most of the time of a large read.
#[cfg(target_os = "linux")]
fn ask_for_huge_pages(start: *mut u8, bytes: usize) {
    const HUGE_PAGE: usize = 2 << 20;
    let skipped = start.addr().next_multiple_of(HUGE_PAGE) - start.addr();
    let whole = bytes.saturating_sub(skipped) / HUGE_PAGE * HUGE_PAGE;
    if whole != 0 {
        // SAFETY: the pages lie inside the allocation, and the advice changes no contents.
        unsafe { libc::madvise(start.add(skipped).cast(), whole, libc::MADV_HUGEPAGE) };
    }
}
