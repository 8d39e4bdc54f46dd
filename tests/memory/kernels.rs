//! Shared memory in kernels.

use ocl_dyn::{ErrorKind, Kernel, ProQue, Queue, Sequence, Svm, SvmKind};
use testkit::Shared;

use crate::errors::assert_error;
use crate::setup::{kinds, lone_queue, mappable, queue_in, svm_queue};

const SOURCE: &str = "
    kernel void add(global uint* data, uint step) { data[get_global_id(0)] += step; }

    kernel void follow(global const ulong* links) {
        *(global uint*)links[1] += *(global const uint*)links[0];
    }";

static BUILT: Shared<ProQue> = Shared::new(|| ProQue::builder().src(SOURCE).build().unwrap());

fn kernel(queue: &Queue, name: &str, items: usize) -> Kernel {
    let mut builder = BUILT.kernel_builder(name);
    builder.queue(queue.clone()).global_work_size(items).defer_args().build().unwrap()
}

#[test]
fn shared_memory_is_an_argument_also_at_an_offset() {
    let queue = svm_queue!(queue_in(BUILT.context()));
    let add = kernel(&queue_in(BUILT.context()), "add", 2);
    for kind in kinds(&queue) {
        let memory = Svm::<u32>::new(&queue, kind, 4).unwrap();
        // SAFETY: both arguments have an element for each work-item.
        unsafe {
            add.launch((&memory, 1)).unwrap();
            add.launch((memory.slice(1..).unwrap(), 10)).unwrap();
        }
        assert_eq!(memory.to_vec().unwrap(), [1, 11, 10, 0], "{kind:?}");
        drop(memory);
        // SAFETY: the kernel has kept its argument.
        unsafe { add.enq() }.unwrap();
    }
    add.default_queue().unwrap().finish().unwrap();
}

#[test]
fn arguments_are_checked_and_a_guard_stops_a_launch() {
    let queue = svm_queue!(queue_in(BUILT.context()));
    let add = kernel(&queue, "add", 1);
    for kind in mappable(&queue) {
        let memory = Svm::<u32>::new(&queue, kind, 1).unwrap();
        let floats = Svm::<f32>::new(&queue, kind, 1).unwrap();
        let foreign = Svm::<u32>::new(&lone_queue(), kind, 1).unwrap();
        assert_error(add.set_arg(0, &floats), ErrorKind::InvalidInput, &["shared memory", "f32"]);
        assert_error(add.set_arg(1, &memory), ErrorKind::InvalidInput, &["argument 1"]);
        assert_error(add.set_arg(0, &foreign), ErrorKind::InvalidInput, &["another context"]);
        let declared = add.set_indirect_memory(&[&foreign], &[]);
        assert_error(declared, ErrorKind::InvalidInput, &["another context"]);
        // SAFETY: the memory has an element for the work-item.
        let launch = || unsafe { add.launch((&memory, 1)) };
        (0..2).for_each(|_| launch().unwrap());
        let map = memory.map_read(..).unwrap();
        assert_error(launch(), ErrorKind::Mapped, &[]);
        assert_eq!(*map, [2], "{kind:?}");
    }
}

#[test]
fn declared_memory_is_zeroed_ordered_guarded_and_kept() {
    let queue = svm_queue!(queue_in(BUILT.context()));
    for kind in kinds(&queue) {
        let follow = kernel(&queue_in(BUILT.context()), "follow", 1);
        let [input, output] = [(); 2].map(|()| Svm::<u32>::new(&queue, kind, 4).unwrap());
        let addresses = [input.address_of(3).unwrap(), output.address_of(1).unwrap()];
        follow.set_arg(0, Svm::from_slice(&queue, kind, &addresses).unwrap()).unwrap();
        follow.set_indirect_memory(&[&input], &[&output]).unwrap();
        assert_error(follow.set_arg(1, 0), ErrorKind::InvalidInput, &["the kernel has 1"]);
        input.cmd().fill(5, None).enq().unwrap();
        // SAFETY: both links are to elements of declared memory.
        let launch = |kernel: &Kernel| unsafe { kernel.enq() };
        launch(&follow).unwrap();
        if kind == SvmKind::Coarse {
            let map = input.map_read(..).unwrap();
            launch(&follow).unwrap();
            drop((map, output.map_discard(..).unwrap()));
            launch(&follow).unwrap();
            let _map = output.map_read(..).unwrap();
            assert_error(launch(&follow), ErrorKind::Mapped, &[]);
        }
        let clone = follow.try_clone().unwrap();
        drop((input, follow));
        launch(&clone).unwrap();
        assert_eq!(output.to_vec().unwrap(), [0, 10, 0, 0], "{kind:?}");
    }
}

#[test]
fn each_recorded_launch_keeps_its_own_declaration() {
    let queue = svm_queue!(queue_in(BUILT.context()));
    for kind in kinds(&queue) {
        let (follow, mut builder) = (kernel(&queue, "follow", 1), Sequence::builder(&queue));
        let output = Svm::<u32>::new(&queue, kind, 1).unwrap();
        for value in [1u32, 10] {
            let input = Svm::from_slice(&queue, kind, &[value]).unwrap();
            let links = Svm::from_slice(&queue, kind, &[input.address(), output.address()]);
            follow.set_arg(0, links.unwrap()).unwrap();
            follow.set_indirect_memory(&[&input], &[&output]).unwrap();
            follow.cmd().record(&mut builder).unwrap();
        }
        drop(follow);
        let sequence = builder.build().unwrap();
        // SAFETY: all links are to elements of declared memory.
        (0..2).for_each(|_| unsafe { sequence.enq() }.unwrap());
        assert_eq!(output.to_vec().unwrap(), [22], "{kind:?}");
    }
}

#[test]
fn a_declaration_can_be_withdrawn() {
    let queue = svm_queue!(queue_in(BUILT.context()));
    for kind in kinds(&queue) {
        let add = kernel(&queue, "add", 1);
        let [data, extra] = [(); 2].map(|()| Svm::<u32>::new(&queue, kind, 1).unwrap());
        // SAFETY: the memory has an element for the work-item.
        let launch = || unsafe { add.launch((&data, 1)) }.unwrap();
        add.set_indirect_memory(&[], &[&extra]).unwrap();
        launch();
        add.set_indirect_memory(&[], &[]).unwrap();
        extra.free().unwrap().wait_for().unwrap();
        launch();
        assert_eq!(data.to_vec().unwrap(), [2], "{kind:?}");
    }
}
