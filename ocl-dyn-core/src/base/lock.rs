//! The locks that a thread may hold several of. Debug builds check the order that they are taken in.
//!
//! The library's other locks each guard one small structure, and none of these is taken under them.

use std::ops::{Deref, DerefMut};

use parking_lot::{Condvar, Mutex, MutexGuard};

/// A kernel's arguments. A caller may hold those of several kernels.
pub(crate) const KERNEL: usize = 0;
/// The graph of held commands.
pub(crate) const HELD: usize = 1;
/// The history of an allocation. Several are taken in the order of their addresses.
pub(crate) const HISTORY: usize = 2;
/// The tail of one queue.
pub(crate) const QUEUE: usize = 3;
/// The private kernels of a sequence or of held launches.
pub(crate) const LAUNCHES: usize = 4;

/// A mutex that is never taken while one of a higher `RANK` is held.
#[derive(Default)]
pub(crate) struct Ranked<T, const RANK: usize>(Mutex<T>);

pub(crate) struct Guard<'a, T, const RANK: usize> {
    guard: MutexGuard<'a, T>,
    #[cfg(debug_assertions)]
    _taken: order::Taken,
}

impl<T, const RANK: usize> Ranked<T, RANK> {
    pub(crate) const fn new(value: T) -> Self {
        Self(Mutex::new(value))
    }

    #[inline(always)]
    #[cfg_attr(debug_assertions, track_caller)]
    pub(crate) fn lock(&self) -> Guard<'_, T, RANK> {
        Guard {
            #[cfg(debug_assertions)]
            _taken: order::Taken::new(RANK, std::ptr::from_ref(self).addr()),
            guard: self.0.lock(),
        }
    }
}

impl<T, const RANK: usize> Guard<'_, T, RANK> {
    /// Sleeps on `signal`, without the lock, for as long as `condition` holds.
    pub(crate) fn wait_while(&mut self, signal: &Condvar, condition: impl FnMut(&mut T) -> bool) {
        signal.wait_while(&mut self.guard, condition);
    }
}

impl<T, const RANK: usize> Deref for Guard<'_, T, RANK> {
    type Target = T;

    #[inline(always)]
    fn deref(&self) -> &T {
        &self.guard
    }
}

impl<T, const RANK: usize> DerefMut for Guard<'_, T, RANK> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut T {
        &mut self.guard
    }
}

#[cfg(debug_assertions)]
mod order {
    use std::cell::Cell;

    use super::{HISTORY, KERNEL, LAUNCHES};

    thread_local! {
        /// For each rank: how many locks this thread holds, and the address of the latest.
        static TAKEN: [Cell<(usize, usize)>; LAUNCHES + 1] =
            const { [const { Cell::new((0, 0)) }; LAUNCHES + 1] };
    }

    pub(super) struct Taken(usize);

    impl Taken {
        #[track_caller]
        pub(super) fn new(rank: usize, address: usize) -> Self {
            let taken = TAKEN.with(|taken| taken.each_ref().map(Cell::get));
            let (count, latest) = taken[rank];
            let may_join = count == 0 || rank == KERNEL || (rank == HISTORY && latest < address);
            assert!(
                may_join && taken[rank + 1..].iter().all(|&(count, _)| count == 0),
                "a lock of rank {rank} is taken out of order; each rank has {:?} locked",
                taken.map(|(count, _)| count),
            );
            TAKEN.with(|taken| taken[rank].set((count + 1, address)));
            Self(rank)
        }
    }

    impl Drop for Taken {
        fn drop(&mut self) {
            TAKEN.with(|taken| taken[self.0].update(|(count, latest)| (count - 1, latest)));
        }
    }
}

#[cfg(all(test, debug_assertions))]
mod tests {
    use std::panic::{AssertUnwindSafe, catch_unwind};

    use super::*;

    #[test]
    fn only_the_written_order_passes() {
        let histories = [const { Ranked::<(), HISTORY>::new(()) }; 2];
        let queues = [const { Ranked::<(), QUEUE>::new(()) }; 2];
        let passes = |take: &dyn Fn()| catch_unwind(AssertUnwindSafe(take)).is_ok();
        assert!(!passes(&|| drop((queues[0].lock(), histories[0].lock()))));
        assert!(!passes(&|| drop((histories[1].lock(), histories[0].lock()))));
        assert!(!passes(&|| drop((queues[0].lock(), queues[1].lock()))));
        assert!(passes(&|| drop((histories[0].lock(), histories[1].lock(), queues[0].lock()))));
    }
}
