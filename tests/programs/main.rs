//! Programs: source, options, binaries, linking, SPIR-V, awaiting and the cache.

mod awaiting;
mod binaries;
mod cache;
mod cache_fake;
mod cache_fake_unix;
mod container;
mod defines;
mod drivers_fake;
#[path = "../support/errors.rs"]
mod errors;
mod includes;
mod link;
mod ocl_surface;
mod once_preprocessing;
mod options;
mod pro_que;
mod signatures;
mod source;
mod spirv;
mod spirv_fake;
mod spirv_native;
mod types;

use std::fs;
use std::path::{Path, PathBuf};

use errors::assert_error;
use ocl_dyn::builders::ProgramBuilder;
use ocl_dyn::{Buffer, Context, Device, Kernel, Program, Queue};
use testkit::Shared;

/// A kernel that stores the macro `VALUE`.
const STORE: &str = "kernel void store(global int *out) { *out = VALUE; }";

fn context() -> &'static Context {
    static CONTEXT: Shared<Context> = Shared::new(new_context);
    &CONTEXT
}

/// A context of its own, so that a test on the fake driver can end with nothing alive.
fn new_context() -> Context {
    Context::builder().build().unwrap()
}

fn storing(value: i32) -> ProgramBuilder<'static> {
    Program::builder().src(STORE).cmplr_def("VALUE", value).clone()
}

/// A program that stores 42, built once.
fn stores_42() -> &'static Program {
    static PROGRAM: Shared<Program> = Shared::new(|| storing(42).build(context()).unwrap());
    &PROGRAM
}

/// Runs one work-item of a kernel that takes a `global int*`, and gives what it stored.
#[track_caller]
fn run(program: &Program, name: &str) -> i32 {
    run_on(program.context().device_ids()[0].into(), program, name)
}

#[track_caller]
fn run_on(device: Device, program: &Program, name: &str) -> i32 {
    let queue = Queue::new(&program.context(), device, None).unwrap();
    let out = Buffer::<i32>::builder().queue(queue.clone()).len(1).build().unwrap();
    let mut kernel = Kernel::builder();
    kernel.program(program).name(name).queue(queue).global_work_size(1).arg(&out);
    // SAFETY: the kernel writes the buffer's one element.
    unsafe { kernel.build().unwrap().enq().unwrap() };
    out.to_vec().unwrap()[0]
}

/// Writes a file, and any folders that it needs.
fn write(folder: impl AsRef<Path>, name: &str, contents: impl AsRef<[u8]>) -> PathBuf {
    let path = folder.as_ref().join(name);
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(&path, contents).unwrap();
    path
}
