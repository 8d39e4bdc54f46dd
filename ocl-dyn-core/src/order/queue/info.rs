//! The queries of a queue.

use super::CommandQueue;
use crate::base::CommandQueueProperties;
use crate::device::info::info_table;
use crate::device::reported::versions_of;
use crate::device::{Context, DeviceId};

versions_of!(CommandQueue: queue => [queue.device_id()], queue.as_context());

info_table! {
    /// What can be asked about a queue.
    CommandQueueInfo => CommandQueueInfoResult;
    CommandQueue::info() = |queue| clGetCommandQueueInfo(queue.raw()), gate queue.device_id();

    /// Its context.
    Context(Context) = CL_QUEUE_CONTEXT, with |queue, _| Ok(queue.context()?);
    /// Its device.
    Device(DeviceId) = CL_QUEUE_DEVICE, with |queue, _| Ok(queue.device_id());
    /// The driver's count of references. A queue and its clones together hold one.
    ReferenceCount(u32) = CL_QUEUE_REFERENCE_COUNT, fn reference_count;
    /// Whether it is out of order, and whether it profiles.
    Properties(CommandQueueProperties) = CL_QUEUE_PROPERTIES, fn properties;
    /// The list of properties that it was made with.
    PropertiesArray(Vec<u64>) = CL_QUEUE_PROPERTIES_ARRAY, since V3_0;
}
