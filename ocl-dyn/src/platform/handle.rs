//! A platform.

use crate::Result;
use crate::core::{
    self, DeviceType, NameVersion, NumericVersion, PlatformId, PlatformInfo, PlatformInfoResult,
};
use crate::ffi::cl_platform_id;
use crate::wrapper::{forward, forward_getters, wraps_core};

/// One OpenCL driver, with its devices.
///
/// ```
/// use ocl_dyn::{Device, Platform};
///
/// for platform in Platform::list() {
///     println!("{}: {} devices", platform.name()?, Device::list_all(platform)?.len());
/// }
/// # Ok::<(), ocl_dyn::Error>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Platform(PlatformId);

wraps_core!(Platform(PlatformId));

impl Platform {
    /// Every platform. The list is empty if there is no OpenCL; [`try_list`](Self::try_list) and
    /// [`check_available`](crate::check_available) say why.
    pub fn list() -> Vec<Self> {
        Self::try_list().unwrap_or_default()
    }

    /// Every platform, in the loader's order. A library with no driver gives an empty list, and no
    /// library gives an error.
    pub fn try_list() -> Result<Vec<Self>> {
        Ok(Self::list_from_core(PlatformId::list()?))
    }

    /// The first platform that has a device, or else the first. No variable changes it.
    pub fn first() -> Result<Self> {
        let platforms = Self::try_list()?;
        let has_device = |platform: &&Self| {
            platform.device_ids(Some(DeviceType::ALL)).is_ok_and(|devices| !devices.is_empty())
        };
        let first = platforms.iter().find(has_device).or(platforms.first());
        Ok(*first.ok_or_else(|| core::no_device_error(&[], DeviceType::ALL))?)
    }

    /// The platform of the [default device](crate::Device::try_default).
    pub fn try_default() -> Result<Self> {
        Ok(Self(core::default_platform()?))
    }

    /// Wraps handles of [`core`].
    pub fn list_from_core(platforms: Vec<PlatformId>) -> Vec<Self> {
        platforms.into_iter().map(Self).collect()
    }

    /// Wraps a raw handle. `as_ptr` is the way back.
    ///
    /// # Safety
    /// `raw` is null, or a platform of the OpenCL library that this crate uses.
    pub unsafe fn from_raw(raw: cl_platform_id) -> Self {
        // SAFETY: the caller makes the same promise.
        Self(unsafe { PlatformId::from_raw(raw) })
    }

    forward! {
        /// Lets the driver free its compiler, which it loads again when a program is built. This is
        /// a hint, and does nothing before OpenCL 1.2.
        fn unload_compiler(&self) -> ();
        /// The address of the extension function `name` on this platform, which is never null.
        fn extension_address(&self, name: &std::ffi::CStr) -> *mut std::ffi::c_void;
    }

    /// The OpenCL version and the vendor's own, as text.
    pub fn version(&self) -> Result<String> {
        self.version_text()
    }
}

/// [`Platform::try_default`], or else a stand-in whose every use gives that error.
impl Default for Platform {
    fn default() -> Self {
        Self::try_default().unwrap_or(Self(PlatformId::null()))
    }
}

core::platform_info_rows!(forward_getters { Platform, PlatformInfo => PlatformInfoResult; });
