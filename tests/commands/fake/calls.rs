//! The driver calls that commands cost.

use testkit::{Config, Fake, interleave, on_fake};

use super::pro_que;
use crate::setup::{bare, holding, queue, zeros};

/// The calls that `body` makes.
fn calls(fake: &Fake, body: impl FnOnce()) -> Vec<&'static str> {
    fake.reset_calls();
    body();
    fake.calls()
}

fn asked_for_event(fake: &Fake, function: &str) -> bool {
    fake.arguments(function).unwrap().last() != Some(&0)
}

#[test]
fn one_in_order_queue_costs_no_extra_call_or_event() {
    on_fake(Config::new(), |fake| {
        let pro_que = pro_que();
        let (a, b, blend) = (
            holding(&pro_que, &[1u32; 64]),
            holding(&pro_que, &[2u32; 64]),
            bare(&pro_que, "blend"),
        );
        let part = a.create_sub_buffer(None, 0, 8).unwrap();
        for round in 0..3u32 {
            let (out, input) = if round % 2 == 0 { (&a, &b) } else { (&b, &a) };
            let made = calls(fake, || {
                part.cmd().fill(round, None).enq().unwrap();
                a.copy(&b, None, None).enq().unwrap();
                // SAFETY: the fake's kernels do nothing.
                unsafe { blend.launch((out, input, round)) }.unwrap();
                b.write(&[round]).enq().unwrap();
                b.read(&mut [0]).enq().unwrap();
            });
            let (set, launch) = ("clSetKernelArg", "clEnqueueNDRangeKernel");
            let (write, read) = ("clEnqueueWriteBuffer", "clEnqueueReadBuffer");
            assert_eq!(
                made,
                ["clEnqueueFillBuffer", "clEnqueueCopyBuffer", set, set, set, launch, write, read]
            );
            assert!(!made.iter().any(|&call| call != set && asked_for_event(fake, call)));
        }
        // SAFETY: as above.
        let unchanged = calls(fake, || unsafe { blend.launch((&a, &b, 9)) }.unwrap());
        assert_eq!(unchanged, ["clSetKernelArg", "clEnqueueNDRangeKernel"]);
    });
}

#[test]
fn one_marker_bridges_two_queues_and_readers_need_none() {
    on_fake(Config::new().needs_flush(true), |fake| {
        let pro_que = pro_que();
        let (second, blend) = (queue(pro_que.context()), bare(&pro_que, "blend"));
        let [a, b, shared] = [1u32, 2, 3].map(|value| holding(&pro_que, &[value; 64]));
        // SAFETY: the fake's kernels do nothing.
        unsafe {
            blend.launch((&a, &shared, 0)).unwrap();
            blend.cmd().queue(&second).launch((&b, &shared, 0)).unwrap();
        }
        assert_eq!(fake.count("clEnqueueMarkerWithWaitList"), 0);
        for round in 0..4 {
            a.cmd().fill(round, None).enq().unwrap();
            let mut data = [9];
            a.read(&mut data).queue(&second).enq().unwrap();
            assert_eq!(data, [round]);
        }
        assert_eq!(fake.count("clEnqueueMarkerWithWaitList"), 1);
        assert!(asked_for_event(fake, "clEnqueueFillBuffer"));
    });
}

#[test]
fn new_memory_is_zeroed_once_and_only_if_it_could_be_seen() {
    on_fake(Config::new(), |fake| {
        let pro_que = pro_que();
        let new = || zeros::<u32>(&pro_que, 64);
        let fills = |body: &dyn Fn()| {
            calls(fake, body).iter().filter(|&&it| it == "clEnqueueFillBuffer").count()
        };
        assert_eq!(fills(&|| drop(new())), 0);
        assert_eq!(fills(&|| new().write(&[1; 64]).enq().unwrap()), 0);
        assert_eq!(
            fills(&|| holding(&pro_que, &[1; 64]).copy(&new(), None, None).enq().unwrap()),
            0
        );
        assert_eq!(
            fills(&|| drop(pro_que.buffer_builder().fill_val(3u32).build().unwrap().to_vec())),
            1
        );
        assert_eq!(fills(&|| drop(pro_que.create_buffer::<u32>().unwrap().to_vec())), 1);
        let partly = new();
        assert_eq!(fills(&|| (0..3).for_each(|_| partly.write(&[1; 63]).enq().unwrap())), 1);

        let refused = new();
        fake.fail_once("clEnqueueWriteBuffer", -5);
        refused.write(&[1; 64]).enq().unwrap_err();
        assert_eq!(fills(&|| assert_eq!(refused.to_vec().unwrap(), [0; 64])), 1);
    });
}

#[test]
fn no_command_passes_the_write_that_stands_in_for_zeroing() {
    on_fake(Config::new(), |fake| {
        let pro_que = pro_que();
        for reading in [pro_que.queue().clone(), queue(pro_que.context())] {
            let (buffer, mut data) = (zeros::<u32>(&pro_que, 64), [9; 64]);
            let meanwhile = || buffer.read(&mut data).queue(&reading).enq().unwrap();
            interleave(
                fake,
                "clEnqueueWriteBuffer",
                || buffer.write(&[1; 64]).enq().unwrap(),
                meanwhile,
            );
            assert_eq!(data, [1; 64]);
        }
    });
}
