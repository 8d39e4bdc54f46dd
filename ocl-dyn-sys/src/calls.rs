//! The free functions, and the one table through which they all go.
//!
//! A call is one load from `ACTIVE` and one indirect jump. Every slot starts as a stub that loads
//! the library, and the slots of absent functions keep it.

use std::sync::atomic::{AtomicPtr, Ordering};
use std::{mem, ptr};

use crate::dispatch::Address;
use crate::failure::fail;
use crate::*;

static ACTIVE: [AtomicPtr<c_void>; Dispatch::SLOTS] = {
    let stubs = stubs::<FirstUse>();
    let mut slots = [const { AtomicPtr::new(ptr::null_mut()) }; Dispatch::SLOTS];
    let mut slot = 0;
    while slot < Dispatch::SLOTS {
        slots[slot] = AtomicPtr::new(stubs.as_icd()[slot]);
        slot += 1;
    }
    slots
};

/// Sends later calls straight to the functions of `table`.
pub(crate) fn activate(table: &Dispatch) {
    for (slot, &address) in ACTIVE.iter().zip(table.as_icd()) {
        if !address.is_null() {
            slot.store(address, Ordering::Release);
        }
    }
}

/// Sends later calls to the stubs again.
#[cfg(unix)]
pub(crate) fn deactivate() {
    activate(&const { stubs::<FirstUse>() });
}

/// Finds the function that a stub hands its call to.
pub(crate) trait Resolver {
    /// The address to call, or the status to fail with.
    ///
    /// # Safety
    ///
    /// `first` points to the first argument of a valid call of `function`, if it has any.
    unsafe fn resolve(function: Function, first: *const Address) -> Result<Address, cl_int>;
}

struct FirstUse;

impl Resolver for FirstUse {
    unsafe fn resolve(function: Function, _: *const Address) -> Result<Address, cl_int> {
        let library = loading::library().ok().filter(|_| !loading::is_forked());
        let address = library.map(|library| library.entry.address(function));
        address.filter(|address| !address.is_null()).ok_or(CL_DYN_FUNCTION_MISSING)
    }
}

macro_rules! first {
    () => {
        ptr::null()
    };
    ($first:ident $($rest:ident)*) => {
        (&raw const $first).cast()
    };
}

macro_rules! stub {
    (lookup $($rest:tt)*) => {};
    ($reach:ident $table:ident $name:ident $pointer:ident ($($argument:ident: $ty:ty),*) -> $result:ty) => {
        unsafe extern "system" fn $name<R: Resolver>($($argument: $ty),*) -> $result {
            // SAFETY: the caller makes a valid call, and the resolver answers with this function.
            unsafe {
                match R::resolve(Function::$name, first!($($argument)*)) {
                    Ok(address) => mem::transmute::<Address, $pointer>(address)($($argument),*),
                    Err(status) => fail(status, errcode_ret!($($argument $argument)*)),
                }
            }
        }
        $table.$name = Some($name::<R>);
    };
}

macro_rules! stubs {
    ($($reach:ident $name:ident $pointer:ident $facts:tt $parameters:tt -> $result:ty;)*) => {
        /// A table in which every function asks `R` where to go.
        pub(crate) const fn stubs<R: Resolver>() -> Dispatch {
            let mut table = Dispatch::EMPTY;
            $(stub!($reach table $name $pointer $parameters -> $result);)*
            table
        }
    };
}
functions!(stubs);

macro_rules! free_function {
    (lookup $($rest:tt)*) => {};
    (slot $($rest:tt)*) => {};
    ($reach:ident $name:ident $pointer:ident ($($argument:ident: $ty:ty),*) -> $result:ty) => {
        #[doc = concat!(
            "Calls [`", stringify!($name),
            "`](https://registry.khronos.org/OpenCL/sdk/3.0/docs/man/html/", stringify!($name), ".html)."
        )]
        ///
        /// Fails with [`CL_DYN_FUNCTION_MISSING`] if the library or the function is absent.
        ///
        /// # Safety
        ///
        /// The arguments are as the specification requires, and the platform's version has the function.
        #[inline(always)]
        pub unsafe fn $name($($argument: $ty),*) -> $result {
            let address = ACTIVE[Function::$name as usize].load(Ordering::Acquire);
            // SAFETY: a slot always holds a function of its signature; the rest is the caller's promise.
            unsafe { mem::transmute::<Address, $pointer>(address)($($argument),*) }
        }
    };
}

macro_rules! free_functions {
    ($($reach:ident $name:ident $pointer:ident $facts:tt $parameters:tt -> $result:ty;)*) => {
        $(free_function!($reach $name $pointer $parameters -> $result);)*
    };
}

pub(crate) mod api {
    use super::*;

    functions!(free_functions);
}
