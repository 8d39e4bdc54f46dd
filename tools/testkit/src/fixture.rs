//! Fixtures that several tests use.

use std::env;
use std::ops::Deref;
use std::sync::{Mutex, OnceLock};

/// A `LazyLock` for a `static` that holds OpenCL objects, such as a program that is slow to build.
///
/// Under the `leaks` layer the value is dropped at exit, so that it is not reported.
pub struct Shared<T: 'static> {
    make: fn() -> T,
    value: OnceLock<&'static T>,
}

impl<T> Shared<T> {
    /// A fixture that `make` builds on first use.
    pub const fn new(make: fn() -> T) -> Self {
        Self { make, value: OnceLock::new() }
    }
}

impl<T: Send + Sync> Deref for Shared<T> {
    type Target = T;

    fn deref(&self) -> &T {
        self.value.get_or_init(|| {
            let value = Box::into_raw(Box::new((self.make)()));
            if env::var("OCL_DYN_LAYERS").is_ok_and(|layers| layers.contains("leaks")) {
                DROPPED_AT_EXIT.lock().unwrap().push(Owned(value));
                // Registered after the layer's report and the driver's clean-up, it runs first.
                assert_eq!(atexit(drop_latest), 0);
            }
            // SAFETY: the box is freed only at exit, when every test has ended.
            unsafe { &*value }
        })
    }
}

struct Owned(*mut dyn Send);

// SAFETY: what it points to is `Send`.
unsafe impl Send for Owned {}

static DROPPED_AT_EXIT: Mutex<Vec<Owned>> = Mutex::new(Vec::new());

unsafe extern "C" {
    safe fn atexit(function: extern "C" fn()) -> i32;
}

extern "C" fn drop_latest() {
    let Owned(value) = DROPPED_AT_EXIT.lock().unwrap().pop().expect("one for each registration");
    // SAFETY: it came from `Box::into_raw`, and no test is left to use it.
    drop(unsafe { Box::from_raw(value) });
}
