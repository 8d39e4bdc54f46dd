//! The way of a call down through the layers.

use std::fmt;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Instant;

use super::signature::{Place, Reply, Returned, Signature, Target};
use super::{Call, Layer, Outcome, stack, thread};
use crate::dispatch::Address;
use crate::*;

/// What lies beneath a layer: the other layers, then the library. It has a method for each function.
///
/// Of the functions that are looked up for a platform, it reaches only the one being overridden.
/// The others fail with [`CL_DYN_FUNCTION_MISSING`].
#[derive(Clone, Copy)]
pub struct Next<'a> {
    pub(super) layers: &'a [Box<dyn Layer>],
    pub(super) table: &'a Dispatch,
    /// The function that the program called, if it came from a look-up, and the driver's address.
    pub(super) looked_up: Option<(Function, Address)>,
}

/// Runs a layer's safe code. The panic hook has reported a panic by the time it is caught.
pub(super) fn contain(hook: impl FnOnce()) {
    let _ = catch_unwind(AssertUnwindSafe(hook));
}

impl<'a> Next<'a> {
    /// The layers that would see a call from this thread now, over `table` in place of the library.
    ///
    /// With it, a layer tells those beneath of a call that must not reach the driver.
    pub fn ending_in(table: &'a Dispatch) -> Self {
        Self { table, ..stack::top() }
    }

    /// Makes the call, and fills its `errcode_ret`.
    ///
    /// # Safety
    ///
    /// `places` hold the arguments of a valid call of `function`.
    pub(super) unsafe fn call(self, function: Function, places: &[Place]) -> Reply {
        // SAFETY: the caller vouches for the arguments, of which `errcode_ret` is one.
        unsafe {
            let reply = self.pass(function, places);
            if let Some(at) = Signature::of(function).errcode_ret() {
                info::answer(places[at].cast::<*mut cl_int>().read(), reply.status);
            }
            reply
        }
    }

    /// # Safety
    ///
    /// As for [`Self::call`].
    pub(super) unsafe fn pass(self, function: Function, places: &[Place]) -> Reply {
        let Some((layer, layers)) = self.layers.split_last() else {
            // SAFETY: the caller vouches for the arguments.
            return unsafe { self.reach_driver(function, places) };
        };
        let next = Self { layers, ..self };
        let call = &Call { function, places, next };
        thread::with_reach(layers.len(), || {
            contain(|| layer.before(call));
            let start = Instant::now();
            // SAFETY: the caller vouches for the arguments, and `Overrides` is an unsafe trait.
            let reply = unsafe {
                match layer.overrides() {
                    None => next.pass(function, places),
                    Some(overrides) => match overrides.any(call) {
                        Some(outcome) => outcome.reply,
                        None => call.signature().invoke(Target::Override(overrides, next), places),
                    },
                }
            };
            let outcome = Outcome::new(call, reply, start);
            contain(|| layer.after(call, &outcome));
            reply
        })
    }

    /// # Safety
    ///
    /// As for [`Self::call`].
    unsafe fn reach_driver(self, function: Function, places: &[Place]) -> Reply {
        let address = match self.looked_up {
            Some((looked_up, address)) if looked_up == function => address,
            _ => self.table.address(function),
        };
        if address.is_null() {
            return Reply::status(CL_DYN_FUNCTION_MISSING);
        }
        // A callback that the driver runs from here is the program's code, which every layer sees.
        // SAFETY: the address is this function's, and the caller vouches for the arguments.
        thread::with_reach(thread::EVERY_LAYER, || unsafe {
            Signature::of(function).invoke(Target::Address(address), places)
        })
    }
}

macro_rules! methods {
    ($($reach:ident $name:ident $pointer:ident $facts:tt ($($argument:ident: $ty:ty),*) -> $result:ty;)*) => {
        impl Next<'_> {$(
            #[doc = concat!("Calls `", stringify!($name), "`.")]
            ///
            /// # Safety
            ///
            /// The arguments are as the specification requires.
            #[inline]
            pub unsafe fn $name(self, $($argument: $ty),*) -> $result {
                let places = [$(&raw const $argument as Place),*];
                // SAFETY: the caller vouches for the arguments.
                Returned::from_reply(unsafe { self.call(Function::$name, &places) })
            }
        )*}
    };
}
functions!(methods);

impl fmt::Debug for Next<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.layers.iter().map(|layer| layer.name())).finish()
    }
}
