//! The one place where results and errors are printed.

use std::fmt::Display;
use std::io::{self, BufWriter, Write};

use serde::Serialize;

use crate::failure::{Exit, Failure, Result};

/// A command's result. It displays as whole lines.
pub trait Report: Display + Serialize {
    fn exit(&self) -> Exit {
        Exit::Success
    }

    /// What belongs on standard error, such as warnings. The JSON form has it as a field.
    fn remarks(&self) -> String {
        String::new()
    }
}

pub fn emit(result: Result<impl Report>, json: bool) -> Exit {
    let (written, exit) = match &result {
        Ok(report) if json => (print_json(report), report.exit()),
        Ok(report) => {
            remark(&report.remarks());
            (print(|out| write!(out, "{}", printable(&report.to_string()))), report.exit())
        }
        Err(failure @ Failure { kind, message }) => {
            remark(&format!("error: {message}"));
            let error = serde_json::json!({ "error": failure });
            (if json { print_json(&error) } else { Ok(()) }, *kind)
        }
    };
    match written {
        // A reader that has seen enough, such as `head`, is no failure.
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            remark(&format!("error: cannot write the output: {error}"));
            Exit::Io
        }
        _ => exit,
    }
}

pub fn print(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let mut out = BufWriter::new(io::stdout().lock());
    write(&mut out)?;
    out.flush()
}

/// `text` with an escape such as `\u{1b}` for each character that a terminal would obey. Names come
/// from files, which anyone may have written.
fn printable(text: &str) -> String {
    escaped(&text.replace("\r\n", "\n"), &['\n', '\t'])
}

/// Like [`printable`], for a name that must not begin a line of its own.
pub fn one_line(text: &str) -> String {
    escaped(text, &[])
}

fn escaped(text: &str, kept: &[char]) -> String {
    let mut escaped = String::with_capacity(text.len());
    for c in text.chars() {
        if c.is_control() && !kept.contains(&c) {
            escaped.extend(c.escape_default());
        } else {
            escaped.push(c);
        }
    }
    escaped
}

fn print_json(value: &impl Serialize) -> io::Result<()> {
    print(|out| {
        serde_json::to_writer_pretty(&mut *out, value)?;
        writeln!(out)
    })
}

fn remark(text: &str) {
    if !text.is_empty() {
        // There is nowhere left to report a failure of this.
        let _ = writeln!(io::stderr(), "{}", printable(text));
    }
}
