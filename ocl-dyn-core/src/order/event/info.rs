//! The queries of an event, and its times.

use std::time::Duration;

use super::host::Host;
use super::{Event, query_status};
use crate::base::ffi;
use crate::base::{CommandExecutionStatus, CommandType, Error, Result, Status};
use crate::device::Context;
use crate::device::info::{Answer, Fault, Query, code, info_table};
use crate::order::CommandQueue;

info_table! {
    /// What can be asked about an event.
    EventInfo => EventInfoResult;
    Event::info() = |event| clGetEventInfo(event.live("clGetEventInfo").map(|_| event.raw())?),
        gate event.context()?;

    /// The queue of its command. A user event has none, which is an error.
    CommandQueue(CommandQueue) = CL_EVENT_COMMAND_QUEUE, fn queue, with |event, query| {
        Ok(match event.raw_queue() {
            Some(queue) => CommandQueue::over(queue.clone()),
            None if event.live("Event::queue")?.is_user => {
                Err(Error::invalid("Event::queue", "a user event has none"))?
            }
            // SAFETY: the driver has just named this queue as a live event's.
            None => unsafe { CommandQueue::from_raw_copied_ptr(Answer::read(query)?) }?,
        })
    };
    /// The kind of its command.
    CommandType(CommandType) = CL_EVENT_COMMAND_TYPE, fn command_type,
        with |event, query| event.ask_or(query, |host| Ok(host.kind));
    /// The driver's count of references. An event and its clones together hold one.
    ReferenceCount(u32) = CL_EVENT_REFERENCE_COUNT, fn reference_count,
        with |event, query| event.ask_or(query, |_| Ok(1));
    /// How far the driver says that its command has come. Some drivers call a failed command
    /// complete; [`Event::is_complete`] does not.
    CommandExecutionStatus(CommandExecutionStatus) = CL_EVENT_COMMAND_EXECUTION_STATUS,
        with |event, query| event.ask_or(query, |host| {
            let status = match event.live("clGetEventInfo")?.known_status() {
                Some(status) => status,
                None if host.kind == CommandType::User => ffi::CL_SUBMITTED,
                None => host.command().and_then(|it| it.handle()).map_or(Ok(ffi::CL_QUEUED), query_status)?,
            };
            code(query, status.into(), CommandExecutionStatus::from_code(status))
        });
    /// Its context.
    Context(Context) = CL_EVENT_CONTEXT, with |event, _| Ok(event.context()?);
}

info_table! {
    /// The times of a command, in nanoseconds on the device's clock.
    ProfilingInfo => ProfilingInfoResult;
    Event::profiling_info() = |event|
        clGetEventProfilingInfo(event.profiled()?),
        gate event.context()?;

    /// When it was enqueued.
    Queued(u64) = CL_PROFILING_COMMAND_QUEUED;
    /// When it was sent to the device.
    Submit(u64) = CL_PROFILING_COMMAND_SUBMIT;
    /// When it began to run.
    Start(u64) = CL_PROFILING_COMMAND_START;
    /// When it ended.
    End(u64) = CL_PROFILING_COMMAND_END;
    /// When the kernels that it enqueued on the device had ended too.
    Complete(u64) = CL_PROFILING_COMMAND_COMPLETE, since V2_0;
}

impl ProfilingInfoResult {
    /// The time in nanoseconds.
    pub fn time(self) -> Result<u64> {
        match self {
            Self::Queued(time)
            | Self::Submit(time)
            | Self::Start(time)
            | Self::End(time)
            | Self::Complete(time) => Ok(time),
            Self::Unknown(code) => Err(Error::bad_answer("clGetEventProfilingInfo", code)),
        }
    }
}

/// The times of a command, counted from the start of the device's clock.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct EventProfile {
    /// When it was enqueued.
    pub queued: Duration,
    /// When it was sent to the device.
    pub submitted: Duration,
    /// When it began to run.
    pub started: Duration,
    /// When it ended.
    pub ended: Duration,
}

impl EventProfile {
    /// How long the command ran.
    pub fn duration(&self) -> Duration {
        self.ended.saturating_sub(self.started)
    }
}

impl Event {
    /// The driver's answer, or `own` for a user event of ours or a command that was held.
    fn ask_or<T: Answer>(
        &self,
        query: &Query<'_>,
        own: impl FnOnce(&Host) -> std::result::Result<T, Fault>,
    ) -> std::result::Result<T, Fault> {
        self.follow_mirror();
        self.host().map_or_else(|| T::read(query), own)
    }

    /// The driver's event, which has the times.
    fn profiled(&self) -> Result<ffi::cl_event> {
        const CALL: &str = "clGetEventProfilingInfo";
        let none = || Error::api(CALL, ffi::CL_PROFILING_INFO_NOT_AVAILABLE);
        let handle = self.live(CALL)?.handle();
        Ok(handle.ok_or_else(|| none().with_detail("the driver has no command of it"))?.as_ptr())
    }

    /// Waits for the command and gives its times. Its queue must have been made with
    /// [`PROFILING_ENABLE`](crate::CommandQueueProperties::PROFILING_ENABLE).
    pub fn profile(&self) -> Result<EventProfile> {
        if self.raw_queue().is_some_and(|queue| !queue.is_profiling()) {
            let code = Status::CL_PROFILING_INFO_NOT_AVAILABLE as i32;
            let remedy = "make the queue with CommandQueueProperties::PROFILING_ENABLE";
            return Err(Error::api("clGetEventProfilingInfo", code).with_detail(remedy));
        }
        self.wait_for()?;
        let time = |info| self.profiling_info(info)?.time().map(Duration::from_nanos);
        let profile = EventProfile {
            queued: time(ProfilingInfo::Queued)?,
            submitted: time(ProfilingInfo::Submit)?,
            started: time(ProfilingInfo::Start)?,
            ended: time(ProfilingInfo::End)?,
        };
        if self.context()?.made_up_times(profile.started, profile.ended) {
            return Err(Error::unsupported(
                "Event::profile",
                "this driver measures no times; update Mesa",
            ));
        }
        Ok(profile)
    }
}
