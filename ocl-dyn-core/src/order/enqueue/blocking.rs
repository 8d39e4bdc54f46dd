//! A transfer that blocks in the driver, with no lock held. A claim stands for it meanwhile.

use super::history::{History, Retired, Source};
use super::order::Issue;
use super::{Access, Call, Submission};
use crate::base::Result;
use crate::base::ffi::cl_event;
use crate::base::lock::{Guard, HISTORY};
use crate::order::Event;

/// The locked history of `access`, if a blocking call has nothing to wait for or to prepare.
#[inline]
pub(super) fn unhindered<'a>(
    on: Submission<'_>,
    access: Access<'a>,
) -> Option<Guard<'a, History, HISTORY>> {
    let (queue, allocation) = (on.queue.raw_queue(), &access.view.allocation);
    let is_plain = on.waits.is_empty()
        && on.queue.is_ordered()
        && queue.is_in_order()
        && !queue.may_stall()
        && !queue.holds_commands()
        && !access.is_held()
        && allocation.context == *queue.context();
    let history = is_plain.then(|| allocation.history.lock())?;
    history.is_only_of(queue, access.range()).then_some(history)
}

/// Makes the call. `memory` is its memory, unless that is not tracked, and `waits` have ended. The
/// result is that of the call, beside its event.
pub(super) fn issue(
    on: Submission<'_>,
    memory: Option<(Access<'_>, Guard<'_, History, HISTORY>)>,
    waits: &[cl_event],
    shared: bool,
    retired: &mut Retired,
    issue: Issue<'_>,
) -> (Result<()>, Event) {
    let queue = on.queue.raw_queue();
    let claimed = memory.map(|(access, mut history)| {
        // No command may pass a write that stands in for the zeroing of new memory.
        let own = history.zeroer.is_none().then(|| queue.id());
        let id = history.claims.begin_transfer(access, own);
        (access, id, history.zeroer.take())
    });

    // A blocking write may return before the device has the data, so it needs a record.
    let writes = claimed.as_ref().is_some_and(|(access, ..)| access.writes());
    let mut call = Call::new(queue, waits, on.wants_event || (shared && writes)).blocking();
    let result = call.run(&mut |call| issue(call));
    let event = call.into_event();

    if let Some((access, id, zeroer)) = claimed {
        let allocation = &access.view.allocation;
        let mut history = allocation.history.lock();
        if writes {
            let source = match shared && event.is_valid() {
                true => Source::Event(event.clone()),
                false => Source::Epoch(queue.lock().open_epoch(queue)),
            };
            history.record(access, &source, retired);
        }
        if result.is_err() && zeroer.is_some() {
            history.zeroer = zeroer;
            queue.lock().restamp();
        }
        if result.is_ok() {
            history.note_write(access);
        }
        history.claims.end_transfer(id);
        allocation.transfer_ended.notify_all();
    }
    (result, event)
}
