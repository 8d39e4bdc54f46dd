//! The traits of the types that hold a slice.

/// Lets a type that dereferences to `[T]` go wherever the slice does; with `mut`, for writing too.
macro_rules! holds_slice {
    ($Type:ident) => {
        impl<T: $crate::OclPrm> AsRef<[T]> for $Type<T> {
            fn as_ref(&self) -> &[T] {
                self
            }
        }

        impl<'a, T: $crate::OclPrm> IntoIterator for &'a $Type<T> {
            type Item = &'a T;
            type IntoIter = std::slice::Iter<'a, T>;

            fn into_iter(self) -> Self::IntoIter {
                self.iter()
            }
        }

        impl<'a, T: $crate::OclPrm> From<&'a $Type<T>> for $crate::buffer::WriteSrc<'a, T> {
            fn from(data: &'a $Type<T>) -> Self {
                Self::Slice(data)
            }
        }
    };
    (mut $Type:ident) => {
        $crate::host::holds_slice!($Type);

        impl<T: $crate::OclPrm> AsMut<[T]> for $Type<T> {
            fn as_mut(&mut self) -> &mut [T] {
                self
            }
        }

        impl<'a, T: $crate::OclPrm> IntoIterator for &'a mut $Type<T> {
            type Item = &'a mut T;
            type IntoIter = std::slice::IterMut<'a, T>;

            fn into_iter(self) -> Self::IntoIter {
                self.iter_mut()
            }
        }

        impl<'a, T: $crate::OclPrm> From<&'a mut $Type<T>> for $crate::buffer::ReadDst<'a, T> {
            fn from(data: &'a mut $Type<T>) -> Self {
                Self::Slice(data)
            }
        }
    };
}
pub(crate) use holds_slice;
