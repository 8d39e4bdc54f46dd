//! One command on a device, from its enqueue until its times are known.

use std::time::{Duration, Instant};
use std::{mem, ptr, thread};

use ocl_dyn_sys::layer::{Call, Next, internal};
use ocl_dyn_sys::*;

/// Owns a reference to the command's event.
#[derive(Debug)]
pub(super) struct Command {
    event: cl_event,
    /// The kernel's name, or else the function's.
    pub name: String,
    pub is_kernel: bool,
    pub call: String,
    /// When the enqueue began, by the timeline's clock.
    pub enqueued: u64,
    was_given_time: bool,
}

// SAFETY: events may be used from any thread.
unsafe impl Send for Command {}

/// By the device's clock, in nanoseconds.
pub(super) struct Times {
    pub queued: u64,
    pub start: u64,
    pub end: u64,
}

/// The answer to a query, given its last three arguments, if that is one `T`.
fn scalar<T>(mut value: T, query: impl internal::Query) -> Option<T> {
    (query(size_of::<T>(), (&raw mut value).cast(), ptr::null_mut()) == CL_SUCCESS).then_some(value)
}

impl Command {
    /// # Safety
    ///
    /// `call` has just enqueued the command of `event`, and a reference to that is handed over.
    pub unsafe fn new(call: &Call, event: cl_event, enqueued: u64) -> Self {
        let kernel = call.argument("kernel").and_then(|kernel| {
            // SAFETY: the kernel was just launched, and `text` passes a buffer with its size.
            internal::text(|size, name, size_ret| unsafe {
                clGetKernelInfo(kernel.pointer(), CL_KERNEL_FUNCTION_NAME, size, name, size_ret)
            })
        });
        Self {
            event,
            is_kernel: kernel.is_some(),
            name: kernel.unwrap_or_else(|| call.function().name().replace("clEnqueue", "")),
            call: call.to_string(),
            enqueued,
            was_given_time: false,
        }
    }

    pub fn queue(&self) -> cl_command_queue {
        self.info(CL_EVENT_COMMAND_QUEUE, ptr::null_mut()).unwrap_or_default()
    }

    pub fn has_ended(&self) -> bool {
        self.info(CL_EVENT_COMMAND_EXECUTION_STATUS, 0)
            .is_none_or(|status: cl_int| status <= CL_COMPLETE)
    }

    /// Whether it reports its end soon, now that a later command of its in-order queue has.
    ///
    /// rusticl 22 leaves that report to a thread of its own, which the program's exit may outrun.
    /// The time is limited, and given once, since a command that fails may end ahead of its turn.
    pub fn catches_up(&mut self) -> bool {
        const LIMIT: Duration = Duration::from_millis(100);
        let (start, is_first) = (Instant::now(), !mem::replace(&mut self.was_given_time, true));
        while is_first && start.elapsed() < LIMIT {
            thread::sleep(LIMIT / 1000);
            if self.has_ended() {
                return true;
            }
        }
        false
    }

    pub fn times(&self) -> Option<Times> {
        let time = |name| {
            // SAFETY: the event is ours, and `scalar` passes a buffer with its size.
            scalar(0, |size, value, size_ret| unsafe {
                clGetEventProfilingInfo(self.event, name, size, value, size_ret)
            })
        };
        let times = Times {
            queued: time(CL_PROFILING_COMMAND_QUEUED)?,
            start: time(CL_PROFILING_COMMAND_START)?,
            end: time(CL_PROFILING_COMMAND_END)?,
        };
        (times.start != 0 && times.start <= times.end).then_some(times)
    }

    /// Gives up the event in the sight of the layers beneath, but without a call to the driver.
    pub fn abandon(mut self) {
        extern "system" fn nothing(_: cl_event) -> cl_int {
            CL_SUCCESS
        }
        let mut table = Dispatch::EMPTY;
        table.clReleaseEvent = Some(nothing);
        // SAFETY: the reference is ours, and is not used again.
        unsafe { Next::ending_in(&table).clReleaseEvent(mem::take(&mut self.event)) };
    }

    fn info<T>(&self, name: cl_event_info, initial: T) -> Option<T> {
        // SAFETY: the event is ours, and `scalar` passes a buffer with its size.
        scalar(initial, |size, value, size_ret| unsafe {
            clGetEventInfo(self.event, name, size, value, size_ret)
        })
    }
}

impl Drop for Command {
    fn drop(&mut self) {
        if !self.event.is_null() {
            // SAFETY: the reference is ours.
            unsafe { clReleaseEvent(self.event) };
        }
    }
}

/// # Safety
///
/// `device` is valid.
pub(super) unsafe fn device_name(device: cl_device_id) -> Option<String> {
    // SAFETY: the caller vouches for the device, and `text` passes a buffer with its size.
    internal::text(|size, name, size_ret| unsafe {
        clGetDeviceInfo(device, CL_DEVICE_NAME, size, name, size_ret)
    })
}
