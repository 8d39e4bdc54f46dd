//! Faults in how drivers flush queues and report events.

use super::driver::Driver;
use crate::device::Context;

impl Context {
    /// Whether `clFlush` runs the queue to its end on the calling thread, and so never returns while
    /// a command waits on an unset user event. Such a driver also runs the commands of other queues
    /// that a command waits on, so they need no flush.
    pub(crate) fn flush_blocks(&self) -> bool {
        self.driver() == Driver::Oclgrind
    }

    /// Whether releasing an out-of-order queue with work pending hangs one of the driver's threads
    /// for good. So does a release just after that work has ended, while the thread lets go of it.
    pub(crate) fn must_finish_before_release(&self) -> bool {
        self.driver() == Driver::IntelCpu
    }

    /// Whether a wait for a pending command of an out-of-order queue can deadlock while another
    /// thread waits for any command. Intel's CPU driver puts waiting threads to work, and may hand
    /// that wait to one that is in the middle of running the very queue.
    pub(crate) fn out_of_order_waits_deadlock(&self) -> bool {
        self.driver() == Driver::IntelCpu
    }

    /// Whether a command that fails ahead of its turn leaves a gap in an in-order queue, so that
    /// later commands overtake earlier ones. PoCL 3.1 and 7.1 follow only the queue's last command.
    /// 3.1 also frees such a command too soon, and never ends one whose wait list has just failed.
    pub(crate) fn failure_breaks_order(&self) -> bool {
        self.driver() == Driver::Pocl
    }

    /// Whether a command can be both failed and run, which aborts the process, if one of its
    /// dependencies fails just as another ends well. PoCL 3.1 and 7.1 do that.
    pub(crate) fn failure_races_completion(&self) -> bool {
        self.driver() == Driver::Pocl
    }

    /// Whether the driver can crash in an enqueue while another thread fails a user event.
    pub(crate) fn failure_breaks_enqueues(&self) -> bool {
        self.driver() == Driver::IntelCpu
    }

    /// Whether we must follow a failure through the wait lists ourselves. Intel's CPU driver passes
    /// none on within an in-order queue. It crashes after failing a command of an out-of-order
    /// queue, and when a second event of a command's wait list fails.
    pub(crate) fn mishandles_dependents(&self) -> bool {
        self.driver() == Driver::IntelCpu
    }

    /// Whether the driver locks a command's event again after failing it, and so after freeing it
    /// if nobody else has a reference. PoCL 3.1 does, and 7.1 does not.
    pub(crate) fn frees_failing_commands(&self) -> bool {
        self.driver() == Driver::Pocl && self.driver_release()[0] < 7
    }

    /// Whether `clFinish` waits only for the commands that have not been flushed, as in rusticl 22.
    /// A marker stands in for it, in a flush of its own: the commands of one flush may report their
    /// ends in any order.
    pub(crate) fn finish_skips_flushed(&self) -> bool {
        self.driver() == Driver::Rusticl
    }

    /// Whether the driver keeps a core busy during every command once one has had a callback, so that
    /// asking about a command now and then is far cheaper.
    pub(crate) fn callbacks_spin(&self) -> bool {
        self.driver() == Driver::Nvidia
    }

    /// Whether later calls on a queue return the status that a user event was failed with, as if it
    /// were their own. A user's -5 would then read as `CL_OUT_OF_RESOURCES`.
    pub(crate) fn echoes_user_statuses(&self) -> bool {
        self.driver() == Driver::Nvidia
    }
}
