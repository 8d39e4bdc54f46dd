//! Making a context, or taking in one that other code made.

use super::callbacks::Listener;
use super::{Context, ContextProperties, ErrorCallback};
use crate::base::error::{check, create};
use crate::base::ffi::{self, cl_context};
use crate::base::{DeviceType, Error, Result};
use crate::device::info::query;
use crate::device::{DeviceId, PlatformId, default_devices};

const CALL: &str = "clCreateContext";

impl Context {
    /// Makes a context of `devices`, which belong to one platform. Repeats are dropped.
    ///
    /// `errors` is given the messages that the driver sends about this context.
    pub fn new(
        properties: &ContextProperties,
        devices: &[DeviceId],
        errors: Option<ErrorCallback>,
    ) -> Result<Self> {
        let platform = common_platform(properties.get_platform(), devices)?;
        properties.check(platform.effective_version())?;
        let list = properties.clone().platform(platform).to_raw();
        let mut unique = Vec::new();
        for &device in devices {
            if !unique.contains(&device) {
                unique.push(device);
            }
        }
        let handles: Vec<_> = unique.iter().map(DeviceId::as_ptr).collect();
        let listener = errors.map(Listener::new);
        let (notify, key) = Listener::arguments(listener.as_ref());
        // SAFETY: the list ends in 0 and its handles have been vouched for, the devices are valid,
        // and the callback accepts any key at any time.
        let raw = create(CALL, |status| unsafe {
            let count = handles.len() as u32;
            ffi::clCreateContext(list.as_ptr(), count, handles.as_ptr(), notify, key, status)
        })?;
        // SAFETY: the context is new, of these devices, and its reference is ours.
        Ok(unsafe { Self::adopt(raw, unique, listener) })
    }

    /// Makes a context of the devices of `types` that the driver picks.
    ///
    /// If `properties` name no platform, it is that of the preferred device of those types.
    pub fn from_type(
        properties: &ContextProperties,
        types: DeviceType,
        errors: Option<ErrorCallback>,
    ) -> Result<Self> {
        let devices = default_devices(properties.get_platform(), Some(types))?;
        let platform = common_platform(None, &devices)?;
        properties.check(platform.effective_version())?;
        let list = properties.clone().platform(platform).to_raw();
        let listener = errors.map(Listener::new);
        let (notify, key) = Listener::arguments(listener.as_ref());
        // SAFETY: the list ends in 0 and its handles have been vouched for, and the callback accepts
        // any key at any time. The new context's reference is ours, to keep or to release.
        unsafe {
            let raw = create("clCreateContextFromType", |status| {
                ffi::clCreateContextFromType(list.as_ptr(), types.bits(), notify, key, status)
            })?;
            let devices = devices_of(raw).inspect_err(|_| _ = ffi::clReleaseContext(raw))?;
            Ok(Self::adopt(raw, devices, listener))
        }
    }

    /// Shares a context that other code made, by adding a reference to it.
    ///
    /// All handles of one context are equal and share their state, however they were made.
    ///
    /// # Safety
    /// `raw` is null, which is an error, or a live context of the library that this crate uses.
    pub unsafe fn from_raw_copied_ptr(raw: cl_context) -> Result<Self> {
        if let Some(context) = Self::held(raw) {
            return Ok(context);
        }
        if raw.is_null() {
            return Err(Error::invalid("clRetainContext", "the handle is null"));
        }
        // SAFETY: the caller promises a live context.
        let devices = unsafe { devices_of(raw) }?;
        // SAFETY: the caller promises a live context.
        check("clRetainContext", unsafe { ffi::clRetainContext(raw) })?;
        // SAFETY: these are its devices, and the reference just added is ours.
        Ok(unsafe { Self::adopt(raw, devices, None) })
    }

    /// Takes over the caller's reference to a context. After an error the caller still has it.
    ///
    /// # Safety
    /// As for [`from_raw_copied_ptr`](Self::from_raw_copied_ptr), and the caller owns a reference.
    pub unsafe fn from_raw_create_ptr(raw: cl_context) -> Result<Self> {
        // SAFETY: the caller promises a live context and gives up a reference, which is released
        // only once we have another.
        unsafe {
            let context = Self::from_raw_copied_ptr(raw)?;
            ffi::clReleaseContext(raw);
            Ok(context)
        }
    }
}

/// # Safety
/// `raw` is a live context.
unsafe fn devices_of(raw: cl_context) -> Result<Vec<DeviceId>> {
    // SAFETY: the context is live, and `value` is null or has `size` bytes.
    let devices: Vec<DeviceId> =
        query("clGetContextInfo", "CL_CONTEXT_DEVICES", |size, value, ret| unsafe {
            ffi::clGetContextInfo(raw, ffi::CL_CONTEXT_DEVICES, size, value, ret)
        })?;
    devices.iter().try_for_each(DeviceId::learn).map(|()| devices)
}

/// The platform of all `devices`. A driver that is handed another's device may crash.
fn common_platform(named: Option<PlatformId>, devices: &[DeviceId]) -> Result<PlatformId> {
    named.as_ref().map(PlatformId::live).transpose()?;
    devices.iter().try_for_each(DeviceId::learn)?;
    let first =
        devices.first().ok_or_else(|| Error::invalid(CALL, "the list of devices is empty"))?;
    let platform = named.unwrap_or_else(|| first.platform_id());
    for device in devices {
        device.live()?;
        if device.platform_id() != platform {
            let (name, own) = (device.name()?, device.platform_id().name()?);
            let problem = format!(
                "the device {name:?} belongs to {own:?}, not to {:?}; make a context for each platform",
                platform.name()?
            );
            return Err(Error::invalid(CALL, problem));
        }
    }
    platform.live().map(|_| platform)
}
