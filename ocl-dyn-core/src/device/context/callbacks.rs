//! A context's error and destructor callbacks. Users' closures run on the callback thread.

use std::collections::BTreeMap;
use std::ffi::{CStr, c_char, c_void};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::{fmt, ptr};

use parking_lot::Mutex;

use super::Context;
use crate::base::ffi::{self, Function};
use crate::base::{Result, callback};
use crate::device::info;
use crate::device::quirks::driver::error_callback_data;

/// An error callback in the style of C: the message, private data, its size, and the user's data.
pub type CreateContextCallbackFn = extern "C" fn(*const c_char, *const c_void, usize, *mut c_void);

/// What is handed back to a callback in the style of C.
pub type UserDataPtr = *mut c_void;

/// A closure for the messages that a driver sends about a context.
///
/// It runs on the library's callback thread, where it may make any call, and a panic is contained.
#[derive(Clone)]
pub struct ErrorCallback(Arc<dyn Fn(&str) + Send + Sync>);

impl ErrorCallback {
    /// Wraps `callback`.
    pub fn new(callback: impl Fn(&str) + Send + Sync + 'static) -> Self {
        Self(Arc::new(callback))
    }
}

impl fmt::Debug for ErrorCallback {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("ErrorCallback")
    }
}

/// The driver holds a key and not a pointer, since it may call after our last release.
static LISTENERS: Mutex<BTreeMap<usize, ErrorCallback>> = Mutex::new(BTreeMap::new());

type Notify = unsafe extern "system" fn(*const c_char, *const c_void, usize, *mut c_void);

/// An entry of [`LISTENERS`], removed on drop.
pub(super) struct Listener(usize);

impl Listener {
    pub(super) fn new(callback: ErrorCallback) -> Self {
        static NEXT: AtomicUsize = AtomicUsize::new(1);
        let key = NEXT.fetch_add(1, Ordering::Relaxed);
        LISTENERS.lock().insert(key, callback);
        Self(key)
    }

    /// The callback and the user's data for a call that makes a context.
    pub(super) fn arguments(listener: Option<&Self>) -> (Option<Notify>, *mut c_void) {
        match listener {
            Some(&Self(key)) => (Some(on_error), ptr::without_provenance_mut(key)),
            None => (None, ptr::null_mut()),
        }
    }
}

impl Drop for Listener {
    fn drop(&mut self) {
        let removed = LISTENERS.lock().remove(&self.0);
        callback::run(move || drop(removed));
    }
}

/// # Safety
/// `message` is null or ends in a NUL.
unsafe extern "system" fn on_error(
    message: *const c_char,
    private_info: *const c_void,
    _private_size: usize,
    user_data: *mut c_void,
) {
    let key = error_callback_data(private_info, user_data);
    let listener = LISTENERS.lock().get(&key.addr()).cloned();
    let Some(listener) = listener else { return };
    // SAFETY: the driver's message ends in a NUL.
    let message = (!message.is_null()).then(|| unsafe { CStr::from_ptr(message) });
    let message = info::text(message.unwrap_or_default().to_bytes());
    callback::run(move || (listener.0)(&message));
}

impl Context {
    /// Runs `callback` on the library's callback thread once the driver has destroyed the context,
    /// from OpenCL 3.0. Several callbacks run in the reverse order of these calls.
    ///
    /// A callback that holds the context, or an object of it, never runs.
    pub fn on_destroy(&self, callback: impl FnOnce() + Send + 'static) -> Result<()> {
        let function = Function::clSetContextDestructorCallback;
        self.require(function)?;
        // SAFETY: the context is live and has the function, which calls back once if it succeeds.
        unsafe {
            callback::on_destroy(function.name(), callback, |notify, data| {
                ffi::clSetContextDestructorCallback(self.as_ptr(), notify, data)
            })
        }
    }
}
