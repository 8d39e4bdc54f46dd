//! The exclusive use of memory by commands that are not in its history.

use super::history::Retired;
use super::waits::Waits;
use super::{Access, Zeroer};
use crate::base::Result;
use crate::order::failure::Moment;

/// Makes many commands count as one: no conflicting command is pending, and none is enqueued while
/// this lives. Others wait for it, so its holder must not wait for anything that they could hold up.
pub(crate) struct ExclusiveClaim<'a> {
    access: Access<'a>,
    id: Moment,
    /// Put back unless the holder has overwritten the memory.
    zeroer: Option<Zeroer>,
}

impl<'a> ExclusiveClaim<'a> {
    /// Waits for the conflicting commands and transfers. With `heeds_maps`, a conflicting map is an
    /// error; a held command has been checked already.
    pub(crate) fn new(what: &str, access: Access<'a>, heeds_maps: bool) -> Result<Self> {
        let allocation = &access.view.allocation;
        loop {
            let (mut waits, mut retired) = (Waits::default(), Retired::new());
            let mut history = allocation.lock_between_transfers(access);
            if heeds_maps {
                history.claims.check(what, access)?;
            }
            if history.zeroer.is_some() && !access.replaces_allocation() {
                drop(history);
                access.view.initialize()?;
                continue;
            }
            history.collect(access, None, true, &mut waits, &mut retired)?;
            if !waits.any_pending() {
                let (id, zeroer) =
                    (history.claims.begin_transfer(access, None), history.zeroer.take());
                return Ok(Self { access, id, zeroer });
            }
            drop(history);
            for event in waits.into_vec() {
                event.set_going()?;
                event.wait_for()?;
            }
        }
    }

    /// Ends the claim after all of its commands have ended well.
    pub(crate) fn fulfil(mut self) {
        self.zeroer = None;
        self.access.view.allocation.history.lock().note_write(self.access);
    }
}

impl Drop for ExclusiveClaim<'_> {
    fn drop(&mut self) {
        let allocation = &self.access.view.allocation;
        let mut history = allocation.history.lock();
        history.zeroer = history.zeroer.take().or(self.zeroer.take());
        history.claims.end_transfer(self.id);
        allocation.transfer_ended.notify_all();
    }
}
