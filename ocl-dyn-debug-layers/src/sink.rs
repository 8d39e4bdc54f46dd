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

/// Standard error. It does not wait for a lock that a thread which is gone may hold.
pub(crate) struct Stderr;

impl Stderr {
    fn with<T>(write: impl FnOnce(&mut dyn Write) -> T) -> T {
        #[cfg(windows)]
        if ocl_dyn_sys::loading::threads_are_gone() {
            use std::os::windows::io::{AsRawHandle, FromRawHandle};
            // SAFETY: the handle is not closed, and a write to a null one only fails.
            let file = unsafe { std::fs::File::from_raw_handle(io::stderr().as_raw_handle()) };
            return write(&mut *std::mem::ManuallyDrop::new(file));
        }
        write(&mut io::stderr())
    }
}

impl Write for Stderr {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        Self::with(|output| output.write_all(bytes)).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Unlike `eprintln!`, it does not panic when standard error is closed.
pub(crate) fn warn(text: fmt::Arguments) {
    let _ = Stderr.write_all(format!("ocl-dyn: {text}\n").as_bytes());
}
