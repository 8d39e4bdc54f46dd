//! Reads and writes that own their host memory.

use ocl_dyn::enums::{ImageChannelDataType, ImageChannelOrder};
use ocl_dyn::{ErrorKind, Image};

use super::*;

#[test]
fn upload_compute_and_download_are_three_awaits() {
    let adder = Adder::shared();
    let (input, output) = (buffer(&adder.queue, &[0; 3]), buffer(&adder.queue, &[0; 3]));
    let data = vec![1, 2, 3];
    let address = data.as_ptr();
    let result = block_on(async {
        let data = input.write_async(data)?.await?;
        adder.launch(&input, &output, 10)?.await?;
        Result::Ok(output.read_async(data)?.await?)
    });
    let result = result.unwrap();
    assert_eq!((result.as_ptr(), &result[..]), (address, &[11, 12, 13][..]));
}

#[test]
fn any_owner_of_a_slice_will_do() {
    let data = buffer(&new_queue(), &[0; 4]);
    block_on(data.write_async(Arc::<[i32]>::from([1, 2, 3, 4])).unwrap()).unwrap();
    block_on(data.cmd().offset(3).write_async(&[9]).unwrap()).unwrap();
    assert_eq!(*block_on(data.read_async(Box::<[i32]>::from([0; 2])).unwrap()).unwrap(), [1, 2]);
    assert_eq!(data.cmd().offset(2).read_async([0; 2]).unwrap().wait().unwrap(), [3, 9]);
}

#[test]
fn an_array_stays_in_place_while_its_future_moves() {
    let (gate, _filled, data) = gated_fill(&new_queue());
    let moved = Box::new(data.read_async([0; 4]).unwrap());
    assert_eq!(block_on_after(moved, || gate.set_complete().unwrap()).unwrap(), [7; 4]);
}

#[test]
fn a_box_of_a_buffer_is_written_and_read() {
    let data = buffer(&new_queue(), &[0; 9]);
    let corner = || data.cmd().rect([1, 1, 0], [0; 3], [2, 2, 1], 12, 36, 0, 0);
    let mut written = Event::empty();
    let write = corner().enew(&mut written).write_async(vec![1, 2, 3, 4]).unwrap();
    assert_eq!(*write.event(), written);
    assert_eq!(block_on(corner().read_async(vec![0; 4]).unwrap()).unwrap(), [1, 2, 3, 4]);
    assert_eq!(data.to_vec().unwrap(), [0, 0, 0, 0, 1, 2, 0, 3, 4]);
}

#[test]
fn an_image_is_written_and_read() {
    let image = Image::<u32>::builder()
        .queue(new_queue())
        .channel_order(ImageChannelOrder::Rgba)
        .channel_data_type(ImageChannelDataType::UnsignedInt8)
        .dims((2, 2))
        .build()
        .unwrap();
    let pixels = block_on(image.write_async(vec![1, 2, 3, 4]).unwrap()).unwrap();
    drop(image.cmd().origin((0, 1)).region((1, 1)).write_async([9]).unwrap());
    assert_eq!(block_on(image.read_async(pixels).unwrap()).unwrap(), [1, 2, 9, 4]);
    let column = image.cmd().origin((1, 0)).read_async([0; 2]).unwrap();
    assert_eq!(block_on(column).unwrap(), [2, 4]);

    let (error, short) = image.read_async(vec![5; 3]).unwrap_err().into_parts();
    assert_eq!((error.kind(), short), (ErrorKind::InvalidInput, Some(vec![5; 3])));
}

#[test]
fn a_refused_transfer_hands_its_memory_back() {
    let queue = new_queue();
    let data = buffer(&queue, &[0; 4]);
    let queueless = Buffer::<i32>::builder().context(&queue.context()).len(4).build().unwrap();
    let refusals = [
        data.cmd().offset(3).write_async(vec![1, 2]),
        data.cmd().offset(usize::MAX).read_async(vec![1, 2]),
        data.cmd().fill(0, None).write_async(vec![1, 2]),
        data.cmd().queue(&new_queue()).read_async(vec![1, 2]),
        queueless.read_async(vec![1, 2]),
    ];
    for refusal in refusals {
        let (error, memory) = refusal.unwrap_err().into_parts();
        assert_eq!((error.kind(), memory), (ErrorKind::InvalidInput, Some(vec![1, 2])), "{error}");
    }
}

#[test]
fn a_failed_transfer_hands_its_memory_back() {
    let queue = new_queue();
    let (gate, data) = (Event::user(&queue).unwrap(), buffer(&queue, &[0; 2]));
    let write = data.cmd().ewait(&gate).write_async(vec![1, 2]).unwrap();
    let failure = block_on_after(write, || gate.set_failed(-5).unwrap()).unwrap_err();
    let (error, memory) = failure.into_parts();
    assert_eq!((error.kind(), memory), (ErrorKind::CommandFailed, Some(vec![1, 2])));
}

#[test]
fn a_download_does_not_need_its_upload_awaited() {
    let queue = new_queue();
    let (data, other) = (buffer(&queue, &[0; 2]), sibling(&queue));
    let _never_polled = data.write_async(vec![1, 2]).unwrap();
    let download = data.cmd().queue(&other).read_async(vec![0; 2]).unwrap();
    assert_eq!(block_on(download).unwrap(), [1, 2]);
}

#[test]
fn a_dropped_future_frees_its_memory_once_the_device_is_done() {
    for polled in [false, true] {
        let (gate, _filled, data) = gated_fill(&new_queue());
        let (memory, dropped) = Telling::new(4);
        let mut read = data.read_async(memory).unwrap();
        if polled {
            assert_pending(&mut read);
        }
        drop(read);
        assert!(dropped.try_recv().is_err());
        gate.set_complete().unwrap();
        assert_eq!(receive(&dropped), [7; 4]);
    }
}

#[test]
fn a_future_dropped_after_its_end_frees_at_once() {
    let (data, (memory, dropped)) = (buffer(&new_queue(), &[3]), Telling::new(1));
    let read = data.read_async(memory).unwrap();
    read.event().wait_for().unwrap();
    drop(read);
    assert_eq!(dropped.try_recv().unwrap(), [3]);
}

#[test]
fn a_forgotten_future_keeps_its_memory_and_the_queue_drains() {
    // In a child, since it leaks on purpose.
    let child = testkit::Isolated::new().env_remove("OCL_DYN_LAYERS").run(|| {
        let queue = new_queue();
        let (data, (memory, dropped)) = (buffer(&queue, &[0]), Telling::new(1));
        std::mem::forget(data.write_async(vec![4]).unwrap());
        std::mem::forget(data.read_async(memory).unwrap());
        within(30, || queue.finish()).unwrap();
        assert_eq!(data.to_vec().unwrap(), [4]);
        assert!(dropped.try_recv().is_err());
    });
    child.assert_success();
}

#[test]
fn a_poll_after_the_result_is_an_error() {
    let mut read = buffer(&new_queue(), &[3]).read_async([0]).unwrap();
    assert_eq!(block_on(&mut read).unwrap(), [3]);
    assert!(futures::future::FusedFuture::is_terminated(&read));
    assert_eq!(block_on(read).unwrap_err().kind(), ErrorKind::InvalidInput);
}
