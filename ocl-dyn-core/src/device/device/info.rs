//! The queries of a device, and the answers that have a format of their own.

use std::ffi::{CStr, c_void};

use super::partition::{partition_scheme, partition_schemes};
use super::{DeviceId, DotProductAcceleration, DotProductCapabilities};
use crate::base::{
    CommandQueueProperties, DeviceAffinityDomain, DeviceAtomicCapabilities,
    DeviceEnqueueCapabilities, DeviceExecCapabilities, DeviceFpConfig, DeviceLocalMemType,
    DeviceMemCacheType, DevicePartitionProperty, DeviceSvmCapabilities, DeviceType, Error,
    NameVersion, NumericVersion, OpenclVersion, Result, ffi,
};
use crate::device::PlatformId;
use crate::device::info::{Answer, Fault, Query, info_table, optional_text, query_bytes, text};
use crate::device::quirks::driver::enqueue_capabilities;

device_info_rows!(info_table {
    /// What can be asked about a device.
    DeviceInfo => DeviceInfoResult;
    DeviceId::info() = |device| clGetDeviceInfo(device.live()?), gate device;
});

/// The names that later versions of OpenCL gave to queries that were already there.
#[allow(non_upper_case_globals)]
impl DeviceInfo {
    /// `CL_DEVICE_QUEUE_ON_HOST_PROPERTIES`.
    pub const QueueOnHostProperties: Self = Self::QueueProperties;
    /// `CL_DEVICE_MAX_WORK_GROUP_SIZES`.
    pub const MaxWorkGroupSizes: Self = Self::MaxWorkItemSizes;
}

impl DeviceId {
    /// Its extensions, separated by spaces.
    pub fn extensions(&self) -> Result<String> {
        self.info(DeviceInfo::Extensions).map(String::from)
    }

    /// The OpenCL version and the vendor's own, as text.
    pub fn version_text(&self) -> Result<String> {
        Ok(DeviceInfo::Version.ask(self, |_, query| String::read(query))?)
    }

    /// The device that this one is a part of. Before OpenCL 1.2 there is none.
    pub fn parent_device(&self) -> Result<Option<Self>> {
        if self.effective_version() < OpenclVersion::V1_2 {
            return self.live().map(|_| None);
        }
        Ok(DeviceInfo::ParentDevice.ask(self, |_, query| Answer::read(query))?)
    }

    /// The bytes of the answer to any `param_name`, such as a vendor's own.
    pub fn info_raw(&self, param_name: u32) -> Result<Vec<u8>> {
        let device = self.live()?;
        // SAFETY: the device is valid, and `value` is null or has `size` bytes.
        query_bytes("clGetDeviceInfo", &format!("{param_name:#x}"), |size, value, ret| unsafe {
            ffi::clGetDeviceInfo(device, param_name, size, value, ret)
        })
    }
}

impl DeviceInfoResult {
    /// The version in the answer to [`DeviceInfo::Version`].
    pub fn as_opencl_version(&self) -> Result<OpenclVersion> {
        match self {
            Self::Version(version) => Ok(*version),
            _ => Err(Error::invalid("as_opencl_version", "this answers another query")),
        }
    }
}

type Reading<T> = std::result::Result<T, Fault>;

fn work_item_sizes(query: &Query<'_>) -> Reading<Vec<usize>> {
    let sizes = Vec::read(query)?;
    if sizes.is_empty() { Err(query.bad_answer("0 bytes").into()) } else { Ok(sizes) }
}

/// Drivers without the type answer with no flags or with an error, as they please.
fn fp_config(device: &DeviceId, query: &Query<'_>, extension: &str) -> Reading<DeviceFpConfig> {
    match DeviceFpConfig::read(query) {
        Err(Fault::Failed(Error::Api(_))) if !device.has_extension(extension) => {
            Ok(DeviceFpConfig::empty())
        }
        other => other,
    }
}

/// Reads an answer of the type `const char *[]`.
fn string_pointers(query: &Query<'_>) -> Reading<Vec<String>> {
    let pointers = Vec::<*mut c_void>::read(query)?.into_iter().filter(|it| !it.is_null());
    // SAFETY: the rows that use this are answered with NUL-terminated strings that the driver owns.
    Ok(pointers.map(|it| text(unsafe { CStr::from_ptr(it.cast()) }.to_bytes())).collect())
}

impl Answer for Option<DeviceId> {
    fn read(query: &Query<'_>) -> Reading<Self> {
        let raw = <ffi::cl_device_id as Answer>::read(query)?;
        // SAFETY: the driver gave this handle as a device, which the queried object keeps alive.
        Ok((!raw.is_null()).then(|| unsafe { DeviceId::from_raw(raw) }))
    }
}

impl Answer for DeviceId {
    fn read(query: &Query<'_>) -> Reading<Self> {
        Option::read(query)?.ok_or_else(|| query.bad_answer("a null device").into())
    }
}

impl Answer for Vec<DeviceId> {
    fn read(query: &Query<'_>) -> Reading<Self> {
        let handles = Vec::<ffi::cl_device_id>::read(query)?;
        if handles.is_empty() || handles.iter().any(|raw| raw.is_null()) {
            return Err(query.bad_answer("no device, or a null one").into());
        }
        // SAFETY: the driver gave these handles as devices, which the queried object keeps alive.
        Ok(handles.into_iter().map(|raw| unsafe { DeviceId::from_raw(raw) }).collect())
    }
}
