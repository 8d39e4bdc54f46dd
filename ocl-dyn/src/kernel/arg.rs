//! What can be an argument.

use std::marker::PhantomData;

use crate::core::{ArgVal, Mem, OwnedArg};
use crate::{Buffer, OclPrm};

/// An argument whose value or elements are `T`: what [`Kernel::set_arg`](super::Kernel::set_arg)
/// takes.
///
/// It is made from a value, a buffer, an image, a pipe or shared memory, or a reference to one; from
/// an `Option` of a borrowed buffer or image; and from a sampler, a [`LocalMem`] or an on-device queue.
#[derive(Debug)]
pub struct ArgValConverter<'b, T: OclPrm>(Source<'b, T>);

#[derive(Debug)]
enum Source<'b, T> {
    Value(T),
    Mem(Mem),
    Borrowed(ArgVal<'b>),
}

impl<'b, T: OclPrm> ArgValConverter<'b, T> {
    #[inline(always)]
    pub(crate) fn borrowed(arg: ArgVal<'b>) -> Self {
        Self(Source::Borrowed(arg))
    }

    pub(crate) fn owned(mem: Mem) -> Self {
        Self(Source::Mem(mem))
    }

    #[inline(always)]
    pub(crate) fn with<R>(self, take: impl FnOnce(ArgVal<'_>) -> R) -> R {
        match self.0 {
            Source::Value(value) => take(ArgVal::primitive(&value)),
            Source::Mem(mem) => take(ArgVal::mem_of::<T>(&mem)),
            Source::Borrowed(arg) => take(arg),
        }
    }

    pub(crate) fn into_owned(self) -> OwnedArg {
        self.with(|arg| arg.into_owned())
    }
}

/// Local memory for a number of elements `T`, as an argument.
///
/// Each work-group gets its own, with arbitrary contents.
#[derive(Clone, Copy, Debug)]
pub struct LocalMem<T>(usize, PhantomData<T>);

impl<T: OclPrm> LocalMem<T> {
    /// Room for `len` elements.
    pub fn new(len: usize) -> Self {
        Self(len, PhantomData)
    }
}

macro_rules! arguments {
    ($($Source:ty: $source:ident => $arg:expr;)*) => {$(
        impl<'b, T: OclPrm> From<$Source> for ArgValConverter<'b, T> {
            #[inline(always)]
            fn from($source: $Source) -> Self {
                $arg
            }
        }
    )*};
}

arguments! {
    T: value => Self(Source::Value(value));
    &'b T: value => Self::borrowed(ArgVal::primitive(value));
    Buffer<T>: buffer => Self::owned(buffer.as_core().clone());
    &'b Buffer<T>: buffer => Self::borrowed(ArgVal::mem_of::<T>(buffer));
    &'b mut Buffer<T>: buffer => Self::borrowed(ArgVal::mem_of::<T>(buffer));
    Option<&'b Buffer<T>>: buffer => buffer.map_or_else(|| Self::borrowed(ArgVal::mem_null_of::<T>()), Self::from);
    LocalMem<T>: local => Self::borrowed(ArgVal::local::<T>(&local.0));
}

#[cfg(feature = "opencl_version_2_0")]
impl From<&crate::DeviceQueue> for ArgValConverter<'_, u8> {
    fn from(queue: &crate::DeviceQueue) -> Self {
        Self::borrowed(ArgVal::queue(queue))
    }
}
