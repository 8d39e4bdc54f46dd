//! Keeping a forked child away from the driver, whose threads it does not have.

use std::sync::atomic::{AtomicBool, Ordering};

static IS_FORKED: AtomicBool = AtomicBool::new(false);

/// Whether this process was forked after the library was loaded. A call would then wait for ever for
/// the driver's threads, so each fails with [`CL_DYN_FUNCTION_MISSING`](crate::CL_DYN_FUNCTION_MISSING).
#[inline]
pub fn is_forked() -> bool {
    IS_FORKED.load(Ordering::Relaxed)
}

#[cfg(unix)]
pub(super) fn watch() {
    type Handler = Option<extern "C" fn()>;
    unsafe extern "C" {
        safe fn pthread_atfork(before: Handler, parent: Handler, child: Handler)
        -> std::ffi::c_int;
    }
    extern "C" fn in_child() {
        IS_FORKED.store(true, Ordering::Relaxed);
        crate::calls::deactivate();
    }
    pthread_atfork(None, None, Some(in_child));
}
