//! Releasing sub-buffers on a driver that [entangles](Context::entangles_sub_buffers) those that
//! overlap: none of them goes before all are unused, and then the newest goes first.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::{Arc, Weak};

use parking_lot::Mutex;

use super::Mem;
use crate::base::Result;
use crate::base::ffi::{self, cl_mem};
use crate::device::Context;
use crate::device::handle::{Handle, Kind, Raw};
use crate::order::enqueue::overlap;

/// By the address of the driver's buffer, which a pool may hand out again while releases wait.
static BY_ROOT: Mutex<BTreeMap<usize, Weak<Siblings>>> = Mutex::new(BTreeMap::new());

/// The sub-buffers of one buffer that the driver still has.
struct Siblings {
    root: usize,
    /// Oldest first. Locked during a release, so that nothing new overlaps what is going.
    parts: Mutex<Vec<Part>>,
}

/// Our reference to a sub-buffer.
struct Part {
    raw: Raw,
    bytes: Range<usize>,
    flags: u64,
    in_use: bool,
}

/// The use of a sub-buffer, which keeps it from being released.
pub(super) struct SubBufferUse {
    siblings: Arc<Siblings>,
    raw: Raw,
    context: Context,
}

impl SubBufferUse {
    /// Takes an unused sub-buffer of `root` with these bytes and flags, or has `create` make one.
    ///
    /// # Safety
    /// `create` gives a new reference to such a sub-buffer. The handle is used only while the
    /// usage lives.
    pub(super) unsafe fn begin(
        root: &Mem,
        bytes: Range<usize>,
        flags: u64,
        create: impl FnOnce() -> Result<cl_mem>,
    ) -> Result<(Handle, Self)> {
        let (siblings, context) = (Siblings::of(root), root.context().clone());
        let mut parts = siblings.parts.lock();
        let unused = |part: &Part| !part.in_use && part.bytes == bytes && part.flags == flags;
        let raw = if let Some(index) = parts.iter().position(unused) {
            parts[index].in_use = true;
            parts[index].raw
        } else {
            let raw = Raw(create()?);
            parts.push(Part { raw, bytes, flags, in_use: true });
            raw
        };
        drop(parts);
        // SAFETY: the part's reference lasts as long as the usage.
        let handle = unsafe { Handle::borrow(Kind::Mem, raw.0, &context) };
        Ok((handle, Self { siblings, raw, context }))
    }
}

impl Drop for SubBufferUse {
    fn drop(&mut self) {
        let (siblings, raw) = (self.siblings.clone(), self.raw);
        self.context.releases().run(move || {
            let mut parts = siblings.parts.lock();
            for part in vacate(&mut parts, raw).into_iter().rev() {
                // SAFETY: the reference is ours and unused, and has just left the list.
                unsafe { ffi::clReleaseMemObject(part.raw.0) };
            }
        });
    }
}

/// Marks `raw` as unused. If so are all that a chain of overlaps joins it to, takes them out.
fn vacate(parts: &mut Vec<Part>, raw: Raw) -> Vec<Part> {
    let Some(part) = parts.iter_mut().find(|part| part.raw == raw) else { return Vec::new() };
    part.in_use = false;
    let (mut span, mut searched) = (part.bytes.clone(), 0..0);
    while span != searched {
        searched = span.clone();
        for part in parts.iter() {
            if overlap(&part.bytes, &span) {
                if part.in_use {
                    return Vec::new();
                }
                span = span.start.min(part.bytes.start)..span.end.max(part.bytes.end);
            }
        }
    }
    parts.extract_if(.., |part| overlap(&part.bytes, &span)).collect()
}

impl Siblings {
    fn of(root: &Mem) -> Arc<Self> {
        let (root, mut all) = (root.raw().addr(), BY_ROOT.lock());
        all.get(&root).and_then(Weak::upgrade).unwrap_or_else(|| {
            let siblings = Arc::new(Self { root, parts: Mutex::default() });
            all.insert(root, Arc::downgrade(&siblings));
            siblings
        })
    }
}

impl Drop for Siblings {
    fn drop(&mut self) {
        let mut all = BY_ROOT.lock();
        if all.get(&self.root).is_some_and(|entry| entry.strong_count() == 0) {
            all.remove(&self.root);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_chain_of_overlaps_goes_with_its_last_user() {
        let raw = |index: usize| Raw(std::ptr::without_provenance_mut(index));
        let part = |(index, bytes)| Part { raw: raw(index), bytes, flags: 0, in_use: true };
        let mut parts = [0..2, 5..6, 1..4, 3..5, 6..7].into_iter().enumerate().map(part).collect();
        let gone = [0, 1, 2, 3, 4].map(|index| -> Vec<_> {
            vacate(&mut parts, raw(index)).iter().map(|part| part.raw.0.addr()).collect()
        });
        assert_eq!(gone, [vec![], vec![1], vec![], vec![0, 2, 3], vec![4]]);
    }
}
