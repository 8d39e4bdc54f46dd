//! The traits through which generic code takes sizes.

use std::fmt::Debug;

use num_traits::{Num, ToPrimitive};

use super::slices::padded_len;
use crate::{Error, ProQue, Result, SpatialDims};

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

impl WorkDims for ProQue {
    fn dim_count(&self) -> u32 {
        self.dims().dim_count()
    }

    fn to_work_size(&self) -> Option<[usize; 3]> {
        self.dims().to_work_size()
    }

    fn to_work_offset(&self) -> Option<[usize; 3]> {
        self.dims().to_work_offset()
    }
}

/// Implements [`MemLen`] for a type, given an expression that turns it into [`SpatialDims`].
macro_rules! mem_len {
    ([$($generics:tt)*] $Type:ty, |$it:ident| $dims:expr) => {
        impl<$($generics)*> MemLen for $Type {
            fn to_len(&self) -> usize {
                let $it = self;
                SpatialDims::to_len(&$dims)
            }

            fn to_len_padded(&self, incr: usize) -> usize {
                let $it = self;
                padded_len(SpatialDims::to_len(&$dims), incr)
            }

            fn to_lens(&self) -> [usize; 3] {
                let $it = self;
                SpatialDims::padded(&$dims, 1).unwrap_or_default()
            }
        }
    };
}

mem_len!([] SpatialDims, |dims| *dims);
mem_len!([] ProQue, |pro_que| *pro_que.dims());

macro_rules! mem_len_of_groups {
    ($($Group:ty),*) => {$(
        mem_len!([T: Num + ToPrimitive + Debug + Copy] $Group, |group| SpatialDims::from(group));
    )*};
}

mem_len_of_groups!((T,), [T; 1], (T, T), [T; 2], (T, T, T), [T; 3]);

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

/// For code written for `ocl`.
impl SpatialDims {
    /// [`to_len`](Self::to_len), rounded up to a multiple of `incr`.
    pub fn try_to_padded_len(&self, incr: usize) -> Result<usize> {
        self.to_len().checked_next_multiple_of(incr).ok_or_else(|| {
            Error::invalid(
                "SpatialDims",
                format!("{self:?} cannot be rounded up to a multiple of {incr}"),
            )
        })
    }
}
