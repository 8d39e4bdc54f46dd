//! Retain, release and destructor callbacks.

use super::prelude::*;

macro_rules! counted {
    ($($kind:ident: $retain:ident, $release:ident;)*) => {$(api! {
        status fn $retain(d, handle: Handle) { d.retain(handle, Kind::$kind) }
        status fn $release(d, handle: Handle) { d.release(handle, Kind::$kind) }
    })*};
}

counted! {
    Context: clRetainContext, clReleaseContext;
    Memory: clRetainMemObject, clReleaseMemObject;
    Sampler: clRetainSampler, clReleaseSampler;
    Program: clRetainProgram, clReleaseProgram;
    Kernel: clRetainKernel, clReleaseKernel;
    Event: clRetainEvent, clReleaseEvent;
    CommandBuffer: clRetainCommandBufferKHR, clReleaseCommandBufferKHR;
}

macro_rules! destructors {
    ($($kind:ident: $name:ident;)*) => {$(api! {
        status fn $name(d, handle: Handle, notify: Notify, data: usize) {
            let notify = notify.ok_or(CL_INVALID_VALUE)?;
            let callback = Callback(Box::new(move || notify(handle, data)), None);
            d.get(handle, Kind::$kind)?.destructors.push(callback);
            Ok(())
        }
    })*};
}

destructors! {
    Context: clSetContextDestructorCallback;
    Memory: clSetMemObjectDestructorCallback;
    Program: clSetProgramReleaseCallback;
}

fn is_root(d: &mut Driver, device: Handle) -> Result<bool> {
    Ok(d.get(device, Kind::Device)?.made_by != Function::clCreateSubDevices)
}

api! {
    status fn clRetainCommandQueue(d, queue: Handle) {
        d.retain(queue, Kind::Queue)
    }

    status fn clReleaseCommandQueue(d, queue: Handle) {
        d.flush(queue);
        d.release(queue, Kind::Queue)
    }

    status fn clRetainDevice(d, device: Handle) {
        if is_root(d, device)? { Ok(()) } else { d.retain(device, Kind::Device) }
    }

    status fn clReleaseDevice(d, device: Handle) {
        if is_root(d, device)? { Ok(()) } else { d.release(device, Kind::Device) }
    }
}
