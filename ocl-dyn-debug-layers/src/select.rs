//! Choosing the shipped layers with `OCL_DYN_LAYERS`.

use std::fs::{File, OpenOptions};
use std::io::{self, BufWriter, Write};
use std::process;

use ocl_dyn_sys::layer::{Layer, internal};

use crate::sink::{Stderr, warn};
use crate::{Leaks, Timeline, Trace};

const VARIABLE: &str = "OCL_DYN_LAYERS";

inventory::submit!(internal::Source(from_env));

/// The layers that `OCL_DYN_LAYERS` names, the innermost first. A program has these without asking;
/// a library gives them to [`export_layer!`](ocl_dyn_sys::layer::export_layer).
///
/// The variable lists `trace`, `leaks` and `timeline` with commas between. Each may be followed by
/// `=FILE`, in which `%p` stands for the process id. A mistake is reported on standard error.
pub fn from_env() -> Vec<Box<dyn Layer>> {
    let list = internal::variable(VARIABLE).unwrap_or_default();
    let Some(list) = list.to_str() else {
        warn(format_args!("{VARIABLE} is {list:?}, which is not Unicode, so no layer is on"));
        return Vec::new();
    };
    list.split(',').map(str::trim).filter(|item| !item.is_empty()).filter_map(layer).collect()
}

fn layer(item: &str) -> Option<Box<dyn Layer>> {
    let (name, path) = match item.split_once('=') {
        Some((name, path)) => (name.trim_end(), Some(path.trim_start())),
        None => (item, None),
    };
    let log = || -> Box<dyn Write + Send> {
        match open(path, File::options().append(true)) {
            Some(file) => Box::new(file),
            None => Box::new(Stderr),
        }
    };
    Some(match name {
        "trace" => Box::new(Trace::new(log())),
        "leaks" => Box::new(Leaks::new(log())),
        "timeline" => Box::new(match open(path, File::options().write(true).truncate(true)) {
            Some(file) => Timeline::new(BufWriter::new(file), Stderr),
            None => Timeline::new(io::sink(), Stderr),
        }),
        _ => {
            warn(format_args!(
                "{VARIABLE} names {name:?}, which is no layer: use trace, leaks or timeline, \
                 with commas between"
            ));
            return None;
        }
    })
}

fn open(path: Option<&str>, options: &mut OpenOptions) -> Option<File> {
    let path = path?.replace("%p", &process::id().to_string());
    let complain = |error: &io::Error| {
        warn(format_args!("{VARIABLE} names the file {path:?}, which cannot be opened: {error}"));
    };
    options.create(true).open(&path).inspect_err(complain).ok()
}
