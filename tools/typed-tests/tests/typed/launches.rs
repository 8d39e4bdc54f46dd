//! The generated methods, on each driver.

use ocl_dyn::prm::{Float3, Ushort2};
use ocl_dyn::{Event, LocalMem, OclPrm, Queue};
use testkit::Shared;
use typed_tests::everyday::*;
use typed_tests::{tuned, unchecked};

use crate::{buffer, queue};

static EVERYDAY: Shared<(Queue, Kernels)> = Shared::new(|| {
    let queue = queue();
    let kernels = Kernels::new(&queue).unwrap();
    (queue, kernels)
});

#[test]
fn arguments_go_by_name_and_a_launch_takes_sizes_events_and_a_queue() {
    let (queue, kernels) = &*EVERYDAY;
    let x = &buffer(queue, &[1.0, 2.0, 3.0]);
    kernels.affine(3, AffineArgs { shift: 1.0, scale: 10.0, x }).run().unwrap();
    assert_eq!(x.to_vec().unwrap(), [11.0, 21.0, 31.0]);

    let other = Queue::new(&queue.context(), queue.device(), None).unwrap();
    let gate = Event::user(&queue.context()).unwrap();
    let launch = kernels.affine(2, AffineArgs { x, scale: 0.0, shift: 7.0 });
    let done = launch.global_work_offset(1).queue(&other).ewait(&gate).run_async().unwrap();
    assert!(!done.is_complete().unwrap());
    gate.set_complete().unwrap();
    futures::executor::block_on(done).unwrap();
    assert_eq!(x.to_vec().unwrap(), [11.0, 7.0, 7.0]);

    let sizes = &buffer(queue, &[0; 6]);
    kernels.group_sizes(6, GroupSizesArgs { sizes }).local_work_size(3).run().unwrap();
    assert_eq!(sizes.to_vec().unwrap(), [3; 6]);
    kernels.nothing(1, NothingArgs {}).run().unwrap();

    let from = &buffer(queue, &[0.5f32.to_bits(); 3]);
    kernels.copy_words(3, CopyWordsArgs { from, to: x }).run().unwrap();
    assert_eq!(x.to_vec().unwrap(), [0.5; 3]);

    let x = &buffer(queue, &[0, 1, 2, 3, 4, 5, 6, 7]);
    let tile = LocalMem::new(ReverseArgs::WORK_GROUP_SIZE[0]);
    kernels.reverse(8, ReverseArgs { x, tile }).run().unwrap();
    assert_eq!(x.to_vec().unwrap(), [3, 2, 1, 0, 7, 6, 5, 4]);
    let uneven = kernels.reverse(6, ReverseArgs { x, tile }).run().unwrap_err();
    assert!(uneven.to_string().contains("does not divide"), "{uneven}");

    let x = &buffer(queue, &[0.0; 3]);
    kernels.affine(4, AffineArgs { x, scale: 1.0, shift: 1.0 }).run().unwrap();
    let fault = x.to_vec().unwrap_err().to_string();
    assert!(fault.contains("x[3]") && fault.contains("kernels/everyday.cl:5"), "{fault}");
}

#[test]
fn structs_have_the_layout_of_the_device_and_any_name_works() {
    let (queue, kernels) = &*EVERYDAY;
    let all = &buffer(queue, &[Mixed::default(); 2]);
    kernels.describe(1, DescribeArgs { all }).run().unwrap();
    let position = Float3::new(3.0, 4.0, 5.0);
    let body = BodyT { mass: 2.0, position, charge: -6, ..Default::default() };
    let packed = Packed { tag: 7, value: 8 };
    let mut expected = Mixed {
        flag: 1,
        body,
        packed: [Packed::default(), packed],
        grid: [[0; 3], [-9, 0, 0]],
        sign: -1,
        either: MixedEither { bytes: [10; 4] },
        field6: MixedField6 { inner: -11 },
        pair: Ushort2::new(12, 13),
        _padding0: [0xff; 15],
        ..Default::default()
    };
    expected.tail[39] = size_of::<Mixed>() as u8;
    assert_eq!(all.to_vec().unwrap(), [Mixed::default(), expected]);
    assert_eq!(format!("{packed:?}"), "Packed { tag: 7, value: 8 }");
    let aligns = [Packed::ELEMENT_ALIGN, BodyT::ELEMENT_ALIGN, Mixed::ELEMENT_ALIGN];
    assert_eq!(aligns, [1, 16, 64]);
    assert_eq!(bytemuck::bytes_of(&Packed { tag: 1, value: u32::MAX }), [1, 255, 255, 255, 255]);

    // These two kernels are in different files.
    let (bodies, out) = (&buffer(queue, &[body]), &buffer(queue, &[0.0]));
    kernels.push(1, PushArgs { bodies, by: glam::Vec3::Z.into() }).run().unwrap();
    let body = bodies.to_vec().unwrap()[0];
    kernels.weigh(1, WeighArgs { body, packed, out }).run().unwrap();
    assert_eq!(out.to_vec().unwrap(), [2.0 + 6.0 - 6.0 + 8.0]);

    let out = &buffer(queue, &[0; 11]);
    let to = Kernels_ { r#type: 7, self_: 8, _padding0: 9, Self_: 10, ..Default::default() };
    let args = Result { __: 11 };
    let named =
        MatchArgs { r#type: out, self_: 1, N: 2, n: 3, r#gen: 4, gruf6udfe: 5, a_b: 6, to, args };
    kernels.r#match(11, named).run().unwrap();
    assert_eq!(out.to_vec().unwrap(), Vec::from_iter(1..=11));
    kernels.new_(1, NewArgs { size: out }).run().unwrap();
    assert_eq!(out.to_vec().unwrap()[0], 1);
    kernels.from_RGB(1, FromRgbArgs_ { queue: out }).run().unwrap();
    assert_eq!(out.to_vec().unwrap()[0], 2);
}

#[test]
fn a_module_has_typed_constants_and_structs() {
    let queue = queue();
    let stored = |kernels: ocl_dyn::Result<tuned::Kernels>| {
        let out = &buffer(&queue, &[tuned::Pair::default()]);
        kernels.unwrap().store(1, tuned::StoreArgs { out }).run().unwrap();
        let pair = out.to_vec().unwrap()[0];
        (pair.count, pair.factor)
    };
    assert_eq!(stored(tuned::Kernels::new(&queue)), (5, -1.5));
    let constants = tuned::Constants { count: 9, constant7: 0.25 };
    assert_eq!(stored(tuned::Kernels::with_constants(&queue, constants)), (9, 0.25));
}

#[test]
#[allow(unsafe_code)]
fn an_unchecked_kernel_runs_and_its_neighbour_stays_checked() {
    let queue = queue();
    let (kernels, x) = (unchecked::Kernels::new(&queue).unwrap(), &buffer(&queue, &[4]));
    // SAFETY: the one work-item uses the one element.
    unsafe { kernels.announce(1, unchecked::AnnounceArgs { x }) }.run().unwrap();
    kernels.twice(2, unchecked::TwiceArgs { x }).run().unwrap();
    assert!(x.to_vec().unwrap_err().kernel_fault().is_some());
    assert_eq!(x.to_vec().unwrap(), [10]);
}

#[test]
fn a_launch_does_not_keep_its_memory() {
    let (queue, kernels) = &*EVERYDAY;
    let pool = ocl_dyn::BufferPool::new(queue).unwrap();
    let x = pool.create_buffer::<f32>(1000).unwrap();
    kernels.affine(1000, AffineArgs { x: &x, scale: 1.0, shift: 2.0 }).run().unwrap();
    assert_eq!(x.to_vec().unwrap(), [2.0; 1000]);
    drop(x);
    assert_eq!(pool.stats().used_bytes, 0);
}
