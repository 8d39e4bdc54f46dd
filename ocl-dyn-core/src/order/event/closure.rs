//! What happens on the callback thread when a command ends: closures run, and values are dropped.

use std::ffi::c_void;
use std::mem::ManuallyDrop;

use super::Event;
use super::outcome::outcome;
use crate::base::Result;
use crate::base::callback::contain;
use crate::base::ffi::{self, cl_event, cl_int};
use crate::device::handle::Raw;

/// A callback in the style of C: the event, its final status, and the user's data.
pub type EventCallbackFn = extern "C" fn(cl_event, i32, *mut c_void);

/// How often a driver may refuse to give a status before we stop asking.
const ATTEMPTS: u32 = 8;

impl Event {
    /// Runs `closure` once the command has ended, with the result of [`wait_for`](Self::wait_for).
    ///
    /// It runs on the library's callback thread, one closure at a time, and never inside this call.
    /// There it may make any call, blocking ones too, and a panic is contained. This flushes the
    /// command's queue. If it returns an error, the closure does not run.
    pub fn on_complete(&self, closure: impl FnOnce(Result<()>) + Send + 'static) -> Result<()> {
        self.live("Event::on_complete")?;
        self.set_going()?;
        self.on_end(ATTEMPTS, |status| closure(status.and_then(outcome)))
    }

    /// Like [`on_complete`](Self::on_complete) for a function in the style of C. Its status is 0 or
    /// negative.
    ///
    /// # Safety
    /// `callback` may be called with `user_data` on another thread, at any later time. It does not
    /// release the event, unless it was given a reference of its own.
    pub unsafe fn set_callback(
        &self,
        callback: EventCallbackFn,
        user_data: *mut c_void,
    ) -> Result<()> {
        let (inner, user_data) = (self.live("Event::set_callback")?.clone(), Raw(user_data));
        self.on_complete(move |_| {
            let user_data = user_data;
            let failed = ffi::CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST;
            callback(inner.handle.as_ptr(), inner.known_status().unwrap_or(failed), user_data.0);
        })
    }

    /// Drops `value` once the command has ended: here if it has, and otherwise on the callback
    /// thread. This does not wait. If the driver never tells, the value leaks.
    pub fn drop_when_ended<T: Send + 'static>(&self, value: T) {
        let value = ManuallyDrop::new(value);
        let _ = self.set_going().or_else(|_| self.set_going());
        match self.raw_queue().filter(|queue| queue.context().flush_blocks() && queue.is_held_up())
        {
            // This driver must not be called from a second thread. Whoever sets the last user event
            // runs the command, and then this.
            Some(queue) => {
                let event = self.clone();
                queue
                    .context()
                    .releases()
                    .run_afterwards(move || contain(|| event.drop_after_end(value)));
            }
            None => self.drop_after_end(value),
        }
    }

    fn drop_after_end<T: Send + 'static>(&self, value: ManuallyDrop<T>) {
        if self.is_null() || matches!(self.outcome(), Ok(Some(_))) {
            return drop(ManuallyDrop::into_inner(value));
        }
        let _ = self.on_end(ATTEMPTS, move |status| {
            if status.is_ok() {
                drop(ManuallyDrop::into_inner(value));
            }
        });
    }

    /// Calls `closure` with the final status, or with the error of the last of `attempts` to get it.
    fn on_end<F>(&self, attempts: u32, closure: F) -> Result<()>
    where
        F: FnOnce(Result<cl_int>) + Send + 'static,
    {
        let inner = self.live("Event::on_complete")?.clone();
        self.watch_for_closure(move || {
            let status = match inner.final_status().transpose() {
                Some(status) if status.is_ok() || attempts <= 1 => status,
                // This cannot fail, since the event is live and the watcher has started.
                _ => return drop(Self::over(inner).on_end(attempts.saturating_sub(1), closure)),
            };
            drop(inner);
            closure(status);
        })
    }
}
