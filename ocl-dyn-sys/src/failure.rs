//! The results of calls that fail before they reach a driver.

use std::ptr;

use crate::{c_void, cl_int};

/// A type that OpenCL functions return.
pub(crate) trait Failure {
    /// What a function returns when it fails with `status`.
    fn with(status: cl_int) -> Self;
}

impl Failure for cl_int {
    fn with(status: cl_int) -> Self {
        status
    }
}

impl Failure for *mut c_void {
    fn with(_: cl_int) -> Self {
        ptr::null_mut()
    }
}

impl Failure for () {
    fn with(_: cl_int) {}
}

/// The `errcode_ret` among a function's parameters, or null. Each is named twice: one copy is
/// matched by its spelling, the other is the variable.
macro_rules! errcode_ret {
    () => { std::ptr::null_mut() };
    (errcode_ret $variable:ident $($rest:ident)*) => { $variable };
    ($name:ident $variable:ident $($rest:ident)*) => { errcode_ret!($($rest)*) };
}

/// Reports `status` in whichever way the function does.
///
/// # Safety
///
/// `errcode_ret` is null or writable.
pub(crate) unsafe fn fail<R: Failure>(status: cl_int, errcode_ret: *mut cl_int) -> R {
    // SAFETY: the caller vouches for it.
    unsafe { crate::info::answer(errcode_ret, status) };
    R::with(status)
}
