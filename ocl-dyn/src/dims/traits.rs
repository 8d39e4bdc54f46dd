//! The traits through which code that was written for `ocl` takes sizes.

use super::SpatialDims;

/// Something that can be the work size of a kernel.
pub trait WorkDims {
    /// How many dimensions it has.
    fn dim_count(&self) -> u32;
    /// As a size in three dimensions.
    fn to_work_size(&self) -> Option<[usize; 3]>;
    /// As an offset in three dimensions.
    fn to_work_offset(&self) -> Option<[usize; 3]>;
}

/// Something that can be the length of a buffer or the size of an image.
pub trait MemLen {
    /// The number of elements.
    fn to_len(&self) -> usize;
    /// The number of elements, rounded up to a multiple of `incr`.
    fn to_len_padded(&self, incr: usize) -> usize;
    /// The size in three dimensions.
    fn to_lens(&self) -> [usize; 3];
}

impl WorkDims for SpatialDims {
    fn dim_count(&self) -> u32 {
        self.dim_count()
    }

    fn to_work_size(&self) -> Option<[usize; 3]> {
        self.padded(1)
    }

    fn to_work_offset(&self) -> Option<[usize; 3]> {
        self.padded(0)
    }
}

/// Implements [`MemLen`] for a type, given an expression that turns it into [`SpatialDims`].
macro_rules! mem_len {
    ([$($generics:tt)*] $Type:ty, |$it:ident| $dims:expr) => {
        impl<$($generics)*> $crate::dims::MemLen for $Type {
            fn to_len(&self) -> usize {
                let $it = self;
                SpatialDims::to_len(&$dims)
            }

            fn to_len_padded(&self, incr: usize) -> usize {
                let $it = self;
                $crate::util::padded_len(SpatialDims::to_len(&$dims), incr)
            }

            fn to_lens(&self) -> [usize; 3] {
                let $it = self;
                SpatialDims::padded(&$dims, 1).unwrap_or_default()
            }
        }
    };
}
pub(crate) use mem_len;

mem_len!([] SpatialDims, |dims| *dims);

impl<D: MemLen> MemLen for &D {
    fn to_len(&self) -> usize {
        D::to_len(self)
    }

    fn to_len_padded(&self, incr: usize) -> usize {
        D::to_len_padded(self, incr)
    }

    fn to_lens(&self) -> [usize; 3] {
        D::to_lens(self)
    }
}
