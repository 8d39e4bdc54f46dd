//! The types of `bytemuck`.

use std::fmt;
use std::ops::{Deref, DerefMut};

pub use bytemuck::{Pod, Zeroable};

use super::lane::Lane;
use super::{OclPrm, Vector};

// SAFETY: a vector is an array of primitive numbers, all initialised.
unsafe impl<T: Lane, const N: usize, const ROOM: usize> Zeroable for Vector<T, N, ROOM> {}
// SAFETY: as above.
unsafe impl<T: Lane, const N: usize, const ROOM: usize> Pod for Vector<T, N, ROOM> {}

/// Makes a [`Pod`] type of your own an element and an argument.
///
/// The type must also be `Debug`, `Default` and `PartialEq`. For any other, use [`Plain`].
///
/// ```
/// #![forbid(unsafe_code)]
/// # use ocl_dyn_core as ocl_dyn;
/// #[derive(Clone, Copy, Debug, Default, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
/// #[repr(C)]
/// struct Span {
///     start: u32,
///     len: u32,
/// }
///
/// ocl_dyn::ocl_pod!(Span);
/// ```
///
/// ```compile_fail,E0277
/// # use ocl_dyn_core as ocl_dyn;
/// #[derive(Clone, Copy, Debug, Default, PartialEq)]
/// struct Switch(bool);
///
/// ocl_dyn::ocl_pod!(Switch);
/// ```
#[macro_export]
macro_rules! ocl_pod {
    ($($Type:ty),+ $(,)?) => {$(
        // SAFETY: `Pod` promises what `OclPrm` asks for.
        unsafe impl $crate::OclPrm for $Type where $Type: $crate::internal::pod::Pod {}
    )+};
}

/// Any [`Pod`] type as an element or an argument. Two values are equal if their bytes are.
///
/// ```
/// # use ocl_dyn_core::Plain;
/// let rows = [[0.5f32; 128]; 3];
/// let elements: &[Plain<[f32; 128]>] = Plain::slice(&rows);
/// assert_eq!(elements[2][99], 0.5);
/// ```
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Plain<T>(pub T);

impl<T: Pod> Plain<T> {
    /// The same memory, as elements.
    pub fn slice(values: &[T]) -> &[Self] {
        bytemuck::cast_slice(values)
    }

    /// The same memory, as elements that a read can fill.
    pub fn slice_mut(values: &mut [T]) -> &mut [Self] {
        bytemuck::cast_slice_mut(values)
    }

    /// The values of `elements`.
    pub fn into_values(elements: Vec<Self>) -> Vec<T> {
        elements.into_iter().map(|element| element.0).collect()
    }
}

// SAFETY: it is a transparent wrapper of a `Pod` type.
unsafe impl<T: Pod> Zeroable for Plain<T> {}
// SAFETY: as above.
unsafe impl<T: Pod> Pod for Plain<T> {}
// SAFETY: `Pod` promises what `OclPrm` asks for.
unsafe impl<T: Pod + Send + Sync> OclPrm for Plain<T> {}

impl<T: Pod> Default for Plain<T> {
    fn default() -> Self {
        Self::zeroed()
    }
}

impl<T: Pod> PartialEq for Plain<T> {
    fn eq(&self, other: &Self) -> bool {
        bytemuck::bytes_of(self) == bytemuck::bytes_of(other)
    }
}

impl<T: Pod> fmt::Debug for Plain<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Plain({:02x?})", bytemuck::bytes_of(self))
    }
}

impl<T> From<T> for Plain<T> {
    fn from(value: T) -> Self {
        Self(value)
    }
}

impl<T> Deref for Plain<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

impl<T> DerefMut for Plain<T> {
    fn deref_mut(&mut self) -> &mut T {
        &mut self.0
    }
}
