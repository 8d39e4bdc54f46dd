//! Every reference is released once.

use std::panic::{AssertUnwindSafe, catch_unwind};

use ocl_dyn::core::ArgVal;
use ocl_dyn::enums::{ImageChannelDataType, ImageChannelOrder, MemObjectType};
use ocl_dyn::{Event, EventList, Image, ProQue, Sampler, Sequence};
use testkit::{Config, on_fake};

use super::pro_que;
use crate::setup::{bare, holding, out_of_order, queue, zeros};

#[test]
fn rounds_of_create_run_and_drop_leave_nothing() {
    on_fake(Config::new(), |fake| {
        let pro_que = pro_que();
        let queues = [queue(pro_que.context()), out_of_order(pro_que.context()).unwrap()];
        let lasting = holding(&pro_que, &[1u32; 64]);
        for round in 0..10_000 {
            let (data, mut event) = (zeros::<u32>(&pro_que, 64), Event::empty());
            let blend = bare(&pro_que, "blend");
            // SAFETY: the fake's kernels do nothing.
            unsafe {
                blend.cmd().queue(&queues[round % 2]).enew(&mut event).launch((&data, &lasting, 1))
            }
            .unwrap();
            event.wait_for().unwrap();
            if round % 1000 == 0 {
                assert!(fake.live().len() < 50, "{:?}", fake.live());
            }
        }
        drop((pro_que, queues, lasting));
        fake.assert_clean();
    });
}

#[test]
fn a_panic_halfway_through_filling_a_list_releases_each_event_once() {
    on_fake(Config::new(), |fake| {
        let pro_que = pro_que();
        let marker = |index| {
            assert!(index < 5, "on purpose");
            pro_que.enqueue_marker(None::<()>).unwrap()
        };
        catch_unwind(AssertUnwindSafe(|| (0..9).map(marker).collect::<EventList>())).unwrap_err();
        assert_eq!(fake.count("clReleaseEvent"), 5);
        drop(pro_que);
        fake.assert_clean();
    });
}

#[test]
fn a_kernel_is_not_cloned_with_an_argument_that_has_been_released() {
    on_fake(Config::new(), |fake| {
        let pro_que = pro_que();
        let add = pro_que.kernel_builder("add").arg(zeros::<u32>(&pro_que, 64)).arg(1).build();
        let add = add.unwrap();
        add.try_clone().unwrap();
        assert_eq!(fake.count("clCloneKernel"), 1);

        add.lock().set_arg(0, ArgVal::unset()).unwrap();
        assert_eq!(fake.count("clReleaseMemObject"), 1);
        add.try_clone().unwrap();
        assert_eq!(fake.count("clCloneKernel"), 1);
    });
}

#[test]
fn the_handles_of_a_kernels_arguments_stay_where_the_driver_saw_them() {
    on_fake(Config::new(), |fake| {
        let source = "kernel void sample(read_only image2d_t image, sampler_t sampler) {}";
        let pro_que = ProQue::builder().src(source).dims(1).build().unwrap();
        let image = || {
            let image = Image::<u8>::builder().queue(pro_que.queue().clone()).dims((1, 1));
            let image = image.channel_order(ImageChannelOrder::Rgba);
            let image = image.channel_data_type(ImageChannelDataType::UnormInt8);
            image.image_type(MemObjectType::Image2d).build().unwrap()
        };
        let sampler = Sampler::with_defaults(pro_que.context()).unwrap();
        let sample = pro_que.kernel_builder("sample").arg(image()).arg_sampler(&sampler).build();
        let sample = sample.unwrap();
        sample.try_clone().unwrap();
        sample.set_arg(0, image()).unwrap();
        sample.cmd().record(&mut Sequence::builder(&pro_que)).unwrap();
        sample.try_clone().unwrap();
        assert_eq!(fake.count("clCloneKernel"), 2);
    });
}
