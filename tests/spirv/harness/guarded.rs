//! Buffers in host memory between pages that cannot be touched. A driver for processors uses that
//! memory itself, so a kernel that leaves it ends the process.

use std::mem::ManuallyDrop;
use std::slice;

use ocl_dyn::{Buffer, Queue, Result};
use region::Protection;

/// The bytes that cannot be touched on each side. They take no memory.
const GUARD: usize = 64 << 20;
/// Drivers copy memory that has less alignment.
const ALIGNMENT: usize = 128;
/// What fills the pages beside the buffer's own bytes.
const FILLER: u8 = 0xa5;

/// The bytes before and after a buffer, up to the guards. They are never freed.
#[derive(Clone, Copy)]
pub struct Guarded([(*const u8, usize); 2]);

impl Guarded {
    /// A buffer that ends as near to a guard as its alignment allows.
    pub fn buffer(queue: &Queue, bytes: &[u8]) -> Result<(Buffer<u8>, Self)> {
        let size = bytes.len().next_multiple_of(region::page::size());
        let all = region::alloc(size + 2 * GUARD, Protection::NONE).unwrap();
        // SAFETY: the mapping is new and is never unmapped, and the slice is the part that is opened.
        let pages = unsafe {
            let start = ManuallyDrop::new(all).as_mut_ptr::<u8>().add(GUARD);
            region::protect(start, size, Protection::READ_WRITE).unwrap();
            slice::from_raw_parts_mut(start, size)
        };
        pages.fill(FILLER);
        let (before, rest) = pages.split_at_mut(size - bytes.len().next_multiple_of(ALIGNMENT));
        let (own, after) = rest.split_at_mut(bytes.len());
        own.copy_from_slice(bytes);
        let builder = Buffer::builder().queue(queue.clone()).len(own.len());
        // SAFETY: the memory lives for ever, and nothing else uses it.
        let buffer = unsafe { builder.use_host_slice(own) }.build()?;
        Ok((buffer, Self([before, after].map(|part| (part.as_ptr(), part.len())))))
    }

    /// Whether nothing has been written beside the buffer. No kernel may be running.
    pub fn is_intact(&self) -> bool {
        // SAFETY: these bytes are mapped for ever.
        let parts = self.0.map(|(start, len)| unsafe { slice::from_raw_parts(start, len) });
        parts.concat().iter().all(|&byte| byte == FILLER)
    }
}
