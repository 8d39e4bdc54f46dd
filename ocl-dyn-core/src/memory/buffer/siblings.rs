//! Releasing sub-buffers on a driver that [entangles](crate::Context::entangles_sub_buffers) those that
//! overlap: none of them goes before all are unused, and then the newest goes first.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::{Arc, Weak};

use parking_lot::Mutex;

use super::Mem;
use crate::base::Result;
use crate::base::by_range::ByRange;
use crate::base::ffi::{self, cl_mem};
use crate::device::handle::{Handle, Kind, Raw};
use crate::order::failure::Moment;

/// By the address of the driver's buffer, which a pool may hand out again.
static BY_ROOT: Mutex<BTreeMap<usize, Weak<Siblings>>> = Mutex::new(BTreeMap::new());

/// The sub-buffers of one buffer that the driver still has.
struct Siblings {
    root: usize,
    /// Locked during a release, so that nothing new overlaps what is going.
    parts: Mutex<ByRange<Parts>>,
}

/// The sub-buffers over one range.
#[derive(Default)]
struct Parts {
    in_use: usize,
    unused: Vec<Part>,
}

/// Our reference to a sub-buffer.
#[derive(Clone, Copy)]
struct Part {
    raw: Raw,
    flags: u64,
    made: Moment,
}

/// The use of a sub-buffer, which keeps it from being released.
pub(super) struct SubBufferUse {
    siblings: Arc<Siblings>,
    part: Part,
    bytes: Range<usize>,
}

impl SubBufferUse {
    /// Takes an unused sub-buffer of `root` with these bytes and flags, or has `create` make one.
    ///
    /// # Safety
    /// `create` gives a new reference to such a sub-buffer. The handle is used only while the
    /// use lasts.
    pub(super) unsafe fn begin(
        root: &Mem,
        bytes: Range<usize>,
        flags: u64,
        create: impl FnOnce() -> Result<cl_mem>,
    ) -> Result<(Handle, Self)> {
        let siblings = Siblings::of(root);
        let (mut all, mut unused) = (siblings.parts.lock(), None);
        all.update(&bytes, |parts| {
            let index = parts.unused.iter().rposition(|part| part.flags == flags);
            unused = index.map(|index| parts.unused.swap_remove(index));
            true
        });
        let part = match unused {
            Some(part) => part,
            None => Part { raw: Raw(create()?), flags, made: Moment::next() },
        };
        all.entry(&bytes, Parts::default).in_use += 1;
        drop(all);
        // SAFETY: the part's reference lasts as long as the use.
        let handle = unsafe { Handle::borrow(Kind::Mem, part.raw.0, root.context()) };
        Ok((handle, Self { siblings, part, bytes }))
    }
}

impl Drop for SubBufferUse {
    fn drop(&mut self) {
        let mut all = self.siblings.parts.lock();
        for part in vacate(&mut all, &self.bytes, self.part) {
            // SAFETY: the reference is ours and unused, and has just left the list.
            unsafe { ffi::clReleaseMemObject(part.raw.0) };
        }
    }
}

/// Marks `part` as unused. If so are all that it overlaps, directly or not, takes them out, the
/// newest first.
fn vacate(all: &mut ByRange<Parts>, bytes: &Range<usize>, part: Part) -> Vec<Part> {
    let parts = all.entry(bytes, Parts::default);
    parts.in_use -= 1;
    parts.unused.push(part);
    let (mut span, mut unsearched) = (bytes.clone(), vec![bytes.clone()]);
    while let Some(range) = unsearched.pop() {
        let before = span.clone();
        for (range, parts) in all.overlapping(&range) {
            if parts.in_use != 0 {
                return Vec::new();
            }
            span = span.start.min(range.start)..span.end.max(range.end);
        }
        let grown = [span.start..before.start, before.end..span.end];
        unsearched.extend(grown.into_iter().filter(|range| !range.is_empty()));
    }
    let mut gone = Vec::new();
    all.retain_overlapping(&span, |_, parts| {
        gone.append(&mut parts.unused);
        false
    });
    gone.sort_unstable_by_key(|part| std::cmp::Reverse(part.made));
    gone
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
        let (ranges, mut all) = ([0..2, 5..6, 1..4, 3..5, 6..7], ByRange::new());
        ranges.iter().for_each(|range| all.entry(range, Parts::default).in_use += 1);
        let gone = [0, 1, 2, 3, 4].map(|index| -> Vec<_> {
            let raw = Raw(std::ptr::without_provenance_mut(index));
            let gone =
                vacate(&mut all, &ranges[index], Part { raw, flags: 0, made: Moment::next() });
            gone.iter().map(|part| part.raw.0.addr()).collect()
        });
        assert_eq!(gone, [vec![], vec![1], vec![], vec![3, 2, 0], vec![4]]);
    }
}
