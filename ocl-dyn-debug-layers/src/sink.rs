//! Where a layer writes.

use crate::lock::Mutex;
use std::fmt;
use std::io::{self, Write};

/// Takes whole lines from any thread. `None` once it is closed or a write has failed.
pub(crate) struct Sink(Mutex<Option<Box<dyn Write + Send>>>);

impl Sink {
    pub fn new(output: impl Write + Send + 'static) -> Self {
        Self(Mutex::new(Some(Box::new(output))))
    }

    /// Writes in one piece, so that processes that append to one file do not mix their lines.
    pub fn line(&self, text: fmt::Arguments) {
        let line = format!("{text}\n");
        self.with(|output| output.write_all(line.as_bytes()));
    }

    pub fn flush(&self) {
        self.with(|output| output.flush());
    }

    /// Writes a last line.
    pub fn close(&self, text: &str) {
        let output = self.0.lock().take();
        let last = Self(Mutex::new(output));
        last.line(format_args!("{text}"));
        last.flush();
    }

    fn with(&self, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) {
        let mut output = self.0.lock();
        if let Some(Err(error)) = output.as_mut().map(|output| write(output)) {
            *output = None;
            warn(format_args!("a layer's output ends here, as it cannot be written: {error}"));
        }
    }
}

impl fmt::Debug for Sink {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Sink").finish_non_exhaustive()
    }
}

/// Unlike `eprintln!`, it does not panic when standard error is closed.
pub(crate) fn warn(text: fmt::Arguments) {
    let _ = io::stderr().write_all(format!("ocl-dyn: {text}\n").as_bytes());
}
