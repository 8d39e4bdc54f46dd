//! Page-locked host memory.

use ocl_dyn::prm::Double16;
use ocl_dyn::{ErrorKind, PinnedBuffer};

use crate::errors::assert_error;
use crate::setup::{LEN, lone_queue, numbers, staging_queue, zeros};

#[test]
fn it_starts_as_zeros_and_outlives_its_queue() {
    let mut pinned = PinnedBuffer::<Double16>::new(&lone_queue(), 3).unwrap();
    assert_eq!(*pinned, [Double16::default(); 3]);
    pinned[2] = Double16::splat(1.5);
    assert_eq!(pinned[2][15], 1.5);
}

#[test]
fn blocking_and_async_transfers_take_it_and_never_stage_it() {
    let (queue, data) = (staging_queue(), numbers(LEN, 1));
    let (buffer, source) = (zeros(&queue, LEN), PinnedBuffer::from_slice(&queue, &data).unwrap());
    let mut target = PinnedBuffer::new(&queue, LEN).unwrap();
    buffer.write(&source).enq().unwrap();
    buffer.read(&mut target).enq().unwrap();
    assert!(*target == *data);

    buffer.write(&source[7..]).enq().unwrap();
    let mut target = buffer.read_async(target).unwrap().wait().unwrap();
    assert!(target[..LEN - 7] == data[7..]);
    drop(buffer.write_async(source).unwrap());
    buffer.read(&mut target).enq().unwrap();
    assert!(*target == *data);
    assert_eq!(queue.context().staged_bytes(), 0);
}

#[test]
fn impossible_lengths_are_errors() {
    let queue = lone_queue();
    assert_error(PinnedBuffer::<u8>::new(&queue, 0), ErrorKind::InvalidInput, &["length is 0"]);
    let huge = PinnedBuffer::<u32>::new(&queue, usize::MAX / 2);
    assert_error(huge, ErrorKind::InvalidInput, &["overflow"]);
}
