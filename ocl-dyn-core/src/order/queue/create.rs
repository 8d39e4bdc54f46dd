//! Making queues.

use super::{CommandQueue, RawQueue};
use crate::base::error::create;
use crate::base::ffi::{self, Function, cl_queue_properties};
use crate::base::{CommandQueueProperties as Properties, Error, Result};
use crate::device::handle::{Handle, Kind};
use crate::device::{Context, DeviceId};

const CALL: &str = "clCreateCommandQueue";

impl CommandQueue {
    /// A queue for one of the devices of `context`.
    pub fn new(context: &Context, device: DeviceId, properties: Properties) -> Result<Self> {
        let on_host = Properties::OUT_OF_ORDER_EXEC_MODE_ENABLE | Properties::PROFILING_ENABLE;
        if properties.intersects(Properties::ON_DEVICE | Properties::ON_DEVICE_DEFAULT) {
            return Err(Error::invalid(CALL, "an on-device queue is a `DeviceQueue`"));
        }
        if !on_host.contains(properties) {
            return Err(Error::invalid(CALL, format!("{properties:?} has unknown bits")));
        }
        check_device(context, device)?;
        if properties.contains(Properties::OUT_OF_ORDER_EXEC_MODE_ENABLE)
            && !device.has_out_of_order_queues()?
        {
            return Err(Error::unsupported("an out-of-order queue", "the device has none"));
        }
        let handle = if context.supports(Function::clCreateCommandQueueWithProperties) {
            with_properties(context, device, properties, None)?
        } else {
            // SAFETY: the context and its device are live, and the new queue's reference is ours.
            unsafe {
                let raw = create(CALL, |status| {
                    let bits = properties.bits();
                    ffi::clCreateCommandQueue(context.as_ptr(), device.as_ptr(), bits, status)
                });
                Handle::adopt(Kind::Queue, raw?, context)
            }
        };
        Ok(Self::over(RawQueue::new(handle, device, properties)))
    }
}

pub(super) fn check_device(context: &Context, device: DeviceId) -> Result<()> {
    if context.device_ids().contains(&device) {
        return Ok(());
    }
    Err(Error::invalid(CALL, format!("the device {:?} is not in the context", device.name()?)))
}

/// The call of OpenCL 2.0, for a device that is in the context.
pub(super) fn with_properties(
    context: &Context,
    device: DeviceId,
    properties: Properties,
    size: Option<u32>,
) -> Result<Handle> {
    context.require(Function::clCreateCommandQueueWithProperties)?;
    let mut list: Vec<cl_queue_properties> = Vec::new();
    if !properties.is_empty() {
        list.extend([ffi::CL_QUEUE_PROPERTIES.into(), properties.bits()]);
    }
    list.extend(size.into_iter().flat_map(|size| [ffi::CL_QUEUE_SIZE, size].map(u64::from)));
    list.push(0);
    // SAFETY: the context and its device are live, the list ends in 0, and the new queue's
    // reference is ours.
    unsafe {
        let raw = create("clCreateCommandQueueWithProperties", |status| {
            let (context, device) = (context.as_ptr(), device.as_ptr());
            ffi::clCreateCommandQueueWithProperties(context, device, list.as_ptr(), status)
        });
        Ok(Handle::adopt(Kind::Queue, raw?, context))
    }
}
