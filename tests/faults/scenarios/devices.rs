//! Platforms, devices and contexts.

use std::sync::mpsc;

use ocl_dyn::builders::ContextProperties;
use ocl_dyn::enums::{ContextInfo, DeviceInfo, PlatformInfo};
use ocl_dyn::{
    Buffer, CommandQueueProperties, Context, Device, DeviceQueue, DeviceType, Platform, Queue,
    Result, core, ffi,
};

use crate::step::same;

pub fn listing(queue: &Queue) -> Result<()> {
    let (device, platform) = (queue.device(), queue.device().platform());
    same(step!(Platform::try_list()), [platform])?;
    same(step!(Device::list_all(platform)), [device])?;
    same(step!(Device::find("fake DEV")), device)?;
    same(step!(platform.info(PlatformInfo::Name)).to_string(), "Fake platform")?;
    same(step!(device.info(DeviceInfo::Name)).to_string(), "Fake device")?;
    same(step!(device.extensions()).contains("cl_khr_gl_sharing"), true)?;
    same(step!(device.max_work_item_sizes()).len(), 3)?;
    step!(platform.extension_address(c"clGetGLContextInfoKHR"));
    step!(platform.unload_compiler());
    same(format!("{platform} {queue} {}", queue.context()).starts_with("Platform"), true)
}

pub fn contexts(queue: &Queue) -> Result<()> {
    let context = step!(Context::builder().on_error(|_| {}).build());
    same(step!(context.info(ContextInfo::NumDevices)).to_string(), "1")?;
    let by_type = step!(core::Context::from_type(&ContextProperties::new(), DeviceType::GPU, None));
    same(by_type.device_ids(), [*queue.device()])?;
    // SAFETY: the device is live, and the reference of the new context is released.
    let shared = unsafe {
        let (device, null) = (queue.device().as_raw(), std::ptr::null_mut());
        let mut status = 0;
        let raw = ffi::clCreateContext(std::ptr::null(), 1, &device, None, null, &mut status);
        if raw.is_null() {
            return Ok(());
        }
        let shared = (|| Result::Ok(step!(Context::retain_raw(raw))))();
        ffi::clReleaseContext(raw);
        shared?
    };
    let filled = step!(Buffer::builder().context(&shared).len(2).fill_val(7_u32).build());
    let (queue, mut data) = (step!(super::another_queue_in(&shared)), [0; 2]);
    step!(filled.read(&mut data).queue(&queue).enq());
    same(data, [7; 2])
}

pub fn newer_calls(queue: &Queue) -> Result<()> {
    let device = queue.device();
    same(step!(device.device_and_host_timer()).host <= step!(device.host_timer()), true)?;

    let (context, (sender, receiver)) = (step!(Context::builder().build()), mpsc::channel());
    step!({
        let sender = sender.clone();
        context.on_destroy(move || _ = sender.send(()))
    });
    let on_device = step!(DeviceQueue::new(&context, device, CommandQueueProperties::new(), None));
    step!(on_device.make_default());
    drop((on_device, context, sender));
    same(receiver.recv(), Ok(()))?;

    let (counts, mut part) =
        ([ffi::CL_DEVICE_PARTITION_BY_COUNTS as isize, 1, 0, 0], std::ptr::null_mut());
    // SAFETY: the list ends in 0, there is room for one device, and its reference is released.
    unsafe {
        if ffi::clCreateSubDevices(
            device.as_raw(),
            counts.as_ptr(),
            1,
            &mut part,
            std::ptr::null_mut(),
        ) == 0
        {
            let wrapped = Device::from_raw(part);
            ffi::clReleaseDevice(part);
            same(step!(wrapped.max_compute_units()), 1)?;
        }
    }
    Ok(())
}
