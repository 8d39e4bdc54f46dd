//! A map that the host may not use yet.

use std::fmt;
use std::pin::Pin;
use std::sync::Arc;
use std::task::{self, Poll, ready};

use parking_lot::Mutex;

use super::lease::Lease;
use super::{MapMode, Mapping, Rows, Target};
use crate::base::{Error, MapFlags, OclPrm, Result};
use crate::device::handle::Raw;
use crate::order::enqueue::{Label, MapClaim};
use crate::order::event::{Progress, Thread};
use crate::order::{Event, Submission};

/// A map that has been enqueued. [Waiting](Self::wait) for it or awaiting it gives the memory.
///
/// Conflicting commands are errors from now on. Dropping it enqueues the unmap and does not wait;
/// the bytes of a [discarding](MapMode::Discard) map then become zeros.
#[must_use = "dropping it unmaps the memory"]
pub struct PendingMap<T: OclPrm> {
    event: Event,
    what: &'static str,
    stage: Arc<Mutex<Stage>>,
    /// `None` once the result has been given.
    mapping: Option<Mapping<T>>,
}

/// What a map's command and its owner know of each other.
#[derive(Clone, Copy)]
enum Stage {
    Held,
    /// Nobody wants the memory any more, so the command only does what the map and its unmap would.
    Abandoned {
        zeroes: bool,
    },
    Mapped(Raw, Rows),
}

impl<T: OclPrm> PendingMap<T> {
    /// Enqueues the map of `target`.
    ///
    /// # Safety
    /// The bytes of `target` are those of `claim`, and each of their rows is whole elements `T`. The
    /// claim is for writing unless `mode` is `Read`, and `flags` are those of `mode`.
    pub(crate) unsafe fn enqueue(
        on: Submission<'_>,
        label: Label,
        claim: MapClaim,
        (mode, flags): (MapMode, MapFlags),
        target: impl Target + 'static,
    ) -> Result<Self> {
        let (target, stage) = (Arc::new(target), Arc::new(Mutex::new(Stage::Held)));
        let (mapped, shared) = (target.clone(), stage.clone());
        let event = on.enqueue_mapping(label, &claim, move |call| match &mut *shared.lock() {
            Stage::Abandoned { zeroes: true } => mapped.zero(call),
            Stage::Abandoned { zeroes: false } => call.marker(),
            stage => mapped
                .map(call, flags)
                .map(|(start, rows)| *stage = Stage::Mapped(Raw(start), rows)),
        })?;
        let lease = Lease::new(claim, target, mode, on.queue(), event.clone());
        // SAFETY: `finish` alone hands the mapping out.
        let mapping = Some(unsafe { Mapping::new(lease) });
        let mut pending = Self { event, what: label.0, stage, mapping };
        pending.locate(false).map(|()| pending)
    }

    /// Tells the mapping where its bytes lie, if the driver has said. If it has not, `abandon` sees to
    /// it that they are never mapped.
    fn locate(&mut self, abandon: bool) -> Result<()> {
        let (Some(mapping), mut stage) = (&mut self.mapping, self.stage.lock()) else {
            return Ok(());
        };
        let Stage::Mapped(start, rows) = *stage else {
            if abandon {
                *stage = Stage::Abandoned { zeroes: mapping.lease.is_stale };
            }
            return Ok(());
        };
        (mapping.lease.start, mapping.rows) = (start, rows);
        if !start.0.cast::<T>().is_aligned() {
            let problem = format!(
                "the driver mapped it at {:p}, and its elements are aligned to {} bytes; \
                 read or write it instead",
                start.0,
                align_of::<T>()
            );
            return Err(Error::unsupported(self.what, problem));
        }
        if !rows.are_usable(align_of::<T>()) {
            let problem = format!("pitches of {:?} for rows of {} bytes", rows.pitches, rows.bytes);
            return Err(Error::bad_answer(self.what, problem));
        }
        Ok(())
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
        let located = self.locate(true);
        let mut mapping = self.mapping.take().ok_or_else(given)?;
        outcome.and(located)?;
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
        let is_usable = self.locate(true).is_ok();
        let needs_host = |Mapping { lease, .. }: &mut Mapping<T>| {
            is_usable && !lease.start.0.is_null() && lease.is_stale && !lease.target.zeroes_early()
        };
        let Some(mut mapping) = self.mapping.take_if(needs_host) else { return };
        if self.event.may_stall() {
            let _ = self.event.set_going();
            let _ = self.event.on_end(Thread::Callbacks, move |ended| {
                if let Ok(Progress::Done) = ended {
                    mapping.arrive();
                }
            });
        } else if let Ok(Progress::Done) = self.event.wait_quietly() {
            mapping.arrive();
        }
    }
}

impl<T: OclPrm> Unpin for PendingMap<T> {}

impl<T: OclPrm> fmt::Debug for PendingMap<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("PendingMap").field("event", &self.event).finish_non_exhaustive()
    }
}
