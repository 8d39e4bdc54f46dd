//! The trace-event format, which Perfetto and `chrome://tracing` open.

use std::fmt::{self, Write as _};
use std::io::Write;

use crate::sink::Sink;

/// A row of the picture.
#[derive(Clone, Copy)]
pub(super) enum Track {
    Thread(u32),
    /// A queue's number, and a lane. Commands that overlap need lanes of their own.
    Queue(usize, usize),
}

/// Events are written as they come.
#[derive(Debug)]
pub(super) struct Json(Sink);

impl Json {
    pub fn new(output: impl Write + Send + 'static) -> Self {
        let json = Self(Sink::new(output));
        json.0.line(format_args!(
            r#"{{"displayTimeUnit":"ns","traceEvents":[{{"ph":"M","name":"process_name","pid":1,"args":{{"name":"Host"}}}}"#
        ));
        json
    }

    /// Names a track. A queue's name goes to the group of its lanes too.
    pub fn name(&self, track: Track, name: &str) {
        let name = Text(name);
        if let Track::Queue(_, 0) = track {
            self.0.line(format_args!(
                r#",{{"ph":"M","name":"process_name",{track},"args":{{"name":{name}}}}}"#
            ));
        }
        self.0.line(format_args!(
            r#",{{"ph":"M","name":"thread_name",{track},"args":{{"name":{name}}}}}"#
        ));
    }

    /// Adds a slice. Times are nanoseconds.
    pub fn slice(
        &self,
        track: Track,
        category: &str,
        name: &str,
        start: u64,
        duration: u64,
        detail: &str,
    ) {
        let (name, detail) = (Text(name), Text(detail));
        let [start, duration] =
            [start, duration].map(|time| format!("{}.{:03}", time / 1000, time % 1000));
        self.0.line(format_args!(
            r#",{{"ph":"X","cat":"{category}","name":{name},{track},"ts":{start},"dur":{duration},"args":{{"detail":{detail}}}}}"#
        ));
    }

    pub fn close(&self) {
        self.0.close("]}");
    }
}

impl fmt::Display for Track {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // Viewers take a thread's id to be unique among all processes.
        let (process, thread) = match *self {
            Self::Thread(number) => (1, number as usize),
            Self::Queue(number, lane) => (number + 1, (number << 16) + lane),
        };
        write!(f, r#""pid":{process},"tid":{thread}"#)
    }
}

struct Text<'a>(&'a str);

impl fmt::Display for Text<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_char('"')?;
        for character in self.0.chars() {
            match character {
                '"' | '\\' => write!(f, "\\{character}")?,
                '\0'..' ' => write!(f, "\\u{:04x}", character as u32)?,
                _ => f.write_char(character)?,
            }
        }
        f.write_char('"')
    }
}
