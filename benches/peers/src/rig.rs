//! One context of the driver, as each library sees it.

use std::mem::ManuallyDrop;
use std::{ptr, thread};

use cl_sys::{cl_command_queue, cl_context, cl_int, cl_mem};

use crate::Result;

/// The contenders share the context. The others share one queue, and ocl-dyn has its own, since it treats
/// a queue that other code uses with more care.
pub struct Rig {
    /// For `cl_sys`, whose calls are linked as those of a C program are.
    pub raw_context: cl_context,
    pub raw_queue: cl_command_queue,
    pub queue: ocl_dyn::Queue,
    pub ocl_queue: ocl::Queue,
    /// These two borrow the references of `ocl_queue`.
    pub cl3_context: ManuallyDrop<opencl3::context::Context>,
    pub cl3_queue: ManuallyDrop<opencl3::command_queue::CommandQueue>,
}

impl Rig {
    /// Opens the default device, and prints what it is.
    pub fn open() -> Result<Self> {
        let device = ocl_dyn::Device::try_default()?;
        let cores = thread::available_parallelism()?;
        println!("{}, driver {}, {cores} cores\n", device.name()?, device.driver_version()?);

        let ours = ocl_dyn::Context::builder().devices(device).build()?;
        let queue = ocl_dyn::Queue::new(&ours, device, None)?;
        // SAFETY: both handles are live, and of the loader that `ocl` links.
        let (context, ocl_device) = unsafe {
            let context = ocl::core::Context::from_raw_copied_ptr(ours.as_ptr());
            (ocl::Context::from(context), ocl::core::DeviceId::from_raw(device.as_ptr()))
        };
        let ocl_queue = ocl::Queue::new(&context, ocl_device.into(), None)?;
        let (raw_context, raw_queue) = (context.as_ptr(), ocl_queue.as_ptr());
        let cl3_context = opencl3::context::Context::new(raw_context, &[device.as_ptr()]);
        let cl3_queue = opencl3::command_queue::CommandQueue::new(raw_queue, 3);
        let (cl3_context, cl3_queue) =
            (ManuallyDrop::new(cl3_context), ManuallyDrop::new(cl3_queue));
        Ok(Self { raw_context, raw_queue, queue, ocl_queue, cl3_context, cl3_queue })
    }

    /// Waits for the queue of the others.
    pub fn finish_theirs(&self) -> Result {
        // SAFETY: the queue is live.
        check(unsafe { cl_sys::clFinish(self.raw_queue) })
    }

    /// A buffer straight from `clCreateBuffer`.
    pub fn raw_buffer(&self, flags: u64, bytes: usize) -> Result<RawBuffer> {
        let mut status = 0;
        // SAFETY: the context is live, and there is no host pointer.
        let raw = unsafe {
            cl_sys::clCreateBuffer(self.raw_context, flags, bytes, ptr::null_mut(), &mut status)
        };
        check(status).map(|()| RawBuffer(raw))
    }
}

/// Released on drop.
pub struct RawBuffer(pub cl_mem);

impl Drop for RawBuffer {
    fn drop(&mut self) {
        // SAFETY: this is the one reference that `clCreateBuffer` gave.
        unsafe { cl_sys::clReleaseMemObject(self.0) };
    }
}

/// Turns the status of a raw call into a result.
#[inline(always)]
pub fn check(status: cl_int) -> Result {
    if status == 0 { Ok(()) } else { Err(format!("a raw call failed with {status}").into()) }
}
