//! What a layer is shown of a call.

use std::time::{Duration, Instant};
use std::{fmt, ptr};

use super::Next;
use super::signature::{ArgumentType, Parameter, Place, Reply, Signature, replacing};
use crate::*;

/// A call in progress. It displays as its name with the decoded arguments.
///
/// ```standalone_crate
/// use ocl_dyn_sys::layer::{self, Call, Layer};
/// use ocl_dyn_sys::{Function, loading};
/// use std::sync::atomic::{AtomicU64, Ordering};
///
/// static ALLOCATED: AtomicU64 = AtomicU64::new(0);
///
/// struct Bytes;
///
/// impl Layer for Bytes {
///     fn before(&self, call: &Call) {
///         if let (Function::clCreateBuffer, Some(size)) = (call.function(), call.argument("size")) {
///             ALLOCATED.fetch_add(size.value(), Ordering::Relaxed);
///         }
///     }
/// }
///
/// layer::install(Bytes)?;
/// # Ok::<(), loading::SetupError>(())
/// ```
pub struct Call<'a> {
    pub(super) function: Function,
    pub(super) places: &'a [Place],
    pub(super) next: Next<'a>,
}

/// One argument of a [`Call`]. It displays decoded: constants by name, strings and lists in full.
#[derive(Clone, Copy)]
pub struct Argument<'a> {
    pub(super) call: &'a Call<'a>,
    pub(super) index: usize,
}

/// How a [`Call`] ended. It displays as the status, the result and the outputs.
pub struct Outcome<'a> {
    pub(super) call: &'a Call<'a>,
    pub(super) reply: Reply,
    start: Instant,
    elapsed: Duration,
}

impl Call<'_> {
    /// The function that is called.
    pub fn function(&self) -> Function {
        self.function
    }

    /// The name of the type that the function returns, such as `cl_mem`.
    pub fn result_type(&self) -> &'static str {
        self.signature().result
    }

    /// The arguments, in order.
    pub fn arguments(&self) -> impl DoubleEndedIterator<Item = Argument<'_>> {
        (0..self.places.len()).map(|index| Argument { call: self, index })
    }

    /// The argument that has this name in the specification.
    pub fn argument(&self, name: &str) -> Option<Argument<'_>> {
        let index = self.signature().position(name)?;
        Some(Argument { call: self, index })
    }

    /// Hands the call to what lies beneath.
    ///
    /// # Safety
    ///
    /// Only for [`Overrides::any`](super::Overrides::any), which must return the outcome.
    pub unsafe fn proceed(&self) -> Outcome<'_> {
        let start = Instant::now();
        // SAFETY: the places hold the arguments of a valid call that has not been made.
        Outcome::new(self, unsafe { self.next.pass(self.function, self.places) }, start)
    }

    /// Ends the call with an error status, unseen by what lies beneath.
    ///
    /// # Safety
    ///
    /// As for [`Self::proceed`], and `status` is not `CL_SUCCESS`.
    pub unsafe fn fail(&self, status: cl_int) -> Outcome<'_> {
        Outcome::new(self, Reply::status(status), Instant::now())
    }

    /// [`Self::proceed`] with another value for one argument.
    ///
    /// # Safety
    ///
    /// As for [`Self::proceed`]. `argument` is of this call, and `value` has its type and keeps the
    /// call valid.
    pub unsafe fn proceed_with<T>(&self, argument: Argument, value: T) -> Outcome<'_> {
        let start = Instant::now();
        // SAFETY: the caller vouches for the changed call.
        let pass = |places: &[Place]| unsafe { self.next.pass(self.function, places) };
        Outcome::new(self, replacing(self.places, argument.index, value, pass), start)
    }

    /// The value of the argument of this name.
    pub fn value(&self, name: &str) -> Option<u64> {
        self.argument(name).map(|argument| argument.value())
    }

    pub(super) fn signature(&self) -> &'static Signature {
        Signature::of(self.function)
    }
}

impl<'a> Argument<'a> {
    /// The parameter's name in the specification.
    pub fn name(&self) -> &'static str {
        self.parameter().name
    }

    /// The parameter's type.
    pub fn ty(&self) -> ArgumentType {
        self.parameter().ty
    }

    /// The integer or address. A negative integer comes back with `as i32`.
    pub fn value(&self) -> u64 {
        let place = self.call.places[self.index];
        // SAFETY: the place holds an integer or pointer of the parameter's size.
        unsafe {
            match (self.parameter().size, self.is_signed()) {
                (_, true) => place.cast::<i32>().read() as u64,
                (4, _) => place.cast::<u32>().read().into(),
                _ => place.cast::<u64>().read(),
            }
        }
    }

    pub(super) fn is_signed(&self) -> bool {
        matches!(self.ty(), ArgumentType::Value("cl_int" | "c_int" | "cl_GLint"))
    }

    /// The argument as a pointer, which is null if it has not the size of one.
    pub fn pointer<T>(&self) -> *mut T {
        match self.parameter().size == size_of::<*mut T>() {
            // SAFETY: the place holds that many bytes, and any of them make a pointer.
            true => unsafe { self.call.places[self.index].cast::<*mut T>().read() },
            false => ptr::null_mut(),
        }
    }

    /// The length of a list, which is the `num_` argument before it.
    pub fn count(&self) -> Option<usize> {
        let before = Self { index: self.index.checked_sub(1)?, ..*self };
        before.name().starts_with("num_").then(|| before.value() as usize)
    }

    /// The first `count` elements that the argument points to. None if it is null.
    ///
    /// # Safety
    ///
    /// It is null or points to that many.
    pub unsafe fn elements<T: Copy>(&self, count: usize) -> impl Iterator<Item = T> + use<'a, T> {
        let first = self.pointer::<T>();
        let count = if first.is_null() { 0 } else { count };
        // SAFETY: the caller vouches for the elements.
        (0..count).map(move |index| unsafe { first.add(index).read_unaligned() })
    }

    fn parameter(&self) -> &'static Parameter {
        &self.call.signature().parameters[self.index]
    }
}

impl<'a> Outcome<'a> {
    pub(super) fn new(call: &'a Call<'a>, reply: Reply, start: Instant) -> Self {
        Self { call, reply, start, elapsed: start.elapsed() }
    }

    /// The call that ended.
    pub fn call(&self) -> &'a Call<'a> {
        self.call
    }

    /// The status, whether or not the caller asked for it. `CL_SUCCESS` if the function has none.
    pub fn status(&self) -> cl_int {
        self.reply.status
    }

    /// The handle or pointer that the function returned. Null if it returns neither.
    pub fn result(&self) -> *mut c_void {
        self.reply.pointer
    }

    /// When the call was passed to what lies beneath.
    pub fn start(&self) -> Instant {
        self.start
    }

    /// How long the call took, with the layers beneath.
    pub fn elapsed(&self) -> Duration {
        self.elapsed
    }

    /// What a successful call wrote through the parameter of this name, if it was not null.
    ///
    /// # Safety
    ///
    /// That parameter, if there is one, is an output of type `*mut T`.
    pub unsafe fn output<T: Copy>(&self, name: &str) -> Option<T> {
        let argument = self.call.argument(name).filter(|_| self.status() == CL_SUCCESS)?;
        // SAFETY: the call has filled it.
        unsafe { argument.elements(1) }.next()
    }
}

macro_rules! debug_as_display {
    ($($ty:ident)*) => {$(
        impl fmt::Debug for $ty<'_> {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                fmt::Display::fmt(self, f)
            }
        }
    )*};
}
debug_as_display!(Call Argument Outcome);
