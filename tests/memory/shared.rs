//! The commands on SVM and USM, for every kind that the device has.

use ocl_dyn::core::MemMigrationFlags;
use ocl_dyn::{CommandQueueProperties, ErrorKind, Event, OclPrm, Queue, Svm, SvmKind};
use testkit::{require, within};

use crate::errors::assert_error;
use crate::setup::{kinds, lone_queue, mappable, queue, queue_in, svm_queue};

#[test]
fn a_kind_is_made_or_unsupported_as_the_device_says() {
    let queue = queue();
    for &kind in SvmKind::ALL {
        let made = Svm::<u32>::new(&queue, kind, 3);
        if queue.device().supports_svm_kind(kind) {
            assert_eq!(made.unwrap().to_vec().unwrap(), [0; 3]);
        } else {
            assert_error(made, ErrorKind::Unsupported, &[&format!("{kind:?}")]);
        }
    }
}

#[test]
fn threads_allocate_together() {
    let queue = svm_queue!();
    let kind = kinds(&queue).into_iter().next().unwrap();
    let allocate =
        || (0..20).for_each(|_| assert_eq!(Svm::<u32>::new(&queue, kind, 3).unwrap().len(), 3));
    std::thread::scope(|scope| (0..4).for_each(|_| drop(scope.spawn(allocate))));
}

#[test]
fn new_memory_never_shows_what_freed_memory_held() {
    let queue = svm_queue!();
    for kind in kinds(&queue) {
        for _ in 0..3 {
            let memory = Svm::<u8>::new(&queue, kind, 4099).unwrap();
            memory.write(&[1]).enq().unwrap();
            assert!(memory.to_vec().unwrap()[1..].iter().all(|&it| it == 0), "{kind:?}");
            memory.cmd().fill(0xee, None).enq().unwrap();
            drop(memory);
            queue.finish().unwrap();
        }
    }
}

#[test]
fn commands_on_two_queues_keep_their_order() {
    let queue = svm_queue!();
    let other = queue_in(&queue.context());
    for kind in kinds(&queue) {
        let source = Svm::from_slice(&queue, kind, &[1u32, 2, 3, 4, 5, 6]).unwrap();
        let target = Svm::<u32>::new(&other, kind, 6).unwrap();
        source.cmd().offset(1).fill(9, Some(2)).queue(&other).enq().unwrap();
        source.cmd().migrate(MemMigrationFlags::OBJECT_HOST).enq().unwrap();
        source.cmd().offset(2).migrate(MemMigrationFlags::empty()).queue(&other).enq().unwrap();
        source.slice(2..5).unwrap().copy(&target, Some(1), None).enq().unwrap();
        target.copy(&target, Some(4), Some(2)).enq().unwrap();
        let mut tail = [0; 5];
        target.read(&mut tail).offset(1).queue(&queue).enq().unwrap();
        assert_eq!(tail, [9, 4, 5, 0, 9], "{kind:?}");
        source.free().unwrap().wait_for().unwrap();
    }
}

#[test]
fn a_fill_takes_an_element_of_any_size() {
    fn check<const N: usize>(queue: &Queue, kind: SvmKind) {
        #[derive(Clone, Copy, Debug, PartialEq)]
        #[repr(transparent)]
        struct Bytes<const N: usize>([u8; N]);
        impl<const N: usize> Default for Bytes<N> {
            fn default() -> Self {
                Self([0; N])
            }
        }
        // SAFETY: it is plain bytes.
        unsafe impl<const N: usize> OclPrm for Bytes<N> {}

        let value = Bytes::<N>(std::array::from_fn(|index| (index % 251 + 1) as u8));
        let memory = Svm::<Bytes<N>>::new(queue, kind, 13).unwrap();
        memory.cmd().offset(1).fill(value, Some(11)).enq().unwrap();
        let mut expected = vec![Bytes::default(); 13];
        expected[1..12].fill(value);
        assert!(memory.to_vec().unwrap() == expected, "{N} bytes of {kind:?}");
    }
    let queue = svm_queue!();
    for kind in kinds(&queue) {
        let sizes = [check::<1>, check::<3>, check::<12>, check::<128>, check::<256>, check::<301>];
        sizes.iter().for_each(|check| check(&queue, kind));
    }
}

#[test]
fn a_fill_leaves_alone_what_comes_before_it() {
    const HALF: usize = 1 << 18;
    let queue = svm_queue!();
    let other = queue_in(&queue.context());
    for kind in kinds(&queue) {
        let memory = Svm::<u32>::new(&queue, kind, 2 * HALF).unwrap();
        let [low, high] = [0, HALF].map(|start| memory.slice(start..start + HALF).unwrap());
        for round in 1..10 {
            high.cmd().fill(round, None).queue(&other).enq().unwrap();
            low.write(&vec![round; HALF]).enq().unwrap();
            assert!(memory.to_vec().unwrap() == vec![round; 2 * HALF], "{kind:?}, written");

            high.cmd().fill(!round, None).queue(&other).enq().unwrap();
            low.cmd().fill(!round, None).enq().unwrap();
            assert!(memory.to_vec().unwrap() == vec![!round; 2 * HALF], "{kind:?}, filled");
        }
    }
}

#[test]
fn guards_exclude_commands_through_every_handle() {
    let queue = svm_queue!();
    for kind in mappable(&queue) {
        let memory = Svm::from_slice(&queue, kind, &[1u32, 2, 3, 4]).unwrap();
        let tail = memory.slice(2..).unwrap();
        let (mut low, mut high) = (memory.map_write(..2).unwrap(), tail.map_discard(..).unwrap());
        assert_eq!((&*low, &*high), (&[1, 2][..], &[0, 0][..]), "{kind:?}");
        (low[0], high[1]) = (10, 40);
        assert_error(memory.map_read(3..), ErrorKind::Mapped, &["8..16"]);
        high.unmap().unwrap();
        assert_error(tail.to_vec(), ErrorKind::Mapped, &["0..8"]);
        drop(low);
        assert_eq!(memory.to_vec().unwrap(), [10, 2, 0, 40], "{kind:?}");
        let map = tail.map_read(..).unwrap();
        assert_error(memory.cmd().fill(0, None).enq(), ErrorKind::Mapped, &[]);
        drop((memory, tail));
        assert_eq!(*map, [0, 40]);
    }
}

#[test]
fn a_guard_of_coarse_svm_is_no_host_memory_for_shared_memory() {
    let queue = svm_queue!();
    let [source, target] = [1u32, 2].map(|it| Svm::from_slice(&queue, SvmKind::Coarse, &[it; 2]));
    let (mut map, target) = (source.unwrap().map_write(..).unwrap(), target.unwrap());
    assert_error(target.write(&map[1..]).enq(), ErrorKind::Mapped, &["use `copy`"]);
    assert_error(target.read(&mut map).enq(), ErrorKind::Mapped, &["use `copy`"]);
    assert_eq!((map.to_vec(), target.to_vec().unwrap()), (vec![1; 2], vec![2; 2]));
}

#[test]
fn a_map_on_an_out_of_order_queue_waits_for_no_unrelated_command() {
    let context = svm_queue!(lone_queue()).context();
    let device = context.devices()[0];
    require!(device.supports_out_of_order_queues(), "out-of-order queues");
    let queue = Queue::new(&context, device, Some(CommandQueueProperties::new().out_of_order()));
    let queue = queue.unwrap();
    for kind in mappable(&queue) {
        let [held, free] = [1u32, 2].map(|it| Svm::from_slice(&queue, kind, &[it]).unwrap());
        let gate = Event::user(&queue).unwrap();
        held.cmd().fill(3, None).ewait(&gate).enq().unwrap();
        within(30, || assert_eq!(*free.map_read(..).unwrap(), [2]));
        gate.set_complete().unwrap();
        assert_eq!(*held.map_read(..).unwrap(), [3]);
    }
}

#[test]
fn bad_input_is_refused() {
    let (queue, refused) = (svm_queue!(), ErrorKind::InvalidInput);
    let coarse = Svm::<u32>::new(&queue, SvmKind::Coarse, 4).unwrap();
    for kind in kinds(&queue) {
        assert_error(Svm::<u32>::new(&queue, kind, 0), refused, &["length is 0"]);
        assert_error(Svm::<u32>::new(&queue, kind, usize::MAX), refused, &["allows"]);
        assert_error(Svm::<u8>::new(&queue, kind, usize::MAX / 2 + 1), refused, &["allows"]);
        let memory = Svm::<u32>::new(&queue, kind, 4).unwrap();
        assert_error(memory.write(&[1, 2]).offset(3).enq(), refused, &["2 elements at offset 3"]);
        assert_error(memory.slice(..2).unwrap().read(&mut [0; 3]).enq(), refused, &["memory of 2"]);
        assert_error(memory.cmd().offset(usize::MAX).fill(1, None).enq(), refused, &["do not fit"]);
        assert_error(memory.copy(&memory, Some(1), Some(2)).enq(), refused, &["overlap"]);
        assert_error(memory.slice(2..5), refused, &["2..5"]);
        assert_error(memory.address_of(4), refused, &["4 elements"]);
        assert_error(memory.cmd().enq(), refused, &["nothing to do"]);
        assert_error(memory.write(&[1]).fill(1, None).enq(), refused, &["two things"]);
        assert_error(memory.write(&[1]).queue(&lone_queue()).enq(), refused, &["contexts"]);
        assert_error(memory.clone().free(), refused, &["another handle"]);
        if kind.is_usm() {
            assert_error(memory.copy(&coarse, None, None).enq(), refused, &["Coarse"]);
        }
        if kind == SvmKind::UsmDevice {
            assert_error(memory.map_read(..), ErrorKind::Unsupported, &["read or write it"]);
        }
        assert_eq!(memory.to_vec().unwrap(), [0; 4]);
    }
}
