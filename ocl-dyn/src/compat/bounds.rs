//! The traits of `core` that generic code names in its bounds.

use crate::core::{
    self, ClDeviceIdPtr, ClNullEventPtr, ClPlatformIdPtr, ClVersions, OpenclVersion,
};
use crate::event::ClNullEventPtrEnum;
use crate::ffi::{cl_device_id, cl_platform_id};
use crate::{Context, Device, Event, EventList, Platform};

macro_rules! raw_handles {
    ($($Trait:ident for $($Owner:ty),+ => $Raw:ty;)*) => {$($(
        // SAFETY: the wrapped handle keeps the raw one valid.
        unsafe impl $Trait for $Owner {
            fn as_ptr(&self) -> $Raw {
                self.as_core().as_ptr()
            }
        }
    )+)*};
}

raw_handles! {
    ClPlatformIdPtr for Platform, &Platform => cl_platform_id;
    ClDeviceIdPtr for Device, &Device => cl_device_id;
}

macro_rules! versions {
    ($($Wrapper:ty),*) => {$(
        impl ClVersions for $Wrapper {
            fn device_versions(&self) -> core::Result<Vec<OpenclVersion>> {
                self.as_core().device_versions()
            }

            fn platform_version(&self) -> core::Result<OpenclVersion> {
                self.as_core().platform_version()
            }
        }
    )*};
}

versions!(Platform, Device, Context);

impl ClNullEventPtr for &mut Event {}
impl ClNullEventPtr for &mut EventList {}
impl ClNullEventPtr for ClNullEventPtrEnum<'_> {}
