//! What a launch asks of the driver, and a stored checked program.

use ocl_dyn::flags::QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;
use ocl_dyn::{Context, Kernel, ProQue, Program, ProgramContainer, Queue};
use testkit::{Config, Device, Platform, on_fake};

use crate::setup::{PUT, SCALE, buffer, checked, kernel};

/// `SCALE` and `PUT`, checked, for a fake device. It must stay readable.
const FIXTURE: &[u8] = include_bytes!("../programs/fixtures/container-v2-checked.bin");

#[test]
fn a_proved_launch_makes_the_calls_of_an_unchecked_one() {
    on_fake(Config::new(), |fake| {
        let calls = |pro_que: ProQue| {
            let (kernel, all) =
                (kernel(&pro_que, "scale"), [8, 9].map(|len| buffer(&pro_que, &vec![0f32; len])));
            fake.reset_calls();
            for round in 0..4 {
                let launch = kernel.cmd().global_work_size(4 + round);
                // SAFETY: the fake runs no kernel.
                unsafe { launch.launch((&all[round % 2], round as f32)) }.unwrap();
            }
            all[0].to_vec().unwrap();
            fake.calls().into_iter().filter(|call| !call.starts_with("clGet")).collect::<Vec<_>>()
        };
        assert_eq!(calls(checked(SCALE)), calls(ProQue::builder().src(SCALE).build().unwrap()));
    });
}

#[test]
fn launches_that_may_fault_are_not_waited_for() {
    on_fake(Config::new(), |fake| {
        let pro_que = checked(PUT);
        let (kernel, x, at) =
            (kernel(&pro_que, "put"), buffer(&pro_que, &[0]), buffer(&pro_que, &[0]));
        kernel.run_with((&x, &at)).unwrap();
        fake.reset_calls();
        (0..100).for_each(|_| kernel.run().unwrap());
        let others =
            ["clFinish", "clWaitForEvents", "clEnqueueReadBuffer"].map(|call| fake.count(call));
        assert_eq!((fake.count("clEnqueueNDRangeKernel"), others), (100, [0; 3]));
        x.to_vec().unwrap();
        assert_eq!(fake.count("clEnqueueReadBuffer"), 2);
    });
}

#[test]
fn a_report_is_not_waited_for_in_intels_driver_on_an_out_of_order_queue() {
    let intel = Platform::new().name("Intel(R) OpenCL");
    on_fake(Config::new().platform(intel).needs_flush(true), |fake| {
        let pro_que = checked(PUT);
        let (context, device) = (pro_que.context(), pro_que.device());
        let queue = Queue::new(context, device, Some(QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE)).unwrap();
        let (kernel, x, at) =
            (kernel(&pro_que, "put"), buffer(&pro_que, &[0]), buffer(&pro_que, &[0]));
        fake.reset_calls();
        kernel.cmd().queue(&queue).run_with((&x, &at)).unwrap();
        queue.finish().unwrap();
        let calls = ["clEnqueueReadBuffer", "clFinish", "clWaitForEvents"];
        assert_eq!(calls.map(|call| fake.count(call)), [1, 0, 0]);
    });
}

#[test]
fn the_stored_checked_program_loads() {
    on_fake(Config::new().devices([Device::new().name("Fixture device")]), |_| {
        let container = ProgramContainer::from_bytes(FIXTURE).unwrap();
        assert_eq!(container.to_bytes(), FIXTURE, "a new format needs a new version number");
        let context = Context::builder().build().unwrap();
        let program = Program::builder().container(container).checked().build(&context).unwrap();
        let kernel = Kernel::builder().program(&program).name("put").defer_args().build().unwrap();
        assert!(kernel.as_core().is_checked());
    });
}
