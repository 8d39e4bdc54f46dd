//! Replacing functions.

use super::{Call, Next, Outcome};
use crate::*;

macro_rules! overrides {
    ($($reach:ident $name:ident $pointer:ident $facts:tt ($($argument:ident: $ty:ty),*) -> $result:ty;)*) => {
        /// The functions that a layer replaces. There is a method for each, which by default hands
        /// the call to `next`. Its `errcode_ret` is never null. A panic in one aborts the process.
        ///
        /// ```standalone_crate
        /// use ocl_dyn_sys::layer::{self, Layer, Next, Overrides};
        /// use ocl_dyn_sys::*;
        ///
        /// struct NoPlatforms;
        ///
        /// impl Layer for NoPlatforms {
        ///     fn overrides(&self) -> Option<&dyn Overrides> {
        ///         Some(self)
        ///     }
        /// }
        ///
        /// // SAFETY: a loader with no driver gives the same answer.
        /// unsafe impl Overrides for NoPlatforms {
        ///     unsafe fn clGetPlatformIDs(
        ///         &self, _: Next, _: cl_uint, _: *mut cl_platform_id, _: *mut cl_uint,
        ///     ) -> cl_int {
        ///         CL_PLATFORM_NOT_FOUND_KHR
        ///     }
        /// }
        ///
        /// layer::install(NoPlatforms)?;
        /// assert!(!loading::has_platform());
        /// # Ok::<(), loading::SetupError>(())
        /// ```
        ///
        /// # Safety
        ///
        /// Safe code relies on what these functions do. Each must behave as a driver may: a call
        /// that fails has had no effect, and one that succeeds has filled its outputs.
        pub unsafe trait Overrides {
            /// Runs for every function. `None` leaves the call to the method of its name.
            ///
            /// # Safety
            ///
            /// The call has not been made yet.
            #[allow(unused_variables)]
            unsafe fn any<'a>(&self, call: &'a Call) -> Option<Outcome<'a>> {
                None
            }

            $(
                #[doc = concat!("Takes the place of `", stringify!($name), "`.")]
                ///
                /// # Safety
                ///
                /// The arguments are as the specification requires.
                #[inline]
                unsafe fn $name(&self, next: Next, $($argument: $ty),*) -> $result {
                    // SAFETY: the caller vouches for the arguments.
                    unsafe { next.$name($($argument),*) }
                }
            )*
        }
    };
}
functions!(overrides);
