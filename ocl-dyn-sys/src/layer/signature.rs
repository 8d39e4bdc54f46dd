//! Functions with their types erased, so that one piece of code can carry any call.

use std::{mem, ptr};

use super::{Next, Overrides};
use crate::dispatch::Address;
use crate::*;

/// The address of one argument.
pub(super) type Place = *const ();

const MOST_PARAMETERS: usize = 16;

pub(super) struct Parameter {
    pub name: &'static str,
    pub ty: ArgumentType,
    pub size: usize,
}

/// The type of an [`Argument`](super::Argument), with the name of what it is or points to, such as
/// `cl_event`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ArgumentType {
    /// A number, a handle or a callback.
    Value(&'static str),
    /// A `*const` pointer.
    Input(&'static str),
    /// A `*mut` pointer.
    Output(&'static str),
}

impl ArgumentType {
    /// Reads the text of `stringify!`, which may put white space between any two tokens.
    const fn parse(text: &'static str) -> Self {
        let [b'*', ..] = text.as_bytes() else { return Self::Value(text) };
        let text = after(text, "*");
        match text.as_bytes() {
            [b'c', ..] => Self::Input(after(text, "const")),
            _ => Self::Output(after(text, "mut")),
        }
    }
}

const fn after(text: &'static str, token: &str) -> &'static str {
    text.split_at(token.len()).1.trim_ascii_start()
}

pub(super) struct Signature {
    pub parameters: &'static [Parameter],
    pub result: &'static str,
    invoke: unsafe fn(Target, &[Place]) -> Reply,
}

/// What can be called.
pub(super) enum Target<'a> {
    Address(Address),
    Override(&'a dyn Overrides, Next<'a>),
}

/// What a function gave back, whether as its result or through `errcode_ret`.
#[derive(Clone, Copy)]
pub(super) struct Reply {
    pub status: cl_int,
    pub pointer: *mut c_void,
}

impl Reply {
    pub fn status(status: cl_int) -> Self {
        Self { status, pointer: ptr::null_mut() }
    }
}

/// A type that OpenCL functions return.
pub(super) trait Returned {
    fn into_reply(self) -> Reply;
    fn from_reply(reply: Reply) -> Self;
}

impl Returned for cl_int {
    fn into_reply(self) -> Reply {
        Reply::status(self)
    }

    fn from_reply(reply: Reply) -> Self {
        reply.status
    }
}

impl Returned for *mut c_void {
    fn into_reply(self) -> Reply {
        Reply { status: CL_SUCCESS, pointer: self }
    }

    fn from_reply(reply: Reply) -> Self {
        reply.pointer
    }
}

impl Returned for () {
    fn into_reply(self) -> Reply {
        Reply::status(CL_SUCCESS)
    }

    fn from_reply(_: Reply) {}
}

macro_rules! signatures {
    ($($reach:ident $name:ident $pointer:ident $facts:tt ($($argument:ident: $ty:ty),*) -> $result:ty;)*) => {
        static SIGNATURES: [Signature; Function::ALL.len()] = [$({
            const PARAMETERS: &[Parameter] = &[$(Parameter {
                name: stringify!($argument),
                ty: ArgumentType::parse(stringify!($ty)),
                size: size_of::<$ty>(),
            }),*];
            assert!(PARAMETERS.len() <= MOST_PARAMETERS);
            // `Argument::value` reads no other size.
            $(assert!(matches!(size_of::<$ty>(), 4 | 8));)*

            unsafe fn invoke(target: Target, places: &[Place]) -> Reply {
                let &[$($argument),*] = places else { return Reply::status(CL_INVALID_VALUE) };
                // SAFETY: the caller gives this function, and the places of a valid call of it.
                unsafe {
                    $(let $argument = *($argument as *const $ty);)*
                    Returned::into_reply(match target {
                        Target::Address(at) => mem::transmute::<Address, $pointer>(at)($($argument),*),
                        Target::Override(layer, next) => layer.$name(next, $($argument),*),
                    })
                }
            }
            Signature { parameters: PARAMETERS, result: stringify!($result), invoke }
        }),*];
    };
}
functions!(signatures);

impl Signature {
    pub fn of(function: Function) -> &'static Self {
        &SIGNATURES[function as usize]
    }

    pub fn position(&self, name: &str) -> Option<usize> {
        self.parameters.iter().position(|parameter| parameter.name == name)
    }

    /// The position of `errcode_ret`, which always comes last.
    pub fn errcode_ret(&self) -> Option<usize> {
        let (last, others) = self.parameters.split_last()?;
        (last.name == "errcode_ret").then_some(others.len())
    }

    /// Makes the call. The caller's own `errcode_ret` is left alone: the status is in the reply.
    ///
    /// # Safety
    ///
    /// `target` is this function, and `places` hold the arguments of a valid call of it.
    pub unsafe fn invoke(&self, target: Target, places: &[Place]) -> Reply {
        let Some(at) = self.errcode_ret() else {
            // SAFETY: the caller vouches for both.
            return unsafe { (self.invoke)(target, places) };
        };
        let mut status = CL_SUCCESS;
        // SAFETY: as above, and the replacement is a valid `errcode_ret`.
        let reply = replacing(places, at, &raw mut status, |places| unsafe {
            (self.invoke)(target, places)
        });
        Reply { status, ..reply }
    }
}

/// Runs `call` on `places` with `value` as argument number `at`.
pub(super) fn replacing<T>(
    places: &[Place],
    at: usize,
    value: T,
    call: impl FnOnce(&[Place]) -> Reply,
) -> Reply {
    let mut copy = [ptr::null(); MOST_PARAMETERS];
    let copy = &mut copy[..places.len()];
    copy.copy_from_slice(places);
    copy[at] = (&raw const value).cast();
    call(copy)
}
