//! What happens when a command ends: closures run, and values are dropped.

use std::ffi::c_void;
use std::mem::ManuallyDrop;

use super::watcher::Listener;
use super::{Event, Progress};
use crate::base::Result;
use crate::base::callback;
use crate::base::ffi::{self, cl_event};
use crate::device::handle::Raw;

/// A callback in the style of C: the event, its final status, and the user's data.
pub type EventCallbackFn = extern "C" fn(cl_event, i32, *mut c_void);

/// How often a driver may refuse to give a status before we stop asking.
const ATTEMPTS: u32 = 8;

/// Where a closure runs.
#[derive(Clone, Copy)]
pub(crate) enum Thread {
    /// For the user's closures, which may block.
    Callbacks,
    /// For the library's own work, which must not wait behind those.
    Watcher,
}

impl Event {
    /// Runs `closure` once the command has ended, with the result of [`wait_for`](Self::wait_for).
    ///
    /// It runs on the library's callback thread, one closure at a time, and never inside this call.
    /// There it may make any call, blocking ones too, and a panic is contained. This flushes the
    /// command's queue. If it returns an error, the closure does not run.
    pub fn on_complete(&self, closure: impl FnOnce(Result<()>) + Send + 'static) -> Result<()> {
        let inner = self.live("Event::on_complete")?.clone();
        self.set_going()?;
        self.on_end(Thread::Callbacks, move |ended| {
            let outcome = ended.and_then(Progress::report).and_then(|_| inner.confirm());
            drop(inner);
            closure(outcome);
        })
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
        self.on_complete(move |outcome| {
            let user_data = user_data;
            let failed = ffi::CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST;
            let status =
                inner.known_status().filter(|&it| it < 0 || outcome.is_ok()).unwrap_or(failed);
            callback(Self::over(inner.clone()).as_ptr(), status, user_data.0);
        })
    }

    /// Drops `value` once the command has ended: here if it has, and otherwise on another thread.
    /// This does not wait. If the driver never tells, the value leaks.
    pub fn drop_when_ended<T: Send + 'static>(&self, value: T) {
        self.drop_on(Thread::Callbacks, value);
    }

    /// [`drop_when_ended`](Self::drop_when_ended), which uses `thread` if it needs one.
    pub(crate) fn drop_on<T: Send + 'static>(&self, thread: Thread, value: T) {
        let (value, is_held) = (ManuallyDrop::new(value), self.unresolved().is_some());
        self.when_resolved(move |event| {
            let _ = event.set_going().or_else(|_| event.set_going());
            if event.is_null() || event.has_ended() {
                // Whoever has set a user event did not ask for the drop, and may hold its locks.
                let is_single = event.context().is_ok_and(|it| it.needs_one_thread());
                let drop_value = move || drop(ManuallyDrop::into_inner(value));
                return if is_held && !is_single {
                    callback::run(drop_value)
                } else {
                    drop_value()
                };
            }
            let _ = event.on_end(thread, move |ended| {
                if ended.is_ok() {
                    drop(ManuallyDrop::into_inner(value));
                }
            });
        });
    }

    /// Calls `closure` with the command's end, or with the error of the last attempt to learn it.
    pub(crate) fn on_end<F>(&self, thread: Thread, closure: F) -> Result<()>
    where
        F: FnOnce(Result<Progress>) + Send + 'static,
    {
        self.on_end_within(ATTEMPTS, thread, closure)
    }

    fn on_end_within<F>(&self, attempts: u32, thread: Thread, closure: F) -> Result<()>
    where
        F: FnOnce(Result<Progress>) + Send + 'static,
    {
        let event = self.observer();
        let look = move || {
            let attempts = match event.progress() {
                Ok(Progress::Pending) => attempts,
                Err(_) if attempts > 1 => attempts - 1,
                ended => {
                    drop(event);
                    return closure(ended);
                }
            };
            // This cannot fail, since the event is live and the watcher has started.
            let _ = event.on_end_within(attempts, thread, closure);
        };
        self.watch(Listener::Closure(thread, Box::new(look)))
    }
}
