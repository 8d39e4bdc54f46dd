//! Making, reading, writing, filling and copying buffers.

use std::sync::mpsc;
use std::time::Duration;

use ocl_dyn::ErrorKind::InvalidInput;
use ocl_dyn::core::{Float3, MemInfo, MemInfoResult, MemMigrationFlags};
use ocl_dyn::{Buffer, Event, MemFlags, OclPrm};

use crate::errors::assert_error;
use crate::setup::{holding, lone_queue, out_of_order, pro_que, zeros};

#[test]
fn new_memory_is_zeros_and_never_a_freed_buffers_data() {
    let pro_que = pro_que(1);
    for len in [1, 7, 1000, 100_003] {
        for round in 0..6 {
            holding(&pro_que, &vec![0xA5u8; len]).to_vec().unwrap();
            let builder = Buffer::<u8>::builder().len(len);
            let mut buffer = match round % 2 {
                0 => builder.queue(pro_que.queue().clone()),
                _ => builder.context(pro_que.context()).flags(MemFlags::READ_ONLY),
            }
            .build()
            .unwrap();
            buffer.set_default_queue(pro_que.queue().clone());
            let mut expected = vec![0; len];
            if round >= 3 {
                buffer.write(&[9]).offset(len / 2).enq().unwrap();
                expected[len / 2] = 9;
            }
            assert!(buffer.to_vec().unwrap() == expected, "{len} bytes, round {round}");
        }
    }
}

#[test]
fn a_copy_of_new_memory_is_zeros() {
    let pro_que = pro_que(1);
    let target = holding(&pro_que, &[7u32; 64]);
    zeros::<u32>(&pro_que, 64).copy(&target, None, None).enq().unwrap();
    assert_eq!(target.to_vec().unwrap(), [0; 64]);
}

#[test]
fn offsets_and_lengths_pick_the_elements() {
    let buffer = holding(&pro_que(1), &[0, 1, 2, 3, 4, 5]);
    buffer.write(&[10, 11, 12, 13]).src_offset(1).len(2).offset(3).enq().unwrap();
    let mut data = vec![-1; 5];
    buffer.read(&mut data).dst_offset(1).len(3).offset(2).enq().unwrap();
    assert_eq!(data, [-1, 2, 11, 12, -1]);
    buffer.read(&mut data).dst_offset(3).enq().unwrap();
    assert_eq!(data, [-1, 2, 11, 0, 1]);
}

#[test]
fn every_overrun_is_an_error_and_changes_nothing() {
    let pro_que = pro_que(1);
    let (buffer, other) = (holding(&pro_que, &[1u32; 4]), holding(&pro_que, &[2u32; 2]));
    let mut data = [0u32; 2];
    for huge in [3, 5, usize::MAX / 4, usize::MAX / 4 + 1, usize::MAX - 1, usize::MAX] {
        let results = [
            buffer.read(&mut data).offset(huge).enq(),
            buffer.read(&mut data).len(huge).enq(),
            buffer.read(&mut data).dst_offset(huge).enq(),
            buffer.read(&mut data).dst_offset(huge).len(2).enq(),
            buffer.write(&data).offset(huge).enq(),
            buffer.write(&data).len(huge).enq(),
            buffer.write(&data).src_offset(huge).len(2).enq(),
            buffer.cmd().fill(0, Some(huge)).offset(2).enq(),
            buffer.cmd().fill(0, Some(2)).offset(huge).enq(),
            buffer.copy(&other, None, Some(huge)).enq(),
            buffer.copy(&other, Some(huge), Some(1)).enq(),
            buffer.copy(&other, None, Some(2)).offset(huge).enq(),
        ];
        results
            .into_iter()
            .for_each(|result| assert_error(result, InvalidInput, &[&huge.to_string()]));
    }
    assert_error(buffer.read(&mut data[..0]).enq(), InvalidInput, &["length is 0"]);
    assert_error(buffer.cmd().fill(0, Some(0)).enq(), InvalidInput, &["length is 0"]);
    assert_eq!(
        (buffer.to_vec().unwrap(), other.to_vec().unwrap(), data),
        (vec![1; 4], vec![2; 2], [0; 2])
    );
}

#[test]
fn a_builder_says_what_is_wrong() {
    let pro_que = pro_que(1);
    let builder = || Buffer::<u32>::builder().queue(pro_que.queue().clone());
    let stranger = lone_queue().context();
    let cases = [
        (Buffer::builder().len(1), "`queue` or a `context`"),
        (builder(), "`len`"),
        (builder().len(0), "length is 0"),
        (builder().len(-1), "overflow"),
        (builder().len((usize::MAX, 2)), "overflow"),
        (builder().len(3).copy_host_slice(&[1, 2]), "has 2 elements"),
        (builder().fill_val(1).copy_host_slice(&[1]), "two ways"),
        (builder().len(1).flags(MemFlags::COPY_HOST_PTR), "host data"),
        (builder().len(1).flags(MemFlags::USE_HOST_PTR), "host data"),
        (builder().copy_host_slice(&[1]).flags(MemFlags::USE_HOST_PTR), "exclude"),
        (builder().len(1).flags(MemFlags::READ_ONLY | MemFlags::WRITE_ONLY), "exclude"),
        (builder().len(1).context(&stranger), "another context"),
    ];
    for (builder, words) in cases {
        assert_error(builder.build(), InvalidInput, &[words]);
    }
    let message =
        builder().len(usize::MAX / 8).build().and_then(|it| it.to_vec()).unwrap_err().to_string();
    assert!(message.contains(&(usize::MAX / 8 * 4).to_string()), "{message}");
}

#[test]
fn a_command_says_what_is_wrong() {
    let pro_que = pro_que(1);
    let buffer = zeros::<u8>(&pro_que, 8);
    let homeless = Buffer::<u8>::builder().context(pro_que.context()).len(8).build().unwrap();
    assert_error(homeless.to_vec(), InvalidInput, &["no queue"]);
    assert_error(buffer.cmd().enq(), InvalidInput, &["nothing to do"]);
    assert_error(buffer.cmd().fill(1, None).read(&mut [0]).enq(), InvalidInput, &["two things"]);
    assert_error(buffer.copy(&buffer, Some(2), Some(4)).enq(), InvalidInput, &["overlap"]);
    assert_error(
        buffer.cmd().fill(1, None).queue(&lone_queue()).enq(),
        InvalidInput,
        &["contexts"],
    );
    assert_error(
        buffer.copy(&zeros::<u8>(&lone_queue(), 8), None, None).enq(),
        InvalidInput,
        &["contexts"],
    );
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C)]
struct Odd([u8; 3], [[u8; 20]; 10]);

// SAFETY: it is only bytes.
unsafe impl OclPrm for Odd {}

#[test]
fn a_fill_takes_a_value_of_any_size() {
    fn check<T: OclPrm>(value: T) {
        let pro_que = pro_que(1);
        for queue in
            [Some(pro_que.queue().clone()), out_of_order(pro_que.context())].iter().flatten()
        {
            for (offset, len) in [(0, 1000), (1, 1), (3, 990), (8, 512)] {
                let buffer = zeros::<T>(queue, 1000);
                buffer.cmd().fill(value, Some(len)).offset(offset).enq().unwrap();
                let mut expected = vec![T::default(); 1000];
                expected[offset..offset + len].fill(value);
                assert!(buffer.to_vec().unwrap() == expected, "{value:?} at {offset}");
            }
        }
    }
    check(7u8);
    check(0x0102u16);
    check(-0.5f32);
    check(Float3::new(1.0, 2.0, 3.0));
    check(Odd([1, 2, 3], [[4; 20]; 10]));
}

#[test]
fn fill_val_needs_no_queue_and_gives_its_event() {
    let pro_que = pro_que(1);
    for value in [0.0, -0.0, 2.5f32] {
        let mut event = Event::empty();
        let builder = Buffer::builder().context(pro_que.context()).len(5).fill_val(value);
        let mut buffer = builder.fill_event(&mut event).build().unwrap();
        event.wait_for().unwrap();
        let data = buffer.set_default_queue(pro_que.queue().clone()).to_vec().unwrap();
        assert!(data.iter().all(|it| it.to_bits() == value.to_bits()), "{data:?}");
    }
    let negative = pro_que.buffer_builder().fill_val(-0.0f32).build().unwrap();
    assert!(negative.to_vec().unwrap()[0].is_sign_negative());
}

#[test]
fn migration_keeps_the_contents() {
    let buffer = holding(&pro_que(1), &[1, 2, 3]);
    for flags in [MemMigrationFlags::OBJECT_HOST, MemMigrationFlags::OBJECT_CONTENT_UNDEFINED] {
        let mut event = Event::empty();
        buffer.cmd().migrate(flags).enew(&mut event).enq().unwrap();
        event.wait_for().unwrap();
        assert_eq!(buffer.to_vec().unwrap(), [1, 2, 3]);
    }
}

#[test]
fn host_memory_in_place_is_free_once_the_destructor_has_run() {
    testkit::skip_on!(Wine: "has no destructor callbacks");
    let (queue, data) = (lone_queue(), vec![5u32; 1024]);
    // SAFETY: `data` is only read, and outlives the buffer, as the callback shows.
    let buffer = unsafe { Buffer::builder().queue(queue).use_host_slice(&data) }.build().unwrap();
    let Ok(MemInfoResult::HostPtr(Some((address, None)))) = buffer.mem_info(MemInfo::HostPtr)
    else {
        panic!("no host pointer");
    };
    assert_eq!(address.cast_const().cast(), data.as_ptr());
    let (sender, destroyed) = mpsc::channel();
    buffer.on_destroy(move || sender.send(()).unwrap()).unwrap();
    assert_eq!(buffer.clone().to_vec().unwrap(), data);
    assert!(destroyed.try_recv().is_err());
    drop(buffer);
    destroyed.recv_timeout(Duration::from_secs(30)).unwrap();
}
