//! The ways in which drivers report events, and what watching many of them costs.

use futures::future::try_join_all;
use ocl_dyn::ffi::{CL_OUT_OF_HOST_MEMORY, CL_OUT_OF_RESOURCES};
use ocl_dyn::{ErrorKind, EventList};
use testkit::{Config, FailedEvents, Fake, Schedule, on_fake};

use super::closures::outcome_of;
use super::*;

fn fill(data: &Buffer<i32>) -> Event {
    let mut filled = Event::empty();
    data.cmd().fill(1, None).enew(&mut filled).enq().unwrap();
    filled
}

#[test]
fn a_failure_is_found_however_the_driver_reports_it() {
    use FailedEvents::*;
    for style in [AsSpecified, LikePocl3, LikePocl7, LikeIntelCpu, LikeRusticl, LikeNvidia] {
        let schedule = if style == LikePocl7 { Schedule::Inline } else { Schedule::Background };
        on_fake(Config::new().failed_events(style).schedule(schedule), |fake| {
            let data = buffer(&new_queue(), &[0; 4]);
            fake.pause();
            // No user event is involved, so nothing prompts the library to look.
            fake.fail_command("clEnqueueFillBuffer", CL_OUT_OF_RESOURCES);
            let filled = fill(&data);
            let outcome = outcome_of(&filled);
            let error = block_on_after(filled, || fake.resume()).unwrap_err();
            assert_eq!(error.kind(), ErrorKind::CommandFailed);
            assert_eq!(receive(&outcome).unwrap_err().kind(), ErrorKind::CommandFailed);
            drop(data);
            fake.assert_clean();
        });
    }
}

#[test]
fn every_way_of_waiting_flushes() {
    on_fake(Config::new().needs_flush(true).schedule(Schedule::Background), |fake| {
        let queue = new_queue();
        let (data, other) = (buffer(&queue, &[0; 4]), buffer(&sibling(&queue), &[0; 4]));
        block_on(fill(&data)).unwrap();
        block_on(EventList::from([fill(&data), fill(&other)])).unwrap();
        receive(&outcome_of(&fill(&data))).unwrap();

        let (memory, dropped) = Telling::new(4);
        drop(data.read_async(memory).unwrap());
        assert_eq!(receive(&dropped), [1; 4]);

        let _unpolled = data.write_async([2; 4]).unwrap();
        within(30, || {
            while fake.pending() > 0 {
                thread::yield_now();
            }
        });
    });
}

#[test]
fn an_await_ends_on_a_driver_that_takes_no_callback() {
    on_fake(Config::new(), |fake| {
        let data = buffer(&new_queue(), &[0; 4]);
        fake.fail("clSetEventCallback", CL_OUT_OF_HOST_MEMORY);
        fake.pause();
        block_on_after(fill(&data), || fake.resume()).unwrap();
        assert_eq!(fake.heal(), ["clSetEventCallback"]);
    });
}

#[test]
fn nvidia_is_polled_and_never_asked_to_call_back() {
    on_fake(Config::new().platform(testkit::Platform::new().name("NVIDIA CUDA")), |fake| {
        let data = buffer(&new_queue(), &[0; 4]);
        fake.pause();
        let fills = try_join_all((0..100).map(|_| fill(&data)));
        assert_eq!(block_on_after(fills, || fake.resume()).unwrap().len(), 100);
        assert_eq!(fake.count("clSetEventCallback"), 0);
    });
}

#[test]
fn a_driver_that_stops_answering_gives_errors() {
    on_fake(Config::new(), |fake| {
        let data = buffer(&new_queue(), &[0; 4]);
        fake.pause();
        let filled = fill(&data);
        let outcome = outcome_of(&filled);
        let stop = || fake.fail("clGetEventInfo", CL_OUT_OF_RESOURCES);
        assert_eq!(block_on_after(filled, stop).unwrap_err().kind(), ErrorKind::OutOfMemory);
        assert_eq!(receive(&outcome).unwrap_err().kind(), ErrorKind::OutOfMemory);
    });
}

#[test]
fn a_dropped_future_leaves_nothing_with_the_watcher() {
    struct Idle;
    impl Wake for Idle {
        fn wake(self: Arc<Self>) {}
    }
    on_fake(Config::new(), |fake| {
        let (data, task) = (buffer(&new_queue(), &[0; 4]), Arc::new(Idle));
        fake.pause();
        let (filled, waker) = (fill(&data), Waker::from(task.clone()));
        for _ in 0..100 {
            assert!(pin!(filled.clone()).poll(&mut task::Context::from_waker(&waker)).is_pending());
        }
        drop(waker);
        assert_eq!((Arc::strong_count(&task), fake.count("clSetEventCallback")), (1, 1));
        fake.resume();
        drop((filled, data));
        fake.assert_clean();
    });
}

#[test]
fn a_waker_that_panics_does_not_stop_the_watcher() {
    struct Panicking;
    impl Wake for Panicking {
        fn wake(self: Arc<Self>) {
            panic!("a waker's own words");
        }
    }
    on_fake(Config::new(), |_| {
        let (gate, mut filled, _data) = gated_fill(&new_queue());
        let waker = Waker::from(Arc::new(Panicking));
        assert!(pin!(&mut filled).poll(&mut task::Context::from_waker(&waker)).is_pending());
        block_on_after(filled.clone(), || gate.set_complete().unwrap()).unwrap();
    });
}

/// Blocks until the watcher has asked the driver `count` more times about an event.
fn after_queries(fake: &Fake, count: usize) {
    let (sender, queries) = mpsc::channel();
    fake.before("clGetEventInfo", move || _ = sender.send(()));
    (0..count).for_each(|_| receive(&queries));
}

#[test]
fn a_long_await_is_polled_only_when_there_is_news() {
    on_fake(Config::new(), |fake| {
        let data = buffer(&new_queue(), &[0; 4]);
        fake.pause();
        let (mut filled, mut polls) = (fill(&data), 0);
        let counted = std::future::poll_fn(|task| {
            polls += 1;
            pin!(&mut filled).poll(task)
        });
        let resume = || {
            after_queries(fake, 4);
            fake.resume();
        };
        block_on_after(counted, resume).unwrap();
        // Parking may end for no reason, but not for ever.
        assert!((2..=4).contains(&polls), "{polls} polls");
    });
}

#[test]
fn ten_thousand_futures_of_user_events_cost_two_threads_and_no_call() {
    const FUTURES: usize = 10_000;
    on_fake(Config::new(), |fake| {
        let queue = new_queue();
        let gates: Vec<_> = (0..FUTURES).map(|_| Event::user(&queue).unwrap()).collect();
        fake.reset_calls();
        let mut futures = gates.clone();
        futures.iter_mut().for_each(assert_pending);
        let outcome = outcome_of(&gates[0]);
        let set_all = || gates.iter().for_each(|gate| gate.set_complete().unwrap());
        assert_eq!(block_on_after(try_join_all(futures), set_all).unwrap().len(), FUTURES);
        receive(&outcome).unwrap();
        assert_eq!(fake.total(), 0);
        if cfg!(target_os = "macos") {
            testkit::skip!("the test kit cannot list threads here");
        }
        assert_eq!(testkit::library_threads().len(), 2);
    });
}
