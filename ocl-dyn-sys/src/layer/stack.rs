//! The layers of this process, from their start to their end.

use std::process;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};

use super::internal::Source;
use super::next::contain;
use super::{Layer, Next, entry, thread};
use crate::loading::Library;
use crate::{Dispatch, c_int};

/// A layer that has told its name, so that none of its code runs while the library is loading: a
/// call of OpenCL there would never return, and a panic would lose the program's choices.
pub(crate) struct Named(String, Box<dyn Layer>);

impl Named {
    pub fn new(layer: Box<dyn Layer>) -> Self {
        Self(layer.name().to_owned(), layer)
    }
}

struct Stack {
    /// From the driver outwards.
    layers: Vec<Box<dyn Layer>>,
    table: Dispatch,
    process: u32,
}

static STACK: OnceLock<Stack> = OnceLock::new();
static EXPORTED: AtomicBool = AtomicBool::new(false);

/// Whether this copy of the crate is in a library that a loader has taken as a layer.
pub fn is_exported() -> bool {
    EXPORTED.load(Ordering::Relaxed)
}

pub(super) fn set_exported() {
    EXPORTED.store(true, Ordering::Relaxed);
}

/// Puts the layers over the library. With none, its table stays as it is.
pub(crate) fn cover(mut library: Library, installed: Vec<Named>) -> Library {
    // An exported library has only the layers that it exports.
    let sources = inventory::iter::<Source>().filter(|_| !is_exported());
    let all = sources.flat_map(|Source(layers)| layers()).map(Named::new).chain(installed);
    let (names, layers): (_, Vec<_>) = all.map(|Named(name, layer)| (name, layer)).unzip();
    if layers.is_empty() {
        return library;
    }
    library.layers = names;
    library.entry = entry::table(library.table());
    STACK.get_or_init(|| Stack { layers, table: *library.table(), process: process::id() });
    if !is_exported() {
        finish_at_exit();
    }
    library
}

/// Where a call that this thread makes now begins.
pub(super) fn top() -> Next<'static> {
    let (layers, table) = match STACK.get() {
        Some(stack) => (stack.layers.as_slice(), &stack.table),
        None => (&[][..], &Dispatch::EMPTY),
    };
    Next { layers: &layers[..layers.len().min(thread::reach())], table, looked_up: None }
}

pub(super) fn finish_at_exit() {
    unsafe extern "C" {
        safe fn atexit(handler: extern "C" fn()) -> c_int;
    }
    atexit(finish);
    #[cfg(windows)]
    super::exit_process::keep();
}

/// Ends the layers, once, the outermost first. A forked child leaves that to its parent.
pub(super) extern "C" fn finish() {
    static FINISHED: AtomicBool = AtomicBool::new(false);
    let Some(stack) = STACK.get().filter(|stack| stack.process == process::id()) else {
        return;
    };
    if !FINISHED.swap(true, Ordering::Relaxed) {
        for (beneath, layer) in stack.layers.iter().enumerate().rev() {
            thread::with_reach(beneath, || contain(|| layer.finish()));
        }
    }
}
