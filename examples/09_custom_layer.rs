//! A layer of your own: it counts every OpenCL call, and refuses buffers above a limit.
//!
//! Needs the `layers` feature. To use the same layer under any other program, put it in a `cdylib`
//! crate with `layer::export_layer!(..)` and name that library in `OPENCL_LAYERS`.

use std::collections::BTreeMap;
use std::ptr;
use std::sync::{Arc, Mutex};

use ocl_dyn::ffi::{self, Function, c_void, cl_context, cl_int, cl_mem, cl_mem_flags};
use ocl_dyn::layer::{self, Call, Layer, Next, Outcome, Overrides};
use ocl_dyn::{Buffer, Context, Queue};

const LIMIT: usize = 1 << 20;

/// How often each function was called, and how often it failed.
#[derive(Clone, Default)]
struct Counter(Arc<Mutex<BTreeMap<Function, (u32, u32)>>>);

impl Layer for Counter {
    fn after(&self, call: &Call, outcome: &Outcome) {
        let mut counts = self.0.lock().unwrap();
        let (calls, failures) = counts.entry(call.function()).or_default();
        *calls += 1;
        *failures += u32::from(outcome.status() != ffi::CL_SUCCESS);
    }
}

/// Makes any device look like one with little memory.
struct SmallDevice;

impl Layer for SmallDevice {
    fn overrides(&self) -> Option<&dyn Overrides> {
        Some(self)
    }
}

// SAFETY: a call either goes on unchanged, or fails as a driver's may.
unsafe impl Overrides for SmallDevice {
    unsafe fn clCreateBuffer(
        &self,
        next: Next,
        context: cl_context,
        flags: cl_mem_flags,
        size: usize,
        host: *mut c_void,
        status: *mut cl_int,
    ) -> cl_mem {
        if size <= LIMIT {
            // SAFETY: these are the caller's own arguments.
            return unsafe { next.clCreateBuffer(context, flags, size, host, status) };
        }
        // SAFETY: an override is always given a place for the status.
        unsafe { status.write(ffi::CL_MEM_OBJECT_ALLOCATION_FAILURE) };
        ptr::null_mut()
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    // Before the first use of OpenCL. The counter comes second, so it wraps the other.
    let counter = Counter::default();
    layer::install(SmallDevice)?;
    layer::install(counter.clone())?;

    let context = Context::builder().build()?;
    let queue = Queue::new(&context, context.devices()[0], None)?;
    let buffer = |len| Buffer::<u8>::builder().queue(queue.clone()).len(len).build();
    buffer(LIMIT)?;
    let refusal = buffer(LIMIT + 1).expect_err("the layer refuses this size");
    println!("As planned: {refusal}");
    queue.finish()?;

    let counts = counter.0.lock().unwrap().clone();
    for (function, (calls, failures)) in &counts {
        println!("{function:40} {calls:3} calls, {failures} failed");
    }
    assert_eq!(counts[&Function::clCreateBuffer].1, 1);
    Ok(())
}
