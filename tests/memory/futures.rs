//! Maps that are awaited, dropped early, or fail.

use futures::executor::block_on;
use ocl_dyn::{ErrorKind, Event, Svm};
use testkit::{skip_on, within};

use crate::errors::assert_error;
use crate::setup::{holding, kinds, lone_queue, mappable, queue, queue_in, svm_queue, zeros};

#[test]
fn a_task_holds_a_guard_across_awaits() {
    skip_on!(Oclgrind: "is not thread-safe");
    let queue = queue();
    let (source, target) = (holding(&queue, &[1u32, 2, 3]), zeros::<u32>(&queue, 3));
    let task = async move {
        let mut output = target.map_discard_async(..)?.await?;
        let input = source.map_read_async(..)?.await?;
        output.iter_mut().zip(input.iter()).for_each(|(output, input)| *output = input * 2);
        drop(input);
        // A guard is host memory for a transfer too.
        source.write_async(output)?.await?.unmap()?.await?;
        Ok::<_, ocl_dyn::Error>([source.to_vec()?, target.to_vec()?])
    };
    let runtime = tokio::runtime::Builder::new_multi_thread().worker_threads(2).build().unwrap();
    let results = within(60, || block_on(runtime.spawn(task)));
    assert_eq!(results.unwrap().unwrap(), [[2, 4, 6]; 2]);
}

#[test]
fn a_future_that_is_dropped_behind_a_user_event_unmaps_without_waiting() {
    let queue = lone_queue();
    let (buffer, gate) = (holding(&queue, &[1u32, 2, 3, 4]), Event::user(&queue).unwrap());
    within(60, || {
        let pending = buffer.cmd().ewait(&gate).map_write_async(..).unwrap();
        assert_error(buffer.cmd().fill(0, None).enq(), ErrorKind::Mapped, &[]);
        assert!(!pending.event().is_complete().unwrap());
        drop(pending);
        drop(buffer.map_discard_async(1..3).unwrap());
        let pending = buffer.cmd().queue(&queue_in(&queue.context())).map_read_async(..).unwrap();
        gate.set_complete().unwrap();
        assert_eq!(*block_on(pending).unwrap(), [1, 0, 0, 4]);
    });
}

#[test]
fn memory_is_free_again_once_a_dropped_map_has_run() {
    let queue = lone_queue();
    let (buffer, gate) = (holding(&queue, &[1u32, 2, 3, 4]), Event::user(&queue).unwrap());
    within(60, || {
        drop(buffer.map_discard_async(..1).unwrap());
        drop(buffer.cmd().ewait(&gate).map_discard_async(2..3).unwrap());
        gate.set_complete().unwrap();
        assert_eq!(buffer.to_vec().unwrap(), [0, 2, 0, 4]);
    });
}

#[test]
fn a_map_behind_a_failed_user_event_is_an_error_and_loses_nothing() {
    for awaited in [true, false] {
        let queue = lone_queue();
        let (buffer, gate) = (holding(&queue, &[7u32; 1024]), Event::user(&queue).unwrap());
        let pending = buffer.cmd().ewait(&gate).map_write_async(..).unwrap();
        let event = pending.event().clone();
        within(60, || {
            if awaited {
                gate.set_failed(-5).unwrap();
                assert_error(block_on(pending), ErrorKind::CommandFailed, &[]);
            } else {
                drop((pending, gate));
            }
            assert_error(event.wait_for(), ErrorKind::CommandFailed, &[]);
            let _ = queue.finish();
            let fresh = queue_in(&queue.context());
            assert_eq!(*buffer.cmd().queue(&fresh).map_write(..).unwrap(), [7; 1024]);
        });
    }
}

#[test]
fn shared_memory_is_awaited_like_a_buffer() {
    let queue = svm_queue!();
    for kind in kinds(&queue) {
        let memory = Svm::<u32>::new(&queue, kind, 4).unwrap();
        let data = block_on(memory.cmd().offset(1).write_async(vec![1, 2, 3]).unwrap()).unwrap();
        assert_eq!(block_on(memory.read_async(data).unwrap()).unwrap(), [0, 1, 2], "{kind:?}");
        let (error, data) = memory.read_async(vec![9; 5]).unwrap_err().into_parts();
        assert_eq!((error.kind(), data), (ErrorKind::InvalidInput, Some(vec![9; 5])));
    }
}

#[test]
fn maps_of_shared_memory_wait_for_their_wait_list_and_may_be_dropped() {
    let queue = svm_queue!(lone_queue());
    for kind in mappable(&queue) {
        let memory = Svm::from_slice(&queue, kind, &[1u32, 2, 3]).unwrap();
        let gate = Event::user(&queue).unwrap();
        within(60, || {
            drop(memory.cmd().ewait(&gate).map_discard_async(1..2).unwrap());
            let pending = memory.map_read_async(..).unwrap();
            assert!(!pending.event().is_complete().unwrap());
            gate.set_complete().unwrap();
            assert_eq!(*block_on(pending).unwrap(), [1, 0, 3], "{kind:?}");
        });
    }
}
