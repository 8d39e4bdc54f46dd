//! `trace`, `leaks` and `timeline`, as `OCL_DYN_LAYERS` selects them.

use std::ffi::OsStr;
use std::mem::ManuallyDrop;
use std::ptr::{null, null_mut};
use std::sync::atomic::{AtomicBool, Ordering};
use std::{fs, io};

use ocl_dyn::ffi::*;
use ocl_dyn::layer::{self, Layer, Leaks, Next, Overrides, Timeline};
use tempfile::TempDir;
use testkit::{Config, Fake, Isolated};

use super::Session;
use crate::{assert_line, slices};

/// What the layers write to standard error.
#[track_caller]
fn under(layers: impl AsRef<OsStr>, body: impl FnOnce(&Fake)) -> String {
    let config = Config::everything();
    let outcome =
        Isolated::new().fake(&config).env("OCL_DYN_LAYERS", layers).run_on_fake(config, body);
    outcome.assert_success();
    outcome.stderr
}

#[test]
fn the_trace_decodes_arguments_and_failures() {
    let trace = under("trace", |fake| {
        let Session { context, device, queue, .. } = &Session::new();
        let format =
            cl_image_format { image_channel_order: CL_RGBA, image_channel_data_type: CL_FLOAT };
        let properties = [CL_QUEUE_PROPERTIES.into(), CL_QUEUE_PROFILING_ENABLE, 0];
        // SAFETY: the handles are alive, and the driver refuses what is wrong.
        unsafe {
            let mut desc: cl_image_desc = std::mem::zeroed();
            (desc.image_type, desc.image_width, desc.image_height) = (CL_MEM_OBJECT_IMAGE2D, 8, 4);
            clReleaseMemObject(clCreateImage(
                *context,
                1 << 50,
                &format,
                &desc,
                null_mut(),
                null_mut(),
            ));
            clReleaseCommandQueue(clCreateCommandQueueWithProperties(
                *context,
                *device,
                properties.as_ptr(),
                null_mut(),
            ));
            clGetDeviceInfo(*device, 0x7777, 0, null_mut(), null_mut());
            fake.fail("clFinish", -4321);
            clFinish(*queue);
        }
        fake.take_faults();
    });
    assert_line(
        &trace,
        &["flags=0x4000000000000, image_format=[CL_RGBA, CL_FLOAT]", "CL_MEM_OBJECT_IMAGE2D[8, 4]"],
    );
    assert_line(&trace, &["properties=[CL_QUEUE_PROPERTIES=CL_QUEUE_PROFILING_ENABLE]"]);
    assert_line(&trace, &["param_name=0x7777", "= CL_INVALID_VALUE ["]);
    assert_line(&trace, &["clFinish(", "= -4321 ["]);
}

#[test]
fn leaks_follows_allocations_and_the_objects_of_extensions() {
    let report = under("leaks", |_| {
        let session = Session::new();
        let (extensions, context) = (session.extensions(), session.context);
        // SAFETY: the handles are alive, and the layer keeps the second free from the driver.
        unsafe {
            let [freed, mut later, _kept] =
                [16, 32, 48].map(|size| clSVMAlloc(context, CL_MEM_READ_WRITE, size, 0));
            clSVMFree(context, freed);
            clSVMFree(context, freed);
            clEnqueueSVMFree(session.queue, 1, &mut later, None, null_mut(), 0, null(), null_mut());
            extensions.clHostMemAllocINTEL.unwrap()(context, null(), 64, 0, null_mut());
            extensions.clCreateCommandBufferKHR.unwrap()(1, &session.queue, null(), null_mut());
        }
        Leaks::exempt(|| session.buffer(8));
    });
    assert_line(&report, &["release of dead allocation", "size=16"]);
    assert_line(
        &report,
        &["allocation 0x", "alive at exit", "clSVMAlloc(", "size=48", "leaks_follows"],
    );
    assert_line(&report, &["allocation 0x", "alive at exit", "clHostMemAllocINTEL("]);
    assert_line(&report, &["cl_command_buffer_khr 0x", "alive at exit"]);
    assert_line(&report, &["leaks: 3 alive at exit, 1 misused, of 8 objects"]);
}

#[test]
fn leaks_lets_a_callback_use_an_event_that_was_released() {
    unsafe extern "system" fn query(event: cl_event, _: cl_int, status: *mut c_void) {
        // SAFETY: an event lives through its callback, and `status` has room.
        unsafe { clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, 4, status, null_mut()) };
    }
    let report = under("leaks", |fake| {
        let session = Session::new();
        let (mut event, mut status) = (null_mut(), CL_QUEUED);
        fake.pause();
        // SAFETY: the handles are alive, and `status` outlives the callback.
        unsafe {
            clEnqueueMarkerWithWaitList(session.queue, 0, null(), &mut event);
            clSetEventCallback(event, CL_COMPLETE, Some(query), (&raw mut status).cast());
            clReleaseEvent(event);
        }
        fake.resume();
        assert_eq!(status, CL_COMPLETE);
    });
    assert_line(&report, &["leaks: 0 alive at exit, 0 misused"]);
}

#[test]
fn leaks_lets_a_handle_from_a_query_be_retained_and_counts_no_failed_retain() {
    let report = under("leaks", |fake| {
        let Session { context, queue, .. } = &Session::new();
        let mut same: cl_context = null_mut();
        // SAFETY: the queue keeps its context alive, and the retain restores our reference.
        unsafe {
            clReleaseContext(*context);
            clGetCommandQueueInfo(
                *queue,
                CL_QUEUE_CONTEXT,
                size_of_val(&same),
                (&raw mut same).cast(),
                null_mut(),
            );
            assert_eq!(clRetainContext(same), CL_SUCCESS);
            fake.fail("clRetainCommandQueue", CL_OUT_OF_HOST_MEMORY);
            assert_eq!(clRetainCommandQueue(*queue), CL_OUT_OF_HOST_MEMORY);
        }
    });
    assert_line(&report, &["leaks: 0 alive at exit, 0 misused"]);
}

#[test]
fn the_timeline_keeps_few_events_and_counts_commands_with_no_time() {
    let folder = TempDir::new().unwrap();
    let report = under(format!("leaks,timeline={}/%p.json", folder.path().display()), |fake| {
        let sessions = [Session::new(), Session::new()];
        // SAFETY: the queues are alive.
        let mark = |index: usize| unsafe {
            clEnqueueMarkerWithWaitList(sessions[index].queue, 0, null(), null_mut())
        };
        for index in 0..600 {
            assert_eq!(mark(index % 2), CL_SUCCESS);
        }
        assert!(fake.live().len() < 100, "{}", fake.live().len());
        fake.pause();
        mark(0);
    });
    assert_line(&report, &["timeline: commands that failed", ": 1"]);
    assert_line(&report, &["leaks: 0 alive at exit, 0 misused, of 605 objects"]);

    let file = fs::read_dir(&folder).unwrap().next().unwrap().unwrap().path();
    assert!(file.file_stem().unwrap().to_str().unwrap().parse::<u32>().is_ok(), "{file:?}");
    let commands = slices(&fs::read_to_string(file).unwrap(), "command");
    let on_queue =
        |process: u32| commands.iter().filter(|command| command["pid"] == process).count();
    assert_eq!([on_queue(2), on_queue(3)], [300, 300]);
}

/// Says once that a command which has ended still runs.
struct LateReport(AtomicBool);

impl Layer for LateReport {
    fn overrides(&self) -> Option<&dyn Overrides> {
        Some(self)
    }
}

// SAFETY: a driver may report the end of a command late.
unsafe impl Overrides for LateReport {
    unsafe fn clGetEventInfo(
        &self,
        next: Next,
        event: cl_event,
        name: cl_event_info,
        size: usize,
        value: *mut c_void,
        size_ret: *mut usize,
    ) -> cl_int {
        // SAFETY: the arguments are the caller's, and the timeline gives room for a status.
        unsafe {
            let status = next.clGetEventInfo(event, name, size, value, size_ret);
            if name == CL_EVENT_COMMAND_EXECUTION_STATUS && self.0.swap(false, Ordering::Relaxed) {
                value.cast::<cl_int>().write(CL_RUNNING);
            }
            status
        }
    }
}

#[test]
fn the_timeline_keeps_a_command_whose_end_is_reported_after_a_later_one() {
    let config = Config::everything();
    let outcome = Isolated::new().fake(&config).run_on_fake(config, |_| {
        layer::install(LateReport(AtomicBool::new(true))).unwrap();
        layer::install(Timeline::new(io::stderr(), io::sink())).unwrap();
        // A release would have the timeline ask again.
        let queue = ManuallyDrop::new(Session::new()).queue;
        // SAFETY: the queue is alive.
        unsafe {
            clEnqueueMarkerWithWaitList(queue, 0, null(), null_mut());
            clEnqueueMarkerWithWaitList(queue, 0, null(), null_mut());
            clFinish(queue);
        }
    });
    outcome.assert_success();
    assert_eq!(slices(&outcome.stderr, "command").len(), 2);
}

#[test]
fn mistakes_in_the_variable_are_reported_and_the_program_runs() {
    let report = under("trcae, leaks=/no/such/folder/log ,,", |_| drop(Session::new()));
    assert_line(&report, &["\"trcae\"", "use trace, leaks or timeline"]);
    assert_line(&report, &["/no/such/folder/log", "(os error "]);
    assert_line(&report, &["leaks: 0 alive at exit"]);
    assert_eq!(report.lines().count(), 3, "{report}");
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_is_reported_once_and_the_program_runs() {
    let report = under("trace=/dev/full", |_| drop(Session::new()));
    assert_line(&report, &["cannot be written", "No space left"]);
    assert_eq!(report.lines().count(), 1, "{report}");
}

#[test]
fn the_reports_are_whole_when_a_thread_that_made_no_call_exits() {
    let folder = TempDir::new().unwrap();
    let json = folder.path().join("timeline.json");
    let report = under(format!("leaks,timeline={}", json.display()), |_| {
        let (waiting, has_started) = std::sync::mpsc::channel();
        std::thread::spawn(move || {
            let session = Session::new();
            // SAFETY: the queue is alive.
            unsafe {
                clEnqueueMarkerWithWaitList(session.queue, 0, null(), null_mut());
                clFinish(session.queue);
            }
            // Windows ends this thread before the reports are written, and its lock stays taken.
            let _locked = cfg!(windows).then(|| io::stderr().lock());
            waiting.send(()).unwrap();
            loop {
                std::thread::park();
            }
        });
        has_started.recv().unwrap();
        std::thread::spawn(|| std::process::exit(0)).join().unwrap();
    });
    assert_line(&report, &["leaks: 2 alive at exit, 0 misused"]);
    assert_eq!(slices(&fs::read_to_string(json).unwrap(), "command").len(), 1);
}

#[test]
#[cfg(unix)]
fn a_file_name_that_is_not_unicode_is_refused_and_not_changed() {
    use std::os::unix::ffi::OsStrExt;

    let folder = TempDir::new().unwrap();
    let layers = [b"trace=", folder.path().as_os_str().as_bytes(), b"/caf\xe9"].concat();
    let report = under(OsStr::from_bytes(&layers), |_| drop(Session::new()));
    assert_line(&report, &["OCL_DYN_LAYERS", "not Unicode"]);
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 0);
}
