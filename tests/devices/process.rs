//! First use from many threads and after a fork, and contexts that outlive `main`.

use std::cell::RefCell;
use std::sync::{Barrier, OnceLock};
use std::thread;

use ocl_dyn::{Context, Device};
use testkit::isolated;

#[test]
fn sixteen_threads_that_start_together_see_the_same_devices() {
    isolated(&[], || {
        let start = Barrier::new(16);
        let lists: Vec<_> = thread::scope(|scope| {
            let list = || {
                start.wait();
                Device::all().unwrap()
            };
            let threads: Vec<_> = (0..16).map(|_| scope.spawn(list)).collect();
            threads.into_iter().map(|thread| thread.join().unwrap()).collect()
        });
        assert!(!lists[0].is_empty());
        assert!(lists.iter().all(|list| *list == lists[0]), "{lists:?}");
    });
}

#[test]
#[cfg(unix)]
fn first_use_in_a_forked_child_works() {
    isolated(&[], || {
        let builder = Context::builder();
        // SAFETY: the harness's other thread is waiting for this one and holds no lock.
        let child = unsafe { libc::fork() };
        if child == 0 {
            let works = builder.build().is_ok_and(|context| context.num_devices().is_ok());
            // SAFETY: this ends the child without running the parent's exit handlers.
            unsafe { libc::_exit(if works { 42 } else { 1 }) };
        }
        let mut status = 0;
        // SAFETY: `status` is writable.
        assert_eq!(unsafe { libc::waitpid(child, &mut status, 0) }, child);
        assert!(libc::WIFEXITED(status) && libc::WEXITSTATUS(status) == 42, "{status:#x}");
    });
}

#[test]
fn a_context_in_a_static_or_a_thread_local_lets_the_process_exit() {
    static STATIC: OnceLock<Context> = OnceLock::new();
    thread_local!(static LOCAL: RefCell<Option<Context>> = const { RefCell::new(None) });
    isolated(&[], || {
        let context = || Context::builder().on_error(|_| ()).build().unwrap();
        STATIC.set(context()).unwrap();
        thread::spawn(move || LOCAL.set(Some(context()))).join().unwrap();
        LOCAL.set(Some(context()));
    });
}
