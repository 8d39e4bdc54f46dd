//! Raw calls that show which driver answers.

use std::ffi::CStr;
use std::ptr::{null, null_mut};

use ocl_dyn::ffi::*;

pub fn platforms() -> Vec<cl_platform_id> {
    let (mut ids, mut count) = ([null_mut(); 16], 0);
    // SAFETY: there is room for 16.
    assert_eq!(unsafe { clGetPlatformIDs(16, ids.as_mut_ptr(), &mut count) }, CL_SUCCESS);
    ids[..count as usize].to_vec()
}

pub fn platform_names() -> Vec<String> {
    let name = |platform| {
        let mut name = [0_u8; 256];
        // SAFETY: the platform was just listed, and there is room for 256 bytes.
        let status = unsafe {
            clGetPlatformInfo(platform, CL_PLATFORM_NAME, 256, name.as_mut_ptr().cast(), null_mut())
        };
        assert_eq!(status, CL_SUCCESS);
        CStr::from_bytes_until_nul(&name).unwrap().to_str().unwrap().to_owned()
    };
    platforms().into_iter().map(name).collect()
}

/// Squares a number on the first device of each platform, by way of every kind of routing.
pub fn run_a_kernel_on_each_platform() {
    let source = c"kernel void square(global int *x) { *x *= *x; }";
    for platform in platforms() {
        let (mut device, mut event, mut number) = (null_mut(), null_mut(), 12_i32);
        let host = (&raw mut number).cast();
        let properties = [CL_CONTEXT_PLATFORM as isize, platform as isize, 0];
        // SAFETY: each call is as the specification has it. A null handle fails the next one.
        unsafe {
            assert_eq!(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &mut device, null_mut()), 0);
            let by_type = clCreateContextFromType(
                properties.as_ptr(),
                CL_DEVICE_TYPE_ALL,
                None,
                null_mut(),
                null_mut(),
            );
            assert_eq!(clReleaseContext(by_type), 0);
            let context = clCreateContext(null(), 1, &device, None, null_mut(), null_mut());
            let queue = clCreateCommandQueue(context, device, 0, null_mut());
            let buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, 4, host, null_mut());
            let program =
                clCreateProgramWithSource(context, 1, &source.as_ptr(), null(), null_mut());
            assert_eq!(clBuildProgram(program, 0, null(), null(), None, null_mut()), 0);
            let kernel = clCreateKernel(program, c"square".as_ptr(), null_mut());
            let statuses = [
                clSetKernelArg(kernel, 0, size_of::<cl_mem>(), (&raw const buffer).cast()),
                clEnqueueNDRangeKernel(queue, kernel, 1, null(), &1, null(), 0, null(), &mut event),
                clWaitForEvents(1, &event),
                clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, 4, host, 0, null(), null_mut()),
                clReleaseEvent(event),
                clReleaseKernel(kernel),
                clReleaseProgram(program),
                clReleaseMemObject(buffer),
                clReleaseCommandQueue(queue),
                clReleaseContext(context),
            ];
            assert_eq!(statuses, [CL_SUCCESS; 10]);
        }
        assert_eq!(number, 144);
    }
}
