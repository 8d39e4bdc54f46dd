//! The traits through which code written for `ocl` reaches raw handles.

use std::fmt::Debug;

use crate::base::ffi::{cl_context, cl_device_id, cl_platform_id};
use crate::device::{Context, DeviceId, PlatformId};

macro_rules! pointer_traits {
    ($($Trait:ident: $Raw:ty, $what:literal, $Core:ident, for $($Owner:ty),+;)*) => {$(
        #[doc = concat!("Anything that has the raw handle of a ", $what, ".")]
        ///
        /// # Safety
        /// The handle is null, or valid while `self` lives.
        pub unsafe trait $Trait: Debug + Copy {
            /// The raw handle.
            fn as_ptr(&self) -> $Raw;
        }

        $(
            // SAFETY: the owner keeps its handle valid.
            unsafe impl $Trait for $Owner {
                fn as_ptr(&self) -> $Raw {
                    $Core::as_ptr(self)
                }
            }
        )+
    )*};
}

pointer_traits! {
    ClPlatformIdPtr: cl_platform_id, "platform", PlatformId, for PlatformId, &PlatformId;
    ClDeviceIdPtr: cl_device_id, "device", DeviceId, for DeviceId, &DeviceId;
    ClContextPtr: cl_context, "context", Context, for &Context;
}
