//! The `map` of `ocl`.

use ocl_dyn::{Buffer, ErrorKind, Event, EventList, MapFlags, MemFlags, MemMap};

use crate::errors::assert_error;
use crate::setup::{holding, lone_queue, queue, queue_in};

#[test]
fn a_map_reads_writes_and_gives_nothing_after_its_unmap() {
    let queue = queue();
    let (buffer, other) = (holding(&queue, &[1, 2, 3, 4]), queue_in(&queue.context()));
    let (mut mapped, mut unmapped) = (Event::empty(), EventList::new());
    let cmd = buffer.cmd().offset(1).map().read().write().len(2).enew(&mut mapped);
    // SAFETY: it is mapped for writing, with its contents.
    let mut map: MemMap<i32> = unsafe { cmd.enq() }.unwrap();
    assert!(*map == [2, 3] && mapped.is_complete().unwrap() && map.unmap_event().is_none());
    assert_eq!((map.as_ptr(), map.queue().as_ptr()), (map[..].as_ptr(), queue.as_ptr()));
    map[1] = 30;
    map.unmap().queue(&other).ewait(&mapped).enew(&mut unmapped).enq().unwrap();
    assert!(map.is_unmapped() && map.is_empty() && map.iter_mut().next().is_none());
    assert!(map.as_mut_ptr().is_null());
    assert_eq!(map.unmap_event(), Some(&unmapped[0]));
    assert_eq!(map.unmap_wait_events().unwrap()[0], mapped);
    assert_error(map.unmap().enq(), ErrorKind::InvalidInput, &["unmapped already"]);
    assert_eq!(buffer.to_vec().unwrap(), [1, 2, 30, 4]);
}

#[test]
fn a_refused_unmap_leaves_the_map_usable() {
    let buffer = holding(&queue(), &[1, 2]);
    // SAFETY: every element is written.
    let mut map = unsafe { buffer.map().write_invalidate().enq() }.unwrap();
    assert_error(map.unmap().queue(&lone_queue()).enq(), ErrorKind::InvalidInput, &["contexts"]);
    map.copy_from_slice(&[5, 6]);
    map.enqueue_unmap(None, None::<&Event>, None::<&mut Event>).unwrap();
    assert_eq!(buffer.to_vec().unwrap(), [5, 6]);
}

#[test]
fn flags_are_checked_against_each_other_and_the_buffer() {
    let made_with =
        |flags| Buffer::<u32>::builder().queue(queue()).flags(flags).len(4).build().unwrap();
    let (readable, writable) =
        (made_with(MemFlags::HOST_READ_ONLY), made_with(MemFlags::HOST_WRITE_ONLY));
    let both = MapFlags::READ | MapFlags::WRITE_INVALIDATE_REGION;
    let refused = ErrorKind::InvalidInput;
    // SAFETY: nothing is written through a map for reading, and nothing is invalidated.
    unsafe {
        assert_eq!(*readable.map().enq().unwrap(), [0; 4]);
        assert_eq!(*writable.map().write().enq().unwrap(), [0; 4]);
        assert_error(readable.map().write().enq(), refused, &["HOST_READ_ONLY"]);
        assert_error(writable.map().read().enq(), refused, &["HOST_WRITE_ONLY"]);
        assert_error(readable.map().flags(both).enq(), refused, &["exclude"]);
        assert_error(readable.map().offset(4).enq(), refused, &["offset 4"]);
        assert_error(readable.map().offset(2).len(usize::MAX).enq(), refused, &["do not fit"]);
        let rect = readable.cmd().rect([0; 3], [0; 3], [1; 3], 0, 0, 0, 0);
        assert_error(rect.map().enq(), refused, &["rect"]);
    }
}
