//! The exit of a process whose loader frees its tables.

use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Mutex, mpsc};
use std::{mem, process, ptr, thread};

use ocl_dyn::{Event, ProQue, Program, ffi};
use testkit::{Config, on_fake, spawn_until_blocked};

use super::pro_que;

static IN_CALL: AtomicBool = AtomicBool::new(false);

extern "C" fn free_the_tables() {
    if IN_CALL.load(SeqCst) {
        process::abort();
    }
}

/// Exits while the library's thread `name` is in a call of `function`, which `start` leads it to.
fn exit_during(name: &'static str, function: &str, start: impl FnOnce(&ProQue)) {
    on_fake(Config::new(), |fake| {
        // SAFETY: the handler only reads a flag. It is registered first, and so runs last.
        assert_eq!(unsafe { libc::atexit(free_the_tables) }, 0);
        let pro_que = pro_que();
        let ((entered, has_entered), (go_on, may_go_on)) = (mpsc::channel(), mpsc::channel::<()>());
        let may_go_on = Mutex::new(may_go_on);
        fake.before(function, move || {
            if thread::current().name() == Some(name) {
                IN_CALL.store(true, SeqCst);
                let _ = (entered.send(()), may_go_on.lock().unwrap().recv());
                IN_CALL.store(false, SeqCst);
            }
        });
        start(&pro_que);
        has_entered.recv().unwrap();
        thread::scope(|scope| {
            // The call goes on only once the exit has come to a wait.
            spawn_until_blocked(scope, || testkit::exit_as_from_main());
            drop(go_on);
        });
    });
}

#[test]
fn the_exit_waits_for_a_call_of_the_watcher() {
    exit_during("ocl-dyn-watcher", "clGetEventInfo", |pro_que| {
        // SAFETY: the context is live, and the new event's reference is ours.
        let unset = unsafe {
            Event::from_raw(ffi::clCreateUserEvent(pro_que.context().as_ptr(), ptr::null_mut()))
        };
        unset.on_complete(drop).unwrap();
    });
}

#[test]
fn the_exit_waits_for_a_build() {
    exit_during("ocl-dyn-build", "clBuildProgram", |pro_que| {
        mem::forget(Program::builder().src("kernel void idle() {}").build_async(pro_que.context()));
    });
}
