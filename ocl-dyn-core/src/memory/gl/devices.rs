//! Which devices can share with an OpenGL context.

use crate::base::ffi::{self, Function};
use crate::base::{DeviceType, Error, Result};
use crate::device::info::query_bytes;
use crate::device::{ContextProperties, DeviceId};

const CALL: &str = "clGetGLContextInfoKHR";

/// These need properties that name a platform and an OpenGL context.
impl ContextProperties {
    /// The platform's device that drives the OpenGL context now, if it has one.
    pub fn gl_device(&self) -> Result<Option<DeviceId>> {
        Ok(self.ask_devices(ffi::CL_CURRENT_DEVICE_FOR_GL_CONTEXT_KHR)?.first().copied())
    }

    /// The platform's devices that can share with the OpenGL context.
    pub fn gl_devices(&self) -> Result<Vec<DeviceId>> {
        self.ask_devices(ffi::CL_DEVICES_FOR_GL_CONTEXT_KHR)
    }

    fn ask_devices(&self, name: u32) -> Result<Vec<DeviceId>> {
        let platform = self.get_platform().filter(|_| self.contains_gl_context_or_sharegroup());
        let platform =
            platform.ok_or_else(|| Error::invalid(CALL, "set both platform and gl_context"))?;
        self.check(platform.effective_version())?;
        // Some drivers list the extension only for their devices.
        let devices = platform.device_ids(Some(DeviceType::ALL))?;
        if !devices.iter().any(|device| device.supports(Function::clGetGLContextInfoKHR)) {
            return Ok(Vec::new());
        }
        let (list, looked_up) =
            (self.to_raw(), platform.extension_functions().clGetGLContextInfoKHR);
        // SAFETY: the platform has the function, the list ends in 0 and its handles have been vouched
        // for, and `query_bytes` passes valid pointers.
        let answer = query_bytes(CALL, "the devices", |size, value, size_ret| unsafe {
            match looked_up {
                Some(ask) => ask(list.as_ptr(), name, size, value, size_ret),
                None => ffi::clGetGLContextInfoKHR(list.as_ptr(), name, size, value, size_ret),
            }
        })?;
        let is_named = |device: &DeviceId| {
            answer.as_chunks().0.contains(&device.as_ptr().addr().to_ne_bytes())
        };
        Ok(devices.into_iter().filter(is_named).collect())
    }
}
