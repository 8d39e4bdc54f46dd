//! The fake driver does what the other tests rely on, and notices what it should.

use std::sync::atomic::{AtomicI32, Ordering};

use libloading::Library;
use testkit::{Config, FailedEvents, Kind, Schedule, on_fake};

/// Calls a function of the library under test. Arguments and the result are words, but for flags.
macro_rules! cl {
    ($name:ident($($argument:expr $(=> $ty:ty)?),*)) => {{
        type Function = unsafe extern "C" fn($(cl!(@type $($ty)?)),*) -> usize;
        // SAFETY: the tests pass what each function asks for, and a word holds any other parameter.
        unsafe { library().get::<Function>(stringify!($name)).unwrap()($($argument as cl!(@type $($ty)?)),*) }
    }};
    (@type) => { usize };
    (@type $ty:ty) => { $ty };
}

fn library() -> &'static Library {
    static LIBRARY: std::sync::OnceLock<Library> = std::sync::OnceLock::new();
    let name = std::env::var("OCL_DYN_LIBRARY").unwrap_or("libOpenCL.so.1".into());
    // SAFETY: the fake and the system's loader are both safe to load.
    LIBRARY.get_or_init(|| unsafe { Library::new(name) }.unwrap())
}

/// A context, a queue, and a buffer of 8 bytes.
fn set_up() -> [usize; 3] {
    let (mut platform, mut device) = (0usize, 0usize);
    cl!(clGetPlatformIDs(1, &raw mut platform, 0));
    cl!(clGetDeviceIDs(platform, 4 => u64, 1, &raw mut device, 0));
    let context = cl!(clCreateContext(0, 1, &raw const device, 0, 0, 0));
    [
        context,
        cl!(clCreateCommandQueue(context, device, 0 => u64, 0)),
        cl!(clCreateBuffer(context, 0 => u64, 8, 0, 0)),
    ]
}

#[test]
fn bytes_move_in_order_behind_a_user_event() {
    let background = Config::new().schedule(Schedule::Background).needs_flush(true);
    for config in [Config::new(), Config::new().through_loader(true), background] {
        on_fake(config, |fake| {
            let [context, queue, buffer] = set_up();
            let gate = cl!(clCreateUserEvent(context, 0));
            cl!(clEnqueueFillBuffer(queue, buffer, b"ab".as_ptr(), 2, 2, 4, 1, &raw const gate, 0));
            let mut bytes = [0u8; 8];
            cl!(clEnqueueReadBuffer(queue, buffer, 0, 0, 8, &raw mut bytes, 0, 0, 0));
            assert_eq!((fake.pending(), bytes), (2, [0; 8]));
            cl!(clSetUserEventStatus(gate, 0));
            cl!(clFinish(queue));
            assert_eq!(&bytes, b"\xcd\xcdabab\xcd\xcd");

            let kinds: Vec<_> = fake.live().iter().map(|live| live.kind).collect();
            assert_eq!(kinds, [Kind::Context, Kind::Queue, Kind::Memory, Kind::Event]);
            cl!(clReleaseContext(context));
            cl!(clReleaseCommandQueue(queue));
            cl!(clReleaseMemObject(buffer));
            cl!(clReleaseEvent(gate));
            fake.assert_clean();
            assert_eq!(fake.memory_used(), 0);
        });
    }
}

#[test]
fn misuse_is_a_fault() {
    on_fake(Config::new().version("1.1"), |fake| {
        let [context, queue, buffer] = set_up();
        let fault = |word| assert!(matches!(&fake.take_faults()[..], [one] if one.contains(word)));
        cl!(clEnqueueMarkerWithWaitList(queue, 0, 0, 0));
        fault("slot is null");
        let gate = cl!(clCreateUserEvent(context, 0));
        cl!(clEnqueueWaitForEvents(queue, 1, &raw const gate));
        cl!(clReleaseMemObject(buffer));
        fault("unset user event");
        cl!(clReleaseMemObject(buffer));
        fault("is dead");
    });
}

#[test]
fn calls_fail_on_request() {
    on_fake(Config::new().memory_limit(16), |fake| {
        let [context, queue, _] = set_up();
        fake.fail_nth(2, -5);
        assert_eq!([(); 3].map(|()| cl!(clFlush(queue)) as i32), [0, -5, 0]);
        assert_eq!((fake.heal(), fake.count("clFlush")), (vec!["clFlush"], 3));
        let mut status = 0;
        assert_eq!(cl!(clCreateBuffer(context, 0 => u64, 9, 0, &raw mut status)), 0);
        assert_eq!(status, -4);
    });
}

#[test]
fn omitted_symbols_are_absent() {
    on_fake(Config::new().omit_after("1.1").omit(&["clFlush"]), |_| {
        // SAFETY: the symbol is not used.
        let has = |name: &str| unsafe { library().get::<usize>(name) }.is_ok();
        let names = ["clFinish", "clCreateImage2D", "clFlush", "clCreateImage", "clSVMAlloc"];
        assert_eq!(names.map(has), [true, true, false, false, false]);
    });
}

#[test]
fn failed_events_show_as_on_each_driver() {
    const NEVER: i32 = 9;
    static CALLED_WITH: AtomicI32 = AtomicI32::new(NEVER);
    extern "C" fn note(_event: usize, status: i32, _data: usize) {
        CALLED_WITH.store(status, Ordering::SeqCst);
    }

    for (mode, callback, query) in [
        (FailedEvents::AsSpecified, -5, -5),
        (FailedEvents::LikePocl3, NEVER, -1),
        (FailedEvents::LikePocl7, 0, -1),
        (FailedEvents::LikeIntelCpu, -5, 0),
        (FailedEvents::LikeRusticl, NEVER, -5),
        (FailedEvents::LikeNvidia, 0, -5),
    ] {
        on_fake(Config::new().failed_events(mode), |_| {
            let [context, queue, _] = set_up();
            let (gate, mut event, mut status) = (cl!(clCreateUserEvent(context, 0)), 0usize, 1i32);
            cl!(clEnqueueMarkerWithWaitList(queue, 1, &raw const gate, &raw mut event));
            cl!(clSetEventCallback(event, 0, note as *const (), 0));
            cl!(clSetUserEventStatus(gate, -5isize));
            assert_eq!(cl!(clWaitForEvents(1, &raw const event)) as i32, -14);
            cl!(clGetEventInfo(event, 0x11d3, 4, &raw mut status, 0));
            assert_eq!((CALLED_WITH.load(Ordering::SeqCst), status), (callback, query));
        });
    }
}
