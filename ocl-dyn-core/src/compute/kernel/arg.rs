//! The values that a kernel's parameters can be given.

use std::any::type_name;
use std::ffi::c_void;
use std::mem::MaybeUninit;
use std::sync::Arc;
use std::{fmt, ptr};

use smallvec::SmallVec;

use crate::base::ffi::cl_kernel;
use crate::base::{DataType, OclPrm, Result, ScalarType};
use crate::device::handle::Raw;
use crate::memory::buffer::Pattern;
use crate::memory::{Mem, Sampler, Svm};
use crate::order::DeviceQueue;
use crate::order::argument::{Class, Resource, set_arg, set_handle_arg};
use crate::order::enqueue::View;

/// One argument of a kernel.
#[derive(Clone)]
pub struct ArgVal<'a> {
    pub(super) given: Given<'a>,
    pub(super) element: Element,
}

#[derive(Clone)]
pub(super) enum Given<'a> {
    Value(&'a [MaybeUninit<u8>]),
    Mem(&'a Mem),
    /// Everything that a kernel need not copy or borrow.
    Other(Stored),
}

/// An argument as a kernel keeps it.
#[derive(Clone)]
#[repr(u8)]
pub(super) enum Stored {
    /// Not an argument yet: a launch is an error.
    Unset,
    Value(SmallVec<[MaybeUninit<u8>; 16]>),
    /// This many bytes of local memory. `None` if that overflowed.
    Local(Option<usize>),
    Null,
    Mem(Mem),
    Resource(Arc<dyn Resource>),
}

/// The type of a value, or of the elements of memory.
#[derive(Clone, Copy)]
pub(super) struct Element {
    pub(super) ty: Option<DataType>,
    /// The type of all its numbers, if they have one.
    pub(super) scalar: Option<ScalarType>,
    /// Its name in Rust, for errors.
    pub(super) name: &'static str,
    /// Its size in bytes, or 0 if the type is not known.
    pub(super) size: usize,
    pub(super) struct_name: Option<&'static str>,
}

impl Element {
    #[inline(always)]
    fn of<T: OclPrm>() -> Self {
        Self {
            ty: T::DATA_TYPE,
            scalar: T::SCALAR_TYPE,
            name: type_name::<T>(),
            size: size_of::<T>(),
            struct_name: T::STRUCT_NAME,
        }
    }

    const UNKNOWN: Self = Self { ty: None, scalar: None, name: "", size: 0, struct_name: None };
}

impl<'a> ArgVal<'a> {
    /// A scalar, vector or struct, passed by value.
    #[inline(always)]
    pub fn primitive<T: OclPrm>(value: &'a T) -> Self {
        Self { given: Given::Value(Pattern::of(value).bytes()), element: Element::of::<T>() }
    }

    /// The same as [`primitive`](Self::primitive).
    pub fn scalar<T: OclPrm>(value: &'a T) -> Self {
        Self::primitive(value)
    }

    /// The same as [`primitive`](Self::primitive).
    pub fn vector<T: OclPrm>(value: &'a T) -> Self {
        Self::primitive(value)
    }

    /// A buffer, image or pipe, whose elements are not checked.
    pub fn mem(mem: &'a Mem) -> Self {
        Self { given: Given::Mem(mem), element: Element::UNKNOWN }
    }

    /// A buffer, image or pipe of elements `T`.
    #[inline(always)]
    pub fn mem_of<T: OclPrm>(mem: &'a Mem) -> Self {
        Self { given: Given::Mem(mem), element: Element::of::<T>() }
    }

    /// A null pointer to global or constant memory.
    pub fn mem_null() -> Self {
        Self { given: Given::Other(Stored::Null), element: Element::UNKNOWN }
    }

    /// A null pointer to elements `T`.
    pub fn mem_null_of<T: OclPrm>() -> Self {
        Self { given: Given::Other(Stored::Null), element: Element::of::<T>() }
    }

    /// Local memory for `len` elements `T`.
    pub fn local<T: OclPrm>(len: &usize) -> Self {
        let bytes = len.checked_mul(size_of::<T>());
        Self { given: Given::Other(Stored::Local(bytes)), element: Element::of::<T>() }
    }

    /// No argument yet, as for an image or sampler, which cannot be null. A launch is an error
    /// until it is replaced.
    pub fn unset() -> Self {
        Self { given: Given::Other(Stored::Unset), element: Element::UNKNOWN }
    }

    /// The last two parameters of `clSetKernelArg`. A null `value` is a null buffer if `is_mem`,
    /// and otherwise local memory.
    ///
    /// # Safety
    /// `value` is null, or points to `size` initialised bytes that last for `'a`. An object that they name is
    /// neither kept alive nor tracked.
    pub unsafe fn from_raw(size: usize, value: *const c_void, is_mem: bool) -> Self {
        let given = match value.is_null() {
            true => Given::Other(if is_mem { Stored::Null } else { Stored::Local(Some(size)) }),
            // SAFETY: the caller's promise.
            false => Given::Value(unsafe { std::slice::from_raw_parts(value.cast(), size) }),
        };
        Self { given, element: Element::UNKNOWN }
    }

    /// A sampler.
    pub fn sampler(sampler: &Sampler) -> Self {
        Self::resource(sampler.as_resource())
    }

    /// No sampler yet: the same as [`unset`](Self::unset).
    pub fn sampler_null() -> Self {
        Self::unset()
    }

    /// An on-device queue.
    pub fn queue(queue: &DeviceQueue) -> Self {
        Self::resource(queue.as_resource())
    }

    /// A pointer to the first element `T` of shared memory.
    pub fn svm<T: OclPrm>(memory: &Svm) -> Self {
        Self { element: Element::of::<T>(), ..Self::resource(memory.as_resource()) }
    }

    fn resource(resource: Arc<dyn Resource>) -> Self {
        Self { given: Given::Other(Stored::Resource(resource)), element: Element::UNKNOWN }
    }

    /// Whether this is a null pointer.
    pub fn is_mem_null(&self) -> bool {
        matches!(self.given, Given::Other(Stored::Null))
    }

    /// A copy that borrows nothing.
    pub fn into_owned(self) -> OwnedArg {
        let stored = match self.given {
            Given::Value(bytes) => Stored::Value(SmallVec::from_slice(bytes)),
            Given::Mem(mem) => Stored::Mem(mem.clone()),
            Given::Other(stored) => stored,
        };
        OwnedArg { stored, element: self.element }
    }
}

/// An [`ArgVal`] that borrows nothing.
#[derive(Clone)]
pub struct OwnedArg {
    pub(super) stored: Stored,
    pub(super) element: Element,
}

impl OwnedArg {
    pub(super) fn untyped(stored: Stored) -> Self {
        Self { stored, element: Element::UNKNOWN }
    }

    /// The argument, borrowed.
    pub fn as_arg(&self) -> ArgVal<'_> {
        let given = match &self.stored {
            Stored::Value(bytes) => Given::Value(bytes),
            Stored::Mem(mem) => Given::Mem(mem),
            other => Given::Other(other.clone()),
        };
        ArgVal { given, element: self.element }
    }
}

static NULL: Raw = Raw(ptr::null_mut());

impl Stored {
    /// Hands it to the driver, which reads a value as a handle if the parameter takes one.
    ///
    /// # Safety
    /// `kernel` is live and locked, and its parameter `index` takes this kind of argument.
    pub(super) unsafe fn set(&self, kernel: cl_kernel, index: u32) -> Result<()> {
        // SAFETY: each value is as long as its size, and the rest is the caller's promise.
        unsafe {
            match self {
                Self::Unset => Ok(()),
                Self::Value(bytes) => set_arg(kernel, index, bytes.len(), bytes.as_ptr().cast()),
                Self::Local(bytes) => set_arg(kernel, index, bytes.unwrap_or(0), ptr::null()),
                Self::Null => set_handle_arg(kernel, index, &NULL),
                Self::Mem(mem) => set_handle_arg(kernel, index, mem.as_raw()),
                Self::Resource(resource) => resource.set(kernel, index),
            }
        }
    }

    #[inline(always)]
    pub(super) fn view(&self) -> Option<&View> {
        match self {
            Self::Mem(mem) => Some(mem.view()),
            Self::Resource(resource) => resource.view(),
            _ => None,
        }
    }
}

/// Says what the argument is, in the words of an error.
impl fmt::Debug for OwnedArg {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = self.element.name.rsplit("::").next().unwrap_or_default();
        let element = match self.element.ty {
            Some(ty) => format!(" of `{name}` (`{ty}`)"),
            None if name.is_empty() => String::new(),
            None => format!(" of `{name}`"),
        };
        match &self.stored {
            Stored::Unset => write!(f, "nothing"),
            Stored::Value(bytes) if self.element.ty.is_none() => {
                write!(f, "{} bytes{element}", bytes.len())
            }
            Stored::Value(_) => write!(f, "a value{element}"),
            Stored::Local(_) => write!(f, "local memory{element}"),
            Stored::Null => write!(f, "a null buffer{element}"),
            Stored::Mem(mem) => match mem.object_type() {
                crate::base::MemObjectType::Buffer => write!(f, "a buffer{element}"),
                crate::base::MemObjectType::Pipe => write!(f, "a pipe{element}"),
                image => write!(f, "an {image:?}{element}"),
            },
            Stored::Resource(resource) => match resource.class() {
                Class::Sampler => write!(f, "a sampler"),
                Class::Queue => write!(f, "an on-device queue"),
                Class::Pointer => write!(f, "shared memory{element}"),
            },
        }
    }
}

impl fmt::Debug for ArgVal<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.clone().into_owned().fmt(f)
    }
}
