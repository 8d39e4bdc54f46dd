//! A context.

use std::ffi::CString;
use std::{fmt, ptr};

use super::ContextBuilder;
use crate::core::{
    self, ContextInfo, ContextInfoResult, ContextProperties, CreateContextCallbackFn, DeviceId,
    DeviceInfo, DeviceInfoResult, OpenclVersion, PlatformInfo, PlatformInfoResult, UserDataPtr,
};
use crate::ffi::cl_context;
use crate::wrapper::{show_fields, wraps_core};
use crate::{Device, DeviceSpecifier, Error, Platform, Result};

/// Devices of one platform that share memory, programs and events.
///
/// Clones are cheap, and equal. Whatever is made in a context keeps it alive.
///
/// ```
/// use ocl_dyn::{Context, Device};
///
/// let device = Device::try_default()?;
/// let context = Context::builder()
///     .devices(device)
///     .on_error(|message| eprintln!("the driver says: {message}"))
///     .build()?;
/// assert_eq!(context.devices(), [device]);
/// # Ok::<(), ocl_dyn::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Context(core::Context);

wraps_core!(Context(core::Context), ClContextPtr for &Context => cl_context);

impl Context {
    /// A builder, which needs nothing more for a context on the default platform.
    pub fn builder() -> ContextBuilder {
        ContextBuilder::new()
    }

    /// Makes a context in one call; the [builder](Self::builder) reads better.
    ///
    /// `notify` is called as [`ContextBuilder::on_error`] describes, with the message, no private
    /// data, and `user_data`.
    pub fn new(
        properties: Option<ContextProperties>,
        devices: Option<DeviceSpecifier>,
        notify: Option<CreateContextCallbackFn>,
        user_data: Option<UserDataPtr>,
    ) -> Result<Self> {
        let mut builder = Self::builder();
        builder.properties(properties.unwrap_or_default());
        if let Some(devices) = devices {
            builder.devices(devices);
        }
        if let Some(notify) = notify {
            let user_data = user_data.map_or(0, |data| data.expose_provenance());
            builder.on_error(move |message| {
                let message = CString::new(message).unwrap_or_default();
                let user_data = ptr::with_exposed_provenance_mut(user_data);
                notify(message.as_ptr(), ptr::null(), 0, user_data);
            });
        }
        builder.build()
    }

    /// Shares a context that other code made, by adding a reference. `as_ptr` is the way back.
    ///
    /// # Safety
    /// `raw` is null, which is an error, or a live context of the library that this crate uses.
    pub unsafe fn retain_raw(raw: cl_context) -> Result<Self> {
        // SAFETY: the caller makes the same promise.
        Ok(Self(unsafe { core::Context::from_raw_copied_ptr(raw) }?))
    }

    /// Its devices: at least one.
    pub fn devices(&self) -> Vec<Device> {
        Device::list_from_core(self.device_ids().to_vec())
    }

    /// Its devices at `indices`, counting round and round.
    pub fn resolve_wrapping_device_idxs(&self, indices: &[usize]) -> Vec<Device> {
        Device::resolve_idxs_wrap(indices, &self.devices())
    }

    /// Its device at `index`, counting round and round.
    pub fn get_device_by_wrapping_index(&self, index: usize) -> Device {
        let devices = self.resolve_wrapping_device_idxs(&[index]);
        devices.first().copied().unwrap_or(DeviceId::null().into())
    }

    /// The version that each of its devices reports.
    pub fn device_versions(&self) -> Result<Vec<OpenclVersion>> {
        Ok(self.0.device_versions()?)
    }

    /// The platform of its devices, which is always known.
    pub fn platform(&self) -> Result<Option<Platform>> {
        Ok(Some(self.platform_id().into()))
    }

    /// Asks its platform one query.
    pub fn platform_info(&self, info: PlatformInfo) -> Result<PlatformInfoResult> {
        Ok(self.platform_id().info(info)?)
    }

    /// Asks its device at `index` one query.
    pub fn device_info(&self, index: usize, info: DeviceInfo) -> Result<DeviceInfoResult> {
        let devices = self.device_ids();
        let device = devices.get(index).ok_or_else(|| {
            let problem = format!("there is no index {index} among {} devices", devices.len());
            Error::invalid("Context::device_info", problem)
        })?;
        Ok(device.info(info)?)
    }

    /// Asks the driver one query about the context.
    pub fn info(&self, info: ContextInfo) -> Result<ContextInfoResult> {
        Ok(self.0.info(info)?)
    }

    /// Runs `callback` on the library's callback thread once the driver has destroyed the context.
    ///
    /// A callback that holds the context, or an object of it, never runs.
    #[cfg(feature = "opencl_version_3_0")]
    pub fn on_destroy(&self, callback: impl FnOnce() + Send + 'static) -> Result<()> {
        Ok(self.0.on_destroy(callback)?)
    }
}

/// Lists the answer to every query.
impl fmt::Display for Context {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        show_fields(f, "Context", ContextInfo::ALL, |info| self.info(info))
    }
}
