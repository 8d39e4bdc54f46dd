//! A map as a future.

use std::fmt;
use std::pin::Pin;
use std::task::{self, Poll};

use crate::core::{self, Mapping, PendingMap, Submission};
use crate::schedule::Schedule;
use crate::{Event, OclPrm, Result};

/// A map that has been enqueued. Awaiting it gives the guard `G` of elements `T`.
///
/// The map runs whether or not this is polled, and conflicting commands are errors from now on.
/// Dropping it enqueues the unmap and does not wait; the elements of a discarding map then become
/// zeros. Forgetting it leaves the memory mapped for ever.
///
/// ```
/// use ocl_dyn::{Buffer, Context, Queue};
///
/// let context = Context::builder().build()?;
/// let queue = Queue::new(&context, context.devices()[0], None)?;
/// let buffer = Buffer::<u32>::builder().queue(queue).len(3).build()?;
///
/// futures::executor::block_on(async {
///     buffer.map_discard_async(1..)?.await?.copy_from_slice(&[1, 2]);
///     assert_eq!(*buffer.map_read_async(..)?.await?, [0, 1, 2]);
///     Ok::<(), ocl_dyn::Error>(())
/// })?;
/// # Ok::<(), ocl_dyn::Error>(())
/// ```
#[must_use = "dropping it unmaps the memory"]
pub struct MapFuture<T: OclPrm, G> {
    pending: PendingMap<T>,
    event: Event,
    wrap: Box<dyn Fn(Mapping<T>) -> G + Send + Sync>,
}

impl<T: OclPrm, G> MapFuture<T, G> {
    /// Enqueues `map`, which is called `what` in errors. `wrap` makes its guard.
    pub(crate) fn start(
        what: &str,
        schedule: Schedule<'_>,
        map: impl FnOnce(Submission<'_>) -> core::Result<PendingMap<T>>,
        wrap: impl Fn(Mapping<T>) -> G + Send + Sync + 'static,
    ) -> Result<Self> {
        let pending = map(schedule.submission(what)?)?;
        let event = pending.event().clone();
        schedule.event.receive(event.clone());
        // An error here comes again, to whoever waits.
        let _ = event.set_going();
        Ok(Self { pending, event: event.into(), wrap: Box::new(wrap) })
    }

    /// The map's event, for wait lists and profiling.
    pub fn event(&self) -> &Event {
        &self.event
    }

    /// Blocks until the memory is there, and gives what awaiting would.
    pub fn wait(self) -> Result<G> {
        Ok((self.wrap)(self.pending.wait()?))
    }
}

impl<T: OclPrm, G> Future for MapFuture<T, G> {
    type Output = Result<G>;

    fn poll(self: Pin<&mut Self>, task: &mut task::Context<'_>) -> Poll<Result<G>> {
        let this = self.get_mut();
        Pin::new(&mut this.pending).poll(task).map(|mapping| Ok((this.wrap)(mapping?)))
    }
}

impl<T: OclPrm, G> fmt::Debug for MapFuture<T, G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("MapFuture").field("event", &self.event).finish_non_exhaustive()
    }
}
