//! Fitting a staged transfer among the other commands.

use std::sync::Arc;

use super::route::Route;
use super::trial::Way;
use crate::base::Result;
use crate::memory::transfer::{Direction, Issue, Transfer};
use crate::order::enqueue::{Call, ExclusiveClaim, issue};
use crate::order::event::Progress;
use crate::order::held::Due;
use crate::order::reports::Suspects;
use crate::order::{Event, Submission, queue};

/// Whose thread makes a transfer.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Carrier {
    Caller,
    /// The command is held, and has its turn.
    Worker,
}

impl Route {
    /// Stages `transfer` after the [`earlier`] commands. If one of those has failed, or there is no ring,
    /// this does nothing and returns false. The ordinary way then knows what to do.
    ///
    /// # Safety
    /// The host memory may be used in the transfer's direction until this returns.
    pub(super) unsafe fn carry_after(
        &self,
        earlier: &[Event],
        transfer: &Transfer<'_>,
        issue: &Issue,
        way: Way,
        carrier: Carrier,
    ) -> Result<bool> {
        let is_done = |event: &Event| matches!(event.wait_quietly(), Ok(Progress::Done));
        if !(earlier.iter().all(is_done) && matches!(is_sound(transfer, earlier), Ok(true))) {
            return Ok(false);
        }
        let claim =
            ExclusiveClaim::new(transfer.label.0, transfer.access, carrier == Carrier::Caller)?;
        // SAFETY: the caller's promise.
        let is_done = is_sound(transfer, &[])? && unsafe { self.carry(transfer, issue, way) }?;
        if is_done {
            claim.fulfil();
        }
        Ok(is_done)
    }

    /// Has a worker stage the transfer that `of` makes of `due`, or else leaves that to the driver.
    ///
    /// # Safety
    /// The host memory may be used in the transfer's direction until the command has ended.
    pub(super) unsafe fn detour(
        self: Arc<Self>,
        due: Due,
        of: impl Fn(&Due) -> Option<Transfer<'_>> + Send + 'static,
        issue: Arc<Issue>,
    ) {
        // An exit waits for detours, so none begins then, and none goes on waiting.
        if queue::is_exiting() {
            return;
        }
        self.workers.clone().run(move || {
            let Some(transfer) = of(&due) else { return };
            let way = self.choose(&transfer);
            if way == Way::Direct {
                return;
            }
            let Ok(Some(earlier)) = earlier(due.submission(), &transfer) else { return };
            let (watched, workers) = (earlier.clone(), self.workers.clone());
            let is_pending =
                |all: &[Event]| all.iter().any(|it| matches!(it.progress(), Ok(Progress::Pending)));
            workers.go_on_after(
                move || is_pending(&watched) && !queue::is_exiting(),
                move || {
                    let Some(transfer) = of(&due).filter(|_| !is_pending(&earlier)) else { return };
                    // SAFETY: the caller's promise, since the command ends only with `due`.
                    match unsafe {
                        self.carry_after(&earlier, &transfer, &*issue, way, Carrier::Worker)
                    } {
                        Ok(false) => {}
                        done => due.finish(done.map(drop)),
                    }
                },
            );
        });
    }
}

/// The events that end when the queue would begin `transfer`, before which no held command stands. There
/// are none if only C code can end them.
pub(super) fn earlier(on: Submission<'_>, transfer: &Transfer<'_>) -> Result<Option<Vec<Event>>> {
    let view = transfer.access.view();
    view.suspects().request()?;
    let mut earlier = view.pending(transfer.access.effect())?;
    earlier.extend(on.waits().iter().filter(|event| event.is_valid()).cloned());
    if on.queue().raw_queue().may_stall()
        || earlier.iter().any(|it| it.may_stall() && !it.has_ended())
    {
        return Ok(None);
    }
    let on = Submission::on(on.queue()).with_event(true);
    earlier.push(on.enqueue_now(transfer.label, [], stand_in)?);
    earlier.iter().try_for_each(Event::set_going)?;
    Ok(Some(earlier))
}

/// A command that waits for what a transfer would wait for on its queue.
fn stand_in(call: &mut Call<'_>) -> Result<()> {
    if call.raw_queue().is_in_order() {
        return call.marker();
    }
    // A marker would wait for every earlier command, and this waits only for barriers.
    let scratch = call.scratch(&[0u8; 2])?;
    // SAFETY: the driver keeps the buffer while the command needs it, and it has both bytes.
    unsafe { issue!(call, clEnqueueCopyBuffer(scratch.as_ptr(), scratch.as_ptr(), 0, 1, 1)) }
}

/// Whether no untold failure or fault lies in what `transfer` reads or in `waits`, which have ended.
fn is_sound(transfer: &Transfer<'_>, waits: &[Event]) -> Result<bool> {
    let (view, reads) = (transfer.access.view(), transfer.direction == Direction::Read);
    let mut suspects = if reads { view.suspects() } else { Suspects::default() };
    waits.iter().filter_map(Event::suspects).for_each(|it| suspects.add(it));
    suspects.wait()?;
    suspects.forget_cleared();
    Ok(suspects.is_empty() && !view.is_spoiled())
}
