//! Arrays as elements and arguments.

use super::{DataType, OclPrm, ScalarType};

/// An array of 2, 4, 8 or 16 scalars is the vector of as many lanes. One of 3 is not, since that
/// vector takes the room of 4.
// SAFETY: an array adds no padding and no invalid value to its elements.
unsafe impl<T: OclPrm, const N: usize> OclPrm for [T; N]
where
    Self: Default,
{
    const DATA_TYPE: Option<DataType> = match T::DATA_TYPE {
        Some(DataType { scalar, lanes: 1 }) if matches!(N, 1 | 2 | 4 | 8 | 16) => {
            Some(DataType::new(scalar, N as u8))
        }
        _ => None,
    };
    const SCALAR_TYPE: Option<ScalarType> = T::SCALAR_TYPE;
    const ELEMENT_ALIGN: usize = match Self::DATA_TYPE {
        Some(ty) => ty.size(),
        None => T::ELEMENT_ALIGN,
    };
}
