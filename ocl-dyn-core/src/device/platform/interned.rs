//! Handles that are never released, each with what has been learnt about it.

use std::ffi::c_void;
use std::hash::{Hash, Hasher};
use std::sync::OnceLock;
use std::{fmt, ptr};

use parking_lot::Mutex;

use crate::base::Result;
use crate::device::handle::Raw;

/// A platform's or device's handle. `Facts` are gathered on first use and kept for ever.
pub(crate) struct Interned<Facts> {
    pub(crate) raw: Raw,
    facts: OnceLock<Facts>,
}

impl<Facts> Interned<Facts> {
    /// The facts, gathered now if need be. Nothing is kept of a failure, so the next use asks
    /// again.
    #[inline]
    pub(crate) fn facts_or(&self, gather: impl FnOnce() -> Result<Facts>) -> Result<&Facts> {
        match self.facts.get() {
            Some(facts) => Ok(facts),
            None => self.gather(gather),
        }
    }

    #[cold]
    fn gather(&self, gather: impl FnOnce() -> Result<Facts>) -> Result<&Facts> {
        gather().map(|facts| self.facts.get_or_init(|| facts))
    }

    const fn new(raw: *mut c_void) -> Self {
        Self { raw: Raw(raw), facts: OnceLock::new() }
    }
}

impl<Facts> PartialEq for Interned<Facts> {
    fn eq(&self, other: &Self) -> bool {
        self.raw == other.raw
    }
}

impl<Facts> Eq for Interned<Facts> {}

impl<Facts> Hash for Interned<Facts> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.raw.hash(state);
    }
}

impl<Facts> fmt::Debug for Interned<Facts> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:p}", self.raw.0)
    }
}

/// Every handle of one type that the process has seen.
pub(crate) struct Interner<Facts: 'static> {
    pub(crate) null: Interned<Facts>,
    seen: Mutex<Vec<&'static Interned<Facts>>>,
}

impl<Facts> Interner<Facts> {
    pub(crate) const fn new() -> Self {
        Self { null: Interned::new(ptr::null_mut()), seen: Mutex::new(Vec::new()) }
    }

    /// The one entry for `raw`, and whether this call made it.
    pub(crate) fn intern(&'static self, raw: *mut c_void) -> (&'static Interned<Facts>, bool) {
        if raw.is_null() {
            return (&self.null, false);
        }
        let mut seen = self.seen.lock();
        if let Some(entry) = seen.iter().find(|entry| entry.raw.0 == raw) {
            return (entry, false);
        }
        let entry = Box::leak(Box::new(Interned::new(raw)));
        seen.push(entry);
        (entry, true)
    }
}
