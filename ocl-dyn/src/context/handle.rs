//! A context.

use std::fmt;

use super::ContextBuilder;
use crate::core::{self, ContextInfo, ContextInfoResult};
use crate::ffi::cl_context;
use crate::wrapper::{show_fields, wraps_core};
use crate::{Device, Platform, Result};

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

wraps_core!(Context(core::Context));

impl Context {
    /// A builder, which needs nothing more for a context on the default platform.
    pub fn builder() -> ContextBuilder {
        ContextBuilder::new()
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

    /// The platform of its devices, which is always known.
    pub fn platform(&self) -> Result<Option<Platform>> {
        Ok(Some(self.platform_id().into()))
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

// SAFETY: the wrapped handle keeps the raw one valid.
unsafe impl core::ClContextPtr for &Context {
    fn as_ptr(&self) -> cl_context {
        self.0.as_ptr()
    }
}

/// Lists the answer to every query.
impl fmt::Display for Context {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        show_fields(f, "Context", ContextInfo::ALL, |info| self.info(info))
    }
}
