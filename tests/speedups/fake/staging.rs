//! When transfers are staged, and what a failure leaves.

use ocl_dyn::{Buffer, CommandQueueProperties as Properties, ErrorKind, MemFlags, Staging, ffi};
use testkit::{Config, Device, Isolated, Schedule, interleave, on_fake, within};

use crate::errors::assert_error;
use crate::setup::{
    LEN, PINNED_BYTES, RING_BYTES, beside, lone_queue, numbers, staged, staging_queue, zeros,
};

const WRITE: &str = "clEnqueueWriteBuffer";

#[test]
fn by_default_only_large_transfers_to_a_discrete_device_are_staged() {
    let data = vec![1u8; 8 << 20];
    let enough = Staging::auto().max_threads(4).max_pinned_bytes(4 << 20);
    let devices = [Device::new(), Device::new().kind(ffi::CL_DEVICE_TYPE_CPU)];
    on_fake(Config::new().devices(devices), |fake| {
        let devices = ocl_dyn::Device::all().unwrap();
        let context = ocl_dyn::Context::builder().devices(&devices).build().unwrap();
        // Which of three writes try to pin a ring. The fake refuses them all, to save the copying.
        let pins = |device: usize, settings, len, flags| {
            let queue = ocl_dyn::Queue::new(&context, devices[device], None).unwrap();
            let buffer =
                Buffer::<u8>::builder().queue(queue).flags(flags).len(len).build().unwrap();
            context.set_staging(settings);
            fake.fail("clEnqueueMapBuffer", ffi::CL_OUT_OF_HOST_MEMORY);
            fake.fail(WRITE, ffi::CL_INVALID_VALUE);
            [(); 3].map(|()| {
                fake.reset_calls();
                assert_error(buffer.write(&data[..len]).enq(), ErrorKind::Driver, &[WRITE]);
                fake.count("clEnqueueMapBuffer")
            })
        };
        let (len, plain) = (data.len(), MemFlags::READ_WRITE);
        assert_eq!(pins(0, enough, len, plain), [0, 1, 0]);
        assert_eq!(pins(1, enough, len, plain), [0; 3]);
        assert_eq!(pins(0, enough, len / 2 - 1, plain), [0; 3]);
        assert_eq!(pins(0, enough, len, MemFlags::ALLOC_HOST_PTR), [0; 3]);
        let off = Staging::off().max_threads(4).max_pinned_bytes(4 << 20);
        for settings in [off, enough.max_threads(3), enough.max_pinned_bytes(1 << 20)] {
            assert_eq!(pins(0, settings, len, plain), [0; 3]);
        }

        fake.heal();
        context.set_staging(enough);
        let queue = ocl_dyn::Queue::new(&context, devices[0], None).unwrap();
        let (buffer, mut read) = (zeros(&queue, len / 4), vec![0; len / 4]);
        let marks = [0, (1 << 20) - 1, 1 << 20, len / 4 - 1];
        marks.iter().for_each(|&at| buffer.write(&[at as u32 + 1]).offset(at).enq().unwrap());
        assert_eq!(staged(&queue, || buffer.read(&mut read).enq().unwrap()).1, 0);
        read.fill(0);
        // The first staged transfer is a trial, whose first chunk goes directly.
        assert_eq!(staged(&queue, || buffer.read(&mut read).enq().unwrap()).1, len - (512 << 10));
        assert_eq!(marks.map(|at| read[at]), marks.map(|at| at as u32 + 1));
    });
}

#[test]
fn the_ring_is_bounded_is_freed_and_adds_no_zeroing() {
    on_fake(
        Config::new().version("1.1").needs_flush(true).schedule(Schedule::Background),
        |fake| {
            let (queue, data) = (staging_queue(), numbers(LEN, 1));
            let buffer = zeros(&queue, LEN);
            buffer.write(&data).enq().unwrap();
            assert!(buffer.to_vec().unwrap() == data);
            assert_eq!([WRITE, "clEnqueueCopyBuffer"].map(|call| fake.count(call)), [13, 0]);
            assert_eq!(fake.memory_used(), 4 * LEN + PINNED_BYTES);

            queue.context().set_staging(Staging::off());
            assert!(
                fake.live().iter().filter(|live| live.made_by == "clCreateBuffer").count() == 1
            );
            assert_eq!(staged(&queue, || buffer.write(&data).enq().unwrap()).1, 0);
            queue.context().set_staging(Staging::always().max_pinned_bytes(PINNED_BYTES));
            assert_eq!(staged(&queue, || buffer.write(&data).enq().unwrap()).1, 4 * LEN);
            drop((buffer, queue));
            fake.assert_clean();
        },
    );
}

#[test]
fn a_failure_halfway_is_reported_or_harmless() {
    on_fake(Config::new().needs_flush(true), |fake| {
        let (queue, data) = (lone_queue(), numbers(RING_BYTES / 4 + 1, 1));
        let settings = Staging::always().max_threads(2).max_pinned_bytes(PINNED_BYTES);
        let mut errors = 0;
        // Each chunk makes the same calls, so there is no need to fail them all.
        for nth in (1..).step_by(3) {
            queue.context().set_staging(settings);
            let (buffer, mut read) = (zeros(&queue, data.len()), vec![0; data.len()]);
            fake.fail_nth(nth, ffi::CL_OUT_OF_RESOURCES);
            let wrote = buffer.write(&data).enq().is_ok();
            let was_read = wrote && buffer.read(&mut read).enq().is_ok();
            if fake.heal().is_empty() {
                break;
            }
            errors += usize::from(!was_read);
            assert!(!was_read || read == data, "call {nth}");
            // Half a write must not show what the rest of the memory held.
            let expected = if wrote { data.clone() } else { vec![0; data.len()] };
            buffer.read(&mut read).enq().unwrap();
            assert!(read == expected, "call {nth}");
        }
        assert!(errors > 10, "{errors}");

        let buffer = zeros(&queue, data.len());
        fake.fail_command(WRITE, ffi::CL_OUT_OF_RESOURCES);
        assert_error(buffer.write(&data).enq(), ErrorKind::CommandFailed, &["OUT_OF_RESOURCES"]);
        assert_eq!(fake.pending(), 0);
        drop((buffer, queue));
        fake.assert_clean();
    });
}

#[test]
fn no_command_comes_between_the_chunks() {
    on_fake(Config::new(), |fake| {
        let queue = staging_queue();
        for other in [queue.clone(), beside(&queue, Properties::empty())] {
            let buffer = zeros(&queue, LEN);
            let write = || buffer.write(&numbers(LEN, 1)).enq().unwrap();
            let fill = || buffer.cmd().queue(&other).fill(7, None).enq().unwrap();
            within(60, || interleave(fake, WRITE, write, fill));
            assert!(buffer.to_vec().unwrap() == [7; LEN]);
        }
    });
}

#[test]
fn the_environment_sets_the_default_and_code_overrides_it() {
    let child = |variables: [&str; 3]| {
        let names = ["OCL_DYN_STAGING", "OCL_DYN_STAGING_THREADS", "OCL_DYN_STAGING_MAX_BYTES"];
        let child = Isolated::new().fake(&Config::new());
        names.into_iter().zip(variables).fold(child, |child, (name, value)| child.env(name, value))
    };
    let outcome = child([" Always", "2", "131072"]).run_on_fake(Config::new(), |fake| {
        let expected = Staging::always().max_threads(2).max_pinned_bytes(PINNED_BYTES);
        assert_eq!(Staging::from_env().unwrap(), expected);
        let queue = lone_queue();
        assert_eq!(staged(&queue, || zeros(&queue, LEN).to_vec().unwrap()).1, 4 * LEN);
        assert_eq!(fake.memory_used(), RING_BYTES);
    });
    outcome.assert_success();

    for (variables, word) in [(["of", "", ""], "\"of\""), (["off", "", "1M"], "MAX_BYTES")] {
        let outcome = child(variables).run_on_fake(Config::new(), |_| {
            let queue = lone_queue();
            let buffer = zeros(&queue, LEN);
            assert_error(buffer.to_vec(), ErrorKind::InvalidInput, &["OCL_DYN_STAGING", word]);
            queue.context().set_staging(Staging::off());
            buffer.to_vec().unwrap();
        });
        outcome.assert_success();
    }
}
