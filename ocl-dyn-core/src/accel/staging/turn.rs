//! Fitting a staged transfer among the other commands.

use super::route::Route;
use super::trial::Way;
use crate::base::Result;
use crate::memory::transfer::{Direction, Issue, Transfer};
use crate::order::enqueue::{Call, ExclusiveClaim, issue};
use crate::order::event::Progress;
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
    /// Stages `transfer`, before which no held command stands. If something before it has failed, or there
    /// is no ring, this does nothing and returns false. The ordinary way then knows what to do.
    ///
    /// # Safety
    /// The host memory may be used in the transfer's direction until this returns.
    pub(super) unsafe fn carry_in_turn(
        &self,
        on: Submission<'_>,
        transfer: &Transfer<'_>,
        issue: &Issue,
        way: Way,
        carrier: Carrier,
    ) -> Result<bool> {
        if !matches!(wait_for_earlier(on, transfer, carrier), Ok(true)) {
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
}

/// Waits until the queue would have begun `transfer`, and tells whether all before it went well.
fn wait_for_earlier(on: Submission<'_>, transfer: &Transfer<'_>, carrier: Carrier) -> Result<bool> {
    let view = transfer.access.view();
    view.suspects().request()?;
    let mut earlier = view.pending(transfer.access.effect())?;
    // What only C code can end is left to the driver.
    if earlier.iter().any(Event::may_stall) {
        return Ok(false);
    }
    earlier.extend(on.waits().iter().filter(|event| event.is_valid()).cloned());
    earlier.push(Submission::on(on.queue()).with_event(true).enqueue_now(
        transfer.label,
        [],
        stand_in,
    )?);
    earlier.iter().try_for_each(Event::set_going)?;
    for event in &earlier {
        // A wait in the driver may keep a core busy for as long as a kernel runs.
        if carrier == Carrier::Worker {
            queue::poll_while(|| matches!(event.progress(), Ok(Progress::Pending)));
        }
        if !matches!(event.wait_quietly()?, Progress::Done) {
            return Ok(false);
        }
    }
    is_sound(transfer, on.waits())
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
