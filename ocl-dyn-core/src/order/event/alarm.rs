//! A condition variable for one waiting thread, whose timed waits end on time.
//!
//! On Windows, those of `parking_lot` end at the next tick of the system's clock, up to 15.6 ms late.
//! Where the driver has no usable callback, that would allow 64 awaits a second.

#[cfg(not(windows))]
pub(super) use parking_lot::Condvar as Alarm;
#[cfg(windows)]
pub(super) use windows::Alarm;

#[cfg(windows)]
mod windows {
    use std::os::windows::io::{AsRawHandle, HandleOrNull, OwnedHandle};
    use std::ptr::null;
    use std::sync::OnceLock;
    use std::time::Instant;

    use parking_lot::{Condvar, MutexGuard};
    use windows_sys::Win32::System::Threading::*;

    pub(crate) struct Alarm {
        /// An event and a timer of high resolution. Windows has had those timers since 2018.
        handles: OnceLock<Option<[OwnedHandle; 2]>>,
        /// Serves where there are none.
        coarse: Condvar,
    }

    impl Alarm {
        pub(crate) const fn new() -> Self {
            Self { handles: OnceLock::new(), coarse: Condvar::new() }
        }

        fn handles(&self) -> Option<&[OwnedHandle; 2]> {
            // SAFETY: each call gives a new handle, or null.
            let create = || unsafe {
                let own = |raw| OwnedHandle::try_from(HandleOrNull::from_raw_handle(raw)).ok();
                let precise = CREATE_WAITABLE_TIMER_HIGH_RESOLUTION;
                let event = own(CreateEventW(null(), 0, 0, null()))?;
                Some([
                    event,
                    own(CreateWaitableTimerExW(null(), null(), precise, TIMER_ALL_ACCESS))?,
                ])
            };
            self.handles.get_or_init(create).as_ref()
        }

        pub(crate) fn notify_one(&self) {
            if !self.coarse.notify_one()
                && let Some([event, _]) = self.handles()
            {
                // SAFETY: the event is open.
                unsafe { SetEvent(event.as_raw_handle()) };
            }
        }

        pub(crate) fn wait<T>(&self, guard: &mut MutexGuard<T>) {
            self.coarse.wait(guard);
        }

        /// It may also end early for a notification from before the call.
        pub(crate) fn wait_until<T>(&self, guard: &mut MutexGuard<T>, due: Instant) {
            // A negative time counts from now, in units of 100 ns.
            let after =
                -1 - (due.saturating_duration_since(Instant::now()).as_nanos() / 100) as i64;
            // SAFETY: the timer is open.
            let set = |[_, timer]: &[_; 2]| unsafe {
                SetWaitableTimer(*timer, &after, 0, None, null(), 0) != 0
            };
            let handles =
                self.handles().map(|both| both.each_ref().map(AsRawHandle::as_raw_handle));
            let Some(handles) = handles.filter(set) else {
                self.coarse.wait_until(guard, due);
                return;
            };
            // SAFETY: the list is two open handles.
            MutexGuard::unlocked(guard, || unsafe {
                WaitForMultipleObjects(2, handles.as_ptr(), 0, INFINITE)
            });
        }
    }
}

#[cfg(test)]
mod tests {
    use std::thread;
    use std::time::{Duration, Instant};

    use parking_lot::Mutex;

    use super::Alarm;

    /// A wait that follows the tick starts just after one, so even the shortest lasts until the next.
    #[test]
    fn short_waits_in_a_row_do_not_follow_the_tick() {
        let (alarm, lock) = (Alarm::new(), Mutex::new(()));
        let wait = |_| {
            let start = Instant::now();
            alarm.wait_until(&mut lock.lock(), start + Duration::from_micros(200));
            start.elapsed()
        };
        let mut times: Vec<_> = (0..100).map(wait).collect();
        times.sort();
        assert!(times[5] < Duration::from_millis(10), "{times:?}");
    }

    #[test]
    fn a_notification_ends_a_timed_wait() {
        let (alarm, lock) = (Alarm::new(), Mutex::new(()));
        let (mut guard, due) = (lock.lock(), Instant::now() + Duration::from_secs(60));
        thread::scope(|scope| {
            scope.spawn(|| _ = (lock.lock(), alarm.notify_one()));
            alarm.wait_until(&mut guard, due);
            drop(guard);
        });
        assert!(Instant::now() < due);
    }
}
