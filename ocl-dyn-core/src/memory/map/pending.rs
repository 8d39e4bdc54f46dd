//! A map that the host may not use yet.

use std::ffi::c_void;
use std::pin::Pin;
use std::sync::Arc;
use std::task::{self, Poll, ready};
use std::{fmt, ptr};

use super::lease::Lease;
use super::{MapMode, Mapping, Rows, Target};
use crate::base::{Error, OclPrm, Result};
use crate::device::handle::Raw;
use crate::order::enqueue::{Call, MapClaim};
use crate::order::{Event, Submission};

/// A map that has been enqueued. [Waiting](Self::wait) for it or awaiting it gives the memory.
///
/// Conflicting commands are errors from now on. Dropping it enqueues the unmap and does not wait;
/// the bytes of a [discarding](MapMode::Discard) map then become zeros.
#[must_use = "dropping it unmaps the memory"]
pub struct PendingMap<T: OclPrm> {
    event: Event,
    /// `None` once the result has been given.
    mapping: Option<Mapping<T>>,
}

impl<T: OclPrm> PendingMap<T> {
    /// Enqueues the map that `issue` makes, which is called `what` in errors.
    ///
    /// # Safety
    /// `issue` maps the bytes of `target`, which are those of `claim`, and says where they will lie.
    /// A row is whole elements `T`. The claim is for writing unless `mode` is `Read`.
    pub(crate) unsafe fn enqueue(
        on: Submission<'_>,
        what: &'static str,
        claim: MapClaim,
        mode: MapMode,
        target: impl Target + 'static,
        mut issue: impl FnMut(&mut Call<'_>) -> Result<(*mut c_void, Rows)>,
    ) -> Result<Self> {
        let (mut start, mut rows) = (ptr::null_mut(), Rows::one(0));
        let event = on.enqueue_mapping(what, &claim, |call| {
            (start, rows) = issue(call)?;
            Ok(())
        })?;
        let lease =
            Lease::new(claim, Arc::new(target), Raw(start), mode, on.queue(), event.clone());
        if !start.cast::<T>().is_aligned() {
            let problem = format!(
                "the driver mapped it at {start:p}, and its elements are aligned to {} bytes; \
                 read or write it instead",
                align_of::<T>()
            );
            return Err(Error::unsupported(what, problem));
        }
        if !rows.are_usable(align_of::<T>()) {
            let problem = format!("pitches of {:?} for rows of {} bytes", rows.pitches, rows.bytes);
            return Err(Error::bad_answer(what, problem));
        }
        // SAFETY: the rows were just checked, and `finish` alone hands the mapping out.
        Ok(Self { event, mapping: Some(unsafe { Mapping::new(lease, rows) }) })
    }

    /// The map's event.
    pub fn event(&self) -> &Event {
        &self.event
    }

    /// Has a discarding map start from arbitrary bytes, to save zeroing them.
    ///
    /// # Safety
    /// The host writes each element before anything reads it.
    pub unsafe fn without_zeroing(mut self) -> Self {
        self.mapping.iter_mut().for_each(|mapping| mapping.lease.is_stale = false);
        self
    }

    /// Blocks until the memory is there.
    pub fn wait(mut self) -> Result<Mapping<T>> {
        self.finish(self.event.wait_for())
    }

    fn finish(&mut self, outcome: Result<()>) -> Result<Mapping<T>> {
        let given = || Error::invalid("a map", "it has given its result already");
        let mut mapping = self.mapping.take().ok_or_else(given)?;
        outcome?;
        mapping.arrive();
        Ok(mapping)
    }
}

impl<T: OclPrm> Future for PendingMap<T> {
    type Output = Result<Mapping<T>>;

    fn poll(self: Pin<&mut Self>, task: &mut task::Context<'_>) -> Poll<Self::Output> {
        let this = self.get_mut();
        let outcome = ready!(Pin::new(&mut this.event).poll(task));
        Poll::Ready(this.finish(outcome))
    }
}

impl<T: OclPrm> Drop for PendingMap<T> {
    fn drop(&mut self) {
        let needs_host = |it: &mut Mapping<T>| it.lease.is_stale && !it.lease.target.zeroes_early();
        let Some(mut mapping) = self.mapping.take_if(needs_host) else { return };
        let is_gated = mapping.queue().as_context().releases().is_gated();
        let mut zero = move |outcome: Result<()>| {
            if outcome.is_ok() {
                mapping.arrive();
            }
        };
        // Behind a user event, waiting might never end.
        if is_gated { drop(self.event.on_complete(zero)) } else { zero(self.event.wait_for()) }
    }
}

impl<T: OclPrm> Unpin for PendingMap<T> {}

impl<T: OclPrm> fmt::Debug for PendingMap<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("PendingMap").field("event", &self.event).finish_non_exhaustive()
    }
}
