//! The `trace` layer.

use std::io::Write;
use std::time::Instant;

use ocl_dyn_sys::layer::{Call, Layer, Outcome};

use crate::sink::Sink;
use crate::thread;

/// Writes a line for each call as it returns: the seconds from the start to the call, the thread,
/// the decoded arguments, the status, the outputs and the time taken.
///
/// ```standalone_crate
/// use ocl_dyn_debug_layers::Trace;
/// use ocl_dyn_sys::layer;
///
/// layer::install(Trace::new(std::io::stderr()))?;
/// ocl_dyn_sys::loading::has_platform();
/// # Ok::<(), ocl_dyn_sys::loading::SetupError>(())
/// ```
#[derive(Debug)]
pub struct Trace {
    sink: Sink,
    start: Instant,
}

impl Trace {
    /// A trace that goes to `output`.
    pub fn new(output: impl Write + Send + 'static) -> Self {
        Self { sink: Sink::new(output), start: Instant::now() }
    }
}

impl Layer for Trace {
    fn name(&self) -> &str {
        "trace"
    }

    fn after(&self, call: &Call, outcome: &Outcome) {
        self.sink.line(format_args!(
            "trace: {:.6} t{} {call} = {outcome} [{:.1} us]",
            outcome.start().duration_since(self.start).as_secs_f64(),
            thread::number(),
            outcome.elapsed().as_secs_f64() * 1e6,
        ));
    }

    fn finish(&self) {
        self.sink.flush();
    }
}
