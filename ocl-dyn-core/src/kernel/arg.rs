//! The values that a kernel's parameters can be given.

use std::any::type_name;
use std::ffi::c_void;
use std::mem::MaybeUninit;
use std::sync::Arc;
use std::{fmt, ptr};

use smallvec::SmallVec;

use crate::enqueue::View;
use crate::error::check;
use crate::ffi::{self, cl_kernel};
use crate::mem::Pattern;
use crate::{Context, DataType, Mem, OclPrm, Result};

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
    Other(Held),
}

/// An argument as a kernel keeps it.
#[derive(Clone)]
#[repr(u8)]
pub(super) enum Held {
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
    /// Its name in Rust, for errors.
    pub(super) name: &'static str,
}

/// An argument that is an object other than a `cl_mem`.
pub(crate) trait Resource: Send + Sync {
    fn class(&self) -> Class;

    fn context(&self) -> &Context;

    /// The memory that a launch uses through it.
    fn view(&self) -> Option<&View> {
        None
    }

    /// Hands it to the driver.
    ///
    /// # Safety
    /// `kernel` is live and locked, and its parameter `index` is of this class.
    unsafe fn set(&self, kernel: cl_kernel, index: u32) -> Result<()>;
}

/// The parameters that a [`Resource`] fits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Class {
    Sampler,
    Queue,
    /// A pointer to global or constant memory.
    Pointer,
}

impl Element {
    #[inline(always)]
    fn of<T: OclPrm>() -> Self {
        Self { ty: T::DATA_TYPE, name: type_name::<T>() }
    }

    const UNKNOWN: Self = Self { ty: None, name: "" };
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
    #[doc(hidden)]
    pub fn mem_of<T: OclPrm>(mem: &'a Mem) -> Self {
        Self { given: Given::Mem(mem), element: Element::of::<T>() }
    }

    /// A null pointer to global or constant memory.
    pub fn mem_null() -> Self {
        Self { given: Given::Other(Held::Null), element: Element::UNKNOWN }
    }

    /// A null pointer to elements `T`.
    #[doc(hidden)]
    pub fn mem_null_of<T: OclPrm>() -> Self {
        Self { given: Given::Other(Held::Null), element: Element::of::<T>() }
    }

    /// Local memory for `len` elements `T`.
    pub fn local<T: OclPrm>(len: &usize) -> Self {
        let bytes = len.checked_mul(size_of::<T>());
        Self { given: Given::Other(Held::Local(bytes)), element: Element::of::<T>() }
    }

    /// No argument yet, as for an image or sampler, which cannot be null. A launch is an error
    /// until it is replaced.
    pub fn unset() -> Self {
        Self { given: Given::Other(Held::Unset), element: Element::UNKNOWN }
    }

    /// The last two parameters of `clSetKernelArg`. A null `value` is a null buffer if `is_mem`,
    /// and otherwise local memory.
    ///
    /// # Safety
    /// `value` is null, or points to `size` initialised bytes that last for `'a`. An object that they name is
    /// neither kept alive nor tracked.
    pub unsafe fn from_raw(size: usize, value: *const c_void, is_mem: bool) -> Self {
        let given = match value.is_null() {
            true => Given::Other(if is_mem { Held::Null } else { Held::Local(Some(size)) }),
            // SAFETY: the caller's promise.
            false => Given::Value(unsafe { std::slice::from_raw_parts(value.cast(), size) }),
        };
        Self { given, element: Element::UNKNOWN }
    }

    /// A sampler or an on-device queue.
    pub(crate) fn resource(resource: Arc<dyn Resource>) -> Self {
        Self { given: Given::Other(Held::Resource(resource)), element: Element::UNKNOWN }
    }

    /// A pointer to elements `T`.
    pub(crate) fn resource_of<T: OclPrm>(resource: Arc<dyn Resource>) -> Self {
        Self { element: Element::of::<T>(), ..Self::resource(resource) }
    }

    /// Whether this is a null pointer.
    pub fn is_mem_null(&self) -> bool {
        matches!(self.given, Given::Other(Held::Null))
    }

    /// A copy that borrows nothing.
    #[doc(hidden)]
    pub fn into_owned(self) -> OwnedArg {
        let held = match self.given {
            Given::Value(bytes) => Held::Value(SmallVec::from_slice(bytes)),
            Given::Mem(mem) => Held::Mem(mem.clone()),
            Given::Other(held) => held,
        };
        OwnedArg { held, element: self.element }
    }
}

/// An [`ArgVal`] that borrows nothing.
#[doc(hidden)]
#[derive(Clone)]
pub struct OwnedArg {
    pub(super) held: Held,
    pub(super) element: Element,
}

impl OwnedArg {
    pub fn as_arg(&self) -> ArgVal<'_> {
        let given = match &self.held {
            Held::Value(bytes) => Given::Value(bytes),
            Held::Mem(mem) => Given::Mem(mem),
            other => Given::Other(other.clone()),
        };
        ArgVal { given, element: self.element }
    }
}

impl Held {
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
                Self::Null => set_handle_arg(kernel, index, ptr::null_mut()),
                Self::Mem(mem) => set_handle_arg(kernel, index, mem.raw()),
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

/// # Safety
/// `kernel` is live and locked, and its parameter `index` takes the `size` bytes at `value`.
#[inline(always)]
pub(super) unsafe fn set_arg(
    kernel: cl_kernel,
    index: u32,
    size: usize,
    value: *const c_void,
) -> Result<()> {
    // SAFETY: the caller's promise.
    check("clSetKernelArg", unsafe { ffi::clSetKernelArg(kernel, index, size, value) })
}

/// # Safety
/// `kernel` is live and locked, and its parameter `index` takes the live object `handle`.
#[inline(always)]
pub(crate) unsafe fn set_handle_arg(
    kernel: cl_kernel,
    index: u32,
    handle: *mut c_void,
) -> Result<()> {
    // SAFETY: the caller's promise.
    unsafe { set_arg(kernel, index, size_of_val(&handle), (&raw const handle).cast()) }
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
        match &self.held {
            Held::Unset => write!(f, "nothing"),
            Held::Value(bytes) if self.element.ty.is_none() => {
                write!(f, "{} bytes{element}", bytes.len())
            }
            Held::Value(_) => write!(f, "a value{element}"),
            Held::Local(_) => write!(f, "local memory{element}"),
            Held::Null => write!(f, "a null buffer{element}"),
            Held::Mem(mem) => match mem.object_type() {
                crate::MemObjectType::Buffer => write!(f, "a buffer{element}"),
                crate::MemObjectType::Pipe => write!(f, "a pipe{element}"),
                image => write!(f, "an {image:?}{element}"),
            },
            Held::Resource(resource) => match resource.class() {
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
