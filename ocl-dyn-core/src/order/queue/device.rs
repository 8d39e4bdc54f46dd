//! Queues on which kernels enqueue kernels.

use std::sync::Arc;

use super::create::{check_device, with_properties};
use crate::base::error::check;
use crate::base::ffi::{self, Function, cl_command_queue, cl_kernel};
use crate::base::{CommandQueueProperties as Properties, Error, Result};
use crate::device::handle::{Handle, identity_by_pointer};
use crate::device::{Context, DeviceId};
use crate::order::argument::{Class, Resource, set_handle_arg};

/// A queue on which kernels enqueue kernels: a `queue_t` argument, or the default one. Clones share
/// it. The host cannot enqueue on it.
#[derive(Clone)]
pub struct DeviceQueue(Arc<Inner>);

struct Inner {
    handle: Handle,
    device: DeviceId,
}

identity_by_pointer!(DeviceQueue, as_ptr);

impl DeviceQueue {
    /// A queue of `size` bytes, or of the size that the device prefers.
    ///
    /// `properties` may hold `ON_DEVICE_DEFAULT` and `PROFILING_ENABLE`; the others are implied.
    pub fn new(
        context: &Context,
        device: DeviceId,
        properties: Properties,
        size: Option<u32>,
    ) -> Result<Self> {
        check_device(context, device)?;
        if !device.has_on_device_queues()? {
            return Err(Error::unsupported("an on-device queue", "the device has none"));
        }
        let implied = Properties::ON_DEVICE | Properties::OUT_OF_ORDER_EXEC_MODE_ENABLE;
        let handle = with_properties(context, device, properties | implied, size)?;
        Ok(Self(Arc::new(Inner { handle, device })))
    }

    /// Makes this the queue that `get_default_queue()` gives kernels. Needs OpenCL 2.1.
    pub fn make_default(&self) -> Result<()> {
        let (context, device) = (self.0.handle.context(), self.0.device);
        context.require(Function::clSetDefaultDeviceCommandQueue)?;
        // SAFETY: the context, the device and the queue are live.
        check("clSetDefaultDeviceCommandQueue", unsafe {
            ffi::clSetDefaultDeviceCommandQueue(context.as_ptr(), device.as_ptr(), self.as_ptr())
        })
    }

    pub(crate) fn as_resource(&self) -> Arc<dyn Resource> {
        self.0.clone()
    }

    /// The raw handle, valid while this one lives.
    pub fn as_ptr(&self) -> cl_command_queue {
        self.0.handle.as_ptr()
    }
}

impl Resource for Inner {
    fn class(&self) -> Class {
        Class::Queue
    }

    fn context(&self) -> &Context {
        self.handle.context()
    }

    unsafe fn set(&self, kernel: cl_kernel, index: u32) -> Result<()> {
        // SAFETY: the queue is live, and the rest is the caller's promise.
        unsafe { set_handle_arg(kernel, index, self.handle.as_raw()) }
    }
}
