//! Faults in how drivers flush queues and report events.

use std::path::Path;
use std::sync::LazyLock;
use std::time::Duration;

use super::driver::Driver;
use crate::base::{Error, ffi};
use crate::device::Context;

impl Context {
    /// Whether these times of a command are the constants that rusticl 22 gives for every one.
    pub(crate) fn made_up_times(&self, started: Duration, ended: Duration) -> bool {
        self.driver() == Driver::Rusticl && [started, ended] == [2, 3].map(Duration::from_nanos)
    }

    /// Whether `clFlush` runs the queue to its end on the calling thread. Such a driver also runs the
    /// commands of other queues that a command waits on, so they need no flush.
    pub(crate) fn flush_runs_commands(&self) -> bool {
        self.driver() == Driver::Oclgrind
    }

    /// Whether a command that waits on another queue's needs that queue flushed, as the specification
    /// says. NVIDIA's driver for Linux sends each command at once, unless it runs on top of Windows.
    pub(crate) fn needs_flush_for_other_queues(&self) -> bool {
        static IS_PLAIN_LINUX: LazyLock<bool> =
            LazyLock::new(|| cfg!(target_os = "linux") && !Path::new("/dev/dxg").exists());
        !(self.flush_runs_commands() || (self.driver() == Driver::Nvidia && *IS_PLAIN_LINUX))
    }

    /// Whether a command that fails spoils its whole context, so that no event is needed to learn of it.
    /// On NVIDIA an event adds a fifth to a launch and a wait, and asking for its status a tenth.
    pub(crate) fn fails_as_a_whole(&self) -> bool {
        self.driver() == Driver::Nvidia
    }

    /// Whether the driver must not be called from two threads at once.
    pub(crate) fn needs_one_thread(&self) -> bool {
        self.driver() == Driver::Oclgrind
    }

    /// Whether releasing an out-of-order queue with work pending hangs one of the driver's threads
    /// for good. So does a release just after that work has ended, while the thread lets go of it.
    pub(crate) fn must_finish_before_release(&self) -> bool {
        self.driver() == Driver::IntelCpu
    }

    /// Whether a wait for a command of an out-of-order queue, even a complete one, can deadlock while
    /// another thread waits for any command. Intel's CPU driver puts waiting threads to work, and may
    /// hand that wait to one that is in the middle of running the very queue.
    pub(crate) fn out_of_order_waits_deadlock(&self) -> bool {
        self.driver() == Driver::IntelCpu
    }

    /// Whether the driver passes over the events in a wait list that are of the command's own queue,
    /// and so runs the command after one of them has failed. ROCm's source does that.
    pub(crate) fn ignores_events_of_own_queue(&self) -> bool {
        self.driver() == Driver::Amd
    }

    /// How many commands in a row may each wait on the one before, if there is a limit. In rusticl 22
    /// an event keeps its wait list for good, and a long chain overflows the stack when it is freed.
    pub(crate) fn longest_event_chain(&self) -> Option<u32> {
        (self.driver() == Driver::Rusticl).then_some(512)
    }

    /// Whether `clFinish` waits only for the commands that have not been flushed, as in rusticl 22.
    /// A marker stands in for it, in a flush of its own: the commands of one flush may report their
    /// ends in any order. A blocking call has the same fault: it returns early if another thread has
    /// flushed its command, so a wait must follow it.
    pub(crate) fn finish_skips_flushed(&self) -> bool {
        self.driver() == Driver::Rusticl
    }

    /// Whether the driver keeps a core busy during every command once one has had a callback, so that
    /// asking about a command now and then is far cheaper.
    pub(crate) fn callbacks_spin(&self) -> bool {
        self.driver() == Driver::Nvidia
    }

    /// What `status` most likely means, if the driver gives it in place of another. After a kernel
    /// has faulted, NVIDIA 580 answers every call with one of these.
    pub(crate) fn likely_cause(&self, status: ffi::cl_int) -> Option<&'static str> {
        const FAULT: &str = "an earlier kernel probably went out of bounds, after which this context cannot be used";
        let follows_faults =
            matches!(status, ffi::CL_OUT_OF_RESOURCES | ffi::CL_INVALID_COMMAND_QUEUE | -9999);
        (self.driver() == Driver::Nvidia && follows_faults).then_some(FAULT)
    }

    /// Adds the [likely cause](Self::likely_cause) to the error of a command or a wait.
    #[cold]
    pub(crate) fn explain(&self, error: Error) -> Error {
        let Error::Api(api) = &error else { return error };
        self.likely_cause(api.code()).into_iter().fold(error, Error::with_detail)
    }
}
