//! Observing and overriding.

use std::ptr::{null, null_mut};
use std::sync::Mutex;

use ocl_dyn::ffi::*;
use ocl_dyn::layer::{self, Call, Layer, Next, Outcome, Overrides};
use ocl_dyn::loading::{SetupError, library, set_table};
use testkit::{Config, on_fake};

use super::Session;

static LOG: Mutex<Vec<String>> = Mutex::new(Vec::new());

fn take_log() -> Vec<String> {
    std::mem::take(&mut LOG.lock().unwrap())
}

struct Log(&'static str);

impl Layer for Log {
    fn name(&self) -> &str {
        self.0
    }

    fn before(&self, call: &Call) {
        LOG.lock().unwrap().push(format!("{} before {}", self.0, call.function()));
    }

    fn after(&self, call: &Call, outcome: &Outcome) {
        LOG.lock().unwrap().push(format!(
            "{} after {} {}",
            self.0,
            call.function(),
            outcome.status()
        ));
    }
}

/// Runs a closure before each call.
struct Before<F>(F);

impl<F: Fn(&Call) + Send + Sync + 'static> Layer for Before<F> {
    fn before(&self, call: &Call) {
        self.0(call);
    }
}

#[test]
fn the_last_layer_installed_sees_a_call_first() {
    on_fake(Config::new(), |fake| {
        layer::install(Log("inner")).unwrap();
        layer::install(Log("outer")).unwrap();
        let session = Session::new();
        assert_eq!(library().unwrap().layers(), ["inner", "outer"]);
        assert_eq!(layer::install(Log("late")), Err(SetupError::AlreadyLoaded));

        take_log();
        fake.fail("clCreateUserEvent", CL_OUT_OF_RESOURCES);
        // SAFETY: the context is alive. The status is not asked for, and the layers get it anyway.
        assert!(unsafe { clCreateUserEvent(session.context, null_mut()) }.is_null());
        let expected = [
            "outer before clCreateUserEvent",
            "inner before clCreateUserEvent",
            "inner after clCreateUserEvent -5",
            "outer after clCreateUserEvent -5",
        ];
        assert_eq!(take_log(), expected);
    });
}

#[test]
fn a_layers_own_calls_are_seen_only_beneath_it() {
    on_fake(Config::new(), |_| {
        let flush_first = |call: &Call| {
            if let Some(queue) = call.argument("command_queue") {
                // SAFETY: the program is using the queue.
                unsafe { clFlush(queue.value() as cl_command_queue) };
            }
        };
        layer::install(Log("inner")).unwrap();
        layer::install(Before(flush_first)).unwrap();
        layer::install(Log("outer")).unwrap();
        let session = Session::new();
        // SAFETY: the queue is alive.
        unsafe { clFinish(session.queue) };
        let flushes: Vec<_> =
            take_log().into_iter().filter(|line| line.contains("clFlush")).collect();
        assert_eq!(flushes, ["inner before clFlush", "inner after clFlush 0"]);
    });
}

#[test]
fn a_callback_that_runs_inside_a_call_is_seen_by_every_layer() {
    unsafe extern "system" fn release(event: cl_event, _: cl_int, _: *mut c_void) {
        // SAFETY: the test hands its reference over.
        unsafe { clReleaseEvent(event) };
    }
    on_fake(Config::new(), |_| {
        layer::install(Log("only")).unwrap();
        let session = Session::new();
        let mut event = null_mut();
        // SAFETY: the queue and the event are alive.
        unsafe {
            clEnqueueMarkerWithWaitList(session.queue, 0, null(), &mut event);
            take_log();
            clSetEventCallback(event, CL_COMPLETE, Some(release), null_mut());
        }
        assert_eq!(take_log()[1..3], ["only before clReleaseEvent", "only after clReleaseEvent 0"]);
    });
}

#[test]
fn a_panic_in_an_observer_does_not_stop_the_call() {
    on_fake(Config::new(), |fake| {
        layer::install(Before(|call: &Call| {
            assert_ne!(call.function(), Function::clCreateContext)
        }))
        .unwrap();
        drop(Session::new());
        assert_eq!((fake.count("clCreateContext"), fake.live()), (1, vec![]));
    });
}

#[test]
fn a_name_that_panics_or_calls_opencl_stops_only_its_own_layer() {
    struct Nameless(fn());
    impl Layer for Nameless {
        fn name(&self) -> &str {
            self.0();
            "nameless"
        }
    }
    impl Drop for Nameless {
        fn drop(&mut self) {
            let _ = layer::install(Log("from a destructor"));
        }
    }
    on_fake(Config::new(), |_| {
        layer::install(Log("first")).unwrap();
        std::panic::catch_unwind(|| layer::install(Nameless(|| panic!()))).unwrap_err();
        let calling = Nameless(|| drop(Session::new()));
        assert_eq!(testkit::within(60, || layer::install(calling)), Err(SetupError::AlreadyLoaded));
        assert_eq!(library().unwrap().layers(), ["first", "from a destructor"]);
    });
}

/// Doubles the size of buffers and of host allocations, and fails `clFlush`.
struct Changes;

impl Layer for Changes {
    fn overrides(&self) -> Option<&dyn Overrides> {
        Some(self)
    }
}

// SAFETY: a larger allocation serves as well, and a flush may fail.
unsafe impl Overrides for Changes {
    unsafe fn any<'a>(&self, call: &'a Call) -> Option<Outcome<'a>> {
        // SAFETY: the status is an error.
        (call.function() == Function::clFlush).then(|| unsafe { call.fail(CL_OUT_OF_RESOURCES) })
    }

    unsafe fn clCreateBuffer(
        &self,
        next: Next,
        context: cl_context,
        flags: u64,
        size: usize,
        host: *mut c_void,
        status: *mut cl_int,
    ) -> cl_mem {
        // SAFETY: the test gives no host memory.
        unsafe { next.clCreateBuffer(context, flags, 2 * size, host, status) }
    }

    unsafe fn clHostMemAllocINTEL(
        &self,
        next: Next,
        context: cl_context,
        list: *const u64,
        size: usize,
        align: u32,
        status: *mut cl_int,
    ) -> *mut c_void {
        // SAFETY: only the size differs.
        unsafe { next.clHostMemAllocINTEL(context, list, 2 * size, align, status) }
    }
}

#[test]
fn overrides_change_core_and_extension_calls() {
    on_fake(Config::everything(), |fake| {
        layer::install(Changes).unwrap();
        let session = Session::new();
        let extensions = session.extensions();
        assert_eq!(session.buffer(0), (null_mut(), CL_INVALID_BUFFER_SIZE));
        let (buffer, status) = session.buffer(100);
        assert_eq!((status, fake.memory_used()), (CL_SUCCESS, 200));
        // SAFETY: the context and the queue are alive, and each object is released once.
        unsafe {
            let pointer =
                extensions.clHostMemAllocINTEL.unwrap()(session.context, null(), 64, 0, null_mut());
            assert_eq!(fake.arguments("clHostMemAllocINTEL").unwrap()[2], 128);
            assert_eq!(extensions.clMemFreeINTEL.unwrap()(session.context, pointer), CL_SUCCESS);
            assert_eq!((clFlush(session.queue), fake.count("clFlush")), (CL_OUT_OF_RESOURCES, 0));
            clReleaseMemObject(buffer);
        }
        drop(session);
        fake.assert_clean();
    });
}

#[test]
fn each_platform_keeps_its_own_extension_functions() {
    extern "system" fn terminate<const STATUS: cl_int>(_: cl_context) -> cl_int {
        STATUS
    }
    extern "system" fn look_up(platform: cl_platform_id, _: *const c_char) -> *mut c_void {
        let all: [clTerminateContextKHR_fn; 2] = [terminate::<-1>, terminate::<-2>];
        all[platform.addr() % 2] as *mut c_void
    }
    testkit::isolated(&[("OCL_DYN_LAYERS", "")], || {
        let mut table = Dispatch::EMPTY;
        table.clGetExtensionFunctionAddressForPlatform = Some(look_up);
        layer::install(Log("only")).unwrap();
        // SAFETY: the functions above take any argument, and `look_up` gives this type.
        let statuses = unsafe {
            set_table(table).unwrap();
            let found = [0, 1, 2, 3, 4, 5_usize].map(|platform| {
                let name = c"clTerminateContextKHR".as_ptr();
                let address = clGetExtensionFunctionAddressForPlatform(platform as _, name);
                std::mem::transmute::<*mut c_void, clTerminateContextKHR_fn>(address)
            });
            take_log();
            found.map(|terminate| terminate(null_mut()))
        };
        assert_eq!((statuses, take_log().len()), ([-1, -2, -1, -2, -1, -2], 12));
    });
}

#[test]
fn with_no_layer_a_look_up_gives_the_drivers_own_address() {
    on_fake(Config::everything(), |_| {
        let (platform, name) = (Session::new().platform, c"clMemFreeINTEL".as_ptr());
        let direct = library().unwrap().table().clGetExtensionFunctionAddressForPlatform.unwrap();
        // SAFETY: the platform was listed.
        unsafe {
            assert_eq!(
                clGetExtensionFunctionAddressForPlatform(platform, name),
                direct(platform, name)
            )
        };
        assert!(library().unwrap().layers().is_empty());
    });
}
