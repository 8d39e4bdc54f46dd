//! The traits of the structs that `ocl-dyn-build` writes.

use super::lane::Lane;
use super::{OclPrm, Vector};

/// A type that can be a field of such a struct.
///
/// # Safety
///
/// As for [`OclPrm`].
pub unsafe trait GeneratedField: Copy {
    /// The value whose bits are all zero.
    const ZEROED: Self;
}

// SAFETY: `Lane` requires `OclPrm`.
unsafe impl<T: Lane + OclPrm> GeneratedField for T {
    const ZEROED: Self = T::ZERO;
}

// SAFETY: a vector is `OclPrm`.
unsafe impl<T: Lane, const N: usize, const ROOM: usize> GeneratedField for Vector<T, N, ROOM> {
    const ZEROED: Self = Self::zero();
}

// SAFETY: an array adds no padding and no invalid value to its elements.
unsafe impl<T: GeneratedField, const N: usize> GeneratedField for [T; N] {
    const ZEROED: Self = [T::ZEROED; N];
}

/// The size of the field that `get` gives.
pub const fn field_size<S, F: GeneratedField>(_get: fn(S) -> F) -> usize {
    size_of::<F>()
}

/// Makes a struct an element, given its size and alignment on the device, its fields with their offsets there, and
/// the fields that are only padding. It does not compile unless all of that is so.
///
/// The struct gets `Default`, and a `PartialEq` and a `Debug` that leave out the padding.
#[doc(hidden)]
#[macro_export]
macro_rules! device_layout {
    ($Name:ident, $size:literal, $align:literal, [$($field:ident = $offset:literal),*], [$($padding:ident),*]) => {
        // SAFETY: `ZEROED` names every field, each plain data, and the constant below finds that
        // they fill the struct. So it has no uninitialised byte and no invalid value.
        unsafe impl $crate::OclPrm for $Name {
            const ELEMENT_ALIGN: usize = $align;
        }

        // SAFETY: as above.
        unsafe impl $crate::internal::GeneratedField for $Name {
            const ZEROED: Self = Self {
                $($field: $crate::internal::GeneratedField::ZEROED,)*
                $($padding: $crate::internal::GeneratedField::ZEROED,)*
            };
        }

        $crate::device_layout_is_pod!($Name);

        const _: () = {
            let filled = 0
                $(+ $crate::internal::field_size(|it: $Name| it.$field))*
                $(+ $crate::internal::field_size(|it: $Name| it.$padding))*;
            ::core::assert!(filled == $size && ::core::mem::size_of::<$Name>() == $size);
            $(::core::assert!(::core::mem::offset_of!($Name, $field) == $offset);)*
        };

        impl ::core::default::Default for $Name {
            fn default() -> Self {
                <Self as $crate::internal::GeneratedField>::ZEROED
            }
        }

        impl ::core::cmp::PartialEq for $Name {
            fn eq(&self, _other: &Self) -> bool {
                true $(&& { self.$field } == { _other.$field })*
            }
        }

        impl ::core::fmt::Debug for $Name {
            fn fmt(&self, f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                f.debug_struct(::core::stringify!($Name))
                    $(.field(::core::stringify!($field), &{ self.$field }))*
                    .finish()
            }
        }
    };
}

/// The part of [`device_layout!`] that depends on a feature of this crate. It has `Pod` only for a
/// `GeneratedField`, which promises as much.
#[cfg(feature = "bytemuck")]
#[doc(hidden)]
#[macro_export]
macro_rules! device_layout_is_pod {
    ($Name:ident) => {
        // SAFETY: the bound promises it.
        unsafe impl $crate::internal::pod::Zeroable for $Name where
            $Name: $crate::internal::GeneratedField
        {
        }
        // SAFETY: as above.
        unsafe impl $crate::internal::pod::Pod for $Name where
            $Name: $crate::internal::GeneratedField
        {
        }
    };
}

#[cfg(not(feature = "bytemuck"))]
#[doc(hidden)]
#[macro_export]
macro_rules! device_layout_is_pod {
    ($Name:ident) => {};
}
