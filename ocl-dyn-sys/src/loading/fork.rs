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

/// Whether the system has ended every other thread, the driver's among them, so that nothing may be
/// waited for. That is so in a forked child, and on Windows once the process is exiting.
pub fn threads_are_gone() -> bool {
    #[cfg(windows)]
    {
        #[link(name = "ntdll")]
        unsafe extern "system" {
            safe fn RtlDllShutdownInProgress() -> u8;
        }
        RtlDllShutdownInProgress() != 0
    }
    #[cfg(not(windows))]
    is_forked()
}
