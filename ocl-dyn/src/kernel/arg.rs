//! What can be an argument.

use std::borrow::BorrowMut;
use std::marker::PhantomData;

use crate::core::{self, ArgVal, KernelGuard, Mem, OwnedArg};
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
    ValueRef(&'b T),
    Mem(Mem),
    MemRef(&'b Mem),
    Other(ArgVal<'b>),
}

impl<'b, T: OclPrm> ArgValConverter<'b, T> {
    pub(crate) fn borrowed(arg: ArgVal<'b>) -> Self {
        Self(Source::Other(arg))
    }

    #[inline(always)]
    pub(crate) fn mem(mem: &'b Mem) -> Self {
        Self(Source::MemRef(mem))
    }

    pub(crate) fn owned(mem: Mem) -> Self {
        Self(Source::Mem(mem))
    }

    /// Sets this on the kernel that `lock` gives. Locking after the match lets the compiler drop the
    /// other arms.
    #[inline(always)]
    pub(crate) fn set<'k, G: BorrowMut<KernelGuard<'k>>>(
        self,
        lock: impl FnOnce() -> G,
        index: u32,
    ) -> core::Result<()> {
        match self {
            Self(Source::Value(value)) => lock().borrow_mut().set_value(index, &value)?,
            Self(Source::ValueRef(value)) => lock().borrow_mut().set_value(index, value)?,
            Self(Source::Mem(mem)) => lock().borrow_mut().set_mem::<T>(index, &mem)?,
            Self(Source::MemRef(mem)) => lock().borrow_mut().set_mem::<T>(index, mem)?,
            Self(Source::Other(arg)) => lock().borrow_mut().set_arg(index, arg)?,
        }
        Ok(())
    }

    pub(crate) fn into_owned(self) -> OwnedArg {
        match self.0 {
            Source::Value(value) | Source::ValueRef(&value) => {
                ArgVal::primitive(&value).into_owned()
            }
            Source::Mem(mem) => ArgVal::mem_of::<T>(&mem).into_owned(),
            Source::MemRef(mem) => ArgVal::mem_of::<T>(mem).into_owned(),
            Source::Other(arg) => arg.into_owned(),
        }
    }
}

/// Local memory for a number of elements `T`, as an argument.
///
/// Each work-group gets its own, with arbitrary contents.
#[derive(Clone, Copy, Debug)]
pub struct LocalMem<T>(pub(crate) usize, PhantomData<T>);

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
    &'b T: value => Self(Source::ValueRef(value));
    Buffer<T>: buffer => Self::owned(buffer.as_core().clone());
    &'b Buffer<T>: buffer => Self::mem(buffer);
    &'b mut Buffer<T>: buffer => Self::mem(buffer);
    Option<&'b Buffer<T>>: buffer => buffer.map_or_else(|| Self::borrowed(ArgVal::mem_null_of::<T>()), Self::from);
    LocalMem<T>: local => Self::borrowed(ArgVal::local::<T>(&local.0));
}
