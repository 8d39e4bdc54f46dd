//! Launches that own their arguments: those of a sequence, held ones, and those that may fault.

use std::mem::MaybeUninit;
use std::sync::Arc;

use super::arg::Stored;
use super::checked::Prepared;
use super::launch::issue_launch;
use super::slots::Slots;
use super::{ArgVal, Kernel, KernelGuard, NdRange};
use crate::base::Result;
use crate::base::ffi::cl_kernel;
use crate::base::lock::Ranked;
use crate::order::Submission;
use crate::order::argument::{set_arg, set_handle_arg};
use crate::order::enqueue::{Call, Uses};
use crate::order::reports::Watched;

/// A kernel that a sequence launches: its own copy, and the arguments of its latest launch.
pub(crate) struct Recorded {
    original: Kernel,
    variant: usize,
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
    /// Whether each parameter is known to take its argument.
    is_sure: bool,
    /// If it may fault, with the position of the parameters for its report.
    watched: Option<(Watched, u32)>,
}

/// The arguments that follow the user's for a checked kernel, but for those of its report.
fn hidden(guard: &KernelGuard<'_>, prepared: Option<&Prepared>) -> Vec<Stored> {
    let Some((prepared, checks)) = prepared.zip(guard.kernel.checks.as_ref()) else {
        return Vec::new();
    };
    let sizes = prepared.sizes.iter().map(|size| ArgVal::primitive(size).into_owned().stored);
    let regions = || guard.slots.memo.regions.clone().map_or(Stored::Null, Stored::Mem);
    sizes.chain(checks.variants[prepared.variant].takes_regions.then(regions)).collect()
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
        let mut guard = kernel.lock();
        guard.check_uses()?;
        let prepared = guard.prepare(on.queue().device_id(), range)?;
        let (variant, range) = prepared.as_ref().map_or((0, range), |it| (it.variant, &it.range));
        let (first, hidden) = (guard.arg_count() as u32, hidden(&guard, prepared.as_ref()));
        let watched = prepared
            .as_ref()
            .and_then(|it| Some((it.watched.clone()?, first + hidden.len() as u32)));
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
        let index = known
            .iter()
            .position(|it| it.original == *kernel && it.variant == variant && !declares);
        let (index, before) = match index {
            Some(index) => (index, Some(std::mem::replace(&mut known[index].latest, slots))),
            None => {
                known.push(Recorded {
                    original: kernel.clone(),
                    variant,
                    copy: kernel.0.blank_copy(variant)?,
                    latest: slots,
                });
                (known.len() - 1, None)
            }
        };
        let Recorded { copy, latest, .. } = &known[index];
        // SAFETY: nothing else has a copy that declares, and the launch keeps these slots.
        unsafe { latest.indirect.send(copy.context(), copy.raw()) }?;
        let mut earlier = before.iter().flat_map(Slots::args);
        let is_new = |(_, arg): &(u32, &Stored)| !earlier.next().is_some_and(|it| is_same(it, arg));
        let changes = (0..).zip(latest.args()).filter(is_new).map(|(at, arg)| (at, arg.clone()));
        let changes = changes.chain((first..).zip(hidden)).collect();
        latest.accesses().for_each(|access| uses.add(access));
        Ok(Some(Self {
            kernel: copy.clone(),
            changes,
            _declared: declares.then(|| Box::new(latest.clone())),
            range: *range,
            is_sure: latest.are_sure(),
            watched,
        }))
    }

    /// What issues a launch of `guard` as it is now, at any later time. With `own_report`, its last
    /// two parameters are those of a report.
    ///
    /// # Safety
    /// As for [`KernelGuard::launch`]. Every argument is set.
    pub(super) unsafe fn to_hold(
        guard: &KernelGuard<'_>,
        range: &NdRange,
        prepared: Option<&Prepared>,
        own_report: Option<Watched>,
    ) -> Result<impl FnMut(&mut Call<'_>) -> Result<()> + Send + use<>> {
        let (original, declares) = (guard.kernel, guard.slots.indirect.is_used());
        let variant = prepared.map_or(0, |prepared| prepared.variant);
        // The held launches of a kernel share one copy of it, unless they declare memory.
        let shared = match original.twins[variant].get().filter(|_| !declares) {
            Some(twin) => twin.clone(),
            None => Arc::new(Ranked::new(original.blank_copy(variant)?)),
        };
        let kernel = shared.lock().clone();
        if declares {
            // SAFETY: nothing else has this copy, and the launch keeps these slots.
            unsafe { guard.slots.indirect.send(kernel.context(), kernel.raw()) }?;
        } else {
            original.twins[variant].get_or_init(|| shared.clone());
        }
        let changes: Vec<_> =
            (0..).zip(guard.slots.args().cloned().chain(hidden(guard, prepared))).collect();
        let count = changes.len() as u32;
        let checked = prepared.and_then(|it| Some((it.watched.clone()?, count)));
        let launch = Self {
            kernel,
            watched: checked.or_else(|| Some((own_report?, count.checked_sub(2)?))),
            changes,
            _declared: declares.then(|| Box::new(guard.slots.clone())),
            range: *range,
            is_sure: guard.slots.are_sure(),
        };
        Ok(move |call: &mut Call<'_>| {
            let _alone = shared.lock();
            // SAFETY: the copy is locked and gets every argument, and the rest is the caller's promise.
            unsafe { launch.issue(call) }
        })
    }

    /// Whether a driver's command buffer may have it: its arguments fit, and it needs no report.
    pub(crate) fn is_fixed(&self) -> bool {
        self.is_sure && self.watched.is_none()
    }

    pub(crate) fn may_fault(&self) -> bool {
        self.watched.is_some()
    }

    /// Its kernel's name, if that is not checked.
    pub(crate) fn unchecked_name(&self) -> Option<&str> {
        (!self.kernel.is_checked()).then(|| self.kernel.function_name())
    }

    /// Gives the driver the arguments, and returns what to launch.
    ///
    /// # Safety
    /// The launches of the sequence are prepared in order, by one thread at a time, and each
    /// parameter takes its argument.
    #[inline]
    pub(crate) unsafe fn prepare(&self) -> Result<(cl_kernel, &NdRange)> {
        let kernel = self.kernel.raw();
        // SAFETY: only the sequence has this copy of the kernel, and the rest is the caller's promise.
        self.changes.iter().try_for_each(|(index, arg)| unsafe { arg.set(kernel, *index) })?;
        Ok((kernel, &self.range))
    }

    /// # Safety
    /// As for [`prepare`](Self::prepare) and [`KernelGuard::launch`].
    #[inline]
    pub(crate) unsafe fn issue(&self, call: &mut Call<'_>) -> Result<()> {
        // SAFETY: a kernel that may fault ends with a buffer and a `uint`, the page outlives the call,
        // and the rest is the caller's promise.
        unsafe {
            self.prepare().and_then(|(kernel, range)| match &self.watched {
                None => issue_launch(call, kernel, range),
                Some((watched, index)) => call.watch(watched.clone(), |call, page, start| {
                    set_handle_arg(kernel, *index, page)?;
                    set_arg(kernel, index + 1, size_of_val(&start), (&raw const start).cast())?;
                    issue_launch(call, kernel, range)
                }),
            })
        }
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
