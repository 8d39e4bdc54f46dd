//! A device.

use std::borrow::Borrow;

use super::Partition;
use crate::core::{
    self, CommandQueueProperties, DeviceAffinityDomain, DeviceAtomicCapabilities,
    DeviceEnqueueCapabilities, DeviceExecCapabilities, DeviceFpConfig, DeviceId, DeviceInfo,
    DeviceInfoResult, DeviceLocalMemType, DeviceMemCacheType, DevicePartitionProperty,
    DeviceSvmCapabilities, DeviceType, DotProductAcceleration, DotProductCapabilities, NameVersion,
    NumericVersion, OpenclVersion,
};
use crate::ffi::cl_device_id;
use crate::wrapper::{forward_getters, wraps_core};
use crate::{Platform, Result};

/// A GPU, processor or accelerator, or a part of one.
///
/// Questions about what it can do, such as [`supports_fp64`](DeviceId::supports_fp64), never fail.
///
/// ```
/// let device = ocl_dyn::Device::try_default()?;
/// println!("{} with {} MiB", device.name()?, device.global_mem_size()? >> 20);
/// let real = if device.supports_fp64() { "double" } else { "float" };
/// assert!(device.max_work_group_size()? >= 1);
/// # Ok::<(), ocl_dyn::Error>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Device(DeviceId);

wraps_core!(Device(DeviceId));

impl Device {
    /// The device that is used when the program names none: the first GPU of any platform, else the
    /// first accelerator, else the first device.
    ///
    /// `OCL_DYN_DEVICE` overrides this, with any value that [`find`](Self::find) takes. Without it,
    /// `OCL_DEFAULT_PLATFORM_IDX` and `OCL_DEFAULT_DEVICE_TYPE` narrow the choice.
    pub fn try_default() -> Result<Self> {
        Ok(Self(core::default_device()?))
    }

    /// The device that `wanted` names: an index into [`all`](Self::all), a type such as `gpu`, or a
    /// part of a device's or platform's name, in any case. The error lists the choices.
    pub fn find(wanted: &str) -> Result<Self> {
        Ok(Self(core::find_device(wanted)?))
    }

    /// Every device of every platform. `OCL_DYN_DEVICE` counts them in this order.
    ///
    /// A platform whose listing fails is passed over.
    pub fn all() -> Result<Vec<Self>> {
        let lists = Platform::try_list()?.into_iter();
        Ok(lists.flat_map(|it| Self::list(it, Some(DeviceType::ALL))).flatten().collect())
    }

    /// The first device of `platform`.
    pub fn first<P: Borrow<Platform>>(platform: P) -> Result<Self> {
        let platform = platform.borrow();
        match Self::list_all(platform)?.first() {
            Some(&device) => Ok(device),
            None => Err(core::no_device_error(&[**platform], core::default_device_type()?).into()),
        }
    }

    /// The devices of `platform` that have one of `types`, which may be none.
    ///
    /// `None` means the types in `OCL_DEFAULT_DEVICE_TYPE`, or all.
    pub fn list<P: Borrow<Platform>>(platform: P, types: Option<DeviceType>) -> Result<Vec<Self>> {
        Ok(Self::list_from_core(platform.borrow().device_ids(types)?))
    }

    /// [`list`](Self::list) with no types given.
    pub fn list_all<P: Borrow<Platform>>(platform: P) -> Result<Vec<Self>> {
        Self::list(platform, None)
    }

    /// Wraps handles of [`core`].
    pub fn list_from_core(devices: Vec<DeviceId>) -> Vec<Self> {
        devices.into_iter().map(Self).collect()
    }

    /// Wraps a raw handle. `as_ptr` is the way back.
    ///
    /// # Safety
    /// `raw` is null, or a live device of the OpenCL library that this crate uses.
    pub unsafe fn from_raw(raw: cl_device_id) -> Self {
        // SAFETY: the caller makes the same promise.
        Self(unsafe { DeviceId::from_raw(raw) })
    }

    /// The platform that the device belongs to.
    pub fn platform(&self) -> Platform {
        self.platform_id().into()
    }

    /// The OpenCL version and the vendor's own, as text.
    pub fn version_text(&self) -> Result<String> {
        Ok(self.0.version_text()?)
    }

    /// Splits the device into sub-devices, from OpenCL 1.2.
    ///
    /// They live until the process ends, and the same request gives the same sub-devices again.
    pub fn partition(&self, partition: &Partition) -> Result<Vec<Self>> {
        Ok(Self::list_from_core(self.0.partition(partition)?))
    }

    /// The device that this one is a part of.
    pub fn parent_device(&self) -> Result<Option<Self>> {
        Ok(self.0.parent_device()?.map(Self))
    }

    /// Reads the clock of the device's profiling times and the host's together.
    #[cfg(feature = "opencl_version_2_1")]
    pub fn device_and_host_timer(&self) -> Result<core::Timestamps> {
        Ok(self.0.device_and_host_timer()?)
    }

    /// Reads the host's clock as the device sees it.
    #[cfg(feature = "opencl_version_2_1")]
    pub fn host_timer(&self) -> Result<std::time::Duration> {
        Ok(self.0.host_timer()?)
    }
}

core::device_info_rows!(forward_getters { Device, DeviceInfo => DeviceInfoResult; });
