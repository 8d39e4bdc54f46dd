//! Runs each scenario again and again, with another of its driver calls failing each time.
//!
//! Valgrind takes seconds to start, so only the main sweeps have `fake` in their names.

use std::collections::BTreeSet;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};
use std::{panic, thread};

use ocl_dyn::{ErrorKind, Queue, Result, ffi};
use testkit::{Fake, Isolated, within};

use crate::drivers::Played;
use crate::is_under_valgrind;
use crate::scenarios::{self, Scenario, new_queue};
use crate::step::{INJECTED, MAY_RETRY, is_injected, same};

#[derive(Clone, Copy, Debug, PartialEq)]
enum Fault {
    /// One call fails, and the scenario drops what it has. The result is right, or is that error.
    Call,
    /// One call fails, and the scenario repeats that step. The result is right.
    RetriedCall,
    /// Every call fails from one on. The result is right, or is that error.
    Outage,
    /// One command is enqueued and then fails. Only its event tells, so the result may be anything.
    Command,
}

/// How many panics there were on any thread, those that the library contains included.
static PANICS: AtomicUsize = AtomicUsize::new(0);

/// Valgrind sees every so-manyth failure.
fn stride() -> usize {
    if is_under_valgrind() { 37 } else { 1 }
}

impl Fault {
    fn arm(self, fake: Fake, n: usize) {
        static COMMANDS: AtomicUsize = AtomicUsize::new(0);
        let status = INJECTED as i32;
        MAY_RETRY.set(self == Self::RetriedCall);
        match self {
            Self::Call | Self::RetriedCall => fake.fail_nth(n, status),
            Self::Outage => fake.fail_from(n, status),
            Self::Command => {
                COMMANDS.store(0, Relaxed);
                for function in Fake::functions().filter(|name| is_command(name)) {
                    fake.before(function, move || {
                        if COMMANDS.fetch_add(1, Relaxed) + 1 == n {
                            fake.fail_command(function, status);
                        }
                    });
                }
            }
        }
    }

    fn allows(self, result: &Result<()>, failed: &[&str]) -> bool {
        match result {
            Ok(()) => true,
            Err(_) if self == Self::Command => true,
            // A look-up has no status: when it fails, the platform lacks the function.
            Err(error) if error.kind() == ErrorKind::Unsupported => {
                failed.iter().any(|call| is_look_up(call))
            }
            // Memory stays mapped if what a discarding map has left cannot be zeroed.
            Err(error) if error.kind() == ErrorKind::Mapped => self == Self::Outage,
            // A held command meets its error when the step that enqueued it is long over.
            Err(error) if error.kind() == ErrorKind::CommandFailed => {
                let cause = |call| format!("did not run, because {call} failed with {INJECTED:?}");
                failed.iter().any(|call| error.to_string().contains(&cause(call)))
            }
            Err(error) => self != Self::RetriedCall && is_injected(error),
        }
    }
}

fn is_command(function: &str) -> bool {
    function.starts_with("clEnqueue")
}

fn is_look_up(function: &str) -> bool {
    function.starts_with("clGetExtensionFunctionAddress")
}

/// Waits until other threads have made their releases, and every command has ended.
///
/// With `may_lose_svm`, a command that frees SVM may have failed with one that it waited for.
fn settle(fake: &Fake, may_lose_svm: bool, seconds: u64) -> bool {
    static LOST: AtomicUsize = AtomicUsize::new(0);
    let start = Instant::now();
    while start.elapsed() < Duration::from_secs(seconds) {
        let live = fake.live();
        let is_excused = live.iter().all(|it| it.made_by == "clSVMAlloc")
            && live.len()
                <= LOST.load(Relaxed) + usize::from(may_lose_svm) * fake.count("clEnqueueSVMFree");
        if is_excused && fake.pending() == 0 {
            LOST.store(live.len(), Relaxed);
            return true;
        }
        thread::sleep(Duration::from_micros(50));
    }
    false
}

/// Runs `scenario` with its `n`th call or command failing. Tells whether it has that many.
///
/// What is still alive `seconds` after its end has leaked.
fn round(fake: &Fake, scenario: &Scenario, fault: Fault, n: usize, seconds: u64) -> Result<bool> {
    let queue = new_queue()?;
    fake.reset_calls();
    fault.arm(*fake, n);
    let result = (scenario.run)(&queue);
    drop(queue);

    // What a command may still use must leak while the driver will not say that it has ended.
    let may_leak = fault == Fault::Outage && scenario.leaves_work;
    let is_clean = may_leak || settle(fake, fault == Fault::Command, seconds);
    let (failed, misuse) = (fake.heal(), fake.take_faults());
    let happened = match fault {
        Fault::Command => fake.calls().iter().filter(|call| is_command(call)).count() >= n,
        _ => !failed.is_empty(),
    };

    let problem = match PANICS.swap(0, Relaxed) {
        1.. => "a thread panicked".to_owned(),
        _ if !misuse.is_empty() => format!("the driver was misused: {misuse:?}"),
        _ if !is_clean => {
            format!("{} commands never ended; leaked: {:?}", fake.pending(), fake.live())
        }
        _ if result.is_ok() || (happened && fault.allows(&result, &failed)) => return Ok(happened),
        _ => "the result is wrong".to_owned(),
    };
    Err(format!("{fault:?} {n} ({:?}): {problem}; it gave {result:?}", failed.first()).into())
}

/// Sweeps one scenario, and gives the number of failures that it met.
fn sweep(fake: &Fake, scenario: &Scenario, fault: Fault) -> Result<usize> {
    // If a round hangs or crashes, the last of these lines says where.
    eprintln!("{} {fault:?}", scenario.name);
    let mut failures = 0;
    // With a stride, each fault starts at another call.
    for n in (1 + 5 * fault as usize % stride()..).step_by(stride()) {
        if !round(fake, scenario, fault, n, 30)? {
            break;
        }
        failures += 1;
    }
    Ok(failures)
}

/// Runs `body` on the fake, once the library has gathered what it keeps for the whole process.
fn after_first_use(played: Played, body: impl FnOnce(&Fake)) -> String {
    let child = Isolated::new().limit(600).fake(&played.config());
    let outcome = child.run_on_fake(played.config(), |fake| {
        let report = panic::take_hook();
        panic::set_hook(Box::new(move |info| {
            PANICS.fetch_add(1, Relaxed);
            report(info);
        }));
        new_queue().unwrap().device().extension_functions();
        body(fake);
    });
    outcome.assert_success();
    outcome.stdout
}

fn sweep_all(played: Played, faults: &[Fault], scenarios: &[&Scenario]) {
    let report = after_first_use(played, |fake| {
        let (mut failures, mut problems) = (0, 0);
        for (scenario, &fault) in
            scenarios.iter().flat_map(|it| faults.iter().map(move |fault| (it, fault)))
        {
            match within(120, || sweep(fake, scenario, fault)) {
                Ok(count) => failures += count,
                Err(problem) => {
                    println!("{}: {problem}", scenario.name);
                    // A leak would be blamed on every later round too.
                    assert!(!problem.to_string().contains("leaked"));
                    problems += 1;
                }
            }
        }
        println!("{played:?}, {faults:?}: {failures} failures in {} scenarios", scenarios.len());
        assert_eq!(problems, 0);
    });
    println!("{}", report.lines().last().unwrap());
}

fn sweep_single_faults(played: Played) {
    let faults = [Fault::Call, Fault::RetriedCall, Fault::Command];
    sweep_all(played, &faults, &scenarios::of(played));
}

#[test]
fn each_call_of_a_fake_1_1_driver_may_fail() {
    sweep_single_faults(Played::V1_1);
}

#[test]
fn each_call_of_a_fake_2_0_driver_may_fail() {
    sweep_single_faults(Played::V2_0);
}

#[test]
fn each_call_of_a_fake_3_x_driver_may_fail() {
    sweep_single_faults(Played::V3_0);
    if !cfg!(feature = "opencl_version_3_1") {
        testkit::skip!("this build links no function of OpenCL 3.1");
    }
    sweep_single_faults(Played::V3_1);
}

#[test]
fn once_a_driver_may_stop_working_at_any_call() {
    let mut scenarios = scenarios::of(Played::V3_1);

    scenarios.sort_by_key(|scenario| scenario.leaves_work);
    sweep_all(Played::V3_1, &[Fault::Outage], &scenarios);
}

#[test]
fn once_the_scenarios_reach_every_listed_function() {
    let reached = Played::ALL.map(|played| {
        after_first_use(played, |fake| {
            crate::first_use::scenario().unwrap();
            for scenario in scenarios::of(played) {
                (scenario.run)(&new_queue().unwrap()).expect(scenario.name);
            }
            fake.assert_clean();
            Fake::functions().filter(|it| fake.count(it) > 0).for_each(|it| println!("{it}"));
        })
    });
    let reached: BTreeSet<_> =
        reached.iter().flat_map(|names| names.lines()).filter(|it| it.starts_with("cl")).collect();
    let wrapped = crate::coverage::rows().filter(|row| row.is_wrapped());
    let listed: BTreeSet<_> = wrapped.map(|row| row.function).collect();
    assert_eq!(&listed - &reached, BTreeSet::new(), "no scenario reaches these");
    // A scenario itself gives back a sub-device that it made.
    assert_eq!(&reached - &listed, ["clReleaseDevice"].into(), "the page lacks these");
}

#[test]
fn once_the_sweep_finds_planted_faults() {
    fn swallows_an_error(queue: &Queue) -> Result<()> {
        same(queue.finish().is_ok(), true)
    }
    fn releases_twice(queue: &Queue) -> Result<()> {
        let marker = queue.enqueue_marker(None::<()>)?;
        // SAFETY: the fake notes the second release of a handle, and never frees one.
        marker.wait_for().inspect_err(|_| _ = unsafe { ffi::clReleaseEvent(marker.as_ptr()) })?;
        Ok(())
    }
    fn leaks(queue: &Queue) -> Result<()> {
        // SAFETY: the queue is live, and the release gives back what the retain took.
        unsafe {
            ffi::clRetainCommandQueue(queue.as_ptr());
            queue.finish()?;
            ffi::clReleaseCommandQueue(queue.as_ptr());
        }
        Ok(())
    }
    after_first_use(Played::V3_1, |fake| {
        let planted = [
            (swallows_an_error as fn(&Queue) -> _, 1, "the result is wrong"),
            (releases_twice, 2, "misused"),
            (leaks, 2, "leaked"),
        ];
        for (run, n, words) in planted {
            let scenario =
                Scenario { name: "planted", run, since: Played::V3_1, leaves_work: false };
            let problem = round(fake, &scenario, Fault::Call, n, 1).unwrap_err().to_string();
            assert!(problem.contains(words), "{problem}");
        }
    });
}
