//! The thread on which users' closures run.
//!
//! A driver may call back from inside any call, and forbids blocking calls there. So the driver's callbacks only
//! hand work to this thread, which starts with the first closure and holds no lock while it runs one.

use std::collections::VecDeque;
use std::ffi::c_void;
use std::io::Write;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use parking_lot::{Condvar, Mutex};

use crate::base::error::{Result, check};
use crate::base::ffi::cl_int;
use crate::base::threads::{self, unless_exiting};

struct Jobs {
    waiting: VecDeque<Box<dyn FnOnce() + Send>>,
    started: bool,
}

static JOBS: Mutex<Jobs> = Mutex::new(Jobs { waiting: VecDeque::new(), started: false });
static ARRIVED: Condvar = Condvar::new();

/// Runs `job` on the callback thread, after those handed in before it. Never blocks on the driver.
pub(crate) fn run(job: impl FnOnce() + Send + 'static) {
    let mut jobs = JOBS.lock();
    jobs.waiting.push_back(Box::new(job));
    if !jobs.started {
        // If the system refuses a thread, the job stays queued and the next one tries again.
        jobs.started =
            std::thread::Builder::new().name("ocl-dyn-callbacks".into()).spawn(serve).is_ok();
    }
    ARRIVED.notify_one();
}

/// Gives the jobs that have been handed in a while to run, before the process exits.
pub(crate) fn let_finish() {
    if JOBS.lock().started && !threads::is_at_work() {
        let done = Arc::new((Mutex::new(false), Condvar::new()));
        let told = done.clone();
        run(move || {
            *told.0.lock() = true;
            told.1.notify_one();
        });
        done.1.wait_while_for(&mut done.0.lock(), |done| !*done, threads::LONGEST_WAIT);
    }
}

fn serve() {
    loop {
        let mut jobs = JOBS.lock();
        ARRIVED.wait_while(&mut jobs, |jobs| jobs.waiting.is_empty());
        let job = jobs.waiting.pop_front();
        drop(jobs);
        job.into_iter().for_each(|job| unless_exiting(|| contain(job)));
    }
}

/// Runs a user's code so that a panic in it ends there. The panic hook has reported it by then.
pub(crate) fn contain(job: impl FnOnce()) {
    if let Err(payload) = catch_unwind(AssertUnwindSafe(job)) {
        // A payload's own drop may panic too.
        let _ = catch_unwind(AssertUnwindSafe(move || drop(payload))).map_err(std::mem::forget);
        let _ =
            writeln!(std::io::stderr(), "ocl-dyn: a callback panicked; later callbacks still run");
    }
}

type Destructor = Box<dyn FnOnce() + Send>;
type Notify = unsafe extern "system" fn(*mut c_void, *mut c_void);

/// Has `closure` run on the callback thread when the driver destroys an object.
///
/// # Safety
/// `register` makes the call `name`. If that succeeds, the driver calls the function that it was
/// given at most once, with the pointer as its last argument; otherwise never.
pub(crate) unsafe fn on_destroy(
    name: &'static str,
    closure: impl FnOnce() + Send + 'static,
    register: impl FnOnce(Option<Notify>, *mut c_void) -> cl_int,
) -> Result<()> {
    unsafe extern "system" fn notify(_object: *mut c_void, destructor: *mut c_void) {
        // SAFETY: the driver calls once, with the box.
        run(*unsafe { Box::from_raw(destructor.cast::<Destructor>()) });
    }
    let destructor = Box::into_raw(Box::<Destructor>::new(Box::new(closure)));
    check(name, register(Some(notify), destructor.cast()))
        // SAFETY: a driver that refused the callback never calls it, so the box is still ours.
        .inspect_err(|_| drop(unsafe { Box::from_raw(destructor) }))
}
