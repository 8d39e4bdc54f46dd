//! Typed kernels, and the types of other crates.
#![deny(unsafe_code)]

mod launches;
mod once;
mod other_crates;

use ocl_dyn::{Buffer, Context, OclPrm, Queue};

fn queue() -> Queue {
    let context = Context::builder().build().unwrap();
    Queue::new(&context, context.devices()[0], None).unwrap()
}

fn buffer<T: OclPrm>(queue: &Queue, data: &[T]) -> Buffer<T> {
    Buffer::builder().queue(queue.clone()).copy_host_slice(data).build().unwrap()
}
