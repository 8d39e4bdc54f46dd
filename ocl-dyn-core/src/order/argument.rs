//! What lets an object of a floor below kernels be a kernel's argument.

use std::ffi::c_void;
use std::ops::Range;
use std::sync::Arc;

use super::enqueue::View;
use crate::base::Result;
use crate::base::error::check;
use crate::base::ffi::{self, cl_kernel};
use crate::device::Context;
use crate::device::handle::Raw;

/// An argument that is an object other than a `cl_mem`.
pub(crate) trait Resource: Send + Sync {
    fn class(&self) -> Class;

    fn context(&self) -> &Context;

    /// The memory that a launch uses through it.
    fn view(&self) -> Option<&View> {
        None
    }

    /// The addresses of that memory, if it is a pointer.
    fn addresses(&self) -> Range<usize> {
        0..0
    }

    /// What a checked kernel takes in its place, if it could lead that outside its memory.
    fn for_checked_kernel(&self) -> Result<Option<Arc<dyn Resource>>> {
        Ok(None)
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

/// # Safety
/// `kernel` is live and locked, and its parameter `index` takes the `size` bytes at `value`.
#[inline(always)]
pub(crate) unsafe fn set_arg(
    kernel: cl_kernel,
    index: u32,
    size: usize,
    value: *const c_void,
) -> Result<()> {
    // SAFETY: the caller's promise.
    check("clSetKernelArg", unsafe { ffi::clSetKernelArg(kernel, index, size, value) })
}

/// # Safety
/// `kernel` is live and locked, and its parameter `index` takes the live object `handle`. That stays
/// at its address for as long as it is the argument: Intel's GPU driver reads it again in
/// `clCloneKernel`.
#[inline(always)]
pub(crate) unsafe fn set_handle_arg(kernel: cl_kernel, index: u32, handle: &Raw) -> Result<()> {
    // SAFETY: the caller's promise.
    unsafe { set_arg(kernel, index, size_of_val(handle), std::ptr::from_ref(handle).cast()) }
}
