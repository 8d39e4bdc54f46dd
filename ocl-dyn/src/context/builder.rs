//! The builder of a context.

use std::ffi::c_void;

use super::Context;
use crate::core::{self, ContextProperties, ContextPropertyValue, DeviceId, ErrorCallback};
use crate::{DeviceSpecifier, Platform, Result};

/// Builds a [`Context`].
///
/// With no devices given, the context has the [default device](crate::Device::try_default) first
/// and then the others of its platform. If `OCL_DYN_DEVICE` chose the device, it has only that one.
#[derive(Clone, Debug, Default)]
#[must_use = "a builder does nothing until `build` is called"]
pub struct ContextBuilder {
    properties: ContextProperties,
    devices: Option<DeviceSpecifier>,
    errors: Option<ErrorCallback>,
}

impl ContextBuilder {
    /// A builder with nothing set.
    pub fn new() -> Self {
        Self::default()
    }

    /// Replaces all properties, the platform among them.
    pub fn properties(&mut self, properties: ContextProperties) -> &mut Self {
        self.properties = properties;
        self
    }

    /// Sets one property: see [`ContextProperties::set_property_value`].
    pub fn property(&mut self, property: ContextPropertyValue) -> &mut Self {
        self.properties.set_property_value(property);
        self
    }

    /// Names the platform. Devices that are given by handle imply theirs.
    pub fn platform(&mut self, platform: Platform) -> &mut Self {
        self.properties.set_platform(platform);
        self
    }

    /// Shares with the OpenGL context that is current on this thread, and chooses the device that
    /// drives it. It may be of EGL, GLX, WGL or CGL.
    ///
    /// # Safety
    /// That context and its display outlive this builder's use and the contexts it builds.
    pub unsafe fn current_gl_context(&mut self) -> Result<&mut Self> {
        // SAFETY: the caller makes the same promise.
        let device = unsafe { self.properties.set_current_gl_context() }?;
        Ok(self.devices(device))
    }

    /// Shares with an OpenGL context.
    ///
    /// # Safety
    /// `handle` is an OpenGL context that outlives this builder's use and the contexts it builds.
    pub unsafe fn gl_context(&mut self, handle: *mut c_void) -> &mut Self {
        // SAFETY: the caller makes the same promise.
        unsafe { self.properties.set_gl_context(handle) };
        self
    }

    /// Names the X11 display of the OpenGL context.
    ///
    /// # Safety
    /// `display` is a `Display` that outlives this builder's use and the contexts it builds.
    pub unsafe fn glx_display(&mut self, display: *mut c_void) -> &mut Self {
        // SAFETY: the caller makes the same promise.
        unsafe { self.properties.set_glx_display(display) };
        self
    }

    /// Chooses the devices, in place of any earlier choice.
    pub fn devices<D: Into<DeviceSpecifier>>(&mut self, devices: D) -> &mut Self {
        self.devices = Some(devices.into());
        self
    }

    /// Hands `callback` each message that the driver sends about the context. These often explain
    /// an error status, or report a failure that no call returns.
    ///
    /// It runs on the library's callback thread, where it may make any call, and a panic in it is
    /// contained.
    pub fn on_error(&mut self, callback: impl Fn(&str) + Send + Sync + 'static) -> &mut Self {
        self.errors = Some(ErrorCallback::new(callback));
        self
    }

    /// Makes the context.
    pub fn build(&self) -> Result<Context> {
        let platform = self.properties.get_platform().map(Platform::from);
        let devices = DeviceSpecifier::select(self.devices.as_ref(), platform)?;
        let devices: Vec<DeviceId> = devices.into_iter().map(Into::into).collect();
        Ok(core::Context::new(&self.properties, &devices, self.errors.clone())?.into())
    }
}
