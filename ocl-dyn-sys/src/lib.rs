//! The raw OpenCL API, versions 1.0 to 3.1 with every registered extension, loaded at run time.
//!
//! Types, constants and functions have their C names. The library is found on the first call, so a
//! program builds with no SDK and starts with no driver. A function that is absent fails with
//! [`CL_DYN_FUNCTION_MISSING`].
//!
//! ```
//! use ocl_dyn_sys::*;
//!
//! let mut count = 0;
//! // SAFETY: only the count is asked for.
//! let status = unsafe { clGetPlatformIDs(0, std::ptr::null_mut(), &mut count) };
//! assert_eq!(loading::has_platform(), status == CL_SUCCESS && count > 0);
//! ```
//!
//! | To | Use |
//! |---|---|
//! | Choose what is loaded, or learn what was, or why nothing was | [`loading`] |
//! | Call an extension function | [`ExtensionFunctions`] |
//! | Observe or override calls | the `layer` module, with the `layers` feature |
//! | Bind at link time | the `static` feature, with an `opencl_version_*` feature |
//!
//! # Newer registries
//!
//! A release may add functions, types and constants. [`Dispatch::SLOTS`] then grows, and the order
//! and numbers of [`Function`]'s variants change. What belongs to an extension that Khronos calls
//! experimental is marked so, and changes when that extension does.
#![cfg_attr(docsrs, feature(doc_cfg))]
#![allow(non_camel_case_types, non_snake_case, clippy::too_many_arguments)]
// What only the search for a library uses.
#![cfg_attr(feature = "static", allow(dead_code))]

#[macro_use]
mod generated;
#[macro_use]
mod failure;

mod calls;
mod compat;
mod defines;
mod dispatch;
mod environment;
mod extensions;
mod function;
mod info;
#[cfg(feature = "layers")]
pub mod layer;
pub mod loading;

pub use std::ffi::{
    c_char, c_double, c_float, c_int, c_longlong, c_short, c_uchar, c_uint, c_ulonglong, c_ushort,
    c_void,
};

pub use calls::api::*;
pub use compat::*;
pub use defines::*;
pub use generated::constants::*;
pub use generated::pointers::*;
pub use generated::tables::*;
pub use generated::types::*;
