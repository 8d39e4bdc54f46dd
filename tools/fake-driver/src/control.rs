//! A test's hold on the driver.

use std::ffi::CString;
use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant};

use crate::answer::Answer;
use crate::config::{Config, Schedule};
use crate::driver::{DRIVER, Driver, lock};
use crate::functions::{Function, ROWS};
use crate::objects::{Body, Kind};
use crate::schedule::{self, Callback};

/// Controls and inspects the driver of this process. Functions are named as in C; an unknown name
/// panics.
#[derive(Clone, Copy, Debug)]
pub struct Fake(());

/// An object that the caller still has a reference to.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Live {
    /// What it is.
    pub kind: Kind,
    /// The function that made it.
    pub made_by: &'static str,
    /// The caller's references.
    pub references: u32,
}

impl Fake {
    /// Sets the driver up. Panics if it has been called already.
    pub fn start(config: Config) -> Self {
        let in_background = config.schedule == Schedule::Background;
        assert!(
            DRIVER.set(Driver::new(config).into()).is_ok(),
            "the fake driver is already in use"
        );
        if in_background {
            thread::spawn(schedule::work_for_ever);
        }
        Self(())
    }

    /// The name of every function that the fake has.
    pub fn functions() -> impl Iterator<Item = &'static str> {
        ROWS.iter().map(|row| row.name)
    }

    /// Fails every call of `function`. A release that fails takes effect all the same.
    pub fn fail(&self, function: &str, status: i32) {
        lock().sabotage.calls.insert(Function::named(function), (status, usize::MAX));
    }

    /// Fails the next call of `function`.
    pub fn fail_once(&self, function: &str, status: i32) {
        lock().sabotage.calls.insert(Function::named(function), (status, 1));
    }

    /// Fails the `n`th call from now, of any function. The next call is number 1.
    pub fn fail_nth(&self, n: usize, status: i32) {
        assert!(n > 0, "calls are counted from 1");
        lock().sabotage.countdown = Some((status, n));
    }

    /// Like [`Fake::fail_nth`], and every call after that one fails too.
    pub fn fail_from(&self, n: usize, status: i32) {
        lock().sabotage.lasting = true;
        self.fail_nth(n, status);
    }

    /// Lets the next call of `function` enqueue its command, which then ends with `status`.
    pub fn fail_command(&self, function: &str, status: i32) {
        lock().sabotage.commands.insert(Function::named(function), status);
    }

    /// Makes `function` answer `query` with `value`, for every object.
    pub fn answer(&self, function: &str, query: u32, value: impl Answer) {
        lock().sabotage.answers.insert((Function::named(function), query), Ok(value.encode()));
    }

    /// Makes `function` refuse `query`, for every object.
    pub fn refuse(&self, function: &str, query: u32, status: i32) {
        lock().sabotage.answers.insert((Function::named(function), query), Err(status));
    }

    /// Runs `hook` at the start of each call of `function`, with no lock held.
    pub fn before(&self, function: &str, hook: impl Fn() + Send + Sync + 'static) {
        lock().sabotage.hooks.insert(Function::named(function), Arc::new(hook));
    }

    /// Withdraws every failure, answer and hook, and lists the calls that were failed since the
    /// last time.
    pub fn heal(&self) -> Vec<&'static str> {
        let mut driver = lock();
        driver.sabotage = Default::default();
        driver.injected.drain(..).map(|function| function.row().name).collect()
    }

    /// Adds a format to those that `clGetSupportedImageFormats` lists first.
    pub fn add_image_format(&self, channel_order: u32, channel_type: u32) {
        lock().image_formats.insert(0, [channel_order, channel_type]);
    }

    /// Calls the error callback of every context that has one.
    pub fn report_context_error(&self, text: &str) {
        let mut driver = lock();
        let callbacks = driver.objects.values().filter_map(|object| {
            let Body::Context(context) = &object.body else { return None };
            let (notify, data) = context.on_error?;
            let text = CString::new(text).expect("text without a NUL");
            Some(Callback(Box::new(move || notify(text.as_ptr(), 0, 0, data)), None))
        });
        let callbacks: Vec<_> = callbacks.collect();
        driver.due.extend(callbacks);
        schedule::leave(driver).expect("nothing is waited for");
    }

    /// Holds back every command until [`Fake::resume`].
    pub fn pause(&self) {
        lock().paused = true;
    }

    /// Lets commands run again.
    pub fn resume(&self) {
        let mut driver = lock();
        (driver.paused, driver.stirred) = (false, true);
        schedule::leave(driver).expect("nothing is waited for");
    }

    /// How many commands have not ended.
    pub fn pending(&self) -> usize {
        lock().pending.len()
    }

    /// How often `function` was called.
    pub fn count(&self, function: &str) -> usize {
        lock().record.functions.get(&Function::named(function)).map_or(0, |entry| entry.0)
    }

    /// How many calls there were in all.
    pub fn total(&self) -> usize {
        lock().record.total
    }

    /// The latest 16,384 calls, oldest first.
    pub fn calls(&self) -> Vec<&'static str> {
        lock().record.recent.iter().map(|function| function.row().name).collect()
    }

    /// The arguments of the latest call of `function`, as numbers.
    pub fn arguments(&self, function: &str) -> Option<Vec<usize>> {
        lock().record.functions.get(&Function::named(function)).map(|entry| entry.1.clone())
    }

    /// Forgets the calls so far.
    pub fn reset_calls(&self) {
        lock().record = Default::default();
    }

    /// The options of each live program's latest build, and its source or IL.
    pub fn programs(&self) -> Vec<(String, Vec<u8>)> {
        let driver = lock();
        let programs = driver.objects.values().filter_map(|object| match &object.body {
            Body::Program(program) => Some((program.options.clone(), program.code.clone())),
            _ => None,
        });
        programs.collect()
    }

    /// The bytes of device memory in use.
    pub fn memory_used(&self) -> usize {
        lock().memory_used
    }

    /// The objects that the caller has references to, sorted. Platforms and devices are left out.
    pub fn live(&self) -> Vec<Live> {
        let driver = lock();
        let objects = driver.objects.values().filter(|o| o.references > 0 && o.kind > Kind::Device);
        let mut live: Vec<_> = objects
            .map(|o| Live { kind: o.kind, made_by: o.made_by.row().name, references: o.references })
            .collect();
        live.sort();
        live
    }

    /// Takes the faults so far: uses of dead handles, releases too many, calls of null slots,
    /// blocking calls in callbacks, frees of memory in use, releases behind an unset user event.
    pub fn take_faults(&self) -> Vec<String> {
        std::mem::take(&mut lock().faults)
    }

    /// Panics if there has been a fault.
    #[track_caller]
    pub fn assert_no_faults(&self) {
        let faults = self.take_faults();
        assert!(faults.is_empty(), "the driver was misused: {faults:#?}");
    }

    /// Panics if there has been a fault, or an object is still alive. Other threads get five
    /// seconds to finish their releases.
    #[track_caller]
    pub fn assert_clean(&self) {
        let start = Instant::now();
        while !self.live().is_empty() && start.elapsed() < Duration::from_secs(5) {
            thread::sleep(Duration::from_millis(1));
        }
        self.assert_no_faults();
        let live = self.live();
        assert!(live.is_empty(), "leaked: {live:#?}");
    }
}
