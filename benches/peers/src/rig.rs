//! One context and one queue of the driver, as each library sees them.

use std::mem::ManuallyDrop;
use std::{ptr, thread};

use cl_sys::{cl_command_queue, cl_context, cl_int, cl_mem};

use crate::Result;

/// The contenders share the driver's objects, so that they differ only in their own work.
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

        // SAFETY: both handles are live, and of the loader that `ocl` links.
        let (platform, ocl_device) = unsafe {
            let platform = ocl::core::PlatformId::from_raw(device.platform().as_ptr());
            (ocl::Platform::new(platform), ocl::core::DeviceId::from_raw(device.as_ptr()))
        };
        let context = ocl::Context::builder().platform(platform).devices(ocl_device).build()?;
        let ocl_queue = ocl::Queue::new(&context, ocl_device.into(), None)?;
        let (raw_context, raw_queue) = (context.as_ptr(), ocl_queue.as_ptr());
        // SAFETY: the queue is live.
        let queue = unsafe { ocl_dyn::Queue::retain_raw(raw_queue) }?;
        let cl3_context = opencl3::context::Context::new(raw_context, &[device.as_ptr()]);
        let cl3_queue = opencl3::command_queue::CommandQueue::new(raw_queue, 3);
        let (cl3_context, cl3_queue) =
            (ManuallyDrop::new(cl3_context), ManuallyDrop::new(cl3_queue));
        Ok(Self { raw_context, raw_queue, queue, ocl_queue, cl3_context, cl3_queue })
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
