//! Events.

use super::prelude::*;
use crate::schedule::Event;

api! {
    create fn clCreateUserEvent(d, context: Handle) {
        d.context(context)?;
        Ok(d.create_event(context, Handle::NULL, CL_COMMAND_USER, CL_SUBMITTED))
    }

    status fn clSetUserEventStatus(d, event: Handle, status: i32) {
        let state = d.event(event)?;
        ensure(state.kind == CL_COMMAND_USER, CL_INVALID_EVENT)?;
        ensure(status <= CL_COMPLETE, CL_INVALID_VALUE)?;
        ensure(state.status > CL_COMPLETE, CL_INVALID_OPERATION)?;
        d.end_event(event, status);
        Ok(())
    }

    status fn clSetEventCallback(d, event: Handle, wanted: i32, notify: NotifyStatus, data: usize) {
        ensure((CL_COMPLETE..=CL_SUBMITTED).contains(&wanted), CL_INVALID_VALUE)?;
        d.event(event)?.callbacks.push((notify.ok_or(CL_INVALID_VALUE)?, wanted, data));
        d.fire_callbacks(event);
        Ok(())
    }

    status fn clWaitForEvents(d, count: u32, events: In<Handle>) {
        let events = events.list(count);
        let context = d.get(*events.first().ok_or(CL_INVALID_VALUE)?, Kind::Event)?.context;
        for event in &events {
            ensure(d.get(*event, Kind::Event)?.context == context, CL_INVALID_CONTEXT)?;
        }
        d.block_on(events, true);
        Ok(())
    }

    query[query] fn clGetEventInfo(d, event: Handle, query: u32) {
        let Event { queue, kind, .. } = *d.event(event)?;
        let answers = answers![
            CL_EVENT_COMMAND_EXECUTION_STATUS => d.shown_status(event).1,
            CL_EVENT_COMMAND_QUEUE => queue,
            CL_EVENT_COMMAND_TYPE => kind,
            CL_EVENT_CONTEXT => d.held(event).context,
        ];
        d.info(event, Kind::Event, query, answers)
    }

    query[query] fn clGetEventProfilingInfo(d, event: Handle, query: u32) {
        let Event { queue, status, times: [queued, ended], .. } = *d.event(event)?;
        let profiled = queue != Handle::NULL && d.held_queue(queue).properties & CL_QUEUE_PROFILING_ENABLE != 0;
        ensure(profiled && status == CL_COMPLETE, CL_PROFILING_INFO_NOT_AVAILABLE)?;
        let answers = answers![
            CL_PROFILING_COMMAND_QUEUED | CL_PROFILING_COMMAND_SUBMIT => queued,
            CL_PROFILING_COMMAND_START => queued.midpoint(ended),
            CL_PROFILING_COMMAND_END | CL_PROFILING_COMMAND_COMPLETE => ended,
        ];
        find(&answers, query)
    }
}
