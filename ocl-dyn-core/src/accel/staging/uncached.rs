//! Copying to memory that a device is about to read.

#[cfg(not(target_arch = "x86_64"))]
pub(super) use std::ptr::copy_nonoverlapping as copy;

/// Like [`std::ptr::copy_nonoverlapping`], and leaves nothing of `to` in the core's own cache, from which the
/// bus reads at half its speed.
///
/// # Safety
/// As for that function.
#[cfg(target_arch = "x86_64")]
pub(super) unsafe fn copy(from: *const u8, to: *mut u8, bytes: usize) {
    use std::arch::x86_64::{__m128i, _MM_HINT_T1, _mm_prefetch, _mm_sfence, _mm_stream_si128};
    use std::ptr;

    const LINE: usize = size_of::<[__m128i; 4]>();
    /// The processor itself fetches no further ahead than the end of a page.
    const AHEAD: usize = 4096;

    if bytes < AHEAD {
        // SAFETY: the caller's promise. The fence would cost more than so few bytes gain.
        return unsafe { ptr::copy_nonoverlapping(from, to, bytes) };
    }
    let start = to.addr().next_multiple_of(LINE) - to.addr();
    let end = bytes - (bytes - start) % LINE;
    // SAFETY: every access lies inside the caller's ranges, and the stores are aligned. A prefetch
    // accesses nothing. The fence ends the stores before anything else uses their memory.
    unsafe {
        for at in (start..end).step_by(LINE) {
            _mm_prefetch::<_MM_HINT_T1>(from.wrapping_add(at + AHEAD).cast());
            for at in (at..at + LINE).step_by(size_of::<__m128i>()) {
                _mm_stream_si128(
                    to.add(at).cast(),
                    from.add(at).cast::<__m128i>().read_unaligned(),
                );
            }
        }
        _mm_sfence();
        ptr::copy_nonoverlapping(from, to, start);
        ptr::copy_nonoverlapping(from.add(end), to.add(end), bytes - end);
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_byte_is_copied_at_any_alignment_and_no_other() {
        let from = Vec::from_iter((0..5000u32).map(|at| (at % 251) as u8 + 1));
        for (offset, bytes) in (0..64).flat_map(|offset| [4095, 4096, 4159].map(|it| (offset, it)))
        {
            let mut to = vec![0; from.len()];
            // SAFETY: both ranges lie inside their vectors.
            unsafe { super::copy(from[3..].as_ptr(), to[offset..].as_mut_ptr(), bytes) };
            let rest = from.len() - offset - bytes;
            assert!(to == [&vec![0; offset], &from[3..][..bytes], &vec![0; rest]].concat());
        }
    }
}
