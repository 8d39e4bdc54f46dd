//! Build logs, and the error of a build that failed.

use std::collections::BTreeSet;

use super::Program;
use super::options::Fitted;
use crate::base::ffi::{self, cl_int};
use crate::base::{Error, ProgramBuildError, Result};
use crate::device::DeviceId;
use crate::device::quirks::programs as quirks;

/// Records the devices of a build, compile or link, or turns its status into an error that has
/// their logs.
pub(super) fn check_build(
    call: &'static str,
    status: cl_int,
    program: Option<&Program>,
    devices: &[DeviceId],
    options: &Fitted,
) -> Result<()> {
    if status == ffi::CL_SUCCESS {
        if let Some(program) = program {
            program.0.built_for.get_or_init(|| devices.to_vec());
        }
        return Ok(());
    }
    let log = program.map(|program| joined_logs(program, devices)).unwrap_or_default();
    let error = Error::api(call, status);
    Err(match status {
        ffi::CL_BUILD_PROGRAM_FAILURE
        | ffi::CL_COMPILE_PROGRAM_FAILURE
        | ffi::CL_LINK_PROGRAM_FAILURE => {
            let mut log = if log.is_empty() { format!("{error} and left no log") } else { log };
            // A compiler that reports no error in the program may have stopped at its options.
            if !log.contains("error") {
                log += &format!("\n(the options were {:?})", options.text);
            }
            if program.and_then(|it| it.source().ok()).is_some_and(|text| text.contains('\u{a0}')) {
                log += "\n(the source has a no-break space, U+00A0, which some compilers refuse)";
            }
            ProgramBuildError::BuildLog(log).into()
        }
        _ if log.is_empty() => error.with_detail(format!("options {:?}", options.text)),
        _ => error.with_detail(format!("options {:?}; {}", options.text, log.replace('\n', " "))),
    })
}

/// Each distinct log, under its device's name when there are several devices.
fn joined_logs(program: &Program, devices: &[DeviceId]) -> String {
    let (mut seen, mut sections) = (Vec::new(), Vec::new());
    for &device in devices {
        let log = program.build_log(device).unwrap_or_default().trim().to_owned();
        if !log.is_empty() && !seen.contains(&log) {
            sections.push(match devices {
                [_] => log.clone(),
                _ => format!("on {}:\n{log}", device.name().unwrap_or_default()),
            });
            seen.push(log);
        }
    }
    sections.join("\n")
}

/// All the text of a log, whatever NULs and bad UTF-8 it has, with the user's file names and lines.
pub(super) fn readable(program: &Program, bytes: &[u8]) -> String {
    let log = String::from_utf8_lossy(bytes).trim_end_matches('\0').replace('\0', "\n");
    let (driver, source) = (program.context().driver(), || program.source().unwrap_or_default());
    match quirks::ignores_line_directives(driver) {
        Some(file) => apply_line_directives(&log, file, &source()),
        None if quirks::keeps_escapes_in_file_names(driver) && log.contains('\\') => {
            let source = source();
            let names: BTreeSet<_> = line_directives(&source).map(|(.., name)| name).collect();
            names.into_iter().fold(log, |log, name| log.replace(name, &unescaped(name)))
        }
        None => log,
    }
}

/// Where each `#line` of `source` is, with its number and its name.
fn line_directives(source: &str) -> impl Iterator<Item = (usize, usize, &str)> {
    (1..).zip(source.lines()).filter_map(|(at, line)| {
        let (number, name) = line.strip_prefix("#line ")?.split_once(" \"")?;
        Some((at, number.parse().ok()?, name.strip_suffix('"')?))
    })
}

/// Replaces each `file:N` in `log` by the place that the `#line` directives of `source` give to
/// line N.
fn apply_line_directives(log: &str, file: &str, source: &str) -> String {
    let directives: Vec<_> = line_directives(source).collect();
    let marker = format!("{file}:");
    let mut pieces = log.split(&marker);
    let mut mapped = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let (digits, rest) =
            piece.split_at(piece.find(|c: char| !c.is_ascii_digit()).unwrap_or(piece.len()));
        let line = digits.parse().unwrap_or(0);
        mapped += &match directives.iter().rfind(|&&(at, ..)| at < line) {
            Some((at, first, name)) => {
                format!("{}:{}{rest}", unescaped(name), first.saturating_add(line - at - 1))
            }
            None => format!("{marker}{piece}"),
        };
    }
    mapped
}

/// The name that a `#line` spells, with `\042` for a quote.
fn unescaped(literal: &str) -> String {
    let parts = literal.split("\\\\").map(|part| part.replace("\\042", "\"").replace('\\', ""));
    parts.collect::<Vec<_>>().join("\\")
}
