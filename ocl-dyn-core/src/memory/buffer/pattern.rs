//! The bytes of a value, and the patterns that drivers fill memory with.

use std::mem::MaybeUninit;
use std::ops::Range;

/// The widest pattern that `clEnqueueFillBuffer` takes.
pub(crate) const MAX_PATTERN: usize = 128;
/// The width that drivers fill fastest with: on a GPU, three times as fast as single bytes.
pub(crate) const BEST_PATTERN: usize = 8;

/// The bytes of a value, which may include padding.
#[derive(Clone, Copy)]
pub(crate) struct Pattern<'a>(pub(crate) &'a [MaybeUninit<u8>]);

/// A pattern as drivers read it: they load it as a vector of its size.
#[repr(C, align(128))]
pub(crate) struct Aligned(pub(crate) [MaybeUninit<u8>; MAX_PATTERN]);

impl<'a> Pattern<'a> {
    #[inline(always)]
    pub(crate) fn of<T: Copy>(value: &'a T) -> Self {
        // SAFETY: these are the bytes of `value`, and `MaybeUninit` claims nothing about them.
        Self(unsafe { std::slice::from_raw_parts((&raw const *value).cast(), size_of::<T>()) })
    }

    #[inline(always)]
    pub(crate) fn bytes(self) -> &'a [MaybeUninit<u8>] {
        self.0
    }

    /// The pattern to give a driver for filling `bytes`, and its width, if a driver takes one.
    pub(crate) fn widened(self, bytes: &Range<usize>) -> Option<(Aligned, usize)> {
        let size =
            Some(self.0.len()).filter(|&size| size.is_power_of_two() && size <= MAX_PATTERN)?;
        let width = size.max(1 << (bytes.start | bytes.len() | BEST_PATTERN).trailing_zeros());
        Some((self.piece(0, width), width))
    }

    /// The `width` bytes that begin `offset` bytes into a run of this pattern.
    pub(crate) fn piece(self, offset: usize, width: usize) -> Aligned {
        let mut wide = Aligned([MaybeUninit::uninit(); MAX_PATTERN]);
        let bytes = self.repeated().skip(offset);
        wide.0[..width].iter_mut().zip(bytes).for_each(|(place, byte)| *place = byte);
        wide
    }

    pub(super) fn repeated(self) -> impl Iterator<Item = MaybeUninit<u8>> {
        self.0.iter().copied().cycle()
    }
}
