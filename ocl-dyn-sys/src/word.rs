//! Arguments and results with their types erased. OpenCL passes only integers and pointers.

use std::ptr;

use crate::{c_void, cl_int};

/// A type that OpenCL functions return.
pub(crate) trait Outcome {
    /// What a function returns when it fails with `status`.
    fn failed(status: cl_int) -> Self;
}

impl Outcome for cl_int {
    fn failed(status: cl_int) -> Self {
        status
    }
}

impl Outcome for *mut c_void {
    fn failed(_: cl_int) -> Self {
        ptr::null_mut()
    }
}

impl Outcome for () {
    fn failed(_: cl_int) {}
}
