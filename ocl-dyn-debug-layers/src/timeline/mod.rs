//! The `timeline` layer.
//!
//! It asks for a command's times when the program waits, polls or releases, and never waits for a
//! command that still runs.
//! It does not ask at exit, when Oclgrind for one has freed its state.
//! No lock is held during a call to the driver, which may run the program's callbacks.

mod command;
mod json;
mod profiling;
mod queues;
mod summary;

use std::collections::HashSet;
use std::io::Write;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

use ocl_dyn_sys::Function;
use ocl_dyn_sys::layer::{Call, Layer, Outcome, Overrides, status_name};

use crate::lock::Mutex;
use crate::sink::Sink;
use crate::thread;
use command::Command;
use json::{Json, Track};
use queues::Queues;

/// A program that never waits has its commands collected each time a queue gains this many.
const BATCH: usize = 256;

/// Records host calls and the commands of each queue as trace-event JSON, which Perfetto opens, and
/// sums up each kernel's time at exit. It turns on profiling itself.
///
/// ```standalone_crate
/// use ocl_dyn_debug_layers::Timeline;
/// use ocl_dyn_sys::layer;
/// use std::io::{self, BufWriter};
///
/// let file = std::fs::File::create(std::env::temp_dir().join("ocl-dyn-timeline.json"))?;
/// layer::install(Timeline::new(BufWriter::new(file), io::stderr()))?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct Timeline {
    json: Json,
    summary: Sink,
    start: Instant,
    queues: Mutex<Queues>,
    named_threads: Mutex<HashSet<u32>>,
    finished: AtomicBool,
}

impl Timeline {
    /// A timeline that writes its events to `json` and its table of kernels to `summary`.
    pub fn new(json: impl Write + Send + 'static, summary: impl Write + Send + 'static) -> Self {
        Self {
            json: Json::new(json),
            summary: Sink::new(summary),
            start: Instant::now(),
            queues: Mutex::default(),
            named_threads: Mutex::default(),
            finished: AtomicBool::new(false),
        }
    }

    fn clock(&self, instant: Instant) -> u64 {
        instant.duration_since(self.start).as_nanos() as u64
    }

    fn has_finished(&self) -> bool {
        self.finished.load(Ordering::Relaxed)
    }

    fn watch(&self, command: Command) {
        let queue = command.queue().addr();
        let pending = self.queues.lock().push(queue, command);
        if pending.is_multiple_of(BATCH) {
            self.collect();
        }
    }

    /// Records each queue's commands up to the first that has not ended.
    fn collect(&self) {
        let take = |first| self.queues.lock().take(first);
        let mut first = 0;
        while let Some((queue, mut commands)) = take(first) {
            let is_in_order = self.queues.lock().is_in_order(queue);
            while let Some(mut command) = commands.pop_front() {
                let is_overtaken =
                    || is_in_order && commands.back().is_some_and(Command::has_ended);
                if !(command.has_ended() || (is_overtaken() && command.catches_up())) {
                    commands.push_front(command);
                    break;
                }
                let times = command.times();
                self.queues.lock().record(&self.json, queue, &command, times);
            }
            self.queues.lock().put_back(queue, commands);
            first = queue + 1;
        }
    }
}

/// Whether commands are likely to have ended by the time the call returns.
fn follows_commands(call: &Call) -> bool {
    use Function::*;
    matches!(call.function(), clFinish | clWaitForEvents | clGetEventInfo | clGetEventProfilingInfo)
        || call.function().name().starts_with("clRelease")
        || call.arguments().any(|flag| flag.name().starts_with("blocking") && flag.value() != 0)
}

impl Layer for Timeline {
    fn name(&self) -> &str {
        "timeline"
    }

    fn overrides(&self) -> Option<&dyn Overrides> {
        Some(self)
    }

    fn after(&self, call: &Call, outcome: &Outcome) {
        let number = thread::number();
        let track = Track::Thread(number);
        if self.named_threads.lock().insert(number) {
            self.json.name(track, &thread::describe());
        }
        let (start, duration) = (self.clock(outcome.start()), outcome.elapsed().as_nanos() as u64);
        self.json.slice(
            track,
            "host",
            call.function().name(),
            start,
            duration,
            &status_name(outcome.status()),
        );
        if follows_commands(call) {
            self.collect();
        }
    }

    fn finish(&self) {
        self.finished.store(true, Ordering::Relaxed);
        let take = || self.queues.lock().take(0);
        for command in std::iter::from_fn(take).flat_map(|(_, commands)| commands) {
            command.abandon();
            self.queues.lock().summary.untimed += 1;
        }
        self.json.close();
        self.queues.lock().summary.write(&self.summary);
    }
}
