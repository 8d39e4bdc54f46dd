//! The traits of values that can live on a device, and the scalars that have them.

use std::fmt::{Debug, Display};
use std::iter::{Product, Sum};

use num_traits::{FromPrimitive, NumAssignOps, NumCast, NumOps, One, ToPrimitive, Zero};

use super::{DataType, ScalarType};

/// Plain data that can be copied to and from a device: a buffer's element or a kernel's argument.
///
/// The scalars, the vectors and arrays of up to 32 of them have it, and [`ocl_struct!`](crate::ocl_struct) gives it to a struct
/// without `unsafe`.
///
/// # Safety
///
/// Every bit pattern, all zeros included, must be a valid value, so the type cannot hold a
/// reference, a `bool`, a `char` or an enum. It must have no padding bytes: they are uninitialised,
/// and the device can hand them back as data.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be an element of device memory or a kernel's argument",
    note = "use a number, a vector such as `Float4`, an array, or a struct from `ocl_struct!`",
    note = "for a `bytemuck::Pod` type, use `ocl_pod!` or `prm::Plain`, with the feature `bytemuck`"
)]
pub unsafe trait OclPrm:
    Debug + Clone + Copy + Default + PartialEq + Send + Sync + 'static
{
    /// The OpenCL C type that kernel arguments are checked against; `None` for a struct.
    const DATA_TYPE: Option<DataType> = None;

    /// The type of all its numbers, if they have one. A parameter of another scalar refuses it.
    const SCALAR_TYPE: Option<ScalarType> = match Self::DATA_TYPE {
        Some(ty) => Some(ty.scalar),
        None => None,
    };

    /// The name that kernel arguments are checked by, for a type from
    /// [`ocl_struct!`](crate::ocl_struct).
    const STRUCT_NAME: Option<&'static str> = None;

    /// The alignment in bytes that a kernel may assume of an element in memory.
    const ELEMENT_ALIGN: usize = match Self::DATA_TYPE {
        Some(ty) => ty.size(),
        None => align_of::<Self>(),
    };
}

/// A scalar or vector with arithmetic.
///
/// # Safety
///
/// As for [`OclPrm`].
pub unsafe trait OclNum:
    Debug
    + Display
    + Copy
    + Default
    + PartialOrd
    + Zero
    + One
    + NumOps
    + NumAssignOps
    + Sum
    + Product
    + Send
    + Sync
    + 'static
{
}

/// A scalar number.
///
/// # Safety
///
/// As for [`OclPrm`].
pub unsafe trait OclScl: OclPrm + OclNum + NumCast + FromPrimitive + ToPrimitive {}

/// A vector of numbers, such as [`Float4`](crate::Float4).
///
/// # Safety
///
/// As for [`OclPrm`].
pub unsafe trait OclVec: OclPrm + OclNum {}

macro_rules! scalars {
    ($($ty:ty => $scalar:expr,)+) => {$(
        // SAFETY: a primitive number has no padding, and every bit pattern is one of its values.
        unsafe impl OclPrm for $ty {
            const DATA_TYPE: Option<DataType> = Some(DataType::new($scalar, 1));
        }
        // SAFETY: as above.
        unsafe impl OclNum for $ty {}
        // SAFETY: as above.
        unsafe impl OclScl for $ty {}
    )+};
}

const WIDE_HOST: bool = size_of::<usize>() == 8;

scalars! {
    i8 => ScalarType::Char,
    u8 => ScalarType::Uchar,
    i16 => ScalarType::Short,
    u16 => ScalarType::Ushort,
    i32 => ScalarType::Int,
    u32 => ScalarType::Uint,
    i64 => ScalarType::Long,
    u64 => ScalarType::Ulong,
    isize => if WIDE_HOST { ScalarType::Long } else { ScalarType::Int },
    usize => if WIDE_HOST { ScalarType::Ulong } else { ScalarType::Uint },
    f32 => ScalarType::Float,
    f64 => ScalarType::Double,
}

// SAFETY: `f16` is a transparent wrapper of `u16`, with no invalid value.
#[cfg(feature = "half")]
unsafe impl OclPrm for half::f16 {
    const DATA_TYPE: Option<DataType> = Some(DataType::new(ScalarType::Half, 1));
}

// SAFETY: `Complex` is `repr(C)` with two fields of one primitive type, so it has no padding.
unsafe impl OclPrm for num_complex::Complex32 {}
// SAFETY: as above.
unsafe impl OclPrm for num_complex::Complex64 {}
