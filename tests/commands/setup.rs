//! What the tests of this suite share.

use ocl_dyn::{Buffer, CommandQueueProperties, Context, Kernel, OclPrm, ProQue, Queue};
use testkit::Shared;

pub const SOURCE: &str = include_str!("kernels.cl");

static BUILT: Shared<ProQue> = Shared::new(|| ProQue::builder().src(SOURCE).build().unwrap());

/// The suite's program, with a queue that no other test uses.
pub fn pro_que(len: usize) -> ProQue {
    let (context, program) = (BUILT.context().clone(), BUILT.program().clone());
    ProQue::new(context.clone(), queue(&context), program, Some(len))
}

/// A queue in a context of its own, for a test whose user events must hold up no other test.
pub fn lone_queue() -> Queue {
    queue(&Context::builder().devices(BUILT.device()).build().unwrap())
}

pub fn queue(context: &Context) -> Queue {
    Queue::new(context, context.devices()[0], None).unwrap()
}

/// An out-of-order queue, if the device has them.
pub fn out_of_order(context: &Context) -> Option<Queue> {
    let (device, properties) = (context.devices()[0], CommandQueueProperties::new().out_of_order());
    device
        .supports_out_of_order_queues()
        .then(|| Queue::new(context, device, Some(properties)).unwrap())
}

pub fn holding<T: OclPrm>(queue: &Queue, data: &[T]) -> Buffer<T> {
    Buffer::builder().queue(queue.clone()).copy_host_slice(data).build().unwrap()
}

pub fn zeros<T: OclPrm>(queue: &Queue, len: usize) -> Buffer<T> {
    Buffer::builder().queue(queue.clone()).len(len).build().unwrap()
}

/// A kernel with no argument set.
pub fn bare(pro_que: &ProQue, name: &str) -> Kernel {
    pro_que.kernel_builder(name).defer_args().build().unwrap()
}

/// The smallest offset of a sub-buffer of `u32`.
pub fn sub_buffer_step(queue: &Queue) -> usize {
    zeros::<u32>(queue, 1).sub_buffer_alignment().unwrap() / 4
}
