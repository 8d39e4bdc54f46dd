//! Code as it is written for `ocl` 0.19.

use std::sync::Arc;

use ocl_dyn::builders::ClNullEventPtrEnum;
use ocl_dyn::core::types::abs::{ClNullEventPtr, ClVersions, ClWaitListPtr};
use ocl_dyn::enums::{KernelWorkGroupInfo, KernelWorkGroupInfoResult};
use ocl_dyn::{Buffer, BufferCmdError, Error, ErrorKind, Event, EventList, Queue};

use crate::setup::*;

#[test]
fn a_queue_may_be_behind_a_pointer_and_events_behind_bounds() {
    fn fill<'e>(
        buffer: &'e Buffer<u8>,
        queue: &'e Arc<Queue>,
        place: impl ClNullEventPtr + Into<ClNullEventPtrEnum<'e>>,
    ) {
        buffer.cmd().queue(queue).fill(3, None).enew(place).enq().unwrap();
    }
    fn count_when_ended(queue: &Queue, events: impl ClWaitListPtr) -> u32 {
        queue.enqueue_marker(Some(&events)).unwrap().wait_for().unwrap();
        events.count()
    }
    let queue = Arc::new(pro_que(1).queue().clone());
    let (buffer, mut events) = (zeros(&queue, ocl_dyn::util::padded_len(3, 2)), EventList::new());
    fill(&buffer, &queue, &mut events);
    events.push(Event::empty());
    assert_eq!(count_when_ended(&queue, &events), 1);
    assert!(events[0].is_complete().unwrap());
    assert_eq!(count_when_ended(&queue, [Some(&events[0]), None, Some(&events[0])]), 2);
    assert_eq!(buffer.to_vec().unwrap(), [3; 4]);
    assert_eq!(queue.as_core().device_versions().unwrap(), [queue.device_version()]);
}

#[test]
fn every_work_group_query_has_a_result() {
    let pro_que = pro_que(1);
    let kernel = bare(&pro_que, &pro_que.program().kernel_names().unwrap()[0]);
    match kernel.wg_info(pro_que.device(), KernelWorkGroupInfo::GlobalWorkSize) {
        Ok(
            KernelWorkGroupInfoResult::CustomBuiltinOnly
            | KernelWorkGroupInfoResult::GlobalWorkSize(_),
        ) => {}
        Err(error)
            if error.kind() == ErrorKind::Unsupported && testkit::held_version().is_some() => {}
        other => panic!("{other:?}"),
    }
}

#[test]
fn a_buffer_command_error_keeps_its_kind() {
    assert_eq!(Error::from(BufferCmdError::AlreadyMapped).kind(), ErrorKind::Mapped);
    assert_eq!(Error::from(BufferCmdError::NoQueue).kind(), ErrorKind::InvalidInput);
}
