//! What layers keep for each thread. Nothing here has a destructor, since a loader may unload the
//! library before a thread ends.

use std::cell::Cell;
use std::thread::LocalKey;

/// The reach of the program's own calls.
pub(super) const EVERY_LAYER: usize = usize::MAX;

thread_local! {
    static REACH: Cell<usize> = const { Cell::new(EVERY_LAYER) };
}

/// How many layers, counted from the driver, see a call that this thread makes now.
pub(super) fn reach() -> usize {
    REACH.get()
}

pub(super) fn with_reach<T>(layers: usize, work: impl FnOnce() -> T) -> T {
    with_value(&REACH, layers, work)
}

/// Gives `key` a value while `work` runs.
pub fn with_value<V: Copy, T>(
    key: &'static LocalKey<Cell<V>>,
    value: V,
    work: impl FnOnce() -> T,
) -> T {
    struct Restore<V: Copy + 'static>(&'static LocalKey<Cell<V>>, V);

    impl<V: Copy> Drop for Restore<V> {
        fn drop(&mut self) {
            self.0.set(self.1);
        }
    }

    let _restore = Restore(key, key.replace(value));
    work()
}
