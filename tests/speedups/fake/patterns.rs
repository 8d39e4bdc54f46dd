//! Everyday runs of commands, which make no more calls and events than they need.

use std::sync::mpsc;

use ocl_dyn::{Buffer, CommandQueueProperties as Properties, Queue};
use testkit::{Config, Fake, Platform, on_fake};

use crate::setup::{beside, lone_queue, zeros};

const FILL: &str = "clEnqueueFillBuffer";

fn nvidia() -> Config {
    Config::new().platform(Platform::new().name("NVIDIA CUDA"))
}

/// Fills `buffer`, and gives the length of the driver's wait list and whether it made an event.
fn fill(fake: &Fake, buffer: &Buffer<u32>, queue: &Queue, value: u32) -> (usize, bool) {
    buffer.cmd().queue(queue).fill(value, None).enq().unwrap();
    let [.., waits, _, event] = fake.arguments(FILL).unwrap()[..] else {
        panic!("too few arguments")
    };
    (waits, event != 0)
}

#[test]
fn events_stop_once_a_second_queue_has_stayed_away_and_it_still_waits() {
    on_fake(Config::new(), |fake| {
        let first = lone_queue();
        let (second, buffer) = (beside(&first, Properties::empty()), zeros(&first, 4));
        fill(fake, &buffer, &second, 1);
        // A second queue that comes back makes the library more patient.
        for streak in [32, 256] {
            let events = (0..300).filter(|_| fill(fake, &buffer, &first, 2).1).count();
            assert_eq!(events, streak);
            fake.pause();
            fill(fake, &buffer, &first, 3);
            assert_eq!(fill(fake, &buffer, &second, 4), (1, true));
            fake.resume();
            assert_eq!(buffer.to_vec().unwrap(), [4; 4]);
            fill(fake, &buffer, &second, 5);
        }
    });
}

#[test]
fn the_only_command_of_an_out_of_order_queue_has_no_event_and_the_next_waits_for_it() {
    on_fake(nvidia(), |fake| {
        let queue = beside(&lone_queue(), Properties::OUT_OF_ORDER_EXEC_MODE_ENABLE);
        let buffer = zeros(&queue, 4);
        for value in 0..3 {
            queue.finish().unwrap();
            assert_eq!(fill(fake, &buffer, &queue, value), (0, false));
        }
        fill(fake, &buffer, &queue, 4);
        queue.finish().unwrap();
        fake.pause();
        assert_eq!([5, 6].map(|value| fill(fake, &buffer, &queue, value)), [(0, false), (1, true)]);
        fake.resume();
        assert_eq!(buffer.to_vec().unwrap(), [6; 4]);

        // A marker would wait for the commands of other code too.
        queue.finish().unwrap();
        assert!(!queue.as_ptr().is_null());
        assert_eq!(fill(fake, &buffer, &queue, 7), (0, true));
    });
}

#[test]
fn a_small_buffer_takes_the_memory_of_a_dropped_one_and_reads_as_zeros() {
    on_fake(nvidia(), |fake| {
        let queue = lone_queue();
        for len in [256, 256, 255, 256] {
            let buffer = zeros(&queue, len);
            assert!(buffer.to_vec().unwrap() == vec![0; len]);
            fill(fake, &buffer, &queue, 7);
        }
        assert_eq!((fake.count("clCreateBuffer"), fake.memory_used()), (2, 4 * (255 + 256)));

        // Memory that other code knows, or is to be told of, is freed.
        let (sender, freed) = mpsc::channel();
        zeros(&queue, 256).on_destroy(move || sender.send(()).unwrap()).unwrap();
        assert!(!zeros(&queue, 256).as_ptr().is_null());
        queue.finish().unwrap();
        freed.recv().unwrap();
        assert_eq!(fake.memory_used(), 4 * 255);

        drop(Vec::from_iter((0..40).map(|_| zeros(&queue, 16 << 10))));
        assert_eq!(fake.memory_used(), 1 << 20);
        drop(queue);
        fake.assert_clean();
    });
}
