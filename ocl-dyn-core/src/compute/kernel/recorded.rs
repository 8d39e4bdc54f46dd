//! Launches that own their arguments: those of a sequence, and held ones.

use std::mem::MaybeUninit;
use std::sync::Arc;

use super::arg::Stored;
use super::launch::issue_launch;
use super::slots::Slots;
use super::{Kernel, KernelGuard, NdRange};
use crate::base::Result;
use crate::base::ffi::cl_kernel;
use crate::base::lock::Ranked;
use crate::order::Submission;
use crate::order::enqueue::{Call, Uses};

/// A kernel that a sequence launches: its own copy, and the arguments of its latest launch.
pub(crate) struct Recorded {
    original: Kernel,
    copy: Kernel,
    latest: Slots,
}

/// One launch, with the arguments in which it differs from the launch of its kernel before it.
pub(crate) struct RecordedLaunch {
    kernel: Kernel,
    changes: Vec<(u32, Stored)>,
    /// Keeps the memory that it reaches indirectly.
    _declared: Option<Box<Slots>>,
    range: NdRange,
    is_checked: bool,
}

impl RecordedLaunch {
    /// A launch of `kernel` as it is now. `known` are the kernels of the launches so far, and `uses`
    /// gets this one's memory. An empty range gives nothing.
    pub(crate) fn new(
        kernel: &Kernel,
        on: Submission<'_>,
        range: &NdRange,
        known: &mut Vec<Recorded>,
        uses: &mut Uses,
    ) -> Result<Option<Self>> {
        let guard = kernel.lock();
        guard.check_unusual(on, range)?;
        guard.check_images()?;
        if let Some(index) = guard.slots.args().position(|arg| matches!(arg, Stored::Unset)) {
            return Err(guard.invalid(index as u32, "is not set"));
        }
        let slots = guard.slots.clone();
        drop(guard);
        if range.is_empty() {
            return Ok(None);
        }
        // A launch that declares memory gets a copy of its own, which is told of it only once.
        let declares = slots.indirect.is_used();
        let index = known.iter().position(|it| it.original == *kernel && !declares);
        let (index, before) = match index {
            Some(index) => (index, Some(std::mem::replace(&mut known[index].latest, slots))),
            None => {
                known.push(Recorded {
                    original: kernel.clone(),
                    copy: kernel.try_clone()?,
                    latest: slots,
                });
                (known.len() - 1, None)
            }
        };
        let Recorded { copy, latest, .. } = &known[index];
        // SAFETY: nothing else has a copy that declares, and the launch keeps these slots.
        unsafe { latest.indirect.send(copy.context(), copy.as_ptr()) }?;
        let mut earlier = before.iter().flat_map(Slots::args);
        let is_new = |(_, arg): &(u32, &Stored)| !earlier.next().is_some_and(|it| is_same(it, arg));
        let changes =
            (0..).zip(latest.args()).filter(is_new).map(|(at, arg)| (at, arg.clone())).collect();
        latest.accesses().for_each(|access| uses.add(access));
        Ok(Some(Self {
            kernel: copy.clone(),
            changes,
            _declared: declares.then(|| Box::new(latest.clone())),
            range: *range,
            is_checked: latest.are_sure(),
        }))
    }

    /// What issues a launch of `guard` as it is now, at any later time.
    ///
    /// # Safety
    /// As for [`KernelGuard::launch`]. Every argument is set.
    pub(super) unsafe fn to_hold(
        guard: &KernelGuard<'_>,
        range: &NdRange,
    ) -> Result<impl FnMut(&mut Call<'_>) -> Result<()> + Send + use<>> {
        let (original, declares) = (guard.kernel, guard.slots.indirect.is_used());
        // The held launches of a kernel share one copy of it, unless they declare memory.
        let shared = match original.twin.get().filter(|_| !declares) {
            Some(twin) => twin.clone(),
            None => Arc::new(Ranked::new(original.blank_copy()?)),
        };
        let kernel = shared.lock().clone();
        if declares {
            // SAFETY: nothing else has this copy, and the launch keeps these slots.
            unsafe { guard.slots.indirect.send(kernel.context(), kernel.as_ptr()) }?;
        } else {
            original.twin.get_or_init(|| shared.clone());
        }
        let launch = Self {
            kernel,
            changes: (0..).zip(guard.slots.args().cloned()).collect(),
            _declared: declares.then(|| Box::new(guard.slots.clone())),
            range: *range,
            is_checked: guard.slots.are_sure(),
        };
        Ok(move |call: &mut Call<'_>| {
            let _alone = shared.lock();
            // SAFETY: the copy is locked and gets every argument, and the rest is the caller's promise.
            unsafe { launch.issue(call) }
        })
    }

    /// Whether each parameter is known to take its argument.
    pub(crate) fn is_checked(&self) -> bool {
        self.is_checked
    }

    /// Gives the driver the arguments, and returns what to launch.
    ///
    /// # Safety
    /// The launches of the sequence are prepared in order, by one thread at a time, and each
    /// parameter takes its argument.
    #[inline]
    pub(crate) unsafe fn prepare(&self) -> Result<(cl_kernel, &NdRange)> {
        let kernel = self.kernel.as_ptr();
        // SAFETY: only the sequence has this copy of the kernel, and the rest is the caller's promise.
        self.changes.iter().try_for_each(|(index, arg)| unsafe { arg.set(kernel, *index) })?;
        Ok((kernel, &self.range))
    }

    /// # Safety
    /// As for [`prepare`](Self::prepare) and [`KernelGuard::launch`].
    #[inline]
    pub(crate) unsafe fn issue(&self, call: &mut Call<'_>) -> Result<()> {
        // SAFETY: the caller's promise.
        unsafe { self.prepare().and_then(|(kernel, range)| issue_launch(call, kernel, range)) }
            .map_err(|error| self.kernel.0.explain(error, call.raw_queue().device(), &self.range))
    }
}

fn is_same(a: &Stored, b: &Stored) -> bool {
    // SAFETY: a value is of an `OclPrm` type, which has no padding.
    let byte = |byte: &MaybeUninit<u8>| unsafe { byte.assume_init() };
    match (a, b) {
        (Stored::Value(a), Stored::Value(b)) => a.iter().map(byte).eq(b.iter().map(byte)),
        (Stored::Local(a), Stored::Local(b)) => a == b,
        (Stored::Mem(a), Stored::Mem(b)) => a.is_clone_of(b),
        (Stored::Resource(a), Stored::Resource(b)) => Arc::ptr_eq(a, b),
        (Stored::Null, Stored::Null) => true,
        _ => false,
    }
}
