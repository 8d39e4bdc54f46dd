//! The layers' lock, which never waits for a thread that is gone.

use ocl_dyn_sys::loading::threads_are_gone;
use parking_lot::MutexGuard;

#[derive(Debug, Default)]
pub(crate) struct Mutex<T>(parking_lot::Mutex<T>);

impl<T> Mutex<T> {
    pub fn new(value: T) -> Self {
        Self(parking_lot::Mutex::new(value))
    }

    /// Panics if the holder was ended in the middle of a change. That ends the hook, not the process.
    pub fn lock(&self) -> MutexGuard<'_, T> {
        self.0.try_lock().unwrap_or_else(|| {
            assert!(
                !threads_are_gone(),
                "a thread was ended inside this layer, whose report is lost"
            );
            self.0.lock()
        })
    }
}
