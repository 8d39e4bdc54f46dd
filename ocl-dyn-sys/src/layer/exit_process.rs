//! Ending the layers when a Windows program calls `ExitProcess`, as `std::process::exit` does.
//!
//! That runs no `atexit` handler of the program. It ends the other threads, then calls the callbacks of
//! the exiting thread's fiber-local values, and only then detaches the libraries. Any thread may be the
//! one that exits, so each gets such a value as it starts.

use std::ffi::c_void;
use std::ptr;
use std::sync::atomic::{AtomicU32, Ordering};

use windows_sys::Win32::System::SystemServices::{
    DLL_PROCESS_ATTACH, DLL_PROCESS_DETACH, DLL_THREAD_ATTACH,
};
use windows_sys::Win32::System::Threading::{FLS_OUT_OF_INDEXES, FlsAlloc, FlsFree, FlsSetValue};

use super::stack;
use crate::loading::threads_are_gone;

static INDEX: AtomicU32 = AtomicU32::new(FLS_OUT_OF_INDEXES);

/// Windows calls the functions in these sections as the module and each thread start and end.
#[unsafe(link_section = ".CRT$XLC")]
static ON_CHANGE: extern "system" fn(*mut c_void, u32, *mut c_void) = on_change;

/// Makes the linker keep the callback, and the table in which Windows finds it.
pub(super) fn keep() {
    unsafe extern "C" {
        static _tls_used: u8;
    }
    // SAFETY: both are statics that nothing writes to.
    let _ = unsafe { (ptr::read_volatile(&ON_CHANGE), ptr::read_volatile(&raw const _tls_used)) };
}

extern "system" fn on_change(_module: *mut c_void, reason: u32, _reserved: *mut c_void) {
    // SAFETY: the index is ours or invalid, and it is freed before its callback is unloaded.
    unsafe {
        if reason == DLL_PROCESS_ATTACH {
            INDEX.store(FlsAlloc(Some(on_thread_end)), Ordering::Relaxed);
        }
        let index = INDEX.load(Ordering::Relaxed);
        match reason {
            DLL_PROCESS_ATTACH | DLL_THREAD_ATTACH => FlsSetValue(index, ptr::dangling()),
            DLL_PROCESS_DETACH => FlsFree(index),
            _ => 0,
        };
    }
}

extern "system" fn on_thread_end(_value: *const c_void) {
    if threads_are_gone() {
        stack::finish();
    }
}
