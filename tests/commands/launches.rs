//! Work sizes, threads, and what a kernel can be asked.

use std::thread;

use ocl_dyn::ErrorKind::{Driver, InvalidInput, Unsupported};
use ocl_dyn::flags::DeviceExecCapabilities;
use ocl_dyn::{CommandQueueProperties, DeviceQueue, Event, LocalMem, SpatialDims};
use testkit::require;

use crate::errors::assert_error;
use crate::setup::{bare, holding, lone_queue, pro_que, zeros};

#[test]
fn sizes_offsets_and_local_memory_reach_the_kernel() {
    let pro_que = pro_que(6);
    let data = zeros::<u32>(&pro_que, 6);
    let ids = pro_que.kernel_builder("ids").arg(&data).global_work_size([3, 2]).build().unwrap();
    // SAFETY: there is one element for each work-item, and one of local memory for each in a group.
    unsafe {
        ids.cmd().global_work_offset((10, 1)).enq().unwrap();
        assert_eq!(data.to_vec().unwrap(), [110, 111, 112, 210, 211, 212]);
        let reverse = bare(&pro_que, "reverse");
        reverse.cmd().local_work_size(3).launch((&data, LocalMem::<u32>::new(3))).unwrap();
    }
    assert_eq!(data.to_vec().unwrap(), [112, 111, 110, 212, 211, 210]);
}

#[test]
fn bad_sizes_are_errors_that_name_them() {
    let pro_que = pro_que(10);
    let data = zeros::<u32>(&pro_que, 1 << 16);
    let mut add = pro_que.kernel_builder("add").arg(&data).arg(1).build().unwrap();
    let fours = pro_que.kernel_builder("fours").arg(&data).build().unwrap();
    // SAFETY: no launch happens.
    unsafe {
        let uneven = add.cmd().local_work_size(4).enq().unwrap_err().to_string();
        assert!(
            ["[10]", "[4]", "divide", "`add`"].iter().all(|it| uneven.contains(it)),
            "{uneven}"
        );
        let too_large = add.cmd().global_work_size(1 << 16).local_work_size(1 << 16).enq();
        assert_error(too_large, Driver, &["[65536]", "at most"]);
        assert_error(fours.cmd().local_work_size(2).enq(), Driver, &["requires", "[4, 1, 1]"]);
        assert_error(add.cmd().local_work_size(0).enq(), InvalidInput, &["cannot be 0"]);
        assert_error(add.cmd().local_work_size((2, 2)).enq(), InvalidInput, &["dimensions"]);
        assert_error(add.cmd().global_work_size(-4).enq(), InvalidInput, &["negative"]);
        assert_error(
            add.cmd().global_work_offset(usize::MAX - 1).enq(),
            InvalidInput,
            &["too large"],
        );
        assert_error(add.cmd().queue(&lone_queue()).enq(), InvalidInput, &["contexts"]);
        add.set_default_global_work_size(SpatialDims::Unspecified);
        assert_error(add.enq(), InvalidInput, &["`add`", "global_work_size"]);
    }
    assert!(data.to_vec().unwrap().iter().all(|&it| it == 0));
}

#[test]
fn an_empty_range_runs_nothing_and_gives_an_event() {
    let pro_que = pro_que(0);
    let (data, mut event) = (holding(&pro_que, &[1u32]), Event::empty());
    // SAFETY: there is no work-item.
    unsafe { bare(&pro_que, "add").cmd().enew(&mut event).launch((&data, 1)) }.unwrap();
    event.wait_for().unwrap();
    assert_eq!(data.to_vec().unwrap(), [1]);
}

#[test]
fn threads_share_one_kernel() {
    testkit::skip_on!(Oclgrind: "is not thread-safe");
    let pro_que = pro_que(4);
    let add = bare(&pro_que, "add");
    thread::scope(|scope| {
        for step in 1..=4u32 {
            let (add, data) = (&add, zeros::<u32>(&pro_que, 4));
            scope.spawn(move || {
                // SAFETY: there is one element for each work-item.
                (0..200).for_each(|_| unsafe { add.launch((&data, step)) }.unwrap());
                assert_eq!(data.to_vec().unwrap(), [200 * step; 4]);
            });
        }
    });
}

#[test]
fn kernels_are_found_by_name_or_all_at_once() {
    let pro_que = pro_que(1);
    let missing = pro_que.kernel_builder("sub").build();
    assert_error(missing, Driver, &["CL_INVALID_KERNEL_NAME", "\"sub\""]);
    let all = pro_que.program().kernels().unwrap();
    let fours = all.iter().find(|kernel| kernel.name().unwrap() == "fours").unwrap();
    let device = pro_que.device();
    assert_eq!((all.len(), fours.num_args().unwrap()), (9, 1));
    assert_eq!(fours.compile_work_group_size(device).unwrap(), [4, 1, 1]);
    assert!(fours.max_work_group_size(device).unwrap() >= 4);
}

#[test]
fn sub_groups_cover_the_work_group() {
    let pro_que = pro_que(1);
    let (add, device) = (bare(&pro_que, "add"), pro_que.device());
    if !device.supports_sub_groups() {
        assert_error(add.sub_group_count(device, &[64]), Unsupported, &["sub-groups"]);
    }
    require!(device.supports_sub_groups(), "sub-groups", since "2.1", Pocl | Rusticl | Oclgrind | Nvidia: "has none");
    let (size, count) = (
        add.max_sub_group_size(device, &[64]).unwrap(),
        add.sub_group_count(device, &[64]).unwrap(),
    );
    assert_eq!(count, 64usize.div_ceil(size));
    assert!(add.max_sub_groups(device).unwrap() >= count);
    assert_eq!(add.compile_sub_groups(device).unwrap(), 0);
    let local = add.local_size_for_sub_groups(device, 1).unwrap().unwrap();
    assert_eq!(add.sub_group_count(device, &local).unwrap(), 1);
}

#[test]
fn the_suggested_local_size_can_be_launched() {
    let pro_que = pro_que(96);
    let data = zeros::<u32>(&pro_que, 96);
    let add = pro_que.kernel_builder("add").arg(&data).arg(3).build().unwrap();
    let suggested = add.suggested_local_work_size().unwrap();
    // SAFETY: there is one element for each work-item.
    unsafe { add.cmd().local_work_size(suggested).enq() }.unwrap();
    assert_eq!(data.to_vec().unwrap(), [3; 96]);

    let fours = pro_que.kernel_builder("fours").arg(&data).build().unwrap();
    assert_eq!(fours.suggested_local_work_size().unwrap().to_len(), 4);
}

#[test]
fn a_native_kernel_runs_in_its_turn() {
    let pro_que = pro_que(1);
    let abilities = pro_que.device().execution_capabilities().unwrap();
    let offered = abilities.contains(DeviceExecCapabilities::NATIVE_KERNEL);
    require!(offered, "native kernels", Rusticl | Nvidia | Wine: "has none");
    let (from, to) = (zeros::<u32>(&pro_que, 1), zeros::<u32>(&pro_que, 1));
    from.cmd().fill(20, None).enq().unwrap();
    // SAFETY: the closure makes no OpenCL call, and uses the one element of each buffer.
    unsafe {
        pro_que.enqueue_native_kernel(&[&from, &to], None::<()>, |buffers| {
            *buffers[1].cast::<u32>() = *buffers[0].cast::<u32>() + 1;
        })
    }
    .unwrap();
    assert_eq!(to.to_vec().unwrap(), [21]);
}

#[test]
fn a_kernel_enqueues_on_an_on_device_queue() {
    let pro_que = pro_que(1);
    let (context, device) = (pro_que.context(), pro_que.device());
    let queue = DeviceQueue::new(context, device, CommandQueueProperties::ON_DEVICE_DEFAULT, None);
    let offered = !queue.as_ref().is_err_and(|error| error.kind() == Unsupported);
    require!(offered, "on-device queues", since "2.1", Pocl | Pocl7 | Rusticl | Oclgrind | Nvidia: "has none");
    let queue = queue.unwrap();
    queue.make_default().unwrap();
    let source = "kernel void parent(global int* out, queue_t queue) {
        enqueue_kernel(queue, CLK_ENQUEUE_FLAGS_WAIT_KERNEL, ndrange_1D(3), ^{ out[get_global_id(0)] = 5; });
    }";
    let program =
        ocl_dyn::Program::builder().src(source).cmplr_opt("-cl-std=CL2.0").build(context).unwrap();
    let pro_que = ocl_dyn::ProQue::new(context.clone(), pro_que.queue().clone(), program, Some(1));
    let out = zeros::<i32>(&pro_que, 3);
    // SAFETY: the child has one work-item for each element.
    unsafe { bare(&pro_que, "parent").launch((&out, &queue)) }.unwrap();
    assert_eq!(out.to_vec().unwrap(), [5; 3]);
}

#[test]
fn a_kernel_may_be_named_like_a_built_in_function() {
    let source = "kernel void mix(global int* length) { *length = 3; }";
    let pro_que = ocl_dyn::ProQue::builder().src(source).dims(1).build().unwrap();
    assert_eq!(pro_que.program().kernel_names().unwrap(), ["mix"]);
    let out = zeros::<i32>(&pro_que, 1);
    // SAFETY: the one work-item writes the one element.
    unsafe { bare(&pro_que, "mix").launch((&out,)) }.unwrap();
    assert_eq!(out.to_vec().unwrap(), [3]);
}
