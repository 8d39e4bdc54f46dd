//! A queue on the device.

use crate::core::{self, ArgVal};
use crate::ffi::cl_command_queue;
use crate::kernel::ArgValConverter;
use crate::{CommandQueueProperties, Context, Device, Result};

/// A queue on which kernels enqueue kernels: the argument for a `queue_t`, or the default one.
/// Clones share it. The host cannot enqueue on it.
///
/// ```
/// use ocl_dyn::{CommandQueueProperties, Context, DeviceQueue};
///
/// let context = Context::builder().build()?;
/// let device = context.devices()[0];
/// let queue = DeviceQueue::new(&context, device, CommandQueueProperties::ON_DEVICE_DEFAULT, None);
/// assert_eq!(queue.is_ok(), device.supports_on_device_queues());
/// # Ok::<(), ocl_dyn::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct DeviceQueue(core::DeviceQueue);

impl DeviceQueue {
    /// A queue of `size` bytes, or of the size that the device prefers.
    ///
    /// `properties` may hold `ON_DEVICE_DEFAULT` and `PROFILING_ENABLE`; the others are implied.
    pub fn new(
        context: &Context,
        device: Device,
        properties: CommandQueueProperties,
        size: Option<u32>,
    ) -> Result<Self> {
        Ok(Self(core::DeviceQueue::new(context, device.into(), properties, size)?))
    }

    /// Makes this the queue that `get_default_queue()` gives kernels. Needs OpenCL 2.1.
    pub fn make_default(&self) -> Result<()> {
        Ok(self.0.make_default()?)
    }

    /// The raw handle, valid while this one lives.
    pub fn as_ptr(&self) -> cl_command_queue {
        self.0.as_ptr()
    }
}

impl From<&DeviceQueue> for ArgValConverter<'_, u8> {
    fn from(queue: &DeviceQueue) -> Self {
        Self::borrowed(ArgVal::queue(&queue.0))
    }
}
