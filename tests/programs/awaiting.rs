//! Builds that are awaited.

use std::sync::{Arc, Barrier};
use std::thread;

use fake_driver::Config;
use futures::FutureExt;
use futures::executor::block_on;
use futures::future::join;
use ocl_dyn::ErrorKind::Build;
use ocl_dyn::Program;
use testkit::{isolated, on_fake, within};

use crate::{assert_error, context, new_context, run, storing};

#[test]
fn a_minimal_executor_gets_programs_and_errors() {
    let good = storing(42).build_async(context());
    let bad = Program::builder().src("int broken = typo;").build_async(context());
    let (good, bad) = within(120, || block_on(join(good, bad)));
    assert_eq!(run(&good.unwrap(), "store"), 42);
    assert_error(bad, Build, &["typo"]);
}

#[test]
fn a_tokio_task_gets_a_program() {
    let runtime = tokio::runtime::Builder::new_multi_thread().build().unwrap();
    let task = runtime.spawn(storing(42).build_async(context()));
    let program = within(120, || runtime.block_on(task)).unwrap().unwrap();
    assert_eq!(run(&program, "store"), 42);
}

#[test]
fn a_process_may_exit_after_dropping_a_running_build() {
    isolated(&[], || {
        // The value is new each time, so that the driver's own cache cannot cut the build short.
        let mut build = storing(std::process::id() as i32).build_async(context());
        let (start, has_ended) = (cpu_time::ProcessTime::now(), |build: &mut _| {
            futures::FutureExt::now_or_never(build).is_some()
        });
        // Only the compiler uses that much of the processor.
        while !has_ended(&mut build) && start.elapsed() < std::time::Duration::from_millis(20) {
            thread::sleep(std::time::Duration::from_millis(1));
        }
        drop(build);
    });
}

#[test]
fn polling_never_waits_for_the_fake_compiler() {
    on_fake(Config::new(), |fake| {
        let barrier = Arc::new(Barrier::new(2));
        let compiler = barrier.clone();
        fake.before("clBuildProgram", move || [(); 2].iter().for_each(|()| _ = compiler.wait()));
        within(30, || {
            let context = new_context();
            let mut first = storing(1).build_async(&context);
            // The build begins without a poll.
            barrier.wait();
            assert!((&mut first).now_or_never().is_none());
            drop(storing(2).build_async(&context));
            let last = storing(3).build_async(&context);
            fake.heal();
            barrier.wait();
            block_on(first).unwrap();
            block_on(last).unwrap();
        });
        assert_eq!(fake.count("clBuildProgram"), 2, "the dropped build is cancelled");
        fake.assert_clean();
    });
}

#[test]
fn oclgrind_builds_on_the_calling_thread() {
    if testkit::driver() != testkit::Driver::Oclgrind {
        testkit::skip!("only Oclgrind must be kept to one thread");
    }
    let program = storing(42).build_async(context()).now_or_never().unwrap();
    assert_eq!(run(&program.unwrap(), "store"), 42);
}
