//! The calls that SVM and USM both have, under one name each.

use std::ffi::c_void;
use std::ptr;
use std::sync::atomic::AtomicU8;

use super::SvmKind;
use crate::base::error::{check, create};
use crate::base::ffi::{self, Function, cl_kernel};
use crate::base::{Error, Result};
use crate::device::{Context, DeviceId};
use crate::order::enqueue::{Call, issue};

/// The functions for one family of pointers.
#[derive(Clone, Copy)]
pub(super) enum Api {
    Svm,
    Usm(&'static ffi::ExtensionFunctions),
}

/// An extension function, or a return with the error of its absence.
macro_rules! intel {
    ($functions:expr, $name:ident) => {
        $functions.$name.ok_or_else(|| absent(stringify!($name)))?
    };
}

/// [`issue!`] for an extension function.
macro_rules! issue_intel {
    ($call:expr, $functions:expr, $name:ident($($argument:expr),*)) => {{
        let function = intel!($functions, $name);
        $call.make(stringify!($name), |queue, count, waits, event| {
            function(queue, $($argument,)* count, waits, event)
        })
    }};
}

#[cold]
fn absent(name: &str) -> Error {
    Error::unsupported(name, "the driver gives no address for it")
}

impl Api {
    pub(super) fn of(context: &Context, kind: SvmKind) -> Self {
        if kind.is_usm() { Self::Usm(context.extension_functions()) } else { Self::Svm }
    }

    /// The pointer is never null.
    ///
    /// # Safety
    /// This is the API of `kind`, which `device` has. The device is one of the context's.
    pub(super) unsafe fn allocate(
        self,
        context: &Context,
        device: DeviceId,
        kind: SvmKind,
        size: usize,
        alignment: u32,
    ) -> Result<*mut c_void> {
        let attempts = context.svm_attempts();
        let (context, device, none) = (context.as_ptr(), device.as_ptr(), ptr::null());
        let Self::Usm(functions) = self else {
            let flags = match kind {
                SvmKind::Fine => ffi::CL_MEM_SVM_FINE_GRAIN_BUFFER,
                SvmKind::FineAtomics => ffi::CL_MEM_SVM_FINE_GRAIN_BUFFER | ffi::CL_MEM_SVM_ATOMICS,
                _ => 0,
            };
            // SAFETY: the context is live.
            let attempt = |_| unsafe {
                ffi::clSVMAlloc(context, ffi::CL_MEM_READ_WRITE | flags, size, alignment)
            };
            // It has no status, and the other reasons for null have been ruled out.
            let failure = || Error::api("clSVMAlloc", ffi::CL_MEM_OBJECT_ALLOCATION_FAILURE);
            return (0..attempts).map(attempt).find(|start| !start.is_null()).ok_or_else(failure);
        };
        let (name, allocate) = match kind {
            SvmKind::UsmDevice => {
                ("clDeviceMemAllocINTEL", intel!(functions, clDeviceMemAllocINTEL))
            }
            SvmKind::UsmShared => {
                ("clSharedMemAllocINTEL", intel!(functions, clSharedMemAllocINTEL))
            }
            _ => {
                let allocate = intel!(functions, clHostMemAllocINTEL);
                // SAFETY: the context is live, and null is no properties.
                return create("clHostMemAllocINTEL", |status| unsafe {
                    allocate(context, none, size, alignment, status)
                });
            }
        };
        // SAFETY: the context and the device are live, and null is no properties.
        create(name, |status| unsafe { allocate(context, device, none, size, alignment, status) })
    }

    /// # Safety
    /// `start` came from [`allocate`](Self::allocate), and nothing uses it now or later.
    pub(super) unsafe fn free(self, context: &Context, start: *mut c_void) -> Result<()> {
        // SAFETY: the context is live, and the rest is the caller's promise.
        unsafe {
            match self {
                Self::Svm => ffi::clSVMFree(context.as_ptr(), start),
                Self::Usm(functions) => check(
                    "clMemFreeINTEL",
                    intel!(functions, clMemFreeINTEL)(context.as_ptr(), start),
                )?,
            }
        }
        Ok(())
    }

    /// # Safety
    /// The command may read `size` bytes at `from` and write as many at `to`, which do not overlap.
    /// Each is this API's memory or the host's.
    pub(super) unsafe fn copy(
        self,
        call: &mut Call<'_>,
        to: *mut c_void,
        from: *const c_void,
        size: usize,
    ) -> Result<()> {
        let blocking = call.blocking_flag();
        // SAFETY: the caller's promise.
        unsafe {
            match self {
                Self::Svm => issue!(call, clEnqueueSVMMemcpy(blocking, to, from, size)),
                Self::Usm(it) => {
                    issue_intel!(call, it, clEnqueueMemcpyINTEL(blocking, to, from, size))
                }
            }
        }
    }

    /// # Safety
    /// The command may write `size` bytes of this API's memory at `to`. `pattern` points to `width`
    /// bytes: a power of two, at most 128, that divides `size` and both addresses.
    pub(super) unsafe fn fill(
        self,
        call: &mut Call<'_>,
        to: *mut c_void,
        pattern: *const c_void,
        width: usize,
        size: usize,
    ) -> Result<()> {
        // SAFETY: the caller's promise. The driver copies the pattern in the call.
        unsafe {
            match self {
                Self::Svm => issue!(call, clEnqueueSVMMemFill(to, pattern, width, size)),
                Self::Usm(it) => {
                    issue_intel!(call, it, clEnqueueMemFillINTEL(to, pattern, width, size))
                }
            }
        }
    }

    /// Issues a command that only waits its turn.
    pub(super) fn pass(self, call: &mut Call<'_>) -> Result<()> {
        static SCRATCH: [AtomicU8; 2] = [const { AtomicU8::new(0) }; 2];
        if call.raw_queue().is_in_order() {
            return call.marker();
        }
        // Out of order, a marker would also wait for the unrelated commands of its queue.
        // SAFETY: these are two bytes of the host that last for ever, and that nothing else uses.
        unsafe { self.copy(call, SCRATCH[0].as_ptr().cast(), SCRATCH[1].as_ptr().cast(), 1) }
    }

    /// A migration is a hint, so a driver without one only passes.
    ///
    /// # Safety
    /// The `size` bytes at `start` are this API's memory until the command has ended.
    pub(super) unsafe fn migrate(
        self,
        call: &mut Call<'_>,
        start: *const c_void,
        size: usize,
        flags: u64,
    ) -> Result<()> {
        // SAFETY: both lists have one entry, and the rest is the caller's promise.
        unsafe {
            match self {
                Self::Svm if call.context().supports(Function::clEnqueueSVMMigrateMem) => {
                    issue!(call, clEnqueueSVMMigrateMem(1, &start, &size, flags))
                }
                Self::Usm(it) if it.clEnqueueMigrateMemINTEL.is_some() => {
                    match issue_intel!(call, it, clEnqueueMigrateMemINTEL(start, size, flags)) {
                        // The extension lets a driver refuse a migration with no flag.
                        Err(Error::Api(error))
                            if flags == 0 && error.code() == ffi::CL_INVALID_VALUE =>
                        {
                            self.pass(call)
                        }
                        issued => issued,
                    }
                }
                _ => self.pass(call),
            }
        }
    }

    /// # Safety
    /// `kernel` is live and locked, its parameter `index` is a pointer, and `start` is in this API's
    /// memory.
    pub(super) unsafe fn set_arg(
        self,
        kernel: cl_kernel,
        index: u32,
        start: *const c_void,
    ) -> Result<()> {
        // SAFETY: the caller's promise.
        unsafe {
            match self {
                Self::Svm => check(
                    "clSetKernelArgSVMPointer",
                    ffi::clSetKernelArgSVMPointer(kernel, index, start),
                ),
                Self::Usm(functions) => check(
                    "clSetKernelArgMemPointerINTEL",
                    intel!(functions, clSetKernelArgMemPointerINTEL)(kernel, index, start),
                ),
            }
        }
    }
}
