//! One owned reference to an object of a context.

use std::ffi::c_void;
use std::{fmt, mem};

use crate::base::error::{Result, check};
use crate::base::{Error, ffi};
use crate::device::Context;
use crate::device::info::query;

/// The C functions that count references to one type of object.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Queue,
    Mem,
    Sampler,
    Program,
    Kernel,
    Event,
}

type Count = unsafe fn(*mut c_void) -> ffi::cl_int;

impl Kind {
    /// The name of the retaining function, that function, and the releasing one.
    fn functions(self) -> (&'static str, Count, Count) {
        match self {
            Self::Queue => {
                ("clRetainCommandQueue", ffi::clRetainCommandQueue, ffi::clReleaseCommandQueue)
            }
            Self::Mem => ("clRetainMemObject", ffi::clRetainMemObject, ffi::clReleaseMemObject),
            Self::Sampler => ("clRetainSampler", ffi::clRetainSampler, ffi::clReleaseSampler),
            Self::Program => ("clRetainProgram", ffi::clRetainProgram, ffi::clReleaseProgram),
            Self::Kernel => ("clRetainKernel", ffi::clRetainKernel, ffi::clReleaseKernel),
            Self::Event => ("clRetainEvent", ffi::clRetainEvent, ffi::clReleaseEvent),
        }
    }
}

/// A driver's pointer that any thread may hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub(crate) struct Raw(pub(crate) *mut c_void);

impl Raw {
    /// The pointer. A closure that calls this captures the whole `Raw`, and so is `Send`.
    pub(crate) fn get(self) -> *mut c_void {
        self.0
    }
}

// SAFETY: this is only an address. Every use of it is a separate unsafe block, and the OpenCL API is thread-safe
// except for a kernel's arguments, which `Kernel` locks.
unsafe impl Send for Raw {}
// SAFETY: as above.
unsafe impl Sync for Raw {}

/// One reference to a driver's object, released on drop. It keeps the object's context alive.
pub(crate) struct Handle {
    raw: Raw,
    kind: Kind,
    /// Whether something else releases the reference: another handle, or a release that was taken.
    lent: bool,
    context: Context,
}

impl Handle {
    /// Takes over a reference.
    ///
    /// # Safety
    /// `raw` is a live object of `kind` in `context`, and the caller owns one reference to it.
    pub(crate) unsafe fn adopt(kind: Kind, raw: *mut c_void, context: &Context) -> Self {
        Self { raw: Raw(raw), kind, lent: false, context: context.clone() }
    }

    /// A second handle of this reference, made and dropped with no driver call.
    ///
    /// # Safety
    /// The result is used only while this handle lives.
    pub(crate) unsafe fn lend(&self) -> Self {
        // SAFETY: the caller's promise.
        unsafe { Self::borrow(self.kind, self.raw.0, &self.context) }
    }

    /// A handle of a reference that something else releases.
    ///
    /// # Safety
    /// `raw` is an object of `kind` in `context`, and the result is used only while it lives.
    pub(crate) unsafe fn borrow(kind: Kind, raw: *mut c_void, context: &Context) -> Self {
        Self { raw: Raw(raw), kind, lent: true, context: context.clone() }
    }

    /// Adds a reference.
    ///
    /// # Safety
    /// `raw` is a live object of `kind` in `context`.
    pub(crate) unsafe fn retain(kind: Kind, raw: *mut c_void, context: &Context) -> Result<Self> {
        let (call, retain, _) = kind.functions();
        // SAFETY: the caller promises a live object of this kind.
        check(call, unsafe { retain(raw) })?;
        // SAFETY: the reference just added is ours.
        Ok(unsafe { Self::adopt(kind, raw, context) })
    }

    #[inline(always)]
    pub(crate) fn as_ptr(&self) -> *mut c_void {
        self.raw.0
    }

    /// The pointer, at an address that stays the same for as long as this is not moved.
    #[inline(always)]
    pub(crate) fn as_raw(&self) -> &Raw {
        &self.raw
    }

    #[inline(always)]
    pub(crate) fn context(&self) -> &Context {
        &self.context
    }

    /// Keeps the reference until [some time](super::delayed_release) after now. Nothing but the
    /// drop may follow.
    pub(crate) fn release_later(&mut self) {
        if let Some(release) = self.take_release() {
            self.context.delayed_releases().put_off(Box::new(release));
        }
    }

    /// What releases the reference, unless that is another's job.
    #[inline(always)]
    fn take_release(&mut self) -> Option<impl FnOnce() + Send + use<>> {
        let (raw, (_, _, release)) = (self.raw, self.kind.functions());
        (!mem::replace(&mut self.lent, true)).then_some(move || {
            let raw = raw;
            // SAFETY: we own this reference and give it up once. Nothing can be done about a failure.
            unsafe { release(raw.0) };
        })
    }
}

/// The context of an object that other code made.
///
/// # Safety
/// `raw` is null, which is an error, or a live object of `kind`.
pub(crate) unsafe fn context_of(kind: Kind, raw: *mut c_void) -> Result<Context> {
    type Get = unsafe fn(*mut c_void, u32, usize, *mut c_void, *mut usize) -> ffi::cl_int;
    non_null(kind, raw)?;
    let (call, get, name): (_, Get, _) = match kind {
        Kind::Queue => ("clGetCommandQueueInfo", ffi::clGetCommandQueueInfo, ffi::CL_QUEUE_CONTEXT),
        Kind::Mem => ("clGetMemObjectInfo", ffi::clGetMemObjectInfo, ffi::CL_MEM_CONTEXT),
        Kind::Sampler => ("clGetSamplerInfo", ffi::clGetSamplerInfo, ffi::CL_SAMPLER_CONTEXT),
        Kind::Program => ("clGetProgramInfo", ffi::clGetProgramInfo, ffi::CL_PROGRAM_CONTEXT),
        Kind::Kernel => ("clGetKernelInfo", ffi::clGetKernelInfo, ffi::CL_KERNEL_CONTEXT),
        Kind::Event => ("clGetEventInfo", ffi::clGetEventInfo, ffi::CL_EVENT_CONTEXT),
    };
    // SAFETY: the object is live and keeps its context alive, and `query` passes valid pointers.
    unsafe {
        let ask = |size, value, size_ret| get(raw, name, size, value, size_ret);
        Context::from_raw_copied_ptr(query(call, "the context", ask)?)
    }
}

/// Refuses a null handle before any query is made of it.
pub(crate) fn non_null(kind: Kind, raw: *mut c_void) -> Result<()> {
    if raw.is_null() {
        return Err(Error::invalid(kind.functions().0, "the handle is null"));
    }
    Ok(())
}

impl Drop for Handle {
    fn drop(&mut self) {
        if let Some(release) = self.take_release() {
            release();
        }
    }
}

/// Implements `PartialEq`, `Eq` and `Hash` by the driver's pointer, which `$raw` gives.
macro_rules! identity_by_pointer {
    ($Type:ident, $raw:ident) => {
        impl PartialEq for $Type {
            fn eq(&self, other: &Self) -> bool {
                self.$raw() == other.$raw()
            }
        }

        impl Eq for $Type {}

        impl std::hash::Hash for $Type {
            fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
                self.$raw().hash(state);
            }
        }

        impl std::fmt::Debug for $Type {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                write!(f, "{}({:p})", stringify!($Type), self.$raw())
            }
        }

        impl AsRef<$Type> for $Type {
            fn as_ref(&self) -> &Self {
                self
            }
        }
    };
}
pub(crate) use identity_by_pointer;

impl fmt::Debug for Handle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}({:p})", self.kind, self.raw.0)
    }
}
