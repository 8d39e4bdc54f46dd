//! What the guards of a buffer show and store.

use std::ops::Bound;
use std::thread;

use ocl_dyn::{ErrorKind, OclPrm};

use crate::errors::assert_error;
use crate::setup::{holding, queue, queue_in, zeros};

#[test]
fn guards_read_write_and_discard_their_range() {
    let buffer = holding(&queue(), &[1u32, 2, 3, 4, 5, 6]);
    assert_eq!(*buffer.map_read(1..=2).unwrap(), [2, 3]);
    buffer.map_write(..2).unwrap().iter_mut().for_each(|it| *it *= 10);
    let mut fresh = buffer.cmd().offset(2).map_discard(1..3).unwrap();
    assert_eq!(*fresh, [0, 0]);
    fresh[1] = 9;
    fresh.unmap().unwrap().wait_for().unwrap();
    assert_eq!(buffer.to_vec().unwrap(), [10, 20, 3, 0, 9, 6]);
}

#[test]
fn no_guard_shows_what_a_freed_buffer_held() {
    let (queue, len) = (queue(), 1 << 14);
    for round in 0..6 {
        let secret = zeros::<u32>(&queue, len);
        secret.map_write(..).unwrap().fill(0xdead_beef);
        queue.finish().unwrap();
        drop(secret);
        let new = zeros::<u32>(&queue, len);
        let shown = match round % 3 {
            0 => new.map_read(..).unwrap().to_vec(),
            1 => new.map_write(..).unwrap().to_vec(),
            _ => new.map_discard(1..).unwrap().to_vec(),
        };
        assert!(shown.iter().chain(&new.to_vec().unwrap()).all(|&it| it == 0), "round {round}");
    }
}

#[test]
fn a_guard_keeps_its_buffer_and_goes_to_another_thread() {
    let queue = queue();
    let buffer = zeros::<u32>(&queue, 1 << 14);
    buffer.cmd().fill(3, None).queue(&queue_in(&queue.context())).enq().unwrap();
    let mut map = buffer.map_write(..).unwrap();
    thread::spawn(move || map[0] += 1).join().unwrap();
    let map = buffer.map_read(..).unwrap();
    drop((buffer, queue));
    assert_eq!(map.iter().sum::<u32>(), (3 << 14) + 1);
}

#[test]
fn bad_ranges_are_refused() {
    let buffer = zeros::<u32>(&queue(), 4);
    let (excluded, included) = (Bound::Excluded, Bound::Included);
    for range in [
        (included(2), excluded(2)),
        (included(3), excluded(1)),
        (included(0), included(4)),
        (included(1), included(usize::MAX)),
        (excluded(usize::MAX), Bound::Unbounded),
    ] {
        assert_error(buffer.map_read(range), ErrorKind::InvalidInput, &["the 4 elements"]);
    }
    assert_error(buffer.cmd().offset(usize::MAX).map_read(..), ErrorKind::InvalidInput, &["empty"]);
    assert_error(buffer.cmd().fill(1, None).map_read(..), ErrorKind::InvalidInput, &["two things"]);
}

#[test]
fn a_pointer_that_is_misaligned_for_the_element_is_an_error() {
    #[derive(Clone, Copy, Debug, Default, PartialEq)]
    #[repr(C, align(256))]
    struct Wide([u64; 32]);
    // SAFETY: it is plain numbers, with no padding.
    unsafe impl OclPrm for Wide {}

    let queue = queue();
    let bytes = zeros::<u8>(&queue, 1 << 14);
    for offset in [0, bytes.sub_buffer_alignment().unwrap()] {
        let part = bytes.create_sub_buffer(None, offset, 512).unwrap().as_core().clone();
        match ocl_dyn::Buffer::<Wide>::from_core(part, Some(queue.clone())).unwrap().map_write(..) {
            Ok(map) => assert!(map.as_ptr().addr().is_multiple_of(256)),
            refused => assert_error(refused, ErrorKind::Unsupported, &["aligned to 256"]),
        }
    }
    assert_eq!(bytes.to_vec().unwrap(), vec![0; 1 << 14]);
}
