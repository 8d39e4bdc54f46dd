//! The future that owns a value while a command uses it.

use std::fmt;
use std::mem::ManuallyDrop;
use std::pin::Pin;
use std::ptr::NonNull;
use std::task::{self, Poll, ready};

use futures_core::FusedFuture;

use super::TransferError;
use crate::schedule::Schedule;
use crate::{Error, ErrorKind, Event, Result, core};

/// A command that has been enqueued, and the host memory that it uses. Awaiting it gives the memory
/// back.
///
/// The command runs whether or not this is polled. Dropping it does not wait: the memory is dropped
/// when the device is done with it, on the callback thread if need be. Forgetting it leaks the
/// memory.
///
/// ```
/// use ocl_dyn::{Buffer, Context, Queue};
///
/// let context = Context::builder().build()?;
/// let queue = Queue::new(&context, context.devices()[0], None)?;
/// let buffer = Buffer::<u32>::builder().queue(queue).len(4).build()?;
///
/// futures::executor::block_on(async {
///     let data = buffer.cmd().offset(1).write_async(vec![1, 2, 3])?.await?;
///     assert_eq!(buffer.read_async(data)?.await?, [0, 1, 2]);
///     Ok::<(), ocl_dyn::Error>(())
/// })?;
/// # Ok::<(), ocl_dyn::Error>(())
/// ```
///
/// Borrowed memory is refused, since forgetting the future would end the borrow too early:
///
/// ```compile_fail,E0521
/// fn read(buffer: &ocl_dyn::Buffer<f32>, data: &mut [f32]) {
///     std::mem::forget(buffer.read_async(data));
/// }
/// ```
pub struct InFlight<T: Send + 'static> {
    event: Event,
    /// `None` once the future has given its result.
    value: Option<Parked<T>>,
}

/// A value that stays at its address, with no reference to it, so pointers into it remain valid.
struct Parked<T>(NonNull<T>);

// SAFETY: this owns the value, as a box does.
unsafe impl<T: Send> Send for Parked<T> {}
// SAFETY: a shared reference gives no access to the value.
unsafe impl<T> Sync for Parked<T> {}

impl<T> Parked<T> {
    fn into_inner(self) -> T {
        // SAFETY: the pointer is that of a box, which `drop` will not free again.
        *unsafe { Box::from_raw(ManuallyDrop::new(self).0.as_ptr()) }
    }
}

impl<T> Drop for Parked<T> {
    fn drop(&mut self) {
        // SAFETY: the pointer is that of a box, which this owns.
        drop(unsafe { Box::from_raw(self.0.as_ptr()) });
    }
}

impl<T: Send + 'static> InFlight<T> {
    /// Enqueues `command`, which is called `what` in errors, and keeps `value` until it has ended.
    ///
    /// The value is neither moved, used nor dropped until then, so whatever `command` borrows from
    /// it may go to the driver. When `command` gives an error, the driver must be done with it.
    pub(crate) fn start(
        what: &str,
        schedule: Schedule<'_>,
        value: T,
        command: impl FnOnce(core::Submission<'_>, &mut T) -> Result<core::Event>,
    ) -> std::result::Result<Self, TransferError<T>> {
        // A panic leaks the value, since the driver may have it by then.
        let mut place = NonNull::from(Box::leak(Box::new(value)));
        let event = schedule.submission(what).and_then(|on| {
            // SAFETY: this is the only reference to the new box.
            command(on.with_event(true), unsafe { place.as_mut() })
        });
        match event {
            Ok(event) => {
                let started = Self { event: event.clone().into(), value: Some(Parked(place)) };
                schedule.event.receive(event);
                // An error here comes again, to whoever waits.
                let _ = started.event.set_going();
                Ok(started)
            }
            Err(error) => Err(TransferError::new(error, Some(Parked(place).into_inner()))),
        }
    }

    /// The command's event, for wait lists and profiling.
    pub fn event(&self) -> &Event {
        &self.event
    }

    /// Blocks until the command has ended, and gives what awaiting would.
    pub fn wait(mut self) -> std::result::Result<T, TransferError<T>> {
        let wait = || match self.event.wait_for() {
            Err(error)
                if !matches!(error.kind(), ErrorKind::CommandFailed | ErrorKind::KernelFault) =>
            {
                Err(error)
            }
            outcome => Ok(outcome),
        };
        let end = wait().or_else(|_| wait());
        self.finish(end)
    }

    /// The outer error of `end` means that the command may still run.
    fn finish(
        &mut self,
        end: core::Result<core::Result<()>>,
    ) -> std::result::Result<T, TransferError<T>> {
        let Some(value) = self.value.take() else {
            let error = Error::invalid("InFlight", "it has given its result already");
            return Err(TransferError::new(error, None));
        };
        match end {
            Ok(Ok(())) => Ok(value.into_inner()),
            Ok(Err(failure)) => Err(TransferError::new(failure, Some(value.into_inner()))),
            Err(error) => {
                self.event.drop_when_ended(value);
                Err(TransferError::new(error, None))
            }
        }
    }
}

impl<T: Send + 'static> Future for InFlight<T> {
    type Output = std::result::Result<T, TransferError<T>>;

    fn poll(self: Pin<&mut Self>, task: &mut task::Context<'_>) -> Poll<Self::Output> {
        let this = self.get_mut();
        let event = this.event.as_core_mut();
        let end = match ready!(event.poll_end(task)) {
            // The caller's memory is worth a second try.
            Err(_) => ready!(event.poll_end(task)),
            end => end,
        };
        Poll::Ready(this.finish(end))
    }
}

impl<T: Send + 'static> FusedFuture for InFlight<T> {
    fn is_terminated(&self) -> bool {
        self.value.is_none()
    }
}

impl<T: Send + 'static> Unpin for InFlight<T> {}

impl<T: Send + 'static> Drop for InFlight<T> {
    fn drop(&mut self) {
        if let Some(value) = self.value.take() {
            self.event.drop_when_ended(value);
        }
    }
}

impl<T: Send + 'static> fmt::Debug for InFlight<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("InFlight").field("event", &self.event).finish_non_exhaustive()
    }
}
