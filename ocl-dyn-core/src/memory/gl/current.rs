//! Sharing with the OpenGL context that is current.

use crate::base::ffi::loading::{GlHandles, current_gl_context};
use crate::base::{DeviceType, Error, Result};
use crate::device::{ContextProperties, DeviceId, PlatformId, default_devices};

impl ContextProperties {
    /// Adds the handles of this thread's current OpenGL context, of EGL, GLX, WGL or CGL, and gives the
    /// device that drives it. If no platform is named, that device's is. After an error nothing has changed.
    ///
    /// # Safety
    /// That OpenGL context and its display outlive these properties, their clones and the contexts made
    /// with them.
    pub unsafe fn set_current_gl_context(&mut self) -> Result<DeviceId> {
        let handles = current_gl_context().ok_or_else(|| {
            Error::invalid("current_gl_context", "no OpenGL context is current on this thread")
        })?;
        // SAFETY: the handles are live, and the rest is the caller's promise.
        let shared = unsafe {
            match (self.clone(), handles) {
                (own, GlHandles::Egl(context, it)) => own.gl_context(context).egl_display(it),
                (own, GlHandles::Glx(context, it)) => own.gl_context(context).glx_display(it),
                (own, GlHandles::Wgl(context, it)) => own.gl_context(context).wgl_hdc(it),
                (own, GlHandles::Cgl(group)) => own.cgl_sharegroup(group),
            }
        };
        let mut refusals = String::new();
        for platform in self.get_platform().map_or_else(PlatformId::list, |it| Ok(vec![it]))? {
            let properties = shared.clone().platform(platform);
            let device = match handles {
                // Apple's platform has no such query.
                GlHandles::Cgl(_) => default_devices(Some(platform), Some(DeviceType::GPU))
                    .map(|all| all.first().copied()),
                _ => properties.gl_device(),
            };
            match device {
                Ok(Some(device)) => {
                    *self = properties;
                    return Ok(device);
                }
                Ok(None) => {}
                Err(error) => {
                    refusals += &format!("; {}: {error}", platform.name().unwrap_or_default())
                }
            }
        }
        Err(Error::Unavailable(format!(
            "no OpenCL device can share with the current OpenGL context{refusals}"
        )))
    }
}
