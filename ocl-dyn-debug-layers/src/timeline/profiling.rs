//! How the timeline changes calls: every queue profiles, and every command has an event.

use std::ptr;

use ocl_dyn_sys::layer::{Call, Next, Outcome, Overrides, internal};
use ocl_dyn_sys::*;

use super::Timeline;
use super::command::{Command, device_name};

const PROFILING: cl_command_queue_properties = CL_QUEUE_PROFILING_ENABLE;

impl Timeline {
    /// # Safety
    ///
    /// `call` is a valid call that creates a queue, and has not been made.
    unsafe fn create_queue<'a>(&self, call: &'a Call) -> Option<Outcome<'a>> {
        let (properties, device) = (call.argument("properties")?, call.argument("device")?);
        // SAFETY: the properties are bits or a list, as the function has them, with one bit more.
        let (outcome, asked) = unsafe {
            if call.function() == Function::clCreateCommandQueue {
                (call.proceed_with(properties, properties.value() | PROFILING), properties.value())
            } else {
                let (list, asked) = with_profiling(internal::properties(properties.pointer()));
                (call.proceed_with(properties, list.as_ptr()), asked)
            }
        };
        if !outcome.result().is_null() {
            // SAFETY: the driver has just accepted the device.
            let device = unsafe { device_name(device.pointer()) };
            self.queues.lock().add(outcome.result().addr(), device, Some(asked));
        }
        Some(outcome)
    }

    /// # Safety
    ///
    /// `call` is a valid call with a wait list, and has not been made.
    unsafe fn enqueue<'a>(&self, call: &'a Call) -> Option<Outcome<'a>> {
        let wanted = call.argument("event")?;
        let mut event: cl_event = ptr::null_mut();
        // SAFETY: `event` is a valid output. The program gets a reference of its own if it asked.
        unsafe {
            let outcome = call.proceed_with(wanted, &raw mut event);
            if !event.is_null() && wanted.value() != 0 {
                wanted.pointer::<cl_event>().write(event);
            }
            if !event.is_null() && outcome.status() == CL_SUCCESS {
                if wanted.value() != 0 {
                    clRetainEvent(event);
                }
                self.watch(Command::new(call, event, self.clock(outcome.start())));
            }
            Some(outcome)
        }
    }
}

/// The list with profiling on, and the bits that it had.
fn with_profiling(properties: impl Iterator<Item = (u64, u64)>) -> (Vec<u64>, u64) {
    let mut pairs: Vec<_> = properties.map(<[u64; 2]>::from).collect();
    let key = CL_QUEUE_PROPERTIES.into();
    let at = pairs.iter().position(|pair| pair[0] == key);
    let asked = at.map_or(0, |at| pairs.remove(at)[1]);
    pairs.extend([[key, asked | PROFILING], [0, 0]]);
    (pairs.concat(), asked)
}

// SAFETY: every call is made, and differs only in profiling and in an event that the layer owns.
unsafe impl Overrides for Timeline {
    unsafe fn any<'a>(&self, call: &'a Call) -> Option<Outcome<'a>> {
        // SAFETY: the call has not been made, and each method gets the kind of call that it needs.
        unsafe {
            match call.result_type() {
                _ if self.has_finished() => None,
                "cl_command_queue" => self.create_queue(call),
                _ => call.argument("event_wait_list").and_then(|_| self.enqueue(call)),
            }
        }
    }

    /// Hides the profiling that the program did not ask for.
    unsafe fn clGetCommandQueueInfo(
        &self,
        next: Next,
        queue: cl_command_queue,
        name: cl_command_queue_info,
        size: usize,
        value: *mut c_void,
        size_ret: *mut usize,
    ) -> cl_int {
        // SAFETY: the caller makes a valid call.
        let status = unsafe { next.clGetCommandQueueInfo(queue, name, size, value, size_ret) };
        let has_bits =
            status == CL_SUCCESS && name == CL_QUEUE_PROPERTIES && size >= size_of_val(&PROFILING);
        if has_bits
            && !value.is_null()
            && self.queues.lock().get(queue.addr()).is_some_and(|queue| queue.is_forced)
        {
            let bits = value.cast::<cl_command_queue_properties>();
            // SAFETY: the driver has just written the bits there.
            unsafe { bits.write_unaligned(bits.read_unaligned() & !PROFILING) };
        }
        status
    }
}
