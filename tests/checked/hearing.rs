//! Who is told of a fault, and when.
#![forbid(unsafe_code)]

use std::sync::mpsc;

use futures::executor::block_on;
use ocl_dyn::{Buffer, Event, EventList, Kernel, Pipeline, PipelineStep, ProQue, Queue, Sequence};

use crate::setup::{PUT, buffer, checked, fault_of, kernel};

/// The kernel `put`, which is set to write at `index` into the 4 elements of the buffer.
fn put(index: i32) -> (ProQue, Kernel, Buffer<i32>) {
    let pro_que = checked(PUT);
    let (x, at) = (buffer(&pro_que, &[0; 4]), buffer(&pro_que, &[index]));
    let kernel = pro_que.kernel_builder("put").arg(&x).arg(&at).build().unwrap();
    (pro_que, kernel, x)
}

#[test]
fn every_kind_of_wait_tells() {
    let (pro_que, kernel, x) = put(4);
    let other = Queue::new(pro_que.context(), pro_que.device(), None).unwrap();
    let copy = buffer(&pro_que, &[0; 4]);
    let waits: [&dyn Fn(Event) -> ocl_dyn::Result<()>; 12] = [
        &|event| Ok(event.wait_for()?),
        &|event| block_on(event),
        &|event| block_on(EventList::from(vec![event]).into_future()),
        &|_| pro_que.queue().finish(),
        &|_| Ok(pro_que.queue().enqueue_marker(None::<Event>)?.wait_for()?),
        &|event| Ok(other.enqueue_marker(Some(&event))?.wait_for()?),
        &|_| x.to_vec().map(drop),
        &|_| x.read(&mut [0; 4][..]).queue(&other).enq(),
        &|_| x.map_read(..).map(drop),
        &|_| Ok(block_on(x.read_async(vec![0; 4])?).map(drop)?),
        &|_| x.copy(&copy, None, None).queue(&other).enq().and_then(|()| copy.to_vec()).map(drop),
        &|event| {
            let (sender, receiver) = mpsc::channel();
            event.on_complete(move |outcome| sender.send(outcome).unwrap())?;
            receiver.recv().unwrap()
        },
    ];
    for (at, wait) in waits.into_iter().enumerate() {
        let outcome = wait(kernel.run_async().unwrap());
        assert!(outcome.is_err(), "wait {at} does not tell");
        assert_eq!(fault_of(outcome).index, Some(4));
        assert_eq!(x.to_vec().unwrap(), [0; 4], "after wait {at}");
    }
}

#[test]
fn polling_never_says_that_it_went_well() {
    let (_pro_que, kernel, _x) = put(4);
    let event = kernel.run_async().unwrap();
    let outcome = testkit::within(60, || {
        std::iter::repeat_with(|| event.is_complete()).find(|it| !matches!(it, Ok(false)))
    });
    assert_eq!(fault_of(outcome.unwrap()).index, Some(4));
    assert_eq!(fault_of(event.wait_for()).index, Some(4));
}

#[test]
fn a_result_that_is_computed_from_a_fault_tells() {
    let (pro_que, kernel, x) = put(4);
    let (unrelated, result) = (buffer(&pro_que, &[1]), buffer(&pro_que, &[0; 4]));
    kernel.run().unwrap();
    kernel.run_with((&result, &x)).unwrap();
    assert_eq!(unrelated.to_vec().unwrap(), [1]);
    assert_eq!(fault_of(result.to_vec()).index, Some(4));
}

#[test]
fn one_fault_among_many_launches_is_found() {
    let (pro_que, kernel, x) = put(0);
    let [good, bad] = [3, -9].map(|index| buffer(&pro_que, &[index]));
    for place in [0, 127, 128, 299, 300] {
        (0..300)
            .for_each(|at| kernel.run_with((&x, if at == place { &bad } else { &good })).unwrap());
        let fault = x.to_vec().err().map(|error| error.kernel_fault().unwrap().index);
        assert_eq!(fault, (place < 300).then_some(Some(-9)), "at {place}");
    }
}

#[test]
fn a_held_launch_tells() {
    let (pro_que, kernel, x) = put(4);
    let gate = Event::user(pro_que.context()).unwrap();
    let event = kernel.cmd().ewait(&gate).run_async().unwrap();
    kernel.set_arg("at", buffer(&pro_que, &[0]).clone()).unwrap();
    let read = x.read_async(vec![0; 4]).unwrap();
    gate.set_complete().unwrap();
    assert_eq!(fault_of(block_on(read).map_err(ocl_dyn::Error::from)).index, Some(4));
    assert_eq!(fault_of(block_on(event)).index, Some(4));
}

#[test]
fn an_out_of_order_queue_tells() {
    let (pro_que, kernel, x) = put(4);
    let properties = ocl_dyn::CommandQueueProperties::new().out_of_order();
    let queue = Queue::new(pro_que.context(), pro_que.device(), Some(properties));
    testkit::require!(queue.is_ok(), "out-of-order queues", Rusticl: "has none");
    let queue = queue.unwrap();
    kernel.cmd().queue(&queue).run().unwrap();
    assert_eq!(fault_of(x.to_vec()).index, Some(4));
    kernel.cmd().queue(&queue).run().unwrap();
    assert_eq!(fault_of(queue.finish()).index, Some(4));
}

#[test]
fn a_sequence_runs_and_tells() {
    let (pro_que, kernel, x) = put(0);
    let at = buffer(&pro_que, &[2]);
    kernel.set_arg("at", &at).unwrap();
    let mut steps = Sequence::builder(pro_que.queue());
    kernel.cmd().record(&mut steps).unwrap();
    let sequence = steps.build().unwrap();
    sequence.run().unwrap();
    assert_eq!(x.to_vec().unwrap(), [0, 0, 7, 0]);
    at.write(&[5][..]).enq().unwrap();
    assert_eq!(fault_of(block_on(sequence.run_async().unwrap())).index, Some(5));
}

#[test]
fn a_pipeline_tells_in_the_place_of_the_chunk() {
    let pro_que = checked(PUT);
    let kernel = kernel(&pro_que, "put");
    let step = |step: PipelineStep<i32, i32>| {
        step.cmd(&kernel).global_work_size(1).run_with_async((step.output, step.input))
    };
    let pipeline = Pipeline::new(&[pro_que.queue().clone()], step).unwrap();
    let results = pipeline.run([[1, 0], [2, 0], [0, 0]]).map(|chunk| chunk.map(|it| it.to_vec()));
    let results: Vec<_> =
        results.map(|it| it.map_err(|error| error.kernel_fault().unwrap().index)).collect();
    assert_eq!(results, [Ok(vec![0, 7]), Err(Some(2)), Ok(vec![7, 0])]);
}

#[test]
fn a_fault_is_told_to_the_memory_that_has_it() {
    let (pro_que, kernel, x) = put(4);
    let (all, at) = (buffer(&pro_que, &[0; 2048]), buffer(&pro_que, &[5]));
    let [own, other] = [0, 1024].map(|start| all.create_sub_buffer(None, start, 4).unwrap());
    kernel.run().unwrap();
    kernel.run_with((&own, &at)).unwrap();
    other.to_vec().unwrap();
    assert_eq!(fault_of(pro_que.queue().finish()).index, Some(4));
    pro_que.queue().finish().unwrap();
    x.to_vec().unwrap();
    assert_eq!(fault_of(own.to_vec()).index, Some(5));
    all.to_vec().unwrap();
}

#[test]
fn a_fault_loses_no_host_memory_and_no_list_keeps_it() {
    let (_pro_que, kernel, x) = put(4);
    kernel.run().unwrap();
    let (error, host) = x.read_async(vec![1; 4]).unwrap().wait().unwrap_err().into_parts();
    assert_eq!((error.kernel_fault().is_some(), host), (true, Some(vec![0; 4])));
    let mut list = EventList::from(vec![kernel.run_async().unwrap()]);
    fault_of(list.wait_for());
    fault_of(list.clear_completed());
    assert!(list.is_empty());
}
