//! Layers in process, over the fake driver.

mod hooks;
mod shipped;

use std::ptr::{null, null_mut};

use ocl_dyn::ffi::*;

/// Raw handles on the first device.
struct Session {
    platform: cl_platform_id,
    device: cl_device_id,
    context: cl_context,
    queue: cl_command_queue,
}

impl Session {
    fn new() -> Self {
        let (mut platform, mut device) = (null_mut(), null_mut());
        // SAFETY: each call gets what the one before gave.
        unsafe {
            assert_eq!(clGetPlatformIDs(1, &mut platform, null_mut()), CL_SUCCESS);
            assert_eq!(
                clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &mut device, null_mut()),
                CL_SUCCESS
            );
            let context = clCreateContext(null(), 1, &device, None, null_mut(), null_mut());
            let queue = clCreateCommandQueueWithProperties(context, device, null(), null_mut());
            Self { platform, device, context, queue }
        }
    }

    fn buffer(&self, size: usize) -> (cl_mem, cl_int) {
        let mut status = 1;
        // SAFETY: the context is alive, and there is no host memory.
        (
            unsafe {
                clCreateBuffer(self.context, CL_MEM_READ_ONLY, size, null_mut(), &mut status)
            },
            status,
        )
    }

    fn extensions(&self) -> ExtensionFunctions {
        // SAFETY: the platform was listed.
        unsafe { ExtensionFunctions::load(self.platform) }
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        // SAFETY: the references are ours.
        unsafe {
            clReleaseCommandQueue(self.queue);
            clReleaseContext(self.context);
        }
    }
}
