//! A layer as a library for `OPENCL_LAYERS`, as `cl_loader_layers` describes. This is what
//! [`export_layer!`](super::export_layer) expands to.
//!
//! The library has its own copy of this crate. That copy takes the loader's table as its library and
//! installs the layers over it, just as a program would.

use std::panic::catch_unwind;
use std::ptr;

use super::{Layer, Named, stack};
use crate::loading::{self, Library};
use crate::*;

/// Exports layers from a `cdylib`, for the `OPENCL_LAYERS` variable of any program.
///
/// It takes one layer or several, the innermost first, or `..` and a `Vec<Box<dyn Layer>>`. They are
/// made when the loader starts the library, and must not call OpenCL before their first hook runs.
///
/// ```
/// use ocl_dyn_sys::layer::{Call, Layer, export_layer};
///
/// struct Names;
///
/// impl Layer for Names {
///     fn before(&self, call: &Call) {
///         eprintln!("{}", call.function());
///     }
/// }
///
/// export_layer!(Names);
/// ```
#[doc(hidden)]
#[macro_export]
macro_rules! __export_layer {
    (.. $layers:expr) => {
        const _: () = {
            use $crate::layer::export as __export;

            const __LAYERS: __export::Layers = || $layers;

            #[unsafe(no_mangle)]
            unsafe extern "system" fn clGetLayerInfo(
                query: u32,
                room: usize,
                value: *mut $crate::c_void,
                size: *mut usize,
            ) -> i32 {
                let name = ::core::concat!(::core::env!("CARGO_PKG_NAME"), "\0");
                // SAFETY: the loader makes a valid call.
                unsafe { __export::info(name, query, room, value, size) }
            }

            #[unsafe(no_mangle)]
            unsafe extern "system" fn clInitLayer(
                entries: u32,
                target: *const $crate::Dispatch,
                entries_ret: *mut u32,
                table_ret: *mut *const $crate::Dispatch,
            ) -> i32 {
                // SAFETY: the loader makes a valid call.
                unsafe { __export::init(__LAYERS, entries, target, entries_ret, table_ret, None) }
            }

            #[unsafe(no_mangle)]
            unsafe extern "system" fn clInitLayerWithProperties(
                entries: u32,
                target: *const $crate::Dispatch,
                entries_ret: *mut u32,
                table_ret: *mut *const $crate::Dispatch,
                properties: *const u64,
            ) -> i32 {
                let properties = Some(properties);
                // SAFETY: the loader makes a valid call.
                unsafe { __export::init(__LAYERS, entries, target, entries_ret, table_ret, properties) }
            }

            #[unsafe(no_mangle)]
            extern "system" fn clDeinitLayer() -> i32 {
                __export::deinit()
            }
        };
    };
    ($($layer:expr),+ $(,)?) => {
        $crate::layer::export_layer!(.. ::std::vec![$(::std::boxed::Box::new($layer)),+]);
    };
}

/// Makes the layers of a library.
pub type Layers = fn() -> Vec<Box<dyn Layer>>;

/// `clGetLayerInfo`, for a `name` that ends in NUL.
///
/// # Safety
///
/// `value` is null or has `room` bytes, and `size` is null or writable.
pub unsafe fn info(
    name: &str,
    query: cl_layer_info,
    room: usize,
    value: *mut c_void,
    size: *mut usize,
) -> cl_int {
    let version = CL_LAYER_API_VERSION_100.to_ne_bytes();
    let answer = match query {
        CL_LAYER_API_VERSION => &version,
        CL_LAYER_NAME => name.as_bytes(),
        _ => return CL_INVALID_VALUE,
    };
    if !value.is_null() {
        if room < answer.len() {
            return CL_INVALID_VALUE;
        }
        // SAFETY: the caller gives that much room.
        unsafe { ptr::copy(answer.as_ptr(), value.cast(), answer.len()) };
    }
    // SAFETY: the caller vouches for it.
    unsafe { info::answer(size, answer.len()) };
    CL_SUCCESS
}

/// `clInitLayerWithProperties`, or with no `properties` `clInitLayer`.
///
/// # Safety
///
/// The arguments are as `cl_loader_layers` requires.
pub unsafe fn init(
    layers: Layers,
    entries: cl_uint,
    target: *const Dispatch,
    entries_ret: *mut cl_uint,
    table_ret: *mut *const Dispatch,
    properties: Option<*const cl_layer_properties>,
) -> cl_int {
    if entries == 0 || target.is_null() || entries_ret.is_null() || table_ret.is_null() {
        return CL_INVALID_VALUE;
    }
    // SAFETY: the list is null or ends in zero.
    if properties.is_some_and(|list| unsafe { info::properties(list) }.next().is_some()) {
        return CL_INVALID_PROPERTY;
    }
    // SAFETY: the loader gives that many entries.
    let target = unsafe { Dispatch::from_icd(target, entries as usize) };
    // One library cannot serve two loaders: the second is refused.
    let Some(library) = catch_unwind(|| start(layers, target)).ok().flatten() else {
        return CL_INVALID_OPERATION;
    };
    // A loader that passes properties calls `clDeinitLayer`, and forbids `atexit`.
    if properties.is_none() {
        stack::finish_at_exit();
    }
    // SAFETY: the loader gives places for both.
    unsafe {
        entries_ret.write(entries.min(Dispatch::SLOTS as cl_uint));
        table_ret.write(&library.entry);
    }
    CL_SUCCESS
}

fn start(layers: Layers, target: Dispatch) -> Option<&'static Library> {
    // Making the layers may open files, so first learn whether they can be used.
    loading::configure(|setup| setup.table = Some(target)).ok()?;
    stack::set_exported();
    let layers = layers().into_iter().map(Named::new).collect();
    loading::configure(|setup| setup.layers = layers).ok()?;
    loading::library().ok()
}

/// `clDeinitLayer`.
pub fn deinit() -> cl_int {
    stack::finish();
    CL_SUCCESS
}
