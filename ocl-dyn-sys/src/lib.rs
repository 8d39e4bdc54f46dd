//! The raw OpenCL API, loaded at run time.
#![allow(non_camel_case_types, non_snake_case, clippy::too_many_arguments)]

#[macro_use]
mod generated;

mod calls;
mod compat;
mod defines;
mod dispatch;
mod extensions;
mod function;
mod info;
mod load;
mod word;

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
pub use load::*;
