//! Three changed arguments and a launch: their rate, their instructions, and their replay.

use std::alloc::{GlobalAlloc, Layout, System};
use std::hint::black_box;
use std::process::Command;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Duration;
use std::{env, fs, ptr};

use ocl_dyn::{Buffer, Kernel, Program, Sequence};

use crate::Result;
use crate::measure::{Contender, header, medians, row};
use crate::rig::{Rig, check};

const SOURCE: &str = "kernel void axpy(global float* y, global const float* x, float a) {
    y[get_global_id(0)] += a * x[get_global_id(0)];
}";
const LEN: usize = 64;
const LAUNCHES: usize = 1000;
const NAMES: [&str; 5] =
    ["raw calls", "ocl-dyn, `launch`", "ocl-dyn, `set_arg` and `enq`", "opencl3", "ocl"];

static ALLOCATIONS: AtomicUsize = AtomicUsize::new(0);

struct Counting;

// SAFETY: the system's allocator does the work.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.fetch_add(1, Relaxed);
        // SAFETY: the caller's promise.
        unsafe { System.alloc(layout) }
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.fetch_add(1, Relaxed);
        // SAFETY: the caller's promise.
        unsafe { System.alloc_zeroed(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        // SAFETY: the caller's promise.
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

fn kernel(rig: &Rig) -> Result<(Kernel, [Buffer<f32>; 2])> {
    let program = Program::builder().src(SOURCE).build(&rig.queue.context())?;
    let mut builder = Kernel::builder();
    builder.program(&program).name("axpy").queue(rig.queue.clone()).global_work_size(LEN);
    let buffer = || Buffer::builder().queue(rig.queue.clone()).copy_host_slice(&[0.0; LEN]).build();
    Ok((builder.defer_args().build()?, [buffer()?, buffer()?]))
}

/// Runs `launch` with other arguments each time, and waits.
#[inline(always)]
fn batch<B>(rig: &Rig, [a, b]: &[B; 2], mut launch: impl FnMut(&B, &B, f32) -> Result) -> Result {
    let (mut y, mut x) = (a, b);
    for round in 0..LAUNCHES {
        launch(black_box(y), black_box(x), round as f32 * 1e-9)?;
        (y, x) = (x, y);
    }
    rig.finish_theirs().and(Ok(rig.queue.finish()?))
}

/// Gives `take` one batch of launches by each of [`NAMES`].
fn contenders<T>(rig: &Rig, take: impl FnOnce([Contender<'_>; 5]) -> Result<T>) -> Result<T> {
    let (ours, buffers) = kernel(rig)?;
    // The others get the same memory and the same compiled code, in kernel objects of their own.
    let (lent, handles) = (ours.try_clone()?, [buffers[0].as_ptr(), buffers[1].as_ptr()]);
    let raw = lent.as_ptr();
    let cl3 = std::mem::ManuallyDrop::new(opencl3::kernel::Kernel::new(raw));
    let ocl_buffer = || {
        ocl::Buffer::<f32>::builder().queue(rig.ocl_queue.clone()).len(LEN).fill_val(0.0).build()
    };
    let ocl_buffers = [ocl_buffer()?, ocl_buffer()?];
    let ocl_program = ocl::Program::builder()
        .src(SOURCE)
        .cmplr_opt("-cl-kernel-arg-info")
        .build(&rig.ocl_queue.context())?;
    let mut ocl = ocl::Kernel::builder();
    ocl.program(&ocl_program).name("axpy").queue(rig.ocl_queue.clone()).global_work_size(LEN);
    let ocl = ocl.arg(&ocl_buffers[0]).arg(&ocl_buffers[1]).arg(0f32).build()?;

    // SAFETY: every launch has one work-item for each element, and arguments of the right types.
    unsafe {
        take([
            &mut || {
                batch(rig, &handles, |y, x, a| {
                    check(cl_sys::clSetKernelArg(raw, 0, size_of_val(y), ptr::from_ref(y).cast()))?;
                    check(cl_sys::clSetKernelArg(raw, 1, size_of_val(x), ptr::from_ref(x).cast()))?;
                    check(cl_sys::clSetKernelArg(
                        raw,
                        2,
                        size_of_val(&a),
                        ptr::from_ref(&a).cast(),
                    ))?;
                    let (queue, none, no_event) = (rig.raw_queue, ptr::null(), ptr::null_mut());
                    check(cl_sys::clEnqueueNDRangeKernel(
                        queue,
                        raw,
                        1,
                        none,
                        &LEN,
                        none,
                        0,
                        ptr::null(),
                        no_event,
                    ))
                })
            },
            &mut || batch(rig, &buffers, |y, x, a| Ok(ours.launch((y, x, a))?)),
            &mut || {
                batch(rig, &buffers, |y, x, a| {
                    ours.set_arg(0, y)?;
                    ours.set_arg(1, x)?;
                    ours.set_arg(2, a)?;
                    Ok(ours.enq()?)
                })
            },
            &mut || {
                batch(rig, &handles, |y, x, a| {
                    cl3.set_arg(0, y)?;
                    cl3.set_arg(1, x)?;
                    cl3.set_arg(2, &a)?;
                    rig.cl3_queue.enqueue_nd_range_kernel(
                        raw,
                        1,
                        ptr::null(),
                        &LEN,
                        ptr::null(),
                        &[],
                    )?;
                    Ok(())
                })
            },
            &mut || {
                batch(rig, &ocl_buffers, |y, x, a| {
                    ocl.set_arg(0, y)?;
                    ocl.set_arg(1, x)?;
                    ocl.set_arg(2, a)?;
                    Ok(ocl.enq()?)
                })
            },
        ])
    }
}

/// The time of a launch.
pub fn rate(_: &[String]) -> Result {
    let times = contenders(&Rig::open()?, |all| medians(Duration::from_secs(4), all))?;
    header(&["Three arguments and a launch", "µs", "% over raw"]);
    for (name, time) in NAMES.iter().zip(times) {
        row(name, &[time / LAUNCHES as f64, 100.0 * (time / times[0] - 1.0)]);
    }
    Ok(())
}

#[inline(never)]
#[unsafe(no_mangle)]
fn counted_batch(batch: Contender<'_>) -> Result {
    black_box(batch())
}

/// The instructions and allocations of a launch, outside the driver. Needs valgrind.
pub fn instructions(arguments: &[String]) -> Result {
    if arguments.first().is_some_and(|first| first == "inside") {
        return contenders(&Rig::open()?, |all| {
            for batch in all {
                batch()?;
                let before = ALLOCATIONS.load(Relaxed);
                counted_batch(batch)?;
                println!("allocations {}", ALLOCATIONS.load(Relaxed) - before);
            }
            Ok(())
        });
    }
    // Counting starts in `counted_batch`, and pauses in each of the driver's functions.
    let toggles = ["counted_batch", "clSetKernelArg", "clEnqueueNDRangeKernel", "clFinish"];
    let more = ["clRetainMemObject", "clReleaseMemObject", "clReleaseEvent", "clGet*Info"];
    let file = env::temp_dir()
        .join(format!("peers-callgrind-{}", std::process::id()))
        .display()
        .to_string();
    let output = Command::new("valgrind")
        .args(["--tool=callgrind", "--zero-before=counted_batch", "--dump-after=counted_batch"])
        .args(toggles.iter().chain(&more).map(|name| format!("--toggle-collect={name}")))
        .arg(format!("--callgrind-out-file={file}"))
        .arg(env::current_exe()?)
        .args(["instructions", "inside"])
        .output()?;
    if !output.status.success() {
        return Err(String::from_utf8_lossy(&output.stderr).into());
    }
    let per_launch = |text: &str, label: &str| -> Vec<f64> {
        let counts =
            text.lines().filter_map(|line| line.strip_prefix(label)?.trim().parse::<f64>().ok());
        counts.map(|count| count / LAUNCHES as f64).collect()
    };
    let allocations = per_launch(&String::from_utf8_lossy(&output.stdout), "allocations");
    let mut counts = Vec::new();
    for dump in (1..=NAMES.len()).map(|part| format!("{file}.{part}")) {
        counts.extend(per_launch(&fs::read_to_string(&dump)?, "totals:"));
        fs::remove_file(dump)?;
    }
    fs::remove_file(file)?;
    header(&["Three arguments and a launch", "Instructions over raw", "Allocations"]);
    for ((name, count), allocations) in NAMES.iter().zip(&counts).zip(allocations) {
        row(name, &[count - counts[0], allocations]);
    }
    Ok(())
}

/// The same launches recorded once and replayed.
pub fn sequence(_: &[String]) -> Result {
    let rig = Rig::open()?;
    let (kernel, buffers) = kernel(&rig)?;
    let record = |mut steps: ocl_dyn::builders::SequenceBuilder| -> Result<Sequence> {
        batch(&rig, &buffers, |y, x, a| {
            kernel.set_arg(0, y).and(kernel.set_arg(1, x)).and(kernel.set_arg(2, a))?;
            Ok(kernel.cmd().record(&mut steps)?)
        })?;
        Ok(steps.build()?)
    };
    let best = record(Sequence::builder(&rig.queue))?;
    let on_host = record(Sequence::builder(&rig.queue).replay_on_host())?;
    // SAFETY: every launch has one work-item for each element.
    let replay = |sequence: &Sequence| Ok(unsafe { sequence.enq() }.and(rig.queue.finish())?);
    let times = contenders(&rig, |[raw, ours, ..]| {
        medians(
            Duration::from_secs(4),
            [raw, ours, &mut || replay(&on_host), &mut || replay(&best)],
        )
    })?;
    let route = if best.is_native() {
        "replayed as a command buffer"
    } else {
        "replayed (no command buffers)"
    };
    header(&["1,000 launches", "µs", "Times as fast as raw"]);
    for (name, time) in ["raw calls", "one by one", "replayed on the host", route].iter().zip(times)
    {
        row(name, &[time, times[0] / time]);
    }
    Ok(())
}
