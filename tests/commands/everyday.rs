//! What a program does with the main types, with no handle or error of `core` in sight.

use futures::executor::block_on;
use ocl_dyn::ErrorKind::{Build, CommandFailed, InvalidInput};
use ocl_dyn::enums::ImageChannelDataType::UnsignedInt8;
use ocl_dyn::prm::Uint4;
use ocl_dyn::{Buffer, Error, Event, Image, MemFlags, Pipeline, Program, Queue, Result, Sequence};

use crate::errors::assert_error;
use crate::setup::{bare, holding, lone_queue, pro_que, sub_buffer_step, zeros};

#[test]
fn objects_lead_back_to_their_context_and_device() -> Result<()> {
    let pro_que = pro_que(1);
    let (buffer, add) = (zeros::<u32>(&pro_que, 1), bare(&pro_que, "add"));
    for context in [buffer.context(), add.context(), pro_que.program().context()] {
        assert_eq!(&Queue::new(&context, pro_que.device(), None)?.context(), pro_que.context());
    }
    assert!(add.max_work_group_size(pro_que.device())? <= pro_que.device().max_work_group_size()?);
    assert!(format!("{:?}", pro_que.device()).contains(&pro_que.device().name()?));
    Ok(())
}

#[test]
fn a_failed_wait_and_a_failed_build_give_the_crates_own_error() {
    let queue = lone_queue();
    let event = Event::user(&queue).unwrap();
    event.set_failed(-5).unwrap();
    let error: Error = event.wait().unwrap_err();
    assert_eq!((error.kind(), error.build_log()), (CommandFailed, None));

    let source = "kernel void broken(global int* to) { *to = misspelt; }";
    let error = Program::builder().src(source).build(&queue.context()).unwrap_err();
    assert!(error.kind() == Build && error.build_log().unwrap().contains("misspelt"), "{error}");
}

#[test]
fn a_name_may_be_borrowed_and_a_tuple_recorded() {
    let pro_que = pro_que(2);
    let data = zeros::<u32>(&pro_que, 2);
    let add = pro_que.kernel_builder("add").arg(&data).arg_named("by", 0).build().unwrap();
    let mut steps = Sequence::builder(&pro_que);
    add.set_arg(String::from("by").as_str(), 1).unwrap();
    add.cmd().record(&mut steps).unwrap();
    add.set_args((&data, 10)).unwrap();
    add.cmd().record(&mut steps).unwrap();
    assert_error(add.set_args((&data,)), InvalidInput, &["takes 2", "given 1"]);
    assert_eq!(data.to_vec().unwrap(), [0, 0]);

    let sequence = steps.build().unwrap();
    for sequence in [sequence.clone(), sequence] {
        // SAFETY: there is one element for each work-item.
        block_on(unsafe { sequence.enq_async() }.unwrap()).unwrap();
    }
    assert_eq!(data.to_vec().unwrap(), [22, 22]);
}

#[test]
fn fills_can_be_awaited_and_borrowed_transfers_cannot() {
    let pro_que = pro_que(1);
    let buffer = zeros::<u32>(&pro_que, 2);
    block_on(buffer.cmd().fill(7, Some(1)).enq_async().unwrap()).unwrap();
    assert_eq!(buffer.to_vec().unwrap(), [7, 0]);

    let builder = Image::<u32>::builder().queue(pro_que.queue().clone());
    let image = builder.channel_data_type(UnsignedInt8).dims((2, 1)).build().unwrap();
    block_on(image.cmd().fill(9).enq_async().unwrap()).unwrap();
    assert_error(image.write(&[1, 2]).enq_async(), InvalidInput, &["write_async"]);
    assert_eq!(image.to_vec().unwrap(), [9, 9]);
}

#[test]
fn a_cast_shares_whole_elements() {
    let pro_que = pro_que(1);
    let step = sub_buffer_step(&pro_que);
    let words = zeros::<u32>(&pro_que, step + 8);
    let vectors = words.create_sub_buffer(None, step, 8).unwrap().cast::<Uint4>().unwrap();
    assert_eq!((vectors.len(), vectors.offset()), (2, Some(step / 4)));
    vectors.write(&[Uint4::new(1, 2, 3, 4)]).offset(1).enq().unwrap();
    assert_eq!(words.to_vec().unwrap()[step..], [0, 0, 0, 0, 1, 2, 3, 4]);
    assert_error(zeros::<u32>(&pro_que, 6).cast::<Uint4>(), InvalidInput, &["24 bytes", "16"]);
}

#[test]
fn guards_chunks_and_boxes_pass_for_slices() {
    let pro_que = pro_que(1);
    let (from, to) = (holding(&pro_que, &[1u32, 2, 3]), zeros::<u32>(&pro_que, 3));
    let (map, mut boxed) = (from.map_read(..).unwrap(), Box::<[u32]>::from([0; 3]));
    to.write(&map).enq().unwrap();
    to.read(&mut boxed).enq().unwrap();
    assert!(boxed.iter().eq(&map));

    // The kernel's own size is 1, so each element changes only if the step gives the chunk's.
    let add = bare(&pro_que, "add");
    let pipeline = Pipeline::<u32, u32>::new([pro_que.queue()], |step| {
        step.input.copy(step.output, None, None).enq()?;
        // SAFETY: there is one element for each work-item.
        unsafe { step.cmd(&add).launch_async((step.output, 10)) }
    });
    to.write(&pipeline.unwrap().run([boxed]).next().unwrap().unwrap()).enq().unwrap();
    assert_eq!(to.to_vec().unwrap(), [11, 12, 13]);
}

#[test]
fn a_refused_transfer_says_which_side_is_at_fault() {
    let pro_que = pro_que(1);
    let builder = Buffer::<u32>::builder().queue(pro_que.queue().clone()).len(4);
    let closed = builder.flags(MemFlags::HOST_NO_ACCESS).build().unwrap();
    assert_error(closed.to_vec(), InvalidInput, &["HOST_NO_ACCESS"]);
    let rectangle = closed.write(&[0; 4]).rect([0; 3], [0; 3], [2, 2, 1], 0, 0, 0, 0).enq();
    assert_error(rectangle, InvalidInput, &["HOST_NO_ACCESS"]);
    let empty = zeros::<u32>(&pro_que, 4).read(&mut Vec::with_capacity(4)).enq();
    assert_error(empty, InvalidInput, &["host slice is empty"]);
}
