//! The exit of a process whose loader frees its tables.

use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::mpsc;
use std::{process, ptr, thread};

use ocl_dyn::{Event, ffi};
use testkit::{Config, on_fake, spawn_until_blocked};

use super::pro_que;

static IN_CALL: AtomicBool = AtomicBool::new(false);

extern "C" fn free_the_tables() {
    if IN_CALL.load(SeqCst) {
        process::abort();
    }
}

#[test]
fn the_exit_waits_for_a_call_of_the_librarys_threads() {
    on_fake(Config::new(), |fake| {
        // SAFETY: the handler only reads a flag. It is registered first, and so runs last.
        assert_eq!(unsafe { libc::atexit(free_the_tables) }, 0);
        let pro_que = pro_que();
        // SAFETY: the context is live, and the new event's reference is ours.
        let unset = unsafe {
            Event::from_raw(ffi::clCreateUserEvent(pro_que.context().as_ptr(), ptr::null_mut()))
        };
        unset.on_complete(drop).unwrap();
        let (entered, has_entered) = mpsc::channel();
        let (go_on, may_go_on) = mpsc::channel::<()>();
        let may_go_on = std::sync::Mutex::new(may_go_on);
        fake.before("clGetEventInfo", move || {
            if thread::current().name() == Some("ocl-dyn-watcher") {
                IN_CALL.store(true, SeqCst);
                let _ = (entered.send(()), may_go_on.lock().unwrap().recv());
                IN_CALL.store(false, SeqCst);
            }
        });
        has_entered.recv().unwrap();
        thread::scope(|scope| {
            // The call goes on only once the exit has come to a wait.
            spawn_until_blocked(scope, || process::exit(0));
            drop(go_on);
        });
    });
}
