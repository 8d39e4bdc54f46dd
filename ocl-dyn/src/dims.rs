//! Sizes in one to three dimensions.

use std::fmt::Debug;
use std::ops::Index;

use num_traits::{Num, ToPrimitive};

use crate::{Error, Result};

/// A size or offset in one to three dimensions, of work or of memory.
///
/// It is made from a number, a tuple or an array. A number that no `usize` holds, as a negative
/// one, becomes `usize::MAX`, which every use refuses.
///
/// ```
/// use ocl_dyn::SpatialDims;
///
/// assert_eq!(SpatialDims::from((640, 480)).to_len(), 307_200);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum SpatialDims {
    /// No size has been given.
    #[default]
    Unspecified,
    /// A length.
    One(usize),
    /// A width and a height.
    Two(usize, usize),
    /// A width, a height and a depth.
    Three(usize, usize, usize),
}

/// The error for [`SpatialDims::Unspecified`] where a size is needed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct UnspecifiedDimensionsError;

impl std::fmt::Display for UnspecifiedDimensionsError {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("the dimensions are unspecified")
    }
}

impl std::error::Error for UnspecifiedDimensionsError {}

impl From<UnspecifiedDimensionsError> for Error {
    fn from(error: UnspecifiedDimensionsError) -> Self {
        Self::invalid("SpatialDims", error)
    }
}

impl SpatialDims {
    /// The dimensions that are given, which must be the first ones.
    pub fn new(d0: Option<usize>, d1: Option<usize>, d2: Option<usize>) -> Result<Self> {
        match (d0, d1, d2) {
            (None, None, None) => Ok(Self::Unspecified),
            (Some(x), None, None) => Ok(Self::One(x)),
            (Some(x), Some(y), None) => Ok(Self::Two(x, y)),
            (Some(x), Some(y), Some(z)) => Ok(Self::Three(x, y, z)),
            given => Err(Error::invalid("SpatialDims::new", format!("{given:?} leaves a gap"))),
        }
    }

    /// How many dimensions there are.
    #[inline]
    pub fn dim_count(&self) -> u32 {
        match self {
            Self::Unspecified => 0,
            Self::One(..) => 1,
            Self::Two(..) => 2,
            Self::Three(..) => 3,
        }
    }

    /// As a size in three dimensions: the missing ones are 1.
    #[inline]
    pub fn to_lens(&self) -> std::result::Result<[usize; 3], UnspecifiedDimensionsError> {
        self.padded(1).ok_or(UnspecifiedDimensionsError)
    }

    /// As an offset in three dimensions: the missing ones are 0.
    pub fn to_offset(&self) -> std::result::Result<[usize; 3], UnspecifiedDimensionsError> {
        self.padded(0).ok_or(UnspecifiedDimensionsError)
    }

    /// The product of the dimensions: 0 if there are none, and `usize::MAX` if it overflows.
    pub fn to_len(&self) -> usize {
        self.padded(1).map_or(0, |lens| lens.into_iter().fold(1, usize::saturating_mul))
    }

    /// Whether no size has been given.
    pub fn is_unspecified(&self) -> bool {
        *self == Self::Unspecified
    }

    #[inline]
    pub(crate) fn padded(&self, rest: usize) -> Option<[usize; 3]> {
        match *self {
            Self::Unspecified => None,
            Self::One(x) => Some([x, rest, rest]),
            Self::Two(x, y) => Some([x, y, rest]),
            Self::Three(x, y, z) => Some([x, y, z]),
        }
    }
}

/// A missing dimension is 1, and every dimension of `Unspecified` is 0.
impl Index<usize> for SpatialDims {
    type Output = usize;

    fn index(&self, axis: usize) -> &usize {
        match (self, axis) {
            (Self::Unspecified, _) => &0,
            (Self::One(it) | Self::Two(it, _) | Self::Three(it, _, _), 0)
            | (Self::Two(_, it) | Self::Three(_, it, _), 1)
            | (Self::Three(_, _, it), 2) => it,
            _ => &1,
        }
    }
}

impl From<&Self> for SpatialDims {
    fn from(dims: &Self) -> Self {
        *dims
    }
}

#[inline]
fn size(number: impl ToPrimitive) -> usize {
    number.to_usize().unwrap_or(usize::MAX)
}

macro_rules! from_numbers {
    ($($Number:ty),*) => {$(
        impl From<$Number> for SpatialDims {
            #[inline]
            fn from(number: $Number) -> Self {
                Self::One(size(number))
            }
        }
    )*};
}
from_numbers!(usize, isize, u32, i32, u64);

macro_rules! from_groups {
    ($($Group:ty: $pattern:pat => $Variant:ident($($part:ident),*);)*) => {$(
        impl<T: Num + ToPrimitive + Debug + Copy> From<$Group> for SpatialDims {
            #[inline]
            fn from($pattern: $Group) -> Self {
                Self::$Variant($(size($part)),*)
            }
        }

        impl<T: Num + ToPrimitive + Debug + Copy> From<&$Group> for SpatialDims {
            #[inline]
            fn from(group: &$Group) -> Self {
                Self::from(*group)
            }
        }
    )*};
}
from_groups! {
    (T,): (x,) => One(x);
    [T; 1]: [x] => One(x);
    (T, T): (x, y) => Two(x, y);
    [T; 2]: [x, y] => Two(x, y);
    (T, T, T): (x, y, z) => Three(x, y, z);
    [T; 3]: [x, y, z] => Three(x, y, z);
}
